//! One board's SQLite file. Every table of rows has the same columns: an id, a body, and a checksum of both.
//! The format's number is the file's `user_version`.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, MAIN_DB, OpenFlags, Transaction};

use super::columns::{check_row, checksum, table_name};
use super::error::StoreError;
use super::interface::BoardStore;
use super::paths::{publish, remove_if_there, sibling};
use crate::format::{Batch, Damage, FORMAT, StoredRows, Table};

/// SQLite copies a value twice as it writes it. So a longer body goes on in the table `overflow`, in parts this long.
const PART_BYTES: usize = 1 << 20;
const PAGE_BYTES: usize = 4 << 10;

/// What takes a file's tables from each format to the next, starting with format 1.
const SCHEMA_UPGRADES: [&str; FORMAT as usize - 1] = [
    "CREATE TABLE overflow (name TEXT, id INTEGER, part INTEGER, body BLOB NOT NULL, PRIMARY KEY (name, id, part))",
    // Only the rows change.
    "",
];
const FIRST_FORMAT_WITH_OVERFLOW: u32 = 2;

pub(super) struct BoardFile {
    connection: Connection,
    path: PathBuf,
    format: u32,
    is_ready_to_write: bool,
}

fn create_table(connection: &Connection, table: Table) -> rusqlite::Result<()> {
    let columns = "id INTEGER PRIMARY KEY, body BLOB NOT NULL, crc INTEGER NOT NULL";
    connection.execute_batch(&format!("CREATE TABLE IF NOT EXISTS {} ({columns})", table_name(table)))
}

/// For a file that was copied in by another user, such as root.
fn not_ours(path: &Path) -> StoreError {
    StoreError::Unavailable(format!(
        "the user that runs the server may not write to {}: correct that file's owner and permissions",
        path.file_name().unwrap_or_default().display()
    ))
}

fn check_format(path: &Path, found: u32) -> Result<u32, StoreError> {
    match found {
        0 => Err(Damage("it is not a Lifeboard board".into()).into()),
        1..=FORMAT => Ok(found),
        _ => Err(StoreError::Newer { path: path.into(), found }),
    }
}

/// The files that SQLite keeps beside a database.
pub(super) fn companions(path: &Path) -> [PathBuf; 3] {
    ["-wal", "-shm", "-journal"].map(|suffix| sibling(path, suffix))
}

impl BoardFile {
    /// Refuses a newer format from the file's header alone, before SQLite can touch anything.
    pub(super) fn check_header(path: &Path) -> Result<u32, StoreError> {
        let mut header = [0; 64];
        let read = std::fs::File::open(path).map_err(StoreError::at(path))?.read_exact(&mut header);
        if read.is_err() || !header.starts_with(b"SQLite format 3\0") {
            return Err(Damage("it is not a database".into()).into());
        }
        check_format(path, u32::from_be_bytes([header[60], header[61], header[62], header[63]]))
    }

    /// Until the first write, closing leaves the file as it was found.
    pub(super) fn open(path: &Path) -> Result<Self, StoreError> {
        let connection = Connection::open_with_flags(
            path,
            OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        );
        let connection = connection.map_err(|error| match std::fs::File::open(path) {
            Err(cause) if cause.kind() == ErrorKind::PermissionDenied => not_ours(path),
            _ => error.into(),
        })?;
        connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let format =
            check_format(path, connection.pragma_query_value(None, "user_version", |row| row.get(0))?)?;
        connection
            .execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cache_size = -512")?;
        Ok(Self { connection, path: path.into(), format, is_ready_to_write: false })
    }

    pub(super) fn with_log_of(self, bytes: usize) -> Result<Self, StoreError> {
        self.connection.pragma_update(None, "wal_autocheckpoint", bytes / PAGE_BYTES)?;
        self.connection.pragma_update(None, "journal_size_limit", bytes)?;
        Ok(self)
    }

    /// Makes a file that holds `batch`. It appears whole or not at all.
    pub(super) fn create(path: &Path, batch: &Batch) -> Result<(), StoreError> {
        let draft = sibling(path, ".new");
        Self::remove(&draft)?;
        let write = || {
            // It starts as format 1, so that a new file and an upgraded one cannot differ.
            let mut file = Self {
                connection: Connection::open(&draft)?,
                path: draft.clone(),
                format: 1,
                is_ready_to_write: true,
            };
            // So that thinning its history gives the room back.
            file.connection.execute_batch("PRAGMA auto_vacuum = FULL; PRAGMA synchronous = OFF")?;
            for table in Table::ALL {
                create_table(&file.connection, table)?;
            }
            file.write(batch)?;
            drop(file);
            publish(&draft, path)
        };
        write().inspect_err(|_| drop(Self::remove(&draft)))
    }

    pub(super) fn remove(path: &Path) -> Result<(), StoreError> {
        remove_if_there(path)?;
        companions(path).iter().try_for_each(|companion| remove_if_there(companion))
    }

    pub(super) fn empty_log(self) -> Result<(), StoreError> {
        let is_blocked =
            self.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        if is_blocked {
            Err(StoreError::Unavailable("another program is reading its file".into()))
        } else {
            Ok(())
        }
    }

    /// Writes a consistent copy, even while a server is writing.
    pub(super) fn copy_to(&self, path: &Path) -> Result<(), StoreError> {
        let draft = sibling(path, ".new");
        let name = draft
            .to_str()
            .ok_or_else(|| StoreError::Unavailable(format!("{} is not a UTF-8 path", path.display())))?;
        self.connection.execute("VACUUM INTO ?", [name])?;
        publish(&draft, path)
    }

    fn read_overflow(&self, name: &str, id: u64, body: &mut Vec<u8>) -> Result<(), StoreError> {
        let mut select = self
            .connection
            .prepare_cached("SELECT body FROM overflow WHERE name = ? AND id = ? ORDER BY part")?;
        for part in select.query_map((name, id), |row| row.get::<_, Vec<u8>>(0))? {
            body.extend_from_slice(&part?);
        }
        body.shrink_to_fit();
        Ok(())
    }
}

impl BoardStore for BoardFile {
    fn read(&self, tables: &[Table]) -> Result<StoredRows, StoreError> {
        let mut all = StoredRows::new(self.format);
        for (table, name) in tables.iter().map(|table| (*table, table_name(*table))) {
            // A file gains this table with its first write.
            if table == Table::Receipts && !self.connection.table_exists(None, name)? {
                continue;
            }
            let mut select = self.connection.prepare(&format!("SELECT id, body, crc FROM {name}"))?;
            for row in select.query_map([], |row| <(u64, Vec<u8>, u32)>::try_from(row))? {
                let (id, mut body, crc) = row?;
                if body.len() == PART_BYTES && self.format >= FIRST_FORMAT_WITH_OVERFLOW {
                    self.read_overflow(name, id, &mut body)?;
                }
                check_row(table, id, &body, crc)?;
                all.insert(table, id, body.into());
            }
        }
        Ok(all)
    }

    fn write(&mut self, batch: &Batch) -> Result<(), StoreError> {
        let is_first = !self.is_ready_to_write;
        if is_first {
            // SQLite opens such a file for reading alone, and says nothing.
            if self.connection.is_readonly(MAIN_DB)? {
                return Err(not_ours(&self.path));
            }
            self.connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
            self.connection.pragma_update(None, "journal_mode", "WAL")?;
            self.is_ready_to_write = true;
        }
        let transaction = self.connection.transaction()?;
        if is_first {
            create_table(&transaction, Table::Receipts)?;
        }
        if self.format < FORMAT {
            transaction.execute_batch(&SCHEMA_UPGRADES[self.format as usize - 1..].join(";"))?;
            transaction.pragma_update(None, "user_version", FORMAT)?;
        }
        for (table, ids) in batch.deletions() {
            let name = table_name(*table);
            let delete = format!("DELETE FROM {name} WHERE id BETWEEN ? AND ?");
            transaction.prepare_cached(&delete)?.execute([ids.start(), ids.end()])?;
            delete_overflow(&transaction, name, *ids.start(), *ids.end())?;
        }
        for (table, id, body) in batch.rows() {
            put(&transaction, table_name(table), id, body)?;
        }
        transaction.commit()?;
        self.format = FORMAT;
        Ok(())
    }
}

fn delete_overflow(
    transaction: &Transaction<'_>,
    name: &str,
    first: u64,
    last: u64,
) -> Result<(), StoreError> {
    let mut delete =
        transaction.prepare_cached("DELETE FROM overflow WHERE name = ? AND id BETWEEN ? AND ?")?;
    delete.execute((name, first, last))?;
    Ok(())
}

fn put(transaction: &Transaction<'_>, name: &str, id: u64, body: &[u8]) -> Result<(), StoreError> {
    let (start, rest) = body.split_at(body.len().min(PART_BYTES));
    let insert = format!("INSERT OR REPLACE INTO {name} VALUES (?, ?, ?)");
    transaction.prepare_cached(&insert)?.execute((id, start, checksum(id, body)))?;
    delete_overflow(transaction, name, id, id)?;
    for (part, bytes) in rest.chunks(PART_BYTES).enumerate() {
        transaction
            .prepare_cached("INSERT INTO overflow VALUES (?, ?, ?, ?)")?
            .execute((name, id, part, bytes))?;
    }
    Ok(())
}
