//! How others get here, and who may.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use egui::{RichText, Ui};
use lifeboard_protocol::command::Configure;
use lifeboard_protocol::{Access, MAIN_BOARD, Role};

use super::page::ROLES;
use crate::action::{BoardAction, Dialog};
use crate::hosting::LocalServer;
use crate::link::BoardLink;
use crate::session::BoardState;
use crate::ui::controls::Controls;
use crate::ui::style::WARNING;
use crate::ui::widgets::{at_right, button, choice, muted, note, section};
use crate::words;

const ACCESS: [(Access, &str, &str); 3] = [
    (Access::Open, "Edit", "Anyone who reaches the board can draw on it."),
    (Access::Watch, "Watch", "Strangers can look and chat. Only invited players draw."),
    (Access::Private, "Nothing", "Only invited players can see the board, or learn that it exists."),
];

/// `link` is how this player reaches the board, and `public` how others do.
pub(super) fn show(
    ui: &mut Ui,
    board: &BoardState,
    link: &BoardLink,
    public: &BoardLink,
    own_server: Option<&LocalServer>,
    controls: &mut Controls,
) {
    if let Some(flag) = own_server.and_then(|local| local.opening_flag.as_ref()) {
        ui.label(RichText::new("Only this computer can reach this board.").color(WARNING));
        note(ui, "To open it to your network, start the server again with:");
        controls.copyable(ui, &format!("lifeboard {flag}"));
    }
    section(ui, "In a browser");
    controls.copyable(ui, &public.to_string());
    section(ui, "In this app");
    let address = if public.board == MAIN_BOARD { public.server() } else { public.to_string() };
    controls.copyable(ui, &format!("lifeboard {address}"));
    if own_server.is_some_and(|local| local.is_ours) {
        note(ui, "The board is served for as long as this window is open.");
    }

    section(ui, "Strangers may");
    let (access, is_host) = (board.settings.access, board.has_role(Role::Host));
    if let Some(access) = ui.add_enabled_ui(is_host, |ui| choice(ui, access, &ACCESS)).inner {
        controls.push(BoardAction::configure(Configure::new().access(access)));
    }
    if let Some((.., meaning)) = ACCESS.iter().find(|(it, ..)| *it == access) {
        note(ui, *meaning);
    }
    if access == Access::Private {
        let warning = "The addresses above let nobody new in. Send an invitation link instead.";
        ui.label(RichText::new(warning).color(WARNING).small());
    }
    if !is_host {
        return note(ui, "Only a host can change that, or make invitations.");
    }
    invitations(ui, board, public, controls);
    ui.add_space(12.0);
    if button(ui, "Delete this board…", "Remove it from the server for good") {
        controls.push(Dialog::confirm_deletion(link.clone()));
    }
}

fn invitations(ui: &mut Ui, board: &BoardState, public: &BoardLink, controls: &mut Controls) {
    section(ui, "Make an invitation link");
    ui.horizontal(|ui| {
        for (role, label, _) in ROLES.into_iter() {
            if button(ui, label, &format!("Copy a new link that makes its bearer {role} here")) {
                controls.push(BoardAction::Invite(role));
            }
        }
    });
    if let Some((role, token)) = &board.answers.new_invitation {
        controls.copyable(ui, &public.invitation(token));
        note(ui, format!("This {role} link is shown only now."));
    }
    for invite in board.answers.invites.iter().rev() {
        ui.horizontal(|ui| {
            ui.label(format!("{} link", words::capitalised(invite.role)));
            ui.label(muted(age(invite.created)).small());
            if at_right(ui, |ui| button(ui, "Revoke…", "It stops working, for those who used it too")) {
                let title = format!("Revoke this {} link?", invite.role);
                let detail = "It stops working for good. Those who joined by it become strangers.";
                controls.push(Dialog::confirm(title, detail, "Revoke", BoardAction::Revoke(invite.id)));
            }
        });
    }
}

fn age(created: u64) -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or(Duration::ZERO).as_secs();
    let seconds = now.saturating_sub(created);
    let unit =
        [(86_400, "day"), (3600, "hour"), (60, "minute")].into_iter().find(|(length, _)| seconds >= *length);
    unit.map_or("just now".into(), |(length, name)| format!("{} ago", words::count(seconds / length, name)))
}
