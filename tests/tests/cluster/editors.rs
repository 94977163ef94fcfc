//! The fault test's clients. Each edits one board through one server, and notes all that it is shown and told.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::SocketAddr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use lifeboard_engine::Rng;
use lifeboard_tests::{Client, PATIENCE, eventually};
use serde_json::{Value, json};

use crate::setup::flip;

pub const SIDE: i64 = 1_024;
/// A pace, and no wait for anything. It is short, so that most faults find some edit under way.
const PAUSE_BETWEEN_EDITS: Duration = Duration::from_millis(3);

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Fate {
    Acknowledged,
    Refused,
    /// It had no `once`, and its connection or its board's owner was lost.
    Unknown,
}

/// What the editors of one board have seen.
#[derive(Default)]
pub struct Witness {
    /// A hash of the board at each `seq` that anyone was shown.
    pub moments: Mutex<HashMap<u64, u64>>,
    /// Each edit flips a cell of its own.
    pub edits: Mutex<Vec<([i64; 2], Fate)>>,
    last_edit: AtomicU64,
}

pub struct Editor<'a> {
    pub board: &'static str,
    pub address: SocketAddr,
    pub encoding: &'static str,
    pub witness: &'a Witness,
    pub acks: AtomicU64,
    pub connections: AtomicU64,
}

fn hash_of(client: &Client) -> u64 {
    let (board, mut hasher) = (client.replica.board(), DefaultHasher::new());
    let mut tiles = Vec::from_iter(
        board.tiles().map(|(x, y, tile)| (x, y, tile.rows())).filter(|(.., rows)| **rows != [0; 64]),
    );
    tiles.sort();
    (board.generation(), tiles).hash(&mut hasher);
    hasher.finish()
}

impl Editor<'_> {
    fn connect(&self, key: &str) -> Client {
        let path = format!("/boards/{}/ws?encoding={}&key={key}", self.board, self.encoding);
        let client = eventually("the server lets its editor in", || {
            let mut client = Client::try_open(self.address, &path, &[])?.ok()?;
            client.take(|event| event["type"] == "welcome").map(|_| client)
        });
        self.connections.fetch_add(1, SeqCst);
        client
    }

    /// `None` if the connection closes first.
    fn call(&self, client: &mut Client, command: &Value) -> Option<Value> {
        let id = client.send(command.clone());
        loop {
            let event = client.read()?;
            if client.replica.is_whole() && (event["type"] == "snapshot" || event["type"] == "diff") {
                let hash = hash_of(client);
                let first = *self.witness.moments.lock().unwrap().entry(client.seq()).or_insert(hash);
                assert_eq!(first, hash, "seq {} of {} showed two boards", client.seq(), self.board);
            } else if event["id"] == id {
                client.events.clear();
                return Some(event);
            }
        }
    }

    /// Edits until told to stop. Half of the edits have a `once`, and are sent until they are acknowledged.
    pub fn edit(&self, seed: u64, is_over: &AtomicBool) -> Client {
        let (mut rng, mut client) = (Rng::new(seed), self.connect(""));
        let key = client.key();
        // A player who was never stored would come back as another, whose `once` is not the same.
        assert_eq!(self.call(&mut client, &json!({"type": "resume"})).unwrap()["type"], "ack");
        while !is_over.load(SeqCst) {
            let number = self.witness.last_edit.fetch_add(1, SeqCst) as i64;
            let (cell, has_once) = ([number % SIDE, number / SIDE], rng.chance(0.5));
            let mut command = flip(cell);
            if has_once {
                command["once"] = number.to_string().into();
            }
            let started = Instant::now();
            let fate = loop {
                assert!(started.elapsed() < PATIENCE, "an edit was never acknowledged");
                std::thread::sleep(PAUSE_BETWEEN_EDITS);
                let fate = match self.call(&mut client, &command) {
                    Some(reply) if reply["type"] == "ack" => break Fate::Acknowledged,
                    Some(reply) if reply["code"] == "in_doubt" => Fate::Unknown,
                    Some(reply) if reply["code"] == "busy" || reply["code"] == "storage" => Fate::Refused,
                    Some(reply) => panic!("{reply}"),
                    None => {
                        client = self.connect(&key);
                        Fate::Unknown
                    }
                };
                if !has_once {
                    break fate;
                }
            };
            self.acks.fetch_add((fate == Fate::Acknowledged).into(), SeqCst);
            self.witness.edits.lock().unwrap().push((cell, fate));
        }
        client
    }
}
