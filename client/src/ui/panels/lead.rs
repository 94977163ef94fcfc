//! Leading a group: everyone's attention, the locked areas, and the named moments.

use egui::Ui;
use egui_phosphor::regular as icon;
use lifeboard_protocol::command::{Unlock, UnnameMoment};
use lifeboard_protocol::convert::rect_of;
use lifeboard_protocol::event::LockedArea;
use lifeboard_protocol::reply::NamedMoment;
use lifeboard_protocol::{Area, Command};

use crate::action::{BoardAction, CameraAction, Dialog, LayoutAction};
use crate::session::BoardState;
use crate::shortcut::Shortcut;
use crate::state::ScreenState;
use crate::ui::controls::Controls;
use crate::ui::widgets::{self, at_left, at_right, button, icon_button, note, section};

/// Only a host sees it.
pub(super) fn show(ui: &mut Ui, state: ScreenState<'_>, controls: &mut Controls) {
    let (board, selection) = (state.board, state.editor.tools.selection);
    controls.button(ui, Shortcut::Bring);
    controls.checkbox(ui, Shortcut::GuestsWatch, board.settings.guests_watch);
    if board.play.current.is_none() {
        section(ui, "Locked areas");
        controls.button(ui, Shortcut::Lock);
        if board.locks.is_empty() {
            note(ui, "Select an area (S), then lock it for hosts alone, or for some players.");
        }
        for lock in board.locks.iter().filter(|lock| lock.kind.is_none()) {
            lock_row(ui, lock, board, controls);
        }
        section(ui, "Plots");
        super::plots::show(ui, board, selection, controls);
    }

    section(ui, "Named moments");
    controls.button(ui, Shortcut::NameMoment);
    for named in board.named_moments().iter().rev() {
        moment_row(ui, named, board, controls);
    }
    if !board.arrival.is_guest() {
        section(ui, "Next time");
        if button(ui, "Use for another group…", "A new board with the lesson, and nothing of this group") {
            controls
                .push(Dialog::AnotherGroup { title: format!("{}, another group", state.title()), seq: None });
        }
    }
}

fn lock_row(ui: &mut Ui, lock: &LockedArea, board: &BoardState, controls: &mut Controls) {
    let Some(area @ Area { x, y, w, h }) = lock.areas.first().copied() else { return };
    let whose =
        if lock.players.is_empty() { "Hosts alone".into() } else { board.roster.names_of(&lock.players) };
    let row = widgets::tile(ui, false, |ui| {
        at_right(ui, |ui| {
            if icon_button(ui, icon::LOCK_SIMPLE_OPEN, "Unlock it") {
                controls.push(BoardAction::Send(Command::Unlock(Unlock::new(lock.id))));
            }
            at_left(ui, |ui| widgets::caption(ui, &whose, &format!("{w}×{h} at {x}, {y}")));
        });
    });
    if row.on_hover_text("Go there").clicked() {
        controls.push(CameraAction::Fit(rect_of(area)));
    }
}

fn moment_row(ui: &mut Ui, named: &NamedMoment, board: &BoardState, controls: &mut Controls) {
    let row = widgets::tile(ui, board.viewport.moment == Some(named.seq), |ui| {
        at_right(ui, |ui| {
            if icon_button(ui, icon::TRASH, "Take its name away") {
                let unname = BoardAction::Send(Command::UnnameMoment(UnnameMoment::new(named.seq)));
                let detail = "It may then be thinned out of history, as any other moment is.";
                controls.push(Dialog::confirm(format!("Forget “{}”?", named.name), detail, "Forget", unname));
            }
            at_left(ui, |ui| ui.add(egui::Label::new(widgets::strong(&named.name)).truncate()));
        });
    });
    if row.on_hover_text("Look at it. Only you see that.").clicked() {
        controls.push(LayoutAction::ShowTimeline(true));
        controls.push(BoardAction::GoTo(Some(named.seq)));
    }
}
