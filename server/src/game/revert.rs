//! Replaying history as if a player had made no cell edits after some moment.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use lifeboard_protocol::PlayerId;

use super::edit::{Edit, Effect, Entry};
use super::history::History;
use super::job::Job;
use super::track::{Found, Track};
use super::world::World;
use crate::refuse::Refusable;

/// Another past, with the same `seq` for each moment as the real one.
pub(super) struct Replay {
    track: Track,
    start: u64,
    /// Whose cell edits are left out, and at which moments.
    left_out: Vec<(PlayerId, Range<u64>)>,
}

impl Replay {
    pub(super) fn begin(
        history: &History,
        budget: usize,
        player: PlayerId,
        since: u64,
        job: &Job,
    ) -> Refusable<Self> {
        history.check_kept(since)?;
        let (mut start, mut left_out) = (since, vec![(player, since + 1..u64::MAX)]);
        // An earlier revert inside the replay joins this one, so that one pass serves both. Replaying it on its
        // own would double the work for each revert in the history.
        for (seq, (reverted, its_start)) in standing_reverts(history, player, since).into_iter().rev() {
            if seq > start {
                history.check_kept(its_start).map_err(|_| {
                    refusal!(NotKept, "the revert at moment {seq} reaches further back than is kept: choose a moment after it")
                })?;
                start = start.min(its_start);
                left_out.push((reverted, its_start + 1..seq));
            }
        }
        job.expect(history.spans().iter().map(|[first, last]| last.saturating_sub(start.max(*first))).sum());
        // Twice the budget: what the real history keeps, this one must too, though its boards may be fuller.
        let track = Track::new(history.open(start, job)?, history.until(start), budget.saturating_mul(2));
        Ok(Self { track, start, left_out })
    }

    /// Replays up to the present of `history`. It can be called again when that has moved on.
    pub(super) fn catch_up(&mut self, history: &History, job: &Job) -> Refusable<()> {
        history.check_kept(self.track.history.seq)?;
        for entry in history.entries_after(self.track.history.seq) {
            self.step_to(entry.before(), job)?;
            job.advance(1);
            if self.is_left_out(entry, history) {
                self.track.commit(entry.player, &entry.kind, Edit::Skipped, Found::Nothing);
            } else if matches!(entry.effect, Effect::AsWritten) {
                self.track.append(Arc::clone(entry));
            } else {
                let found = Found::look_up(&entry.edit, &self.track.history, job)?;
                self.track.commit(entry.player, &entry.kind, entry.edit.clone(), found);
            }
        }
        self.step_to(history.seq, job)
    }

    pub(super) fn into_world(self) -> World {
        self.track.world
    }

    fn step_to(&mut self, seq: u64, job: &Job) -> Refusable<()> {
        while self.track.history.seq < seq {
            job.check()?;
            self.track.step();
            job.advance(1);
        }
        job.check()
    }

    fn is_left_out(&self, entry: &Entry, history: &History) -> bool {
        let root = match entry.edit {
            Edit::Reverse { root, .. } => history.entry(root).unwrap_or(entry),
            _ => entry,
        };
        let joined_this_revert = matches!(root.edit, Edit::Revert { .. }) && root.seq > self.start;
        let unwanted =
            self.left_out.iter().any(|(player, when)| *player == entry.player && when.contains(&entry.seq));
        joined_this_revert || unwanted && root.edit.is_cell_edit()
    }
}

/// The reverts that are in force, by `seq`, other than those that `player` made after `since`.
fn standing_reverts(history: &History, player: PlayerId, since: u64) -> BTreeMap<u64, (PlayerId, u64)> {
    let mut reverts = BTreeMap::new();
    for entry in history.entries_after(0).filter(|entry| entry.player != player || entry.seq <= since) {
        let (root, stands) = match entry.edit {
            Edit::Reverse { root, redo, .. } => (history.entry(root), redo),
            _ => (Some(&**entry), true),
        };
        if let Some(Entry { seq, edit: Edit::Revert { player, since }, .. }) = root {
            if stands {
                reverts.insert(*seq, (*player, *since));
            } else {
                reverts.remove(seq);
            }
        }
    }
    reverts
}
