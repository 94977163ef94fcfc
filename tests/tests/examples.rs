//! The manual's example programs, against a real server.

#[path = "../../protocol/examples/bot.rs"]
#[expect(dead_code, reason = "its main only reads the address")]
mod bot;

use std::process::Command;

use lifeboard_tests::TestServer;
use serde_json::json;

#[test]
fn the_rust_bot_plants_an_acorn_when_the_run_ends() {
    let server = TestServer::start(&[]);
    let token = server.create("garden", json!({}));
    let mut player = server.join_at("/boards/garden/ws");
    let address = format!("ws://{}/boards/garden/ws", server.address);
    let bot = std::thread::spawn(move || bot::tend(&address).map_err(|error| error.to_string()));

    player.paint(&[[5, 5]]);
    player.step(1);
    player.until(|replica| replica.board().population() == 7);
    assert_eq!(player.cells()[0], [126, 127]);

    server.request("DELETE", &format!("/boards/garden?token={token}"), &[], "");
    assert_eq!(bot.join().unwrap(), Ok(()));
}

#[test]
#[ignore = "needs Python with the websockets package"]
fn the_python_example_mirrors_a_gun() {
    let server = TestServer::start(&[]);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/examples/gun.py");
    let output =
        Command::new("python3").args([script, &format!("ws://{}/ws", server.address)]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let expected = "generation 30: 41 cells\ngeneration 60: 46 cells\ngeneration 90: 51 cells\ngeneration 120: 56 cells\n";
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
    assert_eq!(server.join().cells().len(), 56);
}
