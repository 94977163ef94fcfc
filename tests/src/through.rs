//! Running the ordinary tests on PostgreSQL. With `TEST_THROUGH=database`, each test's server keeps its boards there.
//! With `TEST_THROUGH=relay`, another server owns them all.

use crate::TestServer;
use crate::services::{Listening, Service};

pub(crate) struct Backing {
    /// Before the services, so that it stops first.
    owner: Option<Box<TestServer>>,
    postgres: Service,
    _nats: Option<Service>,
}

impl Backing {
    /// Changes the flags to suit. A data folder that they name is imported.
    pub(crate) fn if_wanted(flags: &mut Vec<String>) -> Option<Self> {
        let through = std::env::var("TEST_THROUGH").ok()?;
        assert!(through == "database" || through == "relay", "TEST_THROUGH is database or relay");
        if flags.iter().any(|flag| flag == "--database") {
            return None;
        }
        let postgres = Service::postgres(Listening::Loopback);
        flags.retain(|flag| flag != "--memory");
        if let Some(at) = flags.iter().position(|flag| flag == "--data") {
            let import = ["import", &flags[at + 1], "--database", &postgres.url()];
            let output = TestServer::command().args(import).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            flags.drain(at..at + 2);
        }
        flags.extend(["--database".into(), postgres.url()]);
        let nats = (through == "relay").then(|| Service::nats(Listening::Loopback));
        let owner = nats.as_ref().map(|nats| {
            flags.extend(["--nats".into(), nats.url()]);
            Box::new(TestServer::start_stored(&Vec::from_iter(flags.iter().map(String::as_str))))
        });
        Some(Self { owner, postgres, _nats: nats })
    }

    /// Call whenever the server under test has started.
    pub(crate) fn note_start(&self) {
        if self.owner.is_some() {
            self.postgres.sql("UPDATE lifeboard.servers SET is_leaving = true WHERE id > 1");
        }
    }
}
