//! Whose work an edit removes, and which cells that was.
//!
//! A player's work is the live cells that they own, and what they drew where owners would mislead: going back a
//! generation takes cells from everyone but loses only the drawings made since; some cells have no owner; and painting
//! over a drawing makes it another's. It is also the marks and labels that they wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use lifeboard_engine::{Annotations, Cells, NOBODY, Rect};
use lifeboard_protocol::{PlayerId, Refusal};

use super::drawings::{Drawings, MAX_ENTRIES};
use super::prospect::{Prospect, Removal, both};
use crate::budget::{Claim, Job};
use crate::format::{Edit, Entry};
use crate::history::journal::history::History;
use crate::history::journal::lineage::ancestors;
use crate::history::journal::origins::Shift;
use crate::refuse::Refusable;
use crate::world::{Layers, Life, World, Writing, bytes_of_listed_tiles};

/// A revert is a host's ruling on that very work, growing only moves it, and putting it back replaces at most what
/// replaced it.
fn is_exempt(entry: &Entry) -> bool {
    entry.edit.left_out().is_some() || matches!(entry.edit, Edit::Grow { .. }) || entry.mends.is_some()
}

/// `None` for an entry that removes no cell as such.
fn removal_by<'a>(entry: &'a Entry, before: &Life) -> Option<Removal<'a>> {
    (!is_exempt(entry) && entry.goes_back_to().is_none()).then(|| Removal::of(entry, before))
}

/// The first of a moment's ancestors that lead up to it with no generation between them.
fn at_rest_since(ancestors: &[&Entry], moment: u64) -> u64 {
    let edits = ancestors.iter().zip((0..=moment).rev());
    let at_rest = edits.take_while(|(entry, seq)| entry.seq == *seq && entry.edit.has_author());
    at_rest.last().map_or(moment + 1, |(entry, _)| entry.seq)
}

/// As many of the latest entries as are needed to find what players besides this one have drawn in an area.
fn as_far_as_others<'a>(
    entries: impl Iterator<Item = &'a Entry>,
    player: PlayerId,
    area: Rect,
) -> Vec<&'a Entry> {
    let may_draw_there = |entry: &Entry| {
        let mut tiles = entry.painted().flat_map(|(_, cells)| cells.tiles());
        entry.wipes().1 > 0.0 || tiles.any(|(key, _)| !key.rect().intersection(area).is_empty())
    };
    let mut entries = Vec::from_iter(entries.take(MAX_ENTRIES));
    let oldest = entries.iter().rposition(|entry| entry.player != player && may_draw_there(entry));
    entries.truncate(oldest.map_or(0, |index| index + 1));
    entries
}

/// The drawings that an entry removes, by player. Its own author's may be missing.
fn lost_drawings(entry: &Entry, before: &World, history: &History) -> Layers {
    let (life, space) = (&before.life, before.life.space());
    if !history.has_others_after(0, entry.player) {
        return Layers::new();
    } else if let Some(to) = entry.goes_back_to() {
        let passed_over = ancestors(history, entry.before(), Some(to));
        return Drawings::trace(history, passed_over, space.rect(), 0, |_, _| [!0; 64]);
    }
    let Some(removal) = removal_by(entry, life) else { return Layers::new() };
    let Some(reach) = removal.reach().reduce(Rect::union) else { return Layers::new() };
    let entries = as_far_as_others(ancestors(history, entry.before(), None), entry.player, reach);
    let at_rest_since = at_rest_since(&entries, entry.before());
    Drawings::trace(history, entries.into_iter(), reach, at_rest_since, |drawing, key| {
        let there = match drawing.seq >= at_rest_since {
            true => life.owned(key, None),
            // A drawing that has run is gone cell for cell, but a new board ends all that has come of it.
            false if entry.overwrites() && !before.has_colours() => [!0; 64],
            false => life.owned(key, Some(NOBODY)),
        };
        both(&removal.mask(life, key), &there)
    })
}

/// The marks and labels that an entry removes or changes, by author. They are where its `shift` would have moved them.
fn lost_writing(
    entry: &Entry,
    before: &Writing,
    after: &Writing,
    shift: Shift,
) -> BTreeMap<PlayerId, Annotations> {
    if is_exempt(entry) || Arc::ptr_eq(&before.annotations, &after.annotations) {
        return BTreeMap::new();
    }
    let mut before = before.clone();
    before.shift(shift);
    before.authors.shares(&before.annotations.unlike(&after.annotations)).collect()
}

/// The other players whose work an entry would remove from the present, ascending.
pub(crate) fn losers(
    Prospect { entry, now, writing: [written, rewritten], shift, .. }: Prospect<'_>,
    history: &History,
) -> Vec<PlayerId> {
    let (life, space) = (&now.life, now.life.space());
    let mut losers: BTreeSet<PlayerId> = lost_drawings(entry, now, history).into_keys().collect();
    losers.extend(lost_writing(entry, written, rewritten, shift).into_keys());
    let is_another = |player: &PlayerId| ![NOBODY, entry.player].contains(player);
    // That spares going through a whole board tile by tile.
    let is_all_harmless = entry.overwrites() && life.sole_owner().is_some_and(|owner| !is_another(&owner));
    if let Some(removal) = removal_by(entry, life).filter(|_| now.has_colours() && !is_all_harmless) {
        losers.extend(removal.owners(life, space.rect()));
    }
    losers.into_iter().filter(is_another).collect()
}

/// The way to what one player lost to an entry. It is quick to make, and slow to run.
pub(crate) struct LossLookup {
    player: PlayerId,
    entry: Arc<Entry>,
    history: History,
}

pub(crate) struct LostWork {
    pub cells: Cells,
    pub writing: Annotations,
    pub taken_by: PlayerId,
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
        let World { life: blank, writing, .. } = route.blank_world()?;
        let written = self.history.route(self.entry.seq)?.blank_world()?.writing;
        let shift = self.history.shift_between(self.entry.before(), self.entry.seq);
        let writing =
            lost_writing(&self.entry, &writing, &written, shift).remove(&self.player).unwrap_or_default();
        let (space, removal) = (blank.space(), removal_by(&self.entry, &blank));
        let reach: Vec<Rect> = removal.iter().flat_map(Removal::reach).collect();
        let before = route.replay_within(Some(reach.clone()), job)?;
        let life = &before.world.life;
        if removal.as_ref().is_some_and(|removal| removal.is_vast(life, space.rect())) {
            let before = self.entry.before();
            return Err(refusal!(
                TooLarge,
                "that is too vast to put back cell by cell: rewind to moment {before}"
            ));
        }
        let mut cells =
            lost_drawings(&self.entry, &before.world, &self.history).remove(&self.player).unwrap_or_default();
        let tiles = reach.iter().map(|area| life.tile_count_in(*area)).fold(0, usize::saturating_add);
        let claim = job
            .claim(3 * (cells.memory() + bytes_of_listed_tiles(tiles.min(life.tile_count()), life.rule())))?;
        if let Some(removal) = removal {
            removal.each(life, space.rect(), |owner, key, rows| {
                if owner == self.player {
                    cells.set_tile(key, rows, &life.states(key));
                }
            });
        }
        if cells.is_empty() && writing.is_empty() {
            return Err(nothing_lost(self.entry.seq));
        }
        let (dx, dy) = self.history.shift_since(self.entry.seq);
        Ok(LostWork {
            cells: cells.translated(dx, dy),
            writing: writing.translated(dx, dy),
            taken_by: self.entry.player,
            _claim: claim,
        })
    }
}

fn nothing_lost(seq: u64) -> Refusal {
    refusal!(NotFound, "no other player's edit at moment {seq} removed work of yours")
}
