//! What waits for one connection. It holds only the newest frame, so a slow reader skips frames and loses nothing.

use std::sync::{Arc, OnceLock, Weak};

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
    /// Whether there is nothing to do but write it.
    pub(crate) fn is_plain(&self) -> bool {
        !self.needs_snapshot && self.close.is_none() && self.reply_bytes == 0 && self.permits.is_empty()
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

/// Writes a connection's mail without its task. In a crowd, waking each task costs nearly as much as the write.
pub(crate) trait Courier: Send + Sync {
    /// Returns false if that leaves the task something to do.
    fn try_send(&self, mailbox: &Mailbox) -> bool;
}

#[derive(Default)]
pub(crate) struct Mailbox {
    mail: Mutex<Mail>,
    arrived: Notify,
    courier: OnceLock<Weak<dyn Courier>>,
}

impl Mailbox {
    /// Returns whether that replaced a picture. Follow with [`Self::wake`] or [`Self::send_or_wake`].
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

    pub(super) fn send_or_wake(&self) {
        if !self.courier.get().and_then(Weak::upgrade).is_some_and(|courier| courier.try_send(self)) {
            self.wake();
        }
    }

    pub(crate) fn set_courier(&self, courier: Weak<dyn Courier>) {
        self.courier.get_or_init(|| courier);
    }

    pub(crate) fn say_goodbye(&self, reason: CloseReason, message: &str) {
        self.change(|mail| mail.say_goodbye(reason, message));
    }

    pub(crate) fn change(&self, change: impl FnOnce(&mut Mail)) {
        change(&mut self.mail.lock());
        self.wake();
    }

    pub(crate) async fn woken(&self) {
        self.arrived.notified().await;
    }

    pub(crate) fn take(&self) -> Mail {
        std::mem::take(&mut self.mail.lock())
    }

    /// Takes the mail if `is_wanted`.
    pub(crate) fn take_if(&self, is_wanted: impl FnOnce(&Mail) -> bool) -> Option<Mail> {
        let mut mail = self.mail.lock();
        is_wanted(&mail).then(|| std::mem::take(&mut *mail))
    }
}
