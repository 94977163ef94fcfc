//! What people note on a board. Of all that, only walls touch the life.

use std::collections::BTreeMap;
use std::convert::Infallible;

use crate::cells::each_run;
use crate::geometry::words;
use crate::{Cells, Rect, Space, TILE};

/// A kind of mark. In [`Annotations::marks`], it is the cell's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// LifeHistory's states 3 and 4.
    Plain = 1,
    /// Its state 2: a cell that has been alive.
    Trail = 2,
    /// Its state 5.
    Start = 3,
    /// It looks like its state 6, and kills nothing.
    Boundary = 4,
    /// Its state 6: see [`Walls`](crate::Walls).
    Wall = 5,
}

impl Mark {
    pub const ALL: &[Self] = &[Self::Plain, Self::Trail, Self::Start, Self::Boundary, Self::Wall];

    pub fn of_state(state: u8) -> Option<Self> {
        Self::ALL.iter().copied().find(|mark| *mark as u8 == state)
    }

    /// The mark in a state of `[Rule]History` or `[Rule]Super`.
    pub(crate) fn in_history_state(state: u64) -> Option<Self> {
        match state {
            0 | 1 => None,
            2 => Some(Self::Trail),
            5 => Some(Self::Start),
            6 => Some(Self::Wall),
            _ => Some(Self::Plain),
        }
    }

    /// Golly has no state for a live cell on a wall.
    pub(crate) fn history_state(self, is_alive: bool) -> u8 {
        match (self, is_alive) {
            (Self::Trail, true) => 1,
            (Self::Trail, false) => 2,
            (Self::Wall, false) => 6,
            (Self::Plain | Self::Boundary | Self::Wall, true) => 3,
            (Self::Plain | Self::Start | Self::Boundary, false) => 4,
            (Self::Start, true) => 5,
        }
    }
}

/// Marks and text labels, each on a cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Annotations {
    /// Each one's state is its [`Mark`].
    pub marks: Cells,
    pub labels: BTreeMap<(i64, i64), String>,
}

impl Annotations {
    /// The most horizontal runs of marks, and tiles that they lie in.
    pub const MAX_MARK_RUNS: usize = 15_000;
    pub const MAX_MARK_TILES: usize = 1_024;
    pub const MAX_LABELS: usize = 500;
    pub const MAX_LABEL_CHARS: usize = 100;

    pub fn new(marks: Cells, labels: BTreeMap<(i64, i64), String>) -> Self {
        Self { marks, labels }
    }

    pub fn is_empty(&self) -> bool {
        self.marks.is_empty() && self.labels.is_empty()
    }

    pub fn has_walls(&self) -> bool {
        self.marks.highest_state() == Mark::Wall as u8
    }

    pub fn walls(&self) -> Cells {
        let mut walls = Cells::new();
        for (key, rows) in
            self.marks.tiles().filter(|(key, _)| self.marks.states(*key).highest() == Mark::Wall as u8)
        {
            walls.insert_tile(
                key,
                &self.marks.states(key).split(rows).pop().map_or(*rows, |(_, walls)| walls),
            );
        }
        walls
    }

    /// About how many bytes they take.
    pub fn memory(&self) -> usize {
        self.marks.memory() + self.labels.values().map(|text| 64 + text.len()).sum::<usize>()
    }

    pub fn bounds(&self) -> Option<Rect> {
        let labels = self.labels.keys().map(|(x, y)| Rect::new(*x, *y, 1, 1));
        labels.chain(self.marks.bounds()).reduce(Rect::union)
    }

    /// The `x`, `y`, length and kind of each horizontal run of marks, in reading order.
    pub fn mark_runs(&self) -> Vec<(i64, i64, i64, u8)> {
        let mut runs = Vec::new();
        let Ok(()) = each_run::<Infallible>(&self.marks, |x, y, length, kind| {
            runs.push((x, y, length, kind));
            Ok(())
        });
        runs
    }

    /// The marks of such runs. `None` if a run has an unknown kind, or they are far more than the limits allow.
    pub fn marks_of_runs(runs: impl IntoIterator<Item = (i64, i64, i64, u8)>) -> Option<Cells> {
        let (mut marks, mut cells) = (Cells::new(), 0i64);
        for (x, y, length, kind) in runs {
            cells = cells.saturating_add(length);
            let is_sound = (1..=4 * Self::MAX_MARK_TILES as i64 * TILE).contains(&length)
                && cells <= 16 * Self::MAX_MARK_TILES as i64 * TILE * TILE
                && x.unsigned_abs().max(y.unsigned_abs()) < 1 << 60;
            Mark::of_state(kind).filter(|_| is_sound && marks.tile_count() <= 16 * Self::MAX_MARK_TILES)?;
            for (start, bits) in words(x, x + length) {
                marks.set_word(start, y, bits, kind);
            }
        }
        Some(marks)
    }

    pub fn has_too_many_marks(&self) -> bool {
        self.marks.tile_count() > Self::MAX_MARK_TILES || self.mark_runs().len() > Self::MAX_MARK_RUNS
    }

    pub fn translated(&self, dx: i64, dy: i64) -> Self {
        Self::new(self.marks.translated(dx, dy), self.labels_moved(|x, y| Some((x + dx, y + dy))))
    }

    /// With each cell sent elsewhere, one by one.
    pub fn mapped(&self, moved: impl Fn(i64, i64) -> (i64, i64)) -> Self {
        Self::new(self.marks.mapped(&moved), self.labels_moved(|x, y| Some(moved(x, y))))
    }

    pub fn cropped(&self, area: Rect) -> Self {
        Self::new(self.marks.cropped(area), self.labels_moved(|x, y| area.contains(x, y).then_some((x, y))))
    }

    /// Where they land on a board: carried across the edges that join, or cut off by a wall.
    pub fn fitted(&self, space: Space) -> Self {
        Self::new(self.marks.fitted(space), self.labels_moved(|x, y| space.locate(x, y)))
    }

    /// Adds all of `other`, in place of any on the same cells.
    pub fn add(&mut self, other: &Self) {
        self.marks.add(&other.marks);
        self.labels.extend(other.labels.clone());
    }

    /// Takes out those on the cells of `other`'s marks, and of its labels.
    pub fn remove(&mut self, other: &Self) {
        self.marks.remove(&other.marks);
        for place in other.labels.keys() {
            self.labels.remove(place);
        }
    }

    /// Those on cells where `other` has no mark, or no label.
    pub fn without(&self, other: &Self) -> Self {
        let labels = self.labels_moved(|x, y| (!other.labels.contains_key(&(x, y))).then_some((x, y)));
        Self::new(self.marks.without(&other.marks), labels)
    }

    /// Those on cells where `other` has a mark too, or a label too.
    pub fn intersection(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }

    /// Those that `other` lacks, or has with another kind or text.
    pub fn unlike(&self, other: &Self) -> Self {
        let is_unlike = |place: &(i64, i64)| self.labels.get(place) != other.labels.get(place);
        Self::new(self.marks.unlike(&other.marks), self.labels_moved(|x, y| Some((x, y)).filter(is_unlike)))
    }

    fn labels_moved(&self, moved: impl Fn(i64, i64) -> Option<(i64, i64)>) -> BTreeMap<(i64, i64), String> {
        self.labels.iter().filter_map(|((x, y), text)| Some((moved(*x, *y)?, text.clone()))).collect()
    }
}
