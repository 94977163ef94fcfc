//! Boards in PostgreSQL.

mod boards;
mod connection;
mod pool;
mod schema;

pub(crate) use boards::{Lease, Postgres};
pub(crate) use connection::{Connection, Connector};
pub(crate) use pool::Pool;
pub(crate) use schema::{admin_token, migrate, needed_migrations};
