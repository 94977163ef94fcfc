//! A board's invitations, and the role of a caller who is no known player.

use std::collections::BTreeMap;
use std::time::Duration;

use lifeboard_protocol::command;
use lifeboard_protocol::reply::Invitation;
use lifeboard_protocol::{Access, Arrival, Refusal, Role};
use serde::{Deserialize, Serialize};

use super::names::check_label;
use crate::format::{Batch, BoardRow, Damage, Digest, Invite, StoredRows, Table, Terms, to_json};
use crate::refuse::Refusable;

const MAX_INVITES: usize = 1_000;
/// Ten years.
const MAX_LIFETIME_SECONDS: f64 = 10.0 * 366.0 * 86_400.0;

/// What a caller showed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Credentials {
    pub is_admin: bool,
    pub arrival: Arrival,
    /// A token other than the admin's.
    pub token: Option<Digest>,
    pub key: Option<Digest>,
    /// Since 1970.
    pub shown_at: Duration,
}

impl Terms {
    pub(crate) fn of(wanted: &command::Invite, now: Duration) -> Refusable<Self> {
        if wanted.uses == Some(0) {
            return Err(refusal!(Invalid, "uses: expected an integer from 1 up"));
        }
        if wanted.expires_in.is_some_and(|seconds| seconds <= 0.0 || seconds > MAX_LIFETIME_SECONDS) {
            return Err(refusal!(Invalid, "expires_in: expected seconds, above 0 and up to ten years"));
        }
        Ok(Self {
            role: wanted.role,
            created: now.as_secs(),
            label: check_label("label", wanted.label.as_deref().unwrap_or_default())?,
            uses: wanted.uses,
            expires: wanted.expires_in.map(|seconds| now + Duration::from_secs_f64(seconds)),
        })
    }
}

impl Invite {
    /// Why it admits nobody new, if it does not.
    fn lapse(&self, now: Duration) -> Option<&'static str> {
        if self.is_closed {
            Some("was closed to newcomers")
        } else if self.terms.uses.is_some_and(|uses| self.used >= uses) {
            Some("is used up")
        } else {
            self.terms.expires.filter(|expires| now >= *expires).map(|_| "has expired")
        }
    }

    fn describe(&self, id: u64, now: Duration) -> Invitation {
        let Terms { role, created, label, uses, expires } = self.terms.clone();
        let mut listed = Invitation::new(id, role, created).used(self.used).closed(self.lapse(now).is_some());
        listed.label = label;
        listed.uses = uses;
        listed.expires = expires.map(|expires| expires.as_secs());
        listed
    }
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

impl Invites {
    /// How many have ever been made.
    pub(super) fn count(&self) -> u64 {
        self.last_id
    }

    pub(crate) fn load(rows: &StoredRows) -> Result<Self, Damage> {
        Ok(Self { by_id: rows.parse(Table::Invites)?, last_id: rows.parse_or_default(BoardRow::LastInvite)? })
    }

    fn find(&self, token: Option<Digest>) -> Option<&Invite> {
        let token = token?;
        self.by_id.values().find(|invite| invite.token == token)
    }

    /// What it gives those who have come by it; `None` once it is revoked.
    pub(super) fn role_of(&self, token: Digest) -> Option<Role> {
        self.find(Some(token)).map(|invite| invite.terms.role)
    }

    /// What the caller's token gives a newcomer, if it still admits any.
    pub(crate) fn offer_to(&self, caller: &Credentials) -> Option<Role> {
        let invite = self.find(caller.token)?;
        invite.lapse(caller.shown_at).is_none().then_some(invite.terms.role)
    }

    /// The caller's own, while it admits anyone. Its label is for the hosts.
    pub(crate) fn describe_to(&self, caller: &Credentials) -> Option<Invitation> {
        let (id, invite) = self.by_id.iter().find(|(_, invite)| Some(invite.token) == caller.token)?;
        let mut own = invite.describe(*id, caller.shown_at);
        own.label = None;
        invite.lapse(caller.shown_at).is_none().then_some(own)
    }

    /// The role of a caller who is no known player; `None` if they may not come in.
    pub(crate) fn admit(&self, caller: &Credentials, access: Access) -> Option<Role> {
        caller.is_admin.then_some(Role::Host).or(self.offer_to(caller)).or(access.role_of_strangers())
    }

    /// Whether a caller who is no known player may learn that the board exists. One whose link has lapsed may, so
    /// that they can be told what is wrong with it.
    pub(super) fn reveal_board_to(&self, caller: &Credentials, access: Access) -> bool {
        self.admit(caller, access).is_some() || self.find(caller.token).is_some()
    }

    /// As [`Self::admit`], but a token that lets nobody in is refused rather than ignored.
    pub(super) fn admit_strictly(
        &self,
        caller: &Credentials,
        access: Access,
        board: &str,
    ) -> Refusable<Role> {
        let invite = self.find(caller.token);
        if let Some(lapse) = invite.and_then(|invite| invite.lapse(caller.shown_at)) {
            return Err(refusal!(
                Forbidden,
                "that link to the board {board:?} {lapse}: ask a host for a new one"
            ));
        }
        let role = self.admit(caller, access).ok_or_else(|| no_such_board(board))?;
        if caller.token.is_some() && invite.is_none() {
            return Err(refusal!(
                Forbidden,
                "that token is not valid for the board {board:?}: it is mistyped, or was revoked"
            ));
        }
        Ok(role)
    }

    /// Returns the invitation's id.
    pub(super) fn add(&mut self, token: Digest, terms: Terms, unsaved: &mut Batch) -> Refusable<u64> {
        if self.by_id.len() >= MAX_INVITES {
            return Err(refusal!(
                TooLarge,
                "a board has at most {MAX_INVITES} invitations: revoke one first"
            ));
        }
        self.last_id += 1;
        let invite = Invite { token, terms, used: 0, is_closed: false };
        unsaved.put(Table::Invites, self.last_id, to_json(&invite));
        unsaved.put_board_row(BoardRow::LastInvite, to_json(&self.last_id));
        self.by_id.insert(self.last_id, invite);
        Ok(self.last_id)
    }

    pub(super) fn count_use(&mut self, token: Digest, unsaved: &mut Batch) {
        if let Some((id, invite)) = self.by_id.iter_mut().find(|(_, invite)| invite.token == token) {
            invite.used = invite.used.saturating_add(1);
            unsaved.put(Table::Invites, *id, to_json(invite));
        }
    }

    pub(super) fn close(&mut self, id: u64, unsaved: &mut Batch) -> Refusable<()> {
        let invite = self.by_id.get_mut(&id).ok_or_else(|| no_such_invitation(id))?;
        invite.is_closed = true;
        unsaved.put(Table::Invites, id, to_json(invite));
        Ok(())
    }

    pub(super) fn revoke(&mut self, id: u64, unsaved: &mut Batch) -> Refusable<()> {
        self.by_id.remove(&id).ok_or_else(|| no_such_invitation(id))?;
        unsaved.delete(Table::Invites, id);
        Ok(())
    }

    pub(crate) fn list(&self, now: Duration) -> Vec<Invitation> {
        self.by_id.iter().map(|(id, invite)| invite.describe(*id, now)).collect()
    }
}

fn no_such_invitation(id: u64) -> Refusal {
    refusal!(NotFound, "there is no invitation {id}")
}
