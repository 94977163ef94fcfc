//! Turning beats into stereo samples that never clip.

use std::collections::VecDeque;
use std::sync::Arc;

use lifeboard_protocol::music::{RATE, Sample};

/// Frames mixed at a time, and how far the limiter looks ahead.
const BLOCK: usize = 128;

/// No sample is louder than this.
pub(super) const CEILING: f32 = 0.9;

/// Frames over which a row's last sound fades when the row is struck again.
const CHOKE: f32 = 600.0;

type Frame = [f32; 2];

struct Strike {
    kit: Arc<[Sample]>,
    row: usize,
    is_bass: bool,
    start: u64,
    level: f32,
    choked_at: Option<u64>,
}

pub(super) struct Mixer {
    pub(super) kit: Arc<[Sample]>,
    /// From 0 to 1. Changes are smoothed.
    pub(super) volume: f32,
    /// The number of the next frame to mix.
    position: u64,
    strikes: Vec<Strike>,
    reverb: Reverb,
    /// Mixed, and waiting for the limiter to see what follows.
    held: [Frame; BLOCK],
    limiting: f32,
    loudness: f32,
    ready: VecDeque<f32>,
}

impl Mixer {
    pub(super) fn new(kit: Arc<[Sample]>, volume: f32) -> Self {
        Self {
            kit,
            volume,
            position: 0,
            strikes: Vec::new(),
            reverb: Reverb::new(),
            held: [[0.0; 2]; BLOCK],
            limiting: 1.0,
            loudness: volume * volume,
            ready: VecDeque::with_capacity(2 * BLOCK),
        }
    }

    /// The earliest time that a beat can still have, in seconds.
    pub(super) fn now(&self) -> f64 {
        self.position as f64 / f64::from(RATE)
    }

    pub(super) fn strike(&mut self, rows: &[u32], time: f64) {
        let start = ((time * f64::from(RATE)).round() as u64).max(self.position);
        let rows: Vec<usize> = (0..self.kit.len()).filter(|row| rows.contains(&(*row as u32))).collect();
        // A full column is about as loud as three rows.
        let level = (3.0 / rows.len() as f32).sqrt().min(1.0);
        // Two bass notes at once are mud, so only the lowest chord plays its own, and that ends the one before.
        let bass = rows.iter().copied().rfind(|row| !self.kit[*row].bass.is_empty());
        for earlier in &mut self.strikes {
            if rows.contains(&earlier.row) || earlier.is_bass && bass.is_some() {
                earlier.choked_at.get_or_insert(start);
            }
        }
        for (row, is_bass) in rows.into_iter().map(|row| (row, false)).chain(bass.map(|row| (row, true))) {
            self.strikes.push(Strike { kit: self.kit.clone(), row, is_bass, start, level, choked_at: None });
        }
    }

    /// Drops the beats that have not begun.
    pub(super) fn cancel_waiting(&mut self) {
        self.strikes.retain(|strike| strike.start < self.position);
    }

    /// Writes left and right samples in turn.
    pub(super) fn fill(&mut self, out: &mut [f32]) {
        for sample in out {
            if self.ready.is_empty() {
                let block = self.mix();
                self.release(block);
            }
            *sample = self.ready.pop_front().unwrap_or(0.0);
        }
    }

    fn mix(&mut self) -> [Frame; BLOCK] {
        let (from, to) = (self.position, self.position + BLOCK as u64);
        let mut buses = [[0.0; 3]; BLOCK];
        self.strikes.retain(|strike| {
            let Sample { wave, bass, sends: [left, right, reverb] } = &strike.kit[strike.row];
            let wave = if strike.is_bass { bass } else { wave };
            let choked_at = strike.choked_at.unwrap_or(u64::MAX);
            let end = (strike.start + wave.len() as u64).min(choked_at.saturating_add(CHOKE as u64));
            for frame in from.max(strike.start)..to.min(end) {
                let fade = if frame > choked_at { 1.0 - (frame - choked_at) as f32 / CHOKE } else { 1.0 };
                let value = wave[(frame - strike.start) as usize] * strike.level * fade;
                let bus = &mut buses[(frame - from) as usize];
                *bus = [bus[0] + value * left, bus[1] + value * right, bus[2] + value * reverb];
            }
            end > to
        });
        self.position = to;
        buses.map(|[left, right, send]| {
            let [wet_left, wet_right] = self.reverb.respond(send);
            [left + wet_left, right + wet_right]
        })
    }

    /// Lets out the held block, with a gain that glides to what `next` can bear.
    fn release(&mut self, next: [Frame; BLOCK]) {
        let held = std::mem::replace(&mut self.held, next);
        let peak = held.iter().chain(&next).flatten().fold(CEILING, |peak, sample| peak.max(sample.abs()));
        let limiting = (CEILING / peak).min(self.limiting + 0.004);
        // Squared, a slider's travel sounds even.
        let loudness = self.loudness + (self.volume * self.volume - self.loudness).clamp(-0.1, 0.1);
        for (index, frame) in held.into_iter().enumerate() {
            let glide = |from: f32, to: f32| from + (to - from) * index as f32 / BLOCK as f32;
            let gain = glide(self.limiting, limiting) * glide(self.loudness, loudness);
            self.ready.extend(frame.map(|sample| sample * gain));
        }
        self.limiting = limiting;
        self.loudness = loudness;
    }
}

/// A soft reverberation: four echoes that feed each other.
struct Reverb {
    echoes: [VecDeque<f32>; 4],
    dulled: [f32; 4],
}

impl Reverb {
    fn new() -> Self {
        // Prime lengths keep the echoes from lining up into a pitch.
        Self { echoes: [1423, 1811, 2237, 2689].map(|frames| vec![0.0; frames].into()), dulled: [0.0; 4] }
    }

    fn respond(&mut self, input: f32) -> Frame {
        for (echo, dulled) in self.echoes.iter_mut().zip(&mut self.dulled) {
            *dulled += 0.45 * (echo.pop_front().unwrap_or(0.0) - *dulled);
        }
        let [a, b, c, d] = self.dulled;
        for (echo, mixed) in
            self.echoes.iter_mut().zip([a + b + c + d, a - b + c - d, a + b - c - d, a - b - c + d])
        {
            // The offset is inaudible, and keeps a dying echo out of the slow subnormal numbers.
            echo.push_back(input + 0.39 * mixed + 1e-20);
        }
        [0.07 * (a + c), 0.07 * (b + d)]
    }
}
