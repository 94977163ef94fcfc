//! Forking a moment, and reverting a player.

use egui::Ui;
use lifeboard_protocol::PlayerId;
use lifeboard_protocol::http::{Fork, NewBoard};

use super::parts::{Answer, focused, footer};
use crate::action::{BoardAction, LobbyAction};
use crate::link::BoardLink;
use crate::session::BoardState;
use crate::ui::controls::Controls;
use crate::ui::fields::text_box;
use crate::ui::widgets::{self, note, pick, row};
use crate::words;

pub(super) fn fork(
    ui: &mut Ui,
    name: &mut String,
    seq: u64,
    origin: &BoardLink,
    controls: &mut Controls,
) -> Answer {
    ui.heading("Fork a new board");
    note(ui, "It starts from the moment on screen, with you as its host. This board carries on.");
    focused(ui, text_box(name, "A name for the new board", f32::INFINITY));
    let link = origin.with_board(name.trim());
    if let Err(error) = &link
        && !name.is_empty()
    {
        widgets::problem(ui, error);
    }
    let answer = footer(ui, "Fork", link.is_ok(), |_| {});
    if let (Answer::Accepted, Ok(link)) = (answer, link) {
        let mut board = NewBoard::default();
        board.fork = Some(Fork::new(origin.board.clone()).seq(seq));
        controls.push(LobbyAction::Create(link, board.into()));
        // It closes once the board is made, so that a name that is taken can be corrected.
        return Answer::Undecided;
    }
    answer
}

pub(super) fn revert(
    ui: &mut Ui,
    player: &mut Option<PlayerId>,
    since: &mut Option<u64>,
    board: &BoardState,
    controls: &mut Controls,
) -> Answer {
    ui.heading("Revert a player");
    note(
        ui,
        "History is replayed without their drawing and erasing, so the damage that spread from it goes too. Everyone else's edits stay.",
    );
    let (roster, timeline) = (&board.roster, board.answers.timeline.as_ref());
    let mut everyone: Vec<_> =
        roster.players().iter().chain(roster.visitors()).map(|it| (Some(it.id), it.name.clone())).collect();
    everyone.sort_by_key(|(id, _)| *id);
    everyone.dedup_by_key(|(id, _)| *id);
    let name = player.map_or("Choose…".into(), |id| roster.name_of(id));
    *player = row(ui, "Player", |ui| pick(ui, "Whose edits to leave out", &name, player, everyone))
        .unwrap_or(*player);

    let edits =
        timeline.iter().flat_map(|timeline| &timeline.edits).filter(|edit| Some(edit.player) == *player);
    let mut moments = vec![(None, "The start of history".to_owned())];
    moments.extend(board.viewport.moment().map(|seq| (Some(seq), "The moment on screen".into())));
    moments.extend((1..=50_u64).zip(edits.rev()).map(|(count, edit)| {
        (
            Some(edit.seq.saturating_sub(1)),
            format!("{} ago ({})", words::count(count, "edit"), edit.kind.replace('_', " ")),
        )
    }));
    let shown = moments
        .iter()
        .find(|(seq, _)| seq == since)
        .map_or("An earlier moment".into(), |(_, name)| name.clone());
    *since = row(ui, "From", |ui| pick(ui, "Their edits after this are left out", &shown, since, moments))
        .unwrap_or(*since);

    let choice =
        player.zip(since.or(timeline.and_then(|timeline| timeline.spans.first()).map(|[first, _]| *first)));
    let answer = footer(ui, "Revert", choice.is_some(), |_| {});
    if let (Answer::Accepted, Some((player, since))) = (answer, choice) {
        controls.push(BoardAction::Revert { player, since });
    }
    answer
}
