//! A board's players and invitations, and the role that each caller has.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use lifeboard_protocol::{Access, PlayerId, Role};

use super::guest_list::GuestList;
use super::invites::{Credentials, Invites, no_such_board};
use super::names::{appearance, check_name, numbered, stem, unnumbered};
use super::secret::new_secret;
use crate::format::{Batch, Damage, Digest, Name, Player, Standing, StoredRows, Table, Terms, to_json};
use crate::refuse::Refusable;

/// Past this, the players who have been away longest are forgotten, a tenth at a time.
const MAX_PLAYERS: usize = 20_000;

#[derive(Default)]
pub(crate) struct Roster {
    players: BTreeMap<PlayerId, Player>,
    by_key: HashMap<Digest, PlayerId>,
    /// By the appearance of their names, and then whether they were hosts.
    by_name: BTreeSet<(String, bool, PlayerId)>,
    invites: Invites,
    unsaved: Batch,
}

impl Roster {
    pub(crate) fn load(rows: &StoredRows) -> Result<Self, Damage> {
        let mut roster = Self { invites: Invites::load(rows)?, ..Self::default() };
        for (id, mut player) in rows.parse::<Player>(Table::Players)? {
            player.appearance = appearance(&player.name);
            roster.insert(id as PlayerId, player);
        }
        Ok(roster)
    }

    /// Players of another board. Their keys stayed behind, so nobody can come as one, or be given their cells.
    pub(crate) fn of_names(names: BTreeMap<PlayerId, Name>) -> Self {
        let mut roster = Self::default();
        for (id, Name { name, was_host }) in names {
            let (key, standing) = (Digest::of(&new_secret()), Standing::default());
            roster.put(id, Player { appearance: appearance(&name), name, key, standing, was_host, seen: 0 });
        }
        roster
    }

    pub(crate) fn names(&self) -> BTreeMap<PlayerId, Name> {
        self.all()
            .map(|(id, player)| (id, Name { name: player.name.clone(), was_host: player.was_host }))
            .collect()
    }

    /// Whether anyone but a host has come, or anyone but the board's maker has been invited.
    pub(crate) fn has_had_guests(&self) -> bool {
        self.invites.count() > 1 || self.players.values().any(|player| !player.was_host && player.seen > 0)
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

    /// A player's entry on the guest list.
    pub(crate) fn standing_of(&self, id: PlayerId) -> Option<(Digest, Standing)> {
        let player = self.players.get(&id).filter(|player| !player.standing.is_a_strangers())?;
        Some((player.key, player.standing.clone()))
    }

    pub(crate) fn guest_list(&self) -> GuestList {
        GuestList::new(self.invites.clone(), self.players.keys().filter_map(|id| self.standing_of(*id)))
    }

    fn next_id(&self) -> PlayerId {
        self.players.last_key_value().map_or(1, |(id, _)| id.saturating_add(1))
    }

    fn put(&mut self, id: PlayerId, player: Player) {
        self.unsaved.put(Table::Players, id.into(), to_json(&player));
        self.insert(id, player);
    }

    fn insert(&mut self, id: PlayerId, player: Player) {
        self.take_out(id);
        self.by_key.insert(player.key, id);
        self.by_name.insert((player.appearance.clone(), player.was_host, id));
        self.players.insert(id, player);
    }

    fn take_out(&mut self, id: PlayerId) {
        if let Some(old) = self.players.remove(&id) {
            self.by_key.remove(&old.key);
            self.by_name.remove(&(old.appearance, old.was_host, id));
        }
    }

    fn change(&mut self, id: PlayerId, change: impl FnOnce(&mut Player, &Invites)) -> Refusable<()> {
        let mut player = self.get(id)?.clone();
        change(&mut player, &self.invites);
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
        self.players.get(&id)?.standing.role(&self.invites, access)
    }

    pub(crate) fn is_removed(&self, id: PlayerId) -> bool {
        self.players.get(&id).is_some_and(|player| player.standing.is_removed())
    }

    /// Decides whether a caller may come in. Returns the player that their key resumes, if any.
    pub(crate) fn admit(
        &mut self,
        caller: &Credentials,
        access: Access,
        board: &str,
    ) -> Refusable<Option<PlayerId>> {
        let known = caller.key.and_then(|key| self.by_key.get(&key).copied());
        let Some(id) = known.filter(|id| !(caller.is_admin && self.is_removed(*id))) else {
            return self.invites.admit_strictly(caller, access, board).map(|_| None);
        };
        if self.is_removed(id) {
            return Err(match self.invites.reveal_board_to(caller, access) {
                true => refusal!(
                    Forbidden,
                    "a host removed you from the board {board:?}, and no link undoes that: ask a host to let {:?} \
                     back in, from the list of players",
                    self.name_of(id)
                ),
                false => no_such_board(board),
            });
        }
        self.take_link(id, caller)?;
        if self.role_of(id, access).is_none() {
            self.invites.admit_strictly(caller, access, board)?;
        }
        Ok(Some(id))
    }

    /// Lets a player come by the caller's link, if it is new to them and still admits anyone.
    fn take_link(&mut self, id: PlayerId, caller: &Credentials) -> Refusable<()> {
        if let Some((token, offered)) = caller.token.zip(self.invites.offer_to(caller))
            && !self.get(id)?.standing.has_link(token)
        {
            self.change(id, |player, invites| player.standing.add_link(token, offered, invites))?;
            self.invites.count_use(token, &mut self.unsaved);
        }
        Ok(())
    }

    /// Follow with [`Self::give_name`].
    pub(crate) fn enrol(&mut self, key: Digest, caller: &Credentials) -> Refusable<PlayerId> {
        let (id, standing) = (self.next_id(), Standing::default());
        self.put(
            id,
            Player {
                name: String::new(),
                appearance: String::new(),
                key,
                standing,
                was_host: false,
                seen: 0,
            },
        );
        self.take_link(id, caller)?;
        Ok(id)
    }

    /// A bot that is not playing. They are used again, so that matches do not fill the roster.
    pub(crate) fn spare_bot(&mut self, is_playing: impl Fn(PlayerId) -> bool) -> Refusable<PlayerId> {
        let is_spare = |key: &Digest| self.by_key.get(key).is_none_or(|id| !is_playing(*id));
        let key = (0..=u8::MAX)
            .map(Digest::of_bot)
            .find(is_spare)
            .ok_or_else(|| refusal!(TooLarge, "no bot is free"))?;
        self.by_key.get(&key).copied().map_or_else(|| self.enrol(key, &Credentials::default()), Ok)
    }

    pub(crate) fn note_visit(&mut self, id: PlayerId, unix_seconds: u64) -> Refusable<()> {
        self.change(id, |player, _| player.seen = unix_seconds)
    }

    /// The other hosts, or the other guests, whose names could be taken for this one.
    fn namesakes(&self, id: PlayerId, name: &str, are_hosts: bool) -> impl Iterator<Item = PlayerId> {
        let looks = BTreeSet::from([name, stem(name)].map(appearance));
        let alike = move |look: String| {
            self.by_name.range((look.clone(), are_hosts, 0)..=(look, are_hosts, PlayerId::MAX))
        };
        looks.into_iter().flat_map(alike).map(|(.., other)| *other).filter(move |other| *other != id)
    }

    /// The guests whose names could be taken for this player's.
    pub(crate) fn guests_named_like(&self, id: PlayerId) -> Vec<PlayerId> {
        self.namesakes(id, &self.name_of(id), false).collect()
    }

    /// Gives a player the name that they want, or else the one that they had. A guest's gets their number if it could
    /// be taken for that of any host, or of a guest who is here. A host gives way only to a host who is here.
    pub(crate) fn give_name(
        &mut self,
        id: PlayerId,
        wanted: Option<String>,
        is_host: bool,
        is_here: impl Fn(PlayerId) -> bool,
    ) -> Refusable<()> {
        let had = check_name(&self.get(id)?.name).ok().flatten();
        let wanted = wanted.or(had).unwrap_or_else(|| format!("guest {id}"));
        let wanted = unnumbered(&wanted, id);
        let is_taken = match is_host {
            true => self.namesakes(id, wanted, true).any(is_here),
            false => {
                self.namesakes(id, wanted, true).next().is_some()
                    || self.namesakes(id, wanted, false).any(is_here)
            }
        };
        self.change(id, |player, _| {
            player.name = if is_taken { numbered(wanted, id) } else { wanted.into() };
            player.appearance = appearance(&player.name);
            player.was_host = is_host;
        })
    }

    /// Those who are `here` cannot be forgotten, so a larger crowd raises the limit.
    pub(crate) fn is_overfull(&self, here: usize) -> bool {
        self.players.len() > MAX_PLAYERS.max(here + MAX_PLAYERS / 10)
    }

    /// Forgets some players: guests before those with a standing, and the longest away first.
    pub(crate) fn forget_some(&mut self, must_stay: impl Fn(PlayerId) -> bool) {
        let newest = self.next_id() - 1;
        let candidates = self.all().filter(|(id, _)| *id != newest && !must_stay(*id));
        let mut candidates: Vec<_> =
            candidates.map(|(id, player)| (!player.standing.is_a_strangers(), player.seen, id)).collect();
        candidates.sort_unstable();
        for (.., id) in candidates.into_iter().take(MAX_PLAYERS / 10) {
            self.take_out(id);
            self.unsaved.delete(Table::Players, id.into());
        }
    }

    /// This also lets a removed player back in.
    pub(crate) fn set_role(&mut self, id: PlayerId, role: Role, access: Access) -> Refusable<()> {
        self.change(id, |player, invites| {
            player.standing.set_role(role, invites, access);
            player.was_host = role == Role::Host;
        })
    }

    pub(crate) fn remove(&mut self, id: PlayerId) -> Refusable<()> {
        self.change(id, |player, _| player.standing.remove())
    }

    /// Returns the invitation's id.
    pub(crate) fn invite(&mut self, token: Digest, terms: Terms) -> Refusable<u64> {
        self.invites.add(token, terms, &mut self.unsaved)
    }

    pub(crate) fn close_invitation(&mut self, id: u64) -> Refusable<()> {
        self.invites.close(id, &mut self.unsaved)
    }

    pub(crate) fn revoke(&mut self, id: u64) -> Refusable<()> {
        self.invites.revoke(id, &mut self.unsaved)
    }
}
