//! The sequencer: shared settings, and this player's own volume.

use egui::{RichText, Ui};
use lifeboard_engine::Rect;
use lifeboard_protocol::command::{Configure, MAX_SEQUENCER};
use lifeboard_protocol::convert::{area_of, editing_space};
use lifeboard_protocol::music::MAX_SPEED;
use lifeboard_protocol::{Scale, Settings};

use crate::action::{BoardAction, CameraAction, FileAction, ToolAction};
use crate::files::ExportKind;
use crate::shortcut::Shortcut;
use crate::state::Editor;
use crate::store::{Preference, Preferences};
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::style::WARNING;
use crate::ui::widgets::{button, note, pick, primary, row, section};

pub(super) fn show(
    ui: &mut Ui,
    settings: &Settings,
    preferences: &Preferences,
    editor: &Editor,
    controls: &mut Controls,
) {
    note(ui, "Each generation the playhead moves one column, and plays the rows whose cell there is alive.");
    if settings.sequencer.is_some() {
        if settings.speed.per_second() > MAX_SPEED {
            ui.label(
                RichText::new(format!("Above {MAX_SPEED} generations a second, the music is silent."))
                    .color(WARNING),
            );
        }
        section(ui, "For you");
        let mut volume = preferences.volume;
        let slider = egui::Slider::new(&mut volume, 0.0..=1.0).show_value(false);
        if row(ui, "Volume", |ui| ui.add(slider).on_hover_text("Your own volume")).changed() {
            controls.push(Preference::Volume(volume));
        }
        row(ui, "", |ui| controls.checkbox(ui, Shortcut::Mute, preferences.muted));
        if row(ui, "", |ui| button(ui, "Save the tune…", "As a WAV or MIDI file")) {
            controls.push(FileAction::OfferExport(ExportKind::Wav));
        }
    }

    section(ui, "For everyone");
    controls.require_editing(ui);
    let (selection, camera) = (editor.tools.selection, editor.camera());
    let board = editing_space(settings).home();
    let Some(area) = settings.sequencer else {
        let tip = "Play the selection, or else the middle of the view";
        if primary(ui, "Turn the music on").on_hover_text(tip).clicked() {
            let (x, y) = camera.cell_at(camera.middle());
            let middle =
                Rect::new((x - 16).min(board.w - 32).max(0), (y - 8).min(board.h - 16).max(0), 32, 16);
            play(selection.unwrap_or(middle), board, controls);
            if selection.is_none() && middle.intersection(camera.visible()).is_empty() {
                controls.push(CameraAction::FitBoard);
            }
        }
        return;
    };
    let name = |scale: Scale| words::capitalised(scale).replace('_', " ");
    let scales = Scale::ALL.iter().map(|scale| (*scale, name(*scale)));
    if let Some(scale) = row(ui, "Scale", |ui| {
        pick(ui, "The notes that the rows play", &name(settings.scale), &settings.scale, scales)
    }) {
        controls.push(BoardAction::configure(Configure::new().scale(scale)));
    }
    row(ui, "Area", |ui| ui.label(format!("{}×{} at {}, {}", area.w, area.h, area.x, area.y)));
    ui.horizontal(|ui| {
        let use_it = ui.add_enabled(selection.is_some(), egui::Button::new("Play the selection"));
        if use_it
            .on_hover_text("Move the sequencer there")
            .on_disabled_hover_text("Select something first (S).")
            .clicked()
            && let Some(area) = selection
        {
            play(area, board, controls);
        }
        if button(ui, "Turn off", "Remove the sequencer from the board") {
            controls.push(BoardAction::configure(Configure::new().sequencer(None)));
        }
    });
}

fn play(area: Rect, board: Rect, controls: &mut Controls) {
    let area = Rect { w: area.w.min(MAX_SEQUENCER.0), h: area.h.min(MAX_SEQUENCER.1), ..area };
    if area.intersection(board).is_empty() {
        return controls.warning("On a plane, music plays only inside the dotted home area.");
    }
    let sequencer = area_of(area.intersection(board));
    controls.push(BoardAction::configure(Configure::new().sequencer(Some(sequencer))));
    controls.push(ToolAction::Select(None));
}
