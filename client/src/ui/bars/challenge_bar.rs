//! Under a board that pauses at its ending: the goal, and then how the run ended. It keeps its height, so the board never moves.

use egui::{Context, Label, RichText, Ui};
use egui_phosphor::regular as icon;
use lifeboard_protocol::event::Ended;
use lifeboard_protocol::{OnEnd, Settings};

use crate::session::BoardState;
use crate::shortcut::{Panel, Shortcut};
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::style::{self, ACCENT, WARNING};
use crate::ui::widgets::{at_left, at_right, muted, primary, strong};

pub(in crate::ui) fn show(ctx: &Context, board: &BoardState, controls: &mut Controls) {
    if board.settings.on_end != OnEnd::Pause || board.play.current.is_some() {
        return;
    }
    egui::TopBottomPanel::bottom("challenge").exact_height(50.0).frame(style::bar(12, 4)).show(ctx, |ui| {
        let ended = board.ending.as_ref().filter(|_| !board.is_in_past());
        at_right(ui, |ui| {
            controls.button(ui, Shortcut::Show(Panel::Records));
            if ended.is_some() {
                controls.bind(primary(ui, "Try again"), Shortcut::TryAgain);
            }
            at_left(ui, |ui| {
                let ink = if ended.is_some_and(|ended| ended.rank.is_some()) { WARNING } else { ACCENT };
                ui.label(RichText::new(icon::TROPHY).font(style::icons(22.0)).color(ink));
                lines(ui, ended.map_or_else(|| goal(board), |ended| describe(ended, &board.settings)));
            });
        });
    });
}

fn lines(ui: &mut Ui, [title, detail]: [String; 2]) {
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.add_space(3.0);
        ui.add(Label::new(strong(title)).truncate());
        ui.add(Label::new(muted(detail).small()).truncate());
    });
}

fn goal(board: &BoardState) -> [String; 2] {
    let next = match board.cells.generation() {
        0 if !board.settings.running => "Draw a few cells, then press Start",
        _ => "The board pauses when nothing new can happen",
    };
    [next, "The longer the cells keep changing, the higher your record."].map(Into::into)
}

fn describe(ended: &Ended, settings: &Settings) -> [String; 2] {
    let rank = match ended.rank {
        None => String::new(),
        Some(rank) if ended.random == Some(true) => {
            format!(". Number {rank} among this board's random fills.")
        }
        Some(1) => ". The longest run on this board!".into(),
        Some(rank) => format!(". Number {rank} among this board's longest runs."),
    };
    [words::outcome(ended.outcome, ended.period, settings) + &rank, words::ending(ended)]
}
