//! Enough of a roster to turn strangers away without loading the board or asking its room. Either would take time,
//! and the time would show that a private board exists.

use std::collections::HashSet;

use lifeboard_protocol::{Access, Role};

use super::invites::{Credentials, Invites};
use crate::secret::Digest;

#[derive(Clone, Default)]
pub(crate) struct GuestList {
    invites: Invites,
    /// Of the players who may come in even while the board is private.
    keys: HashSet<Digest>,
}

impl GuestList {
    pub(super) fn new(invites: Invites, keys: impl Iterator<Item = Digest>) -> Self {
        Self { invites, keys: keys.collect() }
    }

    pub(crate) fn add_key(&mut self, key: Digest) {
        self.keys.insert(key);
    }

    /// The caller's role, going by their token alone; `None` if that does not let them know of the board.
    pub(crate) fn role_of(&self, caller: &Credentials, access: Access) -> Option<Role> {
        self.invites.admit(caller, access)
    }

    /// Whether the caller may know of the board. The room decides the rest.
    pub(crate) fn knows(&self, caller: &Credentials, access: Access) -> bool {
        self.role_of(caller, access).is_some() || caller.key.is_some_and(|key| self.keys.contains(&key))
    }
}
