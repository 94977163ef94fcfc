//! Many clients on one 256² soup, with the server on one core and the load on the other.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::Stdio;
use std::rc::Rc;
use std::time::Duration;

use lifeboard_tests::{PATIENCE, TestServer, program};
use serde_json::json;
use tokio::time::sleep;

use crate::load::{self, CHECKED_REPLICAS, Part, Tally};
use crate::process::{cpu_seconds, on_first_core, on_second_core, resident_kib};
use crate::server::start_soup;
use crate::{bare, percentile};

const WARM_UP: Duration = Duration::from_secs(2);
const MEASURED: Duration = Duration::from_secs(10);

struct Figures {
    slowest_rate: f64,
    /// Of the checked clients.
    slowest_generations: f64,
    frames: u64,
    frame_bytes: usize,
    cores: f64,
}

pub async fn gather(
    address: SocketAddr,
    query: &str,
    clients: usize,
    drawers: usize,
    watchers: usize,
) -> Rc<Tally> {
    let tally = Rc::new(Tally::default());
    tally.watchers.borrow_mut().resize_with(watchers, Default::default);
    tally.generations.borrow_mut().resize(watchers, 0);
    // Both kinds are spread through the crowd, so that they are served early, late and in between.
    let nth_of = |count: usize, index: usize| {
        (count > 0 && index.is_multiple_of(clients / count)).then(|| index / (clients / count))
    };
    for index in 0..clients {
        let drawer = nth_of(drawers, index + 1).map(|_| Part::Drawer);
        let part = nth_of(watchers, index).map(Part::Watcher).or(drawer).unwrap_or(Part::Reader);
        tokio::task::spawn_local(load::client(load::connect(address, query).await, part, Rc::clone(&tally)));
    }
    tally
}

async fn measure(tally: &Tally, pid: u32) -> Figures {
    tally.drawing.set(true);
    sleep(WARM_UP).await;
    let (cpu_before, started) = (cpu_seconds(pid), std::time::Instant::now());
    tally.measuring.set(true);
    sleep(MEASURED).await;
    tally.measuring.set(false);
    tally.drawing.set(false);
    let (seconds, counts) = (started.elapsed().as_secs_f64(), tally.frames.borrow());
    let frames: u64 = counts.iter().sum();
    Figures {
        slowest_rate: *counts.iter().min().unwrap() as f64 / seconds,
        slowest_generations: tally
            .generations
            .borrow()
            .iter()
            .min()
            .map_or(0.0, |least| *least as f64 / seconds),
        frames,
        frame_bytes: (tally.bytes.get() / frames) as usize,
        cores: (cpu_seconds(pid) - cpu_before) / seconds,
    }
}

fn lifeboard(encoding: &str, clients: usize, drawers: usize) -> Figures {
    let server = TestServer::start_with(on_first_core(program("server-under-test")), &["--speed", "30"]);
    let mut host = server.join();
    start_soup(&mut host, 256);
    host.step(1_000);
    let memory_before = resident_kib(server.pid());
    load::run(async {
        let tally =
            gather(server.address, &format!("encoding={encoding}"), clients, drawers, CHECKED_REPLICAS).await;
        sleep(WARM_UP).await;
        let idle_kib = (resident_kib(server.pid()) - memory_before) / clients as f64;
        host.ok(json!({"type": "resume"}));
        let figures = measure(&tally, server.pid()).await;

        sleep(WARM_UP).await;
        host.ok(json!({"type": "pause"}));
        let truth = server.join();
        let settled = async {
            while tally.watchers.borrow().iter().any(|(replica, _)| replica.board().seq() < truth.seq()) {
                sleep(Duration::from_millis(20)).await;
            }
        };
        tokio::time::timeout(PATIENCE, settled).await.unwrap();
        assert!(
            tally.watchers.borrow().iter().all(|(replica, _)| replica.board().cells() == truth.cells()),
            "a replica is wrong"
        );
        assert_eq!(tally.dropped.get(), 0, "clients were dropped");

        let mut latencies = tally.latencies();
        let mut share = |share| if drawers == 0 { 0.0 } else { percentile(&mut latencies, share) };
        println!(
            "{clients} {encoding} clients, {drawers} drawing: at least {:.1} frames a second of {} bytes, at most {} ms apart, and {:.1} generations shown; \
             an edit is seen in {:.0} ms (median), {:.0} ms (p99); \
             {:.2} of a core; {idle_kib:.1} KiB for each idle connection",
            figures.slowest_rate,
            figures.frame_bytes,
            tally.longest_gap.get().as_millis(),
            figures.slowest_generations,
            share(0.5),
            share(0.99),
            figures.cores,
        );
        figures
    })
}

fn bare_axum(clients: usize, frame_bytes: usize) -> Figures {
    let mut command = on_first_core(std::env::current_exe().unwrap());
    let mut peer =
        command.args([bare::ARGUMENT, &frame_bytes.to_string()]).stdout(Stdio::piped()).spawn().unwrap();
    let address =
        BufReader::new(peer.stdout.take().unwrap()).lines().next().unwrap().unwrap().parse().unwrap();
    let figures = load::run(async { measure(&*gather(address, "", clients, 0, 0).await, peer.id()).await });
    peer.kill().unwrap();
    peer.wait().unwrap();
    figures
}

fn beside_bare_axum(encoding: &str, clients: usize, drawers: usize) {
    let ours = lifeboard(encoding, clients, drawers);
    let theirs = bare_axum(clients, ours.frame_bytes);
    println!(
        "  bare axum: at least {:.1} frames a second, {:.2} of a core. Lifeboard uses {:.2}x its CPU, and {:.2}x for each frame",
        theirs.slowest_rate,
        theirs.cores,
        ours.cores / theirs.cores,
        ours.cores / ours.frames as f64 / (theirs.cores / theirs.frames as f64),
    );
}

pub fn others() {
    on_second_core(|| {
        lifeboard("packed", 200, 20);
        beside_bare_axum("packed", 2_000, 100);
        beside_bare_axum("json", 1_000, 100);
    });
}

pub fn predicting() {
    on_second_core(|| {
        beside_bare_axum("predicted", 2_000, 100);
        lifeboard("predicted", 2_000, 0);
    });
}

pub fn huge() {
    on_second_core(|| {
        lifeboard("predicted", 10_000, 10);
        lifeboard("packed", 10_000, 10);
    });
}
