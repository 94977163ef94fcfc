//! What must not paint, and what must paint one connected stroke.

use lifeboard_tests::{Client, TestServer};
use serde_json::json;

use crate::{Browser, fitted};

/// Commands land in order, so once a dot has, so has whatever was painted before it.
fn assert_nothing_was_painted(browser: &mut Browser, friend: &mut Client) {
    let [x, y] = browser.middle("#board");
    browser.swipe(&[[x, y]], &[[x, y]]);
    friend.until(|replica| replica.board().population() > 0);
    assert_eq!((friend.synced_cells().len(), friend.seq()), (1, 1));
}

#[test]
#[ignore = "needs a browser"]
fn a_pinch_paints_nothing_with_a_finger_on_a_banner_or_a_late_one() {
    let server = TestServer::start(&["--size", "30x30"]);
    let mut friend = server.join_at("/ws?name=Bo");
    let mut browser = Browser::phone(&server.url("/boards/main"));
    let at = fitted(&mut browser, 30.0, 30.0);
    friend.ok(json!({"type": "point", "x": 1, "y": 1}));
    browser.wait_for("#pointed", "Bo points");
    let [x, y] = browser.middle("#pointed span");
    browser.swipe(&[[x, y], at(15, 15)], &[[x, y], at(15, 19)]);
    browser.swipe(&[at(15, 15), [x, y]], &[at(15, 11), [x, y]]);

    for fingers in [&[at(10, 15)][..], &[at(6, 15)], &[at(6, 15), at(18, 15)], &[at(5, 15), at(22, 15)], &[]]
    {
        browser.touch(fingers);
    }
    assert_nothing_was_painted(&mut browser, &mut friend);
}

#[test]
#[ignore = "needs a browser"]
fn a_tap_beside_a_phones_chat_closes_it_and_paints_nothing() {
    let server = TestServer::start(&["--size", "30x30"]);
    let mut friend = server.join();
    let mut browser = Browser::phone(&server.url("/boards/main"));
    browser.open_chat();
    let beside = browser.middle("#board");
    browser.swipe(&[beside], &[beside]);
    browser.wait_until("people.hidden");
    drop(fitted(&mut browser, 30.0, 30.0));
    assert_nothing_was_painted(&mut browser, &mut friend);
}

fn tab_to_the_board(browser: &mut Browser) {
    browser.evaluate("more.focus()");
    browser.press("Tab");
    browser.wait_until("!document.querySelector('#caret-keys').hidden");
}

#[test]
#[ignore = "needs a browser"]
fn the_keyboard_draws_nothing_from_too_far_out() {
    let server = TestServer::start(&["--size", "8000x8000"]);
    let mut friend = server.join();
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_until("!far.hidden");
    tab_to_the_board(&mut browser);
    browser.press("Enter");
    browser.press_with_shift(&["ArrowRight"]);
    browser.wait_for("#advice", "Zoom in first");
    browser.click("#step");
    friend.until(|replica| replica.board().generation() == 1);
    assert_eq!(friend.seq(), 1);
}

#[test]
#[ignore = "needs a browser"]
fn a_keyboard_line_starts_at_its_first_cell_and_lands_and_goes_as_one() {
    // Under this rule every cell lives on, so the running board shows what landed.
    let server = TestServer::start(&["--size", "31x31", "--rule", "B/S012345678"]);
    let mut friend = server.join();
    friend.ok(json!({"type": "resume"}));
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    drop(fitted(&mut browser, 31.0, 31.0));
    tab_to_the_board(&mut browser);
    browser.press_with_shift(&["ArrowRight", "ArrowRight", "ArrowDown"]);
    friend.until(|replica| replica.board().population() > 0);
    assert_eq!(friend.cells(), [[15, 15], [16, 15], [17, 15], [17, 16]]);
    browser.press_with(&["Control"], "z");
    friend.until(|replica| replica.board().population() < 4);
    assert!(friend.cells().is_empty());
}

#[test]
#[ignore = "needs a browser"]
fn a_quick_drag_on_hexagons_is_connected() {
    let server = TestServer::start(&["--size", "40x40", "--rule", "B2/S34H"]);
    let mut friend = server.join();
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    drop(fitted(&mut browser, 40.0, 40.0));
    let [x, y] = browser.middle("#board");
    browser.drag("left", [x - 150.0, y + 87.0], [x + 150.0, y - 87.0]);
    friend.until(|replica| replica.board().population() > 8);
    let mut apart = friend.cells();
    let mut reached = vec![apart.remove(0)];
    while let Some([x, y]) = reached.pop() {
        let touches =
            |[i, j]: &mut [i64; 2]| (*i - x).abs() <= 1 && (*j - y).abs() <= 1 && (*i - x) * (*j - y) >= 0;
        reached.extend(apart.extract_if(.., touches));
    }
    assert!(apart.is_empty(), "{apart:?}");
}
