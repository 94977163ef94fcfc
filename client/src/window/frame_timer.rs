//! When the next frame is wanted.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Default)]
pub(super) struct FrameTimer {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct State {
    due: Option<Instant>,
    in_frame: bool,
    frames: u64,
}

/// Why a wait ended.
#[derive(PartialEq)]
pub(super) enum WaitEnd {
    Due,
    FrameEnded,
    TimedOut,
}

impl FrameTimer {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn set(&self, delay: Duration) {
        let Some(due) = Instant::now().checked_add(delay) else { return };
        let mut state = self.state();
        if state.due.is_none_or(|earlier| due < earlier) {
            state.due = Some(due);
            self.changed.notify_all();
        }
    }

    pub(super) fn begin_frame(&self) {
        let mut state = self.state();
        state.due = None;
        state.in_frame = true;
    }

    /// Returns whether another frame is wanted at once. If so, the caller sees to that.
    pub(super) fn end_frame(&self) -> bool {
        let mut state = self.state();
        state.in_frame = state.due.is_some_and(|due| due <= Instant::now());
        state.frames += 1;
        self.changed.notify_all();
        state.in_frame
    }

    /// Waits, for at most `limit`, until a frame is due while none is under way.
    pub(super) fn wait(&self, limit: Duration) -> WaitEnd {
        let (end, mut state) = (Instant::now() + limit, self.state());
        let frames = state.frames;
        loop {
            let (now, due) = (Instant::now(), state.due.filter(|_| !state.in_frame));
            if due.is_some_and(|due| due <= now) {
                state.due = None;
                return WaitEnd::Due;
            } else if state.frames != frames {
                return WaitEnd::FrameEnded;
            } else if end <= now {
                return WaitEnd::TimedOut;
            }
            let wait = due.map_or(end, |due| due.min(end)) - now;
            state = self.changed.wait_timeout(state, wait).unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}
