//! A board's past. Nothing here knows of commands, sockets, threads, SQL or the clock.

mod journal;
mod recorder;
mod replay;
mod undo;

pub(crate) use journal::history::History;
pub(crate) use journal::lineage::{ancestors, before_guests, start_of_run};
pub(crate) use journal::origins::Shift;
pub(crate) use journal::route::Route;
pub(crate) use journal::ties::TiesByPlace;
pub(crate) use recorder::{Recorder, WORK_BETWEEN_CHECKPOINTS};
pub(crate) use replay::envelope::EnvelopeLookup;
pub(crate) use replay::replayed::Replayed;
pub(crate) use replay::trail::Trail;
pub(crate) use undo::lost_work::{LossLookup, LostWork, losers};
pub(crate) use undo::past::{Lookup, Past, Resolution};
pub(crate) use undo::prospect::Prospect;
pub(crate) use undo::revert::{Revert, RevertLimits};
pub(crate) use undo::stacks::{Stacks, next_stroke};
