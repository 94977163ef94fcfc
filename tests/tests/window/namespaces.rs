//! Two computers on one network, each a network namespace that the test makes. Nothing leaves them.

#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};

use lifeboard_tests::desktop::{BUTTON_BLUE, Desktop, MIDNIGHT, Running, TROUBLE_YELLOW, client_command};
use lifeboard_tests::{Computer, TestServer, eventually};

const HOST: &str = "192.168.77.1:7878";
const SIDE_PANEL: [usize; 4] = [500, 90, 800, 570];
const CONNECTION_DOT: [usize; 4] = [8, 578, 24, 596];
/// These are in Invite, once it is scrolled to its end.
const FINDABLE: [usize; 2] = [521, 332];
const CHOSEN_ROLE: [usize; 4] = [640, 412, 690, 416];
const CLOSE_IT: [usize; 2] = [752, 105];
const FIND_NEARBY: [usize; 2] = [168, 183];
const FIRST_FOUND: [usize; 2] = [120, 216];
const FIRST_BOARD: [usize; 2] = [400, 270];

/// A host, which also has a container's bridge, and a guest.
fn pair() -> [Computer; 2] {
    let [host, guest] = [Computer::make(), Computer::make()];
    host.ip("link add docker0 type veth peer name container");
    host.ip(&format!("link add wlan0 type veth peer name wlan0 netns {}", guest.name));
    for (computer, device, address) in [
        (&host, "docker0", "10.0.0.1/16"),
        (&host, "wlan0", "192.168.77.1/24"),
        (&guest, "wlan0", "192.168.77.2/24"),
    ] {
        computer.ip(&format!("address add {address} dev {device}"));
        computer.ip(&format!("link set {device} up"));
    }
    host.ip("link set container up");
    [host, guest]
}

fn open_window(computer: &Computer, arguments: &[&str]) -> Desktop {
    let mut desktop = Desktop::start();
    desktop.launch(&mut computer.here(desktop.command().args(arguments)));
    desktop
}

fn reaches(computer: &Computer, server: &str) -> bool {
    let home = tempfile::tempdir().unwrap();
    computer
        .here(client_command(home.path()).args(["census", "--server", server]))
        .output()
        .unwrap()
        .status
        .success()
}

/// Whether any socket has mDNS's port, 5353.
fn speaks_mdns(computer: &Computer) -> bool {
    let sockets = computer.here(Command::new("cat").args(["/proc/net/udp"])).output().unwrap();
    assert!(sockets.status.success());
    String::from_utf8_lossy(&sockets.stdout).contains(":14E9 ")
}

/// Joins the first board of the first server that the lobby finds.
fn find_and_join(guest: &mut Desktop) {
    guest.press("ctrl+b");
    let is_row = |pixel: [u8; 3]| pixel == [0x23, 0x4a, 0x74];
    eventually("the lobby shows", || guest.screenshot().extent_within([300, 215, 400, 260], is_row));
    guest.click(FIND_NEARBY);
    let [x, y] = FIRST_FOUND;
    let is_button = |pixel: [u8; 3]| pixel == [0x2f, 0x36, 0x49];
    eventually("a server is found", || {
        guest
            .screenshot()
            .extent_within([x, y - 4, x + 80, y + 4], is_button)
            .filter(|[left, _, right, _]| right - left > 60)
    });
    guest.click(FIRST_FOUND);
    guest.leave_board();
    let is_thumbnail = |pixel: [u8; 3]| pixel == [0x11, 0x14, 0x1d] || pixel == MIDNIGHT;
    eventually("its boards are listed", || {
        let screen = guest.screenshot();
        screen.extent_within([112, 250, 160, 290], is_thumbnail).filter(|_| !is_row(screen.pixel(500, 270)))
    });
    guest.click(FIRST_BOARD);
    guest.leave_board();
    guest.find_board(32, MIDNIGHT);
}

#[test]
#[ignore = "needs root, iproute2, Xvfb, xdotool and zbarimg"]
fn across_namespaces_a_host_opens_its_board_is_found_and_joined_and_loses_no_stroke() {
    let [hosts, guests] = pair();
    let mut host = open_window(&hosts, &["--size", "32x32", "--name", "Ada"]);
    let mut guest = open_window(&guests, &["--preset", "classic", "--name", "Bo"]);
    host.find_board(32, MIDNIGHT);
    host.drag(1, &[[1, 1]]);
    assert!(!reaches(&guests, HOST));

    host.press("ctrl+i");
    let [x, y, ..] =
        eventually("Invite shows", || host.screenshot().extent_within(SIDE_PANEL, |it| it == BUTTON_BLUE));
    host.click([x + 20, y + 12]);
    eventually("the board is open", || reaches(&guests, HOST).then_some(()));
    eventually("the QR code has the right address", || {
        (host.qr_code()? == format!("http://{HOST}/boards/main")).then_some(())
    });
    assert!(!reaches(&hosts, "10.0.0.1:7878") && !speaks_mdns(&hosts,) && !speaks_mdns(&guests,));

    let succeeds = |computer: &Computer, line: &str| {
        computer.here(client_command(host.home()).args(line.split(' '))).output().unwrap().status.success()
    };
    assert!(succeeds(&hosts, "create diary"));
    let invitation =
        hosts.here(client_command(host.home()).args(["invite", "--admin"])).output().unwrap().stdout;
    assert!(invitation.starts_with(format!("http://{HOST}/boards/main?token=").as_bytes()));
    assert!(!succeeds(&guests, &format!("status diary -s {HOST}")));
    assert!(!succeeds(&guests, &format!("create mine -s {HOST}")));

    host.xdotool(&["mousemove", "760", "400", "click", "--repeat", "20", "--delay", "1", "5"]);
    eventually("Invite has scrolled", || {
        host.screenshot().extent_within(CHOSEN_ROLE, |it| it == BUTTON_BLUE)
    });
    host.click(FINDABLE);
    find_and_join(&mut guest);
    guest.wait_for_cells(32, &[[1, 1]]);
    eventually("the search has ended with the lobby", || (!speaks_mdns(&guests)).then_some(()));

    hosts.ip("link set wlan0 down");
    guest.drag(1, &[[3, 20], [4, 20]]);
    eventually("the guest is told", || {
        guest.screenshot().extent_within(CONNECTION_DOT, |it| it == TROUBLE_YELLOW)
    });
    // It has given up its socket, so what it sent is lost for good.
    eventually("the guest reconnects", || {
        let sockets =
            guests.here(Command::new("ss").args(["-Htn", "state", "established", "dst", HOST])).output();
        sockets.unwrap().stdout.is_empty().then_some(())
    });
    guest.drag(1, &[[8, 25]]);
    guest.leave_board();
    hosts.ip("link set wlan0 up");
    host.find_board(32, MIDNIGHT);
    host.wait_for_cells(32, &[[1, 1], [3, 20], [4, 20], [8, 25]]);

    host.xdotool(&["mousemove", "760", "400", "click", "--repeat", "20", "--delay", "1", "4"]);
    let [x, y] = CLOSE_IT;
    eventually("Invite is back at its top", || {
        host.qr_code().and(host.screenshot().extent_within([x - 20, y - 4, x + 20, y + 4], |it| it[0] > 200))
    });
    host.click(CLOSE_IT);
    eventually("the guest is out", || {
        guest.screenshot().extent_within(CONNECTION_DOT, |it| it == TROUBLE_YELLOW)
    });
    eventually("the host is closed and silent", || {
        (!reaches(&guests, HOST) && !speaks_mdns(&hosts)).then_some(())
    });
}

#[test]
#[ignore = "needs root, iproute2, Xvfb and xdotool"]
fn across_namespaces_a_server_with_no_window_is_found() {
    let [hosts, guests] = pair();
    let flags = ["--memory", "--size", "32x32", "--findable", "Room 4.1", "--listen"];
    let refused = hosts.here(TestServer::command().args(flags).arg("127.0.0.1:7878")).output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("--findable needs an address"));

    let mut server = hosts.here(TestServer::command().args(flags).arg("0.0.0.0:7878"));
    let mut server = Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    server.first_line();
    let mut guest = open_window(&guests, &["--preset", "classic"]);
    find_and_join(&mut guest);
    guest.drag(1, &[[1, 1], [3, 1]]);
    eventually("the stroke is on that server", || {
        let census = hosts.here(client_command(guest.home()).arg("census")).output().unwrap();
        String::from_utf8_lossy(&census.stdout).to_lowercase().contains("blinker").then_some(())
    });
}

#[test]
#[ignore = "needs root and iproute2"]
fn across_namespaces_a_desktop_that_listens_on_a_network_shares_main_alone() {
    let (computer, home) = (Computer::make(), tempfile::tempdir().unwrap());
    computer.ip("address add 192.168.77.1/24 dev lo");
    let run = |line: &str| computer.here(client_command(home.path()).args(line.split(' '))).output().unwrap();
    for listen in ["127.0.0.1:7878", "0.0.0.0:7878", "192.168.77.1:7878", "localhost:7878"] {
        let mut host =
            computer.here(client_command(home.path()).args(["--data", "boards", "--listen", listen]));
        let mut host = Running(host.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        host.first_line();
        if listen.starts_with("127") {
            assert!(run("create diary --shared").status.success());
        } else if listen.starts_with("local") {
            assert!(String::from_utf8_lossy(&run("status --json").stdout).contains(r#""shared":false"#));
            let second = run("--data boards --listen 192.168.77.1:7878");
            assert!(String::from_utf8_lossy(&second.stderr).contains("already at 127.0.0.1:7878"));
        } else {
            let [own, guests] = ["127.0.0.1 --admin --data boards", "192.168.77.1"]
                .map(|server| String::from_utf8(run(&format!("list --server {server}")).stdout).unwrap());
            assert!(
                own.contains("diary") && guests.contains("main") && !guests.contains("diary"),
                "{own}{guests}"
            );
            assert!(run("clear --server 192.168.77.1").status.success());
            assert!(!run("create mine --server 192.168.77.1").status.success());
        }
        assert!(host.terminate().success());
    }
}
