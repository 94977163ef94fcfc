//! What waits for one connection. It holds only the newest frame, so a slow reader skips frames and loses nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;
use lifeboard_protocol::Event;
use lifeboard_protocol::event::{CloseReason, Closing};
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::{Notify, OwnedSemaphorePermit};

use crate::wire::{Frame, Lens, close_frame, event_frame};

/// With this many messages unread, a connection is closed rather than miss one that it is promised.
const MAX_UNREAD: usize = 32_768;
/// With this many unread, it misses sparks, notes and chat.
const MAX_UNREAD_FOR_EXTRAS: usize = 8_192;
/// With this many unread, it misses cursors too: they are large, and soon stale.
const MAX_UNREAD_FOR_PRESENCE: usize = 32;
/// With this many bytes of replies unread, its next command waits.
const MAX_REPLY_BYTES: usize = 2 << 20;

/// How a message is treated on its way to a slow reader.
#[derive(Clone, Copy, PartialEq)]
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

/// Everything that a connection should write next.
#[derive(Default)]
pub(crate) struct Mail {
    pub before_frame: Vec<Bytes>,
    pub frame: Option<(Arc<Frame>, Lens)>,
    /// The frame must be a snapshot.
    pub fresh_start: bool,
    pub after_frame: Vec<Bytes>,
    pub player_list: Option<Bytes>,
    /// The size of the replies among `after_frame`, and the room that their commands hold in the connection's quota.
    pub reply_bytes: usize,
    pub permits: Vec<OwnedSemaphorePermit>,
    /// WebSocket control frames. Only the latest ping needs an answer.
    pub ping: Option<Bytes>,
    pub pong: Option<Bytes>,
    /// A close frame, to end with.
    pub close: Option<Bytes>,
}

impl Mail {
    pub(super) fn has_news(&self) -> bool {
        self.frame.is_some() || !self.before_frame.is_empty() || !self.after_frame.is_empty()
    }

    pub(crate) fn add(&mut self, class: Class, message: &Bytes) {
        let unread = self.before_frame.len() + self.after_frame.len();
        match class {
            _ if self.close.is_some() => {}
            Class::PlayerList => self.player_list = Some(message.clone()),
            Class::Extra if unread >= MAX_UNREAD_FOR_EXTRAS => {}
            Class::Presence if unread >= MAX_UNREAD_FOR_PRESENCE => {}
            _ if unread >= MAX_UNREAD => {
                self.say_goodbye(CloseReason::TooSlow, "This connection left too much unread.")
            }
            Class::BeforeFrame => self.before_frame.push(message.clone()),
            Class::Promised | Class::Extra | Class::Presence => self.after_frame.push(message.clone()),
        }
    }

    pub(crate) fn say_goodbye(&mut self, reason: CloseReason, message: &str) {
        if self.close.is_none() {
            self.after_frame.push(event_frame(&Event::Closing(Closing::new(reason, message.into()))));
            let code =
                if matches!(reason, CloseReason::Shutdown | CloseReason::Deleted) { 1001 } else { 1008 };
            self.close = Some(close_frame(code, reason.name()));
        }
    }
}

#[derive(Default)]
pub(crate) struct Mailbox {
    mail: Mutex<Mail>,
    arrived: Notify,
    /// Bytes of replies that have been made and not yet written.
    backlog: AtomicUsize,
}

impl Mailbox {
    /// Follow a change with [`Self::ring`].
    pub(crate) fn open(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock()
    }

    pub(crate) fn ring(&self) {
        self.arrived.notify_one();
    }

    pub(crate) async fn take(&self) -> Mail {
        self.arrived.notified().await;
        std::mem::take(&mut self.open())
    }

    pub(super) fn is_backed_up(&self) -> bool {
        self.backlog.load(Relaxed) > MAX_REPLY_BYTES
    }

    pub(super) fn count_reply(&self, bytes: usize) {
        self.backlog.fetch_add(bytes, Relaxed);
    }

    /// Returns whether commands may have been waiting for this.
    pub(crate) fn discount_replies(&self, bytes: usize) -> bool {
        bytes > 0 && self.backlog.fetch_sub(bytes, Relaxed) > MAX_REPLY_BYTES
    }
}
