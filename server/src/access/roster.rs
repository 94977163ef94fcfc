//! A board's players and invitations, and the role that each caller has.

use std::collections::{BTreeMap, HashMap, HashSet};

use lifeboard_protocol::command::MAX_NAME_CHARS;
use lifeboard_protocol::{Access, PlayerId, Role};
use serde::{Deserialize, Serialize};

use super::guest_list::GuestList;
use super::invites::{Credentials, Invites, no_such_board, role_of_strangers};
use crate::refuse::Refusable;
use crate::rows::{Batch, Damage, StoredRows, Table, to_json};
use crate::secret::Digest;

/// Past this, the players who have been away longest are forgotten, a tenth at a time.
const MAX_PLAYERS: usize = 20_000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Player {
    pub name: String,
    key: Digest,
    /// The token that they came with. It stops counting when it is revoked.
    invite: Option<Digest>,
    /// Set by a host; it outranks the invitation.
    role: Option<Role>,
    removed: bool,
    /// When they last joined, in seconds since 1970.
    pub seen: u64,
}

/// A name as it will be shown; `None` if it is blank.
pub(crate) fn check_name(name: &str) -> Refusable<Option<String>> {
    let name = name.trim();
    if name.chars().count() > MAX_NAME_CHARS {
        Err(refusal!(TooLarge, "name: a name is at most {MAX_NAME_CHARS} characters"))
    } else if name.chars().any(char::is_control) {
        Err(refusal!(Invalid, "name: a name cannot hold line breaks or other control characters"))
    } else {
        Ok((!name.is_empty()).then(|| name.to_owned()))
    }
}

#[derive(Default)]
pub(crate) struct Roster {
    players: BTreeMap<PlayerId, Player>,
    by_key: HashMap<Digest, PlayerId>,
    invites: Invites,
    unsaved: Batch,
}

impl Roster {
    pub(crate) fn load(rows: &StoredRows) -> Result<Self, Damage> {
        let players =
            rows.parse::<Player>(Table::Players)?.into_iter().map(|(id, player)| (id as PlayerId, player));
        let players: BTreeMap<_, _> = players.collect();
        let by_key = players.iter().map(|(id, player)| (player.key, *id)).collect();
        Ok(Self { players, by_key, invites: Invites::load(rows)?, unsaved: Batch::default() })
    }

    /// Takes over the players that only `other` knows, so that their ids stay theirs.
    pub(crate) fn keep_newcomers_of(&mut self, other: Self) {
        let first_new = self.next_id();
        for (id, player) in other.players.into_iter().filter(|(id, _)| *id >= first_new) {
            self.put(id, player);
        }
    }

    pub(crate) fn invites(&self) -> &Invites {
        &self.invites
    }

    pub(crate) fn has_unsaved(&self) -> bool {
        !self.unsaved.is_empty()
    }

    pub(crate) fn take_unsaved(&mut self) -> Batch {
        std::mem::take(&mut self.unsaved)
    }

    /// A player's key, if it would get them into a private board.
    pub(crate) fn member_key(&self, id: PlayerId) -> Option<Digest> {
        self.role_of(id, Access::Private).and(self.players.get(&id)).map(|player| player.key)
    }

    pub(crate) fn guest_list(&self) -> GuestList {
        let tokens: HashSet<Digest> = self.invites.tokens().collect();
        let is_member = |player: &&Player| {
            !player.removed
                && (player.role.is_some() || player.invite.is_some_and(|token| tokens.contains(&token)))
        };
        GuestList::new(self.invites.clone(), self.players.values().filter(is_member).map(|player| player.key))
    }

    fn next_id(&self) -> PlayerId {
        self.players.last_key_value().map_or(1, |(id, _)| id.saturating_add(1))
    }

    fn put(&mut self, id: PlayerId, player: Player) {
        self.unsaved.put(Table::Players, id.into(), to_json(&player));
        self.by_key.insert(player.key, id);
        self.players.insert(id, player);
    }

    fn change(&mut self, id: PlayerId, change: impl FnOnce(&mut Player)) -> Refusable<()> {
        let mut player = self.get(id)?.clone();
        change(&mut player);
        self.put(id, player);
        Ok(())
    }

    pub(crate) fn get(&self, id: PlayerId) -> Refusable<&Player> {
        self.players.get(&id).ok_or_else(|| refusal!(NotFound, "there is no player {id} on this board"))
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.players.iter().map(|(id, player)| (*id, player))
    }

    pub(crate) fn name_of(&self, id: PlayerId) -> String {
        self.players.get(&id).map_or_else(|| "someone".into(), |player| player.name.clone())
    }

    /// `None` if the player may not be here.
    pub(crate) fn role_of(&self, id: PlayerId, access: Access) -> Option<Role> {
        let player = self.players.get(&id).filter(|player| !player.removed)?;
        player.role.or(self.invites.role_of(player.invite.as_ref())).or(role_of_strangers(access))
    }

    /// Decides whether a caller may come in. Returns the player that their key resumes, if any.
    pub(crate) fn admit(
        &mut self,
        caller: &Credentials,
        access: Access,
        board: &str,
    ) -> Refusable<Option<PlayerId>> {
        let known = caller.key.and_then(|key| self.by_key.get(&key).copied());
        let Some(id) = known.filter(|id| !(caller.is_admin && self.players[id].removed)) else {
            return self.invites.admit_strictly(caller, access, board).map(|_| None);
        };
        let player = &self.players[&id];
        if player.removed {
            self.invites.admit(caller, access).ok_or_else(|| no_such_board(board))?;
            return Err(refusal!(Forbidden, "a host removed you from the board {board:?}"));
        }
        // A better invitation replaces the old one. The same one again must not undo a host's decision.
        let held = self.invites.role_of(player.invite.as_ref());
        let offered = self.invites.role_of(caller.token.as_ref());
        if caller.token != player.invite
            && offered.is_some_and(|offered| held.is_none_or(|held| !held.includes(offered)))
        {
            self.change(id, |player| {
                player.invite = caller.token;
                player.role =
                    player.role.filter(|role| offered.is_some_and(|offered| role.includes(offered)));
            })?;
        }
        if caller.is_admin || self.role_of(id, access).is_some() {
            Ok(Some(id))
        } else {
            Err(no_such_board(board))
        }
    }

    /// Notes that a known player is back, perhaps with another name.
    pub(crate) fn welcome_back(&mut self, id: PlayerId, name: Option<String>, now: u64) -> Refusable<()> {
        self.change(id, |player| {
            player.seen = now;
            player.name = name.unwrap_or_else(|| std::mem::take(&mut player.name));
        })
    }

    pub(crate) fn enrol(
        &mut self,
        key: Digest,
        invite: Option<Digest>,
        name: Option<String>,
        now: u64,
    ) -> PlayerId {
        let id = self.next_id();
        let name = name.unwrap_or_else(|| format!("guest {id}"));
        self.put(id, Player { name, key, invite, role: None, removed: false, seen: now });
        id
    }

    pub(crate) fn is_overfull(&self) -> bool {
        self.players.len() > MAX_PLAYERS
    }

    /// Forgets some players: guests before those with a standing, and the longest away first.
    pub(crate) fn forget_some(&mut self, must_stay: impl Fn(PlayerId) -> bool) {
        let newest = self.next_id() - 1;
        let candidates = self.all().filter(|(id, _)| *id != newest && !must_stay(*id));
        let mut candidates: Vec<_> = candidates
            .map(|(id, player)| {
                (
                    player.removed || player.role.is_some() || player.invite.is_some(),
                    player.seen,
                    id,
                    player.key,
                )
            })
            .collect();
        candidates.sort_unstable_by_key(|(has_standing, seen, id, _)| (*has_standing, *seen, *id));
        for (.., id, key) in candidates.into_iter().take(MAX_PLAYERS / 10) {
            self.players.remove(&id);
            self.by_key.remove(&key);
            self.unsaved.delete(Table::Players, id.into());
        }
    }

    pub(crate) fn rename(&mut self, id: PlayerId, name: String) -> Refusable<()> {
        self.change(id, |player| player.name = name)
    }

    /// This also lets a removed player back in.
    pub(crate) fn set_role(&mut self, id: PlayerId, role: Role) -> Refusable<()> {
        self.change(id, |player| {
            player.role = Some(role);
            player.removed = false;
        })
    }

    pub(crate) fn remove(&mut self, id: PlayerId) -> Refusable<()> {
        self.change(id, |player| player.removed = true)
    }

    /// Returns the invitation's id.
    pub(crate) fn invite(&mut self, token: Digest, role: Role, now: u64) -> Refusable<u64> {
        self.invites.add(token, role, now, &mut self.unsaved)
    }

    pub(crate) fn revoke(&mut self, id: u64) -> Refusable<()> {
        self.invites.revoke(id, &mut self.unsaved)
    }
}
