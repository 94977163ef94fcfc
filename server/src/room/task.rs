//! What a session can ask of a room.

use bytes::Bytes;
use lifeboard_engine::Rule;
use lifeboard_protocol::command::{Census, Configure, Load, Place};
use lifeboard_protocol::policy::{Announcement, Policy};
use lifeboard_protocol::{Area, Command, Id, Refusal, Role, Settings};

use crate::game::looks::Export;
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
            Self::Upload(_, Placement::Add { .. }) => Command::Place(Place::new()).policy(),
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
            Self::Upload(_, Placement::Add { .. }) => "place",
            Self::Upload(_, Placement::Replace { .. }) => "load",
            Self::CheckRole(action, _) => action,
            Self::Refused(_) | Self::Export { .. } | Self::Fork(_) | Self::Describe => "look",
        }
    }

    pub(super) fn is(&self, command: &Command) -> bool {
        matches!(self, Self::Command(own) if own == command)
    }

    /// What the others are told if it works, to follow its sender's name.
    pub(super) fn announcement(&self, now: &Settings) -> Option<String> {
        match (self.policy().announcement, self) {
            (Announcement::Always(words), _) => Some(words.into()),
            (Announcement::IfRunning(words), _) => now.running.then(|| words.into()),
            (Announcement::IfPaused(words), _) => (!now.running).then(|| words.into()),
            (Announcement::NewGame, Self::Command(Command::NewGame(wanted))) => {
                Some(format!("started a new {} game", wanted.preset))
            }
            (Announcement::ChangedSettings, Self::Command(Command::Configure(wanted))) => {
                changes(wanted, now)
            }
            _ => None,
        }
    }
}

fn changes(wanted: &Configure, now: &Settings) -> Option<String> {
    let rule = wanted.rule.as_ref().and_then(|rule| rule.parse::<Rule>().ok()).map(|rule| rule.to_string());
    let size = (wanted.width.unwrap_or(now.width), wanted.height.unwrap_or(now.height));
    let changes = [
        rule.filter(|rule| *rule != now.rule).map(|rule| format!("the rule to {rule}")),
        (size != (now.width, now.height)).then(|| format!("the size to {}x{}", size.0, size.1)),
        wanted.edges.filter(|edges| *edges != now.edges).map(|edges| format!("the edges to {edges}")),
        wanted.access.filter(|access| *access != now.access).map(|access| format!("access to {access}")),
    ];
    let changes: Vec<String> = changes.into_iter().flatten().collect();
    (!changes.is_empty()).then(|| format!("changed {}", changes.join(" and ")))
}
