//! A run: the generations from an edit until the board repeats itself.

use std::sync::Arc;

use bytes::Bytes;
use lifeboard_engine::{Cells, EndWatch, Ending, Grid, NOBODY, Outcome};
use lifeboard_protocol::PlayerId;
use lifeboard_protocol::event::{self, Ended};
use serde::{Deserialize, Serialize};

use crate::history::{BYTES_PER_LISTED_TILE, Cycle, Recorder, WORK_BETWEEN_CHECKPOINTS, World};
use crate::job::{Job, JobWork};
use crate::memory::{MemoryBudget, Purpose};
use crate::refuse::Refusable;
use crate::rows::{Damage, decode, encode, from_json, to_json};

/// The starting cells of a board with more tiles than this are not copied, so `retry` cannot bring them back.
const MAX_DRAWING_TILES: usize = 8_192;
const BYTES_PER_FINGERPRINT: usize = 48;

/// Slow work that a run needs for itself. Hand its result back with its job.
pub(crate) struct Study {
    pub job: Arc<Job>,
    pub work: JobWork<Finding>,
}

pub(crate) enum Finding {
    /// Whether the board really is as it was a period ago.
    Repeats(bool),
    Period(Option<KnownPeriod>),
}

/// The period of the cells and their owners, which holds from this generation on.
#[derive(Clone, Copy)]
pub(crate) struct KnownPeriod {
    period: u64,
    from_generation: u64,
}

#[derive(Default)]
enum Stage {
    /// No step has been taken.
    #[default]
    Fresh,
    Watching(EndWatch),
    /// The latest fingerprint was seen before. No generation may be taken until the cells have been compared.
    Proving(EndWatch, Ending),
    /// It has ended, or has sparks and never will.
    Unwatched,
}

/// The study under way. It stops when the run no longer wants it.
struct Awaited(Arc<Job>);

impl Drop for Awaited {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

#[derive(Default)]
pub(crate) struct Run {
    /// The `seq` of the edit that started it, and who made that.
    id: u64,
    starter: PlayerId,
    /// What the latest run to have taken a step started from.
    drawing: Option<Arc<Cells>>,
    stage: Stage,
    work: u64,
    ending: Option<Ended>,
    period: Option<KnownPeriod>,
    has_sought_period: bool,
    awaited: Option<Awaited>,
    unstarted: Option<Study>,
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
    pub(super) fn id(&self) -> u64 {
        self.id
    }

    pub(super) fn starter(&self) -> PlayerId {
        self.starter
    }

    pub(super) fn drawing(&self) -> Option<&Cells> {
        self.drawing.as_deref()
    }

    pub(super) fn ending(&self) -> Option<&Ended> {
        self.ending.as_ref()
    }

    pub(super) fn set_ending(&mut self, ended: Ended) {
        self.ending = Some(ended);
    }

    pub(super) fn is_proving(&self) -> bool {
        matches!(self.stage, Stage::Proving(..))
    }

    fn watch(&self) -> Option<&EndWatch> {
        match &self.stage {
            Stage::Watching(watch) | Stage::Proving(watch, _) => Some(watch),
            Stage::Fresh | Stage::Unwatched => None,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let fingerprints = self.watch().map_or(0, |watch| watch.age().min(EndWatch::MAX_PERIOD) as usize);
        fingerprints * BYTES_PER_FINGERPRINT
            + self.drawing().map_or(0, Cells::tile_count) * BYTES_PER_LISTED_TILE
    }

    /// Starts the count again. Returns whether that withdraws an ending.
    pub(super) fn restart(&mut self, id: u64, starter: PlayerId) -> bool {
        let had_ended = self.ending.is_some();
        *self = Self { id, starter, drawing: self.drawing.take(), ..Self::default() };
        had_ended
    }

    pub(super) fn before_step(&mut self, recorder: &mut Recorder) {
        if matches!(self.stage, Stage::Fresh) {
            let has_sparks = recorder.world().has_sparks();
            let grid = recorder.grid_mut();
            self.drawing = (grid.tile_count() <= MAX_DRAWING_TILES).then(|| Arc::new(grid.cells()));
            self.stage = if has_sparks { Stage::Unwatched } else { Stage::Watching(EndWatch::start(grid)) };
        }
    }

    /// Returns the ending, if this step reached one that needs no proof.
    pub(super) fn after_step(
        &mut self,
        recorder: &mut Recorder,
        work: u64,
        budget: &Arc<MemoryBudget>,
    ) -> Option<Ended> {
        let Stage::Watching(watch) = &mut self.stage else { return None };
        self.work += work;
        let ending = watch.nominate(recorder.grid_mut())?;
        if ending.outcome == Outcome::Extinct {
            return Some(self.end(ending, recorder));
        }
        self.start_proving(ending, recorder, budget);
        None
    }

    /// For a run that was loaded: it may have been saved in the middle of a proof.
    pub(super) fn resume_proof(&mut self, recorder: &Recorder, budget: &Arc<MemoryBudget>) {
        if let Some(ending) = self.watch().and_then(EndWatch::last_nomination) {
            self.start_proving(ending, recorder, budget);
        }
    }

    fn start_proving(&mut self, ending: Ending, recorder: &Recorder, budget: &Arc<MemoryBudget>) {
        if let Stage::Watching(watch) = std::mem::take(&mut self.stage) {
            self.stage = Stage::Proving(watch, ending);
        }
        let period = ending.period;
        match self.drawing.clone() {
            // Replaying a short run is cheaper than replaying from the last checkpoint.
            Some(drawing) if self.work < WORK_BETWEEN_CHECKPOINTS => {
                let mut grid = World::empty(&recorder.world().physics(), 0).grid;
                let bytes = recorder.world().grid.memory().max(drawing.tile_count() * Grid::BYTES_PER_TILE);
                self.order(budget, move |job| {
                    let _claim = job.claim(bytes)?;
                    grid.paint(&drawing, NOBODY);
                    step(&mut grid, ending.lifespan, job)?;
                    repeats(&mut grid, period, job)
                });
            }
            _ => {
                // If history no longer reaches back a period, the next one is compared instead.
                let history = recorder.history();
                let (earlier, back) = history.generations_back(period);
                let route = history.route(if back == period { earlier } else { history.seq() });
                self.order(budget, move |job| {
                    let mut earlier = route?.replay(job)?;
                    repeats(&mut earlier.world.grid, period, job)
                });
            }
        }
    }

    fn order(
        &mut self,
        budget: &Arc<MemoryBudget>,
        work: impl FnOnce(&Job) -> Refusable<Finding> + Send + 'static,
    ) {
        let job = Job::new(budget, Purpose::Editing);
        self.awaited = Some(Awaited(Arc::clone(&job)));
        self.unstarted = Some(Study { job, work: Box::new(work) });
    }

    pub(super) fn take_study(&mut self) -> Option<Study> {
        self.unstarted.take()
    }

    /// Takes in a study's result, unless the run has started again since. Returns the ending, if it proves one.
    pub(super) fn learn(
        &mut self,
        job: &Arc<Job>,
        finding: Refusable<Finding>,
        recorder: &mut Recorder,
    ) -> Option<Ended> {
        self.awaited.take_if(|awaited| Arc::ptr_eq(&awaited.0, job))?;
        match (finding, std::mem::replace(&mut self.stage, Stage::Unwatched)) {
            (Ok(Finding::Period(period)), _) => self.period = period,
            (Ok(Finding::Repeats(true)), Stage::Proving(_, ending)) => {
                return Some(self.end(ending, recorder));
            }
            (Ok(Finding::Repeats(false)), Stage::Proving(watch, _)) => self.stage = Stage::Watching(watch),
            // There is no memory for a proof. Trying again would hold up every generation, so this run has no end.
            _ => recorder.grid_mut().forget_fingerprint(),
        }
        None
    }

    fn end(&mut self, ending: Ending, recorder: &mut Recorder) -> Ended {
        self.stage = Stage::Unwatched;
        recorder.grid_mut().forget_fingerprint();
        let outcome = match ending.outcome {
            Outcome::Extinct => event::Outcome::Extinct,
            Outcome::Still => event::Outcome::Still,
            Outcome::Oscillating => event::Outcome::Oscillating,
        };
        Ended::new(recorder.history().seq(), outcome, ending.lifespan, ending.period)
    }

    /// The period by which generations can be skipped from this one on.
    pub(super) fn period(&self, generation: u64) -> Option<u64> {
        self.period.filter(|known| generation >= known.from_generation).map(|known| known.period)
    }

    /// Starts looking for [`Self::period`], once, if the run has ended.
    pub(super) fn seek_period(&mut self, world: &World, budget: &Arc<MemoryBudget>) {
        let Some(period) = self.ending.as_ref().map(|ended| ended.period).filter(|period| *period > 0) else {
            return;
        };
        if std::mem::replace(&mut self.has_sought_period, true) {
            return;
        }
        let generation = world.generation;
        let known = move |cycle: Cycle| KnownPeriod {
            period: cycle.period,
            from_generation: generation + cycle.lead,
        };
        self.period = Cycle::at_a_glance(&world.grid, period).map(known);
        let mut claim = budget.claim(Purpose::Editing);
        if self.period.is_none() && claim.resize(world.grid.memory()).is_ok() {
            let grid = world.grid.clone();
            self.order(budget, move |job| {
                let _claim = claim;
                Ok(Finding::Period(Cycle::search(grid, period, job)?.map(known)))
            });
        }
    }

    pub(super) fn to_bytes(&self) -> Bytes {
        encode(&StoredRun {
            id: self.id,
            starter: self.starter,
            drawing: self.drawing().map(|cells| cells.pack().into()),
            watch: self.watch().map(|watch| (watch.age(), watch.fingerprints().collect())),
            begun: !matches!(self.stage, Stage::Fresh),
            ending: self.ending.as_ref().map(to_json),
        })
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, Damage> {
        let stored: StoredRun = decode(bytes)?;
        let drawing =
            stored.drawing.map(|cells| Cells::unpack(&cells)).transpose().map_err(Damage::from_error)?;
        Ok(Self {
            id: stored.id,
            starter: stored.starter,
            drawing: drawing.map(Arc::new),
            stage: match stored.watch {
                Some((age, fingerprints)) => Stage::Watching(EndWatch::resume(age, fingerprints)),
                None if stored.begun => Stage::Unwatched,
                None => Stage::Fresh,
            },
            work: if stored.begun { WORK_BETWEEN_CHECKPOINTS } else { 0 },
            ending: stored.ending.map(|ending| from_json(&ending)).transpose()?,
            ..Self::default()
        })
    }
}

fn step(grid: &mut Grid, generations: u64, job: &Job) -> Refusable<()> {
    for _ in 0..generations {
        job.check()?;
        grid.step();
    }
    Ok(())
}

/// Whether a board's cells come back after `period` generations.
fn repeats(grid: &mut Grid, period: u64, job: &Job) -> Refusable<Finding> {
    let _claim = job.claim(grid.tile_count() * BYTES_PER_LISTED_TILE)?;
    let before = grid.cells();
    step(grid, period, job)?;
    let is_same = grid.tiles().all(|tile| before.tile(tile.key()) == Some(tile.rows()));
    Ok(Finding::Repeats(is_same && grid.population() == before.population()))
}
