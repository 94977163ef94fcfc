//! The past: checkpoints, and the journal of edits between them. Any moment is a replay.

use std::sync::Arc;

use bytes::Bytes;
use lifeboard_protocol::PlayerId;

use super::index::Index;
use super::origins::{Shift, between};
use super::route::Route;
use super::segment::{Segment, index_of};
use super::thinning;
use super::ties::TiesByPlace;
use crate::format::{Batch, Damage, Edit, Effect, Entry, Landmarks};
use crate::refuse::Refusable;

/// Cheap to clone, so a revert reads its own copy while the board goes on. It always has a segment.
#[derive(Clone)]
pub(crate) struct History {
    segments: Vec<Arc<Segment>>,
    /// The present moment.
    seq: u64,
    landmarks: Landmarks,
    by_place: TiesByPlace,
    index: Index,
    bytes: usize,
    stored_bytes: usize,
    bytes_after_thinning: usize,
}

impl History {
    pub(crate) fn new(seq: u64, checkpoint: Bytes) -> Self {
        Self::of(
            vec![Arc::new(Segment::new(seq, checkpoint))],
            seq,
            Landmarks::starting_at(seq),
            TiesByPlace::default(),
        )
    }

    fn of(segments: Vec<Arc<Segment>>, seq: u64, landmarks: Landmarks, by_place: TiesByPlace) -> Self {
        let mut history = Self {
            segments,
            seq,
            landmarks,
            by_place,
            index: Index::default(),
            bytes: 0,
            stored_bytes: 0,
            bytes_after_thinning: 0,
        };
        history.recount();
        history
    }

    /// Call after any change but an addition.
    fn recount(&mut self) {
        self.bytes = thinning::bytes_of(&self.segments);
        self.stored_bytes = self.segments.iter().map(|segment| segment.stored_bytes()).sum();
        self.index = Index::of(&self.segments);
    }

    /// The history up to the moment `seq`, from its rows in order.
    pub(crate) fn load(
        checkpoints: impl Iterator<Item = (u64, Bytes)>,
        entries: Vec<Entry>,
        seq: u64,
        landmarks: Landmarks,
        by_place: TiesByPlace,
    ) -> Result<Self, Damage> {
        let mut segments: Vec<_> =
            checkpoints.map(|(seq, bytes)| Arc::new(Segment::loaded(seq, bytes))).collect();
        let oldest = segments.first().ok_or_else(|| Damage("it has no checkpoint".into()))?.seq;
        if segments.iter().any(|segment| segment.seq > seq) || entries.iter().any(|entry| entry.seq > seq) {
            return Err(Damage("its history goes on past its present".into()));
        }
        for entry in entries.into_iter().filter(|entry| entry.seq > oldest) {
            let index = index_of(&segments, entry.seq - 1);
            let has_checkpoint = segments.get(index + 1).is_some_and(|next| next.seq == entry.seq);
            let segment = Arc::make_mut(&mut segments[index]);
            match (&entry.edit, &entry.effect) {
                (_, Effect::Jump) if !has_checkpoint => {
                    return Err(Damage(format!("the checkpoint of moment {} is missing", entry.seq)));
                }
                _ if entry.before() < segment.entries().last().map_or(segment.seq, |last| last.seq) => {
                    return Err(Damage(format!("the entry of moment {} is out of order", entry.seq)));
                }
                (Edit::Gap { from }, Effect::Jump) => segment.cut(*from),
                _ => segment.push(Arc::new(entry)),
            }
        }
        Ok(Self::of(segments, seq, landmarks, by_place))
    }

    pub(crate) fn seq(&self) -> u64 {
        self.seq
    }

    /// Every checkpoint's row, for [`Self::load`].
    pub(crate) fn checkpoint_rows(&self) -> impl Iterator<Item = (u64, &Bytes)> {
        self.segments.iter().map(|segment| (segment.seq, &segment.checkpoint))
    }

    /// Likewise, the journal's rows.
    pub(crate) fn journal_rows(&self) -> impl Iterator<Item = (u64, Bytes)> {
        self.segments.iter().enumerate().flat_map(|(index, segment)| {
            let cut = segment.cut_at.zip(self.segments.get(index + 1));
            let cut = cut.map(|(last, next)| (next.seq, thinning::cut_row(last, next.seq)));
            segment.entries().iter().map(|entry| (entry.seq, entry.to_row())).chain(cut)
        })
    }

    pub(crate) fn ties_by_place(&self) -> TiesByPlace {
        self.by_place
    }

    pub(crate) fn oldest(&self) -> u64 {
        self.segments[0].seq
    }

    /// The moment from which on the journal is whole.
    pub(crate) fn unbroken_since(&self) -> u64 {
        self.unbroken_before(self.seq)
    }

    /// The moment from which the journal is whole up to this one.
    pub(super) fn unbroken_before(&self, seq: u64) -> u64 {
        let earlier = &self.segments[..index_of(&self.segments, seq)];
        let last_cut = earlier.iter().rposition(|segment| segment.cut_at.is_some());
        self.segments[last_cut.map_or(0, |index| index + 1)].seq
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// About how much of it is on disk.
    pub(crate) fn stored_bytes(&self) -> usize {
        self.stored_bytes
    }

    pub(crate) fn landmarks(&self) -> &Landmarks {
        &self.landmarks
    }

    /// From now on the moment is kept, whatever the budget.
    pub(crate) fn name_moment(&mut self, seq: u64, name: String) -> Refusable<()> {
        self.route(seq)?;
        let all: Vec<u64> = self.landmarks.named.keys().copied().chain([seq]).collect();
        self.landmarks.name(seq, name, thinning::bytes_held_for(&self.segments, &all))
    }

    pub(crate) fn unname_moment(&mut self, seq: u64) -> Refusable<()> {
        self.bytes_after_thinning = 0;
        self.landmarks.unname(seq)
    }

    fn last(&self) -> &Segment {
        &self.segments[self.segments.len() - 1]
    }

    fn last_mut(&mut self) -> &mut Segment {
        let last = self.segments.len() - 1;
        Arc::make_mut(&mut self.segments[last])
    }

    /// How many entries there are since the last checkpoint, and their bytes.
    pub(crate) fn journal_size(&self) -> (usize, usize) {
        (self.last().entries().len(), self.last().journal_bytes)
    }

    /// The period that a replay of the next generations would go by.
    pub(crate) fn period(&self) -> Option<u64> {
        let entry = self.last().entries().last()?;
        entry.period().filter(|_| self.by_place.at(entry.seq) == self.by_place.at(self.seq + 1))
    }

    pub(crate) fn has_checkpoint_at_present(&self) -> bool {
        self.last().seq == self.seq
    }

    /// Storage needs only some checkpoints: they shorten a restart.
    pub(crate) fn store_last_checkpoint(&mut self, unsaved: &mut Batch) {
        if !self.last().is_stored {
            self.last_mut().store(unsaved);
            self.stored_bytes += self.last().checkpoint_bytes();
        }
    }

    /// Records the present moment's world.
    pub(crate) fn add_checkpoint(&mut self, checkpoint: Bytes, unsaved: &mut Batch) {
        let mut segment = Segment::new(self.seq, checkpoint);
        // Without it, storage would depend on older moments that thinning takes to be unneeded.
        if !self.last().leads_to_next() {
            segment.store(unsaved);
        }
        self.bytes += segment.bytes();
        self.stored_bytes += segment.stored_bytes();
        self.index.note_checkpoint(self.seq);
        self.segments.push(Arc::new(segment));
    }

    pub(crate) fn add_generations(&mut self, count: u64) {
        self.seq += count;
    }

    /// Records an entry, and makes its moment the present.
    pub(crate) fn add_entry(&mut self, entry: Arc<Entry>) {
        self.seq = entry.seq;
        self.bytes += entry.bytes();
        self.stored_bytes += entry.stored_bytes();
        self.index.note_entry(&entry);
        self.last_mut().push(entry);
    }

    /// Call just before adding a player's edit.
    pub(crate) fn note_edit(&mut self, by_host: bool) {
        self.landmarks.note_edit(self.seq, by_host);
    }

    /// `run_starts` finds the moments that `reset` needs.
    pub(crate) fn keep_within(
        &mut self,
        budget: usize,
        run_starts: fn(&Self) -> Vec<u64>,
        unsaved: &mut Batch,
    ) {
        // What must stay may be over the budget by itself, and then trying at every edit would gain nothing.
        if self.bytes <= budget.max(self.bytes_after_thinning + budget / 16) {
            return;
        }
        let last_edit = self.entries_after(0).rfind(|entry| entry.edit.is_undoable());
        let mut needed = vec![self.seq];
        // Where `undo` goes.
        needed.extend(last_edit.into_iter().flat_map(|entry| [entry.before(), entry.seq]));
        self.landmarks.run_starts = run_starts(self);
        needed.extend(&self.landmarks.run_starts);
        thinning::thin(&mut self.segments, &mut self.landmarks, &needed, budget, unsaved);
        self.recount();
        self.bytes_after_thinning = self.bytes;
    }

    /// The history as it was at a moment that is kept.
    pub(crate) fn until(&self, seq: u64) -> Self {
        let mut segments = self.segments[..=index_of(&self.segments, seq)].to_vec();
        if let Some(last) = segments.last_mut() {
            Arc::make_mut(last).truncate(seq);
        }
        Self::of(segments, seq, Landmarks::default(), self.by_place)
    }

    /// Moves the present back to a moment from which it can be replayed by the entries that this returns.
    pub(crate) fn go_back_to(&mut self, seq: u64) -> Result<Vec<Arc<Entry>>, Damage> {
        let later: Vec<_> = self.entries_after(seq).cloned().collect();
        if !(self.last().seq..=self.seq).contains(&seq)
            || later.iter().any(|entry| entry.returns_to().is_some())
        {
            return Err(Damage(format!("its present does not follow from moment {seq}")));
        }
        self.last_mut().truncate(seq);
        self.recount();
        self.seq = seq;
        Ok(later)
    }

    /// The entries later than `seq`, oldest first.
    pub(crate) fn entries_after(&self, seq: u64) -> impl DoubleEndedIterator<Item = &Arc<Entry>> {
        let segments = self.segments[index_of(&self.segments, seq)..].iter();
        segments.flat_map(move |segment| &segment.entries()[segment.entries_by(seq).len()..])
    }

    /// The entries at or before `seq`, latest first.
    pub(crate) fn entries_back_from(&self, seq: u64) -> impl Iterator<Item = &Arc<Entry>> {
        let (earlier, rest) = self.segments.split_at(index_of(&self.segments, seq));
        rest[0]
            .entries_by(seq)
            .iter()
            .rev()
            .chain(earlier.iter().rev().flat_map(|segment| segment.entries().iter().rev()))
    }

    /// The last entry at or before `seq`.
    pub(crate) fn entry_by(&self, seq: u64) -> Option<&Arc<Entry>> {
        self.entries_back_from(seq).next()
    }

    pub(crate) fn entry(&self, seq: u64) -> Option<&Arc<Entry>> {
        self.entry_by(seq).filter(|entry| entry.seq == seq)
    }

    /// The stretches of `seq` that can be opened, as first and last.
    pub(crate) fn spans(&self) -> Vec<[u64; 2]> {
        self.index.spans(self.seq)
    }

    /// Whether anyone else has edited since that moment.
    pub(crate) fn has_others_after(&self, seq: u64, player: PlayerId) -> bool {
        self.index.last_edit_by_another(player).is_some_and(|last| last > seq)
    }

    /// How far `grow` has moved the cells between two moments.
    pub(crate) fn shift_between(&self, from: u64, to: u64) -> Shift {
        between(self.index.origins.at(from), self.index.origins.at(to))
    }

    pub(crate) fn shift_since(&self, seq: u64) -> Shift {
        self.shift_between(seq, self.seq)
    }

    /// How far the next entry moves the board: by growing it, or by going back to where it had grown less or more.
    pub(crate) fn shift_by(&self, entry: &Entry) -> Shift {
        if !entry.overwrites() || entry.edit.starts_at().is_some() {
            return (0, 0);
        }
        let mut origins = self.index.origins.clone();
        origins.note(entry);
        between(origins.at(self.seq), origins.at(entry.seq))
    }

    /// The way to a moment, if it is kept.
    pub(crate) fn route(&self, seq: u64) -> Refusable<Route> {
        let (oldest, present) = (self.oldest(), self.seq);
        let segment = &self.segments[index_of(&self.segments, seq)];
        let next = segment.entries().get(segment.entries_by(seq).len());
        if seq < oldest {
            Err(refusal!(NotKept, "moment {seq} is no longer kept: the oldest is {oldest}"))
        } else if seq > present {
            Err(refusal!(NotKept, "moment {seq} has not happened yet: the present is {present}"))
        } else if next.is_some_and(|next| next.before() < seq) {
            Err(refusal!(
                NotKept,
                "moment {seq} is not kept: it falls where the server stopped without saving"
            ))
        } else {
            Route::find(&self.segments, seq, self.by_place)
        }
    }

    /// Follows the present board's own past, through rewinds, for up to `count` generations. Only skipped periods
    /// that have no moments take it further.
    pub(crate) fn generations_back(&self, count: u64) -> Earlier {
        let (mut at, mut reached) = (self.seq, Earlier { seq: self.seq, then_leap: 0, generations: 0 });
        while let Some(first) = self.index.start_of_span(at).filter(|_| reached.generations < count) {
            let (entry, left) =
                (self.entry_by(at).filter(|entry| entry.seq >= first), count - reached.generations);
            let generations = (at - entry.map_or(first, |entry| entry.seq)).min(left);
            let into_leap = |from: u64, leap: u64| (from, leap.min(left), leap.saturating_sub(left));
            let (earlier, generations, then_leap) = match entry
                .map(|entry| (entry, &entry.edit, &entry.effect))
            {
                _ if generations > 0 => (at - generations, generations, 0),
                Some((_, Edit::Cycle { leap, .. }, _)) if reached.generations > 0 && *leap >= left => break,
                Some((_, Edit::Cycle { leap, .. }, _)) => (at - 1, 1 + leap, 0),
                Some((_, Edit::Leap(leap), _)) => into_leap(at - 1, leap.generations),
                Some((_, Edit::RewindAndLeap { to, generations }, _)) => into_leap(*to, *generations),
                Some((_, Edit::Rewind { to }, _) | (_, _, Effect::Return { to, .. })) => (*to, 0, 0),
                Some((_, Edit::Reverse { of, .. }, Effect::Jump)) => (of.saturating_sub(1), 0, 0),
                Some((entry, edit, _)) if !edit.replaces_the_board() => (entry.before(), 0, 0),
                _ => break,
            };
            at = earlier;
            if generations > 0 && self.index.start_of_span(at).is_some() {
                reached = Earlier { seq: at, then_leap, generations: reached.generations + generations };
            }
        }
        reached
    }
}

/// An earlier generation of the present board: a moment, and a leap from there if it lies inside one.
pub(crate) struct Earlier {
    pub seq: u64,
    pub then_leap: u64,
    /// How far back it is.
    pub generations: u64,
}
