//! The state that the drawing tools give, where the rule has more than two.

use egui::{Align2, Color32, PopupCloseBehavior, Rect, Sense, StrokeKind, Ui, Vec2, vec2};
use lifeboard_engine::Rule;

use crate::action::ToolAction;
use crate::shortcut::Shortcut;
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::style::{self, colour};
use crate::ui::widgets::{self, Look, popup, tool};
use crate::view::palette::ink_on;
use crate::view::{Rgb, StateInks};

/// With more states than this they are a grid of numbers, and not a list of names.
const MAX_LISTED: u16 = 10;

pub(in crate::ui) struct StatePicker {
    pub(in crate::ui) rule: Rule,
    pub(in crate::ui) inks: StateInks,
    pub(in crate::ui) chosen: u8,
}

fn swatch(ui: &Ui, place: Rect, state: u8, fill: Rgb) {
    ui.painter().rect(place, 4, colour(fill), (1.0, style::FAINT), StrokeKind::Inside);
    ui.painter().text(place.center(), Align2::CENTER_CENTER, state, style::bold(10.5), colour(ink_on(fill)));
}

impl StatePicker {
    pub(in crate::ui) fn show(&self, ui: &mut Ui, controls: &mut Controls) {
        let label = format!("Draw in state {}", words::state(&self.rule, self.chosen));
        let keys = format!("{} {}", Shortcut::PreviousState.key(), Shortcut::NextState.key());
        let opener = widgets::with_key(tool(ui, "", "", 0.0, Look::Plain), &label, &keys, None);
        swatch(ui, opener.rect.shrink(5.0), self.chosen, self.inks.get(self.chosen));
        let is_list = self.rule.states() <= MAX_LISTED;
        popup(
            ui,
            "state",
            &opener,
            if is_list { 220.0 } else { 16.0 * 26.0 },
            PopupCloseBehavior::CloseOnClick,
            |ui| {
                ui.spacing_mut().item_spacing = Vec2::splat(2.0);
                let picked =
                    if is_list { self.list(ui) } else { ui.horizontal_wrapped(|ui| self.grid(ui)).inner };
                if let Some(state) = picked {
                    controls.push(ToolAction::SetState(state));
                }
            },
        );
    }

    fn list(&self, ui: &mut Ui) -> Option<u8> {
        let mut picked = None;
        for state in 1..=self.rule.last_state() {
            let row = widgets::tile(ui, state == self.chosen, |ui| {
                let (place, _) = ui.allocate_exact_size(vec2(28.0, 22.0), Sense::hover());
                swatch(ui, place.with_max_x(place.left() + 22.0), state, self.inks.get(state));
                ui.label(words::capitalised(words::state_name(&self.rule, state)));
            });
            picked = picked.or(row.clicked().then_some(state));
        }
        picked
    }

    fn grid(&self, ui: &mut Ui) -> Option<u8> {
        let mut picked = None;
        for state in 1..=self.rule.last_state() {
            let (place, response) = ui.allocate_exact_size(Vec2::splat(24.0), Sense::click());
            swatch(ui, place, state, self.inks.get(state));
            if state == self.chosen || response.hovered() {
                ui.painter().rect_stroke(place, 4, (2.0, Color32::WHITE), StrokeKind::Middle);
            }
            let response = response.on_hover_text(format!("State {}", words::state(&self.rule, state)));
            picked = picked.or(response.clicked().then_some(state));
        }
        picked
    }
}
