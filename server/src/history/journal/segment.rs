//! A checkpoint and the journal that follows it.

use std::sync::Arc;

use bytes::Bytes;

use crate::format::{Batch, Effect, Entry, Table};

/// What a checkpoint costs beyond its cells: a page on disk. It also bounds how many a history has.
const BYTES_PER_CHECKPOINT: usize = 4 << 10;

#[derive(Clone)]
pub(crate) struct Segment {
    pub seq: u64,
    pub checkpoint: Bytes,
    /// Up to and including the next checkpoint's `seq`.
    entries: Vec<Arc<Entry>>,
    pub journal_bytes: usize,
    stored_journal_bytes: usize,
    /// The last moment that it has, if those between that and the next checkpoint were thinned out.
    pub cut_at: Option<u64>,
    /// How many segments have been joined into this one; `None` if it was loaded, so that its length is unknown.
    pub joined: Option<u32>,
    pub is_stored: bool,
}

impl Segment {
    pub(crate) fn new(seq: u64, checkpoint: Bytes) -> Self {
        let entries = Vec::new();
        Self {
            seq,
            checkpoint,
            entries,
            journal_bytes: 0,
            stored_journal_bytes: 0,
            cut_at: None,
            joined: Some(1),
            is_stored: false,
        }
    }

    pub(super) fn loaded(seq: u64, checkpoint: Bytes) -> Self {
        Self { joined: None, is_stored: true, ..Self::new(seq, checkpoint) }
    }

    pub(super) fn store(&mut self, unsaved: &mut Batch) {
        if !std::mem::replace(&mut self.is_stored, true) {
            unsaved.put(Table::Checkpoints, self.seq, self.checkpoint.clone());
        }
    }

    pub(crate) fn entries(&self) -> &[Arc<Entry>] {
        &self.entries
    }

    /// The entries at or before a moment.
    pub(super) fn entries_by(&self, seq: u64) -> &[Arc<Entry>] {
        &self.entries[..self.entries.partition_point(|entry| entry.seq <= seq)]
    }

    pub(crate) fn push(&mut self, entry: Arc<Entry>) {
        self.journal_bytes += entry.bytes();
        self.stored_journal_bytes += entry.stored_bytes();
        self.entries.push(entry);
    }

    pub(super) fn checkpoint_bytes(&self) -> usize {
        BYTES_PER_CHECKPOINT + self.checkpoint.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.checkpoint_bytes() + self.journal_bytes
    }

    pub(super) fn stored_bytes(&self) -> usize {
        self.stored_journal_bytes + if self.is_stored { self.checkpoint_bytes() } else { 0 }
    }

    /// Whether the next checkpoint can be replayed from this segment alone, and so need not be kept or stored.
    pub(super) fn leads_to_next(&self) -> bool {
        let is_local = |entry: &Arc<Entry>| !matches!(entry.effect, Effect::Jump | Effect::Return { .. });
        self.cut_at.is_none() && self.entries.iter().all(is_local)
    }

    /// Forgets the entries after a moment.
    pub(crate) fn truncate(&mut self, last: u64) {
        let kept = self.entries_by(last).len();
        for entry in self.entries.drain(kept..) {
            self.journal_bytes -= entry.bytes();
            self.stored_journal_bytes -= entry.stored_bytes();
        }
        self.cut_at = None;
    }

    /// Forgets the moments after this one, up to the next checkpoint.
    pub(crate) fn cut(&mut self, last: u64) {
        let last = self.cut_at.map_or(last, |cut_at| cut_at.min(last));
        self.truncate(last);
        self.cut_at = Some(last);
    }

    /// The moment before `seq`, which is further back across a crash.
    pub(super) fn moment_before(&self, seq: u64) -> u64 {
        self.entries_by(seq).last().filter(|entry| entry.seq == seq).map_or(seq - 1, |entry| entry.before())
    }
}

/// The segment that a replay of `seq` starts from.
pub(super) fn index_of(segments: &[Arc<Segment>], seq: u64) -> usize {
    segments.partition_point(|segment| segment.seq <= seq).saturating_sub(1)
}
