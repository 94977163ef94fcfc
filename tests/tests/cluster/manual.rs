//! The commands on the manual's page, run as they stand.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use lifeboard_tests::services::unprivileged;
use lifeboard_tests::{Client, Computer, eventually, program};

use crate::setup::{flip, insist};

const PAGE: &str = include_str!("../../../docs/cluster.md");

fn block_after(words: &str) -> &'static str {
    PAGE.split_once(words).unwrap().1.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0
}

fn run() {
    let home = tempfile::tempdir().unwrap();
    fs::copy(program("server-under-test"), home.path().join("lifeboard-server")).unwrap();
    let [start, restart, stop] =
        ["## Three servers on one machine", "To restart one", "To stop everything"].map(block_after);
    // At the end of its input, which comes even if the test fails, it stops everything.
    let script = format!(
        "PATH=$PWD:/usr/bin:/bin\n{start}echo READY\nread -r && {{\n{restart}echo READY\nread -r\n}}\n{stop}wait"
    );
    let mut shell = unprivileged("bash", home.path());
    let mut shell = shell.args(["-c", &script]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut lines) =
        (shell.stdin.take().unwrap(), BufReader::new(shell.stdout.take().unwrap()).lines());
    let mut await_ready = || assert!(lines.any(|line| line.unwrap() == "READY"));
    await_ready();

    let join = || {
        let open = || Client::try_open("127.0.0.1:7878".parse().unwrap(), "/ws", &[])?.ok();
        eventually("nginx lets a player in", open)
    };
    let log_of =
        |port: u16| fs::read_to_string(home.path().join(format!("service/{port}.log"))).unwrap_or_default();
    let is_up = |port| log_of(port).matches("listening on").count();
    eventually("all three are up", || ([7881, 7882, 7883].map(is_up) == [1; 3]).then_some(()));
    let mut players = [0, 1, 2].map(|_| join());
    for (x, player) in (0..).zip(&mut players) {
        player.ok(flip([x, 0]));
    }
    assert!(players.iter_mut().all(|player| player.synced_cells() == [[0, 0], [1, 0], [2, 0]]));

    writeln!(input).unwrap();
    await_ready();
    eventually("it is up again", || (is_up(7881) == 2).then_some(()));
    // Only the restarted server's player is sent away, so each was on another server.
    let sync = |player: &mut Client| {
        let id = player.send(serde_json::json!({"type": "sync"}));
        player.reply(id)
    };
    assert_eq!(players.iter_mut().filter_map(sync).count(), 2);
    let mut newcomer = join();
    insist(&mut newcomer, flip([3, 0]), "a");
    assert_eq!(newcomer.cells().len(), 4);

    drop(input);
    assert!(shell.wait().unwrap().success());
    let is_closed = |port: &u16| std::net::TcpStream::connect(("127.0.0.1", *port)).is_err();
    eventually("all has stopped", || {
        [7878, 7881, 7882, 7883, 4333, 5544].iter().all(is_closed).then_some(())
    });
}

#[test]
#[ignore = "needs PostgreSQL, NATS, nginx and root"]
fn the_pages_commands_start_a_service_restart_a_server_and_stop() {
    Computer::enclose(run);
}
