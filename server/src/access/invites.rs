//! A board's invitations, and the role of a caller who is no known player.

use std::collections::BTreeMap;

use lifeboard_protocol::reply::Invitation;
use lifeboard_protocol::{Access, Refusal, Role};
use serde::{Deserialize, Serialize};

use crate::refuse::Refusable;
use crate::rows::{Batch, BoardRow, Damage, StoredRows, Table, from_json, to_json};
use crate::secret::Digest;

const MAX_INVITES: usize = 1_000;

/// What a caller showed.
#[derive(Clone, Default)]
pub(crate) struct Credentials {
    pub is_admin: bool,
    /// A token other than the admin's.
    pub token: Option<Digest>,
    pub key: Option<Digest>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Invite {
    token: Digest,
    role: Role,
    created: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Invites {
    by_id: BTreeMap<u64, Invite>,
    /// Ids are never reused, so a `revoke` that is sent again cannot hit a newer invitation.
    last_id: u64,
}

pub(crate) fn no_such_board(name: &str) -> Refusal {
    refusal!(NotFound, "there is no board {name:?} here that you may open")
}

pub(super) fn role_of_strangers(access: Access) -> Option<Role> {
    match access {
        Access::Open => Some(Role::Editor),
        Access::Watch => Some(Role::Viewer),
        _ => None,
    }
}

impl Invites {
    pub(crate) fn load(rows: &StoredRows) -> Result<Self, Damage> {
        let last_id = rows.board_row(BoardRow::LastInvite).map_or(Ok(0), |row| from_json(row))?;
        Ok(Self { by_id: rows.parse(Table::Invites)?, last_id })
    }

    pub(super) fn role_of(&self, token: Option<&Digest>) -> Option<Role> {
        let token = token?;
        self.by_id.values().find(|invite| invite.token == *token).map(|invite| invite.role)
    }

    /// The role of a caller who is no known player; `None` if they may not know that the board exists.
    pub(crate) fn admit(&self, caller: &Credentials, access: Access) -> Option<Role> {
        caller
            .is_admin
            .then_some(Role::Host)
            .or(self.role_of(caller.token.as_ref()))
            .or(role_of_strangers(access))
    }

    /// As [`Self::admit`], but a token that means nothing here is refused rather than ignored.
    pub(crate) fn admit_strictly(
        &self,
        caller: &Credentials,
        access: Access,
        board: &str,
    ) -> Refusable<Role> {
        let role = self.admit(caller, access).ok_or_else(|| no_such_board(board))?;
        if caller.token.is_some() && self.role_of(caller.token.as_ref()).is_none() {
            return Err(refusal!(
                Forbidden,
                "that token is not valid for the board {board:?}: it is mistyped, or was revoked"
            ));
        }
        Ok(role)
    }

    /// Returns the invitation's id.
    pub(super) fn add(&mut self, token: Digest, role: Role, now: u64, unsaved: &mut Batch) -> Refusable<u64> {
        if self.by_id.len() >= MAX_INVITES {
            return Err(refusal!(
                TooLarge,
                "a board has at most {MAX_INVITES} invitations: revoke one first"
            ));
        }
        self.last_id += 1;
        let invite = Invite { token, role, created: now };
        unsaved.put(Table::Invites, self.last_id, to_json(&invite));
        unsaved.put_board_row(BoardRow::LastInvite, to_json(&self.last_id));
        self.by_id.insert(self.last_id, invite);
        Ok(self.last_id)
    }

    pub(super) fn revoke(&mut self, id: u64, unsaved: &mut Batch) -> Refusable<()> {
        self.by_id.remove(&id).ok_or_else(|| refusal!(NotFound, "there is no invitation {id}"))?;
        unsaved.delete(Table::Invites, id);
        Ok(())
    }

    pub(super) fn tokens(&self) -> impl Iterator<Item = Digest> {
        self.by_id.values().map(|invite| invite.token)
    }

    pub(crate) fn list(&self) -> Vec<Invitation> {
        self.by_id.iter().map(|(id, invite)| Invitation::new(*id, invite.role, invite.created)).collect()
    }
}
