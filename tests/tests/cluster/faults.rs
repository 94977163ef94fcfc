//! Three servers, each on a computer of its own, under seeded faults. `FAULT_ROUNDS` and `FAULT_SEED` change the run.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use lifeboard_engine::Rng;
use lifeboard_tests::computer::ip;
use lifeboard_tests::services::{Listening, Service};
use lifeboard_tests::{Client, Computer, TestServer, eventually, send_signal};
use serde_json::json;

use crate::editors::{Editor, Fate, SIDE, Witness};
use crate::setup::{insist, owns};

/// On the first, cells neither die nor are born, so each edit stays to be counted. The second is a soup.
const BOARDS: [&str; 2] = ["tally", "soup"];
/// Each server has a link of its own to each of these, which are all on the test's computer.
const LINKS: [&str; 3] = ["clients", "postgres", "nats"];

#[derive(Clone, Copy, Debug)]
enum Fault {
    Kill,
    Terminate,
    Freeze,
    CrashPostgres,
    CrashNats,
    Cut(&'static [&'static str]),
}

const FAULTS: [Fault; 8] = [
    Fault::Kill,
    Fault::Terminate,
    Fault::Freeze,
    Fault::CrashPostgres,
    Fault::CrashNats,
    Fault::Cut(&["postgres"]),
    Fault::Cut(&["nats"]),
    Fault::Cut(&["postgres", "nats"]),
];

struct Network {
    servers: Vec<TestServer>,
    /// How often each has been started.
    starts: [u64; 3],
    postgres: Service,
    nats: Service,
    _computers: [Computer; 3],
}

impl Network {
    fn make() -> Self {
        let computers = [0, 1, 2].map(|_| Computer::make());
        let (postgres, nats) =
            (Service::postgres(Listening::Everywhere), Service::nats(Listening::Everywhere));
        let start = |(index, computer): (usize, &Computer)| {
            for (subnet, link) in LINKS.into_iter().enumerate() {
                ip(&format!("link add {link}{index} type veth peer name {link} netns {}", computer.name));
                ip(&format!("address add 10.{index}.{subnet}.1/24 dev {link}{index}"));
                ip(&format!("link set {link}{index} up"));
                computer.ip(&format!("address add 10.{index}.{subnet}.2/24 dev {link}"));
                computer.ip(&format!("link set {link} up"));
            }
            let database = postgres.url_at(&format!("10.{index}.1.1:{}", postgres.port));
            let bus = nats.url_at(&format!("10.{index}.2.1:{}", nats.port));
            TestServer::start_on(
                computer,
                &format!("10.{index}.0.2:7878"),
                &["--database", &database, "--nats", &bus],
            )
        };
        Self {
            servers: computers.iter().enumerate().map(start).collect(),
            starts: [1; 3],
            postgres,
            nats,
            _computers: computers,
        }
    }

    fn cause(&mut self, fault: Fault, target: usize) {
        match fault {
            Fault::Kill => self.servers[target].kill(),
            Fault::Terminate => assert!(self.servers[target].signal("TERM").success()),
            Fault::Freeze => send_signal(self.servers[target].pid(), "STOP"),
            Fault::CrashPostgres => self.postgres.crash(),
            Fault::CrashNats => self.nats.crash(),
            Fault::Cut(links) => set_links(links, target, "down"),
        }
    }

    fn mend(&mut self, fault: Fault, target: usize) {
        match fault {
            Fault::Kill | Fault::Terminate => {
                self.servers[target].restart();
                self.starts[target] += 1;
            }
            Fault::Freeze => send_signal(self.servers[target].pid(), "CONT"),
            Fault::CrashPostgres => self.postgres.start(),
            Fault::CrashNats => self.nats.start(),
            Fault::Cut(links) => set_links(links, target, "up"),
        }
    }

    /// One fault, or now and then two at once. The first rounds try each kind on an owner, for longer than a lease.
    fn play_round(&mut self, round: usize, rng: &mut Rng) {
        let owner = (0..3).find(|index| owns(&self.servers[*index], BOARDS[round % 2]));
        let is_first = round < FAULTS.len();
        let target = owner.filter(|_| is_first || rng.chance(0.5)).unwrap_or(rng.below(3) as usize);
        let mut faults = vec![(FAULTS[if is_first { round } else { rng.below(8) as usize }], target)];
        if !is_first && rng.chance(0.25) {
            // These are mended last, since a server does not start without both services.
            faults.push((
                [Fault::Kill, Fault::Terminate, Fault::Freeze][rng.below(3) as usize],
                (target + 1) % 3,
            ));
        }
        let length = Duration::from_millis(if is_first { 4_000 } else { rng.below(5_000) });
        eprintln!("round {round}: {faults:?} for {length:?}");
        for (fault, target) in &faults {
            self.cause(*fault, *target);
        }
        // This is the fault's length, not a wait for anything.
        std::thread::sleep(length);
        for (fault, target) in &faults {
            self.mend(*fault, *target);
        }
    }
}

fn set_links(links: &[&str], server: usize, state: &str) {
    for link in links {
        ip(&format!("link set {link}{server} {state}"));
    }
}

fn await_acks(editors: &[Editor<'_>]) {
    let before = Vec::from_iter(editors.iter().map(|editor| editor.acks.load(SeqCst)));
    let has_acks = |(editor, before): (&Editor<'_>, &u64)| editor.acks.load(SeqCst) >= before + 2;
    eventually("every editor's edits are taken again", || {
        editors.iter().zip(&before).all(has_acks).then_some(())
    });
}

/// Ends the editors even if the test fails.
struct Over<'a>(&'a AtomicBool);

impl Drop for Over<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn check_tally(witness: &Witness, stored: &Client) {
    let (edits, board) = (witness.edits.lock().unwrap(), stored.replica.board());
    let is_alive = |[x, y]: &[i64; 2]| board.is_alive(*x, *y);
    for (cell, fate) in edits.iter().filter(|(_, fate)| *fate != Fate::Unknown) {
        assert_eq!(is_alive(cell), *fate == Fate::Acknowledged, "{cell:?} was {fate:?}");
    }
    assert_eq!(edits.iter().filter(|(cell, _)| is_alive(cell)).count() as u64, board.population());
    let count = |wanted| edits.iter().filter(|(_, fate)| *fate == wanted).count();
    eprintln!("{:?}", [Fate::Acknowledged, Fate::Refused, Fate::Unknown].map(|fate| (fate, count(fate))));
}

fn run() {
    let (mut network, mut rng) = (Network::make(), Rng::new(setting("FAULT_SEED", 1)));
    let settings = json!({"width": SIDE, "height": SIDE, "rule": "B/S012345678", "on_end": "continue"});
    network.servers[0].create("tally", settings);
    network.servers[0].create("soup", json!({"speed": 20, "sparks": 0.2}));
    let fill = json!({"type": "randomize", "density": 0.3, "seed": 1});
    network.servers[0].join_at("/boards/soup/ws").ok(fill);

    let (witnesses, is_over) = (BOARDS.map(|_| Witness::default()), AtomicBool::new(false));
    let editors = [0, 1, 2, 3, 4, 5].map(|index| Editor {
        board: BOARDS[index / 3],
        address: network.servers[index % 3].address,
        encoding: ["packed", "predicted", "json"][(index + index / 3) % 3],
        witness: &witnesses[index / 3],
        acks: 0.into(),
        connections: 0.into(),
    });
    let mut clients = std::thread::scope(|scope| {
        let (over, is_over) = (Over(&is_over), &is_over);
        let threads = editors.each_ref().map(|editor| {
            let seed = rng.word();
            scope.spawn(move || editor.edit(seed, is_over))
        });
        await_acks(&editors);
        for round in 0..setting("FAULT_ROUNDS", 10) as usize {
            network.play_round(round, &mut rng);
            await_acks(&editors);
        }
        drop(over);
        threads.map(|thread| thread.join().unwrap())
    });
    for (index, editor) in editors.iter().enumerate() {
        assert_eq!(
            editor.connections.load(SeqCst),
            network.starts[index % 3],
            "a server that ran on dropped a client"
        );
        insist(&mut clients[index], json!({"type": "pause"}), "the end");
    }
    for (index, client) in clients.iter_mut().enumerate() {
        insist(client, json!({"type": "sync"}), &format!("the last look of {index}"));
    }

    for server in &mut network.servers {
        server.kill();
    }
    network.servers[0].restart();
    let stored =
        BOARDS.map(|board| network.servers[0].join_at(&format!("/boards/{board}/ws?encoding=packed")));
    for (index, client) in clients.iter().enumerate() {
        assert!(client.cells() == stored[index / 3].cells(), "replica {index} ended wrong");
    }
    check_tally(&witnesses[0], &stored[0]);
    assert!(network.servers.iter().all(|server| !server.log().contains("cannot be relayed")));
    eprintln!(
        "moments seen: {:?}",
        witnesses.each_ref().map(|witness| witness.moments.lock().unwrap().len())
    );
}

#[test]
#[ignore = "needs PostgreSQL, NATS and root"]
fn no_fault_loses_or_repeats_an_edit_or_shows_two_boards_as_one_moment() {
    Computer::enclose(run);
}
