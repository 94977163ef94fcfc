//! Everything that a frame is drawn from.

use super::editor::Editor;
use super::layout::Layout;
use super::listing::Listing;
use super::obstacle::ShortcutStates;
use super::openness::Openness;
use super::toasts::Toasts;
use super::welcome::Welcome;
use crate::files::Browser;
use crate::net::{BoardLink, LocalServer, Place};
use crate::session::{BoardState, Requests};
use crate::store::{OwnStamp, Preferences};
use crate::view::Palette;

/// Read-only. The interface hands each panel the parts that it needs.
#[derive(Clone, Copy)]
pub(crate) struct ScreenState<'a> {
    pub(crate) link: &'a BoardLink,
    pub(crate) local_server: Option<&'a LocalServer>,
    pub(crate) openness: &'a Openness,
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
    /// The server on this computer, if the board is on it.
    pub(crate) fn own_server(&self) -> Option<&'a LocalServer> {
        self.local_server.filter(|local| local.serves(self.link))
    }

    /// This board as others reach it. It has no token.
    pub(crate) fn public_link(&self) -> BoardLink {
        let joined = self.openness.public.as_ref().map(|server| &server.link);
        let server = self.own_server().map(|local| &local.public).or(joined);
        let public = server.and_then(|server| server.with_board(&self.link.board).ok());
        let mut link = public.unwrap_or_else(|| self.link.without_token());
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
