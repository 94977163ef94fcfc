//! Boards in PostgreSQL.
//!
//! A commit is one call of `lifeboard.write`, which checks the lease under the board's row lock. Each taking of a
//! board raises its epoch first, so nothing from an earlier owner lands after the load. A write with no answer ends
//! the room, because it may have been committed. `seq` is leased as on one server, so a deposed owner's last frames
//! share no number with the next one's.

mod boards;
mod connection;
mod hosts;
mod pool;
mod schema;

pub(crate) use boards::{Lease, Postgres};
pub(crate) use connection::{Connection, Connector};
pub(crate) use pool::Pool;
pub(crate) use schema::{admin_token, migrate, needed_migrations};
