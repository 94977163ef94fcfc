//! A board's world and its past. Nothing here knows of commands, sockets, threads, SQL or the clock.

mod codecs;
mod cycle;
mod edit;
mod landmarks;
mod leap;
mod life;
mod log;
mod lookup;
mod physics;
mod play;
mod recorder;
mod replay;
mod retention;
mod revert;
mod route;
mod segment;
mod undo;
mod world;

pub(crate) use cycle::Cycle;
pub(crate) use edit::{BYTES_PER_LISTED_TILE, Edit, Effect, Entry};
pub(crate) use landmarks::Landmarks;
pub(crate) use leap::{LeapCache, Leapt, tree_refusal};
pub(crate) use life::{Life, bytes_of_tiles};
pub(crate) use log::History;
pub(crate) use lookup::{Lookup, Outcome, Past};
pub(crate) use physics::Physics;
pub(crate) use play::{PlayChange, PlaySettings};
pub(crate) use recorder::{Recorder, WORK_BETWEEN_CHECKPOINTS};
pub(crate) use replay::Replayed;
pub(crate) use revert::Revert;
pub(crate) use route::Route;
pub(crate) use undo::next_reversal;
pub(crate) use world::{MemoryNeed, Scope, World};
