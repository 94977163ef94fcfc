//! What must be the same on every server.

use lifeboard_tests::{Client, TestServer, eventually};
use serde_json::{Value, json};

use crate::setup::{Cluster, flip, owns};

fn names(server: &TestServer, query: &str) -> Vec<Value> {
    let list = server.get(&format!("/boards?{query}")).json();
    list["boards"].as_array().unwrap().iter().map(|board| board["name"].clone()).collect()
}

#[test]
#[ignore = "needs PostgreSQL and NATS"]
fn roles_locks_presence_chat_and_once_are_the_same_everywhere() {
    let cluster = Cluster::of(3);
    let [a, b, c] = &cluster.servers[..] else { unreachable!() };
    let token = b.create("club", json!({"access": "private"}));
    assert_eq!([a, c].map(|server| server.get("/boards/club").status), [404, 404]);
    let mut host = c.join_at(&format!("/boards/club/ws?token={token}&name=Host&presence=true"));
    let invite = host.ok(json!({"type": "invite", "role": "editor"}));
    let link = format!("/boards/club/ws?presence=true&token={}", invite["token"].as_str().unwrap());
    let [mut ada, mut bob] = [a, b].map(|server| server.join_at(&link));

    ada.ok(json!({"type": "chat", "text": "hello"}));
    bob.ok(json!({"type": "cursor", "x": 4, "y": 5}));
    assert_eq!([&mut host, &mut bob].map(|client| client.event("chat")["text"].clone()), ["hello", "hello"]);
    assert_eq!(ada.event("presence")["cursors"][0]["player"], bob.id());
    host.take(|event| event["type"] == "players" && event["players"].as_array().unwrap().len() == 3).unwrap();

    host.ok(json!({"type": "lock", "area": {"x": 0, "y": 0, "w": 8, "h": 8}}));
    for guest in [&mut ada, &mut bob] {
        guest.refused(flip([1, 1]), "forbidden");
    }
    let mut edit = flip([20, 20]);
    edit["once"] = "the one".into();
    let first = ada.ok(edit.clone());
    let mut again = c.join_at(&format!("/boards/club/ws?key={}", ada.key()));
    assert_eq!((&again.ok(edit)["seq"], again.cells()), (&first["seq"], vec![[20, 20]]));

    host.ok(json!({"type": "set_role", "player": bob.id(), "role": "viewer"}));
    bob.refused(flip([30, 30]), "forbidden");
    host.ok(json!({"type": "revoke", "invite": invite["invite"]}));
    for guest in [&mut ada, &mut bob, &mut again] {
        assert_eq!(guest.event("closing")["reason"], "removed");
    }
    for server in [a, b, c] {
        assert_eq!(Client::connect(server.address, &link, &[]).err().unwrap().status, 404);
    }
}

#[test]
#[ignore = "needs PostgreSQL and NATS"]
fn the_list_of_boards_and_their_codes_are_the_same_everywhere() {
    let cluster = Cluster::of(3);
    let [a, b, c] = &cluster.servers[..] else { unreachable!() };
    let token = a.create("garden", json!({}));
    assert_eq!(b.request("PUT", "/boards/garden", &[], "{}").status, 409);
    let mut hosts = [a, b, c].map(|server| server.join_at(&format!("/boards/garden/ws?token={token}")));
    hosts[1].paint(&[[1, 1], [2, 2]]);
    for server in [a, b, c] {
        assert_eq!(names(server, ""), ["garden", "main"]);
        let is_current = |garden: &Value| garden["players"] == 3 && garden["population"] == 2;
        eventually("the list is current", || {
            is_current(&server.get("/boards").json()["boards"][0]).then_some(())
        });
    }
    hosts[2].ok(json!({"type": "configure", "access": "private"}));
    for server in [a, b, c] {
        assert_eq!(
            (names(server, ""), names(server, &format!("token={token}")).len()),
            (vec![json!("main")], 2)
        );
    }

    let code = |server: &TestServer| {
        server
            .request("POST", &format!("/boards/garden/code?token={token}"), &[], r#"{"role":"viewer"}"#)
            .json()["code"]
            .clone()
    };
    let (old, new) = (code(a), code(b));
    let redeem = |code: &Value| c.request("POST", "/join", &[], json!({"code": code}).to_string());
    assert_eq!(redeem(&new).json()["board"], "garden");
    assert!(old == new || redeem(&old).status == 404);

    assert_eq!(c.request("DELETE", &format!("/boards/garden?token={token}"), &[], "").status, 204);
    for (server, host) in [a, b, c].into_iter().zip(&mut hosts) {
        assert_eq!(server.get(&format!("/boards/garden?token={token}")).status, 404);
        assert_eq!(host.event("closing")["reason"], "deleted");
    }
    b.create("garden", json!({}));
    assert!(a.join_at("/boards/garden/ws").cells().is_empty());
}

#[test]
#[ignore = "needs PostgreSQL and NATS"]
fn boards_spread_over_the_servers_and_onto_one_that_comes_later() {
    let mut cluster = Cluster::of(2);
    let boards = ["main", "b", "c", "d"];
    for name in &boards[1..] {
        cluster.servers[0].create(name, json!({}));
    }
    let mut players = boards.map(|name| cluster.servers[0].join_at(&format!("/boards/{name}/ws")));
    let counts = |cluster: &Cluster| {
        Vec::from_iter(
            cluster.servers.iter().map(|server| boards.iter().filter(|name| owns(server, name)).count()),
        )
    };
    assert_eq!(counts(&cluster), [2, 2]);

    cluster.add(&cluster.nats.url());
    let mut x = 0;
    eventually("the third server has a board", || {
        for player in &mut players {
            player.ok(flip([x % 256, x / 256]));
        }
        x += 1;
        (counts(&cluster)[2] > 0).then_some(())
    });
    assert!(players.iter_mut().all(|player| player.synced_cells().len() as i64 == x));
}
