//! The store itself: a row for each board, and one table for all of their rows.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use futures_util::TryStreamExt;

use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Error};

use super::pool::Pool;
use crate::format::{Batch, FORMAT, StoredRows, Table};
use crate::store::columns::{check_row, checksum, table_name};
use crate::store::error::StoreError;
use crate::store::interface::{BoardStore, Store};

/// The right to write one board.
pub(crate) struct Lease {
    board: i64,
    /// The owner's. With none, the board must have no owner.
    term: Option<i64>,
    epoch: i64,
    is_broken: AtomicBool,
}

impl Lease {
    pub(crate) fn new(board: i64, term: Option<i64>, epoch: i64) -> Arc<Self> {
        Arc::new(Self { board, term, epoch, is_broken: false.into() })
    }

    /// Whether a write found that the board has passed on, or got no answer. In that case it may have been committed.
    pub(crate) fn is_broken(&self) -> bool {
        self.is_broken.load(SeqCst)
    }
}

#[derive(Clone)]
pub(crate) struct Postgres {
    pool: Arc<Pool>,
    lease: Option<Arc<Lease>>,
}

struct BoardRows {
    pool: Arc<Pool>,
    lease: Arc<Lease>,
}

/// Ids are moments and counts, so they stay far below this.
fn signed(id: u64) -> i64 {
    id.try_into().unwrap_or(i64::MAX)
}

/// Returns whether the lease was good.
async fn write(client: &Client, lease: &Lease, batch: &Batch) -> Result<bool, Error> {
    let (deleted_kinds, firsts, lasts): (Vec<_>, Vec<_>, Vec<_>) = batch
        .deletions()
        .iter()
        .map(|(table, ids)| (table_name(*table), signed(*ids.start()), signed(*ids.end())))
        .collect();
    let (kinds, ids, bodies, crcs): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = batch
        .rows()
        .map(|(table, id, body)| (table_name(table), signed(id), &body[..], i64::from(checksum(id, body))))
        .collect();
    let values: [(&(dyn ToSql + Sync), Type); 11] = [
        (&lease.board, Type::INT8),
        (&lease.term, Type::INT8),
        (&lease.epoch, Type::INT8),
        (&(FORMAT as i32), Type::INT4),
        (&deleted_kinds, Type::TEXT_ARRAY),
        (&firsts, Type::INT8_ARRAY),
        (&lasts, Type::INT8_ARRAY),
        (&kinds, Type::TEXT_ARRAY),
        (&ids, Type::INT8_ARRAY),
        (&bodies, Type::BYTEA_ARRAY),
        (&crcs, Type::INT8_ARRAY),
    ];
    let call = "SELECT lifeboard.write($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)";
    // This reads on to the end of the answer, which comes only after the commit.
    let rows = client.query_typed(call, &values).await?;
    rows.first().map_or(Ok(false), |row| row.try_get(0))
}

impl Postgres {
    pub(crate) fn new(pool: Arc<Pool>) -> Self {
        Self { pool, lease: None }
    }

    /// A store that opens only that lease's board, and writes it only while the lease is good.
    pub(crate) fn under(&self, lease: Arc<Lease>) -> Self {
        Self { pool: Arc::clone(&self.pool), lease: Some(lease) }
    }

    /// Adds a board, as part of a transaction that the caller has begun. Returns false if the name is taken.
    pub(crate) async fn insert(client: &Client, name: &str, rows: &Batch) -> Result<bool, Error> {
        let insert =
            "INSERT INTO lifeboard.boards (name, format) VALUES ($1, 0) ON CONFLICT DO NOTHING RETURNING id";
        let inserted = client.query_typed(insert, &[(&name, Type::TEXT)]).await?;
        match inserted.first() {
            Some(row) => write(client, &Lease::new(row.try_get(0)?, None, 0), rows).await,
            None => Ok(false),
        }
    }
}

impl Store for Postgres {
    fn board_names(&self) -> Result<Vec<String>, StoreError> {
        let rows = self.pool.query("SELECT name FROM lifeboard.boards ORDER BY name", &[])?;
        rows.iter().map(|row| Ok(row.try_get(0)?)).collect()
    }

    fn open(&self, name: &str) -> Result<Box<dyn BoardStore>, StoreError> {
        let lease = match &self.lease {
            Some(lease) => Arc::clone(lease),
            None => {
                let rows = self.pool.query(
                    "SELECT id, epoch FROM lifeboard.boards WHERE name = $1",
                    &[(&name, Type::TEXT)],
                )?;
                let row = rows.first().ok_or(StoreError::Deleted)?;
                Lease::new(row.try_get(0)?, None, row.try_get(1)?)
            }
        };
        Ok(Box::new(BoardRows { pool: Arc::clone(&self.pool), lease }))
    }

    fn create(&self, name: &str, rows: &Batch) -> Result<(), StoreError> {
        let is_made = self.pool.change(async |client| {
            client.batch_execute("BEGIN").await?;
            let is_made = Self::insert(client, name, rows).await?;
            client.batch_execute("COMMIT").await?;
            Ok(is_made)
        })?;
        if is_made { Ok(()) } else { Err(StoreError::Taken(name.into())) }
    }

    /// The board gets a new id, so that no lease, code or relay follows it.
    fn rename(&self, name: &str, new_name: &str) -> Result<(), StoreError> {
        const STEPS: [&str; 3] = [
            "INSERT INTO lifeboard.boards (name, format, bytes)
                SELECT $2, format, bytes FROM lifeboard.boards WHERE name = $1 FOR UPDATE ON CONFLICT DO NOTHING RETURNING id",
            "UPDATE lifeboard.rows SET board = (SELECT id FROM lifeboard.boards WHERE name = $2)
                WHERE board = (SELECT id FROM lifeboard.boards WHERE name = $1)",
            "DELETE FROM lifeboard.boards WHERE name = $1 AND name <> $2",
        ];
        let names: [(&(dyn ToSql + Sync), Type); 2] = [(&name, Type::TEXT), (&new_name, Type::TEXT)];
        let is_moved = self.pool.change(async |client| {
            client.batch_execute("BEGIN").await?;
            let is_moved = !client.query_typed(STEPS[0], &names).await?.is_empty();
            for step in STEPS[1..].iter().filter(|_| is_moved) {
                client.query_typed(step, &names).await?;
            }
            client.batch_execute("COMMIT").await?;
            Ok(is_moved)
        })?;
        if is_moved { Ok(()) } else { Err(StoreError::Taken(new_name.into())) }
    }

    fn delete(&self, name: &str) -> Result<(), StoreError> {
        let delete = "DELETE FROM lifeboard.boards WHERE name = $1";
        self.pool.change(async |client| client.query_typed(delete, &[(&name, Type::TEXT)]).await.map(drop))
    }

    fn bytes_of(&self, name: &str) -> u64 {
        let rows =
            self.pool.query("SELECT bytes FROM lifeboard.boards WHERE name = $1", &[(&name, Type::TEXT)]);
        rows.ok()
            .and_then(|rows| rows.first()?.try_get::<_, i64>(0).ok())
            .map_or(0, |bytes| bytes.max(0) as u64)
    }

    fn place_of(&self, name: &str) -> String {
        format!("the board {name:?} in {}", self.pool.connector.place)
    }
}

impl BoardStore for BoardRows {
    /// One statement, so all of it is of one commit.
    fn read(&self, tables: &[Table]) -> Result<StoredRows, StoreError> {
        let select = "SELECT format, kind, rows.id, body, crc FROM lifeboard.boards
            LEFT JOIN lifeboard.rows ON board = boards.id AND kind = ANY($2) WHERE boards.id = $1";
        let kinds = Vec::from_iter(tables.iter().copied().map(table_name));
        let values: [(&(dyn ToSql + Sync), Type); 2] =
            [(&self.lease.board, Type::INT8), (&kinds, Type::TEXT_ARRAY)];
        let all = self.pool.run(async |client| {
            let (mut rows, mut all) = (Box::pin(client.query_typed_raw(select, values).await?), None);
            while let Some(row) = rows.try_next().await? {
                let (format, kind): (i32, Option<&str>) = (row.try_get(0)?, row.try_get(1)?);
                let all = all.get_or_insert_with(|| StoredRows::new(format as u32));
                let Some(table) = tables.iter().find(|table| Some(table_name(**table)) == kind) else {
                    continue;
                };
                let (id, body, crc): (i64, Vec<u8>, i64) =
                    (row.try_get(2)?, row.try_get(3)?, row.try_get(4)?);
                check_row(*table, id as u64, &body, crc as u32)?;
                all.insert(*table, id as u64, body.into());
            }
            all.ok_or(StoreError::Deleted)
        })?;
        match all.format {
            ..=FORMAT => Ok(all),
            found => Err(StoreError::Newer { path: "the board".into(), found }),
        }
    }

    fn write(&mut self, batch: &Batch) -> Result<(), StoreError> {
        let cause = match self.pool.change(async |client| write(client, &self.lease, batch).await) {
            Ok(true) => return Ok(()),
            Ok(false) => StoreError::Unavailable("the board's lease has passed on".into()),
            Err(StoreError::InDoubt) => StoreError::InDoubt,
            Err(surely_failed) => return Err(surely_failed),
        };
        self.lease.is_broken.store(true, SeqCst);
        Err(cause)
    }
}
