//! One named board, loaded or not: what is known of it from outside, and the way to its room.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use lifeboard_protocol::event::CloseReason;
use lifeboard_protocol::http::BoardInfo;
use lifeboard_protocol::{Access, Refusal, Role, Settings};
use parking_lot::Mutex;

use super::Context;
use crate::game::roster::{Credentials, Invites, Roster, no_such_board};
use crate::game::rows::{Single, Table, from_json};
use crate::game::{Game, Glance, Head};
use crate::metrics::Stats;
use crate::refuse::Refusable;
use crate::room::{self, Message};
use crate::store::{BoardFile, StoreError};

pub(crate) struct Board {
    pub name: String,
    pub context: Arc<Context>,
    pub stats: Stats,
    summary: Mutex<Summary>,
    room: Mutex<RoomHandle>,
}

/// Enough to list the board and turn strangers away without loading it.
#[derive(Default)]
struct Summary {
    settings: Settings,
    invites: Invites,
    glance: Option<Glance>,
    damage: Option<String>,
    /// The file could not be read for a reason that may pass.
    unread: bool,
}

#[derive(Default)]
struct RoomHandle {
    /// `None` while the board is not loaded.
    inbox: Option<Sender<Message>>,
    /// The last room's thread, which may still be saving.
    thread: Option<JoinHandle<()>>,
    closed: bool,
}

impl Board {
    pub(super) fn new(name: String, context: Arc<Context>) -> Arc<Self> {
        Arc::new(Self {
            name,
            context,
            stats: Stats::default(),
            summary: Mutex::default(),
            room: Mutex::default(),
        })
    }

    /// Where its file is, on a server that keeps files.
    pub(crate) fn path(&self) -> PathBuf {
        self.context.folder.as_ref().map(|folder| folder.board_path(&self.name)).unwrap_or_default()
    }

    /// Reads the summary from the board's file. Only a newer format is an error; other trouble is reported.
    pub(super) fn read_summary(&self) -> Result<(), StoreError> {
        let read = || {
            let rows = BoardFile::open(&self.path())?.read(&[Table::Board, Table::Invites])?;
            let glance = rows.single(Single::Glance).and_then(|glance| from_json(glance)).ok();
            Ok(Summary {
                settings: Head::read(&rows)?.settings,
                invites: Invites::load(&rows)?,
                glance,
                damage: None,
                unread: false,
            })
        };
        match read() {
            Ok(summary) => *self.summary.lock() = summary,
            Err(newer @ StoreError::Newer { .. }) => return Err(newer),
            Err(error) => {
                // It may have been private, so until that is known only the admin hears of it.
                let mut summary = self.summary.lock();
                summary.settings.access = Access::Private;
                summary.unread = matches!(error, StoreError::Unavailable(_));
                drop(summary);
                self.report_unreadable(&error);
            }
        }
        Ok(())
    }

    /// Tries again to read a board that could not be read at the start, and lets it run on if it was running.
    pub(super) fn retry_summary(self: &Arc<Self>) {
        let unread = std::mem::take(&mut self.summary.lock().unread);
        if unread && self.read_summary().is_ok() && self.is_running() {
            drop(self.start(None));
        }
    }

    /// Logs why the board cannot be loaded, and returns what to tell those who ask for it.
    pub(crate) fn report_unreadable(&self, error: &StoreError) -> Refusal {
        self.stats.count_storage_error();
        if let StoreError::Unavailable(cause) = error {
            tracing::error!(board = self.name, "cannot be read: {cause}");
            return refusal!(Storage, "the board {:?} cannot be read just now: {cause}", self.name);
        }
        tracing::error!(
            board = self.name,
            "{} is damaged, and is kept as it is: {error}",
            self.path().display()
        );
        self.summary.lock().damage = Some(error.to_string());
        self.damage_refusal(&error.to_string())
    }

    fn damage_refusal(&self, damage: &str) -> Refusal {
        refusal!(Damaged, "the board {:?} is damaged ({damage}); its file is kept as it is", self.name)
    }

    pub(crate) fn is_damaged(&self) -> bool {
        self.summary.lock().damage.is_some()
    }

    pub(crate) fn is_loaded(&self) -> bool {
        self.room.lock().inbox.is_some()
    }

    pub(super) fn is_running(&self) -> bool {
        self.summary.lock().settings.running
    }

    pub(crate) fn set_gate(&self, settings: &Settings, invites: Option<&Invites>) {
        let mut summary = self.summary.lock();
        summary.settings.clone_from(settings);
        invites.into_iter().for_each(|invites| summary.invites.clone_from(invites));
    }

    pub(crate) fn set_glance(&self, glance: Glance) {
        self.summary.lock().glance = Some(glance);
    }

    /// The caller's role, going by their token alone; `None` if they may not know of the board.
    pub(crate) fn role_of(&self, caller: &Credentials) -> Option<Role> {
        let summary = self.summary.lock();
        summary.invites.admit(caller, summary.settings.access)
    }

    /// Turns away a stranger before the board is woken. A key may yet let them in: the room judges that.
    pub(super) fn check_visible(&self, caller: &Credentials) -> Refusable<()> {
        let may_be_known = caller.key.is_some() && !self.is_damaged();
        if may_be_known || self.role_of(caller).is_some() { Ok(()) } else { Err(no_such_board(&self.name)) }
    }

    /// The listing, whose generation and population may be a couple of seconds old.
    pub(crate) fn info(&self, role: Role, with_thumbnail: bool) -> BoardInfo {
        let summary = self.summary.lock();
        let (generation, population) =
            summary.glance.as_ref().map_or((0, 0), |glance| (glance.generation, glance.population));
        let mut info = BoardInfo::new(
            self.name.clone(),
            summary.settings.clone(),
            generation,
            population,
            self.stats.players(),
            role,
        );
        info.thumbnail =
            summary.glance.as_ref().filter(|_| with_thumbnail).map(|glance| glance.thumbnail.clone());
        info.damaged.clone_from(&summary.damage);
        info
    }

    /// Sends a message to the board's room, loading it if need be. Returns the way to send more.
    pub(crate) fn send(self: &Arc<Self>, message: Message) -> Refusable<Sender<Message>> {
        if let Some(damage) = &self.summary.lock().damage {
            return Err(self.damage_refusal(damage));
        }
        let mut room = self.room.lock();
        let inbox = self.wake(&mut room, None)?;
        inbox.send(message).map_err(|_| {
            room.inbox = None;
            refusal!(Busy, "the board {:?} stopped unexpectedly: try again", self.name)
        })?;
        Ok(inbox)
    }

    /// Starts the room. `new` is its state, on a server that keeps no files.
    pub(super) fn start(self: &Arc<Self>, new: Option<(Game, Roster)>) -> Refusable<()> {
        self.wake(&mut self.room.lock(), new).map(drop)
    }

    fn wake(
        self: &Arc<Self>,
        room: &mut RoomHandle,
        new: Option<(Game, Roster)>,
    ) -> Refusable<Sender<Message>> {
        if room.closed {
            return Err(refusal!(Busy, "the board {:?} is closing", self.name));
        }
        if let Some(inbox) = &room.inbox {
            return Ok(inbox.clone());
        }
        let (inbox, messages) = channel();
        let (board, own_inbox, previous) = (Arc::clone(self), inbox.clone(), room.thread.take());
        let thread = std::thread::Builder::new().name(format!("board {}", self.name)).spawn(move || {
            drop(previous.map(JoinHandle::join));
            room::run(Arc::clone(&board), new, own_inbox, &messages);
            board.stats.set_memory(0);
        });
        room.thread =
            Some(thread.map_err(|error| refusal!(Busy, "the server cannot load another board: {error}"))?);
        Ok(room.inbox.insert(inbox).clone())
    }

    /// For an idle room: returns a message that came just in time, or else marks the board as not loaded.
    pub(crate) fn unload_unless_wanted(&self, messages: &Receiver<Message>) -> Option<Message> {
        let mut room = self.room.lock();
        let message = messages.try_recv().ok();
        if message.is_none() {
            room.inbox = None;
        }
        message
    }

    /// For a room that cannot go on: marks the board as not loaded, and refuses whoever is waiting.
    pub(crate) fn turn_away(&self, messages: &Receiver<Message>, refusal: &Refusal) {
        self.room.lock().inbox = None;
        messages.try_iter().for_each(|message| message.refuse(refusal));
    }

    /// Tells the room to stop for good. Join the thread to wait until it has.
    pub(super) fn close(&self, reason: CloseReason) -> Option<JoinHandle<()>> {
        let mut room = self.room.lock();
        room.closed = true;
        drop(room.inbox.take().map(|inbox| inbox.send(Message::Stop(reason))));
        room.thread.take()
    }
}
