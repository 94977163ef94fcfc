//! Joining through Caddy and nginx, set up as the manual says.
#![cfg(unix)]

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Arc;

use lifeboard_protocol::Replica;
use lifeboard_tests::computer::ip;
use lifeboard_tests::services::unprivileged;
use lifeboard_tests::{Computer, PATIENCE, TestServer, eventually};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Connector, Message};

const NAME: &str = "life.example.org";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}

fn trusting(root: &Path) -> Arc<rustls::ClientConfig> {
    let mut roots = rustls::RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(root).unwrap()).unwrap();
    #[allow(deprecated, reason = "ring is the provider that the desktop program uses")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls =
        rustls::ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions().unwrap();
    Arc::new(tls.with_root_certificates(roots).with_no_client_auth())
}

/// Returns nginx, and the loopback port on which it fronts the server.
fn start_nginx(server: &TestServer, folder: &Path) -> (Running, u16) {
    let certify = "req -x509 -newkey rsa:2048 -nodes -days 1 -keyout privkey.pem -out fullchain.pem -subj /CN=test -addext basicConstraints=CA:FALSE";
    let mut openssl = Command::new("openssl");
    openssl
        .args(certify.split(' '))
        .args(["-addext", &format!("subjectAltName=DNS:{NAME},DNS:localhost")])
        .current_dir(folder);
    assert!(openssl.output().unwrap().status.success());

    let (port, here) =
        (TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port(), folder.to_str().unwrap());
    let site = include_str!("../../../../docs/examples/nginx.conf")
        .replace("listen 443", &format!("listen 127.0.0.1:{port}"))
        .replace("127.0.0.1:7878", &server.address.to_string())
        .replace("/etc/ssl/lifeboard", here)
        .replace("/var/log/nginx", here);
    let config = format!(
        "daemon off; master_process off; pid {here}/pid; error_log stderr; events {{}} http {{ {site} }}"
    );
    std::fs::write(folder.join("nginx.conf"), config).unwrap();
    let nginx = Running(Command::new("nginx").arg("-c").arg(folder.join("nginx.conf")).spawn().unwrap());
    eventually("nginx listens", || TcpStream::connect(("127.0.0.1", port)).ok());
    (nginx, port)
}

#[test]
#[ignore = "needs nginx and openssl"]
fn a_page_on_the_public_name_draws_over_wss() {
    let (server, folder) = (TestServer::start(&["--allow-host", NAME]), tempfile::tempdir().unwrap());
    let (_nginx, port) = start_nginx(&server, folder.path());
    let tls = trusting(&folder.path().join("fullchain.pem"));

    let mut request =
        format!("wss://{NAME}:{port}/ws?token={}", TestServer::ADMIN).into_client_request().unwrap();
    request.headers_mut().insert("origin", format!("https://{NAME}:{port}").parse().unwrap());
    let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let (mut socket, _) =
        tungstenite::client_tls_with_config(request, stream, None, Some(Connector::Rustls(tls))).unwrap();
    socket.send(Message::text(r#"{"type":"paint","cells":[[3,4]]}"#)).unwrap();
    let mut replica = Replica::new();
    while !replica.board().is_alive(3, 4) {
        replica.receive_text(socket.read().unwrap().to_text().unwrap()).unwrap();
    }
    assert_eq!(server.join().cells(), [[3, 4]]);

    drop(socket);
    let read_log = || {
        std::fs::read_to_string(folder.path().join("lifeboard.log")).ok().filter(|log| log.contains("/ws"))
    };
    assert!(!eventually("nginx logs the visit", read_log).contains(TestServer::ADMIN));
}

#[test]
#[ignore = "needs nginx and openssl"]
fn the_desktop_program_joins_over_wss() {
    let (server, folder) = (TestServer::start(&[]), tempfile::tempdir().unwrap());
    let (_nginx, port) = start_nginx(&server, folder.path());
    let mut step = Command::new(lifeboard_tests::program("client-under-test"));
    step.args(["step", "-n", "7", "--server", &format!("https://localhost:{port}")])
        .env("SSL_CERT_FILE", folder.path().join("fullchain.pem"));
    let output = step.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(server.join().replica.board().generation(), 7);
}

#[test]
#[ignore = "needs Caddy and root"]
fn across_namespaces_the_manuals_two_commands_serve_each_client_under_its_own_address() {
    Computer::enclose(|| {
        let manual = include_str!("../../../../docs/hosting.md");
        let flags = |start: &str| {
            Vec::from_iter(manual.lines().find(|line| line.starts_with(start)).unwrap().split(' ').skip(1))
        };
        let server = TestServer::start_at(
            TestServer::command(),
            "127.0.0.1:7878",
            &flags("lifeboard-server --public-url"),
        );
        // Without root, Caddy cannot put its own authority among this machine's. Without a route, it can ask no other.
        std::fs::write("/proc/sys/net/ipv4/ip_unprivileged_port_start", "0").unwrap();
        let home = tempfile::tempdir().unwrap();
        let mut caddy = unprivileged("caddy", home.path());
        caddy
            .args(flags("caddy "))
            .arg("--internal-certs")
            .envs(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"].map(|name| (name, home.path())));
        let _caddy = Running(caddy.stderr(std::process::Stdio::null()).spawn().unwrap());
        let certificate = home.path().join(format!("caddy/certificates/local/{NAME}/{NAME}.crt"));
        eventually("Caddy has a certificate", || certificate.exists().then_some(()));
        let tls = trusting(&home.path().join("caddy/pki/authorities/local/root.crt"));

        // A connection to one of this computer's addresses comes from that address.
        let [guesser, pupil] = ["192.0.2.1", "192.0.2.2"];
        [guesser, pupil].iter().for_each(|address| ip(&format!("address add {address}/32 dev lo")));
        let connect = |from: &str| {
            let session = rustls::ClientConnection::new(Arc::clone(&tls), NAME.try_into().unwrap()).unwrap();
            rustls::StreamOwned::new(session, TcpStream::connect((from, 443)).unwrap())
        };
        let try_code = |from: &str, code: &str| {
            let (mut stream, body, mut status) = (connect(from), format!(r#"{{"code":"{code}"}}"#), [0; 12]);
            let head = format!(
                "POST /join HTTP/1.1\r\nHost: {NAME}\r\nX-Forwarded-For: {pupil}\r\nContent-Length: {}",
                body.len()
            );
            write!(stream, "{head}\r\n\r\n{body}").and_then(|()| stream.read_exact(&mut status)).ok()?;
            String::from_utf8_lossy(&status[9..]).parse::<u16>().ok()
        };
        let made = server.request(
            "POST",
            &format!("/boards/main/code?token={}", TestServer::ADMIN),
            &[],
            r#"{"role":"painter"}"#,
        );
        let code = made.json()["code"].as_str().unwrap().to_owned();
        assert_eq!(eventually("Caddy serves", || try_code(guesser, &code)), 200);
        let wrong = if code == "000000" { "111111" } else { "000000" };
        (0..10).for_each(|_| assert_eq!(try_code(guesser, wrong), Some(404)));
        assert_eq!([guesser, pupil].map(|from| try_code(from, &code)), [Some(429), Some(200)]);

        let mut request = format!("wss://{NAME}/ws").into_client_request().unwrap();
        request.headers_mut().insert("origin", format!("https://{NAME}").parse().unwrap());
        let (mut socket, _) = tungstenite::client(request, connect(pupil)).unwrap();
        socket.send(Message::text(r#"{"type":"paint","cells":[[3,4]]}"#)).unwrap();
        server.join().until(|replica| replica.board().is_alive(3, 4));
    });
}
