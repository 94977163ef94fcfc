//! The boards that the window has open. Only the one on screen is joined.
//!
//! A board that was opened from a file or as a game, and then only looked at, goes with its tab. The server has the last
//! word on that, since others may have drawn on it.

use std::path::PathBuf;
use std::time::Duration;

use lifeboard_protocol::command::Configure;
use lifeboard_protocol::{ErrorCode, MAIN_BOARD};

use super::connector::Connector;
use super::jobs::Jobs;
use crate::action::{Action, Actions, BoardAction, JoinAction, TabAction};
use crate::files::{Document, NewDocument};
use crate::net::{Api, BoardLink, LocalServer};
use crate::redraw::Redraw;
use crate::session::{BoardState, Session};
use crate::shortcut::Shortcut;
use crate::store::{OpenTabs, StoreError, Stored, Tab};
use crate::view::View;

const MAX_TABS: usize = 24;
/// Of those that were only looked at.
const MAX_GLANCES: usize = 8;
const MAX_UNDOABLE_OPENS: usize = 16;
const SAVE_DELAY: Duration = Duration::from_secs(2);

pub(super) struct Tabs {
    open: Stored<OpenTabs>,
    /// For each edit of this visit that opened something for everyone: its `seq`, and the tab on its other side.
    replaced: Vec<(u64, Tab)>,
    /// Where the player was when they opened the board on screen, until they change that.
    came_from: Option<Tab>,
    /// Earlier looks at what was opened last, and the oldest of too many others. They go once the player has left them.
    needless: Vec<Tab>,
}

fn is_same_board(one: &Tab, other: &Tab) -> bool {
    (&one.server, &one.board) == (&other.server, &other.board)
}

fn tab_for(link: &BoardLink, local: Option<&LocalServer>) -> Tab {
    let server = (!local.is_some_and(|local| local.serves(link))).then(|| link.server());
    Tab { server, board: link.board.clone(), title: link.board.clone(), ..Tab::default() }
}

fn link_to(tab: &Tab, connector: &mut Connector) -> Result<BoardLink, Box<dyn std::error::Error>> {
    let server = match &tab.server {
        Some(server) => server.parse()?,
        None => connector.own_server()?.ok_or("this computer has no server")?.link.clone(),
    };
    Ok(server.with_board(&tab.board)?)
}

impl Tabs {
    pub(super) fn open(
        file: Option<PathBuf>,
        local: Option<&LocalServer>,
        problems: &mut Vec<StoreError>,
    ) -> Self {
        let mut tabs = Self {
            open: Stored::open(file, problems),
            replaced: Vec::new(),
            came_from: None,
            needless: Vec::new(),
        };
        // The data folder may be another today.
        let has_own = tabs.all().tabs.iter().any(|tab| tab.server.is_none());
        let own = local.filter(|_| has_own).and_then(|local| Api::new(&local.link).boards(false, &[]).ok());
        let is_missing =
            |tab: &Tab| own.as_ref().is_some_and(|own| own.boards.iter().all(|it| it.name != tab.board));
        tabs.remove(|tab| tab.is_passing || tab.server.is_none() && is_missing(tab));
        tabs
    }

    pub(super) fn all(&self) -> &OpenTabs {
        &self.open.value
    }

    fn current_mut(&mut self) -> Option<&mut Tab> {
        let OpenTabs { tabs, current } = &mut self.open.value;
        tabs.get_mut(*current)
    }

    fn index_of(&self, wanted: &Tab) -> Option<usize> {
        self.all().tabs.iter().position(|tab| is_same_board(tab, wanted))
    }

    /// If the current one goes, the one before it becomes current.
    fn remove(&mut self, goes: impl Fn(&Tab) -> bool) {
        let OpenTabs { tabs, current } = &mut self.open.value;
        *current =
            tabs.iter().take(current.saturating_add(1)).filter(|tab| !goes(tab)).count().saturating_sub(1);
        tabs.retain(|tab| !goes(tab));
    }

    /// The board that the window was left on, or with `only_own` the nearest that is on this computer.
    pub(super) fn last_board(&self, only_own: bool, connector: &mut Connector) -> Option<BoardLink> {
        let OpenTabs { tabs, current } = self.all();
        let suitable = tabs.iter().enumerate().filter(|(_, tab)| !only_own || tab.server.is_none());
        link_to(suitable.min_by_key(|(index, _)| index.abs_diff(*current))?.1, connector).ok()
    }

    /// Call when a board is joined.
    pub(super) fn enter(&mut self, link: &BoardLink, local: Option<&LocalServer>) {
        let wanted = Tab { is_passing: true, ..tab_for(link, local) };
        self.remove(|tab| tab.is_passing && !is_same_board(tab, &wanted));
        self.open.value.current = self.index_of(&wanted).unwrap_or_else(|| self.push(wanted));
        (self.replaced, self.came_from) = Default::default();
    }

    /// Call when the window is on no board at all.
    pub(super) fn leave(&mut self) {
        self.remove(|tab| tab.is_passing);
        self.open.value.current = self.all().tabs.len();
    }

    /// Returns its index. The first of too many closes, and its board stays among the server's.
    fn push(&mut self, tab: Tab) -> usize {
        let OpenTabs { tabs, current } = self.all();
        if let Some(first) = tabs.get(usize::from(*current == 0)).filter(|_| tabs.len() >= MAX_TABS).cloned()
        {
            self.remove(|tab| is_same_board(tab, &first));
        }
        self.open.value.tabs.push(tab);
        self.all().tabs.len() - 1
    }

    /// Adds the tab of a board that has just been made.
    pub(super) fn add(&mut self, made: &NewDocument, local: Option<&LocalServer>) {
        let mut tab = Tab {
            title: made.title.clone().unwrap_or_else(|| made.link.board.clone()),
            given_title: made.title.clone(),
            view: made.document.is_blank().then_some(View::CloseUp),
            unchanged_since: Some(made.seq).filter(|_| made.link.board != MAIN_BOARD),
            ..tab_for(&made.link, local)
        };
        tab.set_file(made.document.file().and_then(|file| file.path.clone()));
        let is_paste = tab.file.is_none() && matches!(made.document, Document::File(_));
        let is_twin =
            |other: &&Tab| !is_paste && (&other.file, &other.given_title) == (&tab.file, &tab.given_title);
        let glances = self.all().tabs.iter().filter(|other| other.unchanged_since.is_some());
        let (mut needless, others): (Vec<_>, Vec<_>) = glances.partition(is_twin);
        needless.extend(&others[..(others.len() + 1).saturating_sub(MAX_GLANCES)]);
        self.needless = needless.into_iter().cloned().collect();
        self.remove(|other| is_same_board(other, &tab));
        self.push(tab);
    }

    /// Call once the board that was made last has been joined, from this other tab.
    pub(super) fn note_opened(&mut self, from: Option<Tab>, connector: &mut Connector, jobs: &mut Jobs) {
        self.came_from = from;
        for tab in std::mem::take(&mut self.needless) {
            discard(&tab, connector, jobs);
        }
    }

    /// The player has changed the board on screen.
    pub(super) fn note_edit(&mut self) {
        self.came_from = None;
        self.current_mut().into_iter().for_each(|tab| tab.unchanged_since = None);
    }

    /// What is on the board is no longer what its file holds.
    pub(super) fn forget_file(&mut self) {
        self.current_mut().into_iter().for_each(|tab| tab.set_file(None));
    }

    /// With nothing else to undo, the opening itself is taken back. Returns whether it was.
    pub(super) fn undo_opening(&mut self, actions: &mut Actions) -> bool {
        let can_return = self.came_from.as_ref().is_some_and(|from| self.index_of(from).is_some());
        if can_return {
            actions.push(TabAction::Close(self.all().current));
        }
        can_return
    }

    /// For an undo or a redo of the edit with this `seq`. If that opened something, it returns the view from its other side.
    pub(super) fn cross(&mut self, seq: u64, board: &BoardState, actions: &mut Actions) -> Option<View> {
        self.came_from = None;
        let OpenTabs { tabs, current } = &mut self.open.value;
        let (tab, (_, other)) =
            (tabs.get_mut(*current)?, self.replaced.iter_mut().find(|(edit, _)| *edit == seq)?);
        std::mem::swap(&mut tab.file, &mut other.file);
        std::mem::swap(&mut tab.file_written, &mut other.file_written);
        std::mem::swap(&mut tab.view, &mut other.view);
        if let Some(title) = other.given_title.take() {
            other.given_title = retitle(tab, title, board, actions);
        }
        tab.view
    }

    pub(super) fn perform(
        &mut self,
        action: TabAction,
        session: &Session,
        connector: &mut Connector,
        jobs: &mut Jobs,
        actions: &mut Actions,
    ) {
        match action {
            TabAction::Show(index) if index == self.all().current => {}
            TabAction::Show(index) => match self.all().tabs.get(index).map(|tab| link_to(tab, connector)) {
                Some(Ok(link)) => actions.push(JoinAction::Link(link)),
                Some(Err(error)) => actions.problem(error),
                None => {}
            },
            TabAction::Close(_) if self.all().tabs.len() < 2 => {
                actions.info("This is the only board that is open.")
            }
            TabAction::Close(index) => {
                let Some(tab) = self.all().tabs.get(index).cloned() else { return };
                self.close(&tab, connector, actions);
                discard(&tab, connector, jobs);
            }
            TabAction::Forget(link) => {
                self.close(&tab_for(&link, connector.local_server()), connector, actions)
            }
            TabAction::Keep(link) => {
                if let Some(index) = self.index_of(&tab_for(&link, connector.local_server())) {
                    self.open.value.tabs[index].unchanged_since = None;
                }
            }
            TabAction::SavedAs(file) => {
                self.current_mut().into_iter().for_each(|tab| tab.set_file(Some(file.clone())))
            }
            TabAction::Replaced { seq, title, mut before } => {
                self.note_edit();
                before.given_title =
                    self.current_mut().and_then(|tab| retitle(tab, title, &session.state, actions));
                self.replaced.push((seq, *before));
                self.replaced.drain(..self.replaced.len().saturating_sub(MAX_UNDOABLE_OPENS));
            }
        }
    }

    fn close(&mut self, closed: &Tab, connector: &mut Connector, actions: &mut Actions) {
        let Some(index) = self.index_of(closed) else { return };
        if index != self.all().current {
            return self.remove(|tab| is_same_board(tab, closed));
        }
        // It goes as it is left.
        self.open.value.tabs[index].is_passing = true;
        let next = self.came_from.as_ref().and_then(|from| self.index_of(from));
        match self
            .all()
            .tabs
            .get(next.unwrap_or(index.checked_sub(1).unwrap_or(1)))
            .map(|tab| link_to(tab, connector))
        {
            Some(Ok(link)) => actions.push(Action::DespiteDrafts(Box::new(JoinAction::Link(link).into()))),
            Some(Err(error)) => actions.problem(error),
            None => actions.push(Shortcut::Lobby),
        }
    }

    /// Call at the end of each frame.
    pub(super) fn follow(
        &mut self,
        session: &Session,
        view: Option<View>,
        redraw: &Redraw,
    ) -> Result<(), StoreError> {
        if let Some(tab) = self.current_mut().filter(|_| session.state.is_online()) {
            tab.view = view.or(tab.view);
            session.state.settings.title_or(&session.link.board).clone_into(&mut tab.title);
        }
        self.open.save_after(SAVE_DELAY, redraw)
    }

    /// Call once the board has let the player in. Returns the view that they left it with.
    pub(super) fn arrive(&mut self) -> Option<View> {
        let tab = self.current_mut()?;
        tab.is_passing = false;
        tab.view
    }
}

/// A title that a person chose stays. Returns the one that was replaced.
fn retitle(tab: &mut Tab, title: String, board: &BoardState, actions: &mut Actions) -> Option<String> {
    let given = tab.given_title.take_if(|given| board.settings.title.as_ref() == Some(given))?;
    actions.push(BoardAction::configure(Configure::new().title(title.clone())));
    tab.given_title = Some(title);
    Some(given)
}

/// Deletes a tab's board and closes the tab, if nobody has done more than look at it.
fn discard(tab: &Tab, connector: &mut Connector, jobs: &mut Jobs) {
    let Some((since, Ok(link))) = tab.unchanged_since.map(|since| (since, link_to(tab, connector))) else {
        return;
    };
    let (key, link, title) = (connector.key_for(&link), connector.with_token(link), tab.given_title.clone());
    jobs.spawn(move |actions| {
        let api = Api::new(&link).with_key(key);
        let is_gone = api.board().and_then(|board| match board.settings.title == title {
            true => api.discard(since).map(|()| true),
            false => Ok(false),
        });
        match is_gone.map_err(|error| error.code()) {
            Ok(true) | Err(Some(ErrorCode::NotFound)) => actions.push(TabAction::Forget(link)),
            Ok(false) | Err(Some(ErrorCode::OthersWork)) => actions.push(TabAction::Keep(link)),
            Err(_) => {}
        }
    });
}

impl Drop for Tabs {
    fn drop(&mut self) {
        if let Err(problem) = self.open.save() {
            eprintln!("lifeboard: {problem}");
        }
    }
}
