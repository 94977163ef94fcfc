//! The editing tools: presses, moves and releases go in, and edits come out.

mod cell_edit;
pub(crate) mod shapes;
mod stamp;
#[cfg(test)]
mod tests;

use lifeboard_engine::{Cells, Rect, Rng, Space};

use crate::convert::{editable, nearest_in};
use shapes::Cell;

pub(crate) use cell_edit::CellEdit;
pub(crate) use stamp::{Stamp, Turn};

/// How far a stroke goes from its start, in cells: across any bounded board. The view can leap much further.
const MAX_STROKE_REACH: i64 = 1 << 17;
/// A freehand stroke stops growing at this many tiles, which take about 9 MB.
const MAX_STROKE_TILES: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Draw,
    Eraser,
    Line,
    Rectangle,
    Spray,
    Select,
    Hand,
}

enum Drag {
    Freehand { from: Cell, cells: Cells, erases: bool },
    Line { from: Cell, erases: bool },
    Rectangle { from: Cell, erases: bool },
    Spray { erases: bool, stroke: u32 },
    Select { from: Cell },
    Move { from: Cell, origin: Rect, lifted: Stamp },
}

pub(crate) struct Tools {
    pub(crate) tool: Tool,
    pub(crate) brush: i64,
    /// What the drawing tools give. It is above 0.
    pub(crate) state: u8,
    pub(crate) selection: Option<Rect>,
    /// It follows the pointer, whatever the tool, until it is put down or dropped.
    pub(crate) stamp: Option<Stamp>,
    drag: Option<Drag>,
    pointer: Cell,
    rng: Rng,
}

impl Tools {
    pub(crate) fn new(seed: u64) -> Self {
        let rng = Rng::new(seed);
        Self {
            tool: Tool::Draw,
            brush: 1,
            state: 1,
            selection: None,
            stamp: None,
            drag: None,
            pointer: (0, 0),
            rng,
        }
    }

    pub(crate) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(crate) fn is_spraying(&self) -> bool {
        matches!(self.drag, Some(Drag::Spray { .. }))
    }

    fn state_for(&self, erases: bool) -> u8 {
        if erases { 0 } else { self.state }
    }

    /// Starts a drag with the present tool.
    pub(crate) fn press(&mut self, cell: Cell, erases: bool) {
        let erases = erases || self.tool == Tool::Eraser;
        self.pointer = cell;
        self.drag = match self.tool {
            Tool::Line => Some(Drag::Line { from: cell, erases }),
            Tool::Rectangle => Some(Drag::Rectangle { from: cell, erases }),
            Tool::Spray => Some(Drag::Spray { erases, stroke: self.rng.word() as u32 }),
            Tool::Select if !erases => {
                self.selection = None;
                Some(Drag::Select { from: cell })
            }
            _ => {
                let mut cells = Cells::new();
                shapes::dab(&mut cells, cell, self.brush);
                Some(Drag::Freehand { from: cell, cells, erases })
            }
        };
    }

    /// Starts to drag the selection, which holds these cells.
    pub(crate) fn lift(&mut self, cell: Cell, cells: &Cells) {
        self.pointer = cell;
        self.drag = self.selection.map(|origin| Drag::Move {
            from: cell,
            origin,
            lifted: Stamp::framed(cells, origin),
        });
    }

    pub(crate) fn move_to(&mut self, cell: Cell, space: Space) {
        let cell = match self.drag {
            Some(Drag::Freehand { from, .. } | Drag::Line { from, .. } | Drag::Rectangle { from, .. }) => {
                nearest_in(Rect::new(from.0, from.1, 1, 1).grown(MAX_STROKE_REACH), cell)
            }
            _ => cell,
        };
        let previous = std::mem::replace(&mut self.pointer, cell);
        match &mut self.drag {
            Some(Drag::Freehand { cells, .. }) if cells.tile_count() < MAX_STROKE_TILES => {
                shapes::line(cells, previous, cell, self.brush)
            }
            Some(Drag::Select { from }) if cell != previous => {
                let area = shapes::spanning(*from, cell).intersection(editable(space));
                self.selection = Some(area).filter(|area| !area.is_empty());
            }
            _ => {}
        }
    }

    /// What would land if the button were released, or the stamp put down, now.
    pub(crate) fn preview(&self, space: Space) -> Option<CellEdit> {
        match &self.drag {
            Some(Drag::Freehand { cells, erases, .. }) => {
                Some(CellEdit::stroke(cells, self.state_for(*erases), space))
            }
            Some(Drag::Line { from, erases }) => {
                let mut cells = Cells::new();
                shapes::line(&mut cells, *from, self.pointer, self.brush);
                Some(CellEdit::stroke(&cells, self.state_for(*erases), space))
            }
            Some(Drag::Rectangle { from, erases }) => {
                let area = shapes::spanning(*from, self.pointer).intersection(editable(space));
                Some(CellEdit::stroke(&shapes::outline(area, self.brush), self.state_for(*erases), space))
            }
            Some(Drag::Move { from, origin, lifted }) => {
                let to = nearest_in(editable(space), self.pointer);
                let frame = lifted.frame_at((origin.x + to.0 - from.0, origin.y + to.1 - from.1), space);
                Some(CellEdit::stamp(lifted, frame, Some(*origin)))
            }
            Some(Drag::Spray { .. } | Drag::Select { .. }) => None,
            None => self.stamp.as_ref().map(|stamp| {
                CellEdit::stamp(
                    stamp,
                    stamp.frame_around(nearest_in(editable(space), self.pointer), space),
                    None,
                )
            }),
        }
    }

    /// The next puff, while the spray is held. Unlike a stroke, it lands at once.
    pub(crate) fn spray(&mut self, space: Space) -> Option<CellEdit> {
        let Some(Drag::Spray { erases, stroke }) = self.drag else { return None };
        let puff = CellEdit::stroke(
            &shapes::puff(self.pointer, self.brush, &mut self.rng),
            self.state_for(erases),
            space,
        );
        Some(CellEdit { spray: Some(stroke), ..puff })
    }

    /// Ends the drag, and returns its edit if it has one.
    pub(crate) fn release(&mut self, space: Space) -> Option<CellEdit> {
        let edit = self.drag.as_ref().and_then(|_| self.preview(space));
        self.drag = None;
        let edit = edit?;
        if let Some(frame) = edit.frame {
            self.selection = Some(frame.intersection(editable(space)));
        }
        let moved_nowhere = edit.vacates.is_some() && edit.vacates == edit.frame;
        (!edit.cells.is_empty() && !moved_nowhere).then_some(edit)
    }

    /// Whether [`Tools::cancel`] has anything to drop.
    pub(crate) fn holds_something(&self) -> bool {
        self.drag.is_some() || self.stamp.is_some() || self.selection.is_some()
    }

    /// Drops the drag, else the stamp, else the selection.
    pub(crate) fn cancel(&mut self) {
        if self.drag.is_some() {
            self.drag = None;
        } else if self.stamp.is_some() {
            self.stamp = None;
        } else {
            self.selection = None;
        }
    }
}
