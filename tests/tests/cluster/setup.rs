//! Servers on a database and a NATS of their own.

use lifeboard_tests::services::{Listening, Service};
use lifeboard_tests::{Client, TestServer, eventually, send_signal};
use serde_json::{Value, json};

pub struct Cluster {
    /// The first has `main`, until a test moves it.
    pub servers: Vec<TestServer>,
    pub postgres: Service,
    pub nats: Service,
}

impl Cluster {
    pub fn of(count: usize) -> Self {
        let (postgres, nats) = (Service::postgres(Listening::Loopback), Service::nats(Listening::Loopback));
        let mut cluster = Self { servers: Vec::new(), postgres, nats };
        for _ in 0..count {
            cluster.add(&cluster.nats.url());
            cluster.servers[0].join().sync();
        }
        cluster
    }

    /// Starts another server, which reaches NATS at this URL.
    pub fn add(&mut self, nats: &str) {
        self.add_with(&["--nats", nats]);
    }

    pub fn add_with(&mut self, flags: &[&str]) {
        let usual = ["--database", &self.postgres.url(), "--unload-after", "600"];
        self.servers.push(TestServer::start_stored(&[&usual, flags].concat()));
    }
}

pub fn owns(server: &TestServer, board: &str) -> bool {
    server.metric("owned", board) == 1.0
}

/// Returns once every thread has stopped. On a busy machine some run on for a while after the signal.
pub fn freeze(server: &TestServer) {
    send_signal(server.pid(), "STOP");
    eventually("the server is frozen", || {
        let threads = std::fs::read_dir(format!("/proc/{}/task", server.pid())).unwrap().flatten();
        let mut states =
            threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("stat")).ok());
        states.all(|state| state.contains(") T ")).then_some(())
    });
}

pub fn health(server: &TestServer) -> (u16, Value) {
    let reply = server.get("/healthz");
    (reply.status, reply.json()["status"].clone())
}

/// Flips one cell, so that doing it twice shows.
pub fn flip([x, y]: [i64; 2]) -> Value {
    json!({"type": "place", "pattern": "o!", "x": x, "y": y, "mode": "xor"})
}

/// Sends a command with a `once` until it is acknowledged, as a careful script would.
pub fn insist(client: &mut Client, mut command: Value, once: &str) -> Value {
    command["once"] = once.into();
    eventually("the command is acknowledged", || {
        Some(client.call(command.clone())).filter(|reply| reply["type"] == "ack")
    })
}
