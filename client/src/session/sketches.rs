//! What the server is told about the player's drawing: the draft, its forecast, and the edit that it becomes.

use std::time::Duration;

use lifeboard_engine::pattern::{self, Format, Pattern};
use lifeboard_engine::{Cells, Rule};
use lifeboard_protocol::Command;
use lifeboard_protocol::command::{Cursor, Draft, Forecast, MAX_DRAFT_BYTES, Paint, Place};

use super::{Asked, MAX_COMMAND_BYTES, Session};
use crate::convert::{rule_of, shape_of, to_area, to_pairs};
use crate::tools::Sketch;

const CURSOR_SPACING: Duration = Duration::from_millis(70);
const FORECAST_SPACING: Duration = Duration::from_millis(60);
const FORECAST_GENERATIONS: u32 = 64;
/// Larger sketches show to others as a box, have no forecast, and land as RLE.
const SMALL_SKETCH_CELLS: u64 = 5000;

/// What a sketch would do over the next generations.
pub(crate) struct Outlook {
    pub(crate) trail: Cells,
    pub(crate) last: Cells,
}

fn rle(cells: &Cells, rule: Rule, max_bytes: usize) -> Option<String> {
    pattern::write(&Pattern::new(cells.normalized(), rule), Format::Rle, max_bytes).ok()
}

fn is_small(sketch: &Sketch) -> bool {
    sketch.cells.tile_count() as u64 <= SMALL_SKETCH_CELLS && sketch.cells.population() <= SMALL_SKETCH_CELLS
}

impl Session {
    /// Sends a sketch as one edit, and shows it until the board does. Gives it back if no message can hold it.
    pub(crate) fn land(&mut self, sketch: Sketch) -> Result<(), Sketch> {
        let Some(bounds) = sketch.bounds() else { return Ok(()) };
        let cells = || Paint::new(to_pairs(&sketch.on_board(shape_of(&self.settings))));
        let command = if sketch.erases {
            if sketch.cells.population() > MAX_COMMAND_BYTES as u64 / "[65535,65535],".len() as u64 {
                return Err(sketch);
            }
            Command::Erase(cells())
        } else if sketch.frame.is_none() && is_small(&sketch) {
            Command::Paint(cells())
        } else {
            let Some(text) = rle(&sketch.cells, rule_of(&self.settings), MAX_COMMAND_BYTES) else {
                return Err(sketch);
            };
            let mut place = Place::new().pattern(text).x(bounds.x).y(bounds.y);
            place.erase = sketch.vacates.map(to_area);
            Command::Place(place)
        };
        self.ask(Asked::Edit(sketch), command);
        Ok(())
    }

    /// The edits that have been sent and are not on the board yet.
    pub(crate) fn landing(&self) -> impl Iterator<Item = &Sketch> {
        self.pending
            .values()
            .filter_map(|asked| if let Asked::Edit(sketch) = asked { Some(sketch) } else { None })
    }

    /// Call in each frame, to show the others where the pointer is and what it holds.
    pub(crate) fn show_cursor(&mut self, point: Option<[f64; 2]>, sketch: Option<&Sketch>) {
        let mut cursor = Cursor::new();
        (cursor.x, cursor.y) =
            point.map(|point| point.map(|along| (along * 100.0).round() / 100.0).into()).unzip();
        cursor.draft = sketch.filter(|_| self.can_edit() && point.is_some()).and_then(|sketch| {
            let is_small = is_small(sketch);
            let area = sketch.frame.filter(|_| !is_small).or_else(|| sketch.bounds())?;
            let mut draft = Draft::new(to_area(area)).erase(sketch.erases);
            draft.pattern = is_small.then(|| rle(&sketch.cells, Rule::LIFE, MAX_DRAFT_BYTES)).flatten();
            Some(draft)
        });
        if self.is_online() && self.cursor_poll.is_due(cursor.clone(), CURSOR_SPACING, &self.wake) {
            self.cursor_poll.answered();
            self.transmit(&lifeboard_protocol::Request::new(Command::Cursor(cursor)));
        }
    }

    /// Call in each frame with the sketch to keep [`Session::outlook`] current for.
    pub(crate) fn foresee(&mut self, sketch: Option<&Sketch>) {
        let sketch = sketch.filter(|sketch| !sketch.erases && sketch.vacates.is_none() && is_small(sketch));
        let cells = sketch.map(|sketch| sketch.on_board(shape_of(&self.settings)));
        let Some(cells) = cells.filter(|cells| !cells.is_empty() && self.is_online()) else {
            self.outlook = None;
            return self.forecast_poll.forget();
        };
        if self.forecast_poll.is_due((self.board.seq(), cells.clone()), FORECAST_SPACING, &self.wake) {
            self.ask(
                Asked::Forecast,
                Command::Forecast(Forecast::new(to_pairs(&cells), FORECAST_GENERATIONS)),
            );
        }
    }
}
