//! How others get here, and who may.
//!
//! Every control has a place of its own, whatever is open. What grows comes last.

mod internet;
mod invitations;
mod network;
mod short_code;

use egui::Ui;
use lifeboard_protocol::command::Configure;
use lifeboard_protocol::{Access, Arrival, MAIN_BOARD, Role};

use crate::action::{BoardAction, LayoutAction};
use crate::net::BoardLink;
use crate::state::ScreenState;
use crate::ui::controls::Controls;
use crate::ui::qr;
use crate::ui::widgets::{self, BUTTON, at_right, checkbox, choice, fixed, note, pick, row, section};

const ACCESS: [(Access, &str, &str); 4] = [
    (Access::Open, "Editors", "They draw on the board, run it and clear it."),
    (Access::Draw, "Painters", "They draw, and nothing more."),
    (Access::Watch, "Viewers", "They watch, and chat."),
    (Access::Private, "Kept out", "They cannot learn that the board exists."),
];
/// The height of a line of small print.
const LINE: f32 = 17.0;
/// For a link, its QR code and a line or two.
const LINK_HEIGHT: f32 = BUTTON + qr::MAX_SIDE + 2.0 * LINE + 12.0;

pub(super) fn show(ui: &mut Ui, state: ScreenState<'_>, controls: &mut Controls) {
    let ScreenState { board, link, openness, .. } = state;
    let (public, own_server, is_host) =
        (&state.public_link(), state.own_server(), board.has_role(Role::Host));
    if let Some(local) = own_server {
        fixed(ui, BUTTON + 2.0 * LINE, |ui| network::show(ui, local, openness, &board.settings, controls));
        internet::show(ui, local, state, controls);
    }
    the_link(ui, state, controls);
    let mut shares_place = public.place.is_some();
    if checkbox(ui, &mut shares_place, "Links open at my view")
        .on_hover_text("With its place and zoom")
        .changed()
    {
        controls.push(LayoutAction::SharePlace(shares_place));
    }
    ui.add_enabled_ui(is_host, |ui| strangers(ui, state, controls));
    if let Some(local) = own_server {
        network::options(ui, local, openness, controls);
    }
    if !is_host {
        return note(ui, "Only a host can change who gets in, or make invitations.");
    }
    invitations::show(ui, state, public, controls);
    if own_server.is_some() {
        network::other_shared_boards(ui, openness, &link.board, controls);
    }
}

/// The one to pass on. While the board is open both ways, the player chooses which.
fn the_link(ui: &mut Ui, state: ScreenState<'_>, controls: &mut Controls) {
    const WAYS: [(bool, &str, &str); 2] =
        [(false, "Nearby", "For your network"), (true, "Internet", "For anywhere")];
    let ((link, arrival), has_tunnel) = (state.strangers_link(), internet::is_in_use(state));
    let is_by_tunnel = widgets::remembered(ui, "link shown", |ui, is_nearby: &mut bool| {
        *is_nearby &= has_tunnel && !link.is_loopback();
        ui.horizontal(|ui| {
            ui.set_height(26.0);
            ui.label(widgets::strong("The link"));
            if has_tunnel && !link.is_loopback() {
                *is_nearby = !at_right(ui, |ui| choice(ui, !*is_nearby, &WAYS)).unwrap_or(!*is_nearby);
            }
        });
        has_tunnel && !*is_nearby
    });
    fixed(ui, LINK_HEIGHT, |ui| {
        if is_by_tunnel {
            internet::link(ui, state.internet, &state.public_link(), controls);
        } else if state.board.settings.access_at(arrival) != Access::Private {
            addresses(ui, &link, controls);
        } else if state.board.has_role(Role::Host) {
            let cause = if arrival == Arrival::Guest && !state.board.settings.shared {
                "is not shared"
            } else {
                "keeps strangers out"
            };
            note(
                ui,
                format!(
                    "This board {cause}, so only an invitation gets in. Change that, or make one, below."
                ),
            );
        } else {
            note(
                ui,
                "Only invitations get in here. Pass on the link that you came by, or ask a host for one.",
            );
        }
    });
}

fn addresses(ui: &mut Ui, public: &BoardLink, controls: &mut Controls) {
    controls.copyable(ui, &public.to_share(None));
    fixed(ui, qr::MAX_SIDE, |ui| {
        if public.is_loopback() {
            note(
                ui,
                "It works only on this computer. Once the board is open to others, a QR code for their phones shows here.",
            );
        }
        qr::show(ui, public, None);
    });
    let address = match public.place {
        // A shell would cut it off at the first `&`.
        Some(_) => format!("\"{}\"", public.to_share(None)),
        None if public.board == MAIN_BOARD => public.server(),
        None => public.to_string(),
    };
    controls.copyable(ui, &format!("lifeboard {address}"));
}

fn strangers(ui: &mut Ui, state: ScreenState<'_>, controls: &mut Controls) {
    let (settings, (_, arrival)) = (&state.board.settings, state.strangers_link());
    section(ui, "Those with no invitation");
    let (_, name, meaning) =
        ACCESS.into_iter().find(|(access, ..)| *access == settings.access).unwrap_or(ACCESS[3]);
    let all = ACCESS.map(|(access, name, _)| (access, name.into()));
    if let Some(access) =
        row(ui, "Come as", |ui| pick(ui, "The role of strangers", name, &settings.access, all))
    {
        controls.push(BoardAction::configure(Configure::new().access(access)));
    }
    let is_by_tunnel =
        (arrival == Arrival::Tunnel || internet::is_in_use(state)) && settings.access != Access::Private;
    let exception = if is_by_tunnel { " Over the Internet, only invitations get in." } else { "" };
    fixed(ui, 2.0 * LINE, |ui| note(ui, format!("{meaning}{exception}")));
    let (mut is_shared, tip) =
        (settings.shared, "Guests find only the boards that are shared, and those that they are invited to");
    if checkbox(ui, &mut is_shared, "Share this board").on_hover_text(tip).changed() {
        controls.push(BoardAction::configure(Configure::new().shared(is_shared)));
    }
}
