//! The sequencer's music: what each row sounds like, playing it in time, and saving it.

mod device;
mod metronome;
mod mixer;
mod score;
mod synth;
#[cfg(test)]
mod tests;
mod tune;

use std::time::Instant;

use lifeboard_protocol::Settings;
use lifeboard_protocol::event::Notes;

use device::{Controls, Output};

pub(crate) use score::row_name;
pub(crate) use tune::Tune;

/// Above this many generations a second, beats would blur into a buzz, so the music is silent.
pub(crate) const MAX_SPEED: f64 = 32.0;

/// Samples a second.
const RATE: u32 = 48_000;

/// Plays a board's `notes` on the default sound device.
#[derive(Default)]
pub(crate) struct Sound {
    output: Option<Output>,
    controls: Option<Controls>,
    has_reported: bool,
}

impl Sound {
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// Call every frame. The device is open only while there is a sequencer and it is not muted.
    pub(crate) fn update(&mut self, settings: &Settings, volume: f32, muted: bool) {
        let controls = settings.sequencer.filter(|_| !muted).map(|area| Controls {
            rows: area.h as u32,
            scale: settings.scale,
            speed: settings.running.then(|| settings.speed.per_second()),
            volume,
        });
        match controls {
            None => (self.output, self.controls) = (None, None),
            Some(_) if controls == self.controls => {}
            Some(wanted) => {
                self.controls = self.output.get_or_insert_with(Output::open).set(wanted).then_some(wanted)
            }
        }
    }

    pub(crate) fn play(&mut self, notes: &Notes, arrived: Instant) {
        let is_playable =
            self.controls.is_some_and(|controls| controls.speed.is_none_or(|speed| speed <= MAX_SPEED));
        if let Some(output) = self.output.as_ref().filter(|_| is_playable) {
            output.play(notes, arrived);
        }
    }

    /// Why there is no sound, the first time that it fails.
    pub(crate) fn take_problem(&mut self) -> Option<String> {
        let problem = self.output.as_ref()?.take_problem()?;
        (!std::mem::replace(&mut self.has_reported, true)).then_some(problem)
    }
}
