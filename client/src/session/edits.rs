//! What the server is told about an edit: its draft, its forecast, and the command that it becomes.

use lifeboard_engine::Cells;
use lifeboard_protocol::command::{Draft, MAX_DRAFT_BYTES, Paint, Place};
use lifeboard_protocol::{Command, Settings};

use crate::convert::{editing_space, rule_of, space_and_rule, to_area, to_pairs, to_rle};
use crate::tools::CellEdit;

/// Safely under the 4 MiB at which a server, by default, closes the connection.
const MAX_COMMAND_BYTES: usize = 3 << 20;
/// Larger edits show to others as a box, have no forecast, and are sent as RLE.
const SMALL_EDIT_CELLS: u64 = 5000;

fn is_small(edit: &CellEdit) -> bool {
    edit.cells.tile_count() as u64 <= SMALL_EDIT_CELLS && edit.cells.population() <= SMALL_EDIT_CELLS
}

/// `None` if it has no cells, or no message can hold it.
pub(super) fn command_for(edit: &CellEdit, settings: &Settings) -> Option<Command> {
    let bounds = edit.bounds()?;
    let cells = || {
        let mut paint = Paint::new(to_pairs(&edit.on_board(editing_space(settings))));
        paint.stroke = edit.spray.map(Into::into);
        // All of a stroke is in one state.
        paint.state = Some(edit.cells.highest_state()).filter(|state| *state > 1);
        paint
    };
    if edit.erases {
        let longest = |first: i64, end: i64| first.to_string().len().max(end.to_string().len());
        let bytes_a_cell =
            longest(bounds.x, bounds.right()) + longest(bounds.y, bounds.bottom()) + "[,],".len();
        let fits = edit.cells.population() <= (MAX_COMMAND_BYTES / bytes_a_cell) as u64;
        return fits.then(|| Command::Erase(cells()));
    }
    if edit.frame.is_none() && is_small(edit) {
        return Some(Command::Paint(cells()));
    }
    let text = to_rle(&edit.cells, rule_of(settings).ok(), MAX_COMMAND_BYTES).ok()?;
    let mut place = Place::new().pattern(text).x(bounds.x).y(bounds.y);
    place.erase = edit.vacates.map(to_area);
    Some(Command::Place(place))
}

/// What the others see of it before it is made.
pub(super) fn draft_of(edit: &CellEdit, settings: &Settings) -> Option<Draft> {
    let is_small = is_small(edit);
    let area = edit.frame.filter(|_| !is_small).or_else(|| edit.bounds())?;
    let mut draft = Draft::new(to_area(area)).erase(edit.erases);
    if is_small {
        draft.pattern = to_rle(&edit.cells, rule_of(settings).ok(), MAX_DRAFT_BYTES).ok();
    }
    Some(draft)
}

/// Its cells on the board, if it can have a forecast.
pub(super) fn cells_to_forecast(edit: &CellEdit, settings: &Settings) -> Option<Cells> {
    let (space, _) = space_and_rule(settings).ok()?;
    if edit.erases || edit.vacates.is_some() || !is_small(edit) {
        return None;
    }
    Some(edit.on_board(space)).filter(|cells| !cells.is_empty())
}
