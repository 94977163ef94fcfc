//! Turns each [`BoardAction`] into commands.

use lifeboard_engine::{Cells, Rect};
use lifeboard_protocol::Command;
use lifeboard_protocol::command::{Census, Configure, Invite, Revert, Revoke, SetRole};

use super::jobs::Jobs;
use crate::action::{
    Action, Actions, BoardAction, CameraAction, ClipboardAction, Dialog, SelectionUse, ToastAction, Tone,
    ToolAction,
};
use crate::api::{Api, ApiError};
use crate::convert::{rule_of, to_area};
use crate::files::PatternSource;
use crate::session::{Purpose, Session};
use crate::tools::{CellEdit, Stamp};
use crate::view::{NoShip, Ship};
use crate::words;

pub(super) fn perform(action: BoardAction, session: &mut Session, jobs: &mut Jobs, actions: &mut Actions) {
    match action {
        BoardAction::Send(command) => session.send(Purpose::Change, command),
        BoardAction::SendFromPresent(command) => {
            session.go_to(None);
            session.send(Purpose::Change, command);
        }
        BoardAction::SendForEveryone { question, verb, command } => {
            let send = BoardAction::SendFromPresent(command);
            match session.state().roster.company() {
                Some(company) => {
                    let detail = format!("{company} It changes for everyone, and Undo brings it back.");
                    actions.push(Dialog::confirm(question, detail, verb, send));
                }
                None => actions.push(send),
            }
        }
        BoardAction::SendAside(command) => {
            let (link, key) = (session.link().clone(), session.state().my_key());
            jobs.attempt(move |actions| -> Result<(), ApiError> {
                for warning in Api::new(&link).command(command, key)?.warnings.into_iter().flatten() {
                    actions.warning(warning);
                }
                Ok(())
            });
        }
        BoardAction::Refresh(command) => session.send(Purpose::List, command),
        BoardAction::Edit(edit) => send_edit(edit, session, jobs, actions),
        BoardAction::SetRunning(true) => session.send(Purpose::Running(true), Command::Resume),
        BoardAction::SetRunning(false) => session.send(Purpose::Running(false), Command::Pause),
        BoardAction::SetSpeed(speed) => {
            session.send(Purpose::Speed(speed), Command::Configure(Configure::new().speed(speed)))
        }
        BoardAction::Undo => session.send(Purpose::Undo, Command::Undo),
        BoardAction::Redo => session.send(Purpose::Redo, Command::Redo),
        BoardAction::GoTo(moment) => session.go_to(moment),
        BoardAction::Revert { player, since } => {
            session.go_to(None);
            session.send(Purpose::Revert, Command::Revert(Revert::new(player, since)));
        }
        BoardAction::Invite(role) => session.send(Purpose::Invite(role), Command::Invite(Invite::new(role))),
        BoardAction::Revoke(invite) => {
            session.send(Purpose::Change, Command::Revoke(Revoke::new(invite)));
            session.send(Purpose::List, Command::Invites);
            session.forget_new_invitation();
        }
        BoardAction::SetRole(player, role) => {
            session.send(Purpose::Change, Command::SetRole(SetRole::new(player, role)));
            session.send(Purpose::List, Command::Players);
        }
        BoardAction::Census(_) if session.requests().is_awaiting_census() => {}
        BoardAction::Census(area) => {
            let mut census = Census::new();
            census.area = area.map(to_area);
            session.send(Purpose::Census { of_selection: area.is_some() }, Command::Census(census));
        }
        BoardAction::ReadSelection(area, wanted) => read_selection(area, wanted, session, jobs, actions),
        BoardAction::Measure(wanted) => session.measure(wanted),
        BoardAction::Track(area) => track(area, session, jobs, actions),
        BoardAction::Step(wish) => session.prepare_step(wish),
    }
}

/// Only cells that are at hand will do, since their generation must be known too.
fn track(area: Rect, session: &Session, jobs: &mut Jobs, actions: &mut Actions) {
    let board = session.state();
    let Ok(rule) = rule_of(board.shown_settings()) else { return };
    let Some(cells) = board.known_cells(area) else {
        return actions.warning("Zoom in until the spaceship's cells show, and select only those.");
    };
    let (link, generation) = (session.link().clone(), board.shown_cells().generation());
    jobs.attempt(move |actions| -> Result<(), NoShip> {
        let ship = Ship::find(&cells, rule, generation)?;
        let (period, (dx, dy)) = (words::count(ship.motion().period, "generation"), ship.motion().shift);
        actions.info(format!("Tracking a spaceship that moves by ({dx}, {dy}) every {period}. Esc stops."));
        actions.push(Action::IfOnBoard(link, Box::new(CameraAction::Track(ship).into())));
        actions.push(ToolAction::Select(None));
        Ok(())
    });
}

/// The moment on screen.
pub(super) fn shown_source(session: &Session) -> PatternSource {
    let board = session.state();
    PatternSource {
        link: session.link().clone(),
        key: board.my_key(),
        seq: board.viewport.past().map(|past| past.seq),
        settings: board.shown_settings().clone(),
    }
}

/// One that is too large for a message goes over HTTP.
fn send_edit(edit: CellEdit, session: &mut Session, jobs: &mut Jobs, actions: &mut Actions) {
    let Err(edit) = session.send_edit(edit) else { return };
    let Some(bounds) = edit.bounds().filter(|_| !edit.erases && edit.vacates.is_none()) else {
        return actions.problem("That is too much to change in one go. Select it, then cut or delete it.");
    };
    let source = shown_source(session);
    jobs.attempt(move |_| source.place(&edit.cells, bounds));
}

fn read_selection(
    area: Rect,
    wanted: SelectionUse,
    session: &Session,
    jobs: &mut Jobs,
    actions: &mut Actions,
) {
    if let Some(cells) = session.state().known_cells(area) {
        return actions.push(use_selection(wanted, area, cells));
    }
    let source = shown_source(session);
    jobs.spawn(move |actions| match source.cells(Some(area)) {
        Ok(cells) => actions.push(Action::IfOnBoard(source.link, use_selection(wanted, area, cells).into())),
        Err(error) => actions.problem(error),
    });
}

fn use_selection(wanted: SelectionUse, area: Rect, cells: Cells) -> Action {
    let nothing = || ToastAction::Show(Tone::Info, "There are no live cells in the selection.".into()).into();
    match wanted {
        SelectionUse::Turn(turn) => ToolAction::TurnSelection { turn, area, cells }.into(),
        SelectionUse::Copy | SelectionUse::Cut if cells.is_empty() => nothing(),
        SelectionUse::Copy => ClipboardAction::CopyCells { cells, then_clear: None }.into(),
        SelectionUse::Cut => ClipboardAction::CopyCells { cells, then_clear: Some(area) }.into(),
        SelectionUse::KeepAsStamp => match Stamp::new("", &cells) {
            Some(stamp) => Dialog::KeepStamp { name: String::new(), stamp }.into(),
            None => nothing(),
        },
    }
}
