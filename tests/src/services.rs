//! A PostgreSQL and a NATS server of the test's own, from Debian's packages. Both ask for a password.

use std::fs::{self, File};
use std::io::Write;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::{eventually, send_signal};

/// As it is written in a URL, and as it is. No log may hold its start.
pub const PASSWORD: [&str; 2] = ["hunter2%2F%40%23", "hunter2/@#"];

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn checked(command: &mut Command) -> Output {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

fn is_root() -> bool {
    checked(Command::new("id").arg("-u")).stdout == b"0\n"
}

/// A program to run in `folder`, and not as root, which PostgreSQL refuses. The folder becomes its user's.
pub fn unprivileged(program: impl AsRef<Path>, folder: &Path) -> Command {
    let mut command = Command::new("setpriv");
    if is_root() {
        checked(Command::new("chown").args(["-R", "nobody"]).arg(folder));
        command.args(["--reuid=nobody", "--regid=nogroup", "--clear-groups"]);
    }
    command.arg(program.as_ref()).current_dir(folder);
    command
}

pub fn postgres_program(name: &str) -> PathBuf {
    let versions = fs::read_dir("/usr/lib/postgresql").expect("Debian's postgresql is installed");
    let programs = versions.map(|version| version.unwrap().path().join("bin").join(name));
    programs.filter(|program| program.exists()).max().unwrap()
}

/// Makes `data` in `folder`. Unpacking a copy takes a fraction of the time that `initdb` does.
fn create_database(folder: &Path) {
    static ARCHIVE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("password"), PASSWORD[1]).unwrap();
        let create = "-D data -U lifeboard --pwfile password -A scram-sha-256 --no-sync --no-locale -E UTF8";
        checked(unprivileged(postgres_program("initdb"), folder.path()).args(create.split(' ')));
        checked(Command::new("tar").args(["-cf", "-", "data"]).current_dir(&folder)).stdout
    });
    let mut tar =
        Command::new("tar").args(["-xf", "-"]).current_dir(folder).stdin(Stdio::piped()).spawn().unwrap();
    tar.stdin.take().unwrap().write_all(&ARCHIVE).unwrap();
    assert!(tar.wait().unwrap().success());
}

/// Writes `cert.pem` and `key.pem`, for the name `localhost` alone.
fn certify(folder: &Path) {
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -keyout key.pem -out cert.pem \
        -subj /CN=test -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost";
    checked(Command::new("openssl").args(request.split_whitespace()).current_dir(folder));
}

/// How a service listens.
#[derive(Clone, Copy, PartialEq)]
pub enum Listening {
    Loopback,
    /// On loopback, and only with TLS.
    Tls,
    /// On every address: only for a test on a computer of its own.
    Everywhere,
}

impl Listening {
    fn address(self) -> Ipv4Addr {
        if self == Self::Everywhere { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST }
    }
}

/// A program that can be stopped and started again on the same port. It is stopped when dropped.
pub struct Service {
    pub port: u16,
    /// What is under test connects to `login` + `@HOST:PORT` + `path`.
    login: String,
    path: &'static str,
    command: Command,
    crash_signal: &'static str,
    is_ready: fn(u16) -> bool,
    process: Option<Child>,
    folder: TempDir,
}

impl Service {
    pub fn postgres(listening: Listening) -> Self {
        let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
        let kind = if listening == Listening::Tls { "hostssl" } else { "host" };
        fs::write(
            folder.path().join("hba"),
            format!("{kind} all all all scram-sha-256\nlocal all all scram-sha-256"),
        )
        .unwrap();
        certify(folder.path());
        create_database(folder.path());
        let mut command = unprivileged(postgres_program("postgres"), folder.path());
        command.args([
            "-D",
            "data",
            "-k",
            folder.path().to_str().unwrap(),
            "-p",
            &port.to_string(),
            "-h",
            &listening.address().to_string(),
        ]);
        command.args(["--hba_file=hba", "--shared_buffers=32MB"]);
        if listening == Listening::Tls {
            command.args(["--ssl=on", "--ssl_cert_file=../cert.pem", "--ssl_key_file=../key.pem"]);
        }
        let is_ready = |port: u16| {
            let mut ask = Command::new(postgres_program("pg_isready"));
            ask.args(["-q", "-h", "127.0.0.1", "-p", &port.to_string()]).status().unwrap().success()
        };
        let login = format!("postgres://lifeboard:{}", PASSWORD[0]);
        Self {
            port,
            login,
            path: "/postgres",
            command,
            crash_signal: "QUIT",
            is_ready,
            process: None,
            folder,
        }
        .started()
    }

    /// Its messages are at most 16 KiB, so that anything large must go in parts.
    pub fn nats(listening: Listening) -> Self {
        Self::nats_with(listening, "max_payload: 16KB")
    }

    pub fn nats_with(listening: Listening, settings: &str) -> Self {
        let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
        certify(folder.path());
        let tls =
            if listening == Listening::Tls { "tls { cert_file: cert.pem, key_file: key.pem }" } else { "" };
        let users = format!("authorization {{ user: lifeboard, password: {:?} }}", PASSWORD[1]);
        let config = format!("listen: {}:{port}\n{users}\n{tls}\n{settings}\n", listening.address());
        fs::write(folder.path().join("nats.conf"), config).unwrap();
        let mut command = Command::new("/usr/sbin/nats-server");
        command.args(["-c", "nats.conf"]).current_dir(folder.path());
        let is_ready = |port: u16| TcpStream::connect(("127.0.0.1", port)).is_ok();
        let login = format!("nats://lifeboard:{}", PASSWORD[0]);
        Self { port, login, path: "", command, crash_signal: "KILL", is_ready, process: None, folder }
            .started()
    }

    fn started(mut self) -> Self {
        self.start();
        self
    }

    pub fn start(&mut self) {
        let log = self.folder.path().join("log");
        let file = File::options().create(true).append(true).open(&log).unwrap();
        let process = self.process.insert(self.command.stderr(file).spawn().unwrap());
        eventually("the service is ready", || {
            assert!(process.try_wait().unwrap().is_none(), "{}", fs::read_to_string(&log).unwrap());
            (self.is_ready)(self.port).then_some(())
        });
    }

    /// Stops it with no time to tidy up.
    pub fn crash(&mut self) {
        if let Some(mut process) = self.process.take() {
            send_signal(process.id(), self.crash_signal);
            drop(process.wait());
        }
    }

    pub fn pid(&self) -> u32 {
        self.process.as_ref().unwrap().id()
    }

    pub fn url(&self) -> String {
        self.url_at(&format!("127.0.0.1:{}", self.port))
    }

    pub fn url_at(&self, host_and_port: &str) -> String {
        format!("{}@{host_and_port}{}", self.login, self.path)
    }

    /// It has `cert.pem` and `key.pem`, and PostgreSQL's socket.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn certificate(&self) -> String {
        self.folder.path().join("cert.pem").display().to_string()
    }

    /// For PostgreSQL: runs SQL, and returns what that prints.
    pub fn sql(&self, statements: &str) -> String {
        let script = tempfile::NamedTempFile::new().unwrap();
        fs::write(&script, statements).unwrap();
        let mut psql = Command::new(postgres_program("psql"));
        let output =
            checked(psql.args(["-XAtq", "-v", "ON_ERROR_STOP=1", "-f"]).arg(script.path()).arg(self.url()));
        String::from_utf8(output.stdout).unwrap().trim().into()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.crash();
    }
}
