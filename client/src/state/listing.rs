//! A server's boards, as the lobby shows them.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use lifeboard_protocol::http::{BoardInfo, DeletedBoard};

use crate::net::{ApiError, BoardLink, LinkError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum ListingError {
    #[error(transparent)]
    BadLink(#[from] LinkError),
    #[error(transparent)]
    Api(#[from] ApiError),
}

#[derive(Default)]
pub(crate) struct Listing {
    /// With the token that it is asked with.
    pub(crate) server: Option<BoardLink>,
    /// The player's keys to that server's boards.
    pub(crate) keys: Vec<String>,
    /// `None` until the server has answered.
    pub(crate) boards: Option<Result<Vec<BoardInfo>, ListingError>>,
    /// Those that the player can bring back.
    pub(crate) deleted: Vec<DeletedBoard>,
    /// Whether it is a guest address, where no board can be made.
    pub(crate) is_for_guests: bool,
    /// Changes whenever `boards` does.
    pub(crate) edition: u64,
    /// The servers that have been found, by name, while the player looks for them.
    pub(crate) nearby: Option<BTreeMap<String, SocketAddr>>,
}

impl Listing {
    pub(crate) fn link_to(&self, board: &BoardInfo) -> Option<BoardLink> {
        let server = self.server.as_ref()?;
        let link = server.with_board(&board.name).ok()?;
        let token_fits = board.admin == Some(true) || board.invited_as.is_some();
        Some(if token_fits { link } else { link.without_token() })
    }
}
