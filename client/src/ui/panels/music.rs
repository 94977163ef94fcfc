//! The sequencer: shared settings, and this player's own volume.

use egui::{RichText, Ui};
use lifeboard_engine::Rect;
use lifeboard_protocol::Scale;
use lifeboard_protocol::command::{Configure, MAX_SEQUENCER};

use crate::app::{Action, App, ExportKind};
use crate::convert::to_area;
use crate::sound::MAX_SPEED;
use crate::ui::style::WARNING;
use crate::ui::widgets::{action_checkbox, button, note, pick, primary, row, section};
use crate::words;

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    note(ui, "Each generation the playhead moves one column, and plays the rows whose cell there is alive.");
    let settings = app.session.settings.clone();
    if settings.sequencer.is_some() {
        if settings.speed.per_second() > MAX_SPEED {
            ui.label(
                RichText::new(format!("Above {MAX_SPEED} generations a second, the music is silent."))
                    .color(WARNING),
            );
        }
        section(ui, "For you");
        let slider = egui::Slider::new(&mut app.preferences.value.volume, 0.0..=1.0).show_value(false);
        row(ui, "Volume", |ui| ui.add(slider).on_hover_text("Your own volume"));
        row(ui, "", |ui| action_checkbox(ui, app, Action::Mute, app.preferences.value.muted));
        if row(ui, "", |ui| button(ui, "Save the tune…", "As a WAV or MIDI file")) {
            app.offer_export(ExportKind::Wav);
        }
    }

    section(ui, "For everyone");
    super::require_editing(ui, app);
    let Some(area) = settings.sequencer else {
        let tip = "Play the selection, or else the middle of the view";
        if primary(ui, "Turn the music on").on_hover_text(tip).clicked() {
            let (x, y) = app.camera.cell_at(app.camera.middle());
            play(app, app.tools.selection.unwrap_or(Rect::new((x - 16).max(0), (y - 8).max(0), 32, 16)));
        }
        return;
    };
    let name = |scale: Scale| words::capitalised(scale).replace('_', " ");
    let scales = Scale::ALL.iter().map(|scale| (*scale, name(*scale)));
    if let Some(scale) = row(ui, "Scale", |ui| {
        pick(ui, "The notes that the rows play", &name(settings.scale), &settings.scale, scales)
    }) {
        app.configure(Configure::new().scale(scale));
    }
    row(ui, "Area", |ui| ui.label(format!("{}×{} at {}, {}", area.w, area.h, area.x, area.y)));
    ui.horizontal(|ui| {
        let selection = app.tools.selection;
        let use_it = ui.add_enabled(selection.is_some(), egui::Button::new("Play the selection"));
        if use_it
            .on_hover_text("Move the sequencer there")
            .on_disabled_hover_text("Select something first (S).")
            .clicked()
        {
            selection.into_iter().for_each(|area| play(app, area));
        }
        if button(ui, "Turn off", "Remove the sequencer from the board") {
            app.configure(Configure::new().sequencer(None));
        }
    });
}

fn play(app: &mut App, area: Rect) {
    let area = Rect { w: area.w.min(MAX_SEQUENCER.0), h: area.h.min(MAX_SEQUENCER.1), ..area };
    app.configure(Configure::new().sequencer(Some(to_area(area.intersection(app.shape().rect())))));
    app.tools.selection = None;
}
