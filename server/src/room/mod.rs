//! A loaded board: the one place that puts its commands in order.
//!
//! This is a core with no threads, sockets, SQL or clock. [`Input`]s and the time go in, and [`Output`]s come out.

mod admission;
mod announcements;
mod bookmark;
mod chat;
mod commands;
mod cpu_share;
mod cues;
mod event_log;
mod execution;
mod input;
mod output;
mod pacer;
mod parts;
mod persistence;
mod presence;
mod progress;
mod publisher;
mod receipts;
mod relay;
mod replies;
mod scheduler;
mod sessions;
mod snapshots;
mod task;
#[cfg(test)]
mod tests;
mod turns;
mod watcher;
mod workers;

pub(crate) use bookmark::Bookmark;
pub(crate) use chat::Chat;
pub(crate) use cpu_share::CpuShare;
pub(crate) use cues::{Cue, WatcherCue};
pub(crate) use input::{Input, Interests, Join, Loaded, Manner, Now, Request, SessionId, Wants};
pub(crate) use output::{Class, Delivery, ListingChange, Output, Write};
pub(crate) use parts::Setup;
pub(crate) use publisher::FRAME_INTERVAL;
pub(crate) use receipts::{RECEIPTS_PER_SENDER, Receipts};
pub(crate) use relay::{Dispatch, Relay, Remains};
pub(crate) use task::{Action, Permit, ReplyTo, Task};
pub(crate) use turns::Room;
pub(crate) use watcher::Layout;
