//! A loaded board: the one thread that owns its game, and puts its commands in order.

mod door;
mod errands;
mod keeping;
mod mailbox;
mod message;
mod pace;
mod publish;
mod replies;
mod session;
mod social;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use lifeboard_engine::Rng;
use lifeboard_protocol::event::CloseReason;

use crate::boards::Board;
use crate::game::Game;
use crate::game::roster::Roster;
use keeping::Keeping;
use pace::Pace;
use publish::Publisher;
use session::Session;
use social::Social;

pub(crate) use door::unix_time;
pub(crate) use mailbox::{Class, Mailbox};
pub(crate) use message::{Errand, Join, Message, ReplyTo, SessionId, Task, Wants};

/// How many messages are read before the room turns to its other work.
const MESSAGES_PER_TURN: usize = 4_096;

pub(crate) struct Room {
    board: Arc<Board>,
    /// For jobs and the writer to answer through.
    inbox: Sender<Message>,
    game: Game,
    roster: Roster,
    sessions: BTreeMap<SessionId, Session>,
    /// Sessions with a command to start. They take turns, so a flood from one delays another by one command.
    line: VecDeque<SessionId>,
    /// Sessions whose next command waits for the disk, or for another's job to finish.
    held: Vec<SessionId>,
    /// Sessions with replies that have not been sent.
    replying: Vec<SessionId>,
    running_jobs: usize,
    pace: Pace,
    publisher: Publisher,
    social: Social,
    keeping: Keeping,
    luck: Rng,
    last_visit: Instant,
}

/// Runs a board until it is stopped or has been idle for long enough. `new` is its state if it has no file.
pub(crate) fn run(
    board: Arc<Board>,
    new: Option<(Game, Roster)>,
    inbox: Sender<Message>,
    messages: &Receiver<Message>,
) {
    let loaded = match new {
        Some((game, roster)) => Ok((game, roster, Keeping::in_memory())),
        None => Keeping::load(&board, &inbox),
    };
    let (game, roster, keeping) = match loaded {
        Ok(loaded) => loaded,
        Err(error) => return board.turn_away(messages, &board.report_unreadable(&error)),
    };
    let now = Instant::now();
    let mut room = Room {
        publisher: Publisher::new(&game, now),
        board,
        inbox,
        game,
        roster,
        sessions: BTreeMap::new(),
        line: VecDeque::new(),
        held: Vec::new(),
        replying: Vec::new(),
        running_jobs: 0,
        pace: Pace::new(now),
        social: Social::new(now),
        keeping,
        luck: Rng::new(crate::secret::random_number()),
        last_visit: now,
    };
    let reason = room.serve(messages);
    let board = Arc::clone(&room.board);
    room.close(reason);
    if reason.is_some() {
        board.turn_away(messages, &refusal!(Busy, "the board has stopped"));
    }
}

impl Room {
    /// Returns why it must stop, or `None` if it is only idle.
    fn serve(&mut self, messages: &Receiver<Message>) -> Option<CloseReason> {
        loop {
            let first = match self.next_deadline() {
                Some(deadline) => {
                    messages.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
                }
                None => messages.recv().ok(),
            };
            let is_idle = first.is_none() && self.unload_time().is_some_and(|time| time <= Instant::now());
            let first = if is_idle { Some(self.board.unload_unless_wanted(messages)?) } else { first };
            for message in first.into_iter().chain(messages.try_iter().take(MESSAGES_PER_TURN)) {
                if let Some(reason) = self.read(message) {
                    return Some(reason);
                }
            }
            self.start_errands();
            self.advance();
            self.save();
            self.update_social();
            self.publish();
        }
    }

    fn read(&mut self, message: Message) -> Option<CloseReason> {
        match message {
            Message::Join(join) => self.join(*join),
            Message::Visit(session, credentials, seat, errand) => {
                self.visit(session, credentials, seat, errand)
            }
            Message::Errand(session, errand) => self.enqueue(session, errand),
            Message::Leave(session) => self.leave(session),
            Message::Drained(session) => self.line_up(session),
            Message::JobDone(session, finish) => self.finish_job(session, finish),
            Message::Stored(Some(ticket)) => self.note_stored(ticket),
            Message::Stored(None) => return self.roll_back().err().map(|_| CloseReason::Shutdown),
            Message::Stop(reason) => return Some(reason),
        }
        None
    }

    /// When there is next something to do without being asked. An idle room has nothing, and sleeps.
    fn next_deadline(&self) -> Option<Instant> {
        let at_once = (!self.line.is_empty()).then(Instant::now);
        let deadlines = [
            at_once,
            self.next_generation(),
            self.next_broadcast(),
            self.next_social(),
            self.next_save(),
            self.unload_time(),
        ];
        deadlines.into_iter().flatten().min()
    }

    fn unload_time(&self) -> Option<Instant> {
        let is_idle = self.sessions.is_empty() && !self.game.settings().running && self.keeping.is_working();
        is_idle.then(|| self.last_visit + Duration::from_secs(self.board.context.limits.unload_after as u64))
    }

    fn close(mut self, reason: Option<CloseReason>) {
        let message = match reason {
            Some(CloseReason::Deleted) => "A host deleted this board.",
            _ => "The server is stopping. The board is saved.",
        };
        self.stop_steps();
        let saved = reason == Some(CloseReason::Deleted) || self.save_for_good();
        self.abandon_errands(&refusal!(Busy, "the board stopped before this command was done"));
        self.broadcast_now();
        for link in self.sessions.values().filter_map(|session| session.link.as_ref()) {
            let message = if saved { message } else { "The board has stopped, because its storage failed." };
            link.mailbox.open().say_goodbye(reason.unwrap_or(CloseReason::Shutdown), message);
        }
        self.sessions.clear();
        self.count_players();
    }
}
