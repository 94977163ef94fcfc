//! The side panel, which shows one page at a time.

mod board;
mod census;
mod edges;
mod invite;
mod lead;
mod music;
mod page;
mod patterns;
mod people;
mod plots;
mod preferences;
mod records;
mod scores;

use egui::{Context, Margin};
use lifeboard_protocol::Role;
use lifeboard_protocol::convert::rule_of;

use super::controls::Controls;
use super::pictures::Pictures;
use super::style;
use super::widgets::{self, Look, at_right};
use crate::action::LayoutAction;
use crate::shortcut::{Panel, Shortcut};
use crate::state::ScreenState;
use page::{PANEL_WIDTH, scrolling};

pub(super) fn show(
    ctx: &Context,
    state: ScreenState<'_>,
    wants_focus: &mut bool,
    pictures: &mut Pictures,
    controls: &mut Controls,
) {
    let ScreenState { board, editor, preferences, palette, .. } = state;
    let takes_focus = std::mem::take(wants_focus);
    let frame = style::bar(0, 0).inner_margin(Margin { left: 14, right: 4, top: 8, bottom: 8 });
    let side = egui::SidePanel::right("side").exact_width(PANEL_WIDTH).resizable(false).frame(frame);
    let Some(panel) = state.layout.panel.filter(|panel| controls.is_in_sight(Shortcut::Show(*panel))) else {
        if let Some(current) = &board.play.current {
            side.show(ctx, |ui| scores::show(ui, current, board, controls));
        }
        return;
    };
    side.show(ctx, |ui| {
        ui.horizontal(|ui| {
            ui.set_height(widgets::BUTTON);
            ui.heading(Shortcut::Show(panel).label());
            let close = at_right(ui, |ui| widgets::tool(ui, egui_phosphor::regular::X, "", 0.0, Look::Plain));
            if widgets::with_key(close, "Close", &Shortcut::Show(panel).key(), None).clicked() {
                controls.push(LayoutAction::ShowPanel(None));
            }
        });
        ui.push_id(panel as u8, |ui| match panel {
            Panel::Patterns => {
                let in_hand = editor.tools.held.as_ref().map(|held| held.stamp.name());
                patterns::show(
                    ui,
                    state.stamps,
                    in_hand,
                    patterns::Means::of(&board.play),
                    takes_focus,
                    pictures,
                    controls,
                );
            }
            Panel::People | Panel::Lead => people::show(ui, state, panel, takes_focus, controls),
            Panel::Share => scrolling(ui, |ui| invite::show(ui, state, controls)),
            Panel::Board => scrolling(ui, |ui| board::show(ui, state, controls)),
            Panel::Music => {
                scrolling(ui, |ui| music::show(ui, &board.settings, preferences, editor, controls))
            }
            Panel::Census => scrolling(ui, |ui| {
                let is_counting = state.requests.is_awaiting_census();
                census::show(
                    ui,
                    board.answers.census.as_ref(),
                    board.answers.identity.as_ref(),
                    is_counting,
                    &rule_of(&board.settings).unwrap_or_default(),
                    pictures,
                    controls,
                );
            }),
            Panel::Records => scrolling(ui, |ui| {
                records::show(
                    ui,
                    &board.settings,
                    &board.answers.records,
                    board.has_role(Role::Host),
                    pictures,
                    controls,
                )
            }),
            Panel::Preferences => scrolling(ui, |ui| {
                preferences::show(ui, preferences, palette.colours(), editor.camera().scale(), controls);
            }),
        });
    });
}
