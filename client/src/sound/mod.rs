//! The sequencer's music: playing it in time, and saving it.

mod device;
mod metronome;
mod mixer;
#[cfg_attr(windows, path = "speaker/wasapi.rs")]
#[cfg_attr(not(windows), path = "speaker/miniaudio.rs")]
mod speaker;
#[cfg(test)]
mod tests;
mod tune;

use std::time::Instant;

use lifeboard_protocol::Settings;
use lifeboard_protocol::event::Notes;
use lifeboard_protocol::music::MAX_SPEED;

use device::{NoSoundDevice, Output, Playback};

pub(crate) use tune::{Tune, TuneError};

/// Plays a board's `notes` on the default sound device.
#[derive(Default)]
pub(crate) struct Sound {
    output: Option<Output>,
    playback: Option<Playback>,
    has_reported: bool,
}

impl Sound {
    /// Call every frame. The device is open only while there is a sequencer and it is not muted.
    pub(crate) fn update(&mut self, settings: &Settings, volume: f32, muted: bool) {
        let playback = settings.sequencer.filter(|_| !muted).map(|area| Playback {
            rows: area.h as u32,
            scale: settings.scale,
            speed: settings.running.then(|| settings.speed.per_second()),
            volume,
        });
        match playback {
            None => {
                self.output = None;
                self.playback = None;
            }
            Some(_) if playback == self.playback => {}
            Some(wanted) => {
                self.playback = self.output.get_or_insert_with(Output::open).set(wanted).then_some(wanted)
            }
        }
    }

    pub(crate) fn play(&mut self, notes: &Notes, arrived: Instant) {
        let is_playable =
            self.playback.is_some_and(|playback| playback.speed.is_none_or(|speed| speed <= MAX_SPEED));
        if let Some(output) = self.output.as_ref().filter(|_| is_playable) {
            output.play(notes, arrived);
        }
    }

    /// Why there is no sound, the first time that it fails.
    pub(crate) fn take_problem(&mut self) -> Option<NoSoundDevice> {
        let problem = self.output.as_ref()?.take_problem()?;
        (!std::mem::replace(&mut self.has_reported, true)).then_some(problem)
    }
}
