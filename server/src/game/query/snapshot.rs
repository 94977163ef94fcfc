//! A copy of a board's cells, for other threads to take their time over.

use std::sync::{Arc, OnceLock};

use lifeboard_engine::{
    Annotations, Cells, Grid, NOBODY, Rect, Rows, Rule, Space, Tile, TileKey, TileStates, Tree, bounds_of,
};
use lifeboard_protocol::reply::Overview;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::overview::{self, Blocks};
use crate::budget::Claim;
use crate::format::Physics;
use crate::refuse::Refusable;
use crate::world::{Life, World, Writing, bytes_of_listed_tiles};

const MAX_SHARED_OVERVIEWS: usize = 16;

pub(crate) struct Snapshot {
    pub physics: Physics,
    pub space: Space,
    pub rule: Rule,
    pub generation: u64,
    pub writing: Writing,
    /// The cells are in one of these two.
    tiles: Vec<(TileKey, Rows)>,
    tree: Option<Tree>,
    /// For the tiles that have a state above 1.
    states: FxHashMap<TileKey, TileStates>,
    bounds: OnceLock<Option<Rect>>,
    overviews: Mutex<FxHashMap<Blocks, Arc<OnceLock<Overview>>>>,
    claim: Claim,
}

impl Snapshot {
    /// Copies the tiles that touch `areas`, or all for `None`; a tree comes whole. `claim` is given the bytes that it needs.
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
        let (grid, tree) = (world.life.grid(), world.life.tree().cloned());
        let chosen = grid.zip(areas).map(|(grid, areas)| tiles_in_any(grid, areas));
        let count = chosen.as_ref().map_or(grid.map_or(0, Grid::tile_count), Vec::len);
        let further_planes =
            bytes_of_listed_tiles(count, world.life.rule()) - bytes_of_listed_tiles(count, &Rule::LIFE);
        let claim = claim(
            count * size_of::<(TileKey, Rows)>() + further_planes + tree.as_ref().map_or(0, Tree::memory),
        )?;
        tiles.clear();
        tiles.shrink_to(count);
        tiles.reserve_exact(count);
        let copy = |tile: Tile<'_>| (tile.key(), *tile.rows());
        match chosen {
            Some(chosen) => tiles.extend(chosen.into_iter().map(copy)),
            None => tiles.extend(grid.into_iter().flat_map(Grid::tiles).map(copy)),
        }
        let (physics, space, rule, generation) =
            (world.physics(), world.life.space(), world.life.rule(), world.generation);
        let (bounds, overviews) = Default::default();
        let states =
            tiles.iter().take_while(|_| rule.states() > 2).map(|(key, _)| (*key, world.life.states(*key)));
        let states = states.filter(|(_, states)| !states.are_ones()).collect();
        Ok(Self {
            physics,
            space,
            rule: rule.clone(),
            generation,
            writing: world.writing.clone(),
            tiles,
            tree,
            states,
            bounds,
            overviews,
            claim,
        })
    }

    fn tiles(&self) -> impl Iterator<Item = (TileKey, &Rows)> {
        self.tiles.iter().map(|(key, rows)| (*key, rows))
    }

    fn states(&self, key: TileKey) -> &TileStates {
        self.states.get(&key).unwrap_or(TileStates::ONES)
    }

    pub(crate) fn tree(&self) -> Option<&Tree> {
        self.tree.as_ref()
    }

    /// Of the live cells.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        *self.bounds.get_or_init(|| self.tree().map_or_else(|| bounds_of(self.tiles()), Tree::bounds))
    }

    /// The board, or where that has no end the live cells, or with none of those the home area.
    pub(crate) fn whole(&self) -> Rect {
        let live = if self.space.is_endless() { self.bounds() } else { None };
        live.unwrap_or(self.space.home())
    }

    /// Equal overviews are made once, however many ask at a time.
    pub(crate) fn overview(&self, blocks: Blocks) -> Overview {
        let mut overviews = self.overviews.lock();
        let shared = match overviews.len() < MAX_SHARED_OVERVIEWS {
            true => Arc::clone(overviews.entry(blocks).or_default()),
            false => overviews.get(&blocks).cloned().unwrap_or_default(),
        };
        drop(overviews);
        let make = || match &self.tree {
            Some(tree) => overview::of_tree(tree, blocks),
            None => overview::of_tiles(self.tiles(), blocks),
        };
        shared.get_or_init(make).clone()
    }

    fn tiles_in(&self, area: Rect) -> impl Iterator<Item = &(TileKey, Rows)> {
        let span = area.in_tiles();
        self.tiles.iter().filter(move |(key, _)| span.contains(key.x, key.y))
    }

    /// What [`Self::cells_in`] takes. Neither is for a tree.
    pub(super) fn memory_for_cells_in(&self, parts: &[Rect]) -> usize {
        // A part that is moved can straddle four times the tiles.
        let copies = |index: usize| if index == 0 { 1 } else { 4 };
        let tiles =
            parts.iter().enumerate().map(|(index, part)| copies(index) * self.tiles_in(*part).count());
        bytes_of_listed_tiles(tiles.sum(), &self.rule)
    }

    /// The cells in the parts of one rectangle, and that rectangle. If it wraps, they come out in one piece,
    /// overhanging the board's right and bottom edges.
    pub(crate) fn cells_in(&self, parts: &[Rect]) -> (Cells, Rect) {
        let (mut cells, mut covered) = (Cells::new(), parts.first().copied().unwrap_or_default());
        for part in parts {
            let (dx, dy) = self.shift_to_join(*part, covered);
            for (key, rows) in self.tiles_in(*part) {
                let mut tile = Cells::new();
                tile.set_tile(*key, rows, self.states(*key));
                let tile = tile.cropped(*part);
                cells.add(&if (dx, dy) == (0, 0) { tile } else { tile.translated(dx, dy) });
            }
            covered.w = covered.w.max(part.right() + dx - covered.x);
            covered.h = covered.h.max(part.bottom() + dy - covered.y);
        }
        (cells, covered)
    }

    /// In one piece, like [`Self::cells_in`].
    pub(super) fn annotations_in(&self, parts: &[Rect]) -> Annotations {
        let mut found = Annotations::default();
        for part in parts {
            let (dx, dy) = self.shift_to_join(*part, parts[0]);
            found.add(&self.writing.annotations.cropped(*part).translated(dx, dy));
        }
        found
    }

    /// How far a part of a rectangle that wraps must move to lie beside the first.
    pub(super) fn shift_to_join(&self, part: Rect, first: Rect) -> (i64, i64) {
        let shift = |start: i64, first: i64, side: u32| if start < first { side.into() } else { 0 };
        (shift(part.x, first.x, self.space.width()), shift(part.y, first.y, self.space.height()))
    }

    /// What [`Self::paint_on`] takes on a board like this one.
    pub(crate) fn memory_on(&self, board: &Life) -> usize {
        match &self.tree {
            Some(tree) if board.space().is_plane() => tree.memory(),
            Some(tree) => board.bytes_of_tiles(tree.cropped(board.space().rect()).tile_count()),
            None => board.bytes_of_tiles(self.tiles.len()),
        }
    }

    /// Gives an empty world its writing and its cells, as nobody's.
    pub(crate) fn paint_on(&self, world: &mut World) {
        let space = world.life.space();
        world.set_writing(Writing { authors: Arc::default(), ..self.writing.clone() });
        match &self.tree {
            Some(tree) if space.is_plane() => {
                world.set_tree(tree.owned_by(NOBODY).limited_to(world.life.rule().last_state()))
            }
            Some(tree) => tree.cropped(space.rect()).each_tile(space.rect(), |tile| {
                world.life.expanded().paint_states(tile.key(), &tile.rows(), &tile.states(), NOBODY)
            }),
            None => {
                for (key, rows) in self.tiles() {
                    world.life.expanded().paint_states(key, rows, self.states(key), NOBODY);
                }
            }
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
