//! The controls that stand for shortcuts, and the actions that a frame's controls have returned.

use egui::{Color32, Frame, Margin, PopupCloseBehavior, Response, RichText, Ui};
use egui_phosphor::regular as icon;

use super::style::WELL;
use super::widgets::{self, BUTTON, Look, at_left, at_right};
use crate::action::{Action, Actions, ClipboardAction};
use crate::shortcut::Shortcut;
use crate::state::ShortcutStates;

pub(super) struct Controls {
    states: ShortcutStates,
    actions: Actions,
}

impl Controls {
    pub(super) fn new(states: ShortcutStates) -> Self {
        Self { states, actions: Actions::default() }
    }

    pub(super) fn into_actions(self) -> Actions {
        self.actions
    }

    pub(super) fn push(&mut self, action: impl Into<Action>) {
        self.actions.push(action);
    }

    pub(super) fn info(&mut self, text: impl ToString) {
        self.actions.info(text);
    }

    pub(super) fn warning(&mut self, text: impl ToString) {
        self.actions.warning(text);
    }

    pub(super) fn is_available(&self, shortcut: Shortcut) -> bool {
        self.states.obstacle(shortcut).is_none()
    }

    pub(super) fn is_in_sight(&self, shortcut: Shortcut) -> bool {
        !self.states.is_out_of_sight(shortcut)
    }

    pub(super) fn obstacle(&self, shortcut: Shortcut) -> Option<String> {
        self.states.obstacle(shortcut).map(ToString::to_string)
    }

    pub(super) fn can_edit(&self) -> bool {
        self.states.obstacle_to_editing().is_none()
    }

    /// Greys out what follows, and says why, if the board cannot be changed.
    pub(super) fn require_editing(&self, ui: &mut Ui) {
        if let Some(obstacle) = self.states.obstacle_to_editing() {
            widgets::note(ui, obstacle.to_string());
            ui.disable();
        }
    }

    /// Gives any control a shortcut's tooltip, and its effect when clicked.
    pub(super) fn bind(&mut self, response: Response, shortcut: Shortcut) -> Response {
        let obstacle = self.obstacle(shortcut);
        let response = widgets::with_key(response, shortcut.label(), &shortcut.key(), obstacle.as_deref());
        if response.clicked() {
            self.push(shortcut);
        }
        response
    }

    pub(super) fn tool(&mut self, ui: &mut Ui, shortcut: Shortcut, icon: &str, label: &str) -> Response {
        let look = if !self.is_available(shortcut) {
            Look::Unavailable
        } else if self.states.is_chosen(shortcut) {
            Look::Chosen
        } else {
            Look::Plain
        };
        self.bind(widgets::tool(ui, icon, label, 0.0, look), shortcut)
    }

    pub(super) fn button(&mut self, ui: &mut Ui, shortcut: Shortcut) {
        if !self.is_in_sight(shortcut) {
            return;
        }
        let button = ui.add_enabled(self.is_available(shortcut), egui::Button::new(shortcut.label()));
        self.bind(button, shortcut);
    }

    pub(super) fn checkbox(&mut self, ui: &mut Ui, shortcut: Shortcut, mut is_on: bool) {
        self.bind(widgets::checkbox(ui, &mut is_on, shortcut.label()), shortcut);
    }

    /// A menu under `opener`, with a line between its groups.
    pub(super) fn menu(&mut self, ui: &Ui, opener: &Response, groups: &[&[Shortcut]]) {
        widgets::popup(ui, opener.id, opener, 240.0, PopupCloseBehavior::CloseOnClick, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().interact_size.y = 24.0;
            ui.visuals_mut().widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
            for (index, group) in groups.iter().enumerate() {
                let group =
                    Vec::from_iter(group.iter().copied().filter(|shortcut| self.is_in_sight(*shortcut)));
                if index > 0 && !group.is_empty() {
                    ui.add(egui::Separator::default().spacing(9.0));
                }
                for shortcut in group {
                    let is_on = matches!(shortcut, Shortcut::Forecast | Shortcut::Snapping)
                        && self.states.is_chosen(shortcut);
                    let label = format!("{}  {}", shortcut.label(), if is_on { icon::CHECK } else { "" });
                    let entry =
                        egui::Button::new(label.trim_end()).shortcut_text(widgets::muted(shortcut.key()));
                    if ui.add_enabled(self.is_available(shortcut), entry).clicked() {
                        self.push(shortcut);
                    }
                }
            }
        });
    }

    /// A button for the rest of what can be done.
    pub(super) fn more(&mut self, ui: &mut Ui, groups: &[&[Shortcut]]) {
        let opener = widgets::tool(ui, icon::DOTS_THREE, "More", 0.0, Look::Plain);
        self.menu(ui, &opener, groups);
    }

    /// Text to pass on, with a button that copies it.
    pub(super) fn copyable(&mut self, ui: &mut Ui, text: &str) {
        let contents = |ui: &mut Ui| {
            if widgets::icon_button(ui, icon::COPY, "Copy") {
                self.push(ClipboardAction::CopyText(text.into(), "Copied."));
            }
            at_left(ui, |ui| ui.add(egui::Label::new(RichText::new(text).small()).truncate()));
        };
        let well = Frame::new().fill(WELL).corner_radius(7).inner_margin(Margin { left: 8, ..Margin::ZERO });
        well.show(ui, |ui| {
            ui.spacing_mut().interact_size.y = BUTTON;
            ui.horizontal(|ui| at_right(ui, contents));
        });
    }
}
