//! The areas that only hosts and named players may change. Stepping never reads them.

use bytes::Bytes;
use lifeboard_engine::Rect;
use lifeboard_protocol::event::{self, LockedArea};
use lifeboard_protocol::{Area, Event, PlayerId, Role};
use serde::{Deserialize, Serialize};

use crate::area::rect_of;
use crate::history::{Entry, World, changes_area};
use crate::refuse::Refusable;
use crate::rows::to_json;

const MAX_LOCKS: usize = 256;
const MAX_PLAYERS_IN_LOCK: usize = 100;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Locks {
    locks: Vec<LockedArea>,
    /// Ids are never reused, so an `unlock` that is sent again cannot hit a newer lock.
    last_id: u64,
    #[serde(skip)]
    has_unsaved: bool,
}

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

    /// Returns its id.
    pub(super) fn add(&mut self, areas: Vec<Area>, mut players: Vec<PlayerId>) -> Refusable<u64> {
        players.sort_unstable();
        players.dedup();
        if players.len() > MAX_PLAYERS_IN_LOCK {
            return Err(refusal!(TooLarge, "players: a lock names at most {MAX_PLAYERS_IN_LOCK}"));
        } else if self.locks.len() >= MAX_LOCKS {
            return Err(refusal!(TooLarge, "a board has at most {MAX_LOCKS} locks: unlock one first"));
        }
        self.last_id += 1;
        self.locks.push(LockedArea::new(self.last_id, areas, players));
        self.has_unsaved = true;
        Ok(self.last_id)
    }

    pub(super) fn remove(&mut self, id: u64) -> Refusable<()> {
        let index = self.locks.iter().position(|lock| lock.id == id);
        self.locks.remove(index.ok_or_else(|| refusal!(NotFound, "there is no lock {id}"))?);
        self.has_unsaved = true;
        Ok(())
    }

    pub(super) fn closed_to(&self, player: PlayerId, role: Role) -> impl Iterator<Item = Area> {
        self.locks.iter().filter(move |lock| !lock.admits(player, role)).flat_map(|lock| &lock.areas).copied()
    }

    /// Refuses an entry that would change what its author may not. `result` is where a jump or a return goes.
    pub(super) fn check(
        &self,
        entry: &Entry,
        role: Role,
        now: &World,
        result: Option<&World>,
    ) -> Refusable<()> {
        let (written, rewritten) =
            (&now.writing.annotations, result.unwrap_or(now).writing_after(entry).annotations);
        let is_rewritten = *written != rewritten;
        let changes = |area: Rect| {
            changes_area(entry, now, result, area)
                || is_rewritten && written.cropped(area) != rewritten.cropped(area)
        };
        match self.closed_to(entry.player, role).find(|area| changes(rect_of(*area))) {
            Some(Area { x, y, w, h }) => Err(refusal!(
                Forbidden,
                "that would change the {w}x{h} area at ({x}, {y}), which a host has locked"
            )),
            None => Ok(()),
        }
    }

    /// Their row, if that has changed.
    pub(super) fn take_unsaved(&mut self) -> Option<Bytes> {
        std::mem::take(&mut self.has_unsaved).then(|| to_json(self))
    }
}
