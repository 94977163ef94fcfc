//! Going to a coordinate.

use egui::Ui;
use lifeboard_engine::{Rect, Space};

use super::parts::{Answer, focused, footer};
use crate::action::{CameraAction, ToolAction};
use crate::convert::editable;
use crate::tools::{Adjustment, Tools};
use crate::ui::controls::Controls;
use crate::ui::fields::text_box;
use crate::ui::widgets::{note, problem};
use crate::view::Point;

#[derive(Debug, PartialEq, thiserror::Error)]
enum BadCell {
    #[error("Type two whole numbers, such as 120, -45.")]
    NoPair,
    #[error("That is off the board, which goes from {}, {} to {}, {}.", .0.x, .0.y, .0.right() - 1, .0.bottom() - 1)]
    Outside(Rect),
}

fn read_cell(typed: &str, board: Rect) -> Result<(i64, i64), BadCell> {
    let typed = typed.replace('−', "-");
    let numbers =
        typed.split([',', ';', ' ', '(', ')']).filter(|word| !word.is_empty()).map(|word| word.parse().ok());
    let Some([x, y]) =
        numbers.collect::<Option<Vec<i64>>>().and_then(|numbers| <[i64; 2]>::try_from(numbers).ok())
    else {
        return Err(BadCell::NoPair);
    };
    if board.contains(x, y) { Ok((x, y)) } else { Err(BadCell::Outside(board)) }
}

pub(super) fn show(
    ui: &mut Ui,
    typed: &mut String,
    space: Space,
    tools: &Tools,
    controls: &mut Controls,
) -> Answer {
    ui.heading("Go to a coordinate");
    focused(ui, text_box(typed, "x, y", f32::INFINITY).char_limit(60));
    let cell = read_cell(typed, editable(space));
    match &cell {
        Err(error) if !typed.trim().is_empty() => problem(ui, error),
        _ if tools.held.is_some() => note(ui, "What is in your hand goes there too, by its corner."),
        _ => note(ui, "x counts to the right, and y down."),
    }
    let answer = footer(ui, "Go", cell.is_ok(), |_| {});
    if let (Answer::Accepted, Ok((x, y))) = (answer, cell) {
        controls.push(CameraAction::LookAt(Point::middle(x, y)));
        if tools.held.is_some() {
            controls.push(ToolAction::Adjust(Adjustment::MoveTo((x, y))));
        } else if tools.selection.is_none() {
            controls.push(ToolAction::Select(Some(Rect::new(x, y, 1, 1))));
        }
    }
    answer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_read_as_people_write_it() {
        let board = Rect::new(-50, -50, 100, 100);
        for typed in ["12,-7", " 12, -7 ", "12 -7", "(12, −7)"] {
            assert_eq!(read_cell(typed, board), Ok((12, -7)), "{typed}");
        }
        assert_eq!(
            ["12", "1,2,3", "1.5,2"].map(|typed| read_cell(typed, board).unwrap_err()),
            [const { BadCell::NoPair }; 3]
        );
        assert_eq!(read_cell("50,0", board), Err(BadCell::Outside(board)));
    }
}
