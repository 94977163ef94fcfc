//! The sequencer in the page.

use lifeboard_protocol::{Scale, music};
use lifeboard_tests::{TestServer, eventually};
use serde_json::json;

use crate::{Browser, fitted};

#[test]
#[ignore = "needs a browser"]
fn the_playhead_moves_and_the_windows_sounds_play_once_the_guest_asks() {
    let server = TestServer::start(&["--size", "16x16", "--rule", "B/S012345678"]);
    let mut friend = server.join();
    friend
        .ok(json!({"type": "configure", "sequencer": {"x": 0, "y": 0, "w": 16, "h": 16}, "scale": "dorian"}));
    // A note, a chord with its bass, and the kick.
    friend.paint(&[[2, 3], [2, 11], [2, 15], [1, 0]]);
    let mut browser = Browser::desktop(&server.url("/boards/main"));
    let at = fitted(&mut browser, 16.0, 16.0);
    browser.evaluate(
        "window.played = []; AudioBufferSourceNode.prototype.start = function () {
             played.push([this.buffer.length, Math.round(this.buffer.getChannelData(0)[1000] * 32768)]); }; 0",
    );
    let (lit, unlit) = eventually("the playhead shows", || {
        Some((browser.pixel(at(0, 8)), browser.pixel(at(1, 8)))).filter(|(a, b)| a != b)
    });
    friend.step(1);
    eventually("it moves", || {
        ([browser.pixel(at(0, 8)), browser.pixel(at(1, 8))] == [unlit, lit]).then_some(())
    });
    assert_eq!(browser.evaluate("played"), json!([]));

    browser.tap("#sound button");
    browser.wait_until("sound.textContent === 'Turn sound off'");
    browser.click("#step");
    let kit = music::kit(16, Scale::Dorian);
    let expected = [&kit[3].wave, &kit[11].wave, &kit[15].wave, &kit[11].bass]
        .map(|wave| json!([wave.len(), (wave[1000] * 32_767.0) as i16]));
    browser.wait_until("played.length > 0");
    assert_eq!(browser.evaluate("played"), json!(expected));

    friend.ok(json!({"type": "configure", "speed": 60}));
    friend.ok(json!({"type": "resume"}));
    browser.wait_for("#sound", "Too fast to play");
    friend.ok(json!({"type": "configure", "sequencer": null}));
    browser.wait_until("sound.hidden");
}
