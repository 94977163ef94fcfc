//! Everything that a frame is drawn from.

use lifeboard_protocol::Arrival;

use super::editor::Editor;
use super::layout::Layout;
use super::listing::Listing;
use super::obstacle::ShortcutStates;
use super::openness::{Internet, Openness};
use super::toasts::Toasts;
use super::welcome::Welcome;
use crate::files::Browser;
use crate::net::{BoardLink, LocalServer, Place};
use crate::session::{BoardState, Requests};
use crate::store::{OpenTabs, OwnStamp, Preferences};
use crate::view::Palette;

/// Read-only. The interface hands each panel the parts that it needs.
#[derive(Clone, Copy)]
pub(crate) struct ScreenState<'a> {
    pub(crate) link: &'a BoardLink,
    pub(crate) local_server: Option<&'a LocalServer>,
    pub(crate) openness: &'a Openness,
    pub(crate) internet: &'a Internet,
    pub(crate) tabs: &'a OpenTabs,
    /// The board will answer in a moment, if all is well.
    pub(crate) is_arriving: bool,
    pub(crate) welcome: &'a Welcome,
    pub(crate) board: &'a BoardState,
    pub(crate) requests: &'a Requests,
    pub(crate) editor: &'a Editor,
    pub(crate) layout: &'a Layout,
    pub(crate) toasts: &'a Toasts,
    pub(crate) listing: &'a Listing,
    pub(crate) preferences: &'a Preferences,
    pub(crate) palette: &'a Palette,
    pub(crate) stamps: &'a [OwnStamp],
    /// How much of the export under way is done, from 0 to 1.
    pub(crate) exported_share: Option<f32>,
    /// Whether the export dialog names a file that exists.
    pub(crate) export_replaces: bool,
    /// What the Open dialog lists.
    pub(crate) browser: &'a Browser,
}

impl<'a> ScreenState<'a> {
    pub(crate) fn title(&self) -> &'a str {
        self.tabs.current().map_or(&self.link.board, |tab| &tab.title)
    }

    /// Whether others are on the board, or may be on their way to it.
    pub(crate) fn is_in_company(&self) -> bool {
        self.board.roster.count > 1 || self.board.settings.shared || self.internet.token.is_some()
    }

    /// The server on this computer, if the board is on it.
    pub(crate) fn own_server(&self) -> Option<&'a LocalServer> {
        self.local_server.filter(|local| local.serves(self.link))
    }

    /// This board as the invited reach it. It has no token.
    pub(crate) fn public_link(&self) -> BoardLink {
        let by_tunnel = self.own_server().and_then(|local| local.by_tunnel.as_ref());
        by_tunnel.map_or_else(|| self.strangers_link().0, |server| self.link_at(server))
    }

    /// This board where strangers may find it, and what kind of address that is.
    pub(crate) fn strangers_link(&self) -> (BoardLink, Arrival) {
        let (server, arrival) = match (self.own_server(), &self.openness.public) {
            (Some(local), _) if local.public.is_loopback() => (&local.public, Arrival::Own),
            (Some(local), _) => (&local.public, local.arrival),
            (None, Some(server)) => (&server.link, server.arrival),
            (None, None) => (self.link, self.board.arrival),
        };
        (self.link_at(server), arrival)
    }

    fn link_at(&self, server: &BoardLink) -> BoardLink {
        let mut link = server.with_board(&self.link.board).as_ref().unwrap_or(self.link).without_token();
        let camera = self.editor.camera();
        let place = Place { cell: camera.cell_at(camera.middle()), zoom: Some(camera.scale()) };
        link.place = self.layout.shares_place.then_some(place);
        link
    }

    pub(crate) fn shows_owners(&self) -> bool {
        self.board.shows_owners(self.preferences.owner_colours)
    }

    pub(crate) fn shortcuts(&self) -> ShortcutStates {
        ShortcutStates::new(
            self.board,
            &self.editor.tools,
            &self.editor.framing,
            self.layout,
            self.preferences,
        )
    }
}
