//! A board's state machine. Commands and generations go in; events, answers and rows to store come out.
//!
//! Nothing here knows of sockets, threads, SQL, the clock, or how messages are encoded.

pub(crate) mod check;
mod density;
pub(crate) mod edits;
mod footprint;
mod graph;
pub(crate) mod looks;
pub(crate) mod patterns;
pub(crate) mod preset;
mod records;
mod run;
pub(crate) mod saving;
mod snapshot;
mod state;
#[cfg(test)]
mod tests;
mod upgrade;
mod work;

pub(crate) use footprint::BoardLimits;
pub(crate) use run::{Finding, Study};
pub(crate) use snapshot::Snapshot;
pub(crate) use state::{Author, Game, MAX_NUMBERED_GENERATIONS, Slice};
pub(crate) use work::{Answer, Attachment, Finish, Fork, Hold, PastView, SnapshotLook, Work};
