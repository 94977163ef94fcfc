//! Several servers as one. It needs `--features cluster`, PostgreSQL, NATS and `ss`.

use std::process::Command;
use std::time::{Duration, Instant};

use lifeboard_tests::services::{Listening, Service};
use lifeboard_tests::{Client, TestServer, program, send_signal};
use serde_json::json;
use tokio::time::sleep;

use crate::crowd::gather;
use crate::process::{cpu_seconds, on_first_core, on_second_core, resident_kib};
use crate::server::start_soup;
use crate::{load, percentile, timed};

const WARM_UP: Duration = Duration::from_secs(3);
const MEASURED: Duration = Duration::from_secs(20);
const DRAWERS: usize = 20;

struct Cluster {
    /// The first owns `main`.
    servers: Vec<TestServer>,
    _postgres: Service,
    nats: Service,
}

impl Cluster {
    /// The relays have the first core.
    fn with_relays(relays: usize) -> Self {
        let (postgres, nats) =
            (Service::postgres(Listening::Loopback), Service::nats_with(Listening::Loopback, ""));
        let flags =
            ["--database", &postgres.url(), "--nats", &nats.url(), "--speed", "30", "--unload-after", "600"];
        let mut servers = vec![TestServer::start_stored(&flags)];
        servers[0].join().sync();
        servers.extend(
            (0..relays).map(|_| TestServer::start_with(on_first_core(program("server-under-test")), &flags)),
        );
        Self { servers, _postgres: postgres, nats }
    }

    fn run_a_soup(&self, side: u32) -> Client {
        let mut host = self.servers[0].join_at("/ws?view=0,0,1,1");
        start_soup(&mut host, side);
        host.step(1_000);
        host.ok(json!({"type": "resume"}));
        host
    }
}

pub fn all() {
    if !cfg!(feature = "cluster") {
        return println!("left out: it needs --features cluster");
    }
    latency();
    let [few, many] = [200, 2_000].map(|watchers| on_second_core(|| crowd(1, watchers)));
    println!(
        "from 200 watchers to 2,000, the owner's CPU is {:.2}x and its bytes {:.2}x; a watcher costs its relay {:.0} µs a second",
        many.owner_cores / few.owner_cores,
        many.owner_bytes / few.owner_bytes,
        (many.relay_cores - few.relay_cores) / 1_800.0 * 1e6,
    );
    let spread = on_second_core(|| crowd(10, 200));
    println!(
        "a relay costs the owner {:.4} of a core and {:.0} bytes a second, and NATS {:.4} of a core",
        (spread.owner_cores - few.owner_cores) / 9.0,
        (spread.owner_bytes - few.owner_bytes) / 9.0,
        (spread.nats_cores - few.nats_cores) / 9.0,
    );
    joining();
    for signal in ["KILL", "STOP", "TERM"] {
        let mut times = [0, 1, 2, 3, 4].map(|run| time_without_an_owner(signal, run));
        println!(
            "after SIG{signal}, an edit is acknowledged in {:.3} s (median), {:.3} s (worst)",
            percentile(&mut times, 0.5),
            times[4]
        );
    }
}

/// From sending an edit to another client's seeing it. The three ways take turns.
fn latency() {
    let cluster = Cluster::with_relays(2);
    let mut clients = [0, 0, 1, 2].map(|server| cluster.servers[server].join());
    let mut times = [(); 3].map(|()| Vec::new());
    for x in 0..250 {
        for (way, (sender, watcher)) in [(0, 1), (0, 2), (2, 3)].into_iter().enumerate() {
            std::thread::sleep(Duration::from_millis(20));
            let mut id = 0;
            times[way].push(timed(|| {
                id = clients[sender].send(json!({"type": "paint", "cells": [[x, way]]}));
                clients[watcher].until(|replica| replica.board().is_alive(x, way as i64));
            }));
            clients[sender].reply(id).unwrap();
            for client in &mut clients {
                client.sync();
            }
        }
    }
    for (way, times) in
        ["directly", "through a relay", "from one relay through another"].iter().zip(&mut times)
    {
        let [median, worst] = [0.5, 0.99].map(|share| percentile(times, share) * 1e3);
        println!("an edit is seen {way} in {median:.2} ms (median), {worst:.2} ms (p99)");
    }
}

/// All that a process has sent on the TCP connections that it has now.
fn bytes_sent(pid: u32) -> f64 {
    let sockets = String::from_utf8(Command::new("ss").arg("-tinpOH").output().unwrap().stdout).unwrap();
    let own = sockets.lines().filter(|line| line.contains(&format!("pid={pid},")));
    own.filter_map(|line| line.split_once("bytes_sent:")?.1.split(' ').next()?.parse::<f64>().ok()).sum()
}

/// In a second.
struct Costs {
    owner_cores: f64,
    owner_bytes: f64,
    relay_cores: f64,
    nats_cores: f64,
}

/// Predicting watchers of a soup, spread over the relays. The drawers are as many in any crowd.
fn crowd(relays: usize, watchers: usize) -> Costs {
    let cluster = Cluster::with_relays(relays);
    let (_host, owner, relay) = (cluster.run_a_soup(256), cluster.servers[0].pid(), cluster.servers[1].pid());
    load::run(async {
        let (mut tallies, memory_before) = (Vec::new(), resident_kib(relay));
        for server in &cluster.servers[1..] {
            tallies.push(
                gather(server.address, "encoding=predicted", watchers / relays, DRAWERS / relays, 1).await,
            );
        }
        for tally in &tallies {
            tally.drawing.set(true);
        }
        sleep(WARM_UP).await;
        let bytes_before = bytes_sent(owner);
        let read = || [owner, relay, cluster.nats.pid()].map(cpu_seconds);
        let (before, started) = (read(), Instant::now());
        tallies[0].measuring.set(true);
        sleep(MEASURED).await;
        tallies[0].measuring.set(false);
        let (after, seconds) = (read(), started.elapsed().as_secs_f64());
        let owner_bytes = (bytes_sent(owner) - bytes_before) / seconds;
        let [owner_cores, relay_cores, nats_cores] =
            [0, 1, 2].map(|index| (after[index] - before[index]) / seconds);
        sleep(WARM_UP).await;
        assert!(tallies.iter().all(|tally| tally.dropped.get() == 0), "clients were dropped");
        let (tally, each) = (&tallies[0], (watchers / relays) as f64);
        println!(
            "{watchers} watchers on {relays} relays: the owner takes {owner_cores:.4} of a core and sends {owner_bytes:.0} bytes a second; \
             a relay takes {relay_cores:.3}; a watcher gets {:.0} bytes a second, shows {:.1} generations, sees an edit in {:.0} ms (median), \
             and takes {:.1} KiB",
            tally.bytes.get() as f64 / each / seconds,
            tally.generations.borrow()[0] as f64 / seconds,
            percentile(&mut tally.latencies(), 0.5),
            (resident_kib(relay) - memory_before) / each,
        );
        Costs { owner_cores, owner_bytes, relay_cores, nats_cores }
    })
}

/// What each arrival costs the owner, as the board fills.
fn joining() {
    const STAGE: usize = 6_000;
    let cluster = Cluster::with_relays(3);
    let owner = cluster.servers[0].pid();
    load::run(async {
        let mut sockets = Vec::new();
        for relay in &cluster.servers[1..] {
            let (cpu, memory) = (cpu_seconds(owner), resident_kib(owner));
            for _ in 0..STAGE / 100 {
                let joins = (0..100).map(|_| load::connect(relay.address, "encoding=predicted&instance=a"));
                sockets.extend(futures_util::future::join_all(joins).await);
            }
            println!(
                "up to {} players, each costs the owner {:.0} µs to admit, and {:.1} KiB",
                sockets.len(),
                (cpu_seconds(owner) - cpu) / STAGE as f64 * 1e6,
                (resident_kib(owner) - memory) / STAGE as f64,
            );
        }
    });
}

/// From a signal to the owner of a running 1024² soup, to the first ack from the next owner.
fn time_without_an_owner(signal: &str, run: u32) -> f64 {
    let cluster = Cluster::with_relays(2);
    let (_host, mut player) =
        (cluster.run_a_soup(1_024), cluster.servers[1].join_at("/ws?encoding=predicted"));
    // Each run falls at another point between two heartbeats.
    std::thread::sleep(WARM_UP + Duration::from_millis(100) * run);
    player.sync();
    let has_moved = || cluster.servers[1..].iter().any(|server| server.metric("owned", "main") == 1.0);
    timed(|| {
        send_signal(cluster.servers[0].pid(), signal);
        for number in 0.. {
            let was_moved = has_moved();
            player.ok(json!({"type": "paint", "cells": [[0, 0]], "once": number.to_string()}));
            if was_moved {
                break;
            }
        }
    })
}
