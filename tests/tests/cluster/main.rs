//! Boards in PostgreSQL, and several servers as one. They need Debian's `postgresql` and `nats-server`.
#![cfg(target_os = "linux")]

mod database;
mod editors;
mod failover;
mod faults;
mod manual;
mod relays;
mod services;
mod setup;
mod sharing;
