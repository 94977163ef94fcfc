//! The board's longest runs.

use egui::Ui;
use lifeboard_engine::pattern;
use lifeboard_protocol::Command;
use lifeboard_protocol::command::Retry;

use crate::app::App;
use crate::ui::pictures::Pictures;
use crate::ui::widgets::{self, note};
use crate::words;

const MAX_RECORD_TILES: usize = 1 << 15;

pub(super) fn show(ui: &mut Ui, app: &mut App, pictures: &mut Pictures) {
    let settings = &app.session.settings;
    note(
        ui,
        format!(
            "For {} on {}×{}, with {} edges.",
            settings.rule, settings.width, settings.height, settings.edges
        ),
    );
    if app.session.records.is_empty() {
        ui.label("No run has ended yet. Draw something, start it, and see how long it lasts.");
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    let mut picked = None;
    for (rank, record) in (1..).zip(&app.session.records) {
        let row = widgets::tile(ui, false, |ui| {
            let text = record.pattern.as_deref().unwrap_or_default();
            let cells = || {
                pattern::read(text.as_bytes(), MAX_RECORD_TILES)
                    .map(|pattern| pattern.cells)
                    .unwrap_or_default()
            };
            pictures.preview(ui, text, 52.0, cells);
            let (cells, outcome) = (words::count(record.cells, "cell"), words::outcome(record.outcome));
            let title = format!("{rank}.  {}", words::count(record.lifespan, "generation"));
            widgets::caption(ui, &title, &format!("{}, from {cells}\n{outcome}", record.name));
        });
        if row.on_hover_text("Put its starting pattern on the board").clicked() {
            picked = Some(record.id);
        }
    }
    if let Some(record) = picked {
        app.send_for_everyone(
            "Load that run's drawing?",
            "Load",
            Command::Retry(Retry::new().record(record)),
        );
    }
}
