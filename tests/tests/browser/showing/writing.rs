//! Marks, labels and credit.

use lifeboard_tests::{TestServer, eventually};
use serde_json::json;

use crate::Browser;
use crate::{DEAD, fitted};

#[test]
#[ignore = "needs a browser"]
fn they_show_as_text_and_colour_even_when_they_must_be_fetched() {
    let server = TestServer::start(&["--size", "60x40"]);
    let mut script = server.join();
    script.ok(json!({"type": "set_about", "name": "<i>Gun</i>", "author": "Ada", "comments": ["<img src=x>", "two"]}));
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_for("#credit", "<i>Gun</i>, by Ada");
    let at = fitted(&mut browser, 60.0, 40.0);
    let dots = Vec::from_iter((0..600).map(|index| [2 * (index % 30), 20 + index / 30]));
    script.ok(json!({"type": "mark", "cells": dots}));
    script.ok(json!({"type": "label", "x": 10, "y": 10, "text": "in"}));
    eventually("the label shows", || (browser.pixel(at(10, 10)) != DEAD).then_some(()));
    let [red, _, blue] = browser.pixel(at(4, 25));
    assert!(red > blue + 30 && browser.pixel(at(5, 25)) == DEAD);
    script.ok(json!({"type": "undo"}));
    eventually("the label has gone", || (browser.pixel(at(10, 10)) == DEAD).then_some(()));
    browser.click("#credit");
    browser.wait_for("#about-comments", "<img src=x>\ntwo");
}

#[test]
#[ignore = "needs a browser"]
fn a_paste_brings_its_marks_and_a_search_puts_names_first() {
    let server = TestServer::start(&["--size", "60x60"]);
    let (mut browser, mut script) = (Browser::desktop(&server.url("/boards/main")), server.join());
    let at = fitted(&mut browser, 60.0, 60.0);
    let text = json!("#C [[ LABEL 0 1 8 \"a \\\"b\\\"\" ]]\nx = 3, y = 1, rule = LifeHistory\nD.C!");
    browser.evaluate(&format!(
        "document.body.dispatchEvent(Object.defineProperty(new Event('paste', {{ bubbles: true }}), 'clipboardData',
           {{ value: {{ getData: () => {text} }} }}))"
    ));
    browser.wait_for("#stamp", "Pasted");
    browser.click("#left-right");
    browser.drag("left", at(5, 20), at(5, 20));
    let written = &script.event("annotations")["annotations"];
    assert_eq!(written["marks"], json!([[5, 20, 1, 1], [7, 20, 1, 1]]));
    assert_eq!(
        written["labels"],
        json!([{"x": 7, "y": 21, "text": "a \"b\"", "player": written["mark_players"][0]}])
    );

    browser.click("#more");
    browser.click("#open-patterns");
    browser.wait_for("#library", "Gosper glider gun");
    browser.type_text("gosper");
    browser.press("Enter");
    browser.wait_for("#stamp", "Gosper glider gun");
    browser.drag("left", at(30, 40), at(30, 40));
    assert_eq!(
        script.event("annotations")["annotations"]["about"]["comments"][0],
        "Includes Gosper glider gun, by Bill Gosper."
    );
}
