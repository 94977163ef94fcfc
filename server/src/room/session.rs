//! One connection, or one HTTP request, as its room sees it.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use lifeboard_engine::Rect;
use lifeboard_protocol::event::CloseReason;
use lifeboard_protocol::{Command, PlayerId, Role};
use tokio::sync::{OwnedSemaphorePermit, oneshot};

use super::Mailbox;
use super::message::{Errand, HeldSeat, ReplyTo, Task, Wants};
use crate::game::roster::Credentials;
use crate::game::{Answer, Job};
use crate::refuse::Refusable;
use crate::wire::Lens;

pub(super) struct Session {
    /// 0 for a request that showed no key.
    pub player: PlayerId,
    pub credentials: Credentials,
    /// `None` once the session has lost the right to be here.
    pub role: Option<Role>,
    /// `None` for a request, and once a connection has gone. What it sent before that is still carried out.
    pub link: Option<Link>,
    pub queue: VecDeque<Box<Errand>>,
    pub doing: Option<Doing>,
    /// Replies in order, each with the ticket that must be stored before it is sent.
    pub replies: VecDeque<(u64, Reply)>,
    /// Whether it is in the room's line of sessions with something to start.
    pub in_line: bool,
    _seat: HeldSeat,
}

/// A command that has started and not finished. Later ones from the same session wait for it.
pub(super) struct Doing {
    pub reply_to: ReplyTo,
    pub needs: Role,
    pub writes: bool,
    /// What to tell the others if it works.
    pub news: Option<String>,
    pub job: Option<Arc<Job>>,
}

pub(super) enum Reply {
    Socket { id: Option<lifeboard_protocol::Id>, messages: Vec<Bytes>, permit: OwnedSemaphorePermit },
    Http(oneshot::Sender<Refusable<Answer>>, Box<Refusable<Answer>>),
}

pub(super) struct Link {
    pub mailbox: Arc<Mailbox>,
    pub key: String,
    pub wants: Wants,
    pub view: Rect,
    /// The next frame must be a snapshot.
    pub fresh_start: bool,
    /// The `seq` of the last frame that it was given.
    pub seq: u64,
    /// How much of the room's log of events it has been given.
    pub log_position: usize,
}

impl Link {
    pub(super) fn lens(&self) -> Lens {
        Lens { span: self.view.in_tiles(), encoding: self.wants.encoding, owners: self.wants.owners }
    }
}

impl Drop for Link {
    /// Even a room that dies must not leave its connections hanging.
    fn drop(&mut self) {
        self.mailbox.open().say_goodbye(CloseReason::Shutdown, "The board has stopped.");
        self.mailbox.ring();
    }
}

impl Session {
    pub(super) fn new(
        player: PlayerId,
        credentials: Credentials,
        role: Option<Role>,
        link: Option<Link>,
        seat: HeldSeat,
    ) -> Self {
        Self {
            player,
            credentials,
            role,
            link,
            queue: VecDeque::new(),
            doing: None,
            replies: VecDeque::new(),
            in_line: false,
            _seat: seat,
        }
    }

    pub(super) fn may(&self, needed: Role) -> bool {
        self.role.is_some_and(|role| role.includes(needed))
    }

    /// Whether a command that matches is waiting behind the present one, and will be allowed.
    pub(super) fn has_queued(&self, wanted: &Command) -> bool {
        let matches = |errand: &Errand| matches!(&errand.task, Task::Command(command) if command == wanted);
        self.may(wanted.required_role()) && self.queue.iter().any(|errand| matches(errand))
    }

    /// Cuts each waiting `step` to one generation, if no connection is left that could pause it.
    pub(super) fn shorten_orphaned_steps(&mut self) {
        for errand in self.queue.iter_mut().filter(|_| self.link.is_none()) {
            if let Task::Command(Command::Step(step)) = &mut errand.task {
                step.count = step.count.min(Some(1));
            }
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.link.is_none() && self.queue.is_empty() && self.doing.is_none() && self.replies.is_empty()
    }
}
