//! A board with its history as one file, from one server to another.

use std::io::Read;

use lifeboard_protocol::http::ARCHIVE_MAGIC;
use lifeboard_tests::{Client, RandomPlay, TestServer};
use serde_json::{Value, json};

pub(super) fn archive_of(server: &TestServer, board: &str) -> Vec<u8> {
    let reply = server.get(&format!("/boards/{board}/archive?token={}", TestServer::ADMIN));
    assert_eq!(reply.status, 200, "{}", reply.text());
    reply.body
}

/// Each span's ends, and so many moments between them: the cells, with their marks and owners.
pub(super) fn moments(server: &TestServer, board: &str, most: usize) -> Vec<(u64, String, String)> {
    let get =
        |route: &str| server.get(&format!("/boards/{board}/{route}&token={}", TestServer::ADMIN)).text();
    let mut host = server.join_at(&format!("/boards/{board}/ws?token={}", TestServer::ADMIN));
    let spans = host.ok(json!({"type": "timeline"}))["timeline"]["spans"].take();
    let spans: Vec<[u64; 2]> = serde_json::from_value(spans).unwrap();
    let seqs = spans
        .into_iter()
        .flat_map(|[first, last]| (first..last).step_by(1 + (last - first) as usize / most).chain([last]));
    let mut seqs = Vec::from_iter(seqs);
    seqs.drain(..seqs.len().saturating_sub(4 * most));
    let look = |seq| {
        (seq, get(&format!("pattern?format=mc&marks=true&seq={seq}")), get(&format!("owners?seq={seq}")))
    };
    seqs.into_iter().map(look).collect()
}

fn lesson(server: &TestServer) -> (Client, Client) {
    let (mut host, mut bo) = (server.join_as_admin(), server.join_at("/ws?name=Bo"));
    host.ok(json!({"type": "configure", "title": "Урок 1"}));
    host.ok(json!({"type": "place", "name": "glider"}));
    host.ok(json!({"type": "label", "x": 3, "y": 3, "text": "Start here"}));
    host.ok(json!({"type": "name_moment", "name": "Start"}));
    bo.paint(&[[10, 10], [11, 10], [12, 10]]);
    bo.ok(json!({"type": "chat", "text": "A secret of the class"}));
    bo.step(20);
    (host, bo)
}

#[test]
fn a_board_goes_to_a_second_server_with_every_moment() {
    let (first, mut second) = (TestServer::start(&["--size", "48x48"]), TestServer::start_stored(&[]));
    let (mut host, bo) = lesson(&first);
    let mut play = RandomPlay::new(&first, 31);
    for _ in 0..60 {
        play.act();
    }
    host.ok(json!({"type": "pause"}));
    let made = second.request("PUT", "/boards/copy/archive", &[], archive_of(&first, "main"));
    assert_eq!((made.status, &made.json()["settings"]["title"]), (201, &json!("Урок 1")));
    second.kill();
    second.restart();

    let before = moments(&first, "main", 10_000);
    assert!(before.len() > 60 && before[0].0 == 0);
    assert_eq!(moments(&second, "copy", 10_000), before);
    let mut colleague =
        second.join_at(&format!("/boards/copy/ws?token={}", made.json()["token"].as_str().unwrap()));
    let named = colleague.ok(json!({"type": "timeline"}))["timeline"]["named"].take();
    assert_eq!(named, host.ok(json!({"type": "timeline"}))["timeline"]["named"]);
    colleague.ok(json!({"type": "rewind", "seq": named[0]["seq"]}));
    assert_eq!(colleague.synced_cells().len(), 5);
    assert!(colleague.id() > bo.id(), "a newcomer is nobody who played before");
}

#[test]
fn the_file_holds_no_token_key_or_chat_and_only_a_host_gets_it() {
    let server = TestServer::start(&[]);
    let (mut host, bo) = lesson(&server);
    let invitation = host.ok(json!({"type": "invite", "role": "host", "label": "For Carol"}))["token"].take();
    let invitation = invitation.as_str().unwrap();
    assert_eq!(server.get("/boards/main/archive").status, 403);

    let (file, mut inside) = (archive_of(&server, "main"), Vec::new());
    flate2::read::GzDecoder::new(&file[ARCHIVE_MAGIC.len() + 4..]).read_to_end(&mut inside).unwrap();
    let inside = String::from_utf8_lossy(&inside);
    assert!(inside.contains("Start here") && inside.contains("Bo"));
    for secret in [TestServer::ADMIN, invitation, &bo.key(), &host.key(), "A secret", "For Carol"] {
        assert!(!inside.contains(secret), "{secret}");
    }

    // Nor does it hold their hashes.
    assert_eq!(server.request("PUT", "/boards/copy/archive?access=private", &[], &file).status, 201);
    for query in [format!("token={invitation}"), format!("key={}", host.key())] {
        assert!(Client::connect(server.address, &format!("/boards/copy/ws?{query}"), &[]).is_err());
    }
    let mut admin = server.join_at(&format!("/boards/copy/ws?presence=true&token={}", TestServer::ADMIN));
    assert_eq!(admin.drain("chat"), Vec::<Value>::new());
}

#[test]
fn a_file_that_is_not_whole_makes_no_board() {
    let server = TestServer::start(&[]);
    lesson(&server);
    let file = archive_of(&server, "main");
    let changed = |at: usize, byte: u8| [&file[..at], &[byte], &file[at + 1..]].concat();
    for (body, cause) in [
        (file[..file.len() - 1].to_vec(), "cut short"),
        (changed(file.len() / 2, !file[file.len() / 2]), "damaged"),
        ([&file[..], b"more"].concat(), "damaged"),
        (changed(ARCHIVE_MAGIC.len(), 200), "newer"),
        (b"x = 1, y = 1\no!".to_vec(), "not a"),
    ] {
        let reply = server.request("PUT", "/boards/copy/archive", &[], body);
        assert!(reply.status == 400 && reply.text().contains(cause), "{cause}: {}", reply.text());
        assert_eq!(server.get("/boards/copy").status, 404);
    }
    assert_eq!(server.request("PUT", "/boards/main/archive", &[], &file).status, 409);
    let as_pattern = server.request("PUT", "/boards/main/pattern", &[], &file);
    assert!(as_pattern.status == 400 && as_pattern.text().contains("history"), "{}", as_pattern.text());
}
