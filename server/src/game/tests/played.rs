//! A game, its storage, and scripts to play on it.

use std::collections::BTreeMap;
use std::sync::Arc;

use lifeboard_engine::{Owner, Rng};
use lifeboard_protocol::http::NewBoard;
use lifeboard_protocol::{Ack, Command, PlayerId, Request, Role};
use serde_json::{Value, json};

use crate::budget::{Job, Purpose};
use crate::format::{FORMAT, Physics, StoredRows};
use crate::game::edit::edits::{self, Revisit};
use crate::game::edit::{annotate, preset, reclaim, revert};
use crate::game::footprint::BoardLimits;
use crate::game::game::{Author, Game};
use crate::game::import::source::{self, Placement, Source};
use crate::game::saving::{self, Saver, Thoroughness};
use crate::game::step::slice::Slice;
use crate::game::work::Work;
use crate::game::writing_limits::WritingSize;
use crate::refuse::Refusable;
use crate::world::{World, Writing};

/// The only player who is a host.
pub const HOST: PlayerId = 9;

/// The physics, the generation, each live cell's owner, and the writing.
pub type State = (Physics, u64, BTreeMap<(i64, i64), Owner>, Writing);

pub fn state_of(world: &World) -> State {
    let cells = world
        .life
        .cells_in(world.life.space().rect())
        .iter()
        .map(|(x, y)| ((x, y), world.life.get(x, y).unwrap()))
        .collect();
    (world.physics(), world.generation, cells, world.writing.clone())
}

pub struct Played {
    pub game: Game,
    pub disk: StoredRows,
    saver: Saver,
    /// For all of its slow work, so that a test can cancel that.
    pub shared_job: Option<Arc<Job>>,
}

impl Played {
    pub fn new() -> Self {
        Self::with(json!({"width": 110, "height": 100}), 1 << 30)
    }

    pub fn with(settings: Value, history_bytes: usize) -> Self {
        let limits = BoardLimits { history_bytes, ..BoardLimits::ample() };
        let game =
            preset::create(&NewBoard::from_json(&settings.to_string()).unwrap(), None, 5, limits).unwrap();
        let mut played = Self::of(game);
        played.save(0, Thoroughness::Final);
        played
    }

    pub fn of(game: Game) -> Self {
        Self { game, disk: StoredRows::new(FORMAT), saver: Saver::default(), shared_job: None }
    }

    pub fn job(&self) -> Arc<Job> {
        self.shared_job.clone().unwrap_or_else(|| Job::new(&self.game.limits().memory, Purpose::Editing))
    }

    pub fn state(&self) -> State {
        state_of(self.game.world())
    }

    pub fn state_at(&self, seq: u64) -> Refusable<State> {
        Ok(state_of(&self.game.history().route(seq)?.replay(&self.job())?.world))
    }

    pub fn send(&mut self, player: PlayerId, command: &Value) -> Refusable<Ack> {
        let parsed = Request::from_json(&command.to_string()).unwrap().command;
        let role = if player == HOST { Role::Host } else { Role::Editor };
        let author = Author {
            player,
            role,
            kind: parsed.name(),
            is_careful: false,
            stroke: None,
            mends: None,
            spare_seed: 1,
        };
        let game = &mut self.game;
        let mut work = match parsed {
            Command::Paint(stroke) => edits::paint(game, author, &stroke),
            Command::Erase(stroke) => edits::erase(game, author, &stroke),
            Command::Fill(fill) => edits::fill(game, author, &fill),
            Command::Clear => edits::clear(game, author),
            Command::Randomize(wanted) => edits::randomize(game, author, &wanted),
            Command::Configure(wanted) => edits::configure(game, author, &wanted),
            Command::NewGame(wanted) => preset::new_game(game, author, &wanted),
            Command::Place(place) => {
                let placement = Placement::Add((&place).into());
                source::bring_in(game, author, Source::choose(place.pattern, place.name)?, placement)
            }
            Command::Mark(wanted) => annotate::mark(game, author, &wanted),
            Command::Label(wanted) => annotate::label(game, author, &wanted),
            Command::Reset => edits::reset(game, author),
            Command::Undo => edits::revisit(game, author, Revisit::Undo),
            Command::Redo => edits::revisit(game, author, Revisit::Redo),
            Command::Rewind(rewind) => edits::revisit(game, author, Revisit::Rewind(rewind.seq)),
            Command::StepBack(step) => edits::revisit(game, author, Revisit::StepBack(step.count)),
            Command::Restore(restore) => edits::revisit(game, author, Revisit::Restore(restore)),
            Command::Grow(wanted) => edits::revisit(game, author, Revisit::Grow(wanted)),
            Command::Reclaim(wanted) => reclaim::start(game, author, wanted.seq),
            Command::Retry(retry) => edits::retry(game, author, retry.record),
            Command::Revert(wanted) => revert::start(game, author, &wanted),
            other => panic!("{} is no edit", other.name()),
        }?;
        loop {
            work = match work {
                Work::Done(answer) => {
                    let counted = || WritingSize::of(&self.game.world().writing);
                    assert!(self.game.known_writing_size.is_none_or(|known| known == counted()), "{command}");
                    return Ok(answer.ack);
                }
                Work::Edit(_, prepare) => prepare(&self.job())?(&mut self.game)?,
                Work::Look(_) | Work::LookAtSnapshot(_) => panic!("an edit only looked"),
            };
        }
    }

    pub fn step(&mut self) {
        self.advance(1);
    }

    /// Takes this many generations as a room would.
    pub fn advance(&mut self, count: u64) {
        let mut generations = count;
        while generations > 0 && !self.game.bulletin.take_halt() {
            let slice =
                Slice { generations, moments: u64::MAX, work: 1_000, audible: false, step: Some(count) };
            generations -= self.game.advance(slice).unwrap_or(0);
            while let Some(study) = self.game.take_study() {
                self.game.learn(&study.job, (study.work)(&study.job));
            }
        }
    }

    pub fn checkpoint(&mut self) {
        self.game.recorder.checkpoint();
    }

    pub fn save(&mut self, lease: u64, thoroughness: Thoroughness) {
        let ceiling = self.game.seq() + lease;
        self.disk.apply(&self.saver.take_unsaved(&mut self.game, ceiling, thoroughness));
    }

    /// The same game, from a copy of its storage.
    pub fn copy(&mut self) -> Self {
        self.save(0, Thoroughness::Changes);
        let (mut disk, limits) = (self.disk.clone(), self.game.limits().clone());
        let (game, saver) = saving::load(&mut disk, limits.memory.claim(Purpose::Editing), limits).unwrap();
        Self { disk, saver, ..Self::of(game) }
    }

    /// Stores everything and loads it again; with a `lease`, as after a crash.
    pub fn restart(&mut self, lease: u64) {
        self.save(lease, if lease == 0 { Thoroughness::Final } else { Thoroughness::Changes });
        self.load();
    }

    pub fn load(&mut self) {
        let limits = self.game.limits().clone();
        (self.game, self.saver) =
            saving::load(&mut self.disk, limits.memory.claim(Purpose::Editing), limits).unwrap();
    }
}

pub fn stroke(rng: &mut Rng) -> Value {
    let (x, y) = (rng.below(24) + 50, rng.below(24) + 50);
    let cells: Vec<[u64; 2]> = (0..30).map(|_| [x + rng.below(8), y + rng.below(8)]).collect();
    json!({"type": if rng.chance(0.7) { "paint" } else { "erase" }, "cells": cells})
}

/// Any edit. One that looks at the past names it as `moment`. All fit every size that the board takes, because an
/// edit is journalled as the cells that it landed on.
pub fn any_edit(rng: &mut Rng, moment: u64) -> Value {
    let area =
        json!({"x": rng.below(60), "y": rng.below(60), "w": 1 + rng.below(40), "h": 1 + rng.below(40)});
    match rng.below(26) {
        0 => json!({"type": "clear"}),
        1 => json!({"type": "randomize", "density": 0.3, "seed": rng.below(99)}),
        2 => json!({"type": "configure", "width": 100 + rng.below(40), "height": 100 + rng.below(20)}),
        3 => {
            json!({"type": "configure", "rule": (["B3/S23", "B36/S23", "B3678/S34678"][rng.below(3) as usize])})
        }
        4 => json!({"type": "configure", "sparks": rng.below(2) as f64 / 2.0}),
        5 => json!({"type": "configure", "colours": rng.chance(0.8)}),
        6 => json!({"type": "fill", "area": area, "density": 0.4, "seed": 3}),
        7 => {
            json!({"type": "place", "name": "glider", "x": 60, "y": 60, "erase": area, "erase_annotations": true})
        }
        8 => json!({"type": "rewind", "seq": moment}),
        9 => json!({"type": "restore", "seq": moment, "area": area}),
        10..=12 => json!({"type": "undo"}),
        13..=14 => json!({"type": "redo"}),
        15 | 16 => json!({"type": "mark", "cells": stroke(rng)["cells"], "kind": rng.below(5)}),
        17 | 18 => {
            json!({"type": "label", "x": 58 + rng.below(3), "y": 58, "text": (["", "in", "out"][rng.below(3) as usize])})
        }
        _ => stroke(rng),
    }
}
