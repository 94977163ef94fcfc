//! The app against a real server on a real socket, with no window.

mod building;
mod documents;
mod group;
mod internet;
mod plane;

use std::time::{Duration, Instant};

use lifeboard_engine::{Cells, Rect, Rule, pattern};
use lifeboard_protocol::command::{Configure, Invite, NewGame, Paint, Step};
use lifeboard_protocol::http::{Fork, NewBoard};
use lifeboard_protocol::{Access, Command, Edges, Preset, Role};
use lifeboard_server::Config;
use serde_json::json;

use super::*;
use crate::action::{
    BoardAction, CameraAction, FileAction, FormAction, JoinAction, NetworkAction, Offer, Tone, ToolAction,
};
use crate::files::{Export, ExportKind};
use crate::input::{Button, Press};
use crate::net::Hosting;
use crate::scene::Scene;
use crate::session::mock::MockServer;
use crate::session::{BoardState, ConnectionStatus};
use crate::store::Preference;
use crate::tools::{Stamp, Tool, Turn};
use crate::view::Point;

const BLINKER: [[i64; 2]; 3] = [[4, 5], [5, 5], [6, 5]];

fn host(side: u32) -> (Hosting, App) {
    let mut config = Config::default();
    config.memory = true;
    config.main.size = Some((side, side));
    config.listen.set_port(0);
    let hosting = Hosting::start(config).unwrap();
    let app = join(&hosting.local.link.to_string(), Some(hosting.local.clone()));
    (hosting, app)
}

fn join(address: &str, local: Option<LocalServer>) -> App {
    start(StartOptions { address: address.into(), local, ..StartOptions::default() }, None)
}

fn start(options: StartOptions, folder: Option<&Path>) -> App {
    let mut app = App::new(options, folder, Redraw::new(|_| {}));
    // Unmuted, it would open the sound device.
    app.perform(Preference::Muted(true));
    app.start();
    app.until(|app| !matches!(app.board().status, ConnectionStatus::Connecting));
    app
}

impl App {
    fn board(&self) -> &BoardState {
        &self.session.state
    }

    /// Runs frames until nothing is awaited and the test passes.
    #[track_caller]
    fn until(&mut self, test: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        loop {
            self.begin_frame();
            self.place_board(BoardPlace { size: [800.0; 2], ..BoardPlace::default() });
            self.end_frame();
            if !self.session.requests.is_awaiting(|_| true) && test(self) {
                return;
            }
            assert!(started.elapsed().as_secs() < 60, "it never came to that: {:?}", self.messages());
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn run(&mut self, command: Command) {
        self.perform(BoardAction::Send(command));
        self.until(|_| true);
    }

    fn messages(&self) -> Vec<&str> {
        self.toasts.shown().into_iter().flat_map(|toast| toast.text.lines()).collect()
    }

    fn offer(&self) -> Option<Offer> {
        self.toasts.shown()?.offer.clone()
    }

    /// Writes a file into the folder, and opens it as a new board.
    fn open_file(&mut self, folder: &Path, name: &str, text: &str) {
        let (path, before) = (folder.join(name), self.session.link.board.clone());
        std::fs::write(&path, text).unwrap();
        self.perform(FileAction::Open(path.to_str().unwrap().into()));
        self.until(|app| app.session.link.board != before && app.board().is_online() && app.jobs.is_idle());
    }

    fn visible(&self) -> Rect {
        self.editor.camera().visible()
    }

    fn click(&mut self, x: i64, y: i64) {
        let (button, at) = (Button::Left, self.editor.camera().to_screen(Point::middle(x, y)));
        self.input(Input::Press(Press { button, at, shift: false, alt: false }), |_| true);
        self.input(Input::Release { button, at }, |_| true);
    }

    fn pick_up(&mut self, name: &str, cells: &Cells, rule: &Rule) {
        self.perform(ToolAction::PickUp { stamp: Stamp::new(name, cells), made_for: Some(rule.clone()) });
    }

    fn agree(&mut self) {
        assert!(matches!(self.forms.dialog, Some(Dialog::Confirm { .. })), "nothing was asked");
        self.perform(FormAction::Confirm);
    }

    fn save(&mut self, kind: ExportKind, path: &Path, generations: u32) {
        let path = path.to_str().unwrap().into();
        self.perform(FileAction::Export(Export {
            path,
            generations,
            ..Export::new(kind, "main", None, false)
        }));
    }
}

#[test]
fn an_invitation_lets_a_guest_in_and_never_holds_the_admin_token() {
    let (hosting, mut ada) = host(32);
    ada.run(Command::Configure(Configure::new().access(Access::Private)));
    ada.perform(BoardAction::Invite(Invite::new(Role::Viewer)));
    ada.until(|app| app.board().answers.new_invitation.is_some());
    let (_, token) = ada.board().answers.new_invitation.clone().unwrap();
    let link = ada.state().public_link().to_share(Some(&token));
    assert!(
        !link.contains(hosting.local.link.token.as_ref().unwrap())
            && ada.state().public_link().token.is_none()
    );

    assert!(join(&ada.state().public_link().to_string(), None).board().is_refused());
    let mut guest = join(&link, None);
    guest.perform(Shortcut::Step);
    assert!(guest.board().is_online() && guest.messages()[0].contains("only watch"));
}

#[test]
fn clearing_asks_only_when_others_are_there() {
    let (_hosting, mut ada) = host(32);
    ada.click(3, 3);
    ada.until(|app| app.board().cells.population() == 1);
    ada.perform(Shortcut::Clear);
    ada.until(|app| app.board().cells.population() == 0);

    let _bo = join(&ada.state().public_link().to_string(), None);
    ada.click(3, 3);
    ada.until(|app| app.board().roster.count == 2);
    ada.perform(Shortcut::Clear);
    ada.run(Command::Sync);
    assert_eq!(ada.board().cells.population(), 1);
    ada.agree();
    ada.until(|app| app.board().cells.population() == 0);
}

#[test]
fn a_pattern_that_is_too_large_brings_an_offer_to_enlarge() {
    let (_hosting, mut ada) = host(16);
    ada.pick_up("bar", &Cells::filled(Rect::new(0, 0, 40, 1)), &"B36/S23".parse().unwrap());
    ada.agree();
    ada.until(|app| app.board().settings.width > 40);
    ada.click(30, 8);
    ada.until(|app| app.board().cells.population() == 40);

    let folder = tempfile::tempdir().unwrap();
    ada.open_file(folder.path(), "long.rle", "x = 500, y = 1, rule = B36/S23\n500o!");
    ada.until(|app| app.board().cells.population() == 500 && app.board().settings.rule == "B36/S23");
    assert!(ada.board().settings.is_plane());
    ada.perform(Shortcut::Undo);
    ada.until(|app| app.board().cells.population() == 40);

    // A file with edges gets those, and no plane.
    ada.open_file(folder.path(), "tube.rle", "x = 500, y = 1, rule = B36/S23:T0,32\n500o!");
    ada.until(|app| app.board().cells.population() == 500 && app.board().settings.edges == Edges::Tube);
}

#[test]
fn a_selection_turns_in_place_and_is_identified() {
    let (_hosting, mut ada) = host(32);
    ada.run(Command::Paint(Paint::new(BLINKER.into())));
    ada.perform(ToolAction::Select(Some(Rect::new(3, 4, 5, 3))));
    ada.perform(Shortcut::Turn(Turn::Clockwise));
    ada.perform(Shortcut::Drop);
    ada.perform(Shortcut::Identify);
    ada.until(|app| app.board().answers.census.is_some());
    assert_eq!(ada.board().cells.cells(), [[5, 4], [5, 5], [5, 6]]);
    assert_eq!(ada.board().answers.census.as_ref().unwrap().objects[0].period, Some(2));
}

#[test]
fn the_spray_paints_while_it_is_held() {
    let (_hosting, mut ada) = host(32);
    ada.perform(Shortcut::Use(Tool::Spray));
    ada.input(Input::Press(Press { button: Button::Left, at: [400.0; 2], shift: false, alt: false }), |_| {
        true
    });
    ada.until(|app| app.board().cells.seq() >= 3 && app.board().cells.population() > 0);
}

#[test]
fn a_past_moment_is_saved_and_forked_while_the_board_goes_on() {
    let (_hosting, mut ada) = host(32);
    ada.run(Command::Paint(Paint::new(BLINKER.into())));
    let seq = ada.board().cells.seq();
    ada.run(Command::Step(Step::new()));
    ada.perform(BoardAction::GoTo(Some(seq)));
    ada.until(|app| app.board().viewport.past().is_some());
    assert_eq!(ada.board().shown_cells().cells(), BLINKER);
    assert_ne!(ada.board().cells.cells(), BLINKER);

    let folder = tempfile::tempdir().unwrap();
    for (index, kind) in ExportKind::PATTERNS.into_iter().enumerate() {
        let path = folder.path().join(format!("past.{index}"));
        ada.save(kind, &path, 1);
        ada.until(|app| app.jobs.is_idle());
        let saved = pattern::read(&std::fs::read(path).unwrap(), 16).unwrap();
        assert_eq!(saved.cells.normalized(), Cells::filled(Rect::new(0, 0, 3, 1)));
    }

    let board = NewBoard { fork: Some(Fork::new("main".into()).seq(seq)), ..NewBoard::default() };
    ada.perform(LobbyAction::Create(ada.session.link.with_board("fork").unwrap(), board.into()));
    ada.until(|app| app.session.link.board == "fork" && app.board().cells.cells() == BLINKER);
}

#[test]
fn a_server_that_is_joined_by_loopback_is_shared_by_its_public_address() {
    let mut config = Config::default();
    (config.memory, config.public_url) = (true, Some("https://life.example.org".parse().unwrap()));
    config.listen.set_port(0);
    let server = lifeboard_server::Server::start(config).unwrap();
    let mut ada = join(&server.address().to_string(), None);
    ada.perform(NetworkAction::Refresh);
    ada.until(|app| app.jobs.is_idle());
    assert_eq!(ada.state().public_link().to_string(), "https://life.example.org/boards/main");
}

#[test]
fn a_stranger_hosts_the_board_that_they_make_and_can_leave_and_delete_it() {
    let (hosting, _ada) = host(32);
    let mut bo = join(&hosting.local.public.to_string(), None);
    let names = |app: &App| {
        app.lobby.listing.boards.iter().flatten().flatten().map(|it| it.name.clone()).collect::<Vec<_>>()
    };
    for name in ["garden", "shed"] {
        bo.perform(LobbyAction::Create(bo.session.link.with_board(name).unwrap(), Box::default()));
        bo.until(|app| app.session.link.board == name && app.board().has_role(Role::Host));
    }
    bo.perform(Shortcut::Lobby);
    bo.until(|app| names(app) == ["garden", "main", "shed"]);
    let listed = bo.lobby.listing.boards.as_ref().unwrap().as_ref().unwrap().clone();
    for (board, role) in [(&listed[1], Role::Editor), (&listed[0], Role::Host)] {
        bo.perform(JoinAction::Link(bo.lobby.listing.link_to(board).unwrap()));
        bo.until(|app| app.board().you.as_ref().is_some_and(|you| you.role == role));
    }
    bo.perform(LobbyAction::AskToDelete(bo.session.link.clone(), "garden".into()));
    bo.until(|app| matches!(app.forms.dialog, Some(Dialog::Confirm { .. })));
    bo.agree();
    bo.until(|app| app.session.link.board != "garden" && app.board().is_online());
    bo.perform(Shortcut::Lobby);
    bo.until(|app| names(app) == ["main", "shed"]);
}

#[test]
fn pictures_and_tunes_are_saved_and_a_cancelled_one_is_not() {
    let (_hosting, mut ada) = host(32);
    ada.run(Command::NewGame(NewGame::new(Preset::Jam)));
    let folder = tempfile::tempdir().unwrap();
    let (path, kinds) = (
        folder.path().join("out.file"),
        [ExportKind::Png, ExportKind::Gif, ExportKind::Wav, ExportKind::Midi],
    );
    ada.save(ExportKind::Gif, &path, 10_000);
    ada.perform(FileAction::CancelExport);
    ada.until(|app| app.jobs.is_idle());
    assert!(!path.exists());
    for (kind, start) in kinds.into_iter().zip([b"\x89PNG", b"GIF8", b"RIFF", b"MThd"]) {
        ada.save(kind, &path, 4);
        ada.until(|app| app.jobs.is_idle());
        assert!(std::fs::read(&path).unwrap().starts_with(start), "{kind:?}");
    }
}

#[test]
fn a_huge_board_shows_as_density_from_afar_and_as_cells_up_close() {
    let (_hosting, mut ada) = host(65_536);
    ada.run(Command::Paint(Paint::new(vec![[60_000, 50_000]])));
    let lit_blocks = |app: &App| {
        let mut scene = Scene::default();
        scene.compose(app.state());
        let image = scene.images().last()?;
        Some((
            image.block,
            image.texels.iter().filter(|texel| texel[..3] != app.state().palette.dead).count(),
        ))
    };
    ada.until(|app| lit_blocks(app) == Some((128, 1)));

    ada.perform(ToolAction::Select(Some(Rect::new(59_000, 50_000, 1001, 1))));
    ada.perform(Shortcut::Turn(Turn::LeftRight));
    ada.until(|app| app.editor.holds_selection());
    ada.perform(Shortcut::Drop);
    ada.until(|app| app.board().cells.seq() == 2);

    ada.perform(CameraAction::Fit(Rect::new(58_990, 49_990, 20, 20)));
    ada.until(|app| lit_blocks(app) == Some((1, 1)) && app.board().cells.is_alive(59_000, 50_000));
}

#[test]
fn a_stamp_too_large_for_a_message_still_lands_as_one_edit() {
    let (_hosting, mut ada) = host(2400);
    let (soup, before) = (Cells::random(Rect::new(0, 0, 2300, 2300), 0.5, 1), ada.board().cells.seq());
    ada.pick_up("soup", &soup, &Rule::LIFE);
    ada.click(1200, 1200);
    ada.until(|app| app.board().cells.population() > 0);
    assert_eq!((ada.board().cells.population(), ada.board().cells.seq()), (soup.population(), before + 1));
}

#[test]
fn nothing_is_rendered_under_a_guessed_rule_or_edges_but_the_server_still_writes_patterns() {
    for (setting, value) in [("rule", "3D4,5/5"), ("edges", "mobius")] {
        let (_hosting, mut ada) = host(32);
        ada.run(Command::NewGame(NewGame::new(Preset::Jam)));
        let mut settings = json!(ada.board().settings);
        settings[setting] = value.into();
        ada.run(Command::Pause);
        MockServer::say(&mut ada.session, json!({"type": "settings", "settings": settings}));

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.file");
        for kind in [ExportKind::Png, ExportKind::Gif, ExportKind::Wav, ExportKind::Midi] {
            ada.toasts = Toasts::default();
            ada.save(kind, &path, 4);
            ada.until(|app| app.jobs.is_idle());
            assert!(!path.exists(), "{kind:?} under the {setting} {value}");
            assert!(ada.messages().iter().any(|message| message.contains("needs updating")));
        }
        ada.save(ExportKind::PATTERNS[0], &path, 1);
        ada.until(|app| app.jobs.is_idle());
        assert!(path.exists());
    }
}
