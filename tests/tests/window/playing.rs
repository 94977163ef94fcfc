//! Drawing together, driven by mouse and keyboard, and checked by pixels and by a JSON client.

use lifeboard_engine::{library, pattern};
use lifeboard_tests::desktop::{Desktop, MIDNIGHT};
use lifeboard_tests::{Client, TestServer, eventually};
use serde_json::json;

const GLIDER: [[i64; 2]; 5] = [[6, 5], [7, 6], [5, 7], [6, 7], [7, 7]];
/// The colours of the icons that mark a warning and a problem.
pub(crate) const WARNING: [u8; 3] = [0xff, 0xc2, 0x4d];
const PROBLEM: [u8; 3] = [0xff, 0x80, 0x80];

fn until_cells(client: &mut Client, cells: &[[i64; 2]]) {
    let mut cells = cells.to_vec();
    cells.sort_unstable_by_key(|[x, y]| (*y, *x));
    client.until(|replica| replica.board().cells() == cells);
}

pub(crate) fn until_shown(desktop: &Desktop, colour: [u8; 3]) {
    eventually("the window says so", || desktop.screenshot().extent_of(colour));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn one_window_draws_and_another_sees_it() {
    let server = TestServer::start(&["--size", "32x32"]);
    let mut script = server.join();
    let (ada, bo) = (Desktop::joining(server.address, "Ada", 32), Desktop::joining(server.address, "Bo", 32));

    GLIDER[..2].iter().for_each(|cell| ada.drag(1, &[*cell]));
    ada.drag(1, &[[5, 7], [25, 7]]);
    script.until(|replica| replica.board().population() == 23);
    ada.drag(3, &[[28, 7], [8, 7]]);
    ada.leave_board();
    until_cells(&mut script, &GLIDER);
    bo.wait_for_cells(32, &GLIDER);

    ada.press("Return Return Return Return");
    let moved = GLIDER.map(|[x, y]| [x + 1, y + 1]);
    script.until(|replica| replica.board().generation() == 4);
    assert_eq!(script.cells(), moved);
    bo.wait_for_cells(32, &moved);

    ada.press("space");
    script.until(|replica| replica.settings().running && replica.board().generation() > 8);
    ada.press("space");
    script.until(|replica| !replica.settings().running);
    let later = script.synced_cells();
    bo.wait_for_cells(32, &later);

    // Others are here, so R asks first: Esc says no, and Enter yes.
    ada.press("r Escape");
    ada.drag(1, &[[31, 0]]);
    script.until(|replica| replica.board().is_alive(31, 0));
    assert_eq!(script.cells().len(), 6);
    ada.leave_board();
    ada.press("r Return");
    until_cells(&mut script, &[]);
    bo.wait_for_cells(32, &[]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_gun_is_pasted_rotated_and_placed_while_another_window_watches() {
    let server = TestServer::start(&["--size", "64x64"]);
    let mut script = server.join_at("/ws?presence=true");
    let (ada, bo) = (Desktop::joining(server.address, "Ada", 64), Desktop::joining(server.address, "Bo", 64));
    let gun = library::find("Gosper glider gun").unwrap();
    let mut until_draft = |width: i64| {
        let has_it = |cursor: &serde_json::Value| cursor["draft"]["area"]["w"] == width;
        script.take(|event| event["cursors"].as_array().is_some_and(|cursors| cursors.iter().any(has_it)));
    };

    ada.set_clipboard(&gun.rle.replace('\n', "\r\n"));
    ada.point_at([30, 30]);
    ada.press("ctrl+v");
    until_draft(36);
    ada.press("greater");
    until_draft(9);
    assert_eq!(script.synced_cells().len(), 0, "a ghost is not on the board");

    let before = script.seq();
    ada.drag(1, &[[30, 30]]);
    ada.leave_board();
    let placed: Vec<_> = gun.cells().normalized().iter().map(|(x, y)| [26 + 8 - y, 12 + x]).collect();
    until_cells(&mut script, &placed);
    assert_eq!(script.seq(), before + 1, "it lands as one edit");
    bo.wait_for_cells(64, &placed);

    bo.press("ctrl+a");
    bo.hold("ctrl+c");
    let copied = eventually("it is copied", || pattern::read(bo.clipboard().as_bytes(), 16).ok());
    assert_eq!(copied.cells.normalized(), gun.cells().rotated_clockwise());
    ada.press("ctrl+z");
    until_cells(&mut script, &[]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_window_reconnects_as_the_same_player_and_shows_the_true_board() {
    let mut server = TestServer::start_stored(&["--size", "32x32"]);
    let ada = Desktop::joining(server.address, "Ada", 32);
    ada.drag(1, &[[3, 3]]);
    let mut script = server.join();
    until_cells(&mut script, &[[3, 3]]);
    let owner = script.ok(json!({"type": "inspect", "x": 3, "y": 3}))["owner"].clone();

    // A cell shows before it is stored. The ack of a later change says that both are.
    script.ok(json!({"type": "configure", "speed": 5}));
    server.kill();
    until_shown(&ada, WARNING);
    ada.drag(1, &[[9, 9]]);
    ada.leave_board();
    eventually("the draft shows", || (ada.colour_of([9, 9]) != MIDNIGHT).then_some(()));

    server.restart();
    let mut script = server.join();
    until_cells(&mut script, &[[3, 3], [9, 9]]);
    script.paint(&[[12, 12]]);
    ada.wait_for_cells(20, &[[3, 3], [9, 9], [12, 12]]);
    ada.drag(1, &[[15, 15]]);
    until_cells(&mut script, &[[3, 3], [9, 9], [12, 12], [15, 15]]);
    assert_eq!(script.ok(json!({"type": "inspect", "x": 15, "y": 15}))["owner"], owner);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_wrong_address_can_be_corrected_in_the_window() {
    let server = TestServer::start(&["--size", "32x32"]);
    server.join().paint(&GLIDER);
    let mut ada = Desktop::start();
    ada.open(&[&server.url("/boards/mian")]);
    until_shown(&ada, PROBLEM);
    ada.press("ctrl+a");
    ada.enter(&server.address.to_string());
    ada.find_board(32, MIDNIGHT);
    ada.wait_for_cells(32, &GLIDER);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_selection_is_moved_saved_and_opened_again() {
    let server = TestServer::start(&["--size", "32x32"]);
    let mut script = server.join();
    // Nobody's, so that moving it needs no asking.
    server.request(
        "POST",
        "/boards/main/command",
        &[],
        json!({"type": "paint", "cells": GLIDER}).to_string(),
    );
    let ada = Desktop::joining(server.address, "Ada", 32);
    ada.press("s");
    ada.drag(1, &[[4, 4], [8, 8]]);
    ada.drag(1, &[[6, 6], [16, 18]]);
    ada.press("Return");
    let moved = GLIDER.map(|[x, y]| [x + 10, y + 12]);
    until_cells(&mut script, &moved);

    for (key, file) in [("ctrl+s", "glider.mc"), ("ctrl+e", "glider.gif")] {
        ada.press(&format!("{key} ctrl+a"));
        ada.enter(file);
        eventually("the file is saved", || ada.home().join(file).exists().then_some(()));
    }
    assert!(std::fs::read(ada.home().join("glider.gif")).unwrap().starts_with(b"GIF89a"));
    ada.press("Delete");
    until_cells(&mut script, &[]);
    ada.press("ctrl+o");
    ada.open_for_everyone("glider.mc", &mut script);
    until_cells(&mut script, &moved);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_past_is_seen_in_private() {
    let server = TestServer::start(&["--size", "32x32"]);
    let mut script = server.join();
    script.paint(&GLIDER);
    script.step(8);
    let mut ada = Desktop::joining(server.address, "Ada", 32);
    let present = GLIDER.map(|[x, y]| [x + 2, y + 2]);
    ada.press("t");
    // The timeline's graph spans the window, and its nine steps run from the empty board to the present.
    eventually("the window is in the past", || {
        ada.xdotool(&["mousemove", "104", "540", "click", "1"]);
        ada.screenshot().extent_of(WARNING)
    });
    ada.find_board(32, MIDNIGHT);
    ada.wait_for_cells(32, &GLIDER);
    assert_eq!(script.synced_cells(), present);
    ada.press("Escape");
    ada.wait_for_cells(32, &present);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn preferences_are_remembered_and_damaged_ones_are_set_aside() {
    let server = TestServer::start(&["--size", "32x32"]);
    let mut ada = Desktop::start();
    let file = ada.home().join("config/lifeboard/preferences.json");
    std::fs::write(&file, "{ not JSON").unwrap();
    ada.open(&[&server.address.to_string()]);
    until_shown(&ada, MIDNIGHT);
    assert!(ada.log().contains("set aside"));

    const PAPER: [u8; 3] = [0xf7, 0xf1, 0xe3];
    ada.press("ctrl+comma");
    let [x, y, ..] = eventually("the themes show", || ada.screenshot().extent_of(PAPER));
    ada.xdotool(&["mousemove", &(x + 18).to_string(), &(y + 18).to_string(), "click", "1", "key", "Escape"]);
    eventually("the board changes", || (ada.screenshot().extent_of(MIDNIGHT).is_none()).then_some(()));
    assert!(ada.close().success());
    ada.open(&[&server.address.to_string()]);
    ada.find_board(32, PAPER);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_challenge_is_played_to_its_end_and_tried_again() {
    const BLACK: [u8; 3] = [0; 3];
    let server = TestServer::start(&["--size", "32x32"]);
    let mut script = server.join_at("/ws?presence=true");
    let mut ada = Desktop::joining(server.address, "Ada", 32);
    script.take(|event| event["count"] == 2).unwrap();
    ada.press("ctrl+n 4 e");
    script.until(|replica| replica.settings().width == 100);
    let diagonal = [[50, 50], [51, 51], [52, 52]];
    script.paint(&diagonal[2..]);
    ada.find_board(100, BLACK);
    ada.drag(1, &[diagonal[0], diagonal[2]]);
    ada.leave_board();
    ada.press("space");
    let ended = script.take(|event| event["type"] == "ended" && event["lifespan"] == 2).unwrap();
    assert_eq!(ended["outcome"], "extinct");
    until_shown(&ada, WARNING);
    ada.press("ctrl+r");
    until_cells(&mut script, &diagonal);
    ada.press("Return");
    until_cells(&mut script, &[[51, 51]]);
    ada.press("ctrl+shift+r");
    until_cells(&mut script, &diagonal);

    ada.press("c");
    ada.enter("rather short, <b>that</b>");
    assert_eq!(script.event("chat")["text"], "rather short, <b>that</b>");
    assert_eq!(script.synced_cells(), diagonal, "typing is no shortcut");
}
