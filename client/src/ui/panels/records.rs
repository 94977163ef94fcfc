//! The board's longest runs.

use egui::Ui;
use lifeboard_engine::pattern;
use lifeboard_protocol::command::Retry;
use lifeboard_protocol::reply::Record;
use lifeboard_protocol::{Command, Settings};

use crate::action::{BoardAction, Dialog};
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::pictures::Pictures;
use crate::ui::widgets::{self, note};

const MAX_RECORD_TILES: usize = 1 << 15;

pub(super) fn show(
    ui: &mut Ui,
    settings: &Settings,
    records: &[Record],
    is_host: bool,
    pictures: &mut Pictures,
    controls: &mut Controls,
) {
    let board = if settings.is_plane() {
        "the plane".into()
    } else {
        format!("{} ({})", words::board_size(settings), words::edges(settings.edges))
    };
    note(ui, format!("For {} on {board}.", settings.rule));
    if settings.is_endless() && !settings.is_plane() {
        note(
            ui,
            "Here a run ends only when the whole board repeats, so one that sends a spaceship away never does.",
        );
    }
    if records.is_empty() {
        ui.label("No run has ended yet. Draw something, start it, and see how long it lasts.");
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    let (random, drawn): (Vec<_>, Vec<_>) = records.iter().partition(|record| record.random == Some(true));
    for (rank, record) in (1..).zip(drawn).chain((1..).zip(random)) {
        if rank == 1 && record.random == Some(true) {
            widgets::section(ui, "Random fills");
        }
        let row = widgets::tile(ui, false, |ui| {
            let text = record.pattern.as_deref().unwrap_or_default();
            let cells = || {
                pattern::read(text.as_bytes(), MAX_RECORD_TILES)
                    .map(|pattern| pattern.cells)
                    .unwrap_or_default()
            };
            pictures.preview(ui, text, 52.0, cells);
            let (cells, outcome) =
                (words::count(record.cells, "cell"), words::outcome(record.outcome, record.period, settings));
            let title = format!("{rank}.  {}", words::count(record.lifespan, "generation"));
            widgets::caption(ui, &title, &format!("{}, from {cells}\n{outcome}", record.name));
        });
        if row.on_hover_text("Put its starting pattern on the board").clicked() {
            let command = Command::Retry(Retry::new().record(record.id));
            controls.push(BoardAction::SendForEveryone {
                question: "Load that run's drawing?".into(),
                verb: "Load",
                command,
            });
        }
    }
    ui.add_space(8.0);
    if is_host && !records.is_empty() && widgets::button(ui, "Clear the records…", "Of every rule and size")
    {
        let (detail, clear) =
            ("They go for good, for every rule and size.", BoardAction::Send(Command::ClearRecords));
        controls.push(Dialog::confirm("Clear the longest runs?", detail, "Clear", clear));
    }
}
