//! What comes out of a room, for its driver to carry out in order.

use std::sync::Arc;

use bytes::Bytes;
use lifeboard_protocol::Settings;
use lifeboard_protocol::event::{CloseReason, Stepping};
use serde::{Deserialize, Serialize};

use super::command::task::Permit;
use super::input::{Input, SessionId};
use crate::access::GuestList;
use crate::format::{Batch, Digest, Standing};
use crate::game::Answer;
use crate::game::query::queries::Preview;
use crate::refuse::Refusable;
use crate::wire::{SharedPicture, Subscription};

pub(crate) enum Output {
    /// Whether a WebSocket may come in, and if so its player's key.
    Verdict(SessionId, Refusable<String>),
    Deliver(SessionId, Delivery),
    /// The command with this number is done, and has no reply.
    #[cfg_attr(not(feature = "cluster"), expect(dead_code, reason = "only a cluster uses it"))]
    Settled(SessionId, u64),
    Disconnect(SessionId, CloseReason, String),
    /// The answer to an HTTP request.
    Answer(SessionId, Box<Refusable<Answer>>),
    /// Nothing more will come for this session, and nothing is left to do for it.
    Forget(SessionId),
    /// Run this on another thread, and hand in what it returns.
    Run(Priority, Box<dyn FnOnce() -> Input + Send>),
    Write(Write),
    /// Load the board again, and hand that in.
    Reload,
    Listing(ListingChange),
}

impl Output {
    /// The session that it is for, if it is for one.
    #[cfg(feature = "cluster")]
    pub(crate) fn session(&self) -> Option<SessionId> {
        match self {
            Self::Verdict(id, _)
            | Self::Deliver(id, _)
            | Self::Settled(id, _)
            | Self::Disconnect(id, ..)
            | Self::Answer(id, _)
            | Self::Forget(id) => Some(*id),
            Self::Run(..) | Self::Write(_) | Self::Reload | Self::Listing(_) => None,
        }
    }
}

/// A job's thread, beside the others of the server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Priority {
    Full,
    Low,
}

/// How a message is treated on its way to a slow reader.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Class {
    /// Never missed, and sent ahead of the frame, which may depend on it.
    BeforeFrame,
    /// Never missed.
    Promised,
    Extra,
    Presence,
    /// Only the latest matters.
    PlayerList,
}

/// What a connection should write next.
#[derive(Default)]
pub(crate) struct Delivery {
    /// It replaces any picture that the connection has not been sent yet.
    pub picture: Option<(Arc<SharedPicture>, Subscription)>,
    /// The picture must be sent as a snapshot.
    pub needs_snapshot: bool,
    pub messages: Vec<(Class, Bytes)>,
    /// To be reported as read, once they are.
    pub reply_bytes: usize,
    /// To be dropped, once the replies are read.
    pub permits: Vec<Permit>,
}

pub(crate) struct Write {
    pub batch: Batch,
    /// Tickets rise.
    pub ticket: u64,
    /// After a failure, writes are dropped until one with this flag: those between build on what was lost.
    pub follows_failure: bool,
}

/// What is known of a board from outside has changed.
pub(crate) enum ListingChange {
    Settings(Settings),
    GuestList(GuestList),
    /// Of the player with this key.
    Standing(Digest, Standing),
    Preview(Preview),
    Stepping(Option<Stepping>),
}
