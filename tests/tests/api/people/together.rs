//! Presence, colours, undo, time travel and reverts, through sockets.

use std::time::Instant;

use lifeboard_tests::{Client, TestServer};
use serde_json::{Value, json};

const BLOCK: [[i64; 2]; 4] = [[10, 10], [11, 10], [10, 11], [11, 11]];

fn player_list(client: &mut Client, test: impl Fn(&Value) -> bool) -> Value {
    client.take(|event| event["type"] == "players" && test(event)).unwrap()["players"].clone()
}

#[test]
fn players_see_each_other_and_scripts_are_spared_it() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bob, mut script) =
        (server.join_at("/ws?name=Ada&presence=true"), server.join_at("/ws?name=Bob"), server.join());
    bob.paint(&BLOCK);
    let players = player_list(&mut ada, |event| event["count"] == 3 && event["players"][1]["cells"] == 4);
    assert_eq!(players[1], json!({"id": 2, "name": "Bob", "role": "editor", "online": true, "cells": 4}));

    let draft = json!({"area": {"x": 1, "y": 1, "w": 3, "h": 1}, "pattern": "3o!"});
    let started = Instant::now();
    for x in 0..200 {
        bob.ok(json!({"type": "cursor", "x": x, "y": 2.5, "draft": draft}));
    }
    let last = ada.take(|event| event["cursors"][0]["x"] == 199.0).unwrap();
    assert_eq!(last["cursors"], json!([{"player": 2, "x": 199.0, "y": 2.5, "draft": draft}]));
    assert!(ada.drain("presence").len() as u128 <= started.elapsed().as_millis() / 100, "over ten a second");

    bob.ok(json!({"type": "chat", "text": "<b>hi</b>\nthere"}));
    bob.ok(json!({"type": "point", "x": -1, "y": 4}));
    bob.ok(json!({"type": "rename", "name": "Rob"}));
    bob.ok(json!({"type": "configure", "rule": "b36/s23"}));
    let chat = ada.event("chat");
    assert_eq!(
        chat,
        json!({"type": "chat", "player": 2, "name": "Bob", "text": "<b>hi</b> there", "at": chat["at"].as_u64().unwrap()})
    );
    assert_eq!(ada.event("point")["x"], 255);
    assert_eq!(ada.event("activity")["text"], "is now called Rob");
    assert_eq!(
        ada.event("activity"),
        json!({"type": "activity", "player": 2, "name": "Rob", "text": "changed the rule to B36/S23", "command": "configure"})
    );
    assert_eq!(bob.replica.you().unwrap().name, "Rob");
    assert_eq!(server.join_at("/ws?presence=true").event("chat")["name"], "Bob");

    drop(bob);
    ada.take(|event| event["cursors"] == json!([{"player": 2}])).unwrap();
    script.sync();
    assert!(script.events.iter().all(|event| event["type"] == "welcome" || event["type"] == "settings"));
}

#[test]
fn chat_comes_once_to_somebody_who_subscribes_just_after_it() {
    let server = TestServer::start(&[]);
    let mut client = server.join();
    client.send_text(r#"{"type":"chat","text":"one"}"#);
    client.send_text(r#"{"type":"chat","text":"two"}"#);
    client.ok(json!({"type": "subscribe", "presence": true}));
    client.ok(json!({"type": "chat", "text": "three"}));
    assert_eq!(
        Value::from_iter(client.drain("chat").iter().map(|line| line["text"].clone())),
        json!(["one", "two", "three"])
    );
}

#[test]
fn undo_puts_back_every_setting_that_the_edit_changed() {
    let mut server = TestServer::start_stored(&[]);
    let mut ada = server.join();
    let sequencer = json!({"x": 100, "y": 0, "w": 32, "h": 8});
    ada.ok(json!({"type": "configure", "speed": 3, "on_end": "pause", "theme": "classic", "sequencer": sequencer}));
    ada.paint(&BLOCK);
    let before = ada.replica.settings().clone();
    for edit in [
        json!({"type": "new_game", "preset": "jam"}),
        json!({"type": "new_game", "preset": "challenge"}),
        json!({"type": "configure", "width": 110, "speed": 60}),
    ] {
        ada.ok(edit.clone());
        let after = ada.replica.settings().clone();
        server.restart_elsewhere();
        ada = server.join_at(&format!("/ws?key={}", ada.key()));
        for (command, settings) in [("undo", &before), ("redo", &after), ("undo", &before)] {
            ada.ok(json!({"type": command}));
            assert_eq!(ada.replica.settings(), settings, "{command} of {edit}");
        }
        assert_eq!((ada.cells(), ada.replica.board().generation()), (BLOCK.into(), 0));
    }

    // What has been chosen since stays, but a drawing that was at rest does not come back running.
    ada.ok(json!({"type": "new_game", "preset": "challenge"}));
    ada.ok(json!({"type": "configure", "theme": "neon", "speed": 0.1}));
    ada.ok(json!({"type": "resume"}));
    ada.ok(json!({"type": "undo"}));
    let settings = ada.replica.settings();
    assert_eq!(
        (settings.theme.name(), settings.running, settings.sequencer),
        ("neon", false, before.sequencer)
    );
}

#[test]
fn a_newborn_takes_the_owner_of_most_of_its_parents() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bob) = (server.join(), server.join());
    let mut watchers = [server.join_at("/ws?owners=true"), server.join_at("/ws?owners=true&encoding=packed")];
    ada.paint(&[[62, 5], [64, 5]]);
    bob.paint(&[[63, 5]]);
    ada.step(1);
    let owners = |client: &Client| [4, 5, 6].map(|y| client.replica.board().owner(63, y));
    for watcher in &mut watchers {
        watcher.sync();
        assert_eq!(owners(watcher), [Some(1), Some(2), Some(1)]);
    }
    assert_eq!(owners(&ada), [None; 3]);
    ada.ok(json!({"type": "subscribe", "owners": true}));
    assert_eq!(owners(&ada), [Some(1), Some(2), Some(1)]);
    let inspect = |client: &mut Client, y: i64| client.ok(json!({"type": "inspect", "x": 63, "y": y}));
    assert_eq!(
        (&inspect(&mut bob, 5)["owner"], inspect(&mut bob, 9).get("owner")),
        (&json!(2), Some(&Value::Null))
    );

    ada.ok(json!({"type": "configure", "colours": false}));
    assert_eq!((owners(&ada), ada.cells().len()), ([None; 3], 3));
}

#[test]
fn undo_is_deep_personal_and_survives_a_restart() {
    let mut server = TestServer::start_stored(&[]);
    let (mut ada, mut bob) = (server.join(), server.join());
    (0..150).for_each(|x| _ = ada.send(json!({"type": "paint", "cells": [[x, 0], [x, 1]]})));
    ada.sync();
    bob.paint(&[[7, 0], [7, 9]]);
    server.restart_elsewhere();
    let mut ada = server.join_at(&format!("/ws?key={}", ada.key()));
    let restored: u64 =
        (0..150).map(|_| ada.ok(json!({"type": "undo"}))["undone"]["restored"].as_u64().unwrap()).sum();
    assert_eq!((restored, ada.cells()), (299, vec![[7, 0], [7, 9]]));
    assert!(ada.refused(json!({"type": "undo"}), "not_found").contains("nothing to undo"));
    ada.ok(json!({"type": "redo"}));
    assert_eq!(ada.cells(), [[0, 0], [7, 0], [0, 1], [7, 9]]);
}

#[test]
fn undo_spares_a_cell_that_another_painted_too_even_without_colours() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bob) = (server.join(), server.join());
    ada.ok(json!({"type": "configure", "colours": false}));
    ada.paint(&BLOCK);
    bob.paint(&BLOCK[..1]);
    ada.ok(json!({"type": "undo"}));
    assert_eq!(ada.cells(), BLOCK[..1]);
}

#[test]
fn undo_on_a_board_that_has_run_says_how_much_and_offers_a_rewind() {
    let server = TestServer::start(&[]);
    let mut ada = server.join();
    let before = ada.paint(&BLOCK)["seq"].clone();
    ada.paint(&[[1, 2], [2, 2], [3, 2]]);
    ada.step(1);
    assert_eq!(
        ada.ok(json!({"type": "undo"}))["undone"],
        json!({"edit": 2, "restored": 1, "total": 3, "rewind_to": before})
    );
    let undone = ada.cells();
    assert_eq!(ada.ok(json!({"type": "rewind", "seq": before}))["generation"], 0);
    assert_eq!(ada.cells(), BLOCK);
    assert_eq!(ada.ok(json!({"type": "undo"}))["generation"], 1);
    assert_eq!(ada.cells(), undone);
}

#[test]
fn the_past_can_be_seen_in_private_copied_forked_and_stepped_back_to() {
    let server = TestServer::start(&["--size", "80x80"]);
    let (mut ada, mut bob) = (server.join(), server.join());
    ada.ok(json!({"type": "randomize", "density": 0.35, "seed": 4}));
    let boards: Vec<_> = (0..10).map(|_| (ada.step(1)["seq"].as_u64().unwrap(), ada.cells())).collect();
    let (seq, then) = &boards[2];

    assert_eq!(bob.ok(json!({"type": "peek", "seq": seq}))["settings"]["width"], 80);
    assert_eq!(
        (&bob.replica.past().cells(), bob.replica.past().generation(), &bob.cells()),
        (then, 3, &boards[9].1)
    );
    let timeline = &bob.ok(json!({"type": "timeline"}))["timeline"];
    assert_eq!(
        (&timeline["spans"], &timeline["edits"]),
        (&json!([[0, 11]]), &json!([{"seq": 1, "player": 1, "kind": "randomize"}]))
    );
    assert!(timeline["samples"].as_array().unwrap().contains(&json!([seq, 3, then.len()])));

    server.create("fork", json!({"fork": {"board": "main", "seq": seq}}));
    let mut fork = server.join_at("/boards/fork/ws");
    assert_eq!(&fork.cells(), then);
    fork.step(7);
    assert_eq!(fork.cells(), boards[9].1);

    for (count, index) in [(1, 8), (1, 7), (3, 4)] {
        assert_eq!(ada.ok(json!({"type": "step_back", "count": count}))["stepped"], count);
        assert_eq!(ada.cells(), boards[index].1);
    }
    ada.ok(json!({"type": "clear"}));
    ada.refused(json!({"type": "step_back"}), "not_kept");
    ada.ok(json!({"type": "restore", "seq": seq, "area": {"x": 70, "y": 0, "w": 20, "h": 80}}));
    assert_eq!(ada.cells(), then.iter().copied().filter(|[x, _]| !(10..70).contains(x)).collect::<Vec<_>>());
}

#[test]
fn a_revert_removes_the_damage_that_spread_and_keeps_everyone_elses_work() {
    let server = TestServer::start(&[]);
    let (mut host, mut vandal) = (server.join_as_admin(), server.join());
    let since = host.paint(&BLOCK)["seq"].clone();
    vandal.ok(json!({"type": "place", "name": "glider", "x": 1, "y": 1}));
    host.step(200);
    host.paint(&BLOCK.map(|[x, y]| [x + 100, y + 200]));
    assert_ne!(host.cells()[..4], BLOCK);
    assert_eq!(host.ok(json!({"type": "revert", "player": vandal.id(), "since": since}))["generation"], 200);
    assert_eq!(vandal.synced_cells(), [BLOCK, BLOCK.map(|[x, y]| [x + 100, y + 200])].concat());
}

#[test]
fn a_long_revert_shows_progress_and_can_be_cancelled() {
    let server = TestServer::start(&["--size", "1024x1024", "--rule", "B34/S34"]);
    let (mut host, mut vandal) = (server.join_as_admin(), server.join());
    for client in [&mut host, &mut vandal] {
        client.ok(json!({"type": "view", "x": 0, "y": 0, "w": 1, "h": 1}));
    }
    // Without the vandal's clear the soup boils on, so the replay is far longer than the run.
    let since = host.ok(json!({"type": "randomize", "density": 0.4}))["seq"].clone();
    vandal.ok(json!({"type": "clear"}));
    let seq = host.step(5_000_000)["seq"].clone();
    let revert = host.send(json!({"type": "revert", "player": vandal.id(), "since": since}));
    let progress = vandal.take(|event| event["type"] == "progress" && event["done"] != 0).unwrap();
    assert_eq!(progress["total"], 5_000_001);
    let cancel = host.send(json!({"type": "cancel"}));
    assert_eq!(host.reply(revert).unwrap()["code"], "cancelled");
    assert_eq!(host.reply(cancel).unwrap()["seq"], seq);
    assert_eq!(host.step(1)["stepped"], 1);
}

#[test]
fn a_census_and_a_forecast_only_look() {
    let server = TestServer::start(&[]);
    let mut client = server.join();
    client.paint(&[[-1, -1], [0, -1], [-1, 0], [0, 0]]);
    client.paint(&BLOCK);
    let seq = client.ok(json!({"type": "place", "pattern": "xq4_153", "x": 254, "y": 100}))["seq"].clone();
    let census = client.ok(json!({"type": "census"}));
    let counts: Vec<Value> = census["objects"]
        .as_array()
        .unwrap()
        .iter()
        .map(|object| json!([object["apgcode"], object["count"]]))
        .collect();
    assert_eq!(
        (counts, &census["unsettled"]),
        (vec![json!(["xs4_33", 2]), json!(["xq4_153", 1])], &json!(0))
    );
    let selected = client.ok(json!({"type": "census", "area": {"x": 250, "y": 90, "w": 20, "h": 20}}));
    assert_eq!(
        (&selected["objects"][0]["period"], &selected["objects"][0]["speed"]),
        (&json!(4), &json!("c/4 diagonal"))
    );

    let ack = client
        .ok(json!({"type": "forecast", "cells": [[130, 131], [131, 131], [132, 131]], "generations": 1}));
    let last: Vec<lifeboard_protocol::Patch> =
        serde_json::from_value(ack["forecast"]["last"].clone()).unwrap();
    assert_eq!(
        last.iter().flat_map(|patch| patch.cells()).collect::<Vec<_>>(),
        [(131, 130), (131, 131), (131, 132)]
    );
    assert_eq!(ack["seq"], seq);
}
