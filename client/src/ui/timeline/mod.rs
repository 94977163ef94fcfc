//! The timeline: a graph of the population, to scrub through in private.

mod axis;
mod graph;

use egui::{Context, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use lifeboard_engine::Rect;
use lifeboard_protocol::command::Restore;
use lifeboard_protocol::convert::{area_of, editing_space};
use lifeboard_protocol::http::Fork;
use lifeboard_protocol::{Command, Role, Settings};

use super::controls::Controls;
use super::style::{self, WARNING, WELL};
use super::widgets::{self, Look, at_left, at_right, muted, tool};
use crate::action::{BoardAction, Dialog, LobbyAction};
use crate::net::BoardLink;
use crate::session::BoardState;
use crate::shortcut::Shortcut;
use crate::text::words;
use crate::tools::Tool;
use graph::Graph;

/// How many of the latest moments to show. From the right.
const RANGES: [(Option<u64>, &str, &str); 3] = [
    (Some(200), "200", "The last 200 generations and edits"),
    (Some(5000), "5,000", "The last 5,000 generations and edits"),
    (None, "All", "All of the history that is kept"),
];

pub(super) fn show(
    ctx: &Context,
    board: &BoardState,
    link: &BoardLink,
    selection: Option<Rect>,
    controls: &mut Controls,
) {
    egui::TopBottomPanel::bottom("timeline").frame(style::bar(12, 6)).show(ctx, |ui| {
        widgets::remembered(ui, "timeline range", |ui, range: &mut Option<u64>| {
            ui.horizontal(|ui| {
                ui.set_height(widgets::BUTTON);
                at_right(ui, |ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    controls.tool(ui, Shortcut::Timeline, icon::CARET_DOWN, "");
                    if controls.is_available(Shortcut::NameMoment) {
                        controls.tool(ui, Shortcut::NameMoment, icon::FLAG, "");
                    }
                    named_moments(ui, board, controls);
                    ui.add_space(6.0);
                    match board.viewport.past() {
                        Some(past) => past_buttons(ui, past.seq, board, link, selection, controls),
                        None => range_buttons(ui, range),
                    }
                });
            });
            let (place, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), 66.0), Sense::click_and_drag());
            ui.painter().rect_filled(place, 6, WELL);
            let Some(timeline) = &board.answers.timeline else { return };
            let moment = board.viewport.moment;
            let graph =
                Graph::new(timeline, range.unwrap_or(u64::MAX), place.shrink2(vec2(8.0, 4.0)), moment);
            if let Some(seq) = graph.show(ui, response, &board.roster).filter(|seq| Some(*seq) != moment) {
                controls.push(BoardAction::GoTo(Some(seq)));
            }
        });
    });
}

/// Those too that lie outside the range on show.
fn named_moments(ui: &mut Ui, board: &BoardState, controls: &mut Controls) {
    if board.named_moments().is_empty() {
        return;
    }
    let moment = board.viewport.moment;
    let shown = board.named_moments().iter().find(|named| Some(named.seq) == moment);
    let all = board.named_moments().iter().rev().map(|named| (Some(named.seq), named.name.clone()));
    let shown = shown.map_or("Jump to…", |named| &named.name);
    if let Some(chosen) = widgets::pick(ui, "The moments that a host has named", shown, &moment, all) {
        controls.push(BoardAction::GoTo(chosen));
    }
}

fn range_buttons(ui: &mut Ui, range: &mut Option<u64>) {
    if let Some(chosen) = widgets::choice(ui, *range, &RANGES) {
        *range = chosen;
    }
    let ending = if ui.available_width() > 340.0 { " The others play on." } else { "" };
    let hint = muted(format!("Drag along the graph to look back.{ending}"));
    at_left(ui, |ui| ui.add(egui::Label::new(hint).truncate()));
}

fn past_buttons(
    ui: &mut Ui,
    seq: u64,
    board: &BoardState,
    link: &BoardLink,
    selection: Option<Rect>,
    controls: &mut Controls,
) {
    let roomy = ui.available_width() > 700.0;
    let offer = |ui: &mut Ui, symbol, label, tip: &str, allowed: bool| {
        let look = if allowed { Look::Plain } else { Look::Unavailable };
        tool(ui, symbol, if roomy { label } else { "" }, 0.0, look).on_hover_text(tip).clicked() && allowed
    };
    let back = tool(ui, icon::FAST_FORWARD, "Present", 0.0, Look::Primary);
    if widgets::with_key(back, "Back to the present", "Esc", None).clicked() {
        controls.push(BoardAction::GoTo(None));
    }
    ui.add_space(6.0);
    let (can_edit, is_sandbox) = (board.has_role(Role::Editor), board.play.current.is_none());
    let tip = "Revert: replay from here without one player's edits (hosts only)";
    if is_sandbox && offer(ui, icon::USER_MINUS, "Revert", tip, board.has_role(Role::Host)) {
        controls.push(Dialog::revert(None, Some(seq)));
    }
    if offer(
        ui,
        icon::GIT_FORK,
        "Fork",
        "Fork: start a new board from this moment",
        !board.arrival.is_guest(),
    ) {
        let title = format!(
            "{}, generation {}",
            board.settings.title_or(&link.board),
            board.shown_cells().generation()
        );
        controls.push(LobbyAction::fork(link, &title, Fork::new(link.board.clone()).seq(seq)));
    }
    let tip = "Restore: select a region (S), then copy it from this moment into the present";
    if is_sandbox && offer(ui, icon::SELECTION_FOREGROUND, "Restore", tip, can_edit) {
        restore(seq, selection, &board.settings, controls);
    }
    if is_sandbox
        && offer(ui, icon::REWIND, "Rewind", "Rewind: make this moment the present, for everyone", can_edit)
    {
        controls.push(BoardAction::rewind(seq));
    }
    let generation = words::number(board.shown_cells().generation());
    let title = egui::RichText::new(format!("Generation {generation}. Only you see this.")).color(WARNING);
    at_left(ui, |ui| ui.add(egui::Label::new(title).truncate()));
}

fn restore(seq: u64, selection: Option<Rect>, settings: &Settings, controls: &mut Controls) {
    let Some(area) = selection else {
        controls.push(Shortcut::Use(Tool::Select));
        return controls.info("Drag over the region to bring back, then click Restore again.");
    };
    if !editing_space(settings).rect().covers(area) {
        let Settings { width, height, .. } = settings;
        controls.warning(format!("The board is now {width}×{height}. What lay beyond that is left out."));
    }
    controls.push(BoardAction::SendFromPresent(Command::Restore(Restore::new(seq, area_of(area)))));
}
