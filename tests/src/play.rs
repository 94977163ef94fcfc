//! Several players who do one thing after another to a small board, from a seed.

use lifeboard_engine::Rng;
use serde_json::{Value, json};

use crate::{Client, TestServer};

const RULES: [&str; 12] = [
    "B3/S23",
    "B3/S23",
    "B3/S23",
    "B36/S23",
    "B2-a/S12",
    "B2/S34H",
    "B13/S012V",
    "B013568/S01",
    "B0123478/S34678",
    "/2/3",
    "345/3/6",
    "WireWorld",
];
const EDGES: [&str; 10] =
    ["wrap", "wrap", "wall", "none", "tube", "strip", "shifted", "klein", "cross", "sphere"];
const SIDES: [u64; 6] = [3, 40, 64, 65, 128, 150];

pub struct RandomPlay {
    players: Vec<Client>,
    rng: Rng,
    moments: Vec<u64>,
}

impl RandomPlay {
    pub fn new(server: &TestServer, seed: u64) -> Self {
        let path = format!("/ws?encoding=packed&states=true&view=0,0,1,1&token={}", TestServer::ADMIN);
        Self {
            players: (0..4).map(|_| server.join_at(&path)).collect(),
            rng: Rng::new(seed),
            moments: vec![0],
        }
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.below(choices.len() as u64) as usize]
    }

    /// A view or a fill, which may lie across an edge.
    pub fn any_area(&mut self, longest: u64) -> Value {
        let [x, y] = [(); 2].map(|()| self.rng.below(120) as i64 - 30);
        json!({"x": x, "y": y, "w": 1 + self.rng.below(longest), "h": 1 + self.rng.below(longest)})
    }

    fn any_shape(&mut self) -> Value {
        let edges = self.one_of(&EDGES);
        let mut command = json!({"type": "configure", "edges": edges});
        if edges == "sphere" || self.rng.chance(0.5) {
            command["width"] = self.one_of(&SIDES).into();
            command["height"] =
                if edges == "sphere" { command["width"].clone() } else { self.one_of(&SIDES).into() };
        }
        if ["tube", "strip", "shifted", "klein"].contains(&edges) {
            command["edge_pair"] = self.one_of(&["horizontal", "vertical"]).into();
        }
        if edges == "shifted" {
            command["edge_shift"] = self.one_of(&[-2, 1]).into();
        }
        command
    }

    fn any_command(&mut self) -> Value {
        match self.rng.below(24) {
            0..=5 => {
                json!({"type": "fill", "area": self.any_area(70), "density": self.one_of(&[0.0, 0.2, 0.4, 0.4]), "seed": self.rng.below(1_000)})
            }
            6 | 7 => {
                let cells = Vec::from_iter((0..400).map(|_| [self.rng.below(40), self.rng.below(40)]));
                json!({"type": "paint", "cells": cells, "state": self.one_of(&[1, 1, 2, 3])})
            }
            8 | 9 => json!({"type": "configure", "rule": self.one_of(&RULES)}),
            10 | 14 => self.any_shape(),
            11 => json!({"type": "configure", "sparks": self.one_of(&[0.0, 0.0, 0.5])}),
            12 => json!({"type": "rewind", "seq": self.one_of(&self.moments.clone())}),
            13 => json!({"type": self.one_of(&["undo", "step_back"])}),
            _ => json!({"type": "step", "count": self.one_of(&[1, 1, 1, 2, 5, 20])}),
        }
    }

    /// Returns the ack of a command that has worked.
    pub fn act(&mut self) -> Value {
        loop {
            let (command, player) = (self.any_command(), self.rng.below(4) as usize);
            // Some are refused, as when there is nothing to undo.
            let reply = self.players[player].call(command);
            if let Some(seq) = reply["seq"].as_u64().filter(|_| reply["type"] == "ack") {
                self.moments.push(seq);
                return reply;
            }
        }
    }
}
