//! Making files appear, and go, durably.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::error::StoreError;

/// `path` with something added to its file name.
pub(super) fn sibling(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Gives a finished file its real name.
pub(super) fn publish(draft: &Path, path: &Path) -> Result<(), StoreError> {
    File::options()
        .write(true)
        .open(draft)
        .and_then(|file| file.sync_all())
        .map_err(StoreError::at(draft))?;
    fs::rename(draft, path).map_err(StoreError::at(path))?;
    sync_folder_of(path)
}

pub(super) fn sync_folder_of(path: &Path) -> Result<(), StoreError> {
    // Windows cannot open a folder as a file, and journals a rename by itself.
    match path.parent().filter(|_| cfg!(unix)) {
        Some(folder) => {
            File::open(folder).and_then(|folder| folder.sync_all()).map_err(StoreError::at(folder))
        }
        None => Ok(()),
    }
}

pub(super) fn remove_if_there(path: &Path) -> Result<(), StoreError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(StoreError::at(path)(error)),
        _ => Ok(()),
    }
}
