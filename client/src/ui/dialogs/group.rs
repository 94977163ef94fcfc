//! Locking an area, naming a moment, and using a lesson for another group.

use egui::Ui;
use lifeboard_engine::Rect;
use lifeboard_protocol::command::{Lock, MAX_LABEL_CHARS, MAX_TITLE_CHARS, NameMoment};
use lifeboard_protocol::convert::area_of;
use lifeboard_protocol::http::Fork;
use lifeboard_protocol::{Command, PlayerId, Role};

use super::parts::{Answer, focused, footer};
use crate::action::{BoardAction, LobbyAction, ToolAction};
use crate::session::BoardState;
use crate::state::ScreenState;
use crate::ui::controls::Controls;
use crate::ui::fields::text_box;
use crate::ui::widgets::{checkbox, note, pick, row, scroll_area, section};

const MAX_LISTED_PLAYERS: usize = 250;

pub(super) fn lock(
    ui: &mut Ui,
    area: Rect,
    players: &mut Vec<PlayerId>,
    board: &BoardState,
    controls: &mut Controls,
) -> Answer {
    ui.heading(format!("Lock this {}×{} area", area.w, area.h));
    note(ui, "Only hosts, and those whom you tick, can then change its cells. Life itself still crosses it.");
    let guests =
        board.roster.everyone().filter(|player| player.role != Role::Host && player.removed.is_none());
    let guests: Vec<_> = guests.take(MAX_LISTED_PLAYERS).collect();
    if !guests.is_empty() {
        section(ui, "A plot for");
    }
    scroll_area().max_height(200.0).show(ui, |ui| {
        for guest in guests {
            let mut is_ticked = players.contains(&guest.id);
            let label = if guest.online { guest.name.clone() } else { format!("{} (away)", guest.name) };
            if checkbox(ui, &mut is_ticked, label).changed() {
                players.retain(|player| *player != guest.id);
                players.extend(is_ticked.then_some(guest.id));
            }
        }
    });
    let answer = footer(ui, "Lock", true, |_| {});
    if answer == Answer::Accepted {
        controls.push(BoardAction::Send(Command::Lock(Lock::new(area_of(area)).players(players.clone()))));
        controls.push(ToolAction::Select(None));
    }
    answer
}

pub(super) fn name_moment(ui: &mut Ui, name: &mut String, seq: u64, controls: &mut Controls) -> Answer {
    ui.heading("Name this moment");
    note(ui, "It is kept however history is thinned, and anyone can jump to it on the timeline.");
    focused(ui, text_box(name, "Start of lesson 2", f32::INFINITY).char_limit(MAX_LABEL_CHARS));
    let answer = footer(ui, "Name it", !name.trim().is_empty(), |_| {});
    if answer == Answer::Accepted {
        controls.push(BoardAction::Send(Command::NameMoment(NameMoment::new(name.trim().into()).seq(seq))));
    }
    answer
}

/// A fork with none of this group in it.
pub(super) fn another_group(
    ui: &mut Ui,
    title: &mut String,
    seq: &mut Option<u64>,
    ScreenState { board, link, .. }: ScreenState<'_>,
    controls: &mut Controls,
) -> Answer {
    ui.heading("Use for another group");
    note(
        ui,
        "A new board gets the cells, labels, settings, locks and empty plots. It has none of this one's players, chat, \
         records or history. This board stays as it is.",
    );
    row(ui, "Title", |ui| focused(ui, text_box(title, "Its title", 260.0).char_limit(MAX_TITLE_CHARS)));
    let named = board.named_moments().iter().rev().map(|named| (Some(named.seq), named.name.clone()));
    let on_screen = (Some(board.shown_cells().seq()), "As on screen".to_owned());
    let moments =
        Vec::from_iter([(None, "Before guests drew".to_owned())].into_iter().chain(named).chain([on_screen]));
    let shown =
        moments.iter().find(|(moment, _)| moment == seq).map_or("As it was", |(_, name)| name).to_owned();
    *seq = row(ui, "Cells", |ui| pick(ui, "The moment to start from", &shown, seq, moments)).unwrap_or(*seq);
    let answer = footer(ui, "Make it", !title.trim().is_empty(), |_| {});
    if answer == Answer::Accepted {
        let fork = Fork { seq: *seq, before_guests: Some(seq.is_none()), ..Fork::new(link.board.clone()) };
        controls.push(LobbyAction::fork(link, title, fork));
        // It closes once the board is made, so that another moment can be chosen if this one is not kept.
        return Answer::Undecided;
    }
    answer
}
