//! Who is here, the host's say over them, and the chat.

use egui::text::LayoutJob;
use egui::{PopupCloseBehavior, TextFormat, Ui};
use egui_phosphor::regular as icon;
use lifeboard_protocol::command::{Chat, MAX_CHAT_CHARS, Remove, Rename};
use lifeboard_protocol::event::Player;
use lifeboard_protocol::{Command, Role};

use super::lead;
use super::page::{PAGE_WIDTH, ROLES, scrolling};
use crate::action::{BoardAction, CameraAction, Dialog, LayoutAction};
use crate::session::{BoardState, Requests};
use crate::shortcut::{Panel, Shortcut};
use crate::state::ScreenState;
use crate::store::Preference;
use crate::text::words;
use crate::ui::chat_line::{add_host_badge, chat_line};
use crate::ui::controls::Controls;
use crate::ui::widgets::{self, Look, at_left, at_right, muted, scroll_area, section};
use crate::ui::{fields, style};
use crate::view::Palette;

const MAX_EARLIER_PLAYERS: usize = 50;

const PARTS: [(Panel, &str, &str); 2] = [
    (Panel::People, "Chat", "U"),
    (Panel::Lead, "Lead the group", "Attention, locks, plots and named moments. Shift+U"),
];

/// Under the players is the chat, or for a host the means to lead them.
pub(super) fn show(
    ui: &mut Ui,
    state: ScreenState<'_>,
    part: Panel,
    takes_focus: bool,
    controls: &mut Controls,
) {
    let ScreenState { board, requests, palette, .. } = state;
    ui.set_max_width(PAGE_WIDTH + 2.0);
    let current = board.you.as_ref().map_or("", |you| &you.name);
    let name_field =
        |ui: &mut Ui| fields::field(ui, "What the others call you", current, 170.0, words::player_name);
    if let Some(name) = widgets::row(ui, "Your name", name_field) {
        controls.push(Preference::Name(name.clone()));
        controls.push(BoardAction::Send(Command::Rename(Rename::new(name))));
    }
    scroll_area()
        .id_salt("players")
        .max_height(ui.available_height() * 0.35)
        .show(ui, |ui| players(ui, board, palette, controls));
    if !board.has_role(Role::Host) {
        if part == Panel::Lead && board.is_online() {
            controls.push(LayoutAction::ShowPanel(Some(Panel::People)));
        }
        section(ui, "Chat");
        return chat(ui, board, requests, takes_focus, controls);
    }
    ui.horizontal(|ui| {
        ui.set_height(widgets::BUTTON);
        if let Some(part) = widgets::choice(ui, part, &PARTS) {
            controls.push(LayoutAction::ShowPanel(Some(part)));
        }
        if part == Panel::People && at_right(ui, |ui| widgets::icon_button(ui, icon::TRASH, "Clear the chat"))
        {
            let clear = BoardAction::Send(Command::ClearChat);
            controls.push(Dialog::confirm(
                "Clear the chat?",
                "It goes for good, for everyone.",
                "Clear",
                clear,
            ));
        }
    });
    match part {
        Panel::Lead => scrolling(ui, |ui| lead::show(ui, state, controls)),
        _ => chat(ui, board, requests, takes_focus, controls),
    }
}

fn chat(ui: &mut Ui, board: &BoardState, requests: &Requests, takes_focus: bool, controls: &mut Controls) {
    scroll_area().max_height(ui.available_height() - 36.0).auto_shrink(false).stick_to_bottom(true).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            for line in board.chat.lines() {
                chat_line(ui, line);
            }
            // On a good connection a line's echo comes before its ack, and it would show twice.
            if !board.is_online() || board.is_stalled() || requests.held_count() > 0 {
                for text in requests.unconfirmed_chat() {
                    ui.add(egui::Label::new(muted(format!("{}  {text}", icon::CLOCK))).wrap())
                        .on_hover_text("Not sent yet");
                }
            }
        },
    );
    widgets::remembered(ui, "chat", |ui, text: &mut String| {
        let id = egui::Id::new("chat box");
        if takes_focus {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = ui.add(
            fields::text_box(text, "Say something", PAGE_WIDTH - 12.0).id(id).char_limit(MAX_CHAT_CHARS),
        );
        let field = widgets::with_key(field, Shortcut::Chat.label(), &Shortcut::Chat.key(), None);
        // egui does not tell of a focus that came and went within one slow frame.
        let was_rushed = takes_focus && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if (fields::was_entered(&field) || was_rushed) && !text.trim().is_empty() {
            controls.push(BoardAction::Send(Command::Chat(Chat::new(text.trim().into()))));
            // Otherwise the line has not been kept, so it stays here.
            if board.is_online() || board.is_reconnecting() {
                text.clear();
            }
        }
    });
}

fn players(ui: &mut Ui, board: &BoardState, palette: &Palette, controls: &mut Controls) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let roster = &board.roster;
    for player in &roster.players {
        let row = player_row(ui, player, board, palette, controls);
        if player.id != board.my_id() && row.on_hover_text("Follow their view").clicked() {
            match (roster.view_of(player.id), roster.cursors.get(&player.id)) {
                (Some(view), _) => controls.push(CameraAction::Follow(player.id, view)),
                (None, Some(cursor)) => controls.push(CameraAction::LookAt(cursor.target.into())),
                (None, None) => controls.info(format!("{} has no view to follow.", player.name)),
            }
        }
    }
    let unlisted = u64::from(roster.count).saturating_sub(roster.players.len() as u64);
    if unlisted > 0 {
        // Nor can it be told, then, who has left.
        return widgets::note(ui, format!("and {} more", words::number(unlisted)));
    }
    let gone: Vec<_> = roster.everyone().skip(roster.players.len()).take(MAX_EARLIER_PLAYERS).collect();
    if !gone.is_empty() && board.has_role(Role::Host) {
        egui::CollapsingHeader::new(muted("Here earlier").small()).show_unindented(ui, |ui| {
            for player in gone {
                player_row(ui, player, board, palette, controls);
            }
        });
    }
}

fn player_row(
    ui: &mut Ui,
    player: &Player,
    board: &BoardState,
    palette: &Palette,
    controls: &mut Controls,
) -> egui::Response {
    let is_me = player.id == board.my_id();
    widgets::tile(ui, false, |ui| {
        ui.set_height(34.0);
        widgets::swatch(ui, palette, player.id);
        at_right(ui, |ui| {
            if !is_me && board.has_role(Role::Host) {
                host_menu(ui, player, controls);
            }
            let role = if player.removed == Some(true) { "removed" } else { player.role.name() };
            let mut detail = format!("{}{role}", if is_me { "you · " } else { "" });
            if board.settings.colours {
                detail += &format!(" · {}", words::short_cell_count(player.cells));
            }
            let mut name = LayoutJob::single_section(
                player.name.clone(),
                TextFormat::simple(style::bold(13.5), style::TEXT),
            );
            if player.role == Role::Host {
                add_host_badge(&mut name);
            }
            at_left(ui, |ui| widgets::styled_caption(ui, name, &detail));
        });
    })
}

fn host_menu(ui: &mut Ui, player: &Player, controls: &mut Controls) {
    let opener = widgets::tool(ui, icon::DOTS_THREE, "", 0.0, Look::Plain)
        .on_hover_text("Change their role, revert or remove them");
    widgets::popup(ui, ("host menu", player.id), &opener, 250.0, PopupCloseBehavior::CloseOnClick, |ui| {
        ui.spacing_mut().item_spacing.y = 6.0;
        let is_removed = player.removed == Some(true);
        if is_removed {
            widgets::note(ui, "Let them back in as:");
        }
        if let Some(role) = widgets::choice(ui, if is_removed { Role::Unknown } else { player.role }, &ROLES)
        {
            controls.push(BoardAction::SetRole(player.id, role));
        }
        if widgets::button(ui, "Revert their edits…", "Replay history as if they had not been here") {
            controls.push(Dialog::revert(Some(player.id), None));
        }
        if !is_removed
            && widgets::button(ui, "Remove from the board…", "Disconnect them, and refuse their return")
        {
            let detail = "Their cells stay. While the board is open, they can still come back as a stranger.";
            let remove = BoardAction::SendFromPresent(Command::Remove(Remove::new(player.id)));
            controls.push(Dialog::confirm(format!("Remove {}?", player.name), detail, "Remove", remove));
        }
    });
}
