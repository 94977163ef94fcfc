//! A loaded board: the one place that puts its commands in order.
//!
//! This is a core with no threads, sockets, SQL or clock. [`Input`]s and the time go in, and [`Output`]s come out.
//!
//! So `tests` drives it on virtual time, and lets jobs and writes finish, or fail, in seeded random orders.
//!
//! One order of commands serves editing, storage, undo and replay. Generations run in slices of a few milliseconds,
//! so `pause` answers during a long `step`. Proving an ending is a job: generations wait for it, and commands do not.

mod command;
mod input;
mod match_clock;
mod matches;
mod outbox;
mod output;
#[cfg(feature = "cluster")]
mod owner;
mod pace;
mod people;
mod persistence;
mod publish;
mod room;
mod stats;
#[cfg(test)]
mod tests;

pub(crate) use command::receipts::Receipts;
pub(crate) use command::task::{Action, Permit, ReplyTo, Task};
pub(crate) use input::{Input, Interests, Join, Loaded, Manner, Now, Request, SessionId, Wants};
pub(crate) use output::{Class, Delivery, ListingChange, Output, Priority, Write};
pub(crate) use pace::cpu_share::CpuShare;
pub(crate) use people::chat::Chat;
pub(crate) use room::{Room, Setup};
pub(crate) use stats::Stats;

// A relay is built from some of a room's parts.
#[cfg(feature = "cluster")]
pub(crate) use {
    command::line::{Line, Payer},
    command::{looks::Looks, receipts::RECEIPTS_PER_SENDER, replies::Replies, snapshots::Snapshots},
    input::Response,
    people::bookmark::Bookmark,
    publish::cues::{Cue, WatcherCue},
    publish::publisher::{FRAME_INTERVAL, NO_MEMORY_FOR_VIEWS, Publisher},
    publish::watcher::Layout,
};
