//! The app against a real server on a real socket, with no window.

use lifeboard_engine::{Cells, Rect, Rule, pattern};
use lifeboard_protocol::command::{Configure, Invite, NewGame, Paint, Step};
use lifeboard_protocol::http::{Fork, NewBoard};
use lifeboard_protocol::{Access, Preset};
use lifeboard_server::Config;

use super::*;
use crate::hosting::Hosting;
use crate::tools::{Tool, Turn};

const BLINKER: [[i64; 2]; 3] = [[4, 5], [5, 5], [6, 5]];

fn host(side: u32) -> (Hosting, App) {
    let mut config = Config::default();
    (config.memory, config.main.size) = (true, Some((side, side)));
    config.listen.set_port(0);
    let hosting = Hosting::start(config).unwrap();
    let app = join(&hosting.home.link.to_string(), Some(hosting.home.clone()));
    (hosting, app)
}

fn join(address: &str, home: Option<Home>) -> App {
    let mut app =
        App::new(Start { address: address.into(), alias: None, home, file: None }, None, Wake::new(|_| {}));
    // Unmuted, it would open the sound device.
    app.preferences.value.muted = true;
    app.join_address();
    app.until(|app| app.session.status != Status::Connecting);
    app
}

impl App {
    /// Runs frames until nothing is awaited and the test passes.
    #[track_caller]
    fn until(&mut self, test: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        loop {
            self.begin_frame();
            self.place_board([0.0; 2], [800.0; 2], [0.0; 2]);
            self.end_frame();
            if !self.session.is_awaiting(|_| true) && test(self) {
                return;
            }
            assert!(started.elapsed().as_secs() < 60, "it never came to that: {:?}", self.messages());
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn run(&mut self, command: Command) {
        self.session.send(command);
        self.until(|_| true);
    }

    fn messages(&self) -> Vec<&str> {
        self.toasts.shown.iter().map(|toast| toast.text.as_str()).collect()
    }

    fn click(&mut self, x: i64, y: i64) {
        let (button, at) = (Button::Left, self.camera.to_screen([x as f64 + 0.5, y as f64 + 0.5]));
        self.input(Input::Press { button, at, shift: false, alt: false }, |_| true);
        self.input(Input::Release { button, at }, |_| true);
    }

    fn agree(&mut self) {
        let Some(Dialog::Confirm { consent, .. }) = self.dialog.take() else { panic!("nothing was asked") };
        self.consent(consent);
    }

    fn save(&mut self, kind: ExportKind, path: &Path, generations: u32) {
        let path = path.to_str().unwrap().into();
        self.export(Export { kind, path, only_selection: false, generations, as_heard: false });
    }
}

#[test]
fn an_invitation_lets_a_guest_in_and_never_holds_the_admin_token() {
    let (hosting, mut ada) = host(32);
    ada.run(Command::Configure(Configure::new().access(Access::Private)));
    ada.session.ask(Asked::Invite(Role::Viewer), Command::Invite(Invite::new(Role::Viewer)));
    ada.until(|app| app.invitation.is_some());
    let (_, link) = ada.invitation.clone().unwrap();
    assert!(!link.contains(hosting.home.link.token.as_ref().unwrap()) && ada.public_link().token.is_none());

    assert!(matches!(join(&ada.public_link().to_string(), None).session.status, Status::Refused(_)));
    let mut guest = join(&link, None);
    guest.perform(Action::Step);
    assert!(guest.session.is_online() && guest.messages()[0].contains("only watch"));
}

#[test]
fn clearing_asks_only_when_others_are_there() {
    let (_hosting, mut ada) = host(32);
    ada.click(3, 3);
    ada.until(|app| app.session.board.population() == 1);
    ada.perform(Action::Clear);
    ada.until(|app| app.session.board.population() == 0);

    let _bo = join(&ada.public_link().to_string(), None);
    ada.click(3, 3);
    ada.until(|app| app.session.crowd.count == 2);
    ada.perform(Action::Clear);
    ada.run(Command::Sync);
    assert_eq!(ada.session.board.population(), 1);
    ada.agree();
    ada.until(|app| app.session.board.population() == 0);
}

#[test]
fn a_pattern_that_is_too_large_brings_an_offer_to_enlarge() {
    let (_hosting, mut ada) = host(16);
    ada.pick_up("bar", &Cells::filled(Rect::new(0, 0, 40, 1)), "B36/S23".parse().unwrap());
    assert!(ada.messages().iter().any(|text| text.contains("made for B36/S23")));
    ada.agree();
    ada.until(|app| app.session.settings.width > 40);
    ada.click(30, 8);
    ada.until(|app| app.session.board.population() == 40);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("long.rle"), "x = 500, y = 1, rule = B36/S23\n500o!").unwrap();
    ada.open_path(folder.path().join("long.rle").to_str().unwrap());
    ada.until(|app| app.dialog.is_some());
    ada.agree();
    ada.until(|app| app.session.board.population() == 500 && app.session.settings.rule == "B36/S23");
    ada.perform(Action::Undo);
    ada.until(|app| app.session.board.population() == 40);
}

#[test]
fn a_selection_turns_in_place_and_is_identified() {
    let (_hosting, mut ada) = host(32);
    ada.run(Command::Paint(Paint::new(BLINKER.into())));
    ada.tools.selection = Some(Rect::new(3, 4, 5, 3));
    ada.perform(Action::Turn(Turn::Clockwise));
    ada.perform(Action::Identify);
    ada.until(|app| app.session.census.is_some());
    assert_eq!(ada.session.board.cells(), [[5, 4], [5, 5], [5, 6]]);
    assert_eq!(ada.session.census.as_ref().unwrap().objects[0].period, Some(2));
}

#[test]
fn the_spray_paints_while_it_is_held() {
    let (_hosting, mut ada) = host(32);
    ada.perform(Action::Use(Tool::Spray));
    ada.input(Input::Press { button: Button::Left, at: [400.0; 2], shift: false, alt: false }, |_| true);
    ada.until(|app| app.session.board.seq() >= 3 && app.session.board.population() > 0);
}

#[test]
fn a_past_moment_is_saved_and_forked_while_the_board_goes_on() {
    let (_hosting, mut ada) = host(32);
    ada.run(Command::Paint(Paint::new(BLINKER.into())));
    let seq = ada.session.board.seq();
    ada.run(Command::Step(Step::new()));
    ada.session.travel(Some(seq));
    ada.until(|app| app.session.sight.past.is_some());
    assert_eq!(ada.session.shown_board().cells(), BLINKER);
    assert_ne!(ada.session.board.cells(), BLINKER);

    let folder = tempfile::tempdir().unwrap();
    for (index, kind) in ExportKind::PATTERNS.into_iter().enumerate() {
        let path = folder.path().join(format!("past.{index}"));
        ada.save(kind, &path, 1);
        ada.until(|app| app.exporting.is_none());
        let saved = pattern::read(&std::fs::read(path).unwrap(), 16).unwrap();
        assert_eq!(saved.cells.normalized(), Cells::filled(Rect::new(0, 0, 3, 1)));
    }

    let mut board = NewBoard::default();
    board.fork = Some(Fork::new("main".into()).seq(seq));
    ada.create_board(ada.session.link.with_board("fork").unwrap(), board);
    ada.until(|app| app.session.link.board == "fork" && app.session.board.cells() == BLINKER);
}

#[test]
fn a_stranger_hosts_the_board_that_they_make_and_can_leave_and_delete_it() {
    let (hosting, _ada) = host(32);
    let mut bo = join(&hosting.home.public.to_string(), None);
    let names =
        |app: &App| app.lobby.boards.iter().flatten().flatten().map(|it| it.name.clone()).collect::<Vec<_>>();
    for name in ["garden", "shed"] {
        bo.create_board(bo.session.link.with_board(name).unwrap(), NewBoard::default());
        bo.until(|app| app.session.link.board == name && app.session.has_role(Role::Host));
    }
    bo.perform(Action::Lobby);
    bo.until(|app| names(app) == ["garden", "main", "shed"]);
    let listed = bo.lobby.boards.clone().unwrap().unwrap();
    for (board, role) in [(&listed[1], Role::Editor), (&listed[0], Role::Host)] {
        bo.join_listed(board);
        bo.until(|app| app.session.you.as_ref().is_some_and(|you| you.role == role));
    }
    bo.offer_to_delete(bo.session.link.clone());
    bo.agree();
    bo.until(|app| matches!(app.session.status, Status::Refused(_)) && names(app) == ["main", "shed"]);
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
    ada.exporting.as_ref().unwrap().cancel();
    ada.until(|app| app.exporting.is_none());
    assert!(!path.exists());
    for (kind, start) in kinds.into_iter().zip([b"\x89PNG", b"GIF8", b"RIFF", b"MThd"]) {
        ada.save(kind, &path, 4);
        ada.until(|app| app.exporting.is_none());
        assert!(std::fs::read(&path).unwrap().starts_with(start), "{kind:?}");
    }
}

#[test]
fn a_huge_board_shows_as_density_from_afar_and_as_cells_up_close() {
    let (_hosting, mut ada) = host(65_536);
    ada.run(Command::Paint(Paint::new(vec![[60_000, 50_000]])));
    let lit_blocks = |app: &App| {
        let mut scene = Scene::default();
        scene.compose(app);
        let image = scene.images().last()?;
        Some((image.block, image.texels.iter().filter(|texel| texel[..3] != app.palette.dead).count()))
    };
    ada.until(|app| lit_blocks(app) == Some((128, 1)));

    ada.tools.selection = Some(Rect::new(59_000, 50_000, 1001, 1));
    ada.perform(Action::Turn(Turn::LeftRight));
    ada.until(|app| app.session.board.seq() == 2);

    ada.camera.fit(Rect::new(58_990, 49_990, 20, 20));
    ada.until(|app| lit_blocks(app) == Some((1, 1)) && app.session.board.is_alive(59_000, 50_000));
}

#[test]
fn a_stamp_too_large_for_a_message_still_lands_as_one_edit() {
    let (_hosting, mut ada) = host(2400);
    let (soup, before) = (Cells::random(Rect::new(0, 0, 2300, 2300), 0.5, 1), ada.session.board.seq());
    ada.pick_up("soup", &soup, Rule::LIFE);
    ada.click(1200, 1200);
    ada.until(|app| app.session.board.population() > 0);
    assert_eq!((ada.session.board.population(), ada.session.board.seq()), (soup.population(), before + 1));
}
