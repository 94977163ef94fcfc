//! Keeping this server's list of boards in step with the database, and seeing that each board that needs an owner has one.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::balance::Balance;
use super::keeper::keeper::Keeper;
use super::link::bus::Line;
use super::membership::Membership;
use super::survey::{Attendance, Commits, Report, SeenBoard, Survey};
use crate::driver::{Boards, Context, Message, RoomHandle};
use crate::game::saving::Thoroughness;
use crate::room::ListingChange;
use crate::store::StoreError;
use crate::store::postgres::Postgres;

#[derive(Clone)]
struct Entry {
    handle: Arc<RoomHandle>,
    keeper: Arc<Keeper>,
}

impl Entry {
    /// Starts the board's thread if it has none. A damaged board takes no messages, but its thread must still say so.
    fn nudge(&self) {
        if self.handle.send(Message::Nudge).is_err() && self.handle.start(None).is_err() {
            self.keeper.calls.lock().clear();
        }
    }

    fn should_run(&self) -> bool {
        self.handle.listing().is_running() && self.handle.listing().check_not_damaged().is_ok()
    }
}

/// How much of the list a refresh reads.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    /// Which boards there are, and whether those with no owner are running.
    Names,
    /// Also every board's settings, thumbnail and guests.
    Listings,
}

/// What the refreshes have come to. They take turns, and one serves all who were waiting when it began.
#[derive(Default)]
struct Progress {
    read: BTreeMap<i64, Commits>,
    names_at: Option<Instant>,
    listings_at: Option<Instant>,
}

pub(super) struct Directory {
    pub boards: Arc<Boards>,
    pub membership: Arc<Membership>,
    context: Arc<Context>,
    store: Postgres,
    /// By id.
    entries: Mutex<BTreeMap<i64, Entry>>,
    progress: Mutex<Progress>,
    balance: Mutex<Balance>,
}

impl Directory {
    pub(super) fn new(boards: Arc<Boards>, context: Arc<Context>, membership: Arc<Membership>) -> Self {
        let (store, balance) =
            (Postgres::new(Arc::clone(&membership.pool)), Balance::new(Instant::now()).into());
        Self {
            boards,
            membership,
            context,
            store,
            entries: Mutex::default(),
            progress: Mutex::default(),
            balance,
        }
    }

    fn entry(&self, id: i64) -> Option<Entry> {
        self.entries.lock().get(&id).cloned()
    }

    /// Blocks.
    pub(super) fn refresh(&self, depth: Depth) -> Result<(), StoreError> {
        let (asked_at, mut progress) = (Some(Instant::now()), self.progress.lock());
        if asked_at < if depth == Depth::Names { progress.names_at } else { progress.listings_at } {
            return Ok(());
        }
        let survey = Arc::new(Survey::take(&self.membership.pool)?);
        *self.membership.survey.lock() = Arc::clone(&survey);
        self.remove_deleted(&survey);
        progress.read.retain(|id, _| survey.boards.contains_key(id));
        for (id, seen) in &survey.boards {
            let read = progress.read.get(id).copied();
            let is_wanted = depth == Depth::Listings || read.is_none() || seen.owner.is_none();
            if is_wanted && read != Some(seen.commits) {
                self.read(*id, seen, read.is_none_or(|read| read.of_roster != seen.commits.of_roster))?;
                progress.read.insert(*id, seen.commits);
            }
        }
        self.note_sizes_and_attendance(&survey);
        progress.names_at = Some(survey.begun_at);
        if depth == Depth::Listings {
            progress.listings_at = progress.names_at;
        }
        Ok(())
    }

    fn remove_deleted(&self, survey: &Survey) {
        let deleted =
            Vec::from_iter(self.entries.lock().extract_if(.., |id, _| !survey.boards.contains_key(id)));
        for (_, Entry { handle, .. }) in deleted {
            self.boards.unlist(&handle.listing().name);
            let wait = handle.close(Thoroughness::Changes);
            self.context.network.spawn_blocking(|| wait().for_deletion());
        }
    }

    /// A new board is listed only once it is read, since it may be private.
    fn read(&self, id: i64, seen: &SeenBoard, with_guests: bool) -> Result<(), StoreError> {
        let entry = self.entry(id).unwrap_or_else(|| {
            let membership = Arc::clone(&self.membership);
            let keeper =
                Arc::new(Keeper { id, membership, calls: Mutex::default(), should_move: false.into() });
            let handle = RoomHandle::new(seen.name.clone(), Arc::clone(&self.context)).run_by(keeper.clone());
            Entry { handle: Arc::new(handle), keeper }
        });
        match entry.handle.listing().reread(&self.store, with_guests) {
            Ok(()) => {}
            Err(StoreError::Deleted) => return Ok(()),
            Err(error @ StoreError::Unavailable(_)) => return Err(error),
            Err(error) => entry.handle.listing().hide(&error, &self.store),
        }
        self.boards.list(&entry.handle);
        self.entries.lock().insert(id, entry);
        Ok(())
    }

    fn note_sizes_and_attendance(&self, survey: &Survey) {
        for (id, Entry { handle, .. }) in self.entries.lock().iter() {
            handle.holding().disk.note_measured(survey.boards.get(id).map_or(0, |seen| seen.bytes));
            if handle.listing().stats.owned.get() == 0 {
                let Attendance { players, stepping } = survey.attendance_of(*id).cloned().unwrap_or_default();
                handle.listing().stats.players.set(players as usize);
                handle.listing().apply(ListingChange::Stepping(stepping));
            }
        }
    }

    /// Blocks, if the board is new to this server.
    pub(super) fn put_through(&self, board: i64, line: Line) {
        let find = || self.refresh(Depth::Names).ok().and_then(|()| self.entry(board));
        if let Some(entry) = self.entry(board).or_else(find) {
            entry.keeper.calls.lock().push(line);
            entry.nudge();
        }
    }

    /// Blocks. Call it a few times a second.
    pub(super) fn tend(&self) {
        let Some(term) = self.refresh(Depth::Names).ok().and_then(|()| self.membership.term().ok()) else {
            return;
        };
        let (survey, entries) = (Arc::clone(&self.membership.survey.lock()), self.entries.lock().clone());
        for (id, entry) in entries.iter().filter(|(_, entry)| !entry.handle.is_loaded()) {
            let Some(SeenBoard { owner, .. }) = survey.boards.get(id) else { continue };
            if owner.map_or(entry.should_run(), |owner| owner == term.id) {
                entry.nudge();
            }
        }

        let owned = entries
            .iter()
            .map(|(id, entry)| (*id, entry.handle.listing()))
            .filter(|(_, it)| it.stats.owned.get() != 0);
        let (now, mut balance) = (Instant::now(), self.balance.lock());
        let load = balance.measure(
            now,
            owned
                .clone()
                .map(|(id, listing)| (id, Duration::from_nanos(listing.stats.tick_nanoseconds.get()))),
        );
        let boards = owned.map(|(id, listing)| {
            (id, Attendance { players: listing.stats.players.get() as u32, stepping: listing.stepping() })
        });
        *self.membership.report.lock() = Report { load: load as i32, boards: boards.collect() };

        let own_weight = survey.servers.get(&term.id).and_then(|server| server.weight);
        let least = survey.servers.values().filter_map(|server| server.weight).min();
        let excess = own_weight.zip(least).map_or(0, |(own, least)| own - least);
        if let Some(entry) = balance.board_to_move(now, excess).and_then(|id| entries.get(&id)) {
            entry.keeper.should_move.store(true, SeqCst);
        }
    }
}
