//! What the page shows of a board, and plays.

mod music;
mod plane;
mod predicted;
mod rules;
mod small_screens;
mod truth;
mod writing;
