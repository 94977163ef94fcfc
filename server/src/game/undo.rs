//! Undo and redo. Each is a new edit that takes back an earlier entry, except where others have worked since.
//!
//! Nothing is kept for them but the history: a player's stacks are read off the journal, and what an entry
//! changed is the difference between the moments on either side of it.

use std::collections::{BTreeMap, BTreeSet};

use lifeboard_engine::{Cells, Grid, NOBODY, Owner, Rows, TileKey};
use lifeboard_protocol::PlayerId;
use lifeboard_protocol::reply::Undone;

use super::edit::{Change, Edit, Effect, Entry, Physics, rect_of};
use super::history::History;
use super::job::Job;
use super::track::Outcome;
use super::world::{Layers, World};
use crate::refuse::Refusable;

/// The edit that a player's next undo, or redo, is.
pub(super) fn next_reversal(history: &History, player: PlayerId, redo: bool) -> Refusable<Edit> {
    if player == NOBODY {
        return Err(refusal!(Invalid, "only a player can undo or redo: give the request a player's `key`"));
    }
    // Each holds (the entry to take back, the edit that it goes back to).
    let (mut done, mut undone) = (Vec::new(), Vec::new());
    for entry in history.entries_after(0).filter(|entry| entry.player == player) {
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

/// What one entry changed.
pub(crate) struct Reversal {
    seq: u64,
    replaced_the_board: bool,
    before: World,
    after_physics: Physics,
    after_generation: u64,
    /// The changed cells that were alive before the entry, and those that were alive after it.
    was: Layers,
    became: Layers,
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
    cells.tiles().for_each(|(key, _)| found.insert_tile(key, &owned(grid, key, owner)));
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

pub(super) fn union(layers: &Layers) -> Cells {
    let mut all = Cells::new();
    layers.values().for_each(|cells| all.add(cells));
    all
}

/// Other players' edits since `seq` that they have not undone.
fn standing_edits(history: &History, seq: u64, player: PlayerId) -> Vec<&Entry> {
    let mut standing = BTreeMap::new();
    for entry in history.entries_after(seq).filter(|entry| entry.player != player) {
        let (seq, edit) = match entry.edit {
            Edit::Reverse { root, redo: true, .. } => (root, history.entry(root).unwrap_or(entry)),
            Edit::Reverse { root, .. } if standing.remove(&root).is_some() => continue,
            Edit::Reverse { .. } => (entry.seq, &**entry),
            _ if entry.edit.is_undoable() => (entry.seq, &**entry),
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
        areas.iter().for_each(|area| cells = cells.without(&cells.cropped(rect_of(*area))));
    }
    cells
}

impl Reversal {
    pub(super) fn of(seq: u64, root: u64, history: &History, job: &Job) -> Refusable<Self> {
        let before = history.open(seq.saturating_sub(1), job)?;
        let after = match history.entry(seq) {
            Some(entry) if !matches!(entry.effect, Effect::Jump) => {
                let mut after = before.clone();
                after.apply(entry);
                after
            }
            _ => history.open(seq, job)?,
        };
        let replaced_the_board = history.entry(seq).is_some_and(|entry| match entry.effect {
            Effect::Jump => true,
            _ => seq == root && entry.edit.replaces_the_board(),
        });
        Ok(Self {
            seq,
            replaced_the_board,
            after_physics: after.physics(),
            after_generation: after.generation,
            was: only_in(&before.grid, &after.grid),
            became: only_in(&after.grid, &before.grid),
            before,
        })
    }

    /// What `player` taking the entry back does to the present.
    pub(super) fn against(mut self, now: &World, history: &History, player: PlayerId) -> (Outcome, Undone) {
        let (was, became) = (union(&self.was), union(&self.became));
        let emptied = was.without(&became);
        let total = became.population() + emptied.population();
        let others = standing_edits(history, self.seq, player);
        let mut physics = self.before.physics().replacing(&self.after_physics, &now.physics());

        // With nobody else's work at stake, the board that was replaced comes back whole, however long the new one ran.
        if self.replaced_the_board && others.is_empty() {
            self.before.configure(&now.physics().replacing(&self.after_physics, &self.after_physics));
            return (Outcome::Become(Box::new(self.before)), Undone::new(total, total));
        }

        let resize_held_back = crops_others_work(now, &physics, &others, player, &became);
        if resize_held_back {
            (physics.width, physics.height) = (None, None);
        }
        let owners_are_known = now.has_colours() && self.after_physics.colours == Some(true);
        let mut unchanged = emptied.without(&living(&now.grid, &emptied, None));
        for (owner, cells) in &self.became {
            unchanged.add(&living(&now.grid, cells, owners_are_known.then_some(*owner)));
        }
        let restored = untouched(unchanged, &others).cropped(physics.shape_from(now.grid.shape()).rect());

        let has_run = now.generation != self.after_generation;
        let mut undone = Undone::new(restored.population(), total);
        undone.rewind_to = (has_run || resize_held_back || undone.restored < total).then(|| self.seq - 1);
        let change = Change {
            physics,
            generation: (!has_run).then_some(self.before.generation),
            erase: restored.intersection(&became),
            paint: self.was.iter().map(|(owner, cells)| (*owner, cells.intersection(&restored))).collect(),
        };
        (Outcome::Change(Box::new(change)), undone)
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
