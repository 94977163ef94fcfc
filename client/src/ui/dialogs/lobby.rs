//! The lobby: a server's boards, and the way to other servers.

use std::time::UNIX_EPOCH;

use egui::{Id, Rect, Sense, Ui, Vec2};
use egui_phosphor::regular as icon;
use lifeboard_protocol::command::{Configure, MAX_TITLE_CHARS};
use lifeboard_protocol::http::{BoardInfo, NewBoard};
use lifeboard_protocol::{Access, Preset, Role};

use super::parts::{Answer, title};
use crate::action::{FormAction, JoinAction, LobbyAction};
use crate::convert::exact_population;
use crate::net::{BoardLink, LocalServer};
use crate::state::Listing;
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::fields::{text_box, was_entered};
use crate::ui::pictures::{self, Pictures};
use crate::ui::style::WELL;
use crate::ui::widgets::{self, at_left, at_right, button, muted, problem, scroll_area, section};
use crate::view::{Density, Image, Palette};

const THUMBNAIL: f32 = 64.0;

#[derive(Clone, Copy)]
pub(super) struct Servers<'a> {
    pub(super) listing: &'a Listing,
    pub(super) local: Option<&'a LocalServer>,
    pub(super) recent: &'a [String],
    /// The board that the player is on.
    pub(super) joined: Option<&'a BoardLink>,
}

pub(super) fn show(
    ui: &mut Ui,
    servers: Servers<'_>,
    address: &mut String,
    pictures: &mut Pictures,
    controls: &mut Controls,
) -> Answer {
    let answer = title(ui, "Boards and servers", |_| {});
    ui.horizontal(|ui| {
        let text = text_box(address, "host, host:port or a link", ui.available_width() - 190.0);
        let field = ui.add(text).on_hover_text("A server's address, or a board's link");
        let list = widgets::with_key(ui.button("Show boards"), "List this server's boards", "Enter", None);
        if list.clicked() || was_entered(&field) {
            controls.push(LobbyAction::List(address.clone()));
        }
        if widgets::primary(ui, "Join").on_hover_text("Go straight to this address or link").clicked() {
            join(JoinAction::Typed(address.clone()), controls);
        }
    });
    known_servers(ui, servers, controls);
    ui.horizontal(|ui| other_ways_in(ui, servers.listing, address, controls));
    nearby_servers(ui, servers.listing, controls);

    let height = (ui.ctx().screen_rect().height() - ui.min_rect().height() - 200.0).clamp(80.0, 340.0);
    ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
        ui.set_min_height(height);
        scroll_area().auto_shrink(false).show(ui, |ui| match &servers.listing.boards {
            None => {
                ui.label(muted("Asking the server…"));
            }
            Some(Err(error)) => problem(ui, error),
            Some(Ok(boards)) => {
                if boards.is_empty() {
                    ui.label(muted("This server has no board that you can see."));
                }
                ui.spacing_mut().item_spacing.y = 2.0;
                for board in boards {
                    if let Some(link) = board_row(ui, board, servers, pictures, controls) {
                        join(JoinAction::Link(link), controls);
                    }
                }
                deleted_boards(ui, servers.listing, controls);
            }
        });
    });
    section(ui, "New board");
    if servers.listing.is_for_guests {
        widgets::note(ui, "You are a guest of this server, so you cannot make one here.");
    } else {
        new_board(ui, servers.listing.server.as_ref(), controls);
    }
    answer
}

fn join(action: JoinAction, controls: &mut Controls) {
    // In this order, since joining may open a question about drafts.
    controls.push(FormAction::CloseDialog);
    controls.push(action);
}

fn known_servers(ui: &mut Ui, servers: Servers<'_>, controls: &mut Controls) {
    let local = servers.local.map(|local| ("This computer", local.link.server()));
    let recent = servers.recent.iter().map(|server| (server.as_str(), server.clone()));
    ui.horizontal_wrapped(|ui| {
        for (label, server) in local.into_iter().chain(recent) {
            if ui.link(egui::RichText::new(label).small()).on_hover_text("List its boards").clicked() {
                controls.push(LobbyAction::List(server));
            }
        }
    });
}

fn other_ways_in(ui: &mut Ui, listing: &Listing, address: &str, controls: &mut Controls) {
    let find = ui.add_enabled(listing.nearby.is_none(), egui::Button::new("Find servers nearby"));
    if find.on_hover_text("Ask the local network, until this dialog closes").clicked() {
        controls.push(LobbyAction::FindNearby);
    }
    widgets::remembered(ui, "code", |ui, code: &mut String| {
        at_right(ui, |ui| {
            let tip = "The digits that a host of the server above has read out";
            let is_clicked = button(ui, "Join by code", tip);
            let field = ui.add(text_box(code, "123 456", 64.0).char_limit(12)).on_hover_text(tip);
            if is_clicked || was_entered(&field) {
                controls.push(LobbyAction::JoinByCode(address.into(), code.clone()));
            }
        });
    });
}

fn nearby_servers(ui: &mut Ui, listing: &Listing, controls: &mut Controls) {
    let Some(found) = &listing.nearby else { return };
    if found.is_empty() {
        return widgets::note(ui, "Looking… A host must choose to be found, in Invite.");
    }
    scroll_area().id_salt("nearby").max_height(90.0).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (name, address) in found {
                let is_listed = listing.server.as_ref().is_some_and(|it| it.server() == address.to_string());
                let server = egui::Button::new(format!("{}  {name} · {address}", icon::WIFI_HIGH));
                if ui.add(server.selected(is_listed)).on_hover_text("List its boards").clicked() {
                    controls.push(LobbyAction::List(address.to_string()));
                }
            }
        });
    });
}

/// Returns its link if it was clicked.
fn board_row(
    ui: &mut Ui,
    board: &BoardInfo,
    servers: Servers<'_>,
    pictures: &mut Pictures,
    controls: &mut Controls,
) -> Option<BoardLink> {
    let link = servers.listing.link_to(board)?;
    let is_here = servers.joined.is_some_and(|joined| joined.is_same_board(&link));
    let settings = &board.settings;
    let row = widgets::tile(ui, is_here, |ui| {
        thumbnail(ui, pictures, board, servers.listing.edition);
        at_right(ui, |ui| {
            if board.role == Role::Host && widgets::icon_button(ui, icon::TRASH, "Delete this board") {
                controls.push(LobbyAction::AskToDelete(link.clone(), settings.title_or(&board.name).into()));
            }
            ui.label(muted(format!("{}  {}", icon::USERS, board.players))).on_hover_text("Players here now");
            let access = if settings.access == Access::Private {
                " · private"
            } else if settings.shared {
                " · shared"
            } else {
                ""
            };
            let rights = match board.role {
                Role::Viewer => " · as a viewer",
                Role::Painter => " · as a painter",
                _ => "",
            };
            let state = if board.stepping.is_some() {
                "Stepping"
            } else if settings.running {
                "Running"
            } else {
                "Paused"
            };
            let population = exact_population(board.population, board.population_text.as_deref());
            let generation = words::short_number(board.generation);
            let cells = words::short_cell_count(population);
            let detail = match &board.damaged {
                Some(cause) => format!("Damaged: {cause}"),
                None => format!(
                    "{} · {}{access}{rights}\n{state} at generation {generation}, with {cells}",
                    words::board_size(settings),
                    settings.rule
                ),
            };
            at_left(ui, |ui| widgets::caption(ui, settings.title_or(&board.name), &detail));
        });
    });
    row.on_hover_text(format!("Join the board {}", board.name)).clicked().then_some(link)
}

fn deleted_boards(ui: &mut Ui, listing: &Listing, controls: &mut Controls) {
    let Some(server) = listing.server.as_ref().filter(|_| !listing.deleted.is_empty()) else { return };
    section(ui, "Recently deleted");
    for deleted in &listing.deleted {
        widgets::tile(ui, false, |ui| {
            at_right(ui, |ui| {
                if button(ui, "Bring it back", "With its history and its players") {
                    controls.push(LobbyAction::Undelete(server.clone(), deleted.clone()));
                }
                let age = UNIX_EPOCH
                    .elapsed()
                    .unwrap_or_default()
                    .as_secs()
                    .saturating_sub(deleted.deleted_at / 1000);
                let (title, when) = (deleted.title.as_ref().unwrap_or(&deleted.name), words::duration(age));
                at_left(ui, |ui| widgets::caption(ui, title, &format!("Deleted {when} ago")));
            });
        });
    }
}

fn thumbnail(ui: &mut Ui, pictures: &mut Pictures, board: &BoardInfo, edition: u64) {
    let (place, _) = ui.allocate_exact_size(Vec2::splat(THUMBNAIL), Sense::hover());
    ui.painter().rect_filled(place, 4, WELL);
    let Some(density) = board.thumbnail.as_ref().filter(|_| ui.is_rect_visible(place)).and_then(Density::new)
    else {
        return;
    };
    let texture = pictures.texture(ui.ctx(), Id::new(("thumbnail", &board.name, edition)), || {
        let mut image = Image::default();
        image.draw_density(&density, &Palette::new(board.settings.theme.into()));
        image
    });
    let size = texture.size_vec2() / texture.size_vec2().max_elem() * THUMBNAIL;
    pictures::paint(ui, texture, Rect::from_center_size(place.center(), size));
}

fn new_board(ui: &mut Ui, server: Option<&BoardLink>, controls: &mut Controls) {
    widgets::remembered(ui, "new board", |ui, (name, preset): &mut (String, Option<Preset>)| {
        let chosen = preset.unwrap_or(Preset::Sandbox);
        let is_asked = ui.horizontal(|ui| {
            let field =
                ui.add(text_box(name, "Its title", ui.available_width() - 256.0).char_limit(MAX_TITLE_CHARS));
            let presets = Preset::ALL.iter().map(|preset| (*preset, words::capitalised(preset)));
            *preset = widgets::pick(ui, "What kind of game", &words::capitalised(chosen), &chosen, presets)
                .or(*preset);
            button(ui, "Create", "Make it on this server, and join as its host")
                | was_entered(&field.on_hover_text("In any script. A plain word is its address too."))
        });
        if let Some(server) = server.filter(|_| is_asked.inner) {
            let typed = std::mem::take(name);
            let title = Some(typed.trim().into()).filter(|title: &String| !title.is_empty());
            let title = title.unwrap_or_else(|| words::capitalised(chosen));
            let link = server.with_board(typed.trim()).unwrap_or_else(|_| server.for_new_board(&title));
            let board = NewBoard {
                preset: Some(chosen),
                settings: Configure::new().title(title),
                ..NewBoard::default()
            };
            controls.push(LobbyAction::Create(link, board.into()));
        }
    });
}
