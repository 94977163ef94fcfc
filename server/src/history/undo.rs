//! Undo and redo. Each is a new edit that takes back an earlier entry, except where others have worked since.
//!
//! Nothing is kept for them but the history: a player's stacks are read off the journal, and what an entry
//! changed is the difference between the moments on either side of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use lifeboard_engine::{Cells, Grid, NOBODY, Owner, Rect, Rows, Shape, TileKey};
use lifeboard_protocol::PlayerId;
use lifeboard_protocol::reply::Undone;

use super::edit::{Change, Edit, Entry};
use super::log::History;
use super::physics::Physics;
use super::replay::Replayed;
use super::route::Route;
use super::world::{Layers, Scope, World};
use crate::area::rect_of;
use crate::job::Job;
use crate::memory::Claim;
use crate::refuse::Refusable;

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
    /// The changed cells that were alive before the entry, and those that were alive after it.
    was: Layers,
    became: Layers,
    _claim: Claim,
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

/// The cells that `owner` has in one tile of a grid, or everyone's for `None`.
fn owned(grid: &Grid, key: TileKey, owner: Option<Owner>) -> Rows {
    let rows = grid.tile(key).and_then(|tile| match owner {
        Some(owner) => tile.layers().find(|(other, _)| *other == owner).map(|(_, rows)| rows),
        None => Some(*tile.rows()),
    });
    rows.unwrap_or([0; 64])
}

/// Those of `cells` that live in `grid` with that owner, or with any.
fn living(grid: &Grid, cells: &Cells, owner: Option<Owner>) -> Cells {
    let mut found = Cells::new();
    for (key, _) in cells.tiles() {
        found.insert_tile(key, &owned(grid, key, owner));
    }
    found.intersection(cells)
}

/// The live cells of `grid` that are dead in `other`, or have another owner there.
fn only_in(grid: &Grid, other: &Grid) -> Layers {
    let mut layers = Layers::new();
    for tile in grid.tiles() {
        for (owner, rows) in tile.layers() {
            let twin = owned(other, tile.key(), Some(owner));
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
            Edit::Start { .. } => return Cells::new(),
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
fn areas_touched(entry: &Entry, shape: Shape) -> Option<Vec<Rect>> {
    let (board, physics) = (shape.rect(), entry.physics().cloned().unwrap_or_default());
    let crops = physics.shape_from(shape).rect().intersection(board) != board;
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
        let before = self.before.replay_within(areas_touched(&self.entry, self.before.shape()?), job)?;
        let after = match self.after {
            Some(route) => route.replay(job)?,
            None => {
                let claim = job.claim(before.world.memory_for(&self.entry, &Scope::Whole).peak)?;
                let mut world = before.world.clone();
                world.apply(&self.entry, &Scope::Whole);
                Replayed { world, work: 0, claim }
            }
        };
        // A listed tile takes under half of what it does in a grid, and the reversal works on two copies more.
        let claim = job.claim(before.world.grid.memory() + after.world.grid.memory())?;
        Ok(Reversal {
            seq: self.entry.seq,
            replaced_the_board: self.entry.overwrites(),
            after_physics: after.world.physics(),
            after_generation: after.world.generation,
            was: only_in(&before.world.grid, &after.world.grid),
            became: only_in(&after.world.grid, &before.world.grid),
            before: Box::new(before),
            _claim: claim,
        })
    }
}

impl Reversal {
    /// What `player` taking the entry back does to the present.
    pub(super) fn against(self, now: &World, history: &History, player: PlayerId) -> (Reversed, Undone) {
        let became = union(&self.became);
        let emptied = union(&self.was).without(&became);
        let total = became.population() + emptied.population();
        let others = standing_edits(history, self.seq, player);

        // With nobody else's work at stake, the board that was replaced comes back whole, however long the new one
        // ran. Only the physics that have been changed since are kept.
        if self.replaced_the_board && others.is_empty() {
            let physics = now.physics().replacing(&self.after_physics, &self.after_physics);
            return (
                Reversed::Wholly { to: self.seq - 1, past: self.before, physics },
                Undone::new(total, total),
            );
        }

        // Otherwise each setting and each cell goes back only if it is still as the entry left it.
        let before = &self.before.world;
        let mut physics = before.physics().replacing(&self.after_physics, &now.physics());
        let resize_held_back = crops_others_work(now, &physics, &others, player, &became);
        if resize_held_back {
            (physics.width, physics.height) = (None, None);
        }
        let owners_are_known = now.has_colours() && self.after_physics.colours == Some(true);
        let mut unchanged = emptied.without(&living(&now.grid, &emptied, None));
        for (owner, cells) in &self.became {
            unchanged.add(&living(&now.grid, cells, owners_are_known.then_some(*owner)));
        }
        // A cell that another player drew on looks unchanged if they drew it the same, but it is theirs too.
        let restored = untouched(unchanged, &others).cropped(physics.shape_from(now.grid.shape()).rect());

        let has_run = now.generation != self.after_generation;
        let mut undone = Undone::new(restored.population(), total);
        undone.rewind_to = (has_run || resize_held_back || undone.restored < total).then(|| self.seq - 1);
        let change = Change {
            physics,
            generation: (!has_run).then_some(before.generation),
            erase: restored.intersection(&became),
            paint: self.was.iter().map(|(owner, cells)| (*owner, cells.intersection(&restored))).collect(),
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
    let (board, kept) = (now.grid.shape().rect(), physics.shape_from(now.grid.shape()).rect());
    if board.intersection(kept) == board {
        return false;
    }
    let harmless = BTreeSet::from([NOBODY, player]);
    now.layers_in(board).into_iter().any(|(owner, cells)| {
        let cut = cells.without(&cells.cropped(kept)).without(leaving);
        !cut.is_empty() && (!harmless.contains(&owner) || untouched(cut.clone(), others) != cut)
    })
}
