//! What commands ask of the whole journal, kept up as it grows so that none of them need read it through.

use std::sync::Arc;

use lifeboard_protocol::PlayerId;

use super::origins::Origins;
use super::segment::Segment;
use crate::format::{Edit, Entry};

#[derive(Clone, Default)]
pub(super) struct Index {
    pub origins: Origins,
    /// The stretches of `seq` that can be opened, as first and last, and the start of one that reaches the present.
    closed_spans: Vec<[u64; 2]>,
    open_span: Option<u64>,
    /// The last two players to have edited, each with the `seq` of their last edit. The later one is first.
    last_editors: [Option<(PlayerId, u64)>; 2],
}

impl Index {
    pub(super) fn of(segments: &[Arc<Segment>]) -> Self {
        let mut index = Self::default();
        for segment in segments {
            index.note_checkpoint(segment.seq);
            for entry in segment.entries() {
                index.note_entry(entry);
            }
            if let Some(last) = segment.cut_at {
                index.close_span(last);
            }
        }
        index
    }

    fn close_span(&mut self, last: u64) {
        self.closed_spans.extend(self.open_span.take().map(|first| [first, last]));
    }

    pub(super) fn note_checkpoint(&mut self, seq: u64) {
        self.open_span.get_or_insert(seq);
    }

    pub(super) fn note_entry(&mut self, entry: &Entry) {
        self.origins.note(entry);
        let can_be_opened = match entry.returns_to() {
            Some(to) => self.start_of_span(to).is_some(),
            None => self.open_span.is_some() || entry.overwrites(),
        };
        if !can_be_opened || matches!(entry.edit, Edit::Gap { .. }) {
            self.close_span(entry.before());
        }
        if can_be_opened {
            self.open_span.get_or_insert(entry.seq);
        }
        if entry.edit.is_undoable() || matches!(entry.edit, Edit::Reverse { .. }) {
            let other = self.last_editors.into_iter().flatten().find(|(player, _)| *player != entry.player);
            self.last_editors = [Some((entry.player, entry.seq)), other];
        }
    }

    pub(super) fn spans(&self, present: u64) -> Vec<[u64; 2]> {
        self.closed_spans.iter().copied().chain(self.open_span.map(|first| [first, present])).collect()
    }

    /// `None` if that moment cannot be opened.
    pub(super) fn start_of_span(&self, seq: u64) -> Option<u64> {
        let closed = self.closed_spans.get(self.closed_spans.partition_point(|[_, last]| *last < seq));
        closed.map(|[first, _]| *first).or(self.open_span).filter(|first| *first <= seq)
    }

    pub(super) fn last_edit_by_another(&self, player: PlayerId) -> Option<u64> {
        self.last_editors.into_iter().flatten().find(|(editor, _)| *editor != player).map(|(_, seq)| seq)
    }
}
