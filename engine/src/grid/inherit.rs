//! Passing owners on: a survivor keeps its owner, and a newborn takes that of most of its parents.

use super::owners::TileOwners;
use super::slots::VOID;
use super::{Grid, NOBODY, Owner};
use crate::geometry::{EMPTY_ROWS, set_bits};
use crate::kernel::{Links, Stepped};
use crate::random::{number_of_place, scramble};
use crate::{Rows, TILE};

/// What one owner's share of a tile costs, in tile-generations.
const WORK_PER_OWNER: u64 = 6;

/// One owner's cells in and around a tile. Row `y` is at index `y + 1`.
struct Parents {
    owner: Owner,
    /// For each cell, whether its left neighbour, itself and its right neighbour are this owner's.
    planes: [[u64; 66]; 3],
}

impl Parents {
    /// The cells of a row that have one of this owner's in their 3x3 block.
    fn reach(&self, y: usize) -> u64 {
        self.planes.iter().fold(0, |all, plane| all | plane[y] | plane[y + 1] | plane[y + 2])
    }

    /// This owner's cells in the 3x3 block around a cell, as nine bits.
    fn block(&self, x: usize, y: usize) -> u32 {
        self.planes
            .iter()
            .flat_map(|plane| &plane[y..y + 3])
            .fold(0, |block, row| block << 1 | (row >> x & 1) as u32)
    }
}

/// The rows of a tile at `(column, row)` of the 3x3 block of tiles that can be parents, and the index of the first
/// in [`Parents::planes`]. `None` if no cell there is next to the middle tile.
fn facing<'a>(cells: &'a Rows, (column, row): (usize, usize), links: &Links) -> Option<(&'a [u64], usize)> {
    let height = usize::from(links.last_row) + 1;
    let (cells, start) = match row {
        0 => (&cells[usize::from(links.north_last_row)..][..1], 0),
        1 => (&cells[..height], 1),
        _ => (&cells[..1], height + 1),
    };
    let columns = [1 << links.west_last_column, u64::MAX, 1][column];
    (cells.iter().fold(0, |all, word| all | word) & columns != 0).then_some((cells, start))
}

/// Adds what a tile at `(column, row)` contributes to an owner's planes.
fn gather(all: &mut Vec<Parents>, owner: Owner, cells: &Rows, (column, row): (usize, usize), links: &Links) {
    let Some((cells, start)) = facing(cells, (column, row), links) else { return };
    let index = all.iter().position(|parents| parents.owner == owner).unwrap_or_else(|| {
        all.push(Parents { owner, planes: [[0; 66]; 3] });
        all.len() - 1
    });
    fn merge(plane: &mut [u64], cells: &[u64], shifted: impl Fn(u64) -> u64) {
        plane.iter_mut().zip(cells).for_each(|(row, word)| *row |= shifted(*word));
    }
    let [left, centre, right] = all[index].planes.each_mut().map(|plane| &mut plane[start..]);
    match column {
        0 => merge(left, cells, |word| word >> links.west_last_column),
        1 => {
            merge(left, cells, |word| word << 1);
            merge(centre, cells, |word| word);
            merge(right, cells, |word| word >> 1);
        }
        _ => merge(right, cells, |word| (word & 1) << links.last_column),
    }
}

/// Which owner has a newborn, given each one's parents as a [`Parents::block`]. Among tied owners the cell's place on
/// the board picks one of their parents, so neither an id nor a direction has an advantage.
pub(super) fn elect(mut blocks: impl Iterator<Item = u32> + Clone, place: u64) -> usize {
    let (mut most, mut tied) = (0, 0u32);
    for block in blocks.clone() {
        if block.count_ones() > most {
            (most, tied) = (block.count_ones(), 0);
        }
        if block.count_ones() == most {
            tied |= block;
        }
    }
    let lot = scramble(place) % u64::from(tied.count_ones().max(1));
    let parent = set_bits(tied.into()).nth(lot as usize).unwrap_or(0);
    blocks.position(|block| block >> parent & 1 == 1).unwrap_or(0)
}

/// The slots of a tile and its neighbours, each with its column and row among them.
fn tiles_around(slot: usize, links: &Links) -> impl Iterator<Item = (usize, (usize, usize))> + Clone {
    let [nw, n, ne, w, e, sw, s, se] = links.neighbours.map(|slot| slot as usize);
    let slots = [nw, n, ne, w, slot, e, sw, s, se].into_iter().enumerate();
    slots.filter(|(_, slot)| *slot != VOID).map(|(index, slot)| (slot, (index % 3, index / 3)))
}

impl Grid {
    /// The cells that were in state 1, as if they were one owner's. Nothing, if the rule has no other live state.
    fn firing_around(&self, slot: usize) -> Vec<Parents> {
        let (links, mut firing) = (&self.slots.links[slot], Vec::new());
        for (source, position) in tiles_around(slot, links).filter(|_| self.slots.states.are_used()) {
            gather(&mut firing, NOBODY, &self.slots.states.firing[self.phase ^ 1][source].0, position, links);
        }
        firing
    }

    /// Works out the owners of the tiles just stepped. Where they changed, so did the whole tile.
    pub(super) fn inherit_owners(&mut self, stepped: &mut [Stepped]) {
        let mut parents = Vec::new();
        for step in stepped {
            let slot = step.slot as usize;
            let links = &self.slots.links[slot];
            if self.owners.is_border(slot, links) {
                let owners = self.inherited(slot, &mut parents);
                self.work += WORK_PER_OWNER * (1 + parents.len() as u64);
                if self.owners.set(self.phase, slot, owners, links) {
                    (step.rows, step.columns) = (u64::MAX, u64::MAX);
                }
            }
        }
    }

    fn inherited(&self, slot: usize, parents: &mut Vec<Parents>) -> TileOwners {
        let (links, before) = (&self.slots.links[slot], self.phase ^ 1);
        let sources = tiles_around(slot, links).map(|(source, position)| {
            (self.owners.of(before, source), &self.slots.cells[before][source].0, position)
        });
        parents.clear();

        // Most tiles beside a border are not reached by anyone else's cells.
        if let Some(owner) = self.owners.of(before, slot).sole() {
            let intrudes = |(owners, live, position): (&TileOwners, &Rows, _)| {
                owners
                    .stored_layers()
                    .iter()
                    .any(|(other, cells)| *other != owner && facing(cells, position, links).is_some())
                    || owners.rest() != owner && facing(&owners.remainder(live), position, links).is_some()
            };
            if !sources.clone().any(intrudes) {
                return TileOwners::from_layers(Vec::new(), owner);
            }
        }

        for (owners, live, position) in sources {
            for (owner, cells) in owners.stored_layers() {
                gather(parents, *owner, cells, position, links);
            }
            match owners.sole() {
                Some(owner) => gather(parents, owner, live, position, links),
                None => gather(parents, owners.rest(), &owners.remainder(live), position, links),
            }
        }

        let (old, new) = (&self.slots.cells[before][slot].0, &self.slots.cells[self.phase][slot].0);
        let (mut reached, mut contested) = (EMPTY_ROWS, EMPTY_ROWS);
        let mut layers: Vec<(Owner, Rows)> = Vec::with_capacity(parents.len());
        for parents in parents.iter() {
            let mut cells = EMPTY_ROWS;
            for y in 0..TILE as usize {
                let born = parents.reach(y) & new[y] & !old[y];
                contested[y] |= reached[y] & born;
                reached[y] |= born;
                cells[y] = born | parents.planes[1][y + 1] & old[y] & new[y];
            }
            layers.push((parents.owner, cells));
        }
        let corner = self.slots.keys[slot].rect();
        // Only neighbours in state 1 are parents. Every neighbourhood is the same by columns as by rows.
        let (neighbours, firing) = (u32::from(self.rule().neighbourhood().mask()), self.firing_around(slot));
        for (y, contested) in contested.into_iter().enumerate().filter(|(_, contested)| *contested != 0) {
            layers.iter_mut().for_each(|(_, cells)| cells[y] &= !contested);
            for x in set_bits(contested) {
                let place = number_of_place(corner.x + x as i64, corner.y + y as i64);
                let eligible = firing.first().map_or(neighbours, |firing| neighbours & firing.block(x, y));
                layers[elect(parents.iter().map(|parents| parents.block(x, y) & eligible), place)].1[y] |=
                    1 << x;
            }
        }
        let fallback =
            parents.first().map_or(self.owners.of(self.phase, slot).rest(), |parents| parents.owner);
        TileOwners::from_layers(layers, fallback)
    }
}
