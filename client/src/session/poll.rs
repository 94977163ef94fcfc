//! Keeps the answer to a question current without flooding the server.

use std::time::{Duration, Instant};

use crate::wake::Wake;

/// `Q` is whatever the answer depends on. One question is in flight at a time, and none is repeated.
pub(super) struct Poll<Q> {
    last: Option<(Q, Instant)>,
    in_flight: bool,
}

impl<Q> Default for Poll<Q> {
    fn default() -> Self {
        Self { last: None, in_flight: false }
    }
}

impl<Q: PartialEq> Poll<Q> {
    /// Whether to ask now. If so, the question counts as asked.
    pub(super) fn is_due(&mut self, question: Q, spacing: Duration, wake: &Wake) -> bool {
        if self.in_flight || self.last.as_ref().is_some_and(|(asked, _)| *asked == question) {
            return false;
        }
        let wait = self.last.as_ref().map_or(Duration::ZERO, |(_, at)| spacing.saturating_sub(at.elapsed()));
        if wait.is_zero() {
            (self.last, self.in_flight) = (Some((question, Instant::now())), true);
        } else {
            wake.after(wait);
        }
        wait.is_zero()
    }

    pub(super) fn answered(&mut self) {
        self.in_flight = false;
    }

    /// Makes the next question a new one, whatever it is.
    pub(super) fn forget(&mut self) {
        self.last = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_asks_only_a_new_question_after_the_last_answer_and_the_spacing() {
        let (mut poll, wake) = (Poll::default(), Wake::new(|_| {}));
        assert!(poll.is_due(1, Duration::ZERO, &wake));
        assert!(!poll.is_due(2, Duration::ZERO, &wake));
        poll.answered();
        assert!(!poll.is_due(1, Duration::ZERO, &wake));
        assert!(!poll.is_due(2, Duration::from_secs(3600), &wake));
        assert!(poll.is_due(2, Duration::ZERO, &wake));
    }
}
