//! Who is here, the host's say over them, and the chat.

use egui::text::LayoutJob;
use egui::{FontId, ScrollArea, TextFormat, Ui};
use egui_phosphor::regular as icon;
use lifeboard_protocol::command::{Chat, MAX_CHAT_CHARS, MAX_NAME_CHARS, Remove, Rename, SetRole};
use lifeboard_protocol::event::Player;
use lifeboard_protocol::{Command, Role};

use super::PAGE;
use crate::app::{Action, App, Consent, Dialog};
use crate::session::{Asked, Line};
use crate::ui::style::{self, MUTED, TEXT};
use crate::ui::widgets::{self, Look, at_left, at_right, muted, section};
use crate::words;

pub(super) const ROLES: [(Role, &str, &str); 3] = [
    (Role::Viewer, "Viewer", "Looks and chats"),
    (Role::Editor, "Editor", "Draws, and runs the board"),
    (Role::Host, "Host", "Also invites and removes players"),
];

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    app.session.crowd.unread = 0;
    ui.set_max_width(PAGE + 2.0);
    let parse = |text: &str| match text.chars().count() {
        1..=MAX_NAME_CHARS => Ok(text.to_owned()),
        _ => Err(format!("Type 1 to {MAX_NAME_CHARS} characters.")),
    };
    let current = app.session.you.as_ref().map(|you| you.name.clone()).unwrap_or_default();
    if let Some(name) = widgets::row(ui, "Your name", |ui| {
        widgets::field(ui, "What the others call you", current, 170.0, parse)
    }) {
        app.preferences.value.name = Some(name.clone());
        app.session.send(Command::Rename(Rename::new(name)));
    }
    ScrollArea::vertical()
        .id_salt("players")
        .max_height(ui.available_height() * 0.45)
        .show(ui, |ui| players(ui, app));
    section(ui, "Chat");
    ScrollArea::vertical()
        .max_height(ui.available_height() - 36.0)
        .auto_shrink(false)
        .stick_to_bottom(true)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            app.session.crowd.lines.iter().for_each(|line| chat_line(ui, line));
        });
    widgets::remembered(ui, "chat", |ui, text: &mut String| {
        let id = egui::Id::new("chat box");
        if std::mem::take(&mut app.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field =
            ui.add(widgets::text_box(text, "Say something", PAGE - 12.0).id(id).char_limit(MAX_CHAT_CHARS));
        let field = widgets::with_key(field, Action::Chat.label(), &Action::Chat.key(), None);
        if widgets::was_entered(&field) && !text.trim().is_empty() {
            app.session.send(Command::Chat(Chat::new(text.trim().into())));
            text.retain(|_| !app.session.is_online());
        }
    });
}

pub(in crate::ui) fn chat_line(ui: &mut Ui, Line { remark, is_activity, .. }: &Line) {
    let mut job = LayoutJob::default();
    let (size, ink) = if *is_activity { (12.0, MUTED) } else { (13.5, TEXT) };
    let name_font = if *is_activity { FontId::proportional(size) } else { style::bold(size) };
    job.append(&remark.name, 0.0, TextFormat::simple(name_font, style::player(remark.player)));
    job.append(&remark.text, size * 0.35, TextFormat::simple(FontId::proportional(size), ink));
    ui.add(egui::Label::new(job).wrap());
}

fn players(ui: &mut Ui, app: &mut App) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let crowd = &app.session.crowd;
    let unlisted = u64::from(crowd.count).saturating_sub(crowd.players.len() as u64);
    let has_left =
        |visitor: &&Player| unlisted == 0 && crowd.players.iter().all(|player| player.id != visitor.id);
    let gone: Vec<Player> = crowd.visitors.iter().filter(has_left).take(50).cloned().collect();
    for player in crowd.players.clone() {
        player_row(ui, app, &player, true);
    }
    if unlisted > 0 {
        widgets::note(ui, format!("and {} more", words::number(unlisted)));
    }
    if !gone.is_empty() && app.session.has_role(Role::Host) {
        egui::CollapsingHeader::new(muted("Here earlier").small()).show_unindented(ui, |ui| {
            gone.iter().for_each(|player| player_row(ui, app, player, false));
        });
    }
}

fn player_row(ui: &mut Ui, app: &mut App, player: &Player, is_here: bool) {
    let is_me = player.id == app.session.my_id();
    let row = widgets::tile(ui, false, |ui| {
        ui.set_height(34.0);
        widgets::swatch(ui, &app.palette, player.id);
        at_right(ui, |ui| {
            if !is_me && app.session.has_role(Role::Host) {
                host_menu(ui, app, player);
            }
            let cells = if app.session.settings.colours {
                format!(" · {}", words::count(player.cells, "cell"))
            } else {
                String::new()
            };
            let detail = format!("{}{}{cells}", if is_me { "you · " } else { "" }, player.role);
            at_left(ui, |ui| widgets::caption(ui, &player.name, &detail));
        });
    });
    if is_here && !is_me && row.on_hover_text("Go to their cursor").clicked() {
        match app.session.crowd.pointers.get(&player.id) {
            Some(pointer) => app.camera.look_at(pointer.target),
            None => app.toasts.info(format!("{} is not pointing at the board just now.", player.name)),
        }
    }
}

fn host_menu(ui: &mut Ui, app: &mut App, player: &Player) {
    let opener = widgets::tool(ui, icon::DOTS_THREE, "", 0.0, Look::Plain)
        .on_hover_text("Change their role, revert or remove them");
    let id = egui::Id::new(("host menu", player.id));
    if opener.clicked() {
        ui.memory_mut(|memory| memory.toggle_popup(id));
    }
    egui::popup_below_widget(ui, id, &opener, egui::PopupCloseBehavior::CloseOnClick, |ui| {
        ui.set_width(180.0);
        ui.spacing_mut().item_spacing.y = 6.0;
        if let Some(role) = widgets::choice(ui, player.role, &ROLES) {
            app.session.send(Command::SetRole(SetRole::new(player.id, role)));
            app.session.ask(Asked::List, Command::Players);
        }
        if widgets::button(ui, "Revert their edits…", "Replay history as if they had not drawn") {
            app.dialog = Some(Dialog::Revert { player: Some(player.id), since: None });
        }
        if widgets::button(ui, "Remove from the board…", "Disconnect them, and refuse their return") {
            app.dialog = Some(Dialog::Confirm {
                title: format!("Remove {}?", player.name),
                detail: "Their cells stay. While the board is open, they can still come back as a stranger."
                    .into(),
                verb: "Remove",
                consent: Consent::Send(Command::Remove(Remove::new(player.id))),
            });
        }
    });
}
