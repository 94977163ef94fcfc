//! Patterns, pictures and tunes on their way between files and a board. All of it blocks, so it runs in jobs.

mod browser;
mod chooser;
mod document;
mod export;
mod export_task;
mod labels;
mod last_seen;
mod pattern_file;
mod pattern_source;

pub(crate) use browser::{Browser, Folder, FolderEntry, Preview};
pub(crate) use chooser::{choose_to_open, choose_to_save};
pub(crate) use document::{Document, NewDocument};
pub(crate) use export::{Export, ExportKind, GifLength, GifOptions};
pub(crate) use export_task::{ExportError, ExportProgress, ExportTask};
pub(crate) use last_seen::LastSeen;
pub(crate) use pattern_file::{
    MAX_TILES, PATTERN_EXTENSIONS, PatternFile, ReadError, typed_path, usual_folder,
};
pub(crate) use pattern_source::{PatternSource, TransferError};
