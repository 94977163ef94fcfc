//! The sound device, on a thread of its own: opening it can take seconds, and making a kit takes a while too.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use lifeboard_protocol::Scale;
use lifeboard_protocol::event::Notes;
use maudio::MaResult;
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use super::metronome::{Cue, Metronome};
use super::mixer::Mixer;
use super::synth;

/// Eight seconds of the fastest music. Beats beyond it are dropped.
const MAX_WAITING_MESSAGES: usize = 256;

/// Long enough for the volume to glide to nothing and the device's buffers to drain.
const FADE_OUT: Duration = Duration::from_millis(120);

/// All but the null device, which would hide that there is no sound.
const BACKENDS: [Backend; 8] = [
    Backend::Wasapi,
    Backend::DSound,
    Backend::CoreAudio,
    Backend::PulseAudio,
    Backend::Alsa,
    Backend::Jack,
    Backend::Sndio,
    Backend::Oss,
];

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
            if run(&inbox).is_err() {
                let _ = report.send(NoSoundDevice);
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

fn run(inbox: &Receiver<Message>) -> MaResult<()> {
    let mixer = Arc::new(Mutex::new(Mixer::new(Arc::new([]), 0.0)));
    let lock = || mixer.lock().unwrap_or_else(PoisonError::into_inner);
    let context = ContextBuilder::new().preferred_backends(BACKENDS).build()?;
    let shared = mixer.clone();
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr48000)
        .period_size_millis(15)
        .with_callback(move |_, out| shared.lock().unwrap_or_else(PoisonError::into_inner).fill(out))?;
    device.device_start()?;

    let mut metronome = Metronome::default();
    let mut kit_for = None;
    for message in inbox {
        match message {
            Message::Set(Playback { rows, scale, speed, volume }) => {
                if kit_for.replace((rows, scale)) != Some((rows, scale)) {
                    let kit = synth::kit(rows, scale).into();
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
