//! The bar along the top, and the rail of tools on the left.

use egui::{Align2, Context, Id, PopupCloseBehavior, Rect, Response, Sense, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;
use lifeboard_protocol::Speed;

use super::style::{self, ACCENT, LINE};
use super::widgets::{self, BUTTON, Look, action_tool, at_right, tool, wire};
use crate::app::{Action, App, Panel};
use crate::tools::Tool;
use crate::tools::shapes::MAX_BRUSH;
use crate::words;

/// From this width up, the main buttons have labels.
const ROOMY: f32 = 1220.0;

fn divider(ui: &mut Ui, size: Vec2) {
    let (place, _) = ui.allocate_exact_size(size, Sense::hover());
    let half = if size.x < size.y { vec2(0.0, 10.0) } else { vec2(10.0, 0.0) };
    ui.painter().line_segment([place.center() - half, place.center() + half], (1.0, LINE));
}

fn popup(ui: &Ui, opener: &Response, width: f32, closes: PopupCloseBehavior, contents: impl FnOnce(&mut Ui)) {
    let id = opener.id.with("popup");
    if opener.clicked() {
        ui.memory_mut(|memory| memory.toggle_popup(id));
    }
    egui::popup_below_widget(ui, id, opener, closes, |ui| {
        ui.set_width(width);
        contents(ui);
    });
}

pub(super) fn top(ctx: &Context, app: &mut App) {
    egui::TopBottomPanel::top("toolbar").frame(style::bar(8, 7)).show(ctx, |ui| {
        let roomy = ui.available_width() >= ROOMY;
        let label = |text: &'static str| if roomy { text } else { "" };
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.horizontal(|ui| {
            menu(ui, app, roomy);
            divider(ui, vec2(11.0, BUTTON));
            run_button(ui, app);
            action_tool(ui, app, Action::StepBack, icon::SKIP_BACK, "");
            action_tool(ui, app, Action::Step, icon::SKIP_FORWARD, "");
            speed(ui, app);
            divider(ui, vec2(11.0, BUTTON));
            action_tool(ui, app, Action::Clear, icon::BROOM, label("Clear"));
            action_tool(ui, app, Action::NewGame, icon::FILE_PLUS, label("New game"));
            at_right(ui, |ui| panel_buttons(ui, app));
        });
    });
}

/// As many as fit, with labels for as many as there is room for. The menu has them all.
fn panel_buttons(ui: &mut Ui, app: &mut App) {
    const LABEL_WIDTH: f32 = 84.0;
    let of_the_game = match app.session.settings.sequencer {
        Some(_) => (4, Action::Show(Panel::Music), icon::MUSIC_NOTES, "Music"),
        None => (8, Action::Show(Panel::Records), icon::TROPHY, ""),
    };
    // From the right, each with its rank.
    let buttons = [
        (3, Action::Help, icon::QUESTION, ""),
        (6, Action::Show(Panel::Preferences), icon::GEAR_SIX, ""),
        (1, Action::Show(Panel::Share), icon::USER_PLUS, "Invite"),
        (2, Action::Show(Panel::People), icon::CHATS_CIRCLE, "Players"),
        (5, Action::Show(Panel::Board), icon::SLIDERS_HORIZONTAL, "Board"),
        of_the_game,
        (7, Action::Show(Panel::Census), icon::MICROSCOPE, "Census"),
        (4, Action::Timeline, icon::CLOCK_COUNTER_CLOCKWISE, "Timeline"),
        (0, Action::Show(Panel::Patterns), icon::SHAPES, "Patterns"),
    ];
    let mut ranked = buttons;
    ranked.sort_by_key(|(rank, ..)| *rank);
    let (room, each) = (ui.available_width() - 8.0, BUTTON + 2.0);
    let shown = &ranked[..((room / each) as usize).min(ranked.len())];
    let labels = ((room - each * ranked.len() as f32) / LABEL_WIDTH) as usize;
    for button @ (_, action, symbol, label) in buttons.into_iter().filter(|button| shown.contains(button)) {
        let has_label = shown.iter().filter(|it| !it.3.is_empty()).take(labels).any(|it| *it == button);
        let place = action_tool(ui, app, action, symbol, if has_label { label } else { "" }).rect;
        if action == Action::Show(Panel::People) && app.session.crowd.unread > 0 {
            ui.painter().circle_filled(place.left_top() + vec2(26.0, 8.0), 4.0, style::WARNING);
        }
    }
}

fn menu(ui: &mut Ui, app: &mut App, roomy: bool) {
    const GROUPS: [&[Action]; 4] = [
        &[Action::Lobby, Action::NewGame, Action::TryAgain, Action::Show(Panel::Share)],
        &[Action::Open, Action::Save, Action::Export, Action::Paste],
        &[
            Action::Show(Panel::Patterns),
            Action::Timeline,
            Action::Show(Panel::People),
            Action::Show(Panel::Census),
            Action::Show(Panel::Records),
            Action::Show(Panel::Music),
            Action::Show(Panel::Board),
        ],
        &[Action::Show(Panel::Preferences), Action::Help],
    ];
    let opener = tool(ui, icon::LIST, "", 0.0, Look::Plain).on_hover_text("Menu");
    popup(ui, &opener, 230.0, PopupCloseBehavior::CloseOnClick, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
        for (index, group) in GROUPS.into_iter().enumerate() {
            if index > 0 {
                ui.add(egui::Separator::default().spacing(9.0));
            }
            for action in group.iter().copied() {
                let entry = egui::Button::new(action.label()).shortcut_text(widgets::muted(action.key()));
                if ui.add_enabled(app.obstacle(action).is_none(), entry).clicked() {
                    app.perform(action);
                }
            }
        }
    });

    let board = &app.session.link.board;
    let limit = if roomy { 16 } else { 6 };
    let name = if board.len() > limit { format!("{}…", &board[..limit - 1]) } else { board.clone() };
    let boards = wire(tool(ui, "", &name, 0.0, Look::Plain), app, Action::Lobby);
    for (column, row) in super::GLIDER {
        let corner = boards.rect.left_center() + vec2(10.0 + column as f32 * 6.0, row as f32 * 6.0 - 8.0);
        ui.painter().rect_filled(Rect::from_min_size(corner, Vec2::splat(5.0)), 1, ACCENT);
    }
}

fn run_button(ui: &mut Ui, app: &mut App) {
    let (symbol, label) = match (app.session.settings.running, app.session.board.generation()) {
        (true, _) => (icon::PAUSE, "Pause"),
        (false, 0) => (icon::PLAY, "Start"),
        (false, _) => (icon::PLAY, "Continue"),
    };
    let look = app.obstacle(Action::RunOrPause).map_or(Look::Primary, |_| Look::Unavailable);
    wire(tool(ui, symbol, label, 104.0, look), app, Action::RunOrPause);
}

pub(super) fn speed_field(ui: &mut Ui, app: &mut App, tip: &str) {
    let parse =
        |text: &str| text.parse::<Speed>().map_err(|_| "Type a number from 0.1 up, or max.".to_owned());
    if let Some(speed) = widgets::field(ui, tip, app.session.settings.speed, 56.0, parse) {
        app.session.set_speed(speed);
    }
}

fn speed(ui: &mut Ui, app: &mut App) {
    divider(ui, vec2(11.0, BUTTON));
    action_tool(ui, app, Action::Slower, icon::MINUS, "");
    let (place, opener) = ui.allocate_exact_size(vec2(76.0, BUTTON), Sense::click());
    ui.painter().rect_filled(place, 7, if opener.hovered() { style::HOVER } else { style::BAR });
    let text = words::speed(app.session.settings.speed).replace(",000,000 ", "M ").replace(",000 ", "k ");
    ui.painter_at(place).text(
        place.center(),
        Align2::CENTER_CENTER,
        text,
        egui::FontId::proportional(13.5),
        style::TEXT,
    );
    let opener = widgets::with_key(opener, "Speed, for everyone", "+ −", None);
    popup(ui, &opener, 250.0, PopupCloseBehavior::CloseOnClickOutside, |ui| {
        ui.spacing_mut().item_spacing.x = 8.0;
        widgets::row(ui, "Speed", |ui| speed_field(ui, app, "Generations a second"));
        widgets::note(ui, "Generations a second, from 0.1 up, or \"max\".");
    });
    action_tool(ui, app, Action::Faster, icon::PLUS, "");
}

pub(super) fn rail(ctx: &Context, app: &mut App, stage: Rect) {
    let groups: [&[(Action, &str)]; 4] = [
        &[
            (Action::Use(Tool::Draw), icon::PENCIL_SIMPLE),
            (Action::Use(Tool::Eraser), icon::ERASER),
            (Action::Use(Tool::Line), icon::LINE_SEGMENT),
            (Action::Use(Tool::Rectangle), icon::RECTANGLE),
            (Action::Use(Tool::Spray), icon::SPRAY_BOTTLE),
        ],
        &[(Action::Use(Tool::Select), icon::SELECTION), (Action::Use(Tool::Hand), icon::HAND)],
        &[(Action::Undo, icon::ARROW_U_UP_LEFT), (Action::Redo, icon::ARROW_U_UP_RIGHT)],
        &[
            (Action::ZoomIn, icon::MAGNIFYING_GLASS_PLUS),
            (Action::ZoomOut, icon::MAGNIFYING_GLASS_MINUS),
            (Action::Fit, icon::CORNERS_OUT),
        ][if stage.height() < 500.0 { 2 } else { 0 }..],
    ];
    let corner = stage.left_top() + vec2(10.0, if stage.height() < 440.0 { 3.0 } else { 12.0 });
    egui::Area::new(Id::new("rail")).fixed_pos(corner).constrain(false).show(ctx, |ui| {
        style::card().show(ui, |ui| {
            let height = stage.bottom() - corner.y - 12.0;
            ui.set_max_size(vec2(BUTTON, height));
            ui.spacing_mut().item_spacing.y = 2.0;
            let hidden = egui::scroll_area::ScrollBarVisibility::AlwaysHidden;
            egui::ScrollArea::vertical().max_height(height).scroll_bar_visibility(hidden).show(ui, |ui| {
                for (index, group) in groups.into_iter().enumerate() {
                    if index > 0 {
                        divider(ui, vec2(BUTTON, 7.0));
                    }
                    group.iter().for_each(|(action, symbol)| drop(action_tool(ui, app, *action, symbol, "")));
                    if index == 0 {
                        brush(ui, app);
                    }
                }
            });
        });
    });
}

fn brush(ui: &mut Ui, app: &mut App) {
    let opener = widgets::with_key(tool(ui, "", "", 0.0, Look::Plain), "Brush size", ", .", None);
    ui.painter().circle_stroke(opener.rect.center(), 10.0, (1.2, style::MUTED));
    ui.painter().text(
        opener.rect.center(),
        Align2::CENTER_CENTER,
        app.tools.brush,
        style::bold(11.0),
        style::TEXT,
    );
    popup(ui, &opener, 260.0, PopupCloseBehavior::CloseOnClickOutside, |ui| {
        widgets::row(ui, "Brush size", |ui| {
            ui.add(egui::Slider::new(&mut app.tools.brush, 1..=MAX_BRUSH).logarithmic(true))
        });
    });
}
