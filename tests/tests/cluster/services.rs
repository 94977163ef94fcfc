//! PostgreSQL and NATS as people really set them up.

use std::net::SocketAddr;
use std::process::Command;

use lifeboard_tests::services::{Listening, PASSWORD, Service, free_port, postgres_program, unprivileged};
use lifeboard_tests::{Proxy, TestServer, eventually};
use serde_json::json;

use crate::setup::{flip, health, insist, owns};

fn on(url: &str) -> TestServer {
    TestServer::start_stored(&["--database", url])
}

fn in_database(postgres: &Service, name: &str) -> String {
    format!("{}{name}", postgres.url().trim_end_matches("postgres"))
}

fn wait_for_health(server: &TestServer, status: &str) {
    eventually(status, || (health(server).1 == status).then_some(()));
}

/// Starts a server and stops it. Returns whether its connections were encrypted, or why it did not start.
fn tries(postgres: &Service, url: &str, environment: &[(&str, &str)]) -> Result<bool, String> {
    let (mut command, mut backup) = (TestServer::command(), TestServer::command());
    let folder = tempfile::tempdir().unwrap();
    backup.arg("backup").arg(folder.path()).args(["--database", url]).envs(environment.iter().copied());
    let complaint = String::from_utf8(backup.output().unwrap().stderr).unwrap();
    if !complaint.is_empty() && !complaint.contains("does not exist") {
        return Err(complaint);
    }
    command.envs(environment.iter().copied());
    let mut server = TestServer::start_with(command, &["--database", url]);
    let ssl = postgres.sql("SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name ~ 'lifeboard'");
    assert!(server.signal("TERM").success());
    Ok(ssl == "t")
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_on_a_copy_leaves_the_live_ones_connected() {
    let postgres = Service::postgres(Listening::Loopback);
    let live = on(&postgres.url());
    live.join().paint(&[[1, 1]]);
    let connections = || {
        postgres.sql(
            "SELECT pid FROM pg_stat_activity WHERE application_name ~ 'lifeboard' AND datname = 'postgres'",
        )
    };
    let before = connections();
    postgres.sql("CREATE DATABASE copy");
    let [dump, psql] = ["pg_dump", "psql"].map(postgres_program);
    let mut copy = Command::new("bash");
    copy.args(["-o", "pipefail", "-c", r#""$0" "$2" | "$1" -q "$3""#]).args([dump, psql]);
    assert!(copy.args([postgres.url(), in_database(&postgres, "copy")]).output().unwrap().status.success());

    assert_eq!(on(&in_database(&postgres, "copy")).join().cells(), [[1, 1]]);
    let after = connections();
    assert!(before.lines().all(|pid| after.lines().any(|other| other == pid)), "{before} became {after}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_commit_that_waits_for_an_absent_standby_is_an_outage_and_in_doubt() {
    let postgres = Service::postgres(Listening::Loopback);
    let server = on(&postgres.url());
    let mut ada = server.join();
    ada.paint(&[[1, 1]]);
    let set_standby = |name: &str| {
        postgres
            .sql(&format!("ALTER SYSTEM SET synchronous_standby_names = '{name}'; SELECT pg_reload_conf()"));
    };
    set_standby("away");
    // The setting takes a moment to reach every connection.
    let refusal = std::iter::repeat_with(|| ada.call(flip([3, 3]))).find(|reply| reply["type"] == "error");
    assert_eq!(refusal.unwrap()["code"], "in_doubt");
    assert!(ada.event("notice")["message"].as_str().unwrap().contains("database"));
    assert_eq!(health(&server), (503, json!("database_down")));
    assert!(server.log().contains("synchronous_standby_names"));

    // Each new try ends the last one's connection, or they would use up the database's.
    let waiting =
        || postgres.sql("SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND query ~ '_term'");
    let first = eventually("it tries again", || Some(waiting()).filter(|pids| !pids.is_empty()));
    eventually("that try is ended", || (!waiting().contains(&first)).then_some(()));
    set_standby("");
    insist(&mut ada, flip([2, 2]), "last");
    assert!(ada.cells().starts_with(&[[1, 1], [2, 2]]) && health(&server).0 == 200);
}

#[test]
#[ignore = "needs PostgreSQL and NATS"]
fn when_the_route_between_two_nats_nodes_is_cut_one_server_says_so_and_the_other_serves() {
    let (postgres, port) = (Service::postgres(Listening::Loopback), free_port());
    let route = Proxy::to(SocketAddr::from(([127, 0, 0, 1], port)));
    let node = |settings: String| {
        Service::nats_with(
            Listening::Loopback,
            &format!("cluster {{ name: both, no_advertise: true, {settings} }}"),
        )
    };
    let nodes = [
        node(format!("listen: 127.0.0.1:{port}")),
        node(format!("listen: 127.0.0.1:{}, routes: [nats://{}]", free_port(), route.address)),
    ];
    let start =
        |nats: &Service| TestServer::start_stored(&["--database", &postgres.url(), "--nats", &nats.url()]);
    let first = start(&nodes[0]);
    let mut ada = first.join();
    let second = start(&nodes[1]);
    second.create("garden", json!({}));
    let mut bo = second.join_at("/boards/garden/ws");
    let mut visitor = first.join_at("/boards/garden/ws");
    bo.paint(&[[1, 1]]);
    assert!(owns(&second, "garden"));

    route.cut();
    wait_for_health(&second, "nats_down");
    assert!(second.log().contains("routes between its nodes"));
    insist(&mut visitor, flip([2, 2]), "a");
    ada.paint(&[[5, 5]]);
    assert_eq!([health(&first), health(&second)], [(200, json!("ok")), (503, json!("nats_down"))]);

    route.mend();
    insist(&mut bo, flip([3, 3]), "b");
    assert_eq!((bo.cells(), health(&second).0), (vec![[1, 1], [2, 2], [3, 3]], 200));
}

#[test]
#[ignore = "needs PostgreSQL and openssl"]
fn each_sslmode_and_form_of_address_means_what_it_does_to_libpq() {
    let (tls, plain) = (Service::postgres(Listening::Tls), Service::postgres(Listening::Loopback));
    let with = |postgres: &Service, query: &str| tries(postgres, &format!("{}?{query}", postgres.url()), &[]);
    let (root, by_name) = (tls.certificate(), tls.url_at(&format!("localhost:{}", tls.port)));
    for query in ["", "sslmode=prefer", "sslmode=allow"] {
        assert_eq!([with(&tls, query), with(&plain, query)], [Ok(true), Ok(false)], "{query}");
    }
    assert!(with(&plain, "sslmode=require").unwrap_err().contains("does not support TLS"));
    assert_eq!(with(&tls, &format!("sslmode=verify-ca&sslrootcert={root}")), Ok(true));
    assert!(
        with(&tls, &format!("sslmode=verify-ca&sslrootcert={}", plain.certificate()))
            .unwrap_err()
            .contains("certificate")
    );
    assert!(
        with(&tls, &format!("sslmode=require&sslrootcert={root}"))
            .unwrap_err()
            .contains("not valid for name")
    );
    assert!(tries(&tls, &by_name, &[("PGSSLMODE", "verify-full")]).unwrap_err().contains("UnknownIssuer"));
    assert_eq!(tries(&tls, &by_name, &[("PGSSLMODE", "verify-full"), ("PGSSLROOTCERT", &root)]), Ok(true));

    let (port, socket, password) = (plain.port, plain.folder().display(), [("PGPASSWORD", PASSWORD[1])]);
    for url in [
        format!("postgres://lifeboard@127.0.0.1:{},127.0.0.1:{port}/postgres", free_port()),
        format!("postgres://lifeboard@/postgres?host={socket}&port={port}&sslmode=require"),
    ] {
        assert_eq!(tries(&plain, &url, &password), Ok(false), "{url}");
    }
}

#[test]
#[ignore = "needs PostgreSQL and openssl"]
fn the_manuals_certificates_encrypt_and_a_refusal_to_trust_them_gives_a_recipe_that_works() {
    let mut postgres = Service::postgres(Listening::Tls);
    let mut certify = |recipe: &str| {
        postgres.crash();
        let script =
            format!("{recipe} && cp server.crt cert.pem && cp server.key key.pem && chmod 600 key.pem");
        assert!(
            unprivileged("sh", postgres.folder()).args(["-c", &script]).output().unwrap().status.success()
        );
        postgres.start();
        let url = postgres.url_at(&format!("localhost:{}", postgres.port));
        assert_eq!(tries(&postgres, &url, &[]), Ok(true), "{recipe}");
        let root = postgres.folder().join(if recipe.contains("root") { "root.crt" } else { "server.crt" });
        tries(&postgres, &format!("{url}?sslmode=verify-full&sslrootcert={}", root.display()), &[])
    };
    let new = "openssl req -new -nodes -subj /CN=localhost -keyout server.key";
    let own = certify(&format!("{new} -x509 -out server.crt")).unwrap_err();
    let signed = certify(&format!(
        "openssl req -new -x509 -nodes -subj /CN=root -keyout root.key -out root.crt && {new} -out server.csr && \
         openssl x509 -req -in server.csr -CA root.crt -CAkey root.key -CAcreateserial -out server.crt"
    ));
    let recipe = own.split('`').nth(1).unwrap();
    assert!(
        signed.unwrap_err().contains(recipe) && include_str!("../../../docs/cluster.md").contains(recipe)
    );
    assert_eq!(certify(&recipe.replace("HOST", "localhost")), Ok(true));
}

#[test]
#[ignore = "needs PostgreSQL and NATS"]
fn a_name_that_the_databases_encoding_lacks_reaches_the_other_servers() {
    let (postgres, nats) = (Service::postgres(Listening::Loopback), Service::nats(Listening::Loopback));
    postgres.sql("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    let start =
        || TestServer::start_stored(&["--database", &in_database(&postgres, "latin"), "--nats", &nats.url()]);
    let owner = start();
    let mut player = owner.join_at("/ws?name=%C5%81ucja%F0%9F%8C%B1");
    player.ok(json!({"type": "configure", "sparks": 0.01}));
    player.send(json!({"type": "step", "count": 1_000_000_000_000_u64}));
    let other = start();
    eventually("it is listed", || {
        (other.get("/boards").json()["boards"][0]["stepping"]["name"] == "Łucja🌱").then_some(())
    });
    assert!(!owner.log().contains("lease"), "{}", owner.log());
}
