//! A set of cells on an unbounded plane.

use std::collections::BTreeMap;
use std::fmt;

use crate::geometry::{EMPTY_ROWS, bit_span, bounds_of, count_cells, is_blank, set_bits};
use crate::{Rect, Rows, Space, TileKey, Topology};

/// A set of cells, bit-packed in tiles. Coordinates are meant to stay within ±2^60.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Cells {
    /// No tile is blank, so equal sets are equal maps.
    tiles: BTreeMap<TileKey, Box<Rows>>,
}

impl Cells {
    pub fn new() -> Self {
        Self::default()
    }

    /// Every cell of `area`.
    pub fn filled(area: Rect) -> Self {
        Self { tiles: area.tile_keys().map(|key| (key, Box::new(area.mask(key)))).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn population(&self) -> u64 {
        self.tiles.values().map(|rows| count_cells(rows)).sum()
    }

    /// How many tiles hold cells. Each takes about 550 bytes.
    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    pub fn contains(&self, x: i64, y: i64) -> bool {
        self.tile(TileKey::of(x, y)).is_some_and(|rows| rows[(y & 63) as usize] >> (x & 63) & 1 == 1)
    }

    pub fn insert(&mut self, x: i64, y: i64) {
        self.insert_word(x, y, 1);
    }

    /// Adds up to 64 cells of one row: bit `i` is the cell at `x + i`.
    pub fn insert_word(&mut self, x: i64, y: i64, word: u64) {
        let key = TileKey::of(x, y);
        let spread = u128::from(word) << (x & 63);
        for (key, part) in [(key, spread as u64), (TileKey { x: key.x + 1, ..key }, (spread >> 64) as u64)] {
            if part != 0 {
                self.tiles.entry(key).or_insert_with(|| Box::new(EMPTY_ROWS))[(y & 63) as usize] |= part;
            }
        }
    }

    /// Adds a tile's worth of cells.
    pub fn insert_tile(&mut self, key: TileKey, rows: &Rows) {
        if !is_blank(rows) {
            let tile = self.tiles.entry(key).or_insert_with(|| Box::new(EMPTY_ROWS));
            tile.iter_mut().zip(rows).for_each(|(row, added)| *row |= added);
        }
    }

    pub fn tile(&self, key: TileKey) -> Option<&Rows> {
        self.tiles.get(&key).map(|rows| &**rows)
    }

    /// The tiles that hold cells, in reading order.
    pub fn tiles(&self) -> impl Iterator<Item = (TileKey, &Rows)> {
        self.tiles.iter().map(|(key, rows)| (*key, &**rows))
    }

    /// Every nonzero row of every tile, as `(x, y, word)`, tile by tile.
    pub(crate) fn words(&self) -> impl Iterator<Item = (i64, i64, u64)> {
        self.tiles().flat_map(|(key, rows)| {
            let corner = key.rect();
            (corner.y..).zip(rows).filter(|(_, word)| **word != 0).map(move |(y, word)| (corner.x, y, *word))
        })
    }

    /// Every cell, tile by tile.
    pub fn iter(&self) -> impl Iterator<Item = (i64, i64)> {
        self.words().flat_map(|(x, y, word)| set_bits(word).map(move |bit| (x + bit as i64, y)))
    }

    /// The smallest rectangle that holds every cell.
    pub fn bounds(&self) -> Option<Rect> {
        bounds_of(self.tiles())
    }

    pub fn translated(&self, dx: i64, dy: i64) -> Self {
        let mut moved = Self::new();
        self.words().for_each(|(x, y, word)| moved.insert_word(x + dx, y + dy, word));
        moved
    }

    /// The same shape, with the corner of its bounding box at (0,0).
    pub fn normalized(&self) -> Self {
        self.bounds().map_or_else(Self::new, |bounds| self.translated(-bounds.x, -bounds.y))
    }

    /// The cells inside `area`.
    pub fn cropped(&self, area: Rect) -> Self {
        self.filtered(|key| area.mask(key))
    }

    /// Where these cells land on a board: wrapped around it, or cut off by its wall.
    pub fn fitted(&self, shape: impl Into<Space>) -> Self {
        let space = shape.into();
        let board = space.rect();
        if space.topology() != Topology::Wrap || self.bounds().is_none_or(|all| board.covers(all)) {
            return self.cropped(board);
        }
        let mut wrapped = Self::new();
        for (x, y, mut word) in self.words() {
            let mut x = x.rem_euclid(board.w);
            while word != 0 {
                let room = board.w - x;
                wrapped.insert_word(x, y.rem_euclid(board.h), word & bit_span(0, room));
                (x, word) = (0, word.checked_shr(room as u32).unwrap_or(0));
            }
        }
        wrapped
    }

    /// Adds every cell of `other`.
    pub fn add(&mut self, other: &Self) {
        other.tiles().for_each(|(key, rows)| self.insert_tile(key, rows));
    }

    /// The cells that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        self.filtered(|key| other.tile(key).unwrap_or(&EMPTY_ROWS).map(|row| !row))
    }

    /// The cells that are also in `other`.
    pub fn intersection(&self, other: &Self) -> Self {
        self.filtered(|key| *other.tile(key).unwrap_or(&EMPTY_ROWS))
    }

    fn filtered(&self, mask_of: impl Fn(TileKey) -> Rows) -> Self {
        let mut kept = Self::new();
        for (key, rows) in self.tiles() {
            let mask = mask_of(key);
            kept.insert_tile(key, &std::array::from_fn(|row| rows[row] & mask[row]));
        }
        kept
    }
}

impl FromIterator<(i64, i64)> for Cells {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(points: I) -> Self {
        let mut cells = Self::new();
        points.into_iter().for_each(|(x, y)| cells.insert(x, y));
        cells
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cells: ", self.population())?;
        f.debug_list().entries(self.iter().take(200)).finish()
    }
}
