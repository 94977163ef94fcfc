//! What guests can cost the others: each figure beside the same action on a quiet server.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use lifeboard_tests::{Client, TestServer};
use serde_json::{Value, json};

use crate::huge::{median_ms, small_viewer};
use crate::process::{cpu_seconds, resident_kib};
use crate::server::start_soup;
use crate::{percentile, timed};

fn ms(work: impl FnOnce()) -> f64 {
    timed(work) * 1e3
}

fn post(server: &TestServer, board: &str, command: Value) -> Value {
    server.request("POST", &format!("/boards/{board}/command"), &[], command.to_string()).json()
}

/// Real clients parse on computers of their own. Here that would take the server's cores.
fn ask_without_parsing(client: &mut Client, command: &Value) {
    client.send(command.clone());
    loop {
        let message = client.socket.read().unwrap().into_data();
        assert!(!message.starts_with(br#"{"type":"error""#), "{message:?}");
        if message.starts_with(br#"{"type":"ack""#) {
            return;
        }
    }
}

/// Runs `measure` while each of so many other clients sends a command over and over.
fn beside<T>(server: &TestServer, others: usize, command: &Value, measure: impl FnOnce() -> T) -> T {
    let (clients, is_done) =
        ((0..others).map(|_| small_viewer(server)).collect::<Vec<_>>(), AtomicBool::new(false));
    std::thread::scope(|scope| {
        for mut client in clients {
            let is_done = &is_done;
            scope.spawn(move || {
                while !is_done.load(Relaxed) {
                    ask_without_parsing(&mut client, command);
                    // As often as the window asks.
                    std::thread::sleep(Duration::from_millis(100));
                }
            });
        }
        std::thread::sleep(Duration::from_millis(1_500));
        let measured = measure();
        is_done.store(true, Relaxed);
        measured
    })
}

fn memory_budget() {
    let mut server = TestServer::start_stored(&["--max-memory-mib", "2048"]);
    let mut running = 0;
    for name in ["a", "b", "c", "d"] {
        server.create(name, json!({"width": 40_000, "height": 40_000, "speed": "max"}));
        running += u32::from(post(&server, name, json!({"type": "randomize"}))["type"] == "ack");
        post(&server, name, json!({"type": "resume"}));
    }
    let mut peaks = [0.0; 2];
    for peak in &mut peaks {
        std::thread::sleep(Duration::from_secs(45));
        *peak = server.peak_mib() / 2_048.0;
        server.restart_elsewhere();
    }
    println!(
        "four 40,000² soups in 2,048 MiB: {running} filled; peak {:.2} of the budget, {:.2} after a crash",
        peaks[0], peaks[1]
    );
}

fn unwatched_boards() {
    for (kind, settings) in [
        ("empty", json!({})),
        ("boiling", json!({"preset": "classic", "width": 512, "height": 512, "rule": "B2/S"})),
    ] {
        let server = TestServer::start_stored(&["--rule", "B34/S34", "--speed", "max"]);
        let mut client = small_viewer(&server);
        start_soup(&mut client, 4_096);
        client.ok(json!({"type": "resume"}));
        let mut rate = || {
            let before = client.sync()["generation"].as_f64().unwrap();
            let seconds = timed(|| std::thread::sleep(Duration::from_secs(3)));
            (client.sync()["generation"].as_f64().unwrap() - before) / seconds
        };
        let alone = rate();
        for number in 0..8 {
            let mut settings = settings.clone();
            (settings["speed"], settings["running"]) = ("max".into(), true.into());
            server.create(&format!("idle-{number}"), settings);
        }
        let share = rate() / alone;
        client.ok(json!({"type": "pause"}));
        let cpu = cpu_seconds(server.pid());
        std::thread::sleep(Duration::from_secs(3));
        let cores = (cpu_seconds(server.pid()) - cpu) / 3.0;
        println!(
            "eight {kind}, unwatched boards at max: a watched one keeps {share:.2} of its rate; alone they take {cores:.3} cores"
        );
    }
}

fn undo_ms(client: &mut Client) -> f64 {
    let mut times: Vec<f64> = (0..9)
        .map(|_| {
            client.paint(&[[5, 5], [6, 5]]);
            ms(|| _ = client.ok(json!({"type": "undo"})))
        })
        .collect();
    percentile(&mut times, 0.5)
}

fn peekers() {
    let server = TestServer::start_stored(&[]);
    let mut editor = small_viewer(&server);
    let start = start_soup(&mut editor, 4_096);
    editor.step(400);
    let alone = undo_ms(&mut editor);
    let peek = json!({"type": "peek", "seq": start + 377, "area": {"x": 0, "y": 0, "w": 512, "h": 512}});
    let crowded = beside(&server, 16, &peek, || undo_ms(&mut editor));
    println!("an undo on 4096²: {alone:.1} ms, and {crowded:.1} ms while 16 viewers peek");
}

fn huge_soup() {
    let mut server = TestServer::start_stored(&["--speed", "30"]);
    let mut host = small_viewer(&server);
    let start = start_soup(&mut host, 16_384);
    host.step(400);
    println!("16,384² soup at generation 400: undoing two cells takes {:.0} ms", undo_ms(&mut host));

    let mut lookers: Vec<Client> = (0..8).map(|_| small_viewer(&server)).collect();
    let (resident, peak) = (resident_kib(server.pid()) / 1_024.0, server.peak_mib());
    let time = ms(|| {
        let peek = json!({"type": "peek", "seq": start + 377, "area": {"x": 0, "y": 0, "w": 8, "h": 8}});
        let ids: Vec<u64> = lookers.iter_mut().map(|looker| looker.send(peek.clone())).collect();
        assert!(lookers.iter_mut().zip(ids).all(|(looker, id)| looker.reply(id).unwrap()["type"] == "ack"));
    });
    let more = (server.peak_mib() - peak).max(resident_kib(server.pid()) / 1_024.0 - resident);
    println!("  eight 8x8 peeks: {time:.0} ms, {more:.0} MiB more");
    drop(lookers);

    host.ok(json!({"type": "resume"}));
    let mut ack_ms = || {
        let mut times: Vec<f64> = (0..300)
            .map(|round| {
                // An even pace would fall into step with the generations, and always or never wait for one.
                std::thread::sleep(Duration::from_micros(2_000 + round * 20_601 % 33_333));
                ms(|| _ = host.paint(&[[9, 9]]))
            })
            .collect();
        (times.iter().sum::<f64>() / 300.0, percentile(&mut times, 0.5))
    };
    let alone = ack_ms();
    let watched = beside(&server, 20, &json!({"type": "overview", "scale": 32}), ack_ms);
    println!(
        "  running, an edit's ack: mean {:.1} ms, median {:.1}; with 20 zoomed-out spectators {:.1} and {:.1}",
        alone.0, alone.1, watched.0, watched.1
    );

    host.ok(json!({"type": "pause"}));
    let refill = median_ms(30, || _ = host.ok(json!({"type": "randomize", "density": 0.35})));
    let restart = ms(|| {
        server.restart_elsewhere();
        drop(Client::open(server.address, "/ws?encoding=packed", &[]).unwrap().read());
    });
    println!("  back from a crash after 30 refills: {restart:.0} ms; one refill takes {refill:.0} ms");
}

/// Under this rule a soup only ever grows, and is still after some dozens of generations.
fn pause_during_a_proof() {
    let server = TestServer::start_stored(&["--rule", "B3/S012345678", "--speed", "max"]);
    let mut host = small_viewer(&server);
    start_soup(&mut host, 16_384);
    let generation = ms(|| _ = host.step(1));
    let mut worst: f64 = 0.0;
    while host.replica.ending().is_none() {
        host.ok(json!({"type": "resume"}));
        std::thread::sleep(Duration::from_millis(20));
        worst = worst.max(ms(|| _ = host.ok(json!({"type": "pause"}))));
    }
    println!(
        "`pause` up to a 16,384² board's ending: {worst:.0} ms at worst; its first generation took {generation:.0} ms"
    );
}

fn long_step_and_fork() {
    let server = TestServer::start_stored(&[]);
    let mut client = server.join();
    client.paint(&[[1, 2], [2, 2], [3, 2]]);
    println!("a step of 10^12 on a blinker: {:.1} ms", ms(|| _ = client.step(1_000_000_000_000)));

    server.create("large", json!({"preset": "classic", "width": 40_000, "height": 40_000, "running": false}));
    post(&server, "large", json!({"type": "sync"}));
    std::thread::scope(|scope| {
        let fork = scope.spawn(|| ms(|| drop(server.create("fork", json!({"fork": {"board": "large"}})))));
        let mut worst: f64 = 0.0;
        for number in (0..200).take_while(|_| !fork.is_finished()) {
            worst = worst.max(ms(|| drop(server.create(&format!("small-{number}"), json!({})))));
            std::thread::sleep(Duration::from_millis(100));
        }
        println!(
            "forking 40,000² takes {:.0} ms; meanwhile a small board is made in {worst:.0} ms at worst",
            fork.join().unwrap()
        );
    });
}

pub fn all() {
    unwatched_boards();
    peekers();
    huge_soup();
    pause_during_a_proof();
    long_step_and_fork();
    memory_budget();
}
