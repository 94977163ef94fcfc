//! A board's state machine. Commands and generations go in; events, answers and rows to store come out.
//!
//! Nothing here knows of sockets, threads, SQL, the clock, or how messages are encoded.

pub(crate) mod archive;
mod bulletin;
pub(crate) mod check;
pub(crate) mod edit;
mod footprint;
mod game;
pub(crate) mod import;
mod locks;
pub(crate) mod matches;
mod memory;
mod plots;
pub(crate) mod query;
mod rule_table;
mod run;
pub(crate) mod saving;
mod step;
#[cfg(test)]
mod tests;
mod work;
mod writing;
mod writing_limits;

pub(crate) use footprint::BoardLimits;
pub(crate) use game::{Author, Game};
pub(crate) use import::load::LoadOptions;
pub(crate) use import::place::PlaceOptions;
pub(crate) use query::excerpt::{Moment, claim_to_look};
pub(crate) use query::snapshot::Snapshot;
pub(crate) use run::study::{Finding, Study};
pub(crate) use step::slice::{MAX_NUMBERED_GENERATIONS, Slice};
pub(crate) use work::{Answer, Attachment, Finish, Fork, Hold, PastView, SnapshotLook, Work};
pub(crate) use writing::message as annotations_message;
