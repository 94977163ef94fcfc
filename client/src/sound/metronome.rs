//! An even beat from uneven arrivals. Times are in seconds, on the sound device's clock.

use std::collections::VecDeque;

use lifeboard_protocol::music::MAX_SPEED;

/// How long the first beat is held back, so that later ones may be this late.
const FIRST_WAIT: f64 = 0.08;

/// The wait that the latest of recent arrivals should still have.
const SPARE: f64 = 0.04;

/// A beat that would wait longer belongs to a backlog, which is skipped.
const LONGEST_WAIT: f64 = 0.5;

/// How many beats' waits are remembered.
const MEMORY: usize = 64;

/// The share by which a beat may be stretched, to follow the network and the server's clock unheard.
const STRETCH: f64 = 0.004;

#[derive(Debug, PartialEq)]
pub(super) enum Cue {
    At(f64),
    /// The count starts again here: beats that are still waiting are stale.
    Restart(f64),
    Skip,
}

#[derive(Default)]
pub(super) struct Metronome {
    /// Generations a second, or `None` while the board is stepped by hand.
    speed: Option<f64>,
    /// The last beat's generation and time.
    last: Option<(u64, f64)>,
    waits: VecDeque<f64>,
}

impl Metronome {
    pub(super) fn set_speed(&mut self, speed: Option<f64>) {
        if speed != self.speed {
            *self = Self { speed, ..Self::default() };
        }
    }

    /// When to play a generation that came from the network at `arrived`.
    pub(super) fn cue(&mut self, generation: u64, arrived: f64, now: f64) -> Cue {
        let is_crowded = |(_, time): (u64, f64)| self.speed.is_none() && now - time < 1.0 / MAX_SPEED;
        if now - arrived > LONGEST_WAIT || self.last.is_some_and(is_crowded) {
            return Cue::Skip;
        }
        let in_step = self.due(generation).filter(|due| (now..now + LONGEST_WAIT).contains(due));
        let time = match (in_step, self.speed) {
            (Some(due), _) => due,
            (None, Some(_)) => (arrived + FIRST_WAIT).max(now + SPARE),
            (None, None) => now,
        };
        self.waits.truncate(if in_step.is_some() { MEMORY - 1 } else { 0 });
        self.waits.push_front(time - now);
        self.last = Some((generation, time));
        if in_step.is_none() && self.speed.is_some() { Cue::Restart(time) } else { Cue::At(time) }
    }

    fn due(&mut self, generation: u64) -> Option<f64> {
        let (last_generation, last_time) = self.last?;
        let gap = generation.checked_sub(last_generation).filter(|beats| *beats > 0)? as f64 / self.speed?;
        let shortest_wait = self.waits.iter().copied().fold(LONGEST_WAIT, f64::min);
        let nudge = (SPARE - shortest_wait).clamp(-gap * STRETCH, gap * STRETCH);
        for wait in &mut self.waits {
            *wait += nudge;
        }
        Some(last_time + gap + nudge)
    }
}
