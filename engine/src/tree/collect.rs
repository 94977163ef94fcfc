//! Dropping the nodes that are no longer needed.

use super::node::{EMPTY, Id, LEAF_LEVEL, Root, TILE_LEVEL};
use super::store::{Store, UNKNOWN};

/// Which futures stay, with the nodes that they are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Futures {
    OfAllThatStays,
    OfRootsOnly,
}

/// Keeps `roots` and what they are made of, and renumbers them.
pub(super) fn collect(store: &mut Store, roots: &mut [Root], futures: Futures) {
    let marks = mark(store, roots, futures);
    let mut new_ids = compact(&mut store.leaves.entries, &marks[LEAF_LEVEL]);
    store.leaves.index_anew();
    renumber(roots, LEAF_LEVEL, &new_ids);
    for (number, level) in store.levels.iter_mut().enumerate().skip(TILE_LEVEL) {
        let below = new_ids;
        let renumbered = |id: Id| below.get(id as usize).copied().unwrap_or(UNKNOWN);
        new_ids = compact(&mut level.table.entries, &marks[number]);
        compact(&mut level.near_futures, &marks[number]);
        for (quad, future) in &mut level.table.entries {
            *quad = quad.map(renumbered);
            *future = renumbered(*future);
        }
        for future in &mut level.near_futures {
            *future = renumbered(*future);
        }
        level.table.index_anew();
        renumber(roots, number, &new_ids);
    }
}

/// For each level, whether each node stays.
fn mark(store: &Store, roots: &[Root], futures: Futures) -> Vec<Vec<bool>> {
    let mut marks: Vec<Vec<bool>> =
        store.levels.iter().map(|level| vec![false; level.table.entries.len()]).collect();
    marks[LEAF_LEVEL] = vec![false; store.leaves.entries.len()];
    for level in &mut marks {
        level[EMPTY as usize] = true;
    }
    for root in roots {
        marks[root.level][root.id as usize] = true;
    }
    for (number, level) in store.levels.iter().enumerate().skip(TILE_LEVEL).rev() {
        let (lower, upper) = marks.split_at_mut(number);
        let mut keep = |id: Id| {
            if id != UNKNOWN {
                lower[number - 1][id as usize] = true;
            }
        };
        for (id, (quad, future)) in level.table.entries.iter().enumerate().filter(|(id, _)| upper[0][*id]) {
            quad.iter().copied().for_each(&mut keep);
            if futures == Futures::OfAllThatStays || roots.contains(&Root { level: number, id: id as Id }) {
                keep(*future);
                keep(level.near_futures.get(id).copied().unwrap_or(UNKNOWN));
            }
        }
    }
    marks
}

/// Keeps the marked items, and returns each one's new place, which is [`UNKNOWN`] for the others.
fn compact<T: Copy>(items: &mut Vec<T>, marks: &[bool]) -> Vec<Id> {
    let (mut new_ids, mut kept) = (vec![UNKNOWN; items.len()], 0);
    for id in (0..items.len()).filter(|id| marks[*id]) {
        items[kept] = items[id];
        new_ids[id] = kept as Id;
        kept += 1;
    }
    items.truncate(kept);
    items.shrink_to_fit();
    new_ids
}

fn renumber(roots: &mut [Root], level: usize, new_ids: &[Id]) {
    for root in roots.iter_mut().filter(|root| root.level == level) {
        root.id = new_ids[root.id as usize];
    }
}
