//! The bars around the board.

pub(super) mod challenge_bar;
mod match_bar;
pub(super) mod rail;
pub(super) mod state_picker;
pub(super) mod status;
pub(super) mod tab_bar;
pub(super) mod toolbar;
