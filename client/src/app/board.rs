//! Turns each [`BoardAction`] into commands.

use std::sync::Arc;
use std::time::Duration;

use lifeboard_engine::census;
use lifeboard_engine::{Cells, Rect};
use lifeboard_protocol::building::{Identity, ObjectKind};
use lifeboard_protocol::command::{Census, Configure, Place, Reclaim, Revert, SetRole};
use lifeboard_protocol::convert::{area_of, rect_of};
use lifeboard_protocol::matches::StartMatch;
use lifeboard_protocol::{Command, ErrorCode};

use super::jobs::Jobs;
use super::{consent, matches};
use crate::action::{
    Action, Actions, BoardAction, CameraAction, ClipboardAction, Dialog, FormAction, SelectionUse,
    ToastAction, Tone, ToolAction,
};
use crate::files::PatternSource;
use crate::net::{Api, ApiError};
use crate::session::{Purpose, Session};
use crate::text::words;
use crate::tools::{CellEdit, Stamp};
use crate::view::{NoShip, Ship};

/// Hanging up is what stops the server working on a preview that nobody may be waiting for.
const PREVIEW_TIMEOUT: Duration = Duration::from_secs(300);

pub(super) fn perform(action: BoardAction, session: &mut Session, jobs: &mut Jobs, actions: &mut Actions) {
    match action {
        BoardAction::Send(command) => session.send(Purpose::Change, command),
        BoardAction::SendFromPresent(command) => {
            session.go_to(None);
            session.send(Purpose::Change, command);
        }
        BoardAction::SendAgreed(command) => {
            let purpose = match command {
                Command::Undo => Purpose::Undo,
                Command::Redo => Purpose::Redo,
                Command::StartMatch(StartMatch { rematch: None, .. }) => {
                    Purpose::StartMatch { with_bot: false }
                }
                _ => Purpose::Change,
            };
            if let Command::Place(Place { erase: Some(origin), .. }) = &command {
                actions.push(ToolAction::LetGo(rect_of(*origin)));
            }
            session.go_to(None);
            session.insist(purpose, command);
        }
        BoardAction::SendForEveryone { question, verb, command } => {
            actions.push(consent::for_everyone(question, verb, command, &session.state.roster))
        }
        BoardAction::SendAside(command) => send_aside(command, session, jobs),
        BoardAction::AskToRemoveWork(command, players) => {
            actions.push(consent::to_remove_work(command, &players, &session.state.roster))
        }
        BoardAction::Resize(size) => actions.push(consent::to_resize(size, &session.state)),
        BoardAction::Refresh(command) => session.send(Purpose::List, command),
        BoardAction::Edit(edit) if session.state.play.is_entering() => {
            matches::add_to_entry(&edit, session, actions)
        }
        BoardAction::Undo if session.state.play.is_entering() => session.enter(None),
        BoardAction::Edit(edit) => send_edit(edit, session, jobs, actions),
        BoardAction::SetRunning(true) => session.send(Purpose::Running(true), Command::Resume),
        BoardAction::SetRunning(false) => session.send(Purpose::Running(false), Command::Pause),
        BoardAction::SetSpeed(speed) => {
            session.send(Purpose::Speed(speed), Command::Configure(Configure::new().speed(speed)))
        }
        BoardAction::Undo => session.send(Purpose::Undo, Command::Undo),
        BoardAction::Redo => session.send(Purpose::Redo, Command::Redo),
        BoardAction::SettleDrafts { is_wanted } => session.requests.settle_drafts(is_wanted),
        BoardAction::GoTo(moment) => session.go_to(moment),
        BoardAction::PreviewRevert(revert) => preview_revert(revert, session, jobs),
        BoardAction::Revert(revert) => {
            session.go_to(None);
            session.send(Purpose::Revert, Command::Revert(revert));
        }
        BoardAction::Reclaim(edits) => {
            session.go_to(None);
            for seq in edits {
                session.send(Purpose::Reclaim, Command::Reclaim(Reclaim::new(seq)));
            }
        }
        BoardAction::Invite(invite) => session.send(Purpose::Invite(invite.role), Command::Invite(invite)),
        BoardAction::Revoke(revoke) => {
            session.send(Purpose::Change, Command::Revoke(revoke));
            session.send(Purpose::List, Command::Invites);
            session.forget_new_invitation();
        }
        BoardAction::SetRole(player, role) => {
            session.send(Purpose::Change, Command::SetRole(SetRole::new(player, role)));
            session.send(Purpose::List, Command::Players);
        }
        BoardAction::Census(_) if session.requests.is_awaiting_census() => {}
        // The panel gives the reason.
        BoardAction::Census(_)
            if session.state.rule().is_some_and(|rule| census::obstacle(&rule).is_some()) => {}
        BoardAction::Census(area) => {
            let mut census = Census::new();
            census.area = area.map(area_of);
            session.send(Purpose::Census(area), Command::Census(census));
            if let Some(area) = area {
                identify(area, session, jobs);
            }
        }
        BoardAction::Identified(area, identity) => session.note_identity(area, Some(identity)),
        BoardAction::ReadSelection(area, wanted) => read_selection(area, wanted, session, jobs, actions),
        BoardAction::Measure(wanted) => session.measure(wanted),
        BoardAction::Track(area) => track(area, session, jobs, actions),
        BoardAction::Step(goal) => session.prepare_step(goal),
    }
}

fn send_aside(command: Command, session: &Session, jobs: &mut Jobs) {
    let (link, key) = (session.link.clone(), session.state.my_key());
    let request = session.with_care(command.clone());
    jobs.spawn(move |actions| match Api::new(&link).with_key(key).request(request) {
        Ok(ack) => {
            for warning in ack.warnings.into_iter().flatten() {
                actions.warning(warning);
            }
        }
        Err(ApiError::Refused(refusal)) if refusal.code == ErrorCode::OthersWork => {
            let ask = BoardAction::AskToRemoveWork(command, refusal.players.unwrap_or_default());
            actions.push(Action::IfOnBoard(link, Box::new(ask.into())));
        }
        Err(error) => actions.problem(error),
    });
}

/// Over HTTP, so that a long replay does not hold up the socket if the player changes their mind.
fn preview_revert(revert: Revert, session: &Session, jobs: &mut Jobs) {
    let (link, key) = (session.link.clone(), session.state.my_key());
    jobs.spawn(move |actions| {
        let ack = Api::new(&link)
            .with_key(key)
            .within(PREVIEW_TIMEOUT)
            .command(Command::Revert(revert.clone().preview(true)));
        let missing = || ApiError::Foreign { server: link.server(), status: 200 };
        let preview = ack.and_then(|ack| ack.preview.ok_or_else(missing));
        actions.push(FormAction::Previewed(revert, Box::new(preview)));
    });
}

/// Over HTTP too, since proving that a soup is no gun takes seconds.
fn identify(area: Rect, session: &mut Session, jobs: &mut Jobs) {
    let (link, key) = (session.link.clone(), session.state.my_key());
    session.note_identity(area, None);
    jobs.spawn(move |actions| {
        // The census that went with it reports any failure.
        let ack = Api::new(&link).with_key(key).command(Command::Identify(Census::new().area(area_of(area))));
        let identity =
            ack.ok().and_then(|ack| ack.identity).unwrap_or(Identity::new(ObjectKind::Unknown, None));
        actions.push(Action::IfOnBoard(link, Box::new(BoardAction::Identified(area, identity).into())));
    });
}

/// Only cells that are at hand will do, since their generation must be known too.
fn track(area: Rect, session: &Session, jobs: &mut Jobs, actions: &mut Actions) {
    let board = &session.state;
    let Some(rule) = board.rule() else { return };
    let Some(cells) = board.known_cells(area) else {
        return actions.warning("Zoom in until the spaceship's cells show, and select only those.");
    };
    let (link, generation) = (session.link.clone(), board.shown_cells().generation());
    jobs.attempt(move |actions| -> Result<(), NoShip> {
        let ship = Ship::find(&cells, &rule, generation)?;
        let (period, (dx, dy)) = (words::count(ship.motion.period, "generation"), ship.motion.shift);
        let text = format!("Tracking a spaceship that moves by ({dx}, {dy}) every {period}. Esc stops.");
        actions.push(ToastAction::Explain(Tone::Info, text));
        actions.push(Action::IfOnBoard(link, Box::new(CameraAction::Track(ship).into())));
        actions.push(ToolAction::Select(None));
        Ok(())
    });
}

/// The moment on screen.
pub(super) fn shown_source(session: &Session) -> PatternSource {
    let board = &session.state;
    PatternSource {
        link: session.link.clone(),
        key: board.my_key(),
        seq: board.viewport.past().map(|past| past.seq),
        settings: board.shown_settings().clone(),
        last_seen: None,
    }
}

/// One that is too large for a message goes over HTTP.
fn send_edit(mut edit: CellEdit, session: &mut Session, jobs: &mut Jobs, actions: &mut Actions) {
    if edit.keep_out_of(session.state.closed_areas()) {
        let has_plot = session
            .state
            .locks
            .iter()
            .any(|lock| lock.is_plot() && lock.players.contains(&session.state.my_id()));
        actions.warning(if has_plot {
            "Draw inside your own plot."
        } else {
            "A host has locked that area, so you cannot draw in it."
        });
    }
    let Err(edit) = session.send_edit(edit) else { return };
    let Some(bounds) = edit.bounds().filter(|_| !edit.erases && !edit.is_marks && edit.vacates.is_none())
    else {
        return actions.problem("That is too much to change in one go. Select it, then cut or delete it.");
    };
    let source = shown_source(session);
    jobs.attempt(move |_| source.place(&edit.cells, bounds, edit.mode));
}

fn read_selection(
    area: Rect,
    wanted: SelectionUse,
    session: &Session,
    jobs: &mut Jobs,
    actions: &mut Actions,
) {
    let (board, writing) = (&session.state, session.state.shown_writing());
    let (annotations, about, population) =
        (writing.annotations.cropped(area), Arc::clone(&writing.about), board.shown_cells().population());
    let use_cells = move |cells: Cells| {
        // A copy of the whole pattern keeps its credit.
        let is_whole = cells.population() == population && !matches!(wanted, SelectionUse::Lift(_));
        let about = if is_whole { about } else { Arc::default() };
        use_selection(wanted, area, Stamp { about, ..Stamp::framed(&cells, &annotations, area) })
    };
    if let Some(cells) = board.known_cells(area) {
        return actions.push(use_cells(cells));
    }
    let source = shown_source(session);
    jobs.spawn(move |actions| match source.cells(Some(area)) {
        Ok(cells) => actions.push(Action::IfOnBoard(source.link, use_cells(cells).into())),
        Err(error) => actions.problem(error),
    });
}

fn use_selection(wanted: SelectionUse, area: Rect, stamp: Stamp) -> Action {
    match wanted {
        SelectionUse::Lift(then) => ToolAction::Lift { area, stamp, then }.into(),
        _ if stamp.is_empty() => {
            ToastAction::Show(Tone::Info, "There are no live cells in the selection.".into()).into()
        }
        SelectionUse::Copy => ClipboardAction::CopyCells { stamp, then_clear: None }.into(),
        SelectionUse::Cut => ClipboardAction::CopyCells { stamp, then_clear: Some(area) }.into(),
        SelectionUse::KeepAsStamp => Dialog::KeepStamp { name: stamp.name().into(), stamp }.into(),
    }
}
