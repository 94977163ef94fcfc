//! The desktop app: preparing a frame, and doing nothing.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use lifeboard_tests::TestServer;
use lifeboard_tests::desktop::Desktop;
use serde_json::json;

use crate::process::cpu_seconds;

const SETTLING: Duration = Duration::from_secs(10);
const LEFT_ALONE: Duration = Duration::from_secs(10);

pub fn all() {
    // The drawing code is private to the client, so its measurement lives there.
    let arguments = "test --quiet --release --workspace --lib frame_preparation -- --ignored --nocapture";
    let output = Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter(|line| line.starts_with(['1', 'p', ' ']))
        .for_each(|line| println!("{line}"));

    let server = TestServer::start(&[]);
    let desktop = Desktop::joining(server.address, "Ada", 256);
    server.join().ok(json!({"type": "randomize"}));
    sleep(SETTLING);
    let pid = desktop.app.as_ref().unwrap().0.id();
    let before = cpu_seconds(pid);
    sleep(LEFT_ALONE);
    let used = cpu_seconds(pid) - before;
    println!("left alone on a paused board: {:.0} ms of CPU in {} s", used * 1e3, LEFT_ALONE.as_secs());
}
