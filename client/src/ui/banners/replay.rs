//! What a replay is showing.

use egui::Margin;

use super::stack::Stack;
use crate::action::MatchAction;
use crate::session::BoardState;
use crate::text::{matches, words};
use crate::ui::controls::Controls;

pub(super) fn show(stack: &mut Stack<'_>, board: &BoardState, controls: &mut Controls) {
    let (play, margin) = (&board.play, Margin::symmetric(12, 6));
    if let (Some(current), Some((replay, _)), Some(frame)) =
        (&play.current, &play.replay, play.replay_frame())
    {
        stack.card("replay", margin, |ui| {
            ui.set_width(330.0);
            ui.horizontal(|ui| {
                if ui.button("Stop").clicked() {
                    controls.push(MatchAction::StopWatching);
                }
                ui.label(format!("Only you see this. Generation {}", words::number(frame.generation)));
            });
            if let Some(verdict) = matches::verdict(replay, current.game) {
                ui.label(verdict);
            }
        });
    }
}
