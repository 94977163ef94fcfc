//! `lifeboard` with no address: it hosts, with or without a window.

#![cfg_attr(not(target_os = "linux"), expect(unused, reason = "the tests without a display are for Linux"))]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::SocketAddr;
use std::path::Path;
use std::process::Stdio;

use lifeboard_tests::desktop::{Desktop, Running, client_command};
use lifeboard_tests::{Client, TestServer, eventually, request};
use serde_json::json;

fn address_of(host: &mut Running) -> SocketAddr {
    host.first_line().split_once("listening on ws://").expect("it says where it listens").1.parse().unwrap()
}

fn join(address: SocketAddr) -> Client {
    Client::connect(address, "/ws", &[]).unwrap()
}

fn host_unseen(home: &Path, arguments: &[&str]) -> Running {
    let mut command = client_command(home);
    command.args(["--listen", "127.0.0.1:0", "--data", "boards"]).args(arguments);
    Running(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_and_keeps_hosting() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("blinker"), "#CXRLE Pos=0,0\nx = 3, y = 1\n3o!").unwrap();
    let mut host = host_unseen(home.path(), &["blinker", "--size", "10x10"]);
    let mut script = join(address_of(&mut host));
    assert_eq!(script.cells(), [[5, 5], [6, 5], [7, 5]]);
    script.step(1);

    assert!(host.terminate().success());
    assert_eq!(script.event("closing")["reason"], "shutdown");
    let mut said = String::new();
    host.0.stderr.take().unwrap().read_to_string(&mut said).unwrap();
    assert!(said.contains("no display") && said.contains("--listen 0.0.0.0:"), "{said}");

    let mut host = host_unseen(home.path(), &[]);
    assert_eq!(join(address_of(&mut host)).cells(), [[6, 4], [6, 5], [6, 6]]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_gets_a_plane_unless_it_or_a_flag_gives_edges() {
    for (header, flags, edges) in [
        ("x = 3, y = 1", &[][..], "none"),
        ("x = 3, y = 1", &["--edges", "wall"], "wall"),
        ("x = 3, y = 1, rule = B3/S23:T20,20", &[], "wrap"),
    ] {
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join("blinker.rle"), format!("{header}\n3o!")).unwrap();
        let mut host = host_unseen(home.path(), &[&["blinker.rle"], flags].concat());
        assert_eq!(join(address_of(&mut host)).replica.settings().edges.name(), edges);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn it_knows_a_server_on_its_port_that_is_unwell() {
    let unwell = r#"{"service":"lifeboard","version":"0.1.1","status":"storage_failing"}"#;
    let full = r#"{"type":"error","code":"busy","message":"this server has its limit of 1 connections"}"#;
    for body in [unwell, full] {
        let (home, server) =
            (tempfile::tempdir().unwrap(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
        let address = server.local_addr().unwrap().to_string();
        std::thread::spawn(move || {
            for mut stream in server.incoming().map(Result::unwrap) {
                BufReader::new(&stream).lines().map(Result::unwrap).find(String::is_empty);
                write!(stream, "HTTP/1.1 503 Unavailable\r\ncontent-length: {}\r\n\r\n{body}", body.len())
                    .unwrap();
            }
        });
        let output = client_command(home.path()).args(["--memory", "--listen", &address]).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(said.contains("A Lifeboard server is already at"), "{said}");
    }
}

#[test]
fn a_missing_file_or_a_port_in_use_is_one_line() {
    let home = tempfile::tempdir().unwrap();
    let stranger = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = stranger.local_addr().unwrap().to_string();
    for (arguments, cause) in
        [(["--memory", "gun.rle"], "cannot read gun.rle"), (["--listen", &taken], "in use")]
    {
        let output = client_command(home.path()).args(arguments).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(cause) && said.lines().count() == 1, "{said}");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_new_host_opens_on_something_alive_and_is_the_boards_host() {
    let mut ada = Desktop::start();
    ada.open(&["--listen", "127.0.0.1:0", "--name", "Ada"]);
    let mut script = join(address_of(ada.app.as_mut().unwrap()));
    script.until(|replica| replica.board().generation() > 2 && replica.board().population() > 100);
    assert_eq!(role_of(&mut script, "Ada"), "host");

    assert!(ada.close().success());
    assert_eq!(script.event("closing")["reason"], "shutdown");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn it_joins_a_server_that_has_its_port() {
    let server = TestServer::start(&[]);
    let (mut ada, address) = (Desktop::start(), server.address.to_string());
    for (name, token, role) in [("Ada", TestServer::ADMIN, "host"), ("Bo", "not-its-token", "editor")] {
        ada.open(&["--listen", &address, "--name", name, "--admin-token", token]);
        assert_eq!(role_of(&mut server.join(), name), role);
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_bare_address_joins_the_board_that_is_shared() {
    let server = TestServer::start(&["--guest-listen", "127.0.0.1:0"]);
    server.create("lesson", json!({"shared": true}));
    let mut bo = Desktop::start();
    bo.open(&[&server.guests.unwrap().to_string(), "--name", "Bo"]);
    assert_eq!(role_of(&mut server.join_at("/boards/lesson/ws"), "Bo"), "editor");
}

fn role_of(script: &mut Client, name: &str) -> serde_json::Value {
    eventually("the window has joined", || {
        let players = script.ok(json!({"type": "players"}))["players"].take();
        players.as_array()?.iter().find(|player| player["name"] == name).map(|player| player["role"].clone())
    })
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn two_files_are_opened_copied_between_and_found_again_after_a_restart() {
    let mut ada = Desktop::start();
    std::fs::write(ada.home().join("block.rle"), "x = 2, y = 2\n2o$2o!").unwrap();
    std::fs::write(ada.home().join("Пульс.cells"), "OOO\n").unwrap();
    let start = |ada: &mut Desktop| {
        ada.open(&["--listen", "127.0.0.1:0"]);
        address_of(ada.app.as_mut().unwrap())
    };
    let is_on = |ada: &Desktop, title: &str| {
        eventually(&format!("the window is on {title}"), || ada.title().contains(title).then_some(()));
    };
    let population = |address: SocketAddr, title: &str| {
        let boards = request(address, "GET", "/boards", &[], "").json()["boards"].take();
        let board = boards.as_array().unwrap().iter().find(|board| board["settings"]["title"] == title)?;
        request(address, "GET", &format!("/boards/{}", board["name"].as_str()?), &[], "").json()["population"]
            .as_u64()
    };

    let address = start(&mut ada);
    is_on(&ada, "main");
    for (file, title) in [("block.rle", "block"), ("Пульс.cells", "Пульс")] {
        ada.set_clipboard(ada.home().join(file).to_str().unwrap());
        ada.press("ctrl+o ctrl+v");
        ada.press("Return");
        is_on(&ada, title);
    }
    eventually("the blinker is copied", || {
        ada.press("ctrl+a ctrl+c");
        ada.clipboard().contains("3o!").then_some(())
    });
    ada.press("ctrl+shift+Tab");
    is_on(&ada, "block");
    ada.xdotool(&["mousemove", "250", "480"]);
    eventually("it lands beside the block", || {
        ada.press("ctrl+v");
        ada.click([250, 480]);
        (population(address, "block") == Some(7)).then_some(())
    });
    assert!(ada.close().success());

    let address = start(&mut ada);
    is_on(&ada, "block");
    ada.press("ctrl+Tab");
    is_on(&ada, "Пульс");
    assert_eq!([population(address, "block"), population(address, "Пульс")], [Some(7), Some(3)]);
}
