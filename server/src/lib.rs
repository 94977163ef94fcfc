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

// The room has the means to be relayed in any build, and only `cluster` calls on them.
#![cfg_attr(not(feature = "cluster"), allow(dead_code, unused_imports))]

#[macro_use]
mod refuse;

mod access;
#[cfg(feature = "cluster")]
mod address;
mod allocator;
mod area;
mod beacon;
mod boards;
#[cfg(feature = "cluster")]
mod cluster;
mod codecs;
mod config;
mod driver;
mod entrance;
mod game;
mod history;
mod job;
mod machine;
mod memory;
mod names;
mod net;
mod program;
mod room;
mod rows;
mod secret;
mod server;
mod service;
mod stats;
mod storage;
mod store;
#[cfg(feature = "cluster")]
mod transfer;
mod web;
mod wire;

pub use allocator::fit_allocator;
pub use beacon::Beacon;
pub use config::{Config, Limits, MainBoard};
pub use entrance::{Entrance, Entrances};
pub use program::main;
pub use server::{Server, StartError, stored_admin_token};
