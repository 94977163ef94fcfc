//! Where cells can live: a board with edges, or the plane.

use crate::{Edges, Rect, Shape, ShapeError};

/// What lies past a board's width and height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// Cells that are always dead.
    Wall,
    /// The opposite edge: the board is a torus.
    Wrap,
    /// More cells, without end.
    Plane,
}

impl From<Edges> for Topology {
    fn from(edges: Edges) -> Self {
        match edges {
            Edges::Wall => Self::Wall,
            Edges::Wrap => Self::Wrap,
        }
    }
}

/// A [`Shape`], or a plane. A plane's width and height are those of its home area, which starts at (0,0).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Space {
    home: Shape,
    topology: Topology,
}

impl From<Shape> for Space {
    fn from(shape: Shape) -> Self {
        Self { home: shape, topology: shape.edges().into() }
    }
}

impl Space {
    /// How far a plane goes from (0,0). Keep what lives on it well inside that: it ends in a wall.
    pub const REACH: i64 = 1 << 54;

    /// A plane whose home area is of no interest.
    pub const PLANE: Self = Self { home: Shape::ONE_CELL, topology: Topology::Plane };

    pub fn new(width: u32, height: u32, topology: Topology) -> Result<Self, ShapeError> {
        let edges = if topology == Topology::Wrap { Edges::Wrap } else { Edges::Wall };
        Ok(Self { home: Shape::new(width, height, edges)?, topology })
    }

    pub fn width(self) -> u32 {
        self.home.width()
    }

    pub fn height(self) -> u32 {
        self.home.height()
    }

    pub fn topology(self) -> Topology {
        self.topology
    }

    pub fn is_plane(self) -> bool {
        self.topology == Topology::Plane
    }

    /// `None` for a plane.
    pub fn bounded(self) -> Option<Shape> {
        (!self.is_plane()).then_some(self.home)
    }

    /// The whole of a bounded board, and a plane's home area as if it had a wall.
    pub fn home(self) -> Shape {
        self.home
    }

    /// Every cell that there is.
    pub fn rect(self) -> Rect {
        match self.topology {
            Topology::Plane => Rect::new(-Self::REACH, -Self::REACH, 2 * Self::REACH, 2 * Self::REACH),
            Topology::Wall | Topology::Wrap => self.home.rect(),
        }
    }

    /// The cell that pattern files call (0,0).
    pub fn centre(self) -> (i64, i64) {
        self.home.centre()
    }

    /// The cell that these coordinates mean: wrapped, or `None` behind a wall.
    pub fn locate(self, x: i64, y: i64) -> Option<(i64, i64)> {
        let board = self.rect();
        match self.topology {
            Topology::Wrap => Some((x.rem_euclid(board.w), y.rem_euclid(board.h))),
            Topology::Wall | Topology::Plane => board.contains(x, y).then_some((x, y)),
        }
    }

    /// The places where `area` overlaps the board: where it is, or up to four copies of it where it crosses wrapping
    /// edges. They are not clipped.
    pub fn copies_of(self, area: Rect) -> impl Iterator<Item = Rect> {
        let board = self.rect();
        let (area, copies) = match self.topology {
            Topology::Wrap => {
                (Rect { x: area.x.rem_euclid(board.w), y: area.y.rem_euclid(board.h), ..area }, 4)
            }
            Topology::Wall | Topology::Plane => (area, 1),
        };
        let shifts = [(0, 0), (-board.w, 0), (0, -board.h), (-board.w, -board.h)].into_iter().take(copies);
        shifts
            .map(move |(dx, dy)| area.moved(dx, dy))
            .filter(move |copy| !copy.intersection(board).is_empty())
    }

    /// The parts of the board that `area` covers. They do not overlap, and the first holds its corner, if any does.
    pub fn parts_of(self, area: Rect) -> impl Iterator<Item = Rect> {
        let board = self.rect();
        let once_round = match self.topology {
            Topology::Wrap => Rect { w: area.w.min(board.w), h: area.h.min(board.h), ..area },
            Topology::Wall | Topology::Plane => area,
        };
        self.copies_of(once_round).map(move |copy| copy.intersection(board))
    }

    /// The parts of the board that can affect `area`, or be affected by it, within so many generations: nothing
    /// travels faster than a cell a generation.
    pub fn light_cone(self, area: Rect, generations: u64) -> impl Iterator<Item = Rect> {
        let board = self.rect();
        self.parts_of(area.grown(generations.min(board.w.max(board.h) as u64) as i64))
    }
}
