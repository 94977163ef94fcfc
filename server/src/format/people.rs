//! Players, invitations, and the receipts for their commands.

use std::time::Duration;

use lifeboard_protocol::{PlayerId, Role};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// The SHA-256 of a secret. Only these are stored and compared, so neither a file nor a timing gives one away.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Digest([u8; 32]);

impl Digest {
    pub(crate) fn of(secret: &str) -> Self {
        Self(Sha256::digest(secret).into())
    }

    /// Of no secret that anyone can find, so nobody can connect as a bot.
    pub(crate) fn of_bot(number: u8) -> Self {
        Self([number; 32])
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Player {
    pub name: String,
    /// Of the name.
    #[serde(skip)]
    pub appearance: String,
    pub key: Digest,
    #[serde(flatten)]
    pub standing: Standing,
    /// As last known. Guests cannot take a host's name, even while they are away.
    #[serde(default)]
    pub was_host: bool,
    /// When they last joined, in seconds since 1970.
    pub seen: u64,
}

/// All that an archive says of a player.
#[derive(Serialize, Deserialize)]
pub(crate) struct Name {
    pub name: String,
    pub was_host: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Standing {
    /// Oldest first. Each stops counting when it is revoked.
    #[serde(rename = "invite")]
    pub links: Vec<Digest>,
    /// Set by a host.
    pub role: Option<Role>,
    /// Whether `role` only caps what their links or the board's access give, and so lets nobody in by itself.
    pub is_cap: Option<bool>,
    /// A better link that they have opened since `role` was set. It outranks that until it is revoked.
    pub later_link: Option<Digest>,
    pub removed: bool,
}

/// What an invitation grants, to how many, and until when.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub role: Role,
    /// Seconds since 1970.
    pub created: u64,
    pub label: Option<String>,
    pub uses: Option<u32>,
    /// Since 1970.
    pub expires: Option<Duration>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Invite {
    pub token: Digest,
    #[serde(flatten)]
    pub terms: Terms,
    /// How many players have come by it.
    #[serde(default)]
    pub used: u32,
    #[serde(default)]
    pub is_closed: bool,
}

/// Whose `once` it is. A request with no key is known by its token.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Sender {
    Player(PlayerId),
    Admin,
    Bearer(Option<Digest>),
}

/// One sender's name for one command.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Once {
    pub sender: Sender,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Settlement {
    /// With the `seq` and the generation of its ack.
    Done((u64, u64)),
    /// An `undo` or a `redo`. Tried again, it would take back what its sender has done since.
    NothingToTakeBack,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub once: Once,
    pub outcome: Settlement,
}
