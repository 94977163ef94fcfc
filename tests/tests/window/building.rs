//! Circuits, built in real windows.

use lifeboard_tests::desktop::Desktop;
use lifeboard_tests::{Client, TestServer, eventually};
use serde_json::{Value, json};

const SIDE: i64 = 96;
/// The outline of a part that has snapped.
const SNAPPED: [u8; 3] = [0x32, 0xf2, 0xb2];

/// Waits until a window tells the others of something in its hand that passes a test, and returns its area.
fn until_held(script: &mut Client, test: impl Fn(&Value) -> bool) -> Value {
    let area_of = |event: &Value| {
        let drafts = event["cursors"].as_array()?.iter().filter_map(|cursor| cursor.get("draft"));
        drafts.map(|draft| draft["area"].clone()).find(&test)
    };
    area_of(&script.take(|event| area_of(event).is_some()).unwrap()).unwrap()
}

/// Picks a pattern from the command list, with the pointer on a cell.
fn pick_up(desktop: &Desktop, name: &str, cell: [i64; 2]) {
    desktop.point_at(cell);
    desktop.press("slash");
    desktop.enter(name);
}

fn until_snapped(desktop: &Desktop, [x, y]: [i64; 2]) {
    let [[left, top], [right, bottom]] = [-4, 4].map(|way| desktop.pixel_of([x + 4 * way, y + 2 * way]));
    // The lane has that colour too, but fainter, and its name lies further off.
    eventually("the part snaps", || {
        desktop
            .screenshot()
            .extent_within([left, top, right, bottom], |pixel| pixel == SNAPPED)
            .filter(|[left, top, right, bottom]| right - left > 20 && bottom - top > 20)
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_gun_a_reflector_and_an_eater_are_lined_up_by_hand_while_a_friend_watches() {
    let server = TestServer::start(&["--size", "96x96", "--speed", "1000"]);
    let mut script = server.join_at("/ws?presence=true");
    let (ada, bo) = (Desktop::joining(server.address, "Ada", 96), Desktop::joining(server.address, "Bo", 96));

    pick_up(&ada, "gosper", [24, 28]);
    until_held(&mut script, |area| *area == json!({"x": 6, "y": 24, "w": 36, "h": 9}));
    // Four quarter turns, and none of them clears the board.
    ada.press("r r r r Left Left Down Return");
    script.until(|replica| replica.board().population() == 36);
    assert_eq!(script.ok(json!({"type": "bounds"}))["bounds"], json!({"x": 4, "y": 25, "w": 36, "h": 9}));

    pick_up(&ada, "buckaroo", [50, 57]);
    until_snapped(&ada, [50, 57]);
    let shown = until_held(&mut script, |area| area["y"].as_i64() > Some(40));
    eventually("the friend sees it hover", || {
        let [x, y, w, h] = ["x", "y", "w", "h"].map(|field| shown[field].as_i64().unwrap());
        let [[left, top], [right, bottom]] = [[x, y], [x + w, y + h]].map(|cell| bo.pixel_of(cell));
        bo.screenshot().extent_within([left, top, right, bottom], |[red, _, _]| red > 120)
    });
    ada.drag(1, &[[50, 57]]);
    script.until(|replica| replica.board().population() > 36);

    // The player reads the outgoing lane off the screen, and the test off the server.
    let lanes = script.ok(json!({"type": "lanes", "x": 50, "y": 57}))["lanes"].clone();
    let turned = lanes.as_array().unwrap().iter().find(|lane| lane["shift"] != json!([1, 1])).unwrap();
    let spot = [0, 1]
        .map(|axis| turned["from"][axis].as_i64().unwrap() + 22 * turned["shift"][axis].as_i64().unwrap());
    let population = script.replica.board().population();
    pick_up(&ada, "eater 1", spot);
    until_snapped(&ada, spot);
    ada.press("Return");
    script.until(|replica| replica.board().population() == population + 7);
    ada.leave_board();
    let built = script.cells();
    bo.wait_for_cells(SIDE, &built);

    ada.press("space");
    let ended = script.take(|event| event["type"] == "ended" && event["lifespan"] != 0).unwrap();
    assert_eq!((&ended["outcome"], &ended["period"]), (&json!("oscillating"), &json!(30)));
    ada.press("ctrl+r");
    script.until(|replica| replica.board().generation() == 0);
    bo.wait_for_cells(SIDE, &built);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn marks_and_labels_are_shared_and_go_with_a_selection_that_floats_until_it_is_dropped() {
    let server = TestServer::start(&["--size", "32x32"]);
    let mut script = server.join_at("/ws?presence=true");
    let (ada, bo) = (Desktop::joining(server.address, "Ada", 32), Desktop::joining(server.address, "Bo", 32));
    let until_written = |script: &mut Client, field: &str, expected: Value| {
        script
            .take(|event| event["type"] == "annotations" && event["annotations"][field] == expected)
            .unwrap();
    };
    let is_red = |[red, _, blue]: [u8; 3]| red > blue.saturating_add(30);
    ada.drag(1, &[[5, 10], [7, 10]]);
    ada.press("shift+x");
    ada.drag(1, &[[5, 12], [8, 12]]);
    until_written(&mut script, "marks", json!([[5, 12, 4, 1]]));
    ada.press("shift+a");
    ada.drag(1, &[[6, 9]]);
    ada.enter("r is text here");
    until_written(&mut script, "labels", json!([{"x": 6, "y": 9, "text": "r is text here", "player": 2}]));
    eventually("the friend sees the mark", || is_red(bo.colour_of([5, 12])).then_some(()));

    ada.press("s");
    ada.drag(1, &[[4, 8], [9, 13]]);
    let seq = script.sync()["seq"].clone();
    ada.drag(1, &[[6, 11], [16, 21]]);
    ada.press("Right");
    until_held(&mut script, |area| area["x"] == 16);
    assert_eq!(script.sync()["seq"], seq);
    ada.press("Return");
    until_written(&mut script, "labels", json!([{"x": 17, "y": 19, "text": "r is text here", "player": 2}]));
    assert_eq!(script.synced_cells(), [[16, 20], [17, 20], [18, 20]]);
    eventually("the mark has moved", || {
        (is_red(bo.colour_of([19, 22])) && !is_red(bo.colour_of([5, 12]))).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn open_remembers_its_folder_and_finds_a_file_by_part_of_its_name() {
    let server = TestServer::start(&["--size", "32x32"]);
    let mut script = server.join();
    let mut ada = Desktop::joining(server.address, "Ada", 32);
    let folder = ada.home().join("patterns");
    std::fs::create_dir(&folder).unwrap();
    for (name, runs) in [("blinker.rle", "3o!"), ("Long Bar.rle", "9o!")] {
        std::fs::write(folder.join(name), format!("x = 9, y = 1, rule = B3/S23:T32,32\n{runs}")).unwrap();
    }
    ada.press("ctrl+o");
    ada.open_for_everyone("patterns/blinker.rle", &mut script);
    script.until(|replica| replica.board().population() == 3);
    assert!(ada.close().success());

    ada.open(&[&server.address.to_string()]);
    ada.find_board(32, lifeboard_tests::desktop::MIDNIGHT);
    ada.press("ctrl+o");
    eventually("the previews show", || {
        ada.screenshot().extent_within([110, 170, 150, 290], |pixel| pixel == [0xe2, 0xe7, 0xf1])
    });
    ada.open_for_everyone("long b", &mut script);
    script.until(|replica| replica.board().population() == 9);
}
