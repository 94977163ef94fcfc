use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use lifeboard_engine::Rng;
use serde_json::json;

use super::bench::Bench;

#[test]
fn an_ack_waits_for_its_write_and_the_others_do_not() {
    let mut bench = Bench::new(json!({}));
    let (ada, bob) = (bench.join(), bench.join());
    let paint = bench.send(ada, json!({"type": "paint", "cells": [[1, 1]]}));
    bench.run_with(Duration::from_secs(5), |_| {});
    assert!(bench.reply(paint).is_none() && bench.clients[&bob].replica.board().is_alive(1, 1));
    assert_eq!(bench.await_without_jobs(paint)["type"], "ack");
}

#[test]
fn through_failed_writes_and_crashes_what_was_acknowledged_stays_and_what_was_refused_does_not() {
    let (mut acks, mut refusals) = (0, 0);
    for seed in 0..60 {
        // Under this rule a cell lives for ever and nothing is born, so the board can run and still show each edit.
        let settings =
            json!({"width": 64, "height": 64, "rule": "B/S012345678", "speed": 900, "running": true});
        let (mut bench, mut rng) = (Bench::new(settings), Rng::new(seed));
        let mut sessions = [(); 3].map(|()| bench.join());
        let (mut sent, mut verdicts, mut shown) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        for turn in 0..400 {
            match rng.below(60) {
                0 | 1 => bench.disk_is_full ^= true,
                2 => {
                    bench.crash();
                    sent.clear();
                    sessions = [(); 3].map(|()| bench.join());
                }
                3..=5 => bench.now += Duration::from_millis(rng.below(700)),
                6..=20 => {
                    let cell = [turn % 64, turn / 64];
                    sent.push((
                        bench.send(sessions[turn as usize % 3], json!({"type": "paint", "cells": [cell]})),
                        cell,
                    ));
                }
                _ => bench.happen(&mut rng),
            }
            verdicts.extend(
                sent.iter().filter_map(|(id, cell)| Some((*cell, bench.reply(*id)?["type"] == "ack"))),
            );
            for board in bench.clients.values().map(|client| client.replica.board()) {
                assert!(
                    *shown.entry(board.seq()).or_insert_with(|| board.cells()) == board.cells(),
                    "seed {seed}"
                );
            }
        }
        bench.disk_is_full = false;
        bench.run(Duration::from_secs(2));
        verdicts.extend(
            sent.iter().map(|(id, cell)| (*cell, bench.reply(*id).expect("it is answered")["type"] == "ack")),
        );
        bench.ok(sessions[0], json!({"type": "pause"}));
        let live = bench.cells(sessions[0]);
        bench.crash();
        let newcomer = bench.join();
        assert_eq!(bench.cells(newcomer), live);
        let live = BTreeSet::from_iter(live);
        for (cell, was_acknowledged) in verdicts {
            assert_eq!(live.contains(&cell), was_acknowledged, "seed {seed}, cell {cell:?}");
            *if was_acknowledged { &mut acks } else { &mut refusals } += 1;
        }
    }
    assert!(acks > 500 && refusals > 500, "{acks} acks and {refusals} refusals");
}
