//! Making invitation links, and closing or revoking them.

use std::time::UNIX_EPOCH;

use egui::{PopupCloseBehavior, Ui};
use egui_phosphor::regular as icon;
use lifeboard_protocol::Role;
use lifeboard_protocol::command::{Invite, MAX_LABEL_CHARS, Revoke};
use lifeboard_protocol::reply::Invitation;

use super::short_code;
use crate::action::{BoardAction, Dialog, NetworkAction};
use crate::net::BoardLink;
use crate::state::ScreenState;
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::fields::{field, is_unsettled, text_box, within};
use crate::ui::panels::page::ROLES;
use crate::ui::qr;
use crate::ui::widgets::{self, Look, at_left, at_right, button, choice, note, pick, row, section};

const LIFETIMES: [Option<u64>; 6] =
    [None, Some(600), Some(3600), Some(86_400), Some(7 * 86_400), Some(30 * 86_400)];
const USES_TIP: &str = "How many players it lets in. Leave it empty for any number.";

/// What the next link gets.
#[derive(Clone)]
struct Terms {
    role: Role,
    label: String,
    uses: Option<u32>,
    /// In seconds.
    lifetime: Option<u64>,
}

impl Default for Terms {
    fn default() -> Self {
        Self { role: Role::Editor, label: String::new(), uses: None, lifetime: None }
    }
}

pub(super) fn show(
    ui: &mut Ui,
    ScreenState { board, openness, .. }: ScreenState<'_>,
    public: &BoardLink,
    controls: &mut Controls,
) {
    section(ui, "Invite someone as");
    widgets::remembered(ui, "link terms", |ui, terms: &mut Terms| {
        terms.role = choice(ui, terms.role, &ROLES).unwrap_or(terms.role);
        ask_terms(ui, terms);
        ui.horizontal(|ui| buttons(ui, terms, public, controls));
    });
    short_code::show(ui, openness.code.as_ref(), board, public);
    if let Some((role, token)) = &board.answers.new_invitation {
        controls.copyable(ui, &public.to_share(Some(token)));
        qr::show(ui, public, Some(token));
        note(ui, format!("This {role} link is shown only now."));
    }
    for invite in board.answers.invites.iter().rev() {
        link_row(ui, invite, controls);
    }
}

fn ask_terms(ui: &mut Ui, terms: &mut Terms) {
    let label = text_box(&mut terms.label, "Class 7b", 136.0).char_limit(MAX_LABEL_CHARS);
    row(ui, "Label", |ui| ui.add(label).on_hover_text("A name for the link, which only hosts see"));
    let parse = |text: &str| if text.is_empty() { Ok(None) } else { within(1..=1_000_000)(text).map(Some) };
    let shown = terms.uses.map(|uses| uses.to_string()).unwrap_or_default();
    terms.uses = row(ui, "Uses", |ui| field(ui, USES_TIP, shown, 56.0, parse)).unwrap_or(terms.uses);
    let name = |lifetime: Option<u64>| {
        lifetime.map_or("Never".into(), |seconds| format!("In {}", words::duration(seconds)))
    };
    let (tip, all) =
        ("After that it lets nobody new in", LIFETIMES.map(|lifetime| (lifetime, name(lifetime))));
    let picked = row(ui, "Expires", |ui| pick(ui, tip, &name(terms.lifetime), &terms.lifetime, all));
    terms.lifetime = picked.unwrap_or(terms.lifetime);
}

fn buttons(ui: &mut Ui, terms: &mut Terms, public: &BoardLink, controls: &mut Controls) {
    if button(ui, "Make a link", "It goes onto the clipboard") && !is_unsettled(ui, USES_TIP) {
        let mut invite = Invite::new(terms.role);
        invite.label = Some(std::mem::take(&mut terms.label)).filter(|label| !label.is_empty());
        invite.uses = terms.uses;
        invite.expires_in = terms.lifetime.map(|seconds| seconds as f64);
        controls.push(BoardAction::Invite(invite));
    }
    let obstacle = match terms.role {
        Role::Host => Some("A code is too easily overheard to make a host"),
        _ => public.is_loopback().then_some("Open the board to others first"),
    };
    let code = ui.add_enabled(obstacle.is_none(), egui::Button::new("Make a code"));
    let code = code.on_hover_text("Digits to read aloud to a room, which last ten minutes");
    if code.on_disabled_hover_text(obstacle.unwrap_or_default()).clicked() {
        controls.push(NetworkAction::MakeCode(terms.role));
    }
}

fn link_row(ui: &mut Ui, invite: &Invitation, controls: &mut Controls) {
    let title = invite.label.clone().unwrap_or_else(|| format!("{} link", words::capitalised(invite.role)));
    widgets::tile(ui, false, |ui| {
        at_right(ui, |ui| {
            let opener =
                widgets::tool(ui, icon::DOTS_THREE, "", 0.0, Look::Plain).on_hover_text("Close or revoke it");
            widgets::popup(
                ui,
                ("link menu", invite.id),
                &opener,
                170.0,
                PopupCloseBehavior::CloseOnClick,
                |ui| link_menu(ui, invite, &title, controls),
            );
            at_left(ui, |ui| widgets::caption(ui, &title, &describe(invite)));
        });
    });
}

fn link_menu(ui: &mut Ui, invite: &Invitation, title: &str, controls: &mut Controls) {
    if invite.closed != Some(true) && button(ui, "Close to newcomers", "Those who came by it stay") {
        controls.push(BoardAction::Revoke(Revoke::new(invite.id).keep_guests(true)));
    }
    if button(ui, "Revoke…", "It stops working, for those who used it too") {
        let detail = "It stops working for good. Those who came by it become strangers, unless they have another link \
                      or a host has promoted them.";
        let revoke = BoardAction::Revoke(Revoke::new(invite.id));
        controls.push(Dialog::confirm(format!("Revoke “{title}”?"), detail, "Revoke", revoke));
    }
}

fn describe(invite: &Invitation) -> String {
    let (now, used) = (UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(), invite.used.unwrap_or(0));
    let uses = invite.uses.map_or(format!("used by {used}"), |uses| format!("used by {used} of {uses}"));
    let time = match invite.expires {
        Some(expires) if expires <= now => "expired".into(),
        _ if invite.closed == Some(true) => "closed".into(),
        Some(expires) => format!("{} left", words::duration(expires - now)),
        None => format!("made {} ago", words::duration(now.saturating_sub(invite.created))),
    };
    format!("{} · {uses} · {time}", invite.role)
}
