//! What a session can ask of a room.

use bytes::Bytes;
use lifeboard_protocol::command::{Census, Load, Place};
use lifeboard_protocol::policy::Policy;
use lifeboard_protocol::{Area, Command, Id, Refusal, Role};

use crate::game::exports::Export;
use crate::game::patterns::Placement;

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
    CheckRole(&'static str, Role),
}

/// A command's share of its connection's quota, given back when it is dropped.
pub(crate) type Permit = Box<dyn Send>;

pub(crate) enum ReplyTo {
    Socket(Option<Id>, Permit),
    Http,
}

impl Task {
    /// The command's row of the protocol's table. A task that is no command takes the row of the one that it is like.
    pub(crate) fn policy(&self) -> Policy {
        match self {
            Self::Command(command) => command.policy(),
            Self::Upload(_, Placement::Add(_)) => Command::Place(Place::new()).policy(),
            Self::Upload(_, Placement::Replace { .. }) => Command::Load(Load::new()).policy(),
            Self::Export { .. } | Self::Fork(_) => Command::Census(Census::new()).policy(),
            Self::Refused(_) | Self::Describe => Command::Sync.policy(),
            Self::CheckRole(_, role) => {
                let mut policy = Command::Sync.policy();
                policy.role = *role;
                policy
            }
        }
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Command(command) => command.name(),
            Self::Upload(_, Placement::Add(_)) => "place",
            Self::Upload(_, Placement::Replace { .. }) => "load",
            Self::CheckRole(action, _) => action,
            Self::Refused(_) | Self::Export { .. } | Self::Fork(_) | Self::Describe => "look",
        }
    }

    pub(super) fn is(&self, command: &Command) -> bool {
        matches!(self, Self::Command(own) if own == command)
    }
}
