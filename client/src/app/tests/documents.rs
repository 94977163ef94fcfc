//! Boards as documents: opening, tabs, saving, and what is kept.

use lifeboard_protocol::command::Chat;
use lifeboard_protocol::matches::{MatchGame, StartMatch};

use super::*;
use crate::action::{DocumentAction, TabAction};
use crate::files::PatternFile;
use crate::net::Api;

const ACORN: &str = "#Life 1.06\n1 0\n3 1\n0 2\n1 2\n4 2\n5 2\n6 2\n";
const BLOCK: &str = "x = 2, y = 2\n2o$2o!";

impl App {
    fn titles(&self) -> Vec<&str> {
        self.tabs.all().tabs.iter().map(|tab| tab.title.as_str()).collect()
    }

    fn show_tab(&mut self, index: usize) {
        self.perform(TabAction::Show(index));
        self.until(|app| app.board().is_online());
    }

    fn open_for_everyone(&mut self, path: &Path, text: &str) {
        std::fs::write(path, text).unwrap();
        self.perform(DocumentAction::OpenForEveryone(PatternFile::read(path).unwrap().into()));
        self.until(|app| app.jobs.is_idle());
    }

    fn export_on_offer(&mut self) -> Export {
        self.perform(Shortcut::Save);
        let Some(Dialog::Export(export)) = self.forms.dialog.take() else { panic!("no dialog opened") };
        export
    }
}

fn board_count(hosting: &Hosting) -> usize {
    Api::new(&hosting.local.link).boards(false, &[]).unwrap().boards.len()
}

#[test]
fn each_file_gets_a_tab_with_its_title_and_its_own_view() {
    let ((_hosting, mut ada), folder) = (host(32), tempfile::tempdir().unwrap());
    ada.click(3, 3);
    ada.open_file(folder.path(), "Жёлудь 橡子.lif", ACORN);
    ada.until(|app| app.board().cells.population() == 7);
    ada.perform(CameraAction::LookAt(Point::corner(900, 100)));
    ada.until(|app| app.visible().contains(900, 100));
    let view = ada.visible();
    ada.open_file(folder.path(), "block.rle", BLOCK);
    assert_eq!(ada.titles(), ["main", "Жёлудь 橡子", "block"]);

    ada.show_tab(1);
    assert_eq!(ada.visible(), view);
    ada.show_tab(0);
    assert_eq!(ada.board().cells.cells(), [[3, 3]]);
}

#[test]
fn a_board_that_was_only_looked_at_goes_with_its_tab_and_one_that_was_drawn_on_stays() {
    let ((hosting, mut ada), folder) = (host(32), tempfile::tempdir().unwrap());
    for _ in 0..3 {
        ada.open_file(folder.path(), "acorn.lif", ACORN);
        ada.run(Command::Step(Step::new()));
    }
    ada.until(|app| app.titles() == ["main", "acorn"]);
    assert_eq!(board_count(&hosting), 2);
    ada.perform(TabAction::Close(1));
    ada.until(|app| app.titles() == ["main"] && app.jobs.is_idle());
    assert_eq!(board_count(&hosting), 1);

    // The app does not see what a script draws while another tab is on screen.
    ada.open_file(folder.path(), "block.rle", BLOCK);
    let link = ada.session.link.clone();
    let block = Api::new(&link);
    ada.show_tab(0);
    block.command(Command::Paint(Paint::new(vec![[9, 9]]))).unwrap();
    ada.perform(TabAction::Close(1));
    ada.until(|app| app.titles() == ["main"] && app.jobs.is_idle());
    assert_eq!(block.board().unwrap().population, 5);
}

#[test]
fn looking_through_many_files_keeps_only_the_latest() {
    let ((hosting, mut ada), folder) = (host(32), tempfile::tempdir().unwrap());
    for index in 0..12 {
        ada.open_file(folder.path(), &format!("{index}.rle"), BLOCK);
    }
    assert_eq!(ada.titles(), ["main", "4", "5", "6", "7", "8", "9", "10", "11"]);
    assert_eq!(board_count(&hosting), 9);
}

#[test]
fn a_file_that_cannot_be_read_leaves_no_board() {
    let ((hosting, mut ada), folder) = (host(32), tempfile::tempdir().unwrap());
    for (name, bytes) in
        [("bad.rle", &b"x = 3, y = 3\nb?o!"[..]), ("cut.lifeboard", lifeboard_protocol::http::ARCHIVE_MAGIC)]
    {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        ada.perform(FileAction::Open(folder.path().join(name).to_str().unwrap().into()));
        ada.until(|app| app.jobs.is_idle() && app.messages().iter().any(|text| text.contains(name)));
        assert_eq!((board_count(&hosting), ada.titles()), (1, vec!["main"]));
    }
}

#[test]
fn in_company_a_file_opens_for_everyone_or_alone_and_undo_brings_back_the_view() {
    let ((_hosting, mut ada), folder) = (host(32), tempfile::tempdir().unwrap());
    let mut bo = join(&ada.state().public_link().to_string(), None);
    bo.click(3, 3);
    ada.until(|app| app.board().roster.count == 2 && app.board().cells.population() == 1);
    let (path, view) = (folder.path().join("far.rle"), ada.visible());
    std::fs::write(&path, format!("#CXRLE Pos=5000,5000\n{BLOCK}")).unwrap();
    let ask = |ada: &mut App| {
        ada.perform(FileAction::Open(path.to_str().unwrap().into()));
        ada.until(|app| app.forms.dialog.is_some());
        let Some(Dialog::Audience(document)) = ada.forms.dialog.take() else { panic!("nothing was asked") };
        document
    };

    let document = ask(&mut ada);
    ada.perform(DocumentAction::OpenForEveryone(document));
    ada.until(|app| app.visible().contains(5000, 5000) && app.jobs.is_idle());
    bo.until(|app| app.board().cells.population() == 4);
    bo.until(|app| matches!(app.offer(), Some(Offer::Reclaim(_))));
    ada.perform(Shortcut::Undo);
    ada.until(|app| app.board().cells.population() == 1 && app.visible() == view);
    bo.until(|app| app.offer().is_none());

    let document = ask(&mut ada);
    ada.perform(DocumentAction::OpenAlone(document));
    ada.until(|app| app.titles() == ["main", "far"] && app.board().cells.population() == 4);
    bo.until(|app| app.board().roster.count == 1 && app.board().cells.cells() == [[3, 3]]);
}

#[test]
fn only_a_file_that_can_be_loaded_ends_a_match() {
    let ((_hosting, mut ada), folder) = (host(32), tempfile::tempdir().unwrap());
    ada.run(Command::StartMatch(StartMatch::new(MatchGame::Duel)));
    for (name, text) in [
        ("bad.rle", "x = 3, y = 3\nb?o!"),
        ("odd.rle", "x = 1, y = 1, rule = NoSuchTable\nA!"),
        ("wide.rle", "x = 3, y = 1, rule = B3/S23:T70000,100\n3o!"),
        ("tight.rle", "x = 9, y = 1, rule = B3/S23:P4,4\n9o!"),
    ] {
        ada.open_for_everyone(&folder.path().join(name), text);
        ada.run(Command::Sync);
        assert!(ada.messages().iter().any(|text| text.contains(name)), "{:?}", ada.messages());
        assert!(ada.board().play.current.is_some(), "{name}");
    }
    ada.open_for_everyone(&folder.path().join("block.rle"), BLOCK);
    ada.until(|app| app.board().play.current.is_none() && app.board().cells.population() == 4);
}

#[test]
fn undoing_an_open_gives_save_its_file_back() {
    let ((_hosting, mut ada), folder) = (host(32), tempfile::tempdir().unwrap());
    ada.open_file(folder.path(), "acorn.lif", ACORN);
    ada.open_for_everyone(&folder.path().join("block.rle"), BLOCK);
    ada.until(|app| app.board().cells.population() == 4);
    assert_ne!(ada.export_on_offer().file(), folder.path().join("acorn.lif"));
    // A save elsewhere must not pass for a change to the first file.
    ada.perform(TabAction::SavedAs(folder.path().join("block.rle")));
    ada.perform(Shortcut::Undo);
    ada.until(|app| app.board().cells.population() == 7);
    let export = ada.export_on_offer();
    assert_eq!((export.file(), export.is_to_own_file()), (folder.path().join("acorn.lif"), true));
}

#[test]
fn a_stamp_for_another_rule_brings_an_offer_that_goes_with_it() {
    let (_hosting, mut ada) = host(32);
    ada.pick_up("bar", &Cells::filled(Rect::new(0, 0, 3, 1)), &"B36/S23".parse().unwrap());
    ada.until(|app| matches!(app.offer(), Some(Offer::OtherRule(_, rule)) if rule.to_string() == "B36/S23"));
    ada.perform(Shortcut::Cancel);
    ada.until(|app| app.editor.tools.held.is_none());
    assert!(ada.toasts.shown().is_none());
}

#[test]
fn save_suggests_the_file_that_was_opened() {
    let ((_hosting, mut ada), folder) = (host(32), tempfile::tempdir().unwrap());
    ada.open_file(folder.path(), "block.rle", BLOCK);
    ada.open_file(folder.path(), "acorn.lif", ACORN);
    ada.run(Command::Paint(Paint::new(vec![[20, 20]])));
    let export = ada.export_on_offer();
    assert_eq!(export.file(), folder.path().join("acorn.lif"));
    ada.perform(FileAction::Export(export.clone()));
    ada.until(|app| app.jobs.is_idle());
    let saved = std::fs::read_to_string(export.file()).unwrap();
    assert!(saved.starts_with("#Life 1.06") && saved.lines().count() == 9, "{saved}");

    // Once another program has written to it, it is replaced only after a question.
    assert!(ada.export_on_offer().is_to_own_file());
    std::fs::File::options()
        .write(true)
        .open(export.file())
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    assert!(!ada.export_on_offer().is_to_own_file());
}

#[test]
fn a_board_is_saved_with_its_history_and_opens_on_another_computer() {
    let ((_hosting, mut ada), folder) = (host(32), tempfile::tempdir().unwrap());
    ada.run(Command::Configure(Configure::new().title("Lesson one".into())));
    ada.run(Command::Paint(Paint::new(BLINKER.into())));
    let (seq, path) = (ada.board().cells.seq(), folder.path().join("sent.lifeboard"));
    ada.run(Command::Step(Step::new()));
    ada.save(ExportKind::Archive, &path, 1);
    ada.until(|app| app.jobs.is_idle());

    let (_other, mut bo) = host(8);
    bo.perform(FileAction::Open(path.to_str().unwrap().into()));
    bo.until(|app| app.titles() == ["main", "Lesson one"] && app.board().cells.generation() == 1);
    bo.perform(BoardAction::GoTo(Some(seq)));
    bo.until(|app| app.board().viewport.past().is_some());
    assert_eq!(bo.board().shown_cells().cells(), BLINKER);
}

#[test]
fn the_tabs_and_what_was_read_of_the_chat_outlast_the_window() {
    let (hosting, mut bo) = host(32);
    let folder = tempfile::tempdir().unwrap();
    let open_window = || {
        let (address, local) = (hosting.local.link.to_string(), Some(hosting.local.clone()));
        start(
            StartOptions { address, local, resumes: true, keeps_tabs: true, ..StartOptions::default() },
            Some(folder.path()),
        )
    };
    bo.run(Command::Chat(Chat::new("Hello".into())));
    let mut ada = open_window();
    ada.until(|app| app.board().chat.has_unread);
    ada.perform(Shortcut::Chat);
    ada.until(|app| !app.board().chat.has_unread);
    ada.perform(DocumentAction::OpenAlone(crate::files::Document::Game(NewGame::new(Preset::Jam))));
    ada.until(|app| app.titles() == ["main", "Jam"] && app.board().is_online());
    drop(ada);

    let mut ada = open_window();
    assert_eq!((ada.titles(), ada.state().title()), (vec!["main", "Jam"], "Jam"));
    ada.show_tab(0);
    assert!(ada.board().chat.lines().any(|line| line.was_read) && !ada.board().chat.has_unread);
    bo.run(Command::Chat(Chat::new("Again".into())));
    ada.until(|app| app.board().chat.has_unread);
}
