//! The latest few of something.

use std::collections::VecDeque;

pub(crate) struct Recent<T, const LIMIT: usize>(VecDeque<T>);

impl<T, const LIMIT: usize> Default for Recent<T, LIMIT> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T, const LIMIT: usize> Recent<T, LIMIT> {
    pub(super) fn push(&mut self, item: T) {
        if self.0.len() >= LIMIT {
            self.0.pop_front();
        }
        self.0.push_back(item);
    }

    pub(super) fn drop_last_if(&mut self, test: impl FnOnce(&T) -> bool) {
        self.0.pop_back_if(|last| test(last));
    }

    /// Oldest first.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.0.iter()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
