//! A run: the generations from an edit until the board repeats itself.

use bytes::Bytes;
use lifeboard_engine::{Cells, EndWatch, Grid, NOBODY, Outcome};
use lifeboard_protocol::PlayerId;
use lifeboard_protocol::event::{self, Ended};
use serde::{Deserialize, Serialize};

use super::job::Job;
use super::rows::{Damage, decode, encode, from_json, to_json};
use super::track::{Track, WORK_BETWEEN_CHECKPOINTS};

/// The starting cells of a board with more tiles than this are not copied, so `retry` cannot bring them back.
const MAX_DRAWING_TILES: usize = 8_192;

#[derive(Default)]
pub(crate) struct Run {
    /// The `seq` of the edit that started it, and who made that.
    pub id: u64,
    pub starter: PlayerId,
    /// What the latest run to have taken a step started from.
    pub drawing: Option<Cells>,
    /// `None` before the first step, after the ending, and on a board with sparks.
    watch: Option<EndWatch>,
    begun: bool,
    work: u64,
    pub ending: Option<Ended>,
}

#[derive(Serialize, Deserialize)]
struct StoredRun {
    id: u64,
    starter: PlayerId,
    drawing: Option<Bytes>,
    watch: Option<(u64, Vec<u64>)>,
    begun: bool,
    /// As JSON.
    ending: Option<Bytes>,
}

impl Run {
    /// Starts the count again. Returns whether that withdraws an ending.
    pub(super) fn restart(&mut self, id: u64, starter: PlayerId) -> bool {
        let had_ended = self.ending.is_some();
        *self = Self { id, starter, drawing: self.drawing.take(), ..Self::default() };
        had_ended
    }

    pub(super) fn before_step(&mut self, track: &mut Track) {
        if !std::mem::replace(&mut self.begun, true) {
            let has_sparks = track.world.has_sparks();
            let grid = &mut track.world.grid;
            self.drawing = (grid.tile_count() <= MAX_DRAWING_TILES).then(|| grid.cells());
            self.watch = (!has_sparks).then(|| EndWatch::start(grid));
        }
    }

    /// Returns the ending, if this step reached it.
    pub(super) fn after_step(&mut self, track: &mut Track, work: u64) -> Option<Ended> {
        let watch = self.watch.as_mut()?;
        self.work += work;
        let (age, shape, rule) = (watch.age() + 1, track.world.grid.shape(), track.world.grid.rule());
        let earlier = |period: u64| match &self.drawing {
            // Replaying a short run is cheaper than replaying from the last checkpoint.
            Some(drawing) if self.work < WORK_BETWEEN_CHECKPOINTS => {
                let mut grid = Grid::new(shape, rule);
                grid.paint(drawing, NOBODY);
                (period..age).for_each(|_| grid.step());
                Some(grid)
            }
            _ => {
                let (seq, back) = track.history.generations_back(period);
                (back == period)
                    .then(|| track.history.open(seq, &Job::default()).ok())?
                    .map(|world| world.grid)
            }
        };
        let ending = watch.observe(&mut track.world.grid, earlier)?;
        self.watch = None;
        let outcome = match ending.outcome {
            Outcome::Extinct => event::Outcome::Extinct,
            Outcome::Still => event::Outcome::Still,
            Outcome::Oscillating => event::Outcome::Oscillating,
        };
        Some(Ended::new(track.history.seq, outcome, ending.lifespan, ending.period))
    }

    pub(super) fn to_bytes(&self) -> Bytes {
        encode(&StoredRun {
            id: self.id,
            starter: self.starter,
            drawing: self.drawing.as_ref().map(|cells| cells.pack().into()),
            watch: self.watch.as_ref().map(|watch| (watch.age(), watch.fingerprints().collect())),
            begun: self.begun,
            ending: self.ending.as_ref().map(to_json),
        })
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, Damage> {
        let stored: StoredRun = decode(bytes)?;
        Ok(Self {
            id: stored.id,
            starter: stored.starter,
            drawing: stored
                .drawing
                .map(|cells| Cells::unpack(&cells))
                .transpose()
                .map_err(Damage::from_error)?,
            watch: stored.watch.map(|(age, fingerprints)| EndWatch::resume(age, fingerprints)),
            begun: stored.begun,
            work: if stored.begun { WORK_BETWEEN_CHECKPOINTS } else { 0 },
            ending: stored.ending.map(|ending| from_json(&ending)).transpose()?,
        })
    }
}
