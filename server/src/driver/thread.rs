//! A room's thread: wait for a message or a deadline, let the room take a turn, and do what it says.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Instant;

use lifeboard_protocol::Refusal;

use super::connections::{Connections, Farewell};
use super::context::now;
use super::message::{Inbox, Message};
use super::shared_board::SharedBoard;
use super::writer::Writer;
use crate::game::saving::Thoroughness;
use crate::refuse::Refusable;
use crate::room::{Input, Loaded, Output, Room};

/// How many messages are read before the room takes a turn.
pub(crate) const MESSAGES_PER_TURN: usize = 4_096;

/// Runs a board until it is stopped or has been idle for long enough. `new` is its state if nothing is stored.
pub(super) fn run(
    board: &SharedBoard,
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

fn load(board: &SharedBoard) -> Refusable<Loaded> {
    board.load(board.context.store.as_deref().ok_or_else(stopped)?)
}

enum Stop {
    Idle,
    Asked(Thoroughness),
    /// A write failed, and not even what is stored can be read.
    Unreadable(Refusal),
}

struct Driver<'a> {
    board: &'a SharedBoard,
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
        board: &'a SharedBoard,
        new: Option<Loaded>,
        inbox: Inbox,
        messages: &'a Receiver<Message>,
    ) -> Refusable<Self> {
        let SharedBoard { context, listing, .. } = board;
        let loaded = new.map_or_else(|| load(board), Ok)?;
        let writer = context.store.clone().map(|store| {
            let (reports, disk, name) =
                (inbox.clone(), Arc::clone(&board.holding().disk), listing.name.clone());
            Writer::start(Arc::clone(&store), name.clone(), move |input| {
                drop(reports.send(Message::Input(input)));
                disk.note_measured(store.bytes_of(&name));
            })
        });
        let writer = writer.transpose()?;
        let (room, connections) = (board.new_room(loaded), Connections::default());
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
        if let Message::Stop(thoroughness) = message {
            return Err(Stop::Asked(thoroughness));
        }
        let Some(input) = self.connections.admit(message) else { return Ok(()) };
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
        let SharedBoard { context, listing, .. } = self.board;
        for output in self.room.outputs() {
            match output {
                Output::Run(priority, work) => {
                    let inbox = self.inbox.clone();
                    context.run(priority, move || drop(inbox.send(Message::Input(work()))));
                }
                Output::Write(write) => {
                    if let Some(failure) = self.writer.as_ref().and_then(|writer| writer.submit(write)) {
                        drop(self.inbox.send(Message::Input(failure)));
                    }
                }
                Output::Reload => self.must_reload = true,
                Output::Listing(change) => listing.apply(change),
                for_session => self.connections.carry_out(for_session, &listing.stats),
            }
        }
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
        if let Some(store) = &self.board.context.store {
            self.board.holding().disk.note_measured(store.bytes_of(&self.board.listing.name));
        }
        Farewell { connections: self.connections, is_saved }
    }
}
