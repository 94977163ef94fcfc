//! The buttons for the selection.

use egui::Ui;
use egui_phosphor::regular as icon;
use lifeboard_engine::Rect;

use crate::shortcut::Shortcut;
use crate::tools::Turn;
use crate::ui::controls::Controls;
use crate::ui::widgets::{self, muted};
use crate::words;

pub(super) const TURNS: [(Shortcut, &str); 4] = [
    (Shortcut::Turn(Turn::Anticlockwise), icon::ARROW_COUNTER_CLOCKWISE),
    (Shortcut::Turn(Turn::Clockwise), icon::ARROW_CLOCKWISE),
    (Shortcut::Turn(Turn::LeftRight), icon::FLIP_HORIZONTAL),
    (Shortcut::Turn(Turn::TopBottom), icon::FLIP_VERTICAL),
];

pub(super) fn show(ui: &mut Ui, area: Rect, controls: &mut Controls) {
    const EDITS: [(Shortcut, &str); 6] = [
        (Shortcut::Cut, icon::SCISSORS),
        (Shortcut::Copy, icon::COPY),
        (Shortcut::Delete, icon::TRASH),
        (Shortcut::Fill, icon::DICE_FIVE),
        (Shortcut::Identify, icon::MICROSCOPE),
        (Shortcut::Track, icon::CROSSHAIR),
    ];
    let [width, height] = [area.w, area.h].map(|side| words::number(side.unsigned_abs()));
    ui.horizontal(|ui| {
        ui.set_min_height(widgets::BUTTON);
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.add_space(8.0);
        let tip = format!(
            "Its corner is at {}, {}. With the Select tool, drag it or press an arrow to lift it.",
            area.x, area.y
        );
        ui.label(muted(format!("{width} × {height}"))).on_hover_text(tip);
        ui.add_space(6.0);
        let lock = controls.is_available(Shortcut::Lock).then_some((Shortcut::Lock, icon::LOCK_SIMPLE));
        for (shortcut, symbol) in TURNS
            .iter()
            .chain(&EDITS)
            .chain(&lock)
            .chain(&[(Shortcut::KeepStamp, icon::STAR), (Shortcut::Cancel, icon::X)])
        {
            controls.tool(ui, *shortcut, symbol, "");
        }
    });
}
