//! The past: checkpoints, and the journal of edits between them. Any moment is a replay.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;

use super::edit::{Edit, Effect, Entry};
use super::job::Job;
use super::world::World;
use crate::refuse::Refusable;

/// A checkpoint, and the entries after it up to and including the next checkpoint's `seq`.
#[derive(Clone)]
struct Segment {
    seq: u64,
    checkpoint: Bytes,
    entries: Vec<Arc<Entry>>,
    bytes: usize,
}

/// Cheap to clone, so a slow job reads its own copy while the board goes on. It always has a segment.
#[derive(Clone)]
pub(crate) struct History {
    segments: VecDeque<Arc<Segment>>,
    /// The present moment.
    pub seq: u64,
    bytes: usize,
}

impl History {
    pub(crate) fn starting_at(seq: u64, checkpoint: Bytes) -> Self {
        let mut history = Self { segments: VecDeque::new(), seq, bytes: 0 };
        history.add_checkpoint(checkpoint);
        history
    }

    pub(crate) fn oldest(&self) -> u64 {
        self.segments[0].seq
    }

    fn last(&self) -> &Segment {
        &self.segments[self.segments.len() - 1]
    }

    pub(crate) fn last_checkpoint(&self) -> (u64, &Bytes) {
        (self.last().seq, &self.last().checkpoint)
    }

    /// The size of the entries since the last checkpoint.
    pub(crate) fn journal_bytes(&self) -> usize {
        self.last().bytes - self.last().checkpoint.len()
    }

    /// Records the present moment's world.
    pub(crate) fn add_checkpoint(&mut self, checkpoint: Bytes) {
        self.bytes += checkpoint.len();
        self.segments.push_back(Arc::new(Segment {
            seq: self.seq,
            bytes: checkpoint.len(),
            checkpoint,
            entries: Vec::new(),
        }));
    }

    /// Records an entry, and makes its moment the present.
    pub(crate) fn add_entry(&mut self, entry: Arc<Entry>) {
        let last = self.segments.len() - 1;
        let segment = Arc::make_mut(&mut self.segments[last]);
        self.seq = entry.seq;
        self.bytes += entry.bytes();
        segment.bytes += entry.bytes();
        segment.entries.push(entry);
    }

    /// Forgets the oldest moments until the rest fit. Two checkpoints stay, so the last edit can always be undone.
    pub(crate) fn trim(&mut self, budget: usize) {
        while self.bytes > budget && self.segments.len() > 2 {
            self.bytes -= self.segments.pop_front().map_or(0, |segment| segment.bytes);
        }
    }

    /// The history as it was at a moment that is kept.
    pub(crate) fn until(&self, seq: u64) -> Self {
        let mut segments: VecDeque<_> =
            self.segments.iter().take(self.segment_index(seq) + 1).cloned().collect();
        if let Some(last) = segments.back_mut().map(Arc::make_mut) {
            last.entries.retain(|entry| entry.seq <= seq);
            last.bytes =
                last.checkpoint.len() + last.entries.iter().map(|entry| entry.bytes()).sum::<usize>();
        }
        Self { bytes: segments.iter().map(|segment| segment.bytes).sum(), segments, seq }
    }

    /// The segment that a replay of `seq` starts from.
    fn segment_index(&self, seq: u64) -> usize {
        self.segments.partition_point(|segment| segment.seq <= seq).saturating_sub(1)
    }

    /// The entries later than `seq`, oldest first.
    pub(crate) fn entries_after(&self, seq: u64) -> impl DoubleEndedIterator<Item = &Arc<Entry>> {
        let segments = self.segments.range(self.segment_index(seq)..);
        segments.flat_map(move |segment| {
            &segment.entries[segment.entries.partition_point(|entry| entry.seq <= seq)..]
        })
    }

    /// The last entry at or before `seq`.
    fn entry_by(&self, seq: u64) -> Option<&Entry> {
        let segments = self.segments.range(..=self.segment_index(seq)).rev();
        segments
            .filter_map(|segment| {
                segment.entries[..segment.entries.partition_point(|entry| entry.seq <= seq)].last()
            })
            .map(|entry| &**entry)
            .next()
    }

    pub(crate) fn entry(&self, seq: u64) -> Option<&Entry> {
        self.entry_by(seq).filter(|entry| entry.seq == seq)
    }

    /// The stretches of `seq` that can be opened, as first and last.
    pub(crate) fn spans(&self) -> Vec<[u64; 2]> {
        let (mut spans, mut first) = (Vec::new(), self.oldest());
        for entry in self.entries_after(first) {
            if let Edit::Gap { from } = entry.edit {
                spans.push([std::mem::replace(&mut first, entry.seq), from]);
            }
        }
        spans.push([first, self.seq]);
        spans
    }

    pub(crate) fn check_kept(&self, seq: u64) -> Refusable<()> {
        let (oldest, present) = (self.oldest(), self.seq);
        if seq < oldest {
            Err(refusal!(NotKept, "moment {seq} is no longer kept: the oldest is {oldest}"))
        } else if seq > present {
            Err(refusal!(NotKept, "moment {seq} has not happened yet: the present is {present}"))
        } else if self.entries_after(seq).next().is_some_and(|next| next.before() < seq) {
            Err(refusal!(
                NotKept,
                "moment {seq} is not kept: it falls where the server stopped without saving"
            ))
        } else {
            Ok(())
        }
    }

    /// The world at a moment.
    pub(crate) fn open(&self, seq: u64, job: &Job) -> Refusable<World> {
        self.check_kept(seq)?;
        let segment = &self.segments[self.segment_index(seq)];
        let mut world = World::from_checkpoint(&segment.checkpoint)
            .map_err(|damage| refusal!(Damaged, "the checkpoint before moment {seq} is damaged: {damage}"))?;
        let step = |world: &mut World, generations: u64| {
            (0..generations).try_for_each(|_| job.check().map(|()| _ = world.step()))
        };
        let mut at = segment.seq;
        for entry in segment.entries.iter().take_while(|entry| entry.seq <= seq) {
            step(&mut world, entry.before().saturating_sub(at))?;
            world.apply(entry);
            at = entry.seq;
        }
        step(&mut world, seq - at)?;
        Ok(world)
    }

    /// Follows the present board's own past, through rewinds, for up to `count` generations. Returns the moment
    /// reached and how many generations back that is.
    pub(crate) fn generations_back(&self, count: u64) -> (u64, u64) {
        let (mut at, mut reached) = (self.seq, (self.seq, 0));
        while reached.1 < count && at > self.oldest() {
            let entry = self.entry_by(at);
            let generations = (at - entry.map_or(self.oldest(), |entry| entry.seq)).min(count - reached.1);
            if generations > 0 {
                at -= generations;
                reached = (at, reached.1 + generations);
                continue;
            }
            at = match entry.map(|entry| (entry, &entry.edit, &entry.effect)) {
                Some((_, Edit::Rewind { to }, _)) => *to,
                Some((_, Edit::Reverse { of, .. }, Effect::Jump)) => of.saturating_sub(1),
                Some((entry, edit, _)) if !edit.replaces_the_board() => entry.before(),
                _ => break,
            };
        }
        reached
    }
}
