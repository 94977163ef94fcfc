//! The Lifeboard server: a [`Config`] in, a running [`Server`] out.
//!
//! ```
//! use lifeboard_server::{Config, Server};
//!
//! let mut config = Config::default();
//! config.listen.set_port(0);
//! config.memory = true;
//! let server = Server::start(config)?;
//! assert_ne!(server.address().port(), 0);
//! server.stop();
//! # Ok::<(), lifeboard_server::StartError>(())
//! ```

#[macro_use]
mod refuse;

mod boards;
mod config;
mod game;
mod metrics;
mod net;
mod program;
mod room;
mod secret;
mod server;
mod store;
mod web;
mod wire;

pub use config::{Config, Limits, MainBoard};
pub use program::main;
pub use server::{Server, StartError, stored_admin_token};
