//! HTTP and WebSockets.

mod codes;
mod connection;
mod extract;
mod guard;
mod listener;
mod metrics;
mod outlet;
mod pace;
mod pasted;
mod rate;
mod reader;
mod routes;
mod seats;
mod socket;
mod state;
mod writer;

pub(crate) use listener::{accept_all, listen};
pub(crate) use state::ServerState;
