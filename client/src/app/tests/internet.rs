//! Inviting over the Internet, and a guest whose host has gone.

use lifeboard_engine::pattern::Format;

use super::*;
use crate::files::PatternFile;

#[test]
#[cfg(unix)]
fn the_button_gives_a_link_to_each_board_that_it_is_pressed_on() {
    use crate::action::InternetAction;

    let (_hosting, mut ada) = host(32);
    ada.perform(InternetAction::Choose("./nowhere {port}".parse().unwrap()));
    ada.perform(InternetAction::Invite);
    assert!(ada.state().internet.missing.as_ref().unwrap().contains("install it"));
    ada.until(|app| app.state().internet.status.is_none());

    let script = "sh -c 'echo https://a.example.net; read _' {port}";
    ada.perform(InternetAction::Choose(script.parse().unwrap()));
    assert_eq!(ada.state().preferences.tunnel.as_deref(), Some(script));
    ada.perform(InternetAction::Invite);
    ada.until(|app| app.state().public_link().to_string() == "https://a.example.net/boards/main");
    ada.until(|app| app.state().internet.token.is_some() && app.board().answers.invites.len() == 1);
    let first = ada.state().internet.token.clone();

    ada.run(Command::Revoke(lifeboard_protocol::command::Revoke::new(ada.board().answers.invites[0].id)));
    ada.until(|app| app.state().internet.token.is_none());
    ada.perform(LobbyAction::Create(ada.session.link.with_board("diary").unwrap(), Box::default()));
    ada.until(|app| app.session.link.board == "diary" && app.board().is_online());
    assert_eq!(ada.state().internet.token, None);
    ada.perform(InternetAction::Invite);
    ada.until(|app| app.state().internet.token.is_some());
    assert_ne!(ada.state().internet.token, first);

    // The host's own window stays at home, where the admin token is of use.
    ada.perform(JoinAction::Typed("https://a.example.net/boards/main".into()));
    assert!(ada.session.link.is_loopback());
    ada.perform(InternetAction::Stop);
    ada.until(|app| app.state().public_link().is_loopback());
}

#[test]
fn a_guest_whose_host_has_gone_saves_what_the_server_would_have_given() {
    let (hosting, mut ada) = host(32);
    let pattern = "#N Wires\n#O Someone\nx = 4, y = 2, rule = WireWorld\nABCC$C!";
    let file = PatternFile { name: "wires.rle".into(), bytes: pattern.into(), path: None };
    file.load(&hosting.local.link, None, false).unwrap();
    ada.run(Command::Step(Step::new()));
    let mut bo = join(&hosting.local.public.to_string(), None);
    bo.until(|app| app.board().cells.generation() == 1 && app.board().shown_writing().about.name.is_some());

    let folder = tempfile::tempdir().unwrap();
    let save_all = |bo: &mut App| {
        [ExportKind::Pattern(Format::Rle), ExportKind::Pattern(Format::Macrocell), ExportKind::Png].map(
            |kind| {
                let mut export = Export::new(kind, "main", None, false);
                export.path = folder.path().join("saved").to_string_lossy().into();
                bo.perform(FileAction::Export(export.clone()));
                bo.until(|app| app.jobs.is_idle());
                let bytes = std::fs::read(export.file()).unwrap();
                std::fs::remove_file(export.file()).map(|()| bytes).unwrap()
            },
        )
    };
    let from_the_server = save_all(&mut bo);
    drop((ada, hosting));
    bo.until(|app| app.board().has_host_gone);
    assert_eq!(bo.state().shortcuts().obstacle(Shortcut::Save), None);
    assert_eq!(save_all(&mut bo), from_the_server);
}
