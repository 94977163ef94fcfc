//! Inviting over the Internet, where the Internet is five network namespaces that the test makes. Nothing leaves them.
//!
//! The host and the guests are each behind a NAT. Between them, `sshd` and Caddy stand for a tunnel's service.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use lifeboard_tests::computer::ip;
use lifeboard_tests::desktop::{Desktop, MIDNIGHT, Running, client_command};
use lifeboard_tests::{Computer, eventually, send_signal};
use serde_json::json;

use crate::Browser;
use crate::{fitted, wait_until_lit};

const SERVICE: &str = "203.0.113.1";
const INVITE_OVER_THE_INTERNET: [usize; 2] = [600, 178];

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A router for a home network, which is the same behind each. `at_home` runs `ip` on that network's one computer.
fn nat(service: &Computer, outside: &str, at_home: impl Fn(&str)) -> Computer {
    let (router, line) = (Computer::make(), format!("line{}", &outside[..3]));
    at_home(&format!("link add wlan0 type veth peer name lan netns {}", router.name));
    service.ip(&format!("link add {line} type veth peer name wan netns {}", router.name));
    let plug_in = |ip: &dyn Fn(&str), device: &str, address: &str| {
        ip(&format!("address add {address}/24 dev {device}"));
        ip(&format!("link set {device} up"));
    };
    plug_in(&|it| service.ip(it), &line, &format!("{outside}.1"));
    plug_in(&|it| router.ip(it), "wan", &format!("{outside}.2"));
    plug_in(&|it| router.ip(it), "lan", "192.168.1.1");
    plug_in(&at_home, "wlan0", "192.168.1.20");
    at_home("route add default via 192.168.1.1");
    router.ip(&format!("route add default via {outside}.1"));
    let rules = "add table nat; add chain nat out { type nat hook postrouting priority 100; }; add rule nat out masquerade";
    run(&mut router.here(Command::new("nft").arg(rules)));
    run(&mut router.here(Command::new("sh").args(["-c", "echo 1 >/proc/sys/net/ipv4/ip_forward"])));
    router
}

/// It tells each tunnel the address that is in the file `address`.
fn start_service(service: &Computer, folder: &Path) -> [Running; 2] {
    let here = folder.display();
    let certify = format!(
        "req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem -out certificate.pem -subj /CN=test \
         -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:{SERVICE}"
    );
    run(Command::new("openssl").args(certify.split(' ')).current_dir(folder));
    for key in ["service", "user"] {
        run(Command::new("ssh-keygen").args(["-t", "ed25519", "-N", "", "-f", key]).current_dir(folder));
    }
    let sshd = format!(
        "HostKey {here}/service\nAuthorizedKeysFile {here}/user.pub\nStrictModes no\nPidFile none\n\
         ForceCommand cat {here}/address -\n"
    );
    let caddy = "{\nadmin off\nauto_https off\n}\n:443, :8443 {\ntls certificate.pem key.pem\nreverse_proxy 127.0.0.1:8080\n}";
    fs::write(folder.join("sshd_config"), sshd).and(fs::write(folder.join("Caddyfile"), caddy)).unwrap();
    fs::create_dir_all("/run/sshd").unwrap();
    ["/usr/sbin/sshd -D -e -f sshd_config", "caddy run"].map(|line| {
        let mut command = Command::new("env");
        command.args(line.split(' ')).current_dir(folder);
        command.envs(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"].map(|name| (name, folder)));
        Running(service.here(&command).stderr(Stdio::null()).spawn().unwrap())
    })
}

fn ssh_on(computer: &Computer) -> Option<u32> {
    let pids = run(Command::new("ip").args(["netns", "pids", &computer.name]));
    let is_ssh =
        |pid: &&str| fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|name| name == "ssh\n");
    pids.lines().find(is_ssh).map(|pid| pid.parse().unwrap())
}

#[test]
#[ignore = "needs root, nftables, sshd, Caddy, Chromium, Xvfb, xdotool and zbarimg"]
fn across_namespaces_one_button_lets_a_phone_and_a_desktop_in_from_behind_another_nat() {
    Computer::enclose(|| {
        // Xvfb cannot see from here which screens are taken, so it gets a folder of sockets to itself.
        run(Command::new("mount").args(["--mkdir", "-t", "tmpfs", "screens", "/tmp/.X11-unix"]));
        let (hosts, service, scratch) = (Computer::make(), Computer::make(), tempfile::tempdir().unwrap());
        let _routers = [nat(&service, "198.51.100", |it| hosts.ip(it)), nat(&service, "203.0.113", ip)];
        let (folder, certificate) = (scratch.path(), scratch.path().join("certificate.pem"));
        fs::write(folder.join("address"), format!("Your address is https://{SERVICE}\n")).unwrap();
        let _service = start_service(&service, folder);

        let mut host = Desktop::start();
        let tunnel = format!(
            "ssh -F none -T -i {0}/user -o UserKnownHostsFile={0}/known -o StrictHostKeyChecking=accept-new \
             -o ExitOnForwardFailure=yes -R 8080:127.0.0.1:{{port}} root@{SERVICE}",
            folder.display()
        );
        let preferences = json!({"version": 1, "tunnel": tunnel}).to_string();
        fs::write(host.home().join("config/lifeboard/preferences.json"), preferences).unwrap();
        host.launch(&mut hosts.here(host.command().args(["--size", "32x32", "--name", "Ada"])));
        host.find_board(32, MIDNIGHT);
        run(&mut hosts.here(client_command(host.home()).args(["create", "diary"])));
        host.press("ctrl+i");
        let [x, y] = INVITE_OVER_THE_INTERNET;
        eventually("its words show", || {
            host.screenshot().extent_within([x - 40, y - 8, x + 40, y + 8], |it| it[0] > 200)
        });
        assert_eq!(ssh_on(&hosts), None);
        host.click(INVITE_OVER_THE_INTERNET);
        let link = eventually("the QR code shows", || host.qr_code());
        let (board, token) = link.split_once("?token=").unwrap();
        assert_eq!(board, format!("https://{SERVICE}/boards/main"));

        let mut guest = Desktop::start();
        let subcommand = |home: &Path, arguments: &[&str]| {
            client_command(home).env("SSL_CERT_FILE", &certificate).args(arguments).output().unwrap()
        };
        eventually("Caddy serves", || {
            subcommand(guest.home(), &["status", &link]).status.success().then_some(())
        });
        guest.launch(guest.command().env("SSL_CERT_FILE", &certificate).args([&link, "--name", "Bo"]));
        guest.find_board(32, MIDNIGHT);
        guest.drag(1, &[[2, 20], [3, 20]]);
        guest.leave_board();
        let mut phone = Browser::phone(&link);
        let place = fitted(&mut phone, 32.0, 32.0);
        wait_until_lit(&mut phone, place(2, 20), true);
        phone.swipe(&[place(2, 21)], &[place(3, 21)]);
        let block = [[2, 20], [3, 20], [2, 21], [3, 21]];
        guest.wait_for_cells(32, &block);
        let census = run(&mut hosts.here(client_command(host.home()).arg("census")));
        assert!(census.to_lowercase().contains("block"), "{census}");

        let diary = link.replace("/main", "/diary");
        let listed =
            String::from_utf8(subcommand(guest.home(), &["list", "--server", &link]).stdout).unwrap();
        assert!(listed.contains("main") && !listed.contains("diary"), "{listed}");
        for closed in [&diary, board] {
            assert_eq!(subcommand(guest.home(), &["status", closed]).status.code(), Some(4));
        }
        phone.open_tab(&diary);
        phone.wait_for("#trouble", "no board");
        phone.close_tab();

        fs::write(folder.join("address"), format!("Your address is https://{SERVICE}:8443\n")).unwrap();
        send_signal(ssh_on(&hosts).unwrap(), "KILL");
        let moved = format!("https://{SERVICE}:8443/boards/main?token={token}");
        eventually("the new address shows", || host.qr_code().filter(|shown| *shown == moved));
        assert!(subcommand(guest.home(), &["status", &moved]).status.success());

        // This is a `kill -9`.
        host.app = None;
        eventually("the tunnel has ended too", || ssh_on(&hosts).is_none().then_some(()));
        phone.wait_for("#trouble", "The host has gone");
        phone.wait_for("#last-seen", "the board's 4 cells");
        // Until the window has noticed too, it asks the server for the file, and fails.
        let saved = eventually("the guest has saved the board", || {
            guest.press("ctrl+s Return");
            fs::read_to_string(guest.home().join("main.rle")).ok()
        });
        assert!(saved.contains("rule = B3/S23:T32,32") && saved.ends_with("2o$2o!\n"), "{saved}");
    });
}
