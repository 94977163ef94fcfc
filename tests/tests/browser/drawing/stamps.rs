//! Pasting, the library's search, and the ghost of what is in hand.

use lifeboard_engine::library;
use lifeboard_tests::{Proxy, TestServer, eventually};
use serde_json::json;

use crate::{Browser, DEAD, fitted, wait_until_lit};

/// It has no symmetry, and its middle cell is alive.
const SHAPE: &str = "x = 3, y = 3\nb2o$2o$bo!";

#[test]
#[ignore = "needs a browser"]
fn a_paste_lands_as_the_api_places_the_same_text() {
    let server = TestServer::start(&[]);
    let long_name = format!("{}👨‍👩‍👧 and more", "x".repeat(39));
    let credited =
        format!("#N {long_name}\n#C First line\n#C [[ LABEL 1 1 8 \"Here\" ]]\nx = 3, y = 3\nb2o$2o$bo!");
    let cases = [("B3/S23", &*credited), ("B2/S/C256", "x = 3, y = 3, rule = B2/S/C256\nxA$.yO$2.A!")];
    for (index, (rule, text)) in cases.into_iter().enumerate() {
        let [mut by_page, mut by_api] = ["page", "api"].map(|way| {
            server.create(&format!("{way}{index}"), json!({"rule": rule, "width": 30, "height": 30}));
            server.join_at(&format!("/boards/{way}{index}/ws"))
        });
        let mut browser = Browser::desktop(&server.url(&format!("/boards/page{index}")));
        let at = fitted(&mut browser, 30.0, 30.0);
        browser.press("l");
        browser.fill("#pattern-text", text);
        browser.tap("#use-text");
        browser.wait_until("!stamp.hidden && document.querySelector('#pattern-text').value === ''");
        assert!(index > 0 || browser.text("#stamp span").contains("👨‍👩‍👧"));
        browser.drag("left", at(11, 21), at(11, 21));
        by_page.until(|replica| replica.board().population() > 0);
        by_api.ok(json!({"type": "place", "pattern": text, "x": 10, "y": 20}));
        let [page, api] =
            ["page", "api"].map(|way| server.get(&format!("/boards/{way}{index}/pattern?marks=true")).text());
        assert_eq!(page, api);
    }
}

#[test]
#[ignore = "needs a browser"]
fn states_that_the_board_lacks_are_refused_and_no_warning_wipes_out_another() {
    let server = TestServer::start(&[]);
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_for("#counts", "Generation");
    browser.paste("x = 3, y = 1, rule = WireWorld\nABC!");
    browser.wait_for("#warning", "has only the states 0 to 1");
    assert_eq!(browser.evaluate("stamp.hidden"), true);
    browser.paste(&format!("#O {}\nx = 3, y = 1, rule = B36/S23\n3o!", "Ada ".repeat(70)));
    browser.wait_for("#warning", "made for B36/S23");
    let warnings = browser.evaluate("warning.textContent").as_str().unwrap().to_owned();
    assert!(warnings.lines().count() == 2 && !warnings.contains("has only the states"), "{warnings}");
    browser.press("Escape");
    browser.wait_until("!warning.textContent.includes('made for')");
}

#[test]
#[ignore = "needs a browser"]
fn a_turned_ghost_is_what_lands_on_squares_hexagons_and_at_the_edge() {
    for (rule, edges) in [("B3/S23", "wall"), ("B3/S23", "wrap"), ("B2/S34H", "wall")] {
        let server = TestServer::start(&["--size", "20x20", "--rule", rule, "--edges", edges]);
        let mut friend = server.join_at("/ws?presence=true");
        let mut browser = Browser::desktop(&server.url("/boards/main"));
        let corner = fitted(&mut browser, 20.0, 20.0)(0, 0);
        browser.paste(&format!("x = 4, y = 3, rule = {rule}\n4o$o$bo!"));
        browser.wait_until("!stamp.hidden");
        for key in [">", "x", ">", "y", "<", "x"] {
            browser.press(key);
            browser.mouse("mouseMoved", "none", corner);
            browser.press("Enter");
            friend.until(|replica| replica.board().population() == 6);
            // The others are shown the ghost's cells.
            let landed = lifeboard_engine::Cells::from_iter(friend.cells().into_iter().map(|[x, y]| (x, y)));
            let is_landed = |event: &serde_json::Value| {
                let draft = &event["cursors"][0]["draft"];
                let Some(text) = draft["pattern"].as_str() else { return false };
                let ghost = lifeboard_engine::pattern::read(text.as_bytes(), 16).unwrap().cells.normalized();
                ghost.translated(draft["area"]["x"].as_i64().unwrap(), draft["area"]["y"].as_i64().unwrap())
                    == landed
            };
            let next_to = [corner[0] + 1.0, corner[1]];
            browser.mouse("mouseMoved", "none", next_to);
            friend.take(is_landed).unwrap();
            friend.ok(json!({"type": "clear"}));
        }
    }
}

#[test]
#[ignore = "needs a browser"]
fn the_ghost_is_under_the_pointer_after_enter_in_the_library_and_the_board_keeps_still() {
    let server = TestServer::start(&["--size", "30x30"]);
    let mut friend = server.join();
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    let (at, canvas) = (fitted(&mut browser, 30.0, 30.0), browser.area("#board"));
    browser.press("l");
    browser.mouse("mouseMoved", "none", at(5, 25));
    browser.type_text("r pentomino");
    browser.press("Enter");
    wait_until_lit(&mut browser, at(5, 25), true);
    assert_eq!(browser.pixel(at(15, 15)), DEAD);

    friend.ok(json!({"type": "set_about", "name": "A name that is long enough to need a good deal of room", "author": "Ada"}));
    browser.wait_for("#credit", "A name");
    assert_eq!(browser.area("#board"), canvas);
    browser.drag("left", at(5, 25), at(5, 25));
    friend.until(|replica| replica.board().population() == 5 && replica.board().is_alive(5, 25));

    // With the mouse off the board, it waits in sight, and then follows.
    browser.press("Escape");
    let title = browser.middle("#title");
    browser.mouse("mouseMoved", "none", title);
    browser.paste(SHAPE);
    wait_until_lit(&mut browser, at(15, 15), true);
    browser.mouse("mouseMoved", "none", at(24, 20));
    wait_until_lit(&mut browser, at(24, 20), true);
    wait_until_lit(&mut browser, at(15, 15), false);
}

#[test]
#[ignore = "needs a browser"]
fn a_phone_shows_the_ghost_while_it_is_turned() {
    let server = TestServer::start(&["--size", "21x21"]);
    let mut browser = Browser::phone(&server.url("/boards/main"));
    let at = fitted(&mut browser, 21.0, 21.0);
    browser.paste("5o!");
    wait_until_lit(&mut browser, at(12, 10), true);
    browser.tap("#clockwise");
    wait_until_lit(&mut browser, at(10, 12), true);
    assert_eq!(browser.pixel(at(12, 10)), DEAD);
}

#[test]
#[ignore = "needs a browser"]
fn keys_and_buttons_do_what_they_do_in_the_window() {
    let server = TestServer::start(&["--size", "30x30"]);
    let mut friend = server.join();
    friend.paint(&[[3, 20]]);
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    let at = fitted(&mut browser, 30.0, 30.0);
    browser.click("#more");
    browser.evaluate("speed.focus()");
    browser.fill("#speed", "5");
    friend.until(|replica| replica.settings().speed.per_second() == 5.0);
    browser.press("f");
    browser.click("#more");

    browser.paste(SHAPE);
    browser.wait_until("!stamp.hidden");
    browser.mouse("mouseMoved", "none", at(20, 20));
    browser.press("Enter");
    friend.until(|replica| replica.board().population() == 6);
    browser.drag("right", at(3, 20), at(3, 20));
    browser.wait_until("stamp.hidden");

    // Linux pastes as the middle button is let go.
    browser.evaluate(
        "addEventListener('pointerup', it => it.button === 1 && document.body.dispatchEvent(Object.assign(
             new Event('paste', { bubbles: true }), { clipboardData: { getData: () => (window.wasPasted = 'o!') } })))",
    );
    browser.drag("middle", at(9, 25), at(9, 25));
    browser.drag("left", at(1, 25), at(1, 25));
    friend.until(|replica| replica.board().is_alive(1, 25));
    assert_eq!(browser.evaluate("[stamp.hidden, 'wasPasted' in window]"), json!([true, false]));
    let (speed, board) = (friend.replica.settings().speed.per_second(), friend.replica.board());
    assert_eq!((speed, board.generation(), board.population()), (5.0, 0, 7));
}

#[test]
#[ignore = "needs a browser"]
fn a_click_while_a_paste_is_being_read_paints_nothing() {
    let server = TestServer::start(&["--size", "30x30"]);
    let (proxy, mut friend) = (Proxy::to(server.address), server.join());
    let mut browser = Browser::desktop(&proxy.url("/boards/main"));
    let at = fitted(&mut browser, 30.0, 30.0);
    proxy.stall_answers();
    browser.paste(SHAPE);
    browser.drag("left", at(5, 25), at(5, 25));
    proxy.mend();
    browser.wait_until("!stamp.hidden");
    browser.drag("left", at(20, 25), at(20, 25));
    friend.until(|replica| replica.board().is_alive(20, 25));
    assert_eq!(friend.cells().len(), 5);
}

#[test]
#[ignore = "needs a browser"]
fn a_search_finds_what_the_window_finds_and_says_when_that_is_nothing() {
    let server = TestServer::start(&[]);
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_for("#counts", "Generation");
    browser.press("l");
    for (typed, first) in [
        ("gosper gun", "Gosper glider gun"),
        ("lwss", "Lightweight spaceship"),
        ("r pentomino", "R-pentomino"),
    ] {
        let names = Vec::from_iter(library::search(typed).into_iter().map(|entry| entry.name));
        assert_eq!(names[0], first);
        browser.fill("#search", typed);
        let shown = "[...library.querySelectorAll('b')].map(name => name.textContent)";
        eventually(typed, || (browser.evaluate(shown) == json!(names)).then_some(()));
    }
    browser.fill("#search", "zebra");
    browser.wait_for("#no-match", "No pattern matches “zebra”.");
}
