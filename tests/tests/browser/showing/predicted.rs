//! The page's own stepping.

use lifeboard_tests::{Client, RandomPlay, TestServer};
use serde_json::json;

use crate::Browser;

/// Keeps the page's `mirror`, counts its `steps`, and notes what it has `sent`. While `delayMs` is set, each step takes so long.
const PROBE: &str = "Promise.all([import('/web/net/mirror.js'), import('/web/net/physics.js')]).then(([{ Mirror }, { Physics }]) => {
    const spy = (owner, name, note) => {
        const real = owner[name];
        owner[name] = function (...given) { note(this, ...given); return real.apply(this, given); };
    };
    Object.assign(window, { steps: 0, frameCount: 0, sent: [], delayMs: 0 });
    spy(Mirror.prototype, 'receive', (mirror) => { window.mirror = mirror; frameCount++; });
    spy(WebSocket.prototype, 'send', (_, text) => sent.push(text));
    spy(Physics.prototype, 'step', () => { steps++; for (const end = performance.now() + delayMs; performance.now() < end; ); });
}), 0";

fn probed(server: &TestServer) -> Browser {
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_for("#counts", "Generation");
    browser.evaluate(PROBE);
    browser.wait_until("window.steps === 0");
    browser
}

fn running_soup(server: &TestServer) -> Client {
    let mut script = server.join_at("/ws?encoding=packed&view=0,0,1,1");
    script.ok(json!({"type": "configure", "rule": "B34/S34", "speed": 30}));
    script.ok(json!({"type": "randomize", "density": 0.35, "seed": 1}));
    script.ok(json!({"type": "resume"}));
    script
}

#[test]
#[ignore = "needs a browser"]
fn the_page_steps_every_kind_of_board_as_the_server_does() {
    let server = TestServer::start(&["--size", "100x70"]);
    let (mut browser, mut play) = (probed(&server), RandomPlay::new(&server, 1));
    for _ in 0..400 {
        let seq = &play.act()["seq"];
        browser.wait_until(&format!("window.mirror?.replica.seq >= {seq} || {seq} === 0"));
    }
    assert!(browser.evaluate("steps").as_u64() > Some(300));
    assert_eq!(server.metric("resyncs_total", "main"), 0.0);
}

#[test]
#[ignore = "needs a browser"]
fn a_page_that_has_gone_astray_mends_itself_and_one_that_is_too_slow_stops_predicting() {
    let server = TestServer::start(&["--size", "100x70"]);
    let (mut browser, _script) = (probed(&server), running_soup(&server));
    browser.wait_until("steps > 3");
    browser.evaluate("mirror.replica.tile(0, 0).states.fill(0, 0, 2000), 0");
    browser.wait_until("sent.some((text) => text.includes('resync')) && mirror.replica.isWhole");
    lifeboard_tests::eventually("it is counted", || {
        (server.metric("resyncs_total", "main") == 1.0).then_some(())
    });

    browser.evaluate("delayMs = 30");
    browser.wait_until("sent.some((text) => text.includes('packed'))");
    browser.wait_until("(window.quiet = steps === window.stepsBefore ? quiet : frameCount, window.stepsBefore = steps, frameCount > quiet + 20)");
    assert_eq!(browser.evaluate("mirror.replica.isWhole"), true);
}

#[test]
#[ignore = "needs a browser"]
fn in_a_crowd_the_page_shows_generations_that_it_has_no_frame_for() {
    let server = TestServer::start(&["--size", "100x70"]);
    let _crowd = Vec::from_iter((0..70).map(|_| server.join_at("/ws?encoding=predicted")));
    let (mut browser, mut script) = (probed(&server), running_soup(&server));
    browser.wait_until("parseInt(document.querySelector('#generation').innerText.replace(/\\D/g, '')) > mirror.replica.generation + 3");
    let generation = &script.ok(json!({"type": "pause"}))["generation"];
    browser.wait_until(&format!(
        "document.querySelector('#generation').innerText.replace(/\\D/g, '') === '{generation}'"
    ));
    assert_eq!(server.metric("resyncs_total", "main"), 0.0);
}
