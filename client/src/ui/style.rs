//! The look of the panels. They stay dark and quiet under every theme, so that the board stands out.

use std::sync::LazyLock;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Frame, Margin,
    Shadow, Stroke, TextStyle, Visuals, vec2,
};
use lifeboard_protocol::{PlayerId, Theme};

use crate::view::{Colours, Palette, Rgb};

pub(super) const BAR: Color32 = Color32::from_rgb(0x1b, 0x1f, 0x2b);
pub(super) const CARD: Color32 = Color32::from_rgb(0x22, 0x27, 0x36);
pub(super) const WELL: Color32 = Color32::from_rgb(0x11, 0x14, 0x1d);
pub(super) const CONTROL: Color32 = Color32::from_rgb(0x2f, 0x36, 0x49);
pub(super) const HOVER: Color32 = Color32::from_rgb(0x3b, 0x44, 0x5c);
pub(super) const LINE: Color32 = Color32::from_rgb(0x33, 0x3a, 0x4e);
pub(super) const TEXT: Color32 = Color32::from_rgb(0xe2, 0xe7, 0xf1);
pub(super) const MUTED: Color32 = Color32::from_rgb(0x9c, 0xa6, 0xbb);
pub(super) const FAINT: Color32 = Color32::from_rgb(0x5a, 0x63, 0x78);
pub(super) const ACCENT: Color32 = Color32::from_rgb(0x6c, 0xbd, 0xff);
pub(super) const CHOSEN: Color32 = Color32::from_rgb(0x23, 0x4a, 0x74);
pub(super) const PRIMARY: Color32 = Color32::from_rgb(0x25, 0x72, 0xcc);
pub(super) const GOOD: Color32 = Color32::from_rgb(0x4a, 0xd9, 0x9a);
pub(super) const WARNING: Color32 = Color32::from_rgb(0xff, 0xc2, 0x4d);
pub(super) const PROBLEM: Color32 = Color32::from_rgb(0xff, 0x80, 0x80);

/// The app's emblem, as columns and rows.
pub(crate) const GLIDER: [(usize, usize); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

pub(super) fn colour([r, g, b]: Rgb) -> Color32 {
    Color32::from_rgb(r, g, b)
}

/// A player's colour as it reads on the panels.
pub(super) fn player(id: PlayerId) -> Color32 {
    static ON_DARK: LazyLock<Palette> = LazyLock::new(|| {
        let [red, green, blue, _] = BAR.to_array();
        Palette::new(Colours { dead: [red, green, blue], ..Theme::Midnight.into() })
    });
    colour(ON_DARK.of(id))
}

pub(super) fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

/// Icons alone have a family of their own, in which they sit exactly in the middle.
pub(super) fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

/// A card that floats over the board.
pub(super) fn card() -> Frame {
    let shadow = Shadow { offset: [0, 3], blur: 12, spread: 0, color: Color32::from_black_alpha(70) };
    Frame::new().fill(CARD).stroke(Stroke::new(1.0, LINE)).corner_radius(10).shadow(shadow).inner_margin(4)
}

pub(super) fn bar(x: i8, y: i8) -> Frame {
    Frame::new().fill(BAR).inner_margin(Margin::symmetric(x, y))
}

pub(super) fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    let symbols = || FontData::from_static(egui_phosphor::Variant::Regular.font_bytes());
    let in_text = FontTweak { scale: 0.86, y_offset_factor: 0.02, ..FontTweak::default() };
    for (name, data) in [
        ("regular", FontData::from_static(notosans::REGULAR_TTF)),
        ("bold", FontData::from_static(notosans::BOLD_TTF)),
        ("symbols", symbols().tweak(FontTweak { scale: 1.1, ..in_text })),
        ("icons", symbols()),
    ] {
        fonts.font_data.insert(name.into(), data.into());
    }
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (family, first) in
        [(FontFamily::Proportional, "regular"), (bold(0.0).family, "bold"), (icons(0.0).family, "icons")]
    {
        fonts
            .families
            .insert(family, [first.into(), "symbols".into()].into_iter().chain(fallbacks.clone()).collect());
    }
    ctx.set_fonts(fonts);
    ctx.set_theme(egui::Theme::Dark);
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Body, FontId::proportional(13.5)),
            (TextStyle::Button, FontId::proportional(13.5)),
            (TextStyle::Heading, bold(17.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]
        .into();
        let spacing = &mut style.spacing;
        spacing.item_spacing = vec2(8.0, 6.0);
        spacing.button_padding = vec2(10.0, 4.0);
        spacing.interact_size.y = 26.0;
        spacing.slider_width = 120.0;
        spacing.tooltip_width = 280.0;
        spacing.icon_width = 16.0;
        spacing.slider_rail_height = 5.0;
        spacing.combo_height = 360.0;
        spacing.menu_margin = Margin::same(8);
        spacing.scroll.dormant_handle_opacity = 0.35;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        style.visuals = visuals();
    });
}

fn visuals() -> Visuals {
    let mut visuals = Visuals::dark();
    visuals.panel_fill = BAR;
    visuals.window_fill = CARD;
    visuals.extreme_bg_color = WELL;
    visuals.window_stroke = card().stroke;
    visuals.popup_shadow = card().shadow;
    visuals.menu_corner_radius = CornerRadius::same(8);
    visuals.error_fg_color = PROBLEM;
    visuals.selection.bg_fill = PRIMARY;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    // A blinking caret would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.45 };
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, BAR),
        (&mut widgets.inactive, CONTROL),
        (&mut widgets.hovered, HOVER),
        (&mut widgets.active, CHOSEN),
        (&mut widgets.open, HOVER),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.expansion = 0.0;
        widget.corner_radius = CornerRadius::same(6);
        widget.bg_stroke = Stroke::NONE;
        widget.fg_stroke = Stroke::new(1.5, TEXT);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    visuals
}
