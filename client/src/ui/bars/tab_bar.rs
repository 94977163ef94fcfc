//! The boards that are open, once there are two.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Context, CornerRadius, FontId, Rect, Sense, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;

use crate::action::{LayoutAction, TabAction};
use crate::shortcut::{Panel, Shortcut};
use crate::store::{OpenTabs, Tab};
use crate::ui::controls::Controls;
use crate::ui::style::{self, ACCENT, CONTROL, HOVER, MUTED, TEXT};
use crate::ui::widgets::with_key;

const HEIGHT: f32 = 28.0;
const MAX_WIDTH: f32 = 190.0;
const GAP: f32 = 2.0;
/// Below this, only the current tab has room for its cross.
const ROOMY: f32 = 90.0;

pub(in crate::ui) fn show(ctx: &Context, open: &OpenTabs, controls: &mut Controls) {
    if open.tabs.len() < 2 && (open.tabs.is_empty() || open.current().is_some()) {
        return;
    }
    egui::TopBottomPanel::top("tabs").exact_height(HEIGHT + 4.0).frame(style::bar(8, 2)).show(ctx, |ui| {
        let width = (ui.available_width() / open.tabs.len() as f32 - GAP).min(MAX_WIDTH);
        ui.spacing_mut().item_spacing.x = GAP;
        ui.horizontal(|ui| {
            for (index, tab) in open.tabs.iter().enumerate() {
                show_tab(ui, (index, tab), index == open.current, width, controls);
            }
        });
    });
}

fn show_tab(ui: &mut Ui, (index, tab): (usize, &Tab), is_current: bool, width: f32, controls: &mut Controls) {
    let (place, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::click());
    if is_current || response.contains_pointer() {
        ui.painter().rect_filled(place, 6, CONTROL);
    }
    if is_current {
        let line = Rect::from_min_max(place.left_bottom() - vec2(0.0, 2.0), place.max);
        ui.painter().rect_filled(line, CornerRadius::ZERO, ACCENT);
    }
    let has_cross = is_current || width >= ROOMY;
    let ink = if is_current { TEXT } else { MUTED };
    let mut title = LayoutJob::simple_singleline(tab.title.clone(), FontId::proportional(13.0), ink);
    title.wrap = TextWrapping::truncate_at_width((width - if has_cross { 34.0 } else { 10.0 }).max(1.0));
    let title = ui.fonts(|fonts| fonts.layout_job(title));
    ui.painter().galley(place.left_center() + vec2(8.0, -title.size().y / 2.0), title, ink);
    if has_cross && cross(ui, place, index) || response.middle_clicked() {
        controls.push(TabAction::Close(index));
    } else if response.double_clicked() && is_current {
        controls.push(LayoutAction::ShowPanel(Some(Panel::Board)));
    } else if response.clicked() {
        controls.push(TabAction::Show(index));
    }
    let place = tab.server.as_deref().unwrap_or("this computer");
    response.on_hover_text(format!("{}\n{} on {place}", tab.title, tab.board));
}

/// Returns whether it was clicked.
fn cross(ui: &Ui, tab: Rect, index: usize) -> bool {
    let place = Rect::from_center_size(tab.right_center() - vec2(14.0, 0.0), Vec2::splat(20.0));
    let response = ui.interact(place, ui.id().with(("close", index)), Sense::click());
    if response.hovered() {
        ui.painter().rect_filled(place, 4, HOVER);
    }
    ui.painter().text(place.center(), Align2::CENTER_CENTER, icon::X, style::icons(12.0), MUTED);
    with_key(response, Shortcut::CloseTab.label(), &Shortcut::CloseTab.key(), None).clicked()
}
