//! Connections, and their limits.

mod connections;
mod http;
mod limits;
mod shares;
mod tls;
