//! The areas that only hosts and named players may change. Stepping never reads them.

use bytes::Bytes;
use lifeboard_engine::Rect;
use lifeboard_protocol::convert::rect_of;
use lifeboard_protocol::event::{self, LockKind, LockedArea};
use lifeboard_protocol::{Area, Event, PlayerId, Role};

use crate::format::{Edit, Locks, to_json};
use crate::history::{Prospect, Shift};
use crate::refuse::Refusable;

pub(super) const MAX_LOCKS: usize = 256;
pub(super) const MAX_PLAYERS_IN_LOCK: usize = 100;

impl Locks {
    pub(crate) fn all(&self) -> &[LockedArea] {
        &self.locks
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.locks.is_empty()
    }

    pub(crate) fn event(&self) -> Event {
        Event::Locks(event::Locks::new(self.locks.clone()))
    }

    /// For a new board, which has none of this one's players.
    pub(super) fn vacated(&self) -> Self {
        let locks = self.locks.iter().map(|lock| LockedArea { players: Vec::new(), ..lock.clone() });
        Self { locks: locks.collect(), last_id: self.last_id, ..Self::default() }
    }

    /// The id of its lock.
    pub(super) fn plot_of(&self, player: PlayerId) -> Option<u64> {
        self.locks.iter().find(|lock| lock.is_plot() && lock.players.contains(&player)).map(|lock| lock.id)
    }

    pub(super) fn set_players(&mut self, id: u64, players: Vec<PlayerId>) {
        if let Some(lock) = self.locks.iter_mut().find(|lock| lock.id == id) {
            lock.players = players;
            self.has_unsaved = true;
        }
    }

    /// Returns its id. An area that is somebody's already is given to the new players: a second lock would shut out both.
    pub(super) fn add(
        &mut self,
        areas: Vec<Area>,
        mut players: Vec<PlayerId>,
        kind: Option<LockKind>,
        seq: u64,
    ) -> Refusable<u64> {
        players.sort_unstable();
        players.dedup();
        if players.len() > MAX_PLAYERS_IN_LOCK {
            return Err(refusal!(TooLarge, "players: a lock names at most {MAX_PLAYERS_IN_LOCK}"));
        }
        let is_same =
            |lock: &&LockedArea| lock.areas == areas && (lock.is_plot() || !lock.players.is_empty());
        if let Some(id) = self.locks.iter().find(is_same).map(|lock| lock.id).filter(|_| !players.is_empty())
        {
            self.set_players(id, players);
            return Ok(id);
        } else if self.locks.len() >= MAX_LOCKS {
            return Err(refusal!(TooLarge, "a board has at most {MAX_LOCKS} locks: unlock one first"));
        }
        self.last_id += 1;
        self.made_at.insert(self.last_id, seq);
        self.locks.push(LockedArea { kind, ..LockedArea::new(self.last_id, areas, players) });
        self.has_unsaved = true;
        Ok(self.last_id)
    }

    pub(super) fn remove(&mut self, id: u64) -> Refusable<()> {
        let index = self.locks.iter().position(|lock| lock.id == id);
        self.locks.remove(index.ok_or_else(|| refusal!(NotFound, "there is no lock {id}"))?);
        self.made_at.remove(&id);
        self.has_unsaved = true;
        Ok(())
    }

    pub(super) fn closed_to(&self, player: PlayerId, role: Role) -> impl Iterator<Item = Area> {
        self.locks.iter().filter(move |lock| !lock.admits(player, role)).flat_map(|lock| &lock.areas).copied()
    }

    /// Moves them with the cells. Returns whether any has moved.
    pub(super) fn shift(&mut self, (dx, dy): Shift) -> bool {
        for area in self.locks.iter_mut().flat_map(|lock| &mut lock.areas) {
            (area.x, area.y) = (area.x + dx, area.y + dy);
        }
        let has_moved = (dx, dy) != (0, 0) && !self.is_empty();
        self.has_unsaved |= has_moved;
        has_moved
    }

    /// Refuses an entry that would change what its author may not.
    pub(super) fn check(&self, prospect: Prospect<'_>, role: Role) -> Refusable<()> {
        for lock in self.locks.iter().filter(|lock| !lock.admits(prospect.entry.player, role)) {
            if lock.kind == Some(LockKind::Fence) && prospect.changes_physics() {
                return Err(refusal!(Forbidden, "that would change every plot, so only a host can do it"));
            }
            // An undo may put a lock back off the board, where its host had left it.
            let made_at = self.made_at.get(&lock.id).copied().unwrap_or(0);
            let may_cut = matches!(prospect.entry.edit, Edit::Reverse { of, .. } if made_at < of);
            let is_harmed = |area: Rect| !may_cut && prospect.cuts(area) || prospect.changes(area);
            if let Some(Area { x, y, w, h }) = lock.areas.iter().find(|area| is_harmed(rect_of(**area))) {
                return Err(match lock.kind {
                    Some(_) => refusal!(Forbidden, "that would change the board outside your own plot"),
                    None => refusal!(
                        Forbidden,
                        "that would change the {w}x{h} area at ({x}, {y}), which a host has locked"
                    ),
                });
            }
        }
        Ok(())
    }

    /// Their row, if that has changed.
    pub(super) fn take_unsaved(&mut self) -> Option<Bytes> {
        std::mem::take(&mut self.has_unsaved).then(|| to_json(self))
    }
}
