//! Rules beyond Life's kind, and edges beyond the torus, through a real server.

use std::collections::HashSet;

use lifeboard_engine::{Cells, Grid, NOBODY, Rect, Rule, Space, Suffix, pattern};
use lifeboard_tests::{Client, TestServer};
use serde_json::{Value, json};

/// Each cell that is not in state 0, as `[x, y, state]`, once the client is current.
fn states(client: &mut Client) -> Vec<[i64; 3]> {
    let cells = client.synced_cells();
    cells.into_iter().map(|[x, y]| [x, y, client.replica.board().state(x, y).into()]).collect()
}

fn listed(cells: &Cells) -> Vec<[i64; 3]> {
    let mut all: Vec<[i64; 3]> = cells.iter().map(|(x, y)| [x, y, cells.state(x, y).into()]).collect();
    all.sort_by_key(|&[x, y, _]| (y, x));
    all
}

fn paint(client: &mut Client, state: u8, cells: &[[i64; 2]]) -> Value {
    client.ok(json!({"type": "paint", "state": state, "cells": cells}))
}

fn configure(client: &mut Client, rule: &str) -> Value {
    client.ok(json!({"type": "configure", "rule": rule}))
}

fn export(server: &TestServer, query: &str) -> String {
    server.get(&format!("/boards/main/pattern?{query}")).text()
}

/// Loads a soup, and returns a grid that holds the same.
fn load_soup(client: &mut Client, rule: &str, suffix: &str) -> Grid {
    let (rule, Suffix { width, height, topology }): (Rule, _) =
        (rule.parse().unwrap(), suffix.parse().unwrap());
    let [width, height] = [width, height].map(|side| if side == 0 { 70 } else { side });
    client.ok(json!({"type": "configure", "edges": "wrap", "width": width, "height": height}));
    let mut grid = Grid::new(Space::new(width, height, topology).unwrap(), &rule);
    for state in [rule.last_state(), 1] {
        grid.paint(&Cells::random(grid.space().home(), 0.3, state.into()).in_state(state), NOBODY);
    }
    let file = pattern::Pattern::from_board(&grid.cells(), grid.space(), &rule, 0);
    let file = pattern::write(&file, pattern::Format::Rle, usize::MAX).unwrap();
    client.ok(json!({"type": "load", "pattern": file, "unbounded": true}));
    grid
}

#[test]
fn every_encoding_history_and_storage_carry_each_kind_of_rule_on_each_kind_of_edge() {
    let mut server = TestServer::start_stored(&[]);
    for (rule, suffix) in [
        ("345/2/4", "K70*,66"),
        ("2/13/256", "T130,40"),
        ("WireWorld", "S65"),
        ("/2/3H", "P0,0"),
        ("12/2-a/5", "T0,30"),
        ("B013568/S01", "C70,33"),
        ("B2-a/S12", "T70+9,33"),
        ("B13/S012V", "P30,0"),
    ] {
        let mut clients = ["json", "packed", "packed&owners=true"].map(|encoding| {
            server.join_at(&format!("/ws?states=true&view=-64,-64,300,300&encoding={encoding}"))
        });
        let mut grid = load_soup(&mut clients[0], rule, suffix);
        let mut moments = Vec::new();
        for count in [1, 1, 2, 7] {
            let seq = clients[0].step(count)["seq"].clone();
            (0..count).for_each(|_| grid.step());
            for client in &mut clients {
                client.ok(json!({"type": "view", "x": -64, "y": -64, "w": 300, "h": 300}));
                assert_eq!(states(client), listed(&grid.cells()), "{rule}:{suffix}");
            }
            moments.push((seq, listed(&grid.cells())));
        }
        server.restart_elsewhere();
        let mut client = server.join_at("/ws?states=true&view=-64,-64,300,300");
        assert_eq!(states(&mut client), listed(&grid.cells()), "{rule}:{suffix} after a crash");
        assert!(export(&server, "format=rle").contains(&format!("rule = {rule}")));
        client.ok(json!({"type": "step_back", "count": 7}));
        assert_eq!(states(&mut client), moments[2].1, "{rule}:{suffix}");
        client.ok(json!({"type": "rewind", "seq": moments[0].0}));
        client.step(1);
        assert_eq!(states(&mut client), moments[1].1, "{rule}:{suffix} after a rewind");
    }
}

#[test]
fn a_change_of_state_alone_is_sent_undone_and_redone() {
    let server = TestServer::start(&["--rule", "WireWorld"]);
    let (mut ada, mut bob) =
        (server.join_at("/ws?states=true"), server.join_at("/ws?states=true&encoding=packed"));
    paint(&mut ada, 3, &[[1, 1], [2, 1], [3, 1]]);
    let wire = states(&mut bob);
    paint(&mut ada, 1, &[[1, 1]]);
    assert_eq!(states(&mut bob), [[1, 1, 1], [2, 1, 3], [3, 1, 3]]);
    assert_eq!(ada.ok(json!({"type": "undo"}))["undone"], json!({"edit": 2, "restored": 1, "total": 1}));
    assert_eq!(states(&mut bob), wire);
    ada.ok(json!({"type": "redo"}));
    ada.step(1);
    assert_eq!(states(&mut ada), [[1, 1, 2], [2, 1, 1], [3, 1, 3]]);
    assert_eq!(ada.ok(json!({"type": "inspect", "x": 1, "y": 1}))["state"], 2);

    let running = states(&mut ada);
    paint(&mut ada, 0, &[[1, 1], [3, 1]]);
    assert_eq!(states(&mut bob), [[2, 1, 1]]);
    ada.ok(json!({"type": "undo"}));
    assert_eq!(states(&mut bob), running);
    assert!(ada.refused(json!({"type": "paint", "state": 4, "cells": [[0, 0]]}), "invalid").contains('3'));
}

#[test]
fn a_rule_with_fewer_states_keeps_every_cell_and_undo_brings_their_states_back() {
    let server = TestServer::start(&["--rule", "2/13/21"]);
    let mut client = server.join_at("/ws?states=true");
    for state in [1, 2, 20] {
        paint(&mut client, state, &[[state.into(), 0]]);
    }
    let drawn = states(&mut client);
    for (rule, expected) in [("Star Wars", [1, 2, 3]), ("Life", [1, 1, 1])] {
        configure(&mut client, rule);
        assert_eq!(Vec::from_iter(states(&mut client).iter().map(|cell| cell[2])), expected);
        client.ok(json!({"type": "undo"}));
        assert_eq!((states(&mut client), client.replica.settings().states), (drawn.clone(), Some(21)));
    }
}

#[test]
fn a_state_that_another_paints_over_is_lost_work_and_comes_back() {
    let server = TestServer::start(&["--rule", "WireWorld"]);
    let [mut ada, mut bob, mut cy] = [(); 3].map(|()| server.join_at("/ws?states=true"));
    let row = [[1, 1], [2, 1], [3, 1]];
    paint(&mut ada, 3, &row);
    let wire = states(&mut ada);
    bob.refused(json!({"type": "paint", "cells": row, "careful": true}), "others_work");
    let fill = json!({"type": "fill", "area": {"x": 1, "y": 1, "w": 3, "h": 1}, "density": 1});
    for edit in [json!({"type": "paint", "cells": row}), fill.clone()] {
        let seq = bob.ok(edit)["seq"].take();
        let ack = ada.ok(json!({"type": "reclaim", "seq": seq, "careful": true}));
        assert_eq!((&ack["undone"], states(&mut ada)), (&json!({"restored": 3, "total": 3}), wire.clone()));
    }
    let seq = bob.ok(fill)["seq"].take();
    paint(&mut cy, 2, &[[2, 1]]);
    assert_eq!(ada.ok(json!({"type": "reclaim", "seq": seq}))["undone"], json!({"restored": 2, "total": 3}));
    assert_eq!(states(&mut ada), [[1, 1, 3], [2, 1, 2], [3, 1, 3]]);
    bob.ok(json!({"type": "paint", "cells": [[1, 1]], "state": 3, "careful": true}));
}

#[test]
fn a_revert_that_brings_a_sphere_back_keeps_what_was_drawn_on_a_wider_board() {
    let server = TestServer::start(&["--size", "20x20", "--edges", "sphere"]);
    let (mut host, mut guest) = (server.join_as_admin(), server.join());
    guest.ok(json!({"type": "configure", "edges": "wrap"}));
    host.ok(json!({"type": "configure", "width": 30}));
    host.paint(&[[25, 1]]);
    host.ok(json!({"type": "revert", "player": guest.id(), "since": 0, "settings": true}));
    assert!(export(&server, "format=rle").contains(":S30"));
    assert_eq!(host.cells(), [[25, 1]]);
}

#[test]
fn a_lock_guards_the_states_of_its_cells() {
    let server = TestServer::start(&["--rule", "WireWorld"]);
    let (mut host, mut guest) = (server.join_as_admin(), server.join());
    paint(&mut host, 3, &[[1, 1]]);
    host.ok(json!({"type": "lock", "area": {"x": 0, "y": 0, "w": 9, "h": 9}}));
    guest.refused(json!({"type": "paint", "state": 1, "cells": [[1, 1]]}), "forbidden");
    guest.refused(
        json!({"type": "place", "pattern": "x = 1, y = 1, rule = WireWorld\nB!", "x": 1, "y": 1}),
        "forbidden",
    );
    assert_eq!(guest.ok(json!({"type": "inspect", "x": 1, "y": 1}))["state"], 3);
}

#[test]
fn states_come_unless_they_are_declined_and_two_states_cost_no_bytes() {
    let server = TestServer::start(&[]);
    for encoding in ["json", "packed"] {
        let mut editor = server.join();
        configure(&mut editor, "Life");
        let [mut old, mut new] =
            ["&states=false", ""].map(|more| server.join_at(&format!("/ws?encoding={encoding}{more}")));
        let before = [old.bytes_read, new.bytes_read];
        editor.ok(json!({"type": "randomize", "density": 0.3}));
        assert_eq!(states(&mut old), states(&mut new));
        assert_eq!(old.bytes_read - before[0], new.bytes_read - before[1]);

        configure(&mut editor, "Brian's Brain");
        editor.step(3);
        assert_eq!(old.synced_cells(), new.synced_cells());
        assert!(
            states(&mut old).iter().all(|cell| cell[2] == 1)
                && states(&mut new).iter().any(|cell| cell[2] == 2)
        );
    }
}

#[test]
fn exports_and_pictures_carry_states_or_say_that_they_cannot() {
    let server = TestServer::start(&["--rule", "345/2/4", "--size", "4x1"]);
    let mut client = server.join_at("/ws?states=true");
    for state in 1..=3 {
        paint(&mut client, state, &[[state.into(), 0]]);
    }
    assert!(export(&server, "format=rle").ends_with("rule = 345/2/4:T4,1\nABC!\n"));
    let drawn = states(&mut client);
    let macrocell = export(&server, "format=mc");
    client.ok(json!({"type": "new_game", "preset": "sandbox"}));
    client.ok(json!({"type": "load", "pattern": macrocell}));
    assert_eq!(states(&mut client), drawn);
    for format in ["cells", "life106"] {
        let reply = server.get(&format!("/boards/main/pattern?format={format}"));
        assert!(reply.status == 400 && reply.text().contains("rle or mc"), "{}", reply.text());
    }
    let picture = server.get("/boards/main/image.png?cell=1").body;
    let mut decoder = png::Decoder::new(&picture[..]);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let row = reader.next_row().unwrap().unwrap().data();
    let colours: HashSet<&[u8]> = row.chunks(row.len() / 4).collect();
    assert_eq!(colours.len(), 4);
}

#[test]
fn a_pattern_with_states_that_the_board_lacks_is_refused_whole() {
    let server = TestServer::start(&[]);
    let mut client = server.join();
    let message = client
        .refused(json!({"type": "place", "pattern": "x = 3, y = 1, rule = WireWorld\nABC!"}), "bad_pattern");
    assert!(message.contains("state 3") && message.contains("load"), "{message}");
    assert!(client.synced_cells().is_empty());
}

#[test]
fn a_rule_is_reported_in_its_canonical_spelling_or_refused_by_its_kind() {
    let server = TestServer::start(&[]);
    let mut client = server.join();
    for (written, reported) in [
        ("b2cekin/s21", "B2-a/S12"),
        ("B2/S345/C4", "345/2/4"),
        ("wireworld", "WireWorld"),
        ("34/2h", "B2/S34H"),
    ] {
        configure(&mut client, written);
        assert_eq!(client.replica.settings().rule, reported);
    }
    for (written, cause) in [
        ("R501,C0,M1,S34..58,B34..45,NM", "a range from 1 to 500"),
        ("Nobodys-Loops", "Nobodys-Loops.rule"),
        ("B2x/S12", "'x'"),
        ("B3/S23:K30*,20*", "twisted"),
    ] {
        let message = client.refused(json!({"type": "configure", "rule": written}), "invalid");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn edges_are_set_by_name_or_by_suffix_and_undone() {
    let server = TestServer::start(&["--size", "30x20"]);
    let mut client = server.join();
    let header =
        || export(&server, "format=rle").lines().find_map(|line| Some(line.split_once(':')?.1.to_owned()));
    client.paint(&[[1, 1]]);
    let changes = [
        (json!({"edges": "klein", "edge_pair": "vertical"}), "K30,20*"),
        (json!({"edges": "shifted", "edge_pair": "horizontal", "edge_shift": -4}), "T30-4,20"),
        (json!({"edges": "tube", "edge_pair": "horizontal"}), "T0,20"),
        (json!({"rule": "B3/S23:S25"}), "S25"),
        (json!({"edges": "cross"}), "C25,25"),
    ];
    for (mut change, suffix) in changes.clone() {
        change["type"] = "configure".into();
        client.ok(change);
        assert_eq!(header().as_deref(), Some(suffix));
    }
    assert!(
        client
            .refused(json!({"type": "configure", "edges": "sphere", "width": 9}), "invalid")
            .contains("sides must be equal")
    );
    for (_, suffix) in changes.iter().rev().skip(1) {
        client.ok(json!({"type": "undo"}));
        assert_eq!(header().as_deref(), Some(*suffix));
    }
}

#[test]
fn a_plane_leaps_under_every_two_state_rule_from_odd_generations_too() {
    let server = TestServer::start(&["--preset", "plane"]);
    let mut client = server.join();
    // Each is a spaceship.
    for (rule, ship) in
        [("B3/S2-i34q", "3o$bo!"), ("B0123478/S01234678", "bo$2bo$3o!"), ("B2/S", "b2o$o2bo!")]
    {
        client.ok(json!({"type": "load", "pattern": format!("x = 0, y = 0, rule = {rule}\n{ship}")}));
        let population = client.replica.board().population();
        let ack = client.step(20 << 32);
        assert_eq!(
            (&ack["ended"]["outcome"], client.replica.board().population()),
            (&json!("moving"), population),
            "{rule}"
        );
    }
    for rule in ["B013568/S01", "B2/S34H", "B2-a/S12"] {
        let mut grid = load_soup(&mut client, rule, "P0,0");
        for count in [1, 600, 1] {
            client.step(count);
            (0..count).for_each(|_| grid.step());
        }
        let here = pattern::read_for(
            export(&server, "format=rle").as_bytes(),
            &pattern::Destination::plane(1 << 20),
        )
        .unwrap();
        assert!(here.cells.normalized() == grid.cells().normalized(), "{rule}");
    }
}

#[test]
fn a_plane_with_more_states_leaps_and_is_exported_and_loaded_however_vast() {
    let mut server = TestServer::start_stored(&["--preset", "plane"]);
    let mut client = server.join();
    // An electron goes round this loop in six generations.
    client.ok(json!({"type": "load", "pattern": "x = 4, y = 3, rule = WireWorld\n.BA$C2.C$.2C!"}));
    let body = |server: &TestServer| export(server, "format=rle").lines().last().unwrap().to_owned();
    client.step(2);
    let early = body(&server);
    let before = client.seq();
    client.step(6 << 40);
    assert!(body(&server) == early && client.seq() - before < 100_000);

    // Under Brian's Brain, this throws out ships for ever.
    client.ok(json!({"type": "load", "pattern": "x = 2, y = 2, rule = /2/3\n2A$2A!"}));
    client.step(1 << 30);
    let population = client.replica.board().population();
    assert!(population > 1 << 30);
    server.restart_elsewhere();
    let file = server.get("/boards/main/pattern?format=mc").body;
    server.create("copy", json!({}));
    assert_eq!(server.request("PUT", "/boards/copy/pattern", &[], file.clone()).status, 200);
    assert_eq!(server.get("/boards/copy").json()["population"], population);
    assert!(server.get("/boards/copy/pattern?format=mc").body == file);
}

#[test]
fn a_retry_under_b0_starts_from_a_generation_of_the_same_parity() {
    let server = TestServer::start(&["--rule", "B013568/S01", "--size", "40x40"]);
    let mut client = server.join();
    client.step(1);
    client.ok(json!({"type": "fill", "area": {"x": 9, "y": 9, "w": 12, "h": 12}, "density": 0.4}));
    client.step(6);
    let first_time = client.cells();
    assert!(
        export(&server, "format=rle").contains("Gen=7")
            && export(&server, "format=cells").contains("step once")
    );
    client.ok(json!({"type": "retry"}));
    client.step(6);
    assert_eq!(client.cells(), first_time);
}

#[test]
fn endings_the_census_and_the_forecast_know_states() {
    let server = TestServer::start(&["--rule", "WireWorld", "--size", "40x40"]);
    let mut client = server.join_at("/ws?states=true");
    client.ok(
        json!({"type": "place", "pattern": "x = 0, y = 0, rule = WireWorld\n.BAC$C3.C$.3C!", "x": 5, "y": 5}),
    );
    // No cell of a circuit ever comes or goes, so only its states tell that it is no still life.
    let ended = client.step(100)["ended"].take();
    assert_eq!((&ended["outcome"], &ended["period"]), (&json!("oscillating"), &json!(8)));
    assert_eq!(client.ok(json!({"type": "census"}))["objects"][0]["period"], 8);

    client.ok(json!({"type": "load", "pattern": "x = 2, y = 2, rule = /2/3\n2A$2B!"}));
    let ship = client.ok(json!({"type": "census"}))["objects"][0].take();
    assert_eq!((&ship["period"], &ship["speed"]), (&json!(1), &json!("c orthogonal")));
    client.ok(json!({"type": "clear"}));
    let asked = json!({"type": "forecast", "cells": [[9, 9], [10, 9], [9, 10], [10, 10]], "states": [1, 1, 2, 2], "generations": 3});
    let last = client.ok(asked)["forecast"]["last"].take();
    let mut grid = Grid::new(Space::PLANE, &"/2/3".parse().unwrap());
    grid.paint(&Cells::filled(Rect::new(9, 9, 2, 1)), NOBODY);
    grid.paint(&Cells::filled(Rect::new(9, 10, 2, 1)).in_state(2), NOBODY);
    (0..3).for_each(|_| grid.step());
    assert_eq!(listed(&grid.cells()), [[9, 6, 1], [10, 6, 1], [9, 7, 2], [10, 7, 2]]);
    assert_eq!(last[0]["states"], json!([2, 1, 2, 2]));
}

#[test]
fn an_apgcode_takes_the_boards_rule() {
    let server = TestServer::start(&["--rule", "345/2/4"]);
    let mut client = server.join();
    for command in ["load", "place"] {
        client.ok(json!({"type": "clear"}));
        assert_eq!(client.ok(json!({"type": command, "pattern": "xq1_11_66_22"}))["warnings"], Value::Null);
        assert_eq!(client.replica.settings().rule, "345/2/4");
        client.step(9);
        assert_eq!(client.ok(json!({"type": "census"}))["objects"][0]["apgcode"], "xq1_11_66_22");
    }
    let pasted = server.request("POST", "/patterns?rule=345/2/4", &[], "xq1_11_66_22").json();
    assert_eq!(pasted["rule"], "345/2/4");
}
