//! A room's thread: wait for a message or a deadline, let the room take a turn, and do what it says.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Instant;

use lifeboard_protocol::Refusal;
use parking_lot::Mutex;

use super::connections::{Connections, Farewell};
use super::context::{Context, since_1970};
use super::listing::Listing;
use super::message::{Inbox, Message};
use super::writer::Writer;
use crate::access::Roster;
use crate::game::saving::{self, LoadError, Thoroughness};
use crate::job::Job;
use crate::memory::Purpose;
use crate::refuse::Refusable;
use crate::room::{Chat, Input, Loaded, Now, Output, Receipts, Room, Setup};
use crate::rows::Table;
use crate::secret::random_number;
use crate::store::StoreError;

/// How many messages are read before the room takes a turn.
const MESSAGES_PER_TURN: usize = 4_096;

/// What a board's handle and its room's thread both hold.
pub(super) struct Board {
    pub context: Arc<Context>,
    pub listing: Listing,
    /// `None` while the board is not loaded.
    pub inbox: Mutex<Option<Inbox>>,
}

fn now() -> Now {
    Now { instant: Instant::now(), since_1970: since_1970() }
}

/// Runs a board until it is stopped or has been idle for long enough. `new` is its state if nothing is stored.
pub(super) fn run(
    board: &Board,
    new: Option<Loaded>,
    inbox: Inbox,
    messages: &Receiver<Message>,
) -> Farewell {
    let (farewell, refusal) = match Driver::start(board, new, inbox, messages) {
        Ok(mut driver) => match driver.serve() {
            // A message can no longer come: it would start another room.
            Stop::Idle => return driver.close(Thoroughness::Final),
            Stop::Asked(thoroughness) => (driver.close(thoroughness), stopped()),
            Stop::Unreadable(refusal) => {
                driver.close(Thoroughness::Changes).for_shutdown();
                (Farewell::default(), refusal)
            }
        },
        Err(refusal) => (Farewell::default(), refusal),
    };
    *board.inbox.lock() = None;
    for message in messages.try_iter() {
        message.refuse(&refusal);
    }
    farewell
}

fn stopped() -> Refusal {
    refusal!(Busy, "the board has stopped")
}

fn load(Board { context, listing, .. }: &Board) -> Refusable<Loaded> {
    let store = context.store.as_deref().ok_or_else(stopped)?;
    let unreadable = |error: StoreError| listing.report_unreadable(&error, store);
    let no_room = |refusal: Refusal| {
        tracing::warn!(board = listing.name, "cannot be loaded: {refusal}");
        refusal!(Busy, "the board {:?} cannot be loaded just now: {refusal}", listing.name)
    };
    let job = Job::new(&context.limits.memory, Purpose::Editing);
    // A file keeps the room that it once needed, so its size can be far above what it holds.
    let expected = usize::try_from(store.bytes_of(&listing.name))
        .unwrap_or(usize::MAX)
        .min(context.limits.history_bytes);
    let mut claim = job.claim(expected.min(context.limits.memory.limit() / 8)).map_err(no_room)?;
    let mut rows = store.open(&listing.name).and_then(|board| board.read(&Table::ALL)).map_err(unreadable)?;
    claim.force(rows.bytes());
    let (game, saver) =
        saving::load(&mut rows, claim, context.limits.clone()).map_err(|error| match error {
            LoadError::Damaged(damage) => unreadable(damage.into()),
            LoadError::NoRoom(refusal) => no_room(refusal),
        })?;
    let roster = Roster::load(&rows).map_err(|damage| unreadable(damage.into()))?;
    let chat = Chat::load(&rows).map_err(|damage| unreadable(damage.into()))?;
    let receipts = Receipts::load(&rows).map_err(|damage| unreadable(damage.into()))?;
    Ok(Loaded { game, roster, chat, receipts, saver: Some(saver) })
}

enum Stop {
    Idle,
    Asked(Thoroughness),
    /// A write failed, and not even what is stored can be read.
    Unreadable(Refusal),
}

struct Driver<'a> {
    board: &'a Board,
    /// For jobs to answer through.
    inbox: Inbox,
    messages: &'a Receiver<Message>,
    room: Room,
    connections: Connections,
    writer: Option<Writer>,
    must_reload: bool,
}

impl<'a> Driver<'a> {
    fn start(
        board: &'a Board,
        new: Option<Loaded>,
        inbox: Inbox,
        messages: &'a Receiver<Message>,
    ) -> Refusable<Self> {
        let Board { context, listing, .. } = board;
        let loaded = new.map_or_else(|| load(board), Ok)?;
        let writer =
            context.store.clone().map(|store| Writer::start(store, listing.name.clone(), inbox.clone()));
        let writer = writer
            .transpose()
            .map_err(|error| refusal!(Busy, "the server cannot load another board: {error}"))?;
        let setup = Setup {
            name: listing.name.clone(),
            seed: random_number(),
            unload_after: context.unload_after,
            cpu_share: Arc::clone(&context.cpu_share),
            stats: Arc::clone(&listing.stats),
        };
        let (room, connections) = (Room::new(now(), setup, loaded), Connections::default());
        Ok(Self { board, inbox, messages, room, connections, writer, must_reload: false })
    }

    fn serve(&mut self) -> Stop {
        loop {
            let first = match self.wait() {
                Ok(first) => first,
                Err(stop) => return stop,
            };
            for message in first.into_iter().chain(self.messages.try_iter().take(MESSAGES_PER_TURN)) {
                if let Err(stop) = self.read(message) {
                    return stop;
                }
            }
            loop {
                let goes_on = self.room.poll(now());
                self.carry_out();
                if !goes_on {
                    break;
                }
            }
        }
    }

    /// The next message, unless the room has something to do before one comes.
    fn wait(&mut self) -> Result<Option<Message>, Stop> {
        let (now, unload_time) = (Instant::now(), self.room.unload_time());
        if unload_time.is_some_and(|time| time <= now) {
            // Under the lock, no message can slip in between the last look and the unloading.
            let mut inbox = self.board.inbox.lock();
            return self.messages.try_recv().map(Some).map_err(|_| {
                *inbox = None;
                Stop::Idle
            });
        }
        Ok(match self.room.deadline(now).into_iter().chain(unload_time).min() {
            Some(deadline) => self.messages.recv_timeout(deadline.saturating_duration_since(now)).ok(),
            None => self.messages.recv().ok(),
        })
    }

    fn read(&mut self, message: Message) -> Result<(), Stop> {
        let input = match message {
            Message::Join { session, join, seat, mailbox, verdict } => {
                self.connections.add_socket(session, seat, mailbox, verdict);
                Input::Join(session, join)
            }
            Message::Visit { session, credentials, request, seat, answer } => {
                self.connections.add_request(session, seat, answer);
                Input::Visit(session, credentials, request)
            }
            Message::Input(input) => input,
            Message::Stop(thoroughness) => return Err(Stop::Asked(thoroughness)),
        };
        self.room.handle(now(), input);
        self.carry_out();
        if std::mem::take(&mut self.must_reload) {
            let loaded = load(self.board).map_err(Stop::Unreadable)?;
            self.room.handle(now(), Input::Reloaded(Box::new(loaded)));
            self.carry_out();
        }
        Ok(())
    }

    fn carry_out(&mut self) {
        let (Board { context, listing, .. }, mut skipped_frames) = (self.board, 0);
        for output in self.room.outputs() {
            match output {
                Output::Verdict(id, verdict) => self.connections.give_verdict(id, verdict),
                Output::Deliver(id, delivery) => {
                    skipped_frames += u64::from(self.connections.deliver(id, delivery))
                }
                Output::Disconnect(id, reason, message) => self.connections.disconnect(id, reason, message),
                Output::Answer(id, answer) => self.connections.answer(id, *answer),
                Output::Forget(id) => self.connections.forget(id),
                Output::Run(purpose, work) => {
                    let threads =
                        if purpose == Purpose::Looking { &context.lookers } else { &context.network };
                    let inbox = self.inbox.clone();
                    threads.spawn_blocking(move || drop(inbox.send(Message::Input(work()))));
                }
                Output::Write(write) => {
                    if !self.writer.as_ref().is_some_and(|writer| writer.submit(write)) {
                        drop(
                            self.inbox
                                .send(Message::Input(Input::WriteFailed("the writer has stopped".into()))),
                        );
                    }
                }
                Output::Reload => self.must_reload = true,
                Output::Listing(change) => listing.apply(change),
            }
        }
        listing.stats.count_skipped_frames(skipped_frames);
        self.connections.wake(&context.network);
    }

    fn close(mut self, thoroughness: Thoroughness) -> Farewell {
        self.room.begin_closing(Instant::now(), thoroughness);
        self.carry_out();
        // This waits for the last write, whose report is then among the messages.
        self.writer = None;
        for message in self.messages.try_iter() {
            match message {
                Message::Input(report @ (Input::Stored(_) | Input::WriteFailed(_))) => {
                    self.room.handle(now(), report)
                }
                other => other.refuse(&stopped()),
            }
        }
        let is_saved = self.room.finish_closing(Instant::now());
        self.carry_out();
        self.board.listing.stats.note_unloaded();
        Farewell { connections: self.connections, is_saved }
    }
}
