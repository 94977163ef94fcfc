//! A world together with the history that led to it. The live board is one; a revert replays on another.

use std::sync::Arc;

use lifeboard_engine::Cells;
use lifeboard_protocol::PlayerId;
use lifeboard_protocol::reply::Undone;

use super::edit::{Change, Edit, Effect, Entry, Physics, rect_of};
use super::history::History;
use super::job::Job;
use super::undo::Reversal;
use super::world::{Layers, World};
use crate::refuse::Refusable;

/// The most work that a replay takes on a small board, in tile-generations: about a twentieth of a second.
pub(super) const WORK_BETWEEN_CHECKPOINTS: u64 = 700_000;

/// On a large board checkpoints are further apart, so that making them stays a small share of the time.
const WORK_PER_TILE_BETWEEN_CHECKPOINTS: u64 = 1_000;

const WORK_PER_EDIT: u64 = 100;
const WORK_PER_EDITED_TILE: u64 = 30;

pub(crate) struct Track {
    pub world: World,
    pub history: History,
    history_budget: usize,
    work_since_checkpoint: u64,
}

/// What an edit needs from the past.
pub(crate) enum Found {
    Nothing,
    World(Box<World>),
    Region(Layers),
    Reversal(Box<Reversal>),
}

impl Found {
    /// This may replay history, so the live board does it on another thread.
    pub(crate) fn look_up(edit: &Edit, history: &History, job: &Job) -> Refusable<Self> {
        Ok(match edit {
            Edit::Rewind { to } => Self::World(Box::new(history.open(*to, job)?)),
            Edit::Reverse { of, root, .. } => {
                Self::Reversal(Box::new(Reversal::of(*of, *root, history, job)?))
            }
            Edit::Restore { from, areas } => {
                let (past, mut layers) = (history.open(*from, job)?, Layers::new());
                for (owner, cells) in areas.iter().flat_map(|area| past.layers_in(rect_of(*area))) {
                    layers.entry(owner).or_default().add(&cells);
                }
                Self::Region(layers)
            }
            _ => Self::Nothing,
        })
    }
}

/// What an edit does to the present.
pub(super) enum Outcome {
    AsWritten,
    Change(Box<Change>),
    Become(Box<World>),
}

impl Track {
    pub(crate) fn new(world: World, history: History, history_budget: usize) -> Self {
        Self { world, history, history_budget, work_since_checkpoint: 0 }
    }

    pub(crate) fn history_budget(&self) -> usize {
        self.history_budget
    }

    /// Advances one generation. Returns the work that took, and where a spark landed.
    pub(crate) fn step(&mut self) -> (u64, Option<(i64, i64)>) {
        let before = self.world.grid.work();
        let spark = self.world.step();
        let work = self.world.grid.work() - before + spark.map_or(0, |_| WORK_PER_EDITED_TILE);
        self.history.seq += 1;
        self.spend(work);
        (work, spark)
    }

    /// Makes an edit, as the next moment.
    pub(crate) fn commit(
        &mut self,
        player: PlayerId,
        kind: &str,
        edit: Edit,
        found: Found,
    ) -> (Arc<Entry>, Option<Undone>) {
        let mut undone = None;
        let outcome = match (found, &edit) {
            (Found::World(mut world), _) => {
                world.configure(&Physics { colours: Some(self.world.has_colours()), ..Physics::default() });
                Outcome::Become(world)
            }
            (Found::Reversal(reversal), _) => {
                let (outcome, report) = reversal.against(&self.world, &self.history, player);
                undone = Some(report);
                outcome
            }
            (Found::Region(layers), Edit::Restore { areas, .. }) => {
                let mut erase = Cells::new();
                areas.iter().for_each(|area| erase.add(&self.world.grid.cells_in(rect_of(*area))));
                Outcome::Change(Box::new(Change {
                    erase,
                    paint: layers.into_iter().collect(),
                    ..Change::default()
                }))
            }
            _ => Outcome::AsWritten,
        };
        let effect = match outcome {
            Outcome::AsWritten => Effect::AsWritten,
            Outcome::Change(change) => Effect::Change(change),
            Outcome::Become(world) => {
                self.world = *world;
                Effect::Jump
            }
        };
        let entry = Arc::new(Entry { seq: self.history.seq + 1, player, kind: kind.into(), edit, effect });
        self.append(entry.clone());
        (entry, undone)
    }

    /// Applies and records an entry. For a jump, the world is already the result.
    pub(crate) fn append(&mut self, entry: Arc<Entry>) {
        self.world.apply(&entry);
        let tiles = match &entry.edit {
            Edit::Draw { wipe, .. } if wipe.is_empty() => entry.tile_count(),
            Edit::Reverse { .. } => entry.tile_count(),
            _ => self.world.grid.tile_count(),
        };
        let jumped = matches!(entry.effect, Effect::Jump);
        self.history.add_entry(entry);
        if jumped || self.history.journal_bytes() > self.history_budget / 8 {
            self.checkpoint();
        } else {
            self.spend(WORK_PER_EDIT + WORK_PER_EDITED_TILE * tiles as u64);
        }
        self.history.trim(self.history_budget);
    }

    fn spend(&mut self, work: u64) {
        self.work_since_checkpoint += work;
        let tiles = self.world.grid.tile_count() as u64;
        if self.work_since_checkpoint
            > WORK_BETWEEN_CHECKPOINTS.max(tiles * WORK_PER_TILE_BETWEEN_CHECKPOINTS)
        {
            self.checkpoint();
        }
    }

    pub(crate) fn checkpoint(&mut self) {
        if self.history.last_checkpoint().0 != self.history.seq {
            self.history.add_checkpoint(self.world.to_checkpoint());
            self.history.trim(self.history_budget);
        }
        self.work_since_checkpoint = 0;
    }
}
