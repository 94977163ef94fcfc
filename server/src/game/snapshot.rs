//! A copy of a board's cells, for other threads to take their time over.

use std::sync::{Arc, OnceLock};

use lifeboard_engine::{Cells, Grid, NOBODY, Rect, Rows, Rule, Shape, Tile, TileKey};
use lifeboard_protocol::reply::Overview;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::density::{self, Blocks};
use crate::history::{BYTES_PER_LISTED_TILE, Physics, World};
use crate::memory::Claim;
use crate::refuse::Refusable;

const MAX_SHARED_OVERVIEWS: usize = 16;

pub(crate) struct Snapshot {
    physics: Physics,
    shape: Shape,
    rule: Rule,
    generation: u64,
    tiles: Vec<(TileKey, Rows)>,
    overviews: Mutex<FxHashMap<Blocks, Arc<OnceLock<Overview>>>>,
    claim: Claim,
}

impl Snapshot {
    /// Copies the tiles that touch `areas`, or all for `None`. `claim` is given the bytes that it needs.
    pub(crate) fn of(
        world: &World,
        areas: Option<&[Rect]>,
        claim: impl FnOnce(usize) -> Refusable<Claim>,
    ) -> Refusable<Self> {
        Self::filling(Vec::new(), world, areas, claim)
    }

    /// A snapshot of the whole world in this one's memory, which saves the system finding fresh pages.
    pub(crate) fn retaken(self, world: &World) -> Refusable<Self> {
        let mut claim = self.claim;
        Self::filling(self.tiles, world, None, |bytes| claim.resize(bytes).map(|()| claim))
    }

    fn filling(
        mut tiles: Vec<(TileKey, Rows)>,
        world: &World,
        areas: Option<&[Rect]>,
        claim: impl FnOnce(usize) -> Refusable<Claim>,
    ) -> Refusable<Self> {
        let grid = &world.grid;
        let chosen = areas.map(|areas| tiles_in_any(grid, areas));
        let count = chosen.as_ref().map_or(grid.tile_count(), Vec::len);
        let claim = claim(count * size_of::<(TileKey, Rows)>())?;
        tiles.clear();
        tiles.shrink_to(count);
        tiles.reserve_exact(count);
        let copy = |tile: Tile<'_>| (tile.key(), *tile.rows());
        match chosen {
            Some(chosen) => tiles.extend(chosen.into_iter().map(copy)),
            None => tiles.extend(grid.tiles().map(copy)),
        }
        let (physics, shape, rule, generation) =
            (world.physics(), grid.shape(), grid.rule(), world.generation);
        Ok(Self { physics, shape, rule, generation, tiles, overviews: Mutex::default(), claim })
    }

    pub(super) fn shape(&self) -> Shape {
        self.shape
    }

    pub(super) fn rule(&self) -> Rule {
        self.rule
    }

    pub(super) fn generation(&self) -> u64 {
        self.generation
    }

    pub(crate) fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// Equal overviews are made once, however many ask at a time.
    pub(super) fn overview(&self, blocks: Blocks) -> Overview {
        let mut overviews = self.overviews.lock();
        let shared = match overviews.len() < MAX_SHARED_OVERVIEWS {
            true => Arc::clone(overviews.entry(blocks).or_default()),
            false => overviews.get(&blocks).cloned().unwrap_or_default(),
        };
        drop(overviews);
        shared
            .get_or_init(|| density::overview(self.tiles.iter().map(|(key, rows)| (*key, rows)), blocks))
            .clone()
    }

    fn tiles_in(&self, area: Rect) -> impl Iterator<Item = &(TileKey, Rows)> {
        let span = area.in_tiles();
        self.tiles.iter().filter(move |(key, _)| span.contains(key.x, key.y))
    }

    /// What [`Self::cells_in`] takes.
    pub(super) fn memory_for_cells_in(&self, parts: &[Rect]) -> usize {
        // A part that is moved can straddle four times the tiles.
        let copies = |index: usize| if index == 0 { 1 } else { 4 };
        let tiles =
            parts.iter().enumerate().map(|(index, part)| copies(index) * self.tiles_in(*part).count());
        tiles.sum::<usize>() * BYTES_PER_LISTED_TILE
    }

    /// The cells in the parts of one rectangle, and that rectangle. If it wraps, they come out in one piece,
    /// overhanging the board's right and bottom edges.
    pub(super) fn cells_in(&self, parts: &[Rect]) -> (Cells, Rect) {
        let (mut cells, mut covered) = (Cells::new(), parts.first().copied().unwrap_or_default());
        for part in parts {
            let shift = |start: i64, first: i64, side: u32| if start < first { side.into() } else { 0 };
            let dx = shift(part.x, covered.x, self.shape.width());
            let dy = shift(part.y, covered.y, self.shape.height());
            for (key, rows) in self.tiles_in(*part) {
                let mut tile = Cells::new();
                tile.insert_tile(*key, rows);
                let tile = tile.cropped(*part);
                cells.add(&if (dx, dy) == (0, 0) { tile } else { tile.translated(dx, dy) });
            }
            covered.w = covered.w.max(part.right() + dx - covered.x);
            covered.h = covered.h.max(part.bottom() + dy - covered.y);
        }
        (cells, covered)
    }

    pub(super) fn physics(&self) -> &Physics {
        &self.physics
    }

    /// Paints its cells as nobody's.
    pub(super) fn paint_on(&self, grid: &mut Grid) {
        for (key, rows) in &self.tiles {
            grid.paint_tile(*key, rows, NOBODY);
        }
    }
}

fn tiles_in_any<'a>(grid: &'a Grid, areas: &[Rect]) -> Vec<Tile<'a>> {
    let mut tiles: Vec<Tile<'a>> = areas.iter().flat_map(|area| grid.tiles_in(*area)).collect();
    // The parts of a rectangle that wraps can share a tile.
    tiles.sort_unstable_by_key(|tile| tile.key());
    tiles.dedup_by_key(|tile| tile.key());
    tiles
}
