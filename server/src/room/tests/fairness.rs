use std::time::Duration;

use serde_json::json;

use super::simulation::Simulation;
use crate::room::Priority;

#[test]
fn a_flood_from_one_session_delays_another_by_one_command() {
    let mut sim = Simulation::new(json!({}));
    let (flooder, other) = (sim.join(), sim.join());
    for x in 0..200 {
        sim.send(flooder, json!({"type": "paint", "cells": [[x, 0]]}));
    }
    assert_eq!(sim.ok(other, json!({"type": "paint", "cells": [[0, 9]]}))["seq"], 2);
}

#[test]
fn lookers_never_take_an_editors_turn() {
    let mut sim = Simulation::new(json!({}));
    let editor = sim.join();
    sim.ok(editor, json!({"type": "paint", "cells": [[1, 1]]}));
    let lookers: Vec<_> = (0..80).map(|_| sim.join_as_guest()).collect();
    let peeks: Vec<_> =
        lookers.iter().map(|looker| sim.send(*looker, json!({"type": "peek", "seq": 0}))).collect();
    let undo = sim.send(editor, json!({"type": "undo"}));
    sim.run_with(Duration::from_millis(200), Simulation::finish_writes);

    let edit =
        sim.jobs.iter().position(|(priority, _)| *priority == Priority::Full).expect("the undo has started");
    assert_eq!(sim.jobs.len(), 1 + 8);
    sim.finish_job(edit);
    assert_eq!(sim.await_without_jobs(undo)["undone"]["restored"], 1);
    sim.run(Duration::from_secs(1));
    assert!(peeks.into_iter().all(|peek| sim.reply(peek).unwrap()["type"] == "ack"));
}

#[test]
fn spectators_share_snapshots_which_take_a_small_share_of_a_running_board() {
    let mut sim =
        Simulation::new(json!({"width": 8_192, "height": 8_192, "rule": "B/S012345678", "speed": 100}));
    let host = sim.join();
    sim.ok(host, json!({"type": "view", "x": 0, "y": 0, "w": 1, "h": 1}));
    let spectators: Vec<_> = (0..4).map(|_| sim.join()).collect();
    for spectator in &spectators {
        sim.ok(*spectator, json!({"type": "view", "x": 0, "y": 0, "w": 1, "h": 1}));
    }
    sim.ok(host, json!({"type": "randomize", "density": 0.001}));
    sim.ok(host, json!({"type": "resume"}));
    for spectator in spectators.iter().cycle().take(400) {
        sim.send(*spectator, json!({"type": "overview", "scale": 4_096}));
    }
    // Each answer takes until the next generation, so each round of questions needs a new snapshot.
    for _ in 0..60 {
        sim.run_with(Duration::from_millis(11), Simulation::finish_writes);
        sim.finish_all();
    }
    // 16,000 tiles are copied every 32 ms, after a burst of 500 ms.
    for spectator in &spectators {
        let answers = sim.clients[spectator].of_type("ack").len() - 1;
        assert!((20..45).contains(&answers), "{answers}");
    }
}
