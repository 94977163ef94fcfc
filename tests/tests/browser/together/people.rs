//! The chat, names, and what the others see of a guest.

use lifeboard_tests::{Client, Proxy, TestServer, eventually};
use serde_json::json;

use crate::Browser;
use crate::{DEAD, fitted};

fn say(friend: &mut Client, text: &str) {
    friend.ok(json!({"type": "chat", "text": text}));
}

#[test]
#[ignore = "needs a browser"]
fn typing_goes_on_in_the_chat_after_a_click_on_send() {
    let server = TestServer::start(&[]);
    let (mut browser, mut friend) =
        (Browser::desktop(&server.url("/boards/main")), server.join_at("/ws?presence=true"));
    browser.open_chat();
    browser.click("#line");
    browser.type_text("one");
    browser.click("#say button");
    for key in ["a", " ", "b", "Enter"] {
        browser.press(key);
    }
    friend.take(|event| event["text"] == "a b").unwrap();
    assert_eq!((friend.sync()["generation"].as_u64(), friend.replica.settings().running), (Some(0), false));
}

#[test]
#[ignore = "needs a browser"]
fn the_chat_follows_its_end_as_players_join_and_reads_from_the_right_where_it_should() {
    let server = TestServer::start(&[]);
    let (mut browser, mut friend) = (Browser::desktop(&server.url("/boards/main")), server.join());
    browser.open_chat();
    for _ in 0..10 {
        say(&mut friend, &"word ".repeat(30));
    }
    browser.wait_until("chat.children.length === 10 && chat.scrollTop > 0");
    let _two_more = ["Bo", "Cy"].map(|name| server.join_at(&format!("/ws?name={name}")));
    browser.wait_for("#players", "Cy");
    say(&mut friend, "שלום glider עולם");
    browser.wait_for("#chat", "glider");
    browser.wait_until("chat.scrollHeight - chat.scrollTop - chat.clientHeight < 2");
    let first_is_rightmost = "(text => { const left = at => (range => (range.setStart(text, at), range.setEnd(text, at + 1), \
        range.getBoundingClientRect().left))(new Range()); return left(0) > left(6) && left(6) > left(13); })\
        (chat.lastChild.lastChild.firstChild)";
    assert_eq!(browser.evaluate(first_is_rightmost), true);
}

#[test]
#[ignore = "needs a browser"]
fn messages_can_be_read_while_the_chat_is_open_on_a_phone() {
    let server = TestServer::start(&[]);
    let proxy = Proxy::to(server.address);
    let mut browser = Browser::phone(&proxy.url("/boards/main"));
    browser.open_chat();
    proxy.cut();
    browser.wait_for("#trouble", "Trying again");
    for selector in ["#trouble", "#name", "#line"] {
        let [x, y] = browser.middle(selector);
        assert_eq!(browser.evaluate(&format!("'#' + document.elementFromPoint({x}, {y}).id")), selector);
    }
}

#[test]
#[ignore = "needs a browser"]
fn an_older_tab_that_reconnects_keeps_the_newer_name() {
    let server = TestServer::start(&[]);
    let (proxy, mut friend) = (Proxy::to(server.address), server.join());
    let mut browser = Browser::desktop(&proxy.url("/boards/main"));
    let rename = |browser: &mut Browser, name: &str| {
        browser.open_chat();
        browser
            .evaluate(&format!("document.querySelector('#name').value = {name:?}; rename.requestSubmit()"));
        browser.wait_for("#players", name);
    };
    rename(&mut browser, "Ada");
    browser.open_tab(&proxy.url("/boards/main"));
    rename(&mut browser, "Lovelace");
    browser.close_tab();
    proxy.cut();
    browser.wait_for("#connection", "Reconnecting");
    proxy.mend();
    browser.wait_for("#connection", "Connected");
    let players = friend.ok(json!({"type": "players"}))["players"].to_string();
    assert!(players.contains("Lovelace") && !players.contains("Ada"), "{players}");
}

#[test]
#[ignore = "needs a browser"]
fn the_others_see_a_large_draft_and_none_of_a_guest_who_has_gone() {
    let server = TestServer::start(&["--size", "600x600"]);
    let mut friend = server.join_at("/ws?presence=true");
    let (url, mut watcher) = (server.url("/boards/main"), Browser::desktop(&server.url("/boards/main")));
    let place = fitted(&mut watcher, 600.0, 600.0)(20, 300);
    let mut browser = Browser::desktop(&url);
    browser.wait_for("#counts", "Generation");
    browser.open_tab(&url);
    let at = fitted(&mut browser, 600.0, 600.0);
    browser.mouse("mousePressed", "left", at(20, 20));
    for (x, y) in [(120, 580), (220, 20), (320, 580), (420, 20), (520, 580)] {
        browser.mouse("mouseMoved", "left", at(x, y));
    }
    let outlined = friend.take(|event| event["cursors"].to_string().contains(r#""w":50"#)).unwrap();
    assert!(!outlined.to_string().contains("pattern"), "{outlined}");
    let is_outlined = |watcher: &mut Browser| {
        (-2..=2).any(|dx| watcher.pixel([place[0] + f64::from(dx), place[1]]) != DEAD)
    };
    eventually("the outline shows", || is_outlined(&mut watcher).then_some(()));

    // The same player stays, in the first tab.
    browser.close_tab();
    eventually("the outline goes", || (!is_outlined(&mut watcher)).then_some(()));
    watcher.wait_for("#people-toggle", "3");
    browser.evaluate("home.click()");
    watcher.wait_for("#people-toggle", "2");
    browser.wait_for("#boards", "main");
    browser.evaluate("history.back()");
    watcher.wait_for("#people-toggle", "3");
}

#[test]
#[ignore = "needs a browser"]
fn a_guest_is_offered_no_board_and_no_link_that_would_not_work() {
    let server = TestServer::start(&["--guest-listen", "127.0.0.1:0"]);
    let (guests, token) = (server.guests.unwrap(), server.create("class", json!({})));
    server.create("lesson", json!({"shared": true}));
    let mut browser = Browser::phone(&format!("http://{guests}/"));
    browser.wait_for("#boards", "lesson");
    assert!(!browser.text("#boards").contains("main"));
    assert_eq!(browser.evaluate("document.querySelector('#making').hidden"), true);

    let mut browser = Browser::desktop(&format!("http://{guests}/boards/class?token={token}"));
    browser.wait_for("#settings", "256");
    browser.click("#share");
    browser.wait_for("#no-link", "Make a link");
    assert_eq!(browser.text("#link"), "");
}
