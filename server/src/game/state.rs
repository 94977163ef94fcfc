//! The game itself: a recorded world, its settings and its run.

use std::sync::Arc;

use lifeboard_engine::{Grid, on_all_cores};
use lifeboard_protocol::event::{Ended, NewRun, Notes, Notice, SettingsChanged, Spark};
use lifeboard_protocol::reply::{Record, Undone};
use lifeboard_protocol::{Event, MAX_INTEGER, MAX_PLANE_GENERATION, OnEnd, PlayerId, Refusal, Settings};

use super::check;
use super::edge_watch::EdgeWatch;
use super::footprint::{BoardLimits, Footprint, Usage};
use super::graph::Graph;
use super::leaps::{Leaps, QUICKLY_EXPANDED_TILES};
use super::lookout::Occasion;
use super::records::Records;
use super::run::Run;
use super::slice::{MAX_NUMBERED_GENERATIONS, Slice};
use super::study::{Finding, Study};
use crate::area::{area_of, rect_of};
use crate::history::{
    Edit, Effect, Entry, History, Leapt, Life, MemoryNeed, Outcome, Past, Physics, PlayChange, PlaySettings,
    Recorder, Scope, World,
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
/// Past this `seq`, skipped generations no longer have a moment each.
const MAX_SEQ_FOR_NUMBERING: u64 = 1 << 50;
/// History that is short of memory stops growing, but is not thinned below this.
const LEAST_HISTORY_BYTES: usize = 1 << 20;

const LEAP_LOSES_COLOURS: &str = "A leap cannot keep several players' colours apart, so the cells are now nobody's. Rewinding brings them back.";
const TOO_VAST_FOR_COLOURS: &str =
    "This pattern is too vast to have several owners, so colours were turned off.";
const REACHED_THE_EDGE: &str = "The pattern has reached the edge of the board. From here on it may not do what it would on a board with no edges.";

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
    leaps: Leaps,
    edge_watch: EdgeWatch,
    events: Vec<Event>,
    /// For whoever caused it, beside the notice that everyone gets.
    warning: Option<&'static str>,
    /// The changed rows that are not the recorder's.
    unsaved: Batch,
    /// An edit has replaced the board, or a plane's run has ended, since the run was last stored.
    must_store_run: bool,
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
        let (leaps, edge_watch, events, warning, unsaved) = Default::default();
        Self {
            recorder,
            settings,
            progress,
            footprint,
            leaps,
            edge_watch,
            events,
            warning,
            unsaved,
            must_store_run: false,
            has_halted: false,
        }
    }

    pub(crate) fn seq(&self) -> u64 {
        self.history().seq()
    }

    pub(crate) fn generation(&self) -> u64 {
        self.world().generation
    }

    pub(crate) fn life(&self) -> &Life {
        &self.world().life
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

    /// Whether a leap is being worked out. [`Self::advance`] takes it once it is.
    pub(crate) fn is_leaping(&self) -> bool {
        self.leaps.is_leaping()
    }

    /// Whether generations cost next to nothing, because the period is known or the tree has only ships to move.
    pub(crate) fn is_settled(&self) -> bool {
        self.progress.run.period(self.generation()).is_some()
            || self.ending().is_some() && self.life().tree().is_some()
    }

    pub(crate) fn records(&self, name_of: impl Fn(PlayerId) -> String) -> Vec<Record> {
        self.progress.records.list(self.life(), name_of)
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
        self.progress.run.take_study().or_else(|| self.leaps.take_study())
    }

    pub(crate) fn take_warning(&mut self) -> Option<&'static str> {
        self.warning.take()
    }

    fn warn(&mut self, warning: &'static str) {
        self.events.push(Event::Notice(Notice::new(warning.into())));
        self.warning = Some(warning);
    }

    /// For a pattern that was not made for this board's edges.
    pub(super) fn watch_the_edge(&mut self) {
        self.edge_watch = EdgeWatch::watching();
    }

    /// The rows that have changed, and whether the run must be stored with them: a restart replays from the stored
    /// run, so that must not lie before a checkpoint, or before cells that were overwritten.
    pub(super) fn take_unsaved(&mut self) -> (Batch, bool) {
        self.unsaved.merge(self.recorder.take_unsaved());
        let has_checkpoint = self.unsaved.rows().any(|(table, ..)| table == Table::Checkpoints);
        (std::mem::take(&mut self.unsaved), std::mem::take(&mut self.must_store_run) || has_checkpoint)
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
        let by_author = |edit, effect, seq| Entry {
            player: author.player,
            ..Entry::note(seq, author.kind, edit, effect)
        };
        let no_colours = Physics { colours: Some(false), ..Physics::default() };
        let mut entry = by_author(edit, effect, self.seq() + 1);
        let ends_colours =
            self.world().gains_an_owner(&entry) && self.life().tile_count() > QUICKLY_EXPANDED_TILES;
        let need = match &mut world {
            Some(replayed) => {
                // The board's own claim takes over from the job's.
                replayed.claim.force(0);
                MemoryNeed { after: replayed.world.life.memory(), peak: replayed.world.life.memory() }
            }
            None if ends_colours => {
                let mut colourless = self.world().clone();
                colourless.configure(&no_colours);
                colourless.memory_for(&entry, &Scope::Whole)
            }
            None => self.world().memory_for(&entry, &Scope::Whole),
        };
        if world.is_none() && need.after > self.life().memory() {
            self.limits().check_cells(need.after)?;
        }
        self.footprint.admit(self.usage(), &need, entry.bytes())?;
        self.sample_if_counted();
        self.recorder.checkpoint_after_leaps();
        if ends_colours {
            let configure = by_author(Edit::Configure(no_colours), Effect::AsWritten, entry.seq);
            self.recorder.commit(configure, None, author.is_host, |_| None);
            self.warn(TOO_VAST_FOR_COLOURS);
            entry.seq += 1;
        }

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
            entry.edit.starts_at().is_some() && entry.physics().is_some_and(Physics::changes_game);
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
        let wiped_tiles =
            entry.wipes().0.iter().map(|area| rect_of(*area).tile_count()).fold(0, usize::saturating_add);
        self.edge_watch.note_edit();
        if entry.edit.starts_at().is_some() {
            self.edge_watch = EdgeWatch::default();
        }
        if entry.overwrites() {
            self.leaps.note_new_board();
        }
        self.must_store_run |= entry.overwrites() || wiped_tiles >= TILES_WORTH_NOT_REPLAYING;
        if entry.edit.starts_a_run() && self.progress.run.restart(entry.seq, entry.player) {
            self.events.push(Event::NewRun(NewRun::new(entry.seq)));
        }
    }

    pub(super) fn sample_graph(&mut self) {
        let world = self.recorder.world();
        self.progress.graph.sample(self.recorder.history(), world.generation, world.life.population());
    }

    pub(super) fn sample_if_counted(&mut self) {
        if self.life().known_population().is_some() {
            self.sample_graph();
        }
    }

    fn usage(&self) -> Usage {
        let other = self.history().bytes() + self.progress.run.bytes() + self.progress.records.bytes();
        Usage { cells: self.life().memory(), other }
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
        self.limits().check_cells(self.life().memory())?;
        self.settle_memory()
    }

    pub(crate) fn last_generation(&self) -> u64 {
        if self.life().space().is_plane() { MAX_PLANE_GENERATION } else { MAX_INTEGER }
    }

    /// Only cells that live count, so a board that outgrew its memory runs again once enough is erased.
    pub(crate) fn check_room_to_run(&mut self) -> Refusable<()> {
        if self.generation() >= self.last_generation() {
            let last = if self.life().space().is_plane() { "2^50" } else { "2^53 - 1" };
            return Err(refusal!(TooLarge, "it has reached generation {last}, which is the last"));
        }
        if self.world().has_sparks() {
            let too_vast = |refusal| refusal!(TooLarge, "a board with sparks does not leap, and {refusal}");
            self.expand().map_err(too_vast)?;
        }
        if self.check_memory().is_err()
            && let Some(grid) = self.life().grid()
        {
            let live_bytes = grid.tiles().count() * Grid::BYTES_PER_TILE;
            let mut copy = self.limits().memory.claim(Purpose::Editing);
            if live_bytes <= self.limits().cell_bytes && copy.resize(live_bytes).is_ok() {
                self.recorder.grid_mut().shrink();
            }
        }
        self.check_memory()
    }

    /// Makes a tree into tiles, if there is room.
    fn expand(&mut self) -> Refusable<()> {
        if self.life().tree().is_some() {
            let bytes = self.life().memory_as_tiles();
            self.limits().check_cells(bytes)?;
            self.footprint.admit(
                self.usage(),
                &MemoryNeed { after: bytes, peak: bytes + self.life().memory() },
                0,
            )?;
            self.recorder.checkpoint_after_leaps();
            self.recorder.grid_mut();
        }
        Ok(())
    }

    /// Takes up to a slice of generations, and returns how many. `None` means that it has begun a leap.
    pub(crate) fn advance(&mut self, slice: Slice) -> Option<u64> {
        if !self.life().space().is_plane() {
            return Some(self.advance_on_tiles(slice).0);
        }
        let pauses_at_end = self.settings.on_end == OnEnd::Pause;
        let (taken, work) = self.advance_on_plane(slice, pauses_at_end).unwrap_or_else(|refusal| {
            self.halt_because(&refusal);
            Some((0, 0))
        })?;
        let ends_a_step = slice.step.is_some() && taken == slice.generations;
        let is_running_slowly = slice.step.is_none() && slice.audible;
        let occasion = Occasion { work, ends_a_step, is_running_slowly, pauses_at_end };
        if let Some(ended) =
            self.progress.run.look_out(&self.recorder, occasion, &self.footprint.limits().memory)
        {
            self.end(ended);
        }
        Some(taken)
    }

    /// Returns the generations taken and their work, unless it has begun a leap.
    fn advance_on_plane(&mut self, mut slice: Slice, pauses_at_end: bool) -> Refusable<Option<(u64, u64)>> {
        self.check_room_to_run()?;
        self.progress.run.before_step(&mut self.recorder);
        if let Some(most) =
            self.progress.run.generations_to_next_look(self.generation()).filter(|_| pauses_at_end)
        {
            slice.generations = slice.generations.min(most);
        }
        let (seq, budget) = (self.seq(), Arc::clone(&self.limits().memory));
        let failure = match self.leaps.take_leapt(self.recorder.world(), seq, slice) {
            Some(Ok(leapt)) => return Ok(Some(self.land(leapt, slice))),
            other => other.and_then(Result::err),
        };
        // A known period is quicker still, gives each generation a moment, and keeps the colours.
        let can_skip = self.life().grid().is_some()
            && self.progress.run.period(self.generation()).is_some()
            && (slice.generations <= MAX_NUMBERED_GENERATIONS || self.life().sole_owner().is_none());
        let can_leap = failure.is_none() && self.world().can_leap() && !can_skip;
        if can_leap && self.leaps.is_worthwhile(self.world(), slice) {
            match self.leaps.order(self.recorder.world(), seq, slice, &budget) {
                Ok(()) => return Ok(None),
                Err(_) => self.leaps.note_failure(),
            }
        }
        match self.expand() {
            Ok(()) => {}
            Err(_) if can_leap => {
                return self.leaps.order(self.recorder.world(), seq, slice, &budget).map(|()| None);
            }
            Err(refusal) => return Err(failure.unwrap_or(refusal)),
        }
        let (taken, work) = self.advance_on_tiles(slice);
        self.leaps.note_tiles(taken, work, self.life().tile_count());
        Ok(Some((taken, work)))
    }

    fn land(&mut self, leapt: Leapt, slice: Slice) -> (u64, u64) {
        if self.life().sole_owner().is_none() {
            self.warn(LEAP_LOSES_COLOURS);
        }
        let (generations, work) = (leapt.generations, leapt.work);
        self.add_leap(leapt);
        self.events.extend(self.notes().filter(|_| slice.audible && generations == 1));
        // The next leap asks again, and pauses the board if there is still no room.
        drop(self.settle_memory());
        (generations, work)
    }

    pub(super) fn add_leap(&mut self, leapt: Leapt) {
        self.sample_graph();
        self.progress.run.before_step(&mut self.recorder);
        self.recorder.land(leapt);
        self.sample_graph();
    }

    /// Call when it has stopped running or stepping.
    pub(crate) fn come_to_rest(&mut self) {
        self.recorder.checkpoint_after_leaps();
        self.leaps.rest();
    }

    /// Returns the generations taken, and their work.
    fn advance_on_tiles(&mut self, slice: Slice) -> (u64, u64) {
        if self.life().grid().is_some_and(Grid::is_busy) {
            on_all_cores(|| self.advance_here(slice))
        } else {
            self.advance_here(slice)
        }
    }

    fn advance_here(&mut self, slice: Slice) -> (u64, u64) {
        let last_seq = self.seq().saturating_add(slice.moments);
        let (mut taken, mut work, mut next_sample, mut last_spark) = (0, 0, 0, None);
        let may_skip = !slice.audible && slice.generations < u64::MAX;
        while taken < slice.generations && work < slice.work && self.seq() < last_seq {
            if work >= next_sample {
                self.sample_graph();
                next_sample = work + WORK_PER_TILE_BETWEEN_SAMPLES * (self.life().tile_count() as u64 + 1);
                if let Err(refusal) = self.check_room_to_run() {
                    self.halt_because(&refusal);
                    break;
                }
            }
            if may_skip && let skipped @ 1.. = self.skip(slice.generations - taken, last_seq - self.seq()) {
                taken += skipped;
                next_sample = work;
                continue;
            }
            let (step_work, spark) = self.step();
            if self.recorder.world().life.grid().is_some_and(|grid| self.edge_watch.has_just_reached(grid)) {
                self.events.push(Event::Notice(Notice::new(REACHED_THE_EDGE.into())));
            }
            taken += 1;
            work += step_work;
            last_spark = spark.or(last_spark);
            if slice.audible {
                self.events.extend(last_spark.take().into_iter().chain(self.notes()));
            }
            if self.has_halted || self.is_proving() {
                break;
            } else if self.generation() >= self.last_generation()
                || self.life().memory() > self.limits().cell_bytes
            {
                next_sample = work;
            }
        }
        self.events.extend(last_spark);
        (taken, work)
    }

    /// Passes over whole periods, if they are known, and returns how many generations that took.
    fn skip(&mut self, generations: u64, moments: u64) -> u64 {
        self.progress.run.seek_period(self.recorder.world(), &self.footprint.limits().memory);
        let period = self.progress.run.period(self.generation());
        let Some(period) = period.filter(|_| generations >= GENERATIONS_WORTH_SKIPPING) else { return 0 };
        let generations = generations.min(self.last_generation().saturating_sub(self.generation()));
        if generations > MAX_NUMBERED_GENERATIONS || self.seq() > MAX_SEQ_FOR_NUMBERING {
            self.recorder.skip_at_once(period, generations)
        } else {
            self.recorder.skip(period, generations.min(moments))
        }
    }

    /// Takes one generation. Returns the work that took, and its spark.
    pub(super) fn step(&mut self) -> (u64, Option<Event>) {
        self.sample_if_counted();
        self.progress.run.before_step(&mut self.recorder);
        let is_large = self.life().tile_count() > TILES_WORTH_COUNTING;
        self.recorder.grid_mut().count_while_stepping(is_large);
        let stepped = self.recorder.step();
        let budget = &self.footprint.limits().memory;
        if let Some(ended) = self.progress.run.after_step(&mut self.recorder, stepped.work, budget) {
            self.end(ended);
        }
        (stepped.work, stepped.spark.map(|(x, y)| Event::Spark(Spark::new(self.generation(), x, y))))
    }

    /// Takes in the result of a [`Study`].
    pub(crate) fn learn(&mut self, job: &Arc<Job>, finding: Refusable<Finding>) {
        if self.leaps.accept(job) {
            self.leaps.learn(finding);
        } else if let Some(ended) = self.progress.run.learn(job, finding, &mut self.recorder) {
            self.end(ended);
        }
    }

    pub(super) fn resume_proof(&mut self) {
        self.progress.run.resume_proof(&self.recorder, &self.footprint.limits().memory);
    }

    fn end(&mut self, mut ended: Ended) {
        let Progress { run, records, .. } = &mut self.progress;
        ended.rank = records.enter(run, &ended, &self.recorder.world().life, &mut self.unsaved);
        run.set_ending(ended.clone());
        self.must_store_run |= ended.ships.is_some();
        self.events.push(Event::Ended(ended));
        if self.settings.on_end == OnEnd::Pause {
            self.halt();
        }
    }

    fn halt_because(&mut self, refusal: &Refusal) {
        self.events.push(Event::Notice(Notice::new(format!("The board paused itself: {refusal}."))));
        self.halt();
    }

    fn halt(&mut self) {
        self.has_halted = true;
        self.set_running(false);
    }

    fn notes(&self) -> Option<Event> {
        let (area, column) = (self.settings.sequencer?, self.settings.sequencer_column(self.generation())?);
        let sounds =
            |row: &u32| self.life().get(area.x + i64::from(column), area.y + i64::from(*row)).is_some();
        Some(Event::Notes(Notes::new(self.generation(), column, (0..area.h as u32).filter(sounds).collect())))
    }

    /// Frees the cells and the history of a game that is about to be replaced by what is stored.
    pub(crate) fn discard(&mut self) {
        self.recorder.discard();
        self.leaps = Leaps::default();
        self.progress.run.restart(self.recorder.history().seq(), 0);
        drop(self.footprint.settle(self.usage()));
    }
}

/// Brings settings into line with the world.
fn fit_settings(settings: &mut Settings, world: &World) {
    world.describe(settings);
    let on_board =
        settings.sequencer.map(|area| rect_of(area).intersection(world.life.space().home().rect()));
    settings.sequencer = on_board.filter(|area| !area.is_empty()).map(area_of);
}
