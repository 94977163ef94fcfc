//! Whom to join a board as: which name, key and token.

use lifeboard_protocol::http::MAX_LISTING_KEYS;
use lifeboard_server::Config;

use crate::net::{BoardLink, Hosting, HostingError, LocalServer};
use crate::redraw::Redraw;
use crate::session::{ConnectionStatus, Credentials, Disconnect, Session};
use crate::store::{Identities, Identity, StoreError};

pub(super) struct Connector {
    local_server: Option<LocalServer>,
    /// For starting one, if the app was started to join another computer.
    config: Option<Config>,
    hosting: Option<Hosting>,
    /// The name on the command line. Each is another player.
    alias: Option<String>,
    identities: Identities,
    /// Whether the session's token is only a remembered one, which may have lapsed.
    token_is_remembered: bool,
    redraw: Redraw,
}

impl Connector {
    pub(super) fn new(
        local_server: Option<LocalServer>,
        config: Option<Config>,
        alias: Option<String>,
        identities: Identities,
        redraw: Redraw,
    ) -> Self {
        Self { local_server, config, hosting: None, alias, identities, token_is_remembered: false, redraw }
    }

    pub(super) fn local_server(&self) -> Option<&LocalServer> {
        self.local_server.as_ref()
    }

    pub(super) fn local_server_mut(&mut self) -> Option<&mut LocalServer> {
        self.local_server.as_mut()
    }

    /// The server on this computer, which is started now if need be.
    pub(super) fn own_server(&mut self) -> Result<Option<&LocalServer>, HostingError> {
        if let Some(config) = self.config.clone().filter(|_| self.local_server.is_none()) {
            self.local_server = Some(self.hosting.insert(Hosting::start_closed(config)?).local.clone());
        }
        Ok(self.local_server())
    }

    /// A link, with the token that the player would join by.
    pub(super) fn with_token(&self, link: BoardLink) -> BoardLink {
        let mut link = self.own_link(link);
        link.token = link.token.take().or_else(|| self.identity(&link).token);
        link
    }

    /// For a board that the player has made. Returns the link to join it by.
    pub(super) fn adopt(&mut self, mut link: BoardLink) -> Result<BoardLink, StoreError> {
        match self.admin_token_for(&link) {
            Some(token) => link.token = Some(token),
            None => {
                self.identities.remember(Identity { token: link.token.clone(), ..self.identity(&link) })?
            }
        }
        Ok(link)
    }

    pub(super) fn admin_token_for(&self, link: &BoardLink) -> Option<String> {
        self.local_server().filter(|local| local.link.server() == link.server())?.link.token.clone()
    }

    /// A link with no token to this computer's server leads to its own address, with the admin token.
    pub(super) fn own_link(&self, link: BoardLink) -> BoardLink {
        match &self.local_server {
            Some(local) => local.own_link(link),
            None => link,
        }
    }

    pub(super) fn key_for(&self, link: &BoardLink) -> Option<String> {
        self.identity(link).key
    }

    /// To the boards of a link's server that the player has been on most lately.
    pub(super) fn keys_for_server(&self, link: &BoardLink) -> Vec<String> {
        let is_there = |known: &&Identity| {
            known.alias == self.alias
                && known.board.parse().is_ok_and(|it: BoardLink| it.server() == link.server())
        };
        self.identities
            .all()
            .filter(is_there)
            .filter_map(|known| known.key.clone())
            .take(MAX_LISTING_KEYS)
            .collect()
    }

    /// With the link's token, else the admin token, else the one that worked last time.
    pub(super) fn join(&mut self, mut link: BoardLink, name: Option<String>) -> Session {
        link = self.own_link(link);
        self.token_is_remembered = false;
        if link.token.is_none() {
            link.token = self.identity(&link).token;
            self.token_is_remembered = link.token.is_some();
        }
        self.connect(link, name)
    }

    /// A second try with no token, if a remembered one has been refused.
    pub(super) fn retry(&mut self, session: &Session, name: Option<String>) -> Option<Session> {
        let may_be_the_token = matches!(&session.state.status, ConnectionStatus::Refused(cause) if !matches!(cause, Disconnect::Outdated));
        if !self.token_is_remembered || !may_be_the_token {
            return None;
        }
        self.token_is_remembered = false;
        Some(self.connect(session.link.without_token(), name))
    }

    /// Call once the board has let the player in. The admin token is never stored.
    pub(super) fn remember(&mut self, session: &Session) -> Result<(), StoreError> {
        self.token_is_remembered = false;
        let link = &session.link;
        let token = link.token.clone().filter(|_| link.token != self.admin_token_for(link));
        self.identities.remember(Identity { key: session.state.my_key(), token, ..self.identity(link) })
    }

    /// Call while the chat is on screen.
    pub(super) fn remember_reading(&mut self, session: &Session) -> Result<(), StoreError> {
        let (known, read_until) = (self.identity(&session.link), session.state.chat.read_until);
        if known.read_until == read_until {
            return Ok(());
        }
        self.identities.remember(Identity { read_until, ..known })
    }

    fn identity(&self, link: &BoardLink) -> Identity {
        self.identities.find(link.to_string(), self.alias.clone())
    }

    fn connect(&self, link: BoardLink, name: Option<String>) -> Session {
        let Identity { key, read_until, .. } = self.identity(&link);
        let mut session = Session::new(link, self.redraw.clone());
        session.state.chat.read_until = read_until;
        session.connect(Credentials { name: self.alias.clone().or(name), key });
        session
    }
}
