//! Everything that decides a board's next generation.

use std::collections::BTreeMap;

use bytes::Bytes;
use lifeboard_engine::{
    Cells, Edges, Grid, NOBODY, Owner, Rect, Rng, Rule, Shape, TileKey, TileSet, packed_tiles,
};
use lifeboard_protocol::Settings;
use serde::Deserialize;

use super::edit::{Edit, Effect, Entry};
use super::physics::Physics;
use crate::area::rect_of;
use crate::rows::{Damage, decode, encode};

/// Live cells, by owner.
pub(crate) type Layers = BTreeMap<Owner, Cells>;

/// What an edit costs to replay, in tile-generations.
const WORK_PER_EDIT: u64 = 100;
pub(super) const WORK_PER_EDITED_TILE: u64 = 30;

/// How many spots a spark tries before it gives up on a crowded board.
const SPARK_TRIES: usize = 16;

#[derive(Clone)]
pub(crate) struct World {
    pub grid: Grid,
    pub generation: u64,
    sparks: f64,
    seed: u64,
    colours: bool,
}

/// The tiles that a replay keeps track of. The others stay blank, or go wrong.
pub(crate) enum Scope {
    Whole,
    Tiles(TileSet),
}

impl Scope {
    pub(super) fn nothing() -> Self {
        Self::Tiles(TileSet::default())
    }

    fn contains(&self, key: TileKey) -> bool {
        match self {
            Self::Whole => true,
            Self::Tiles(tiles) => tiles.contains(key),
        }
    }

    fn keys_in(&self, area: Rect) -> Box<dyn Iterator<Item = TileKey> + '_> {
        let span = area.in_tiles();
        match self {
            Self::Whole => Box::new(area.tile_keys()),
            Self::Tiles(tiles) => Box::new(tiles.keys().filter(move |key| span.contains(key.x, key.y))),
        }
    }

    fn at_most(&self, tile_count: usize) -> usize {
        match self {
            Self::Whole => tile_count,
            Self::Tiles(tiles) => tiles.tile_count().min(tile_count),
        }
    }
}

/// The stored form of a [`World`].
#[derive(Deserialize)]
pub(super) struct Checkpoint<'a> {
    physics: Physics,
    generation: u64,
    #[serde(borrow)]
    layers: Vec<(Owner, &'a [u8])>,
}

impl<'a> Checkpoint<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Result<Self, Damage> {
        decode(bytes)
    }

    /// Its world, with no cells yet.
    pub(super) fn outline(&self) -> World {
        World::empty(&self.physics, self.generation)
    }

    /// About how much memory its cells take when unpacked.
    pub(super) fn memory(&self, scope: &Scope) -> usize {
        let tiles = match scope {
            Scope::Whole => self.layers.iter().map(|(_, cells)| packed_tiles(cells).count()).sum(),
            Scope::Tiles(tiles) => tiles.tile_count(),
        };
        tiles.min(tile_count_of(self.outline().grid.shape().rect())) * Grid::BYTES_PER_TILE
    }

    pub(super) fn unpack(&self, scope: &Scope) -> Result<World, Damage> {
        let mut world = self.outline();
        for (owner, cells) in &self.layers {
            for tile in packed_tiles(cells) {
                let tile = tile.map_err(Damage::from_error)?;
                if scope.contains(tile.key()) {
                    world.grid.paint_tile(tile.key(), &tile.rows(), *owner);
                }
            }
        }
        Ok(world)
    }
}

pub(crate) fn tile_count_of(area: Rect) -> usize {
    let span = area.in_tiles();
    (span.w * span.h) as usize
}

/// About how many tiles a random fill leaves life in.
fn tiles_filled(area: Rect, density: f64) -> usize {
    (tile_count_of(area) as f64 * (1.0 - (1.0 - density).powi(64 * 64))).ceil() as usize
}

/// How much memory a world's cells take for an entry, in bytes.
pub(crate) struct MemoryNeed {
    pub after: usize,
    /// While it is applied.
    pub peak: usize,
}

impl World {
    /// Where the physics are silent, it is the smallest board.
    pub(crate) fn empty(physics: &Physics, generation: u64) -> Self {
        let shape = Shape::new(1, 1, Edges::Wrap).expect("1x1 is a valid size");
        let grid = Grid::new(shape, Rule::LIFE);
        let mut world = Self { grid, generation, sparks: 0.0, seed: 0, colours: true };
        world.configure(physics);
        world
    }

    /// The postcard form of a [`Checkpoint`]. It is built round the largest layer, so that is never held twice.
    pub(crate) fn to_checkpoint(&self) -> Bytes {
        let mut layers: Vec<(Owner, Vec<u8>)> = self.grid.pack_by_owner().into_iter().collect();
        layers.sort_by_key(|(_, cells)| std::cmp::Reverse(cells.len()));
        let start = encode(&(self.physics(), self.generation, layers.len()));
        let mut layers = layers.into_iter();
        let Some((owner, mut bytes)) = layers.next() else { return start };
        bytes.splice(..0, [start, encode(&(owner, bytes.len()))].concat());
        for (owner, cells) in layers {
            bytes.extend_from_slice(&encode(&(owner, cells.len())));
            bytes.extend_from_slice(&cells);
        }
        bytes.into_boxed_slice().into()
    }

    pub(crate) fn has_sparks(&self) -> bool {
        self.sparks > 0.0
    }

    pub(crate) fn has_colours(&self) -> bool {
        self.colours
    }

    /// With every field present.
    pub(crate) fn physics(&self) -> Physics {
        let shape = self.grid.shape();
        Physics {
            width: Some(shape.width()),
            height: Some(shape.height()),
            wraps: Some(shape.edges() == Edges::Wrap),
            rule: Some(self.grid.rule()),
            sparks: Some(self.sparks),
            seed: Some(self.seed),
            colours: Some(self.colours),
        }
    }

    /// Overwrites the settings that are part of the world.
    pub(crate) fn describe(&self, settings: &mut Settings) {
        let shape = self.grid.shape();
        (settings.width, settings.height) = (shape.width(), shape.height());
        settings.edges = match shape.edges() {
            Edges::Wall => lifeboard_protocol::Edges::Wall,
            Edges::Wrap => lifeboard_protocol::Edges::Wrap,
        };
        settings.rule = self.grid.rule().to_string();
        (settings.sparks, settings.seed, settings.colours) = (self.sparks, self.seed, self.colours);
    }

    /// Whether these physics need the grid to be made anew.
    fn is_rebuilt_by(&self, physics: &Physics) -> bool {
        physics.shape_from(self.grid.shape()) != self.grid.shape()
            || physics.rule.is_some_and(|rule| rule != self.grid.rule())
            || self.colours && physics.colours == Some(false)
    }

    pub(crate) fn configure(&mut self, physics: &Physics) {
        let colours = physics.colours.unwrap_or(self.colours);
        if self.is_rebuilt_by(physics) {
            let (shape, rule) =
                (physics.shape_from(self.grid.shape()), physics.rule.unwrap_or(self.grid.rule()));
            self.grid = self.grid.rebuilt(shape, rule, |owner| if colours { owner } else { NOBODY });
        }
        self.colours = colours;
        self.sparks = physics.sparks.unwrap_or(self.sparks);
        self.seed = physics.seed.unwrap_or(self.seed);
    }

    /// Advances one generation. Returns where a spark landed, if one did.
    pub(crate) fn step(&mut self) -> Option<(i64, i64)> {
        self.grid.step();
        self.generation += 1;
        if self.has_sparks() { self.spark() } else { None }
    }

    /// Stored boards replay through this, so what it draws from the generator must never change.
    fn spark(&mut self) -> Option<(i64, i64)> {
        let (mut rng, shape) = (Rng::stream(self.seed, self.generation), self.grid.shape());
        if !rng.chance(self.sparks) {
            return None;
        }
        let block = |x: i64, y: i64, reach: i64| {
            (-reach..=reach).flat_map(move |dy| (-reach..=reach).map(move |dx| shape.locate(x + dx, y + dy)))
        };
        let (x, y) = (0..SPARK_TRIES)
            .map(|_| (rng.below(shape.width().into()) as i64, rng.below(shape.height().into()) as i64))
            .find(|(x, y)| block(*x, *y, 2).flatten().all(|(x, y)| self.grid.get(x, y).is_none()))?;
        // The centre and three to five of its neighbours: enough to start something.
        let cluster = std::iter::repeat_with(|| rng.below(512) | 1 << 4)
            .find(|bits| (4..=6).contains(&bits.count_ones()))?;
        let cells = block(x, y, 1)
            .enumerate()
            .filter(|(index, _)| cluster >> index & 1 == 1)
            .filter_map(|(_, cell)| cell);
        self.grid.paint(&cells.collect(), NOBODY);
        Some((x, y))
    }

    /// Replays a journal entry, and returns the work that took. For a jump the world must be the result already,
    /// and for a return the moment that it goes back to.
    pub(crate) fn apply(&mut self, entry: &Entry, scope: &Scope) -> u64 {
        let (work_before, mut tiles) = (self.grid.work(), entry.tile_count());
        if let Edit::Cycle { leap, .. } = entry.edit {
            self.step();
            self.generation += leap;
            return WORK_PER_EDIT + self.grid.work() - work_before;
        }
        if let Edit::Start { generation, .. } = entry.edit {
            self.grid = Grid::new(self.grid.shape(), self.grid.rule());
            self.generation = generation;
        }
        if let Effect::Change(change) = &entry.effect {
            self.generation = change.generation.unwrap_or(self.generation);
        }
        if let Some(physics) = entry.physics() {
            tiles += if self.is_rebuilt_by(physics) { self.grid.tile_count() } else { 0 };
            self.configure(physics);
        }
        match &entry.edit {
            Edit::Start { density, .. } => {
                tiles += self.fill(self.grid.shape().rect(), *density, self.seed, scope)
            }
            Edit::Draw { wipe, fill, .. } => {
                for area in wipe.iter().copied().map(rect_of) {
                    tiles += tile_count_of(area).min(self.grid.tile_count());
                    self.grid.erase_area(area);
                    tiles += fill.map_or(0, |(density, seed)| self.fill(area, density, seed, scope));
                }
            }
            _ => {}
        }
        if let Some(cells) = entry.erased() {
            self.grid.erase(cells);
        }
        for (owner, cells) in entry.painted() {
            for (key, rows) in cells.tiles().filter(|(key, _)| scope.contains(*key)) {
                self.grid.paint_tile(key, rows, if self.colours { owner } else { NOBODY });
            }
        }
        WORK_PER_EDIT + WORK_PER_EDITED_TILE * tiles as u64
    }

    /// A tile at a time, so that the fill is never held twice. Returns how many tiles it went through.
    fn fill(&mut self, area: Rect, density: f64, seed: u64, scope: &Scope) -> usize {
        if density == 0.0 {
            return 0;
        }
        for key in scope.keys_in(area) {
            self.grid.paint(&Cells::random(area.intersection(key.rect()), density, seed), NOBODY);
        }
        tile_count_of(area)
    }

    /// What [`Self::apply`] will take.
    pub(crate) fn memory_for(&self, entry: &Entry, scope: &Scope) -> MemoryNeed {
        let (grid, now) = (&self.grid, self.grid.memory());
        let board = entry.physics().map_or(grid.shape(), |physics| physics.shape_from(grid.shape())).rect();
        let bytes_of = |tiles: usize| scope.at_most(tiles.min(tile_count_of(board))) * Grid::BYTES_PER_TILE;
        if let Edit::Start { density, cells, .. } = &entry.edit {
            let after = bytes_of(tiles_filled(board, *density) + cells.tile_count());
            return MemoryNeed { after, peak: after.max(now) };
        }
        let (wiped, density) = entry.wipes();
        let refilled = wiped.iter().copied().map(rect_of).filter(|_| density > 0.0);
        let filled =
            refilled.map(|area| tiles_filled(area, density).saturating_sub(grid.tiles_in(area).len()));
        let painted = entry.painted().flat_map(|(_, cells)| cells.tiles());
        let after = now
            + bytes_of(filled.sum::<usize>() + painted.filter(|(key, _)| grid.tile(*key).is_none()).count());
        let is_rebuilt = entry.physics().is_some_and(|physics| self.is_rebuilt_by(physics));
        let copy = if is_rebuilt { now.min(bytes_of(usize::MAX)) } else { 0 };
        MemoryNeed { after, peak: after + copy }
    }

    pub(crate) fn layers_in(&self, area: Rect) -> Layers {
        let mut layers = Layers::new();
        for tile in self.grid.tiles_in(area) {
            for (owner, rows) in tile.layers() {
                layers.entry(owner).or_default().insert_tile(tile.key(), &rows);
            }
        }
        layers.into_iter().map(|(owner, cells)| (owner, cells.cropped(area))).collect()
    }
}
