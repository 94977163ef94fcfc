//! Starting and stopping.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use lifeboard_protocol::{ErrorCode, MAIN_BOARD};
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;

use super::storage::Storage;
use crate::budget::{Claim, Purpose};
use crate::config::{Config, MainBoard};
use crate::driver::{Boards, Context};
use crate::machine;
use crate::net::{self, Beacon, Entrances, Tunnel};
use crate::rule_folders::RuleFolders;
use crate::store::{StoreError, read_admin_token};
use crate::tunnel::{TunnelError, TunnelProgram};

/// What the program takes before it holds anything.
const PROGRAM_BYTES: usize = 12 << 20;
/// How long a stopping server waits for its goodbyes to be written.
const GOODBYE_TIME: Duration = Duration::from_secs(1);

/// Why a server did not start. Each is one line.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot listen on {address}: the port is in use; choose another with {flag}")]
    AddressInUse { address: SocketAddr, flag: &'static str },
    #[error("cannot listen on {address}: {source}")]
    Listen { address: SocketAddr, source: io::Error },
    #[error("another Lifeboard server is using the data folder {}; choose another with --data", folder.display())]
    DataInUse { folder: PathBuf },
    /// The data folder, the database or NATS cannot be used, or is from a newer version.
    #[error("{0}")]
    Storage(String),
    /// The settings contradict each other, or the limits.
    #[error("{0}")]
    Settings(String),
    #[error(transparent)]
    Tunnel(#[from] TunnelError),
    #[error("cannot start the server's threads: {0}")]
    Threads(#[source] io::Error),
}

fn storage(error: StoreError) -> StartError {
    match error {
        StoreError::InUse(folder) => StartError::DataInUse { folder },
        other => StartError::Storage(other.to_string()),
    }
}

/// A running server. It has threads of its own; dropping it saves every board, tells the clients, and stops.
pub struct Server {
    addresses: net::Addresses,
    admin_token: String,
    made_main: bool,
    entrances: Entrances,
    tunnel: Tunnel,
    running: Option<Running>,
}

struct Running {
    state: Arc<net::ServerState>,
    tasks: Vec<JoinHandle<()>>,
    beacon: Option<Beacon>,
    network: Runtime,
    background: Runtime,
    service_threads: Option<Runtime>,
    _program: Claim,
}

fn check_settings(config: &Config) -> Result<(), &'static str> {
    let is_unusable = |token: &String| token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic());
    if config.memory && config.data.is_some() {
        Err("--memory keeps nothing on disk, so it cannot go with --data")
    } else if config.database.is_some() && (config.memory || config.data.is_some()) {
        Err("--database keeps the boards, so it cannot go with --data or --memory")
    } else if config.nats.is_some() && config.database.is_none() {
        Err("--nats needs --database: the servers share their boards through that")
    } else if config.admin_token.as_ref().is_some_and(is_unusable) {
        Err("--admin-token must be letters, digits and punctuation, and not empty")
    } else if config.is_personal && config.proxy_url().is_some() && config.guest_listen.is_none() {
        Err(
            "--public-url needs --guest-listen: point the proxy at that, so that it finds only the boards that you share",
        )
    } else if config.findable.as_ref().is_some_and(|name| !name.contains(char::is_alphanumeric)) {
        Err("--findable needs a name to announce, with a letter or a digit in it")
    } else if config.findable.is_some() && config.guest_listen.unwrap_or(config.listen).ip().is_loopback() {
        Err(
            "--findable needs an address that others can reach: give 0.0.0.0:7878 to --listen, or to --guest-listen if you use that",
        )
    } else {
        Ok(())
    }
}

/// Returns whether it had to.
fn make_main(boards: &Boards, shape: &MainBoard) -> Result<bool, StartError> {
    let made =
        (!boards.contains(MAIN_BOARD)).then(|| boards.create(MAIN_BOARD, &shape.to_new_board(), None, None));
    match made {
        Some(Ok(_)) => return Ok(true),
        // Another server on the database may have been quicker.
        Some(Err(refusal)) if refusal.code != ErrorCode::Exists => {
            return Err(StartError::Settings(format!("cannot make the board {MAIN_BOARD:?}: {refusal}")));
        }
        _ if *shape != MainBoard::default() => {
            tracing::warn!("the board {MAIN_BOARD:?} exists already, so the flags that shape it are ignored");
        }
        _ => {}
    }
    Ok(false)
}

/// Runs something that blocks on a runtime, wherever the caller is: tokio forbids that inside another runtime.
fn on_own_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(work).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

impl Server {
    /// Returns once the server is listening.
    pub fn start(config: Config) -> Result<Self, StartError> {
        on_own_thread(|| Self::start_here(config))
    }

    fn start_here(config: Config) -> Result<Self, StartError> {
        check_settings(&config).map_err(|cause| StartError::Settings(cause.into()))?;
        let tunnel_program = config.tunnel.clone();
        tunnel_program.as_ref().map(TunnelProgram::find).transpose()?;
        // Many systems allow a process only 1,024 files until it asks for more. An HTTP connection takes two.
        drop(rlimit::increase_nofile_limit(
            2 * config.limits.max_connections as u64
                + 4 * config.limits.max_boards as u64
                + 2 * net::MAX_WAITING as u64
                + 1_024,
        ));
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .thread_name("network")
            .enable_all()
            .build()
            .map_err(StartError::Threads)?;
        // Only its pool of blocking threads is used.
        let background = tokio::runtime::Builder::new_current_thread()
            .thread_name("background")
            .on_thread_start(machine::lower_this_threads_priority)
            .build()
            .map_err(StartError::Threads)?;
        let (addresses, listeners) =
            runtime.block_on(async { net::bind_all(&config) }).map_err(|(address, source)| {
                let flag = if config.guest_listen == Some(address) { "--guest-listen" } else { "--listen" };
                match source.kind() {
                    io::ErrorKind::AddrInUse => StartError::AddressInUse { address, flag },
                    _ => StartError::Listen { address, source },
                }
            })?;

        let mut context = Context::new(&config.limits, runtime.handle().clone(), background.handle().clone());
        context.rule_folders = Arc::new(RuleFolders::with_gollys(config.rules.clone()));
        let memory = Arc::clone(&context.shares.server.memory);
        let mut program = memory.claim(Purpose::Standing);
        program.force(PROGRAM_BYTES);
        let Storage { boards, admin_token, service } = Storage::open(&config, context).map_err(storage)?;
        let (service, service_threads) = service.unzip();
        let made_main = make_main(&boards, &config.main)?;
        match &service {
            Some(service) if made_main => service.tell_of_change(),
            Some(_) => {}
            None => boards.resume(),
        }

        let beacon = config.findable.as_ref().and_then(|name| {
            let warn =
                |error: &io::Error| tracing::warn!("cannot announce the server to the network: {error}");
            Beacon::start(name, addresses.guests.unwrap_or(addresses.listen)).inspect_err(warn).ok()
        });
        let state = Arc::new(net::ServerState::new(boards, service, config, &admin_token, memory));
        let accept = |(listener, door)| runtime.spawn(net::accept_all(listener, Arc::clone(&state), door));
        let mut tasks: Vec<_> = listeners.into_iter().map(accept).collect();
        tasks.push(runtime.spawn(Arc::clone(&state).keep_sweeping()));
        let entrances = Entrances {
            state: Arc::downgrade(&state),
            network: runtime.handle().clone(),
            port: addresses.listen.port(),
        };
        let tunnel = Tunnel::new(entrances.clone(), &state);
        let running = Running {
            state,
            tasks,
            beacon,
            network: runtime,
            background,
            service_threads,
            _program: program,
        };
        let server = Self { addresses, admin_token, made_main, entrances, tunnel, running: Some(running) };
        tunnel_program.map(|program| server.tunnel.open(program)).transpose()?;
        Ok(server)
    }

    /// Where it listens, with the real port if 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.addresses.listen
    }

    /// Where every board is, and the admin token works. That is [`Self::address`], unless the server is personal.
    pub fn own_address(&self) -> SocketAddr {
        self.addresses.own
    }

    /// The one that `guest_listen` asked for.
    pub fn guest_address(&self) -> Option<SocketAddr> {
        self.addresses.guests
    }

    /// The token that is a host on every board.
    pub fn admin_token(&self) -> &str {
        &self.admin_token
    }

    /// Whether this start made the board `main`, rather than found it.
    pub fn made_main(&self) -> bool {
        self.made_main
    }

    /// For opening a server that listens on loopback to a network too.
    pub fn entrances(&self) -> Entrances {
        self.entrances.clone()
    }

    /// For inviting over the Internet. It is open already if the settings name a `tunnel`.
    pub fn tunnel(&self) -> Tunnel {
        self.tunnel.clone()
    }

    /// Prints the line that scripts wait for: `listening on ws://HOST:PORT`. Any `guests on ws://HOST:PORT` comes first,
    /// and a tunnel's `public link: ` once it has an address.
    pub fn announce(&self) {
        let guests = self.guest_address().map(|address| format!("guests on ws://{address}\n"));
        // A closed pipe is no reason to stop serving.
        drop(writeln!(
            io::stdout(),
            "{}Lifeboard is listening on ws://{}",
            guests.unwrap_or_default(),
            self.address()
        ));
        self.tunnel.announce();
    }

    /// Blocks until Ctrl-C or SIGTERM.
    pub fn wait_for_signal(&self) {
        self.stop_signal()();
    }

    /// Starts listening for Ctrl-C and SIGTERM now, and returns what waits for one.
    pub(crate) fn stop_signal(&self) -> impl FnOnce() + use<> {
        let (fired, signal) = std::sync::mpsc::channel();
        if let Some(Running { network: runtime, .. }) = &self.running {
            let _inside = runtime.enter();
            #[cfg(unix)]
            let streams = {
                use tokio::signal::unix::{SignalKind, signal};
                [SignalKind::interrupt(), SignalKind::terminate()].map(signal)
            };
            #[cfg(not(unix))]
            let streams = [tokio::signal::windows::ctrl_c()];
            for (mut stream, fired) in streams.into_iter().flatten().zip(std::iter::repeat(fired.clone())) {
                runtime.spawn(async move { fired.send(stream.recv().await) });
            }
        }
        move || {
            let _never_disconnected = fired;
            let _ = signal.recv();
        }
    }

    /// Saves every board, tells the clients, and stops.
    pub fn stop(self) {
        drop(self);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let Some(Running { state, tasks, beacon, network, background, service_threads, .. }) =
            self.running.take()
        else {
            return;
        };
        drop(beacon);
        tasks.iter().for_each(JoinHandle::abort);
        on_own_thread(move || {
            state.stop_boards();
            drop(
                network.block_on(async { tokio::time::timeout(GOODBYE_TIME, state.sockets_closed()).await }),
            );
            network.shutdown_timeout(GOODBYE_TIME);
            background.shutdown_background();
            if let Some(threads) = service_threads {
                threads.shutdown_background();
            }
        });
    }
}

/// The admin token that a server with these settings would use, if it is known without starting one.
pub fn stored_admin_token(config: &Config) -> Option<String> {
    config.admin_token.clone().or_else(|| {
        read_admin_token(&config.data_folder().filter(|_| !config.memory && config.database.is_none())?)
    })
}
