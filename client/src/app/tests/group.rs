//! A host's app and a guest's, on one board.

use lifeboard_protocol::command::Lock;
use lifeboard_protocol::convert::area_of;

use super::*;
use crate::action::LayoutAction;

fn class(side: u32) -> (Hosting, App, App) {
    let (hosting, mut host) = host(side);
    let mut guest = join(&host.state().public_link().to_string(), None);
    for app in [&mut host, &mut guest] {
        app.until(|app| app.board().roster.count == 2);
    }
    (hosting, host, guest)
}

impl App {
    fn is_asking(&self, words: &str) -> bool {
        matches!(&self.forms.dialog, Some(Dialog::Confirm { title, .. }) if title.contains(words))
    }

    fn until_population(&mut self, population: u64) {
        self.until(|app| app.board().cells.population() == population);
    }
}

#[test]
fn no_key_removes_anothers_work_unasked_and_one_click_puts_it_back() {
    let turn = Shortcut::Turn(Turn::LeftRight);
    for key in [Shortcut::StepBack, Shortcut::TryAgain, Shortcut::Delete, Shortcut::Fill, turn] {
        let (_hosting, mut bo, mut ada) = class(32);
        bo.click(9, 9);
        bo.run(Command::Step(Step::new()));
        ada.run(Command::Paint(Paint::new(BLINKER.into())));
        bo.until_population(3);
        bo.perform(ToolAction::SetDensity(0.001));
        bo.perform(Shortcut::SelectAll);
        bo.perform(key);
        if key == turn {
            bo.perform(Shortcut::Drop);
        }
        bo.until(|app| app.is_asking("Remove work by guest 2?"));
        assert_eq!(bo.board().cells.cells(), BLINKER, "{key:?}");
        assert_eq!(bo.editor.holds_selection(), key == turn);

        bo.agree();
        assert!(!bo.editor.holds_selection());
        ada.until(|app| app.offer().is_some());
        let Some(Offer::Reclaim(edits)) = ada.offer() else { panic!("{key:?}: {:?}", ada.messages()) };
        ada.perform(BoardAction::Reclaim(edits));
        ada.until(|app| BLINKER.iter().all(|[x, y]| app.board().cells.owner(*x, *y) == Some(2)));
    }
}

#[test]
fn in_a_crowd_the_window_shows_generations_that_it_has_no_frame_for() {
    let (_hosting, mut ada) = host(64);
    let address = ada.session.link.socket(&[]).to_string();
    let _crowd = Vec::from_iter((0..70).map(|_| tokio_tungstenite::tungstenite::connect(&address).unwrap()));
    ada.run(Command::Paint(Paint::new(vec![[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]])));
    ada.run(Command::Resume);
    // Each generation has its own `seq`, but one that is only guessed at keeps that of the last frame.
    ada.until(|app| app.board().cells.generation() > app.board().cells.seq());
    ada.run(Command::Pause);
    let cells = &ada.board().cells;
    assert_eq!((cells.generation() + 1, cells.population()), (cells.seq(), 5));
}

#[test]
fn going_to_an_earlier_generation_asks_too() {
    let (_hosting, mut bo, mut ada) = class(32);
    bo.run(Command::Step(Step::new().count(5)));
    ada.run(Command::Paint(Paint::new(BLINKER.into())));
    bo.perform(BoardAction::SendAside(Command::StepBack(Step::new().count(3))));
    bo.until(|app| app.is_asking("Remove work"));
    bo.agree();
    bo.until(|app| app.board().cells.generation() == 2);
}

#[test]
fn shrinking_asks_as_clear_does_and_growing_offers_to_centre() {
    let (_hosting, mut bo, mut ada) = class(32);
    ada.run(Command::Paint(Paint::new(vec![[20, 20]])));
    bo.until_population(1);
    bo.perform(BoardAction::Resize([64, 64]));
    assert!(matches!(bo.forms.dialog, Some(Dialog::Grow { size: [64, 64] })));
    bo.perform(BoardAction::Resize([8, 8]));
    assert!(bo.is_asking("8×8"));
    bo.agree();
    ada.until(|app| app.offer().is_some() && app.board().settings.width == 8);
}

#[test]
fn a_stroke_stops_at_a_lock_and_a_whole_spray_is_one_undo() {
    let (_hosting, mut host, mut ada) = class(64);
    let locked = Rect::new(0, 0, 32, 64);
    host.run(Command::Lock(Lock::new(area_of(locked))));
    host.perform(BoardAction::SetRole(2, Role::Painter));
    ada.until(|app| !app.board().locks.is_empty() && !app.board().has_role(Role::Editor));
    ada.click(60, 60);
    ada.perform(ToolAction::Use(Tool::Spray));
    ada.perform(ToolAction::SetBrush(8));
    let (button, at) = (Button::Left, ada.editor.camera().to_screen(Point::middle(32, 32)));
    ada.input(Input::Press(Press { button, at, shift: false, alt: false }), |_| true);
    ada.until(|app| app.board().cells.seq() > 5);
    ada.input(Input::Release { button, at }, |_| true);
    ada.until(|_| true);
    assert!(ada.board().cells.cells().iter().all(|[x, y]| !locked.contains(*x, *y)));
    assert!(ada.messages().iter().any(|message| message.contains("locked")));

    ada.perform(Shortcut::Undo);
    ada.until(|_| true);
    assert_eq!(ada.board().cells.cells(), [[60, 60]]);
    ada.perform(Shortcut::RunOrPause);
    assert!(ada.messages().last().unwrap().contains("You are a painter"));
}

#[test]
fn a_guest_is_brought_and_follows_until_they_move() {
    let (_hosting, mut host, mut ada) = class(1024);
    let sees_the_same = |ada: &mut App, host: &mut App| {
        host.until(|_| true);
        let view = host.editor.framing.shared_view();
        // The host's cursor is sent only now and then, so it needs frames too.
        let started = Instant::now();
        while ada.editor.camera().outline() != view {
            assert!(started.elapsed().as_secs() < 60, "{:?} is not {view:?}", ada.editor.camera().outline());
            host.until(|_| true);
            ada.until(|_| true);
        }
    };
    host.perform(CameraAction::SetScale(16.0));
    host.perform(Shortcut::Bring);
    sees_the_same(&mut ada, &mut host);
    host.perform(CameraAction::LookAt(Point::corner(900, 100)));
    sees_the_same(&mut ada, &mut host);
    assert_eq!(ada.editor.camera().scale(), 16.0);

    ada.perform(Shortcut::Pan(1, 0));
    assert_eq!(ada.editor.framing.followed_player(), None);
    host.perform(Shortcut::Point);
    ada.until(|app| matches!(app.offer(), Some(Offer::Look(900, 100))));
}

#[test]
fn a_link_opens_at_its_place_and_the_lobby_remembers_a_private_board() {
    let (_hosting, mut host) = host(1024);
    host.run(Command::Configure(Configure::new().access(Access::Private)));
    host.perform(CameraAction::SetScale(12.0));
    host.perform(CameraAction::LookAt(Point::middle(700, 30)));
    host.perform(LayoutAction::SharePlace(true));
    host.perform(BoardAction::Invite(Invite::new(Role::Viewer).uses(1)));
    host.until(|app| app.board().answers.new_invitation.is_some());
    let (_, token) = host.board().answers.new_invitation.clone().unwrap();
    let mut ada = join(&host.state().public_link().to_share(Some(&token)), None);
    let camera = ada.editor.camera();
    assert_eq!((camera.cell_at(camera.middle()), camera.scale()), ((700, 30), 12.0));

    let other = ada.state().public_link().with_board("other").unwrap();
    ada.perform(LobbyAction::Create(other, Box::default()));
    ada.until(|app| app.state().link.board == "other" && app.board().is_online());
    ada.perform(Shortcut::Lobby);
    ada.until(|app| app.lobby.listing.boards.is_some());
    let listing = &ada.lobby.listing;
    let Some(Ok([main, other])) = listing.boards.as_ref().map(|boards| boards.as_deref()) else {
        panic!("not both")
    };
    assert_eq!((main.role, other.role), (Role::Viewer, Role::Host));
    let link = listing.link_to(main).unwrap();
    assert_eq!(link.token, None);
    ada.perform(JoinAction::Link(link));
    ada.until(|app| app.board().is_online());
}
