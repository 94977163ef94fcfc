//! Keeping a room's state on disk, and carrying on when that fails.
//!
//! Edits are applied and shown before they are stored; only their acks wait. If a write fails, the room goes back
//! to what the file holds, exactly as after a crash, and refuses the commands that were not stored.

use std::collections::VecDeque;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use lifeboard_protocol::event::{NewRun, Notice, SettingsChanged};
use lifeboard_protocol::{Event, Refusal};

use super::{Message, Room};
use crate::boards::Board;
use crate::game::Game;
use crate::game::roster::Roster;
use crate::game::rows::{Batch, Single, Table, to_json};
use crate::refuse::Refusable;
use crate::store::{BoardFile, StoreError, Writer};

/// How far ahead of the present each write allows `seq` to go. A crash skips what is left of that.
const SEQ_LEASE: u64 = 1 << 28;
/// Generations stop this far short of the lease's end, which leaves room for the edits that are under way.
const SEQ_MARGIN: u64 = 1 << 20;
/// A crash loses at most this much of a running board.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);
/// A restart replays at most about this much running.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(2);
const GLANCE_INTERVAL: Duration = Duration::from_secs(2);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// With this much waiting to be written, edits and generations wait too.
const MAX_BACKLOG_BYTES: usize = 64 << 20;
/// A disk counts as having room again once it takes this much.
const PROBE_BYTES: usize = 512 << 10;

enum Disk {
    /// The server keeps nothing.
    Absent,
    Working(Writer),
    /// `unsaved` holds what a probe must store before anything else may change.
    Failing {
        cause: String,
        unsaved: Batch,
        probed_at: Instant,
    },
}

pub(super) struct Keeping {
    disk: Disk,
    /// The last ticket given to the writer, and the last that it has stored.
    submitted: u64,
    stored: u64,
    /// Something has changed that must be stored at once.
    is_urgent: bool,
    has_progress: bool,
    /// The stored ceiling of `seq`, and those that are on their way, by ticket.
    ceiling: u64,
    ceilings: VecDeque<(u64, u64)>,
    saved_at: Instant,
    checkpointed_at: Instant,
    glanced: Option<(Instant, u64)>,
}

fn storage_refusal(cause: &str) -> Refusal {
    refusal!(Storage, "the server cannot store changes ({cause}), so this one was not made")
}

fn read_board(board: &Board) -> Result<(Game, Roster), StoreError> {
    let rows = BoardFile::open(&board.path())?.read(&Table::ALL)?;
    Ok((Game::load(&rows, board.context.budget())?, Roster::load(&rows)?))
}

impl Keeping {
    pub(super) fn in_memory() -> Self {
        let now = Instant::now();
        Self {
            disk: Disk::Absent,
            submitted: 0,
            stored: 0,
            is_urgent: false,
            has_progress: false,
            ceiling: u64::MAX,
            ceilings: VecDeque::new(),
            saved_at: now,
            checkpointed_at: now,
            glanced: None,
        }
    }

    pub(super) fn load(board: &Board, inbox: &Sender<Message>) -> Result<(Game, Roster, Self), StoreError> {
        let (mut game, roster) = read_board(board)?;
        let mut keeping = Self::in_memory();
        keeping.try_writing(board, inbox, &mut game, Batch::default());
        Ok((game, roster, keeping))
    }

    /// Stores `unsaved` and a new lease on `seq`. If that works the disk is working, and otherwise failing.
    fn try_writing(&mut self, board: &Board, inbox: &Sender<Message>, game: &mut Game, mut unsaved: Batch) {
        let (was_failing, ceiling, inbox) = (self.is_failing(), game.seq() + SEQ_LEASE, inbox.clone());
        unsaved.merge(game.take_unsaved(ceiling));
        let start = || {
            let mut file = BoardFile::open(&board.path())?;
            file.start_writing()?;
            let mut batch = unsaved.clone();
            if was_failing {
                let mut probe = Batch::default();
                probe.put(Table::Board, Single::Probe as u64, vec![0; PROBE_BYTES].into());
                file.write(&probe)?;
            }
            batch.delete(Table::Board, Single::Probe as u64);
            file.write(&batch)?;
            Writer::start(file, move |ticket| drop(inbox.send(Message::Stored(ticket))))
        };
        match start() {
            Ok(writer) => (self.disk, self.ceiling) = (Disk::Working(writer), ceiling),
            Err(error) if was_failing => {
                self.disk = Disk::Failing { cause: error.to_string(), unsaved, probed_at: Instant::now() }
            }
            Err(error) => self.fail(board, &error, unsaved),
        }
        board.stats.set_storage_failing(self.is_failing());
    }

    fn fail(&mut self, board: &Board, error: &StoreError, unsaved: Batch) {
        tracing::error!(
            board = board.name,
            "cannot store changes, so they are refused until there is room: {error}"
        );
        board.stats.count_storage_error();
        board.stats.set_storage_failing(true);
        self.disk = Disk::Failing { cause: error.to_string(), unsaved, probed_at: Instant::now() };
    }

    pub(super) fn is_working(&self) -> bool {
        matches!(self.disk, Disk::Working(_))
    }

    fn has_file(&self) -> bool {
        !matches!(self.disk, Disk::Absent)
    }

    pub(super) fn is_failing(&self) -> bool {
        matches!(self.disk, Disk::Failing { .. })
    }

    pub(super) fn stored_ticket(&self) -> u64 {
        self.stored
    }

    /// The ticket under which a change that has just been made will be stored.
    pub(super) fn ticket_for_change(&mut self) -> u64 {
        self.is_urgent = true;
        if self.has_file() { self.submitted + 1 } else { 0 }
    }

    pub(super) fn note_progress(&mut self, is_urgent: bool) {
        self.has_progress = true;
        self.is_urgent |= is_urgent;
    }
}

impl Room {
    /// How many generations may be taken before a new lease is stored.
    pub(super) fn seqs_left(&self) -> u64 {
        self.keeping.ceiling.saturating_sub(self.game.seq() + SEQ_MARGIN)
    }

    pub(super) fn must_wait_for_disk(&self) -> bool {
        matches!(&self.keeping.disk, Disk::Working(writer) if self.seqs_left() == 0 || writer.backlog() > MAX_BACKLOG_BYTES)
    }

    pub(super) fn check_writable(&mut self) -> Refusable<()> {
        self.probe_after(RETRY_INTERVAL / 20);
        match &self.keeping.disk {
            Disk::Failing { cause, .. } => Err(storage_refusal(cause)),
            _ => Ok(()),
        }
    }

    fn probe_after(&mut self, interval: Duration) {
        let Disk::Failing { unsaved, probed_at, .. } = &mut self.keeping.disk else { return };
        unsaved.merge(std::mem::take(&mut self.roster.unsaved));
        if probed_at.elapsed() >= interval {
            let unsaved = std::mem::take(unsaved);
            self.keeping.try_writing(&self.board, &self.inbox, &mut self.game, unsaved);
            if !self.keeping.is_failing() {
                self.notify("The server can store changes again.".into());
            }
        }
    }

    fn notify(&mut self, message: String) {
        self.game.events.push(Event::Notice(Notice::new(message)));
        self.log_game_events();
    }

    fn next_glance(&self) -> Option<Instant> {
        match self.keeping.glanced {
            Some((time, seq)) => (seq != self.game.seq()).then(|| time + GLANCE_INTERVAL),
            None => Some(self.keeping.saved_at),
        }
    }

    pub(super) fn next_save(&self) -> Option<Instant> {
        let keeping = &self.keeping;
        let write = match &keeping.disk {
            Disk::Failing { probed_at, .. } => Some(*probed_at + RETRY_INTERVAL),
            Disk::Working(_) if keeping.has_progress || !self.roster.unsaved.is_empty() => {
                Some(keeping.saved_at + PROGRESS_INTERVAL)
            }
            _ => None,
        };
        write.into_iter().chain(self.next_glance()).min()
    }

    pub(super) fn save(&mut self) {
        let now = Instant::now();
        if self.next_glance().is_some_and(|time| time <= now) {
            self.take_glance();
        }
        self.probe_after(RETRY_INTERVAL);
        let keeping = &mut self.keeping;
        let has_newcomers = !self.roster.unsaved.is_empty();
        let is_due = keeping.is_urgent
            || has_newcomers
            || keeping.has_progress && now >= keeping.saved_at + PROGRESS_INTERVAL;
        match &keeping.disk {
            Disk::Absent => (self.game.unsaved, self.roster.unsaved) = Default::default(),
            Disk::Working(_) if is_due => {
                if self.game.has_new_checkpoint() && now >= keeping.checkpointed_at + CHECKPOINT_INTERVAL {
                    self.game.store_checkpoint();
                    keeping.checkpointed_at = now;
                }
                self.submit(self.game.seq() + SEQ_LEASE);
            }
            _ => {}
        }
    }

    fn take_glance(&mut self) {
        let glance = self.game.glance();
        self.game.unsaved.put(Table::Board, Single::Glance as u64, to_json(&glance));
        self.board.set_glance(glance);
        self.keeping.glanced = Some((Instant::now(), self.game.seq()));
    }

    fn submit(&mut self, ceiling: u64) {
        let keeping = &mut self.keeping;
        let Disk::Working(writer) = &keeping.disk else { return };
        let mut batch = std::mem::take(&mut self.roster.unsaved);
        batch.merge(self.game.take_unsaved(ceiling));
        keeping.submitted += 1;
        keeping.ceilings.push_back((keeping.submitted, ceiling));
        writer.submit(batch, keeping.submitted);
        (keeping.is_urgent, keeping.has_progress, keeping.saved_at) = (false, false, Instant::now());
    }

    pub(super) fn note_stored(&mut self, ticket: u64) {
        let keeping = &mut self.keeping;
        keeping.stored = keeping.stored.max(ticket);
        while let Some((_, ceiling)) = keeping.ceilings.pop_front_if(|(submitted, _)| *submitted <= ticket) {
            keeping.ceiling = ceiling;
        }
        self.release_held();
    }

    /// Waits for the writer. If it failed, refuses what it did not store and returns why.
    fn finish_writing(&mut self) -> Option<StoreError> {
        let Disk::Working(writer) = &mut self.keeping.disk else { return None };
        let (stored, error) = writer.finish();
        self.note_stored(stored);
        let error = error?;
        self.refuse_unstored(&storage_refusal(&error.to_string()));
        self.keeping.fail(&self.board, &error, Batch::default());
        self.keeping.ceilings.clear();
        Some(error)
    }

    /// Goes back to what is stored, after a failed write. If not even that can be read, the room must close.
    pub(super) fn roll_back(&mut self) -> Result<(), Refusal> {
        self.stop_steps();
        let Some(error) = self.finish_writing() else { return Ok(()) };
        let (game, roster) = read_board(&self.board).map_err(|error| self.board.report_unreadable(&error))?;
        let jobs = self
            .sessions
            .values()
            .filter_map(|session| session.doing.as_ref().filter(|doing| doing.writes)?.job.as_ref());
        jobs.for_each(|job| job.cancel());

        let had_ended = std::mem::replace(&mut self.game, game).ending().is_some();
        let unstored_roster = std::mem::replace(&mut self.roster, roster);
        self.roster.keep_newcomers_of(unstored_roster);
        self.game.events.push(Event::Settings(SettingsChanged::new(self.game.settings().clone())));
        self.game.events.extend(had_ended.then(|| Event::NewRun(NewRun::new(self.game.seq()))));
        self.game.events.extend(self.game.ending().cloned().map(Event::Ended));
        self.notify(format!(
            "The server cannot store changes ({error}). The board is held as it was last stored."
        ));
        self.review_sessions(None);
        self.release_held();
        Ok(())
    }

    /// The last write, after which `seq` goes on from where it is. Returns whether all is stored.
    pub(super) fn save_for_good(&mut self) -> bool {
        if self.keeping.is_working() {
            self.take_glance();
            self.game.store_checkpoint();
            self.submit(self.game.seq());
        }
        self.finish_writing();
        !self.keeping.is_failing()
    }
}
