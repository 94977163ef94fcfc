//! A pattern file on this computer.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use lifeboard_engine::Rule;
use lifeboard_engine::pattern::{self, Destination, Pattern, PatternError};
use lifeboard_protocol::http::{ARCHIVE_EXTENSION, ARCHIVE_MAGIC};
use lifeboard_protocol::{Ack, ErrorCode, Refusal};
use lifeboard_server::{RuleFileError, RuleFolders, check_loadable};
use ureq::http::Method;

use crate::convert::read_cells;
use crate::net::{Api, ApiError, BoardLink};

pub(crate) const PATTERN_EXTENSIONS: [&str; 10] =
    ["rle", "cells", "lif", "life106", "mc", "mcl", "gz", "txt", "rule", ARCHIVE_EXTENSION];
/// The most tiles of a pattern in this process: any that the largest board can export, in about 600 MB.
pub(crate) const MAX_TILES: usize = 1_025 * 1_025;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("the file {} is larger than {} MiB", .0.display(), pattern::MAX_BYTES >> 20)]
    TooLarge(PathBuf),
    #[error("cannot open {name}: {source}")]
    NoPattern { name: String, source: PatternError },
    #[error("{0} is a whole board: open it, and copy what you want from it")]
    Archive(String),
    #[error(transparent)]
    RuleFile(#[from] RuleFileError),
}

pub(crate) struct PatternFile {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
    /// Absolute. A paste has none.
    pub(crate) path: Option<PathBuf>,
}

impl PatternFile {
    pub(crate) fn read(path: &Path) -> Result<Self, ReadError> {
        let unreadable = |source| ReadError::Unreadable { path: path.into(), source };
        let file = std::fs::File::open(path).map_err(unreadable)?;
        let mut bytes = Vec::new();
        file.take(pattern::MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() > pattern::MAX_BYTES {
            return Err(ReadError::TooLarge(path.into()));
        }
        Ok(Self::at(path, bytes)?)
    }

    /// A rule table that it needs, and that lies beside it, is added to it.
    pub(crate) fn at(path: &Path, bytes: Vec<u8>) -> Result<Self, RuleFileError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        let file = Self { name, bytes, path: std::path::absolute(path).ok() };
        let beside = RuleFolders::new(file.folder().map(Into::into));
        Ok(file.completed_from(&beside)?.unwrap_or(file))
    }

    pub(crate) fn pasted(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), bytes, path: None }
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.path.as_ref()?.parent()
    }

    /// Its name, without the endings that say its format.
    pub(crate) fn title(&self) -> &str {
        let is_a_format =
            |ending: &str| PATTERN_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(ending));
        let mut title = self.name.as_str();
        while let Some((stem, _)) =
            title.rsplit_once('.').filter(|(stem, ending)| !stem.is_empty() && is_a_format(ending))
        {
            title = stem;
        }
        title
    }

    /// Whether it is a board with its history. One that is damaged is known by its name.
    pub(crate) fn is_archive(&self) -> bool {
        self.bytes.starts_with(ARCHIVE_MAGIC) || self.path.as_deref().is_some_and(names_an_archive)
    }

    /// With the rule table that it lacks, if one of the folders has that.
    fn completed_from(&self, folders: &RuleFolders) -> Result<Option<Self>, RuleFileError> {
        let table = pattern::missing_table(&self.bytes).map(|name| folders.find(&name)).transpose()?;
        Ok(table.flatten().and_then(|table| self.with_table(&table)))
    }

    pub(crate) fn with_table(&self, table: &Rule) -> Option<Self> {
        let bytes = pattern::with_table(&self.bytes, table).ok()?.into();
        Some(Self { name: self.name.clone(), bytes, path: self.path.clone() })
    }

    /// With its table from a Golly on this computer.
    fn completed_by_golly(&self) -> Option<Self> {
        self.completed_from(&RuleFolders::with_gollys([])).ok()?
    }

    /// The rule, if it is a rule file and holds no pattern.
    pub(crate) fn as_rule(&self) -> Option<Result<Rule, ReadError>> {
        let rule = Rule::from_file(&pattern::as_rule_file(&self.bytes)?);
        Some(rule.map_err(|error| ReadError::NoPattern { name: self.name.clone(), source: error.into() }))
    }

    pub(crate) fn pattern(&self, rule: &Rule) -> Result<Pattern, ReadError> {
        if self.is_archive() {
            return Err(ReadError::Archive(self.name.clone()));
        }
        self.cells(MAX_TILES, rule).map_err(|source| ReadError::NoPattern { name: self.name.clone(), source })
    }

    pub(crate) fn cells(&self, max_tiles: usize, rule: &Rule) -> Result<Pattern, PatternError> {
        self.read_with(|bytes| read_cells(bytes, max_tiles, rule))
    }

    /// Whether a server would make it the whole of a board.
    pub(crate) fn check(&self) -> Result<(), Refusal> {
        let pattern = self.read_with(|bytes| pattern::read_for(bytes, &Destination::plane(MAX_TILES)));
        check_loadable(&pattern.map_err(|error| Refusal::new(ErrorCode::BadPattern, error.to_string()))?)
    }

    fn read_with(
        &self,
        read: impl Fn(&[u8]) -> Result<Pattern, PatternError>,
    ) -> Result<Pattern, PatternError> {
        match read(&self.bytes) {
            Err(error)
                if error.missing_table().is_some()
                    && let Some(whole) = self.completed_by_golly() =>
            {
                read(&whole.bytes)
            }
            read => read,
        }
    }

    /// Has the server read it. If that has no table for it, a Golly on this computer may.
    pub(crate) fn upload(
        &self,
        api: &Api,
        board: &str,
        method: Method,
        query: &[(&str, String)],
    ) -> Result<Ack, ApiError> {
        let send = |bytes: &[u8]| api.json(method.clone(), &["boards", board, "pattern"], query, bytes);
        match send(&self.bytes) {
            Err(ApiError::Refused(refusal))
                if refusal.code == ErrorCode::BadPattern
                    && let Some(whole) = self.completed_by_golly() =>
            {
                send(&whole.bytes)
            }
            sent => sent,
        }
    }

    /// Makes it the whole board, as the edit of the player with this key. The server reads the pattern out of it.
    /// `is_unbounded` says whether a file with no bounds of its own makes the board a plane.
    pub(crate) fn load(
        &self,
        link: &BoardLink,
        key: Option<String>,
        is_unbounded: bool,
    ) -> Result<Ack, ApiError> {
        let query = [("grow", "true".into()), ("unbounded", is_unbounded.to_string())];
        self.upload(&Api::new(link).with_key(key), &link.board, Method::PUT, &query)
    }
}

pub(super) fn names_an_archive(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(ARCHIVE_EXTENSION))
}

/// A typed path, as a shell would take it.
pub(crate) fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    let home = text.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    home.unwrap_or_else(|| text.into())
}

/// Where the program was started. macOS starts an app in `/`, where nothing can be saved.
pub(crate) fn usual_folder() -> PathBuf {
    let started_in = std::env::current_dir().ok().filter(|folder| folder.parent().is_some());
    started_in.or_else(std::env::home_dir).unwrap_or_default()
}
