//! A guest in a browser sees and obeys what a host decides.

use lifeboard_tests::{Client, TestServer, eventually};
use serde_json::{Value, json};

use crate::Browser;
use crate::{fitted, wait_until_lit};

fn invite(host: &mut Client, role: &str) -> (String, Value) {
    let mut ack = host.ok(json!({"type": "invite", "role": role}));
    (ack["token"].as_str().unwrap().into(), ack["invite"].take())
}

fn private_board(server: &TestServer, name: &str) -> Client {
    let token = server.create(name, json!({"access": "private", "width": 40, "height": 40}));
    server.join_at(&format!("/boards/{name}/ws?token={token}&name=Host&presence=true"))
}

/// All that the Share dialog has, shown or not.
fn shared(browser: &mut Browser) -> String {
    browser.click("#share");
    browser.wait_until("document.querySelector('#sharing').open");
    let text = browser.evaluate("document.querySelector('#sharing').textContent");
    text.as_str().unwrap().into()
}

#[test]
fn the_page_has_the_windows_colours() {
    let lists = |source: &'static str| -> Vec<&str> {
        let (_, rest) = source.split_once("const PLAYERS_ON_DARK").unwrap();
        rest.split([' ', ',', '\n']).filter(|word| word.starts_with("0x")).take(64).collect()
    };
    let page = lists(include_str!("../../../../server/web/view/colours.js"));
    assert_eq!(page.len(), 64);
    assert_eq!(page, lists(include_str!("../../../../client/src/view/palette.rs")));
}

#[test]
#[ignore = "needs a browser"]
fn a_viewer_is_told_why_nothing_happens_and_when_that_changes() {
    let server = TestServer::start(&["--size", "40x40"]);
    let mut host = server.join_as_admin();
    host.ok(json!({"type": "configure", "access": "watch"}));
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    let at = fitted(&mut browser, 40.0, 40.0);
    for attempt in 0..3 {
        browser.evaluate("document.querySelector('#advice').textContent = ''");
        match attempt {
            0 => browser.drag("left", at(5, 25), at(5, 25)),
            1 => browser.press(" "),
            _ => browser.click("#undo"),
        }
        browser.wait_for("#advice", "You can only watch this board. To draw, ask a host");
    }
    host.ok(json!({"type": "set_role", "player": 2, "role": "painter"}));
    browser.wait_for("#advice", "You are a painter now");
    browser.drag("left", at(5, 25), at(5, 25));
    host.until(|replica| replica.board().cells() == [[5, 25]]);
    browser.press("Enter");
    browser.wait_for("#advice", "and nothing more. To run it");

    host.ok(json!({"type": "clear"}));
    browser.wait_for("#lost", "removed some of your work");
    browser.click("#lost button");
    host.until(|replica| replica.board().cells() == [[5, 25]]);
}

#[test]
#[ignore = "needs a browser"]
fn share_offers_only_what_works_and_never_the_admin_token() {
    let server = TestServer::start(&[]);
    let mut host = private_board(&server, "den");
    let ((token, id), (spare, _)) = (invite(&mut host, "editor"), invite(&mut host, "viewer"));
    let mut browser = Browser::desktop(&server.url(&format!("/boards/den?token={spare}")));
    browser.wait_for("#connection", "Viewer");
    browser.go(&server.url(&format!("/boards/den?token={token}")));
    browser.wait_for("#connection", "Connected");

    // The link's role, and not the demoted guest's.
    host.ok(json!({"type": "set_role", "player": 2, "role": "viewer"}));
    browser.wait_for("#connection", "Viewer");
    assert!(shared(&mut browser).contains("can draw, and run or clear"));
    assert_eq!(browser.text("#link"), server.url(&format!("/boards/den?token={token}")));
    browser.click("#copy-link");
    browser.wait_for("#copy-link", "Copied");
    browser.click("#sharing form button");
    host.ok(json!({"type": "revoke", "invite": id}));
    assert!(!shared(&mut browser).contains("http"));
    browser.wait_for("#no-link", "Ask a host");

    browser.go(&server.url(&format!("/boards/den?token={}", TestServer::ADMIN)));
    browser.wait_for("#connection", "Connected");
    assert!(!shared(&mut browser).contains(TestServer::ADMIN));
    browser.tap("#make-link");
    browser.wait_for("#grants", "can draw, and nothing more");
    assert_eq!(server.get(&browser.text("#link").replace(&server.url(""), "")).json()["role"], "painter");
}

#[test]
#[ignore = "needs a browser"]
fn a_guest_is_one_player_however_the_name_is_spelt_and_finds_their_board_in_the_list() {
    let server = TestServer::start(&[]);
    let mut host = private_board(&server, "gallery");
    let (token, _) = invite(&mut host, "viewer");
    let mut browser = Browser::desktop(&server.url(&format!("/?token={token}")));
    browser.wait_for("#boards", "gallery");
    let links =
        browser.evaluate("[...document.querySelectorAll('#boards a')].map(a => a.pathname + a.search)");
    assert_eq!(links, json!(["/boards/main", format!("/boards/gallery?token={token}")]));

    // As an earlier version of the page would have stored it.
    let key = server.join_at(&format!("/boards/gallery/ws?token={token}&name=Eve")).key();
    browser.evaluate(&format!(
        "sessionStorage.clear(); localStorage['lifeboard 1 key /boards/GALLERY'] = '{key}'"
    ));
    browser.go(&server.url("/"));
    browser.wait_for("#boards", "Viewer · Private");
    browser.click("#boards li:last-child a");
    browser.wait_for("#connection", "Viewer");

    host.ok(json!({"type": "remove", "player": 2}));
    browser.wait_for("#trouble", "Only a host can let you back in");
    for name in ["Gallery", "%67allery"] {
        browser.go(&server.url(&format!("/boards/{name}?token={}", invite(&mut host, "editor").0)));
        browser.wait_for("#trouble", "ask a host to let \"Eve\" back in");
    }
}

#[test]
#[ignore = "needs a browser"]
fn the_view_goes_to_a_links_place_a_followed_player_and_where_someone_points() {
    let server = TestServer::start(&["--preset", "plane"]);
    let mut host = server.join_at(&format!("/ws?presence=true&token={}", TestServer::ADMIN));
    let far = 1_i64 << 49;
    let cells = [[far, -far], [500, 500], [-70, 9], [3_000, 0]];
    host.paint(&cells);
    let mut browser = Browser::desktop(&server.url(&format!("/boards/main?x={far}&y=-{far}&zoom=20")));
    browser.wait_for("#counts", "4 cells");
    let mut until_centred_on = |browser: &mut Browser, [x, y]: [i64; 2]| {
        let is_round_it = |view: &Value| {
            let [left, top, w, h] = ["x", "y", "w", "h"].map(|name| view[name].as_i64().unwrap_or(0));
            (left + w / 2, top + h / 2) == (x, y) && (10..100).contains(&w)
        };
        host.take(|event| {
            event["cursors"]
                .as_array()
                .into_iter()
                .flatten()
                .any(|it| it["player"] == 2 && is_round_it(&it["view"]))
        });
        let middle = browser.middle("#board");
        wait_until_lit(browser, middle, true);
    };
    until_centred_on(&mut browser, cells[0]);

    let mut ada = server.join_at(&format!("/ws?name=Ada&token={}", TestServer::ADMIN));
    let view = |[x, y]: [i64; 2]| json!({"x": x - 20, "y": y - 10, "w": 41, "h": 21});
    ada.ok(json!({"type": "cursor", "view": view(cells[1])}));
    browser.click("#people-toggle");
    browser.wait_for("#players", "Ada");
    eventually("it follows", || {
        browser.click("#players li:last-child button");
        browser.text("#following").contains("Following Ada").then_some(())
    });
    until_centred_on(&mut browser, cells[1]);
    ada.ok(json!({"type": "cursor", "view": view(cells[2])}));
    until_centred_on(&mut browser, cells[2]);
    browser.press("ArrowLeft");
    browser.wait_until("document.querySelector('#following').hidden");

    ada.ok(json!({"type": "point", "x": 3_000, "y": 0}));
    browser.wait_for("#pointed", "Ada points at 3000, 0");
    browser.click("#pointed button");
    until_centred_on(&mut browser, cells[3]);
}

#[test]
#[ignore = "needs a browser"]
fn a_named_moment_is_looked_at_in_private_with_its_own_size() {
    let server = TestServer::start(&["--size", "40x40"]);
    let mut host = server.join_as_admin();
    host.paint(&[[30, 30], [31, 30]]);
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_for("#counts", "2 cells");
    browser.click("#people-toggle");
    host.ok(json!({"type": "name_moment", "name": "<i>Start</i>"}));
    host.ok(json!({"type": "configure", "width": 20, "height": 20}));
    browser.wait_for("#counts", "0 cells");
    browser.wait_for("#moments", "<i>Start</i>");
    browser.click("#moments button");
    browser.wait_for("#settings", "40×40");
    let at = fitted(&mut browser, 40.0, 40.0);
    wait_until_lit(&mut browser, at(31, 30), true);
    browser.drag("left", at(5, 30), at(5, 30));
    browser.wait_for("#advice", "This is the past");

    host.paint(&[[1, 15]]);
    browser.click("#past button");
    browser.wait_for("#settings", "20×20");
    let at = fitted(&mut browser, 20.0, 20.0);
    wait_until_lit(&mut browser, at(1, 15), true);
}
