//! Getting onto a board: the first one, a new one, or another tab's.

use std::time::{Duration, Instant};

use super::lobby::Lobby;
use super::{App, StartOptions, documents, shortcuts};
use crate::action::{Actions, BoardAction, DocumentAction, JoinAction, ToastAction, Tone};
use crate::files::{Document, NewDocument};
use crate::session::{BoundsUse, ConnectionStatus, Disconnect, Session};
use crate::shortcut::Panel;
use crate::store::{Preference, Tab};
use crate::text::words;
use crate::view::View;

/// For so long, keys and clicks wait for the board that they were meant for, and nothing says that it is on its way.
const PATIENCE: Duration = Duration::from_secs(1);

/// What is known of the board that is on its way.
#[derive(Default)]
pub(super) struct Arrival {
    began: Option<Instant>,
    /// It is yet to be made.
    is_being_made: bool,
    /// The address names no board.
    wants_any_board: bool,
    /// Nobody asked for it today, so if it is not there, one of this computer's will do.
    is_resumed: bool,
    is_new_scene: bool,
    /// It was made of this, by a player who was on that tab.
    made: Option<(NewDocument, Option<Tab>)>,
    /// The file on the command line, to try again once there is a window to say what is wrong with it.
    unopened: Option<Document>,
}

impl Arrival {
    pub(super) fn first(options: &mut StartOptions) -> Self {
        Self {
            is_resumed: options.resumes,
            is_new_scene: options.is_new_scene,
            made: options.opened.take().map(|made| (made, None)),
            unopened: options.unopened.take(),
            ..Self::default()
        }
    }
}

impl App {
    /// Joins the board that the command line named, or else the one that the window was left on.
    pub(crate) fn start(&mut self) {
        let Arrival { made, is_resumed, is_new_scene, unopened, .. } = std::mem::take(&mut self.arrival);
        if let Some((made, _)) = made {
            return self.join_new(made, None);
        }
        let last = is_resumed.then(|| self.tabs.last_board(false, &mut self.connector)).flatten();
        self.join(last.map_or_else(|| JoinAction::Typed(self.forms.address.clone()), JoinAction::Link));
        self.arrival = Arrival { is_resumed, is_new_scene, unopened, ..std::mem::take(&mut self.arrival) };
    }

    pub(crate) fn is_arriving(&self) -> bool {
        let is_on_its_way =
            self.arrival.is_being_made || matches!(self.session.state.status, ConnectionStatus::Connecting);
        is_on_its_way && self.arrival.began.is_some_and(|began| began.elapsed() < PATIENCE)
    }

    pub(super) fn open(&mut self, action: DocumentAction, actions: &mut Actions) {
        let Self { session, connector, jobs, .. } = self;
        match action {
            DocumentAction::Open(document) => actions.push(documents::open(document, self.state())),
            DocumentAction::OpenAlone(document) => {
                (self.arrival.began, self.arrival.is_being_made) = (Some(Instant::now()), true);
                if document.file().is_some_and(|file| file.bytes.len() > 1 << 20) {
                    actions.push(ToastAction::Explain(Tone::Info, format!("Opening {}…", document.title())));
                }
                documents::open_alone(document, session, connector, jobs, actions);
            }
            DocumentAction::OpenAtHome(document) => {
                documents::open_at_home(document, connector, jobs, actions)
            }
            DocumentAction::OpenForEveryone(document) => {
                let before = self.tabs.all().current().cloned().unwrap_or_default();
                documents::open_for_everyone(document, before, session, jobs, actions);
            }
            DocumentAction::Made(Some(made)) => self.join_new(*made, self.tabs.all().current().cloned()),
            DocumentAction::Made(None) => self.arrival.is_being_made = false,
        }
    }

    fn join_new(&mut self, made: NewDocument, from: Option<Tab>) {
        self.tabs.add(&made, self.connector.local_server());
        let link = self.connector.adopt(made.link.clone()).unwrap_or_else(|_| made.link.clone());
        self.join(JoinAction::Link(link));
        self.arrival.made = Some((made, from));
    }

    pub(super) fn join(&mut self, action: JoinAction) {
        let wants_any_board = matches!(&action, JoinAction::Typed(address) if !address.contains("/boards/"));
        self.arrival = Arrival { began: Some(Instant::now()), wants_any_board, ..Arrival::default() };
        self.redraw.after(PATIENCE);
        let link = match action {
            JoinAction::Link(link) => {
                if !self.forms.address.parse().is_ok_and(|typed| link.is_same_board(&typed)) {
                    self.forms.address = link.to_string();
                }
                link
            }
            JoinAction::Typed(address) => {
                self.forms.address = address;
                match self.forms.address.parse() {
                    Ok(link) => link,
                    Err(error) => {
                        self.tabs.leave();
                        return self.session.give_up(Disconnect::BadLink(error));
                    }
                }
            }
        };
        let session = self.connector.join(link, self.profile.preferences().name.clone());
        self.tabs.enter(&session.link, self.connector.local_server());
        self.replace_session(session);
    }

    fn replace_session(&mut self, session: Session) {
        let unsent = std::mem::replace(&mut self.session, session).requests.draft_count();
        self.network.leave_board();
        self.editor.leave_board();
        self.toasts.leave_board();
        if unsent > 0 {
            let drafts = words::count(unsent as u64, "draft");
            self.perform(ToastAction::Show(
                Tone::Warning,
                format!("You left before {drafts} had been confirmed."),
            ));
        }
    }

    /// Call after the session has received. It acts if the board has refused the player, or does not answer.
    pub(super) fn find_another_way(&mut self) {
        let has_failed = self.session.state.you.is_none()
            && !matches!(self.session.state.status, ConnectionStatus::Connecting);
        if let Some(session) = self.connector.retry(&self.session, self.profile.preferences().name.clone()) {
            self.replace_session(session);
        } else if has_failed && std::mem::take(&mut self.arrival.is_resumed) {
            let (title, unopened) = (self.state().title().to_owned(), self.arrival.unopened.take());
            let own = self
                .tabs
                .last_board(true, &mut self.connector)
                .filter(|own| !own.is_same_board(&self.session.link));
            if let Some(link) = own.or_else(|| Some(self.connector.local_server()?.link.clone())) {
                self.join(JoinAction::Link(link));
                self.perform(ToastAction::Show(Tone::Info, format!("“{title}” cannot be reached just now.")));
            }
            self.arrival.unopened = unopened;
        } else if self.session.state.is_missing() && std::mem::take(&mut self.arrival.wants_any_board) {
            Lobby::find_shared_board(self.session.link.clone(), &self.connector, &mut self.jobs);
        }
    }

    pub(super) fn arrive(&mut self, first: bool, actions: &mut Actions) {
        if let Err(problem) = self.connector.remember(&self.session) {
            actions.warning(problem);
        }
        if !first {
            return;
        }
        let Arrival { is_new_scene, made, unopened, .. } = std::mem::take(&mut self.arrival);
        self.profile.prefer(Preference::HasPlayed);
        let view = self.tabs.arrive().or(is_new_scene.then_some(View::CloseUp));
        self.open_view(view, actions);
        if let Some(panel) = self.layout.panel.filter(|panel| *panel != Panel::Patterns) {
            shortcuts::show(panel, &self.session.state, actions);
        }
        if let Some((made, from)) = made {
            self.tabs.note_opened(from, &mut self.connector, &mut self.jobs);
            documents::finish(made, actions);
        }
        unopened.into_iter().for_each(|document| actions.push(DocumentAction::OpenAlone(document)));
    }

    /// A link's place comes first, then the view that the tab was left with, and then the preferred size of a cell.
    fn open_view(&mut self, left_with: Option<View>, actions: &mut Actions) {
        let (place, cell_size) = (self.session.link.place, self.profile.preferences().cell_size);
        let is_anyones = |view: &View| *view == View::CloseUp && cell_size.is_some();
        if let Some(view) = left_with.filter(|view| place.is_none() && !is_anyones(view)) {
            return self.editor.return_to(view);
        }
        let scale = place.and_then(|place| place.zoom).or(cell_size);
        self.editor.open_board(place.map(|place| place.cell), scale);
        if place.is_none() && self.session.state.settings.is_endless() {
            actions.push(BoardAction::Measure(if scale.is_some() {
                BoundsUse::Centre
            } else {
                BoundsUse::Fit
            }));
        }
    }
}
