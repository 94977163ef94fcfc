//! Leaps through a real server, beside bgolly's HashLife.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use lifeboard_tests::golly::{LEAPS, PATTERNS};
use lifeboard_tests::{Client, TestServer, program};
use serde_json::json;

use crate::process::on_first_core;
use crate::server::{start_soup, view};
use crate::{best_of_several, timed};

fn load(command: Command, name: &str) -> (TestServer, Client) {
    let server = TestServer::start_with(command, &["--preset", "plane"]);
    let file = std::fs::read(Path::new(PATTERNS).join(name)).unwrap();
    assert_eq!(server.request("PUT", "/boards/main/pattern", &[], file).status, 200);
    let client = server.join_at("/ws?encoding=packed");
    (server, client)
}

/// Seconds and peak MiB. Each run has a new server, and so an empty cache.
fn ours(command: impl Fn() -> Command, (name, exponent, population): (&str, u32, u64)) -> (f64, f64) {
    let mut peak: f64 = 0.0;
    let seconds = best_of_several(|| {
        let (server, mut client) = load(command(), name);
        let seconds = timed(|| _ = client.step(1 << exponent));
        assert_eq!(client.replica.board().population(), population);
        peak = peak.max(server.peak_mib());
        seconds
    });
    (seconds, peak)
}

/// Likewise, less its load time.
fn theirs(name: &str, exponent: u32) -> (f64, f64) {
    let mut peak = 0.0;
    let mut run = |generations: u64| {
        let mut golly = on_first_core("/usr/bin/time".into());
        golly.args([
            "-f",
            "%M",
            "bgolly",
            "-q",
            "-q",
            "-a",
            "HashLife",
            "-M",
            "2000",
            "-m",
            &generations.to_string(),
        ]);
        golly.args(["-i", &generations.max(1).to_string()]).arg(Path::new(PATTERNS).join(name));
        best_of_several(|| {
            timed(|| {
                let report = String::from_utf8(golly.output().unwrap().stderr).unwrap();
                peak = report.lines().last().unwrap().parse::<f64>().unwrap() / 1_024.0;
            })
        })
    };
    let loading = run(0);
    (run(1 << exponent) - loading, peak)
}

fn against_golly() {
    let (mut ratios, mut gains) = (Vec::new(), Vec::new());
    for leap @ (name, exponent, _) in LEAPS {
        let (one, peak) = ours(|| on_first_core(program("server-under-test")), leap);
        let ((two, _), (golly, golly_peak)) = (ours(TestServer::command, leap), theirs(name, exponent));
        println!(
            "{name}, 2^{exponent}: {:.1}x. Lifeboard {one:.3} s and {peak:.0} MiB, {two:.3} s on two cores; bgolly {golly:.3} s and {golly_peak:.0} MiB",
            golly / one
        );
        ratios.push(golly / one);
        gains.push(one / two);
    }
    let mean = |values: &[f64]| values[..6].iter().product::<f64>().powf(1.0 / 6.0);
    println!(
        "the first six: {:.1}x as a geometric mean; two cores give {:.2}x one",
        mean(&ratios),
        mean(&gains)
    );
}

fn soup_on_the_plane() {
    let [torus, plane] = ["wrap", "none"].map(|edges| {
        let server = TestServer::start_with(on_first_core(program("server-under-test")), &["--edges", edges]);
        let mut client = server.join_at("/ws?encoding=packed");
        view(&mut client, 0, 0, 256, 256);
        best_of_several(|| {
            start_soup(&mut client, 1_024);
            timed(|| _ = client.step(1_000))
        })
    });
    println!(
        "1024² soup, 1,000 generations: {:.0} ms on the plane, {:.2} of its speed on a torus",
        plane * 1e3,
        torus / plane
    );
}

fn pausing() {
    let (_server, mut client) = load(TestServer::command(), LEAPS[4].0);
    let waits = (0..20).map(|round| {
        let step = client.send(json!({"type": "step", "count": 1u64 << 40}));
        std::thread::sleep(Duration::from_millis(5 + 37 * round));
        timed(|| {
            client.ok(json!({"type": "pause"}));
            client.reply(step).unwrap();
        })
    });
    println!("`pause` during the Demonoid's leap: {:.0} ms at worst of 20", waits.fold(0.0, f64::max) * 1e3);
}

pub fn all() {
    against_golly();
    soup_on_the_plane();
    pausing();
}
