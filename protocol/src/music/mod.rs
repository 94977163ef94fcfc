//! What each row of a [`Notes`](crate::event::Notes) event sounds like, so that every client plays the same tune.

mod score;
mod synth;

pub use score::{Drum, Pitch, Timbre, Voice, row_name, voices};
pub use synth::{Sample, kit};

/// Above this many generations a second, beats would blur into a buzz, so the music is silent.
pub const MAX_SPEED: f64 = 32.0;

/// Samples a second.
pub const RATE: u32 = 48_000;
