//! The actions, mostly messages, that each [`SessionEvent`] leads to.

use lifeboard_protocol::Command;
use lifeboard_protocol::reply::Undone;

use crate::action::{Actions, BoardAction, CameraAction, ClipboardAction, ToastAction, ToolAction};
use crate::session::SessionEvent;
use crate::state::ScreenState;
use crate::store::Preference;
use crate::words;

pub(super) fn react(event: &SessionEvent, state: ScreenState<'_>, actions: &mut Actions) {
    match event {
        SessionEvent::Welcomed { first: true } => match state.own_server() {
            None => actions.push(Preference::RecentServer(state.link.server())),
            Some(local) if local.is_ours && state.link.board == local.link.board => {
                actions.info(local.how_to_join())
            }
            Some(_) => {}
        },
        SessionEvent::Welcomed { first: false } => actions.info("Connected again."),
        SessionEvent::Resized => {
            actions.push(CameraAction::FitBoard);
            actions.push(ToolAction::Select(None));
        }
        SessionEvent::RoleChanged(role) => actions.info(format!("Your role is now {role}.")),
        SessionEvent::Ended(ended) => {
            actions.info(format!("{}. {}", words::outcome(ended.outcome), words::ending(ended)))
        }
        SessionEvent::Unsupported(unsupported) => actions.warning(words::unsupported(unsupported)),
        SessionEvent::Notes(..) => {}
        SessionEvent::Invited(token) => {
            let link = state.public_link().invitation(token);
            actions.push(ClipboardAction::CopyText(link, "The link is on the clipboard."));
            actions.push(BoardAction::Refresh(Command::Invites));
        }
        SessionEvent::Undone(undone) => report_shortfall("Took back", undone, actions),
        SessionEvent::Redone(undone) => report_shortfall("Redid", undone, actions),
        SessionEvent::Reverted => actions.info("History was replayed without that player's edits."),
        SessionEvent::Declined(refusal) => actions.info(refusal),
        SessionEvent::Warning(text) => actions.warning(text),
        SessionEvent::Failed(error) => actions.problem(error),
    }
}

/// An exact undo speaks for itself.
fn report_shortfall(verb: &str, undone: &Undone, actions: &mut Actions) {
    let text =
        format!("{verb} {} of {}.", words::number(undone.restored), words::count(undone.total, "cell"));
    if let Some(seq) = undone.rewind_to {
        actions.push(ToastAction::OfferRewind(format!("{text} The board has changed since that edit."), seq));
    } else if undone.restored < undone.total {
        actions.info(text);
    }
}
