//! The buttons for the selection, or for the stamp in hand.

use egui::Ui;
use egui_phosphor::regular as icon;

use crate::shortcut::Shortcut;
use crate::tools::{Tools, Turn};
use crate::ui::controls::Controls;
use crate::ui::widgets::{self, muted};
use crate::words;

pub(super) fn show(ui: &mut Ui, tools: &Tools, controls: &mut Controls) {
    const TURNS: [(Shortcut, &str); 4] = [
        (Shortcut::Turn(Turn::Anticlockwise), icon::ARROW_COUNTER_CLOCKWISE),
        (Shortcut::Turn(Turn::Clockwise), icon::ARROW_CLOCKWISE),
        (Shortcut::Turn(Turn::LeftRight), icon::FLIP_HORIZONTAL),
        (Shortcut::Turn(Turn::TopBottom), icon::FLIP_VERTICAL),
    ];
    const FOR_SELECTION: [(Shortcut, &str); 6] = [
        (Shortcut::Cut, icon::SCISSORS),
        (Shortcut::Copy, icon::COPY),
        (Shortcut::Delete, icon::TRASH),
        (Shortcut::Fill, icon::DICE_FIVE),
        (Shortcut::Identify, icon::MICROSCOPE),
        (Shortcut::Track, icon::CROSSHAIR),
    ];
    let (title, tip, extras): (_, _, &[_]) = match (&tools.stamp, tools.selection) {
        (Some(stamp), _) => (
            stamp.name.chars().take(24).collect(),
            "Click to put it down. Shift+click keeps it in hand.",
            &[(Shortcut::Forecast, icon::BINOCULARS)],
        ),
        (None, area) => {
            let area = area.unwrap_or_default();
            let [width, height] = [area.w, area.h].map(|side| words::number(side.unsigned_abs()));
            (
                format!("{width} × {height}"),
                "With the Select tool, drag inside it to move it.",
                &FOR_SELECTION,
            )
        }
    };
    ui.horizontal(|ui| {
        ui.set_min_height(widgets::BUTTON);
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.add_space(8.0);
        ui.label(muted(title)).on_hover_text(tip);
        ui.add_space(6.0);
        let lock = controls.is_available(Shortcut::Lock).then_some((Shortcut::Lock, icon::LOCK_SIMPLE));
        for (shortcut, symbol) in TURNS
            .iter()
            .chain(extras)
            .chain(&lock)
            .chain(&[(Shortcut::KeepStamp, icon::STAR), (Shortcut::Cancel, icon::X)])
        {
            controls.tool(ui, *shortcut, symbol, "");
        }
    });
}
