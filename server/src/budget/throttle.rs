//! Holding a board's guests' jobs and large frames to a part of a core.
//!
//! A low priority is not enough beside generations that use every core. Their threads wait for each other many times a
//! millisecond, and each time the system gives the core away for far longer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// The jobs get one part in so many of a core, and so do the frames.
const PARTS: u32 = 6;
/// They may be this far ahead of that, so that a short job is not slowed.
const BURST: Duration = Duration::from_millis(300);
const HEAD_START: Duration = Duration::from_millis(100);
/// A job rests no more often than this, and no longer at a time.
const SHORTEST_SPELL: Duration = Duration::from_millis(1);
const LONGEST_NAP: Duration = Duration::from_millis(20);

/// Each has an account of its own, or a job's many short spells would each wait for whole frames.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    Jobs,
    Frames,
}

#[derive(Default)]
pub(crate) struct Throttle {
    is_on: AtomicBool,
    /// When all the work so far will have been rested for.
    rested_at: [Mutex<Option<Instant>>; 2],
}

impl Throttle {
    pub(crate) fn set(&self, is_on: bool) {
        self.is_on.store(is_on, Relaxed);
    }

    /// Counts work from then until now.
    pub(crate) fn count(&self, effort: Effort, since: Instant) {
        if self.is_on.load(Relaxed) {
            let mut rested_at = self.rested_at[effort as usize].lock();
            *rested_at = Some(rested_at.map_or(since, |time| time.max(since)) + since.elapsed() * PARTS);
        }
    }

    /// Before when no more work should start, if there is such a time.
    pub(crate) fn rests_until(&self, effort: Effort) -> Option<Instant> {
        let until = self.rested_at[effort as usize].lock().and_then(|time| time.checked_sub(BURST));
        until.filter(|until| self.is_on.load(Relaxed) && *until > Instant::now())
    }
}

/// One job's way through a throttle.
pub(crate) struct Pace {
    throttle: Arc<Throttle>,
    working_since: Option<Instant>,
    /// How much more it may work before it first rests.
    head_start: Duration,
}

impl Pace {
    /// A head start lets a short job of someone who asks for little through a crowd of long ones.
    pub(crate) fn new(throttle: &Arc<Throttle>, has_head_start: bool) -> Self {
        Self {
            throttle: Arc::clone(throttle),
            working_since: None,
            head_start: HEAD_START * has_head_start.into(),
        }
    }

    pub(super) fn stop(&mut self) {
        if let Some(since) = self.working_since.take() {
            self.throttle.count(Effort::Jobs, since);
            self.head_start = self.head_start.saturating_sub(since.elapsed());
        }
    }

    /// Sleeps if the jobs have had their part.
    pub(super) fn keep(&mut self, is_wanted: impl Fn() -> bool) {
        if !self.throttle.is_on.load(Relaxed) {
            self.working_since = None;
        } else if self.working_since.is_none_or(|since| since.elapsed() >= SHORTEST_SPELL) {
            self.stop();
            let until = self.throttle.rests_until(Effort::Jobs).filter(|_| self.head_start.is_zero());
            while let Some(left) = until.and_then(|until| until.checked_duration_since(Instant::now()))
                && self.throttle.is_on.load(Relaxed)
                && is_wanted()
            {
                std::thread::sleep(left.min(LONGEST_NAP));
            }
            self.working_since = Some(Instant::now());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_beyond_the_burst_is_rested_for_while_the_board_needs_the_cores() {
        let (throttle, began_at) = (Throttle::default(), Instant::now() - Duration::from_secs(2));
        throttle.count(Effort::Jobs, began_at);
        throttle.set(true);
        assert_eq!(throttle.rests_until(Effort::Jobs), None);
        throttle.count(Effort::Jobs, began_at);
        assert!(throttle.rests_until(Effort::Jobs).unwrap() >= began_at + Duration::from_secs(12) - BURST);
        assert_eq!(throttle.rests_until(Effort::Frames), None);
        throttle.set(false);
        assert_eq!(throttle.rests_until(Effort::Jobs), None);
    }
}
