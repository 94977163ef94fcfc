//! Joining a service.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::runtime::{Handle, Runtime};

use super::directory::{Depth, Directory};
use super::link::bus::{Bus, BusError};
use super::member::Member;
use super::membership::{BEAT_INTERVAL, Membership, RETRY_INTERVAL, TERM_TIME, TermError};
use crate::access::{new_secret, random_number};
use crate::driver::{Boards, Context, Service};
use crate::store::StoreError;
use crate::store::address::AddressError;
use crate::store::postgres::{Connector, Pool, Postgres, admin_token, migrate};

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("{0}")]
    Address(#[from] AddressError),
    #[error("{0}")]
    Bus(#[from] BusError),
    #[error("cannot use the database {0}: {1}")]
    Database(String, TermError),
    #[error(
        "NATS carries no messages for this server: its user must be allowed the subjects lifeboard.> and _INBOX.>"
    )]
    NoEcho,
    #[error("cannot start the server's threads: {0}")]
    Threads(#[from] std::io::Error),
}

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(crate) struct JoinError(Cause);

pub(crate) struct Joined {
    pub boards: Arc<Boards>,
    pub service: Arc<dyn Service>,
    /// The database's.
    pub admin_token: String,
    /// For PostgreSQL and NATS. It is apart from the connections', so that a crowd cannot make a heartbeat late.
    pub runtime: Runtime,
}

/// Blocks. `context` is given its store.
pub(crate) fn join(database: &str, nats: Option<&str>, context: Context) -> Result<Joined, JoinError> {
    start(database, nats, context).map_err(JoinError)
}

/// Far longer than any migration takes.
const SET_UP_TIME: Duration = Duration::from_secs(10);

/// Returns the service's id and admin token.
async fn set_up(connector: &Connector) -> Result<(String, String), TermError> {
    let client = &connector.connect().await?;
    let set_up = async {
        migrate(client).await?;
        let query = "SELECT id::text, (SELECT NOT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid())
            AND NOT inet_client_addr() <<= ANY ('{127.0.0.0/8, ::1}') FROM lifeboard.service";
        let row = client.query_one(query, &[]).await?;
        if row.try_get::<_, Option<bool>>(1)? == Some(true) {
            tracing::warn!(
                "the connection to {} is not encrypted: see sslmode in docs/cluster.md",
                connector.place
            );
        }
        let new = new_secret();
        Ok::<_, StoreError>((row.try_get(0)?, admin_token(client, Some(&new)).await?.unwrap_or(new)))
    };
    Ok(tokio::time::timeout(SET_UP_TIME, set_up).await.map_err(|_| TermError::Stuck)??)
}

fn start(database: &str, nats: Option<&str>, mut context: Context) -> Result<Joined, Cause> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .thread_name("cluster")
        .enable_all()
        .build()?;
    let address = format!("{:016x}", random_number());
    let pool = Arc::new(Pool::new(
        Connector::new(database, &format!("lifeboard {address}"))?,
        runtime.handle().clone(),
    ));
    let unusable = |error: TermError| match error {
        TermError::Nats => Cause::NoEcho,
        error => Cause::Database(pool.connector.place.clone(), error),
    };
    let (service, admin_token) = runtime.block_on(set_up(&pool.connector)).map_err(unusable)?;
    let (bus, callers) =
        nats.map(|urls| runtime.block_on(Bus::start(urls, &service, &address))).transpose()?.unzip();

    let membership = Arc::new(Membership::new(Arc::clone(&pool), bus.clone(), address));
    begin_first_term(&membership, runtime.handle()).map_err(unusable)?;
    context.store = Some(Arc::new(Postgres::new(Arc::clone(&pool))));
    let context = Arc::new(context);
    let boards = Arc::new(Boards::shared(Arc::clone(&context)));
    let directory = Arc::new(Directory::new(Arc::clone(&boards), context, Arc::clone(&membership)));
    directory.refresh(Depth::Listings).map_err(|error| unusable(error.into()))?;
    runtime.spawn(Member::tend(Arc::clone(&directory)));
    if let Some((bus, callers)) = bus.zip(callers) {
        runtime.spawn(Member::answer(Arc::clone(&directory), bus, callers));
    }
    tracing::info!(
        "boards are kept in {}, where this server is {}",
        pool.connector.place,
        membership.address
    );
    Ok(Joined { boards, service: Arc::new(Member(directory)), admin_token, runtime })
}

/// A server that was killed a moment ago is in the way until its term runs out.
fn begin_first_term(membership: &Arc<Membership>, runtime: &Handle) -> Result<(), TermError> {
    let deadline = Instant::now() + TERM_TIME + BEAT_INTERVAL;
    loop {
        match runtime.block_on(membership.begin_term(false)) {
            Ok(term) => {
                runtime.spawn(Arc::clone(membership).keep_up(term));
                return Ok(());
            }
            Err(error) if matches!(error, TermError::Database(_)) || Instant::now() > deadline => {
                return Err(error);
            }
            Err(_) => std::thread::sleep(RETRY_INTERVAL),
        }
    }
}
