//! Behind a proxy, limits go by the real client, and links by the public address.

use lifeboard_tests::{Client, TestServer, eventually, program};

const PUBLIC: &str = "https://life.example.org";

fn join_as(server: &TestServer, address: &str) -> Result<Client, String> {
    Client::connect(server.address, "/ws", &[("x-forwarded-for", address)]).map_err(|reply| reply.text())
}

#[test]
fn a_trusted_proxys_clients_each_have_their_own_limits() {
    let server =
        TestServer::start(&["--trust-proxy", "127.0.0.0/8", "--max-per-address", "2", "--max-boards", "8"]);
    let make = |name: usize, address| {
        server.request("PUT", &format!("/boards/b{name}"), &[("x-forwarded-for", address)], "{}").status
    };
    assert_eq!([0, 1, 2, 3, 4].map(|name| make(name, "192.0.2.9")), [201, 201, 201, 201, 503]);
    assert_eq!(make(5, "192.0.2.8"), 201);

    let first = ["192.0.2.1", "198.51.100.7, 192.0.2.1"].map(|address| join_as(&server, address).unwrap());
    assert!(join_as(&server, "192.0.2.1").err().unwrap().contains("2 connections from one address"));
    let page = server.request("GET", "/", &[("x-forwarded-for", "192.0.2.1"), ("accept", "text/html")], "");
    assert!(page.status == 503 && page.text().contains("keeps trying"));
    join_as(&server, "192.0.2.2").unwrap().paint(&[[1, 1]]);
    drop(first);
    eventually("its places are free", || join_as(&server, "192.0.2.1").ok());
}

#[test]
fn the_header_changes_nothing_from_anyone_else() {
    for flags in [&[][..], &["--trust-proxy", "192.0.2.0/24,::1"]] {
        let server = TestServer::start(flags);
        let guess = |number: usize| {
            let forged = format!("198.51.100.{number}");
            server.request("POST", "/join", &[("x-forwarded-for", &forged)], r#"{"code":"123456"}"#).status
        };
        assert_eq!(Vec::from_iter((0..11).map(guess)), [[404; 10].as_slice(), &[429]].concat());
    }
}

#[test]
fn the_public_address_may_be_named_and_invitations_carry_it() {
    let server = TestServer::start(&["--public-url", &format!("{PUBLIC}:443/life/")]);
    let status = |headers: &[(&str, &str)]| {
        server.request("POST", "/boards/main/command", headers, r#"{"type":"sync"}"#).status
    };
    assert_eq!([status(&[("host", "life.example.org")]), status(&[("origin", PUBLIC)])], [200, 200]);
    assert_eq!(
        [status(&[("host", "example.org")]), status(&[("origin", "http://life.example.org")])],
        [403, 403]
    );

    let mut invite = std::process::Command::new(program("client-under-test"));
    invite.args([
        "invite",
        "main",
        "--role",
        "painter",
        "--server",
        &server.address.to_string(),
        "--token",
        TestServer::ADMIN,
    ]);
    let output = invite.output().unwrap();
    let (link, complaint) =
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert!(link.starts_with(&format!("{PUBLIC}/life/boards/main?token=")), "{link}{complaint}");
}
