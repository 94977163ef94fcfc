//! The app's state and behaviour. The panels in `ui` show it, and `window` feeds it input.

mod action;
mod export;
mod files;
mod input;
mod jobs;
mod lobby;
mod perform;
mod scene;
mod selection;
#[cfg(test)]
mod tests;
mod toasts;

use std::path::Path;
use std::time::{Duration, Instant};

use lifeboard_engine::Shape;
use lifeboard_protocol::{Command, PlayerId, Role};

use crate::convert::shape_of;
use crate::hosting::Home;
use crate::link::Link;
use crate::session::{Asked, Credentials, News, Session, Status};
use crate::sound::Sound;
use crate::store::{Identities, Identity, Preferences, Stamps, Stored};
use crate::tools::{Sketch, Stamp, Tools};
use crate::view::{Camera, Palette, Pixel};
use crate::wake::Wake;
use input::Grip;
use jobs::Jobs;
use selection::Clipboard;

pub(crate) use action::{Action, BINDINGS, Key, Panel};
pub(crate) use export::{Export, ExportKind, Exporting};
pub(crate) use files::{PATTERN_EXTENSIONS, PatternFile};
pub(crate) use input::{Button, Input};
pub(crate) use lobby::Lobby;
pub(crate) use scene::Scene;
pub(crate) use toasts::{Toasts, Tone};

/// So that dragging a slider does not write a file in every frame.
const SAVE_DELAY: Duration = Duration::from_millis(400);

/// What the command line asked for.
pub(crate) struct Start {
    pub(crate) address: String,
    pub(crate) alias: Option<String>,
    pub(crate) home: Option<Home>,
    pub(crate) file: Option<PatternFile>,
}

/// What a "yes" does.
pub(crate) enum Consent {
    Send(Command),
    /// Opens the file, and enlarges the board for it.
    OpenLarger(PatternFile),
    Delete(Link),
}

pub(crate) enum Dialog {
    Help,
    NewGame,
    Lobby,
    Open { path: String },
    Export(Export),
    KeepStamp { name: String, stamp: Stamp },
    Fork { name: String, seq: u64 },
    Revert { player: Option<PlayerId>, since: Option<u64> },
    Confirm { title: String, detail: String, verb: &'static str, consent: Consent },
}

pub(crate) struct App {
    pub(crate) session: Session,
    pub(crate) home: Option<Home>,
    pub(crate) camera: Camera,
    pub(crate) tools: Tools,
    pub(crate) palette: Palette,
    pub(crate) preferences: Stored<Preferences>,
    pub(crate) stamps: Stored<Stamps>,
    pub(crate) toasts: Toasts,
    pub(crate) lobby: Lobby,
    pub(crate) panel: Option<Panel>,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) shows_timeline: bool,
    /// What is in the field that corrects an address.
    pub(crate) address: String,
    /// The link that was made last. The server cannot show it again.
    pub(crate) invitation: Option<(Role, String)>,
    pub(crate) exporting: Option<Exporting>,
    /// The share of cells that a random fill brings to life.
    pub(crate) density: f64,
    /// The `seq` of the ending whose card was closed.
    pub(crate) dismissed_ending: Option<u64>,
    /// Asks the open panel to focus its text field.
    pub(crate) wants_focus: bool,
    /// Asks the window to take the size in the preferences.
    pub(crate) wants_resize: bool,
    /// The pointer, while it is over the board or dragging on it.
    pub(crate) pointer: Option<Pixel>,
    /// What the pointer is about to put down.
    pub(crate) sketch: Option<Sketch>,
    pub(crate) wake: Wake,

    alias: Option<String>,
    identities: Identities,
    /// Whether the link's token is only a remembered one, which may have lapsed.
    token_is_remembered: bool,
    file_to_open: Option<PatternFile>,
    wants_opening_zoom: bool,
    grip: Option<Grip>,
    last_puff: Instant,
    save_at: Option<Instant>,
    clipboard: Clipboard,
    jobs: Jobs,
    sound: Sound,
}

impl App {
    /// `folder` holds what is remembered between runs.
    pub(crate) fn new(start: Start, folder: Option<&Path>, wake: Wake) -> Self {
        let (mut problems, mut toasts) = (Vec::new(), Toasts::default());
        let mut preferences: Stored<Preferences> =
            Stored::open(folder.map(|it| it.join("preferences.json")), &mut problems);
        preferences.value.tidy();
        let stamps = Stored::open(folder.map(|it| it.join("stamps.json")), &mut problems);
        let identities = Identities::open(folder, &mut problems);
        for problem in problems {
            eprintln!("lifeboard: {problem}");
            toasts.problem(problem);
        }
        if start.home.as_ref().is_some_and(|home| home.ignored_flags) {
            let new_game = Action::NewGame.key();
            toasts.warning(format!("This board was there already, so the flags that shape it were not used. New game ({new_game}) starts a preset."));
        }
        let seed = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0);
        Self {
            session: Session::new(
                Link::local(([127, 0, 0, 1], lifeboard_protocol::DEFAULT_PORT).into()),
                wake.clone(),
            ),
            home: start.home,
            camera: Camera::default(),
            tools: Tools::new(seed),
            palette: Palette::new(lifeboard_protocol::Theme::default().into()),
            preferences,
            stamps,
            toasts,
            lobby: Lobby::default(),
            panel: None,
            dialog: None,
            shows_timeline: false,
            address: start.address,
            invitation: None,
            exporting: None,
            density: 0.35,
            dismissed_ending: None,
            wants_focus: false,
            wants_resize: false,
            pointer: None,
            sketch: None,
            wake,
            alias: start.alias,
            identities,
            token_is_remembered: false,
            file_to_open: start.file,
            wants_opening_zoom: false,
            grip: None,
            last_puff: Instant::now(),
            save_at: None,
            clipboard: Clipboard::default(),
            jobs: Jobs::default(),
            sound: Sound::new(),
        }
    }

    /// The board on screen.
    pub(crate) fn shape(&self) -> Shape {
        shape_of(self.session.shown_settings())
    }

    /// The server on this computer, if `link` is on it.
    pub(crate) fn home_of(&self, link: &Link) -> Option<&Home> {
        self.home
            .as_ref()
            .filter(|home| [&home.link, &home.public].iter().any(|it| it.server() == link.server()))
    }

    fn admin_token_for(&self, link: &Link) -> Option<String> {
        self.home_of(link)?.link.token.clone()
    }

    /// This board as others reach it. It has no token.
    pub(crate) fn public_link(&self) -> Link {
        let mut link = self.session.link.clone();
        link.token = None;
        self.home_of(&link).and_then(|home| home.public.with_board(&link.board).ok()).unwrap_or(link)
    }

    /// Joins what [`App::address`] names.
    pub(crate) fn join_address(&mut self) {
        match self.address.parse() {
            Ok(link) => self.join(link),
            Err(error) => {
                self.session = Session::new(self.session.link.clone(), self.wake.clone());
                self.session.status = Status::Refused(error.to_string());
            }
        }
    }

    pub(crate) fn join(&mut self, mut link: Link) {
        let identity = self.identities.find(link.to_string(), self.alias.clone());
        link.token = link.token.take().or_else(|| self.admin_token_for(&link));
        self.token_is_remembered = link.token.is_none() && identity.token.is_some();
        link.token = link.token.or(identity.token);
        self.connect(link, identity.key);
    }

    fn connect(&mut self, link: Link, key: Option<String>) {
        let name = self.alias.clone().or_else(|| self.preferences.value.name.clone());
        if !self.address.parse::<Link>().is_ok_and(|typed| typed.to_string() == link.to_string()) {
            self.address = link.to_string();
        }
        self.session = Session::new(link, self.wake.clone());
        self.session.connect(Credentials { name, key });
        self.tools.cancel();
        (self.tools.selection, self.invitation, self.dismissed_ending) = (None, None, None);
        self.toasts.shown.retain(|toast| toast.rewind_to.is_none());
    }

    /// Takes in what other threads have brought. It is cheap, and may be called between frames.
    pub(crate) fn receive(&mut self) {
        self.finish_jobs();
        for news in self.session.receive() {
            match news {
                News::Welcomed { first } => self.arrive(first),
                News::Resized => {
                    self.camera.fit_board();
                    self.tools.selection = None;
                }
                News::Notes(notes, arrived) => self.sound.play(&notes, arrived),
                News::Invitation(role, token) => {
                    let link = self.public_link().invitation(&token);
                    self.copy_text(link.clone(), "The link is on the clipboard.");
                    self.invitation = Some((role, link));
                    self.session.ask(Asked::List, Command::Invites);
                }
                News::Info(text) => self.toasts.info(text),
                News::Warning(text) => self.toasts.warning(text),
                News::Problem(text) => self.toasts.problem(text),
                News::Rewindable(text, seq) => self.toasts.add(Tone::Info, text, Some(seq)),
            }
        }
        if matches!(self.session.status, Status::Refused(_)) && std::mem::take(&mut self.token_is_remembered)
        {
            let mut link = self.session.link.clone();
            link.token = None;
            let key = self.identities.find(link.to_string(), self.alias.clone()).key;
            self.connect(link, key);
        }
    }

    fn arrive(&mut self, first: bool) {
        let link = &self.session.link;
        let token = link.token.clone().filter(|token| Some(token) != self.admin_token_for(link).as_ref());
        let key = self.session.you.as_ref().map(|you| you.key.clone());
        let identity = Identity { board: link.to_string(), alias: self.alias.clone(), key, token };
        if let Err(problem) = self.identities.remember(identity) {
            self.toasts.warning(problem);
        }
        self.token_is_remembered = false;
        if !first {
            return self.toasts.info("Connected again.");
        }
        match self.home_of(link) {
            None => self.preferences.value.remember_server(link.server()),
            Some(home) if home.is_ours && link.board == home.link.board => {
                self.toasts.info(home.how_to_join())
            }
            Some(_) => {}
        }
        self.camera.fit_board();
        self.wants_opening_zoom = true;
        if let Some(file) = self.file_to_open.take() {
            self.open(file, false);
        }
    }

    /// Call at the start of each frame.
    pub(crate) fn begin_frame(&mut self) {
        self.toasts.expire();
        self.receive();
        let colours = self.preferences.value.colours.unwrap_or(self.session.settings.theme.into());
        if (colours.live, colours.dead, colours.wall)
            != (self.palette.live, self.palette.dead, self.palette.wall)
        {
            self.palette = Palette::new(colours);
        }
    }

    /// Call once the panels have left this much room for the board.
    pub(crate) fn place_board(&mut self, corner: Pixel, size: Pixel, margin: Pixel) {
        self.camera.frame(corner, size, margin, self.shape().rect());
        if let (true, Some(scale)) =
            (std::mem::take(&mut self.wants_opening_zoom), self.preferences.value.cell_size)
        {
            self.camera.set_scale(scale, self.camera.middle());
        }
    }

    /// The minimap shows once most of a sizeable board is out of sight.
    pub(crate) fn wants_minimap(&self) -> bool {
        let (board, visible) = (self.shape().rect(), self.camera.visible());
        board.w * board.h >= 128 * 128 && visible.w * visible.h * 2 < board.w * board.h
    }

    /// Call after the frame's input: it tells the server what the player now sees and holds.
    pub(crate) fn end_frame(&mut self) {
        self.keep_spraying();
        self.sketch = self.pointer.and_then(|_| self.tools.sketch(self.shape()));
        let (board, preferences) = (self.shape().rect(), &self.preferences.value);
        let on_board = |pixel: &Pixel| {
            let (x, y) = self.camera.cell_at(*pixel);
            self.sketch.is_some() || board.contains(x, y)
        };
        let in_present = self.session.sight.moment.is_none();
        let point =
            self.pointer.filter(|pixel| in_present && on_board(pixel)).map(|it| self.camera.to_board(it));
        let point = point.map(|[x, y]| [x.clamp(0.0, board.w as f64), y.clamp(0.0, board.h as f64)]);
        self.session.look(self.camera.visible(), self.wants_minimap());
        self.session.show_cursor(point, self.sketch.as_ref());
        self.session.foresee(self.sketch.as_ref().filter(|_| preferences.forecast && in_present));
        self.session.want_owners(preferences.owner_colours);

        self.sound.update(&self.session.settings, preferences.volume, preferences.muted);
        if let Some(problem) = self.sound.take_problem() {
            self.toasts.warning(problem);
        }
        self.save_when_due();
        self.toasts.schedule(&self.wake);
    }

    fn save_when_due(&mut self) {
        if self.preferences.has_changed() {
            let due = *self.save_at.get_or_insert_with(|| Instant::now() + SAVE_DELAY);
            match due.checked_duration_since(Instant::now()) {
                Some(wait) => self.wake.after(wait),
                None => {
                    self.save_at = None;
                    self.preferences.save().unwrap_or_else(|problem| self.toasts.warning(problem));
                }
            }
        }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.preferences.save().unwrap_or_else(|problem| eprintln!("lifeboard: {problem}"));
    }
}
