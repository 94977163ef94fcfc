//! A board with no edges, and leaps on it.

use lifeboard_protocol::{MAX_INTEGER, Replica};
use lifeboard_tests::{Client, TestServer};
use serde_json::{Value, json};

const FAR: i64 = 1 << 50;
const R_PENTOMINO: &str = "b2o$2o$bo!";

fn plane() -> TestServer {
    TestServer::start_stored(&["--preset", "plane"])
}

fn view(client: &mut Client, x: i64, y: i64) {
    client.ok(json!({"type": "view", "x": x - 100, "y": y - 100, "w": 200, "h": 200}));
}

fn bounds(client: &mut Client) -> Value {
    client.ok(json!({"type": "bounds"}))["bounds"].take()
}

fn population(server: &TestServer, board: &str) -> Value {
    server.get(&format!("/boards/{board}")).json()["population"].take()
}

/// How many cells each player has, by their ids.
fn counts(client: &mut Client) -> Vec<u64> {
    let mut players = client.ok(json!({"type": "players"}))["players"].as_array().unwrap().clone();
    players.sort_by_key(|player| player["id"].as_u64());
    players.iter().map(|player| player["cells"].as_u64().unwrap()).collect()
}

/// A macrocell file of blocks, eight cells apart, over a square of side 2^`level`.
fn field_of_blocks(level: u32) -> String {
    let nodes = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n$$..**$..**$\n{}", nodes.collect::<String>())
}

#[test]
fn a_glider_is_drawn_seen_and_stored_in_each_far_corner() {
    let mut server = plane();
    let (mut ada, mut bob) = (server.join(), server.join_at("/ws?encoding=packed&owners=true"));
    assert_eq!(bounds(&mut ada), Value::Null);
    for (x, y) in [(-FAR, -FAR), (FAR - 2, -FAR), (-2, -2)] {
        ada.ok(json!({"type": "place", "pattern": "bo$2bo$3o!", "x": x, "y": y}));
        ada.step(4);
        let moved = [[2, 1], [3, 2], [1, 3], [2, 3], [3, 3]].map(|[dx, dy]| [x + dx, y + dy]);
        for client in [&mut ada, &mut bob] {
            view(client, x, y);
            assert_eq!(client.cells(), moved);
        }
        assert_eq!(bob.replica.board().owner(x + 2, y + 1), Some(ada.id()));
    }
    let all = json!({"x": 3 - FAR, "y": 2 - FAR, "w": 2 * FAR, "h": FAR});
    assert_eq!(bounds(&mut bob), all);
    assert!(ada.refused(json!({"type": "paint", "cells": [[FAR + 1, 0]]}), "out_of_bounds").contains("2^50"));
    assert_eq!(ada.ok(json!({"type": "census"}))["objects"][0]["count"], 3);
    let overview = ada.ok(json!({"type": "overview", "scale": FAR}))["overview"].take();
    assert_eq!([&overview["x"], &overview["columns"], &overview["rows"]], [-FAR, 3, 2]);

    server.restart_elsewhere();
    assert_eq!(bounds(&mut server.join()), all);
    for format in ["rle", "mc", "life106"] {
        let file = server.get(&format!("/boards/main/pattern?format={format}")).body;
        server.create(format, json!({}));
        assert_eq!(
            server.request("PUT", &format!("/boards/{format}/pattern?unbounded=true"), &[], file).status,
            200
        );
        assert_eq!(bounds(&mut server.join_at(&format!("/boards/{format}/ws"))), all, "{format}");
    }
    assert_eq!(server.get("/boards/main/pattern?format=cells").status, 413);
    assert_eq!(server.get("/boards/main/image.png").status, 200);
}

/// A released `Replica` takes a plane for a board of its home's size, and refuses anything outside that.
#[test]
fn a_client_from_before_the_plane_sees_its_home_area_truthfully() {
    let server = TestServer::start(&["--edges", "none", "--size", "100x70"]);
    for encoding in ["json", "packed"] {
        let (mut ada, mut bob) = (server.join_at("/ws?owners=true"), server.join());
        let mut old =
            Client::open(server.address, &format!("/ws?owners=true&encoding={encoding}"), &[]).unwrap();
        ada.ok(json!({"type": "fill", "area": {"x": -9, "y": -9, "w": 150, "h": 150}, "density": 0.4}));
        bob.ok(json!({"type": "place", "name": "pulsar", "x": 92, "y": 62}));
        ada.ok(json!({"type": "view", "x": -64, "y": -64, "w": 256, "h": 256}));
        let mut replica = Replica::new();
        for _ in 0..5 {
            let seq = ada.step(1)["seq"].as_u64().unwrap();
            while replica.board().seq() < seq {
                match old.socket.read().unwrap() {
                    text if text.is_text() => {
                        replica.receive_text(&text.to_text().unwrap().replace("\"none\"", "\"wall\""))
                    }
                    binary => replica.receive_packed(&binary.into_data()),
                }
                .unwrap();
            }
            let at_home =
                ada.cells().into_iter().filter(|[x, y]| (0..100).contains(x) && (0..70).contains(y));
            assert_eq!(replica.board().cells(), Vec::from_iter(at_home));
            for [x, y] in replica.board().cells() {
                assert_eq!(replica.board().owner(x, y), ada.replica.board().owner(x, y));
            }
        }
    }
}

#[test]
fn the_known_lifespans_are_reported_by_a_step_of_any_length() {
    let server = plane();
    let mut client = server.join();
    for (pattern, outcome, lifespan, period, ships) in [
        (R_PENTOMINO, "oscillating", 1_103, 2, 6),
        ("ob2o$3o$bo!", "still", 148, 1, 2),
        ("bo$3bo$2o2b3o!", "oscillating", 5_206, 2, 13),
        ("bo$2bo$3o!", "moving", 0, 4, 1),
        ("6bo$2o$bo3b3o!", "extinct", 130, 1, 0),
    ] {
        for count in [lifespan.max(1), 1 << 40] {
            client.ok(json!({"type": "load", "pattern": pattern}));
            let ack = client.step(count);
            let ended = &ack["ended"];
            assert_eq!((&ack["generation"], &ended["outcome"]), (&json!(count), &json!(outcome)), "{ack}");
            assert_eq!([&ended["lifespan"], &ended["period"], &ended["ships"]], [lifespan, period, ships]);
            assert_eq!(client.replica.ending().unwrap().lifespan, lifespan);
        }
    }
    client.ok(json!({"type": "load", "pattern": R_PENTOMINO}));
    assert_eq!(client.step(1_102).get("ended"), None);
    client.ok(json!({"type": "load", "name": "gosper glider gun"}));
    assert_eq!(client.step(1 << 50).get("ended"), None);
    assert!(client.refused(json!({"type": "step"}), "too_large").contains("2^50"));
}

#[test]
fn the_challenge_on_a_plane_pauses_soon_after_its_end_and_keeps_the_record() {
    let mut server = plane();
    let mut client = server.join();
    client.ok(json!({"type": "new_game", "preset": "challenge", "edges": "none"}));
    client.ok(json!({"type": "place", "pattern": R_PENTOMINO}));
    client.step(500);
    server.restart_elsewhere();
    let mut client = server.join();
    client.ok(json!({"type": "configure", "speed": "max"}));
    client.ok(json!({"type": "resume"}));
    let ended = client.event("ended");
    assert_eq!([&ended["lifespan"], &ended["rank"]], [1_103, 1]);
    assert!((1_103..1_200).contains(&client.sync()["generation"].as_u64().unwrap()));
    assert!(!client.replica.settings().running);
    client.ok(json!({"type": "retry"}));
    assert_eq!(population(&server, "main"), 5);
}

#[test]
fn after_a_leap_to_a_vast_population_people_still_look_draw_undo_export_and_restart() {
    let mut server = plane();
    let (mut ada, mut bob) = (server.join(), server.join_at("/ws?encoding=packed"));
    let loaded = ada.ok(json!({"type": "load", "name": "gosper glider gun"}))["seq"].clone();
    let (periods, cells) = (1u64 << 45, 36 + (5u64 << 45));
    let leapt = ada.step(30 * periods)["seq"].clone();
    assert_eq!(population(&server, "main"), cells);
    let stream = bounds(&mut bob);
    let corner = |start: &str, side: &str| stream[start].as_i64().unwrap() + stream[side].as_i64().unwrap();
    view(&mut bob, corner("x", "w"), corner("y", "h"));
    assert!(bob.cells().len() >= 50);

    let drawn = bob.paint(&[[-500, -500]]);
    assert!(drawn["warnings"].is_null() && bob.replica.settings().colours);
    assert_eq!(counts(&mut bob), [cells, 1]);
    assert_eq!(bob.ok(json!({"type": "undo"}))["undone"], json!({"edit": 3, "restored": 1, "total": 1}));
    let half = json!({"x": 1_000, "y": 0, "w": FAR, "h": FAR});
    bob.ok(json!({"type": "fill", "area": half, "density": 0}));
    assert!(population(&server, "main").as_u64() < Some(1_000));
    bob.ok(json!({"type": "undo"}));
    bob.ok(json!({"type": "clear"}));
    bob.ok(json!({"type": "undo"}));
    assert_eq!(population(&server, "main"), cells);

    assert!(ada.refused(json!({"type": "census"}), "too_large").contains("smaller area"));
    let refusal = server.get("/boards/main/pattern?format=rle");
    assert!(refusal.status == 413 && refusal.text().contains("macrocell"));
    let near = json!({"x": 200, "y": 200, "w": 300, "h": 300});
    assert_eq!(ada.ok(json!({"type": "census", "area": near}))["objects"][0]["name"], "Glider");
    ada.ok(json!({"type": "forecast", "cells": [[130, 130]], "generations": 50}));
    ada.ok(json!({"type": "configure", "sparks": 0.5}));
    assert!(ada.refused(json!({"type": "step"}), "too_large").contains("sparks"));

    server.restart_elsewhere();
    server.create("fork", json!({"fork": {"board": "main", "seq": leapt}}));
    server.create("copy", json!({"preset": "plane"}));
    let file = server.get("/boards/main/pattern?format=mc").body;
    assert_eq!(server.request("PUT", "/boards/copy/pattern", &[], file).json()["generation"], 30 * periods);
    for board in ["main", "fork", "copy"] {
        assert_eq!(population(&server, board), cells);
        assert_eq!(bounds(&mut server.join_at(&format!("/boards/{board}/ws"))), stream);
    }
    let mut ada = server.join();
    ada.ok(json!({"type": "peek", "seq": leapt}));
    assert_eq!((ada.replica.past().population(), ada.replica.past().cells()), (cells, ada.cells()));
    ada.ok(json!({"type": "rewind", "seq": loaded}));
    assert_eq!(population(&server, "main"), 36);
}

#[test]
fn two_players_guns_keep_their_colours_through_a_leap_full_speed_a_restart_and_a_revert() {
    let mut server = plane();
    let (mut ada, mut bob) = (server.join(), server.join_at("/ws?owners=true"));
    ada.ok(json!({"type": "place", "name": "gosper glider gun", "x": 0, "y": 0}));
    bob.ok(json!({"type": "place", "name": "gosper glider gun", "x": 0, "y": 40}));
    let (periods, owners) = (1u64 << 30, [ada.id(), bob.id()]);
    assert!(ada.step(30 * periods)["warnings"].is_null() && bob.drain("notice").is_empty());
    assert_eq!(counts(&mut bob), [36 + 5 * periods; 2]);

    ada.ok(json!({"type": "configure", "speed": "max"}));
    ada.ok(json!({"type": "resume"}));
    ada.until(|replica| replica.board().generation() > 31 * periods);
    let generation = ada.ok(json!({"type": "pause"}))["generation"].as_u64().unwrap();
    let cells = 36 + 5 * (ada.step(30 - generation % 30)["generation"].as_u64().unwrap() / 30);
    server.restart_elsewhere();
    let mut guest = server.join_at("/ws?owners=true");
    view(&mut guest, 1 << 30, 1 << 30);
    let streams = guest.cells();
    assert!(streams.len() > 100);
    for [x, y] in streams {
        assert_eq!(guest.replica.board().owner(x, y), Some(owners[usize::from(y - x > 5)]), "{x}, {y}");
    }
    assert_eq!(counts(&mut guest)[..2], [cells; 2]);

    let careful =
        json!({"type": "fill", "area": {"x": 0, "y": 0, "w": FAR, "h": FAR}, "density": 0, "careful": true});
    assert_eq!(guest.call(careful)["players"], json!(owners));
    server.join_as_admin().ok(json!({"type": "revert", "player": owners[0], "since": 0}));
    assert_eq!(counts(&mut guest)[..2], [0, cells]);
}

#[test]
fn a_macrocell_file_is_loaded_unexpanded_and_counted_exactly() {
    let server = TestServer::start_stored(&["--preset", "jam"]);
    let (mut ada, mut bob) = (server.join(), server.join_at("/ws?encoding=packed"));
    let mut load = json!({"type": "load", "pattern": field_of_blocks(40), "unbounded": false});
    assert!(ada.refused(load.clone(), "too_large").contains("no edges"));
    load.as_object_mut().unwrap().remove("unbounded");
    let (ack, exact) = (ada.ok(load), 1u128 << 76);
    assert_eq!(ack["pattern"]["population_text"], exact.to_string());
    let settings = ada.replica.settings();
    assert!(settings.is_plane() && settings.sparks == 0.0 && settings.sequencer.is_none());
    ada.step(1_000_000);
    view(&mut bob, -1 << 38, 0);
    for board in [ada.replica.board(), bob.replica.board()] {
        assert_eq!((board.population(), board.exact_population()), (MAX_INTEGER, exact));
    }
    assert_eq!(server.get("/boards/main").json()["population_text"], exact.to_string());
    assert_eq!(ada.ok(json!({"type": "overview", "scale": 1u64 << 38}))["overview"]["columns"], 5);
    assert!(
        ada.refused(json!({"type": "place", "pattern": field_of_blocks(40)}), "too_large").contains("loaded")
    );

    ada.ok(json!({"type": "configure", "edges": "wrap"}));
    assert_eq!(ada.cells().len(), 32 * 16 / 16);
    ada.ok(json!({"type": "undo"}));
    assert_eq!(ada.replica.board().exact_population(), exact);
}

#[cfg(target_os = "linux")]
#[test]
fn a_leap_with_little_memory_gives_the_same_cells() {
    let leap = |flags: &[&str]| {
        let server = TestServer::start(&[&["--preset", "plane", "--size", "200x200"], flags].concat());
        let mut client = server.join();
        client.ok(json!({"type": "randomize", "density": 0.35, "seed": 2}));
        client.step(1 << 33);
        (server.get("/boards/main/pattern").text(), server.peak_mib())
    };
    let ((cramped, peak), (roomy, _)) = (leap(&["--max-memory-mib", "32"]), leap(&[]));
    assert!(cramped.contains("Gen=8589934592") && cramped == roomy);
    assert!(peak < 1.25 * 32.0, "{peak} MiB");
}

#[test]
fn a_file_that_may_grow_its_board_never_wraps_and_reaching_the_edge_is_announced() {
    let server = TestServer::start(&[]);
    let mut client = server.join();
    client.ok(json!({"type": "load", "pattern": "#CXRLE Pos=126,0\nx = 4, y = 1\n4o!", "grow": true}));
    assert_eq!(bounds(&mut client)["w"], 4);
    client.ok(json!({"type": "load", "pattern": "256o!", "grow": true}));
    client.step(1);
    assert_eq!(client.replica.board().population(), 762);

    client.ok(json!({"type": "configure", "width": 40, "height": 40}));
    client.ok(json!({"type": "load", "pattern": "bo$2bo$3o!", "unbounded": false}));
    client.step(68);
    assert_eq!((bounds(&mut client)["y"].clone(), client.drain("notice").len()), (json!(36), 0));
    client.step(1);
    assert!(client.event("notice")["message"].as_str().unwrap().contains("edge"));
    client.step(500);
    assert_eq!(client.drain("notice").len(), 0);
}
