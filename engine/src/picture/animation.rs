//! An animated GIF of the coming generations.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::canvas::Canvas;
use super::label::{self, Label};
use super::shot::{Framing, Shot};
use super::{MAX_GENERATIONS, MAX_GIF_BYTES, MAX_GIF_SIDE, PictureError, Style, encoding};
use crate::{Grid, Owner, Rect, TileStates};

/// A picture's longer side, in pixels, if no cell size is given.
const GOOD_SIDE: i64 = 640;
/// A palette has 256 colours, and two are the dead cells' and the other live ones'.
const MAX_OWNERS: usize = 254;

/// How long a board that has come to rest is shown, in hundredths of a second.
const REST: u16 = 150;

/// How long an [`Animation`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Generations(u32),
    /// At most so many generations: it ends once the board is one that it has been.
    UntilOver(u32),
    /// So that the last frame leads back to the first. A spaceship or a puffer is followed, and a gun first fills the
    /// picture with its stream.
    OnePeriod,
}

/// What goes into a GIF.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    pub length: Length,
    /// Generations a frame.
    pub step: u32,
    /// At most 50, since browsers slow down anything faster.
    pub frames_per_second: f64,
    /// Show only the part of the area that the pattern takes.
    pub is_cropped: bool,
    /// Under a rule of two states, these owners' cells have these colours.
    pub owner_colours: BTreeMap<Owner, [u8; 3]>,
    pub labels: Vec<Label>,
}

impl Default for Animation {
    fn default() -> Self {
        Self {
            length: Length::Generations(128),
            step: 1,
            frames_per_second: 10.0,
            is_cropped: false,
            owner_colours: BTreeMap::new(),
            labels: Vec::new(),
        }
    }
}

impl Animation {
    /// A looping GIF file of an area.
    ///
    /// `progress` is told how many frames are done, and of how many. When it answers `false`, the result is `None`.
    pub fn gif(
        &self,
        grid: Grid,
        area: Rect,
        style: &Style,
        progress: &mut dyn FnMut(u32, u32) -> bool,
    ) -> Result<Option<Vec<u8>>, PictureError> {
        let step = self.step.max(1);
        if step > MAX_GENERATIONS
            || matches!(self.length, Length::Generations(count) | Length::UntilOver(count) if count > MAX_GENERATIONS)
        {
            return Err(PictureError::TooLong);
        }
        let owners = self.owner_colours.iter().take(MAX_OWNERS).filter(|_| grid.rule().states() == 2);
        let (owners, inks): (Vec<Owner>, Vec<[u8; 3]>) = owners.unzip();
        let mut goes_on = || progress(0, 1);
        let labelled = self.labels.iter().map(|label| Rect::new(label.cell.0, label.cell.1, 1, 1));
        let labelled = labelled.filter(|cell| area.covers(*cell)).reduce(Rect::union);
        let framing =
            Framing { area, is_cropped: self.is_cropped, labelled, shows_owners: !owners.is_empty() };
        let shot = match self.length {
            Length::Generations(count) => Shot::of_length(grid, framing, count, step, false, &mut goes_on),
            Length::UntilOver(count) => Shot::of_length(grid, framing, count, step, true, &mut goes_on),
            Length::OnePeriod => Shot::of_period(grid, framing, step, &mut goes_on)?,
        };
        let Some(mut shot) = shot else { return Ok(None) };
        let mut canvas = Canvas::new(shot.area(), style, shot.grid().rule(), GOOD_SIDE, MAX_GIF_SIDE)?;
        let shown = self.labels.iter().filter(|label| shot.area().contains(label.cell.0, label.cell.1));
        if let Some(size) = shown.map(Label::size).max().filter(|_| self.is_cropped) {
            canvas.make_room(size, MAX_GIF_SIDE);
            shot.frame(canvas.area);
        }
        let labels = label::lay_out(&self.labels, &canvas);
        if !inks.is_empty() {
            canvas.inks = [style.live].into_iter().chain(inks).collect();
        }
        let (width, height) = (canvas.width() as u16, canvas.height() as u16);
        let delay = ((100.0 / self.frames_per_second).round() as u16).max(2);
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, &canvas.palette(style)).map_err(encoding)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(encoding)?;
        for done in 1..=shot.frames() {
            canvas.area = shot.area();
            let mut pixels = draw(&canvas, shot.grid(), &owners);
            label::paint(&labels, &canvas, &mut pixels);
            let is_the_end = done == shot.frames() && shot.comes_to_rest();
            let (buffer, delay) = (Cow::Owned(pixels), if is_the_end { delay.max(REST) } else { delay });
            encoder
                .write_frame(&gif::Frame { width, height, delay, buffer, ..gif::Frame::default() })
                .map_err(encoding)?;
            if encoder.get_ref().len() > MAX_GIF_BYTES {
                return Err(PictureError::TooLong);
            } else if !progress(done, shot.frames()) {
                return Ok(None);
            }
            (0..step).for_each(|_| shot.step());
        }
        encoder.into_inner().map(Some).map_err(encoding)
    }
}

fn draw(canvas: &Canvas, grid: &Grid, owners: &[Owner]) -> Vec<u8> {
    let tiles = grid.tiles_in(canvas.area).into_iter();
    if owners.is_empty() {
        return canvas.draw(tiles.map(|tile| (tile.key(), tile.rows(), tile.states())));
    }
    let layers = Vec::from_iter(tiles.flat_map(|tile| tile.layers().map(move |layer| (tile.key(), layer))));
    let ink_of = |owner: &Owner| owners.binary_search(owner).map_or(1, |index| index as u8 + 2);
    canvas.draw(
        layers.iter().map(|(key, (owner, rows))| (*key, rows, TileStates::uniform(rows, ink_of(owner)))),
    )
}
