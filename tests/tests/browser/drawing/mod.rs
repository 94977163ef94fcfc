//! What a player does to the cells.

mod hands;
mod stamps;
mod strokes;
mod tools;
