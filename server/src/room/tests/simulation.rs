//! A driver with no threads: its clock, its storage and its clients are all plain values.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifeboard_engine::Rng;
use lifeboard_protocol::http::NewBoard;
use lifeboard_protocol::predicted::{Encoding, MAX_PREDICTION};
use lifeboard_protocol::{Event, Replica, Role};
use serde_json::{Value, json};

use crate::access::{Credentials, Roster};
use crate::budget::Purpose;
use crate::format::{Digest, FORMAT, StoredRows};
use crate::game::BoardLimits;
use crate::game::edit::preset;
use crate::game::saving::{self, Saver, Thoroughness};
use crate::room::Setup;
use crate::room::command::task::{Permit, ReplyTo, Task};
use crate::room::input::{Input, Interests, Join, Loaded, Now, Request, SessionId, Wants};
use crate::room::output::{Class, Delivery, Output, Priority, Write};
use crate::room::pace::cpu_share::CpuShare;
use crate::room::people::chat::Chat;
use crate::room::room::Room;
use crate::room::stats::Stats;
use crate::wire::SentPictures;

/// How long each part of a turn takes. A slice of generations is one.
pub const POLL_TIME: Duration = Duration::from_micros(500);

#[derive(Default)]
pub struct Client {
    pub replica: Replica,
    /// All but frames.
    pub events: Vec<Value>,
    pub frames: usize,
    sent: SentPictures,
}

impl Client {
    fn read(&mut self, message: &[u8]) {
        let header = match message[1] {
            126 => 4,
            127 => 10,
            _ => 2,
        };
        if message[0] & 0xf == 2 {
            self.frames += 1;
            return drop(self.replica.receive_packed(&message[header..]).unwrap());
        }
        let text = std::str::from_utf8(&message[header..]).unwrap();
        match self.replica.receive_text(text).unwrap() {
            Event::Snapshot(_) | Event::Diff(_) => self.frames += 1,
            _ => self.events.push(serde_json::from_str(text).unwrap()),
        }
    }

    fn receive(&mut self, delivery: Delivery) {
        let (before, after): (Vec<_>, _) =
            delivery.messages.into_iter().partition(|(class, _)| *class == Class::BeforeFrame);
        if delivery.needs_snapshot {
            self.sent.forget();
        }
        let mut messages: Vec<_> = before.into_iter().map(|(_, message)| message).collect();
        if let Some((picture, subscription)) = delivery.picture {
            messages.extend(self.sent.physics_for(&picture, subscription));
            messages.extend_from_slice(&self.sent.messages(&picture, subscription));
            self.sent.advance_to(&picture);
        }
        for message in messages.into_iter().chain(after.into_iter().map(|(_, message)| message)) {
            self.read(&message);
        }
    }

    pub fn of_type(&self, kind: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["type"] == kind).collect()
    }
}

pub struct Simulation {
    room: Room,
    pub now: Instant,
    pub clients: BTreeMap<SessionId, Client>,
    /// Jobs that have been handed out and have not run.
    pub jobs: Vec<(Priority, Box<dyn FnOnce() -> Input + Send>)>,
    pub writes: VecDeque<Write>,
    pub disk_is_full: bool,
    pub stats: Arc<Stats>,
    /// How many turns the room has taken.
    pub turns: u64,
    /// How long each piece of work for a guest takes on the board's thread, at most, and how many there have been.
    pub guests_take: Duration,
    pub guests_pieces: u64,
    pub rng: Rng,
    disk: StoredRows,
    writer_has_failed: bool,
    limits: BoardLimits,
    share: Arc<CpuShare>,
    last_id: u64,
}

fn load(disk: &mut StoredRows, limits: &BoardLimits) -> Loaded {
    let (game, saver) = saving::load(disk, limits.memory.claim(Purpose::Editing), limits.clone()).unwrap();
    Loaded {
        game,
        roster: Roster::load(disk).unwrap(),
        chat: Chat::load(disk).unwrap(),
        receipts: crate::room::Receipts::load(disk).unwrap(),
        saver: Some(saver),
    }
}

fn open(now: Instant, loaded: Loaded, cpu_share: &Arc<CpuShare>, stats: &Arc<Stats>) -> Room {
    let (cpu_share, stats) = (Arc::clone(cpu_share), Arc::clone(stats));
    let setup =
        Setup { name: "main".into(), seed: 1, unload_after: Duration::from_secs(30), cpu_share, stats };
    Room::new(Now { instant: now, since_1970: Duration::ZERO }, setup, loaded)
}

impl Simulation {
    pub fn new(settings: Value) -> Self {
        Self::sharing(settings, &Arc::default(), Instant::now())
    }

    pub fn sharing(settings: Value, share: &Arc<CpuShare>, now: Instant) -> Self {
        let limits = BoardLimits::ample();
        let wanted = NewBoard::from_json(&settings.to_string()).unwrap();
        let mut game = preset::create(&wanted, None, 1, limits.clone()).unwrap();
        let (mut disk, stats) = (StoredRows::new(FORMAT), Arc::default());
        disk.apply(&Saver::default().take_unsaved(&mut game, 0, Thoroughness::Final));
        let mut sim = Self {
            room: open(now, load(&mut disk, &limits), share, &stats),
            now,
            clients: BTreeMap::new(),
            jobs: Vec::new(),
            writes: VecDeque::new(),
            disk_is_full: false,
            stats,
            turns: 0,
            guests_take: Duration::ZERO,
            guests_pieces: 0,
            rng: Rng::new(1),
            disk,
            writer_has_failed: false,
            limits,
            share: Arc::clone(share),
            last_id: 0,
        };
        sim.turn();
        sim.finish_all();
        sim
    }

    /// As `kill -9` and a restart.
    pub fn crash(&mut self) {
        self.clients.clear();
        self.jobs.clear();
        self.writes.clear();
        self.writer_has_failed = false;
        self.room = open(self.now, load(&mut self.disk, &self.limits), &self.share, &self.stats);
    }

    pub fn handle(&mut self, input: Input) {
        self.room.handle(Now { instant: self.now, since_1970: Duration::ZERO }, input);
        self.carry_out();
    }

    pub fn some_of(&mut self, time: Duration) -> Duration {
        time * self.rng.below(1_001) as u32 / 1_000
    }

    fn carry_out(&mut self) {
        if self.room.commands.meter.is_some_and(|(payer, _)| !payer.is_host()) {
            let taken = self.some_of(self.guests_take);
            self.now += taken;
            self.guests_pieces += 1;
        }
        for output in self.room.outputs().collect::<Vec<_>>() {
            match output {
                Output::Verdict(_, verdict) => drop(verdict.unwrap()),
                Output::Deliver(id, delivery) => {
                    let bytes = delivery.reply_bytes;
                    self.clients.get_mut(&id).unwrap().receive(delivery);
                    if bytes > 256 << 10 {
                        self.room.handle(
                            Now { instant: self.now, since_1970: Duration::ZERO },
                            Input::RepliesRead(id, bytes),
                        );
                    }
                }
                Output::Run(priority, job) => self.jobs.push((priority, job)),
                Output::Write(write) => self.writes.push_back(write),
                Output::Reload => {
                    let loaded = load(&mut self.disk, &self.limits);
                    self.handle(Input::Reloaded(Box::new(loaded)));
                }
                Output::Settled(..)
                | Output::Disconnect(..)
                | Output::Answer(..)
                | Output::Forget(_)
                | Output::Listing(_) => {}
            }
        }
    }

    pub fn turn(&mut self) {
        self.turns += 1;
        loop {
            let goes_on = self.room.poll(Now { instant: self.now, since_1970: Duration::ZERO });
            self.now += POLL_TIME;
            self.carry_out();
            if !goes_on {
                return;
            }
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.room.deadline(self.now)
    }

    pub fn finish_job(&mut self, index: usize) {
        let (_, job) = self.jobs.remove(index);
        self.handle(job());
    }

    pub fn finish_write(&mut self) {
        let Some(write) =
            self.writes.pop_front().filter(|write| write.follows_failure || !self.writer_has_failed)
        else {
            return;
        };
        self.writer_has_failed = self.disk_is_full;
        if self.disk_is_full {
            return self.handle(Input::WriteFailed("it is full".into()));
        }
        self.disk.apply(&write.batch);
        self.handle(Input::Stored(write.ticket));
    }

    pub fn finish_writes(&mut self) {
        while !self.writes.is_empty() {
            self.finish_write();
        }
    }

    pub fn finish_all(&mut self) {
        self.finish_writes();
        while !self.jobs.is_empty() {
            self.finish_job(0);
        }
    }

    /// Lets time pass, with the room woken only when it asks. `between` is called after each turn.
    pub fn run_with(&mut self, time: Duration, mut between: impl FnMut(&mut Self)) {
        let end = self.now + time;
        while let Some(due) = self.deadline().map(|due| due.max(self.now)).filter(|due| *due < end) {
            self.now = due;
            self.turn();
            between(self);
        }
        self.now = self.now.max(end);
    }

    /// With jobs and writes that take no time.
    pub fn run(&mut self, time: Duration) {
        self.finish_all();
        self.run_with(time, Self::finish_all);
    }

    /// One thing that can happen next: a turn, the end of a job, or the end of a write.
    pub fn happen(&mut self, rng: &mut Rng) {
        match rng.below(3) {
            0 if !self.jobs.is_empty() => self.finish_job(rng.below(self.jobs.len() as u64) as usize),
            1 => self.finish_write(),
            _ => self.turn(),
        }
    }

    fn join_as(&mut self, is_admin: bool, key: Option<String>, encoding: Encoding) -> SessionId {
        self.last_id += 1;
        let credentials =
            Credentials { is_admin, key: key.as_deref().map(Digest::of), ..Credentials::default() };
        let wants = Wants {
            plays: false,
            encoding,
            max_prediction: MAX_PREDICTION,
            notes: false,
            owners: true,
            states: true,
            presence: false,
        };
        self.clients.insert(self.last_id, Client::default());
        self.handle(Input::Join(
            self.last_id,
            Box::new(Join {
                credentials,
                key,
                instance: None,
                name: None,
                interests: Interests { wants, view: None },
                is_relayed: false,
                resumes: false,
                bookmark: None,
            }),
        ));
        self.turn();
        self.last_id
    }

    /// As a host.
    pub fn join(&mut self) -> SessionId {
        self.join_as(true, None, Encoding::Json)
    }

    pub fn join_as_guest(&mut self) -> SessionId {
        self.join_as(false, None, Encoding::Json)
    }

    pub fn join_predicting(&mut self) -> SessionId {
        self.join_as(false, None, Encoding::Predicted)
    }

    /// Another connection of the same player.
    pub fn join_twin(&mut self, id: SessionId) -> SessionId {
        let you = self.clients[&id].replica.you().unwrap();
        self.join_as(you.role == Role::Host, Some(you.key.clone()), Encoding::Json)
    }

    /// Hands in a command, and returns its `id`.
    pub fn send(&mut self, session: SessionId, command: Value) -> u64 {
        let request = lifeboard_protocol::Request::from_json(&command.to_string()).unwrap();
        self.send_task(session, Task::Command(request.command), request.once)
    }

    pub fn send_task(&mut self, session: SessionId, task: Task, once: Option<String>) -> u64 {
        self.last_id += 1;
        let id = serde_json::from_value(self.last_id.into()).unwrap();
        let request = Request {
            task,
            manner: crate::room::input::Manner { is_careful: false, once },
            reply_to: ReplyTo::Socket(id, Permit::holding(())),
        };
        self.handle(Input::Request(session, Box::new(request)));
        self.last_id
    }

    pub fn reply(&self, id: u64) -> Option<&Value> {
        self.clients.values().flat_map(|client| &client.events).find(|event| event["id"] == id)
    }

    /// Takes turns, finishing only writes, until a command is answered.
    pub fn await_without_jobs(&mut self, id: u64) -> Value {
        self.await_with(id, Self::finish_writes)
    }

    fn await_with(&mut self, id: u64, between: impl Fn(&mut Self)) -> Value {
        for _ in 0..10_000 {
            if let Some(reply) = self.reply(id) {
                return reply.clone();
            }
            between(self);
            self.now = self.deadline().expect("the room sleeps, and will never answer").max(self.now);
            self.turn();
        }
        panic!("command {id} was never answered");
    }

    pub fn call(&mut self, session: SessionId, command: Value) -> Value {
        let id = self.send(session, command);
        self.await_with(id, Self::finish_all)
    }

    #[track_caller]
    pub fn ok(&mut self, session: SessionId, command: Value) -> Value {
        let reply = self.call(session, command);
        assert_eq!(reply["type"], "ack", "{reply}");
        reply
    }

    pub fn cells(&mut self, session: SessionId) -> Vec<[i64; 2]> {
        self.ok(session, json!({"type": "sync"}));
        self.clients[&session].replica.board().cells()
    }

    pub fn generations(&self) -> f64 {
        self.stats.figures().into_iter().find(|(name, ..)| *name == "generations_total").unwrap().2
    }
}
