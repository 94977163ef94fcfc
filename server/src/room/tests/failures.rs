use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use lifeboard_engine::Rng;
use serde_json::json;

use super::simulation::Simulation;

#[test]
fn an_ack_waits_for_its_write_and_the_others_do_not() {
    let mut sim = Simulation::new(json!({}));
    let (ada, bob) = (sim.join(), sim.join());
    let paint = sim.send(ada, json!({"type": "paint", "cells": [[1, 1]]}));
    sim.run_with(Duration::from_secs(5), |_| {});
    assert!(sim.reply(paint).is_none() && sim.clients[&bob].replica.board().is_alive(1, 1));
    assert_eq!(sim.await_without_jobs(paint)["type"], "ack");
}

#[test]
fn through_failed_writes_and_crashes_what_was_acknowledged_stays_and_what_was_refused_does_not() {
    let (mut acks, mut refusals) = (0, 0);
    for seed in 0..60 {
        // Under this rule a cell lives for ever and nothing is born, so the board can run and still show each edit.
        let settings =
            json!({"width": 64, "height": 64, "rule": "B/S012345678", "speed": 900, "running": true});
        let (mut sim, mut rng) = (Simulation::new(settings), Rng::new(seed));
        let mut sessions = [(); 3].map(|()| sim.join());
        let (mut sent, mut verdicts, mut shown) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        for turn in 0..400 {
            match rng.below(60) {
                0 | 1 => sim.disk_is_full ^= true,
                2 => {
                    sim.crash();
                    sent.clear();
                    sessions = [(); 3].map(|()| sim.join());
                }
                3..=5 => sim.now += Duration::from_millis(rng.below(700)),
                6..=20 => {
                    let cell = [turn % 64, turn / 64];
                    sent.push((
                        sim.send(sessions[turn as usize % 3], json!({"type": "paint", "cells": [cell]})),
                        cell,
                    ));
                }
                _ => sim.happen(&mut rng),
            }
            verdicts
                .extend(sent.iter().filter_map(|(id, cell)| Some((*cell, sim.reply(*id)?["type"] == "ack"))));
            for board in sim.clients.values().map(|client| client.replica.board()) {
                assert!(
                    *shown.entry(board.seq()).or_insert_with(|| board.cells()) == board.cells(),
                    "seed {seed}"
                );
            }
        }
        sim.disk_is_full = false;
        sim.run(Duration::from_secs(2));
        verdicts.extend(
            sent.iter().map(|(id, cell)| (*cell, sim.reply(*id).expect("it is answered")["type"] == "ack")),
        );
        sim.ok(sessions[0], json!({"type": "pause"}));
        let live = sim.cells(sessions[0]);
        sim.crash();
        let newcomer = sim.join();
        assert_eq!(sim.cells(newcomer), live);
        let live = BTreeSet::from_iter(live);
        for (cell, was_acknowledged) in verdicts {
            assert_eq!(live.contains(&cell), was_acknowledged, "seed {seed}, cell {cell:?}");
            *if was_acknowledged { &mut acks } else { &mut refusals } += 1;
        }
    }
    assert!(acks > 500 && refusals > 500, "{acks} acks and {refusals} refusals");
}
