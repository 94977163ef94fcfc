//! The question that comes before leaving a board that has not confirmed all of the player's drafts.
//!
//! It takes the place of any action that would lose them, as closing the window or joining a board may.

use crate::action::{Action, Dialog, DocumentAction, LobbyAction, TabAction};
use crate::text::words;

/// The action itself, or the question to ask in its place.
pub(super) fn ask_first(action: Action, drafts: usize) -> Action {
    let (deed, verb) = match action {
        Action::DespiteDrafts(agreed) => return *agreed,
        _ if drafts == 0 => return action,
        Action::Quit => ("Close the window", "Close"),
        Action::Tab(TabAction::Close(_)) => ("Close the tab", "Close"),
        // Asked after the board is made, a no would lose the token that makes the player its host.
        Action::Join(_)
        | Action::Lobby(LobbyAction::Create(..))
        | Action::Document(DocumentAction::OpenAlone(_)) => ("Leave this board", "Leave"),
        _ => return action,
    };
    let title = format!("{deed} and lose {}?", words::count(drafts as u64, "draft"));
    let detail = "Some of your strokes or chat have not reached the board. If they get there while you wait, this \
                  goes ahead by itself.";
    Dialog::confirm(title, detail, verb, Action::DespiteDrafts(action.into())).into()
}

pub(super) fn is_question(dialog: &Dialog) -> bool {
    matches!(dialog, Dialog::Confirm { action, .. } if matches!(**action, Action::DespiteDrafts(_)))
}
