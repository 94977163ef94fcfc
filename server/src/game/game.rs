//! The game itself: a recorded world, with its run, its locks and what its players are told.

use lifeboard_protocol::convert::rect_of;
use lifeboard_protocol::event::{Ended, NewRun};
use lifeboard_protocol::{Area, Event, MAX_INTEGER, MAX_PLANE_GENERATION, PlayerId, Role, Settings};

use super::bulletin::{Bulletin, fit_settings};
use super::footprint::{BoardLimits, Footprint};
use super::matches::Referee;
use super::run::graph::Graph;
use super::run::records::Records;
use super::run::run::Run;
use super::step::edge_watch::EdgeWatch;
use super::step::leaps::Leaps;
use super::writing_limits::WritingSize;
use super::{check, writing};
use crate::access::check_label;
use crate::format::{Batch, Entry, Locks};
use crate::history::{History, Recorder, Stacks, Trail};
use crate::refuse::Refusable;
use crate::world::{Life, Present, World};

/// A fill of this many tiles is stored with the run, so that a restart need not replay what it overwrote.
const TILES_WORTH_NOT_REPLAYING: usize = 256;

/// Who sent a command, and how.
#[derive(Clone, Copy)]
pub(crate) struct Author {
    pub player: PlayerId,
    pub role: Role,
    /// The command's `type`, for the journal.
    pub kind: &'static str,
    /// It must not remove another player's work.
    pub is_careful: bool,
    /// The number of the stroke that it is part of.
    pub stroke: Option<u64>,
    /// The `seq` of the edit whose harm it puts right.
    pub mends: Option<u64>,
    /// A fresh random number, for a seed that the command leaves out.
    pub spare_seed: u64,
}

impl Author {
    pub(crate) fn is_host(self) -> bool {
        self.role == Role::Host
    }

    pub(super) fn seed(self, wanted: Option<u64>) -> Refusable<u64> {
        check::seed(wanted.unwrap_or(self.spare_seed & MAX_INTEGER))
    }
}

pub(crate) struct Game {
    pub bulletin: Bulletin,
    pub locks: Locks,
    pub records: Records,
    pub referee: Referee,
    pub(super) recorder: Recorder,
    pub(super) run: Run,
    pub(super) graph: Graph,
    pub(super) leaps: Leaps,
    pub(super) edge_watch: EdgeWatch,
    pub(super) footprint: Footprint,
    pub(super) stacks: Stacks,
    /// Left by the last edit, if that was a `step_back`.
    pub(super) trail: Trail,
    /// `None` until it is next needed.
    pub(super) known_writing_size: Option<WritingSize>,
    /// The changed rows that are not the recorder's.
    pub(super) unsaved: Batch,
    /// An edit has replaced the board, or a plane's run has ended, since the run was last stored.
    pub(super) must_store_run: bool,
}

impl Game {
    pub(super) fn new(recorder: Recorder, mut settings: Settings, footprint: Footprint) -> Self {
        fit_settings(&mut settings, recorder.world());
        let (locks, records, referee, run, graph, leaps, edge_watch, unsaved, must_store_run) =
            Default::default();
        let bulletin = Bulletin::new(settings);
        Self {
            bulletin,
            locks,
            records,
            referee,
            recorder,
            run,
            graph,
            leaps,
            edge_watch,
            footprint,
            stacks: Stacks::default(),
            trail: Trail::default(),
            known_writing_size: None,
            unsaved,
            must_store_run,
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

    #[cfg(feature = "cluster")]
    pub(crate) fn into_world(self) -> World {
        self.recorder.into_world()
    }

    pub(crate) fn history(&self) -> &History {
        self.recorder.history()
    }

    pub(crate) fn limits(&self) -> &BoardLimits {
        self.footprint.limits()
    }

    pub(crate) fn last_generation(&self) -> u64 {
        if self.life().space().is_endless() { MAX_PLANE_GENERATION } else { MAX_INTEGER }
    }

    pub(crate) fn present(&self) -> Present<'_> {
        Present { seq: self.seq(), world: self.world(), memory: &self.limits().memory }
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.bulletin.settings()
    }

    pub(crate) fn annotations_event(&self) -> Event {
        writing::event(&self.world().writing, self.known_writing_size, self.seq())
    }

    pub(super) fn writing_size(&mut self) -> WritingSize {
        *self.known_writing_size.get_or_insert_with(|| WritingSize::of(&self.recorder.world().writing))
    }

    pub(crate) fn ending(&self) -> Option<&Ended> {
        self.run.ending()
    }

    pub(crate) fn set_running(&mut self, running: bool) {
        self.change_settings(|settings| settings.running = running);
    }

    /// For those that are not physics.
    pub(super) fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings().clone();
        change(&mut settings);
        fit_settings(&mut settings, self.world());
        self.bulletin.adopt(settings);
    }

    /// Returns the lock's id.
    pub(crate) fn lock(&mut self, area: Area, players: Vec<PlayerId>) -> Refusable<u64> {
        let id =
            self.locks.add(check::areas_on_board(area, self.life().space())?, players, None, self.seq())?;
        self.bulletin.announce(self.locks.event());
        Ok(id)
    }

    pub(crate) fn unlock(&mut self, id: u64) -> Refusable<()> {
        self.locks.remove(id)?;
        self.bulletin.announce(self.locks.event());
        Ok(())
    }

    /// With no `seq`, the present.
    pub(crate) fn name_moment(&mut self, name: &str, seq: Option<u64>) -> Refusable<()> {
        let name =
            check_label("name", name)?.ok_or_else(|| refusal!(Invalid, "name: a name cannot be blank"))?;
        let seq = seq.unwrap_or(self.seq());
        self.recorder.name_moment(seq, name)
    }

    pub(crate) fn unname_moment(&mut self, seq: u64) -> Refusable<()> {
        self.recorder.unname_moment(seq)
    }

    pub(crate) fn clear_records(&mut self) {
        self.records.clear(&mut self.unsaved);
        // A restart would replay the run to its ending, and enter that again.
        self.must_store_run = true;
        if let Some(ended) = self.run.ending().cloned() {
            self.run.set_ending(Ended { rank: None, random: None, ..ended });
        }
    }

    /// Whether nothing has been done since that moment but to run it, and to go back.
    pub(crate) fn is_unchanged_since(&self, seq: u64) -> bool {
        let history = self.history();
        let only_looks =
            |entry: &Entry| !entry.edit.has_author() || ["reset", "step_back"].contains(&&*entry.kind);
        history.unbroken_since() <= seq
            && history.entries_after(seq).all(|entry| only_looks(entry))
            && history.landmarks().named.is_empty()
            && self.locks.is_empty()
    }

    /// Call after an edit.
    pub(super) fn note_entry(&mut self, entry: &Entry) {
        self.edge_watch.note_edit();
        self.trail = Trail::default();
        if entry.edit.starts_at().is_some() {
            self.edge_watch = EdgeWatch::default();
        }
        if entry.overwrites() || entry.rule().is_some() {
            self.leaps.note_new_board();
        }
        let wiped_tiles =
            entry.wipes().0.iter().map(|area| rect_of(*area).tile_count()).fold(0, usize::saturating_add);
        self.must_store_run |= entry.overwrites() || wiped_tiles >= TILES_WORTH_NOT_REPLAYING;
        if entry.starts_a_run() && self.run.restart(entry.seq, entry.player) {
            self.bulletin.announce(Event::NewRun(NewRun::new(entry.seq)));
        }
    }

    pub(super) fn sample_graph(&mut self) {
        let world = self.recorder.world();
        self.graph.sample(self.recorder.history(), world.generation, world.life.population());
    }

    pub(super) fn sample_if_counted(&mut self) {
        if self.life().known_population().is_some() {
            self.sample_graph();
        }
    }
}
