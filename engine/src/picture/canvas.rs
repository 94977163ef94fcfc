//! Turning cells into pixels.

use super::{MAX_PNG_SIDE, PictureError, Style, colours};
use crate::geometry::{bit_span, set_bits};
use crate::{Neighbourhood, Rect, Rows, Rule, TILE, TileKey, TileStates};

/// From this many pixels a cell, a line of background separates the cells.
const SMALLEST_CELL_WITH_GAP: i64 = 6;

/// How an area maps to pixels. One of `cell` and `block` is 1.
pub(super) struct Canvas {
    pub area: Rect,
    /// Pixels a cell.
    cell: i64,
    /// Cells a pixel.
    pub block: i64,
    has_gaps: bool,
    /// If there are any, a state stands for one of these colours, from 1.
    pub inks: Vec<[u8; 3]>,
    rule: Rule,
}

impl Canvas {
    pub(super) fn for_png(area: Rect, style: &Style, rule: &Rule) -> Result<Self, PictureError> {
        Self::new(area, style, rule, 1024, MAX_PNG_SIDE)
    }

    pub(super) fn new(
        area: Rect,
        style: &Style,
        rule: &Rule,
        good_side: i64,
        limit: i64,
    ) -> Result<Self, PictureError> {
        if area.is_empty() || style.cell == Some(0) {
            return Err(PictureError::Empty);
        }
        let side = area.w.max(area.h);
        let (cell, block) = match style.cell {
            Some(cell) => (cell.into(), 1),
            None => ((good_side / side).clamp(1, 16), (side - 1) / (limit / 2) + 1),
        };
        let canvas = Self {
            area,
            cell,
            block,
            rule: rule.clone(),
            inks: Vec::new(),
            has_gaps: style.cell.is_none() && cell >= SMALLEST_CELL_WITH_GAP,
        };
        let (width, height) = (canvas.width(), canvas.height());
        if width.max(height) > limit {
            Err(PictureError::TooLarge { width, height, limit })
        } else {
            Ok(canvas)
        }
    }

    pub(super) fn width(&self) -> i64 {
        ((self.area.w - 1) / self.block + 1).saturating_mul(self.cell).saturating_add(self.indent(0))
    }

    /// How many pixels from the left a row starts.
    fn indent(&self, row: i64) -> i64 {
        let is_slanted = self.rule.neighbourhood() == Neighbourhood::Hexagonal && self.block == 1;
        if is_slanted { (self.area.h - 1 - row).saturating_mul(self.cell) / 2 } else { 0 }
    }

    /// Of a cell's top left corner.
    pub(super) fn pixel_of(&self, (x, y): (i64, i64)) -> (i64, i64) {
        let (column, row) = ((x - self.area.x) / self.block, (y - self.area.y) / self.block);
        (self.indent(row) + column * self.cell, row * self.cell)
    }

    /// Adds cells at the top and the sides, if the limit allows, so that a label of this size fits above any cell.
    pub(super) fn make_room(&mut self, (width, height): (i64, i64), limit: i64) {
        let cells = |pixels: i64| (pixels.max(0) + self.cell - 1) / self.cell * self.block;
        let (area, columns, rows) = (self.area, cells(width - self.width()), cells(height));
        self.area = Rect::new(area.x - columns / 2, area.y - rows, area.w + columns, area.h + rows);
        if self.width().max(self.height()) > limit {
            self.area = area;
        }
    }

    pub(super) fn shows_states(&self) -> bool {
        (self.rule.states() > 2 || !self.inks.is_empty()) && self.block == 1
    }

    /// Each state's colour, or else 256 shades from dead to live.
    pub(super) fn palette(&self, style: &Style) -> Vec<u8> {
        let colour = |index: u8| {
            if let Some(ink) = usize::from(index)
                .checked_sub(1)
                .and_then(|index| self.inks.get(index))
                .filter(|_| self.shows_states())
            {
                *ink
            } else if self.shows_states() {
                style.colour_of(&self.rule, index)
            } else {
                colours::mix(style.dead, style.live, index.into(), 255)
            }
        };
        (0..=255).flat_map(colour).collect()
    }

    pub(super) fn height(&self) -> i64 {
        ((self.area.h - 1) / self.block + 1).saturating_mul(self.cell)
    }

    /// An index of the palette for each pixel, row by row.
    pub(super) fn draw<'a>(&self, tiles: impl Iterator<Item = (TileKey, &'a Rows, TileStates)>) -> Vec<u8> {
        let (width, size) = (self.width(), (self.width() * self.height()) as usize);
        let layers = tiles
            .flat_map(|(key, rows, states)| states.split(rows).into_iter().map(move |layer| (key, layer)));
        let words = layers.flat_map(|(key, (state, rows))| {
            let (x, y) = (key.x * TILE, key.y * TILE);
            let inside = self.area.mask(key).into_iter().zip(rows).map(|(mask, row)| mask & row);
            let words = (y..).zip(inside).filter(|(_, word)| *word != 0);
            words.map(move |(y, word)| (x - self.area.x, y - self.area.y, word, state))
        });
        if self.block > 1 {
            let mut counts = vec![0u32; size];
            for (x, y, mut word, _) in words {
                while word != 0 {
                    let column = (x + i64::from(word.trailing_zeros())) / self.block;
                    let part = word & bit_span(0, (column + 1) * self.block - x);
                    counts[(y / self.block * width + column) as usize] += part.count_ones();
                    word ^= part;
                }
            }
            // The root keeps a lone glider visible, where its true share of a pixel would not be.
            let shade = |count: u32| (255.0 * f64::from(count).sqrt() / self.block as f64).ceil() as u8;
            return counts.into_iter().map(shade).collect();
        }
        let mut pixels = vec![0; size];
        let side = self.cell - i64::from(self.has_gaps);
        for (x, y, word, state) in words {
            for (bit, line) in set_bits(word).flat_map(|bit| (0..side).map(move |line| (bit as i64, line))) {
                let start = (y * self.cell + line) * width + self.indent(y) + (x + bit) * self.cell;
                pixels[start as usize..(start + side) as usize].fill(if self.shows_states() {
                    state
                } else {
                    255
                });
            }
        }
        pixels
    }
}
