//! How others get here, and who may.

use egui::{RichText, Ui};
use lifeboard_protocol::command::Configure;
use lifeboard_protocol::{Access, MAIN_BOARD, Role};

use super::invitations;
use crate::action::{BoardAction, Dialog, LayoutAction};
use crate::hosting::LocalServer;
use crate::link::BoardLink;
use crate::session::BoardState;
use crate::ui::controls::Controls;
use crate::ui::style::WARNING;
use crate::ui::widgets::{button, choice, note, section};

const ACCESS: [(Access, &str, &str); 4] = [
    (Access::Open, "Edit", "Anyone who reaches the board can draw on it, run it and clear it."),
    (Access::Draw, "Draw", "Strangers can draw, and nothing more."),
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
    if board.settings.access != Access::Private {
        addresses(ui, public, controls);
    }
    let mut shares_place = public.place.is_some();
    if ui
        .checkbox(&mut shares_place, "Links open at my view")
        .on_hover_text("With its place and zoom")
        .changed()
    {
        controls.push(LayoutAction::SharePlace(shares_place));
    }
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
    if !is_host {
        return note(ui, "Only a host can change that, or make invitations.");
    }
    invitations::show(ui, board, public, controls);
    ui.add_space(12.0);
    if button(ui, "Delete this board…", "Remove it from the server for good") {
        controls.push(Dialog::confirm_deletion(link.clone()));
    }
}

fn addresses(ui: &mut Ui, public: &BoardLink, controls: &mut Controls) {
    section(ui, "In a browser");
    controls.copyable(ui, &public.to_share(None));
    section(ui, "In this app");
    let address = match public.place {
        // A shell would cut it off at the first `&`.
        Some(_) => format!("\"{}\"", public.to_share(None)),
        None if public.board == MAIN_BOARD => public.server(),
        None => public.to_string(),
    };
    controls.copyable(ui, &format!("lifeboard {address}"));
}
