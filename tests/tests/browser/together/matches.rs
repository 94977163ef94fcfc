//! Matches on a phone.

use lifeboard_tests::TestServer;
use serde_json::json;

use crate::Browser;
use crate::{fitted, wait_until_lit};

#[test]
#[ignore = "needs a browser"]
fn a_guest_joins_a_duel_draws_in_secret_and_sees_the_result() {
    let server = TestServer::start(&[]);
    let mut friend = server.join_at("/ws?name=%3Cb%3EBo");
    friend.ok(json!({"type": "start_match", "game": "duel", "cells": 5, "generations": 4, "rounds": 1, "seconds": 9_000}));
    let mut browser = Browser::phone(&server.url("/boards/main"));
    browser.wait_for("#to-do", "Press Join");
    browser.click("#join");
    browser.wait_for("#cells-left", "5 cells left");
    friend.ok(json!({"type": "join_match"}));
    browser.wait_for("#scores", "<b>Bo");
    browser.wait_for("#clock", ":");
    assert_eq!(browser.evaluate("[run, step].map(button => button.offsetParent)"), json!([null, null]));
    assert_eq!(browser.evaluate("[...document.querySelectorAll('nav button')].every(b => b.getBoundingClientRect().right <= innerWidth)"), true);

    // The view is the plot, which starts at (4, 8), and three cells around it.
    let at = fitted(&mut browser, 22.0, 22.0);
    browser.swipe(&[at(8, 10)], &[at(10, 10)]);
    browser.wait_for("#cells-left", "2 cells left");
    wait_until_lit(&mut browser, at(9, 10), true);
    browser.swipe(&[at(8, 14)], &[at(10, 14)]);
    browser.wait_for("#advice", "That takes 3 cells, and you have 2 left.");
    browser.click("#try-entry");
    browser.wait_for("#watching", "You would have 3 cells");
    assert!(friend.synced_cells().is_empty());

    browser.click("#ready");
    friend.ok(json!({"type": "ready"}));
    browser.wait_for("#match h2", "You win!");
    assert_eq!(friend.synced_cells(), [[9, 15], [10, 15], [11, 15]]);
    browser.wait_until("!graph.hidden");
    browser.evaluate("rematch.scrollIntoView()");
    browser.click("#rematch");
    browser.wait_for("#cells-left", "5 cells left");
    browser.click("#afford");
    browser.wait_for("#library", "Glider");
    assert_eq!(browser.evaluate("library.innerText.includes('Acorn')"), false);
}

#[test]
#[ignore = "needs a browser"]
fn one_tap_starts_a_duel_against_the_bot() {
    let server = TestServer::start(&[]);
    let mut browser = Browser::phone(&server.url("/boards/main"));
    browser.wait_for("#counts", "Generation");
    browser.click("#more");
    browser.click("#new-match");
    browser.click("#against-bot");
    browser.wait_for("#scores", "Bot ✓");
    browser.wait_for("#match h2", "round 1 of 5");
}
