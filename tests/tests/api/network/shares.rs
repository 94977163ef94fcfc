//! Strangers have a share of the boards, the disk, the memory and the connections, and the admin has the rest.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use lifeboard_tests::computer::ip;
use lifeboard_tests::{Client, Computer, PATIENCE, Reply, TestServer, request};
use serde_json::{Value, json};

fn make(address: SocketAddr, name: &str, token: &str, settings: &Value) -> Reply {
    request(address, "PUT", &format!("/boards/{name}?token={token}"), &[], settings.to_string())
}

/// Makes boards with no token until one is refused. Returns how many it made, and the refusal.
fn fill_up(address: SocketAddr, prefix: &str, settings: &Value) -> (usize, String) {
    let replies = (0..1_000).map(|count| (count, make(address, &format!("{prefix}{count}"), "", settings)));
    let (count, refusal) = { replies }.find(|(_, reply)| reply.status != 201).unwrap();
    assert_eq!(refusal.json()["code"], "busy");
    (count, refusal.text())
}

fn admin_can_play(server: &TestServer, name: &str) {
    assert_eq!(make(server.address, name, TestServer::ADMIN, &json!({})).status, 201);
    let mut admin = server.join_at(&format!("/boards/{name}/ws?token={}", TestServer::ADMIN));
    admin.paint(&[[1, 1]]);
    admin.ok(json!({"type": "undo"}));
}

fn disk_mib(server: &TestServer) -> f64 {
    let files = std::fs::read_dir(server.data()).unwrap().filter_map(|file| file.ok()?.metadata().ok());
    files.map(|file| file.len()).sum::<u64>() as f64 / 1_048_576.0
}

#[test]
fn strangers_get_three_quarters_of_the_boards_even_after_a_restart() {
    let mut server = TestServer::start_stored(&["--max-boards", "16"]);
    let (count, refusal) = fill_up(server.address, "a", &json!({}));
    assert!(
        count == 12 && refusal.contains("the strangers' share of the server's limit of 16 boards"),
        "{refusal}"
    );
    admin_can_play(&server, "first");
    server.restart_elsewhere();
    assert_eq!(fill_up(server.address, "b", &json!({})).0, 0);
    admin_can_play(&server, "second");
    assert_eq!(
        server.request("DELETE", &format!("/boards/a0?token={}", TestServer::ADMIN), &[], "").status,
        204
    );
    assert_eq!(fill_up(server.address, "b", &json!({})).0, 1);
}

#[test]
fn many_small_boards_do_not_take_the_admins_memory() {
    let server = TestServer::start(&["--max-memory-mib", "64"]);
    let (count, refusal) = fill_up(server.address, "a", &json!({}));
    assert!(count > 40 && refusal.contains("of memory"), "{count}: {refusal}");
    admin_can_play(&server, "mine");
}

#[test]
fn no_board_grows_past_the_disk_limit_and_one_that_is_full_can_be_cleared() {
    let server = TestServer::start_stored(&["--max-disk-mib", "16"]);
    let token = server.create("large", json!({"width": 3_000, "height": 3_000}));
    let mut maker = server.join_at(&format!("/boards/large/ws?token={token}&view=0,0,1,1"));
    // Each round stores a checkpoint, and its name keeps it from being thinned out.
    let refusal = (1..50).find_map(|round| {
        assert!(disk_mib(&server) <= 12.0, "{} MiB", disk_mib(&server));
        let commands = [
            json!({"type": "randomize", "density": 0.5}),
            json!({"type": "grow", "width": 3_000 + round, "height": 3_000}),
            json!({"type": "name_moment", "name": "kept"}),
        ];
        commands.into_iter().map(|command| maker.call(command)).find(|reply| reply["type"] == "error")
    });
    assert!(refusal.unwrap()["message"].as_str().unwrap().contains("16 MiB of disk"));
    assert!(disk_mib(&server) > 6.0);
    admin_can_play(&server, "mine");
    maker.ok(json!({"type": "clear"}));
    maker.paint(&[[1, 1]]);
}

#[test]
fn history_is_thinned_to_keep_within_the_disk_limit() {
    let server = TestServer::start_stored(&["--max-disk-mib", "8", "--size", "1500x1500"]);
    let mut guest = server.join_at("/ws?view=0,0,1,1");
    for round in 1..60 {
        guest.ok(json!({"type": "randomize", "density": 0.5}));
        guest.ok(json!({"type": "grow", "width": 1_500 + round, "height": 1_500}));
        assert!(disk_mib(&server) <= 9.0, "{} MiB", disk_mib(&server));
    }
    guest.ok(json!({"type": "undo"}));
    assert!(guest.ok(json!({"type": "timeline"}))["timeline"]["spans"].as_array().unwrap().len() > 1);
}

#[test]
fn a_running_board_that_outgrows_the_disk_pauses_and_says_why() {
    let flags = ["--max-disk-mib", "4", "--size", "65536x65536", "--rule", "B1/S012345678", "--speed", "max"];
    let server = TestServer::start_stored(&flags);
    let mut guest = server.join();
    guest.paint(&[[30_000, 30_000]]);
    guest.ok(json!({"type": "resume"}));
    assert!(guest.event("notice")["message"].as_str().unwrap().contains("4 MiB of disk"));
    guest.until(|replica| !replica.settings().running);
}

/// As a browser does: it fetches files over six connections, and keeps those open beside its WebSocket.
fn browse(address: SocketAddr) -> (Client, [TcpStream; 6]) {
    let mut idle = [(); 6].map(|()| TcpStream::connect(address).unwrap());
    for stream in &mut idle {
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(b"HEAD /web/board.js HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    }
    for stream in &mut idle {
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 200");
    }
    (Client::connect(address, "/ws", &[]).unwrap(), idle)
}

#[test]
fn idle_connections_give_way_and_a_page_that_finds_no_room_tries_again() {
    let server = TestServer::start(&["--max-connections", "30"]);
    let mut class = Vec::from_iter((0..24).map(|_| browse(server.address)));
    let _rest = [(); 6].map(|()| server.join());
    let page = server.request("GET", "/boards/main", &[("accept", "text/html")], "");
    assert!(page.status == 503 && page.text().contains(r#"http-equiv="refresh""#), "{}", page.text());
    class.iter_mut().for_each(|(pupil, _)| _ = pupil.sync());
}

#[test]
#[ignore = "needs root"]
fn across_namespaces_a_school_gets_in_and_one_address_gets_half_of_the_boards() {
    Computer::enclose(|| {
        rlimit::increase_nofile_limit(8_192).unwrap();
        // A connection to one of this computer's addresses comes from that address.
        let addresses = ["192.0.2.1", "192.0.2.2"];
        addresses.iter().for_each(|address| ip(&format!("address add {address}/32 dev lo")));
        let server = TestServer::start_at(TestServer::command(), "0.0.0.0:0", &["--max-boards", "16"]);
        let [school, other] = addresses.map(|ip| SocketAddr::new(ip.parse().unwrap(), server.address.port()));
        let pupils: Vec<_> = std::thread::scope(|scope| {
            let classes = [(); 10].map(|()| scope.spawn(|| Vec::from_iter((0..30).map(|_| browse(school)))));
            classes.into_iter().flat_map(|class| class.join().unwrap()).collect()
        });
        assert_eq!((pupils.len(), server.metric("clients", "main")), (300, 300.0));

        let (count, refusal) = fill_up(school, "a", &json!({}));
        assert!(count == 8 && refusal.contains("one address's share"), "{count}: {refusal}");
        assert_eq!(fill_up(other, "b", &json!({})).0, 4);
    });
}

#[test]
fn the_logs_of_many_open_boards_leave_the_admin_room() {
    let server = TestServer::start_stored(&["--max-disk-mib", "6", "--max-boards", "16"]);
    let (count, _) = fill_up(server.address, "a", &json!({}));
    let mut open = Vec::from_iter((0..count).map(|number| server.join_at(&format!("/boards/a{number}/ws"))));
    for client in &mut open {
        (0..80).for_each(|x| _ = client.paint(&[[x, 0]]));
    }
    assert!(disk_mib(&server) < 4.5, "{} MiB", disk_mib(&server));
    admin_can_play(&server, "mine");
}
