//! A few connections for threads that block, all of which can be cut at once.

use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, watch};
use tokio_postgres::error::{DbError, Severity};
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Error, Row};

use super::connection::{Connection, Connector};
use crate::store::error::StoreError;

const MAX_CONNECTIONS: usize = 8;

pub(crate) struct Pool {
    pub connector: Connector,
    runtime: Handle,
    idle: Mutex<Vec<Connection>>,
    turns: Semaphore,
    /// Why it is cut, while it is.
    cut: watch::Sender<Option<String>>,
}

impl Pool {
    pub(crate) fn new(connector: Connector, runtime: Handle) -> Self {
        let (idle, turns) = (Mutex::default(), Semaphore::new(MAX_CONNECTIONS));
        Self { connector, runtime, idle, turns, cut: watch::Sender::new(None) }
    }

    /// Fails what is under way, and all that follows until [`Self::mend`].
    pub(crate) fn cut(&self, cause: String) {
        self.cut.send_replace(Some(cause));
    }

    pub(crate) fn mend(&self) {
        self.idle.lock().clear();
        self.cut.send_replace(None);
    }

    /// Blocks. After an error the connection is closed, which ends any transaction.
    pub(crate) fn run<T>(
        &self,
        work: impl AsyncFnOnce(&Client) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let attempt = async {
            let _turn = self.turns.acquire().await;
            let idle =
                std::iter::from_fn(|| self.idle.lock().pop()).find(|connection| !connection.is_closed());
            let connection = match idle {
                Some(connection) => connection,
                // Players are told of failures, and this one's cause can name hosts and users.
                None => self.connector.connect().await.map_err(|error| {
                    tracing::warn!("cannot connect to the database: {error}");
                    StoreError::Unavailable("the database takes no connection".into())
                })?,
            };
            let result = work(&connection).await?;
            self.idle.lock().push(connection);
            Ok(result)
        };
        let mut cut = self.cut.subscribe();
        self.runtime.block_on(async {
            tokio::select! {
                biased;
                Ok(cause) = cut.wait_for(Option::is_some) => Err(StoreError::Unavailable(cause.clone().unwrap_or_default())),
                result = attempt => result,
            }
        })
    }

    /// As [`Self::run`], for a change. A failure that leaves its fate unknown is [`StoreError::InDoubt`].
    pub(crate) fn change<T>(
        &self,
        work: impl AsyncFnOnce(&Client) -> Result<T, Error>,
    ) -> Result<T, StoreError> {
        let mut is_in_doubt = false;
        let outcome = self.run(async |client| {
            is_in_doubt = true;
            let outcome = work(client).await;
            let refusal = outcome.as_ref().err().and_then(Error::as_db_error);
            // A graver error ends the connection, which it can do just after the commit.
            is_in_doubt = refusal.and_then(DbError::parsed_severity) != Some(Severity::Error);
            Ok(outcome?)
        });
        outcome.map_err(|error| if is_in_doubt { StoreError::InDoubt } else { error })
    }

    /// One statement, in one round trip. So a server that freezes does not leave a transaction open.
    pub(crate) fn query(
        &self,
        statement: &str,
        values: &[(&(dyn ToSql + Sync), Type)],
    ) -> Result<Vec<Row>, StoreError> {
        self.run(async |client| Ok(client.query_typed(statement, values).await?))
    }
}
