//! HTTP and WebSockets.

mod extract;
mod guard;
mod listener;
mod reader;
mod routes;
mod socket;
mod writer;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use tokio::sync::Semaphore;

use crate::Config;
use crate::boards::Boards;
use crate::room::SessionId;
use crate::secret::Digest;

pub(crate) use listener::{Seats, accept_all};
pub(crate) use routes::router;

/// How many MiB of uploads and downloads the server holds at once. More uploads wait; more downloads are refused.
const TRANSFER_MIB_AT_ONCE: usize = 512;

/// What every request shares.
pub(crate) struct App {
    pub boards: Boards,
    pub seats: Seats,
    config: Config,
    admin: Digest,
    transfer_room: Arc<Semaphore>,
    last_session: AtomicU64,
}

impl App {
    pub(crate) fn new(boards: Boards, config: Config, admin_token: &str) -> Self {
        let (seats, transfer_room) =
            (Seats::new(&config.limits), Arc::new(Semaphore::new(TRANSFER_MIB_AT_ONCE)));
        Self { boards, seats, config, admin: Digest::of(admin_token), transfer_room, last_session: 0.into() }
    }

    fn new_session(&self) -> SessionId {
        self.last_session.fetch_add(1, Relaxed) + 1
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(self.config.limits.timeout as u64)
    }

    fn max_message_bytes(&self) -> usize {
        self.config.limits.max_message_mib.saturating_mul(1 << 20)
    }
}
