//! Everything that decides a board's next generation.

use std::collections::BTreeMap;

use bytes::Bytes;
use lifeboard_engine::{Cells, Edges, Grid, NOBODY, Owner, Rect, Rng, Rule, Shape};
use lifeboard_protocol::{PlayerId, Settings};
use serde::{Deserialize, Serialize};

use super::edit::{Change, Edit, Effect, Entry, Physics, rect_of};
use super::rows::{Damage, decode, encode};

/// Live cells, by owner.
pub(crate) type Layers = BTreeMap<Owner, Cells>;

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

/// The stored form of a [`World`].
#[derive(Serialize, Deserialize)]
struct Checkpoint {
    physics: Physics,
    generation: u64,
    layers: Vec<(Owner, Bytes)>,
}

impl World {
    /// The smallest empty world, for a first edit to shape.
    pub(crate) fn blank() -> Self {
        let shape = Shape::new(1, 1, Edges::Wrap).expect("1x1 is a valid size");
        Self { grid: Grid::new(shape, Rule::LIFE), generation: 0, sparks: 0.0, seed: 0, colours: true }
    }

    pub(crate) fn to_checkpoint(&self) -> Bytes {
        let layers =
            self.grid.pack_by_owner().into_iter().map(|(owner, cells)| (owner, cells.into())).collect();
        encode(&Checkpoint { physics: self.physics(), generation: self.generation, layers })
    }

    pub(crate) fn from_checkpoint(bytes: &[u8]) -> Result<Self, Damage> {
        let checkpoint: Checkpoint = decode(bytes)?;
        let mut world = Self { generation: checkpoint.generation, ..Self::blank() };
        world.configure(&checkpoint.physics);
        for (owner, cells) in checkpoint.layers {
            world.grid.paint(&Cells::unpack(&cells).map_err(Damage::from_error)?, owner);
        }
        Ok(world)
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

    pub(crate) fn configure(&mut self, physics: &Physics) {
        let (shape, rule) = (physics.shape_from(self.grid.shape()), physics.rule.unwrap_or(self.grid.rule()));
        let colours = physics.colours.unwrap_or(self.colours);
        if (shape, rule) != (self.grid.shape(), self.grid.rule()) || self.colours && !colours {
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

    /// Replays a journal entry, other than a jump: a checkpoint stands for that.
    pub(crate) fn apply(&mut self, entry: &Entry) {
        match &entry.effect {
            Effect::AsWritten => self.apply_edit(&entry.edit, entry.player),
            Effect::Change(change) => self.apply_change(change),
            Effect::Jump => {}
        }
    }

    /// Applies an edit that does not look at the past.
    pub(crate) fn apply_edit(&mut self, edit: &Edit, player: PlayerId) {
        match edit {
            Edit::Draw { wipe, fill, erase, paint } => {
                for area in wipe.iter().copied().map(rect_of) {
                    self.grid.erase_area(area);
                    if let Some((density, seed)) = *fill {
                        self.grid.paint(&Cells::random(area, density, seed), NOBODY);
                    }
                }
                self.grid.erase(erase);
                self.paint(paint, player);
            }
            Edit::Start { physics, generation, density, cells } => {
                self.grid = Grid::new(self.grid.shape(), self.grid.rule());
                self.configure(physics);
                self.generation = *generation;
                self.grid.paint(&Cells::random(self.grid.shape().rect(), *density, self.seed), NOBODY);
                self.paint(cells, player);
            }
            Edit::Configure(physics) => self.configure(physics),
            Edit::Reverse { .. }
            | Edit::Rewind { .. }
            | Edit::Restore { .. }
            | Edit::Revert { .. }
            | Edit::Gap { .. }
            | Edit::Skipped => {}
        }
    }

    fn apply_change(&mut self, change: &Change) {
        self.configure(&change.physics);
        self.generation = change.generation.unwrap_or(self.generation);
        self.grid.erase(&change.erase);
        change.paint.iter().for_each(|(owner, cells)| self.paint(cells, *owner));
    }

    fn paint(&mut self, cells: &Cells, player: PlayerId) {
        self.grid.paint(cells, if self.colours { player } else { NOBODY });
    }

    pub(crate) fn layers_in(&self, area: Rect) -> Layers {
        let mut layers = Layers::new();
        for tile in self.grid.tiles_in(area) {
            tile.layers()
                .for_each(|(owner, rows)| layers.entry(owner).or_default().insert_tile(tile.key(), &rows));
        }
        layers.into_iter().map(|(owner, cells)| (owner, cells.cropped(area))).collect()
    }
}
