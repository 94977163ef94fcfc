//! A board's state machine. Commands and generations go in; events and rows to store come out.
//!
//! Nothing here knows of sockets, threads, SQL or the clock.

mod check;
mod commands;
mod edit;
mod graph;
mod history;
mod job;
mod patterns;
mod preset;
mod query;
mod records;
mod revert;
pub(crate) mod roster;
pub(crate) mod rows;
mod run;
mod saving;
#[cfg(test)]
mod tests;
mod track;
mod undo;
mod world;

use std::cell::Cell;
use std::sync::Arc;

use lifeboard_engine::Grid;
use lifeboard_protocol::event::{Ended, NewRun, Notes, Notice, SettingsChanged, Spark};
use lifeboard_protocol::reply::{Record, Undone};
use lifeboard_protocol::{Event, OnEnd, PlayerId, Settings};

use edit::{Edit, Entry, area_of, rect_of};
use graph::Graph;
use records::Records;
use rows::{Batch, Table, encode};
use run::Run;
use track::{Found, Track};

pub(crate) use check::view_rect;
pub(crate) use commands::Sender;
pub(crate) use job::{Answer, Attachment, Finish, Job, SlowPart, Work};
pub(crate) use patterns::{Placement, Source, library};
pub(crate) use query::{Export, Glance};
pub(crate) use saving::Head;
pub(crate) use world::World;

/// The graph gets a sample after this much work per tile, so counting cells stays a small share of the time.
const WORK_PER_TILE_BETWEEN_SAMPLES: u64 = 24;

/// In bytes.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub cells: usize,
    pub history: usize,
}

pub(crate) struct Game {
    track: Track,
    settings: Settings,
    run: Run,
    records: Records,
    graph: Graph,
    max_cell_bytes: usize,
    /// The `seq` at which the population was last counted, and the count.
    counted: Cell<Option<(u64, u64)>>,
    stored_checkpoint: Option<u64>,
    /// Events for everyone, in order. The driver takes them.
    pub events: Vec<Event>,
    /// Rows that have changed. The driver takes them.
    pub unsaved: Batch,
}

/// How far [`Game::advance`] may go.
#[derive(Clone, Copy)]
pub(crate) struct Slice {
    pub generations: u64,
    /// In tile-generations. One generation is always taken.
    pub work: u64,
    /// Whether generations come slowly enough to report each one's spark and notes.
    pub audible: bool,
}

pub(crate) struct Advanced {
    pub generations: u64,
    /// The board paused itself: its run ended, or it outgrew its memory.
    pub halted: bool,
}

impl Game {
    pub(crate) fn seq(&self) -> u64 {
        self.track.history.seq
    }

    pub(crate) fn generation(&self) -> u64 {
        self.track.world.generation
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.track.world.grid
    }

    pub(crate) fn population(&self) -> u64 {
        let known = self.counted.get().filter(|(seq, _)| *seq == self.seq());
        let population = known.map_or_else(|| self.grid().population(), |(_, population)| population);
        self.counted.set(Some((self.seq(), population)));
        population
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn ending(&self) -> Option<&Ended> {
        self.run.ending.as_ref()
    }

    pub(crate) fn records(&self, name_of: impl Fn(PlayerId) -> String) -> Vec<Record> {
        self.records.list(self.grid(), name_of)
    }

    pub(crate) fn record_holders(&self) -> impl Iterator<Item = PlayerId> {
        self.records.holders()
    }

    pub(crate) fn set_running(&mut self, running: bool) {
        self.change_settings(|settings| settings.running = running);
    }

    /// Also brings the settings into line with the world, and announces them if any changed.
    fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings.clone();
        change(&mut settings);
        self.track.world.describe(&mut settings);
        let on_board = settings.sequencer.map(|area| rect_of(area).intersection(self.grid().shape().rect()));
        settings.sequencer = on_board.filter(|area| !area.is_empty()).map(area_of);
        if settings != self.settings {
            self.settings = settings.clone();
            self.events.push(Event::Settings(SettingsChanged::new(settings)));
        }
    }

    /// Makes an edit and changes other settings with it, so that one `settings` event covers both.
    fn commit(
        &mut self,
        sender: Sender,
        edit: Edit,
        found: Found,
        also: impl FnOnce(&mut Settings),
    ) -> Option<Undone> {
        self.sample_graph();
        let (entry, undone) = self.track.commit(sender.player, sender.kind, edit, found);
        self.unsaved.put(Table::Journal, entry.seq, encode(&*entry));
        self.note_entry(&entry);
        self.change_settings(also);
        if matches!(entry.effect, edit::Effect::Jump) {
            self.store_checkpoint();
        }
        undone
    }

    fn note_entry(&mut self, entry: &Arc<Entry>) {
        if entry.edit.starts_a_run() && self.run.restart(entry.seq, entry.player) {
            self.events.push(Event::NewRun(NewRun::new(entry.seq)));
        }
    }

    fn sample_graph(&mut self) {
        self.graph.sample(&self.track, self.population());
    }

    /// Takes up to a slice of generations.
    pub(crate) fn advance(&mut self, slice: Slice) -> Advanced {
        let (mut generations, mut work, mut next_sample) = (0, 0, 0);
        let (mut halted, mut last_spark) = (false, None);
        while generations < slice.generations && work < slice.work && !halted {
            if work >= next_sample {
                self.sample_graph();
                next_sample = work + WORK_PER_TILE_BETWEEN_SAMPLES * (self.grid().tile_count() as u64 + 1);
            }
            let stepped = self.step();
            (generations, work) = (generations + 1, work + stepped.work);
            last_spark =
                stepped.spark.map(|(x, y)| Event::Spark(Spark::new(self.generation(), x, y))).or(last_spark);
            if slice.audible {
                self.events.extend(last_spark.take().into_iter().chain(self.notes()));
            }
            halted = stepped.ended && self.settings.on_end == OnEnd::Pause;
            if let Err(refusal) = self.check_room_to_run() {
                self.events.push(Event::Notice(Notice::new(format!("The board paused itself: {refusal}."))));
                halted = true;
            }
        }
        self.events.extend(last_spark);
        if halted {
            self.set_running(false);
        }
        Advanced { generations, halted }
    }

    fn step(&mut self) -> Stepped {
        self.run.before_step(&mut self.track);
        let (work, spark) = self.track.step();
        let Some(mut ended) = self.run.after_step(&mut self.track, work) else {
            return Stepped { work, spark, ended: false };
        };
        ended.rank = self.records.enter(&self.run, &ended, &self.track.world.grid, &mut self.unsaved);
        self.run.ending = Some(ended.clone());
        self.events.push(Event::Ended(ended));
        Stepped { work, spark, ended: true }
    }

    fn notes(&self) -> Option<Event> {
        let area = self.settings.sequencer?;
        let column = self.generation().checked_rem(area.w as u64)? as u32;
        let sounds =
            |row: &u32| self.grid().get(area.x + i64::from(column), area.y + i64::from(*row)).is_some();
        Some(Event::Notes(Notes::new(self.generation(), column, (0..area.h as u32).filter(sounds).collect())))
    }
}

struct Stepped {
    work: u64,
    spark: Option<(i64, i64)>,
    ended: bool,
}
