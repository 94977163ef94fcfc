//! Undo and redo. Each is a new edit that takes back an earlier entry, except where others have worked since.
//!
//! Nothing is kept for them but the history: a player's stacks are read off the journal, and what an entry
//! changed is the difference between the moments on either side of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use lifeboard_engine::{Cells, Grid, NOBODY, Owner, Rect, Space};
use lifeboard_protocol::reply::Undone;
use lifeboard_protocol::{PlayerId, population_fields};

use super::edit::{Change, Edit, Entry};
use super::life::{Layers, Life, bytes_of_tiles};
use super::log::History;
use super::physics::Physics;
use super::replay::Replayed;
use super::route::Route;
use super::world::{Scope, World};
use crate::area::rect_of;
use crate::job::Job;
use crate::memory::Claim;
use crate::refuse::Refusable;

/// What an edit did to a tree is listed cell by cell only if that takes no more tiles than this.
const MAX_LISTED_TILES: usize = 16_384;

/// The edit that a player's next undo, or redo, is.
pub(crate) fn next_reversal(history: &History, player: PlayerId, redo: bool) -> Refusable<Edit> {
    if player == NOBODY {
        return Err(refusal!(Invalid, "only a player can undo or redo: give the request a player's `key`"));
    }
    // Each holds (the entry to take back, the edit that it goes back to).
    let (mut done, mut undone) = (Vec::new(), Vec::new());
    // Across a cut, what others have drawn since is unknown.
    for entry in history.entries_after(history.unbroken_since()).filter(|entry| entry.player == player) {
        if let Edit::Reverse { root, redo, .. } = entry.edit {
            let (from, to) = if redo { (&mut undone, &mut done) } else { (&mut done, &mut undone) };
            if let Some(index) = from.iter().rposition(|(_, candidate)| *candidate == root) {
                from.remove(index);
            }
            to.push((entry.seq, root));
        } else if entry.edit.is_undoable() {
            done.push((entry.seq, entry.seq));
            undone.clear();
        }
    }
    let (stack, verb) = if redo { (undone, "redo") } else { (done, "undo") };
    let (of, root) = *stack.last().ok_or_else(|| refusal!(NotFound, "you have nothing to {verb}"))?;
    Ok(Edit::Reverse { of, root, redo })
}

/// The way to the moments on either side of an entry.
pub(crate) struct ReversalLookup {
    entry: Arc<Entry>,
    before: Route,
    /// Only where applying the entry to the moment before it would not do.
    after: Option<Route>,
}

/// What one entry changed.
pub(crate) struct Reversal {
    seq: u64,
    /// Whole, if the entry replaced the board.
    before: Box<Replayed>,
    replaced_the_board: bool,
    after_physics: Physics,
    after_generation: u64,
    /// `Err` with about how many cells changed, if they are too many to list.
    difference: Result<Difference, u64>,
}

/// The changed cells that were alive before an entry, and those that were alive after it.
struct Difference {
    was: Layers,
    became: Layers,
    _claim: Claim,
}

impl Difference {
    /// Both are the same outside `areas`.
    fn between(before: &Life, after: &Life, areas: Option<Vec<Rect>>, job: &Job) -> Refusable<Option<Self>> {
        let of = |before: &Grid, after: &Grid| {
            // A listed tile takes under half of what it does in a grid, and the reversal works on two copies more.
            let claim = job.claim(before.memory() + after.memory())?;
            Ok(Some(Self { was: only_in(before, after), became: only_in(after, before), _claim: claim }))
        };
        if let Some((before, after)) = before.grid().zip(after.grid()) {
            return of(before, after);
        }
        let areas = areas.unwrap_or_else(|| vec![Space::PLANE.rect()]);
        let counts = areas.iter().flat_map(|area| [before, after].map(|life| life.tile_count_in(*area)));
        let tiles = counts.fold(0, usize::saturating_add);
        if tiles > 2 * MAX_LISTED_TILES {
            return Ok(None);
        }
        let _claim = job.claim(bytes_of_tiles(tiles))?;
        of(&before.copy_of(&areas), &after.copy_of(&areas))
    }
}

pub(super) enum Reversed {
    Partly(Change),
    /// The board is that of the moment `to`, with these physics laid over it.
    Wholly {
        to: u64,
        past: Box<Replayed>,
        physics: Physics,
    },
}

/// Those of `cells` that live with that owner, or with any.
fn living(life: &Life, cells: &Cells, owner: Option<Owner>) -> Cells {
    let mut found = Cells::new();
    for (key, _) in cells.tiles() {
        found.insert_tile(key, &life.owned(key, owner));
    }
    found.intersection(cells)
}

/// The live cells of `grid` that are dead in `other`, or have another owner there.
fn only_in(grid: &Grid, other: &Grid) -> Layers {
    let mut layers = Layers::new();
    for tile in grid.tiles() {
        for (owner, rows) in tile.layers() {
            let twin =
                other.tile(tile.key()).and_then(|twin| twin.layers().find(|(other, _)| *other == owner));
            let twin = twin.map_or([0; 64], |(_, rows)| rows);
            layers
                .entry(owner)
                .or_default()
                .insert_tile(tile.key(), &std::array::from_fn(|y| rows[y] & !twin[y]));
        }
    }
    layers
}

fn union(layers: &Layers) -> Cells {
    let mut all = Cells::new();
    for cells in layers.values() {
        all.add(cells);
    }
    all
}

/// Other players' edits since `seq` that they have not undone.
fn standing_edits(history: &History, seq: u64, player: PlayerId) -> Vec<&Entry> {
    let mut standing: BTreeMap<u64, &Entry> = BTreeMap::new();
    for entry in history.entries_after(seq).filter(|entry| entry.player != player) {
        let (seq, edit) = match entry.edit {
            Edit::Reverse { root, redo: true, .. } => (root, history.entry(root).unwrap_or(entry)),
            Edit::Reverse { root, .. } if standing.remove(&root).is_some() => continue,
            // An undo of something from before `seq` is itself work to be spared.
            Edit::Reverse { .. } => (entry.seq, entry),
            _ if entry.edit.is_undoable() => (entry.seq, entry),
            _ => continue,
        };
        standing.insert(seq, edit);
    }
    standing.into_values().collect()
}

/// Those of `cells` that none of these edits drew on, even without changing them.
fn untouched(mut cells: Cells, edits: &[&Entry]) -> Cells {
    for entry in edits {
        let areas = match &entry.edit {
            edit if edit.starts_at().is_some() => return Cells::new(),
            Edit::Draw { wipe, erase, paint, .. } => {
                let overlaps = |drawn: &Cells| drawn.tiles().any(|(key, _)| cells.tile(key).is_some());
                if overlaps(erase) || overlaps(paint) {
                    cells = cells.without(erase).without(paint);
                }
                wipe
            }
            Edit::Restore { areas, .. } => areas,
            _ => continue,
        };
        for area in areas {
            cells = cells.without(&cells.cropped(rect_of(*area)));
        }
    }
    cells
}

/// The areas where an entry can have changed a cell or an owner, on a board of this shape; `None` for anywhere.
fn areas_touched(entry: &Entry, space: Space) -> Option<Vec<Rect>> {
    let (board, physics) = (space.rect(), entry.physics().cloned().unwrap_or_default());
    let crops = physics.space_from(space).rect().intersection(board) != board;
    if entry.overwrites() || crops || physics.colours == Some(false) {
        return None;
    }
    let listed = entry.listed().flat_map(Cells::tiles).map(|(key, _)| key.rect());
    Some(entry.wipes().0.iter().copied().map(rect_of).chain(listed).collect())
}

impl ReversalLookup {
    pub(super) fn of(seq: u64, history: &History) -> Refusable<Self> {
        let before = history.route(seq.saturating_sub(1))?;
        let entry =
            history.entry(seq).ok_or_else(|| refusal!(NotKept, "the edit at {seq} is no longer kept"))?;
        let after = entry.overwrites().then(|| history.route(seq)).transpose()?;
        Ok(Self { entry: Arc::clone(entry), before, after })
    }

    pub(super) fn run(self, job: &Job) -> Refusable<Reversal> {
        let areas = areas_touched(&self.entry, self.before.space()?);
        let before = self.before.replay_within(areas.clone(), job)?;
        let after = match self.after {
            Some(route) => route.replay(job)?,
            None => {
                let claim = job.claim(before.world.memory_for(&self.entry, &Scope::Whole).peak)?;
                let mut world = before.world.clone();
                world.apply(&self.entry, &Scope::Whole);
                Replayed { world, work: 0, claim }
            }
        };
        let (was, became) = (&before.world.life, &after.world.life);
        let changed = || match self.entry.overwrites() {
            true => was.population().max(became.population()),
            false => was.population().abs_diff(became.population()),
        };
        let difference =
            Difference::between(was, became, areas, job)?.ok_or_else(|| population_fields(changed()).0);
        Ok(Reversal {
            seq: self.entry.seq,
            replaced_the_board: self.entry.overwrites(),
            after_physics: after.world.physics(),
            after_generation: after.world.generation,
            difference,
            before: Box::new(before),
        })
    }
}

impl Reversal {
    /// What `player` taking the entry back does to the present.
    pub(super) fn against(self, now: &World, history: &History, player: PlayerId) -> (Reversed, Undone) {
        let others = standing_edits(history, self.seq, player);
        let has_run = now.generation != self.after_generation;
        let changed = self.difference.as_ref().map(|difference| {
            let became = union(&difference.became);
            (union(&difference.was).without(&became), became, difference)
        });
        let total = changed
            .as_ref()
            .map_or_else(|total| **total, |(emptied, became, _)| emptied.population() + became.population());

        // With nobody else's work at stake, the board that was replaced comes back whole, however long the new one
        // ran. Only the physics that have been changed since are kept.
        if others.is_empty() && (self.replaced_the_board || changed.is_err() && !has_run) {
            let physics = now.physics().replacing(&self.after_physics, &self.after_physics);
            return (
                Reversed::Wholly { to: self.seq - 1, past: self.before, physics },
                Undone::new(total, total),
            );
        }
        let Ok((emptied, became, difference)) = changed else {
            return (Reversed::Partly(Change::default()), Undone::new(0, total).rewind_to(self.seq - 1));
        };

        // Otherwise each setting and each cell goes back only if it is still as the entry left it.
        let before = &self.before.world;
        let mut physics = before.physics().replacing(&self.after_physics, &now.physics());
        let resize_held_back = crops_others_work(now, &physics, &others, player, &became);
        if resize_held_back {
            (physics.width, physics.height) = (None, None);
            physics.topology = physics.topology.filter(|_| !now.life.space().is_plane());
        }
        let owners_are_known = now.has_colours() && self.after_physics.colours == Some(true);
        let mut unchanged = emptied.without(&living(&now.life, &emptied, None));
        for (owner, cells) in &difference.became {
            unchanged.add(&living(&now.life, cells, owners_are_known.then_some(*owner)));
        }
        // A cell that another player drew on looks unchanged if they drew it the same, but it is theirs too.
        let restored = untouched(unchanged, &others).cropped(physics.space_from(now.life.space()).rect());

        let mut undone = Undone::new(restored.population(), total);
        undone.rewind_to = (has_run || resize_held_back || undone.restored < total).then(|| self.seq - 1);
        let change = Change {
            physics,
            generation: (!has_run).then_some(before.generation),
            erase: restored.intersection(&became),
            paint: difference
                .was
                .iter()
                .map(|(owner, cells)| (*owner, cells.intersection(&restored)))
                .collect(),
        };
        (Reversed::Partly(change), undone)
    }
}

/// Whether going back to a smaller size would cut off cells that are someone else's, besides those in `leaving`.
fn crops_others_work(
    now: &World,
    physics: &Physics,
    others: &[&Entry],
    player: PlayerId,
    leaving: &Cells,
) -> bool {
    let (board, kept) = (now.life.space().rect(), physics.space_from(now.life.space()).rect());
    if board.intersection(kept) == board {
        return false;
    }
    let harmless = BTreeSet::from([NOBODY, player]);
    if let Life::Tree { tree, owner, .. } = &now.life {
        let is_cut = tree.bounds().is_some_and(|bounds| !kept.covers(bounds));
        return is_cut && !(harmless.contains(owner) && others.is_empty());
    }
    now.life.layers_in(board).into_iter().any(|(owner, cells)| {
        let cut = cells.without(&cells.cropped(kept)).without(leaving);
        !cut.is_empty() && (!harmless.contains(&owner) || untouched(cut.clone(), others) != cut)
    })
}
