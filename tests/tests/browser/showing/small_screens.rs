//! The smallest phone, upright and sideways.

use lifeboard_tests::TestServer;
use serde_json::json;

use crate::Browser;

/// Those of the matching controls that are off the screen, or under something else.
fn out_of_reach(browser: &mut Browser, selector: &str) -> serde_json::Value {
    browser.evaluate(&format!(
        "[...document.querySelectorAll({selector:?})].filter(it => it.offsetWidth && !it.disabled).filter(it => (r =>
             r.right > innerWidth || r.bottom > innerHeight || !it.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2))
         )(it.getBoundingClientRect())).map(it => it.id || it.textContent)"
    ))
}

#[test]
#[ignore = "needs a browser"]
fn the_tools_the_chat_and_what_it_shows_all_have_room() {
    for size in [[667, 320], [320, 568]] {
        let server = TestServer::start(&["--size", "40x40"]);
        let mut bo = server.join_at(&format!("/ws?name=Bo&token={}", TestServer::ADMIN));
        bo.ok(json!({"type": "place", "name": "pulsar"}));
        bo.ok(json!({"type": "name_moment", "name": "Start"}));
        bo.ok(json!({"type": "chat", "text": "Look at the middle of the board"}));
        bo.ok(json!({"type": "cursor", "view": {"x": 10, "y": 10, "w": 20, "h": 20}}));
        let mut browser =
            Browser::touch_screen(&server.url(&format!("/boards/main?token={}", TestServer::ADMIN)), size);
        let picture = |browser: &mut Browser, name: &str| browser.picture(&format!("{}-{name}", size[0]));
        browser.wait_for("#people-toggle", "2");
        browser.tap("#more");
        assert_eq!(
            out_of_reach(&mut browser, "header button, nav button, #extras button, #zoom button"),
            json!([])
        );
        picture(&mut browser, "more");
        browser.tap("#more");

        browser.open_chat();
        assert!(browser.area("#chat")[3] >= 80.0 && browser.area("#board")[3] >= 100.0, "{size:?}");
        assert_eq!(out_of_reach(&mut browser, "header button, nav button, #parts button, #say *"), json!([]));
        let send = browser.area("#say button");
        bo.ok(json!({"type": "point", "x": 1, "y": 1}));
        browser.wait_for("#pointed", "Bo points");
        assert_eq!(browser.area("#say button"), send);
        picture(&mut browser, "chat");

        for (control, banner) in [("[aria-label='Follow Bo']", "#following"), ("#moments button", "#past")] {
            browser.tap(control);
            browser.wait_until(&format!(
                "people.hidden && !document.querySelector('{banner}').hidden && unloaded.hidden"
            ));
            picture(&mut browser, &banner[1..]);
            browser.open_chat();
        }
        browser.tap("#show-lead");
        picture(&mut browser, "lead");
        browser.tap("#people-toggle");
        browser.tap("#present");
        browser.tap("#share");
        browser.tap("#make-code");
        browser.wait_for("#spoken", "type it");
        picture(&mut browser, "share");
        browser.tap("#sharing > form button");
        browser.tap("#more");
        browser.tap("#new-match");
        picture(&mut browser, "games");
        browser.tap("#against-bot");
        browser.tap("#question .primary");
        browser.wait_for("#match", "cells left");
        browser.wait_until("following.hidden");
        assert_eq!(out_of_reach(&mut browser, "header button, nav button"), json!([]));
        picture(&mut browser, "duel");
    }
}
