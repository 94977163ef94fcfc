//! Nobody gets in who does not belong.

use lifeboard_protocol::Command;
use lifeboard_tests::{Client, TestServer, eventually};
use serde_json::{Value, json};

const VIEWER: u8 = 1;
const PAINTER: u8 = 2;
const EDITOR: u8 = 3;
const HOST: u8 = 4;

/// Every command, with the least role that may send it.
fn commands() -> Vec<(u8, Value)> {
    let area = json!({"x": 0, "y": 0, "w": 4, "h": 4});
    let bare = |rank: u8, names: &str| {
        names.split(' ').map(|name| (rank, json!({"type": name}))).collect::<Vec<_>>()
    };
    let with_fields = vec![
        (VIEWER, json!({"type": "view", "x": 0, "y": 0, "w": 9, "h": 9})),
        (VIEWER, json!({"type": "inspect", "x": 0, "y": 0})),
        (VIEWER, json!({"type": "point", "x": 0, "y": 0})),
        (VIEWER, json!({"type": "peek", "seq": 0})),
        (VIEWER, json!({"type": "overview", "scale": 8})),
        (VIEWER, json!({"type": "forecast", "cells": [[1, 1]], "generations": 2})),
        (VIEWER, json!({"type": "lanes", "x": 0, "y": 0})),
        (VIEWER, json!({"type": "envelope", "area": area})),
        (PAINTER, json!({"type": "mark", "cells": [[1, 1]]})),
        (PAINTER, json!({"type": "label", "x": 1, "y": 1, "text": "here"})),
        (VIEWER, json!({"type": "rename", "name": "Ada"})),
        (VIEWER, json!({"type": "chat", "text": "hello"})),
        (PAINTER, json!({"type": "cursor", "draft": {"area": area}})),
        (PAINTER, json!({"type": "paint", "cells": [[1, 1]]})),
        (PAINTER, json!({"type": "erase", "cells": [[1, 1]]})),
        (PAINTER, json!({"type": "place", "pattern": "3o!", "x": 0, "y": 0})),
        (PAINTER, json!({"type": "fill", "area": area, "density": 1})),
        (PAINTER, json!({"type": "reclaim", "seq": 0})),
        (EDITOR, json!({"type": "configure", "speed": 3})),
        (EDITOR, json!({"type": "configure", "width": 3})),
        (EDITOR, json!({"type": "grow", "width": 300, "height": 300})),
        (EDITOR, json!({"type": "load", "pattern": "3o!"})),
        (EDITOR, json!({"type": "new_game", "preset": "challenge"})),
        (EDITOR, json!({"type": "rewind", "seq": 0})),
        (EDITOR, json!({"type": "restore", "seq": 0, "area": area})),
        (HOST, json!({"type": "configure", "access": "the same"})),
        (EDITOR, json!({"type": "configure", "guests_watch": "the same"})),
        (HOST, json!({"type": "configure", "shared": false})),
        (HOST, json!({"type": "invite", "role": "viewer"})),
        (HOST, json!({"type": "revert", "player": 999, "since": 0})),
        (HOST, json!({"type": "revert", "player": 999, "since": 0, "preview": true})),
        (HOST, json!({"type": "set_role", "player": 1, "role": "viewer"})),
        (HOST, json!({"type": "remove", "player": 1})),
        (HOST, json!({"type": "revoke", "invite": 999})),
        (HOST, json!({"type": "lock", "area": {"x": 20, "y": 20, "w": 2, "h": 2}})),
        (HOST, json!({"type": "unlock", "lock": 999})),
        (HOST, json!({"type": "name_moment", "name": "Start"})),
        (HOST, json!({"type": "unname_moment", "seq": 999})),
        (HOST, json!({"type": "bring", "x": 0, "y": 0, "w": 9, "h": 9})),
    ];
    let viewers = bare(
        VIEWER,
        "sync resync subscribe library records timeline census players cursor bounds locks identify annotations",
    );
    let editors = bare(EDITOR, "resume pause step step_back clear randomize retry reset set_about");
    // A match would refuse the other commands, so it is there only for a moment, at the end.
    let of_matches = vec![
        (HOST, json!({"type": "assign_plot", "lock": 999})),
        (PAINTER, json!({"type": "enter", "cells": []})),
        (EDITOR, json!({"type": "add_bot"})),
        (EDITOR, json!({"type": "start_match", "game": "duel"})),
        (EDITOR, json!({"type": "end_match"})),
    ];
    let (painters, hosts) = (
        bare(PAINTER, "undo redo join_match ready try_entry"),
        bare(HOST, "cancel invites plots clear_chat clear_records"),
    );
    [with_fields, viewers, bare(VIEWER, "match replay_match"), editors, painters, hosts, of_matches].concat()
}

/// Whether the table's command names something that is not there.
fn names_nothing(command: &Value) -> bool {
    "revoke unlock unname_moment reclaim assign_plot enter add_bot join_match ready try_entry replay_match"
        .split(' ')
        .any(|name| command["type"] == name)
}

#[test]
fn every_command_and_route_as_every_role_on_each_kind_of_board() {
    let commands = commands();
    assert!(
        Command::NAMES.iter().all(|name| commands.iter().any(|(_, command)| command["type"] == *name)),
        "a command is not in the table"
    );
    let server = TestServer::start(&[]);
    let kinds = [
        ("open", EDITOR, false),
        ("draw", PAINTER, false),
        ("watch", VIEWER, false),
        ("private", 0, false),
        ("open", EDITOR, true),
        ("private", 0, true),
    ];
    for (access, strangers_rank, guests_watch) in kinds {
        for (who, rank) in [
            ("stranger", strangers_rank),
            ("viewer", VIEWER),
            ("painter", PAINTER),
            ("editor", EDITOR),
            ("host", HOST),
            ("admin", HOST),
        ] {
            let rank = if guests_watch && rank < HOST { rank.min(VIEWER) } else { rank };
            let name = format!("{access}-{guests_watch}-{who}");
            let mut owner = server.join_at(&format!(
                "/boards/{name}/ws?token={}",
                server.create(&name, json!({"access": access, "width": 32, "guests_watch": guests_watch}))
            ));
            let token = match who {
                "stranger" => String::new(),
                "admin" => TestServer::ADMIN.into(),
                role => owner.ok(json!({"type": "invite", "role": role}))["token"].as_str().unwrap().into(),
            };
            let bearer = format!("Bearer {token}");
            let headers: &[(&str, &str)] = if token.is_empty() { &[] } else { &[("authorization", &bearer)] };
            let status = |method: &str, route: &str, body: &str| {
                server.request(method, &format!("/boards/{name}{route}"), headers, body).status
            };
            let expected = |needed: u8, success: u16| {
                if rank == 0 {
                    404
                } else if rank < needed {
                    403
                } else {
                    success
                }
            };

            let mut client =
                Client::connect(server.address, &format!("/boards/{name}/ws?token={token}"), &[]);
            assert_eq!(client.as_ref().err().map(|reply| reply.status), (rank == 0).then_some(404), "{name}");
            for (needed, mut command) in commands.clone() {
                command.get_mut("access").into_iter().for_each(|field| *field = access.into());
                command.get_mut("guests_watch").into_iter().for_each(|field| *field = guests_watch.into());
                if let Ok(client) = &mut client {
                    let (before, reply) = (client.sync()["seq"].clone(), client.call(command.clone()));
                    match rank >= needed {
                        true => assert!(
                            reply["type"] == "ack" || names_nothing(&command) && reply["code"] == "not_found",
                            "{name}: {reply}"
                        ),
                        false => assert!(
                            reply["code"] == "forbidden" && client.sync()["seq"] == before,
                            "{name}: {command}"
                        ),
                    }
                }
                let over_http = status("POST", "/command", &command.to_string());
                let success = match command["type"].as_str().unwrap() {
                    "view" | "subscribe" | "resync" | "peek" | "cursor" => 400,
                    // Only a player can undo or be renamed, and these requests show no key.
                    "undo" | "redo" => 400,
                    "rename" => 404,
                    // The socket has ended it.
                    "end_match" => 404,
                    _ if names_nothing(&command) => 404,
                    _ => 200,
                };
                assert_eq!(over_http, expected(needed, success), "{name}: {command}");
            }

            for listing in ["/boards", "/metrics"] {
                assert_eq!(
                    server.request("GET", listing, headers, "").text().contains(&name),
                    rank > 0,
                    "{name} in {listing}"
                );
            }
            let fork = server.request(
                "PUT",
                &format!("/boards/fork-{name}"),
                headers,
                json!({"fork": {"board": name}}).to_string(),
            );
            assert_eq!(fork.status, expected(VIEWER, 201), "{name}");
            for (method, route, needed, success) in [
                ("GET", "", VIEWER, 200),
                ("GET", "/pattern", VIEWER, 200),
                ("GET", "/image.png", VIEWER, 200),
                ("GET", "/owners", VIEWER, 200),
                ("GET", "/page.html", VIEWER, 200),
                ("GET", "/archive", HOST, 200),
                ("POST", "/pattern", PAINTER, 200),
                ("PUT", "/pattern", EDITOR, 200),
                ("DELETE", "", HOST, 204),
            ] {
                assert_eq!(
                    status(method, route, if method.starts_with('P') { "3o!" } else { "" }),
                    expected(needed, success),
                    "{name}: {method} {route}"
                );
            }
        }
    }
}

/// A board whose corner is locked for Ada, and the player `who` on it. Their last edit, and the one that they undid,
/// are both in that corner; so are the host's block, which came after a step, and a cell that the host took from them.
fn behind_a_lock(server: &TestServer, name: &str, who: &str) -> (Client, String) {
    let path = format!("/boards/{name}/ws");
    let token = server.create(name, json!({"width": 32, "height": 32}));
    let (mut host, mut player) = (server.join_at(&format!("{path}?token={token}")), server.join_at(&path));
    player.paint(&[[3, 3]]);
    host.ok(json!({"type": "erase", "cells": [[3, 3]]}));
    host.step(1);
    host.paint(&[[1, 1], [2, 1], [1, 2], [2, 2]]);
    player.paint(&[[3, 0]]);
    player.paint(&[[0, 3]]);
    player.ok(json!({"type": "undo"}));
    let named = if who == "named" { vec![player.id()] } else { Vec::new() };
    host.ok(json!({"type": "lock", "area": {"x": 0, "y": 0, "w": 4, "h": 4}, "players": named}));
    host.ok(json!({"type": "set_role", "player": player.id(), "role": if who == "named" { "editor" } else { who }}));
    let key = player.key();
    (player, key)
}

#[test]
fn every_command_and_route_against_a_lock() {
    const CHANGE_THE_CORNER: &str = "reset mark label paint erase place fill reclaim load new_game rewind restore step_back clear randomize retry undo redo start_match";
    let server = TestServer::start(&["--max-boards", "1000"]);
    let guests_commands =
        commands().into_iter().filter(|(needed, it)| *needed < HOST && it["guests_watch"].is_null());
    let mut requests: Vec<(&str, &str, Value)> = guests_commands
        .flat_map(|(_, command)| [("WS", "", command.clone()), ("POST", "/command?", command)])
        .collect();
    requests.extend([
        ("POST", "/pattern?x=0&y=0&", json!({"type": "place"})),
        ("PUT", "/pattern?", json!({"type": "load"})),
    ]);
    for (index, (method, route, mut command)) in requests.into_iter().enumerate() {
        let kind = command["type"].as_str().unwrap().to_owned();
        let changes_it = CHANGE_THE_CORNER.split(' ').any(|it| it == kind) || command["width"] == 3;
        if kind == "reclaim" {
            command["seq"] = 2.into();
        }
        for who in
            ["painter", "editor", "named", "host"].into_iter().filter(|who| changes_it || *who == "editor")
        {
            let name = format!("{who}-{index}");
            let (mut player, key) = behind_a_lock(&server, &name, who);
            let corner = |player: &mut Client| {
                let seq = player.sync()["seq"].clone();
                let cells = (0..16).map(|at| json!({"type": "inspect", "x": at % 4, "y": at / 4}));
                let written = player.ok(json!({"type": "annotations"}))["annotations"].clone();
                (seq, Vec::from_iter(cells.map(|cell| player.call(cell)["owner"].clone()).chain([written])))
            };
            let before = corner(&mut player);
            let body = if route.starts_with("/pattern") { "3o!".into() } else { command.to_string() };
            let reply = match method {
                "WS" => player.call(command.clone()),
                _ => server.request(method, &format!("/boards/{name}{route}key={key}"), &[], body).json(),
            };
            let what = format!("{who}: {method} {command}: {reply}");
            // A match takes the whole board, not only the corner.
            let is_shut_out =
                changes_it && ["painter", "editor"].contains(&who) || kind == "start_match" && who == "named";
            assert_eq!(reply["code"] == "forbidden", is_shut_out, "{what}");
            if is_shut_out {
                assert_eq!(corner(&mut player), before, "{what}");
            } else if changes_it {
                assert_ne!(corner(&mut player).1, before.1, "{what}");
            } else if !["step", "resume", "grow"].contains(&&*kind) {
                assert_eq!(corner(&mut player).1, before.1, "{what}");
            }
        }
    }
}

#[test]
fn a_private_board_looks_like_no_board() {
    let server = TestServer::start(&[]);
    let look = || {
        let routes = ["", "/pattern", "/image.png", "/owners", "/pattern?token=guess", "/pattern?key=guess"]
            .map(|route| server.get(&format!("/boards/den{route}")));
        let sockets = ["", "?key=guess"].map(|query| {
            Client::connect(server.address, &format!("/boards/den/ws{query}"), &[]).err().unwrap()
        });
        (
            routes,
            sockets,
            ["/boards", "/metrics", "/healthz"].map(|route| server.get(route)),
            server.request("DELETE", "/boards/den", &[], ""),
        )
    };
    let before = look();
    assert_eq!(before.1[0].json()["code"], "not_found");
    let token = server.create("den", json!({"access": "private"}));
    server.join_at(&format!("/boards/den/ws?token={token}")).step(5);
    assert_eq!(look(), before);
}

#[test]
fn only_a_members_key_loads_a_private_board() {
    let mut server = TestServer::start_stored(&["--unload-after", "1"]);
    let token = server.create("den", json!({}));
    let (mut host, stranger) =
        (server.join_at(&format!("/boards/den/ws?token={token}")), server.join_at("/boards/den/ws"));
    let removed = server.join_at(&format!("/boards/den/ws?token={token}"));
    host.ok(json!({"type": "remove", "player": removed.id()}));
    host.ok(json!({"type": "configure", "access": "private"}));
    let member = server.join_at(&format!("/boards/den/ws?token={token}"));
    let (members_key, other_keys) = (member.key(), ["x".into(), stranger.key(), removed.key()]);
    drop((host, stranger, removed, member));
    eventually("it is unloaded", || (server.metric("loaded", "den") == 0.0).then_some(()));
    for _ in 0..2 {
        for key in &other_keys {
            assert_eq!(server.get(&format!("/boards/den?key={key}")).status, 404);
            assert_eq!(
                Client::connect(server.address, &format!("/boards/den/ws?key={key}"), &[])
                    .err()
                    .unwrap()
                    .status,
                404
            );
        }
        assert_eq!(server.metric("loaded", "den"), 0.0);
        assert_eq!(server.get(&format!("/boards/den?key={members_key}")).json()["role"], "host");
        server.restart_elsewhere();
    }
}

#[test]
fn an_invitations_id_is_never_used_again() {
    let mut server = TestServer::start_stored(&[]);
    for id in 1..=3 {
        let mut host = server.join_as_admin();
        assert_eq!(host.ok(json!({"type": "invite", "role": "editor"}))["invite"], id);
        host.refused(json!({"type": "revoke", "invite": id - 1}), "not_found");
        host.ok(json!({"type": "revoke", "invite": id}));
        if id == 2 {
            server.restart_elsewhere();
        }
    }
}

#[test]
fn a_hosts_decisions_reach_live_connections_and_outlast_a_restart() {
    let mut server = TestServer::start_stored(&[]);
    let mut host = server.join_as_admin();
    let invitation = host.ok(json!({"type": "invite", "role": "editor"}));
    let link = format!("/ws?token={}", invitation["token"].as_str().unwrap());
    let (mut stranger, mut ada, mut bob, mut eve) =
        (server.join(), server.join_at(&link), server.join_at(&link), server.join_at(&link));

    host.ok(json!({"type": "configure", "access": "watch"}));
    assert_eq!(stranger.event("you")["you"]["role"], "viewer");
    stranger.refused(json!({"type": "clear"}), "forbidden");
    host.ok(json!({"type": "configure", "access": "private"}));
    assert_eq!(
        (&stranger.event("closing")["reason"], stranger.read(), stranger.close_code),
        (&json!("removed"), None, Some(1008))
    );

    host.ok(json!({"type": "set_role", "player": ada.id(), "role": "viewer"}));
    ada.refused(json!({"type": "clear"}), "forbidden");
    host.ok(json!({"type": "remove", "player": eve.id()}));
    assert_eq!(eve.event("closing")["reason"], "removed");
    assert_eq!(
        Client::connect(server.address, &format!("{link}&key={}", eve.key()), &[]).err().unwrap().status,
        403
    );
    assert_eq!(server.join_at(&format!("{link}&key={}", ada.key())).replica.you(), ada.replica.you());
    assert_eq!(server.join_at(&format!("/ws?key={}", bob.key())).replica.you(), bob.replica.you());

    let mut promoted = server.join_at(&link);
    host.ok(json!({"type": "set_role", "player": promoted.id(), "role": "host"}));
    host.ok(json!({"type": "revoke", "invite": invitation["invite"]}));
    assert_eq!([&mut ada, &mut bob].map(|guest| guest.event("closing")["reason"].clone()), ["removed"; 2]);
    promoted.sync();
    server.restart_elsewhere();
    for path in [&ada, &bob, &eve].map(|guest| format!("/ws?key={}", guest.key())).into_iter().chain([link]) {
        assert_eq!(Client::connect(server.address, &path, &[]).err().unwrap().status, 404);
    }
    assert_eq!(server.join_at(&format!("/ws?key={}", promoted.key())).replica.you(), promoted.replica.you());
}

#[test]
fn boards_are_created_listed_and_deleted_but_never_by_a_typo() {
    let mut server = TestServer::start_stored(&["--max-boards", "2"]);
    assert!(Client::connect(server.address, "/boards/mian/ws", &[]).err().unwrap().text().contains("mian"));
    for (name, body, code) in [
        ("a%2Fb", "", "invalid"),
        ("x", r#"{"widht":9}"#, "invalid"),
        ("x", "{", "bad_json"),
        ("MAIN", "", "exists"),
    ] {
        assert_eq!(server.request("PUT", &format!("/boards/{name}"), &[], body).json()["code"], code);
    }
    let token = server.create("garden", json!({"preset": "challenge", "width": 30}));
    assert_eq!(server.request("PUT", "/boards/third", &[], "").json()["code"], "busy");
    let mut gardener = server.join_at("/boards/Garden/ws");
    let listed = &server.get("/boards").json()["boards"][0];
    assert_eq!(
        json!([listed["name"], listed["players"], listed["settings"]["width"], listed["settings"]["on_end"]]),
        json!(["garden", 1, 30, "pause"])
    );
    assert_eq!(
        Client::connect(server.address, "/boards/garden/ws?token=typo", &[]).err().unwrap().status,
        403
    );

    assert_eq!(server.request("DELETE", &format!("/boards/garden?token={token}"), &[], "").status, 204);
    assert_eq!(gardener.event("closing")["reason"], "deleted");
    server.restart_elsewhere();
    assert_eq!(server.get("/boards").json()["boards"].as_array().unwrap().len(), 1);
}

#[test]
fn creating_boards_can_be_kept_to_the_admin() {
    let server = TestServer::start(&["--admin-creates"]);
    assert_eq!(server.request("PUT", "/boards/x", &[], "").status, 403);
    assert_eq!(server.request("PUT", &format!("/boards/x?token={}", TestServer::ADMIN), &[], "").status, 201);
}

#[test]
fn a_foreign_page_cannot_drive_the_server() {
    let server =
        TestServer::start(&["--allow-origin", "https://friend.example", "--allow-host", "life.example"]);
    let own = server.url("");
    for (header, allowed) in [
        (("origin", "https://evil.example"), false),
        (("origin", "null"), false),
        (("origin", "http://127.0.0.1:1"), false),
        (("host", "evil.example"), false),
        (("origin", &own), true),
        (("origin", "https://friend.example"), true),
        (("host", "life.example:443"), true),
        (("host", "localhost:1234"), true),
    ] {
        assert_eq!(
            Client::connect(server.address, "/ws", &[header]).err().map(|reply| reply.status),
            (!allowed).then_some(403),
            "{header:?}"
        );
        assert_eq!(
            server.request("POST", "/boards/main/pattern", &[header], "o!").status,
            if allowed { 200 } else { 403 },
            "{header:?}"
        );
    }
    assert_eq!(server.request("GET", "/boards", &[("host", "evil.example")], "").status, 403);
}
