//! What every request shares.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use lifeboard_protocol::Arrival;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, oneshot, watch};

use super::limits::codes::Codes;
use super::limits::rate::HttpRemarks;
use super::limits::seats::Seats;
use crate::access::Credentials;
use crate::budget::Budget;
use crate::config::Config;
use crate::driver::{Boards, Inbox, Message, RoomHandle, Seat, Service};
use crate::format::Digest;
use crate::game::Answer;
use crate::public_url::PublicUrl;
use crate::refuse::Refusable;
use crate::room::{Input, Manner, ReplyTo, Request, SessionId, Task};
use crate::tunnel::{TunnelProgram, TunnelStage};

/// A peer that takes no byte for this many timeouts is dropped.
const MAX_STALLED_TIMEOUTS: u32 = 4;

const SWEEP_EVERY: Duration = Duration::from_secs(60);
/// How many MiB of uploads and downloads the server holds at once. More uploads wait; more downloads are refused.
pub(super) const TRANSFER_MIB_AT_ONCE: usize = 512;

/// Of a tunnel that has been opened.
#[derive(Clone, Debug, PartialEq)]
pub struct TunnelStatus {
    pub program: TunnelProgram,
    pub stage: TunnelStage,
}

pub(crate) struct ServerState {
    pub(super) boards: Arc<Boards>,
    /// With a database.
    pub(super) service: Option<Arc<dyn Service>>,
    pub(super) seats: Seats,
    pub(super) http_remarks: HttpRemarks,
    pub(super) codes: Codes,
    /// The addresses that it listens on, each with whether it is for guests.
    pub(super) open_at: Mutex<BTreeMap<SocketAddr, bool>>,
    pub(super) tunnel: watch::Sender<Option<TunnelStatus>>,
    pub(super) config: Config,
    pub(super) admin: Digest,
    pub(super) memory: Arc<Budget>,
    pub(super) transfer_room: Arc<Semaphore>,
    /// As much again, so that slow strangers cannot keep the admin waiting.
    pub(super) admins_transfer_room: Arc<Semaphore>,
    /// Encoding a large frame takes several times its size, so no more are made at once than there are cores.
    pub(super) encoders: Semaphore,
    last_session: AtomicU64,
}

impl ServerState {
    pub(crate) fn new(
        boards: Arc<Boards>,
        service: Option<Arc<dyn Service>>,
        config: Config,
        admin_token: &str,
        memory: Arc<Budget>,
    ) -> Self {
        Self {
            boards,
            codes: Codes::new(service.clone()),
            service,
            seats: Seats::new(&config, &memory),
            http_remarks: HttpRemarks::default(),
            open_at: Mutex::default(),
            tunnel: watch::Sender::new(None),
            config,
            admin: Digest::of(admin_token),
            memory,
            transfer_room: Arc::new(Semaphore::new(TRANSFER_MIB_AT_ONCE)),
            admins_transfer_room: Arc::new(Semaphore::new(TRANSFER_MIB_AT_ONCE)),
            encoders: Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)),
            last_session: 0.into(),
        }
    }

    /// Blocks.
    pub(crate) fn stop_boards(&self) {
        if let Some(service) = &self.service {
            service.begin_leaving();
        }
        self.boards.stop();
        if let Some(service) = &self.service {
            service.finish_leaving();
        }
    }

    /// Boards grow, and days pass, with nobody deleting anything.
    pub(crate) async fn keep_sweeping(self: Arc<Self>) {
        loop {
            let boards = Arc::clone(&self.boards);
            drop(tokio::task::spawn_blocking(move || boards.trash.sweep()).await);
            tokio::time::sleep(SWEEP_EVERY).await;
        }
    }

    /// Blocks. For making or deleting a board, which starts from the present list and changes every server's.
    pub(super) fn change_boards<T>(&self, change: impl FnOnce(&Boards) -> Refusable<T>) -> Refusable<T> {
        let Some(service) = &self.service else { return change(&self.boards) };
        service.refresh()?;
        change(&self.boards).inspect(|_| service.tell_of_change())
    }

    /// Has a board's room carry out a task, and holds the `seat` meanwhile.
    pub(super) async fn ask(
        &self,
        board: &Arc<RoomHandle>,
        credentials: Credentials,
        seat: Seat,
        task: Task,
        manner: Manner,
    ) -> Refusable<Answer> {
        let ((sender, answer), session) = (oneshot::channel(), self.new_session());
        let request = Box::new(Request { task, manner, reply_to: ReplyTo::Http });
        let visit = Message::Visit { session, credentials, request, seat, answer: sender };
        let _leaves = Leaves(board.send(visit)?, session);
        answer.await.map_err(|_| refusal!(Busy, "the board stopped before it answered"))?
    }

    /// The tunnel's address while that is open, or else the proxy's. With it comes where it leads.
    pub(super) fn public_address(&self) -> Option<(PublicUrl, Arrival)> {
        match (&*self.tunnel.borrow(), &self.config) {
            (Some(TunnelStatus { stage: TunnelStage::Open(url), .. }), _) => {
                Some((url.clone(), Arrival::Tunnel))
            }
            (_, config) => {
                Some((config.proxy_url()?.clone(), Arrival::of(config.guest_listen.is_some(), false)))
            }
        }
    }

    pub(crate) async fn sockets_closed(&self) {
        self.seats.sockets_closed().await;
    }

    pub(super) fn new_session(&self) -> SessionId {
        self.last_session.fetch_add(1, Relaxed) + 1
    }

    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs(self.config.limits.timeout as u64)
    }

    pub(super) fn stall_timeout(&self) -> Duration {
        self.timeout() * MAX_STALLED_TIMEOUTS
    }

    pub(super) fn max_message_bytes(&self) -> usize {
        self.config.limits.max_message_mib.saturating_mul(1 << 20)
    }
}

/// Tells the room when a request is over, so that a question whose asker has gone is dropped.
struct Leaves(Inbox, SessionId);

impl Drop for Leaves {
    fn drop(&mut self) {
        drop(self.0.send(Message::Input(Input::Leave(self.1))));
    }
}
