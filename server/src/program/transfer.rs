//! Moving boards between a data folder and a database.

use std::path::Path;
use std::sync::Arc;

use lifeboard_protocol::board_name;
use tokio::runtime::Runtime;
use tokio_postgres::Client;

use crate::format::{Batch, Table, upgrade};
use crate::store::address::AddressError;
use crate::store::postgres::{Connector, Pool, Postgres, admin_token, migrate, needed_migrations};
use crate::store::{Copies, Folder, Store, StoreError, begin_backup, board_names, read_admin_token};

#[derive(Debug, thiserror::Error)]
pub(crate) enum TransferError {
    #[error("{0}")]
    Address(#[from] AddressError),
    #[error("{0}")]
    Store(#[from] StoreError),
    #[error("cannot use the database {0}: {1}")]
    Database(String, StoreError),
    #[error("there are no boards in {0}")]
    NoBoards(String),
    #[error(
        "nothing was imported, because the database has a board {0:?} already: delete that, or import into a new database"
    )]
    Taken(String),
    #[error("nothing was imported, because the board {0:?} cannot be read: {1}")]
    Unreadable(String, StoreError),
    #[error("cannot start a thread: {0}")]
    Threads(#[from] std::io::Error),
}

pub(crate) struct Imported {
    pub boards: usize,
    /// The database had an admin token of its own, and keeps it.
    pub has_other_token: bool,
}

/// `prepare` comes first, on a connection whose failure is told in full.
fn connect<T>(
    url: &str,
    prepare: impl AsyncFnOnce(&Client) -> Result<T, StoreError>,
) -> Result<(Runtime, Arc<Pool>, T), TransferError> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let pool = Arc::new(Pool::new(Connector::new(url, "lifeboard transfer")?, runtime.handle().clone()));
    let prepared = runtime.block_on(async { prepare(&*pool.connector.connect().await?).await });
    let prepared = prepared.map_err(|error| TransferError::Database(pool.connector.place.clone(), error))?;
    Ok((runtime, pool, prepared))
}

/// Returns the admin token. A backup changes nothing, so it upgrades no schema either: all so far have the same tables.
async fn begin_reading(client: &Client) -> Result<Option<String>, StoreError> {
    needed_migrations(client).await?;
    Ok(client.query_one("SELECT admin_token FROM lifeboard.service", &[]).await?.try_get(0)?)
}

/// All of a board's rows, in the present format.
fn whole(store: &dyn Store, name: &str) -> Result<Batch, StoreError> {
    let mut rows = store.open(name)?.read(&Table::ALL)?;
    upgrade(&mut rows)?;
    Ok(rows.into_batch())
}

/// Copies all of a data folder into a database, or nothing. The folder stays as it is, and no server may be using it.
pub(crate) fn import(from: &Path, url: &str) -> Result<Imported, TransferError> {
    let mut names = board_names(from)?;
    names.retain(|name| board_name(name).as_ref() == Ok(name));
    if names.is_empty() {
        return Err(TransferError::NoBoards(from.display().to_string()));
    }
    let (folder, token) = (Folder::lock(from)?, read_admin_token(from));
    let (_runtime, pool, ()) = connect(url, migrate)?;
    let mut unreadable = None;
    let stored_token = pool.run(async |client| {
        client.batch_execute("BEGIN").await?;
        for name in &names {
            let rows = whole(&folder, name).inspect_err(|_| unreadable = Some(name.clone()))?;
            if !Postgres::insert(client, name, &rows).await? {
                return Err(StoreError::Taken(name.clone()));
            }
        }
        let stored_token = admin_token(client, token.as_deref()).await?;
        client.batch_execute("COMMIT").await?;
        Ok(stored_token)
    });
    match (stored_token, unreadable) {
        (Ok(stored), _) => {
            Ok(Imported { boards: names.len(), has_other_token: token.is_some() && stored != token })
        }
        (Err(error), Some(name)) => Err(TransferError::Unreadable(name, error)),
        (Err(StoreError::Taken(name)), None) => Err(TransferError::Taken(name)),
        (Err(error), None) => Err(error.into()),
    }
}

/// Copies a database, in use or not, to a new or empty data folder.
pub(crate) fn back_up(url: &str, to: &Path) -> Result<Copies, TransferError> {
    let (_runtime, pool, token) = connect(url, begin_reading)?;
    let database = Postgres::new(Arc::clone(&pool));
    let mut names = database.board_names()?;
    names.retain(|name| board_name(name).is_ok());
    if names.is_empty() {
        return Err(TransferError::NoBoards(pool.connector.place.clone()));
    }
    begin_backup(to, token)?;
    let folder = Folder::lock(to)?;
    let copy = |name: &str| folder.create(name, &whole(&database, name)?);
    Ok(names.into_iter().map(|name| (name.clone(), copy(&name))).collect())
}
