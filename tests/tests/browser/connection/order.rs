//! Every press counts, in order, however slow the connection.

use std::time::Duration;

use lifeboard_tests::{Proxy, TestServer};

use crate::{Browser, fitted};

#[test]
#[ignore = "needs a browser"]
fn six_undos_take_back_six_strokes_and_space_twice_leaves_it_paused() {
    let server = TestServer::start(&["--size", "30x30", "--rule", "B/S012345678"]);
    let (proxy, mut friend) = (Proxy::to(server.address), server.join_at("/ws?presence=true"));
    let mut browser = Browser::desktop(&proxy.url("/boards/main"));
    let at = fitted(&mut browser, 30.0, 30.0);
    proxy.throttle(1e8, Duration::from_millis(300));
    (0..7).for_each(|x| browser.drag("left", at(2 * x, 25), at(2 * x, 25)));
    (0..6).for_each(|_| browser.press_with(&["Control"], "z"));
    friend.until(|replica| replica.board().seq() == 13);
    assert_eq!(friend.cells(), [[0, 25]]);

    (0..2).for_each(|_| browser.press(" "));
    friend.take(|event| event["command"] == "pause").unwrap();
    friend.sync();
    assert!(!friend.replica.settings().running);
}

#[test]
#[ignore = "needs a browser"]
fn strokes_wait_behind_drafts_that_are_held() {
    for (answer, expected) in
        [("#held .primary", &[[3, 20], [9, 25]][..]), ("#held button + button", &[[9, 25]])]
    {
        let server = TestServer::start(&["--size", "30x30"]);
        let (proxy, mut friend) = (Proxy::to(server.address), server.join());
        let mut browser = Browser::desktop(&proxy.url("/boards/main"));
        let at = fitted(&mut browser, 30.0, 30.0);
        proxy.cut();
        browser.wait_for("#connection", "Reconnecting");
        browser.drag("left", at(1, 20), at(3, 20));
        browser.evaluate("Date.now = (now => () => now() + 61_000)(Date.now); 0");
        proxy.mend();
        browser.wait_for("#held:not([hidden])", "Send your 1 draft?");
        browser.drag("right", at(1, 20), at(2, 20));
        browser.drag("left", at(9, 25), at(9, 25));
        assert_eq!(browser.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))"), true);
        browser.click(answer);
        friend.until(|replica| replica.board().is_alive(9, 25));
        assert_eq!(friend.cells(), expected);
    }
}
