//! Being a board's host with nothing but the page.

use lifeboard_tests::{Client, Proxy, TestServer, eventually};
use serde_json::{Value, json};

use crate::files::{pick_file, saved};
use crate::{Browser, fitted};

fn create(browser: &mut Browser, title: &str) {
    browser.wait_until("!making.hidden && (making.open = true)");
    browser.fill("#board-name", title);
    browser.tap("#create button");
}

fn wait_until_host(browser: &mut Browser) {
    browser.wait_until("document.body.dataset.role === 'host' && connection.textContent === 'Connected'");
}

fn until_match(client: &mut Client, test: impl Fn(&Value) -> bool) {
    client.take(|event| event["type"] == "match" && test(&event["match"])).unwrap();
}

#[test]
#[ignore = "needs a browser and zbarimg"]
fn a_lesson_with_a_contest_is_led_from_a_tablet() {
    let server = TestServer::start_stored(&[]);
    let mut tablet = Browser::touch_screen(&server.url("/"), [820, 1100]);
    create(&mut tablet, "Class 7b");
    wait_until_host(&mut tablet);
    tablet.picture("lesson-01-new");
    let settings =
        || server.get(&format!("/boards/class-7b?token={}", TestServer::ADMIN)).json()["settings"].take();

    // The teacher sets the board up, and keeps strangers out.
    pick_file(&mut tablet, "start.rle", b"x = 3, y = 3, rule = B3/S23:T48,48\nbo$2bo$3o!");
    tablet.picture("lesson-02-open");
    tablet.tap("#question button + button");
    tablet.wait_for("#counts", "5 cells");
    tablet.tap("#more");
    tablet.picture("lesson-03-more");
    tablet.tap("#open-settings");
    tablet.fill("#new-rule", "Lfie");
    tablet.tap("#apply");
    tablet.wait_for("#board-settings .problem", "Lfie");
    tablet.picture("lesson-04-board");
    tablet.fill("#new-rule", "HighLife");
    tablet.tap("#apply");
    tablet.wait_for("#settings", "B36/S23");
    tablet.tap("#share");
    tablet.wait_for("#grants", "Whoever opens");
    tablet.fill("#access", "private");
    tablet.wait_for("#no-link", "Make a link");
    tablet.tap("#make-link");
    tablet.wait_until("!qr.hidden && qr.width > 1");
    let link = read_qr_code(&mut tablet);
    assert_eq!(link, tablet.text("#link"));
    tablet.tap("#make-code");
    tablet.wait_for("#spoken", "to come as painters");
    tablet.picture("lesson-05-share");
    let code = json!({"code": tablet.text("#spoken b")}).to_string();
    let by_code = server.request("POST", "/join", &[], code).json()["token"].take();
    tablet.tap("#own-link");
    tablet.wait_for("#grants", "Keep it to yourself");
    assert_eq!(tablet.evaluate("qr.hidden"), true);
    tablet.picture("lesson-06-own-link");
    let own = tablet.text("#link").split_once("token=").unwrap().1.to_owned();
    assert_eq!(server.get(&format!("/boards/class-7b?token={own}")).json()["role"], "host");
    tablet.press("Escape");
    tablet.wait_until("!sharing.open");
    assert_eq!(server.get("/boards/class-7b").status, 404);

    // The pupils come by the QR code and the spoken one, and get plots.
    let join = |name: &str, token: &str| {
        server.join_at(&format!("/boards/class-7b/ws?presence=true&name={name}&token={token}"))
    };
    let (mut ada, mut eve) =
        (join("Ada", link.split_once("token=").unwrap().1), join("Eve", by_code.as_str().unwrap()));
    tablet.open_chat();
    tablet.tap("#show-lead");
    tablet.fill("#columns", "2");
    tablet.fill("#rows", "1");
    tablet.tap("#plots button");
    ada.take(|event| event["locks"][1]["players"][0].is_number()).unwrap();
    let (hers, his) = (json!([ada.id()]), json!([eve.id()]));
    for (from, to, holders) in
        [(1, 2, [&his, &hers]), (2, 0, [&his, &json!([])]), (0, 2, [&his, &hers]), (2, 1, [&hers, &his])]
    {
        ada.drain("locks");
        tablet.tap("[aria-label='Manage Ada']");
        tablet.wait_until(&format!("plot.selectedIndex === {from}"));
        let choice = tablet.evaluate(&format!("plot.options[{to}].value"));
        tablet.fill("#plot", choice.as_str().unwrap());
        tablet.tap("#player .primary");
        let locks = ada.event("locks")["locks"].take();
        assert_eq!([&locks[0]["players"], &locks[1]["players"]], holders);
    }
    ada.paint(&[[2, 2], [3, 2], [4, 2]]);
    ada.refused(json!({"type": "paint", "cells": [[40, 2]]}), "forbidden");
    tablet.fill("#moment-name", "Before the scribble");
    tablet.tap("#name-moment button");
    tablet.wait_for("#moments", "Before the scribble");
    tablet.tap("#bring");
    ada.event("bring");
    tablet.picture("lesson-07-lead");

    // One scribbles, and is stopped, reverted and removed.
    eve.ok(json!({"type": "fill", "area": {"x": 30, "y": 5, "w": 12, "h": 12}, "density": 1}));
    tablet.tap("#only-watch");
    ada.take(|event| event["you"]["role"] == "viewer").unwrap();
    tablet.tap("[aria-label='Manage Eve']");
    tablet.picture("lesson-08-player");
    tablet.tap("#revert");
    tablet.wait_for("#question", "without 1 edit");
    tablet.picture("lesson-09-revert");
    tablet.tap("#question .primary");
    tablet.wait_until("population.textContent === '8 cells'");
    tablet.tap("[aria-label='Manage Eve']");
    tablet.tap("#remove");
    tablet.tap("#question .primary");
    assert_eq!(eve.event("closing")["reason"], "removed");
    tablet.wait_for("#earlier-players", "Eve removed");
    tablet.picture("lesson-10-removed");
    tablet.tap("#let-draw");
    tablet.tap("[aria-label='Manage Ada']");
    tablet.wait_until("player.open && plot.options[2].text === 'Row 1, column 2'");
    tablet.fill("#role", "editor");
    tablet.tap("#player .primary");
    ada.take(|event| event["you"]["role"] == "editor").unwrap();
    tablet.tap("#people-toggle");
    tablet.wait_until("people.hidden");
    assert!(saved(&mut tablet, "zip").1.windows(7).any(|name| name == b"Ada.rle"));

    // A contest, which the teacher only watches.
    let mut cy = join("Cy", by_code.as_str().unwrap());
    tablet.tap("#more");
    tablet.tap("#new-match");
    tablet.tap("#take-part");
    tablet.picture("lesson-11-games");
    tablet.tap("#games [value=contest]");
    tablet.wait_for("#question", "other players' work");
    tablet.tap("#question .primary");
    for (pupil, cells) in [(&mut ada, &[[1, 0], [2, 0], [0, 1], [1, 1], [1, 2]][..]), (&mut cy, &[[0, 0]])] {
        until_match(pupil, |state| state["phase"] == "drawing");
        let plot = pupil.ok(json!({"type": "join_match"}))["plot"].take();
        let [x, y] = ["x", "y"].map(|axis| plot[axis].as_i64().unwrap() + 6);
        pupil
            .ok(json!({"type": "enter", "cells": Vec::from_iter(cells.iter().map(|[i, j]| [x + i, y + j]))}));
    }
    tablet.wait_for("#scores", "Cy");
    tablet.picture("lesson-12-contest");
    // A new game that is thought better of leaves it as it is.
    for control in ["#more", "#new-match", "#games [value=sandbox]", "#question button"] {
        tablet.tap(control);
    }
    [&mut ada, &mut cy].into_iter().for_each(|pupil| drop(pupil.ok(json!({"type": "ready"}))));
    tablet.wait_for("#match h2", "Ada wins");
    tablet.picture("lesson-13-result");
    tablet.tap("#end-match");
    tablet.wait_until("population.textContent === '8 cells'");

    // Then a tune, and the board is cleared, deleted and brought back.
    tablet.open_chat();
    tablet.tap("#no-plots");
    tablet.tap("#people-toggle");
    tablet.wait_until("people.hidden");
    tablet.tap("#more");
    tablet.tap("#open-settings");
    tablet.tap("#clear");
    tablet.tap("#question .primary");
    tablet.wait_until("population.textContent === '0 cells'");
    tablet.tap("#more");
    tablet.tap("#new-match");
    tablet.tap("#games [value=jam]");
    eventually("it is a jam", || settings()["sequencer"].is_object().then_some(()));
    drop(fitted(&mut tablet, 32.0, 16.0));
    tablet.wait_until("!sound.hidden");
    tablet.picture("lesson-14-jam");
    tablet.tap("#more");
    tablet.tap("#open-settings");
    tablet.tap("#delete");
    tablet.wait_for("#question", "For 7 days");
    tablet.picture("lesson-15-delete");
    tablet.tap("#question .primary");
    assert_eq!(ada.event("closing")["reason"], "deleted");
    tablet.tap("#deleted summary");
    tablet.picture("lesson-16-list");
    tablet.tap("#deleted button");
    wait_until_host(&mut tablet);
}

fn read_qr_code(browser: &mut Browser) -> String {
    let modules = browser.evaluate("[...qr.getContext('2d').getImageData(0, 0, qr.width, qr.height).data].filter((_, at) => at % 4 === 0)");
    let modules: Vec<u8> = serde_json::from_value(modules).unwrap();
    let (side, file) = (modules.len().isqrt(), tempfile::NamedTempFile::with_suffix(".pgm").unwrap());
    let pixels = (0..16 * side * side).map(|at| modules[at / (4 * side) / 4 * side + at % (4 * side) / 4]);
    std::fs::write(
        &file,
        Vec::from_iter(format!("P5 {0} {0} 255\n", 4 * side).into_bytes().into_iter().chain(pixels)),
    )
    .unwrap();
    let read = std::process::Command::new("zbarimg")
        .args(["--quiet", "--raw", "--nodbus"])
        .arg(file.path())
        .output()
        .unwrap();
    String::from_utf8(read.stdout).unwrap().trim().into()
}

#[test]
#[ignore = "needs a browser"]
fn the_maker_is_host_though_the_answer_to_create_was_lost() {
    let server = TestServer::start(&[]);
    let proxy = Proxy::to(server.address);
    let mut browser = Browser::desktop(&proxy.url("/"));
    browser.wait_for("#boards", "main");
    proxy.stall_answers();
    create(&mut browser, "den");
    eventually("the board is made", || (server.get("/boards/den").status == 200).then_some(()));
    proxy.cut();
    browser.wait_for("#create p", "does not answer");
    proxy.mend();
    browser.open_tab(&proxy.url("/boards/den"));
    wait_until_host(&mut browser);
    browser.close_tab();
    browser.tap("#create button");
    wait_until_host(&mut browser);

    // Another's board of that name is not taken for one's own.
    browser.go(&proxy.url("/"));
    create(&mut browser, "main");
    browser.wait_for("#create p", "is taken");
}

#[test]
#[ignore = "needs a browser"]
fn an_old_tab_that_comes_back_to_a_board_made_anew_leaves_its_maker_host() {
    let mut server = TestServer::start(&[]);
    let mut browser = Browser::desktop(&server.url("/"));
    create(&mut browser, "den");
    wait_until_host(&mut browser);
    // The old tab sleeps while the server forgets the board, and it is made again.
    browser.evaluate("window.awake = fetch; window.fetch = () => Promise.reject(new Error()); 0");
    server.kill();
    server.restart();
    browser.open_tab(&server.url("/"));
    create(&mut browser, "den");
    wait_until_host(&mut browser);
    browser.close_tab();
    browser.evaluate("window.fetch = awake; 0");
    wait_until_host(&mut browser);
    browser.open_tab(&server.url("/boards/den"));
    wait_until_host(&mut browser);
}

#[test]
#[ignore = "needs a browser"]
fn private_boards_are_listed_past_a_hundred_keys() {
    let server = TestServer::start(&[]);
    let mut browser = Browser::desktop(&server.url("/"));
    browser.wait_for("#boards", "main");
    for index in 0..120 {
        let token =
            server.create(&format!("den{index}"), json!({"access": "private", "width": 8, "height": 8}));
        let key = server.join_at(&format!("/boards/den{index}/ws?token={token}")).key();
        browser.evaluate(&format!("localStorage.setItem('lifeboard 1 key /boards/den{index}', '{key}')"));
    }
    browser.go(&server.url("/"));
    browser.wait_until("boards.children.length === 121");
}

#[test]
#[ignore = "needs a browser"]
fn a_guest_is_told_when_their_plot_is_taken_away() {
    let server = TestServer::start(&[]);
    let token = server.create("class", json!({}));
    let mut host = server.join_at(&format!("/boards/class/ws?token={token}"));
    let mut guest = Browser::phone(&server.url("/boards/class"));
    guest.wait_for("#counts", "Generation");
    host.ok(json!({"type": "plots", "columns": 2, "rows": 1}));
    guest.wait_for("#pointed", "You have a plot");
    let lock = host.event("locks")["locks"][0]["id"].take();
    host.ok(json!({"type": "assign_plot", "lock": lock}));
    guest.wait_for("#advice", "You no longer have a plot");
    assert_eq!(guest.evaluate("pointed.hidden"), true);
}
