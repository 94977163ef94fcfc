//! The card of a tool that has no button on the rail.

use egui::Ui;
use egui_phosphor::regular as icon;
use lifeboard_engine::Mark;

use crate::action::ToolAction;
use crate::shortcut::Shortcut;
use crate::tools::{Tool, Tools};
use crate::ui::board::guides;
use crate::ui::controls::Controls;
use crate::ui::widgets::{self, muted};

const KINDS: [(Mark, &str, &str); 4] = [
    (Mark::Plain, "Mark", "Red. Drag to mark, and with the right button to unmark."),
    (Mark::Start, "Start", "Yellow, for where something begins"),
    (Mark::Wall, "Wall", "Grey. It kills the cells next to it."),
    (Mark::Trail, "Trail", "Blue, under the live cells"),
];

pub(super) fn show(ui: &mut Ui, tools: &Tools, controls: &mut Controls) {
    ui.horizontal(|ui| {
        ui.set_min_height(widgets::BUTTON);
        ui.spacing_mut().item_spacing.x = 1.0;
        for (tool, symbol) in
            [(Tool::Ruler, icon::RULER), (Tool::Mark, icon::HIGHLIGHTER), (Tool::Label, icon::TEXT_T)]
        {
            controls.tool(ui, Shortcut::Use(tool), symbol, "");
        }
        ui.add_space(8.0);
        match (tools.tool, tools.ruler) {
            (Tool::Mark, _) => {
                if let Some(mark) = widgets::choice(ui, tools.mark, &KINDS) {
                    controls.push(ToolAction::SetMark(mark));
                }
            }
            (Tool::Label, _) => _ = ui.label(muted("Click a cell. The right button removes.")),
            (_, Some(ends)) => {
                _ = ui
                    .label(guides::measure(ends))
                    .on_hover_text("How many lanes apart the two cells are, along each diagonal")
            }
            (_, None) => _ = ui.label(muted("Drag from one cell to another.")),
        }
        ui.add_space(6.0);
        controls.tool(ui, Shortcut::Cancel, icon::X, "");
    });
}
