//! The HTTP routes, and the browser page's files.

mod aids;
mod boards;
pub(super) mod call;
mod guard;
mod metrics;
pub(super) mod page;
mod pasted;
mod proxy;
pub(super) mod routes;
mod standalone;
