//! Dialogs, one at a time. Enter accepts and Esc closes.

mod files;
mod help;
mod history;
mod lobby;

use egui::{Context, Id, Key, Ui};
use lifeboard_protocol::command::NewGame;
use lifeboard_protocol::{Command, Preset};

use super::pictures::Pictures;
use super::style;
use super::widgets::{self, at_right, note, primary, with_key};
use crate::app::{App, Consent, Dialog};
use crate::tools::Tool;
use crate::words;

const MAX_STAMP_NAME_CHARS: usize = 60;

/// What the player did with a dialog in this frame.
#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Undecided,
    Accepted,
    Closed,
}

pub(super) fn show(ctx: &Context, app: &mut App, pictures: &mut Pictures) {
    let Some(mut dialog) = app.dialog.take() else { return };
    let width: f32 = match dialog {
        Dialog::Help => 700.0,
        Dialog::Lobby => 600.0,
        _ => 430.0,
    };
    let had_popup = ctx.memory(|memory| memory.any_popup_open());
    let modal =
        egui::Modal::new(Id::new(std::mem::discriminant(&dialog))).frame(style::card().inner_margin(20));
    let modal = modal.backdrop_color(egui::Color32::from_black_alpha(130)).show(ctx, |ui| {
        ui.set_width(width.min(ctx.screen_rect().width() - 72.0));
        match &mut dialog {
            Dialog::Help => help::show(ui),
            Dialog::NewGame => new_game(ui, app),
            Dialog::Lobby => lobby::show(ui, app, pictures),
            Dialog::Open { path } => files::open(ui, app, path),
            Dialog::Export(export) => files::export(ui, app, export),
            Dialog::Fork { name, seq } => history::fork(ui, app, name, *seq),
            Dialog::Revert { player, since } => history::revert(ui, app, player, since),
            Dialog::KeepStamp { name, stamp } => {
                ui.heading("Keep as a stamp");
                ui.horizontal(|ui| {
                    pictures
                        .preview(ui, std::sync::Arc::as_ptr(&stamp.cells), 56.0, || (*stamp.cells).clone());
                    focused(
                        ui,
                        widgets::text_box(name, "A name for it", f32::INFINITY)
                            .char_limit(MAX_STAMP_NAME_CHARS),
                    );
                });
                footer(ui, "Keep", !name.trim().is_empty(), |_| {})
            }
            Dialog::Confirm { title, detail, verb, .. } => {
                ui.heading(title.as_str());
                ui.label(detail.as_str());
                footer(ui, verb, true, |_| {})
            }
        }
    });
    let dismissed = modal.backdrop_response.clicked() || ctx.input(|input| input.key_pressed(Key::Escape));
    match (modal.inner, dialog) {
        (Answer::Accepted, Dialog::Confirm { consent, .. }) => app.consent(consent),
        (Answer::Accepted, Dialog::Export(export)) => app.export(export),
        (Answer::Accepted, Dialog::KeepStamp { name, stamp }) => app.keep_stamp(name.trim().into(), &stamp),
        // A dialog may have opened another in its place.
        (Answer::Undecided, dialog) if !dismissed || had_popup => drop(app.dialog.get_or_insert(dialog)),
        _ => {}
    }
}

/// A field that has the keyboard whenever nothing else does.
fn focused(ui: &mut Ui, field: egui::TextEdit<'_>) -> egui::Response {
    let response = ui.add(field);
    if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|input| input.key_pressed(Key::Escape)) {
        response.request_focus();
    }
    response
}

/// The accepting button and Cancel, with `extras` at the other end.
fn footer(ui: &mut Ui, verb: &str, is_ready: bool, extras: impl FnOnce(&mut Ui)) -> Answer {
    ui.add_space(10.0);
    let buttons = |ui: &mut Ui| {
        let accept = ui.add_enabled_ui(is_ready, |ui| with_key(primary(ui, verb), verb, "Enter", None)).inner;
        let cancel = with_key(ui.button("Cancel"), "Cancel", "Esc", None);
        widgets::at_left(ui, extras);
        // Enter on another button is that button's click.
        let on_a_button =
            ui.memory(|it| it.focused()).is_some_and(|id| egui::TextEdit::load_state(ui.ctx(), id).is_none());
        let entered = is_ready && !on_a_button && ui.input(|input| input.key_pressed(Key::Enter));
        match (cancel.clicked(), accept.clicked() || entered) {
            (true, _) => Answer::Closed,
            (_, true) => Answer::Accepted,
            _ => Answer::Undecided,
        }
    };
    ui.horizontal(|ui| at_right(ui, buttons)).inner
}

/// A heading with a button that closes the dialog.
fn title(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) -> Answer {
    let row = |ui: &mut Ui| {
        ui.set_height(widgets::BUTTON);
        contents(ui);
        let close =
            at_right(ui, |ui| widgets::tool(ui, egui_phosphor::regular::X, "", 0.0, widgets::Look::Plain));
        if with_key(close, "Close", "Esc", None).clicked() { Answer::Closed } else { Answer::Undecided }
    };
    ui.horizontal(row).inner
}

fn new_game(ui: &mut Ui, app: &mut App) -> Answer {
    use egui_phosphor::regular as icon;
    let mut answer = title(ui, |ui| drop(ui.heading("New game")));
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
            app.consent(Consent::Send(Command::NewGame(NewGame::new(preset))));
            app.camera.fit_board();
            (app.tools.tool, app.tools.selection) = (Tool::Draw, None);
            answer = Answer::Accepted;
        }
    }
    ui.add_space(4.0);
    match app.company() {
        Some(company) => {
            drop(ui.colored_label(style::WARNING, format!("{company} It starts afresh for everyone.")))
        }
        None => note(
            ui,
            "It replaces this board's cells and settings. Undo brings back the cells, size, rule and sparks, but not the speed, theme or music.",
        ),
    }
    answer
}
