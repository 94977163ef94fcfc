//! Rectangles around things, on boards that may wrap.

use crate::{Edges, Rect, Shape};

impl Rect {
    /// With a margin on every side.
    pub(crate) fn grown(self, margin: i64) -> Self {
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
    /// The parts of the board that `area` covers: up to four, where it crosses wrapping edges.
    pub(crate) fn parts_of(self, area: Rect) -> impl Iterator<Item = Rect> {
        let board = self.rect();
        let (area, copies) = match self.edges() {
            Edges::Wall => (area, 1),
            Edges::Wrap => (Rect { x: area.x.rem_euclid(board.w), y: area.y.rem_euclid(board.h), ..area }, 4),
        };
        let shifts = [(0, 0), (-board.w, 0), (0, -board.h), (-board.w, -board.h)].into_iter().take(copies);
        shifts.map(move |(dx, dy)| area.moved(dx, dy).intersection(board)).filter(|part| !part.is_empty())
    }
}
