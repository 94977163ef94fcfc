//! The bare state machine, with random scripts and no room around it.

mod cycles;
mod plane;
mod played;
mod properties;
mod thinning;
