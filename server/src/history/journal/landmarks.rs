//! The moments that show a board as a host left it, and those that a host has named. History keeps them whatever
//! guests do.

use crate::format::Landmarks;
use crate::refuse::Refusable;

const MAX_LANDMARKS: usize = 64;
const MAX_NAMED: usize = 50;
/// Named moments are kept beyond the history's budget, so they have one of their own.
const MAX_NAMED_MIB: usize = 256;

/// These latest ones stay whatever they take: the board after a host's last edit, and before the next guest's.
const SURE_LANDMARKS: usize = 2;

impl Landmarks {
    /// For a board that was made, or upgraded, at this moment.
    pub(crate) fn starting_at(seq: u64) -> Self {
        Self { moments: vec![seq], host_edited_last: true, ..Self::default() }
    }

    /// Whether a board whose present is this could have them.
    pub(crate) fn are_possible(&self, present: u64) -> bool {
        self.moments.len() <= MAX_LANDMARKS
            && self.named.len() <= MAX_NAMED
            && self.run_starts.len() <= MAX_LANDMARKS
            && self.kept().chain(self.run_starts.iter().copied()).all(|seq| seq <= present)
    }

    /// The landmarks and the named moments.
    pub(crate) fn kept(&self) -> impl Iterator<Item = u64> {
        self.moments.iter().chain(self.named.keys()).copied()
    }

    /// `held_bytes` is how much history all the named moments then need.
    pub(crate) fn name(&mut self, seq: u64, name: String, held_bytes: usize) -> Refusable<()> {
        let is_one_too_many = self.named.len() >= MAX_NAMED && !self.named.contains_key(&seq);
        if is_one_too_many || held_bytes > MAX_NAMED_MIB << 20 {
            return Err(refusal!(
                TooLarge,
                "a board keeps at most {MAX_NAMED} named moments, in {MAX_NAMED_MIB} MiB: take a name away first"
            ));
        }
        self.named.insert(seq, name);
        Ok(())
    }

    pub(super) fn unname(&mut self, seq: u64) -> Refusable<()> {
        self.named.remove(&seq).map(drop).ok_or_else(|| refusal!(NotFound, "moment {seq} has no name"))
    }

    /// The older ones, which may be given up for room.
    pub(super) fn unsure(&self) -> &[u64] {
        &self.moments[..self.moments.len().saturating_sub(SURE_LANDMARKS)]
    }

    pub(super) fn give_up(&mut self, index: usize) {
        self.moments.remove(index);
    }

    /// A host's edit marks the moment after it, and the first guest's to follow marks the moment before it.
    pub(crate) fn note_edit(&mut self, before: u64, by_host: bool) {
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
