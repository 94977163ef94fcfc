//! Playing a match: what its actions, keys and drawing come to, and where the camera goes.

use lifeboard_engine::Cells;
use lifeboard_protocol::Command;
use lifeboard_protocol::convert::rect_of;
use lifeboard_protocol::matches::{MatchGame, Phase, StartMatch};

use crate::action::{Action, Actions, BoardAction, CameraAction, MatchAction, ToolAction};
use crate::session::{BoardState, Purpose, Session};
use crate::shortcut::Shortcut;
use crate::tools::CellEdit;

/// A duel of more players than this is too wide to draw on whole.
const MOST_PLOTS_IN_VIEW: usize = 2;
/// In cells.
const AROUND_PLOT: i64 = 4;

pub(super) fn perform(action: MatchAction, session: &mut Session) {
    match action {
        MatchAction::Start { game, with_bot } => {
            let (purpose, command) =
                (Purpose::StartMatch { with_bot }, Command::StartMatch(StartMatch::new(game)));
            session.go_to(None);
            // With company, the dialog has asked already.
            match session.state.roster.company() {
                Some(_) => session.insist(purpose, command),
                None => session.send(purpose, command),
            }
        }
        MatchAction::ClearEntry => session.enter(Some(Cells::new())),
        MatchAction::Watch(command) => session.send(Purpose::Replay, *command),
        MatchAction::StopWatching => session.stop_replay(),
    }
}

pub(super) fn add_to_entry(edit: &CellEdit, session: &mut Session, actions: &mut Actions) {
    match session.state.play.entry_with(edit) {
        Ok(entry) => session.enter(Some(entry)),
        Err(problem) => actions.warning(problem),
    }
}

/// What a key does in place of its usual work.
pub(super) fn meaning(shortcut: Shortcut, board: &BoardState) -> Option<Action> {
    let play = &board.play;
    Some(match shortcut {
        Shortcut::Cancel | Shortcut::Step if play.replay.is_some() => MatchAction::StopWatching.into(),
        _ if !play.is_entering() || board.is_in_past() => return None,
        Shortcut::RunOrPause => BoardAction::Send(Command::Ready).into(),
        Shortcut::Step => MatchAction::Watch(Command::TryEntry.into()).into(),
        Shortcut::Clear => MatchAction::ClearEntry.into(),
        _ => return None,
    })
}

pub(super) fn show_scene(board: &BoardState, actions: &mut Actions) {
    let play = &board.play;
    let Some(current) = &play.current else { return };
    let is_wide = current.game == MatchGame::Contest || current.players.len() > MOST_PLOTS_IN_VIEW;
    actions.push(match (&play.replay, play.plot()) {
        (Some((replay, _)), _) => CameraAction::Fit(rect_of(replay.area)),
        (None, Some(plot)) if is_wide && current.phase == Phase::Drawing => {
            CameraAction::Fit(plot.grown(AROUND_PLOT))
        }
        _ => CameraAction::FitBoard,
    });
    if play.cells_left().is_none() {
        actions.push(ToolAction::Reset);
    }
}
