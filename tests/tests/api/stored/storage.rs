//! Nothing that was acknowledged is lost.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use lifeboard_engine::Rng;
use lifeboard_tests::{Client, TestServer, eventually};
use serde_json::json;

fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let read = |file: std::fs::DirEntry| {
        (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap())
    };
    std::fs::read_dir(folder).unwrap().flatten().map(read).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Runs a server that must not start, and returns its one line of complaint.
fn complaint(flags: &[&str]) -> String {
    let output = TestServer::command().args(flags).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && message.lines().count() == 1, "{message}");
    message
}

/// `LIFEBOARD_KILL_ROUNDS=200` makes this the long version.
#[test]
fn kill_9_at_random_moments_loses_no_acknowledged_edit() {
    let rounds = std::env::var("LIFEBOARD_KILL_ROUNDS").map_or(8, |rounds| rounds.parse().unwrap());
    // Under this rule a cell lives for ever and nothing is born, so the board can run and still show each edit.
    let mut server = TestServer::start_stored(&[
        "--size",
        "4096x4096",
        "--rule",
        "B/S012345678",
        "--speed",
        "500",
        "--history-mib",
        "1",
    ]);
    server.join().ok(json!({"type": "resume"}));
    let (mut rng, mut acknowledged, mut highest_seq) = (Rng::new(1), BTreeSet::new(), 0);
    for round in 0..rounds {
        let edit = |mut client: Client, row: i64| {
            let (mut acknowledged, mut x) = (Vec::new(), 0);
            loop {
                let batch: Vec<_> = (x..x + 4)
                    .map(|x| ([x % 4_096, row], client.send(json!({"type": "paint", "cells": [[x, row]]}))))
                    .collect();
                x += 4;
                for (cell, id) in batch {
                    match client.reply(id) {
                        Some(reply) => acknowledged.extend((reply["type"] == "ack").then_some(cell)),
                        None => return (acknowledged, client.seq()),
                    }
                }
            }
        };
        let editors = [0, 1, 2].map(|number| {
            let client = server.join_at("/ws?encoding=packed");
            std::thread::spawn(move || edit(client, 3 * round + number))
        });
        // This is the random moment, not a wait for anything.
        std::thread::sleep(Duration::from_micros(rng.below(400_000)));
        server.kill();
        for (cells, seq) in editors.map(|editor| editor.join().unwrap()) {
            acknowledged.extend(cells);
            highest_seq = highest_seq.max(seq);
        }
        server.restart_elsewhere();
        let client = server.join_at("/ws?encoding=packed");
        assert!(client.seq() > highest_seq && client.replica.settings().running);
        assert!(
            acknowledged.iter().all(|[x, y]| client.replica.board().is_alive(*x, *y)),
            "an edit was lost in round {round}"
        );
    }
    println!("{rounds} rounds, {} acknowledged edits, none lost", acknowledged.len());
    assert!(acknowledged.len() > rounds as usize);
}

#[test]
fn a_running_board_comes_back_running_and_its_past_is_the_same() {
    let mut server = TestServer::start_stored(&["--preset", "jam", "--speed", "100"]);
    let mut client = server.join();
    client.until(|replica| replica.board().generation() >= 20);
    let (seq, cells) = (client.seq(), client.cells());
    client.until(|replica| replica.board().generation() >= 300);
    server.restart_elsewhere();
    eventually("it runs with nobody on it", || {
        (server.metric("generations_total", "main") > 0.0).then_some(())
    });
    let mut back = server.join();
    assert!(back.replica.board().generation() >= 200);
    back.ok(json!({"type": "peek", "seq": seq}));
    assert_eq!(back.replica.past().cells(), cells);
    assert!(
        back.refused(json!({"type": "peek", "seq": client.seq() + 5_000}), "not_kept")
            .contains("without saving")
    );
}

#[cfg(unix)]
#[test]
fn a_signal_saves_tells_the_clients_and_exits() {
    let mut server = TestServer::start_stored(&[]);
    server.join().ok(json!({"type": "configure", "sparks": 0.01}));
    for signal in ["TERM", "INT"] {
        let mut client = server.join();
        let start = client.ok(json!({"type": "randomize"}))["seq"].as_u64().unwrap();
        let step = client.send(json!({"type": "step", "count": 1_000_000_000}));
        client.until(|replica| replica.board().seq() > start);
        assert!(server.signal(signal).success());
        assert_eq!(client.reply(step).unwrap()["type"], "ack");
        assert_eq!(client.event("closing")["reason"], "shutdown");
        assert_eq!((client.read(), client.close_code), (None, Some(1001)));
        server.restart_elsewhere();
        let back = server.join();
        assert_eq!((back.seq(), back.cells()), (client.seq(), client.cells()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_refuses_edits_and_recovers() {
    // A limit on file size fails writes as a full disk does, and needs no privileges.
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; exec \"$0\" \"$@\""]).arg(lifeboard_tests::program("server-under-test"));
    let mut server = TestServer::start_with(shell, &[]);
    let limit_files = |bytes: u64| {
        rlimit::prlimit(server.pid() as i32, rlimit::Resource::FSIZE, Some((bytes, rlimit::INFINITY)), None)
            .unwrap()
    };
    let (mut client, mut watcher) = (server.join(), server.join_at("/ws?encoding=packed"));
    limit_files(200 << 10);
    let stored = (0..256)
        .take_while(|x| client.call(json!({"type": "paint", "cells": [[x, 0]]}))["type"] == "ack")
        .count() as i64;
    let expected: Vec<[i64; 2]> = (0..stored).map(|x| [x, 0]).collect();
    assert!((1..256).contains(&stored));
    assert!(client.refused(json!({"type": "clear"}), "storage").contains("cannot store"));
    assert_eq!(
        (client.cells(), watcher.synced_cells(), server.join().cells()),
        (expected.clone(), expected.clone(), expected)
    );
    assert!(watcher.event("notice")["message"].as_str().unwrap().contains("cannot store"));
    assert!(server.metric("storage_errors_total", "main") >= 1.0 && server.get("/healthz").status == 503);

    limit_files(rlimit::INFINITY);
    assert!(watcher.event("notice")["message"].as_str().unwrap().contains("again"));
    client.paint(&[[0, 9]]);
    assert_eq!(server.get("/healthz").status, 200);
    server.restart_elsewhere();
    assert_eq!(server.join().cells(), client.cells());
}

#[cfg(unix)]
#[test]
fn a_damaged_board_is_reported_and_kept_and_the_others_load() {
    let mut server = TestServer::start_stored(&[]);
    for name in ["main", "torn", "flipped"] {
        (name != "main").then(|| server.create(name, json!({})));
        server.join_at(&format!("/boards/{name}/ws")).paint(&[[1, 1]]);
    }
    server.signal("TERM");
    let paths = ["torn", "flipped"].map(|name| server.data().join(format!("board-{name}.sqlite")));
    std::fs::write(&paths[0], b"not a database at all").unwrap();
    rusqlite::Connection::open(&paths[1])
        .unwrap()
        .execute("UPDATE journal SET body = zeroblob(length(body))", [])
        .unwrap();
    let damaged = paths.each_ref().map(|path| std::fs::read(path).unwrap());

    server.restart_elsewhere();
    assert_eq!(server.join().cells(), [[1, 1]]);
    for name in ["torn", "flipped"] {
        let refusal =
            Client::connect(server.address, &format!("/boards/{name}/ws?token={}", TestServer::ADMIN), &[])
                .err()
                .unwrap();
        assert_eq!(refusal.json()["code"], "damaged");
        assert_eq!(server.request("PUT", &format!("/boards/{name}"), &[], "").status, 409);
        assert!(
            server.metric("damaged", name) == 1.0
                && server.log().contains(&format!("board-{name}.sqlite is damaged"))
        );
    }
    server.signal("TERM");
    assert!(paths.each_ref().map(|path| std::fs::read(path).unwrap()) == damaged);
}

#[cfg(unix)]
#[test]
fn a_folder_in_use_or_from_a_newer_version_is_refused_untouched() {
    let mut server = TestServer::start_stored(&[]);
    let data = server.data();
    let flags = ["--listen", "127.0.0.1:0", "--data", data.to_str().unwrap()];
    assert!(complaint(&flags).contains("another Lifeboard server"));
    server.signal("TERM");
    rusqlite::Connection::open(data.join("board-main.sqlite"))
        .unwrap()
        .pragma_update(None, "user_version", 999)
        .unwrap();
    let before = files_in(&data);
    assert!(complaint(&flags).contains("newer Lifeboard (format 999"));
    assert!(files_in(&data) == before);
}

#[cfg(unix)]
#[test]
fn a_board_that_cannot_be_deleted_goes_on_and_one_that_is_half_deleted_is_gone() {
    let server = TestServer::start_stored(&[]);
    let delete = |for_good: bool| {
        server.request(
            "DELETE",
            &format!("/boards/garden?for_good={for_good}&token={}", TestServer::ADMIN),
            &[],
            "",
        )
    };
    server.create("garden", json!({}));
    let mut gardener = server.join_at("/boards/garden/ws");
    gardener.paint(&[[1, 1]]);
    // Not even root can unlink a folder.
    let (path, away) = (server.data().join("board-garden.sqlite"), server.data().join("away"));
    std::fs::rename(&path, &away).unwrap();
    std::fs::create_dir(&path).unwrap();
    for for_good in [false, true] {
        assert_eq!(delete(for_good).json()["code"], "storage");
    }
    assert_eq!(gardener.event("closing")["reason"], "shutdown");
    std::fs::remove_dir(&path).unwrap();
    std::fs::rename(&away, &path).unwrap();
    assert_eq!(server.join_at("/boards/garden/ws").cells(), [[1, 1]]);

    std::fs::create_dir(server.data().join("board-garden.sqlite-journal")).unwrap();
    assert_eq!((delete(true).status, server.get("/boards/garden").status), (204, 404));
}

#[test]
fn a_port_in_use_or_a_bad_flag_gives_one_line() {
    let server = TestServer::start(&[]);
    assert!(complaint(&["--memory", "--listen", &server.address.to_string()]).contains("port is in use"));
    for (flag, value, cause) in [
        ("--size", "0x9", "0x9"),
        ("--rule", "B0/S1/C3", "B0"),
        ("--preset", "jazz", "classic"),
        ("--speed", "-", "max"),
        ("--nope", "1", "--nope"),
    ] {
        assert!(complaint(&["--memory", flag, value]).contains(cause));
    }
}

#[test]
fn a_backup_of_a_live_server_holds_what_was_acknowledged() {
    let server = TestServer::start_stored(&[]);
    let token = server.create(
        "secret",
        json!({"access": "private", "rule": "B/S012345678", "speed": "max", "running": true}),
    );
    let path = format!("/boards/secret/ws?token={token}");
    server.join_at(&path).paint(&[[4, 4]]);
    let scratch = tempfile::tempdir().unwrap();
    let copy = scratch.path().join("copy");
    let back_up = || {
        TestServer::command()
            .arg("backup")
            .arg(&copy)
            .arg("--data")
            .arg(server.data())
            .output()
            .unwrap()
            .status
    };
    assert!(back_up().success());
    assert!(!back_up().success(), "a backup must not overwrite another");
    let restored = TestServer::start_stored(&["--data", copy.to_str().unwrap()]);
    assert_eq!(restored.join_at(&path).cells(), [[4, 4]]);
}

#[test]
fn disk_use_stays_within_the_history_limit() {
    let mut server = TestServer::start_stored(&["--history-mib", "1"]);
    let mut client = server.join_at("/ws?encoding=packed");
    client.ok(json!({"type": "view", "x": 0, "y": 0, "w": 1, "h": 1}));
    // Each restore stores the whole soup twice, which is 18 kB: 3.6 MB in all.
    let everything = json!({"x": 0, "y": 0, "w": 256, "h": 256});
    client.ok(json!({"type": "randomize", "density": 0.5}));
    let soup = client.seq() + 10;
    for _ in 0..200 {
        client.ok(json!({"type": "restore", "seq": client.seq(), "area": everything}));
    }
    assert!(client.refused(json!({"type": "rewind", "seq": soup}), "not_kept").contains("no longer kept"));
    server.restart_elsewhere();
    assert_eq!(server.join().replica.board().population(), client.replica.board().population());
    let file = rusqlite::Connection::open(server.data().join("board-main.sqlite")).unwrap();
    let pages: u64 = file.pragma_query_value(None, "page_count", |row| row.get(0)).unwrap();
    assert!(pages * 4_096 < 3 << 19, "{pages} pages");
}

#[test]
fn an_idle_board_leaves_memory_and_comes_back_the_same() {
    let server = TestServer::start_stored(&["--unload-after", "1"]);
    let mut client = server.join();
    client.ok(json!({"type": "randomize"}));
    client.step(10);
    let (seq, cells) = (client.seq(), client.cells());
    drop(client);
    eventually("the board is unloaded", || (server.metric("loaded", "main") == 0.0).then_some(()));
    let listed = eventually("it is listed as it was left", || {
        Some(server.get("/boards?thumbnails=true").json()["boards"][0].clone())
            .filter(|board| board["generation"] == 10)
    });
    assert_eq!((&listed["population"], &listed["thumbnail"]["columns"]), (&json!(cells.len()), &json!(64)));
    assert_eq!(server.metric("loaded", "main"), 0.0);
    let client = server.join();
    assert_eq!((client.seq(), client.cells()), (seq, cells));
}

#[test]
fn secrets_are_neither_stored_nor_logged() {
    let mut server = TestServer::start_stored(&["--log", "debug"]);
    let token = server.create("garden", json!({}));
    let mut host = server.join_at(&format!("/boards/garden/ws?token={token}"));
    let invitation =
        host.ok(json!({"type": "invite", "role": "editor"}))["token"].as_str().unwrap().to_owned();
    server.kill();
    let mut everything = files_in(&server.data());
    everything.push(("the log".into(), server.log().into()));
    for secret in [token, invitation, host.key(), TestServer::ADMIN.into()] {
        for (name, bytes) in &everything {
            assert!(
                !bytes.windows(secret.len()).any(|window| window == secret.as_bytes()),
                "{name} holds a secret"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn a_board_that_could_not_be_read_at_the_start_comes_back_when_it_can() {
    let mut server = TestServer::start_stored(&[]);
    let token = server.create("garden", json!({"access": "private", "running": true}));
    server.signal("TERM");
    // A link to nowhere stands for a disk that is not there yet.
    let (path, away) = (server.data().join("board-garden.sqlite"), server.data().join("away"));
    let later = server.data().join("later");
    std::fs::rename(&path, &away).unwrap();
    std::os::unix::fs::symlink(&later, &path).unwrap();
    server.restart_elsewhere();
    let describe = || server.get(&format!("/boards/garden?token={token}"));
    assert_eq!(describe().status, 404);
    std::fs::rename(away, later).unwrap();
    assert_eq!(describe().json()["settings"]["running"], true);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs setpriv"]
fn a_restored_file_that_is_not_the_servers_is_named_and_not_taken_for_a_full_disk() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let mut first = TestServer::start_stored(&[]);
    first.signal("TERM");
    let file = first.data().join("board-main.sqlite");
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o444)).unwrap();
    // Root may write to anything, until it gives that up.
    let mut command = std::process::Command::new("setpriv");
    command.args((file.metadata().unwrap().uid() == 0).then_some("--bounding-set=-dac_override"));
    command.arg(TestServer::command().get_program());
    let server = TestServer::start_with(command, &["--data", first.data().to_str().unwrap()]);

    let mut ada = server.join();
    let refusal = ada.refused(json!({"type": "paint", "cells": [[1, 1]]}), "storage");
    assert!(refusal.contains("board-main.sqlite") && refusal.contains("owner"), "{refusal}");
    assert!(server.log().contains("owner") && !server.log().contains("room"), "{}", server.log());
    for file in std::fs::read_dir(first.data()).unwrap() {
        std::fs::set_permissions(file.unwrap().path(), PermissionsExt::from_mode(0o600)).unwrap();
    }
    ada.take(|event| event["message"] == "The server can store changes again.").unwrap();
    ada.paint(&[[1, 1]]);
}

#[cfg(not(feature = "cluster"))]
#[test]
fn the_ordinary_build_says_how_to_get_a_database() {
    for arguments in [&["--listen", "0"][..], &["backup", "copy"], &["import", "data"]] {
        let output = TestServer::command()
            .args(arguments)
            .args(["--database", "postgres://localhost"])
            .output()
            .unwrap();
        assert!(
            !output.status.success()
                && String::from_utf8(output.stderr).unwrap().contains("--features cluster")
        );
    }
}
