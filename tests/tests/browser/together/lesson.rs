//! A whole lesson: a host's window, a guest's window, and a vandal in a browser.

use lifeboard_tests::desktop::{Desktop, MIDNIGHT};
use lifeboard_tests::{Client, TestServer, eventually};
use serde_json::{Value, json};

use crate::Browser;
use crate::fitted;

/// The colour of the icon on a message about lost work.
const WARNING: [u8; 3] = [0xff, 0xc2, 0x4d];
/// That of a dialog's main button, once it can be pressed.
const PRIMARY: [u8; 3] = [0x25, 0x72, 0xcc];

fn click(desktop: &Desktop, [x, y]: [usize; 2]) {
    desktop.xdotool(&["mousemove", &x.to_string(), &y.to_string(), "sleep", "0.2", "click", "1"]);
}

/// Waits for `act` to draw something at a place, since a click that comes sooner finds nothing there.
fn bring_up(desktop: &Desktop, [x, y]: [usize; 2], act: impl FnOnce()) {
    let look = || {
        let screen = desktop.screenshot();
        Vec::from_iter((x - 8..x + 8).map(|x| screen.pixel(x, y)))
    };
    let before = look();
    act();
    eventually("it is drawn", || (look() != before).then_some(()));
}

fn until_done(observer: &mut Client, command: &str) -> Value {
    observer.take(|event| event["command"] == command).unwrap()
}

#[test]
#[ignore = "needs a browser, Xvfb and xdotool"]
fn a_lesson_survives_a_vandal() {
    let server = TestServer::start(&["--size", "32x32"]);
    let as_admin = |command: Value| {
        let route = format!("/boards/main/command?token={}", TestServer::ADMIN);
        server.request("POST", &route, &[], command.to_string()).json()
    };
    as_admin(json!({"type": "configure", "access": "private"}));
    let link = |role: &str| {
        let ack = as_admin(json!({"type": "invite", "role": role, "uses": 1}));
        server.url(&format!("/boards/main?token={}", ack["token"].as_str().unwrap()))
    };
    let host = Desktop::joining(server.url(&format!("?token={}", TestServer::ADMIN)), "Ms Ibe", 32);
    let mut ada = Desktop::joining(link("painter"), "Ada", 32);
    let mut eve = Browser::desktop(&link("editor"));
    let at = fitted(&mut eve, 32.0, 32.0);
    let mut observer = server.join_at(&format!("/ws?presence=true&token={}", TestServer::ADMIN));
    observer.take(|event| event["count"] == 4);

    // The host gives Ada a plot, and names the start.
    host.press("s");
    host.drag(1, &[[2, 8], [12, 18]]);
    host.press("ctrl+l Tab space Tab Tab Return");
    let locks = observer.event("locks")["locks"].take();
    assert_eq!(locks, json!([{"id": 1, "areas": [{"x": 2, "y": 8, "w": 11, "h": 11}], "players": [2]}]));
    host.press("shift+b");
    host.enter("Start of lesson 2");
    until_done(&mut observer, "name_moment");

    // Ada draws inside and outside it.
    ada.drag(1, &[[10, 15], [16, 15]]);
    let drawing = Vec::from_iter((10..=16).map(|x| [x, 15]));
    observer.until(|replica| replica.board().cells() == drawing);

    // Eve rubs out all that she can, and Ada puts it back with a click.
    eve.wait_for("#counts", "7 cells");
    eve.drag("right", at(0, 15), at(31, 15));
    eve.wait_for("#advice", "locked");
    observer.until(|replica| replica.board().cells() == drawing[..3]);
    let lowest_message = [200, 498, 800, 522];
    let [left, _, _, bottom] = eventually("Ada is told", || {
        ada.screenshot().extent_within(lowest_message, |pixel| {
            pixel.iter().zip(WARNING).all(|(seen, own)| seen.abs_diff(own) < 16)
        })
    });
    click(&ada, [left + 30, bottom + 26]);
    observer.until(|replica| replica.board().cells() == drawing);

    // She takes the host's name, scribbles, and changes the rule. Her resize would cut into the plot.
    eve.click("#people-toggle");
    eve.evaluate("document.querySelector('#name').value = 'Ms Ibe'");
    eve.click("#rename button");
    assert_eq!(until_done(&mut observer, "rename")["text"], "is now called Ms Ibe #3");
    let at = fitted(&mut eve, 32.0, 32.0);
    eve.drag("left", at(0, 28), at(31, 28));
    let key = eve.evaluate("localStorage['lifeboard 1 key /boards/main']");
    let route = format!("/boards/main/command?key={}", key.as_str().unwrap());
    let statuses =
        [json!({"rule": "B2/S23"}), json!({"width": 8}), json!({"height": 30})].map(|mut change| {
            change["type"] = "configure".into();
            server.request("POST", &route, &[], change.to_string()).status
        });
    assert_eq!(statuses, [200, 403, 200]);
    observer.until(|replica| replica.board().population() == 39 && replica.settings().height == 30);

    // The host stops everyone, and reverts her once the preview is there.
    host.leave_board();
    host.press("shift+w");
    eve.wait_for("#connection", "Viewer");
    eve.press(" ");
    eve.wait_for("#advice", "You can only watch this board for now");
    let (menu, revert) = ([763, 238], [650, 308]);
    bring_up(&host, menu, || host.press("u"));
    bring_up(&host, revert, || click(&host, menu));
    click(&host, revert);
    eventually("Revert can be pressed", || {
        host.screenshot().extent_within([400, 400, 620, 575], |pixel| pixel == PRIMARY)
    });
    host.press("Return");
    until_done(&mut observer, "revert");
    assert_eq!(observer.synced_cells(), drawing);
    assert_eq!((&*observer.replica.settings().rule, observer.replica.settings().height), ("B3/S23", 32));

    // She brings everyone to a close view, and lets them draw again.
    host.leave_board();
    host.press("bracketright bracketright shift+q");
    let view = observer.event("bring")["area"].take();
    eve.wait_for("#following", "Following Ms Ibe");
    let has_it = |cursor: &Value| cursor["player"] == 2 && cursor["view"] == view;
    observer.take(|event| event["cursors"].as_array().is_some_and(|cursors| cursors.iter().any(has_it)));
    host.press("shift+w");
    eve.wait_for("#advice", "You are an editor now");
    ada.leave_board();
    ada.press("f");
    ada.find_board(32, MIDNIGHT);
    ada.drag(1, &[[4, 16]]);
    observer.until(|replica| replica.board().is_alive(4, 16));
}
