//! What gives a room its thread, its clock, its storage and its connections.

mod boards;
mod connections;
mod context;
mod handle;
mod listing;
mod mailbox;
mod message;
mod service;
mod shared_board;
mod shares;
mod thread;
mod trash;
mod writer;

pub(crate) use boards::{Boards, Deletion, Founder};
pub(crate) use context::{Context, since_1970};
pub(crate) use handle::RoomHandle;
pub(crate) use mailbox::{Courier, Mail, Mailbox};
pub(crate) use message::{Inbox, Message, Seat};
pub(crate) use service::{Outage, Service};
pub(crate) use trash::DELETED_DAYS;

// A board's thread in a cluster is built from these.
#[cfg(feature = "cluster")]
pub(crate) use {
    connections::{Connections, Farewell},
    context::now,
    handle::Runner,
    shared_board::SharedBoard,
    thread::MESSAGES_PER_TURN,
    writer::Writer,
};
