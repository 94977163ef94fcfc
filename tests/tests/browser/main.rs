//! The web pages, in a real browser.

mod connection;
mod drawing;
mod drivers;
mod files;
mod showing;
mod standalone;
mod together;

use drivers::{Browser, Point};
use lifeboard_tests::desktop::Desktop;
use lifeboard_tests::{TestServer, eventually};
use serde_json::json;

const DEAD: [u8; 3] = [0x0b, 0x10, 0x20];
const UNLOADED: [u8; 3] = [0x3c, 0x41, 0x4d];

/// Waits until a board's page is live, and gives where the middle of each cell is while the board is fitted.
fn fitted(browser: &mut Browser, width: f64, height: f64) -> impl Fn(i64, i64) -> Point + use<> {
    browser.wait_for("#counts", "Generation");
    browser.wait_until("(r => board.width + board.height === Math.round(r.width * devicePixelRatio) + Math.round(r.height * devicePixelRatio))(board.getBoundingClientRect())");
    let [left, top, w, h] = browser.area("#board");
    let zoom = ((w - 24.0) / width).min((h - 24.0) / height);
    move |x, y| {
        [
            left + w / 2.0 + (x as f64 + 0.5 - width / 2.0) * zoom,
            top + h / 2.0 + (y as f64 + 0.5 - height / 2.0) * zoom,
        ]
    }
}

fn wait_until_lit(browser: &mut Browser, place: Point, lit: bool) {
    eventually(if lit { "the cell shows" } else { "the cell is gone" }, || {
        Some(browser.pixel(place)).filter(|colour| *colour != UNLOADED && (*colour != DEAD) == lit).map(drop)
    });
}

/// Where a relative link leads from the file at `path`.
fn resolve(path: &str, link: &str) -> String {
    let mut parts: Vec<&str> = path.split('/').collect();
    parts.pop();
    for part in link.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}

#[test]
fn the_pages_load_only_files_that_the_server_has() {
    let server = TestServer::start(&[]);
    let page = server.request("GET", "/boards/main", &[("Accept", "text/html")], "");
    let mut files = vec![("/".to_owned(), server.get("/").text()), ("/boards/main".to_owned(), page.text())];
    let mut seen = std::collections::BTreeSet::new();
    while let Some((path, text)) = files.pop() {
        assert!(!text.contains("https://"));
        let links =
            text.split('"').filter(|word| [".js", ".css", ".svg"].iter().any(|it| word.ends_with(it)));
        for path in links.map(|link| resolve(&path, link)).filter(|path| seen.insert(path.clone())) {
            let file = server.get(&path);
            assert_eq!(file.status, 200, "{path}");
            files.push((path, file.text()));
        }
    }
    assert!(seen.contains("/web/lobby.css") && seen.contains("/web/net/tile.js"), "{seen:?}");
}

#[test]
#[ignore = "needs a browser"]
fn a_visitor_picks_a_board_and_plays_with_the_mouse() {
    let server = TestServer::start(&["--size", "90x70", "--edges", "wall"]);
    server.create("secret", json!({"access": "private"}));
    let mut friend = server.join();
    let mut browser = Browser::desktop(&server.url("/"));
    browser.wait_for("#boards", "90×70");
    assert!(!browser.text("#boards").contains("secret"));
    browser.click("#boards a");
    let at = fitted(&mut browser, 90.0, 70.0);

    browser.drag("left", at(60, 5), at(66, 5));
    friend.until(|replica| replica.board().cells() == Vec::from_iter((60..=66).map(|x| [x, 5])));
    browser.drag("right", at(60, 5), at(63, 5));
    friend.until(|replica| replica.board().population() == 3);
    browser.press("Enter");
    friend.until(|replica| replica.board().cells() == [[65, 4], [65, 5], [65, 6]]);
    wait_until_lit(&mut browser, at(65, 4), true);
    wait_until_lit(&mut browser, at(64, 5), false);
    browser.press(" ");
    browser.wait_for("#ending", "Repeats every 2 generations");
    browser.click("#run");
    friend.until(|replica| !replica.settings().running);

    // The cell under the pointer stays there through a zoom, and follows a drag.
    friend.ok(json!({"type": "clear"}));
    browser.wheel(at(10, 60), -360.0);
    browser.drag("middle", at(10, 60), at(30, 40));
    browser.drag("left", at(30, 40), at(30, 40));
    friend.until(|replica| replica.board().cells() == [[10, 60]]);
    browser.click("#undo");
    friend.until(|replica| replica.board().population() == 0);

    browser.click("#share");
    assert_eq!(browser.text("#command"), format!("lifeboard \"{}\"", server.url("/boards/main")));
}

#[test]
#[ignore = "needs a browser"]
fn one_finger_draws_and_two_move_the_view() {
    let server = TestServer::start(&["--size", "30x30"]);
    let mut friend = server.join();
    let mut browser = Browser::phone(&server.url("/boards/main"));
    let at = fitted(&mut browser, 30.0, 30.0);
    assert_eq!(browser.evaluate("[...document.querySelectorAll('nav button')].every(b => b.getBoundingClientRect().right <= innerWidth)"), true);

    browser.swipe(&[at(3, 3)], &[at(3, 9)]);
    friend.until(|replica| replica.board().population() == 7);
    browser.swipe(&[at(12, 14), at(16, 14)], &[at(10, 14), at(18, 14)]);
    browser.swipe(&[at(18, 14)], &[at(18, 14)]);
    friend.until(|replica| replica.board().is_alive(16, 14));
    assert_eq!(friend.cells().len(), 8);
    browser.click("#erase");
    browser.swipe(&[at(18, 14)], &[at(18, 14)]);
    friend.until(|replica| replica.board().population() == 7);
}

#[test]
#[ignore = "needs a browser"]
fn an_invitation_opens_a_private_board_where_names_and_chat_stay_text() {
    let server = TestServer::start(&[]);
    let token = server.create("den", json!({"access": "private"}));
    let mut host =
        server.join_at(&format!("/boards/den/ws?token={token}&presence=true&name=%3Cimg%20src=x%3E"));
    let invitation = host.ok(json!({"type": "invite", "role": "viewer"}));
    let mut browser = Browser::desktop(&server.url("/boards/den"));
    browser.wait_for("#connection", "Not connected");
    browser.wait_for("#trouble", "den");

    browser.go(&server.url(&format!("/boards/den?token={}", invitation["token"].as_str().unwrap())));
    browser.wait_for("#connection", "Viewer");
    assert_eq!(
        browser.evaluate("[location.search, document.querySelector('#run').disabled]"),
        json!(["", true])
    );
    browser.click("#people-toggle");
    host.ok(json!({"type": "chat", "text": "<script>alert(1)</script>"}));
    browser.wait_for("#chat", "<img src=x>: <script>alert(1)</script>");
    browser.wait_for("#players", "<img src=x> host");
    browser.click("#line");
    browser.type_text("hello there");
    browser.click("#say button");
    let guest = host.take(|event| event["text"] == "hello there").unwrap()["player"].take();

    host.ok(json!({"type": "set_role", "player": guest, "role": "editor"}));
    browser.wait_for("#connection", "Connected");
    host.ok(json!({"type": "remove", "player": guest}));
    browser.wait_for("#connection", "Not connected");
}

#[test]
#[ignore = "needs a browser"]
fn the_page_comes_back_after_a_restart_as_the_same_player() {
    let mut server = TestServer::start_stored(&["--size", "40x40"]);
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    let at = fitted(&mut browser, 40.0, 40.0);
    browser.drag("left", at(5, 5), at(5, 5));
    browser.wait_for("#counts", "1 cell");
    server.join().sync();
    server.signal("TERM");
    browser.wait_for("#connection", "Reconnecting");

    server.restart();
    let mut friend = server.join();
    friend.paint(&[[30, 30]]);
    wait_until_lit(&mut browser, at(30, 30), true);
    browser.drag("left", at(9, 9), at(9, 9));
    friend.until(|replica| replica.board().population() == 3);
    let [before, after] =
        [5, 9].map(|xy| friend.ok(json!({"type": "inspect", "x": xy, "y": xy}))["owner"].take());
    assert!(before.is_number() && before == after);
}

#[test]
#[ignore = "needs a browser"]
fn a_huge_board_shows_its_density_and_then_its_cells() {
    let server = TestServer::start(&["--size", "65536x65536"]);
    let mut friend = server.join();
    friend
        .ok(json!({"type": "fill", "area": {"x": 49_000, "y": 39_000, "w": 2000, "h": 2000}, "density": 1}));
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    let place = fitted(&mut browser, 65_536.0, 65_536.0)(50_000, 40_000);
    wait_until_lit(&mut browser, place, true);

    (0..9).for_each(|_| browser.wheel(place, -360.0));
    browser.wait_until("paint.ariaPressed === 'true'");
    wait_until_lit(&mut browser, place, true);
    browser.drag("right", place, place);
    browser.wait_for("#counts", "3,999,999 cells");
    friend.ok(json!({"type": "clear"}));
    // One of them may lie on a line of the grid.
    let beside =
        [[place[0] - 50.0, place[1]], [place[0] - 53.0, place[1] - 3.0], [place[0] - 56.0, place[1] - 6.0]];
    eventually("the cells are gone", || beside.iter().any(|at| browser.pixel(*at) == DEAD).then_some(()));
}

#[test]
#[ignore = "needs a browser"]
fn fit_goes_to_a_speck_and_then_back_to_the_whole_board() {
    let server = TestServer::start(&["--size", "8000x8000"]);
    let mut friend = server.join();
    friend.paint(&[[7000, 500]]);
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_until("!far.hidden");
    browser.press("f");
    browser.wait_until("paint.ariaPressed === 'true' && fit.ariaPressed === 'true'");
    let middle = browser.middle("#board");
    wait_until_lit(&mut browser, middle, true);
    browser.drag("right", middle, middle);
    friend.until(|replica| replica.board().population() == 0);
    // With nothing left to follow, the whole board comes back by itself.
    browser.wait_until("!far.hidden && fit.ariaPressed === 'false'");

    friend.paint(&[[20, 7900]]);
    browser.press("f");
    browser.wait_until("far.hidden");
    browser.press("f");
    browser.wait_until("!far.hidden");
}

#[test]
#[ignore = "needs a browser, Xvfb and xdotool"]
fn a_browser_and_a_desktop_window_draw_a_glider_together() {
    let server = TestServer::start(&["--size", "32x32"]);
    let ada = Desktop::joining(server.address, "Ada", 32);
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    let at = fitted(&mut browser, 32.0, 32.0);

    ada.drag(1, &[[5, 7], [7, 7]]);
    ada.leave_board();
    browser.wait_for("#counts", "3 cells");
    browser.drag("left", at(6, 5), at(7, 6));
    browser.click("#people-toggle");
    browser.wait_for("#players", "Ada");
    browser.click("#people-toggle");
    let glider = [[6, 5], [7, 6], [5, 7], [6, 7], [7, 7]];
    ada.wait_for_cells(32, &glider);
    // Each player's cells have the colour that they have in the window.
    for (cell, colour) in [(at(5, 7), [0x56, 0xad, 0xff]), (at(6, 5), [0xff, 0xa6, 0x1a])] {
        eventually("the cell has its owner's colour", || (browser.pixel(cell) == colour).then_some(()));
    }

    ada.press("Return Return");
    browser.wait_for("#counts", "Generation 2");
    (0..2).for_each(|_| browser.press("Enter"));
    let moved = glider.map(|[x, y]| [x + 1, y + 1]);
    ada.wait_for_cells(32, &moved);
    browser.wait_for("#counts", "Generation 4");
    for (x, y) in (4..10).flat_map(|x| (4..10).map(move |y| (x, y))) {
        wait_until_lit(&mut browser, at(x, y), moved.contains(&[x, y]));
    }
}

/// Opens the board with a hold on its socket, so that the test can speak for the server.
fn with_socket(server: &TestServer) -> Browser {
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_for("#counts", "Generation");
    browser.evaluate(
        "const send = WebSocket.prototype.send;
         WebSocket.prototype.send = function (text) { window.socket = this; send.call(this, text); }; 0",
    );
    browser.press("Enter");
    browser.wait_for("#counts", "Generation 1");
    browser
}

fn say(browser: &mut Browser, event: serde_json::Value) {
    browser.evaluate(&format!("socket.dispatchEvent(new MessageEvent('message', {{data: '{event}'}}))"));
}

#[test]
#[ignore = "needs a browser"]
fn a_long_step_shows_its_progress_and_space_pauses_it() {
    let mut server = TestServer::start_stored(&["--size", "32x32"]);
    let (mut browser, mut bo) =
        (Browser::desktop(&server.url("/boards/main")), server.join_at("/ws?name=Bo"));
    browser.wait_for("#counts", "Generation");
    // With sparks the board never ends, so no period is known.
    bo.ok(json!({"type": "configure", "sparks": 0.5}));
    let long_step = json!({"type": "step", "count": 5_000_000_000_u64});
    let id = bo.send(long_step.clone());
    browser.wait_for("#stepping", "Bo is stepping: ");
    assert!(browser.text("#stepping").contains(" of 5,000,000,000 generations"));
    assert_eq!(browser.text("#run"), "Pause");
    assert!(!browser.text("#settings").contains("paused"));
    browser.press(" ");
    assert_eq!(bo.reply(id).unwrap()["type"], "ack");
    browser.wait_for("#settings", "paused");

    bo.send(long_step);
    browser.wait_for("#settings", "stepping");
    server.kill();
    browser.wait_for("#settings", "paused");
    assert_eq!(browser.evaluate("document.querySelector('#stepping').hidden"), true);
}

#[test]
#[ignore = "needs a browser"]
fn unknown_edges_are_not_taken_for_a_wall() {
    let server = TestServer::start(&["--size", "32x32", "--edges", "wall"]);
    let mut browser = with_socket(&server);
    let at = fitted(&mut browser, 32.0, 32.0);
    let [x, y] = at(0, 16);
    let on_wall = [x - (at(1, 16)[0] - x) / 2.0 - 2.0, y];
    let wall = browser.pixel(on_wall);

    let mut settings = server.get("/boards/main").json()["settings"].take();
    settings["edges"] = "mobius".into();
    say(&mut browser, json!({"type": "settings", "settings": settings}));
    browser.wait_for("#settings", "edges: mobius");
    eventually("the wall goes", || (browser.pixel(on_wall) != wall).then_some(()));
}
