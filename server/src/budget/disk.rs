//! What one board takes of the disk.

use std::sync::Arc;

use parking_lot::Mutex;

use super::budget::{Budget, Claim, Purpose};
use crate::refuse::Refusable;

struct Count {
    claim: Claim,
    /// What storage last said that it takes.
    measured: usize,
    /// What it will take once all is stored, with room to go on. It is 0 while the board is not loaded.
    needed: usize,
}

/// It claims the larger of what is measured and what is needed.
pub(crate) struct DiskUse {
    count: Mutex<Count>,
    /// What its log grows to, while it is loaded.
    pub log_bytes: usize,
}

impl DiskUse {
    pub(crate) fn new(disk: &Arc<Budget>, log_bytes: usize) -> Self {
        let count = Count { claim: disk.claim(Purpose::Standing), measured: 0, needed: 0 };
        Self { count: count.into(), log_bytes }
    }

    pub(crate) fn note_measured(&self, bytes: u64) {
        let Count { claim, measured, needed } = &mut *self.count.lock();
        *measured = bytes.try_into().unwrap_or(usize::MAX / 2);
        claim.force(*measured.max(needed));
    }

    pub(crate) fn need(&self, bytes: usize) -> Refusable<()> {
        let Count { claim, measured, needed } = &mut *self.count.lock();
        claim.resize(bytes.max(*measured)).map(|()| *needed = bytes)
    }

    pub(crate) fn need_nothing(&self) {
        let Count { claim, measured, needed } = &mut *self.count.lock();
        *needed = 0;
        claim.force(*measured);
    }

    /// The most that it could need just now.
    pub(crate) fn most(&self) -> usize {
        self.count.lock().claim.most()
    }
}
