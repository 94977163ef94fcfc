//! The Lifeboard desktop app: a window on a shared Game of Life board, and subcommands for scripts.
//!
//! Panels read state and return actions: `frame` shows how. The session, camera, tools, rasteriser and synthesiser know
//! nothing of miniquad or egui, and are tested without a window.

// Each group imports only from itself and from the groups above it.

mod clipboard;
mod convert;
mod net;
mod redraw;
mod signals;
mod text;
mod writing;

mod sound;
mod store;
mod tools;
mod view;

mod files;
mod session;

mod action;
mod input;
mod shortcut;
mod state;

mod app;
mod scene;
mod ui;

mod frame;
mod launch;
mod subcommands;
mod window;

pub use launch::main;
