//! Making and saving a pattern, a picture or a tune.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use lifeboard_engine::pattern::Pattern;
use lifeboard_engine::picture::{self, Animation, Length, PictureError, Style};
use lifeboard_engine::{NOBODY, Rect};
use lifeboard_protocol::convert::{editing_space, rect_of};
use lifeboard_protocol::music::MAX_SPEED;

use super::export::{Export, ExportKind, GifLength, GifOptions};
use super::labels;
use super::pattern_source::{PatternSource, TransferError};
use crate::sound::{Tune, TuneError};
use crate::store::write_document;
use crate::view::Palette;

/// The pace of a saved tune when the board is too fast to play.
const FALLBACK_BEATS_PER_SECOND: f64 = 8.0;
/// The most empty cells on each side of an animation of a plane.
const MAX_FLYING_ROOM: i64 = 128;
/// Of a plane, a loop takes in what can reach its area within so many generations.
const LOOP_REACH: u32 = 2_048;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ExportError {
    #[error(transparent)]
    Transfer(#[from] TransferError),
    #[error(transparent)]
    Picture(#[from] PictureError),
    #[error(transparent)]
    Tune(#[from] TuneError),
    #[error("this board has no music")]
    NoMusic,
    #[error("{}: {source}", path.display())]
    Unwritable { path: PathBuf, source: io::Error },
}

/// Shared between an export's thread and the window.
#[derive(Default)]
pub(crate) struct ExportProgress {
    /// In thousandths.
    done: AtomicU32,
    cancelled: AtomicBool,
}

impl ExportProgress {
    pub(crate) fn share_done(&self) -> f32 {
        self.done.load(Ordering::Relaxed) as f32 / 1000.0
    }

    pub(crate) fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Returns whether to go on.
    fn report(&self, done: u32, total: u32) -> bool {
        self.done.store(1000 * done / total.max(1), Ordering::Relaxed);
        !self.cancelled.load(Ordering::Relaxed)
    }
}

pub(crate) struct ExportTask {
    pub(crate) export: Export,
    pub(crate) source: PatternSource,
    /// `None` for the whole board.
    pub(crate) area: Option<Rect>,
    pub(crate) palette: Palette,
    /// The sounding rows of the latest beats.
    pub(crate) heard: Vec<Vec<u32>>,
    pub(crate) progress: Arc<ExportProgress>,
}

impl ExportTask {
    /// Returns the file that it wrote, or `None` if it was cancelled.
    pub(crate) fn run(self) -> Result<Option<PathBuf>, ExportError> {
        let Some(bytes) = self.render()? else { return Ok(None) };
        let path = self.export.file();
        match write_document(&path, &bytes) {
            Ok(()) => Ok(Some(path)),
            Err(source) => Err(ExportError::Unwritable { path, source }),
        }
    }

    /// `None` if it was cancelled.
    pub(crate) fn render(&self) -> Result<Option<Vec<u8>>, ExportError> {
        let bytes = match self.export.kind {
            ExportKind::Pattern(format) => {
                Some(self.source.file(format, self.area, self.export.has_bounds, self.export.has_marks)?)
            }
            ExportKind::Png => {
                let Pattern { cells, rule, .. } = self.source.pattern(self.area)?;
                Some(picture::png(&rule, &cells, self.pictured_area(cells.bounds(), 0), &self.style())?)
            }
            ExportKind::Archive => Some(self.source.archive()?),
            ExportKind::Page => Some(self.source.page(self.area)?),
            ExportKind::Plots => Some(self.source.plots()?),
            ExportKind::Gif => self.gif()?,
            ExportKind::Wav => Some(self.tune()?.wav()?),
            ExportKind::Midi => Some(self.tune()?.midi()?),
        };
        Ok(bytes.filter(|_| self.progress.report(1, 1)))
    }

    fn style(&self) -> Style {
        Style { live: self.palette.live, dead: self.palette.dead, cell: self.export.cell }
    }

    fn gif(&self) -> Result<Option<Vec<u8>>, ExportError> {
        let GifOptions { step, frames_per_second, is_cropped, has_owners, has_labels, length } =
            self.export.gif;
        let is_one_period = length == GifLength::OnePeriod;
        let generations = if is_one_period { LOOP_REACH } else { self.export.generations };
        let grid = if has_owners {
            self.source.owned_grid()?
        } else {
            self.source.grid_and_generation(self.area, generations)?.0
        };
        let owners = grid
            .tiles()
            .flat_map(|tile| tile.layers())
            .map(|(owner, _)| owner)
            .filter(|owner| *owner != NOBODY);
        let labels = if has_labels { labels::draw(&self.source.annotations()?) } else { Vec::new() };
        let labelled = labels.iter().map(|label| Rect::new(label.cell.0, label.cell.1, 1, 1));
        let shown = grid.bounds().into_iter().chain(labelled).reduce(Rect::union);
        let animation = Animation {
            length: match length {
                GifLength::UntilOver => Length::UntilOver(generations),
                GifLength::Generations => Length::Generations(generations),
                GifLength::OnePeriod => Length::OnePeriod,
            },
            step,
            frames_per_second: frames_per_second.into(),
            is_cropped,
            owner_colours: owners.map(|owner| (owner, self.palette.of(owner))).collect(),
            labels,
        };
        let area = self.pictured_area(shown, if is_one_period { 128 } else { generations });
        Ok(animation.gif(grid, area, &self.style(), &mut |done, total| self.progress.report(done, total))?)
    }

    /// The selection, else the board. Of a plane it is the live cells, with room for a glider to fly on.
    fn pictured_area(&self, live: Option<Rect>, generations: u32) -> Rect {
        let space = editing_space(&self.source.settings);
        let margin = 2 + i64::from(generations / 4).min(MAX_FLYING_ROOM);
        let pattern =
            live.filter(|_| space.is_endless()).map(|live| live.grown(margin).intersection(space.rect()));
        self.area.or(pattern).unwrap_or(space.home())
    }

    fn tune(&self) -> Result<Tune, ExportError> {
        let settings = &self.source.settings;
        let area = rect_of(settings.sequencer.ok_or(ExportError::NoMusic)?);
        let beats = if self.export.as_heard {
            self.heard[self.heard.len().saturating_sub(self.export.generations as usize)..].to_vec()
        } else {
            self.coming_beats(area)?
        };
        let pace = Some(settings.speed.per_second()).filter(|pace| *pace <= MAX_SPEED);
        Ok(Tune::new(beats, area.h as u32, settings.scale, pace.unwrap_or(FALLBACK_BEATS_PER_SECOND)))
    }

    fn coming_beats(&self, area: Rect) -> Result<Vec<Vec<u32>>, ExportError> {
        let (mut grid, first) = self.source.grid_and_generation(Some(area), self.export.generations)?;
        let mut beats = Vec::new();
        for beat in (0..self.export.generations)
            .take_while(|beat| self.progress.report(*beat, self.export.generations))
        {
            grid.step();
            let generation = first.saturating_add(u64::from(beat) + 1);
            let column = self.source.settings.sequencer_column(generation).ok_or(ExportError::NoMusic)?;
            let sounds = |row: &u32| grid.get(area.x + i64::from(column), area.y + i64::from(*row)).is_some();
            beats.push((0..area.h as u32).filter(sounds).collect());
        }
        Ok(beats)
    }
}
