//! A match's page: what to do now, the scores, and at the end the winner and a graph.

use egui::{Align2, FontId, Rect, Sense, Shape, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use lifeboard_protocol::matches::{AddBot, Contestant, Match, MatchGame, Phase, ReplayMatch};
use lifeboard_protocol::{Command, Role};

use super::page::{PAGE_WIDTH, scrolling};
use crate::action::{BoardAction, Dialog, FileAction, MatchAction};
use crate::files::ExportKind;
use crate::session::BoardState;
use crate::shortcut::{Panel, Shortcut};
use crate::text::{matches, words};
use crate::ui::controls::Controls;
use crate::ui::style::{self, MUTED, WELL};
use crate::ui::widgets::{self, BUTTON, at_left, at_right, button, note, primary, section};

const GRAPH_HEIGHT: f32 = 110.0;
const LEVELS: [(u8, &str); 3] = [(1, "Easy"), (2, "Medium"), (3, "Hard")];

pub(super) fn show(ui: &mut Ui, current: &Match, board: &BoardState, controls: &mut Controls) {
    let play = &board.play;
    ui.horizontal(|ui| {
        ui.set_height(BUTTON);
        ui.add(
            egui::Label::new(egui::RichText::new(matches::title(current, board.my_id())).heading())
                .truncate(),
        );
    });
    scrolling(ui, |ui| {
        let advice =
            matches::advice(current, play.own(), play.has_free_seat() && board.has_role(Role::Painter));
        if !advice.is_empty() {
            ui.label(advice);
        }
        ui.horizontal_wrapped(|ui| buttons(ui, current, board, controls));
        graph(ui, current);
        section(ui, if current.game == MatchGame::Contest { "Generations" } else { "Living cells" });
        let top = current.players.first().map_or(0, |first| first.score);
        for contestant in &current.players {
            row(ui, contestant, top, current, board, controls);
        }
        if let unlisted @ 1.. = (current.count as usize).saturating_sub(current.players.len()) {
            note(ui, format!("And {unlisted} more."));
        }
        if play.has_free_seat() && board.has_role(Role::Editor) {
            section(ui, "Add a bot");
            ui.horizontal(|ui| {
                for (level, _) in LEVELS.into_iter().filter(|(_, label)| ui.button(*label).clicked()) {
                    controls.push(BoardAction::Send(Command::AddBot(AddBot::new().level(level))));
                }
            });
        }
        ui.add_space(12.0);
        ui.horizontal_wrapped(|ui| ways_out(ui, current, board, controls));
    });
}

fn buttons(ui: &mut Ui, current: &Match, board: &BoardState, controls: &mut Controls) {
    if board.play.cells_left().is_some() {
        controls.button(ui, Shortcut::Show(Panel::Patterns));
    }
    if board.play.has_free_seat() {
        controls.button(ui, Shortcut::Show(Panel::Share));
    }
    if current.phase != Phase::Over {
        return;
    }
    if board.may_replace_match() && primary(ui, "Rematch").clicked() {
        controls.push(BoardAction::SendAgreed(Command::StartMatch(current.rules.clone().rematch(true))));
    }
    if button(ui, "Replay", "Watch it again. Only you see it.") {
        controls.push(MatchAction::Watch(Command::ReplayMatch(ReplayMatch::new()).into()));
    }
    if current.game != MatchGame::Territory
        && button(ui, "Save entries", "A file for each, named after its player")
    {
        controls.push(FileAction::OfferExport(ExportKind::Plots));
    }
}

fn ways_out(ui: &mut Ui, current: &Match, board: &BoardState, controls: &mut Controls) {
    controls.button(ui, Shortcut::NewGame);
    let end = BoardAction::Send(Command::EndMatch);
    if !board.may_replace_match() || !button(ui, "End the match", "The board becomes a sandbox again") {
        return;
    }
    if current.phase == Phase::Over {
        controls.push(end);
    } else {
        controls.push(Dialog::confirm(
            "End the match?",
            "It stops for everyone, with no winner.",
            "End it",
            end,
        ));
    }
}

fn row(
    ui: &mut Ui,
    contestant: &Contestant,
    top: u64,
    current: &Match,
    board: &BoardState,
    controls: &mut Controls,
) {
    let Contestant { player, score, best, ready, outlives, .. } = *contestant;
    let has_won = current.winners.as_ref().is_some_and(|winners| winners.contains(&player));
    let mark = if has_won {
        icon::TROPHY
    } else if ready == Some(true) {
        icon::CHECK
    } else {
        ""
    };
    let name = format!("{}{} {mark}", contestant.name, if player == board.my_id() { " (you)" } else { "" });
    let is_scored = current.game != MatchGame::Contest || current.phase == Phase::Over;
    let tile = widgets::tile(ui, false, |ui| {
        at_right(ui, |ui| {
            if is_scored {
                ui.label(widgets::strong(format!(
                    "{}{}",
                    if outlives == Some(true) { "over " } else { "" },
                    words::number(score)
                )));
            }
            if let Some(best) = best {
                ui.label(widgets::muted(format!("best {}", words::number(best))).small());
            }
            at_left(ui, |ui| {
                ui.add(egui::Label::new(widgets::strong(name).color(style::player(player))).truncate())
            });
        });
    });
    let length = (tile.rect.width() - 12.0) * score as f32 / top.max(1) as f32;
    ui.painter().rect_filled(
        Rect::from_min_size(tile.rect.left_bottom() + vec2(6.0, -4.0), vec2(length, 4.0)),
        2,
        style::player(player),
    );
    if tile.clicked() && is_scored && current.game == MatchGame::Contest {
        controls.push(MatchAction::Watch(Command::ReplayMatch(ReplayMatch::new().player(player)).into()));
    }
}

/// Each player's score, from the start of the match to its end.
fn graph(ui: &mut Ui, current: &Match) {
    let lines = || current.players.iter().filter_map(|it| Some((it.player, it.graph.as_ref()?)));
    let Some(top) = lines().flat_map(|(_, scores)| scores).max() else { return };
    let (whole, _) = ui.allocate_exact_size(vec2(PAGE_WIDTH, GRAPH_HEIGHT), Sense::hover());
    let (painter, inside) = (ui.painter_at(whole), whole.shrink(6.0));
    painter.rect_filled(whole, 7, WELL);
    for round in 1..current.round {
        let x = inside.left() + inside.width() * round as f32 / current.round as f32;
        painter.vline(x, whole.y_range(), (1.0, style::LINE));
    }
    for (player, scores) in lines().rev() {
        let step = inside.width() / (scores.len().max(2) - 1) as f32;
        let height = |score: u64| inside.bottom() - inside.height() * score as f32 / (*top).max(1) as f32;
        let points =
            (0..).zip(scores).map(|(index, score)| pos2(inside.left() + step * index as f32, height(*score)));
        painter.add(Shape::line(points.collect(), (1.8, style::player(player))));
    }
    painter.text(
        inside.left_top(),
        Align2::LEFT_TOP,
        words::count(*top, "cell"),
        FontId::proportional(11.0),
        MUTED,
    );
}
