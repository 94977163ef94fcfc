//! Writing a label on a cell.

use egui::Ui;
use lifeboard_engine::Annotations;
use lifeboard_protocol::Command;
use lifeboard_protocol::building::Label;

use super::parts::{Answer, focused, footer};
use crate::action::BoardAction;
use crate::session::BoardState;
use crate::ui::controls::Controls;
use crate::ui::fields::text_box;
use crate::ui::widgets::{button, note};

pub(super) fn show(
    ui: &mut Ui,
    (x, y): (i64, i64),
    text: &mut String,
    board: &BoardState,
    controls: &mut Controls,
) -> Answer {
    ui.heading(format!("Label at {x}, {y}"));
    focused(
        ui,
        text_box(text, "Gliders come in here", f32::INFINITY).char_limit(Annotations::MAX_LABEL_CHARS),
    );
    note(ui, "Everyone sees it, and it never changes the life.");
    let (exists, mut is_removed) = (board.shown_writing().annotations.labels.contains_key(&(x, y)), false);
    let answer = footer(ui, "Write", exists || !text.trim().is_empty(), |ui| {
        is_removed = exists && button(ui, "Remove", "Take the label away")
    });
    if is_removed || answer == Answer::Accepted {
        controls.push(BoardAction::Send(Command::Label(Label::new(
            x,
            y,
            if is_removed { String::new() } else { text.clone() },
        ))));
        return Answer::Accepted;
    }
    answer
}
