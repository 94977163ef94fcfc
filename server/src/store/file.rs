//! One board's SQLite file. Every table has the same columns: an id, a body, and a checksum of both.

use std::io::Read;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, OpenFlags};

use super::{FORMAT, StoreError};
use crate::game::rows::{Batch, Damage, Rows, Table};

pub(crate) struct BoardFile(Connection);

fn table_name(table: Table) -> &'static str {
    match table {
        Table::Board => "board",
        Table::Invites => "invites",
        Table::Players => "players",
        Table::Records => "records",
        Table::Checkpoints => "checkpoints",
        Table::Journal => "journal",
    }
}

fn checksum(id: u64, body: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&id.to_le_bytes());
    hasher.update(body);
    hasher.finalize()
}

/// `path` with something added to its file name.
pub(super) fn sibling(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn check_format(path: &Path, found: u32) -> Result<(), StoreError> {
    match found {
        FORMAT => Ok(()),
        0 => Err(Damage("it is not a Lifeboard board".into()).into()),
        found => Err(StoreError::Newer { path: path.into(), found }),
    }
}

impl BoardFile {
    /// Refuses a newer format from the file's header alone, before SQLite can touch anything.
    pub(super) fn check_header(path: &Path) -> Result<(), StoreError> {
        let mut header = [0; 64];
        let read = std::fs::File::open(path).map_err(StoreError::at(path))?.read_exact(&mut header);
        if read.is_err() || !header.starts_with(b"SQLite format 3\0") {
            return Err(Damage("it is not a database".into()).into());
        }
        check_format(path, u32::from_be_bytes([header[60], header[61], header[62], header[63]]))
    }

    /// Until the first write, closing leaves the file as it was found.
    pub(crate) fn open(path: &Path) -> Result<Self, StoreError> {
        let connection = Connection::open_with_flags(
            path,
            OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        )?;
        connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        check_format(path, connection.pragma_query_value(None, "user_version", |row| row.get(0))?)?;
        connection.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 8388608; PRAGMA cache_size = -512;",
        )?;
        Ok(Self(connection))
    }

    /// Makes a file that holds `batch`. It appears whole or not at all.
    pub(super) fn create(path: &Path, batch: &Batch) -> Result<(), StoreError> {
        let draft = sibling(path, ".new");
        Self::remove(&draft)?;
        let write = || {
            let mut file = Self(Connection::open(&draft)?);
            for name in Table::ALL.map(table_name) {
                file.0.execute_batch(&format!(
                    "PRAGMA synchronous = OFF; CREATE TABLE {name} (id INTEGER PRIMARY KEY, body BLOB NOT NULL, crc INTEGER NOT NULL)"
                ))?;
            }
            file.0.pragma_update(None, "user_version", FORMAT)?;
            file.write(batch)?;
            drop(file);
            super::folder::publish(&draft, path)
        };
        write().inspect_err(|_| drop(Self::remove(&draft)))
    }

    pub(super) fn remove(path: &Path) -> Result<(), StoreError> {
        for path in ["", "-wal", "-shm", "-journal"].map(|suffix| sibling(path, suffix)) {
            match std::fs::remove_file(&path) {
                Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                    return Err(StoreError::at(&path)(error));
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(crate) fn read(&self, tables: &[Table]) -> Result<Rows, StoreError> {
        let mut all = Rows::default();
        for (table, name) in tables.iter().map(|table| (*table, table_name(*table))) {
            let mut select = self.0.prepare(&format!("SELECT id, body, crc FROM {name}"))?;
            for row in select.query_map([], |row| <(u64, Vec<u8>, u32)>::try_from(row))? {
                let (id, body, crc) = row?;
                if checksum(id, &body) != crc {
                    return Err(Damage(format!("row {id} of its {name} table fails its checksum")).into());
                }
                all.0.insert((table, id), Bytes::from(body));
            }
        }
        Ok(all)
    }

    /// Readies a file that has been read and found sound.
    pub(crate) fn start_writing(&self) -> Result<(), StoreError> {
        self.0.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        Ok(self.0.pragma_update(None, "journal_mode", "WAL")?)
    }

    /// One transaction. When it returns, the rows survive a loss of power.
    pub(crate) fn write(&mut self, batch: &Batch) -> Result<(), StoreError> {
        let transaction = self.0.transaction()?;
        for ((table, id), body) in &batch.rows {
            let name = table_name(*table);
            match body {
                Some(body) => transaction
                    .prepare_cached(&format!("INSERT OR REPLACE INTO {name} VALUES (?, ?, ?)"))?
                    .execute((id, &body[..], checksum(*id, body)))?,
                None => {
                    transaction.prepare_cached(&format!("DELETE FROM {name} WHERE id = ?"))?.execute([id])?
                }
            };
        }
        if let Some(seq) = batch.keep_from {
            // Not every checkpoint in memory is stored, so keep the last stored one that `seq` can be replayed from.
            let first = "(SELECT max(id) FROM checkpoints WHERE id <= ?)";
            transaction.execute(&format!("DELETE FROM journal WHERE id <= {first}"), [seq])?;
            transaction.execute(&format!("DELETE FROM checkpoints WHERE id < {first}"), [seq])?;
        }
        Ok(transaction.commit()?)
    }

    /// Writes a consistent copy, even while a server is writing.
    pub(super) fn copy_to(&self, path: &Path) -> Result<(), StoreError> {
        let draft = sibling(path, ".new");
        let name = draft
            .to_str()
            .ok_or_else(|| StoreError::Unavailable(format!("{} is not a UTF-8 path", path.display())))?;
        self.0.execute("VACUUM INTO ?", [name])?;
        super::folder::publish(&draft, path)
    }
}
