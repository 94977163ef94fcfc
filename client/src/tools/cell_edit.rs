//! What every tool makes.

use std::sync::Arc;

use lifeboard_engine::{Cells, Rect, Space};

use super::shapes::Cell;
use super::stamp::Stamp;
use crate::convert::editable;

/// Cells that are not on the board yet: shown while they are drawn or held, and sent as one edit.
#[derive(Clone, Debug)]
pub(crate) struct CellEdit {
    pub(crate) cells: Arc<Cells>,
    /// Where the origin of `cells` is on the board.
    pub(crate) offset: Cell,
    pub(crate) erases: bool,
    /// For a stamp: its outline on the board.
    pub(crate) frame: Option<Rect>,
    /// For a selection on the move: the rectangle that it leaves empty.
    pub(crate) vacates: Option<Rect>,
    /// For a puff: the number that all of its spray shares, so that they are undone together.
    pub(crate) spray: Option<u32>,
}

impl CellEdit {
    /// State 0 erases.
    pub(super) fn stroke(cells: &Cells, state: u8, space: Space) -> Self {
        Self {
            cells: Arc::new(cells.cropped(editable(space)).in_state(state)),
            offset: (0, 0),
            erases: state == 0,
            frame: None,
            vacates: None,
            spray: None,
        }
    }

    pub(crate) fn stamp(stamp: &Stamp, frame: Rect, vacates: Option<Rect>) -> Self {
        Self {
            cells: stamp.cells.clone(),
            offset: (frame.x, frame.y),
            erases: false,
            frame: Some(frame),
            vacates,
            spray: None,
        }
    }

    /// The bounding box of its cells, before any wrapping.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        self.cells.bounds().map(|inner| Rect {
            x: inner.x + self.offset.0,
            y: inner.y + self.offset.1,
            ..inner
        })
    }

    /// Leaves out a stroke's cells in these areas. A stamp would be spoilt, so it stays whole. Returns whether any went.
    pub(crate) fn keep_out_of(&mut self, areas: impl Iterator<Item = Rect>) -> bool {
        let before = self.cells.population();
        for area in areas.filter(|_| self.frame.is_none()) {
            let inside = self.cells.cropped(area);
            if !inside.is_empty() {
                self.cells = Arc::new(self.cells.without(&inside));
            }
        }
        self.cells.population() < before
    }

    pub(crate) fn on_board(&self, space: Space) -> Cells {
        self.cells.translated(self.offset.0, self.offset.1).fitted(space)
    }
}
