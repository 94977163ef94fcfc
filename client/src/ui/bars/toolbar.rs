//! The bar along the top.

use egui::{Align2, Context, PopupCloseBehavior, Rect, Sense, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;
use lifeboard_protocol::Speed;

use super::match_bar;
use crate::action::BoardAction;
use crate::session::BoardState;
use crate::shortcut::{Panel, Shortcut};
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::fields::speed_field;
use crate::ui::style::{self, ACCENT, GLIDER};
use crate::ui::widgets::{self, BUTTON, Look, at_right, divider, popup, tool};

/// From this width up, the main buttons have labels.
const ROOMY: f32 = 1220.0;

pub(in crate::ui) fn show(ctx: &Context, board: &BoardState, title: Option<&str>, controls: &mut Controls) {
    egui::TopBottomPanel::top("toolbar").frame(style::bar(8, 7)).show(ctx, |ui| {
        let roomy = ui.available_width() >= ROOMY;
        let label = |text: &'static str| if roomy { text } else { "" };
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.horizontal(|ui| {
            menu(ui, controls);
            lobby_button(ui, title, roomy, controls);
            divider(ui, vec2(11.0, BUTTON));
            if board.play.current.is_some() {
                match_bar::show(ui, board, controls);
            } else {
                run_button(ui, board, controls);
                controls.tool(ui, Shortcut::StepBack, icon::SKIP_BACK, "");
                controls.tool(ui, Shortcut::Step, icon::SKIP_FORWARD, "");
                speed(ui, board.settings.speed, controls);
                divider(ui, vec2(11.0, BUTTON));
                controls.tool(ui, Shortcut::Clear, icon::BROOM, label("Clear"));
                controls.tool(ui, Shortcut::NewGame, icon::FILE_PLUS, label("New game"));
            }
            at_right(ui, |ui| panel_buttons(ui, board, controls));
        });
    });
}

/// As many as fit, with labels for as many as there is room for. The menu has them all.
fn panel_buttons(ui: &mut Ui, board: &BoardState, controls: &mut Controls) {
    const LABEL_WIDTH: f32 = 84.0;
    let of_the_game = match board.settings.sequencer {
        Some(_) => (4, Shortcut::Show(Panel::Music), icon::MUSIC_NOTES, "Music"),
        None => (8, Shortcut::Show(Panel::Records), icon::TROPHY, ""),
    };
    // From the right, each with its rank.
    let buttons = [
        (3, Shortcut::Help, icon::QUESTION, ""),
        (6, Shortcut::Show(Panel::Preferences), icon::GEAR_SIX, ""),
        (1, Shortcut::Show(Panel::Share), icon::USER_PLUS, "Invite"),
        (2, Shortcut::Show(Panel::People), icon::CHATS_CIRCLE, "Players"),
        (5, Shortcut::Show(Panel::Board), icon::SLIDERS_HORIZONTAL, "Board"),
        of_the_game,
        (7, Shortcut::Show(Panel::Census), icon::MICROSCOPE, "Census"),
        (4, Shortcut::Timeline, icon::CLOCK_COUNTER_CLOCKWISE, "Timeline"),
        (0, Shortcut::Show(Panel::Patterns), icon::SHAPES, "Patterns"),
    ];
    let mut ranked = Vec::from_iter(buttons.into_iter().filter(|button| controls.is_in_sight(button.1)));
    ranked.sort_by_key(|(rank, ..)| *rank);
    let (room, each) = (ui.available_width() - 8.0, BUTTON + 2.0);
    let shown = &ranked[..((room / each) as usize).min(ranked.len())];
    let labels = ((room - each * ranked.len() as f32) / LABEL_WIDTH) as usize;
    for button @ (_, shortcut, symbol, label) in buttons.into_iter().filter(|button| shown.contains(button)) {
        let has_label = shown.iter().filter(|it| !it.3.is_empty()).take(labels).any(|it| *it == button);
        let place = controls.tool(ui, shortcut, symbol, if has_label { label } else { "" }).rect;
        if shortcut == Shortcut::Show(Panel::People) && board.chat.has_unread {
            ui.painter().circle_filled(place.left_top() + vec2(26.0, 8.0), 4.0, style::WARNING);
        }
    }
}

fn menu(ui: &mut Ui, controls: &mut Controls) {
    const GROUPS: [&[Shortcut]; 5] = [
        &[Shortcut::NewGame, Shortcut::Open, Shortcut::OpenClipboard, Shortcut::Lobby],
        &[Shortcut::Save, Shortcut::Export, Shortcut::Show(Panel::Share)],
        &[Shortcut::Paste, Shortcut::TryAgain, Shortcut::GoToGeneration, Shortcut::AutoFit],
        &[
            Shortcut::Show(Panel::Patterns),
            Shortcut::Timeline,
            Shortcut::Show(Panel::People),
            Shortcut::Show(Panel::Census),
            Shortcut::Show(Panel::Records),
            Shortcut::Show(Panel::Music),
            Shortcut::Show(Panel::Board),
        ],
        &[Shortcut::Commands, Shortcut::Show(Panel::Preferences), Shortcut::Help],
    ];
    let opener = tool(ui, icon::LIST, "", 0.0, Look::Plain).on_hover_text("Menu");
    controls.menu(ui, &opener, &GROUPS);
}

fn lobby_button(ui: &mut Ui, title: Option<&str>, roomy: bool, controls: &mut Controls) {
    // With tabs the title is there, and a button of one width keeps the others still from tab to tab.
    let name = title.map_or("Boards".into(), |title| words::shortened(title, if roomy { 16 } else { 6 }));
    let boards = controls.bind(tool(ui, "", &name, 0.0, Look::Plain), Shortcut::Lobby);
    for (column, row) in GLIDER {
        let corner = boards.rect.left_center() + vec2(10.0 + column as f32 * 6.0, row as f32 * 6.0 - 8.0);
        ui.painter().rect_filled(Rect::from_min_size(corner, Vec2::splat(5.0)), 1, ACCENT);
    }
}

fn run_button(ui: &mut Ui, board: &BoardState, controls: &mut Controls) {
    let (symbol, label) = match (board.is_advancing(), board.cells.generation()) {
        (true, _) => (icon::PAUSE, "Pause"),
        (false, 0) => (icon::PLAY, "Start"),
        (false, _) => (icon::PLAY, "Continue"),
    };
    let look = if controls.is_available(Shortcut::RunOrPause) { Look::Primary } else { Look::Unavailable };
    controls.bind(tool(ui, symbol, label, 104.0, look), Shortcut::RunOrPause);
}

fn speed(ui: &mut Ui, speed: Speed, controls: &mut Controls) {
    divider(ui, vec2(11.0, BUTTON));
    controls.tool(ui, Shortcut::Slower, icon::MINUS, "");
    let (place, opener) = ui.allocate_exact_size(vec2(76.0, BUTTON), Sense::click());
    ui.painter().rect_filled(place, 7, if opener.hovered() { style::HOVER } else { style::BAR });
    let text =
        words::speed(speed).replace(",000,000,000 ", "G ").replace(",000,000 ", "M ").replace(",000 ", "k ");
    ui.painter_at(place).text(
        place.center(),
        Align2::CENTER_CENTER,
        text,
        egui::FontId::proportional(13.5),
        style::TEXT,
    );
    let opener = widgets::with_key(opener, "Speed, for everyone", "+ −", None);
    popup(ui, "speed", &opener, 250.0, PopupCloseBehavior::CloseOnClickOutside, |ui| {
        ui.spacing_mut().item_spacing.x = 8.0;
        if let Some(speed) = widgets::row(ui, "Speed", |ui| speed_field(ui, "Generations a second", speed)) {
            controls.push(BoardAction::SetSpeed(speed));
        }
        widgets::note(ui, "Generations a second, from 0.1 up, or \"max\".");
    });
    controls.tool(ui, Shortcut::Faster, icon::PLUS, "");
}
