//! The page on a bad connection.

use std::time::Duration;

use lifeboard_tests::{Proxy, TestServer, eventually};
use serde_json::json;

use crate::Browser;
use crate::{fitted, wait_until_lit};

#[test]
#[ignore = "needs a browser"]
fn strokes_and_chat_outlast_a_silent_network_and_land_once() {
    let server = TestServer::start(&["--size", "30x30"]);
    let (proxy, mut friend) = (Proxy::to(server.address), server.join_at("/ws?presence=true"));
    let mut browser = Browser::desktop(&proxy.url("/boards/main"));
    browser.open_chat();
    let at = fitted(&mut browser, 30.0, 30.0);

    // This one lands, but its ack is lost. Sent again, it would undo the friend's erasing.
    proxy.stall_answers();
    browser.drag("left", at(1, 20), at(1, 20));
    friend.until(|replica| replica.board().population() == 1);
    friend.ok(json!({"type": "erase", "cells": [[1, 20]]}));
    proxy.stall();
    browser.wait_for("#connection", "No answer");
    browser.drag("left", at(2, 20), at(2, 20));
    browser.click("#line");
    browser.type_text("anyone there?");
    browser.press("Enter");
    browser.wait_for("#unsent", "anyone there?");
    proxy.cut();
    browser.wait_for("#connection", "Reconnecting");
    for x in [3, 4] {
        browser.drag("left", at(x, 20), at(x, 20));
    }
    browser.click("#undo");
    browser.wait_for("#trouble", "4 drafts kept");
    wait_until_lit(&mut browser, at(3, 20), true);

    proxy.mend();
    friend.until(|replica| replica.board().is_alive(3, 20));
    browser.wait_until("trouble.hidden && unsent.hidden");
    assert_eq!((friend.synced_cells(), friend.drain("chat").len()), (vec![[2, 20], [3, 20]], 1));
}

#[test]
#[ignore = "needs a browser"]
fn a_stall_that_ends_is_forgotten_and_after_a_long_gap_the_player_is_asked() {
    let server = TestServer::start(&["--size", "30x30"]);
    let (proxy, mut friend) = (Proxy::to(server.address), server.join());
    let mut browser = Browser::desktop(&proxy.url("/boards/main"));
    let at = fitted(&mut browser, 30.0, 30.0);
    proxy.stall();
    browser.wait_for("#connection", "No answer");
    proxy.mend();
    browser.wait_for("#connection", "Connected");

    for (x, answer) in [(1, "#held button + button"), (2, "#held .primary")] {
        proxy.cut();
        browser.wait_for("#connection", "Reconnecting");
        browser.drag("left", at(x, 20), at(x, 20));
        browser.evaluate("Date.now = (now => () => now() + 61_000)(Date.now); 0");
        proxy.mend();
        browser.wait_for("#held:not([hidden])", "Send your 1 draft?");
        assert!(friend.synced_cells().is_empty());
        browser.click(answer);
    }
    friend.until(|replica| replica.board().population() > 0);
    assert_eq!(friend.cells(), [[2, 20]]);
}

#[test]
#[ignore = "needs a browser"]
fn leaving_the_page_asks_while_any_draft_is_unconfirmed() {
    const ASKS: &str = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))";
    let server = TestServer::start(&["--size", "30x30"]);
    let proxy = Proxy::to(server.address);
    let mut browser = Browser::desktop(&proxy.url("/boards/main"));
    let at = fitted(&mut browser, 30.0, 30.0);
    assert_eq!(browser.evaluate(ASKS), false);

    // The page has yet to notice that the network is silent.
    proxy.stall();
    browser.drag("left", at(1, 20), at(1, 20));
    assert_eq!(browser.evaluate(ASKS), true);
    proxy.mend();
    browser.wait_until(&format!("!{ASKS}"));
    assert_eq!(server.join().synced_cells(), [[1, 20]]);
}

#[test]
#[ignore = "needs a browser"]
fn no_socket_is_tried_until_http_answers() {
    let server = TestServer::start(&[]);
    let proxy = Proxy::to(server.address);
    let mut browser = Browser::desktop(&proxy.url("/boards/main"));
    browser.wait_for("#counts", "Generation");
    browser.evaluate(
        "window.sockets = window.probes = 0;
         WebSocket = new Proxy(WebSocket, { construct: (type, parts) => (sockets++, new type(...parts)) });
         fetch = (plain => (...parts) => (probes++, plain(...parts)))(fetch); 0",
    );
    proxy.cut();
    browser.wait_until("probes >= 3");
    proxy.mend();
    browser.wait_for("#connection", "Connected");
    assert_eq!(browser.evaluate("sockets"), 1);
}

#[test]
#[ignore = "needs a browser"]
fn a_large_soup_says_loading_and_sends_only_the_view() {
    let server = TestServer::start(&["--size", "8192x8192"]);
    server.join_at("/ws?view=0,0,1,1").ok(json!({"type": "randomize", "density": 0.3, "seed": 1}));
    let proxy = Proxy::to(server.address);
    proxy.throttle(2e6, Duration::from_millis(50));
    let mut browser = Browser::desktop(&proxy.url("/boards/main"));
    eventually("the board has loaded", || {
        let counts = browser.text("#counts");
        assert!(counts.is_empty() || counts.contains("Loading") || counts.contains("20,1"), "{counts}");
        counts.contains("Generation 0").then_some(())
    });
    assert!(proxy.sent_to_client() < 600_000, "{} bytes", proxy.sent_to_client());
}

#[test]
#[ignore = "needs a browser"]
fn a_busy_board_stays_true_and_pauses_over_a_slow_link() {
    let server = TestServer::start(&["--size", "256x256", "--speed", "60"]);
    let (proxy, mut friend) = (Proxy::to(server.address), server.join());
    let mut browser = Browser::desktop(&proxy.url("/boards/main"));
    let at = fitted(&mut browser, 256.0, 256.0);
    proxy.throttle(1e6, Duration::from_millis(200));
    friend.ok(json!({"type": "randomize", "density": 0.35, "seed": 1}));
    friend.ok(json!({"type": "resume"}));
    friend.until(|replica| replica.board().generation() > 200);
    assert!(proxy.queued_for_client() < 100_000, "{} bytes wait", proxy.queued_for_client());
    browser.click("#run");
    browser.wait_for("#settings", "paused");
    browser.wait_for("#generation", &(friend.sync()["generation"].as_u64().unwrap() % 1000).to_string());
    for (x, y) in (120..136).flat_map(|x| (120..126).map(move |y| (x, y))) {
        wait_until_lit(&mut browser, at(x, y), friend.replica.board().is_alive(x, y));
    }
}

#[test]
#[ignore = "needs a browser"]
fn undo_shows_that_it_is_working_and_then_what_it_did() {
    let server = TestServer::start(&["--size", "30x30"]);
    let (proxy, mut friend) = (Proxy::to(server.address), server.join());
    let mut browser = Browser::desktop(&proxy.url("/boards/main"));
    let at = fitted(&mut browser, 30.0, 30.0);
    browser.drag("left", at(1, 20), at(1, 20));
    browser.drag("left", at(1, 22), at(3, 22));
    browser.wait_for("#counts", "4 cells");
    proxy.stall_answers();
    browser.click("#undo");
    browser.wait_for("#undone", "Undoing…");
    proxy.mend();
    browser.wait_for("#undone", "Took back 3 cells.");
    assert_eq!(friend.synced_cells(), [[1, 20]]);
    browser.press_with(&["Control"], "y");
    browser.wait_for("#undone", "Redid 3 cells.");
}

#[test]
#[ignore = "needs a browser"]
fn a_page_that_finds_the_server_full_gets_in_by_itself() {
    let server = TestServer::start(&["--max-connections", "3"]);
    let others = [(); 3].map(|()| server.join());
    let mut browser = Browser::phone(&server.url("/boards/main"));
    browser.wait_for("h1", "full just now");
    drop(others);
    browser.wait_for("#connection", "Connected");
}

#[test]
#[ignore = "needs a browser"]
fn a_page_whose_script_did_not_come_loads_again() {
    let server = TestServer::start(&[]);
    let proxy = Proxy::to(server.address);
    proxy.drop_requests_for(Some("/web/net/replica.js"));
    let mut browser = Browser::desktop(&proxy.url("/boards/main"));
    browser.wait_for("#generation", "Loading");
    proxy.drop_requests_for(None);
    browser.wait_for("#connection", "Connected");
}

#[test]
#[ignore = "needs a browser"]
fn what_is_saved_once_the_host_has_gone_loads_as_the_same_board() {
    let rules = [
        "B3/S23:T40,30",
        "WireWorld:P41,31",
        "B3/S23:K40,30*+1",
        "/2/40:T40-3,30",
        "B3/S23:S30",
        "B3/S23:P0,30",
        "B3/S23:C40,30",
        "B3/S23",
    ];
    let mut server = TestServer::start(&[]);
    let mut browser = Browser::phone("about:blank");
    for rule in rules {
        let cells = if rule.starts_with('B') { "bo$2bo$3o!" } else { ".A$2.B$3C!" };
        let file = format!(
            "#CXRLE Pos=-7,3 Gen=5\n#N Glider\n#O Richard Guy\n#C It flies.\nx = 3, y = 3, rule = {rule}\n{cells}"
        );
        let load = |server: &TestServer, file: &str| {
            assert_eq!(server.request("PUT", "/boards/main/pattern", &[], file).status, 200, "{file}");
            server.get("/boards/main/pattern").text()
        };
        let exported = load(&server, &file);
        browser.go(&server.url("/boards/main"));
        browser.wait_for("#credit", "Glider");
        browser.wait_for("#counts", "5");
        browser.evaluate(
            "URL.createObjectURL = blob => void blob.text().then(text => window.saved = text); HTMLAnchorElement.prototype.click = () => {}",
        );
        let saved = eventually("the page has saved", || {
            server.kill();
            browser.evaluate("document.querySelector('#last-seen:not([hidden]) button').click()");
            browser.evaluate("window.saved").as_str().map(String::from)
        });
        browser.go("about:blank");
        server.restart_elsewhere();
        assert_eq!(load(&server, &saved), exported, "{saved}");
    }
}
