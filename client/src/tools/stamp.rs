//! A pattern in the player's hand.

use std::sync::Arc;

use lifeboard_engine::{Cells, Rect, Space};

use super::shapes::Cell;
use crate::convert::editable;
use crate::view::Lattice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    Clockwise,
    Anticlockwise,
    LeftRight,
    TopBottom,
}

/// Cells in a frame whose corner is (0,0). A lifted selection's frame may be larger than its cells.
#[derive(Clone, Debug)]
pub(crate) struct Stamp {
    pub(crate) name: String,
    pub(crate) cells: Arc<Cells>,
    pub(crate) width: i64,
    pub(crate) height: i64,
}

impl Stamp {
    /// `None` if there are no cells.
    pub(crate) fn new(name: &str, cells: &Cells) -> Option<Self> {
        cells.bounds().map(|bounds| Self { name: name.into(), ..Self::framed(cells, bounds) })
    }

    pub(crate) fn framed(cells: &Cells, frame: Rect) -> Self {
        let cells = Arc::new(cells.translated(-frame.x, -frame.y));
        Self { name: String::new(), cells, width: frame.w, height: frame.h }
    }

    pub(crate) fn turn_on(&mut self, lattice: Lattice, turn: Turn) {
        match lattice {
            Lattice::Square => self.turn(turn),
            Lattice::Hexagonal => self.turn_in_honeycomb(turn),
        }
    }

    /// A turn is by a sixth, and the frame shrinks to the cells.
    fn turn_in_honeycomb(&mut self, turn: Turn) {
        let mut turned = Cells::new();
        for (x, y) in self.cells.iter() {
            let to = match turn {
                Turn::Clockwise => (x - y, x),
                Turn::Anticlockwise => (y, y - x),
                Turn::LeftRight => (y - x, y),
                Turn::TopBottom => (x - y, -y),
            };
            turned.set(to.0, to.1, self.cells.state(x, y));
        }
        if let Some(stamp) = Self::new(&self.name, &turned) {
            *self = stamp;
        }
    }

    pub(super) fn turn(&mut self, turn: Turn) {
        let inner = self.cells.bounds().unwrap_or_default();
        let (right_gap, bottom_gap) = (self.width - inner.right(), self.height - inner.bottom());
        self.cells = Arc::new(match turn {
            Turn::Clockwise => {
                (self.width, self.height) = (self.height, self.width);
                self.cells.rotated_clockwise().translated(bottom_gap, inner.x)
            }
            Turn::Anticlockwise => {
                for _ in 0..3 {
                    self.turn(Turn::Clockwise);
                }
                return;
            }
            Turn::LeftRight => self.cells.flipped_left_right().translated(right_gap, inner.y),
            Turn::TopBottom => self.cells.flipped_top_bottom().translated(inner.x, bottom_gap),
        });
    }

    pub(crate) fn fits(&self, space: Space) -> bool {
        self.width <= editable(space).w && self.height <= editable(space).h
    }

    /// The frame with its corner at `corner`, or as near as a wall or a seam allows.
    pub(crate) fn frame_at(&self, corner: Cell, space: Space) -> Rect {
        let board = editable(space);
        let [across, down] = space.topology().wraps();
        let x = if across { corner.0 } else { corner.0.min(board.right() - self.width).max(board.x) };
        let y = if down { corner.1 } else { corner.1.min(board.bottom() - self.height).max(board.y) };
        Rect::new(x, y, self.width, self.height)
    }

    /// The frame with its middle on `cell`.
    pub(crate) fn frame_around(&self, cell: Cell, space: Space) -> Rect {
        self.frame_at((cell.0 - self.width / 2, cell.1 - self.height / 2), space)
    }
}
