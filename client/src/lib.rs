//! The Lifeboard desktop app: a window on a shared Game of Life board, and subcommands for scripts.

mod api;
mod app;
mod convert;
mod hosting;
mod launch;
mod link;
mod script;
mod session;
mod signals;
mod sound;
mod store;
mod tools;
mod ui;
mod view;
mod wake;
mod window;
mod words;

pub use launch::main;
