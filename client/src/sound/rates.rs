//! The rates that every part of the music works with.

/// Above this many generations a second, beats would blur into a buzz, so the music is silent.
pub(crate) const MAX_SPEED: f64 = 32.0;

/// Samples a second.
pub(super) const RATE: u32 = 48_000;
