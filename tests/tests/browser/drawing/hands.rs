//! Mouse, fingers and keys: only what the player meant reaches the board.

use lifeboard_tests::TestServer;
use serde_json::json;

use crate::Browser;
use crate::fitted;

fn row(from: i64, to: i64, y: i64) -> Vec<[i64; 2]> {
    (from..=to).map(|x| [x, y]).collect()
}

#[test]
#[ignore = "needs a browser"]
fn a_tap_straight_after_a_flick_acts() {
    let server = TestServer::start(&["--size", "30x30"]);
    let (mut browser, mut friend) = (Browser::phone(&server.url("/boards/main")), server.join());
    let at = fitted(&mut browser, 30.0, 30.0);
    browser
        .evaluate("addEventListener('touchmove', event => window.wasCancelled = event.defaultPrevented); 0");
    let pan = browser.middle("#pan");
    for x in (2..=26).step_by(6) {
        browser.touch(&[at(x, 15)]);
    }
    browser.touch(&[]);
    browser.touch(&[pan]);
    browser.touch(&[]);
    browser.wait_until("pan.ariaPressed === 'true' && wasCancelled");
    friend.until(|replica| replica.board().cells() == row(2, 26, 15));
}

#[test]
#[ignore = "needs a browser"]
fn a_second_finger_that_brushes_the_screen_leaves_a_long_stroke_alone() {
    let server = TestServer::start(&["--size", "30x30"]);
    let (mut browser, mut friend) = (Browser::phone(&server.url("/boards/main")), server.join());
    let at = fitted(&mut browser, 30.0, 30.0);
    for fingers in [&[at(2, 5)][..], &[at(12, 5)], &[at(12, 5), at(25, 25)], &[at(12, 5)], &[at(20, 5)], &[]]
    {
        browser.touch(fingers);
    }
    friend.until(|replica| replica.board().population() > 0);
    assert_eq!(friend.cells(), row(2, 20, 5));
}

#[test]
#[ignore = "needs a browser"]
fn the_back_button_and_a_click_on_the_endings_banner_paint_nothing() {
    let server = TestServer::start(&["--size", "30x30"]);
    let (mut browser, mut friend) = (Browser::desktop(&server.url("/boards/main")), server.join());
    let at = fitted(&mut browser, 30.0, 30.0);
    friend.step(2);
    browser.wait_for("#ending", "The board is empty");
    browser.click("#ending");
    browser.wait_until("ending.hidden");
    // The page is to stay, so that a stroke can follow.
    browser.evaluate("addEventListener('mouseup', event => event.button > 2 && event.preventDefault()); 0");
    for button in ["back", "forward"] {
        browser.drag(button, at(5, 5), at(5, 5));
    }
    browser.drag("left", at(9, 9), at(9, 9));
    friend.until(|replica| replica.board().is_alive(9, 9));
    assert_eq!(friend.cells(), [[9, 9]]);
}

#[test]
#[ignore = "needs a browser"]
fn a_board_that_moves_under_a_stroke_adds_no_line_and_esc_cancels_one() {
    let server = TestServer::start(&["--size", "30x30"]);
    let (mut browser, mut friend) = (Browser::desktop(&server.url("/boards/main")), server.join());
    let at = fitted(&mut browser, 30.0, 30.0);
    browser.mouse("mousePressed", "left", at(3, 3));
    browser.mouse("mouseMoved", "left", at(9, 3));
    browser.press("Escape");
    browser.mouse("mouseMoved", "left", at(9, 9));
    browser.mouse("mouseReleased", "left", at(9, 9));

    browser.mouse("mousePressed", "left", at(20, 20));
    browser.mouse("mouseMoved", "left", at(22, 20));
    friend.ok(json!({"type": "configure", "width": 210, "height": 210}));
    browser.wait_for("#settings", "210×210");
    let [x, y] = at(22, 20);
    browser.mouse("mouseMoved", "left", [x + 1.0, y]);
    browser.mouse("mouseReleased", "left", [x + 1.0, y]);
    friend.until(|replica| replica.board().population() > 0);
    assert!(
        friend.cells().starts_with(&row(20, 22, 20)) && friend.cells().len() <= 5,
        "{:?}",
        friend.cells()
    );

    friend.ok(json!({"type": "clear"}));
    (0..3).for_each(|_| browser.wheel(at(3, 3), -360.0));
    browser.mouse("mousePressed", "left", at(25, 25));
    browser.press("f");
    browser.wait_until("fit.ariaPressed === 'false'");
    browser.mouse("mouseMoved", "left", [at(25, 25)[0] + 1.0, at(25, 25)[1]]);
    browser.mouse("mouseReleased", "left", at(25, 25));
    friend.until(|replica| replica.board().population() > 0);
    assert!(friend.cells().len() <= 3, "{:?}", friend.cells());
}

#[test]
#[ignore = "needs a browser"]
fn the_keyboard_alone_draws_and_a_russian_layout_undoes() {
    let server = TestServer::start(&["--size", "30x30"]);
    let (mut browser, mut friend) = (Browser::desktop(&server.url("/boards/main")), server.join());
    browser.wait_for("#counts", "Generation");
    let mut tab_to = |id: &str| {
        let is_there = format!("document.activeElement.id === {id:?}");
        assert!(
            (0..20).any(|_| (browser.press("Tab"), browser.evaluate(&is_there)).1 == true),
            "Tab never reaches {id}"
        );
        browser.evaluate("(style => style.outlineStyle === 'solid' && style.outlineColor !== style.backgroundColor)(getComputedStyle(document.activeElement))")
    };
    assert_eq!(tab_to("run"), true, "the focus cannot be seen");
    tab_to("board");
    browser.wait_for("#caret-keys", "Enter draws");
    browser.press("Enter");
    browser.press("ArrowDown");
    browser.press_with(&["Shift"], "ArrowRight");
    friend.until(|replica| replica.board().cells() == [[15, 15], [15, 16], [16, 16]]);

    browser.evaluate("board.dispatchEvent(new KeyboardEvent('keydown', {key: 'я', code: 'KeyZ', ctrlKey: true, bubbles: true}))");
    friend.until(|replica| replica.board().cells() == [[15, 15]]);
    assert_eq!(friend.replica.board().generation(), 0);
}
