//! A server's boards: listing, joining, creating, forking and deleting them.

use std::time::{Duration, Instant};

use lifeboard_protocol::Role;
use lifeboard_protocol::http::{BoardInfo, NewBoard};

use super::{App, Consent, Dialog};
use crate::api::Api;
use crate::link::Link;

const REFRESH_EVERY: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Lobby {
    /// What is in the address field.
    pub(crate) address: String,
    /// The server that is listed, with the token that it is asked with.
    pub(crate) server: Option<Link>,
    /// `None` until the server has answered.
    pub(crate) boards: Option<Result<Vec<BoardInfo>, String>>,
    /// Changes whenever `boards` does.
    pub(crate) edition: u64,
    /// `None` while a listing is on its way.
    listed_at: Option<Instant>,
}

impl App {
    pub(super) fn open_lobby(&mut self) {
        self.dialog = Some(Dialog::Lobby);
        self.list_server(self.session.link.server());
    }

    pub(crate) fn list_server(&mut self, address: String) {
        let parsed = address.parse::<Link>().map(|mut link| {
            let here = self.session.is_online() && link.server() == self.session.link.server();
            let known = self.admin_token_for(&link).or(self.session.link.token.clone().filter(|_| here));
            link.token = link.token.or(known);
            link
        });
        self.lobby.boards = parsed.as_ref().err().map(|error| Err(error.to_string()));
        (self.lobby.address, self.lobby.server) = (address, parsed.ok());
        self.list_again();
    }

    /// Call in each frame that shows the lobby.
    pub(crate) fn keep_lobby_current(&mut self) {
        match self.lobby.listed_at.map(|at| REFRESH_EVERY.checked_sub(at.elapsed())) {
            Some(Some(wait)) => self.wake.after(wait),
            Some(None) => self.list_again(),
            None => {}
        }
    }

    fn list_again(&mut self) {
        self.lobby.listed_at = None;
        let Some(link) = self.lobby.server.clone() else { return };
        self.spawn(
            move || (Api::new(&link).boards(true), link),
            |app, (boards, link)| {
                if app.lobby.server == Some(link) {
                    app.lobby.boards = Some(boards.map_err(|error| error.to_string()));
                    app.lobby.listed_at = Some(Instant::now());
                    app.lobby.edition += 1;
                }
            },
        );
    }

    pub(crate) fn join_listed(&mut self, board: &BoardInfo) {
        if let Some(Ok(mut link)) = self.lobby.server.as_ref().map(|server| server.with_board(&board.name)) {
            // The token may be another board's, which this one would refuse.
            let is_its_own = self.lobby.server.as_ref().is_some_and(|server| server.board == board.name);
            link.token.take_if(|_| board.role != Role::Host && !is_its_own);
            self.join(link);
        }
    }

    /// Makes the board that `link` names, and joins it as its host.
    pub(crate) fn create_board(&mut self, mut link: Link, board: NewBoard) {
        let create = move || {
            let created = Api::new(&link).create(&board).map_err(|error| error.to_string())?;
            link.token = Some(created.token);
            Ok(link)
        };
        self.attempt(create, |app, mut link| {
            link.token = app.admin_token_for(&link).or(link.token);
            app.dialog = None;
            app.join(link);
        });
    }

    pub(crate) fn offer_to_delete(&mut self, link: Link) {
        self.dialog = Some(Dialog::Confirm {
            title: format!("Delete the board \"{}\"?", link.board),
            detail: "Its cells, history and records go for good, and its players are disconnected.".into(),
            verb: "Delete",
            consent: Consent::Delete(link),
        });
    }

    pub(super) fn delete_board(&mut self, link: Link) {
        self.attempt(
            move || Api::new(&link).delete().map(|()| link).map_err(|error| error.to_string()),
            |app, link| {
                app.toasts.info(format!("The board \"{}\" was deleted.", link.board));
                app.dialog = Some(Dialog::Lobby);
                app.list_server(link.server());
            },
        );
    }
}
