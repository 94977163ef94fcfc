//! The editing tools: presses, moves and releases go in, and edits come out.
//!
//! A stroke lands whole, on release, because cells streamed into a running board die before the shape is finished.
//! Until then everyone sees it as a draft. A stamp or a lifted selection is [`Held`], and likewise lands as one `place`.

mod cell_edit;
mod held;
mod phase;
mod pose;
pub(crate) mod shapes;
mod stamp;
#[cfg(test)]
mod tests;

use lifeboard_engine::{Cells, Mark, Rect, Rng, Space};

use crate::convert::{editable, nearest_in};
use crate::view::Lattice;
use shapes::Cell;

pub(crate) use cell_edit::CellEdit;
pub(crate) use held::{Adjustment, Held};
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
    Ruler,
    Mark,
    Label,
}

impl Tool {
    /// These have no button on the rail, so Esc puts them away.
    pub(crate) fn is_for_building(self) -> bool {
        matches!(self, Self::Ruler | Self::Mark | Self::Label)
    }
}

enum Drag {
    Freehand {
        from: Cell,
        cells: Cells,
        erases: bool,
    },
    Line {
        from: Cell,
        erases: bool,
    },
    Rectangle {
        from: Cell,
        erases: bool,
    },
    Spray {
        erases: bool,
        stroke: u32,
    },
    Select {
        from: Cell,
    },
    Ruler,
    /// Of what is in hand, whose middle was at `start`.
    Move {
        from: Cell,
        start: Cell,
        was_floating: bool,
    },
}

/// What letting go of the button comes to.
pub(crate) enum Release {
    Nothing,
    Edit(CellEdit),
    /// It was a click on what floats.
    Drop,
}

pub(crate) struct Tools {
    pub(crate) tool: Tool,
    pub(crate) brush: i64,
    pub(crate) lattice: Lattice,
    /// What the drawing tools give. It is above 0.
    pub(crate) state: u8,
    pub(crate) selection: Option<Rect>,
    /// While there is one, it has the pointer, whatever the tool, and there is no selection.
    pub(crate) held: Option<Held>,
    /// What the mark tool gives.
    pub(crate) mark: Mark,
    /// The cells that the ruler lies between.
    pub(crate) ruler: Option<(Cell, Cell)>,
    drag: Option<Drag>,
    pub(crate) pointer: Cell,
    rng: Rng,
}

impl Tools {
    pub(crate) fn new(seed: u64) -> Self {
        let rng = Rng::new(seed);
        Self {
            tool: Tool::Draw,
            brush: 1,
            lattice: Lattice::Square,
            state: 1,
            selection: None,
            held: None,
            mark: Mark::Plain,
            ruler: None,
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
        match self.tool {
            _ if erases => 0,
            Tool::Mark => self.mark as u8,
            _ => self.state,
        }
    }

    /// Starts a drag with the present tool.
    pub(crate) fn press(&mut self, cell: Cell, erases: bool) {
        let erases = erases || self.tool == Tool::Eraser;
        self.pointer = cell;
        self.drag = match self.tool {
            Tool::Line => Some(Drag::Line { from: cell, erases }),
            Tool::Rectangle => Some(Drag::Rectangle { from: cell, erases }),
            Tool::Spray => Some(Drag::Spray { erases, stroke: self.rng.word() as u32 }),
            Tool::Ruler => {
                self.ruler = (!erases).then_some((cell, cell));
                Some(Drag::Ruler)
            }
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

    /// Takes the selection, which holds this, into the hand.
    pub(crate) fn lift(&mut self, stamp: Stamp) {
        if let Some(origin) = self.selection.take() {
            self.held = Some(Held::lifted(stamp, origin));
        }
    }

    /// Starts to drag what floats.
    pub(crate) fn grab(&mut self, cell: Cell, was_floating: bool) {
        self.pointer = cell;
        self.drag = self.held.as_ref().and_then(|held| held.middle).map(|start| Drag::Move {
            from: cell,
            start,
            was_floating,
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
                shapes::line(cells, previous, cell, self.brush, self.lattice)
            }
            Some(Drag::Select { from }) if cell != previous => {
                let area = shapes::spanning(*from, cell).intersection(editable(space));
                self.selection = Some(area).filter(|area| !area.is_empty());
            }
            Some(Drag::Ruler) => {
                self.ruler = self.ruler.map(|(from, _)| (from, nearest_in(editable(space), cell)))
            }
            Some(Drag::Move { from, start, .. }) => {
                if let Some(held) = &mut self.held {
                    let to = nearest_in(editable(space).union(Rect::new(from.0, from.1, 1, 1)), cell);
                    held.drag_to((start.0 + to.0 - from.0, start.1 + to.1 - from.1));
                }
            }
            _ => {}
        }
    }

    /// What would land if the button were released, or the stamp put down, now.
    pub(crate) fn preview(&self, space: Space) -> Option<CellEdit> {
        match &self.drag {
            Some(Drag::Freehand { cells, erases, .. }) => Some(CellEdit {
                is_marks: self.tool == Tool::Mark,
                ..CellEdit::stroke(cells, self.state_for(*erases), space)
            }),
            Some(Drag::Line { from, erases }) => {
                let mut cells = Cells::new();
                shapes::line(&mut cells, *from, self.pointer, self.brush, self.lattice);
                Some(CellEdit::stroke(&cells, self.state_for(*erases), space))
            }
            Some(Drag::Rectangle { from, erases }) => {
                let area = shapes::spanning(*from, self.pointer).intersection(editable(space));
                Some(CellEdit::stroke(&shapes::outline(area, self.brush), self.state_for(*erases), space))
            }
            Some(Drag::Spray { .. } | Drag::Select { .. } | Drag::Ruler) => None,
            Some(Drag::Move { .. }) | None => self.held.as_ref().map(|held| held.edit(self.pointer, space)),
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

    /// Ends the drag. What was moved floats on.
    pub(crate) fn release(&mut self, space: Space) -> Release {
        let edit = self.drag.as_ref().and_then(|_| self.preview(space));
        match self.drag.take() {
            Some(Drag::Move { start, .. })
                if self.held.as_ref().and_then(|held| held.middle) != Some(start) => {}
            Some(Drag::Move { was_floating: true, .. }) => return Release::Drop,
            Some(Drag::Move { .. }) => self.put_back(),
            _ => return edit.filter(|edit| !edit.cells.is_empty()).map_or(Release::Nothing, Release::Edit),
        }
        Release::Nothing
    }

    /// Empties the hand, and changes nothing on the board. A selection is where it was.
    pub(crate) fn put_back(&mut self) {
        self.drag.take_if(|drag| matches!(drag, Drag::Move { .. }));
        self.selection = self.held.take().and_then(|held| held.origin).or(self.selection);
    }

    /// Whether [`Tools::cancel`] has anything to end.
    pub(crate) fn holds_something(&self) -> bool {
        self.drag.is_some()
            || self.held.is_some()
            || self.selection.is_some()
            || self.ruler.is_some()
            || self.tool.is_for_building()
    }

    /// Ends one thing, the most passing first.
    pub(crate) fn cancel(&mut self) {
        if self.held.is_some() {
            self.put_back();
        } else if self.drag.is_some() {
            self.drag = None;
        } else if self.tool.is_for_building() {
            (self.tool, self.ruler) = (Tool::Draw, None);
        } else if self.selection.is_some() {
            self.selection = None;
        } else {
            self.ruler = None;
        }
    }
}
