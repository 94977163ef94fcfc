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
    assert_eq!(sim.jobs.len(), 1 + 32);
    sim.finish_job(edit);
    assert_eq!(sim.await_without_jobs(undo)["undone"]["restored"], 1);
    sim.run(Duration::from_secs(1));
    assert!(peeks.into_iter().all(|peek| sim.reply(peek).unwrap()["type"] == "ack"));
}

#[test]
fn one_guests_undo_at_a_time_goes_ahead_of_the_looks() {
    let mut sim = Simulation::new(json!({}));
    let [looker, first, second] = [(); 3].map(|()| sim.join_as_guest());
    sim.ok(first, json!({"type": "paint", "cells": [[1, 1]]}));
    sim.ok(second, json!({"type": "paint", "cells": [[5, 5]]}));
    let undo = json!({"type": "undo"});
    for (guest, command) in
        [(looker, json!({"type": "peek", "seq": 0})), (first, undo.clone()), (second, undo)]
    {
        sim.send(guest, command);
        sim.run_with(Duration::from_millis(200), Simulation::finish_writes);
    }
    let priorities = Vec::from_iter(sim.jobs.iter().map(|(priority, _)| *priority));
    assert_eq!(priorities, [Priority::Low, Priority::Full, Priority::Low]);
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

#[test]
fn one_player_with_many_connections_has_one_turn_and_few_threads() {
    let mut sim = Simulation::new(json!({}));
    let (first, other) = (sim.join_as_guest(), sim.join_as_guest());
    let twins = [(); 20].map(|()| sim.join_twin(first));
    for twin in twins {
        sim.send(twin, json!({"type": "paint", "cells": [[1, 1]]}));
        sim.send(twin, json!({"type": "peek", "seq": 0}));
    }
    let paint = sim.send(other, json!({"type": "paint", "cells": [[0, 9]]}));
    assert_eq!(sim.await_without_jobs(paint)["seq"], 2);
    sim.run_with(Duration::from_millis(100), Simulation::finish_writes);
    assert_eq!(sim.jobs.len(), 4);
    sim.send(other, json!({"type": "peek", "seq": 0}));
    sim.turn();
    assert_eq!(sim.jobs.len(), 5);
}

#[test]
fn a_hosts_step_has_every_other_slice() {
    let mut sim = Simulation::new(json!({"width": 8, "height": 8, "sparks": 0.001}));
    let (host, guests) = (sim.join(), [(); 6].map(|()| sim.join_as_guest()));
    let steps = [host]
        .into_iter()
        .chain(guests)
        .map(|id| sim.send(id, json!({"type": "step", "count": 1_000_000_000})));
    let hosts = Vec::from_iter(steps)[0];
    sim.run(Duration::from_millis(60));
    let all = sim.ok(guests[0], json!({"type": "pause"}))["generation"].as_f64().unwrap();
    let own = sim.await_without_jobs(hosts)["stepped"].as_f64().unwrap();
    assert!((0.4..0.7).contains(&(own / all)), "{own} of {all}");
}

#[test]
fn a_job_that_is_stopped_holds_no_generation_even_before_it_ends() {
    let mut sim = Simulation::new(json!({"speed": 100, "running": true, "sparks": 0.001}));
    let (host, guest) = (sim.join(), sim.join_as_guest());
    let grow = sim.send(guest, json!({"type": "grow", "width": 300, "height": 300}));
    sim.run_with(Duration::from_secs(1), Simulation::finish_writes);
    let held_at = sim.generations();
    sim.send(host, json!({"type": "configure", "guests_watch": true}));
    sim.run_with(Duration::from_secs(1), Simulation::finish_writes);
    assert!(held_at < 5.0 && sim.generations() > 90.0);
    sim.run(Duration::from_millis(10));
    assert_eq!(sim.reply(grow).unwrap()["code"], "forbidden");
}

#[test]
fn painters_snaps_hold_the_board_one_at_a_time_and_keep_no_other_painter_waiting() {
    let mut sim = Simulation::new(json!({"speed": 30, "running": true, "access": "draw", "sparks": 0.001}));
    let (snappers, other) = ([(); 9].map(|()| sim.join_as_guest()), sim.join_as_guest());
    let snap = json!({"type": "place", "name": "eater 1", "x": 50, "y": 50, "snap": true});
    let last = snappers.map(|snapper| sim.send(snapper, snap.clone()))[8];
    sim.run_with(Duration::from_secs(2), Simulation::finish_writes);
    assert_eq!(sim.jobs.len(), 1);
    sim.finish_job(0);
    let asked_at = sim.now;
    sim.ok(other, json!({"type": "paint", "cells": [[1, 1]]}));
    sim.ok(other, json!({"type": "undo"}));
    assert!(sim.now - asked_at < Duration::from_millis(50) && sim.reply(last).is_none());
    sim.run(Duration::from_secs(9));
    assert!(sim.reply(last).is_some() && sim.generations() > 8.0 * 30.0);
}
