//! The window for a newcomer, on other keyboards, with other programs, and on a bad connection.

#![cfg(target_os = "linux")]

use std::fs::Permissions;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use lifeboard_tests::desktop::{BUTTON_BLUE, Desktop, MIDNIGHT, Running, TROUBLE_YELLOW};
use lifeboard_tests::{Client, Proxy, TestServer, eventually, send_signal};
use serde_json::json;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

const CARD: [u8; 3] = [0x22, 0x27, 0x36];
const CONNECTION_DOT: [usize; 4] = [8, 578, 24, 596];

fn next_chat(friend: &mut Client) -> String {
    friend.event("chat")["text"].as_str().unwrap().into()
}

fn window_of(desktop: &Desktop) -> u32 {
    desktop.run("xdotool", &["search", "--name", "Lifeboard: "]).trim().parse().unwrap()
}

/// Waits until a dialog lies over the middle of the window, or none does.
fn wait_for_dialog(desktop: &Desktop, is_open: bool) {
    eventually(if is_open { "a dialog shows" } else { "the dialog closes" }, || {
        let card = desktop.screenshot().extent_within([300, 280, 500, 320], |pixel| pixel == CARD);
        (card.is_some() == is_open).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_first_run_gives_hints_and_asks_a_name_without_blocking_the_board() {
    let server = TestServer::start(&["--size", "32x32"]);
    let (mut ada, mut friend) = (Desktop::of_a_newcomer(), server.join_at("/ws?presence=true"));
    let welcome = |ada: &Desktop| ada.screenshot().extent_within([545, 50, 800, 250], |pixel| pixel == CARD);
    ada.open(&[&server.address.to_string()]);
    ada.find_board(32, MIDNIGHT);
    let [.., bottom] = eventually("the hints show", || welcome(&ada).filter(|[.., bottom]| *bottom > 180));

    // That cell lies under the hints.
    ada.drag(1, &[[29, 5]]);
    ada.press("Return");
    friend.until(|replica| replica.board().generation() == 1);
    eventually("the hint that was followed goes", || welcome(&ada).filter(|[.., now]| *now < bottom - 10));
    ada.click([640, 78]);
    ada.enter("Ada");
    friend.take(|event| event["text"] == "is now called Ada").unwrap();

    assert!(ada.close().success());
    ada.open(&[&server.address.to_string()]);
    ada.find_board(32, MIDNIGHT);
    assert_eq!(welcome(&ada), None);
}

/// Keys are named by their codes here: 52 is the Z of a US keyboard, 29 its Y, 27 its R and 54 its C.
#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn shortcuts_follow_the_layout() {
    let server = TestServer::start(&["--size", "32x32"]);
    let (ada, mut friend) = (Desktop::joining(server.address, "Ada", 32), server.join());
    for (layout, variant, undo) in
        [("de", "", "ctrl+29"), ("us", "dvorak", "ctrl+61"), ("ru,us", "", "ctrl+52"), ("gr", "", "ctrl+52")]
    {
        ada.drag(1, &[[4, 4]]);
        friend.until(|replica| replica.board().population() == 1);
        ada.run("setxkbmap", &["-layout", layout, "-variant", variant]);
        ada.press(undo);
        friend.until(|replica| replica.board().population() == 0);
    }
    ada.run("setxkbmap", &["ru,us"]);
    friend.paint(&[[1, 1]]);
    ada.press("27 Return");
    friend.until(|replica| replica.board().population() == 0 && replica.board().generation() == 0);
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and setxkbmap"]
fn dead_keys_and_alt_gr_type_and_a_fields_text_can_be_pasted_elsewhere() {
    let server = TestServer::start(&["--size", "32x32"]);
    let (ada, mut friend) =
        (Desktop::joining(server.address, "Ada", 32), server.join_at("/ws?presence=true"));
    for (layout, keys, text) in [
        // Acute and e, grave and A, circumflex and Space, AltGr and q.
        ("de", "21 26 shift+21 shift+38 49 65 108+24", "éÀ^@"),
        ("fr", "34 32 shift+34 31", "ôï"),
        ("gr", "47 38", "ά"),
        ("ru,us", "42 43 56", "при"),
    ] {
        ada.run("setxkbmap", &[layout]);
        ada.press(&format!("54 {keys} Return"));
        assert_eq!(next_chat(&mut friend), text, "{layout}");
    }
    ada.press("54 42 43 ctrl+38 ctrl+54");
    eventually("the text is on the clipboard", || (ada.clipboard() == "пр").then_some(()));
    assert!(ada.run("xclip", &["-selection", "clipboard", "-o", "-t", "TARGETS"]).contains("UTF8_STRING"));
    ada.press("End ctrl+55 Return");
    assert_eq!(next_chat(&mut friend), "прпр");
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn copying_or_cutting_nothing_leaves_the_clipboard_alone() {
    let server = TestServer::start(&["--size", "32x32"]);
    let (ada, mut friend) =
        (Desktop::joining(server.address, "Ada", 32), server.join_at("/ws?presence=true"));
    ada.set_clipboard("mine");
    for keys in ["ctrl+c", "ctrl+x"] {
        ada.hold(keys);
        ada.press("c");
        ada.enter("board");
        assert_eq!(next_chat(&mut friend), "board");
        assert_eq!(ada.clipboard(), "mine", "{keys} on the board");

        ada.press("c h");
        ada.hold(keys);
        ada.enter("i");
        assert_eq!(next_chat(&mut friend), "hi");
        assert_eq!(ada.clipboard(), "mine", "{keys} in a field");
        ada.press("Escape");
    }

    // A copy does not wait for the keys' release.
    friend.paint(&[[4, 4]]);
    eventually("the cell shows", || (ada.colour_of([4, 4]) != MIDNIGHT).then_some(()));
    ada.xdotool(&["key", "ctrl+a", "keydown", "ctrl+c"]);
    eventually("it is copied", || ada.clipboard().contains("o!").then_some(()));
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_viewer_copies_only_what_is_selected_of_the_comments() {
    let server = TestServer::start(&["--size", "32x32"]);
    let mut host = server.join_as_admin();
    host.ok(json!({"type": "set_about", "comments": vec!["comment"; 12]}));
    let (ada, mut friend) =
        (Desktop::joining(server.address, "Ada", 32), server.join_at("/ws?presence=true"));
    host.ok(json!({"type": "configure", "guests_watch": true}));
    host.paint(&[[4, 20]]);
    eventually("the window has heard", || (ada.colour_of([4, 20]) != MIDNIGHT).then_some(()));
    ada.set_clipboard("mine");
    let click_comments = || {
        ada.press("shift+i");
        wait_for_dialog(&ada, true);
        ada.click([120, 340]);
    };

    click_comments();
    ada.press("ctrl+c Escape c");
    ada.enter("done");
    assert_eq!((next_chat(&mut friend), ada.clipboard()), ("done".into(), "mine".into()));
    ada.press("Escape");
    click_comments();
    ada.press("ctrl+a ctrl+c");
    eventually("they are copied", || ada.clipboard().starts_with("comment\ncomment").then_some(()));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_stroke_may_leave_the_window_and_ends_where_the_button_is_let_go() {
    let server = TestServer::start(&["--size", "32x32"]);
    let (ada, mut friend) = (Desktop::joining(server.address, "Ada", 32), server.join());
    // This leaves bare desktop on its left.
    ada.xdotool(&["windowmove", &window_of(&ada).to_string(), "100", "0"]);
    let [[left, y], [right, _]] = [[4, 4], [8, 4]].map(|cell| ada.pixel_of(cell));
    let [left, right] = [left + 100, right + 100];
    let steps = format!(
        "mousemove {left} {y} mousedown 1 mousemove 50 {y} mousemove {right} {y} mousemove 50 {y} mouseup 1"
    );
    ada.xdotool(&steps.split(' ').collect::<Vec<_>>());
    friend.until(|replica| replica.board().population() > 0);
    assert_eq!(friend.cells(), Vec::from_iter((0..=8).map(|x| [x, 4])));
}

#[test]
#[ignore = "needs Xvfb, xdotool, and fonts for Chinese and Arabic"]
fn chat_in_other_scripts_is_drawn_with_the_systems_fonts() {
    let server = TestServer::start(&["--size", "32x32"]);
    let (ada, mut friend) = (Desktop::joining(server.address, "Ada", 32), server.join());
    ada.press("c");
    // With no font each line of a pair would be the same row of boxes.
    for text in ["一一一", "鬱鬱鬱", "ا ا ا", "ش ش ش"] {
        friend.ok(json!({"type": "chat", "text": text}));
    }
    eventually("the letters differ", || {
        let screen = ada.screenshot();
        let ink =
            |y: usize| (570..700).filter(|x| screen.pixel(*x, y).iter().all(|level| *level > 150)).count();
        let rows: Vec<_> = (248..345).map(ink).collect();
        let lines: Vec<usize> =
            rows.split(|ink| *ink == 0).map(|line| line.iter().sum()).filter(|ink| *ink > 0).collect();
        let distinct: std::collections::BTreeSet<_> = lines.iter().collect();
        (distinct.len() >= 4).then_some(())
    });
}

/// Drags a list of files onto the window, as a file manager does.
fn drop_files(desktop: &Desktop, list: &str) {
    let (x, screen) = x11rb::connect(Some(desktop.display())).unwrap();
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let window = window_of(desktop);
    let proxy =
        x.get_property(false, window, atom("XdndProxy"), AtomEnum::WINDOW, 0, 1).unwrap().reply().unwrap();
    let receiver = proxy.value32().and_then(|mut values| values.next()).unwrap_or(window);
    let (source, root, uri_list) =
        (x.generate_id().unwrap(), x.setup().roots[screen].root, atom("text/uri-list"));
    x.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default()).unwrap();
    x.set_selection_owner(source, atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
    let send = |kind: &str, data: [u32; 5]| {
        x.send_event(
            false,
            receiver,
            EventMask::NO_EVENT,
            ClientMessageEvent::new(32, window, atom(kind), data),
        )
        .unwrap();
    };
    send("XdndEnter", [source, 5 << 24, uri_list, 0, 0]);
    send("XdndPosition", [source, 0, 300 << 16 | 300, 0, atom("XdndActionCopy")]);
    eventually("the drop is finished", || {
        x.flush().unwrap();
        match x.poll_for_event().unwrap()? {
            Event::ClientMessage(message) if message.type_ == atom("XdndStatus") => {
                send("XdndDrop", [source, 0, 0, 0, 0])
            }
            Event::SelectionRequest(asked) if asked.target == uri_list => {
                x.change_property8(
                    PropMode::REPLACE,
                    asked.requestor,
                    asked.property,
                    uri_list,
                    list.as_bytes(),
                )
                .unwrap();
                let answer = SelectionNotifyEvent {
                    response_type: SELECTION_NOTIFY_EVENT,
                    requestor: asked.requestor,
                    selection: asked.selection,
                    target: asked.target,
                    property: asked.property,
                    ..Default::default()
                };
                x.send_event(false, asked.requestor, EventMask::NO_EVENT, answer).unwrap();
            }
            Event::ClientMessage(message) => return (message.type_ == atom("XdndFinished")).then_some(()),
            _ => {}
        }
        None
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_file_dropped_by_a_file_manager_opens() {
    let server = TestServer::start(&["--size", "32x32"]);
    let ada = Desktop::joining(server.address, "Ada", 32);
    std::fs::write(ada.home().join("my blinker.rle"), "3o!").unwrap();
    drop_files(&ada, &format!("file://{}\r\n", ada.home().display()));
    drop_files(&ada, &format!("file://{}/my%20blinker.rle\r\n", ada.home().display()));
    eventually("it is a board of its own", || ada.title().contains("my blinker").then_some(()));
    let boards = server.get(&format!("/boards?token={}", TestServer::ADMIN)).json()["boards"].take();
    assert_eq!(
        [&boards[0]["population"], &boards[1]["settings"]["title"]],
        [&json!(0), &json!("my blinker")]
    );
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn strokes_and_chat_outlast_a_silent_network_and_land_once() {
    let mut server = TestServer::start(&["--size", "32x32"]);
    let (proxy, mut friend) = (Proxy::to(server.address), server.join_at("/ws?presence=true"));
    let ada = Desktop::joining(proxy.address, "Ada", 32);
    let wait_until_told = || {
        eventually("the player is told", || {
            ada.screenshot().extent_within(CONNECTION_DOT, |it| it == TROUBLE_YELLOW)
        })
    };

    // This one lands, but its ack is lost. Sent again, it would undo the friend's erasing.
    proxy.stall_answers();
    ada.drag(1, &[[1, 20]]);
    friend.until(|replica| replica.board().population() == 1);
    friend.ok(json!({"type": "erase", "cells": [[1, 20]]}));
    proxy.stall();
    wait_until_told();
    ada.drag(1, &[[2, 20]]);
    proxy.cut();
    ada.drag(1, &[[3, 20]]);
    ada.press("c");
    ada.enter("anyone there?");
    ada.press("Escape");
    proxy.mend();
    assert_eq!(next_chat(&mut friend), "anyone there?");
    assert_eq!((friend.synced_cells(), friend.drain("chat").len()), (vec![[2, 20], [3, 20]], 0));

    // The acks are ahead of this cell. A stroke whose ack was cut off would rightly be sent again below.
    let dead = ada.colour_of([10, 15]);
    friend.paint(&[[10, 15]]);
    eventually("the acks have come", || {
        ada.colour_of([10, 15]).iter().zip(dead).any(|(now, then)| now.abs_diff(then) > 64).then_some(())
    });

    // A server that keeps nothing comes back as another board, so the player is asked.
    proxy.cut();
    wait_until_told();
    ada.click([200, 400]);
    server.restart();
    proxy.mend();
    let mut friend = server.join();
    let [x, y, ..] = eventually("the question shows", || {
        ada.screenshot().extent_within([60, 50, 495, 200], |it| it == BUTTON_BLUE)
    });
    assert!(friend.synced_cells().is_empty());
    ada.click([x + 15, y + 12]);
    friend.until(|replica| replica.board().population() == 1);
}

/// As a window manager does when the window's close button is clicked.
fn ask_to_close(desktop: &Desktop) {
    let (x, _) = x11rb::connect(Some(desktop.display())).unwrap();
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let window = window_of(desktop);
    let message =
        ClientMessageEvent::new(32, window, atom("WM_PROTOCOLS"), [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
    x.send_event(false, window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
}

fn wait_for_exit(desktop: &mut Desktop) {
    let Running(app) = desktop.app.as_mut().unwrap();
    assert!(eventually("the app exits", || app.try_wait().unwrap()).success());
}

/// A window that has lost its connection, and has drawn the cell 2, 20 since.
fn with_a_draft(proxy: &Proxy) -> Desktop {
    let ada = Desktop::joining(proxy.address, "Ada", 32);
    proxy.cut();
    eventually("the player is told", || {
        ada.screenshot().extent_within(CONNECTION_DOT, |it| it == TROUBLE_YELLOW)
    });
    ada.drag(1, &[[2, 20]]);
    ada
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn closing_with_drafts_asks_and_a_no_keeps_them() {
    let server = TestServer::start(&["--size", "32x32"]);
    let (proxy, mut friend) = (Proxy::to(server.address), server.join());
    let mut ada = with_a_draft(&proxy);
    // A minimised window comes back to ask.
    ada.xdotool(&["windowunmap", "--sync", &window_of(&ada).to_string()]);
    ask_to_close(&ada);
    wait_for_dialog(&ada, true);
    ada.press("Escape");
    wait_for_dialog(&ada, false);

    proxy.mend();
    friend.until(|replica| replica.board().is_alive(2, 20));
    ask_to_close(&ada);
    wait_for_exit(&mut ada);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_yes_or_a_signal_or_the_drafts_landing_closes_the_window() {
    for ending in ["yes", "signal", "landing"] {
        let server = TestServer::start(&["--size", "32x32"]);
        let proxy = Proxy::to(server.address);
        let mut ada = with_a_draft(&proxy);
        ask_to_close(&ada);
        wait_for_dialog(&ada, true);
        match ending {
            "yes" => ada.press("Return"),
            "signal" => send_signal(ada.app.as_ref().unwrap().0.id(), "TERM"),
            _ => proxy.mend(),
        }
        wait_for_exit(&mut ada);
        assert_eq!(server.join().synced_cells().len(), usize::from(ending == "landing"), "{ending}");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn joining_another_board_with_drafts_asks() {
    let (server, other) = (TestServer::start(&["--size", "32x32"]), TestServer::start(&["--size", "32x32"]));
    other.join().paint(&[[9, 20]]);
    let proxy = Proxy::to(server.address);
    let mut ada = with_a_draft(&proxy);
    let blue_within = |area| ada.screenshot().extent_within(area, |it| it == BUTTON_BLUE);
    ada.press("ctrl+b");
    let [x, y, ..] = eventually("the lobby shows", || blue_within([500, 0, 800, 200]));
    ada.click([300, y + 12]);
    ada.press("ctrl+a");
    ada.xdotool(&["type", &other.address.to_string()]);
    ada.click([x + 15, y + 12]);
    eventually("the question takes the lobby's place", || blue_within([400, 300, 650, 400]));
    ada.press("Return");
    ada.leave_board();
    // The tabs have taken some of the board's room.
    eventually("the other board shows", || {
        ada.find_board(32, lifeboard_tests::desktop::MIDNIGHT);
        (ada.colour_of([9, 20])[2] > 160).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool, Weston and wl-clipboard"]
fn it_plays_on_wayland_where_only_windows_have_the_clipboard() {
    let mut weston = Command::new("weston");
    weston.args(["--backend=x11-backend.so", "--shell=kiosk-shell.so", "--use-pixman", "--no-config"]);
    play_on_wayland(weston.args(["--width=800", "--height=600"]));
}

#[test]
#[ignore = "needs Xvfb, xdotool, Sway and wl-clipboard"]
fn it_plays_on_wayland_with_data_control() {
    let config = tempfile::Builder::new().permissions(Permissions::from_mode(0o644)).tempfile().unwrap();
    std::fs::write(&config, "xwayland disable\ndefault_border none\noutput * mode 800x600\n").unwrap();
    let mut sway = Command::new("sway");
    sway.env("WLR_BACKENDS", "x11").env("WLR_RENDERER", "pixman");
    play_on_wayland(sway.arg("--config").arg(config.path()));
}

/// Draws, cuts, pastes, zooms and chats under a compositor that fills the screen, with no XWayland.
fn play_on_wayland(compositor: &mut Command) {
    const NOBODY: u32 = 65_534;
    const SOCKET: &str = "wayland-1";
    let server = TestServer::start(&["--size", "32x32"]);
    let (mut ada, mut friend) = (Desktop::start(), server.join_at("/ws?presence=true"));
    let sockets = tempfile::tempdir().unwrap();
    // Sway does not run as root.
    if sockets.path().metadata().unwrap().uid() == 0 {
        std::os::unix::fs::chown(&sockets, Some(NOBODY), Some(NOBODY)).unwrap();
        compositor.uid(NOBODY).gid(NOBODY);
    }
    compositor.env("DISPLAY", ada.display()).env("XDG_RUNTIME_DIR", sockets.path());
    let _compositor =
        Running(compositor.env_remove("WAYLAND_DISPLAY").stderr(Stdio::null()).spawn().unwrap());
    eventually("the compositor listens", || sockets.path().join(SOCKET).exists().then_some(()));

    // A kiosk throws out a window that opens larger than the screen.
    let preferences = json!({"version": 1, "window_size": [800, 600]});
    std::fs::write(ada.home().join("config/lifeboard/preferences.json"), preferences.to_string()).unwrap();
    let mut app = ada.command();
    app.env_remove("DISPLAY").env("XDG_RUNTIME_DIR", sockets.path()).env("WAYLAND_DISPLAY", SOCKET);
    ada.app = Some(Running(app.args([&server.address.to_string(), "--name", "Ada"]).spawn().unwrap()));
    ada.find_board(32, MIDNIGHT);
    ada.drag(1, &[[4, 4], [6, 4]]);
    friend.until(|replica| replica.board().population() == 3);
    ada.press("ctrl+a");
    ada.hold("ctrl+x");
    friend.until(|replica| replica.board().population() == 0);
    ada.point_at([16, 16]);
    ada.press("Escape ctrl+v");
    ada.wait_for_cells(32, &[[15, 16], [16, 16], [17, 16]]);
    ada.press("Escape");

    let width = || ada.screenshot().extent_of(MIDNIGHT).map(|[left, _, right, _]| (right - left) as f64);
    let before = eventually("the board shows", width);
    ada.xdotool(&["click", "5"]);
    eventually("one notch zooms a little", || (1.1..1.4).contains(&(before / width()?)).then_some(()));

    ada.press("c");
    ada.enter("hello");
    assert_eq!(next_chat(&mut friend), "hello");
}
