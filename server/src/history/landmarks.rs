//! The moments that show a board as a host left it. History keeps them whatever guests do.

use serde::{Deserialize, Serialize};

const MAX_LANDMARKS: usize = 64;

/// These latest ones stay whatever they take: the board after a host's last edit, and before the next guest's.
const SURE_LANDMARKS: usize = 2;

/// Only a host's edit lets more be added, so only hosts can push one out.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Landmarks {
    /// Ascending.
    moments: Vec<u64>,
    host_edited_last: bool,
}

impl Landmarks {
    /// For a board that was made, or upgraded, at this moment.
    pub(crate) fn starting_at(seq: u64) -> Self {
        Self { moments: vec![seq], host_edited_last: true }
    }

    pub(crate) fn moments(&self) -> &[u64] {
        &self.moments
    }

    /// The older ones, which may be given up for room.
    pub(super) fn unsure(&self) -> &[u64] {
        &self.moments[..self.moments.len().saturating_sub(SURE_LANDMARKS)]
    }

    pub(super) fn give_up(&mut self, index: usize) {
        self.moments.remove(index);
    }

    /// A host's edit marks the moment after it, and the first guest's to follow marks the moment before it.
    pub(super) fn note_edit(&mut self, before: u64, by_host: bool) {
        let follows_host = std::mem::replace(&mut self.host_edited_last, by_host);
        if by_host {
            self.moments.pop_if(|latest| *latest == before);
            self.moments.push(before + 1);
        } else if follows_host && self.moments.last() != Some(&before) {
            self.moments.push(before);
        }
        if self.moments.len() > MAX_LANDMARKS {
            // The one with the closest neighbours goes, which keeps both ends of a burst.
            let spread = |index: &usize| self.moments[index + 1].abs_diff(self.moments[index - 1]);
            if let Some(index) = (1..self.unsure().len()).min_by_key(spread) {
                self.give_up(index);
            }
        }
    }
}
