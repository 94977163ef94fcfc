//! Matches in a real window.

use lifeboard_tests::desktop::{Desktop, MIDNIGHT};
use lifeboard_tests::{Client, TestServer, eventually};
use serde_json::{Value, json};

use crate::playing::{WARNING, until_shown};

fn until_match(script: &mut Client, test: impl Fn(&Value) -> bool) -> Value {
    script.take(|event| event["match"].is_object() && test(&event["match"])).unwrap()["match"].take()
}

fn cells_left(state: &Value, name: &str) -> Option<u64> {
    state["players"].as_array()?.iter().find(|player| player["name"] == name)?["cells_left"].as_u64()
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn one_key_starts_a_duel_against_the_bot_and_an_entry_stays_secret_until_ready() {
    let server = TestServer::start(&["--size", "32x32"]);
    let (mut script, mut ada) = (server.join(), Desktop::joining(server.address, "Ada", 32));
    ada.press("ctrl+n 0 e");
    until_match(&mut script, |state| state["players"][1]["ready"] == true);
    ada.find_oblong_board([48, 32], MIDNIGHT);

    // The stroke is cut at the plot's edge, which leaves four cells.
    ada.drag(1, &[[16, 12], [23, 12]]);
    until_match(&mut script, |state| cells_left(state, "Ada") == Some(16));
    ada.drag(1, &[[5, 20], [7, 20]]);
    until_match(&mut script, |state| cells_left(state, "Ada") == Some(13));
    ada.press("ctrl+z");
    ada.leave_board();
    let is_lit = |cell| ada.colour_of(cell)[0] > 120;
    eventually("only the first stroke shows", || {
        (is_lit([19, 12]) && !is_lit([21, 12]) && !is_lit([6, 20])).then_some(())
    });
    assert!(script.synced_cells().is_empty());

    // Four in a row become a beehive.
    ada.press("Return");
    eventually("the trial runs", || is_lit([17, 11]).then_some(()));
    assert_eq!(script.sync()["generation"], 0);
    ada.press("Escape space");
    until_match(&mut script, |state| state["phase"] == "running");
    let past = script.ok(json!({"type": "timeline"}))["timeline"]["edits"].take();
    assert_eq!(past.as_array().unwrap().iter().filter(|edit| edit["kind"] == "match").count(), 2);

    ada.press("ctrl+n 1 e");
    script.until(|replica| replica.settings().width == 256);
    assert_eq!(script.ok(json!({"type": "match"}))["match"], Value::Null);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn an_entry_that_is_drawn_during_an_outage_is_sent_when_the_server_is_back() {
    let mut server = TestServer::start_stored(&["--size", "32x32"]);
    let (mut script, mut ada) = (server.join(), Desktop::joining(server.address, "Ada", 32));
    ada.press("ctrl+n 7 e");
    until_match(&mut script, |state| state["count"] == 1);
    ada.find_oblong_board([48, 32], MIDNIGHT);
    ada.drag(1, &[[5, 20], [7, 20]]);
    until_match(&mut script, |state| cells_left(state, "Ada") == Some(17));

    // The ack of a later change says that the entry is stored.
    script.ok(json!({"type": "configure", "theme": "midnight"}));
    server.kill();
    until_shown(&ada, WARNING);
    ada.drag(1, &[[5, 16], [8, 16]]);
    ada.leave_board();
    eventually("the stroke shows", || (ada.colour_of([8, 16])[0] > 120).then_some(()));
    server.restart();
    until_match(&mut server.join(), |state| cells_left(state, "Ada") == Some(13));
}
