//! The sound device, on a thread of its own: opening it can take seconds, and making a kit takes a while too.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use lifeboard_protocol::Scale;
use lifeboard_protocol::event::Notes;
use lifeboard_protocol::music;

use super::metronome::{Cue, Metronome};
use super::mixer::Mixer;
use super::speaker;

/// Eight seconds of the fastest music. Beats beyond it are dropped.
const MAX_WAITING_MESSAGES: usize = 256;

/// Long enough for the volume to glide to nothing and the device's buffers to drain.
const FADE_OUT: Duration = Duration::from_millis(120);

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Playback {
    pub(super) rows: u32,
    pub(super) scale: Scale,
    /// Generations a second, or `None` while paused.
    pub(super) speed: Option<f64>,
    pub(super) volume: f32,
}

#[derive(Debug, thiserror::Error)]
#[error("No sound device was found, so the music is silent here.")]
pub(crate) struct NoSoundDevice;

enum Message {
    Set(Playback),
    Play(Notes, Instant),
}

/// Dropping it fades the sound out and closes the device.
pub(super) struct Output {
    messages: SyncSender<Message>,
    problems: Receiver<NoSoundDevice>,
}

impl Output {
    pub(super) fn open() -> Self {
        let (messages, inbox) = mpsc::sync_channel(MAX_WAITING_MESSAGES);
        let (report, problems) = mpsc::channel();
        std::thread::spawn(move || {
            if let Err(problem) = run(&inbox) {
                let _ = report.send(problem);
            }
        });
        Self { messages, problems }
    }

    /// Whether it was taken.
    pub(super) fn set(&self, playback: Playback) -> bool {
        self.messages.try_send(Message::Set(playback)).is_ok()
    }

    pub(super) fn play(&self, notes: &Notes, arrived: Instant) {
        let _ = self.messages.try_send(Message::Play(notes.clone(), arrived));
    }

    pub(super) fn take_problem(&self) -> Option<NoSoundDevice> {
        self.problems.try_recv().ok()
    }
}

fn run(inbox: &Receiver<Message>) -> Result<(), NoSoundDevice> {
    let mixer = Arc::new(Mutex::new(Mixer::new(Arc::new([]), 0.0)));
    let lock = || mixer.lock().unwrap_or_else(PoisonError::into_inner);
    let shared = mixer.clone();
    let fill = move |out: &mut [f32]| shared.lock().unwrap_or_else(PoisonError::into_inner).fill(out);
    let _playing = speaker::start(fill).ok_or(NoSoundDevice)?;

    let mut metronome = Metronome::default();
    let mut kit_for = None;
    for message in inbox {
        match message {
            Message::Set(Playback { rows, scale, speed, volume }) => {
                if kit_for.replace((rows, scale)) != Some((rows, scale)) {
                    let kit = music::kit(rows, scale).into();
                    lock().kit = kit;
                }
                metronome.set_speed(speed);
                lock().volume = if volume > 0.0 { volume.min(1.0) } else { 0.0 };
            }
            Message::Play(notes, arrived) => {
                let mut mixer = lock();
                let now = mixer.now();
                match metronome.cue(notes.generation, now - arrived.elapsed().as_secs_f64(), now) {
                    Cue::At(time) => mixer.strike(&notes.rows, time),
                    Cue::Restart(time) => {
                        mixer.cancel_waiting();
                        mixer.strike(&notes.rows, time);
                    }
                    Cue::Skip => {}
                }
            }
        }
    }
    lock().volume = 0.0;
    std::thread::sleep(FADE_OUT);
    Ok(())
}
