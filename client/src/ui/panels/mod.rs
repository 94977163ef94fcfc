//! The side panel, which shows one page at a time.

mod board;
mod census;
mod music;
mod patterns;
mod people;
mod preferences;
mod records;
mod share;

use egui::{Context, Margin, ScrollArea, Ui};

use super::pictures::Pictures;
use super::style;
use super::widgets::{self, Look, at_right};
use crate::app::{Action, App, Panel};

pub(super) use people::chat_line;

const WIDTH: f32 = 300.0;

pub(super) fn show(ctx: &Context, app: &mut App, pictures: &mut Pictures) {
    let Some(panel) = app.panel else { return };
    let frame = style::bar(0, 0).inner_margin(Margin { left: 14, right: 4, top: 8, bottom: 8 });
    egui::SidePanel::right("side").exact_width(WIDTH).resizable(false).frame(frame).show(ctx, |ui| {
        ui.horizontal(|ui| {
            ui.set_height(widgets::BUTTON);
            ui.heading(Action::Show(panel).label());
            let close = at_right(ui, |ui| widgets::tool(ui, egui_phosphor::regular::X, "", 0.0, Look::Plain));
            if widgets::with_key(close, "Close", &Action::Show(panel).key(), None).clicked() {
                app.panel = None;
            }
        });
        ui.push_id(panel as u8, |ui| match panel {
            Panel::Patterns => patterns::show(ui, app, pictures),
            Panel::People => people::show(ui, app),
            Panel::Share => scrolling(ui, |ui| share::show(ui, app)),
            Panel::Board => scrolling(ui, |ui| board::show(ui, app)),
            Panel::Music => scrolling(ui, |ui| music::show(ui, app)),
            Panel::Census => scrolling(ui, |ui| census::show(ui, app, pictures)),
            Panel::Records => scrolling(ui, |ui| records::show(ui, app, pictures)),
            Panel::Preferences => scrolling(ui, |ui| preferences::show(ui, app)),
        });
    });
}

/// The width of a page, which leaves room for the scroll bar.
const PAGE: f32 = WIDTH - 30.0;

fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(PAGE);
        contents(ui);
    });
}

/// Greys out what follows, and says why, if the board cannot be changed.
fn require_editing(ui: &mut Ui, app: &App) {
    if let Some(obstacle) = app.edit_obstacle() {
        widgets::note(ui, obstacle);
        ui.disable();
    }
}
