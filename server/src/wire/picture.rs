//! An unchanging copy of the watched tiles at one moment, which connections encode at their own pace.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use lifeboard_engine::{Grid, NOBODY, Owner, Rect, Rows, Tile, TileKey, count_cells};
use parking_lot::Mutex;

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
    pub population: u64,
}

/// Ids are never reused, so they can name what a cached encoding was made against. 0 stands for nothing.
fn next_id() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Relaxed) + 1
}

pub(super) struct Picture {
    pub id: u64,
    pub moment: Moment,
    pub board: Rect,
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
    /// The latest encodings of this tile, each under the ids and options that it was made for.
    pub encoded: Mutex<Vec<([u64; 3], Bytes)>>,
}

fn owner_runs(tile: Tile<'_>) -> Vec<u32> {
    match tile.sole_owner() {
        Some(NOBODY) => return Vec::new(),
        Some(owner) => return vec![count_cells(tile.rows()) as u32, owner],
        None => {}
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

impl Picture {
    /// Copies the tiles at `keys`, which are in reading order. Owners are worked out only if `with_owners`.
    pub(super) fn take(
        grid: &Grid,
        keys: impl Iterator<Item = TileKey>,
        moment: Moment,
        with_owners: bool,
        previous: Option<&Self>,
        mut claim: Claim,
    ) -> Self {
        let mut fresh_bytes = 0;
        let mut old = previous.map_or(&[][..], |previous| &previous.tiles).iter().peekable();
        let copy = |tile: Tile<'_>| {
            let (key, rows) = (tile.key(), tile.rows());
            let owners = if with_owners { owner_runs(tile) } else { Vec::new() };
            while old.next_if(|old| old.key < key).is_some() {}
            let same =
                old.next_if(|old| old.key == key && old.rows == *rows && old.owners == owners).cloned();
            same.unwrap_or_else(|| {
                fresh_bytes += BYTES_PER_TILE + size_of_val(&owners[..]);
                Arc::new(PictureTile { id: next_id(), key, rows: *rows, owners, encoded: Mutex::default() })
            })
        };
        let tiles =
            keys.filter_map(|key| grid.tile(key)).filter(|tile| *tile.rows() != [0; 64]).map(copy).collect();
        claim.force(fresh_bytes);
        Self { id: next_id(), moment, board: grid.shape().rect(), tiles, _claim: claim }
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
