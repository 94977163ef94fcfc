//! What one board takes of the disk.

use parking_lot::Mutex;

use super::budget::Claim;
use crate::refuse::Refusable;

struct Count {
    claim: Claim,
    /// What storage last said that it takes.
    measured: usize,
    /// What it will take once all is stored, with room to go on. It is 0 while the board is not loaded.
    needed: usize,
}

/// It claims the larger of what is measured and what is needed.
pub(crate) struct DiskUse(Mutex<Count>);

impl DiskUse {
    pub(crate) fn new(claim: Claim) -> Self {
        Self(Mutex::new(Count { claim, measured: 0, needed: 0 }))
    }

    pub(crate) fn note_measured(&self, bytes: u64) {
        let Count { claim, measured, needed } = &mut *self.0.lock();
        *measured = bytes.try_into().unwrap_or(usize::MAX / 2);
        claim.force(*measured.max(needed));
    }

    pub(crate) fn need(&self, bytes: usize) -> Refusable<()> {
        let Count { claim, measured, needed } = &mut *self.0.lock();
        claim.resize(bytes.max(*measured)).map(|()| *needed = bytes)
    }

    pub(crate) fn need_nothing(&self) {
        let Count { claim, measured, needed } = &mut *self.0.lock();
        *needed = 0;
        claim.force(*measured);
    }

    /// The most that it could need just now.
    pub(crate) fn most(&self) -> usize {
        self.0.lock().claim.most()
    }
}
