//! What a Lifeboard server and its clients say to each other, and the [`Replica`] that mirrors a board.
//!
//! ```
//! use lifeboard_protocol::{Command, Replica, Request, command::Paint};
//!
//! let request = Request::new(Command::Paint(Paint::new(vec![[1, 1]]))).with_id(1);
//! assert_eq!(request.to_json(), r#"{"id":1,"type":"paint","cells":[[1,1]]}"#);
//!
//! let mut replica = Replica::new();
//! replica.receive_text(r#"{"type":"welcome","protocol":1,
//!     "you":{"id":7,"name":"Ada","role":"editor","key":"k"},
//!     "settings":{"width":256,"height":256,"edges":"wrap","rule":"B3/S23","speed":10,"running":false}}"#)?;
//! replica.receive_text(r#"{"type":"diff","seq":1,"generation":0,"population":1,
//!     "patches":[{"x":0,"y":0,"w":64,"h":64,"runs":[65,1]}]}"#)?;
//! assert!(replica.board().is_alive(1, 1));
//! # Ok::<(), lifeboard_protocol::ReplicaError>(())
//! ```
//!
//! Messages are built with `new` and setters. A later server's unknown fields are ignored, and its unknown events and
//! names decode as `Unknown`.

#[macro_use]
mod macros;

mod board_name;
pub mod building;
pub mod command;
pub mod convert;
pub mod event;
pub mod http;
mod id;
mod json;
pub mod matches;
pub mod music;
pub mod packed;
mod patch;
pub mod policy;
pub mod predicted;
mod replica;
pub mod reply;
mod request;
mod schema;
mod settings;
mod status;

pub use board_name::{BadBoardName, board_name};
pub use command::Command;
pub use event::Event;
pub use id::Id;
pub use macros::UnknownName;
pub use patch::{Patch, TileRows};
pub use replica::{Board, BoardTile, Coast, Replica, ReplicaError};
pub use reply::{Ack, ErrorCode, Refusal};
pub use request::Request;
pub use schema::schema;
pub use settings::{
    Access, Area, Arrival, EdgePair, Edges, Neighbourhood, OnEnd, Preset, Role, Scale, Settings, Speed,
    TableSummary, Theme,
};

/// The `protocol` of a [`event::Welcome`].
pub const VERSION: u32 = 1;

/// The port that a server listens on unless told otherwise.
pub const DEFAULT_PORT: u16 = 7878;

/// The board that every server starts with.
pub const MAIN_BOARD: &str = "main";

/// The widest and tallest view, in cells.
pub const MAX_VIEW_SIDE: i64 = 4096;

/// Every integer in a message is at most this, in size, so that JavaScript reads it exactly.
pub const MAX_INTEGER: u64 = (1 << 53) - 1;

/// On a plane, a command's coordinates are at most this in size.
pub const MAX_PLANE_COORDINATE: i64 = 1 << 50;

/// A plane's last generation.
pub const MAX_PLANE_GENERATION: u64 = 1 << 50;

/// A population as messages carry it: `population`, and `population_text` where that has stopped.
pub fn population_fields(exact: u128) -> (u64, Option<String>) {
    let stopped = exact.min(MAX_INTEGER.into()) as u64;
    (stopped, (stopped == MAX_INTEGER).then(|| exact.to_string()))
}

/// Identifies a player on one board. 0 stands for nobody in particular.
pub type PlayerId = u32;
