//! Saving patterns, pictures and tunes.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use lifeboard_engine::Rect;
use lifeboard_engine::pattern::Format;
use lifeboard_engine::picture::{self, Style};
use lifeboard_protocol::Settings;

use super::App;
use super::files::{Source, typed_path};
use crate::convert::to_rect;
use crate::sound::{self, Tune};
use crate::store::write_document;

/// The pace of a saved tune when the board is too fast to play.
const FALLBACK_BEATS_PER_SECOND: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ExportKind {
    Pattern(Format),
    Png,
    Gif,
    Wav,
    Midi,
}

impl ExportKind {
    pub(crate) const PATTERNS: [Self; 4] = [
        Self::Pattern(Format::Rle),
        Self::Pattern(Format::Plaintext),
        Self::Pattern(Format::Life106),
        Self::Pattern(Format::Macrocell),
    ];

    fn extension(self) -> &'static str {
        match self {
            Self::Pattern(format) => format.extension(),
            Self::Png => "png",
            Self::Gif => "gif",
            Self::Wav => "wav",
            Self::Midi => "mid",
        }
    }

    /// The kinds that one dialog chooses among.
    pub(crate) fn family(self) -> &'static [Self] {
        match self {
            Self::Pattern(_) => &Self::PATTERNS,
            Self::Png | Self::Gif => &[Self::Png, Self::Gif],
            Self::Wav | Self::Midi => &[Self::Wav, Self::Midi],
        }
    }
}

/// What to save, and where.
pub(crate) struct Export {
    pub(crate) kind: ExportKind,
    pub(crate) path: String,
    pub(crate) only_selection: bool,
    /// The length of an animation or a tune.
    pub(crate) generations: u32,
    /// For a tune: the beats that have just played, rather than those to come.
    pub(crate) as_heard: bool,
}

impl Export {
    pub(super) fn new(kind: ExportKind, board: &str, selection: Option<Rect>) -> Self {
        let file = std::env::current_dir().unwrap_or_default().join(board).with_extension(kind.extension());
        let path = file.to_string_lossy().into();
        Self { kind, path, only_selection: selection.is_some(), generations: 128, as_heard: false }
    }

    pub(crate) fn file(&self) -> PathBuf {
        let file = typed_path(&self.path);
        if file.extension().is_some() { file } else { file.with_extension(self.kind.extension()) }
    }

    pub(crate) fn set_kind(&mut self, kind: ExportKind) {
        (self.kind, self.path) =
            (kind, self.file().with_extension(kind.extension()).to_string_lossy().into());
    }

    /// A typed extension chooses the kind.
    pub(crate) fn follow_extension(&mut self) {
        let file = self.file();
        let named =
            |kind: &&ExportKind| file.extension().is_some_and(|it| it.eq_ignore_ascii_case(kind.extension()));
        self.kind = *self.kind.family().iter().find(named).unwrap_or(&self.kind);
    }
}

/// An export under way, shared with its thread.
#[derive(Clone)]
pub(crate) struct Exporting {
    generations: u32,
    done: Arc<AtomicU32>,
    cancelled: Arc<AtomicBool>,
}

impl Exporting {
    pub(crate) fn share_done(&self) -> f32 {
        self.done.load(Ordering::Relaxed) as f32 / self.generations.max(1) as f32
    }

    pub(crate) fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Returns whether to go on.
    fn report(&self, done: u32) -> bool {
        self.done.store(done, Ordering::Relaxed);
        !self.cancelled.load(Ordering::Relaxed)
    }
}

struct Task {
    export: Export,
    source: Source,
    area: Option<Rect>,
    style: Style,
    settings: Settings,
    heard: Vec<Vec<u32>>,
    progress: Exporting,
}

impl Task {
    /// The file's bytes, or `None` if it was cancelled.
    fn render(self) -> Result<Option<Vec<u8>>, String> {
        let area = self.area.unwrap_or(self.source.shape.rect());
        let bytes = match self.export.kind {
            ExportKind::Pattern(format) => Some(self.source.file(format, self.area)?),
            ExportKind::Png => {
                Some(picture::png(&self.source.cells(self.area)?, area, &self.style).map_err(text)?)
            }
            ExportKind::Gif => {
                let pace = self.settings.speed.per_second().clamp(2.0, 25.0);
                let mut report = |done| self.progress.report(done);
                picture::gif(
                    self.source.grid_and_generation()?.0,
                    area,
                    self.export.generations,
                    pace,
                    &self.style,
                    &mut report,
                )
                .map_err(text)?
            }
            ExportKind::Wav => Some(self.tune()?.wav().map_err(text)?),
            ExportKind::Midi => Some(self.tune()?.midi().map_err(text)?),
        };
        Ok(bytes.filter(|_| self.progress.report(self.export.generations)))
    }

    fn tune(&self) -> Result<Tune, String> {
        let area = to_rect(self.settings.sequencer.ok_or("This board has no music.")?);
        let beats = self.export.generations;
        let columns = if self.export.as_heard {
            self.heard[self.heard.len().saturating_sub(beats as usize)..].to_vec()
        } else {
            let (mut grid, first) = self.source.grid_and_generation()?;
            let play = |beat: u32| {
                grid.step();
                let x = area.x + ((first + u64::from(beat) + 1) % area.w.max(1) as u64) as i64;
                (0..area.h as u32).filter(|row| grid.get(x, area.y + i64::from(*row)).is_some()).collect()
            };
            (0..beats).take_while(|beat| self.progress.report(*beat)).map(play).collect()
        };
        let pace = Some(self.settings.speed.per_second()).filter(|pace| *pace <= sound::MAX_SPEED);
        Ok(Tune::new(columns, area.h as u32, self.settings.scale, pace.unwrap_or(FALLBACK_BEATS_PER_SECOND)))
    }
}

fn text(error: impl ToString) -> String {
    error.to_string()
}

impl App {
    pub(crate) fn export(&mut self, export: Export) {
        if self.exporting.is_some() {
            return self.toasts.warning("One export is under way already.");
        }
        let progress =
            Exporting { generations: export.generations, done: Arc::default(), cancelled: Arc::default() };
        self.exporting = Some(progress.clone());
        let mut style = Style::default();
        (style.live, style.dead) = (self.palette.live, self.palette.dead);
        let (file, area) = (export.file(), self.tools.selection.filter(|_| export.only_selection));
        let (settings, heard) =
            (self.session.shown_settings().clone(), self.session.heard.iter().cloned().collect());
        let task = Task { export, source: self.source(), area, style, settings, heard, progress };
        let save = move || -> Result<String, String> {
            let Some(bytes) = task.render()? else { return Ok("The export was cancelled.".into()) };
            write_document(&file, &bytes).map_err(|error| format!("{}: {error}", file.display()))?;
            Ok(format!("Saved {}", file.display()))
        };
        self.spawn(save, |app, result| {
            app.exporting = None;
            match result {
                Ok(done) => app.toasts.info(done),
                Err(cause) => app.toasts.problem(format!("Nothing was saved: {cause}")),
            }
        });
    }
}
