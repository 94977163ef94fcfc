//! Large boards and long histories.

use lifeboard_engine::Rng;
use lifeboard_tests::{Client, TestServer};
use serde_json::json;

use crate::process::resident_kib;
use crate::server::{start_soup, view};
use crate::{percentile, timed};

pub fn median_ms(runs: usize, mut work: impl FnMut()) -> f64 {
    percentile(&mut (0..runs).map(|_| timed(&mut work) * 1e3).collect::<Vec<_>>(), 0.5)
}

pub fn small_viewer(server: &TestServer) -> Client {
    let mut client = server.join_at("/ws?encoding=packed");
    view(&mut client, 0, 0, 64, 64);
    client
}

fn full_soup() {
    let server = TestServer::start_stored(&["--speed", "30"]);
    let mut host = small_viewer(&server);
    start_soup(&mut host, 16_384);
    host.ok(json!({"type": "resume"}));
    host.until(|replica| replica.board().generation() >= 10);
    for encoding in ["packed", "json"] {
        let joined = median_ms(3, || drop(server.join_at(&format!("/ws?encoding={encoding}"))));
        println!("16,384² soup, running: a {encoding} client has its default 4096² view in {joined:.0} ms");
    }
    let (mut rng, generation) = (Rng::new(1), host.sync()["generation"].as_u64().unwrap());
    let (mut pan, mut overview) = (0.0, 0.0);
    let seconds = timed(|| {
        pan =
            median_ms(40, || view(&mut host, rng.below(15_000) as i64, rng.below(15_000) as i64, 1_280, 800));
        view(&mut host, 0, 0, 64, 64);
        overview = median_ms(20, || _ = host.ok(json!({"type": "overview", "scale": 32})));
    });
    let rate = (host.replica.board().generation() - generation) as f64 / seconds;
    println!(
        "  a new 1280x800 view in {pan:.0} ms, a 512x512 overview in {overview:.0} ms; it ran at {rate:.0} of 30 generations a second"
    );
}

fn by_area() {
    for side in [1_024, 3_238, 10_240] {
        let server = TestServer::start_stored(&[]);
        let (mut client, empty) = (small_viewer(&server), resident_kib(server.pid()));
        start_soup(&mut client, side);
        let seconds = timed(|| _ = client.step(500));
        println!(
            "{side}² soup: 500 generations in {:.0} ms, {:.1} MiB more memory",
            seconds * 1e3,
            (resident_kib(server.pid()) - empty) / 1_024.0
        );
    }
}

fn by_history() {
    for rounds in [1_000, 10_000] {
        let mut server = TestServer::start_stored(&["--command-rate", "1000000"]);
        let (mut client, empty, mut rng) = (small_viewer(&server), resident_kib(server.pid()), Rng::new(1));
        let start = start_soup(&mut client, 256);
        let made = timed(|| {
            for round in 0..rounds {
                client.socket.send(crate::load::stroke(&mut rng, 0)).unwrap();
                let id = client.send(json!({"type": "step", "count": 100}));
                if round % 100 == 99 {
                    client.reply(id).unwrap();
                    client.events.clear();
                }
            }
        });
        let (memory, present) = ((resident_kib(server.pid()) - empty) / 1_024.0, client.seq());
        let open = median_ms(21, || {
            _ = client.ok(json!({"type": "peek", "seq": start + rng.below(present - start)}))
        });
        let restart = timed(|| {
            server.restart_elsewhere();
            drop(server.join());
        });
        println!(
            "256², {rounds} edits and {} generations: made in {made:.1} s, {memory:.1} MiB more memory; a moment opens in {open:.0} ms; back from a crash in {:.0} ms",
            rounds * 100,
            restart * 1e3,
        );
    }
}

pub fn all() {
    full_soup();
    by_area();
    by_history();
}
