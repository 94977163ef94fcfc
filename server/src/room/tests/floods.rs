//! Guests who send one command as fast as they can, where each takes long.

use std::time::{Duration, Instant};

use lifeboard_engine::Rng;
use lifeboard_protocol::Command;
use serde_json::{Value, json};

use super::simulation::Simulation;
use crate::room::input::{Input, SessionId};
use crate::room::output::Priority;

const SPEED: f64 = 50.0;
const GUESTS: usize = 10;
const COMMANDS_EACH: usize = 25;
const FLOOD_TIME: Duration = Duration::from_secs(12);
/// Longer than a board can catch up on.
const MAX_THREAD_TIME: Duration = Duration::from_millis(400);
const MAX_JOB_TIME: Duration = Duration::from_millis(800);

/// The costliest form of each.
fn sample_of(name: &str) -> Value {
    let area = json!({"x": 0, "y": 0, "w": 9, "h": 9});
    let mut command = match name {
        "paint" | "erase" | "mark" | "enter" => json!({"cells": [[1, 1]]}),
        "view" | "bring" => area,
        "inspect" | "point" | "lanes" => json!({"x": 1, "y": 1}),
        "place" => json!({"name": "eater 1", "x": 30, "y": 30, "snap": true}),
        "load" => json!({"name": "blinker"}),
        "fill" => json!({"area": area, "density": 0}),
        "lock" | "envelope" => json!({"area": area}),
        "restore" => json!({"seq": 0, "area": area}),
        "rewind" | "peek" | "reclaim" | "unname_moment" => json!({"seq": 0}),
        "step" => json!({"count": 500}),
        "grow" => json!({"width": 64, "height": 64}),
        "new_game" => json!({"preset": "challenge"}),
        "revert" => json!({"player": 1, "since": 0}),
        "overview" => json!({"scale": 8}),
        "forecast" => json!({"cells": [[1, 1]], "generations": 2}),
        "invite" => json!({"role": "viewer"}),
        "revoke" => json!({"invite": 1}),
        "set_role" => json!({"player": 1, "role": "viewer"}),
        "remove" => json!({"player": 1}),
        "rename" | "name_moment" => json!({"name": "Ada"}),
        "chat" => json!({"text": "hello"}),
        "label" => json!({"x": 1, "y": 1, "text": "here"}),
        "unlock" | "assign_plot" => json!({"lock": 1}),
        "start_match" => json!({"game": "duel"}),
        _ => json!({}),
    };
    command["type"] = name.into();
    command
}

struct Flood {
    sim: Simulation,
    host: SessionId,
    /// The guests' jobs, each with when it ends.
    jobs: Vec<(Instant, Box<dyn FnOnce() -> Input + Send>)>,
}

impl Flood {
    /// Half of the guests leave once they have sent it all.
    fn start(command: &Value, access: &str, seed: u64) -> Self {
        let mut sim = Simulation::new(json!({"width": 64, "height": 64, "speed": SPEED, "access": access}));
        let (host, guests) = (sim.join(), [(); GUESTS].map(|()| sim.join_as_guest()));
        sim.ok(host, json!({"type": "place", "name": "blinker", "x": 50, "y": 50}));
        for guest in guests.iter().cycle().take(GUESTS * 3) {
            sim.call(*guest, json!({"type": "paint", "cells": [[1, 1]]}));
        }
        sim.ok(host, json!({"type": "resume"}));
        for guest in guests.iter().cycle().take(GUESTS * COMMANDS_EACH) {
            sim.send(*guest, command.clone());
        }
        guests.iter().step_by(2).for_each(|guest| sim.handle(Input::Leave(*guest)));
        (sim.guests_take, sim.guests_pieces, sim.rng) = (MAX_THREAD_TIME, 0, Rng::new(seed));
        Self { sim, host, jobs: Vec::new() }
    }

    /// Waits for the next turn or the end of a job, but not beyond `until`.
    fn go_on(&mut self, until: Instant) {
        let Self { sim, host, jobs } = self;
        let next = jobs.iter().map(|(end, _)| *end).chain(sim.deadline()).fold(until, Instant::min);
        sim.now = sim.now.max(next);
        if let Some(index) = jobs.iter().position(|(end, _)| *end <= sim.now) {
            sim.handle(jobs.swap_remove(index).1());
        }
        sim.turn();
        sim.finish_writes();
        for (priority, job) in std::mem::take(&mut sim.jobs) {
            match priority {
                Priority::Full => match job() {
                    edit @ Input::EditPrepared(id, _) if id != *host => {
                        jobs.push((sim.now + sim.some_of(MAX_JOB_TIME), Box::new(|| edit)))
                    }
                    other => sim.handle(other),
                },
                Priority::Low => jobs.push((sim.now + sim.some_of(MAX_JOB_TIME), job)),
            }
        }
    }

    fn last_for(&mut self, time: Duration) {
        let end = self.sim.now + time;
        while self.sim.now < end {
            self.go_on(end);
        }
    }

    /// How many pieces of guests' work were done before the host had an answer.
    fn pieces_ahead_of(&mut self, command: Value) -> u64 {
        let (id, before, end) =
            (self.sim.send(self.host, command), self.sim.guests_pieces, self.sim.now + FLOOD_TIME);
        while self.sim.reply(id).is_none() {
            assert!(self.sim.now < end, "the host is never answered");
            self.go_on(end);
        }
        self.sim.guests_pieces - before
    }
}

#[test]
fn a_running_board_keeps_half_of_its_speed_whatever_painters_send() {
    for (seed, name) in (0..).zip(Command::NAMES) {
        let mut flood = Flood::start(&sample_of(name), "draw", seed);
        let (started_at, before) = (flood.sim.now, flood.sim.generations());
        flood.last_for(FLOOD_TIME);
        let share = (flood.sim.generations() - before) / SPEED / (flood.sim.now - started_at).as_secs_f64();
        let pieces = flood.sim.guests_pieces;
        assert!(
            share >= 0.5 && pieces >= 6,
            "`{name}` left {share:.2}, and had {pieces} pieces of work done"
        );
    }
}

#[test]
fn a_host_waits_only_for_what_has_begun_whatever_guests_send() {
    let asked = [
        json!({"type": "paint", "cells": [[9, 9]]}),
        json!({"type": "undo"}),
        json!({"type": "census"}),
        json!({"type": "step"}),
    ];
    for ((seed, name), access) in
        (0..).zip(Command::NAMES).flat_map(|named| [(named, "draw"), (named, "open")])
    {
        let mut flood = Flood::start(&sample_of(name), access, seed);
        for command in &asked {
            flood.last_for(Duration::from_secs(1));
            // Taking turns with the guests, it would be two for each of them.
            let pieces = flood.pieces_ahead_of(command.clone());
            assert!(pieces < GUESTS as u64, "{command} waited for {pieces} pieces of `{name}` ({access})");
        }
    }
}

#[test]
fn a_guest_who_asks_little_goes_ahead_of_a_flood() {
    for name in ["fill", "place", "census"] {
        let mut flood = Flood::start(&sample_of(name), "draw", 1);
        flood.last_for(FLOOD_TIME);
        flood.host = flood.sim.join_as_guest();
        let pieces = flood.pieces_ahead_of(sample_of(name));
        assert!(pieces < GUESTS as u64, "a newcomer waited for {pieces} pieces of `{name}`");
    }
}
