//! The status line.

use egui::{Color32, Context, RichText, Sense, Ui, Vec2};
use lifeboard_protocol::{Edges, Role};

use super::style::{self, GOOD, MUTED, PROBLEM, TEXT, WARNING};
use super::widgets::{at_right, wire};
use crate::app::{Action, App, Panel};
use crate::session::Status;
use crate::sound::MAX_SPEED;
use crate::words;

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

pub(super) fn show(ctx: &Context, app: &mut App) {
    egui::TopBottomPanel::bottom("status").frame(style::bar(12, 3)).show(ctx, |ui| {
        let roomy = ui.available_width() > 1000.0;
        ui.spacing_mut().interact_size.y = 20.0;
        ui.spacing_mut().item_spacing.x = if roomy { 16.0 } else { 11.0 };
        ui.horizontal(|ui| {
            connection(ui, app);
            if app.session.you.is_some() {
                board(ui, app, roomy);
                at_right(ui, |ui| pointer(ui, app));
            }
        });
    });
}

fn connection(ui: &mut Ui, app: &mut App) {
    let server = app.public_link().server();
    let (colour, text) = match &app.session.status {
        Status::Online if app.home_of(&app.session.link).is_some_and(|home| home.is_ours) => {
            (GOOD, format!("Hosting at {server}"))
        }
        Status::Online => (GOOD, format!("Joined {server}")),
        Status::Connecting => (WARNING, "Connecting".into()),
        Status::Retrying(_) if app.session.you.is_some() => (WARNING, "Reconnecting".into()),
        Status::Retrying(_) | Status::Refused(_) => (PROBLEM, "Not connected".into()),
    };
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.style_mut().wrap_mode) =
            (6.0, Some(egui::TextWrapMode::Truncate));
        ui.set_max_width((ui.available_width() / 4.0).max(190.0));
        let (dot, _) = ui.allocate_exact_size(Vec2::splat(8.0), Sense::hover());
        ui.painter().circle_filled(dot.center(), 4.0, colour);
        wire(item(ui, text, TEXT), app, Action::Show(Panel::Share));
    });
}

fn board(ui: &mut Ui, app: &mut App, roomy: bool) {
    let players = words::count(app.session.crowd.count.max(1).into(), "player");
    wire(item(ui, players, MUTED), app, Action::Show(Panel::People));
    if !app.session.has_role(Role::Editor) {
        item(ui, "watching", WARNING).on_hover_text("You can look and chat. A host can make you an editor.");
    }

    let settings = app.session.shown_settings().clone();
    let rule = match words::rule_name(&settings.rule).filter(|_| roomy) {
        Some(name) => format!("{name} {}", settings.rule),
        None => settings.rule.clone(),
    };
    wire(item(ui, rule, MUTED), app, Action::Show(Panel::Board));
    let (edges, tip) = match settings.edges {
        Edges::Wrap => ("wraps", "The dashed edges wrap: what leaves one side comes in on the other."),
        _ => ("walled", "Nothing lives beyond the wall."),
    };
    item(ui, format!("{}×{} {edges}", settings.width, settings.height), MUTED).on_hover_text(tip);
    if settings.sparks > 0.0 {
        item(ui, "sparks", WARNING)
            .on_hover_text("Now and then a cluster of cells lands by itself, with a flash.");
    }

    if settings.sequencer.is_some() && settings.speed.per_second() > MAX_SPEED {
        wire(item(ui, "too fast for music", WARNING), app, Action::Show(Panel::Music));
    } else if settings.sequencer.is_some() && app.preferences.value.muted {
        wire(item(ui, "muted", WARNING), app, Action::Mute);
    }

    let speed = words::speed(settings.speed);
    match (&app.session.sight.past, settings.running) {
        (Some(_), _) => item(ui, "In the past", WARNING),
        (None, true) => item(ui, format!("Running, {speed}"), GOOD),
        (None, false) => item(ui, format!("Paused, {speed}"), MUTED),
    };
    let (generation, population) =
        (app.session.shown_board().generation(), app.session.shown_board().population());
    counter(ui, if roomy { "Generation" } else { "Gen" }, generation, "Generation");
    counter(ui, if roomy { "Population" } else { "Pop" }, population, "Live cells on the whole board");
    if let Some(ended) = app.session.ending.as_ref().filter(|ended| roomy && ended.lifespan > 0) {
        item(ui, words::outcome(ended.outcome), WARNING).on_hover_text(words::ending(ended));
    }
}

fn pointer(ui: &mut Ui, app: &App) {
    let cell =
        app.pointer.map(|at| app.camera.cell_at(at)).filter(|(x, y)| app.shape().rect().contains(*x, *y));
    if let (Some((x, y)), true) = (cell, ui.available_width() > 70.0) {
        ui.add(egui::Label::new(RichText::new(format!("{x}, {y}")).small().color(MUTED)).truncate());
    }
}
