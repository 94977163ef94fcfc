//! What a relay shows, and what it asks of the owner.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use lifeboard_tests::{Client, RandomPlay, TestServer, eventually, send_signal};
use serde_json::json;

use crate::setup::{Cluster, flip, freeze, insist, owns};

const EVERYTHING: &str = "/ws?encoding=packed&states=true&owners=true";

/// Each live cell, with its state and its owner.
fn contents(client: &Client) -> Vec<([i64; 2], u8, Option<u32>)> {
    let board = client.replica.board();
    board.cells().into_iter().map(|[x, y]| ([x, y], board.state(x, y), board.owner(x, y))).collect()
}

#[test]
#[ignore = "needs PostgreSQL and NATS"]
fn a_relays_copy_is_the_owners_board_through_any_play() {
    let cluster = Cluster::of(2);
    let [owner, relay] = &cluster.servers[..] else { unreachable!() };
    let mut play = RandomPlay::new(relay, 18);
    let [mut direct, mut relayed] = [owner, relay].map(|server| server.join_at(EVERYTHING));
    for round in 0..600 {
        let last = play.act();
        direct.sync();
        relayed.sync();
        assert_eq!(direct.replica.settings(), relayed.replica.settings(), "round {round}: {last}");
        assert!(
            direct.seq() == relayed.seq() && contents(&direct) == contents(&relayed),
            "round {round}: {last}"
        );
    }
    assert!(owns(owner, "main") && !relay.log().contains("cannot be relayed"));
}

#[test]
#[ignore = "needs PostgreSQL and NATS"]
fn the_owner_sends_each_change_once_and_the_relay_serves_views_and_overviews_itself() {
    let cluster = Cluster::of(2);
    let [owner, relay] = &cluster.servers[..] else { unreachable!() };
    let (mut ada, mut watchers) = (owner.join(), vec![relay.join()]);
    let mut cost_of_a_refill = |watchers: &mut [Client]| {
        let before = owner.metric("relayed_bytes_total", "main");
        ada.ok(json!({"type": "randomize", "density": 0.4, "seed": 1}));
        ada.step(1);
        for watcher in watchers {
            watcher.until(|replica| replica.board().seq() == ada.seq());
            assert_eq!(watcher.cells(), ada.cells());
        }
        owner.metric("relayed_bytes_total", "main") - before
    };
    assert!((1.0..1_000.0).contains(&cost_of_a_refill(&mut watchers)));
    watchers.extend((0..50).map(|_| relay.join()));
    assert!((1.0..1_000.0).contains(&cost_of_a_refill(&mut watchers)));

    let overview = json!({"type": "overview", "scale": 8});
    let expected = ada.ok(overview.clone())["overview"].clone();
    freeze(owner);
    watchers[0].ok(json!({"type": "view", "x": 64, "y": 0, "w": 64, "h": 64}));
    let found = watchers[0].ok(overview)["overview"].clone();
    let was_moved = owns(relay, "main");
    send_signal(owner.pid(), "CONT");
    assert!(found == expected && !was_moved);
    let in_view = Vec::from_iter(ada.cells().into_iter().filter(|[x, y]| (64..128).contains(x) && *y < 64));
    assert_eq!(watchers[0].cells(), in_view);
    // With no area, a peek is of the view, so the owner must have heard of that.
    watchers[0].ok(json!({"type": "peek", "seq": ada.seq()}));
    assert_eq!(watchers[0].replica.past().cells(), in_view);
}

#[test]
#[ignore = "needs PostgreSQL and NATS"]
fn files_and_boards_far_larger_than_a_nats_message_go_through_a_relay() {
    let cluster = Cluster::of(2);
    let [owner, relay] = &cluster.servers[..] else { unreachable!() };
    let mut ada = owner.join_at(EVERYTHING);
    ada.ok(json!({"type": "configure", "width": 2_048, "height": 2_048}));
    ada.ok(json!({"type": "randomize", "density": 0.5, "seed": 1}));
    let file = relay.get("/boards/main/pattern").body;
    assert!(file.len() > 2 << 20 && file == owner.get("/boards/main/pattern").body);
    relay.create("copy", json!({"fork": {"board": "main"}}));
    let cells = ada.synced_cells();
    assert!(relay.join_at("/boards/copy/ws?encoding=packed").cells() == cells);

    ada.ok(json!({"type": "clear"}));
    assert_eq!(relay.request("PUT", "/boards/main/pattern", &[], file).status, 200);
    assert!(relay.join_at(EVERYTHING).cells() == cells);
}

/// Stands between a server and NATS, and drops the message to that server that brings the count to 0.
fn lossy_way_to(nats_port: u16, countdown: Arc<AtomicU32>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || -> std::io::Result<()> {
        let (mut server, nats) = (listener.accept()?.0, TcpStream::connect(("127.0.0.1", nats_port))?);
        let (mut from, mut to) = (server.try_clone()?, nats.try_clone()?);
        server.set_nodelay(true)?;
        nats.set_nodelay(true)?;
        std::thread::spawn(move || std::io::copy(&mut from, &mut to));
        let (mut nats, mut line) = (BufReader::new(nats), String::new());
        while nats.read_line(&mut line)? > 0 {
            let length = line
                .trim()
                .strip_prefix("MSG ")
                .and_then(|rest| rest.rsplit(' ').next()?.parse::<usize>().ok());
            let mut body = vec![0; length.map_or(0, |length| length + 2)];
            nats.read_exact(&mut body)?;
            if length.is_none() || countdown.fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1)) != Ok(1)
            {
                server.write_all(&[line.as_bytes(), &body].concat())?;
            }
            line.clear();
        }
        Ok(())
    });
    address
}

#[test]
#[ignore = "needs PostgreSQL and NATS"]
fn a_lost_message_in_either_direction_never_gives_a_wrong_board() {
    let (mut cluster, countdowns) = (Cluster::of(0), [0, 1].map(|_| Arc::new(AtomicU32::new(0))));
    for countdown in &countdowns {
        cluster.add(&cluster.nats.url_at(&lossy_way_to(cluster.nats.port, Arc::clone(countdown))));
        cluster.servers[0].join().sync();
    }
    let [mut direct, mut relayed] = [0, 1].map(|index| cluster.servers[index].join());
    let mut expected = Vec::new();
    for x in 0..40 {
        countdowns[x as usize % 2].store(1 + x as u32 / 2 % 3, SeqCst);
        insist(&mut relayed, flip([x, 0]), &x.to_string());
        expected.push([x, 0]);
        assert_eq!((relayed.cells(), direct.synced_cells()), (expected.clone(), expected.clone()));
    }
    assert!(cluster.servers.iter().map(TestServer::log).all(|log| log.contains("a message was lost")));
}

#[test]
#[ignore = "needs PostgreSQL and NATS"]
fn a_server_with_too_little_memory_for_a_board_says_so_and_leaves_it_to_another() {
    let mut cluster = Cluster::of(1);
    cluster.servers[0].create("large", json!({"width": 8_192, "height": 8_192}));
    let mut ada = cluster.servers[0].join_at("/boards/large/ws?view=0,0,1,1");
    ada.ok(json!({"type": "randomize", "density": 0.02}));
    cluster.add_with(&["--nats", &cluster.nats.url(), "--max-memory-mib", "24"]);
    let refusal = Client::connect(cluster.servers[1].address, "/boards/large/ws", &[]).err().unwrap();
    assert!(refusal.status == 503 && refusal.text().contains("memory"), "{}", refusal.text());

    // The small one is the lighter, so it is asked first.
    assert!(cluster.servers[0].signal("TERM").success());
    cluster.servers[0].restart_elsewhere();
    let _keeps_main_there = cluster.servers[0].join();
    eventually("the board loads", || (cluster.servers[0].get("/boards/large").status == 200).then_some(()));
    assert!(cluster.servers[1].log().contains("cannot be loaded") && owns(&cluster.servers[0], "large"));
}

#[test]
#[ignore = "needs PostgreSQL and NATS"]
fn a_damaged_board_is_called_damaged_through_any_server() {
    let cluster = Cluster::of(2);
    cluster.servers[0].create("torn", json!({}));
    cluster.postgres.sql(
        "UPDATE lifeboard.rows SET crc = 0 WHERE kind = 'checkpoints' AND board = (SELECT max(id) FROM lifeboard.boards)",
    );
    assert_eq!(cluster.servers[1].get("/boards/torn").json()["code"], "damaged");
    eventually("its thread ends", || (cluster.servers[1].metric("loaded", "torn") == 0.0).then_some(()));
    assert_eq!(cluster.servers[0].get("/boards/torn").json()["code"], "damaged");
}
