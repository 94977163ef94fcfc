//! The data folder: a lock, the admin token, and a file for each board, so that damage, a large commit and
//! deletion each stay with one board.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use lifeboard_protocol::board_name;

use super::error::StoreError;
use super::file::{BoardFile, companions};
use super::interface::{BoardStore, Store};
use super::paths::{publish, remove_if_there, sibling, sync_folder_of};
use crate::access::new_secret;
use crate::format::Batch;

const TOKEN_FILE: &str = "admin-token";

/// Holds the folder's lock for as long as it lives.
pub(crate) struct Folder {
    path: PathBuf,
    /// What a board's log may grow to.
    log_bytes: usize,
    _lock: File,
}

/// The prefix keeps a board called `con` or `nul` from meaning a device on Windows.
fn board_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("board-{name}.sqlite"))
}

pub(crate) fn board_names(folder: &Path) -> Result<Vec<String>, StoreError> {
    let files = fs::read_dir(folder)
        .map_err(StoreError::at(folder))?
        .flatten()
        .filter_map(|file| file.file_name().into_string().ok());
    Ok(files
        .filter_map(|file| Some(file.strip_prefix("board-")?.strip_suffix(".sqlite")?.to_owned()))
        .collect())
}

/// Only its owner may look inside.
fn make_private_folder(path: &Path) -> Result<(), StoreError> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(StoreError::at(path))
}

fn write_admin_token(folder: &Path, token: &str) -> Result<(), StoreError> {
    let path = folder.join(TOKEN_FILE);
    let (draft, mut options) = (sibling(&path, ".new"), File::options());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create(true).truncate(true).open(&draft);
    file.and_then(|mut file| writeln!(file, "{token}")).map_err(StoreError::at(&draft))?;
    publish(&draft, &path)
}

pub(crate) fn read_admin_token(folder: &Path) -> Option<String> {
    let text = fs::read_to_string(folder.join(TOKEN_FILE)).ok()?;
    Some(text.trim().to_owned()).filter(|token| !token.is_empty())
}

impl Folder {
    pub(crate) fn lock(path: &Path) -> Result<Self, StoreError> {
        make_private_folder(path)?;
        let lock_path = path.join("lock");
        let lock = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&lock_path)
            .map_err(StoreError::at(&lock_path))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => StoreError::InUse(path.into()),
            TryLockError::Error(error) => StoreError::at(&lock_path)(error),
        })?;
        // This comes before any database is open: on Unix, closing a file drops SQLite's locks on it too.
        for name in board_names(path)? {
            if let Err(newer @ StoreError::Newer { .. }) = BoardFile::check_header(&board_path(path, &name)) {
                return Err(newer);
            }
        }
        Ok(Self { path: path.into(), log_bytes: 1 << 20, _lock: lock })
    }

    pub(crate) fn with_logs_of(self, log_bytes: usize) -> Self {
        Self { log_bytes, ..self }
    }

    /// The stored admin token, made now if there is none.
    pub(crate) fn admin_token(&self) -> Result<String, StoreError> {
        read_admin_token(&self.path).map_or_else(
            || {
                let token = new_secret();
                write_admin_token(&self.path, &token).map(|()| token)
            },
            Ok,
        )
    }
}

impl Store for Folder {
    fn board_names(&self) -> Result<Vec<String>, StoreError> {
        board_names(&self.path)
    }

    fn open(&self, name: &str) -> Result<Box<dyn BoardStore>, StoreError> {
        Ok(Box::new(BoardFile::open(&board_path(&self.path, name))?.with_log_of(self.log_bytes)?))
    }

    fn create(&self, name: &str, rows: &Batch) -> Result<(), StoreError> {
        // A log left by an earlier board of this name must not be played into the new one.
        BoardFile::remove(&board_path(&self.path, name))?;
        BoardFile::create(&board_path(&self.path, name), rows)
    }

    fn rename(&self, name: &str, new_name: &str) -> Result<(), StoreError> {
        let (path, new_path) = (board_path(&self.path, name), board_path(&self.path, new_name));
        // With its log emptied, one rename moves all of it.
        BoardFile::open(&path)?.empty_log()?;
        BoardFile::remove(&new_path)?;
        publish(&path, &new_path)?;
        BoardFile::remove(&path)
    }

    fn delete(&self, name: &str) -> Result<(), StoreError> {
        let path = board_path(&self.path, name);
        remove_if_there(&path)?;
        // The board is gone now, whatever becomes of the rest.
        if let Err(error) = BoardFile::remove(&path).and_then(|()| sync_folder_of(&path)) {
            tracing::warn!(board = name, "was deleted, but not tidily: {error}");
        }
        Ok(())
    }

    fn bytes_of(&self, name: &str) -> u64 {
        let path = board_path(&self.path, name);
        companions(&path)
            .into_iter()
            .chain([path])
            .filter_map(|file| fs::metadata(file).ok())
            .map(|file| file.len())
            .sum()
    }

    fn place_of(&self, name: &str) -> String {
        board_path(&self.path, name).display().to_string()
    }
}

/// Each board's name, and how its copy went.
pub(crate) type Copies = BTreeMap<String, Result<(), StoreError>>;

/// Readies a new or empty folder for the boards of a backup.
pub(crate) fn begin_backup(to: &Path, admin_token: Option<String>) -> Result<(), StoreError> {
    make_private_folder(to)?;
    if fs::read_dir(to).map_err(StoreError::at(to))?.next().is_some() {
        return Err(StoreError::Unavailable(format!(
            "{} is not empty: name a new folder for the backup",
            to.display()
        )));
    }
    admin_token.map_or(Ok(()), |token| write_admin_token(to, &token))
}

/// Copies a data folder, in use or not, to a new or empty one.
pub(crate) fn back_up(from: &Path, to: &Path) -> Result<Copies, StoreError> {
    let mut names = board_names(from)?;
    names.retain(|name| board_name(name).is_ok());
    if names.is_empty() {
        return Err(StoreError::Unavailable(format!("there are no boards in {}", from.display())));
    }
    begin_backup(to, read_admin_token(from))?;
    let copy = |name: &str| BoardFile::open(&board_path(from, name))?.copy_to(&board_path(to, name));
    Ok(names.into_iter().map(|name| (name.clone(), copy(&name))).collect())
}
