//! The app: it owns the parts, and hands each [`Action`] to the one that it is for.
//!
//! A part changes only itself. For anything else it returns further actions. What the [`Session`] hears comes
//! back as [`SessionEvent`]s, to [`reactions`]. An action that would lose drafts is stopped by [`leaving`].

mod arrival;
mod board;
mod clipboard;
mod connector;
mod consent;
mod documents;
mod files;
mod internet;
mod jobs;
mod leaving;
mod lobby;
mod matches;
mod network;
mod profile;
mod reactions;
mod shortcuts;
mod tables;
mod tabs;
#[cfg(test)]
mod tests;

use std::path::Path;

use lifeboard_protocol::DEFAULT_PORT;
use lifeboard_server::Config;

use crate::action::{Action, Actions, BoardAction, Dialog, FormAction, LobbyAction};
use crate::clipboard::Clipboard;
use crate::files::{Document, NewDocument};
use crate::input::Input;
use crate::net::{BoardLink, LocalServer};
use crate::redraw::Redraw;
use crate::session::{Interest, Session, SessionEvent};
use crate::shortcut::{Panel, Shortcut};
use crate::sound::Sound;
use crate::state::{Editor, Forms, Layout, ScreenState, Toasts, Welcome};
use crate::store::Identities;
use crate::tools::Tool;
use crate::view::{BoardPlace, Pixel};
use arrival::Arrival;
use connector::Connector;
use files::{Files, Shown};
use internet::Tunnelling;
use jobs::Jobs;
use lobby::Lobby;
use network::Network;
use profile::Profile;
use tabs::Tabs;

/// What the command line asked for.
#[derive(Default)]
pub(crate) struct StartOptions {
    pub(crate) address: String,
    /// The board that the window was left on comes before the address.
    pub(crate) resumes: bool,
    /// Whether the boards will be there next time.
    pub(crate) keeps_tabs: bool,
    pub(crate) alias: Option<String>,
    pub(crate) local: Option<LocalServer>,
    /// With no local server: how to start one, should it be needed.
    pub(crate) config: Option<Config>,
    /// The address is that of a first run's board.
    pub(crate) is_new_scene: bool,
    /// The file, if it has become a board, and if it has not.
    pub(crate) opened: Option<NewDocument>,
    pub(crate) unopened: Option<Document>,
}

pub(crate) struct App {
    pub(crate) session: Session,
    connector: Connector,
    arrival: Arrival,
    tabs: Tabs,
    editor: Editor,
    layout: Layout,
    pub(crate) forms: Forms,
    toasts: Toasts,
    profile: Profile,
    lobby: Lobby,
    network: Network,
    tunnelling: Tunnelling,
    welcome: Welcome,
    files: Files,
    pub(crate) clipboard: Clipboard,
    sound: Sound,
    jobs: Jobs,
    redraw: Redraw,
    pub(crate) has_quit: bool,
}

impl App {
    /// `folder` holds what is remembered between runs.
    pub(crate) fn new(mut options: StartOptions, folder: Option<&Path>, redraw: Redraw) -> Self {
        let mut problems = Vec::new();
        let profile = Profile::open(folder, &mut problems);
        let identities = Identities::open(folder, &mut problems);
        let tabs_file =
            folder.zip(identities.slot).map(|(folder, slot)| folder.join(format!("tabs-{slot}.json")));
        let tabs =
            Tabs::open(tabs_file.filter(|_| options.keeps_tabs), options.local.as_ref(), &mut problems);
        let mut actions = Actions::default();
        for problem in problems {
            eprintln!("lifeboard: {problem}");
            actions.problem(problem);
        }
        if options.local.as_ref().is_some_and(|local| local.ignored_flags) {
            actions.warning(format!(
                "This board was there already, so the flags that shape it were not used. New game ({}) starts a preset.",
                Shortcut::NewGame.key()
            ));
        }
        if let Some(tunnel) = options.local.as_ref().and_then(|local| local.tunnel.as_ref()) {
            let redraw = redraw.clone();
            tunnel.on_change(move || redraw.now());
        }
        let has_name = options.alias.is_some() || profile.preferences().name.is_some();
        let welcome = profile.preferences().is_first_run.then(|| Welcome::for_first_run(has_name));
        let mut app = Self {
            session: Session::new(BoardLink::local(([127, 0, 0, 1], DEFAULT_PORT).into()), redraw.clone()),
            arrival: Arrival::first(&mut options),
            connector: Connector::new(
                options.local,
                options.config,
                options.alias,
                identities,
                redraw.clone(),
            ),
            tabs,
            editor: Editor::new(),
            layout: Layout::default(),
            forms: Forms { address: options.address, ..Forms::default() },
            toasts: Toasts::default(),
            profile,
            lobby: Lobby::default(),
            network: Network::default(),
            tunnelling: Tunnelling::default(),
            welcome: welcome.unwrap_or_default(),
            files: Files::default(),
            clipboard: Clipboard::default(),
            sound: Sound::default(),
            jobs: Jobs::new(redraw.clone()),
            redraw,
            has_quit: false,
        };
        app.perform_all(actions);
        app
    }

    pub(crate) fn state(&self) -> ScreenState<'_> {
        ScreenState {
            link: &self.session.link,
            local_server: self.connector.local_server(),
            openness: &self.network.openness,
            internet: &self.tunnelling.shown,
            tabs: self.tabs.all(),
            is_arriving: self.is_arriving(),
            welcome: &self.welcome,
            board: &self.session.state,
            requests: &self.session.requests,
            editor: &self.editor,
            layout: &self.layout,
            toasts: &self.toasts,
            listing: &self.lobby.listing,
            preferences: self.profile.preferences(),
            palette: &self.profile.palette,
            stamps: self.profile.stamps(),
            exported_share: self.files.exported_share(),
            export_replaces: self.files.export_replaces,
            browser: &self.files.browser,
        }
    }

    /// Whether the player is being asked about losing their drafts.
    pub(crate) fn asks_about_drafts(&self) -> bool {
        self.forms.dialog.as_ref().is_some_and(leaving::is_question)
    }

    /// Lends the interface the state to read, and the forms to type in.
    pub(crate) fn lend<T>(&mut self, show: impl FnOnce(ScreenState<'_>, &mut Forms) -> T) -> T {
        let mut forms = std::mem::take(&mut self.forms);
        let result = show(self.state(), &mut forms);
        self.forms = forms;
        result
    }

    /// A size that the player has typed, once.
    pub(crate) fn take_wanted_window_size(&mut self) -> Option<[u32; 2]> {
        self.profile.take_wanted_window_size()
    }

    /// Performs an action, and then all that it leads to.
    pub(crate) fn perform(&mut self, action: impl Into<Action>) {
        let action = leaving::ask_first(action.into(), self.session.requests.draft_count());
        let mut next = Actions::default();
        self.welcome.observe(&action);
        if matches!(action, Action::Board(BoardAction::Edit(_))) {
            self.tabs.note_edit();
        }
        let is_edit =
            matches!(action, Action::Board(BoardAction::Edit(_)) | Action::Shortcut(Shortcut::Redo));
        if is_edit || matches!(action, Action::OpenDialog(_)) {
            self.toasts.move_on();
        }
        let Self { session, editor, jobs, .. } = self;
        match action {
            Action::Shortcut(shortcut) => {
                shortcuts::expand(shortcut, self.state(), self.forms.dialog.as_ref(), &mut next)
            }
            Action::Board(action) => board::perform(action, session, jobs, &mut next),
            Action::Match(action) => matches::perform(action, session),
            Action::Tool(action) => editor.use_tools(action, &session.state, &mut next),
            Action::Camera(action) => editor.framing.perform(action),
            Action::Layout(action) => self.layout.perform(action),
            Action::OpenDialog(dialog) => self.forms.dialog = Some(dialog),
            Action::Form(action) => self.forms.perform(action, &mut next),
            Action::Clipboard(action) => clipboard::perform(action, &self.clipboard, session, jobs),
            Action::File(action) => {
                let shown = Shown {
                    session,
                    tab: self.tabs.all().current(),
                    selection: editor.tools.selection,
                    palette: &self.profile.palette,
                    preferences: self.profile.preferences(),
                };
                self.files.perform(action, shown, jobs, &mut next);
            }
            Action::Document(action) => self.open(action, &mut next),
            Action::Tab(action) => self.tabs.perform(action, session, &mut self.connector, jobs, &mut next),
            Action::Lobby(action) => {
                if let LobbyAction::List(address) = &action {
                    self.forms.lobby_address.clone_from(address);
                }
                self.lobby.perform(action, session, &self.connector, jobs, &mut next);
            }
            Action::Join(action) => self.join(action),
            Action::Network(action) => {
                self.network.perform(action, self.connector.local_server_mut(), session, jobs, &mut next)
            }
            Action::Internet(action) => {
                if let Some(tunnel) = self.connector.local_server().and_then(|local| local.tunnel.as_ref()) {
                    self.tunnelling.perform(
                        action,
                        tunnel,
                        &session.link,
                        self.profile.preferences(),
                        jobs,
                        &mut next,
                    );
                }
            }
            Action::Prefer(preference) => self.profile.prefer(preference),
            Action::Profile(action) => self.profile.perform(action, &session.state.settings, &mut next),
            Action::Toast(action) => self.toasts.perform(action),
            Action::IfOnBoard(link, action) if link == session.link => next.push(*action),
            Action::IfOnBoard(..) => {}
            Action::Quit => self.has_quit = true,
            Action::DespiteDrafts(_) => next.push(action),
        }
        self.perform_all(next);
    }

    pub(crate) fn perform_all(&mut self, actions: Actions) {
        if !actions.is_empty() {
            // The panels may have been laid out already, and so show the effect only in another frame.
            self.redraw.now();
        }
        for action in actions {
            self.perform(action);
        }
    }

    /// Takes in what other threads have brought. It is cheap, and may be called between frames.
    pub(crate) fn receive(&mut self) {
        while let Some(actions) = self.jobs.take_finished() {
            self.perform_all(actions);
        }
        if let Some(local) = self.connector.local_server_mut() {
            let mut actions = Actions::default();
            self.tunnelling.follow(local, &self.session.link, &mut actions);
            self.perform_all(actions);
        }
        for event in self.session.receive() {
            let mut actions = Actions::default();
            match &event {
                SessionEvent::Welcomed { first } => self.arrive(*first, &mut actions),
                SessionEvent::Notes(notes, arrived) => self.sound.play(notes, *arrived),
                SessionEvent::Replaced => self.tabs.forget_file(),
                SessionEvent::Undone(undone) | SessionEvent::Redone(undone) => {
                    if let Some(view) =
                        undone.edit.and_then(|seq| self.tabs.cross(seq, &self.session.state, &mut actions))
                    {
                        self.session.stop_measuring();
                        self.editor.return_to(view);
                    }
                }
                SessionEvent::NothingToUndo(_)
                    if !self.state().is_in_company() && self.tabs.undo_opening(&mut actions) =>
                {
                    self.perform_all(actions);
                    break;
                }
                _ => {}
            }
            reactions::react(&event, self.state(), &mut actions);
            self.perform_all(actions);
        }
        self.find_another_way();
        if self.asks_about_drafts() && self.session.requests.draft_count() == 0 {
            self.perform(FormAction::Confirm);
        }
    }

    /// Call at the start of each frame.
    pub(crate) fn begin_frame(&mut self) {
        self.receive();
        self.profile.follow_theme(self.session.state.settings.theme);
    }

    /// Call once the panels have left the board its place.
    pub(crate) fn place_board(&mut self, place: BoardPlace) {
        self.editor.place_board(place, &self.session.state);
    }

    /// `is_free` says whether no panel covers a pixel.
    pub(crate) fn input(&mut self, input: Input, is_free: impl Fn(Pixel) -> bool) {
        if let Input::Key { key, repeat } = input {
            let states = self.state().shortcuts();
            if let Some(shortcut) = Shortcut::of(key, |shortcut| states.is_in_hand(shortcut))
                .filter(|shortcut| !repeat || shortcut.repeats())
            {
                self.perform(shortcut);
                self.editor.follow_pointer(self.session.state.space());
            }
            return;
        }
        let mut actions = Actions::default();
        self.editor.input(input, is_free, &self.session.state, &mut actions);
        self.perform_all(actions);
    }

    /// Call after the frame's input: it tells the server what the player now sees and holds.
    pub(crate) fn end_frame(&mut self) {
        let mut actions = Actions::default();
        let preferences = self.profile.preferences();
        self.editor.end_frame(&self.session.state, preferences.snapping, &self.redraw, &mut actions);
        let dialog = self.forms.dialog.as_ref();
        self.session.follow(&Interest {
            visible: self.editor.camera().visible(),
            scale: self.editor.camera().scale(),
            auto_fit: self.editor.framing.is_auto_fitting(),
            point: self.editor.shared_point(self.session.state.space()),
            view: Some(self.editor.framing.shared_view()),
            preview: self.editor.preview(),
            minimap: self.editor.wants_minimap(&self.session.state),
            timeline: self.layout.shows_timeline
                || self.layout.panel == Some(Panel::Lead)
                || matches!(dialog, Some(Dialog::Revert(_) | Dialog::AnotherGroup { .. })),
            chat: self.layout.panel == Some(Panel::People),
            forecast: preferences.forecast.then(|| self.editor.forecast_step(preferences.forecast_length)),
            lanes: self.editor.hovered_cell().filter(|_| self.editor.tools.tool == Tool::Ruler),
            envelope: self.layout.shows_envelope,
            owners: self.session.state.shows_owners(preferences.owner_colours),
        });
        if matches!(dialog, Some(Dialog::Lobby)) {
            self.lobby.keep_current(&mut self.jobs, &self.redraw);
        } else {
            self.lobby.stop_searching();
        }
        self.files.follow(dialog, &mut self.jobs, &self.redraw);
        self.files.tables.follow(&self.session, &mut self.jobs, &self.redraw);
        self.sound.update(&self.session.state.settings, preferences.volume, preferences.muted);
        if let Some(problem) = self.sound.take_problem() {
            actions.warning(problem);
        }
        let is_reading = self.layout.panel == Some(Panel::People);
        let saved = [
            self.profile.save_when_due(&self.redraw),
            self.tabs.follow(&self.session, self.editor.view(), &self.redraw),
            if is_reading { self.connector.remember_reading(&self.session) } else { Ok(()) },
        ];
        saved.into_iter().filter_map(Result::err).for_each(|problem| actions.warning(problem));
        self.perform_all(actions);
        self.toasts.follow(&self.session.state, &self.editor, &self.redraw);
    }
}
