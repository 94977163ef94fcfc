//! The controls that every panel is made of.

use std::hash::Hash;

use egui::style::Widgets;
use egui::{
    Align, Align2, Color32, FontId, Frame, Layout, PopupCloseBehavior, Response, RichText, Sense, Ui, Vec2,
    vec2,
};
use lifeboard_protocol::PlayerId;

use super::style::{self, ACCENT, CHOSEN, CONTROL, FAINT, HOVER, LINE, MUTED, PRIMARY, PROBLEM, TEXT};
use crate::text::words;
use crate::view::Palette;

pub(super) const BUTTON: f32 = 32.0;

pub(super) fn muted(text: impl Into<String>) -> RichText {
    RichText::new(text).color(MUTED)
}

pub(super) fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(style::bold(13.5))
}

/// Small print that wraps.
pub(super) fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(muted(text).small()).wrap());
}

pub(super) fn problem(ui: &mut Ui, text: impl ToString) {
    ui.add(egui::Label::new(RichText::new(words::capitalised(text)).color(PROBLEM).small()).wrap());
}

pub(super) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(
        RichText::new(title.to_uppercase()).font(style::bold(10.5)).color(MUTED).extra_letter_spacing(0.8),
    );
}

/// A label, and its controls in a column of their own.
pub(super) fn row<T>(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui) -> T) -> T {
    let with_label = |ui: &mut Ui| {
        let (place, _) = ui.allocate_exact_size(vec2(76.0, ui.spacing().interact_size.y), Sense::hover());
        ui.painter().text(place.left_center(), Align2::LEFT_CENTER, label, FontId::proportional(13.5), MUTED);
        ui.horizontal_wrapped(controls).inner
    };
    ui.horizontal(with_label).inner
}

/// Lays out from the right edge.
pub(super) fn at_right<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

/// Inside [`at_right`], fills what is left from the left edge.
pub(super) fn at_left<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(Layout::left_to_right(Align::Center), contents).inner
}

pub(super) fn keycap(ui: &mut Ui, key: &str) {
    let text = ui.painter().layout_no_wrap(key.into(), FontId::proportional(11.5), TEXT);
    let (place, _) = ui.allocate_exact_size(vec2((text.size().x + 12.0).max(20.0), 19.0), Sense::hover());
    ui.painter().rect_filled(place, 4, HOVER);
    ui.painter().galley(place.center() - text.size() / 2.0, text, TEXT);
}

/// Adds a tooltip that names a key.
pub(super) fn with_key(response: Response, label: &str, key: &str, obstacle: Option<&str>) -> Response {
    let tip = |ui: &mut Ui| {
        ui.spacing_mut().interact_size.y = 18.0;
        ui.horizontal(|ui| {
            ui.label(label);
            keycap(ui, key);
        });
        if let Some(obstacle) = obstacle {
            note(ui, obstacle);
        }
    };
    response.on_hover_ui(tip).on_disabled_hover_ui(tip)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    Plain,
    Chosen,
    Primary,
    Unavailable,
}

/// A toolbar button: an icon, with a label if that is not empty.
pub(super) fn tool(ui: &mut Ui, icon: &str, label: &str, min_width: f32, look: Look) -> Response {
    let ink = match look {
        Look::Plain => TEXT,
        Look::Chosen => ACCENT,
        Look::Primary => Color32::WHITE,
        Look::Unavailable => FAINT,
    };
    let text = ui.painter().layout_no_wrap(label.into(), FontId::proportional(13.5), ink);
    let content = if label.is_empty() { 18.0 } else { 24.0 + text.size().x };
    let width = (content + if label.is_empty() { BUTTON - 18.0 } else { 20.0 }).max(min_width);
    let (place, response) = ui.allocate_exact_size(vec2(width, BUTTON), Sense::click());
    let lit = response.hovered() || response.has_focus();
    let fill = match look {
        Look::Primary if lit => PRIMARY.lerp_to_gamma(Color32::WHITE, 0.12),
        Look::Primary => PRIMARY,
        Look::Chosen => CHOSEN,
        Look::Plain if lit => HOVER,
        _ => Color32::TRANSPARENT,
    };
    ui.painter().rect_filled(place, 7, fill);
    let left = place.center() - vec2(content / 2.0, 0.0);
    ui.painter().text(left + vec2(9.0, 0.0), Align2::CENTER_CENTER, icon, style::icons(18.0), ink);
    ui.painter().galley(left + vec2(24.0, -text.size().y / 2.0), text, ink);
    response
}

pub(super) fn icon_button(ui: &mut Ui, icon: &str, tip: &str) -> bool {
    tool(ui, icon, "", 0.0, Look::Plain).on_hover_text(tip).clicked()
}

pub(super) fn button(ui: &mut Ui, label: &str, tip: &str) -> bool {
    ui.button(label).on_hover_text(tip).clicked()
}

/// egui's own would be as round as a button, with no outline: a dot, to anyone who has not ticked it.
pub(super) fn checkbox(ui: &mut Ui, is_on: &mut bool, label: impl Into<egui::WidgetText>) -> Response {
    let usual = ui.visuals().widgets.clone();
    let Widgets { inactive, hovered, active, .. } = &mut ui.visuals_mut().widgets;
    for (look, outline) in [(inactive, MUTED), (hovered, TEXT), (active, TEXT)] {
        (look.corner_radius, look.bg_fill) = (2.into(), if *is_on { PRIMARY } else { style::WELL });
        look.bg_stroke = (1.0, outline).into();
    }
    let response = ui.checkbox(is_on, label);
    ui.visuals_mut().widgets = usual;
    response
}

/// It takes this height whatever is in it, so that nothing below it moves.
pub(super) fn fixed(ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui)) {
    let (place, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(place)));
}

pub(super) fn primary(ui: &mut Ui, label: &str) -> Response {
    ui.add(egui::Button::new(RichText::new(label).color(Color32::WHITE)).fill(PRIMARY))
}

/// A row of choices, each a value, a label and a tooltip. Returns one that was newly picked.
pub(super) fn choice<T: PartialEq + Copy>(ui: &mut Ui, current: T, options: &[(T, &str, &str)]) -> Option<T> {
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 8.0;
        let mut picked = None;
        for (value, label, tip) in options {
            let (ink, fill) = if *value == current { (Color32::WHITE, PRIMARY) } else { (TEXT, CONTROL) };
            let response = ui.add(egui::Button::new(RichText::new(*label).color(ink)).fill(fill));
            if response.on_hover_text(*tip).clicked() {
                picked = Some(*value);
            }
        }
        picked.filter(|picked| *picked != current)
    };
    ui.horizontal(buttons).inner
}

/// It does not scroll by dragging: egui would take the move just before a press for a drag, and leave what was pressed.
pub(super) fn scroll_area() -> egui::ScrollArea {
    egui::ScrollArea::vertical().drag_to_scroll(false)
}

/// A drop-down list. Returns a value that was newly picked.
pub(super) fn pick<T: PartialEq>(
    ui: &mut Ui,
    tip: &str,
    shown: &str,
    current: &T,
    options: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    let list = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let mut picked = None;
        for (value, label) in options {
            if ui.selectable_label(value == *current, label).clicked() {
                picked = Some(value);
            }
        }
        picked.filter(|value| value != current)
    };
    let combo =
        egui::ComboBox::from_id_salt(tip).selected_text(shown).width(150.0).truncate().show_ui(ui, list);
    combo.response.on_hover_text(tip);
    combo.inner.flatten()
}

/// Text that belongs to a panel but to nothing in the app, such as a search.
pub(super) fn remembered<T: Clone + Default + Send + Sync + 'static, R>(
    ui: &mut Ui,
    name: impl Hash,
    edit: impl FnOnce(&mut Ui, &mut T) -> R,
) -> R {
    let id = egui::Id::new(("remembered", name));
    let mut value = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let result = edit(ui, &mut value);
    ui.data_mut(|data| data.insert_temp(id, value));
    result
}

/// A player's colour, on the board's background, as it is seen there.
pub(super) fn swatch(ui: &mut Ui, palette: &Palette, player: PlayerId) {
    let (place, _) = ui.allocate_exact_size(Vec2::splat(16.0), Sense::hover());
    ui.painter().circle(
        place.center(),
        6.5,
        style::colour(palette.of(player)),
        (1.0, style::colour(palette.dead)),
    );
}

/// An entry of a list that can be clicked as a whole. Buttons inside it still work.
pub(super) fn tile(ui: &mut Ui, is_chosen: bool, contents: impl FnOnce(&mut Ui)) -> Response {
    let inside = |ui: &mut Ui| {
        let lit = ui.response().hovered() || ui.response().has_focus();
        let fill = if is_chosen {
            CHOSEN
        } else if lit {
            CONTROL
        } else {
            Color32::TRANSPARENT
        };
        Frame::new().fill(fill).corner_radius(8).inner_margin(6).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.horizontal(contents);
        });
    };
    ui.scope_builder(egui::UiBuilder::new().sense(Sense::click()), inside).response
}

/// A title over a line of small print, both cut short if need be.
pub(super) fn caption(ui: &mut Ui, title: &str, detail: &str) {
    styled_caption(ui, strong(title), detail);
}

pub(super) fn styled_caption(ui: &mut Ui, title: impl Into<egui::WidgetText>, detail: &str) {
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.add(egui::Label::new(title).truncate());
        note(ui, detail);
    });
}

pub(super) fn divider(ui: &mut Ui, size: Vec2) {
    let (place, _) = ui.allocate_exact_size(size, Sense::hover());
    let half = if size.x < size.y { vec2(0.0, 10.0) } else { vec2(10.0, 0.0) };
    ui.painter().line_segment([place.center() - half, place.center() + half], (1.0, LINE));
}

/// Opens under `opener` when that is clicked.
pub(super) fn popup(
    ui: &Ui,
    name: impl Hash,
    opener: &Response,
    width: f32,
    closes: PopupCloseBehavior,
    contents: impl FnOnce(&mut Ui),
) {
    let id = egui::Id::new(("popup", name));
    if opener.clicked() {
        ui.memory_mut(|memory| memory.toggle_popup(id));
    }
    egui::popup_below_widget(ui, id, opener, closes, |ui| {
        ui.set_width(width);
        contents(ui);
    });
}
