//! The status line.

use egui::{Color32, Context, RichText, Sense, Ui, Vec2};
use lifeboard_protocol::{Edges, Role, Settings};

use super::controls::Controls;
use super::style::{self, GOOD, MUTED, PROBLEM, TEXT, WARNING};
use super::widgets::at_right;
use crate::convert::shape_and_rule;
use crate::session::{BoardState, ConnectionStatus};
use crate::shortcut::{Panel, Shortcut};
use crate::sound::MAX_SPEED;
use crate::words;

/// Where the board is served.
pub(super) struct BoardServer {
    pub(super) address: String,
    pub(super) is_ours: bool,
}

fn item(ui: &mut Ui, text: impl Into<String>, colour: Color32) -> egui::Response {
    ui.add(egui::Label::new(RichText::new(text).small().color(colour)).sense(Sense::click()))
}

/// A number that changes quickly, in a place that changes width only with its digits.
fn counter(ui: &mut Ui, name: &str, value: u64, tip: &str) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        (item(ui, name, MUTED) | item(ui, words::number(value), TEXT)).on_hover_text(tip);
    });
}

pub(super) fn show(
    ctx: &Context,
    board: &BoardState,
    server: &BoardServer,
    is_muted: bool,
    hovered_cell: Option<(i64, i64)>,
    controls: &mut Controls,
) {
    egui::TopBottomPanel::bottom("status").frame(style::bar(12, 3)).show(ctx, |ui| {
        let roomy = ui.available_width() > 1000.0;
        ui.spacing_mut().interact_size.y = 20.0;
        ui.spacing_mut().item_spacing.x = if roomy { 16.0 } else { 11.0 };
        ui.horizontal(|ui| {
            connection(ui, board, server, controls);
            if board.you.is_none() {
                return;
            }
            players(ui, board, controls);
            settings(ui, board.shown_settings(), is_muted, roomy, controls);
            run(ui, board, roomy);
            if let Some((x, y)) = hovered_cell.filter(|_| ui.available_width() > 70.0) {
                let text = RichText::new(format!("{x}, {y}")).small().color(MUTED);
                at_right(ui, |ui| ui.add(egui::Label::new(text).truncate()));
            }
        });
    });
}

fn connection(ui: &mut Ui, board: &BoardState, server: &BoardServer, controls: &mut Controls) {
    let (colour, text) = match &board.status {
        ConnectionStatus::Online if server.is_ours => (GOOD, format!("Hosting at {}", server.address)),
        ConnectionStatus::Online => (GOOD, format!("Joined {}", server.address)),
        ConnectionStatus::Connecting => (WARNING, "Connecting".into()),
        ConnectionStatus::Retrying(_) if board.you.is_some() => (WARNING, "Reconnecting".into()),
        ConnectionStatus::Retrying(_) | ConnectionStatus::Refused(_) => (PROBLEM, "Not connected".into()),
    };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        ui.set_max_width((ui.available_width() / 4.0).max(190.0));
        let (dot, _) = ui.allocate_exact_size(Vec2::splat(8.0), Sense::hover());
        ui.painter().circle_filled(dot.center(), 4.0, colour);
        controls.bind(item(ui, text, TEXT), Shortcut::Show(Panel::Share));
    });
}

fn players(ui: &mut Ui, board: &BoardState, controls: &mut Controls) {
    let players = words::count(board.roster.count().max(1).into(), "player");
    controls.bind(item(ui, players, MUTED), Shortcut::Show(Panel::People));
    if !board.has_role(Role::Editor) {
        item(ui, "watching", WARNING).on_hover_text("You can look and chat. A host can make you an editor.");
    }
}

fn settings(ui: &mut Ui, settings: &Settings, is_muted: bool, roomy: bool, controls: &mut Controls) {
    let rule = match words::rule_name(&settings.rule).filter(|_| roomy) {
        Some(name) => format!("{name} {}", settings.rule),
        None => settings.rule.clone(),
    };
    controls.bind(item(ui, rule, MUTED), Shortcut::Show(Panel::Board));
    let (edges, tip) = match settings.edges {
        Edges::Wrap => (" wraps", "The dashed edges wrap: what leaves one side comes in on the other."),
        Edges::Wall => (" walled", "Nothing lives beyond the wall."),
        _ => ("", "There may be more of the board beyond what is shown."),
    };
    item(ui, format!("{}×{}{edges}", settings.width, settings.height), MUTED).on_hover_text(tip);
    if let Err(unsupported) = shape_and_rule(settings) {
        item(ui, "app needs updating", WARNING).on_hover_text(words::unsupported(&unsupported));
    }
    if settings.sparks > 0.0 {
        item(ui, "sparks", WARNING)
            .on_hover_text("Now and then a cluster of cells lands by itself, with a flash.");
    }
    if settings.sequencer.is_some() && settings.speed.per_second() > MAX_SPEED {
        controls.bind(item(ui, "too fast for music", WARNING), Shortcut::Show(Panel::Music));
    } else if settings.sequencer.is_some() && is_muted {
        controls.bind(item(ui, "muted", WARNING), Shortcut::Mute);
    }
}

fn run(ui: &mut Ui, board: &BoardState, roomy: bool) {
    let speed = words::speed(board.settings.speed);
    if board.viewport.past().is_some() {
        item(ui, "In the past", WARNING);
    } else if let Some(stepping) = &board.stepping {
        item(ui, "Stepping", GOOD).on_hover_text(words::stepping(stepping));
    } else if board.settings.running {
        item(ui, format!("Running, {speed}"), GOOD);
    } else {
        item(ui, format!("Paused, {speed}"), MUTED);
    }
    let cells = board.shown_cells();
    counter(ui, if roomy { "Generation" } else { "Gen" }, cells.generation(), "Generation");
    counter(
        ui,
        if roomy { "Population" } else { "Pop" },
        cells.population(),
        "Live cells on the whole board",
    );
    if let Some(ended) = board.ending.as_ref().filter(|ended| roomy && ended.lifespan > 0) {
        item(ui, words::outcome(ended.outcome), WARNING).on_hover_text(words::ending(ended));
    }
}
