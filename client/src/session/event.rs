//! What a session tells the rest of the app.

use std::time::Instant;

use lifeboard_engine::Rect;
use lifeboard_protocol::convert::Unsupported;
use lifeboard_protocol::event::{Ended, Notes, Pointing, Remark};
use lifeboard_protocol::reply::Undone;
use lifeboard_protocol::{Command, PlayerId, Refusal, Role};

use super::queries::BoundsUse;
use super::requests::RequestError;

#[derive(Debug, PartialEq)]
pub(crate) enum SessionEvent {
    Welcomed {
        first: bool,
    },
    /// The board has a new size, has become a plane or stopped being one, or is a plane with a new pattern.
    Reshaped,
    /// Someone has opened a file or a game on the board.
    Replaced,
    /// The board's state has the bounds that were wanted for this.
    Measured(BoundsUse),
    ReadyToStep(Command),
    /// The player has started a match, and has yet to join it.
    MatchStarted {
        with_bot: bool,
    },
    /// A match has come to another phase or round, or a replay has begun or ended.
    SceneChanged,
    /// The board has come to have a rule or edges that this version does not know.
    Unsupported(Unsupported),
    RoleChanged(Role),
    /// A run has ended on a board that runs on.
    Ended(Ended),
    Notes(Notes, Instant),
    /// With its token.
    Invited(String),
    Undone(Undone),
    Redone(Undone),
    Reverted,
    Reclaimed(Undone),
    /// A command was not carried out, because it would remove these players' work.
    NeedsConsent(Command, Vec<PlayerId>),
    /// The selection that was lifted from here is still there.
    NotMoved(Rect),
    /// The activity that tells of an edit that removed some of this player's work.
    LostWork(Remark),
    /// The edit with this `seq`, which removed work, has been undone.
    Mended(u64),
    /// The board's pattern has this name, if any, and this author now.
    Credited(Option<String>, String),
    /// By another player.
    Pointed(Pointing),
    /// By a host, to this view.
    Brought(PlayerId, Rect),
    NothingToUndo(Refusal),
    /// Another refusal that is no fault.
    Declined(Refusal),
    /// In the server's words.
    Warning(String),
    Failed(RequestError),
}
