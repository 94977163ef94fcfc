//! What the page shows and says is plain, and true now.

use lifeboard_tests::{Proxy, TestServer, eventually};
use serde_json::json;

use crate::{Browser, DEAD, UNLOADED, fitted};

#[test]
#[ignore = "needs a browser"]
fn cells_that_have_not_loaded_do_not_look_dead() {
    let server = TestServer::start(&["--size", "4000x4000"]);
    let proxy = Proxy::to(server.address);
    let mut browser = Browser::desktop(&proxy.url("/boards/main?x=2000&y=2000&zoom=2"));
    browser.wait_for("#counts", "Generation");
    let middle = browser.middle("#board");
    eventually("the cells load", || (browser.pixel(middle) == DEAD).then_some(()));
    proxy.stall_answers();
    (0..14).for_each(|_| browser.press("ArrowRight"));
    eventually("they show as not loaded", || (browser.pixel(middle) == UNLOADED).then_some(()));
    assert_eq!(browser.evaluate("unloaded.hidden"), false);
    proxy.mend();
    browser.wait_until("unloaded.hidden");
    assert_eq!(browser.pixel(middle), DEAD);
}

#[test]
#[ignore = "needs a browser"]
fn share_says_when_a_link_expires_and_a_lapsed_one_still_opens_an_open_board() {
    let server = TestServer::start(&[]);
    let mut host = server.join_as_admin();
    host.ok(json!({"type": "configure", "access": "private"}));
    let invite = host.ok(json!({"type": "invite", "role": "painter", "expires_in": 300, "uses": 5}));
    let link = server.url(&format!("/boards/main?token={}", invite["token"].as_str().unwrap()));
    let mut ada = Browser::desktop(&link);
    ada.wait_for("#counts", "Generation");
    ada.click("#share");
    ada.wait_for("#grants", "minutes. It admits 4 more players.");
    drop(ada);

    host.ok(json!({"type": "revoke", "invite": invite["invite"], "keep_guests": true}));
    let mut bo = Browser::desktop(&link);
    bo.wait_for("#trouble", "closed to newcomers");
    host.ok(json!({"type": "configure", "access": "draw"}));
    bo.go(&link);
    bo.wait_for("#warning", "You came in without it.");
    bo.wait_for("#connection", "Connected");
}

#[test]
#[ignore = "needs a browser"]
fn a_viewers_drag_is_explained_until_they_may_draw_and_no_message_quotes_the_protocol() {
    let server = TestServer::start(&["--size", "30x30"]);
    let (proxy, mut host) = (Proxy::to(server.address), server.join_as_admin());
    host.ok(json!({"type": "configure", "guests_watch": true}));
    let mut browser = Browser::desktop(&proxy.url("/boards/main"));
    let at = fitted(&mut browser, 30.0, 30.0);
    browser.drag("left", at(5, 25), at(7, 25));
    browser.wait_for("#advice", "You can only watch");
    host.ok(json!({"type": "configure", "guests_watch": false}));
    browser.wait_until("!paint.disabled");
    assert!(!browser.text("#advice").contains("only watch"));

    proxy.stall_answers();
    host.ok(json!({"type": "configure", "access": "watch"}));
    browser.drag("left", at(9, 25), at(9, 25));
    proxy.mend();
    browser.wait_for("#advice", "To do that you must be a painter");
}

#[test]
#[ignore = "needs a browser"]
fn chat_that_was_read_stays_read() {
    const IS_UNREAD: &str = "document.querySelector('#people-toggle').classList.contains('unread')";
    let server = TestServer::start(&[]);
    let mut friend = server.join();
    friend.ok(json!({"type": "chat", "text": "First"}));
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_until(IS_UNREAD);
    browser.open_chat();
    browser.go(&server.url("/boards/main"));
    browser.wait_until("people.hidden && chat.textContent.includes('First')");
    assert_eq!(browser.evaluate(IS_UNREAD), false);
    friend.ok(json!({"type": "chat", "text": "Second"}));
    browser.wait_until(IS_UNREAD);
}
