//! How others get here, and who may.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use egui::{RichText, Ui};
use lifeboard_protocol::command::{Configure, Invite, Revoke};
use lifeboard_protocol::{Access, Command, MAIN_BOARD, Role};

use super::people::ROLES;
use crate::app::{App, Consent, Dialog};
use crate::session::Asked;
use crate::ui::style::WARNING;
use crate::ui::widgets::{at_right, button, choice, copyable, muted, note, section};
use crate::words;

const ACCESS: [(Access, &str, &str); 3] = [
    (Access::Open, "Edit", "Anyone who reaches the board can draw on it."),
    (Access::Watch, "Watch", "Strangers can look and chat. Only invited players draw."),
    (Access::Private, "Nothing", "Only invited players can see the board, or learn that it exists."),
];

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    let link = app.public_link();
    let home = app.home_of(&link).cloned();
    if let Some(flag) = home.as_ref().and_then(|home| home.opening_flag.as_ref()) {
        ui.label(RichText::new("Only this computer can reach this board.").color(WARNING));
        note(ui, "To open it to your network, start the server again with:");
        copyable(ui, app, &format!("lifeboard {flag}"));
    }
    section(ui, "In a browser");
    copyable(ui, app, &link.to_string());
    section(ui, "In this app");
    copyable(
        ui,
        app,
        &format!("lifeboard {}", if link.board == MAIN_BOARD { link.server() } else { link.to_string() }),
    );
    if home.is_some_and(|home| home.is_ours) {
        note(ui, "The board is served for as long as this window is open.");
    }

    section(ui, "Strangers may");
    let (access, is_host) = (app.session.settings.access, app.session.has_role(Role::Host));
    if let Some(access) = ui.add_enabled_ui(is_host, |ui| choice(ui, access, &ACCESS)).inner {
        app.configure(Configure::new().access(access));
    }
    ACCESS.iter().filter(|(it, ..)| *it == access).for_each(|(.., meaning)| note(ui, *meaning));
    if access == Access::Private {
        let warning = "The addresses above let nobody new in. Send an invitation link instead.";
        ui.label(RichText::new(warning).color(WARNING).small());
    }
    if !is_host {
        return note(ui, "Only a host can change that, or make invitations.");
    }
    invitations(ui, app);
    ui.add_space(12.0);
    if button(ui, "Delete this board…", "Remove it from the server for good") {
        app.offer_to_delete(app.session.link.clone());
    }
}

fn invitations(ui: &mut Ui, app: &mut App) {
    section(ui, "Make an invitation link");
    ui.horizontal(|ui| {
        for (role, label, _) in ROLES.into_iter() {
            if button(ui, label, &format!("Copy a new link that makes its bearer {role} here")) {
                app.session.ask(Asked::Invite(role), Command::Invite(Invite::new(role)));
            }
        }
    });
    if let Some((role, link)) = app.invitation.clone() {
        copyable(ui, app, &link);
        note(ui, format!("This {role} link is shown only now."));
    }
    for invite in app.session.invites.clone().into_iter().rev() {
        ui.horizontal(|ui| {
            ui.label(format!("{} link", words::capitalised(invite.role)));
            ui.label(muted(age(invite.created)).small());
            if at_right(ui, |ui| button(ui, "Revoke…", "It stops working, for those who used it too")) {
                app.dialog = Some(Dialog::Confirm {
                    title: format!("Revoke this {} link?", invite.role),
                    detail: "It stops working for good. Those who joined by it become strangers.".into(),
                    verb: "Revoke",
                    consent: Consent::Send(Command::Revoke(Revoke::new(invite.id))),
                });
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
