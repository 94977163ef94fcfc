//! HTTP and WebSockets.

mod connection;
mod extract;
mod guard;
mod listener;
mod metrics;
mod rate;
mod reader;
mod routes;
mod seats;
mod socket;
mod state;
mod writer;

pub(crate) use listener::accept_all;
pub(crate) use routes::router;
pub(crate) use state::ServerState;
