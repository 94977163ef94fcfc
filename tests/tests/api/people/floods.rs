//! A guest's slow work keeps neither the board nor its host waiting, and can be stopped.

use lifeboard_tests::{Client, TestServer};
use serde_json::{Value, json};

const TRILLION: u64 = 1_000_000_000_000;

fn host_of(server: &TestServer, access: &str) -> Client {
    let mut host = server.join_at(&format!("/ws?presence=true&token={}", TestServer::ADMIN));
    host.ok(json!({"type": "configure", "access": access}));
    host
}

/// A guest sends a command so many times, says goodbye after the last, and leaves without waiting.
fn leave_behind(server: &TestServer, count: usize, command: &Value) {
    let mut guest = server.join();
    (0..count).for_each(|_| guest.send_text(&command.to_string()));
    guest.send_text(r#"{"type":"chat","text":"bye"}"#);
    guest.socket.close(None).unwrap();
    while guest.read().is_some() {}
}

#[test]
fn the_board_runs_through_a_painters_snaps() {
    let server = TestServer::start(&["--speed", "1000"]);
    let mut host = host_of(&server, "draw");
    host.ok(json!({"type": "place", "name": "gosper gun", "x": 10, "y": 10}));
    host.ok(json!({"type": "resume"}));
    let snap = json!({"type": "place", "name": "eater 1", "x": 60, "y": 50, "snap": true});
    leave_behind(&server, 1_000, &snap);
    let left_at = host.sync()["generation"].as_u64().unwrap();
    host.until(|replica| replica.board().generation() > left_at + 50);
    assert!(host.drain("chat").is_empty(), "it ran only when they were all done");
}

#[test]
fn a_hopeless_advance_is_refused_early_and_a_host_goes_ahead_of_many_and_cancels_them() {
    let server = TestServer::start(&["--edges", "none"]);
    let (mut host, gun) =
        (host_of(&server, "draw"), json!({"type": "place", "name": "gosper gun", "advance": 1_000_000}));
    assert!(host.refused(gun.clone(), "too_large").contains("would take too long"));
    host.ok(json!({"type": "place", "name": "r-pentomino", "advance": 1_000_000}));
    assert_eq!(host.replica.board().population(), 116);

    (0..9).for_each(|_| leave_behind(&server, 200, &gun));
    assert_eq!(host.ok(json!({"type": "undo"}))["undone"]["restored"], 116);
    assert!(host.drain("chat").is_empty());
    host.ok(json!({"type": "cancel"}));
    (0..9).for_each(|_| _ = host.event("chat"));
}

#[test]
fn a_hosts_export_goes_ahead_of_viewers_questions() {
    let server = TestServer::start(&["--rule", "B34/S34"]);
    let mut host = host_of(&server, "watch");
    // It boils and spreads, so each `identify` takes all that it may.
    host.ok(json!({"type": "randomize", "density": 0.4, "seed": 1}));
    let mut viewers = [(); 24].map(|()| server.join());
    let asked = viewers.each_mut().map(|viewer| viewer.send(json!({"type": "identify"})));
    lifeboard_tests::eventually("all have asked", || {
        (server.metric("commands_total", "main") == 26.0).then_some(())
    });
    assert_eq!(server.get(&format!("/boards/main/pattern?token={}", TestServer::ADMIN)).status, 200);
    host.ok(json!({"type": "cancel"}));
    let replies = viewers.iter_mut().zip(asked).map(|(viewer, id)| viewer.reply(id).unwrap());
    assert!(replies.filter(|reply| reply["code"] == "cancelled").count() > 16);
}

#[test]
fn a_revert_that_cannot_be_replayed_offers_the_rewind() {
    for (rule, count, cause) in [
        ("B3/S23", TRILLION, "too long"),
        ("B3/S23", 100_000_000, "too long"),
        ("B2/S", TRILLION, "past its 1 MiB"),
    ] {
        let server = TestServer::start(&["--edges", "tube", "--rule", rule, "--max-board-mib", "1"]);
        let (mut host, mut guest) = (server.join_as_admin(), server.join());
        let drawn = host.ok(json!({"type": "place", "name": "glider", "x": 9, "y": 9}))["seq"].clone();
        guest.ok(json!({"type": "clear"}));
        guest.step(count);
        let refusal = host.call(json!({"type": "revert", "player": guest.id(), "since": 0}));
        assert_eq!([&refusal["code"], &refusal["rewind_to"]], [&json!("too_large"), &drawn]);
        assert!(refusal["message"].as_str().unwrap().contains(cause), "{refusal}");
        host.ok(json!({"type": "rewind", "seq": drawn}));
        assert_eq!(host.cells().len(), 5);
    }
}

#[test]
fn a_guests_steps_stop_when_a_host_removes_demotes_silences_or_cancels() {
    for stop in [
        json!({"type": "remove", "player": 2}),
        json!({"type": "set_role", "player": 2, "role": "painter"}),
        json!({"type": "configure", "guests_watch": true}),
        json!({"type": "cancel"}),
    ] {
        let server = TestServer::start(&[]);
        let mut host = host_of(&server, "open");
        // With sparks the board never repeats, so no step can be skipped.
        host.ok(json!({"type": "configure", "sparks": 0.01}));
        leave_behind(&server, 3, &json!({"type": "step", "count": TRILLION}));
        assert_eq!(host.event("stepping")["player"], 2);
        host.ok(stop.clone());
        host.take(|event| event["type"] == "stepping" && event["done"] == event["total"]).unwrap();
        assert_eq!(host.sync()["seq"], host.sync()["seq"], "{stop}");
    }
}

#[test]
fn cancelling_a_revert_leaves_the_guests_work_alone() {
    let server = TestServer::start(&["--size", "1024x1024", "--rule", "B34/S34"]);
    let (mut host, mut guest) = (server.join_as_admin(), server.join_at("/ws?view=0,0,1,1"));
    host.ok(json!({"type": "view", "x": 0, "y": 0, "w": 1, "h": 1}));
    host.ok(json!({"type": "randomize", "density": 0.4}));
    guest.ok(json!({"type": "clear"}));
    guest.step(5_000_000);
    let revert = host.send(json!({"type": "revert", "player": guest.id(), "since": 0}));
    guest.event("progress");
    let step = guest.send(json!({"type": "step", "count": 7}));
    guest.event("stepping");
    host.send(json!({"type": "cancel"}));
    assert_eq!(host.reply(revert).unwrap()["code"], "cancelled");
    assert_eq!(guest.reply(step).unwrap()["stepped"], 7);
}

#[cfg(target_os = "linux")]
#[test]
fn a_short_text_for_a_vast_line_is_refused_before_it_takes_memory() {
    let server = TestServer::start(&["--edges", "none"]);
    let mut guest = server.join();
    let idle = server.peak_mib();
    for runs in ["1125899906842624o!", "30000000o!", &format!("{}!", "1000000o64$".repeat(60))] {
        guest.refused(json!({"type": "place", "pattern": runs}), "too_large");
        guest.refused(json!({"type": "load", "pattern": runs}), "too_large");
    }
    assert!(server.peak_mib() < idle + 20.0, "{} MiB after {idle}", server.peak_mib());
    guest.ok(json!({"type": "place", "pattern": "300000o!"}));
}
