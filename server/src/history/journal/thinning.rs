//! Keeping history within its budget, by thinning the older half before dropping any of it.
//!
//! First go checkpoints that can be replayed, which loses no moment. Then the segments that are largest for their age
//! lose their later half, again and again, so that a flood of large boards pushes out itself and not what came before.
//! What leads to the present, the landmarks and the named moments always stays.

use bytes::Bytes;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::route::Route;
use super::segment::Segment;
use super::ties::TiesByPlace;
use crate::format::{Batch, Edit, Effect, Entry, Landmarks, Table};

/// An old moment takes at most this many times as long to open as a recent one.
const MAX_JOINED: u32 = 8;

type Segments = Vec<Arc<Segment>>;

/// For each segment, the last of its moments that must stay.
type Floors = Vec<Option<u64>>;

pub(crate) fn bytes_of(segments: &[Arc<Segment>]) -> usize {
    segments.iter().map(|segment| segment.bytes()).sum()
}

/// What cannot be thinned out while these moments must stay.
pub(super) fn bytes_held_for(segments: &[Arc<Segment>], moments: &[u64]) -> usize {
    let floors = segments.iter().zip(floors_for(segments, moments));
    floors.map(|(segment, floor)| segment.bytes() - Thinned::new(segment, floor).spare).sum()
}

/// `needed` are the moments beside the landmarks that must stay.
pub(super) fn thin(
    segments: &mut Segments,
    landmarks: &mut Landmarks,
    needed: &[u64],
    budget: usize,
    unsaved: &mut Batch,
) {
    // Going a little under the budget makes thinning rare.
    let target = budget - budget / 16;
    release_landmarks(segments, landmarks, budget);
    let protected: Vec<u64> = landmarks.kept().chain(needed.iter().copied()).collect();
    join_old_segments(segments, &floors_for(segments, &protected), budget, target, unsaved);

    let floors = floors_for(segments, &protected);
    let mut thinned: Vec<Thinned> =
        (0..count_old(segments, budget)).map(|index| Thinned::new(&segments[index], floors[index])).collect();
    let mut spare: usize = thinned.iter().map(|segment| segment.spare).sum();
    // Where what must stay fills the budget by itself, losing the last small remnants would gain next to nothing.
    let allowed = target.saturating_sub(bytes_of(segments) - spare).max(budget / 8);
    let score = |index: usize, spare: usize| (spare as u128 * (segments.len() - index) as u128, index);
    let mut queue: BinaryHeap<_> =
        thinned.iter().enumerate().map(|(index, segment)| score(index, segment.spare)).collect();
    while spare > allowed
        && let Some((1.., index)) = queue.pop()
    {
        spare -= thinned[index].halve(&segments[index]);
        queue.push(score(index, thinned[index].spare));
    }
    cut(segments, &thinned, unsaved);
}

/// How many segments are old: all but the latest half of the budget, and never the last two.
fn count_old(segments: &[Arc<Segment>], budget: usize) -> usize {
    let mut bytes = 0;
    let recent = segments.iter().rev().take_while(|segment| {
        bytes += segment.bytes();
        bytes <= budget / 2
    });
    segments.len().saturating_sub(recent.count().max(2))
}

fn visits_of(segments: &[Arc<Segment>], moment: u64) -> Vec<(usize, u64)> {
    Route::find(segments, moment, TiesByPlace::default()).map(|route| route.visits).unwrap_or_default()
}

fn floors_for(segments: &[Arc<Segment>], moments: &[u64]) -> Floors {
    let mut floors = vec![None; segments.len()];
    for (index, last) in moments.iter().flat_map(|moment| visits_of(segments, *moment)) {
        floors[index] = floors[index].max(Some(last));
    }
    floors
}

/// Gives up older landmarks, the largest for their age first, until they take a quarter of the budget.
fn release_landmarks(segments: &[Arc<Segment>], landmarks: &mut Landmarks, budget: usize) {
    let old = count_old(segments, budget);
    let held_for = |moment: &u64| -> Vec<(usize, usize)> {
        let visits = visits_of(segments, *moment).into_iter().filter(|(index, _)| *index < old);
        let held = |(index, last): (usize, u64)| {
            let segment = &segments[index];
            (index, segment.bytes() - Thinned::new(segment, Some(last)).spare)
        };
        visits.map(held).collect()
    };
    let mut holds: Vec<_> = landmarks.unsure().iter().map(held_for).collect();
    loop {
        let mut held = vec![0; old];
        for (index, bytes) in holds.iter().flatten() {
            held[*index] = held[*index].max(*bytes);
        }
        let score = |landmark: &usize| -> usize {
            holds[*landmark].iter().map(|(index, bytes)| bytes.saturating_mul(segments.len() - index)).sum()
        };
        let is_too_much = held.iter().sum::<usize>() > budget / 4;
        let Some(worst) = (0..holds.len()).filter(|_| is_too_much).max_by_key(score) else { return };
        holds.remove(worst);
        landmarks.give_up(worst);
    }
}

fn join_old_segments(
    segments: &mut Segments,
    floors: &Floors,
    budget: usize,
    target: usize,
    unsaved: &mut Batch,
) {
    let (old, mut bytes) = (count_old(segments, budget), bytes_of(segments));
    let mut kept = Segments::new();
    for (index, segment) in std::mem::take(segments).into_iter().enumerate() {
        let is_spare = bytes > target && index < old && floors[index].is_none();
        let Some(previous) =
            kept.last_mut().filter(|previous| is_spare && can_join(previous, &segment, budget))
        else {
            kept.push(segment);
            continue;
        };
        let previous = Arc::make_mut(previous);
        previous.joined = previous.joined.zip(segment.joined).map(|(one, other)| one + other);
        for entry in segment.entries() {
            previous.push(Arc::clone(entry));
        }
        if let Some(last) = segment.cut_at {
            previous.cut(last);
        }
        if segment.is_stored {
            unsaved.delete(Table::Checkpoints, segment.seq);
        }
        bytes -= segment.checkpoint_bytes();
    }
    *segments = kept;
}

fn can_join(previous: &Segment, next: &Segment, budget: usize) -> bool {
    previous.joined.zip(next.joined).is_some_and(|(one, other)| one + other <= MAX_JOINED)
        && previous.journal_bytes + next.journal_bytes <= budget / 8
        // Storage has only some checkpoints, and must not be left with none for long.
        && (previous.is_stored || !next.is_stored)
        && previous.leads_to_next()
}

/// What is left of an old segment.
struct Thinned {
    /// How many entries stay; `None` if the whole segment goes.
    entries: Option<usize>,
    /// How many must; `None` if not even the checkpoint must.
    fewest: Option<usize>,
    /// The bytes that could still be freed.
    spare: usize,
}

impl Thinned {
    fn new(segment: &Segment, floor: Option<u64>) -> Self {
        let fewest = floor.map(|last| segment.entries_by(last).len());
        let spare = match fewest {
            Some(fewest) => segment.entries()[fewest..].iter().map(|entry| entry.bytes()).sum(),
            None => segment.bytes(),
        };
        Self { entries: Some(segment.entries().len()), fewest, spare }
    }

    /// Frees at least half of what it can, and returns how much.
    fn halve(&mut self, segment: &Segment) -> usize {
        let before = self.spare;
        while self.spare > before / 2
            && let Some(count) = self.entries.filter(|count| Some(*count) > self.fewest)
        {
            self.entries = count.checked_sub(1);
            self.spare -=
                self.entries.map_or(segment.checkpoint_bytes(), |last| segment.entries()[last].bytes());
        }
        before - self.spare
    }
}

/// Carries the thinning out, in memory and in storage.
fn cut(segments: &mut Segments, thinned: &[Thinned], unsaved: &mut Batch) {
    let (mut kept, mut follows_a_cut) = (Segments::new(), false);
    for (index, mut segment) in std::mem::take(segments).into_iter().enumerate() {
        let Some(count) = thinned.get(index).map_or(Some(usize::MAX), |thinned| thinned.entries) else {
            if let Some(previous) = kept.last_mut().filter(|previous| previous.cut_at.is_none()) {
                let last = previous.moment_before(segment.seq);
                Arc::make_mut(previous).cut(last);
            }
            follows_a_cut = true;
            continue;
        };
        if follows_a_cut {
            store_cut(kept.last().and_then(|previous| previous.cut_at), Arc::make_mut(&mut segment), unsaved);
        }
        let last = segment.entries().get(count).map(|first_lost| first_lost.before());
        if let Some(last) = last {
            Arc::make_mut(&mut segment).cut(last);
        }
        follows_a_cut = last.is_some();
        kept.push(segment);
    }
    *segments = kept;
}

/// Removes from storage what lies between the moment `last`, or the beginning, and a segment.
fn store_cut(last: Option<u64>, next: &mut Segment, unsaved: &mut Batch) {
    let first_lost = last.map_or(0, |last| last + 1);
    unsaved.delete_all(Table::Journal, first_lost..=next.seq);
    unsaved.delete_all(Table::Checkpoints, first_lost..=next.seq - 1);
    if let Some(from) = last {
        unsaved.put(Table::Journal, next.seq, cut_row(from, next.seq));
    }
    next.store(unsaved);
}

/// It says that the moments between these two were thinned out.
pub(super) fn cut_row(from: u64, to: u64) -> Bytes {
    Entry::note(to, "thinning", Edit::Gap { from }, Effect::Jump).to_row()
}
