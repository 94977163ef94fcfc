//! The messages that can be asked for.

use lifeboard_engine::Rule;
use lifeboard_protocol::http::DeletedBoard;

use crate::net::BoardLink;
use crate::tools::Stamp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tone {
    Info,
    Warning,
    Problem,
}

pub(crate) enum ToastAction {
    /// What came of something that the player did.
    Show(Tone, String),
    /// How things stand. It goes when they change.
    Explain(Tone, String),
    /// Likewise, for news that the player did not ask for. It takes the place of no warning.
    Mention(String),
    Offer(String, Offer),
    /// What the edit with this `seq` took is back.
    Mended(u64),
    /// The one that shows.
    Close,
}

/// What a message's buttons do.
#[derive(Clone, Debug)]
pub(crate) enum Offer {
    /// To this moment.
    Rewind(u64),
    /// What the player lost to the edits with these `seq`s.
    Reclaim(Vec<u64>),
    /// The cell that someone has pointed at.
    Look(i64, i64),
    /// For a stamp that was made for this rule: switch to it, or open the stamp by itself.
    OtherRule(Stamp, Rule),
    Undelete(Box<BoardLink>, DeletedBoard),
}
