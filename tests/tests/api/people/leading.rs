//! Leading a group, and nobody's work lost to somebody else's command.

use std::time::{Duration, Instant};

use lifeboard_tests::{Client, TestServer};
use serde_json::{Value, json};

const BLOCK: [[i64; 2]; 4] = [[20, 20], [21, 20], [20, 21], [21, 21]];
const GLIDER: [[i64; 2]; 5] = [[6, 5], [7, 6], [5, 7], [6, 7], [7, 7]];

fn area(x: i64, y: i64, w: i64, h: i64) -> Value {
    json!({"x": x, "y": y, "w": w, "h": h})
}

/// A host, Ada and Bo, who all hear of each other.
fn class(server: &TestServer) -> [Client; 3] {
    [&format!("name=Host&token={}", TestServer::ADMIN), "name=Ada", "name=Bo"]
        .map(|query| server.join_at(&format!("/ws?presence=true&{query}")))
}

fn loss_told_to(player: &mut Client) -> Value {
    player.take(|event| event["loss"].is_object()).unwrap()
}

fn careful(mut command: Value) -> Value {
    command["careful"] = true.into();
    command
}

#[test]
fn a_step_back_over_a_drawing_asks_tells_and_can_be_mended() {
    for colours in [true, false] {
        let server = TestServer::start(&[]);
        let [mut host, mut ada, mut bo] = class(&server);
        host.ok(json!({"type": "configure", "colours": colours}));
        host.ok(json!({"type": "set_role", "player": ada.id(), "role": "painter"}));
        ada.paint(&GLIDER);
        bo.step(2);
        bo.ok(careful(json!({"type": "step_back"})));
        ada.paint(&BLOCK);
        ada.paint(&[[30, 30]]);
        ada.ok(json!({"type": "undo"}));

        let refusal = bo.call(careful(json!({"type": "step_back"})));
        assert_eq!([&refusal["code"], &refusal["players"]], [&json!("others_work"), &json!([ada.id()])]);
        assert_eq!(bo.sync()["generation"], 1);
        bo.ok(json!({"type": "step_back"}));
        let told = loss_told_to(&mut ada);
        assert_eq!([&told["name"], &told["text"]], ["Bo", "stepped back, which removed work by Ada"]);
        assert_eq!(ada.synced_cells(), GLIDER);

        let reclaim = json!({"type": "reclaim", "seq": told["loss"]["seq"]});
        host.refused(reclaim.clone(), "not_found");
        assert_eq!(ada.ok(reclaim)["undone"], json!({"restored": 4, "total": 4}));
        assert_eq!(ada.cells(), [&GLIDER[..], &BLOCK].concat());
    }
}

#[test]
fn every_way_of_removing_work_is_noticed_and_mended() {
    let ways = [
        json!({"type": "erase", "cells": BLOCK}),
        json!({"type": "fill", "area": area(-240, 10, 30, 30), "density": 0}),
        json!({"type": "place", "pattern": "o!", "x": 0, "y": 0, "erase": area(20, 20, 2, 2)}),
        json!({"type": "clear"}),
        json!({"type": "randomize", "density": 0}),
        json!({"type": "load", "pattern": "o!"}),
        json!({"type": "new_game", "preset": "sandbox"}),
        json!({"type": "retry"}),
        json!({"type": "configure", "width": 8, "height": 8}),
        json!({"type": "rewind", "seq": 0}),
        json!({"type": "restore", "seq": 0, "area": area(0, 0, 99, 99)}),
    ];
    let server = TestServer::start(&[]);
    for (index, (way, colours)) in ways.iter().flat_map(|way| [(way, true), (way, false)]).enumerate() {
        server.create(&index.to_string(), json!({"colours": colours}));
        let [mut ada, mut bo] =
            [(); 2].map(|()| server.join_at(&format!("/boards/{index}/ws?presence=true")));
        bo.paint(&[[0, 0]]);
        bo.step(1);
        ada.paint(&BLOCK);
        let over_http = server.request(
            "POST",
            &format!("/boards/{index}/command?key={}", bo.key()),
            &[],
            careful(way.clone()).to_string(),
        );
        assert_eq!((over_http.status, &over_http.json()["players"]), (409, &json!([ada.id()])), "{way}");
        bo.refused(careful(way.clone()), "others_work");
        bo.ok(way.clone());
        assert!(!ada.synced_cells().contains(&BLOCK[0]), "{way}");
        let loss = loss_told_to(&mut ada)["loss"].take();
        assert_eq!(loss["players"], json!([ada.id()]), "{way}");
        let reclaim = json!({"type": "reclaim", "seq": loss["seq"]});
        if way["width"] == 8 {
            ada.refused(reclaim.clone(), "forbidden");
            ada.ok(json!({"type": "configure", "width": 32, "height": 32}));
        }
        ada.ok(reclaim);
        assert!(BLOCK.iter().all(|cell| ada.cells().contains(cell)), "{way}");
    }
}

#[test]
fn a_drawing_that_has_died_is_no_longer_anyones_work() {
    let server = TestServer::start(&["--preset", "challenge"]);
    let [_, mut ada, mut bo] = class(&server);
    ada.paint(&[BLOCK[0]]);
    ada.step(1);
    bo.paint(&BLOCK);
    bo.ok(careful(json!({"type": "undo"})));
}

#[test]
fn work_that_is_not_owned_is_noticed_too() {
    let server = TestServer::start(&[]);
    let [_, mut ada, mut eve] = class(&server);
    let (paint, fill) = (
        json!({"type": "paint", "cells": BLOCK}),
        json!({"type": "fill", "area": area(20, 20, 2, 2), "density": 1}),
    );
    let colours = |is_on: bool| json!({"type": "configure", "colours": is_on});
    for (drawing, first, removal) in [
        (&paint, vec![paint.clone()], json!({"type": "erase", "cells": BLOCK})),
        (&paint, vec![colours(false), colours(true), json!({"type": "step"})], json!({"type": "clear"})),
        (&fill, vec![], json!({"type": "step_back"})),
        (&fill, vec![json!({"type": "step"})], json!({"type": "clear"})),
    ] {
        ada.ok(json!({"type": "clear"}));
        ada.step(1);
        ada.ok(drawing.clone());
        for command in first {
            eve.ok(command);
        }
        eve.refused(careful(removal.clone()), "others_work");
        let seq = eve.ok(removal)["seq"].take();
        ada.ok(json!({"type": "reclaim", "seq": seq}));
        assert_eq!(ada.cells(), BLOCK);
    }
}

#[test]
fn undo_reclaim_and_revert_allow_for_cells_that_growing_has_moved() {
    let server = TestServer::start(&["--size", "64x64"]);
    let [mut host, mut ada, mut eve] = class(&server);
    ada.paint(&BLOCK);
    ada.paint(&[[1, 1]]);
    let erased = host.ok(json!({"type": "erase", "cells": [BLOCK[0]]}))["seq"].take();
    eve.ok(json!({"type": "grow", "width": 84, "height": 64}));
    ada.ok(json!({"type": "undo"}));
    ada.ok(json!({"type": "reclaim", "seq": erased}));
    assert_eq!(ada.cells(), BLOCK.map(|[x, y]| [x + 10, y]));

    ada.paint(&[[34, 22]]);
    assert_eq!(eve.ok(json!({"type": "undo"}))["undone"]["restored"], 0);
    host.ok(json!({"type": "revert", "player": eve.id(), "since": 0, "settings": true}));
    assert_eq!((host.cells(), host.replica.settings().width), ([&BLOCK[..], &[[24, 22]]].concat(), 64));
    ada.ok(json!({"type": "undo"}));
    assert_eq!(ada.cells(), BLOCK);
}

#[test]
fn a_revert_copes_with_leaps_that_only_a_vandals_settings_allowed() {
    let server = TestServer::start(&["--size", "64x64"]);
    let [mut host, _, mut eve] = class(&server);
    let revert = json!({"type": "revert", "player": eve.id(), "since": 0, "settings": true});
    host.paint(&GLIDER);
    eve.ok(json!({"type": "configure", "edges": "none"}));
    host.step(1 << 30);
    host.ok(json!({"type": "step_back", "count": 1_024}));
    host.ok(revert.clone());
    assert_eq!(host.cells(), GLIDER);

    host.ok(json!({"type": "configure", "sparks": 0.5}));
    eve.ok(json!({"type": "configure", "edges": "none", "sparks": 0}));
    eve.step(1 << 40);
    assert!(host.refused(revert, "too_large").contains("rewind"));
}

#[test]
fn ones_own_work_needs_no_asking_but_redoing_a_clear_does() {
    let server = TestServer::start(&[]);
    let [_, mut ada, mut bo] = class(&server);
    ada.paint(&BLOCK);
    bo.paint(&GLIDER);
    bo.ok(careful(json!({"type": "fill", "area": area(0, 0, 20, 20), "density": 0})));
    bo.ok(careful(json!({"type": "configure", "width": 22})));
    bo.ok(json!({"type": "clear"}));
    bo.ok(careful(json!({"type": "undo"})));
    bo.refused(careful(json!({"type": "redo"})), "others_work");
    ada.ok(careful(json!({"type": "clear"})));
}

#[test]
fn a_painter_neither_takes_back_what_they_did_as_an_editor_nor_enlarges_the_board() {
    let server = TestServer::start(&[]);
    let [mut host, mut ada, _] = class(&server);
    ada.ok(json!({"type": "clear"}));
    ada.paint(&[[1, 1], [20, 20]]);
    host.ok(json!({"type": "set_role", "player": ada.id(), "role": "painter"}));
    assert_eq!(ada.take(|event| event["command"] == "set_role").unwrap()["text"], "made Ada a painter");
    let seq =
        host.ok(json!({"type": "load", "pattern": "x = 0, y = 0, rule = B3/S23:T8,8\n!"}))["seq"].take();
    assert_eq!(ada.ok(json!({"type": "reclaim", "seq": seq}))["undone"], json!({"restored": 1, "total": 2}));
    assert_eq!(ada.replica.settings().width, 8);
    for _ in 0..2 {
        ada.ok(json!({"type": "undo"}));
    }
    assert!(ada.refused(json!({"type": "undo"}), "forbidden").contains("clear"));
}

#[test]
fn one_switch_makes_every_guest_a_watcher_and_back() {
    let mut server = TestServer::start_stored(&[]);
    let [mut host, mut ada, bo] = class(&server);
    host.ok(json!({"type": "set_role", "player": bo.id(), "role": "painter"}));
    ada.refused(json!({"type": "configure", "guests_watch": true}), "forbidden");
    host.ok(json!({"type": "configure", "guests_watch": true}));
    assert_eq!(ada.event("you")["you"]["role"], "viewer");
    ada.refused(json!({"type": "paint", "cells": BLOCK}), "forbidden");
    host.ok(json!({"type": "new_game", "preset": "sandbox"}));

    server.restart_elsewhere();
    let mut guests = [ada, bo].map(|guest| server.join_at(&format!("/ws?key={}", guest.key())));
    guests[0].refused(json!({"type": "clear"}), "forbidden");
    server.join_as_admin().ok(json!({"type": "configure", "guests_watch": false}));
    assert_eq!(guests.map(|mut guest| guest.event("you")["you"]["role"].take()), ["editor", "painter"]);
}

#[test]
fn locks_are_shown_stored_and_crossed_by_life() {
    let mut server = TestServer::start_stored(&["--size", "32x32"]);
    let [mut host, mut ada, mut bo] = class(&server);
    let plot =
        host.ok(json!({"type": "lock", "area": area(8, 8, 9, 9), "players": [ada.id()]}))["lock"].take();
    host.ok(json!({"type": "lock", "area": area(-2, 30, 4, 1)}));
    host.refused(json!({"type": "lock", "area": area(0, 0, 1, 1), "players": [99]}), "not_found");
    let locks = json!([
        {"id": plot, "areas": [area(8, 8, 9, 9)], "players": [ada.id()]},
        {"id": 2, "areas": [area(30, 30, 2, 1), area(0, 30, 2, 1)], "players": []},
    ]);
    bo.sync();
    assert_eq!(bo.drain("locks")[1]["locks"], locks);
    for cell in [[8, 8], [40, -24], [33, 30], [-1, -2]] {
        assert!(
            bo.refused(json!({"type": "paint", "cells": [[3, 3], cell]}), "forbidden").contains("locked")
        );
    }
    bo.ok(json!({"type": "erase", "cells": [[8, 8]]}));
    bo.paint(&GLIDER);
    bo.step(24);
    assert_eq!(bo.cells(), GLIDER.map(|[x, y]| [x + 6, y + 6]));
    ada.ok(json!({"type": "erase", "cells": [[12, 11]]}));

    server.restart_elsewhere();
    let mut late = server.join();
    assert_eq!(late.event("locks")["locks"], locks);
    late.refused(json!({"type": "clear"}), "forbidden");
    let mut host = server.join_as_admin();
    host.ok(json!({"type": "unlock", "lock": plot}));
    late.ok(json!({"type": "clear"}));
    assert_eq!(host.ok(json!({"type": "lock", "area": area(0, 0, 1, 1)}))["lock"], 3);
}

#[test]
fn a_lock_holds_on_a_plane_that_has_leapt() {
    let server = TestServer::start(&["--preset", "plane"]);
    let [mut host, mut ada, _] = class(&server);
    host.ok(json!({"type": "place", "name": "Gosper glider gun", "x": 0, "y": 0}));
    host.step(1 << 40);
    host.ok(json!({"type": "lock", "area": area(-9, -9, 1 << 50, 1 << 50)}));
    let far = area(1 << 30, 0, 1 << 40, 1 << 40);
    for command in [
        json!({"type": "fill", "area": far, "density": 0}),
        json!({"type": "clear"}),
        json!({"type": "step_back"}),
        json!({"type": "configure", "edges": "wrap"}),
        json!({"type": "configure", "colours": false}),
        json!({"type": "paint", "cells": [[1_i64 << 49, 0]]}),
    ] {
        ada.refused(command, "forbidden");
    }
    ada.paint(&[[-99, -99]]);
    ada.ok(json!({"type": "fill", "area": area(-99, -99, 50, 50), "density": 0}));
}

#[test]
fn a_revert_with_settings_leaves_out_all_that_a_vandal_did_as_its_preview_says() {
    let server = TestServer::start(&["--size", "64x64"]);
    let [mut host, mut ada, mut eve] = class(&server);
    ada.paint(&BLOCK);
    let settings = host.replica.settings().clone();
    for puff in GLIDER {
        eve.ok(json!({"type": "paint", "cells": [puff], "stroke": 1}));
    }
    eve.ok(json!({"type": "configure", "rule": "B2/S23", "sparks": 1}));
    eve.ok(json!({"type": "configure", "width": 8, "height": 8, "colours": false}));
    ada.step(3);
    eve.ok(json!({"type": "new_game", "preset": "jam"}));
    host.ok(json!({"type": "pause"}));

    let mut revert =
        json!({"type": "revert", "player": eve.id(), "since": 0, "settings": true, "preview": true});
    let seq = host.sync()["seq"].take();
    let ack = host.ok(revert.clone());
    let preview = &ack["preview"];
    assert_eq!(
        json!([ack["seq"], preview["edits"], preview["population"], preview["settings"]]),
        json!([seq, 4, 4, settings])
    );
    assert_ne!(preview["before"], preview["after"]);

    revert["preview"] = false.into();
    host.ok(revert);
    assert_eq!((host.replica.settings(), host.cells()), (&settings, BLOCK.to_vec()));
    assert_eq!(host.ok(json!({"type": "inspect", "x": 20, "y": 20}))["owner"], ada.id());
    host.ok(json!({"type": "undo"}));
    assert_eq!(host.replica.settings().width, 32);
}

#[test]
fn work_is_put_back_outside_locks_and_not_twice_after_a_revert() {
    let server = TestServer::start(&[]);
    let [mut host, mut ada, mut eve] = class(&server);
    ada.paint(&[&GLIDER[..], &BLOCK].concat());
    let seq = eve.ok(json!({"type": "clear"}))["seq"].take();
    host.ok(json!({"type": "lock", "area": area(20, 20, 9, 9)}));
    host.step(16);
    assert_eq!(ada.ok(json!({"type": "reclaim", "seq": seq}))["undone"], json!({"restored": 5, "total": 9}));
    host.ok(json!({"type": "revert", "player": eve.id(), "since": 0}));
    assert_eq!(host.cells(), [&GLIDER.map(|[x, y]| [x + 4, y + 4])[..], &BLOCK].concat());
}

#[test]
fn growing_keeps_the_cells_centred_with_their_owners() {
    let mut server = TestServer::start_stored(&["--size", "42x42"]);
    let [_, mut ada, mut bo] = class(&server);
    ada.paint(&BLOCK);
    bo.refused(json!({"type": "grow", "width": 41, "height": 99}), "invalid");
    bo.ok(careful(json!({"type": "grow", "width": 128, "height": 45})));
    let moved = BLOCK.map(|[x, y]| [x + 43, y + 1]);
    assert_eq!((bo.cells(), bo.replica.settings().height), (moved.to_vec(), 45));
    server.restart_elsewhere();
    let mut bo = server.join_at(&format!("/ws?key={}", bo.key()));
    assert_eq!(bo.ok(json!({"type": "inspect", "x": 64, "y": 22}))["owner"], ada.id());
    bo.ok(json!({"type": "undo"}));
    assert_eq!((bo.cells(), bo.replica.settings().width), (BLOCK.to_vec(), 42));
}

#[test]
fn a_named_moment_outlasts_a_flood_and_a_restart() {
    let mut server = TestServer::start_stored(&["--history-mib", "1", "--size", "512x512"]);
    let [mut host, mut ada, _] = class(&server);
    let mut moments = Vec::new();
    for round in 0..60 {
        ada.ok(json!({"type": "randomize", "density": 0.5}));
        ada.ok(json!({"type": "grow", "width": 513 + round, "height": 512}));
        if round < 2 {
            moments.push((ada.step(3)["seq"].take(), ada.cells()));
            host.ok(json!({"type": "name_moment", "name": "Start of lesson 2", "seq": moments[0].0}));
        }
    }
    host.refused(json!({"type": "name_moment", "name": "Soon", "seq": 999}), "not_kept");
    server.restart_elsewhere();
    let (mut late, mut host) = (server.join(), server.join_as_admin());
    let named = late.ok(json!({"type": "timeline"}))["timeline"]["named"].take();
    assert_eq!(named, json!([{"seq": moments[0].0, "name": "Start of lesson 2"}]));
    late.refused(json!({"type": "peek", "seq": moments[1].0}), "not_kept");
    late.ok(json!({"type": "rewind", "seq": moments[0].0}));
    assert_eq!(late.cells(), moments[0].1);

    for _ in 1..50 {
        host.step(1);
        host.ok(json!({"type": "name_moment", "name": "Another"}));
    }
    host.step(1);
    host.refused(json!({"type": "name_moment", "name": "Too many"}), "too_large");
    host.ok(json!({"type": "unname_moment", "seq": moments[0].0}));
    host.ok(json!({"type": "name_moment", "name": "Room again"}));
}

#[test]
fn views_are_shared_and_a_host_brings_everyone() {
    let server = TestServer::start(&[]);
    let [mut host, mut ada, _] = class(&server);
    let view = area(-5, 10, 80, 50);
    host.ok(json!({"type": "cursor", "view": view}));
    assert_eq!(
        server.join_at("/ws?presence=true").event("presence")["cursors"],
        json!([{"player": 1, "view": view}])
    );
    host.ok(json!({"type": "bring", "x": -5, "y": 10, "w": 80, "h": 50}));
    assert_eq!(ada.event("bring"), json!({"type": "bring", "player": 1, "name": "Host", "area": view}));
    host.refused(json!({"type": "bring", "x": 0, "y": 0, "w": 0, "h": 5}), "invalid");
}

#[test]
fn the_recent_chat_outlasts_a_crash_and_has_its_rate_over_http() {
    let mut server = TestServer::start_stored(&[]);
    let started = Instant::now();
    for line in 0..51 {
        let chat = json!({"type": "chat", "text": line.to_string()}).to_string();
        assert_eq!(server.request("POST", "/boards/main/command", &[], chat).status, 200);
    }
    assert!(started.elapsed() >= Duration::from_secs(3), "twenty may come at once, and then ten a second");
    server.restart_elsewhere();
    let mut late = server.join_at("/ws?presence=true");
    late.sync();
    let lines: Vec<Value> = late.drain("chat").into_iter().map(|mut line| line["text"].take()).collect();
    assert_eq!(lines, Vec::from_iter((1..51).map(|line| line.to_string())));
}

#[test]
fn anothers_undo_and_redo_leave_an_undo_whole() {
    let server = TestServer::start(&[]);
    let [_, mut ada, mut bo] = class(&server);
    ada.paint(&[[1, 1], [2, 1]]);
    bo.ok(json!({"type": "erase", "cells": [[2, 1]]}));
    for command in ["undo", "redo", "undo", "redo"] {
        ada.ok(json!({"type": command}));
    }
    assert_eq!(bo.ok(json!({"type": "undo"}))["undone"], json!({"edit": 2, "restored": 1, "total": 1}));
    assert_eq!(bo.cells(), [[1, 1], [2, 1]]);
}

#[test]
fn locks_the_sequencer_and_the_last_try_move_with_the_cells_as_a_board_grows() {
    let mut server = TestServer::start_stored(&["--size", "32x32"]);
    let [mut host, mut ada, _] = class(&server);
    host.paint(&BLOCK);
    host.ok(json!({"type": "label", "x": 20, "y": 20, "text": "Mine"}));
    host.ok(json!({"type": "lock", "area": area(20, 20, 2, 2)}));
    host.ok(json!({"type": "configure", "sequencer": area(18, 18, 8, 4)}));
    let before = host.step(1)["seq"].clone();
    let check = |client: &mut Client, corner: i64| {
        assert_eq!(
            client.ok(json!({"type": "locks"}))["locks"][0]["areas"],
            json!([area(corner, corner, 2, 2)])
        );
        assert_eq!(client.ok(json!({"type": "annotations"}))["annotations"]["labels"][0]["x"], corner);
        assert_eq!(json!(client.replica.settings().sequencer), area(corner - 2, corner - 2, 8, 4));
        assert_eq!(client.cells()[0], [corner, corner]);
        client.refused(json!({"type": "erase", "cells": [[corner, corner]]}), "forbidden");
    };
    let grow = json!({"type": "grow", "width": 64, "height": 64});
    for (command, corner) in [
        (grow.clone(), 36),
        (json!({"type": "undo"}), 20),
        (json!({"type": "redo"}), 36),
        (json!({"type": "rewind", "seq": before}), 20),
        (grow.clone(), 36),
        (json!({"type": "reset"}), 20),
        (grow.clone(), 36),
    ] {
        ada.ok(command);
        check(&mut ada, corner);
    }
    host.ok(json!({"type": "revert", "player": ada.id(), "since": before, "settings": true}));
    ada.sync();
    check(&mut ada, 20);
    ada.ok(grow);
    host.ok(json!({"type": "erase", "cells": [[36, 36]]}));
    host.ok(json!({"type": "restore", "seq": before, "area": area(20, 20, 2, 2)}));
    assert_eq!(host.cells(), [[36, 36], [37, 36], [36, 37], [37, 37]]);
    host.ok(json!({"type": "retry"}));
    server.restart_elsewhere();
    check(&mut server.join(), 36);
}

#[test]
fn an_undo_may_put_a_lock_back_off_the_board_but_not_one_made_since() {
    for enlarge in ["configure", "grow"] {
        let server = TestServer::start(&["--size", "64x64"]);
        let [mut host, mut ada, _] = class(&server);
        host.ok(json!({"type": "lock", "area": area(40, 40, 4, 4)}));
        host.ok(json!({"type": "configure", "width": 32, "height": 32}));
        ada.ok(json!({"type": enlarge, "width": 128, "height": 128}));
        ada.ok(json!({"type": "undo"}));
        assert_eq!(ada.replica.settings().width, 32);

        ada.ok(json!({"type": "redo"}));
        host.ok(json!({"type": "lock", "area": area(120, 120, 4, 4)}));
        ada.refused(json!({"type": "undo"}), "forbidden");
    }
}

#[test]
fn putting_work_back_changes_nothing_else_and_is_one_edit() {
    let server = TestServer::start(&[]);
    let [_, mut ada, mut bo] = class(&server);
    bo.paint(&[[5, 5], [250, 250]]);
    let lost = ada.ok(json!({"type": "new_game", "preset": "challenge"}))["seq"].as_u64().unwrap();
    let ack = bo.ok(json!({"type": "reclaim", "seq": lost}));
    assert_eq!((&ack["undone"], &ack["seq"]), (&json!({"restored": 1, "total": 2}), &json!(lost + 1)));
    assert_eq!((bo.cells(), bo.replica.settings().width), (vec![[5, 5]], 100));
}
