//! The bare state machine, with random scripts and no room around it.

mod archives;
mod costs;
mod cycles;
mod groups;
mod plane;
pub(super) mod played;
mod properties;
mod thinning;
