//! What waits for one connection. It holds only the newest frame, so a slow reader skips frames and loses nothing.

use std::sync::Arc;

use bytes::Bytes;
use lifeboard_protocol::Event;
use lifeboard_protocol::event::{CloseReason, Closing};
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::room::{Class, Delivery, Permit};
use crate::wire::{SharedPicture, Subscription, close_message, event_message};

/// With this many messages unread, a connection is closed rather than miss one that it is promised.
const MAX_UNREAD: usize = 32_768;
/// With this many unread, it misses sparks, notes and chat.
const MAX_UNREAD_FOR_EXTRAS: usize = 8_192;
/// With this many unread, it misses cursors too: they are large, and soon stale.
const MAX_UNREAD_FOR_PRESENCE: usize = 32;

/// Everything that a connection should write next.
#[derive(Default)]
pub(crate) struct Mail {
    pub before_frame: Vec<Bytes>,
    pub picture: Option<(Arc<SharedPicture>, Subscription)>,
    pub needs_snapshot: bool,
    pub after_frame: Vec<Bytes>,
    pub player_list: Option<Bytes>,
    /// The size of the replies among `after_frame`, and the room that their commands hold in the connection's quota.
    pub reply_bytes: usize,
    permits: Vec<Permit>,
    /// WebSocket control frames. Only the latest ping needs an answer.
    pub ping: Option<Bytes>,
    pub pong: Option<Bytes>,
    /// A close frame, to end with.
    pub close: Option<Bytes>,
}

impl Mail {
    pub(crate) fn with(message: Bytes) -> Self {
        Self { after_frame: vec![message], ..Self::default() }
    }

    fn add(&mut self, class: Class, message: Bytes) {
        let unread = self.before_frame.len() + self.after_frame.len();
        match class {
            _ if self.close.is_some() => {}
            Class::PlayerList => self.player_list = Some(message),
            Class::Extra if unread >= MAX_UNREAD_FOR_EXTRAS => {}
            Class::Presence if unread >= MAX_UNREAD_FOR_PRESENCE => {}
            _ if unread >= MAX_UNREAD => {
                self.say_goodbye(CloseReason::TooSlow, "This connection left too much unread.")
            }
            Class::BeforeFrame => self.before_frame.push(message),
            Class::Promised | Class::Extra | Class::Presence => self.after_frame.push(message),
        }
    }

    fn say_goodbye(&mut self, reason: CloseReason, message: &str) {
        if self.close.is_none() {
            self.after_frame.push(event_message(&Event::Closing(Closing::new(reason, message.into()))));
            let code =
                if matches!(reason, CloseReason::Shutdown | CloseReason::Deleted) { 1001 } else { 1008 };
            self.close = Some(close_message(code, reason.name()));
        }
    }
}

#[derive(Default)]
pub(crate) struct Mailbox {
    mail: Mutex<Mail>,
    arrived: Notify,
}

impl Mailbox {
    /// Returns whether that replaced a picture. Follow with [`Self::wake`].
    pub(super) fn deliver(&self, delivery: Delivery) -> bool {
        let mut mail = self.mail.lock();
        for (class, message) in delivery.messages {
            mail.add(class, message);
        }
        mail.needs_snapshot |= delivery.needs_snapshot;
        mail.reply_bytes += delivery.reply_bytes;
        mail.permits.extend(delivery.permits);
        delivery.picture.is_some_and(|picture| mail.picture.replace(picture).is_some())
    }

    pub(super) fn wake(&self) {
        self.arrived.notify_one();
    }

    pub(crate) fn say_goodbye(&self, reason: CloseReason, message: &str) {
        self.change(|mail| mail.say_goodbye(reason, message));
    }

    pub(crate) fn change(&self, change: impl FnOnce(&mut Mail)) {
        change(&mut self.mail.lock());
        self.wake();
    }

    pub(crate) async fn take(&self) -> Mail {
        self.arrived.notified().await;
        std::mem::take(&mut self.mail.lock())
    }
}
