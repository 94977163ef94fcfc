//! Holding a board's guests' jobs to a part of a core.
//!
//! A low priority is not enough beside generations that use every core. Their threads wait for each other many times a
//! millisecond, and each time the system gives the core away for far longer.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// The jobs together get one part in so many of a core.
const PARTS: u32 = 4;
/// They may be this far ahead of that, so that a short job is not slowed.
const BURST: Duration = Duration::from_millis(200);
/// A job rests no more often than this, and no longer at a time.
const SHORTEST_SPELL: Duration = Duration::from_millis(1);
const LONGEST_NAP: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(crate) struct Throttle {
    is_on: AtomicBool,
    /// When all the work so far will have been rested for.
    rested_at: Mutex<Option<Instant>>,
}

impl Throttle {
    pub(crate) fn set(&self, is_on: bool) {
        self.is_on.store(is_on, Relaxed);
    }

    /// Counts a job's work since then. Returns when it may go on.
    pub(super) fn count(&self, since: Instant) -> Instant {
        let mut rested_at = self.rested_at.lock();
        let later = rested_at.map_or(since, |time| time.max(since)) + since.elapsed() * PARTS;
        *rested_at.insert(later)
    }

    /// Sleeps if a job has had its part. `working_since` is that job's own.
    pub(super) fn pace(&self, working_since: &mut Option<Instant>, is_wanted: impl Fn() -> bool) {
        if !self.is_on.load(Relaxed) {
            *working_since = None;
        } else if working_since.is_none_or(|since| since.elapsed() >= SHORTEST_SPELL) {
            let rested_at = self.count(working_since.unwrap_or_else(Instant::now));
            while let Some(left) = rested_at.checked_duration_since(Instant::now() + BURST)
                && self.is_on.load(Relaxed)
                && is_wanted()
            {
                std::thread::sleep(left.min(LONGEST_NAP));
            }
            *working_since = Some(Instant::now());
        }
    }
}
