//! What gives a room its thread, its clock, its storage and its connections.

mod connections;
mod context;
mod handle;
mod listing;
mod mailbox;
mod message;
mod thread;
mod writer;

pub(crate) use context::{Context, since_1970};
pub(crate) use handle::RoomHandle;
pub(crate) use mailbox::{Courier, Mail, Mailbox};
pub(crate) use message::{Inbox, Message};
