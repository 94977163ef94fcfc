//! Deleted boards, and bringing them back.

use lifeboard_tests::TestServer;
use serde_json::{Value, json};

fn deleted(server: &TestServer, query: &str) -> Vec<Value> {
    server.get(&format!("/boards?deleted=true&{query}")).json()["deleted"].as_array().unwrap().clone()
}

fn status(server: &TestServer, method: &str, path: String) -> u16 {
    server.request(method, &path, &[], "").status
}

#[test]
fn a_deleted_board_comes_back_for_its_host_alone_after_a_restart() {
    let mut server = TestServer::start_stored(&[]);
    let token = server.create("den", json!({"title": "Höhle 🦊"}));
    let mut host = server.join_at(&format!("/boards/den/ws?token={token}"));
    let (key, id) = (host.key(), host.id());
    host.paint(&[[1, 1]]);
    assert_eq!(status(&server, "DELETE", format!("/boards/den?token={token}")), 204);
    server.kill();
    server.restart();

    assert_eq!(server.get("/boards/den").status, 404);
    assert_eq!(deleted(&server, ""), Vec::<Value>::new());
    assert_eq!(status(&server, "POST", "/boards/den/undelete".into()), 404);
    assert_eq!(deleted(&server, &format!("keys={key}"))[0]["title"], "Höhle 🦊");

    // Its name is free meanwhile, and the new board's host has no claim on the old one.
    let other = server.create("den", json!({}));
    assert_eq!(deleted(&server, &format!("token={other}")), Vec::<Value>::new());
    assert_eq!(status(&server, "POST", format!("/boards/den/undelete?token={token}")), 409);
    assert_eq!(status(&server, "POST", format!("/boards/den/undelete?token={token}&as=lair")), 200);
    let mut host = server.join_at(&format!("/boards/lair/ws?key={key}"));
    assert_eq!((host.id(), host.cells()), (id, vec![[1, 1]]));
    host.ok(json!({"type": "undo"}));
    assert_eq!(deleted(&server, &format!("token={token}")), Vec::<Value>::new());

    assert_eq!(status(&server, "DELETE", format!("/boards/lair?token={token}&for_good=true")), 204);
    assert_eq!(deleted(&server, &format!("token={}", TestServer::ADMIN)), Vec::<Value>::new());
}

#[test]
fn a_careful_deletion_spares_a_board_that_was_more_than_run() {
    let server = TestServer::start(&[]);
    for (command, expected) in [
        (json!({"type": "step", "count": 5}), 204),
        (json!({"type": "paint", "cells": [[1, 1]]}), 409),
        (json!({"type": "label", "x": 1, "y": 1, "text": "Mine"}), 409),
        (json!({"type": "sync"}), 409),
    ] {
        let name = command["type"].as_str().unwrap();
        let token = server.create(name, json!({}));
        // A stranger need only look.
        let query = if name == "sync" { String::new() } else { format!("?token={token}") };
        server.join_at(&format!("/boards/{name}/ws{query}")).ok(command.clone());
        let path = format!("/boards/{name}?token={token}&unchanged_since=0");
        assert_eq!(status(&server, "DELETE", path), expected, "{name}");
    }
}
