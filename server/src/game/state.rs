//! The game itself: a recorded world, its settings and its run.

use lifeboard_engine::{Grid, on_all_cores};
use lifeboard_protocol::event::{Ended, NewRun, Notes, Notice, SettingsChanged, Spark};
use lifeboard_protocol::reply::{Record, Undone};
use lifeboard_protocol::{Event, MAX_INTEGER, OnEnd, PlayerId, Settings};

use super::check;
use super::footprint::{BoardLimits, Footprint, Usage};
use super::graph::Graph;
use super::records::Records;
use super::run::{Finding, Run, Study};
use crate::area::{area_of, rect_of};
use crate::history::{
    Edit, Entry, History, MemoryNeed, Outcome, Past, Physics, PlayChange, PlaySettings, Recorder, Scope,
    World, tile_count_of,
};
use crate::job::Job;
use crate::memory::Purpose;
use crate::refuse::Refusable;
use crate::rows::{Batch, Table};

/// The graph gets a sample after this much work per tile, so counting cells stays a small share of the time.
const WORK_PER_TILE_BETWEEN_SAMPLES: u64 = 24;
/// A board of more tiles than this counts its cells as it steps. Then a look at part of a past moment finds the
/// population in the graph, and need not replay the whole board for it.
const TILES_WORTH_COUNTING: usize = 6_000;
/// A fill of this many tiles is stored with the run, so that a restart need not replay what it overwrote.
const TILES_WORTH_NOT_REPLAYING: usize = 256;
/// Fewer generations than this are stepped through even if their period is known.
const GENERATIONS_WORTH_SKIPPING: u64 = 64;
/// Skipped generations have a moment each, unless there are more than this or `seq` is past this. Then they are a leap.
pub(crate) const MAX_NUMBERED_GENERATIONS: u64 = 1 << 27;
const MAX_SEQ_FOR_NUMBERING: u64 = 1 << 50;
/// History that is short of memory stops growing, but is not thinned below this.
const LEAST_HISTORY_BYTES: usize = 1 << 20;

/// Who sent a command.
#[derive(Clone, Copy)]
pub(crate) struct Author {
    pub player: PlayerId,
    pub is_host: bool,
    /// The command's `type`, for the journal.
    pub kind: &'static str,
    /// A fresh random number, for a seed that the command leaves out.
    pub spare_seed: u64,
}

impl Author {
    pub(super) fn seed(self, wanted: Option<u64>) -> Refusable<u64> {
        check::seed(wanted.unwrap_or(self.spare_seed & MAX_INTEGER))
    }
}

/// How far [`Game::advance`] may go.
#[derive(Clone, Copy)]
pub(crate) struct Slice {
    /// `u64::MAX` is as many as there is time for, which is nothing to skip to.
    pub generations: u64,
    /// How far `seq` may rise.
    pub moments: u64,
    /// In tile-generations. One generation is always taken.
    pub work: u64,
    /// Whether generations come slowly enough to report each one's spark and notes.
    pub audible: bool,
}

/// What a game has besides its world and settings, as it is stored.
#[derive(Default)]
pub(super) struct Progress {
    pub run: Run,
    pub graph: Graph,
    pub records: Records,
}

pub(crate) struct Game {
    recorder: Recorder,
    settings: Settings,
    progress: Progress,
    footprint: Footprint,
    events: Vec<Event>,
    /// The changed rows that are not the recorder's.
    unsaved: Batch,
    /// An edit has replaced the board since the run was last stored.
    was_overwritten: bool,
    /// The board has paused itself, so any `step` must stop too.
    has_halted: bool,
}

impl Game {
    pub(super) fn new(
        recorder: Recorder,
        mut settings: Settings,
        progress: Progress,
        footprint: Footprint,
    ) -> Self {
        fit_settings(&mut settings, recorder.world());
        let (events, unsaved) = Default::default();
        Self {
            recorder,
            settings,
            progress,
            footprint,
            events,
            unsaved,
            was_overwritten: false,
            has_halted: false,
        }
    }

    pub(crate) fn seq(&self) -> u64 {
        self.history().seq()
    }

    pub(crate) fn generation(&self) -> u64 {
        self.world().generation
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.world().grid
    }

    pub(crate) fn world(&self) -> &World {
        self.recorder.world()
    }

    pub(super) fn history(&self) -> &History {
        self.recorder.history()
    }

    pub(super) fn recorder_mut(&mut self) -> &mut Recorder {
        &mut self.recorder
    }

    pub(super) fn progress(&self) -> &Progress {
        &self.progress
    }

    pub(crate) fn limits(&self) -> &BoardLimits {
        self.footprint.limits()
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn ending(&self) -> Option<&Ended> {
        self.progress.run.ending()
    }

    /// Whether generations must wait for a [`Study`].
    pub(crate) fn is_proving(&self) -> bool {
        self.progress.run.is_proving()
    }

    /// Whether generations cost next to nothing, because the period is known.
    pub(crate) fn is_settled(&self) -> bool {
        self.progress.run.period(self.generation()).is_some()
    }

    pub(crate) fn records(&self, name_of: impl Fn(PlayerId) -> String) -> Vec<Record> {
        self.progress.records.list(self.grid(), name_of)
    }

    pub(crate) fn record_holders(&self) -> impl Iterator<Item = PlayerId> {
        self.progress.records.holders()
    }

    /// The events for everyone, in order.
    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub(crate) fn take_halt(&mut self) -> bool {
        std::mem::take(&mut self.has_halted)
    }

    pub(crate) fn take_study(&mut self) -> Option<Study> {
        self.progress.run.take_study()
    }

    /// The rows that have changed, and whether the run must be stored with them: a restart replays from the stored
    /// run, so that must not lie before a checkpoint, or before cells that were overwritten.
    pub(super) fn take_unsaved(&mut self) -> (Batch, bool) {
        self.unsaved.merge(self.recorder.take_unsaved());
        let has_checkpoint = self.unsaved.rows().any(|(table, ..)| table == Table::Checkpoints);
        (std::mem::take(&mut self.unsaved), std::mem::take(&mut self.was_overwritten) || has_checkpoint)
    }

    /// For a server that keeps nothing.
    pub(crate) fn forget_unsaved(&mut self) {
        self.take_unsaved();
    }

    pub(crate) fn set_running(&mut self, running: bool) {
        self.change_settings(|settings| settings.running = running);
    }

    /// For those that are not physics.
    pub(super) fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings.clone();
        change(&mut settings);
        fit_settings(&mut settings, self.world());
        self.adopt(settings);
    }

    fn adopt(&mut self, settings: Settings) {
        if settings != self.settings {
            self.settings = settings.clone();
            self.events.push(Event::Settings(SettingsChanged::new(settings)));
        }
    }

    /// Makes an edit and changes other settings with it, so that one event and one undo cover both.
    pub(super) fn commit(
        &mut self,
        author: Author,
        edit: Edit,
        past: Past,
        also: impl FnOnce(&mut Settings),
    ) -> Refusable<Option<Undone>> {
        let Outcome { effect, mut world, undone } =
            past.against(&edit, author.player, self.world(), self.history());
        let entry = Entry { player: author.player, ..Entry::note(self.seq() + 1, author.kind, edit, effect) };
        let need = match &mut world {
            Some(replayed) => {
                // The board's own claim takes over from the job's.
                replayed.claim.force(0);
                MemoryNeed { after: replayed.world.grid.memory(), peak: replayed.world.grid.memory() }
            }
            None => self.world().memory_for(&entry, &Scope::Whole),
        };
        if world.is_none() && need.after > self.grid().memory() {
            self.limits().check_cells(need.after)?;
        }
        self.footprint.admit(self.usage(), &need, entry.bytes())?;
        self.sample_if_counted();

        let mut settings = self.settings.clone();
        let undone_play = match entry.edit {
            Edit::Reverse { of, .. } => self.history().entry(of).and_then(|undone| undone.play.clone()),
            _ => None,
        };
        if let Some(play) = &undone_play {
            play.undo(&mut settings, entry.overwrites());
        }
        also(&mut settings);
        // Whether the board ran is noted for another game even if that does not change, for its undo to put back.
        let is_another_game =
            matches!(&entry.edit, Edit::Start { physics, .. } if Physics::changes_game(physics));
        let before = PlaySettings::of(&self.settings);
        let entry = self.recorder.commit(entry, world, author.is_host, |world| {
            fit_settings(&mut settings, world);
            let after = PlaySettings::of(&settings);
            (after != before || is_another_game || undone_play.is_some())
                .then_some(PlayChange { before, after })
        });
        self.note_entry(&entry);
        self.adopt(settings);
        // The edit was admitted. Only running needs more room than that.
        drop(self.settle_memory());
        Ok(undone)
    }

    pub(super) fn note_entry(&mut self, entry: &Entry) {
        let wiped_tiles: usize = entry.wipes().0.iter().map(|area| tile_count_of(rect_of(*area))).sum();
        self.was_overwritten |= entry.overwrites() || wiped_tiles >= TILES_WORTH_NOT_REPLAYING;
        if entry.edit.starts_a_run() && self.progress.run.restart(entry.seq, entry.player) {
            self.events.push(Event::NewRun(NewRun::new(entry.seq)));
        }
    }

    pub(super) fn sample_graph(&mut self) {
        let world = self.recorder.world();
        self.progress.graph.sample(self.recorder.history(), world.generation, world.grid.population());
    }

    pub(super) fn sample_if_counted(&mut self) {
        if self.grid().known_population().is_some() {
            self.sample_graph();
        }
    }

    fn usage(&self) -> Usage {
        let other = self.history().bytes() + self.progress.run.bytes() + self.progress.records.bytes();
        Usage { cells: self.grid().memory(), other }
    }

    /// For a game that has just been loaded.
    pub(super) fn claim_memory(&mut self) -> Refusable<()> {
        self.footprint.admit_as_it_is(self.usage())?;
        drop(self.footprint.settle(self.usage()));
        Ok(())
    }

    fn settle_memory(&mut self) -> Refusable<()> {
        if self.footprint.settle(self.usage()).is_ok() {
            return Ok(());
        }
        let bytes = self.history().bytes();
        self.recorder.keep_history_within((bytes - bytes / 16).max(LEAST_HISTORY_BYTES));
        self.footprint.settle(self.usage())
    }

    fn check_memory(&mut self) -> Refusable<()> {
        self.limits().check_cells(self.grid().memory())?;
        self.settle_memory()
    }

    /// Only cells that live count, so a board that outgrew its memory runs again once enough is erased.
    pub(crate) fn check_room_to_run(&mut self) -> Refusable<()> {
        if self.generation() >= MAX_INTEGER {
            return Err(refusal!(TooLarge, "it has reached generation 2^53 - 1, which is the last"));
        }
        if self.check_memory().is_err() {
            let live_bytes = self.grid().tiles().count() * Grid::BYTES_PER_TILE;
            let mut copy = self.limits().memory.claim(Purpose::Editing);
            if live_bytes <= self.limits().cell_bytes && copy.resize(live_bytes).is_ok() {
                self.recorder.grid_mut().shrink();
            }
        }
        self.check_memory()
    }

    /// Takes up to a slice of generations, and returns how many.
    pub(crate) fn advance(&mut self, slice: Slice) -> u64 {
        if self.grid().is_busy() {
            on_all_cores(|| self.advance_here(slice))
        } else {
            self.advance_here(slice)
        }
    }

    fn advance_here(&mut self, slice: Slice) -> u64 {
        let last_seq = self.seq().saturating_add(slice.moments);
        let (mut taken, mut work, mut next_sample, mut last_spark) = (0, 0, 0, None);
        let may_skip = !slice.audible && slice.generations < u64::MAX;
        while taken < slice.generations && work < slice.work && self.seq() < last_seq {
            if work >= next_sample {
                self.sample_graph();
                next_sample = work + WORK_PER_TILE_BETWEEN_SAMPLES * (self.grid().tile_count() as u64 + 1);
                if let Err(refusal) = self.check_room_to_run() {
                    self.halt(Some(format!("The board paused itself: {refusal}.")));
                    break;
                }
            }
            if may_skip && let skipped @ 1.. = self.skip(slice.generations - taken, last_seq - self.seq()) {
                taken += skipped;
                next_sample = work;
                continue;
            }
            let (step_work, spark) = self.step();
            taken += 1;
            work += step_work;
            last_spark = spark.or(last_spark);
            if slice.audible {
                self.events.extend(last_spark.take().into_iter().chain(self.notes()));
            }
            if self.has_halted || self.is_proving() {
                break;
            } else if self.generation() >= MAX_INTEGER || self.grid().memory() > self.limits().cell_bytes {
                next_sample = work;
            }
        }
        self.events.extend(last_spark);
        taken
    }

    /// Passes over whole periods, if they are known, and returns how many generations that took.
    fn skip(&mut self, generations: u64, moments: u64) -> u64 {
        self.progress.run.seek_period(self.recorder.world(), &self.footprint.limits().memory);
        let period = self.progress.run.period(self.generation());
        let Some(period) = period.filter(|_| generations >= GENERATIONS_WORTH_SKIPPING) else { return 0 };
        let generations = generations.min(MAX_INTEGER.saturating_sub(self.generation()));
        if generations > MAX_NUMBERED_GENERATIONS || self.seq() > MAX_SEQ_FOR_NUMBERING {
            self.recorder.leap(period, generations)
        } else {
            self.recorder.skip(period, generations.min(moments))
        }
    }

    /// Takes one generation. Returns the work that took, and its spark.
    pub(super) fn step(&mut self) -> (u64, Option<Event>) {
        self.sample_if_counted();
        self.progress.run.before_step(&mut self.recorder);
        let is_large = self.grid().tile_count() > TILES_WORTH_COUNTING;
        self.recorder.grid_mut().count_while_stepping(is_large);
        let stepped = self.recorder.step();
        let budget = &self.footprint.limits().memory;
        if let Some(ended) = self.progress.run.after_step(&mut self.recorder, stepped.work, budget) {
            self.end(ended);
        }
        (stepped.work, stepped.spark.map(|(x, y)| Event::Spark(Spark::new(self.generation(), x, y))))
    }

    /// Takes in the result of a [`Study`].
    pub(crate) fn learn(&mut self, job: &std::sync::Arc<Job>, finding: Refusable<Finding>) {
        if let Some(ended) = self.progress.run.learn(job, finding, &mut self.recorder) {
            self.end(ended);
        }
    }

    pub(super) fn resume_proof(&mut self) {
        self.progress.run.resume_proof(&self.recorder, &self.footprint.limits().memory);
    }

    fn end(&mut self, mut ended: Ended) {
        let Progress { run, records, .. } = &mut self.progress;
        ended.rank = records.enter(run, &ended, &self.recorder.world().grid, &mut self.unsaved);
        run.set_ending(ended.clone());
        self.events.push(Event::Ended(ended));
        if self.settings.on_end == OnEnd::Pause {
            self.halt(None);
        }
    }

    fn halt(&mut self, notice: Option<String>) {
        self.events.extend(notice.map(|message| Event::Notice(Notice::new(message))));
        self.has_halted = true;
        self.set_running(false);
    }

    fn notes(&self) -> Option<Event> {
        let (area, column) = (self.settings.sequencer?, self.settings.sequencer_column(self.generation())?);
        let sounds =
            |row: &u32| self.grid().get(area.x + i64::from(column), area.y + i64::from(*row)).is_some();
        Some(Event::Notes(Notes::new(self.generation(), column, (0..area.h as u32).filter(sounds).collect())))
    }

    /// Frees the cells and the history of a game that is about to be replaced by what is stored.
    pub(crate) fn discard(&mut self) {
        self.recorder.discard();
        self.progress.run.restart(self.recorder.history().seq(), 0);
        drop(self.footprint.settle(self.usage()));
    }
}

/// Brings settings into line with the world.
fn fit_settings(settings: &mut Settings, world: &World) {
    world.describe(settings);
    let on_board = settings.sequencer.map(|area| rect_of(area).intersection(world.grid.shape().rect()));
    settings.sequencer = on_board.filter(|area| !area.is_empty()).map(area_of);
}
