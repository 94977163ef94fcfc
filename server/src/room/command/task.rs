//! What a session can ask of a room.

use bytes::Bytes;
use lifeboard_protocol::command::{Census, Load, Place};
use lifeboard_protocol::policy::Policy;
use lifeboard_protocol::{Area, Command, Id, Refusal, Role};
use serde::{Deserialize, Serialize};

use crate::codecs::{as_json, as_request};
use crate::game::import::source::Placement;
use crate::game::query::export::Export;
use crate::game::query::fork::ForkedMoment;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Task {
    Command(#[serde(with = "as_request")] Command),
    /// A message that could not be read. Its `error` waits its turn like any reply.
    Refused(#[serde(with = "as_json")] Refusal),
    Upload(Bytes, #[serde(with = "as_json")] Placement),
    Export {
        export: Export,
        seq: Option<u64>,
        area: Option<Area>,
    },
    PlotFiles,
    Archive,
    Fork(ForkedMoment),
    Describe,
    /// Does nothing, if the caller has the role that the action needs.
    CheckRole(Action, #[serde(with = "as_json")] Role),
    /// Keeps the board as it is until it is deleted, if only hosts have been here, and have only looked since this moment.
    HoldForDeletion(u64),
}

/// What an HTTP request is about to do.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Action {
    Command,
    Upload,
    Delete,
}

/// What a command holds until its reply is read.
pub(crate) struct Permit {
    /// For a driver that must know which commands are done. It finds this in the reply, or in an `Output::Settled`.
    pub number: Option<u64>,
    /// Its share of its connection's quota.
    _share: Box<dyn Send>,
}

impl Permit {
    pub(crate) fn holding(share: impl Send + 'static) -> Self {
        Self { number: None, _share: Box::new(share) }
    }

    #[cfg(feature = "cluster")]
    pub(crate) fn numbered(number: u64) -> Self {
        Self { number: Some(number), ..Self::holding(()) }
    }
}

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
            Self::Export { .. } | Self::PlotFiles | Self::Fork(_) => Command::Census(Census::new()).policy(),
            Self::Archive => Policy { role: Role::Host, ..Command::Census(Census::new()).policy() },
            Self::HoldForDeletion(_) => Policy { role: Role::Host, ..Command::Sync.policy() },
            Self::Refused(_) | Self::Describe => Command::Sync.policy(),
            Self::CheckRole(_, role) => {
                let mut policy = Command::Sync.policy();
                policy.role = *role;
                policy
            }
        }
    }

    /// Whether a guest can hold up the generations with it.
    pub(crate) fn may_hold(&self) -> bool {
        use Command::{Grow, Reset, Retry, StepBack};
        matches!(
            self,
            Self::Command(
                Command::Place(Place { snap: Some(true), .. }) | StepBack(_) | Reset | Retry(_) | Grow(_)
            )
        )
    }

    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Command(command) => command.name(),
            Self::Upload(_, Placement::Add(_)) => "place",
            Self::Upload(_, Placement::Replace { .. }) => "load",
            Self::CheckRole(Action::Command, _) => "command",
            Self::CheckRole(Action::Upload, _) => "upload",
            Self::CheckRole(Action::Delete, _) | Self::HoldForDeletion(_) => "delete",
            Self::Archive => "archive",
            Self::Refused(_) | Self::Export { .. } | Self::PlotFiles | Self::Fork(_) | Self::Describe => {
                "look"
            }
        }
    }

    pub(crate) fn is(&self, command: &Command) -> bool {
        matches!(self, Self::Command(own) if own == command)
    }
}
