//! What a board's handle and its thread both hold, and how its room is made.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use lifeboard_protocol::Refusal;
use parking_lot::Mutex;

use super::context::{Context, now};
use super::listing::Listing;
use super::message::Inbox;
use super::shares::Holding;
use crate::access::{Roster, random_number};
use crate::budget::{Job, Purpose};
use crate::format::Table;
use crate::game::saving::{self, LoadError};
use crate::refuse::Refusable;
use crate::room::{Chat, Loaded, Receipts, Room, Setup};
use crate::store::{Store, StoreError};

pub(crate) struct SharedBoard {
    pub context: Arc<Context>,
    pub listing: Listing,
    /// `None` while the board has no thread.
    pub inbox: Mutex<Option<Inbox>>,
    pub(super) holding: OnceLock<Holding>,
}

impl SharedBoard {
    /// For a stored board, first read its listing. It takes its place even past the limit.
    pub(crate) fn holding(&self) -> &Holding {
        self.holding.get_or_init(|| {
            let holding = self.context.shares.holding(self.listing.maker());
            holding.place.lock().force(1);
            holding
        })
    }

    pub(crate) fn load(&self, store: &dyn Store) -> Refusable<Loaded> {
        let Self { context, listing, .. } = self;
        let unreadable = |error: StoreError| listing.report_unreadable(&error, store);
        let no_room = |refusal: Refusal| {
            tracing::warn!(board = listing.name, "cannot be loaded: {refusal}");
            refusal!(Busy, "the board {:?} cannot be loaded just now: {refusal}", listing.name)
        };
        let limits = context.limits_of(self.holding());
        let job = Job::new(&limits.memory, Purpose::Editing);
        // A file keeps the room that it once needed, so its size can be far above what it holds.
        let expected =
            usize::try_from(store.bytes_of(&listing.name)).unwrap_or(usize::MAX).min(limits.history_bytes);
        let mut claim = job.claim(expected.min(limits.memory.limit() / 8)).map_err(no_room)?;
        let mut rows =
            store.open(&listing.name).and_then(|board| board.read(&Table::ALL)).map_err(unreadable)?;
        claim.force(rows.bytes());
        let (game, saver) = saving::load(&mut rows, claim, limits).map_err(|error| match error {
            LoadError::Damaged(damage) => unreadable(damage.into()),
            LoadError::NoRoom(refusal) => no_room(refusal),
        })?;
        let roster = Roster::load(&rows).map_err(|damage| unreadable(damage.into()))?;
        let chat = Chat::load(&rows).map_err(|damage| unreadable(damage.into()))?;
        let receipts = Receipts::load(&rows).map_err(|damage| unreadable(damage.into()))?;
        Ok(Loaded { game, roster, chat, receipts, saver: Some(saver) })
    }

    pub(crate) fn new_room(&self, loaded: Loaded) -> Room {
        let setup = Setup {
            name: self.listing.name.clone(),
            seed: random_number(),
            unload_after: Duration::from_secs(self.context.limits.unload_after as u64),
            cpu_share: Arc::clone(&self.context.cpu_share),
            stats: Arc::clone(&self.listing.stats),
        };
        Room::new(now(), setup, loaded)
    }
}
