//! Nobody gets in who does not belong.

use lifeboard_protocol::Command;
use lifeboard_tests::{Client, TestServer, eventually};
use serde_json::{Value, json};

const VIEWER: u8 = 1;
const EDITOR: u8 = 2;
const HOST: u8 = 3;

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
        (VIEWER, json!({"type": "rename", "name": "Ada"})),
        (VIEWER, json!({"type": "chat", "text": "hello"})),
        (EDITOR, json!({"type": "cursor", "draft": {"area": area}})),
        (EDITOR, json!({"type": "paint", "cells": [[1, 1]]})),
        (EDITOR, json!({"type": "erase", "cells": [[1, 1]]})),
        (EDITOR, json!({"type": "configure", "speed": 3})),
        (EDITOR, json!({"type": "place", "pattern": "3o!"})),
        (EDITOR, json!({"type": "load", "pattern": "3o!"})),
        (EDITOR, json!({"type": "fill", "area": area, "density": 1})),
        (EDITOR, json!({"type": "new_game", "preset": "challenge"})),
        (EDITOR, json!({"type": "rewind", "seq": 0})),
        (EDITOR, json!({"type": "restore", "seq": 0, "area": area})),
        (HOST, json!({"type": "configure", "access": "the same"})),
        (HOST, json!({"type": "invite", "role": "viewer"})),
        (HOST, json!({"type": "revert", "player": 999, "since": 0})),
        (HOST, json!({"type": "set_role", "player": 1, "role": "viewer"})),
        (HOST, json!({"type": "remove", "player": 1})),
        (HOST, json!({"type": "revoke", "invite": 999})),
    ];
    let viewers = bare(VIEWER, "sync subscribe library records timeline census players cursor bounds");
    let editors = bare(EDITOR, "resume pause step step_back clear randomize retry undo redo");
    [with_fields, viewers, editors, bare(HOST, "cancel invites")].concat()
}

#[test]
fn every_command_and_route_as_every_role_on_each_kind_of_board() {
    let commands = commands();
    assert!(
        Command::NAMES.iter().all(|name| commands.iter().any(|(_, command)| command["type"] == *name)),
        "a command is not in the table"
    );
    let server = TestServer::start(&[]);
    for (access, strangers_rank) in [("open", EDITOR), ("watch", VIEWER), ("private", 0)] {
        for (who, rank) in [
            ("stranger", strangers_rank),
            ("viewer", VIEWER),
            ("editor", EDITOR),
            ("host", HOST),
            ("admin", HOST),
        ] {
            let name = format!("{access}-{who}");
            let mut owner = server.join_at(&format!(
                "/boards/{name}/ws?token={}",
                server.create(&name, json!({"access": access, "width": 32}))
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
                if let Ok(client) = &mut client {
                    let (before, reply) = (client.sync()["seq"].clone(), client.call(command.clone()));
                    match rank >= needed {
                        true => assert!(
                            reply["type"] == "ack"
                                || command["type"] == "revoke" && reply["code"] == "not_found",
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
                    "view" | "subscribe" | "peek" | "cursor" => 400,
                    // Only a player can undo or be renamed, and these requests show no key.
                    "undo" | "redo" => 400,
                    "rename" | "revoke" => 404,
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
                ("POST", "/pattern", EDITOR, 200),
                ("PUT", "/pattern", EDITOR, 200),
                ("DELETE", "", HOST, 204),
            ] {
                assert_eq!(
                    status(method, route, if needed == EDITOR { "3o!" } else { "" }),
                    expected(needed, success),
                    "{name}: {method} {route}"
                );
            }
        }
    }
}

#[test]
fn a_private_board_looks_like_no_board() {
    let server = TestServer::start(&[]);
    let look = || {
        let routes = ["", "/pattern", "/image.png", "/pattern?token=guess", "/pattern?key=guess"]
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

    host.ok(json!({"type": "revoke", "invite": invitation["invite"]}));
    assert_eq!(bob.event("closing")["reason"], "removed");
    server.restart_elsewhere();
    for path in [link, format!("/ws?key={}", bob.key()), format!("/ws?key={}", eve.key())] {
        assert_eq!(Client::connect(server.address, &path, &[]).err().unwrap().status, 404);
    }
    assert_eq!(server.join_at(&format!("/ws?key={}", ada.key())).replica.you(), ada.replica.you());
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
