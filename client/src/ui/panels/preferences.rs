//! The player's own settings. Each applies at once and is remembered.

use egui::{Rect, Sense, StrokeKind, Ui, Vec2, vec2};

use crate::app::{Action, App};
use crate::store::Preferences;
use crate::ui::GLIDER;
use crate::ui::style::{ACCENT, LINE, colour};
use crate::ui::widgets::{self, action_checkbox, field, pair, row, section, within};
use crate::view::palette::THEMES;
use crate::view::{Colours, Rgb};

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    section(ui, "Theme");
    let shown = Colours { live: app.palette.live, dead: app.palette.dead, wall: app.palette.wall };
    let chosen = &mut app.preferences.value.colours;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        for (name, colours) in THEMES {
            if theme_button(ui, colours, colours == shown).on_hover_text(name).clicked() {
                *chosen = Some(colours);
            }
        }
    });
    let mut follows = chosen.is_none();
    if ui.checkbox(&mut follows, "Use the board's theme").on_hover_text("Each preset suggests one").changed()
    {
        *chosen = (!follows).then_some(shown);
    }
    let mut edited = shown;
    sliders(ui, "Foreground", &mut edited.live);
    sliders(ui, "Background", &mut edited.dead);
    if edited != shown {
        *chosen = Some(edited);
    }

    section(ui, "Board");
    let size = (app.camera.scale() * 100.0).round() / 100.0;
    let tip = "Pixels a cell, now and whenever a board opens. Fitting the board (F) forgets it.";
    if let Some(size) = row(ui, "Cell size", |ui| field(ui, tip, size, 56.0, within(Preferences::CELL_SIZES)))
    {
        app.preferences.value.cell_size = Some(size);
        app.camera.set_scale(size, app.camera.middle());
    }
    let Preferences { grid, owner_colours, forecast, window_size: [width, height], frame_cap, .. } =
        app.preferences.value;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        action_checkbox(ui, app, Action::Grid, grid);
        action_checkbox(ui, app, Action::Colours, owner_colours);
        action_checkbox(ui, app, Action::Forecast, forecast);
    });

    section(ui, "Window");
    let size = format!("{width} x {height}");
    if let Some(size) = row(ui, "Size", |ui| {
        field(ui, "The window's width x height", size, 96.0, pair(Preferences::WINDOW_SIDES))
    }) {
        (app.preferences.value.window_size, app.wants_resize) = (size, true);
    }
    let tip = "The most frames drawn in a second. It does not slow the board.";
    if let Some(cap) =
        row(ui, "Frame cap", |ui| field(ui, tip, frame_cap, 56.0, within(Preferences::FRAME_CAPS)))
    {
        app.preferences.value.frame_cap = cap;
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
