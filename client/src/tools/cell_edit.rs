//! What every tool makes.

use std::sync::Arc;

use lifeboard_engine::circuit::Part;
use lifeboard_engine::pattern::About;
use lifeboard_engine::{Annotations, Cells, Rect, Space};
use lifeboard_protocol::building::PasteMode;

use super::shapes::Cell;
use super::stamp::{Stamp, extent};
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
    /// Its cells are marks, whose states are their kinds.
    pub(crate) is_marks: bool,
    /// These four are for a stamp. Its marks and labels have the same origin as its cells.
    pub(crate) annotations: Arc<Annotations>,
    pub(crate) about: Arc<About>,
    pub(crate) mode: PasteMode,
    pub(crate) snaps: bool,
    /// Where the server has said that it would snap to.
    pub(crate) snapped: Option<Arc<Cells>>,
}

impl Default for CellEdit {
    fn default() -> Self {
        Self {
            cells: Arc::default(),
            offset: (0, 0),
            erases: false,
            frame: None,
            vacates: None,
            spray: None,
            is_marks: false,
            annotations: Arc::default(),
            about: Arc::default(),
            mode: PasteMode::Or,
            snaps: false,
            snapped: None,
        }
    }
}

impl CellEdit {
    /// State 0 erases.
    pub(super) fn stroke(cells: &Cells, state: u8, space: Space) -> Self {
        Self {
            cells: Arc::new(cells.cropped(editable(space)).in_state(state)),
            erases: state == 0,
            ..Self::default()
        }
    }

    pub(super) fn stamp(stamp: &Stamp, frame: Rect, vacates: Option<Rect>) -> Self {
        Self {
            cells: stamp.cells.clone(),
            offset: (frame.x, frame.y),
            frame: Some(frame),
            vacates,
            annotations: Arc::clone(&stamp.annotations),
            about: Arc::clone(&stamp.about),
            ..Self::default()
        }
    }

    /// As it will land, if it snaps.
    pub(crate) fn as_shown(&self) -> Self {
        let Some(cells) = &self.snapped else { return self.clone() };
        let annotations = Part::carry(&self.annotations, &self.cells, cells);
        Self {
            cells: Arc::clone(cells),
            frame: extent(cells, &annotations),
            vacates: self.vacates,
            annotations: Arc::new(annotations),
            ..Self::default()
        }
    }

    /// What is selected once a moved selection has landed. One that lies across an edge is no rectangle any more.
    pub(crate) fn landed_selection(&self, space: Space) -> Option<Rect> {
        let shown = self.as_shown();
        let frame = self.vacates.and(shown.frame)?.intersection(editable(space));
        Some(frame)
            .filter(|frame| !frame.is_empty() && shown.bounds().is_none_or(|cells| frame.covers(cells)))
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
