//! The way to a board's room, which is started when it is needed.

use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

use parking_lot::Mutex;

use super::connections::Farewell;
use super::context::Context;
use super::listing::Listing;
use super::message::{Inbox, Message};
use super::shared_board::SharedBoard;
use super::shares::Holding;
use super::thread;
use crate::game::saving::Thoroughness;
use crate::refuse::Refusable;
use crate::room::Loaded;

/// What a board's thread does instead of running a room, where another server may be the one to do that.
pub(crate) trait Runner: Send + Sync {
    /// Must leave `board.inbox` empty.
    fn run(&self, board: &SharedBoard, inbox: Inbox, messages: &Receiver<Message>) -> Farewell;
}

#[derive(Default)]
struct Thread {
    /// The last room's, which may still be saving.
    last: Option<JoinHandle<Farewell>>,
    /// No room may be started.
    is_closed: bool,
}

pub(crate) struct RoomHandle {
    board: Arc<SharedBoard>,
    thread: Mutex<Thread>,
    runner: Option<Arc<dyn Runner>>,
}

impl RoomHandle {
    pub(crate) fn new(name: String, context: Arc<Context>) -> Self {
        let board = SharedBoard {
            context,
            listing: Listing::new(name),
            inbox: Mutex::new(None),
            holding: OnceLock::new(),
        };
        Self { board: Arc::new(board), thread: Mutex::default(), runner: None }
    }

    #[cfg(feature = "cluster")]
    pub(crate) fn run_by(self, runner: Arc<dyn Runner>) -> Self {
        Self { runner: Some(runner), ..self }
    }

    pub(crate) fn listing(&self) -> &Listing {
        &self.board.listing
    }

    /// For a board that is being made.
    pub(super) fn with(self, holding: Holding) -> Self {
        self.board.holding.get_or_init(|| holding);
        self
    }

    pub(crate) fn holding(&self) -> &Holding {
        self.board.holding()
    }

    pub(crate) fn is_loaded(&self) -> bool {
        self.board.inbox.lock().is_some()
    }

    /// Starts the room. `new` is its state, on a server that keeps nothing.
    pub(crate) fn start(&self, new: Option<Loaded>) -> Refusable<()> {
        let mut thread = self.thread.lock();
        self.wake(&mut thread, &mut self.board.inbox.lock(), new).map(drop)
    }

    /// Sends a message to the room, loading the board if need be. Returns the way to send more.
    pub(crate) fn send(&self, message: Message) -> Refusable<Inbox> {
        self.listing().check_not_damaged()?;
        let (mut thread, mut slot) = (self.thread.lock(), self.board.inbox.lock());
        let inbox = self.wake(&mut thread, &mut slot, None)?;
        if inbox.send(message).is_err() {
            *slot = None;
            return Err(refusal!(
                Busy,
                "the board {:?} stopped unexpectedly: try again",
                self.listing().name
            ));
        }
        Ok(inbox)
    }

    fn wake(&self, thread: &mut Thread, slot: &mut Option<Inbox>, new: Option<Loaded>) -> Refusable<Inbox> {
        let name = &self.listing().name;
        if thread.is_closed {
            return Err(refusal!(Busy, "the board {name:?} is closing"));
        } else if let Some(inbox) = slot {
            return Ok(inbox.clone());
        }
        let (inbox, messages) = channel();
        let (board, own_inbox, previous) = (Arc::clone(&self.board), inbox.clone(), thread.last.take());
        let runner = self.runner.clone();
        let started = std::thread::Builder::new().name(format!("board {name}")).spawn(move || {
            drop(previous.map(JoinHandle::join));
            match runner {
                Some(runner) => runner.run(&board, own_inbox, &messages),
                None => thread::run(&board, new, own_inbox, &messages),
            }
        });
        thread.last =
            Some(started.map_err(|error| refusal!(Busy, "the server cannot load another board: {error}"))?);
        Ok(slot.insert(inbox).clone())
    }

    /// Tells the room to save and stop, and lets no other start. What it returns waits until that is done.
    pub(crate) fn close(&self, thoroughness: Thoroughness) -> impl FnOnce() -> Farewell + use<> {
        let mut thread = self.thread.lock();
        thread.is_closed = true;
        if let Some(inbox) = self.board.inbox.lock().take() {
            drop(inbox.send(Message::Stop(thoroughness)));
        }
        let last = thread.last.take();
        || last.and_then(|last| last.join().ok()).unwrap_or_default()
    }

    /// Undoes [`Self::close`], once the room has stopped.
    pub(crate) fn reopen(&self) {
        self.thread.lock().is_closed = false;
    }
}
