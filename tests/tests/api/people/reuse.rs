//! A lesson, used for another group.

use lifeboard_tests::{Client, TestServer};
use serde_json::{Value, json};

/// A host lays out a lesson, and a pupil draws, talks and sets a record in it.
fn taught() -> (TestServer, Client) {
    let server = TestServer::start_stored(&["--size", "40x40"]);
    let mut host = server.join_at(&format!("/ws?presence=true&token={}", TestServer::ADMIN));
    host.paint(&[[1, 1], [2, 1], [1, 2], [2, 2]]);
    host.ok(json!({"type": "label", "x": 1, "y": 1, "text": "A block"}));
    host.ok(json!({"type": "plots", "columns": 2, "rows": 1}));
    let mut pupil = server.join_at("/ws?name=Bo");
    pupil.paint(&[[10, 10], [11, 10], [12, 10]]);
    pupil.ok(json!({"type": "label", "x": 10, "y": 10, "text": "Bo was here"}));
    pupil.ok(json!({"type": "chat", "text": "Hello"}));
    host.step(10);
    assert_ne!(host.ok(json!({"type": "records"}))["records"], json!([]));
    (server, host)
}

#[test]
fn a_fork_from_before_the_guests_has_the_lesson_and_nothing_of_the_class() {
    let (server, _host) = taught();
    let fork = json!({"title": "Monday", "fork": {"board": "main", "before_guests": true}});
    let made =
        server.request("PUT", &format!("/boards/next?token={}", TestServer::ADMIN), &[], fork.to_string());
    assert_eq!(made.status, 201, "{}", made.text());

    let mut pupil = server.join_at("/boards/next/ws?name=Cy&presence=true");
    assert_eq!(pupil.synced_cells(), [[1, 1], [2, 1], [1, 2], [2, 2]]);
    assert_eq!(pupil.replica.settings().title.as_deref(), Some("Monday"));
    let locks = pupil.ok(json!({"type": "locks"}))["locks"].take();
    assert_eq!([&locks[0]["players"], &locks[1]["players"]], [&json!([pupil.id()]), &json!([])]);
    pupil.refused(json!({"type": "paint", "cells": [[30, 30]]}), "forbidden");
    let told = ["annotations", "players", "records", "timeline"]
        .map(|kind| pupil.ok(json!({"type": kind})).to_string());
    assert!(told[0].contains("A block") && !told.concat().contains("Bo"), "{told:?}");
    assert_eq!(pupil.drain("chat"), Vec::<Value>::new());
}

#[test]
fn a_host_clears_the_chat_and_the_records_for_good() {
    let (mut server, mut host) = taught();
    let mut guest = server.join_at("/ws?presence=true");
    for kind in ["clear_chat", "clear_records"] {
        guest.refused(json!({"type": kind}), "forbidden");
        host.ok(json!({"type": kind}));
        guest.take(|event| event["command"] == kind).unwrap();
    }
    server.kill();
    server.restart();
    let mut guest = server.join_at("/ws?presence=true");
    assert_eq!(guest.ok(json!({"type": "records"}))["records"], json!([]));
    assert_eq!(guest.drain("chat"), Vec::<Value>::new());
}

#[test]
fn a_title_is_any_visible_text_and_outlasts_new_games_and_undo() {
    let server = TestServer::start(&[]);
    let mut ada = server.join();
    let title = || server.get("/boards/main").json()["settings"]["title"].take();
    ada.ok(json!({"type": "configure", "title": " درس <b>一</b> "}));
    ada.ok(json!({"type": "new_game", "preset": "jam"}));
    assert_eq!(title(), "درس <b>一</b>");
    ada.ok(json!({"type": "undo"}));
    assert_eq!(title(), "درس <b>一</b>");
    for bad in ["two\nlines".into(), "é".repeat(101)] {
        assert_eq!(ada.call(json!({"type": "configure", "title": bad}))["type"], "error");
    }
    ada.ok(json!({"type": "configure", "title": " "}));
    assert_eq!(title(), Value::Null);
}

#[test]
fn a_match_leaves_the_lessons_settings_to_it_and_to_its_forks() {
    let (server, mut host) = taught();
    host.ok(json!({"type": "configure", "speed": 3, "theme": "chalk", "on_end": "pause"}));
    host.ok(json!({"type": "start_match", "game": "duel"}));
    let fork = json!({"fork": {"board": "main", "before_guests": true}}).to_string();
    assert_eq!(server.request("PUT", "/boards/next", &[], &fork).json()["role"], "host");
    server.request("PUT", &format!("/boards/next?token={}", TestServer::ADMIN), &[], fork);
    host.ok(json!({"type": "end_match"}));
    for board in ["/boards/main", "/boards/next"] {
        let settings = server.get(board).json()["settings"].take();
        assert_eq!(
            json!(["speed", "theme", "on_end", "width"].map(|name| &settings[name])),
            json!([3, "chalk", "pause", 40])
        );
    }
}

#[test]
fn a_game_that_leaves_plots_beyond_the_edge_says_so() {
    let (_server, mut host) = taught();
    assert_eq!(host.ok(json!({"type": "new_game", "preset": "classic"}))["warnings"], Value::Null);
    let ack = host.ok(json!({"type": "new_game", "preset": "jam"}));
    assert!(ack["warnings"][0].as_str().unwrap().contains("plots now lie beyond"));
}
