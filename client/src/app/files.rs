//! Whole patterns travel over HTTP, which takes far more than one message can hold.

use std::io::Read;
use std::path::{Path, PathBuf};

use lifeboard_engine::pattern::{self, Format, Pattern};
use lifeboard_engine::{Cells, Grid, NOBODY, Rect, Rule, Shape};
use lifeboard_protocol::Ack;
use ureq::http::Method;

use super::{App, Consent, Dialog};
use crate::api::{Api, ApiError};
use crate::convert::rule_of;
use crate::link::Link;
use crate::words;

pub(crate) const PATTERN_EXTENSIONS: [&str; 7] = ["rle", "cells", "lif", "life106", "mc", "gz", "txt"];
/// The most tiles of a pattern in this process: about 280 MB.
pub(super) const MAX_TILES: usize = 1 << 19;

/// A file's bytes. The server reads the pattern out of them.
pub(crate) struct PatternFile {
    name: String,
    bytes: Vec<u8>,
}

impl PatternFile {
    pub(crate) fn read(path: &Path) -> Result<Self, String> {
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path)
            .and_then(|file| file.take(pattern::MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
        if read.map_err(|error| format!("cannot read {}: {error}", path.display()))? > pattern::MAX_BYTES {
            return Err(format!(
                "the file {} is larger than {} MiB",
                path.display(),
                pattern::MAX_BYTES >> 20
            ));
        }
        Ok(Self { name: path.file_name().unwrap_or_default().to_string_lossy().into(), bytes })
    }

    /// Makes it the whole board, as the edit of the player with this key.
    pub(crate) fn load(&self, link: &Link, key: Option<String>, grow: bool) -> Result<Ack, ApiError> {
        let query: Vec<_> =
            key.map(|key| ("key", key)).into_iter().chain([("grow", grow.to_string())]).collect();
        Api::new(link).json(Method::PUT, &["boards", &link.board, "pattern"], &query, &self.bytes)
    }
}

/// The moment on screen, in a form that another thread can fetch cells from.
pub(super) struct Source {
    link: Link,
    key: Option<String>,
    seq: Option<u64>,
    pub(super) shape: Shape,
    rule: Rule,
}

impl Source {
    fn call(&self, method: Method, mut query: Vec<(&str, String)>, body: &[u8]) -> Result<Vec<u8>, String> {
        query.extend(self.key.clone().map(|key| ("key", key)));
        let route = ["boards", &self.link.board, "pattern"];
        Api::new(&self.link).bytes(method, &route, &query, body).map_err(|error| error.to_string())
    }

    /// The board, or a part of it, as a file.
    pub(super) fn file(&self, format: Format, area: Option<Rect>) -> Result<Vec<u8>, String> {
        let name = if format == Format::Life106 { "life106" } else { format.extension() };
        let mut query = vec![("format", name.to_owned())];
        query.extend(self.seq.map(|seq| ("seq", seq.to_string())));
        let sides = area.into_iter().flat_map(|it| [("x", it.x), ("y", it.y), ("w", it.w), ("h", it.h)]);
        query.extend(sides.map(|(name, value)| (name, value.to_string())));
        self.call(Method::GET, query, &[])
    }

    /// With its cells in board coordinates.
    fn pattern(&self, area: Option<Rect>) -> Result<Pattern, String> {
        let mut pattern =
            pattern::read(&self.file(Format::Rle, area)?, MAX_TILES).map_err(|error| error.to_string())?;
        let (x, y) = self.shape.centre();
        pattern.cells = pattern.cells.translated(x, y);
        Ok(pattern)
    }

    pub(super) fn cells(&self, area: Option<Rect>) -> Result<Cells, String> {
        self.pattern(area).map(|pattern| pattern.cells)
    }

    /// A copy of the whole board, to step on this computer.
    pub(super) fn grid_and_generation(&self) -> Result<(Grid, u64), String> {
        let (pattern, mut grid) = (self.pattern(None)?, Grid::new(self.shape, self.rule));
        grid.paint(&pattern.cells, NOBODY);
        Ok((grid, pattern.generation.unwrap_or(0)))
    }

    pub(super) fn place(&self, rle: &str, at: Rect) -> Result<(), String> {
        self.call(Method::POST, vec![("x", at.x.to_string()), ("y", at.y.to_string())], rle.as_bytes())
            .map(drop)
    }
}

/// A typed path, as a shell would take it.
pub(super) fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    let home = text.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    home.unwrap_or_else(|| text.into())
}

impl App {
    pub(super) fn source(&self) -> Source {
        Source {
            link: self.session.link.clone(),
            key: self.session.you.as_ref().map(|you| you.key.clone()),
            seq: self.session.sight.past.as_ref().map(|past| past.seq),
            shape: self.shape(),
            rule: rule_of(self.session.shown_settings()),
        }
    }

    /// Opens a file as the whole board.
    pub(crate) fn open_path(&mut self, text: &str) {
        let path = typed_path(text);
        self.attempt(move || PatternFile::read(&path), |app, file| app.open(file, false));
    }

    /// Takes a file's pattern in hand, to place on the board as it is.
    pub(crate) fn pick_up_path(&mut self, text: &str) {
        let path = typed_path(text);
        let read = move || {
            let PatternFile { name, bytes } = PatternFile::read(&path)?;
            let pattern =
                pattern::read(&bytes, MAX_TILES).map_err(|error| format!("Cannot open {name}: {error}"))?;
            Ok((name, pattern))
        };
        self.attempt(read, |app, (name, pattern)| {
            pattern.notices.iter().for_each(|notice| app.toasts.warning(notice));
            app.pick_up(pattern.name.as_ref().unwrap_or(&name), &pattern.cells, pattern.rule);
        });
    }

    pub(super) fn open(&mut self, file: PatternFile, grow: bool) {
        let Source { link, key, .. } = self.source();
        self.spawn(
            move || (file.load(&link, key, grow), file),
            move |app, (result, file)| match result {
                Ok(ack) => {
                    let cells = words::count(ack.pattern.map_or(0, |pattern| pattern.population), "cell");
                    app.toasts.info(format!("Opened {}: {cells}.", file.name));
                    ack.warnings.into_iter().flatten().for_each(|warning| app.toasts.warning(warning));
                    app.camera.fit_board();
                }
                Err(ApiError::Refused(refusal)) if !grow && refusal.needs.is_some() => {
                    let (title, detail) =
                        ("Enlarge the board?".into(), format!("{}.", words::capitalised(refusal)));
                    let consent = Consent::OpenLarger(file);
                    app.dialog = Some(Dialog::Confirm { title, detail, verb: "Enlarge and open", consent });
                }
                Err(error) => app.toasts.problem(format!("Cannot open {}: {error}", file.name)),
            },
        );
    }

    /// Shows the system's file chooser, and puts the choice in the open dialog's path field.
    /// With a suggestion it chooses where to save, and without one what to open.
    pub(crate) fn browse(&mut self, suggestion: Option<String>) {
        let suggestion = suggestion.as_deref().map(typed_path);
        let choose = move || {
            let chooser = rfd::FileDialog::new();
            match suggestion.as_deref().and_then(Path::file_name) {
                Some(name) => chooser.set_file_name(name.to_string_lossy()).save_file(),
                None => chooser
                    .add_filter("Life patterns", &PATTERN_EXTENSIONS)
                    .add_filter("All files", &["*"])
                    .pick_file(),
            }
        };
        self.spawn(choose, |app, choice| match (choice, &mut app.dialog) {
            (Some(choice), Some(Dialog::Open { path } | Dialog::Export(super::Export { path, .. }))) => {
                *path = choice.to_string_lossy().into();
            }
            // A desktop with no file chooser answers just as Cancel does.
            (None, Some(_)) => app.toasts.info("No file was chosen. You can also type its path."),
            _ => {}
        });
    }
}
