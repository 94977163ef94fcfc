//! The buttons for the selection.

use egui::Ui;
use egui_phosphor::regular as icon;
use lifeboard_engine::Rect;

use crate::shortcut::Shortcut;
use crate::text::words;
use crate::tools::{Tool, Turn};
use crate::ui::controls::Controls;
use crate::ui::widgets::{self, muted};

pub(super) const OTHER_TURNS: &[Shortcut] =
    &[Shortcut::Turn(Turn::Anticlockwise), Shortcut::Turn(Turn::LeftRight), Shortcut::Turn(Turn::TopBottom)];

pub(super) fn show(ui: &mut Ui, area: Rect, controls: &mut Controls) {
    let [width, height] = [area.w, area.h].map(|side| words::short_number(side.unsigned_abs()));
    let tip = format!(
        "{} × {} cells, from {}, {}. With the Select tool, drag it or press an arrow to lift it.",
        area.w, area.h, area.x, area.y
    );
    ui.spacing_mut().item_spacing = egui::Vec2::splat(1.0);
    ui.horizontal(|ui| {
        ui.set_min_height(widgets::BUTTON);
        ui.add_space(8.0);
        ui.label(muted(format!("{width} × {height}"))).on_hover_text(tip);
        ui.add_space(4.0);
        controls.tool(ui, Shortcut::Copy, icon::COPY, "Copy");
        controls.tool(ui, Shortcut::Turn(Turn::Clockwise), icon::ARROW_CLOCKWISE, "Rotate");
        controls.tool(ui, Shortcut::Delete, icon::TRASH, "Delete");
        let lock = Vec::from_iter(controls.is_available(Shortcut::Lock).then_some(Shortcut::Lock));
        let groups = [
            &[Shortcut::Cut, Shortcut::Fill, Shortcut::KeepStamp][..],
            OTHER_TURNS,
            &[Shortcut::Identify, Shortcut::Track, Shortcut::Use(Tool::Ruler)],
            &lock,
        ];
        controls.more(ui, &groups);
        controls.tool(ui, Shortcut::Cancel, icon::X, "");
    });
}
