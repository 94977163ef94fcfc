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

mod access;
mod budget;
#[cfg(feature = "cluster")]
mod cluster;
mod codecs;
mod config;
mod driver;
mod format;
mod game;
mod history;
mod machine;
mod net;
mod program;
mod public_url;
mod room;
mod rule_folders;
mod store;
mod tunnel;
mod wire;
mod world;

pub use config::{Config, Limits, MainBoard};
pub use game::import::load::check_loadable;
pub use net::{Beacon, Entrance, Entrances, Tunnel, TunnelStatus};
pub use program::{Server, StartError, fit_allocator, main, stored_admin_token};
pub use public_url::{BadPublicUrl, PublicUrl};
pub use rule_folders::{RuleFileError, RuleFolders};
pub use tunnel::{TunnelError, TunnelProgram, TunnelStage};
