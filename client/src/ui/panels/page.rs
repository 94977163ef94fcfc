//! What the side panel's pages share.

use egui::Ui;
use lifeboard_protocol::Role;

use crate::ui::widgets::scroll_area;

pub(super) const PANEL_WIDTH: f32 = 300.0;
/// It leaves room for the scroll bar.
pub(super) const PAGE_WIDTH: f32 = PANEL_WIDTH - 30.0;

pub(super) const ROLES: [(Role, &str, &str); 4] = [
    (Role::Viewer, "Viewer", "Watches and chats"),
    (Role::Painter, "Painter", "Draws, and nothing more"),
    (Role::Editor, "Editor", "Draws, and runs the board"),
    (Role::Host, "Host", "Also invites and removes players"),
];

pub(super) fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    scroll_area().auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(PAGE_WIDTH);
        contents(ui);
    });
}
