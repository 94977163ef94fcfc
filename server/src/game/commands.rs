//! The commands that change a game.

use lifeboard_engine::{Cells, Grid};
use lifeboard_protocol::command::{Configure, Fill, Randomize, Revert};
use lifeboard_protocol::{Command, MAX_INTEGER, PlayerId, Settings};

use super::edit::{Edit, Physics, rect_of};
use super::job::{Answer, Job, Work};
use super::patterns::{Placement, Source, library};
use super::revert::Replay;
use super::track::Found;
use super::{Game, check, undo};
use crate::refuse::Refusable;

const DEFAULT_DENSITY: f64 = 0.1;

/// Who sent a command.
#[derive(Clone, Copy)]
pub(crate) struct Sender {
    pub player: PlayerId,
    /// The command's `type`, for the journal.
    pub kind: &'static str,
    /// A fresh random number, for a seed that the command leaves out.
    pub luck: u64,
}

impl Sender {
    pub(super) fn seed_or_luck(self, seed: Option<u64>) -> Refusable<u64> {
        check::seed(seed.unwrap_or(self.luck & MAX_INTEGER))
    }
}

pub(super) fn pause(settings: &mut Settings) {
    settings.running = false;
}

impl Game {
    /// Carries out a command that concerns only the game. Those about connections and players are the driver's.
    pub(crate) fn execute(&mut self, sender: Sender, command: Command) -> Refusable<Work> {
        let shape = self.grid().shape();
        match command {
            Command::Paint(stroke) => {
                let cells = self.check_cells(&stroke.cells)?;
                self.check_room_for(&cells)?;
                self.edit(sender, Edit::stroke(Cells::new(), cells))
            }
            Command::Erase(stroke) => {
                self.edit(sender, Edit::stroke(self.check_cells(&stroke.cells)?, Cells::new()))
            }
            Command::Fill(fill) => self.fill(sender, &fill),
            Command::Clear => self.edit(
                sender,
                Edit::Start { physics: Physics::default(), generation: 0, density: 0.0, cells: Cells::new() },
            ),
            Command::Randomize(wanted) => self.randomize(sender, &wanted),
            Command::Configure(wanted) => self.configure(sender, &wanted),
            Command::Place(place) => {
                let placement = Placement::Add { x: place.x, y: place.y, erase: place.erase };
                self.bring_in(sender, Source::choose(place.pattern, place.name)?, placement)
            }
            Command::Load(load) => {
                let placement = Placement::Replace { grow: load.grow.unwrap_or(false) };
                self.bring_in(sender, Source::choose(load.pattern, load.name)?, placement)
            }
            Command::NewGame(wanted) => {
                self.new_game(sender, wanted.preset, sender.seed_or_luck(wanted.seed)?)
            }
            Command::Retry(retry) => self.retry(sender, retry.record),
            Command::Undo => Ok(self.edit_from_the_past(
                sender,
                undo::next_reversal(&self.track.history, sender.player, false)?,
                None,
            )),
            Command::Redo => Ok(self.edit_from_the_past(
                sender,
                undo::next_reversal(&self.track.history, sender.player, true)?,
                None,
            )),
            Command::Rewind(rewind) => {
                Ok(self.edit_from_the_past(sender, Edit::Rewind { to: rewind.seq }, None))
            }
            Command::StepBack(step) => {
                match self.track.history.generations_back(Self::check_count(step.count)?) {
                    (_, 0) => {
                        Err(refusal!(NotKept, "there is no earlier generation of this board to step back to"))
                    }
                    (to, stepped) => Ok(self.edit_from_the_past(sender, Edit::Rewind { to }, Some(stepped))),
                }
            }
            Command::Restore(restore) => {
                let edit = Edit::Restore { from: restore.seq, areas: check::pieces(restore.area, shape)? };
                Ok(self.edit_from_the_past(sender, edit, None))
            }
            Command::Revert(revert) => self.revert(sender, &revert),
            Command::Library => Ok(Work::done(Answer::with(|ack| ack.library(library())))),
            Command::Timeline => Ok(Work::done(self.timeline())),
            Command::Inspect(point) => self.inspect(point.x, point.y).map(Work::done),
            Command::Census(census) => self.census(census.area),
            Command::Overview(wanted) => self.overview(&wanted),
            Command::Forecast(wanted) => self.forecast(&wanted),
            other => Err(refusal!(UnknownCommand, "this server cannot carry out `{}`", other.name())),
        }
    }

    /// The `count` of a `step` or a `step_back`.
    pub(crate) fn check_count(count: Option<u64>) -> Refusable<u64> {
        let count = count.unwrap_or(1);
        if (1..=MAX_INTEGER).contains(&count) {
            Ok(count)
        } else {
            Err(refusal!(Invalid, "count: expected an integer from 1 to 2^53 - 1"))
        }
    }

    fn edit(&mut self, sender: Sender, edit: Edit) -> Refusable<Work> {
        self.commit(sender, edit, Found::Nothing, |_| {});
        Ok(Work::done(Answer::plain()))
    }

    fn fill(&mut self, sender: Sender, fill: &Fill) -> Refusable<Work> {
        let (wipe, density) =
            (check::pieces(fill.area, self.grid().shape())?, check::share("density", fill.density)?);
        let added = wipe
            .iter()
            .map(|area| rect_of(*area))
            .map(|area| check::tiles_filled(area, density).saturating_sub(self.grid().tiles_in(area).len()));
        if let added @ 1.. = added.sum::<usize>() {
            check::memory(self.grid().memory() + added * Grid::BYTES_PER_TILE, self.max_cell_bytes)?;
        }
        let fill = Some((density, sender.seed_or_luck(fill.seed)?));
        self.edit(sender, Edit::Draw { wipe, fill, erase: Cells::new(), paint: Cells::new() })
    }

    fn randomize(&mut self, sender: Sender, wanted: &Randomize) -> Refusable<Work> {
        let density = check::share("density", wanted.density.unwrap_or(DEFAULT_DENSITY))?;
        self.check_board_of(check::tiles_filled(self.grid().shape().rect(), density))?;
        let physics = Physics { seed: Some(sender.seed_or_luck(wanted.seed)?), ..Physics::default() };
        self.edit(sender, Edit::Start { physics, generation: 0, density, cells: Cells::new() })
    }

    fn configure(&mut self, sender: Sender, wanted: &Configure) -> Refusable<Work> {
        let now = self.track.world.physics();
        let physics = check::physics(wanted, self.grid().shape())?.replacing(&now, &now);
        let others = |settings: &mut Settings| check::apply_other_settings(wanted, settings);
        if physics == Physics::default() {
            self.change_settings(others);
        } else {
            self.commit(sender, Edit::Configure(physics), Found::Nothing, others);
        }
        Ok(Work::done(Answer::plain()))
    }

    fn retry(&mut self, sender: Sender, record: Option<u64>) -> Refusable<Work> {
        let (physics, cells) = match record {
            Some(id) => {
                self.records.start_of(id).ok_or_else(|| refusal!(NotFound, "there is no record {id}"))?
            }
            None => {
                let drawing = self.run.drawing.clone();
                (
                    Physics::default(),
                    drawing
                        .ok_or_else(|| refusal!(NotKept, "no run's starting cells are kept to try again"))?,
                )
            }
        };
        self.commit(
            sender,
            Edit::Start { physics, generation: 0, density: 0.0, cells },
            Found::Nothing,
            pause,
        );
        Ok(Work::done(Answer::plain()))
    }

    /// `stepped` is given for a `step_back`, which also pauses.
    fn edit_from_the_past(&self, sender: Sender, edit: Edit, stepped: Option<u64>) -> Work {
        let history = self.track.history.clone();
        Work::slow(
            move |job| Ok((Found::look_up(&edit, &history, job)?, edit)),
            move |game, (found, edit)| {
                if let Found::Region(layers) = &found {
                    game.check_room_for(&undo::union(layers))?;
                }
                let mut answer = Answer::plain();
                answer.ack.undone =
                    game.commit(sender, edit, found, |settings| settings.running &= stepped.is_none());
                answer.ack.stepped = stepped;
                Ok(answer)
            },
        )
    }

    /// The driver holds the generations meanwhile, so only edits are left to catch up with at the end.
    fn revert(&self, sender: Sender, revert: &Revert) -> Refusable<Work> {
        let Revert { player, since, .. } = *revert;
        let (history, budget) = (self.track.history.clone(), self.track.history_budget());
        history.check_kept(since)?;
        Ok(Work::slow(
            move |job| {
                let mut replay = Replay::begin(&history, budget, player, since, job)?;
                replay.catch_up(&history, job)?;
                Ok(replay)
            },
            move |game, mut replay| {
                replay.catch_up(&game.track.history, &Job::default())?;
                game.commit(
                    sender,
                    Edit::Revert { player, since },
                    Found::World(Box::new(replay.into_world())),
                    |_| {},
                );
                Ok(Answer::plain())
            },
        ))
    }
}
