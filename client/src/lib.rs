//! The Lifeboard desktop app.

mod api;
mod link;
mod sound;
