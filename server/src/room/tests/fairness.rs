use std::time::Duration;

use serde_json::json;

use super::bench::Bench;
use crate::memory::Purpose;

#[test]
fn a_flood_from_one_session_delays_another_by_one_command() {
    let mut bench = Bench::new(json!({}));
    let (flooder, other) = (bench.join(), bench.join());
    for x in 0..200 {
        bench.send(flooder, json!({"type": "paint", "cells": [[x, 0]]}));
    }
    assert_eq!(bench.ok(other, json!({"type": "paint", "cells": [[0, 9]]}))["seq"], 2);
}

#[test]
fn lookers_never_take_an_editors_turn() {
    let mut bench = Bench::new(json!({}));
    let editor = bench.join();
    bench.ok(editor, json!({"type": "paint", "cells": [[1, 1]]}));
    let lookers: Vec<_> = (0..80).map(|_| bench.join()).collect();
    let peeks: Vec<_> =
        lookers.iter().map(|looker| bench.send(*looker, json!({"type": "peek", "seq": 0}))).collect();
    let undo = bench.send(editor, json!({"type": "undo"}));
    bench.run_with(Duration::from_millis(200), Bench::finish_writes);

    let edit = bench
        .jobs
        .iter()
        .position(|(purpose, _)| *purpose == Purpose::Editing)
        .expect("the undo has started");
    assert_eq!(bench.jobs.len(), 1 + 8);
    bench.finish_job(edit);
    assert_eq!(bench.await_without_jobs(undo)["undone"]["restored"], 1);
    bench.run(Duration::from_secs(1));
    assert!(peeks.into_iter().all(|peek| bench.reply(peek).unwrap()["type"] == "ack"));
}

#[test]
fn spectators_share_snapshots_which_take_a_small_share_of_a_running_board() {
    let mut bench =
        Bench::new(json!({"width": 8_192, "height": 8_192, "rule": "B/S012345678", "speed": 100}));
    let host = bench.join();
    bench.ok(host, json!({"type": "view", "x": 0, "y": 0, "w": 1, "h": 1}));
    let spectators: Vec<_> = (0..4).map(|_| bench.join()).collect();
    for spectator in &spectators {
        bench.ok(*spectator, json!({"type": "view", "x": 0, "y": 0, "w": 1, "h": 1}));
    }
    bench.ok(host, json!({"type": "randomize", "density": 0.001}));
    bench.ok(host, json!({"type": "resume"}));
    for spectator in spectators.iter().cycle().take(400) {
        bench.send(*spectator, json!({"type": "overview", "scale": 4_096}));
    }
    // Each answer takes until the next generation, so each round of questions needs a new snapshot.
    for _ in 0..60 {
        bench.run_with(Duration::from_millis(11), Bench::finish_writes);
        bench.finish_all();
    }
    // 16,000 tiles are copied every 32 ms, after a burst of 500 ms.
    for spectator in &spectators {
        let answers = bench.clients[spectator].of_type("ack").len() - 1;
        assert!((20..45).contains(&answers), "{answers}");
    }
}
