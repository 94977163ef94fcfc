//! Rectangles around things, on boards that may wrap.

use crate::{Edges, Rect, Shape};

impl Rect {
    /// With a margin on every side.
    #[must_use]
    pub fn grown(self, margin: i64) -> Self {
        Self::new(self.x - margin, self.y - margin, self.w + 2 * margin, self.h + 2 * margin)
    }

    pub(crate) fn moved(self, dx: i64, dy: i64) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// The smallest rectangle that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }
}

impl Shape {
    /// The places where `area` overlaps the board: where it is, or up to four copies of it where it crosses wrapping
    /// edges. They are not clipped.
    pub fn copies_of(self, area: Rect) -> impl Iterator<Item = Rect> {
        let board = self.rect();
        let (area, copies) = match self.edges() {
            Edges::Wall => (area, 1),
            Edges::Wrap => (Rect { x: area.x.rem_euclid(board.w), y: area.y.rem_euclid(board.h), ..area }, 4),
        };
        let shifts = [(0, 0), (-board.w, 0), (0, -board.h), (-board.w, -board.h)].into_iter().take(copies);
        shifts
            .map(move |(dx, dy)| area.moved(dx, dy))
            .filter(move |copy| !copy.intersection(board).is_empty())
    }

    /// The parts of the board that `area` covers. They do not overlap, and the first holds its corner, if any does.
    pub fn parts_of(self, area: Rect) -> impl Iterator<Item = Rect> {
        let board = self.rect();
        let once_round = match self.edges() {
            Edges::Wall => area,
            Edges::Wrap => Rect { w: area.w.min(board.w), h: area.h.min(board.h), ..area },
        };
        self.copies_of(once_round).map(move |copy| copy.intersection(board))
    }

    /// The parts of the board that can affect `area`, or be affected by it, within so many generations: nothing
    /// travels faster than a cell a generation.
    pub fn light_cone(self, area: Rect, generations: u64) -> impl Iterator<Item = Rect> {
        self.parts_of(area.grown(generations.min(Self::MAX_SIDE.into()) as i64))
    }
}
