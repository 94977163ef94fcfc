//! What a first run shows: three hints, each until it has been followed, and the question for a name.

use crate::action::{Action, BoardAction, LayoutAction};
use crate::shortcut::Panel;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hint {
    Draw,
    Run,
    Invite,
}

#[derive(Default)]
pub(crate) struct Welcome {
    pub(crate) hints: Vec<Hint>,
    pub(crate) asks_name: bool,
}

impl Welcome {
    pub(crate) fn for_first_run(has_name: bool) -> Self {
        Self { hints: vec![Hint::Draw, Hint::Run, Hint::Invite], asks_name: !has_name }
    }

    /// Call with every action.
    pub(crate) fn observe(&mut self, action: &Action) {
        let followed = match action {
            Action::Board(BoardAction::Edit(_)) => Hint::Draw,
            Action::Board(BoardAction::SetRunning(_)) => Hint::Run,
            Action::Layout(LayoutAction::ShowPanel(Some(Panel::Share))) => Hint::Invite,
            Action::Layout(LayoutAction::CloseWelcome { and_hints }) => {
                self.asks_name = false;
                return self.hints.retain(|_| !and_hints);
            }
            _ => return,
        };
        self.hints.retain(|hint| *hint != followed);
    }
}
