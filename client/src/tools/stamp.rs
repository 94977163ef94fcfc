//! A pattern that can be picked up.

use std::sync::Arc;

use lifeboard_engine::pattern::{self, About, Format, Pattern, PatternError};
use lifeboard_engine::{Annotations, Cells, Rect, Rule, Space};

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

/// Cells, marks and labels in a frame whose corner is (0,0). A lifted selection's frame may be larger than they are.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stamp {
    pub(crate) about: Arc<About>,
    pub(crate) cells: Arc<Cells>,
    pub(crate) annotations: Arc<Annotations>,
    pub(crate) width: i64,
    pub(crate) height: i64,
    /// What it was read from, which may say more of its board.
    pub(crate) file: Option<Arc<[u8]>>,
}

/// The smallest rectangle that holds both.
pub(super) fn extent(cells: &Cells, annotations: &Annotations) -> Option<Rect> {
    cells.bounds().into_iter().chain(annotations.bounds()).reduce(Rect::union)
}

impl Stamp {
    pub(crate) fn new(name: &str, cells: &Cells) -> Self {
        Self::framed(cells, &Annotations::default(), cells.bounds().unwrap_or_default()).named(name)
    }

    pub(crate) fn of(pattern: &Pattern) -> Self {
        let frame = extent(&pattern.cells, &pattern.annotations).unwrap_or_default();
        Self { about: Arc::new(pattern.about()), ..Self::framed(&pattern.cells, &pattern.annotations, frame) }
    }

    pub(crate) fn framed(cells: &Cells, annotations: &Annotations, frame: Rect) -> Self {
        Self {
            about: Arc::default(),
            cells: Arc::new(cells.translated(-frame.x, -frame.y)),
            annotations: Arc::new(annotations.translated(-frame.x, -frame.y)),
            width: frame.w,
            height: frame.h,
            file: None,
        }
    }

    #[must_use]
    pub(crate) fn named(mut self, name: &str) -> Self {
        Arc::make_mut(&mut self.about).name = Some(name.into());
        self
    }

    pub(crate) fn name(&self) -> &str {
        self.about.name.as_deref().unwrap_or_default()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.cells.is_empty() && self.annotations.is_empty()
    }

    /// With its marks and labels, and its rule's table.
    pub(crate) fn to_rle(&self, rule: &Rule, max_bytes: usize) -> Result<String, PatternError> {
        pattern::write(&self.to_pattern(rule), Format::Rle, max_bytes)
    }

    /// Likewise, for a board that has the rule.
    pub(crate) fn to_rle_for_board(&self, rule: &Rule, max_bytes: usize) -> Result<String, PatternError> {
        pattern::write(&Pattern { omits_table: true, ..self.to_pattern(rule) }, Format::Rle, max_bytes)
    }

    fn to_pattern(&self, rule: &Rule) -> Pattern {
        let mut pattern = Pattern::new(Cells::clone(&self.cells), rule);
        pattern.annotations = Annotations::clone(&self.annotations);
        pattern.set_about(About::clone(&self.about));
        pattern
    }

    pub(super) fn turn_on(&mut self, lattice: Lattice, turn: Turn) {
        match lattice {
            Lattice::Square => self.turn(turn),
            Lattice::Hexagonal => self.turn_in_honeycomb(turn),
        }
    }

    /// A turn is by a sixth, and the frame shrinks to the cells.
    fn turn_in_honeycomb(&mut self, turn: Turn) {
        let turned = |x: i64, y: i64| match turn {
            Turn::Clockwise => (x - y, x),
            Turn::Anticlockwise => (y, y - x),
            Turn::LeftRight => (y - x, y),
            Turn::TopBottom => (x - y, -y),
        };
        let (cells, annotations) = (self.cells.mapped(turned), self.annotations.mapped(turned));
        if let Some(frame) = extent(&cells, &annotations) {
            *self = Self { about: Arc::clone(&self.about), ..Self::framed(&cells, &annotations, frame) };
        }
    }

    pub(super) fn turn(&mut self, turn: Turn) {
        let inner = self.cells.bounds().unwrap_or_default();
        let (right_gap, bottom_gap) = (self.width - inner.right(), self.height - inner.bottom());
        let (last_x, last_y) = (self.width - 1, self.height - 1);
        let (cells, annotations) = match turn {
            Turn::Clockwise => {
                (self.width, self.height) = (self.height, self.width);
                (
                    self.cells.rotated_clockwise().translated(bottom_gap, inner.x),
                    self.annotations.mapped(|x, y| (last_y - y, x)),
                )
            }
            Turn::Anticlockwise => return (0..3).for_each(|_| self.turn(Turn::Clockwise)),
            Turn::LeftRight => (
                self.cells.flipped_left_right().translated(right_gap, inner.y),
                self.annotations.mapped(|x, y| (last_x - x, y)),
            ),
            Turn::TopBottom => (
                self.cells.flipped_top_bottom().translated(inner.x, bottom_gap),
                self.annotations.mapped(|x, y| (x, last_y - y)),
            ),
        };
        (self.cells, self.annotations) = (Arc::new(cells), Arc::new(annotations));
    }

    pub(crate) fn fits(&self, space: Space) -> bool {
        self.width <= editable(space).w && self.height <= editable(space).h
    }

    /// The frame with its corner at `corner`, or as near as a wall or a seam allows.
    pub(super) fn frame_at(&self, corner: Cell, space: Space) -> Rect {
        let board = editable(space);
        let [across, down] = space.topology().wraps();
        let x = if across { corner.0 } else { corner.0.min(board.right() - self.width).max(board.x) };
        let y = if down { corner.1 } else { corner.1.min(board.bottom() - self.height).max(board.y) };
        Rect::new(x, y, self.width, self.height)
    }
}
