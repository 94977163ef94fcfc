//! Whose work an edit removes, and which cells that was.
//!
//! A player's work is the live cells that they own. Where that would mislead, it is what they drew, as the journal has
//! it: going back a generation takes cells from everyone but loses only the drawings made since, and a board with no
//! colours has no owners.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use lifeboard_engine::{Cells, NOBODY, Rect, Rows, Space, TileKey};
use lifeboard_protocol::{PlayerId, Refusal};

use super::edit::{BYTES_PER_LISTED_TILE, Edit, Entry, LeftOut};
use super::life::Layers;
use super::log::History;
use super::removal::{Removal, both, without};
use super::world::World;
use crate::area::rect_of;
use crate::job::Job;
use crate::memory::Claim;
use crate::refuse::Refusable;

/// How many entries are looked through for drawings, and how many wiped rectangles are borne in mind meanwhile.
const MAX_TRACED_ENTRIES: usize = 2_048;
const MAX_TRACED_WIPES: usize = 64;

/// The moment that an entry puts in the place of the present, if it does.
fn goes_back_to(entry: &Entry) -> Option<u64> {
    match entry.edit {
        Edit::Rewind { to } | Edit::RewindAndLeap { to, .. } => Some(to),
        Edit::Reverse { of, .. } if entry.overwrites() => Some(of.saturating_sub(1)),
        _ => None,
    }
}

/// The entry before this one, among those that its board came of.
fn ancestor<'a>(entry: &Entry, history: &'a History) -> Option<&'a Arc<Entry>> {
    let moment = goes_back_to(entry).unwrap_or(entry.before());
    history.entry_by(moment).filter(|_| entry.edit.starts_at().is_none())
}

/// The edits that the board of one moment came of, and that of `other` did not, latest first. Those that have been
/// undone or reverted are left out.
fn standing_edits(history: &History, moment: u64, other: Option<u64>) -> Vec<&Entry> {
    let (mut own, mut other) = (history.entry_by(moment), other.and_then(|seq| history.entry_by(seq)));
    let (mut edits, mut stands, mut reverts) = (Vec::new(), BTreeMap::new(), Vec::<LeftOut>::new());
    for _ in 0..MAX_TRACED_ENTRIES {
        let Some(entry) = own else { break };
        match other.map(|other| other.seq.cmp(&entry.seq)) {
            Some(Ordering::Equal) => break,
            Some(Ordering::Greater) => {
                other = other.and_then(|other| ancestor(other, history));
                continue;
            }
            _ => own = ancestor(entry, history),
        }
        if let Edit::Reverse { root, redo, .. } = entry.edit {
            // A board that came back whole has the right ancestors already.
            stands.entry(root).or_insert(redo || entry.overwrites());
        } else if let Some(left_out) = entry.edit.left_out() {
            reverts.push(left_out);
        } else if stands.get(&entry.root()) != Some(&false)
            && !reverts.iter().any(|revert| revert.covers(entry, history))
        {
            edits.push(&**entry);
        }
    }
    edits
}

/// What each player painted in these edits, which are latest first, and was not painted over or erased in them.
fn drawings(edits: &[&Entry], counts: impl Fn(TileKey) -> Rows) -> Layers {
    let (mut drawn, mut settled, mut wipes) = (Layers::new(), Cells::new(), Vec::<Rect>::new());
    for entry in edits {
        for (key, rows) in entry.painted().flat_map(|(_, cells)| cells.tiles()) {
            let later = settled.tile(key).copied().into_iter().chain(wipes.iter().map(|wipe| wipe.mask(key)));
            let left = later.fold(both(rows, &counts(key)), |rows, later| without(&rows, &later));
            drawn.entry(entry.player).or_default().insert_tile(key, &left);
            settled.insert_tile(key, &left);
        }
        for (key, rows) in entry.erased().into_iter().flat_map(Cells::tiles) {
            settled.insert_tile(key, &both(rows, &counts(key)));
        }
        wipes.extend(entry.wipes().0.iter().copied().map(rect_of));
        wipes.truncate(MAX_TRACED_WIPES);
    }
    drawn.retain(|_, cells| !cells.is_empty());
    drawn
}

/// What an entry removes.
enum Lost<'a> {
    Drawings(Layers),
    OwnedCells(Removal<'a>),
}

impl<'a> Lost<'a> {
    fn to(entry: &'a Entry, before: &World, history: &History) -> Self {
        if let Some(to) = goes_back_to(entry) {
            return Self::Drawings(drawings(&standing_edits(history, entry.before(), Some(to)), |_| {
                [!0; 64]
            }));
        }
        let removal = Removal::of(entry, before.life.space());
        // A revert is a host's ruling on that very work, and growing only moves it.
        let is_exempt = entry.edit.left_out().is_some() || matches!(entry.edit, Edit::Grow { .. });
        if is_exempt || removal.reach().next().is_none() {
            return Self::Drawings(Layers::new());
        }
        if before.has_colours() {
            return Self::OwnedCells(removal);
        }
        // A drawing that has run is gone cell for cell, but a new board ends all that has come of it.
        let removed = |key| match entry.overwrites() {
            true => removal.mask(key),
            false => both(&removal.mask(key), &before.life.owned(key, None)),
        };
        Self::Drawings(drawings(&standing_edits(history, entry.before(), None), removed))
    }
}

/// The other players whose work an entry would remove from the present, ascending.
pub(crate) fn losers(entry: &Entry, now: &World, history: &History) -> Vec<PlayerId> {
    let is_another = |player: &PlayerId| ![NOBODY, entry.player].contains(player);
    match Lost::to(entry, now, history) {
        Lost::Drawings(drawn) => drawn.into_keys().filter(is_another).collect(),
        // That spares going through a whole board tile by tile.
        Lost::OwnedCells(_)
            if entry.overwrites() && now.life.sole_owner().is_some_and(|owner| !is_another(&owner)) =>
        {
            Vec::new()
        }
        Lost::OwnedCells(removal) => {
            removal.owners(&now.life, now.life.space().rect()).into_iter().filter(is_another).collect()
        }
    }
}

/// The way to what one player lost to an entry. It is quick to make, and slow to run.
pub(crate) struct LossLookup {
    player: PlayerId,
    entry: Arc<Entry>,
    history: History,
}

pub(crate) struct LostWork {
    pub cells: Cells,
    /// The board that they were on.
    pub space: Space,
    _claim: Claim,
}

impl LossLookup {
    pub(crate) fn of(player: PlayerId, seq: u64, history: &History) -> Refusable<Self> {
        history.route(seq)?;
        let entry = history.entry(seq).filter(|entry| entry.player != player && player != NOBODY);
        let entry = entry.ok_or_else(|| nothing_lost(seq))?;
        Ok(Self { player, entry: Arc::clone(entry), history: history.clone() })
    }

    pub(crate) fn run(self, job: &Job) -> Refusable<LostWork> {
        let route = self.history.route(self.entry.before())?;
        let space = route.space()?;
        let reach = match goes_back_to(&self.entry) {
            Some(_) => Vec::new(),
            None => Removal::of(&self.entry, space).reach().collect(),
        };
        let before = route.replay_within(Some(reach), job)?;
        let (life, mut cells) = (&before.world.life, Cells::new());
        let claim = match Lost::to(&self.entry, &before.world, &self.history) {
            Lost::Drawings(mut drawn) => {
                cells = drawn.remove(&self.player).unwrap_or_default();
                job.claim(2 * cells.tile_count() * BYTES_PER_LISTED_TILE)?
            }
            Lost::OwnedCells(removal) if removal.is_vast(life, space.rect()) => {
                let before = self.entry.before();
                return Err(refusal!(
                    TooLarge,
                    "that is too vast to put back cell by cell: rewind to moment {before}"
                ));
            }
            Lost::OwnedCells(removal) => {
                let tiles =
                    removal.reach().map(|area| life.tile_count_in(area)).fold(0, usize::saturating_add);
                let claim = job.claim(2 * tiles.min(life.tile_count()) * BYTES_PER_LISTED_TILE)?;
                removal.each(life, space.rect(), |owner, key, rows| {
                    if owner == self.player {
                        cells.insert_tile(key, rows);
                    }
                });
                claim
            }
        };
        if cells.is_empty() {
            return Err(nothing_lost(self.entry.seq));
        }
        Ok(LostWork { cells, space, _claim: claim })
    }
}

fn nothing_lost(seq: u64) -> Refusal {
    refusal!(NotFound, "no other player's edit at moment {seq} removed work of yours")
}
