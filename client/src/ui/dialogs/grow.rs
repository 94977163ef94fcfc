//! Where the cells go when the board is enlarged.

use egui::Ui;
use lifeboard_protocol::Command;
use lifeboard_protocol::command::{Configure, Grow};

use super::parts::{Answer, footer};
use crate::action::BoardAction;
use crate::session::BoardState;
use crate::ui::controls::Controls;
use crate::ui::style::WARNING;
use crate::ui::widgets::button;

pub(super) fn show(
    ui: &mut Ui,
    [width, height]: [u32; 2],
    board: &BoardState,
    controls: &mut Controls,
) -> Answer {
    ui.heading(format!("Enlarge the board to {width}×{height}"));
    ui.label("The new room can go all round the cells, or only to their right and below.");
    let centred = ("Keep them centred", Command::Grow(Grow::new(width, height)));
    let cornered =
        ("Keep them in the corner", Command::Configure(Configure::new().width(width).height(height)));
    let (usual, other) = if board.locks.is_empty() {
        (centred, cornered)
    } else {
        ui.colored_label(WARNING, "Locks stay where they are, so centring would move cells out of them.");
        (cornered, centred)
    };
    let mut wants_other = false;
    let answer = footer(ui, usual.0, true, |ui| wants_other = button(ui, other.0, "Enlarge it that way"));
    if !wants_other && answer != Answer::Accepted {
        return answer;
    }
    controls.push(BoardAction::Send(if wants_other { other.1 } else { usual.1 }));
    Answer::Accepted
}
