//! Opening the server on this computer to the network.

use egui::{RichText, Ui};
use lifeboard_protocol::{Access, Settings};

use crate::action::NetworkAction;
use crate::net::{LocalServer, NetworkAddress};
use crate::state::Openness;
use crate::ui::controls::Controls;
use crate::ui::style::GOOD;
use crate::ui::widgets::{BUTTON, at_left, at_right, button, checkbox, note, pick, primary, row, section};

pub(super) fn show(
    ui: &mut Ui,
    local: &LocalServer,
    openness: &Openness,
    settings: &Settings,
    controls: &mut Controls,
) {
    let who = entry_of(settings.access_at(local.arrival));
    let row = |ui: &mut Ui, contents: &mut dyn FnMut(&mut Ui)| {
        ui.horizontal(|ui| {
            ui.set_height(BUTTON - 6.0);
            contents(ui);
        });
    };
    if local.has_proxy {
        row(ui, &mut |ui| _ = ui.label(RichText::new("Open at its public address").color(GOOD)));
        note(ui, format!("Anyone who reaches that {who}."));
    } else if !local.public.is_loopback() {
        row(ui, &mut |ui| {
            ui.label(RichText::new("Open to your network").color(GOOD));
            if openness.is_open
                && at_right(ui, |ui| button(ui, "Close it", "Those who came over it are disconnected"))
            {
                controls.push(NetworkAction::SetOpen(false));
            }
        });
        note(ui, format!("Anyone on it {who}."));
    } else if local.listen.ip().is_loopback() && !local.is_ours() {
        let flag = local.opening_flag();
        note(
            ui,
            format!(
                "Only this computer can reach this board. Its server is another program: open it in that one's window, or start that again with {flag}"
            ),
        );
    } else if openness.addresses.is_empty() {
        row(ui, &mut |ui| {
            if button(ui, "Look again", "Once it has joined one") {
                controls.push(NetworkAction::Refresh);
            }
        });
        note(ui, "This computer is on no network.");
    } else {
        row(ui, &mut |ui| {
            if primary(ui, "Open to my network").on_hover_text("Until you close it, or quit").clicked() {
                controls.push(NetworkAction::SetOpen(true));
            }
        });
        note(ui, format!("Then anyone on it {}.", entry_of(settings.access)));
    }
}

pub(super) fn options(ui: &mut Ui, local: &LocalServer, openness: &Openness, controls: &mut Controls) {
    if local.has_proxy {
        return;
    }
    let (mut is_findable, listen) = (openness.findable_as.is_some(), local.listen.ip());
    let tip = "Announce your name and this address to the network, for “Find servers nearby”";
    let findable = ui.add_enabled_ui(!local.public.is_loopback(), |ui| {
        checkbox(ui, &mut is_findable, "Let people nearby find it")
    });
    if findable.inner.on_hover_text(tip).changed() {
        controls.push(NetworkAction::SetFindable(is_findable));
    }
    if openness.addresses.len() > 1 && (listen.is_loopback() || listen.is_unspecified()) {
        choose_address(ui, openness, controls);
    }
}

/// The boards that guests find besides this one.
pub(super) fn other_shared_boards(ui: &mut Ui, openness: &Openness, this: &str, controls: &mut Controls) {
    let mut others = openness.shared.iter().filter(|name| *name != this).peekable();
    if others.peek().is_some() {
        section(ui, "Also shared");
    }
    for name in others {
        ui.horizontal(|ui| {
            at_right(ui, |ui| {
                if button(ui, "Stop sharing", "Only those whom you invited to it will get in") {
                    controls.push(NetworkAction::StopSharing(name.clone()));
                }
                at_left(ui, |ui| ui.add(egui::Label::new(name).truncate()));
            });
        });
    }
}

fn entry_of(access: Access) -> &'static str {
    match access {
        Access::Open => "is an editor here, and can draw, run the board and clear it",
        Access::Draw => "is a painter here, and can draw",
        Access::Watch => "is a viewer here, and can watch and chat",
        _ => "can join this board with an invitation",
    }
}

fn choose_address(ui: &mut Ui, Openness { addresses, chosen, .. }: &Openness, controls: &mut Controls) {
    let Some(chosen) = chosen else { return };
    let all = addresses.iter().map(|NetworkAddress { ip, interface }| (*ip, format!("{ip} ({interface})")));
    let tip = "This computer is on several networks. Choose the one that your friends are on.";
    if let Some(ip) = row(ui, "Network", |ui| pick(ui, tip, &chosen.to_string(), chosen, all)) {
        controls.push(NetworkAction::Choose(ip));
    }
}
