//! Saving, opening, and the slider through the past.

use lifeboard_tests::{TestServer, eventually};
use serde_json::json;

use crate::{Browser, fitted, wait_until_lit};

/// Presses a choice in Save, and gives the file's name and bytes.
pub(super) fn saved(browser: &mut Browser, ending: &str) -> (String, Vec<u8>) {
    browser.evaluate(
        "window.kept = {}; HTMLAnchorElement.prototype.click = function () { kept.name = this.download; };
         URL.createObjectURL = blob => void blob.arrayBuffer().then(bytes => kept.bytes = [...new Uint8Array(bytes)]); 0",
    );
    browser.tap("#more");
    browser.tap("#open-save");
    browser.picture("save");
    browser.tap(&format!("[data-ending={ending}]"));
    eventually("the file is saved", || {
        serde_json::from_value(browser.evaluate("[kept.name, kept.bytes]")).ok()
    })
}

pub(super) fn pick_file(browser: &mut Browser, name: &str, bytes: &[u8]) {
    browser.evaluate(&format!(
        "Object.defineProperty(file, 'files', {{ configurable: true, value: [new File([new Uint8Array({bytes:?})], {name:?})] }})
             .dispatchEvent(new Event('change'))"
    ));
}

#[test]
#[ignore = "needs a browser"]
fn the_slider_shows_the_past_in_private_and_that_moment_can_be_saved_or_rewound_to() {
    let server = TestServer::start(&["--size", "30x30"]);
    let mut friend = server.join();
    friend.paint(&[[4, 25], [5, 25], [6, 25]]);
    friend.step(9);
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_for("#counts", "Generation 9");
    browser.tap("#more");
    browser.tap("#open-past");
    browser.wait_for("#past", "Only you see it");
    let at = fitted(&mut browser, 30.0, 30.0);
    browser.fill("#when", "4");
    browser.wait_for("#counts", "Generation 3");
    browser.tap("#earlier");
    browser.wait_for("#counts", "Generation 2");
    wait_until_lit(&mut browser, at(4, 25), true);
    assert_eq!(friend.sync()["generation"], 9);

    assert_eq!(
        saved(&mut browser, "rle"),
        ("main.rle".into(), server.get("/boards/main/pattern?seq=3").body)
    );
    assert_eq!(saved(&mut browser, "png").1, server.get("/boards/main/image.png?seq=3").body);
    browser.tap("#rewind");
    browser.tap("#question .primary");
    friend.until(|replica| replica.board().generation() == 2);
    browser.wait_until("past.hidden");
}

#[test]
#[ignore = "needs a browser"]
fn a_file_opens_for_everyone_or_as_a_board_of_its_own_and_a_bad_one_says_why() {
    let server = TestServer::start(&["--size", "30x30"]);
    let mut friend = server.join();
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    browser.wait_for("#counts", "Generation");
    pick_file(&mut browser, "cut.rle", b"x = 9, y = 9\n3o$2");
    browser.tap("#question .primary");
    browser.wait_for("#warning", "“cut.rle” cannot be opened");
    assert_eq!(
        server.get(&format!("/boards?token={}", TestServer::ADMIN)).json()["boards"]
            .as_array()
            .unwrap()
            .len(),
        1
    );

    let utf16 = Vec::from_iter("\u{feff}x = 3, y = 1\r\n3o!".encode_utf16().flat_map(u16::to_le_bytes));
    pick_file(&mut browser, "blinker.rle", &utf16);
    browser.tap("#question button + button");
    friend.until(|replica| replica.board().population() == 3);
    browser.tap("#undo");
    friend.until(|replica| replica.board().population() == 0);

    pick_file(
        &mut browser,
        "Still.rule",
        b"@RULE Still\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,1,1,1,1,1\n",
    );
    browser.tap("#question .primary");
    friend.until(|replica| replica.settings().rule == "Still");

    pick_file(&mut browser, "Блок.cells", b"OO\nOO\n");
    browser.tap("#question .primary");
    browser.wait_for("#title", "Блок");
    browser.wait_for("#counts", "4 cells");
    browser.tap("#step");
    browser.wait_for("#counts", "Generation 1");
    let (name, archive) = saved(&mut browser, "lifeboard");
    browser.go(&server.url("/boards/main"));
    browser.wait_for("#counts", "0 cells");
    pick_file(&mut browser, &name, &archive);
    browser.tap("#question .primary");
    browser.wait_for("#counts", "Generation 1");
    assert_eq!(
        browser.evaluate("[document.title, document.body.dataset.role]"),
        json!(["Блок · Lifeboard", "host"])
    );
}
