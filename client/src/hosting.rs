//! One-command hosting: a server in this process, or the one that is already on its port.

use std::net::{IpAddr, SocketAddr};

use lifeboard_engine::pattern::{self, Format, Pattern};
use lifeboard_engine::{Cells, Rect, Rule, library};
use lifeboard_protocol::Command;
use lifeboard_protocol::command::Place;
use lifeboard_server::{Config, Entrances, Server, StartError};

use crate::addresses::network_addresses;
use crate::api::Api;
use crate::link::BoardLink;

/// The server on this computer.
#[derive(Clone)]
pub(crate) struct LocalServer {
    /// Its board `main`, with the admin token if that is known.
    pub(crate) link: BoardLink,
    /// The same board as others reach it, with no token.
    pub(crate) public: BoardLink,
    /// Where it was told to listen.
    pub(crate) listen: SocketAddr,
    /// For opening it to the network, if it runs in this process.
    pub(crate) entrances: Option<Entrances>,
    /// Whether flags such as `--preset` came too late, because `main` was there already.
    pub(crate) ignored_flags: bool,
}

impl LocalServer {
    fn new(listen: SocketAddr, admin_token: Option<String>, entrances: Option<Entrances>) -> Self {
        let public = BoardLink::local(listen);
        let mut local = Self { link: public.clone(), public, listen, entrances, ignored_flags: false };
        local.link.token = admin_token;
        if listen.ip().is_unspecified() {
            local.show_address(network_addresses().first().map(|address| address.ip));
        }
        local
    }

    /// Whether it stops when this program does.
    pub(crate) fn is_ours(&self) -> bool {
        self.entrances.is_some()
    }

    /// The address that links to pass on have. `None` is the one that it was told to listen on.
    pub(crate) fn show_address(&mut self, ip: Option<IpAddr>) {
        self.public = BoardLink::local(SocketAddr::new(ip.unwrap_or(self.listen.ip()), self.listen.port()));
    }

    /// The flag that starts it open to the network.
    pub(crate) fn opening_flag(&self) -> String {
        format!("--listen 0.0.0.0:{}", self.listen.port())
    }

    /// Whether `link` names a board of this server.
    pub(crate) fn serves(&self, link: &BoardLink) -> bool {
        [&self.link, &self.public].iter().any(|own| own.server() == link.server())
    }

    pub(crate) fn how_to_join(&self) -> String {
        let (server, link) = (self.public.server(), &self.public);
        if !link.is_loopback() {
            return format!("Others join with: lifeboard {server}\nOr in a browser: {link}");
        }
        format!(
            "Others on this computer join with: lifeboard {server}\nTo open the board to your network, use Invite in \
             the window, or start with {}",
            self.opening_flag()
        )
    }
}

/// Dropping it saves and stops the server, if this process has one.
pub(crate) struct Hosting {
    pub(crate) local: LocalServer,
    server: Option<Server>,
    has_board_flags: bool,
}

impl Hosting {
    pub(crate) fn start(config: Config) -> Result<Self, StartError> {
        // Of the server's log, a player needs only the trouble.
        let _ = tracing_subscriber::fmt()
            .with_max_level(tracing_subscriber::filter::LevelFilter::WARN)
            .with_target(false)
            .with_writer(std::io::stderr)
            .try_init();
        let has_board_flags = config.main != Default::default();
        let (server, mut local) = match Server::start(config.clone()) {
            Ok(server) => {
                let local = LocalServer::new(
                    server.address(),
                    Some(server.admin_token().into()),
                    Some(server.entrances()),
                );
                (Some(server), local)
            }
            Err(StartError::AddressInUse { .. } | StartError::DataInUse { .. })
                if config.listen.port() != 0 && Api::new(&BoardLink::local(config.listen)).is_lifeboard() =>
            {
                let token = lifeboard_server::stored_admin_token(&config);
                let mut local = LocalServer::new(config.listen, token, None);
                // That server may have another data folder, and so another token.
                if Api::new(&local.link).board().is_err() {
                    local.link.token = None;
                }
                (None, local)
            }
            Err(error) => return Err(error),
        };
        local.ignored_flags = has_board_flags && !server.as_ref().is_some_and(Server::made_main);
        Ok(Self { local, server, has_board_flags })
    }

    pub(crate) fn made_main(&self) -> bool {
        self.server.as_ref().is_some_and(Server::made_main)
    }

    pub(crate) fn announce(&self) {
        let Some(server) = &self.server else {
            return eprintln!("A Lifeboard server is already at {}.", self.local.link.server());
        };
        server.announce();
        eprintln!("{}", self.local.how_to_join());
    }

    /// Gives a brand-new board something to watch, unless flags have said what it should be.
    pub(crate) fn bring_to_life(&self) {
        if !self.made_main() || self.has_board_flags {
            return;
        }
        let text = pattern::write(&Pattern::new(opening_scene(), Rule::LIFE), Format::Rle, usize::MAX);
        for command in [Command::Place(Place::new().pattern(text.unwrap_or_default())), Command::Resume] {
            if let Err(error) = Api::new(&self.local.link).command(command) {
                eprintln!("lifeboard: the board starts empty: {error}");
            }
        }
    }
}

/// A kaleidoscope of soup, with a glider gun firing at it from each corner.
fn opening_scene() -> Cells {
    let wedge = Cells::random(Rect::new(0, 0, 44, 44), 0.2, 3);
    let soup = wedge.iter().flat_map(|(x, y)| [(x, y), (y, x)]);
    let gun = library::find("Gosper glider gun").map(|entry| entry.cells()).unwrap_or_default();
    let quarter = soup.chain(gun.iter().map(|(x, y)| (112 - x, 96 - y)));
    quarter.flat_map(|(x, y)| [(x, y), (-1 - x, y), (x, -1 - y), (-1 - x, -1 - y)]).collect()
}
