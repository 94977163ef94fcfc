//! Opening a file, a paste or a game: as a new board for the player alone, or on this board for everyone.

use lifeboard_engine::pattern;
use lifeboard_protocol::{Ack, Command, ErrorCode, Role};

use super::connector::Connector;
use super::jobs::Jobs;
use crate::action::{
    Action, Actions, BoardAction, Dialog, DocumentAction, FileAction, MatchAction, TabAction, ToolAction,
};
use crate::files::{Document, NewDocument};
use crate::net::{Api, ApiError, BoardLink};
use crate::session::{BoundsUse, Session};
use crate::state::ScreenState;
use crate::store::Tab;

/// There is a choice only where others would notice, and the player may change the board.
pub(super) fn open(document: Document, state: ScreenState<'_>) -> Action {
    let board = state.board;
    let may_replace = board.is_online() && board.has_role(Role::Editor) && board.may_replace_match();
    match state.is_in_company() && may_replace && !document.is_archive() {
        true => Dialog::Audience(document).into(),
        false => DocumentAction::OpenAlone(document).into(),
    }
}

/// The board is made on this computer. Only an app that was started to join a server makes it there, if that lets it.
pub(super) fn open_alone(
    document: Document,
    session: &Session,
    connector: &mut Connector,
    jobs: &mut Jobs,
    actions: &mut Actions,
) {
    let is_welcome =
        connector.local_server().is_none() && session.state.is_online() && !session.state.arrival.is_guest();
    if is_welcome {
        let server = session.link.clone();
        return jobs.spawn(move |actions| match document.clone().make_board(&server, true) {
            Err(error) if error.code() == Some(ErrorCode::Forbidden) => {
                actions.push(DocumentAction::OpenAtHome(document))
            }
            made => report(&document, made, actions),
        });
    }
    open_at_home(document, connector, jobs, actions);
}

pub(super) fn open_at_home(
    document: Document,
    connector: &mut Connector,
    jobs: &mut Jobs,
    actions: &mut Actions,
) {
    let cause = match connector.own_server() {
        Ok(Some(local)) => {
            let (server, is_private) = (local.link.clone(), local.is_public());
            return jobs.spawn(move |actions| {
                report(&document, document.clone().make_board(&server, is_private), actions)
            });
        }
        Ok(None) => "this computer has no server".into(),
        Err(error) => error.to_string(),
    };
    actions.push(DocumentAction::Made(None));
    actions.problem(format!("Cannot make a board for {}: {cause}", document.title()));
}

fn report(document: &Document, made: Result<NewDocument, ApiError>, actions: &mut Actions) {
    let made = made.inspect_err(|error| report_failure(document, error, actions));
    actions.push(DocumentAction::Made(made.ok().map(Box::new)));
}

fn report_failure(document: &Document, error: &ApiError, actions: &mut Actions) {
    let name = document.file().map_or_else(|| document.title(), |file| file.name.clone());
    actions.problem(format!("Cannot open {name}: {error}"));
    if let Some(file) = document.file().filter(|file| pattern::missing_table(&file.bytes).is_some()) {
        actions.push(FileAction::AwaitTable(file.clone()));
    }
}

/// What is left to do once the player is on the new board.
pub(super) fn finish(made: NewDocument, actions: &mut Actions) {
    made.warnings.into_iter().for_each(|warning| actions.warning(warning));
    match made.document {
        Document::Match { game, with_bot } => actions.push(MatchAction::Start { game, with_bot }),
        Document::Game(_) => actions.push(ToolAction::Reset),
        // A speck on a large board is fitted too.
        Document::File(_) => actions.push(BoardAction::Measure(BoundsUse::Fit)),
    }
}

/// `before` is the tab as it is now, for an undo to bring back.
pub(super) fn open_for_everyone(
    document: Document,
    before: Tab,
    session: &mut Session,
    jobs: &mut Jobs,
    actions: &mut Actions,
) {
    session.go_to(None);
    actions.push(ToolAction::Reset);
    type Replace = Box<dyn FnOnce(&BoardLink, Option<String>) -> Result<Ack, ApiError> + Send>;
    let replace: Replace = match document.clone() {
        Document::Match { game, with_bot } => return actions.push(MatchAction::Start { game, with_bot }),
        Document::File(file) => Box::new(move |link, key| file.load(link, key, true)),
        Document::Game(game) => {
            Box::new(|link, key| Api::new(link).with_key(key).command(Command::NewGame(game)))
        }
    };
    let (link, key, is_in_match) =
        (session.link.clone(), session.state.my_key(), session.state.play.current.is_some());
    jobs.spawn(move |actions| {
        // No undo brings a match back.
        if let Some(Err(refusal)) = document.file().filter(|_| is_in_match).map(|file| file.check()) {
            return report_failure(&document, &ApiError::Refused(refusal.into()), actions);
        }
        let ended =
            is_in_match.then(|| Api::new(&link).with_key(key.clone()).command(Command::EndMatch)).transpose();
        match ended.and_then(|_| replace(&link, key)) {
            Ok(ack) => {
                ack.warnings.into_iter().flatten().for_each(|warning| actions.warning(warning));
                let replaced =
                    TabAction::Replaced { seq: ack.seq, title: document.title(), before: Box::new(before) };
                for action in [replaced.into(), BoardAction::Measure(BoundsUse::Fit).into()] {
                    actions.push(Action::IfOnBoard(link.clone(), Box::new(action)));
                }
            }
            Err(error) => report_failure(&document, &error, actions),
        }
    });
}
