//! Commands that arrive together must come to the result of some one order.

use std::collections::BTreeSet;
use std::time::Duration;

use lifeboard_engine::Rng;
use serde_json::{Value, json};

use super::simulation::Simulation;
use crate::room::command::task::Task;
use crate::room::input::SessionId;

/// The cells, the size, the generation, and which commands were refused.
type Outcome = (Vec<[i64; 2]>, u32, u64, Vec<bool>);

/// Two connections of one player and one of another, on a board with some history.
fn with_history() -> (Simulation, [SessionId; 3]) {
    let mut sim = Simulation::new(json!({"width": 40, "height": 40}));
    let (ada, bob) = (sim.join(), sim.join());
    for command in [
        json!({"type": "place", "name": "glider", "x": 1, "y": 1}),
        json!({"type": "step", "count": 3}),
        json!({"type": "clear"}),
        json!({"type": "undo"}),
        json!({"type": "paint", "cells": [[20, 20]]}),
        json!({"type": "paint", "cells": [[25, 25]]}),
    ] {
        sim.ok(ada, command);
    }
    let twin = sim.join_twin(ada);
    (sim, [ada, twin, bob])
}

fn any_command(rng: &mut Rng) -> Value {
    match rng.below(13) {
        0..=2 => json!({"type": "undo"}),
        3 => json!({"type": "redo"}),
        4 => json!({"type": "clear"}),
        5 | 6 => json!({"type": "step_back"}),
        7 => json!({"type": "configure", "width": 22}),
        8 => json!({"type": "restore", "seq": 2, "area": {"x": 20, "y": 0, "w": 30, "h": 9}}),
        9 => json!({"type": "revert", "player": 1 + rng.below(2), "since": 6}),
        // Long enough to be read by a job.
        10 => json!({"type": "place", "pattern": format!("#C {}\n3o!", "x".repeat(3_000))}),
        _ => json!({"type": "paint", "cells": [[30 + rng.below(9), 30]]}),
    }
}

fn outcome(sim: &mut Simulation, session: SessionId, ids: &[u64]) -> Outcome {
    let refused =
        ids.iter().map(|id| sim.reply(*id).expect("every command is answered")["type"] == "error").collect();
    let cells = sim.cells(session);
    let replica = &sim.clients[&session].replica;
    (cells, replica.settings().width, replica.board().generation(), refused)
}

#[test]
fn commands_that_race_come_to_the_result_of_some_one_order() {
    for seed in 0..150 {
        let mut rng = Rng::new(seed);
        let commands = [(); 3].map(|()| any_command(&mut rng));
        let in_order = |order: [usize; 3]| {
            let ((mut sim, sessions), mut ids) = (with_history(), [0; 3]);
            for index in order {
                ids[index] = sim.call(sessions[index], commands[index].clone())["id"].as_u64().unwrap();
            }
            outcome(&mut sim, sessions[0], &ids)
        };
        let possible =
            BTreeSet::from([[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]].map(in_order));
        for _ in 0..4 {
            let ((mut sim, sessions), mut ids) = (with_history(), Vec::new());
            for (session, command) in sessions.into_iter().zip(&commands) {
                ids.push(sim.send(session, command.clone()));
                for _ in 0..rng.below(3) {
                    sim.happen(&mut rng);
                }
            }
            for _ in 0..30 {
                sim.happen(&mut rng);
            }
            sim.run(Duration::from_secs(1));
            let found = outcome(&mut sim, sessions[0], &ids);
            assert!(
                possible.contains(&found),
                "seed {seed}: {commands:?} came to {found:?}, not one of {possible:?}"
            );
        }
    }
}

#[test]
fn an_undo_is_not_starved_by_its_own_players_strokes() {
    let (mut sim, [ada, twin, _]) = with_history();
    let undo = sim.send(ada, json!({"type": "undo"}));
    for x in 0..40 {
        sim.send(twin, json!({"type": "paint", "cells": [[x, 35]]}));
    }
    for _ in 0..2 {
        sim.turn();
        sim.finish_job(0);
    }
    assert!(sim.await_without_jobs(undo)["seq"].as_u64().unwrap() < 20);
}

#[test]
fn a_job_whose_sender_lost_the_role_changes_nothing() {
    let mut sim = Simulation::new(json!({}));
    let (host, guest) = (sim.join(), sim.join_as_guest());
    sim.ok(guest, json!({"type": "paint", "cells": [[1, 1]]}));
    let undo = sim.send(guest, json!({"type": "undo"}));
    let demotion = sim.send(host, json!({"type": "set_role", "player": 2, "role": "viewer"}));
    sim.await_without_jobs(demotion);
    sim.run(Duration::from_secs(1));
    assert_eq!(sim.reply(undo).unwrap()["code"], "forbidden");
    assert_eq!(sim.cells(host), [[1, 1]]);
}

#[test]
fn each_line_of_chat_comes_once_to_somebody_who_subscribes() {
    for seed in 0..40 {
        let (mut sim, mut rng) = (Simulation::new(json!({})), Rng::new(seed));
        let (ada, bob, subscribes_at) = (sim.join(), sim.join(), rng.below(6));
        for line in 0..6 {
            sim.send(ada, json!({"type": "chat", "text": line.to_string()}));
            if line == subscribes_at {
                sim.send(bob, json!({"type": "subscribe", "presence": true}));
            }
            sim.happen(&mut rng);
        }
        sim.run(Duration::from_secs(1));
        let lines: Vec<_> = sim.clients[&bob].of_type("chat").iter().map(|line| &line["text"]).collect();
        assert_eq!(lines, ["0", "1", "2", "3", "4", "5"], "seed {seed}");
    }
}

#[test]
fn an_edit_that_races_a_careful_deletion_stops_it_or_is_refused() {
    let slow_place = json!({"type": "place", "pattern": format!("#C {}\n3o!", "x".repeat(3_000))});
    let edits =
        [json!({"type": "paint", "cells": [[1, 1]]}), json!({"type": "chat", "text": "Hi"}), slow_place];
    for seed in 0..60 {
        let (mut sim, mut rng) = (Simulation::new(json!({})), Rng::new(seed));
        let (ada, script, mut ids) = (sim.join(), sim.join(), Vec::new());
        for turn in 0..2 {
            ids.push(match turn == seed % 2 {
                true => sim.send_task(ada, Task::HoldForDeletion(0), None),
                false => sim.send(script, edits[seed as usize % 3].clone()),
            });
            sim.happen(&mut rng);
        }
        sim.run(Duration::from_secs(1));
        let done = ids.iter().filter(|id| sim.reply(**id).unwrap()["type"] == "ack").count();
        assert_eq!(done, 1, "seed {seed}");

        // The deletion never came.
        sim.run(Duration::from_secs(60));
        sim.ok(script, edits[0].clone());
    }
}
