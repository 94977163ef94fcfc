//! How soon a pause shows over a bad connection.

use std::time::{Duration, Instant};

use lifeboard_tests::{Client, Proxy, TestServer};
use serde_json::json;

use crate::{percentile, timed};

/// The median and the longest wait for the `settings` event, in seconds.
fn pauses(side: u32, query: &str, rounds: u64) -> [f64; 2] {
    let server = TestServer::start(&["--size", &format!("{side}x{side}"), "--speed", "30"]);
    let proxy = Proxy::to(server.address);
    proxy.throttle(1e6, Duration::from_millis(200));
    let mut guest = Client::connect(proxy.address, &format!("/ws?encoding=packed{query}"), &[]).unwrap();
    let round = |round: u64| {
        guest.ok(json!({"type": "randomize", "density": 0.35, "seed": round}));
        guest.ok(json!({"type": "resume"}));
        let until = Instant::now() + Duration::from_millis(2_000 + 130 * round);
        while Instant::now() < until {
            guest.read();
        }
        guest.drain("settings");
        guest.send(json!({"type": "pause"}));
        timed(|| _ = guest.event("settings"))
    };
    let mut waits: Vec<f64> = (0..rounds).map(round).collect();
    [0.5, 1.0].map(|share| percentile(&mut waits, share))
}

pub fn all() {
    let [unpaced, _] = pauses(512, "", 3);
    println!("512² soup, not paced: Pause shows after {unpaced:.2} s");
    for side in [256, 512, 1_024] {
        let [median, longest] = pauses(side, "&paced=true", 7);
        println!("{side}² soup, paced: {median:.2} s, and at most {longest:.2} s");
    }
}
