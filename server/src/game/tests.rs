//! Properties of history, checked on the bare state machine with random scripts.

use std::collections::BTreeMap;

use lifeboard_engine::{Owner, Rng};
use lifeboard_protocol::http::NewBoard;
use lifeboard_protocol::{Ack, PlayerId, Request};
use proptest::prelude::{ProptestConfig, proptest};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::rows::Rows;
use super::*;
use crate::refuse::Refusable;

const BUDGET: Budget = Budget { cells: 1 << 30, history: 1 << 30 };

/// The physics, the generation, and each live cell's owner.
type State = (edit::Physics, u64, BTreeMap<(i64, i64), Owner>);

fn state_of(world: &World) -> State {
    let cells = world.grid.cells().iter().map(|(x, y)| ((x, y), world.grid.get(x, y).unwrap())).collect();
    (world.physics(), world.generation, cells)
}

/// A game, and the rows that it has stored.
struct Played {
    game: Game,
    disk: Rows,
}

impl Played {
    fn new() -> Self {
        let wanted = NewBoard::from_json(r#"{"width":110,"height":100}"#).unwrap();
        Self { game: Game::create(&wanted, None, 5, BUDGET).unwrap(), disk: Rows::default() }
    }

    fn state(&self) -> State {
        state_of(&self.game.track.world)
    }

    fn send(&mut self, player: PlayerId, command: &Value) -> Refusable<Ack> {
        let command = Request::from_json(&command.to_string()).unwrap().command;
        match self.game.execute(Sender { player, kind: command.name(), luck: 1 }, command)? {
            Work::Done(answer) => Ok(answer.ack),
            Work::Slow(work) => Ok(work(&Job::default())?(&mut self.game)?.ack),
        }
    }

    fn step(&mut self) {
        self.game.advance(Slice { generations: 1, work: 1, audible: false });
    }

    /// Stores everything and loads it again; with a `lease`, as after a crash.
    fn restart(&mut self, lease: u64) {
        if lease == 0 {
            self.game.store_checkpoint();
        }
        for (row, body) in self.game.take_unsaved(self.game.seq() + lease).rows {
            self.disk.0.remove(&row);
            self.disk.0.extend(body.map(|body| (row, body)));
        }
        self.game = Game::load(&self.disk, BUDGET).unwrap();
    }
}

fn stroke(rng: &mut Rng) -> Value {
    let (x, y) = (rng.below(24) + 50, rng.below(24) + 50);
    let cells: Vec<[u64; 2]> = (0..30).map(|_| [x + rng.below(8), y + rng.below(8)]).collect();
    json!({"type": if rng.chance(0.7) { "paint" } else { "erase" }, "cells": cells})
}

/// Any edit. One that looks at the past names it as `moment`. All fit every size that the board takes, because an
/// edit is journalled as the cells that it landed on.
fn any_edit(rng: &mut Rng, moment: u64) -> Value {
    let area =
        json!({"x": rng.below(60), "y": rng.below(60), "w": 1 + rng.below(40), "h": 1 + rng.below(40)});
    match rng.below(22) {
        0 => json!({"type": "clear"}),
        1 => json!({"type": "randomize", "density": 0.3, "seed": rng.below(99)}),
        2 => json!({"type": "configure", "width": 100 + rng.below(40), "height": 100 + rng.below(20)}),
        3 => {
            json!({"type": "configure", "rule": (["B3/S23", "B36/S23", "B3678/S34678"][rng.below(3) as usize])})
        }
        4 => json!({"type": "configure", "sparks": rng.below(2) as f64 / 2.0}),
        5 => json!({"type": "configure", "colours": rng.chance(0.8)}),
        6 => json!({"type": "fill", "area": area, "density": 0.4, "seed": 3}),
        7 => json!({"type": "place", "name": "glider", "x": 60, "y": 60, "erase": area}),
        8 => json!({"type": "rewind", "seq": moment}),
        9 => json!({"type": "restore", "seq": moment, "area": area}),
        10..=12 => json!({"type": "undo"}),
        13..=14 => json!({"type": "redo"}),
        _ => stroke(rng),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_past_moment_replays_to_the_board_that_was_then(seed: u64) {
        let (mut played, mut rng) = (Played::new(), Rng::new(seed));
        let mut shown = vec![(0, played.state())];
        for _ in 0..120 {
            let (moment, player) = (shown[rng.below(shown.len() as u64) as usize].0, 1 + rng.below(3) as PlayerId);
            match rng.below(30) {
                0 | 1 => {
                    let before = (played.state(), played.game.ending().cloned());
                    played.restart(rng.below(2) * 1_000);
                    assert!((played.state(), played.game.ending().cloned()) == before);
                }
                2 => played.game.store_checkpoint(),
                3 => drop(played.send(9, &json!({"type": "revert", "player": player, "since": moment})).unwrap()),
                4 => drop(played.send(player, &json!({"type": "step_back", "count": 3}))),
                5..=17 => played.step(),
                _ => drop(played.send(player, &any_edit(&mut rng, moment))),
            }
            shown.push((played.game.seq(), played.state()));
        }
        played.restart(1_000);
        for (seq, state) in shown {
            assert!(state_of(&played.game.track.history.open(seq, &Job::default()).unwrap()) == state, "moment {seq}");
        }
    }

    #[test]
    fn a_revert_equals_a_run_in_which_the_player_never_acted(seed: u64) {
        let (mut real, mut clean, mut rng) = (Played::new(), Played::new(), Rng::new(seed));
        // The same moment's `seq` in the real run and in the clean one.
        let mut moments = vec![(0, 0)];
        let mut since = 0;
        for turn in 0..90 {
            if turn == 20 {
                since = real.game.seq();
            }
            let (moment, player) = (moments[rng.below(moments.len() as u64) as usize], 1 + rng.below(4) as PlayerId);
            if rng.chance(0.4) {
                real.step();
                clean.step();
            } else {
                let (edit, twin) = (any_edit(&mut rng.clone(), moment.0), any_edit(&mut rng, moment.1));
                let is_vandalism = player >= 3 && turn >= 20;
                // A setting would stay, and a setting that is already so is no edit to undo: neither has a twin.
                let has_no_twin = edit["type"] == "configure" && (player >= 3 || turn >= 20 && edit.get("sparks").or(edit.get("colours")).is_none());
                if !has_no_twin {
                    let seq = real.game.seq();
                    drop(real.send(player, &edit));
                    if !is_vandalism && real.game.seq() > seq {
                        drop(clean.send(player, &twin));
                    }
                }
            }
            moments.push((real.game.seq(), clean.game.seq()));
            if turn == 50 {
                real.restart(1_000);
            }
        }
        let (vandalised_seq, vandalised) = (real.game.seq(), real.state());
        for vandal in [3, 4] {
            real.send(9, &json!({"type": "revert", "player": vandal, "since": since})).unwrap();
        }
        assert!(real.state() == clean.state());
        assert!(state_of(&real.game.track.history.open(vandalised_seq, &Job::default()).unwrap()) == vandalised);
    }

    #[test]
    fn undo_leaves_other_players_cells_alone(seed: u64, running: bool) {
        let (mut played, mut rng) = (Played::new(), Rng::new(seed));
        for _ in 0..80 {
            let player = 1 + rng.below(3) as PlayerId;
            if running && rng.chance(0.3) {
                played.step();
            } else if rng.chance(0.6) {
                let resize = json!({"type": "configure", "width": 55 + rng.below(30)});
                let edit = if rng.chance(0.1) { resize } else { stroke(&mut rng) };
                played.send(player, &edit).unwrap();
            } else {
                let (_, _, before) = played.state();
                drop(played.send(player, &json!({"type": "undo"})));
                let (_, _, after) = played.state();
                assert!(before.iter().all(|(cell, owner)| *owner == player || after.get(cell) == Some(owner)));
            }
        }
    }

    #[test]
    fn undo_and_redo_are_exact_on_a_paused_board(seed: u64) {
        let (mut played, mut rng) = (Played::new(), Rng::new(seed));
        played.send(2, &json!({"type": "randomize"})).unwrap();
        played.send(2, &stroke(&mut rng)).unwrap();
        played.step();
        let mut states = vec![played.state()];
        while states.len() < 25 {
            let (edit, seq) = (any_edit(&mut rng, 2), played.game.seq());
            let is_undoable = edit["type"] != "undo" && edit["type"] != "redo" && edit.get("sparks").or(edit.get("colours")).is_none();
            if is_undoable && played.send(1, &edit).is_ok() && played.game.seq() > seq {
                states.push(played.state());
            }
        }
        played.restart(0);
        for state in states.iter().rev().skip(1) {
            let undone = played.send(1, &json!({"type": "undo"})).unwrap().undone.unwrap();
            assert!(played.state() == *state && undone.restored == undone.total && undone.rewind_to.is_none());
        }
        assert!(played.send(1, &json!({"type": "undo"})).is_err());
        for state in &states[1..] {
            played.send(1, &json!({"type": "redo"})).unwrap();
            assert!(played.state() == *state);
        }
    }
}
