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
        // As the admin, since a stranger has only a share.
        let (path, token) = (format!("/boards/{name}"), TestServer::ADMIN);
        let settings = json!({"width": 40_000, "height": 40_000, "speed": "max"}).to_string();
        assert_eq!(server.request("PUT", &format!("{path}?token={token}"), &[], settings).status, 201);
        let randomize = json!({"type": "randomize"}).to_string();
        let reply = server.request("POST", &format!("{path}/command?token={token}"), &[], randomize);
        running += u32::from(reply.json()["type"] == "ack");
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

/// In generations a second.
fn rate_of(client: &mut Client) -> f64 {
    let before = client.sync()["generation"].as_f64().unwrap();
    let seconds = timed(|| std::thread::sleep(Duration::from_secs(3)));
    (client.sync()["generation"].as_f64().unwrap() - before) / seconds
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
        let alone = rate_of(&mut client);
        for number in 0..8 {
            let mut settings = settings.clone();
            (settings["speed"], settings["running"]) = ("max".into(), true.into());
            server.create(&format!("idle-{number}"), settings);
        }
        let share = rate_of(&mut client) / alone;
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

/// Generations a second while nine painters' snaps last, as a share of those without; and an undo's time then.
fn painters_who_have_left() {
    let server = TestServer::start_stored(&["--speed", "max"]);
    let mut host = server.join_at(&format!("/ws?view=0,0,1,1&token={}", TestServer::ADMIN));
    host.ok(json!({"type": "place", "name": "gosper gun", "x": 10, "y": 10}));
    host.ok(json!({"type": "configure", "access": "draw", "sparks": 0.01}));
    host.ok(json!({"type": "resume"}));
    let alone = rate_of(&mut host);
    for _ in 0..9 {
        let mut painter = small_viewer(&server);
        let snap = json!({"type": "place", "name": "eater 1", "x": 60, "y": 50, "snap": true}).to_string();
        (0..1_000).for_each(|_| painter.send_text(&snap));
        painter.socket.close(None).unwrap();
        while painter.read().is_some() {}
    }
    let share = rate_of(&mut host) / alone;
    println!(
        "nine painters' 1,000 snaps each: the board keeps {share:.2} of its rate; the host's undo takes {:.0} ms",
        undo_ms(&mut host)
    );
}

/// The server's CPU time for so many of one command, after `prepare`.
fn cpu_for(count: u64, prepare: impl Fn(&mut Client, u64), command: impl Fn(u64) -> Value) -> f64 {
    let server = TestServer::start(&["--command-rate", "1000000"]);
    let mut client = small_viewer(&server);
    prepare(&mut client, count);
    let before = cpu_seconds(server.pid());
    (0..count).for_each(|number| _ = client.ok(command(number)));
    cpu_seconds(server.pid()) - before
}

fn long_series() {
    let growth = |prepare: &dyn Fn(&mut Client, u64), kind: &str| {
        let [short, long] = [2_000, 20_000].map(|count| cpu_for(count, prepare, |_| json!({"type": kind})));
        println!("ten times the `{kind}`s in a row: {:.1} times the CPU", long / short);
    };
    growth(&|client, count| (0..count as i64).for_each(|n| _ = client.paint(&[[n % 250, n / 250]])), "undo");
    let boil = |client: &mut Client, count| {
        client.ok(json!({"type": "configure", "rule": "B34/S34"}));
        client.ok(json!({"type": "randomize", "density": 0.4}));
        client.step(count);
    };
    growth(&boil, "step_back");

    let mark = |number: u64| json!({"type": "mark", "cells": [[number % 250, 120 + number / 250]]});
    let scribble = |client: &mut Client, _| {
        client.ok(
            json!({"type": "mark", "cells": Vec::from_iter((0..14_000).map(|n| [n % 128 * 2, n / 128]))}),
        );
        (0..500).for_each(|n| {
            _ = client.ok(json!({"type": "label", "x": n % 250, "y": n / 250, "text": "here"}))
        });
    };
    let ratio = cpu_for(10_000, scribble, mark) / cpu_for(10_000, |_, _| {}, mark);
    println!("a mark among 14,000 runs and 500 labels: {ratio:.1} times the CPU of one on a blank board");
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
    painters_who_have_left();
    long_series();
    huge_soup();
    pause_during_a_proof();
    long_step_and_fork();
    memory_budget();
}
