//! Inviting over the Internet.

use egui::{PopupCloseBehavior, RichText, Ui};
use egui_phosphor::regular as icon;
use lifeboard_server::{TunnelProgram, TunnelStage};

use super::LINE;
use crate::action::InternetAction;
use crate::net::{BoardLink, LocalServer};
use crate::state::{Internet, ScreenState};
use crate::ui::controls::Controls;
use crate::ui::fields::field;
use crate::ui::qr;
use crate::ui::style::{GOOD, WARNING};
use crate::ui::widgets::{self, BUTTON, Look, at_right, button, fixed, note, problem};

/// Whether the tunnel is open, or is being opened.
pub(super) fn is_in_use(state: ScreenState<'_>) -> bool {
    state.own_server().is_some_and(|local| local.by_tunnel.is_some() || state.internet.status.is_some())
}

pub(super) fn show(ui: &mut Ui, local: &LocalServer, state: ScreenState<'_>, controls: &mut Controls) {
    if is_in_use(state) || local.is_ours() && !local.has_proxy {
        fixed(ui, BUTTON + 3.0 * LINE, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().interact_size.y = BUTTON - 4.0;
            if is_in_use(state) {
                show_open(ui, local, state.internet, controls)
            } else {
                offer(ui, state.internet, controls)
            }
        });
    }
}

/// The button, and what pressing it agrees to.
fn offer(ui: &mut Ui, internet: &Internet, controls: &mut Controls) {
    let Some(choice) = &internet.choice else { return };
    ui.horizontal(|ui| {
        // While the menu is open, what is typed in it may not be the choice yet.
        let is_choosing = ui.memory(|memory| memory.any_popup_open());
        let tip = format!("Run {}, until you stop it or quit", choice.name());
        if ui.add_enabled_ui(!is_choosing, |ui| button(ui, "Invite over the Internet", &tip)).inner {
            controls.push(InternetAction::Invite);
        }
        let opener =
            widgets::tool(ui, icon::DOTS_THREE, "", 0.0, Look::Plain).on_hover_text("Choose who carries it");
        let menu = |ui: &mut Ui| choose(ui, choice, controls);
        widgets::popup(ui, "tunnel menu", &opener, 240.0, PopupCloseBehavior::CloseOnClickOutside, menu);
    });
    match &internet.missing {
        Some(missing) => problem(ui, missing),
        None => note(ui, format!("{} Only invitations will get in.", choice.notice())),
    }
}

fn choose(ui: &mut Ui, choice: &TunnelProgram, controls: &mut Controls) {
    for program in TunnelProgram::known() {
        if ui.selectable_label(program == *choice, program.name()).on_hover_text(program.notice()).clicked() {
            controls.push(InternetAction::Choose(program));
            ui.memory_mut(|memory| memory.close_popup());
        }
    }
    note(ui, "Or your own command, with {port} in it:");
    let typed = if choice.is_known() { String::new() } else { choice.to_string() };
    if let Some(program) = field(ui, "It is run with no shell", typed, 220.0, str::parse) {
        controls.push(InternetAction::Choose(program));
        ui.memory_mut(|memory| memory.close_popup());
    }
}

/// With no status, the tunnel is another program's.
fn show_open(ui: &mut Ui, local: &LocalServer, internet: &Internet, controls: &mut Controls) {
    ui.horizontal(|ui| {
        ui.label(match local.by_tunnel {
            Some(_) => RichText::new("Open to the Internet").color(GOOD),
            None => RichText::new("Opening to the Internet…").color(WARNING),
        });
        if local.is_ours() && at_right(ui, |ui| button(ui, "Stop", "Those who came over it are disconnected"))
        {
            controls.push(InternetAction::Stop);
        }
    });
    if let Some(status) = &internet.status {
        note(ui, status.program.notice());
    }
}

/// The tunnel's invitation to this board, or why there is none.
pub(super) fn link(ui: &mut Ui, internet: &Internet, public: &BoardLink, controls: &mut Controls) {
    match (internet.status.as_ref().map(|status| &status.stage), &internet.token) {
        (None, _) => note(ui, "Only invitations get in that way. The program that opened it can stop it."),
        (Some(TunnelStage::Starting), _) => {}
        (Some(TunnelStage::Trouble(trouble)), _) => {
            drop(ui.label(RichText::new(trouble).color(WARNING).small()))
        }
        (Some(TunnelStage::Open(_)), Some(token)) => {
            controls.copyable(ui, &public.to_share(Some(token)));
            qr::show(ui, public, Some(token));
            match internet.has_moved {
                true => {
                    _ = ui.label(
                        RichText::new("The address has changed. Send this new link.").color(WARNING).small(),
                    )
                }
                false => {
                    note(ui, "Whoever has it is an editor here, and can draw, run the board and clear it.")
                }
            }
        }
        (Some(TunnelStage::Open(_)), None) => {
            if button(ui, "Invite to this board", "Make an editor's link") {
                controls.push(InternetAction::Invite);
            }
        }
    }
}
