//! What every dialog is made of.

use egui::{Key, Ui};

use crate::ui::fields::text_box;
use crate::ui::style;
use crate::ui::widgets::{self, at_right, primary, with_key};

/// What the player did with a dialog in this frame.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Undecided,
    Accepted,
    Closed,
}

/// A field that has the keyboard whenever nothing else does.
pub(super) fn focused(ui: &mut Ui, field: egui::TextEdit<'_>) -> egui::Response {
    let response = ui.add(field);
    focus_if_free(ui, &response);
    response
}

/// Returns whether the field took the keyboard just now.
pub(super) fn focus_if_free(ui: &Ui, field: &egui::Response) -> bool {
    let is_free =
        ui.memory(|memory| memory.focused().is_none()) && !ui.input(|input| input.key_pressed(Key::Escape));
    if is_free {
        field.request_focus();
    }
    is_free
}

/// Not every desktop has a file chooser, so a path can be typed. Returns whether Browse was clicked.
pub(super) fn path_field(ui: &mut Ui, path: &mut String, hint: &str) -> bool {
    let contents = |ui: &mut Ui| {
        focused(ui, text_box(path, hint, ui.available_width() - 104.0)).on_hover_text(hint);
        widgets::button(ui, "Browse…", "Use the system's file chooser")
    };
    ui.horizontal(contents).inner
}

/// The accepting button and Cancel, with `extras` at the other end.
pub(super) fn footer(ui: &mut Ui, verb: &str, is_ready: bool, extras: impl FnOnce(&mut Ui)) -> Answer {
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
pub(super) fn title(ui: &mut Ui, heading: &str, extras: impl FnOnce(&mut Ui)) -> Answer {
    let row = |ui: &mut Ui| {
        ui.set_height(widgets::BUTTON);
        ui.heading(heading);
        extras(ui);
        let close =
            at_right(ui, |ui| widgets::tool(ui, egui_phosphor::regular::X, "", 0.0, widgets::Look::Plain));
        if with_key(close, "Close", "Esc", None).clicked() { Answer::Closed } else { Answer::Undecided }
    };
    ui.horizontal(row).inner
}

/// A large choice. Returns whether it was chosen. `aside` is at its right.
pub(super) fn offer(
    ui: &mut Ui,
    symbol: &str,
    (name, detail): (&str, &str),
    key: Key,
    aside: impl FnOnce(&mut Ui),
) -> bool {
    let row = widgets::tile(ui, false, |ui| {
        ui.add_sized(
            [40.0, 36.0],
            egui::Label::new(egui::RichText::new(symbol).font(style::icons(28.0)).color(style::ACCENT)),
        );
        at_right(ui, |ui| {
            aside(ui);
            widgets::at_left(ui, |ui| widgets::caption(ui, name, detail));
        });
    });
    with_key(row, name, key.name(), None).clicked() || ui.input(|input| input.key_pressed(key))
}
