//! What the outside sends to a room.

use std::sync::Arc;

use bytes::Bytes;
use lifeboard_protocol::event::CloseReason;
use lifeboard_protocol::{Area, Command, Id, Refusal, Role};
use tokio::sync::{OwnedSemaphorePermit, oneshot};

use super::Mailbox;
use crate::game::roster::Credentials;
use crate::game::{Answer, Export, Finish, Placement};
use crate::refuse::Refusable;
use crate::wire::Encoding;

/// Unique in the whole server, so that a late message can never reach the wrong session.
pub(crate) type SessionId = u64;

/// A connection's place among the server's limited connections. Its session holds it too, so that work left
/// behind by a connection that has gone still counts against the limits.
pub(crate) type HeldSeat = Arc<dyn Send + Sync>;

/// The inbox has no limit of its own: each connection's quota of commands and the limit on connections bound it.
pub(crate) enum Message {
    Join(Box<Join>),
    /// An HTTP request: a session of one errand.
    Visit(SessionId, Credentials, HeldSeat, Box<Errand>),
    Errand(SessionId, Box<Errand>),
    Leave(SessionId),
    /// A connection has read enough for its commands to go on.
    Drained(SessionId),
    JobDone(SessionId, Refusable<Finish>),
    /// The writer committed up to this ticket, or failed.
    Stored(Option<u64>),
    Stop(CloseReason),
}

pub(crate) struct Join {
    pub session: SessionId,
    pub credentials: Credentials,
    pub seat: HeldSeat,
    /// The text of `credentials.key`, for the welcome to repeat.
    pub key: Option<String>,
    pub name: Option<String>,
    pub wants: Wants,
    pub mailbox: Arc<Mailbox>,
    pub verdict: oneshot::Sender<Refusable<()>>,
}

/// What a connection has asked to be sent.
#[derive(Clone, Copy)]
pub(crate) struct Wants {
    pub encoding: Encoding,
    pub notes: bool,
    pub owners: bool,
    pub presence: bool,
}

pub(crate) struct Errand {
    pub task: Task,
    pub reply_to: ReplyTo,
}

pub(crate) enum Task {
    Command(Command),
    /// A message that could not be read. Its `error` waits its turn like any reply.
    Refused(Refusal),
    Upload(Bytes, Placement),
    Export {
        export: Export,
        seq: Option<u64>,
        area: Option<Area>,
    },
    Fork(Option<u64>),
    Describe,
    /// Does nothing, if the caller has the role that the named action needs.
    Prove(&'static str, Role),
}

pub(crate) enum ReplyTo {
    /// The permit is the command's share of its connection's quota.
    Socket(Option<Id>, OwnedSemaphorePermit),
    Http(oneshot::Sender<Refusable<Answer>>),
}

impl Task {
    /// The one place that says who may do what.
    pub(super) fn required_role(&self) -> Role {
        match self {
            Self::Command(command) => command.required_role(),
            Self::Upload(..) => Role::Editor,
            Self::Refused(_) | Self::Export { .. } | Self::Fork(_) | Self::Describe => Role::Viewer,
            Self::Prove(_, role) => *role,
        }
    }

    /// Whether it may change what is stored, so that its reply must wait for the disk.
    pub(super) fn writes(&self) -> bool {
        match self {
            Self::Command(Command::Cursor(_) | Command::Invites | Command::Cancel) | Self::Prove(..) => false,
            Self::Command(Command::Rename(_)) => true,
            other => other.required_role() != Role::Viewer,
        }
    }

    /// Whether it puts something before everyone's eyes.
    pub(crate) fn is_remark(&self) -> bool {
        matches!(self, Self::Command(Command::Chat(_) | Command::Point(_) | Command::Rename(_)))
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Command(command) => command.name(),
            Self::Upload(_, Placement::Add { .. }) => "place",
            Self::Upload(_, Placement::Replace { .. }) => "load",
            Self::Prove(action, _) => action,
            Self::Refused(_) | Self::Export { .. } | Self::Fork(_) | Self::Describe => "look",
        }
    }
}

impl Message {
    /// Answers a message that no room will read.
    pub(crate) fn refuse(self, refusal: &Refusal) {
        match self {
            Self::Join(join) => drop(join.verdict.send(Err(refusal.clone()))),
            Self::Visit(.., errand) => {
                if let ReplyTo::Http(reply) = errand.reply_to {
                    drop(reply.send(Err(refusal.clone())));
                }
            }
            _ => {}
        }
    }
}
