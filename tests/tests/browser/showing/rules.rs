//! Rules with more states and other neighbourhoods, and the further edges.

use lifeboard_engine::Rule;
use lifeboard_engine::picture::Style;
use lifeboard_tests::{TestServer, eventually};
use serde_json::json;

use crate::Browser;
use crate::{DEAD, fitted, wait_until_lit};

const LIVE: [u8; 3] = [0xe4, 0xec, 0xf7];

#[test]
#[ignore = "needs a browser"]
fn states_have_the_colours_of_the_window_and_are_painted_from_a_list() {
    let server = TestServer::start(&["--size", "30x20", "--edges", "klein"]);
    let mut script = server.join_at("/ws?states=true");
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_for("#settings", "Klein bottle");
    assert_eq!(browser.evaluate("document.querySelector('#states').hidden"), true);
    for (rule, states) in [("2/13/200", [1, 2, 199]), ("345/2/4", [1, 2, 3]), ("WireWorld", [1, 2, 3])] {
        script.ok(json!({"type": "configure", "rule": rule}));
        browser.wait_for("#settings", rule);
        let (at, style) = (fitted(&mut browser, 30.0, 20.0), Style { live: LIVE, dead: DEAD, cell: None });
        for (x, state) in (5..).zip(states) {
            script.ok(json!({"type": "paint", "cells": [[x, 5]], "state": state}));
            let colour = style.colour_of(&rule.parse::<Rule>().unwrap(), state);
            eventually(&format!("{rule} shows state {state}"), || {
                (browser.pixel(at(x, 5)) == colour).then_some(())
            });
        }
    }
    let at = fitted(&mut browser, 30.0, 20.0);
    browser.drag("left", at(10, 10), at(14, 10));
    script.until(|replica| replica.board().state(14, 10) == 3);
    browser.evaluate("document.querySelector('#state').value = '2'");
    browser.drag("left", at(12, 10), at(12, 10));
    script.until(|replica| replica.board().state(12, 10) == 2);
}

#[test]
#[ignore = "needs a browser"]
fn a_hexagonal_board_is_slanted_for_the_eye_and_the_hand_alike() {
    let server = TestServer::start(&["--size", "21x21", "--rule", "B2/S34H"]);
    let mut script = server.join();
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_for("#counts", "Generation");
    let [x, y] = browser.middle("#board");
    browser.drag("left", [x, y], [x, y]);
    script.until(|replica| replica.board().cells() == [[10, 10]]);
    // Straight down the screen is a column further right for every two rows.
    browser.drag("left", [x, y + 150.0], [x, y + 150.0]);
    script.until(|replica| replica.board().population() == 2);
    let [column, row] = script.cells()[1];
    assert!(row > 13 && (2 * (column - 10) - (row - 10)).abs() <= 1, "({column}, {row})");
    wait_until_lit(&mut browser, [x, y], true);
}

#[test]
#[ignore = "needs a browser"]
fn a_tube_can_be_drawn_on_beyond_its_home_area() {
    let server = TestServer::start(&["--size", "4x20", "--edges", "tube"]);
    let mut script = server.join_at("/ws?view=-500,0,1000,20");
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_for("#settings", "Endless tube, 20 high");
    let [x, y] = browser.middle("#board");
    browser.drag("left", [x - 300.0, y + 3.0], [x - 200.0, y + 3.0]);
    script.until(|replica| replica.board().population() > 0);
    assert!(script.cells().iter().all(|[x, _]| *x < 0));
}

#[test]
#[ignore = "needs a browser"]
fn a_tables_states_have_its_names_and_colours_and_a_paste_may_name_it() {
    let table = "@RULE Drift\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n020002\n\
        @COLORS\n1 200 30 90\n2 12 16 30\n@NAMES\n1 <b>rock\n2 snow\n";
    let server = TestServer::start(&["--size", "30x20"]);
    let mut script = server.join_at("/ws?states=true");
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    script.ok(json!({"type": "configure", "rule_file": table}));
    browser.wait_for("#settings", "Drift");
    let (at, style) = (fitted(&mut browser, 30.0, 20.0), Style { live: LIVE, dead: DEAD, cell: None });
    for (x, state) in (5..).zip(1..=3) {
        script.ok(json!({"type": "paint", "cells": [[x, 5]], "state": state}));
        let colour = style.colour_of(&Rule::from_file(table).unwrap(), state);
        eventually(&format!("state {state} shows"), || (browser.pixel(at(x, 5)) == colour).then_some(()));
    }
    let names = browser.evaluate("[...document.querySelector('#state').options].map(it => it.text)");
    assert_eq!(names, json!(["1: <b>rock", "2: snow", "State 3"]));
    browser.evaluate("document.querySelector('#pattern-text').value = 'x = 1, y = 1, rule = Drift\\nB!'");
    browser.evaluate("document.querySelector('#use-text').click()");
    eventually("the paste lands", || {
        browser.drag("left", at(20, 10), at(20, 10));
        script.sync();
        (script.replica.board().state(20, 10) == 2).then_some(())
    });
}
