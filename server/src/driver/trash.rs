//! The boards that were deleted, and can still be brought back.
//!
//! Each stays in the store as `NAME.MILLISECONDS`, which no board can be called. They take only the disk that the boards leave.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use lifeboard_protocol::Role;
use lifeboard_protocol::http::DeletedBoard;
use parking_lot::Mutex;

use super::context::{Context, since_1970};
use super::listing::Listing;
use crate::access::Credentials;
use crate::format::{Digest, Maker};
use crate::refuse::Refusable;

pub(crate) const DELETED_DAYS: u32 = 7;
const MAX_BOARDS: usize = 100;
/// They take at most this part of the disk's limit.
const DISK_DIVISOR: usize = 4;

pub(crate) struct Deleted {
    pub name: String,
    /// In milliseconds since 1970.
    at: u64,
    /// Under the name that the store has for it.
    pub listing: Listing,
    pub(super) bytes: u64,
}

impl Deleted {
    fn has_expired(&self) -> bool {
        since_1970().saturating_sub(Duration::from_millis(self.at)).as_secs()
            > u64::from(DELETED_DAYS) * 86_400
    }
}

/// Every call blocks.
pub(crate) struct Trash {
    context: Arc<Context>,
    /// By stored name. A deleted board never changes, so each is read once.
    known: Mutex<BTreeMap<String, Arc<Deleted>>>,
}

impl Trash {
    pub(super) fn new(context: Arc<Context>) -> Self {
        Self { context, known: Mutex::default() }
    }

    /// For a board that is being deleted now.
    pub(super) fn stored_name(name: &str) -> String {
        format!("{name}.{}", since_1970().as_millis())
    }

    /// Latest first. Another server may have changed them, so the store is asked.
    fn all(&self) -> Vec<Arc<Deleted>> {
        let Some(store) = self.context.store.as_deref() else { return Vec::new() };
        let mut known = self.known.lock();
        let read = |stored: String| {
            let (name, at) = stored.split_once('.')?;
            let (name, at) = (name.to_owned(), at.parse().ok()?);
            let deleted = known.get(&stored).cloned().or_else(|| {
                let listing = Listing::new(stored.clone());
                listing.reread(store, true).ok()?;
                Some(Arc::new(Deleted { name, at, listing, bytes: store.bytes_of(&stored) }))
            });
            Some((stored, deleted?))
        };
        *known = store.board_names().into_iter().flatten().filter_map(read).collect();
        let mut all = Vec::from_iter(known.values().cloned());
        all.sort_by_key(|deleted| Reverse(deleted.at));
        all
    }

    fn hosted_by(&self, caller: &Credentials, keys: &[Digest]) -> impl Iterator<Item = Arc<Deleted>> {
        let is_theirs = move |it: &Arc<Deleted>| it.listing.role_of(caller, keys) == Some(Role::Host);
        self.all().into_iter().filter(|deleted| !deleted.has_expired()).filter(is_theirs)
    }

    pub(crate) fn list(&self, caller: &Credentials, keys: &[Digest]) -> Vec<DeletedBoard> {
        let describe = |deleted: Arc<Deleted>| DeletedBoard {
            title: deleted.listing.title(),
            ..DeletedBoard::new(deleted.name.clone(), deleted.at)
        };
        self.hosted_by(caller, keys).map(describe).collect()
    }

    /// With no time, the latest of that name.
    pub(crate) fn find(
        &self,
        name: &str,
        at: Option<u64>,
        caller: &Credentials,
        keys: &[Digest],
    ) -> Refusable<Arc<Deleted>> {
        let is_it = |it: &Arc<Deleted>| it.name.eq_ignore_ascii_case(name) && at.is_none_or(|at| at == it.at);
        let found = self.hosted_by(caller, keys).find(is_it);
        found.ok_or_else(|| refusal!(NotFound, "no deleted board {name:?} is kept that you were a host of"))
    }

    /// Lets go of those that are too old or too many. Strangers' go first, so they cannot push the admin's out.
    pub(crate) fn sweep(&self) {
        let (Some(store), disk) = (&self.context.store, &self.context.shares.server.disk) else { return };
        let mut room = (disk.limit() / DISK_DIVISOR).min(disk.limit().saturating_sub(disk.used())) as u64;
        let (mut all, mut places) = (self.all(), MAX_BOARDS);
        all.sort_by_key(|deleted| deleted.listing.maker() != Maker::Admin);
        for deleted in all {
            if places > 0 && deleted.bytes <= room && !deleted.has_expired() {
                (places, room) = (places - 1, room - deleted.bytes);
            } else if let Err(error) = store.delete(&deleted.listing.name) {
                tracing::warn!(board = deleted.name, "was deleted, but cannot be cleared away: {error}");
            }
        }
    }
}
