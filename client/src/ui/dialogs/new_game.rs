//! The choice of a preset.

use egui::{Key, Ui};
use egui_phosphor::regular as icon;
use lifeboard_protocol::command::NewGame;
use lifeboard_protocol::{Command, Preset};

use super::parts::{Answer, title};
use crate::action::{BoardAction, CameraAction, ToolAction};
use crate::session::Roster;
use crate::ui::controls::Controls;
use crate::ui::style;
use crate::ui::widgets::{self, note, with_key};
use crate::words;

pub(super) fn show(ui: &mut Ui, roster: &Roster, controls: &mut Controls) -> Answer {
    let mut answer = title(ui, "New game", |_| {});
    let keys = [Key::Num1, Key::Num2, Key::Num3, Key::Num4];
    for (preset, key) in Preset::ALL.iter().copied().zip(keys) {
        let symbol = match preset {
            Preset::Classic => icon::GRID_NINE,
            Preset::Jam => icon::MUSIC_NOTES,
            Preset::Challenge => icon::TROPHY,
            _ => icon::SHAPES,
        };
        let row = widgets::tile(ui, false, |ui| {
            ui.add_sized(
                [40.0, 36.0],
                egui::Label::new(egui::RichText::new(symbol).font(style::icons(28.0)).color(style::ACCENT)),
            );
            widgets::caption(ui, &words::capitalised(preset), words::preset(preset));
        });
        if with_key(row, "Start it", key.name(), None).clicked() || ui.input(|input| input.key_pressed(key)) {
            controls.push(BoardAction::SendFromPresent(Command::NewGame(NewGame::new(preset))));
            controls.push(CameraAction::FitBoard);
            controls.push(ToolAction::Reset);
            answer = Answer::Accepted;
        }
    }
    ui.add_space(4.0);
    match roster.company() {
        Some(company) => {
            ui.colored_label(style::WARNING, format!("{company} It starts afresh for everyone."));
        }
        None => note(ui, "It replaces this board's cells and settings. Undo brings them back."),
    }
    answer
}
