//! Boards with no edges.

use lifeboard_tests::{TestServer, eventually};
use serde_json::json;

use crate::Browser;
use crate::Point;
use crate::{DEAD, wait_until_lit};

const LIMIT: i64 = 1 << 50;
/// Pixels a cell, when a small pattern is fitted.
const ZOOM: f64 = 12.0;
const FIRST_PLAYER: [u8; 3] = [0x56, 0xad, 0xff];
const SECOND_PLAYER: [u8; 3] = [0xff, 0xa6, 0x1a];

fn plane() -> TestServer {
    TestServer::start(&["--edges", "none"])
}

/// Waits until a small pattern is fitted, and gives the place that is so many cells from its middle.
fn around_middle(browser: &mut Browser) -> impl Fn(i64, i64) -> Point + use<> {
    browser.wait_until("fit.ariaPressed === 'true'");
    let [x, y] = browser.middle("#board");
    move |dx, dy| [x + dx as f64 * ZOOM, y + dy as f64 * ZOOM]
}

/// A macrocell file with a block in each 8x8 leaf of a square whose sides are 2^48: 2^92 cells.
fn vast_field() -> String {
    let nodes: String = (1..=45).map(|node| format!("{} {node} {node} {node} {node}\n", node + 3)).collect();
    format!("[M2]\n#R B3/S23\n**$**$\n{nodes}")
}

fn with_commas(number: impl ToString) -> String {
    let mut text = number.to_string();
    let first = usize::from(text.starts_with('-'));
    for at in (first + 1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(at, ',');
    }
    text
}

fn wait_for_colour(browser: &mut Browser, place: Point, colour: [u8; 3]) {
    eventually("the cell has its owner's colour", || (browser.pixel(place) == colour).then_some(()));
}

/// Waits until the bright pixels span over a third of the canvas's width or height, and touch none of its sides.
fn wait_until_framed(browser: &mut Browser) {
    browser.wait_until(
        "(({ width, height, data }) => {
           let [left, top, right, bottom] = [width, height, -1, -1];
           for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) {
             if (data[4 * (y * width + x) + 2] < 128) continue;
             [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
           }
           const isInside = left > 0 && top > 0 && right < width - 1 && bottom < height - 1;
           return isInside && (right - left > width / 3 || bottom - top > height / 3);
         })(board.getContext('2d').getImageData(0, 0, board.width, board.height))",
    );
}

#[test]
#[ignore = "needs a browser"]
fn drawing_is_exact_at_the_far_negative_corner() {
    let server = plane();
    let mut friend = server.join_at("/ws?presence=true");
    // The first cell of a tile, so that a stroke through it crosses into another.
    let (x, y) = (-LIMIT + 64, -LIMIT + 10);
    friend.ok(json!({"type": "view", "x": -LIMIT, "y": -LIMIT, "w": 256, "h": 256}));
    friend.paint(&[[x, y]]);
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    let at = around_middle(&mut browser);
    wait_for_colour(&mut browser, at(0, 0), FIRST_PLAYER);

    browser.mouse("mousePressed", "left", at(-2, 3));
    browser.mouse("mouseMoved", "left", at(1, 3));
    let draft = json!({"x": x - 2, "y": y + 3, "w": 4, "h": 1});
    friend.take(|event| event["cursors"][0]["draft"]["area"] == draft).unwrap();
    browser.mouse("mouseReleased", "left", at(1, 3));
    friend.until(|replica| replica.board().population() == 5);
    assert_eq!(friend.cells(), [[x, y], [x - 2, y + 3], [x - 1, y + 3], [x, y + 3], [x + 1, y + 3]]);
    wait_for_colour(&mut browser, at(-2, 3), SECOND_PLAYER);
    browser.wait_for("#place", &format!("x {}\ny {}", with_commas(x + 1), with_commas(y + 3)));

    // Each of these moves is smaller than the gap between two numbers of that size.
    let [left, top] = at(0, 0);
    (0..12).for_each(|_| browser.drag("middle", [left, top], [left + 1.0, top]));
    wait_for_colour(&mut browser, at(1, 0), FIRST_PLAYER);
    wait_until_lit(&mut browser, at(0, 0), false);

    browser.drag("left", at(0, -11), at(0, -11));
    browser.wait_until("!advice.hidden");
    assert_eq!(friend.synced_cells().len(), 5);
}

#[test]
#[ignore = "needs a browser"]
fn the_view_follows_a_gun_through_a_leap_until_it_is_moved() {
    let server = plane();
    let mut friend = server.join();
    friend.ok(json!({"type": "place", "name": "Gosper glider gun", "x": -500, "y": -500}));
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    wait_until_framed(&mut browser);

    friend.step(1 << 30);
    let population = server.get("/boards/main").json()["population"].as_u64().unwrap();
    assert!(population > (1 << 30) / 6);
    browser.wait_for("#generation", "Generation 1,073,741,824");
    browser.wait_for("#population", &with_commas(population));
    browser.wait_until("!far.hidden");
    wait_until_framed(&mut browser);

    // From this far a drag draws nothing. It pans, and then the view stays where it was put.
    let [x, y] = browser.middle("#board");
    browser.click("#paint");
    browser.wait_for("#advice", "Zoom in first");
    browser.drag("left", [x, y], [x + 30.0, y]);
    browser.wait_until("fit.ariaPressed === 'false'");
    assert_eq!(server.get("/boards/main").json()["population"], population);
    friend.step(1 << 32);
    let bottom = "board.getContext('2d').getImageData(0, board.height - 1, board.width, 1).data";
    browser.wait_until(&format!("{bottom}.some((value, index) => index % 4 === 2 && value > 128)"));
    browser.press("f");
    wait_until_framed(&mut browser);

    // Another pattern is fitted even if the view was moved.
    browser.drag("left", [x, y], [x + 30.0, y]);
    browser.wait_until("fit.ariaPressed === 'false'");
    friend.ok(json!({"type": "load", "name": "Gosper glider gun"}));
    browser.wait_until("far.hidden");
    wait_until_framed(&mut browser);
}

#[test]
#[ignore = "needs a browser"]
fn two_cells_at_opposite_ends_of_the_plane_are_both_seen() {
    let server = plane();
    server.join().paint(&[[-LIMIT, -LIMIT], [LIMIT - 1, LIMIT - 1]]);
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_until("!far.hidden");
    wait_until_framed(&mut browser);
}

#[test]
#[ignore = "needs a browser"]
fn a_phone_shows_every_digit_of_a_vast_population() {
    let server = plane();
    let mut friend = server.join();
    friend.ok(json!({"type": "load", "pattern": vast_field()}));
    friend.step(LIMIT as u64 - 1);
    let mut browser = Browser::phone(&server.url("/boards/main"));
    browser.wait_for("#population", &format!("{} cells", with_commas(1_u128 << 92)));
    browser.wait_for("#generation", &with_commas(LIMIT - 1));
    let [_, _, width, height] = browser.area("body");
    for selector in ["#generation", "#population", "#settings"] {
        let [x, y, w, h] = browser.area(selector);
        assert!(x + w <= width && y + h <= height, "{selector}");
    }
    wait_until_framed(&mut browser);
}

#[test]
#[ignore = "needs a browser"]
fn a_guest_zooms_into_a_vast_pattern_and_draws_in_their_own_colour() {
    let server = plane();
    server.join().ok(json!({"type": "load", "pattern": vast_field()}));
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    wait_until_framed(&mut browser);
    (0..50).for_each(|_| browser.press("+"));
    browser.wait_until("paint.ariaPressed === 'true'");
    // The middle of the pattern is in a gap between blocks.
    let [x, y] = browser.middle("#board");
    browser.drag("left", [x + 9.0, y + 9.0], [x + 9.0, y + 9.0]);
    browser.wait_for("#population", &with_commas((1_u128 << 92) + 1));
    wait_for_colour(&mut browser, [x + 9.0, y + 9.0], SECOND_PLAYER);
}

#[test]
#[ignore = "needs a browser"]
fn an_ending_is_told_plainly_outside_the_challenge() {
    let server = plane();
    let mut friend = server.join();
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    friend.ok(json!({"type": "load", "pattern": "b2o$2o$bo!"}));
    friend.step(10_000);
    browser.wait_for(
        "#ending",
        "Settled after 1,103 generations. What stays repeats every 2 generations. 6 spaceships are leaving.",
    );
    friend.ok(json!({"type": "load", "pattern": "bo$2bo$3o!"}));
    friend.step(10_000);
    browser.wait_for("#ending", "Nothing stays behind. 1 spaceship is leaving.");

    friend.ok(json!({"type": "new_game", "preset": "challenge", "edges": "none"}));
    friend.ok(json!({"type": "place", "pattern": "ob2o$3o$bo!"}));
    friend.step(10_000);
    browser.wait_for("#ending", "No moving cells after 148 generations. 2 spaceships are leaving.");
}

#[test]
#[ignore = "needs a browser"]
fn the_lobby_shows_a_plane_and_its_wall_goes_with_its_edges() {
    let server = TestServer::start(&["--size", "32x32", "--edges", "wall"]);
    let mut friend = server.join();
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    let at = crate::fitted(&mut browser, 32.0, 32.0);
    let beyond_wall = at(-5, 16);
    assert_ne!(browser.pixel(beyond_wall), DEAD);

    friend.ok(json!({"type": "configure", "edges": "none"}));
    browser.wait_for("#settings", "No edges");
    let at = around_middle(&mut browser);
    for dx in -20..20 {
        let [x, y] = at(dx, 0);
        for across in [2.0, 10.0] {
            wait_until_lit(&mut browser, [x + across, y + 6.0], false);
        }
    }

    friend.paint(&[[-9000, -9000]]);
    browser.go(&server.url("/"));
    browser.wait_for("#boards", "No edges");
    browser.wait_until(
        "document.querySelector('li canvas').getContext('2d').getImageData(0, 0, 99, 99).data
           .some((value, index) => index % 4 === 2 && value > 200)",
    );
}
