//! The tools, down the left of the board.

use egui::{Align2, Context, Id, PopupCloseBehavior, Rect, Ui, vec2};
use egui_phosphor::regular as icon;

use super::state_picker::StatePicker;
use crate::action::ToolAction;
use crate::shortcut::Shortcut;
use crate::tools::Tool;
use crate::tools::shapes::MAX_BRUSH;
use crate::ui::controls::Controls;
use crate::ui::style;
use crate::ui::widgets::{self, BUTTON, Look, divider, popup, scroll_area, tool};

pub(in crate::ui) fn show(
    ctx: &Context,
    stage: Rect,
    brush: i64,
    states: Option<StatePicker>,
    controls: &mut Controls,
) {
    let groups: [&[(Shortcut, &str)]; 4] = [
        &[
            (Shortcut::Use(Tool::Draw), icon::PENCIL_SIMPLE),
            (Shortcut::Use(Tool::Eraser), icon::ERASER),
            (Shortcut::Use(Tool::Line), icon::LINE_SEGMENT),
            (Shortcut::Use(Tool::Rectangle), icon::RECTANGLE),
            (Shortcut::Use(Tool::Spray), icon::SPRAY_BOTTLE),
        ],
        &[(Shortcut::Use(Tool::Select), icon::SELECTION), (Shortcut::Use(Tool::Hand), icon::HAND)],
        &[(Shortcut::Undo, icon::ARROW_U_UP_LEFT), (Shortcut::Redo, icon::ARROW_U_UP_RIGHT)],
        &[
            (Shortcut::ZoomIn, icon::MAGNIFYING_GLASS_PLUS),
            (Shortcut::ZoomOut, icon::MAGNIFYING_GLASS_MINUS),
            (Shortcut::Fit, icon::CORNERS_OUT),
        ][if stage.height() < if states.is_some() { 534.0 } else { 500.0 } { 2 } else { 0 }..],
    ];
    let corner = stage.left_top() + vec2(10.0, if stage.height() < 440.0 { 3.0 } else { 12.0 });
    egui::Area::new(Id::new("rail")).fixed_pos(corner).constrain(false).show(ctx, |ui| {
        style::card().show(ui, |ui| {
            let height = stage.bottom() - corner.y - 12.0;
            ui.set_max_size(vec2(BUTTON, height));
            ui.spacing_mut().item_spacing.y = 2.0;
            let hidden = egui::scroll_area::ScrollBarVisibility::AlwaysHidden;
            scroll_area().max_height(height).scroll_bar_visibility(hidden).show(ui, |ui| {
                let mut is_first = true;
                for (index, group) in groups.into_iter().enumerate() {
                    if !group.iter().any(|(shortcut, _)| controls.is_in_sight(*shortcut)) {
                        continue;
                    } else if !std::mem::take(&mut is_first) {
                        divider(ui, vec2(BUTTON, 7.0));
                    }
                    for (shortcut, symbol) in group {
                        if controls.is_in_sight(*shortcut) {
                            controls.tool(ui, *shortcut, symbol, "");
                        }
                    }
                    if index == 0 {
                        brush_button(ui, brush, controls);
                        if let Some(states) = &states {
                            states.show(ui, controls);
                        }
                    }
                }
            });
        });
    });
}

fn brush_button(ui: &mut Ui, mut brush: i64, controls: &mut Controls) {
    let opener = widgets::with_key(tool(ui, "", "", 0.0, Look::Plain), "Brush size", ", .", None);
    ui.painter().circle_stroke(opener.rect.center(), 10.0, (1.2, style::MUTED));
    ui.painter().text(opener.rect.center(), Align2::CENTER_CENTER, brush, style::bold(11.0), style::TEXT);
    popup(ui, "brush", &opener, 260.0, PopupCloseBehavior::CloseOnClickOutside, |ui| {
        let slider = egui::Slider::new(&mut brush, 1..=MAX_BRUSH).logarithmic(true);
        if widgets::row(ui, "Brush size", |ui| ui.add(slider)).changed() {
            controls.push(ToolAction::SetBrush(brush));
        }
    });
}
