//! Patterns, speed, and the ways onto a board.

use lifeboard_tests::TestServer;
use serde_json::json;

use crate::Browser;
use crate::fitted;

#[test]
#[ignore = "needs a browser"]
fn a_guest_turns_and_places_a_library_pattern_and_a_pasted_one() {
    let server = TestServer::start(&["--size", "30x30"]);
    let (mut browser, mut friend) = (Browser::desktop(&server.url("/boards/main")), server.join());
    let at = fitted(&mut browser, 30.0, 30.0);
    browser.click("#more");
    browser.click("#open-patterns");
    browser.wait_for("#library", "Gosper glider gun");
    browser.type_text("r-pento");
    browser.wait_until("library.querySelector('b').textContent === 'R-pentomino'");
    browser.click("#library button");
    browser.wait_for("#stamp", "R-pentomino");
    browser.click("#clockwise");
    browser.press("x");
    browser.drag("left", at(10, 20), at(10, 20));
    friend.until(|replica| replica.board().population() > 0);
    assert_eq!(friend.cells(), [[10, 19], [9, 20], [10, 20], [11, 20], [9, 21]]);

    friend.ok(json!({"type": "clear"}));
    browser.press("l");
    browser.click("#pattern-text");
    browser.type_text("dear Ada,");
    browser.click("#use-text");
    browser.wait_until("document.querySelector('#pattern-problem').innerText !== ''");
    browser.press("Escape");
    browser.evaluate(
        "document.body.dispatchEvent(Object.defineProperty(new Event('paste', { bubbles: true }), 'clipboardData',
           { value: { getData: () => 'xs4_33' } }))",
    );
    browser.wait_until("!stamp.innerText.includes('R-pentomino')");
    browser.drag("left", at(5, 25), at(5, 25));
    browser.press("Escape");
    browser.drag("left", at(20, 25), at(20, 25));
    friend.until(|replica| replica.board().cells() == [[4, 24], [5, 24], [4, 25], [5, 25], [20, 25]]);

    browser.evaluate("speed.value = '60'; speed.dispatchEvent(new Event('change'))");
    friend.until(|replica| replica.settings().speed.per_second() == 60.0);
    friend.ok(json!({"type": "configure", "speed": 7}));
    browser.wait_until("speed.value === '7'");
}

#[test]
#[ignore = "needs a browser"]
fn a_visitor_makes_a_board_and_another_joins_it_by_a_code() {
    let server = TestServer::start(&[]);
    let mut browser = Browser::desktop(&server.url("/"));
    browser.wait_for("#boards", "main");
    browser.click("summary");
    browser.click("#board-name");
    browser.type_text("main");
    browser.click("#create button");
    browser.wait_for("#create p", "is taken");
    browser.click("#board-name");
    browser.type_text(" hall");
    browser.click("#create button");
    browser.open_chat();
    browser.wait_for("#players", "host");
    assert_eq!(browser.text("#title"), "main hall");
    assert_eq!(browser.evaluate("location.pathname"), "/boards/main-hall");

    let token = server.create("den", json!({"access": "private"}));
    let made = server
        .request("POST", &format!("/boards/den/code?token={token}"), &[], r#"{"role":"viewer"}"#)
        .json();
    browser.go(&server.url("/"));
    browser.wait_for("#boards", "main");
    browser.click("#code");
    browser.type_text(made["code"].as_str().unwrap());
    browser.press("Enter");
    browser.wait_for("#connection", "Viewer");
    assert_eq!(browser.text("#title"), "den");
}

#[test]
#[ignore = "needs a browser"]
fn a_boards_address_may_end_in_a_slash() {
    let server = TestServer::start(&[]);
    let token = server.create("den", json!({"access": "private"}));
    let mut browser = Browser::desktop(&server.url(&format!("/boards/den/?token={token}")));
    browser.wait_for("#connection", "Connected");
    assert_eq!(browser.text("#title"), "den");
}
