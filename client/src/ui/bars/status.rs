//! The status line.

use egui::{Align2, Color32, Context, Id, Margin, RichText, Sense, TextStyle, Ui, Vec2, vec2};
use lifeboard_protocol::convert::{Unsupported, space_and_rule};
use lifeboard_protocol::event::{Ended, Outcome};
use lifeboard_protocol::music::MAX_SPEED;
use lifeboard_protocol::{Edges, Role, Settings};

use crate::session::{BoardState, ConnectionStatus};
use crate::shortcut::{Panel, Shortcut};
use crate::state::{Editor, Obstacle};
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::style::{self, ACCENT, GOOD, MUTED, PROBLEM, TEXT, WARNING};
use crate::ui::widgets::at_right;

/// A `MAP` rule would fill the line.
const MAX_RULE_CHARS: usize = 18;

/// Where the board is served.
pub(in crate::ui) struct BoardServer {
    pub(in crate::ui) address: String,
    pub(in crate::ui) is_ours: bool,
}

fn item(ui: &mut Ui, text: impl Into<String>, colour: Color32) -> egui::Response {
    ui.add(egui::Label::new(RichText::new(text).small().color(colour)).sense(Sense::click()))
}

/// What an [`item`] with this text would take of the line.
fn width_of(ui: &Ui, text: &str) -> f32 {
    let font = TextStyle::Small.resolve(ui.style());
    ui.painter().layout_no_wrap(text.into(), font, TEXT).size().x + ui.spacing().item_spacing.x
}

/// A number that changes quickly, in a place that changes width only with its digits.
fn counter(ui: &mut Ui, name: &str, value: String) -> egui::Response {
    let both = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        item(ui, name, MUTED) | item(ui, value, TEXT)
    };
    ui.scope(both).inner
}

pub(in crate::ui) fn show(
    ctx: &Context,
    board: &BoardState,
    server: &BoardServer,
    is_muted: bool,
    editor: &Editor,
    controls: &mut Controls,
) {
    // Left to egui, the height is a guess in the first frame, and the board jumps in the second.
    egui::TopBottomPanel::bottom("status").exact_height(26.0).frame(style::bar(12, 3)).show(ctx, |ui| {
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
            view(ui, board, editor, roomy, controls);
            run(ui, board);
            counters(ui, board, roomy, controls);
            ending(ui, board);
            name(ui, board, controls);
            if let Some((x, y)) = editor.hovered_cell() {
                coordinates(ui, format!("{x}, {y}"));
            }
        });
    });
}

/// A plane's may have 17 digits each. Those that the line has no room for float above it, whole.
fn coordinates(ui: &mut Ui, text: String) {
    let fits = width_of(ui, &text) <= ui.available_width();
    let label = egui::Label::new(RichText::new(text).small().color(MUTED)).extend();
    if fits {
        at_right(ui, |ui| ui.add(label));
        return;
    }
    let corner = ui.max_rect().left_top() - vec2(0.0, 8.0);
    let area = egui::Area::new(Id::new("coordinates")).pivot(Align2::LEFT_BOTTOM).fixed_pos(corner);
    area.interactable(false).show(ui.ctx(), |ui| {
        style::card().corner_radius(6).inner_margin(Margin::symmetric(8, 2)).show(ui, |ui| ui.add(label));
    });
}

/// A plane has no edge to judge the zoom by.
fn view(ui: &mut Ui, board: &BoardState, editor: &Editor, roomy: bool, controls: &mut Controls) {
    let cells_a_pixel = editor.camera().scale().recip().round() as u64;
    if board.space().is_endless() && cells_a_pixel >= 2 && roomy {
        item(ui, format!("1:{}", words::short_number(cells_a_pixel)), MUTED)
            .on_hover_text(format!("A pixel is {} wide.", words::count(cells_a_pixel, "cell")));
    }
    if let Some(envelope) = board.envelope.latest() {
        let since = if envelope.generation > 0 {
            format!(" from {}", words::short_number(envelope.generation))
        } else {
            String::new()
        };
        controls.bind(item(ui, format!("envelope{since}"), ACCENT), Shortcut::Envelope);
    }
    if editor.framing.is_auto_fitting() {
        controls.bind(item(ui, "auto-fit", ACCENT), Shortcut::AutoFit);
    } else if editor.framing.is_tracking() {
        controls.bind(item(ui, "tracking", ACCENT), Shortcut::Track);
    }
}

fn connection(ui: &mut Ui, board: &BoardState, server: &BoardServer, controls: &mut Controls) {
    let (colour, text) = match &board.status {
        ConnectionStatus::Online if board.is_stalled() => (WARNING, "No answer".into()),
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
    let players = words::count(board.roster.count.max(1), "player");
    controls.bind(item(ui, players, MUTED), Shortcut::Show(Panel::People));
    if let Some(obstacle) = Obstacle::to_acting_as(Role::Editor, board).filter(|_| board.is_online()) {
        let (text, colour) =
            if board.has_role(Role::Painter) { ("painter", MUTED) } else { ("viewer", WARNING) };
        item(ui, text, colour).on_hover_text(obstacle.to_string());
    }
}

fn settings(ui: &mut Ui, settings: &Settings, is_muted: bool, roomy: bool, controls: &mut Controls) {
    let rule = match words::rule_name(&settings.rule).filter(|_| roomy) {
        Some(name)
            if settings.rule_table.is_some()
                || name == settings.rule
                || settings.rule.len() > MAX_RULE_CHARS =>
        {
            name.into()
        }
        Some(name) => format!("{name} {}", settings.rule),
        None => words::shortened(&settings.rule, MAX_RULE_CHARS),
    };
    controls.bind(item(ui, rule, MUTED), Shortcut::Show(Panel::Board));
    let edges = match settings.edges {
        Edges::Wrap => " wraps".into(),
        Edges::Wall => " walled".into(),
        Edges::Unbounded | Edges::Unknown => String::new(),
        other => format!(" {}", words::edges(other)),
    };
    item(ui, words::board_size(settings) + &edges, MUTED)
        .on_hover_text(words::how_edges_join(settings.edges));
    if let Err(unsupported) = space_and_rule(settings) {
        let is_on_its_way = matches!(unsupported, Unsupported::Table(_));
        item(ui, if is_on_its_way { "fetching the rule" } else { "app needs updating" }, WARNING)
            .on_hover_text(words::unsupported(&unsupported));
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

fn run(ui: &mut Ui, board: &BoardState) {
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
}

/// Each is exact if the line has room, and else rounded. The tooltip is always exact.
fn counters(ui: &mut Ui, board: &BoardState, roomy: bool, controls: &mut Controls) {
    let cells = board.shown_cells();
    let (generation, population) = (u128::from(cells.generation()), cells.exact_population());
    let names = if roomy { ["Generation", "Population"] } else { ["Gen", "Pop"] };
    let exact = [words::number(generation), words::population(population)];
    let fits = |[one, other]: &[String; 2]| {
        width_of(ui, &format!("{} {one}", names[0])) + width_of(ui, &format!("{} {other}", names[1]))
            <= ui.available_width()
    };
    let [shown_generation, shown_population] =
        [exact.clone(), [exact[0].clone(), words::short_population(population)]]
            .into_iter()
            .find(fits)
            .unwrap_or([words::short_number(generation), words::short_population(population)]);
    let tip = format!("Generation {}. Click to go to another.", exact[0]);
    if counter(ui, names[0], shown_generation).on_hover_text(tip).clicked() {
        controls.push(Shortcut::GoToGeneration);
    }
    counter(ui, names[1], shown_population)
        .on_hover_text(format!("Live cells on the whole board: {}", exact[1]));
}

fn ending(ui: &mut Ui, board: &BoardState) {
    // That an empty or a still drawing goes nowhere is no news.
    let is_news = |ended: &&Ended| ended.lifespan > 0 || ended.outcome == Outcome::Oscillating;
    let Some(ended) = board.ending.as_ref().filter(is_news) else { return };
    let text = words::outcome(ended.outcome, ended.period, &board.settings);
    if width_of(ui, &text) <= ui.available_width() {
        item(ui, text, TEXT).on_hover_text(words::ending(ended));
    }
}

/// It leaves room for the coordinates.
fn name(ui: &mut Ui, board: &BoardState, controls: &mut Controls) {
    let about = &board.shown_writing().about;
    let Some(name) = about
        .name
        .as_ref()
        .or(about.author.as_ref())
        .or(about.comments.first())
        .map(|name| words::shortened(name, 24))
    else {
        return;
    };
    if width_of(ui, &name) + width_of(ui, "-0000, -0000") <= ui.available_width() {
        controls.bind(item(ui, name, TEXT), Shortcut::About);
    }
}
