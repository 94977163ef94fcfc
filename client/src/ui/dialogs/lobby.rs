//! The lobby: a server's boards, and the way to other servers.

use egui::{Id, Rect, ScrollArea, Sense, Ui, Vec2};
use egui_phosphor::regular as icon;
use lifeboard_protocol::http::{BoardInfo, NewBoard};
use lifeboard_protocol::{Access, Preset, Role};

use super::Answer;
use crate::app::App;
use crate::ui::pictures::{self, Pictures};
use crate::ui::style::WELL;
use crate::ui::widgets::{self, at_left, at_right, button, muted, problem, section};
use crate::view::{Density, Image, Palette};
use crate::words;

const THUMBNAIL: f32 = 64.0;

pub(super) fn show(ui: &mut Ui, app: &mut App, pictures: &mut Pictures) -> Answer {
    app.keep_lobby_current();
    let mut answer = super::title(ui, |ui| drop(ui.heading("Boards and servers")));
    ui.horizontal(|ui| {
        let text = widgets::text_box(
            &mut app.lobby.address,
            "host, host:port or a link",
            ui.available_width() - 190.0,
        );
        let field = ui.add(text).on_hover_text("A server's address, or a board's link");
        let list = widgets::with_key(ui.button("Show boards"), "List this server's boards", "Enter", None);
        if list.clicked() || widgets::was_entered(&field) {
            app.list_server(app.lobby.address.clone());
        }
        if widgets::primary(ui, "Join").on_hover_text("Go straight to this address or link").clicked() {
            app.address.clone_from(&app.lobby.address);
            app.join_address();
            answer = Answer::Closed;
        }
    });
    recent_servers(ui, app);

    let height = (ui.ctx().screen_rect().height() - 330.0).clamp(100.0, 340.0);
    ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
        ui.set_min_height(height);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match app.lobby.boards.clone() {
            None => drop(ui.label(muted("Asking the server…"))),
            Some(Err(cause)) => problem(ui, cause),
            Some(Ok(boards)) if boards.is_empty() => {
                drop(ui.label(muted("This server has no board that you can see.")))
            }
            Some(Ok(boards)) => {
                ui.spacing_mut().item_spacing.y = 2.0;
                for board in
                    boards.iter().filter(|board| board_row(ui, app, pictures, board)).collect::<Vec<_>>()
                {
                    app.join_listed(board);
                    answer = Answer::Closed;
                }
            }
        });
    });
    section(ui, "New board");
    new_board(ui, app);
    answer
}

fn recent_servers(ui: &mut Ui, app: &mut App) {
    let home = app.home.iter().map(|home| ("This computer".to_owned(), home.link.server()));
    let recent = app.preferences.value.recent_servers.iter().map(|server| (server.clone(), server.clone()));
    let servers: Vec<_> = home.chain(recent).collect();
    ui.horizontal_wrapped(|ui| {
        for (label, server) in servers {
            if ui.link(egui::RichText::new(label).small()).on_hover_text("List its boards").clicked() {
                app.list_server(server);
            }
        }
    });
}

/// Returns whether to join it.
fn board_row(ui: &mut Ui, app: &mut App, pictures: &mut Pictures, board: &BoardInfo) -> bool {
    let link = app.lobby.server.as_ref().and_then(|server| server.with_board(&board.name).ok());
    let is_here = app.session.is_online()
        && link.as_ref().is_some_and(|it| it.to_string() == app.session.link.to_string());
    let settings = &board.settings;
    let row = widgets::tile(ui, is_here, |ui| {
        thumbnail(ui, pictures, board, app.lobby.edition);
        at_right(ui, |ui| {
            if board.role == Role::Host && widgets::icon_button(ui, icon::TRASH, "Delete this board") {
                link.into_iter().for_each(|link| app.offer_to_delete(link));
            }
            ui.label(muted(format!("{}  {}", icon::USERS, board.players))).on_hover_text("Players here now");
            let access = match settings.access {
                Access::Watch => " · strangers watch",
                Access::Private => " · private",
                _ => "",
            };
            let state = if settings.running { "Running" } else { "Paused" };
            let (generation, cells) =
                (words::number(board.generation), words::count(board.population, "cell"));
            let detail = match &board.damaged {
                Some(cause) => format!("Damaged: {cause}"),
                None => format!(
                    "{}×{} · {}{access}\n{state} at generation {generation}, with {cells}",
                    settings.width, settings.height, settings.rule
                ),
            };
            at_left(ui, |ui| widgets::caption(ui, &board.name, &detail));
        });
    });
    row.on_hover_text("Join this board").clicked()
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

fn new_board(ui: &mut Ui, app: &mut App) {
    widgets::remembered(ui, "new board", |ui, (name, preset): &mut (String, Option<Preset>)| {
        let chosen = preset.unwrap_or(Preset::Sandbox);
        let is_asked = ui.horizontal(|ui| {
            let field = ui.add(widgets::text_box(name, "Its name", ui.available_width() - 256.0));
            let presets = Preset::ALL.iter().map(|preset| (*preset, words::capitalised(preset)));
            *preset = widgets::pick(ui, "What kind of game", &words::capitalised(chosen), &chosen, presets)
                .or(*preset);
            button(ui, "Create", "Make it on this server, and join as its host")
                | widgets::was_entered(&field.on_hover_text("The new board's name"))
        });
        match app.lobby.server.as_ref().map(|server| server.with_board(name.trim())) {
            Some(Ok(link)) if is_asked.inner => {
                let mut board = NewBoard::default();
                board.preset = Some(chosen);
                app.create_board(link, board);
                name.clear();
            }
            Some(Err(error)) if !name.is_empty() => problem(ui, error),
            _ => {}
        }
    });
}
