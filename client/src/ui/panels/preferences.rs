//! The player's own settings. Each applies at once and is remembered.

use egui::{Rect, Sense, StrokeKind, Ui, Vec2, vec2};

use crate::action::{CameraAction, ProfileAction};
use crate::shortcut::Shortcut;
use crate::store::{Preference, Preferences};
use crate::ui::controls::Controls;
use crate::ui::fields::{field, pair, within};
use crate::ui::style::{ACCENT, GLIDER, LINE, colour};
use crate::ui::widgets::{self, checkbox, row, section};
use crate::view::palette::THEMES;
use crate::view::{Colours, Rgb};

/// `shown` and `scale` are the board's colours and its pixels a cell, as they are now.
pub(super) fn show(
    ui: &mut Ui,
    preferences: &Preferences,
    shown: Colours,
    scale: f64,
    controls: &mut Controls,
) {
    section(ui, "Theme");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        for (name, colours) in THEMES {
            if theme_button(ui, colours, colours == shown).on_hover_text(name).clicked() {
                controls.push(Preference::Colours(Some(colours)));
            }
        }
    });
    let mut follows = preferences.colours.is_none();
    if checkbox(ui, &mut follows, "Use the board's theme").on_hover_text("Each preset suggests one").changed()
    {
        controls.push(Preference::Colours((!follows).then_some(shown)));
    }
    let mut edited = shown;
    sliders(ui, "Foreground", &mut edited.live);
    sliders(ui, "Background", &mut edited.dead);
    if edited != shown {
        controls.push(Preference::Colours(Some(edited)));
    }

    section(ui, "Board");
    let size = (scale * 100.0).round() / 100.0;
    let tip = "Pixels a cell, now and whenever a board opens. Fitting (F) forgets it.";
    if let Some(size) = row(ui, "Cell size", |ui| field(ui, tip, size, 56.0, within(Preferences::CELL_SIZES)))
    {
        controls.push(Preference::CellSize(Some(size)));
        controls.push(CameraAction::SetScale(size));
    }
    let Preferences { grid, owner_colours, forecast, window_size: [width, height], frame_cap, .. } =
        *preferences;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        controls.checkbox(ui, Shortcut::Grid, grid);
        controls.checkbox(ui, Shortcut::Colours, owner_colours);
        controls.checkbox(ui, Shortcut::Forecast, forecast);
    });

    section(ui, "Window");
    let size = format!("{width} x {height}");
    if let Some(size) = row(ui, "Size", |ui| {
        field(ui, "The window's width x height", size, 96.0, pair(Preferences::WINDOW_SIDES))
    }) {
        controls.push(ProfileAction::ResizeWindow(size));
    }
    let tip = "The most frames drawn in a second. It does not slow the board.";
    if let Some(cap) =
        row(ui, "Frame cap", |ui| field(ui, tip, frame_cap, 56.0, within(Preferences::FRAME_CAPS)))
    {
        controls.push(Preference::FrameCap(cap));
    }
}

fn theme_button(ui: &mut Ui, colours: Colours, is_chosen: bool) -> egui::Response {
    let (place, response) = ui.allocate_exact_size(Vec2::splat(39.0), Sense::click());
    let border = if is_chosen || response.hovered() { (2.0, ACCENT) } else { (1.0, LINE) };
    ui.painter().rect(place, 7, colour(colours.dead), border, StrokeKind::Inside);
    for (column, row) in GLIDER {
        let corner = place.min + vec2(9.0 + 7.0 * column as f32, 9.0 + 7.0 * row as f32);
        ui.painter().rect_filled(Rect::from_min_size(corner, Vec2::splat(6.0)), 0, colour(colours.live));
    }
    response
}

fn sliders(ui: &mut Ui, title: &str, rgb: &mut Rgb) {
    section(ui, title);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (name, level) in ["Red", "Green", "Blue"].into_iter().zip(rgb) {
            let tip = format!("{name} in the {}, from 0 to 255", title.to_lowercase());
            widgets::row(ui, name, |ui| {
                ui.add(egui::Slider::new(level, 0..=255).show_value(false)).on_hover_text(&tip);
                *level = field(ui, &tip, *level, 28.0, within(0..=255)).unwrap_or(*level);
            });
        }
    });
}
