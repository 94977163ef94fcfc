//! A value in a versioned JSON file, and writing files all or nothing.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::redraw::Redraw;

const FORMAT_VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("Cannot read {}: {source}.", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("{} is from a newer Lifeboard, so it is neither used nor changed.", .0.display())]
    Newer(PathBuf),
    #[error("{} is damaged ({damage}). It was set aside as {}.", path.display(), aside.display())]
    SetAside { path: PathBuf, damage: serde_json::Error, aside: PathBuf },
    #[error("{} is damaged ({damage}): {source}.", path.display())]
    Damaged { path: PathBuf, damage: serde_json::Error, source: io::Error },
    #[error("Cannot save {}: {source}.", path.display())]
    Unwritable { path: PathBuf, source: io::Error },
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Anything {}

/// A value and the file that it is kept in.
pub(crate) struct Stored<T> {
    pub(crate) value: T,
    saved: T,
    changed_at: Option<Instant>,
    /// `None` if there is no folder, or the file must be left as it is.
    path: Option<PathBuf>,
}

impl<T: Clone + Default + PartialEq + Serialize + DeserializeOwned> Stored<T> {
    /// Always gives a value. If it is not the file's, `problems` says why.
    pub(crate) fn open(path: Option<PathBuf>, problems: &mut Vec<StoreError>) -> Self {
        let mut stored = Self { value: T::default(), saved: T::default(), changed_at: None, path };
        problems.extend(stored.read().err());
        stored.saved = stored.value.clone();
        stored
    }

    fn read(&mut self) -> Result<(), StoreError> {
        let Some(path) = self.path.take() else { return Ok(()) };
        let bytes = match std::fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => {
                self.path = Some(path);
                return Ok(());
            }
            Err(source) => return Err(StoreError::Unreadable { path, source }),
        };
        let header = serde_json::from_slice::<Versioned<Anything>>(&bytes);
        if header.is_ok_and(|file| file.version > FORMAT_VERSION) {
            return Err(StoreError::Newer(path));
        }
        match serde_json::from_slice::<Versioned<T>>(&bytes) {
            Ok(file) => {
                self.value = file.content;
                self.path = Some(path);
                Ok(())
            }
            Err(damage) => match set_aside(&path) {
                Ok(aside) => {
                    self.path = Some(path.clone());
                    Err(StoreError::SetAside { path, damage, aside })
                }
                Err(source) => Err(StoreError::Damaged { path, damage, source }),
            },
        }
    }

    /// Takes up what another window has saved, unless this one has changes of its own.
    pub(crate) fn refresh(&mut self, problems: &mut Vec<StoreError>) {
        if !self.has_changed() && self.path.is_some() {
            *self = Self::open(self.path.take(), problems);
        }
    }

    pub(crate) fn has_changed(&self) -> bool {
        self.value != self.saved
    }

    /// Call in each frame. It saves once a change is so old, so that a drag does not write a file in every frame.
    pub(crate) fn save_after(&mut self, delay: Duration, redraw: &Redraw) -> Result<(), StoreError> {
        if !self.has_changed() {
            return Ok(());
        }
        let due = *self.changed_at.get_or_insert_with(Instant::now) + delay;
        match due.checked_duration_since(Instant::now()) {
            Some(wait) => {
                redraw.after(wait);
                Ok(())
            }
            None => self.save(),
        }
    }

    /// Writes the value if it has changed. A failure is reported once for each change.
    pub(crate) fn save(&mut self) -> Result<(), StoreError> {
        if !self.has_changed() {
            return Ok(());
        }
        (self.saved, self.changed_at) = (self.value.clone(), None);
        let Some(path) = &self.path else { return Ok(()) };
        let write = || {
            std::fs::create_dir_all(folder_of(path))?;
            let text =
                serde_json::to_vec_pretty(&Versioned { version: FORMAT_VERSION, content: &self.value })?;
            replace(path, &text, &tempfile::Builder::new())
        };
        write().map_err(|source| StoreError::Unwritable { path: path.clone(), source })
    }
}

fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..1000).map(|number| path.with_extension(format!("damaged-{number}.json")));
    let aside = names.find(|name| !name.exists()).ok_or(ErrorKind::AlreadyExists)?;
    std::fs::rename(path, &aside).map(|()| aside)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file is either as it was or wholly new. By default only its owner can read it.
fn replace(path: &Path, bytes: &[u8], options: &tempfile::Builder<'_, '_>) -> io::Result<()> {
    let mut file = options.tempfile_in(folder_of(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    Ok(())
}

/// Writes a file that the player asked for, all or nothing, with the usual permissions.
pub(crate) fn write_document(path: &Path, bytes: &[u8]) -> io::Result<()> {
    std::fs::metadata(folder_of(path))?;
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = tempfile::Builder::new();
    #[cfg(unix)]
    options.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    replace(&path.canonicalize().unwrap_or_else(|_| path.into()), bytes, &options)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::preferences::Preferences;

    fn open(path: &Path) -> (Stored<Preferences>, Vec<StoreError>) {
        let mut problems = Vec::new();
        (Stored::open(Some(path.into()), &mut problems), problems)
    }

    #[test]
    fn a_saved_value_comes_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/preferences.json");
        let (mut stored, _) = open(&path);
        (stored.value.frame_cap, stored.value.cell_size) = (30, Some(2.5));
        stored.save().unwrap();
        let (again, problems) = open(&path);
        assert_eq!((again.value, problems.len()), (stored.value, 0));
    }

    #[test]
    fn each_damaged_file_is_set_aside_with_a_message() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("preferences.json");
        for (number, damage) in
            (1..).zip(["", "{\"version\":1,\"volu", "{\"version\":1,\"volume\":\"loud\"}"])
        {
            std::fs::write(&path, damage).unwrap();
            let (stored, problems) = open(&path);
            assert_eq!(stored.value, Preferences::default());
            assert!(problems[0].to_string().contains("set aside"));
            let aside = folder.path().join(format!("preferences.damaged-{number}.json"));
            assert_eq!(std::fs::read_to_string(aside).unwrap(), damage);
        }
    }

    #[test]
    fn a_newer_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("preferences.json");
        std::fs::write(&path, r#"{"version":2,"volume":"loud"}"#).unwrap();
        let (mut stored, problems) = open(&path);
        stored.value.muted = true;
        stored.save().unwrap();
        assert!(problems[0].to_string().contains("newer"));
        assert_eq!(std::fs::read_to_string(path).unwrap(), r#"{"version":2,"volume":"loud"}"#);
    }
}
