//! The actions, mostly messages, that each [`SessionEvent`] leads to.

use lifeboard_engine::Rect;
use lifeboard_protocol::event::{Pointing, Remark};
use lifeboard_protocol::matches::AddBot;
use lifeboard_protocol::reply::Undone;
use lifeboard_protocol::{Command, Role};

use crate::action::{
    Actions, BoardAction, CameraAction, ClipboardAction, LayoutAction, Offer, ToastAction, Tone, ToolAction,
};
use crate::convert::editable;
use crate::session::{BoardState, BoundsUse, SessionEvent};
use crate::shortcut::Shortcut;
use crate::state::ScreenState;
use crate::store::Preference;
use crate::text::words;
use crate::view::Point;

pub(super) fn react(event: &SessionEvent, state: ScreenState<'_>, actions: &mut Actions) {
    match event {
        SessionEvent::Welcomed { first: true } => match state.own_server() {
            None => actions.push(Preference::RecentServer(state.link.server())),
            Some(local)
                if local.is_ours()
                    && !local.public.is_loopback()
                    && state.link.board == local.link.board
                    && state.board.settings.shared =>
            {
                actions.info(local.how_to_join())
            }
            Some(_) => {}
        },
        SessionEvent::Welcomed { first: false } => actions.info("Connected again."),
        SessionEvent::Reshaped if state.board.play.current.is_some() => {
            super::matches::show_scene(state.board, actions)
        }
        SessionEvent::Reshaped => {
            match (state.editor.framing.followed_player(), state.board.settings.is_endless()) {
                (Some(_), _) => {}
                (None, true) => actions.push(BoardAction::Measure(BoundsUse::Fit)),
                (None, false) => actions.push(CameraAction::FitBoard),
            }
            if state.editor.holds_selection() {
                actions.warning("The board has changed, so the selection in your hand was not moved.");
            }
            actions.push(ToolAction::Select(None));
        }
        SessionEvent::MatchStarted { with_bot } => {
            actions.push(LayoutAction::ShowPanel(None));
            actions.push(BoardAction::Send(Command::JoinMatch));
            if *with_bot {
                actions.push(BoardAction::Send(Command::AddBot(AddBot::new())));
            }
        }
        SessionEvent::SceneChanged => super::matches::show_scene(state.board, actions),
        SessionEvent::Measured(wanted) => use_bounds(*wanted, state.board, actions),
        SessionEvent::ReadyToStep(command) => actions.push(BoardAction::SendAside(command.clone())),
        // A banner says so for as long as it lasts.
        SessionEvent::RoleChanged(Role::Viewer) if state.board.settings.guests_watch => {}
        SessionEvent::RoleChanged(role) => {
            actions.push(ToastAction::Explain(Tone::Info, words::new_role(*role).into()))
        }
        SessionEvent::Ended(ended) => actions.push(ToastAction::Mention(words::ending(ended))),
        SessionEvent::Unsupported(unsupported) => actions.warning(words::unsupported(unsupported)),
        SessionEvent::Notes(..) | SessionEvent::Replaced => {}
        SessionEvent::Invited(token) => {
            let link = state.public_link().to_share(Some(token));
            actions.push(ClipboardAction::CopyText(link, "The link is on the clipboard."));
            actions.push(BoardAction::Refresh(Command::Invites));
        }
        SessionEvent::Undone(undone) => report_shortfall("Took back", undone, actions),
        SessionEvent::Redone(undone) => report_shortfall("Redid", undone, actions),
        SessionEvent::Reverted => actions.info("History was replayed without that player's edits."),
        SessionEvent::Reclaimed(Undone { restored, total, .. }) if restored < total => {
            actions.warning("Some of your work is not back: its place is locked, taken or beyond the edge.")
        }
        SessionEvent::Reclaimed(_) => {}
        SessionEvent::NeedsConsent(command, players) => {
            actions.push(BoardAction::AskToRemoveWork(command.clone(), players.clone()))
        }
        SessionEvent::NotMoved(origin) => actions.push(ToolAction::TakeBack(*origin)),
        SessionEvent::LostWork(Remark { player, name, loss, .. }) => {
            let name = if *player == 0 { words::capitalised(name) } else { name.clone() };
            let edits = loss.iter().map(|loss| loss.seq).collect();
            actions.push(ToastAction::Offer(
                format!("{name} removed some of your work."),
                Offer::Reclaim(edits),
            ));
        }
        SessionEvent::Mended(edit) => actions.push(ToastAction::Mended(*edit)),
        SessionEvent::Pointed(Pointing { name, x, y, .. }) => {
            actions.push(ToastAction::Offer(format!("{name} points at {x}, {y}."), Offer::Look(*x, *y)))
        }
        SessionEvent::Credited(name, author) => {
            let (name, author) = (
                name.as_deref().unwrap_or("This pattern"),
                words::shortened(author.trim_end_matches('.'), 60),
            );
            actions.push(ToastAction::Mention(format!(
                "{name} is by {author}. {} tells more.",
                Shortcut::About.key()
            )));
        }
        SessionEvent::Brought(host, view) => {
            actions.push(BoardAction::GoTo(None));
            actions.push(CameraAction::Follow(*host, *view));
        }
        SessionEvent::NothingToUndo(refusal) | SessionEvent::Declined(refusal) => actions.info(refusal),
        SessionEvent::Warning(text) => actions.warning(text),
        SessionEvent::Failed(error) => actions.problem(error),
    }
}

fn use_bounds(wanted: BoundsUse, board: &BoardState, actions: &mut Actions) {
    match (wanted, board.bounds.latest) {
        (BoundsUse::Fit, pattern) => actions.push(CameraAction::FitPattern(pattern)),
        (BoundsUse::Centre, Some(pattern)) => actions.push(CameraAction::LookAt(Point::middle_of(pattern))),
        (BoundsUse::Centre, None) => {}
        (BoundsUse::Select, pattern) => {
            let written = board.shown_writing().annotations.bounds();
            let area = pattern
                .into_iter()
                .chain(written)
                .reduce(Rect::union)
                .unwrap_or_default()
                .intersection(editable(board.space()));
            if area.is_empty() {
                return actions.info("There are no live cells to select.");
            }
            actions.push(ToolAction::Select(Some(area)));
        }
    }
}

/// An exact undo speaks for itself.
fn report_shortfall(verb: &str, undone: &Undone, actions: &mut Actions) {
    let text = match undone.total {
        0 => format!("{verb} the edit."),
        total => format!("{verb} {} of {}.", words::number(undone.restored), words::count(total, "cell")),
    };
    if let Some(seq) = undone.rewind_to {
        actions.push(ToastAction::Offer(
            format!("{text} The board has changed since that edit."),
            Offer::Rewind(seq),
        ));
    } else if undone.restored < undone.total {
        actions.info(text);
    }
}
