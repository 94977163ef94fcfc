//! An unchanging copy of the watched tiles at one moment, which connections encode at their own pace.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use lifeboard_engine::{NOBODY, Owner, Rect, Rows, Space, Tile, TileKey, count_cells};
use parking_lot::Mutex;

use crate::history::Life;
use crate::memory::Claim;

const BYTES_PER_TILE: usize = 640;
/// A tile and its cached encodings.
pub(super) const BYTES_PER_WATCHED_TILE: usize = 2 << 10;
/// A tile of a dense soup as JSON, and the copies that are made on the way to a message.
pub(super) const BYTES_PER_ENCODED_TILE: usize = 12 << 10;

#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub seq: u64,
    pub generation: u64,
    /// Of the whole board.
    pub population: u128,
}

/// Ids are never reused, so they can name what a cached encoding was made against. 0 stands for nothing.
fn next_id() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Relaxed) + 1
}

pub(super) struct Picture {
    pub id: u64,
    pub moment: Moment,
    pub space: Space,
    /// In reading order. A tile that has not changed is shared with the previous picture.
    tiles: Vec<Arc<PictureTile>>,
    /// For the tiles that are not shared.
    _claim: Claim,
}

pub(super) struct PictureTile {
    pub id: u64,
    pub key: TileKey,
    pub rows: Rows,
    /// Pairs of a count and an owner, as in a patch; empty if nobody owns anything here.
    pub owners: Vec<u32>,
    /// Of each live cell, row by row; empty if all are in state 1.
    pub states: Vec<u8>,
    /// The latest encodings of this tile, each under the ids and options that it was made for.
    pub encoded: Mutex<Vec<([u64; 3], Bytes)>>,
}

fn sole_owner_runs(rows: &Rows, owner: Owner) -> Vec<u32> {
    if owner == NOBODY { Vec::new() } else { vec![count_cells(rows) as u32, owner] }
}

fn owner_runs(tile: Tile<'_>) -> Vec<u32> {
    if let Some(owner) = tile.sole_owner() {
        return sole_owner_runs(tile.rows(), owner);
    }
    let layers: Vec<(Owner, Rows)> = tile.layers().collect();
    let mut runs: Vec<u32> = Vec::new();
    for (y, row) in tile.rows().iter().enumerate() {
        let mut left = *row;
        while let Some((owner, rows)) =
            layers.iter().find(|(_, rows)| rows[y] & left & left.wrapping_neg() != 0)
        {
            // This owner's cells, up to the first that is someone else's.
            let others = left & !rows[y];
            let run = left & others.wrapping_sub(1) & !others;
            left &= !run;
            match &mut runs[..] {
                [.., count, last] if last == owner => *count += run.count_ones(),
                _ => runs.extend([run.count_ones(), *owner]),
            }
        }
    }
    runs
}

impl PictureTile {
    /// The states of the cells in its first so many columns and rows.
    pub(super) fn states_within(&self, columns: i64, rows: i64) -> Vec<u8> {
        let (mut rest, mut inside) = (&self.states[..], Vec::new());
        for row in &self.rows[..rows as usize] {
            let Some((own, below)) = rest.split_at_checked(row.count_ones() as usize) else { break };
            inside.extend_from_slice(&own[..(row << (64 - columns)).count_ones() as usize]);
            rest = below;
        }
        inside
    }

    /// The runs of owners for the cells in its first so many columns and rows.
    pub(super) fn owners_within(&self, columns: i64, rows: i64) -> Vec<u32> {
        let mut owners =
            self.owners.chunks_exact(2).flat_map(|run| std::iter::repeat_n(run[1], run[0] as usize));
        let mut runs: Vec<u32> = Vec::new();
        for row in &self.rows[..rows as usize] {
            let inside = (row << (64 - columns)).count_ones() as usize;
            for (index, owner) in owners.by_ref().take(row.count_ones() as usize).enumerate() {
                match &mut runs[..] {
                    _ if index >= inside => {}
                    [.., count, last] if *last == owner => *count += 1,
                    _ => runs.extend([1, owner]),
                }
            }
        }
        runs
    }
}

impl Picture {
    /// Copies the tiles at `keys`, which are in reading order. Owners are worked out only if `with_owners`.
    pub(super) fn take(
        life: &Life,
        keys: impl Iterator<Item = TileKey>,
        moment: Moment,
        with_owners: bool,
        previous: Option<&Self>,
        mut claim: Claim,
    ) -> Self {
        let (mut fresh_bytes, has_states) = (0, life.rule().states() > 2);
        let mut old = previous.map_or(&[][..], |previous| &previous.tiles).iter().peekable();
        let mut copy = |key: TileKey, rows: &Rows, owners: Option<Vec<u32>>| {
            let (owners, states) = (
                owners.unwrap_or_default(),
                if has_states { life.states(key).list(rows) } else { Vec::new() },
            );
            while old.next_if(|old| old.key < key).is_some() {}
            let same = old
                .next_if(|old| {
                    old.key == key && old.rows == *rows && old.owners == owners && old.states == states
                })
                .cloned();
            same.unwrap_or_else(|| {
                fresh_bytes += BYTES_PER_TILE + size_of_val(&owners[..]) + states.len();
                Arc::new(PictureTile {
                    id: next_id(),
                    key,
                    rows: *rows,
                    owners,
                    states,
                    encoded: Mutex::default(),
                })
            })
        };
        let tiles = match life {
            Life::Tiles(grid) => {
                let live = keys.filter_map(|key| grid.tile(key)).filter(|tile| *tile.rows() != [0; 64]);
                live.map(|tile| copy(tile.key(), tile.rows(), with_owners.then(|| owner_runs(tile))))
                    .collect()
            }
            Life::Tree { tree, owner, .. } => {
                let live = keys.filter_map(|key| Some((key, tree.tile(key)?)));
                live.map(|(key, rows)| copy(key, &rows, with_owners.then(|| sole_owner_runs(&rows, *owner))))
                    .collect()
            }
        };
        claim.force(fresh_bytes);
        Self { id: next_id(), moment, space: life.space(), tiles, _claim: claim }
    }

    /// The tiles inside a rectangle counted in tiles, in reading order.
    pub(super) fn tiles_in(&self, span: Rect) -> impl Iterator<Item = &PictureTile> {
        (span.y..span.bottom()).flat_map(move |y| {
            let index = |x| self.tiles.partition_point(|tile| tile.key < TileKey { x, y });
            self.tiles[index(span.x)..index(span.right())].iter().map(|tile| &**tile)
        })
    }

    pub(super) fn tile_count(&self) -> usize {
        self.tiles.len()
    }
}
