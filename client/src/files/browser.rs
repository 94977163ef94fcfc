//! A folder of patterns, with a look into each file.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use lifeboard_engine::pattern::PatternError;
use lifeboard_engine::{Cells, Rule};

use super::pattern_file::{PATTERN_EXTENSIONS, PatternFile, names_an_archive};
use crate::text::words;

const MAX_ENTRIES: usize = 20_000;
const MAX_PREVIEWS: usize = 200;
const MAX_PREVIEWED_BYTES: u64 = 1 << 20;
const MAX_PREVIEWED_TILES: usize = 1_024;

pub(crate) struct FolderEntry {
    pub(crate) name: String,
    pub(crate) is_folder: bool,
}

pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    /// Folders, then pattern files, each by name.
    pub(crate) entries: io::Result<Vec<FolderEntry>>,
}

impl Folder {
    pub(crate) fn read(path: PathBuf) -> Self {
        let entry_of = |path: PathBuf| {
            let name = path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?.into();
            let is_pattern = path
                .extension()
                .is_some_and(|ending| PATTERN_EXTENSIONS.iter().any(|it| ending.eq_ignore_ascii_case(it)));
            let is_folder = path.is_dir();
            (is_folder || is_pattern && path.is_file()).then_some(FolderEntry { name, is_folder })
        };
        let entries = path.read_dir().map(|listed| {
            let mut entries: Vec<_> =
                listed.flatten().filter_map(|entry| entry_of(entry.path())).take(MAX_ENTRIES).collect();
            entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
            entries
        });
        Self { path, entries }
    }
}

pub(crate) struct Preview {
    pub(crate) cells: Cells,
    /// Its size, rule and author, or why it has no picture.
    pub(crate) caption: String,
}

impl Preview {
    pub(crate) fn read(path: &Path) -> Self {
        const TOO_LARGE: &str = "Too large for a preview";
        let without_picture =
            |caption: String| Self { cells: Cells::new(), caption: words::capitalised(caption) };
        if names_an_archive(path) {
            return without_picture("A board, with its history".into());
        } else if path.metadata().is_ok_and(|file| file.len() > MAX_PREVIEWED_BYTES) {
            return without_picture(TOO_LARGE.into());
        }
        match PatternFile::read(path).map(|file| file.cells(MAX_PREVIEWED_TILES, &Rule::LIFE)) {
            Err(error) => without_picture(error.to_string()),
            Ok(Err(PatternError::OnlyARule)) => without_picture("A rule. Opening it keeps the cells.".into()),
            Ok(Err(error)) => {
                without_picture(if error.is_too_large() { TOO_LARGE.into() } else { error.to_string() })
            }
            Ok(Ok(pattern)) => {
                let size = pattern.cells.bounds().unwrap_or_default();
                let credit = pattern.author.map(|author| format!(", by {author}")).unwrap_or_default();
                Self {
                    caption: format!("{}×{}, {}{credit}", size.w, size.h, pattern.rule),
                    cells: pattern.cells,
                }
            }
        }
    }
}

/// What jobs have found for the Open dialog.
#[derive(Default)]
pub(crate) struct Browser {
    /// The one that was last asked for.
    wanted: Option<PathBuf>,
    folder: Option<Folder>,
    previews: HashMap<PathBuf, Preview>,
    pub(crate) is_previewing: bool,
}

impl Browser {
    pub(crate) fn folder(&self, path: &Path) -> Option<&Folder> {
        self.folder.as_ref().filter(|folder| folder.path == path)
    }

    pub(crate) fn preview(&self, path: &Path) -> Option<&Preview> {
        self.previews.get(path)
    }

    /// Returns the folder if it must now be read. With none, all is forgotten.
    pub(crate) fn show(&mut self, path: Option<&Path>) -> Option<PathBuf> {
        if self.wanted.as_deref() == path {
            return None;
        }
        *self = Self { wanted: path.map(Into::into), ..Self::default() };
        self.wanted.clone()
    }

    pub(crate) fn accept_folder(&mut self, folder: Folder) {
        if self.wanted.as_ref() == Some(&folder.path) {
            self.folder = Some(folder);
        }
    }

    pub(crate) fn accept_previews(&mut self, previews: Vec<(PathBuf, Preview)>) {
        if self.previews.len() > MAX_PREVIEWS {
            self.previews.clear();
        }
        self.previews.extend(previews);
        self.is_previewing = false;
    }
}
