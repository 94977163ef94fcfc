//! One client and a real server, with storage on.

use lifeboard_engine::{Grid, Rng};
use lifeboard_protocol::Board;
use lifeboard_tests::{Client, TestServer, program};
use serde_json::json;

use crate::engine::{SOUP_DENSITY, SOUP_SEED, advance, soup, time_engine};
use crate::process::on_first_core;
use crate::{best_of_several, percentile, timed};

pub fn start_soup(client: &mut Client, side: u32) -> u64 {
    client.ok(json!({"type": "configure", "width": side, "height": side}));
    client.ok(json!({"type": "randomize", "density": SOUP_DENSITY, "seed": SOUP_SEED}))["seq"]
        .as_u64()
        .unwrap()
}

pub fn view(client: &mut Client, x: i64, y: i64, w: i64, h: i64) {
    client.ok(json!({"type": "view", "x": x, "y": y, "w": w, "h": h}));
}

pub fn assert_same(board: &Board, grid: &Grid) {
    assert_eq!(board.population(), grid.population());
    assert!(
        grid.tiles().all(|tile| board
            .tile(tile.key().x, tile.key().y)
            .is_some_and(|copy| copy.rows() == tile.rows()))
    );
}

/// The server has one core, as the engine does, and the client watches a 256² corner.
pub fn step() {
    for (side, generations) in [(1_024, 1_000), (1_024, 6_000), (4_096, 1_000), (4_096, 6_000)] {
        let server = TestServer::start_with(on_first_core(program("server-under-test")), &[]);
        let mut client = server.join_at("/ws?encoding=packed");
        view(&mut client, 0, 0, 256, 256);
        let through_server = best_of_several(|| {
            start_soup(&mut client, side);
            timed(|| _ = client.step(generations))
        });
        let (bare, expected) = time_engine(&soup(side, "B3/S23"), generations);
        view(&mut client, 0, 0, 4_096, 4_096);
        assert_same(client.replica.board(), &expected);
        println!(
            "{side}² soup, {generations} generations: {:.2} of the bare engine's speed",
            bare / through_server
        );
    }
}

pub fn history() {
    for rule in ["B3/S23", "B34/S34"] {
        let server = TestServer::start_stored(&["--rule", rule]);
        let mut client = server.join_at("/ws?encoding=packed");
        view(&mut client, 0, 0, 1, 1);
        let start = start_soup(&mut client, 1_024);
        client.step(100_000);
        let (mut rng, mut grid, mut at) = (Rng::new(1), soup(1_024, rule), 0);
        let mut generations: Vec<u64> =
            (0..40).map(|index| rng.below(if index < 10 { 5_000 } else { 100_000 })).collect();
        generations.sort_unstable();
        let open = |generation: u64| {
            let seconds = timed(|| {
                _ = client.ok(json!({"type": "peek", "seq": start + generation, "area": {"x": 0, "y": 0, "w": 1_024, "h": 1_024}}))
            });
            advance(&mut grid, generation - std::mem::replace(&mut at, generation));
            assert_same(client.replica.past(), &grid);
            seconds * 1e3
        };
        let mut times: Vec<f64> = generations.into_iter().map(open).collect();
        let (median, worst) = (percentile(&mut times, 0.5), percentile(&mut times, 1.0));
        println!(
            "{rule}, 1024², 40 moments of 100,000 generations: median {median:.0} ms, worst {worst:.0} ms"
        );
    }
}

pub fn latency() {
    let server = TestServer::start_stored(&[]);
    let mut clients: Vec<Client> = (0..10).map(|_| server.join()).collect();
    let mut edit = |index: usize| {
        let (sender, watcher, cell) = (index % 10, (index + 3) % 10, [index as i64, 7]);
        let mut id = 0;
        let seconds = timed(|| {
            id = clients[sender].send(json!({"type": "paint", "cells": [cell]}));
            clients[watcher].until(|replica| replica.board().is_alive(cell[0], cell[1]));
        });
        clients[sender].reply(id).unwrap();
        clients.iter_mut().for_each(|client| _ = client.sync());
        seconds * 1e3
    };
    let mut times: Vec<f64> = (0..200).map(&mut edit).collect();
    println!(
        "ten clients, paused board: median {:.2} ms, p99 {:.2} ms",
        percentile(&mut times, 0.5),
        percentile(&mut times, 0.99)
    );
}
