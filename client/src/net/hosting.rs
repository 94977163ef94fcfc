//! One-command hosting: a server in this process, or the one that is already on its port.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use lifeboard_engine::pattern::{self, Format, Pattern};
use lifeboard_engine::{Cells, Rule, library};
use lifeboard_protocol::command::Place;
use lifeboard_protocol::http::{Health, PublicAddress};
use lifeboard_protocol::{Arrival, Command, ErrorCode, Refusal};
use lifeboard_server::{Config, Entrances, Server, StartError, Tunnel};

use super::api::{Api, ApiError};
use super::link::BoardLink;

/// A server as others reach it, by its proxy or its tunnel.
pub(crate) struct PublicServer {
    pub(crate) link: BoardLink,
    pub(crate) arrival: Arrival,
}

impl PublicServer {
    pub(crate) fn at(address: &PublicAddress) -> Option<Self> {
        let arrival = Arrival::of(address.guest, address.tunnel == Some(true));
        Some(Self { link: address.url.parse().ok()?, arrival })
    }
}

/// The server on this computer.
#[derive(Clone)]
pub(crate) struct LocalServer {
    /// Its board `main`, with the admin token if that is known.
    pub(crate) link: BoardLink,
    /// The same board as others reach it, with no token.
    pub(crate) public: BoardLink,
    /// Whether that is its `--public-url`.
    pub(crate) has_proxy: bool,
    /// The same by its tunnel, while that is open.
    pub(crate) by_tunnel: Option<BoardLink>,
    /// Where it was told to listen for others.
    pub(crate) listen: SocketAddr,
    /// That of those who come by `public`.
    pub(crate) arrival: Arrival,
    /// For opening it to the network, if it runs in this process.
    pub(crate) entrances: Option<Entrances>,
    /// Likewise, to the Internet.
    pub(crate) tunnel: Option<Tunnel>,
    /// Whether flags such as `--preset` came too late, because `main` was there already.
    pub(crate) ignored_flags: bool,
}

impl LocalServer {
    fn new(own: SocketAddr, listen: SocketAddr, admin_token: Option<String>) -> Self {
        let (link, public) = (BoardLink::local(own), BoardLink::on_the_network(listen));
        let mut local = Self {
            link,
            public,
            has_proxy: false,
            by_tunnel: None,
            listen,
            arrival: Arrival::Guest,
            entrances: None,
            tunnel: None,
            ignored_flags: false,
        };
        local.link.token = admin_token;
        local
    }

    fn of(server: &Server, config: &Config) -> Self {
        let guests = server.guest_address().filter(|address| !address.ip().is_loopback());
        let (listen, token) = (guests.unwrap_or(server.address()), server.admin_token().into());
        let mut local = Self {
            entrances: Some(server.entrances()),
            tunnel: Some(server.tunnel()),
            ..Self::new(server.own_address(), listen, Some(token))
        };
        if let Some(link) = config.proxy_url().and_then(|url| url.to_string().parse().ok()) {
            (local.public, local.has_proxy) = (link, true);
        }
        local
    }

    /// The server of another process, if one has the port.
    fn find(config: &Config) -> Option<Self> {
        let port = Some(config.listen.port()).filter(|port| *port != 0)?;
        let is_own = |address: &SocketAddr| {
            let link = BoardLink::local(*address);
            Api::new(&link).is_lifeboard() && !Api::new(&link).health().is_ok_and(|it| it.guest == Some(true))
        };
        // Another desktop keeps its boards on loopback.
        let own = [config.listen, (Ipv4Addr::LOCALHOST, port).into()].into_iter().find(is_own)?;
        let mut local = Self::new(own, own, lifeboard_server::stored_admin_token(config));
        local.arrival = Arrival::Own;
        if let Ok(health) = Api::new(&local.link).health() {
            local.learn(health);
        }
        // That server may have another data folder, and so another token.
        let is_wrong = |refusal: &Refusal| matches!(refusal.code, ErrorCode::Forbidden | ErrorCode::NotFound);
        if matches!(Api::new(&local.link).board(), Err(ApiError::Refused(refusal)) if is_wrong(&refusal)) {
            local.link.token = None;
        }
        Some(local)
    }

    /// Takes in where the server of another process says that it is open, if it says.
    pub(crate) fn learn(&mut self, health: Health) {
        self.by_tunnel = None;
        match health.public.as_ref().and_then(PublicServer::at) {
            Some(PublicServer { link, arrival: Arrival::Tunnel }) => self.by_tunnel = Some(link),
            Some(PublicServer { link, arrival }) => {
                (self.public, self.has_proxy, self.arrival) = (link, true, arrival);
                return;
            }
            None => {}
        }
        let Some(open_at) = health.open_at else { return };
        self.has_proxy = false;
        let mut open = open_at
            .iter()
            .filter_map(|open| Some((open.address.parse().ok()?, Arrival::of(open.guest, false))));
        (self.listen, self.arrival) =
            open.next().unwrap_or(((Ipv4Addr::LOCALHOST, self.listen.port()).into(), Arrival::Guest));
        self.public = BoardLink::on_the_network(self.listen);
    }

    /// What was shared on another day, and perhaps with another network, is not shared now.
    fn stop_sharing(&self) -> Result<(), ApiError> {
        let names = Api::new(&self.link).shared_boards()?;
        let mut links = names.iter().filter_map(|name| self.link.with_board(name).ok());
        links.try_for_each(|link| Api::new(&link).set_shared(false))
    }

    /// Shares this board, and no other.
    pub(crate) fn share_only(&self, link: &BoardLink) -> Result<(), ApiError> {
        self.stop_sharing().and_then(|()| Api::new(link).set_shared(true))
    }

    /// Whether strangers can find a board there that is not shared.
    pub(crate) fn is_public(&self) -> bool {
        self.arrival == Arrival::Own && !self.public.is_loopback()
    }

    /// Whether it stops when this program does.
    pub(crate) fn is_ours(&self) -> bool {
        self.entrances.is_some()
    }

    /// The address that links to pass on have. `None` is the one that it was told to listen on.
    pub(crate) fn show_address(&mut self, ip: Option<IpAddr>) {
        if !self.has_proxy {
            self.public =
                BoardLink::local(SocketAddr::new(ip.unwrap_or(self.listen.ip()), self.listen.port()));
        }
    }

    /// The flag that starts it open to the network.
    pub(crate) fn opening_flag(&self) -> String {
        format!("--listen 0.0.0.0:{}", self.listen.port())
    }

    /// Whether `link` names a board of this server.
    pub(crate) fn serves(&self, link: &BoardLink) -> bool {
        [&self.link, &self.public].into_iter().chain(&self.by_tunnel).any(|own| own.server() == link.server())
    }

    /// The same board where its host reaches it. The admin token is for there alone.
    pub(crate) fn own_link(&self, link: BoardLink) -> BoardLink {
        match self.link.with_board(&link.board) {
            Ok(mut own) if link.token.is_none() && self.serves(&link) => {
                own.place = link.place;
                own
            }
            _ => link,
        }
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

#[derive(Debug, thiserror::Error)]
pub(crate) enum HostingError {
    #[error(transparent)]
    Start(#[from] StartError),
    #[error("cannot share the board \"main\" alone: {0}")]
    Sharing(#[from] ApiError),
    #[error(
        "a server is already at {0}, and only it can open a tunnel: use Invite in its window, or stop it first"
    )]
    NoTunnel(String),
}

/// Dropping it saves and stops the server, if this process has one.
pub(crate) struct Hosting {
    pub(crate) local: LocalServer,
    server: Option<Server>,
    has_board_flags: bool,
}

impl Hosting {
    pub(crate) fn start(mut config: Config) -> Result<Self, HostingError> {
        // Of the server's log, a player needs only the trouble.
        let _ = tracing_subscriber::fmt()
            .with_max_level(tracing_subscriber::filter::LevelFilter::WARN)
            .with_target(false)
            .with_writer(std::io::stderr)
            .try_init();
        let has_board_flags = config.main != Default::default();
        config.is_personal = true;
        let (server, mut local) = match Server::start(config.clone()) {
            Ok(server) => {
                let local = LocalServer::of(&server, &config);
                if !config.listen.ip().is_loopback() {
                    local.share_only(&local.link)?;
                } else if config.guest_listen.is_none() {
                    // Nobody can come yet, and Invite lists any board that this leaves shared.
                    drop(local.stop_sharing());
                }
                (Some(server), local)
            }
            Err(error @ (StartError::AddressInUse { .. } | StartError::DataInUse { .. })) => {
                let local = LocalServer::find(&config).ok_or(error)?;
                if config.tunnel.is_some() && local.by_tunnel.is_none() {
                    return Err(HostingError::NoTunnel(local.link.server()));
                }
                (None, local)
            }
            Err(error) => return Err(error.into()),
        };
        local.ignored_flags = has_board_flags && !server.as_ref().is_some_and(Server::made_main);
        Ok(Self { local, server, has_board_flags })
    }

    /// For a window that was started to join another computer, and now needs a board of its own. Nobody is let in.
    pub(crate) fn start_closed(mut config: Config) -> Result<Self, HostingError> {
        config.listen.set_ip(Ipv4Addr::LOCALHOST.into());
        (config.guest_listen, config.tunnel, config.public_url, config.findable) = (None, None, None, None);
        match Self::start(config.clone()) {
            Err(HostingError::Start(StartError::AddressInUse { .. })) => {
                config.listen.set_port(0);
                Self::start(config)
            }
            started => started,
        }
    }

    pub(crate) fn made_main(&self) -> bool {
        self.server.as_ref().is_some_and(Server::made_main)
    }

    pub(crate) fn announce(&self) {
        let Some(server) = &self.server else {
            return eprintln!("A Lifeboard server is already at {}.", self.local.link.server());
        };
        server.announce();
        if server.tunnel().status().is_none() {
            eprintln!("{}", self.local.how_to_join());
        }
    }

    /// Gives a brand-new board something to watch, unless flags have said what it should be. Returns whether it was one.
    pub(crate) fn bring_to_life(&self) -> bool {
        if !self.made_main() || self.has_board_flags {
            return false;
        }
        let text = pattern::write(&Pattern::new(opening_scene(), &Rule::LIFE), Format::Rle, usize::MAX);
        for command in [Command::Place(Place::new().pattern(text.unwrap_or_default())), Command::Resume] {
            if let Err(error) = Api::new(&self.local.link).command(command) {
                eprintln!("lifeboard: the board starts empty: {error}");
            }
        }
        true
    }
}

/// A gun and some oscillators, few and small enough to be watched cell by cell.
fn opening_scene() -> Cells {
    let cast = [
        ("Gosper glider gun", 0, 0),
        ("Pulsar", 58, 15),
        ("Pentadecathlon", 4, 34),
        ("Blinker", 26, 41),
        ("Toad", 67, 35),
        ("Beacon", 5, 20),
    ];
    let placed = cast
        .into_iter()
        .filter_map(|(name, x, y)| Some(library::find(name)?.cells().normalized().translated(x, y)));
    placed.flat_map(|cells| Vec::from_iter(cells.iter())).collect()
}
