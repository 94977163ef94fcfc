//! Connecting to PostgreSQL.

use std::error::Error as _;
use std::ops::Deref;
use std::time::Duration;

use tokio::task::AbortHandle;
use tokio_postgres::{Client, Error};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::hosts::Host;
use crate::store::address::AddressError;
use crate::store::error::StoreError;

/// For each host.
const CONNECT_TIME: Duration = Duration::from_secs(3);
/// A connection whose peer has said nothing for about this long, not even to TCP's probes, is given up.
const SILENCE: Duration = Duration::from_secs(10);
/// An ack means committed, whatever the database's defaults are.
const SESSION_SETTINGS: &str = "
    SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

/// rustls asks more of a certificate than libpq does.
const CERTIFICATE_ADVICE: &str = "it must be trusted by the system or by sslrootcert, must not be a CA's own, and must \
    have the host's name in a subjectAltName, as one made with `openssl req -x509 -newkey rsa:2048 -nodes -days 365 \
    -keyout server.key -out server.crt -subj /CN=HOST -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:HOST` has";

impl From<Error> for StoreError {
    fn from(error: Error) -> Self {
        Self::Unavailable(match (error.as_db_error(), error.source()) {
            (Some(refusal), _) => format!("PostgreSQL says: {}", refusal.message()),
            (None, Some(cause)) if cause.to_string().starts_with("invalid peer certificate") => {
                format!("PostgreSQL: {cause}: {CERTIFICATE_ADVICE}")
            }
            (None, Some(cause)) => format!("PostgreSQL: {error}: {cause}"),
            (None, None) => format!("PostgreSQL: {error}"),
        })
    }
}

pub(crate) struct Connector {
    hosts: Vec<Host>,
    /// With no secret in it.
    pub place: String,
}

/// Dropping it closes the socket, whatever is under way.
pub(crate) struct Connection {
    client: Client,
    task: AbortHandle,
}

impl Connector {
    /// The database sees its connections as those of `application`.
    pub(crate) fn new(url: &str, application: &str) -> Result<Self, AddressError> {
        let mut hosts =
            Host::all_of(url, &|name| std::env::var(name).ok().filter(|value| !value.is_empty()))?;
        for Host { config, .. } in &mut hosts {
            config.application_name(application);
            config.tcp_user_timeout(SILENCE).keepalives_idle(SILENCE / 2).keepalives_interval(SILENCE / 10);
        }
        let place = Vec::from_iter(hosts.iter().map(|host| host.place.as_str())).join(" or ");
        Ok(Self { hosts, place })
    }

    /// To the first host that takes it.
    pub(crate) async fn connect(&self) -> Result<Connection, StoreError> {
        let mut causes = Vec::new();
        for host in &self.hosts {
            match tokio::time::timeout(CONNECT_TIME, connect_to(host)).await {
                Ok(Ok(connection)) => return Ok(connection),
                Ok(Err(error)) => causes.push(error.to_string()),
                Err(_) => causes.push("PostgreSQL does not answer".into()),
            }
        }
        Err(StoreError::Unavailable(causes.join("; ")))
    }
}

async fn connect_to(host: &Host) -> Result<Connection, StoreError> {
    let mut causes = Vec::new();
    for mode in host.ssl_modes {
        match host.config.clone().ssl_mode(*mode).connect(MakeRustlsConnect::new(host.tls.clone())).await {
            Ok((client, socket)) => {
                let connection = Connection { client, task: tokio::spawn(socket).abort_handle() };
                connection.batch_execute(SESSION_SETTINGS).await?;
                return Ok(connection);
            }
            Err(error) => causes.push(StoreError::from(error).to_string()),
        }
    }
    causes.dedup();
    Err(StoreError::Unavailable(causes.join("; then ")))
}

impl Deref for Connection {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.task.abort();
    }
}
