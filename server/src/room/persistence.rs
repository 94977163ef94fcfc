//! Keeping a room's state in storage, and carrying on when that fails.
//!
//! Edits are applied and shown before they are stored; only their acks wait. If a write fails, the room goes back
//! to what storage holds, exactly as after a crash, and refuses the commands that were not stored.
//!
//! Each commit leases the next 2^28 values of `seq`, and a board that is read back goes on from the end of its lease.
//! So no `seq` is ever shown twice. A command's `once` is in the same commit as its change: a crash keeps both or neither.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use lifeboard_protocol::Refusal;

use super::command::line::Payer;
use super::output::{ListingChange, Output, Write};
use crate::access::Roster;
use crate::format::{Batch, BoardRow, Table, to_json};
use crate::game::Game;
use crate::game::query::queries;
use crate::game::saving::{Saver, Thoroughness};
use crate::refuse::Refusable;

/// How far ahead of the present each write allows `seq` to go. A crash skips what is left of that.
const SEQ_LEASE: u64 = 1 << 28;
/// Generations stop this far short of the lease's end, which leaves room for the edits that are under way.
const SEQ_MARGIN: u64 = 1 << 20;
/// A crash loses at most this much of a running board.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);
/// A restart replays at most about this much running, beyond the way from a checkpoint.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(2);
const PREVIEW_INTERVAL: Duration = Duration::from_secs(2);
/// Storage that has failed is tried this often, or this soon if somebody wants to edit.
const TRIAL_INTERVAL: Duration = Duration::from_secs(1);
const EAGER_TRIAL_INTERVAL: Duration = Duration::from_millis(50);
/// With this much waiting to be written, edits and generations wait too. Guests' edits wait from half of it.
const MAX_BACKLOG_BYTES: usize = 64 << 20;
/// Storage counts as having room again once it takes this much.
const PROBE_BYTES: usize = 512 << 10;

enum State {
    /// The server keeps nothing.
    Absent,
    Working,
    /// A write has failed, and what storage holds has been asked for.
    Reloading {
        cause: String,
    },
    /// `unsaved` must be stored before anything else may change.
    Failing {
        cause: String,
        unsaved: Batch,
        tried_at: Instant,
        is_wanted: bool,
    },
    /// It failed as the room was closing.
    Lost,
}

struct InFlight {
    ticket: u64,
    ceiling: u64,
    bytes: usize,
}

pub(super) struct Persistence {
    state: State,
    saver: Saver,
    /// What goes with the next write, but is no reason for one.
    incidental: Batch,
    last_ticket: u64,
    pub stored_ticket: u64,
    in_flight: VecDeque<InFlight>,
    backlog_bytes: usize,
    /// No `seq` this high may be shown until a higher ceiling is stored.
    ceiling: u64,
    /// Something has changed that must be stored at once.
    is_urgent: bool,
    has_progress: bool,
    saved_at: Instant,
    checkpointed_at: Instant,
    /// When the lobby's preview was last made, and of which `seq`.
    previewed: Option<(Instant, u64)>,
}

pub(super) fn storage_refusal(cause: &str) -> Refusal {
    refusal!(Storage, "the server cannot store changes ({cause}), so this one was not made")
}

impl Persistence {
    /// Nothing can change until the first write has leased some `seq`.
    pub(super) fn new(now: Instant, saver: Option<Saver>) -> Self {
        let is_stored = saver.is_some();
        Self {
            state: if is_stored { State::Working } else { State::Absent },
            saver: saver.unwrap_or_default(),
            incidental: Batch::default(),
            last_ticket: 0,
            stored_ticket: 0,
            in_flight: VecDeque::new(),
            backlog_bytes: 0,
            ceiling: if is_stored { 0 } else { u64::MAX },
            is_urgent: is_stored,
            has_progress: false,
            saved_at: now,
            checkpointed_at: now,
            previewed: None,
        }
    }

    pub(super) fn is_working(&self) -> bool {
        matches!(self.state, State::Working)
    }

    pub(super) fn is_reloading(&self) -> bool {
        matches!(self.state, State::Reloading { .. })
    }

    pub(super) fn has_failed(&self) -> bool {
        !matches!(self.state, State::Absent | State::Working)
    }

    /// The ticket under which a change that has just been made will be stored.
    pub(super) fn ticket_for_change(&mut self) -> u64 {
        self.is_urgent = true;
        if matches!(self.state, State::Absent) { 0 } else { self.last_ticket + 1 }
    }

    /// As [`Self::ticket_for_change`], for rows that are no part of the game or the roster.
    pub(super) fn ticket_for_rows(&mut self, rows: Batch) -> u64 {
        self.incidental.merge(rows);
        self.ticket_for_change()
    }

    pub(super) fn note_progress(&mut self, is_urgent: bool) {
        self.has_progress = true;
        self.is_urgent |= is_urgent;
    }

    /// How far `seq` may rise from here before a new lease is stored.
    pub(super) fn moments_left(&self, seq: u64) -> u64 {
        self.ceiling.saturating_sub(seq + SEQ_MARGIN)
    }

    /// Whether changes must wait for the writes that are under way.
    pub(super) fn is_behind(&self, seq: u64) -> bool {
        self.is_working() && (self.moments_left(seq) == 0 || self.backlog_bytes > MAX_BACKLOG_BYTES)
    }

    /// Whether a command that writes can be carried out or refused now. If storage has failed and has not been tried
    /// for a moment, it waits for a trial.
    pub(super) fn can_judge_write(&mut self, now: Instant, seq: u64, payer: Payer) -> bool {
        match &mut self.state {
            State::Failing { tried_at, is_wanted, .. } => {
                *is_wanted |= now >= *tried_at + EAGER_TRIAL_INTERVAL;
                !*is_wanted && self.in_flight.is_empty()
            }
            _ => !self.is_behind(seq) && (payer.is_host() || self.backlog_bytes <= MAX_BACKLOG_BYTES / 2),
        }
    }

    pub(super) fn check_writable(&self) -> Refusable<()> {
        match &self.state {
            State::Absent | State::Working => Ok(()),
            State::Reloading { cause } | State::Failing { cause, .. } => Err(storage_refusal(cause)),
            State::Lost => Err(storage_refusal("the board is closing")),
        }
    }

    fn preview_deadline(&self, seq: u64) -> Option<Instant> {
        match self.previewed {
            Some((time, previewed)) => (previewed != seq).then(|| time + PREVIEW_INTERVAL),
            None => Some(self.saved_at),
        }
    }

    fn write_deadline(&self, game: &Game, roster: &Roster) -> Option<Instant> {
        let needs_lease = self.moments_left(game.seq()) < SEQ_LEASE / 2 && self.in_flight.is_empty();
        match &self.state {
            State::Working if self.is_urgent || needs_lease || roster.has_unsaved() => Some(self.saved_at),
            State::Working => self.has_progress.then(|| self.saved_at + PROGRESS_INTERVAL),
            State::Failing { .. } if !self.in_flight.is_empty() => None,
            State::Failing { tried_at, is_wanted: true, .. } => Some(*tried_at),
            State::Failing { tried_at, .. } => Some(*tried_at + TRIAL_INTERVAL),
            State::Absent | State::Reloading { .. } | State::Lost => None,
        }
    }

    pub(super) fn deadline(&self, game: &Game, roster: &Roster) -> Option<Instant> {
        self.write_deadline(game, roster).into_iter().chain(self.preview_deadline(game.seq())).min()
    }

    /// Writes whatever is due.
    pub(super) fn save(
        &mut self,
        now: Instant,
        game: &mut Game,
        roster: &mut Roster,
        outputs: &mut Vec<Output>,
    ) {
        if self.preview_deadline(game.seq()).is_some_and(|time| time <= now) {
            self.take_preview(now, game, outputs);
            // Other servers list the board from storage.
            self.has_progress = true;
        }
        if matches!(self.state, State::Absent) {
            game.take_unsaved();
            roster.take_unsaved();
        } else if self.write_deadline(game, roster).is_some_and(|time| time <= now) {
            let mut thoroughness = Thoroughness::Changes;
            if now >= self.checkpointed_at + CHECKPOINT_INTERVAL {
                thoroughness = Thoroughness::Checkpoint;
                self.checkpointed_at = now;
            }
            outputs.push(self.write(now, game, roster, game.seq() + SEQ_LEASE, thoroughness));
        }
    }

    /// The last write, after which `seq` goes on from where it is.
    pub(super) fn save_for_good(
        &mut self,
        now: Instant,
        game: &mut Game,
        roster: &mut Roster,
        thoroughness: Thoroughness,
        outputs: &mut Vec<Output>,
    ) {
        if self.is_working() {
            self.take_preview(now, game, outputs);
            outputs.push(self.write(now, game, roster, game.seq(), thoroughness));
        }
    }

    fn take_preview(&mut self, now: Instant, game: &Game, outputs: &mut Vec<Output>) {
        let preview = queries::preview(game);
        self.incidental.put_board_row(BoardRow::Preview, to_json(&preview));
        self.previewed = Some((now, game.seq()));
        outputs.push(Output::Listing(ListingChange::Preview(preview)));
    }

    fn write(
        &mut self,
        now: Instant,
        game: &mut Game,
        roster: &mut Roster,
        ceiling: u64,
        thoroughness: Thoroughness,
    ) -> Output {
        // The game's rows come first, because they may hold an upgrade that the others build on.
        let mut batch = self.saver.take_unsaved(game, ceiling, thoroughness);
        batch.merge(roster.take_unsaved());
        batch.merge(std::mem::take(&mut self.incidental));
        let follows_failure = self.has_failed();
        if let State::Failing { unsaved, is_wanted, .. } = &mut self.state {
            *is_wanted = false;
            unsaved.merge(batch);
            batch = unsaved.clone();
            batch.put_board_row(BoardRow::Probe, vec![0; PROBE_BYTES].into());
        }
        self.last_ticket += 1;
        self.backlog_bytes += batch.bytes();
        self.in_flight.push_back(InFlight { ticket: self.last_ticket, ceiling, bytes: batch.bytes() });
        self.is_urgent = false;
        self.has_progress = false;
        self.saved_at = now;
        Output::Write(Write { batch, ticket: self.last_ticket, follows_failure })
    }

    /// Returns whether storage that had failed works again.
    pub(super) fn note_stored(&mut self, ticket: u64) -> bool {
        self.stored_ticket = ticket;
        while let Some(write) = self.in_flight.pop_front_if(|write| write.ticket <= ticket) {
            self.ceiling = write.ceiling;
            self.backlog_bytes -= write.bytes;
        }
        let has_recovered = matches!(self.state, State::Failing { .. });
        if has_recovered {
            self.state = State::Working;
            self.incidental.delete(Table::Board, BoardRow::Probe as u64);
            self.is_urgent = true;
        }
        has_recovered
    }

    /// Returns whether changes were lost, rather than a trial.
    pub(super) fn note_failure(&mut self, now: Instant, cause: String, is_closing: bool) -> bool {
        self.in_flight.clear();
        self.backlog_bytes = 0;
        if let State::Failing { cause: known, tried_at, is_wanted, .. } = &mut self.state {
            *known = cause;
            *tried_at = now;
            *is_wanted = false;
            return false;
        }
        self.incidental = Batch::default();
        self.state = if is_closing { State::Lost } else { State::Reloading { cause } };
        true
    }

    /// Goes on from what storage holds. Returns the cause of the failure.
    pub(super) fn note_reloaded(&mut self, now: Instant, saver: Saver) -> String {
        let cause = match &mut self.state {
            State::Reloading { cause } => std::mem::take(cause),
            _ => String::new(),
        };
        self.saver = saver;
        self.state = State::Failing {
            cause: cause.clone(),
            unsaved: Batch::default(),
            tried_at: now,
            is_wanted: false,
        };
        cause
    }
}
