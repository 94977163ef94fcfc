//! Making each voice's sound. All of them start and end at silence.

use std::f32::consts::{FRAC_PI_4, TAU};

use crate::Scale;
use lifeboard_engine::Rng;

use super::RATE;
use super::score::{self, Drum, Pitch, Timbre, Voice};

/// One row's sound, ready to mix.
pub struct Sample {
    /// At [`RATE`], from -1 to 1.
    pub wave: Vec<f32>,
    /// A chord's bass note, and empty for other sounds.
    pub bass: Vec<f32>,
    /// Its level on the left, on the right, and in the reverberation.
    pub sends: [f32; 3],
}

/// Each row's sound, from the top.
pub fn kit(rows: u32, scale: Scale) -> Vec<Sample> {
    score::voices(rows, scale).into_iter().map(sample).collect()
}

fn sample(voice: Voice) -> Sample {
    let (wave, pan, room) = match voice {
        Voice::Drum(Drum::Kick) => (kick(), 0.0, 0.0),
        Voice::Drum(Drum::Snare) => (snare(), -0.1, 0.4),
        Voice::Drum(Drum::ClosedHat) => (hat(0.09, 55.0), 0.35, 0.1),
        Voice::Drum(Drum::OpenHat) => (hat(0.32, 13.0), 0.45, 0.2),
        Voice::Chord(_, [_, triad @ ..]) => (chord(triad), -0.15, 0.7),
        // Neighbouring notes sit apart, which keeps a thick column clear.
        Voice::Note(timbre, pitch) => (note(timbre, pitch), f32::from(pitch % 12 * 5 % 12) / 11.0 - 0.5, 1.0),
    };
    let angle: f32 = (pan + 1.0) * FRAC_PI_4;
    let bass = if let Voice::Chord(_, [root, ..]) = voice { bass(root) } else { Vec::new() };
    Sample { wave, bass, sends: [angle.cos(), angle.sin(), room] }
}

fn hertz(pitch: Pitch) -> f32 {
    440.0 * ((f32::from(pitch) - 69.0) / 12.0).exp2()
}

fn sine(cycles: f32) -> f32 {
    (cycles.fract() * TAU).sin()
}

fn decay(rate: f32, time: f32) -> f32 {
    (-rate * time).exp()
}

/// Samples a function of time, faded in over `attack` seconds and out over its last third.
fn render(seconds: f32, attack: f32, mut wave: impl FnMut(f32) -> f32) -> Vec<f32> {
    let ease = |share: f32| if share < 1.0 { share * share * (3.0 - 2.0 * share) } else { 1.0 };
    let times = (0..(seconds * RATE as f32) as u32).map(|index| index as f32 / RATE as f32);
    times.map(|time| wave(time) * ease(time / attack) * ease(3.0 * (1.0 - time / seconds))).collect()
}

/// Noise between two frequencies, roughly.
fn noise(low: f32, high: f32) -> impl FnMut() -> f32 {
    let [low, high] = [low, high].map(|frequency| 1.0 - decay(TAU * frequency, 1.0 / RATE as f32));
    let (mut rng, mut poles) = (Rng::new(1), [0.0; 4]);
    move || {
        let mut signal = rng.below(1 << 16) as f32 / 32_768.0 - 1.0;
        for [lows, kept] in poles.as_chunks_mut().0 {
            *lows += (signal - *lows) * low;
            *kept += (signal - *lows - *kept) * high;
            signal = *kept;
        }
        signal
    }
}

fn kick() -> Vec<f32> {
    // The pitch falls from 170 Hz to 50. A little saturation lets small speakers show it.
    render(0.3, 0.002, |t| {
        0.6 * (1.6 * sine(50.0 * t + 3.0 * (1.0 - decay(40.0, t))) * decay(11.0, t)).tanh()
    })
}

fn snare() -> Vec<f32> {
    let mut wires = noise(900.0, 8000.0);
    render(0.22, 0.001, |t| {
        (0.25 * sine(185.0 * t) + 0.1 * sine(330.0 * t)) * decay(32.0, t) + 0.55 * wires() * decay(21.0, t)
    })
}

fn hat(seconds: f32, damping: f32) -> Vec<f32> {
    let mut hiss = noise(6000.0, 14_000.0);
    render(seconds, 0.001, |t| 0.6 * hiss() * decay(damping, t))
}

/// An electric piano, lightly strummed.
fn chord(triad: [Pitch; 3]) -> Vec<f32> {
    let triad = triad.map(hertz);
    render(0.9, 0.006, |t| {
        let tines = (0u8..).zip(triad).map(|(string, frequency)| {
            let t = (t - 0.007 * f32::from(string)).max(0.0);
            let cycles = frequency * t;
            sine(cycles + 0.2 * decay(7.0, t) * sine(cycles)) * decay(3.5, t) * (t / 0.005).min(1.0)
        });
        0.085 * tines.sum::<f32>()
    })
}

fn bass(pitch: Pitch) -> Vec<f32> {
    let frequency = hertz(pitch);
    render(0.9, 0.006, |t| (0.19 * sine(frequency * t) + 0.06 * sine(2.0 * frequency * t)) * decay(4.5, t))
}

fn note(timbre: Timbre, pitch: Pitch) -> Vec<f32> {
    // Each partial's multiple of the pitch, level and rate of decay. The higher ones die first, as on a string.
    let (attack, partials): (f32, &[[f32; 3]]) = match timbre {
        Timbre::Pluck => (0.004, &[[1.0, 1.0, 6.5], [2.0, 0.4, 11.0], [3.0, 0.17, 18.0], [4.0, 0.08, 28.0]]),
        Timbre::Marimba => (0.003, &[[1.0, 1.1, 10.0], [4.0, 0.3, 35.0], [9.9, 0.06, 80.0]]),
        Timbre::Bell => (0.003, &[[1.0, 0.8, 4.0], [2.0, 0.2, 5.0], [3.01, 0.22, 7.0], [5.43, 0.1, 14.0]]),
        Timbre::Flute => (0.03, &[[1.0, 1.0, 5.0], [2.0, 0.12, 5.0], [3.0, 0.06, 6.0]]),
    };
    let frequency = hertz(pitch);
    // The ear favours high notes, so they are played more softly.
    let level = 0.22 * (220.0 / frequency).powf(0.3);
    render(0.7, attack, |t| {
        level
            * partials
                .iter()
                .map(|[multiple, share, rate]| share * sine(frequency * multiple * t) * decay(*rate, t))
                .sum::<f32>()
    })
}
