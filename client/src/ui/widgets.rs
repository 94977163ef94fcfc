//! The controls that every panel is made of.

use std::fmt::Display;
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::str::FromStr;

use egui::{
    Align, Align2, Color32, FontId, Frame, Layout, Margin, Response, RichText, Sense, TextEdit, Ui, Vec2,
    vec2,
};
use lifeboard_protocol::PlayerId;

use super::style::{self, ACCENT, CHOSEN, CONTROL, FAINT, HOVER, MUTED, PRIMARY, PROBLEM, TEXT, WELL};
use crate::app::{Action, App};
use crate::view::Palette;
use crate::words;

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
        ui.horizontal(|ui| (ui.label(label), keycap(ui, key)));
        obstacle.into_iter().for_each(|obstacle| note(ui, obstacle));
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

/// Gives a control an action: its tooltip, and its effect when clicked.
pub(super) fn wire(response: Response, app: &mut App, action: Action) -> Response {
    let response = with_key(response, action.label(), &action.key(), app.obstacle(action));
    if response.clicked() {
        app.perform(action);
    }
    response
}

fn is_chosen(app: &App, action: Action) -> bool {
    match action {
        Action::Use(tool) => app.tools.tool == tool && app.tools.stamp.is_none(),
        Action::Show(panel) => app.panel == Some(panel),
        Action::Timeline => app.shows_timeline,
        Action::Forecast => app.preferences.value.forecast,
        _ => false,
    }
}

pub(super) fn action_tool(ui: &mut Ui, app: &mut App, action: Action, icon: &str, label: &str) -> Response {
    let look = if is_chosen(app, action) { Look::Chosen } else { Look::Plain };
    wire(tool(ui, icon, label, 0.0, app.obstacle(action).map_or(look, |_| Look::Unavailable)), app, action)
}

pub(super) fn action_button(ui: &mut Ui, app: &mut App, action: Action) -> Response {
    wire(ui.add_enabled(app.obstacle(action).is_none(), egui::Button::new(action.label())), app, action)
}

pub(super) fn action_checkbox(ui: &mut Ui, app: &mut App, action: Action, mut is_on: bool) {
    wire(ui.checkbox(&mut is_on, action.label()), app, action);
}

pub(super) fn button(ui: &mut Ui, label: &str, tip: &str) -> bool {
    ui.button(label).on_hover_text(tip).clicked()
}

pub(super) fn primary(ui: &mut Ui, label: &str) -> Response {
    ui.add(egui::Button::new(RichText::new(label).color(Color32::WHITE)).fill(PRIMARY))
}

/// A row of choices, each a value, a label and a tooltip. Returns one that was newly picked.
pub(super) fn choice<T: PartialEq + Copy>(ui: &mut Ui, current: T, options: &[(T, &str, &str)]) -> Option<T> {
    let buttons = |ui: &mut Ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 8.0);
        let mut picked = None;
        for (value, label, tip) in options {
            let (ink, fill) = if *value == current { (Color32::WHITE, PRIMARY) } else { (TEXT, CONTROL) };
            let response = ui.add(egui::Button::new(RichText::new(*label).color(ink)).fill(fill));
            picked = picked.or(response.on_hover_text(*tip).clicked().then_some(*value));
        }
        picked.filter(|picked| *picked != current)
    };
    ui.horizontal(buttons).inner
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
        let picked = options
            .into_iter()
            .filter(|(value, label)| ui.selectable_label(value == current, label).clicked());
        picked.last().map(|(value, _)| value).filter(|value| value != current)
    };
    let combo =
        egui::ComboBox::from_id_salt(tip).selected_text(shown).width(150.0).truncate().show_ui(ui, list);
    combo.response.on_hover_text(tip);
    combo.inner.flatten()
}

pub(super) fn text_box<'t>(text: &'t mut String, hint: &str, width: f32) -> TextEdit<'t> {
    TextEdit::singleline(text)
        .hint_text(RichText::new(hint).color(FAINT))
        .desired_width(width)
        .margin(Margin::symmetric(7, 4))
}

pub(super) fn was_entered(response: &Response) -> bool {
    response.lost_focus() && response.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A typed value. It applies on Enter or on leaving the field, and a bad one gets a message under it.
pub(super) fn field<T>(
    ui: &mut Ui,
    tip: &str,
    current: impl Display,
    width: f32,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Option<T> {
    let id = egui::Id::new(("field", tip));
    // Typing is forgotten once its panel has closed, and bad typing once another control sets the value.
    let (pass, current) = (ui.ctx().cumulative_pass_nr(), current.to_string());
    let has_focus = ui.memory(|memory| memory.has_focus(id));
    ui.data_mut(|data| {
        let is_bad = data.get_temp::<String>(id).is_some_and(|typed| parse(typed.trim()).is_err());
        let last: Option<(u64, String)> = data.get_temp(id);
        if last.is_some_and(|(drawn, value)| drawn + 1 < pass || (is_bad && !has_focus && value != current)) {
            data.remove::<String>(id);
        }
        data.insert_temp(id, (pass, current.clone()));
    });
    let typed: Option<String> = ui.data(|data| data.get_temp(id));
    let mut text = typed.clone().unwrap_or(current);
    let response = ui.add(text_box(&mut text, "", width).id(id).char_limit(200)).on_hover_text(tip);
    if response.gained_focus() {
        select_all(ui, id, &text);
    }
    if response.changed() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    } else if typed.is_none() {
        return None;
    }
    let is_abandoned = response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape));
    match parse(text.trim()) {
        Err(cause) if !is_abandoned => {
            ui.painter().rect_stroke(
                response.rect + Margin::symmetric(7, 4),
                6,
                (1.0, PROBLEM),
                egui::StrokeKind::Inside,
            );
            ui.end_row();
            problem(ui, cause);
            None
        }
        _ if response.has_focus() => None,
        parsed => {
            ui.data_mut(|data| data.remove::<String>(id));
            parsed.ok().filter(|_| !is_abandoned)
        }
    }
}

/// Whether the [`field`] with this tooltip holds typing that has not applied.
pub(super) fn is_unsettled(ui: &Ui, tip: &str) -> bool {
    ui.data(|data| data.get_temp::<String>(egui::Id::new(("field", tip)))).is_some()
}

pub(super) fn select_all(ui: &Ui, id: egui::Id, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), id);
}

/// Reads a number in a range, or says what is wanted.
pub(super) fn within<T: FromStr + PartialOrd + Display>(
    range: RangeInclusive<T>,
) -> impl Fn(&str) -> Result<T, String> {
    move |text| {
        let kind = if "0.5".parse::<T>().is_ok() { "number" } else { "whole number" };
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("Type a {kind} from {} to {}.", range.start(), range.end()))
    }
}

/// Reads two whole numbers, as in `800x600`.
pub(super) fn pair(range: RangeInclusive<u32>) -> impl Fn(&str) -> Result<[u32; 2], String> {
    move |text| {
        let number = |text: &str| text.trim().parse().ok().filter(|number| range.contains(number));
        let both = text
            .split_once(['x', 'X', '×', ',', '*'])
            .and_then(|(one, other)| Some([number(one)?, number(other)?]));
        both.ok_or_else(|| format!("Type width x height, each from {} to {}.", range.start(), range.end()))
    }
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
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.add(egui::Label::new(strong(title)).truncate());
        note(ui, detail);
    });
}

/// Text to pass on, with a button that copies it.
pub(super) fn copyable(ui: &mut Ui, app: &mut App, text: &str) {
    let contents = |ui: &mut Ui| {
        if icon_button(ui, egui_phosphor::regular::COPY, "Copy") {
            app.copy_text(text.into(), "Copied.");
        }
        at_left(ui, |ui| ui.add(egui::Label::new(RichText::new(text).small()).truncate()));
    };
    let well = Frame::new().fill(WELL).corner_radius(7).inner_margin(Margin { left: 8, ..Margin::ZERO });
    well.show(ui, |ui| {
        ui.spacing_mut().interact_size.y = BUTTON;
        ui.horizontal(|ui| at_right(ui, contents));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_badly_typed_number_says_what_is_wanted() {
        for text in ["", "abc", "NaN", "inf", "-1", "1e9"] {
            assert_eq!(within(0.5..=256.0)(text), Err("Type a number from 0.5 to 256.".into()));
        }
        assert_eq!(within(5..=500)("7.5"), Err("Type a whole number from 5 to 500.".into()));
        assert_eq!(
            ["800 × 600", "800x0", "800"].map(|text| pair(1..=999)(text).ok()),
            [Some([800, 600]), None, None]
        );
    }
}
