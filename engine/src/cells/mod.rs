//! A set of cells on an unbounded plane.

pub(crate) mod packing;
mod paste;
pub(crate) mod random;
mod runs;
pub(crate) mod states;
pub(crate) mod symmetry;
mod transform;

use std::collections::BTreeMap;
use std::fmt;

use crate::geometry::{EMPTY_ROWS, bit_span, bounds_of, count_cells, is_blank, set_bits};
use crate::{Rect, Rows, Space, TileKey, Topology};

pub use packing::{PackedTile, UnpackError, packed_tiles};
pub use paste::{Paste, PasteMode};
pub use random::Rng;
pub(crate) use runs::each_run;
pub use states::TileStates;
pub use symmetry::{SoupSymmetry, UnknownSymmetry};

const BYTES_PER_MAP_ENTRY: usize = 48;

/// A set of live cells, bit-packed in tiles. Each is in state 1 unless it is given another, and keeps its state through
/// every operation. Coordinates are meant to stay within ±2^60.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Cells {
    /// No tile is blank, so equal sets are equal maps.
    tiles: BTreeMap<TileKey, Box<Rows>>,
    /// Only for the tiles that have a state above 1.
    states: BTreeMap<TileKey, TileStates>,
}

impl Cells {
    pub fn new() -> Self {
        Self::default()
    }

    /// Every cell of `area`.
    pub fn filled(area: Rect) -> Self {
        Self { tiles: area.tile_keys().map(|key| (key, Box::new(area.mask(key)))).collect(), ..Self::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn population(&self) -> u64 {
        self.tiles.values().map(|rows| count_cells(rows)).sum()
    }

    /// How many tiles hold cells.
    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// About how many bytes it takes.
    pub fn memory(&self) -> usize {
        let of_states = |states: &TileStates| BYTES_PER_MAP_ENTRY + states.memory();
        self.tiles.len() * (BYTES_PER_MAP_ENTRY + size_of::<Rows>())
            + self.states.values().map(of_states).sum::<usize>()
    }

    /// 0 for a cell that is not in the set.
    pub fn state(&self, x: i64, y: i64) -> u8 {
        if self.contains(x, y) { self.states(TileKey::of(x, y)).get(x, y) } else { 0 }
    }

    /// Those of one tile's cells.
    pub fn states(&self, key: TileKey) -> &TileStates {
        self.states.get(&key).unwrap_or(TileStates::ONES)
    }

    /// It is 1 if there are no cells.
    pub fn highest_state(&self) -> u8 {
        self.states.values().map(TileStates::highest).max().unwrap_or(1)
    }

    /// Adds a cell in a state above 0, or changes its state.
    pub fn set(&mut self, x: i64, y: i64, state: u8) {
        self.set_word(x & !63, y, 1 << (x & 63), state);
    }

    /// As [`Self::set`], for some cells of the row of a tile that starts at `x`.
    pub(crate) fn set_word(&mut self, x: i64, y: i64, word: u64, state: u8) {
        self.insert_word(x, y, word);
        self.change_states(TileKey::of(x, y), state > 1, |states| states.set(y, word, state));
    }

    /// Adds a tile's worth of cells, or changes their states.
    pub fn set_tile(&mut self, key: TileKey, rows: &Rows, states: &TileStates) {
        self.insert_tile(key, rows);
        self.change_states(key, !states.are_ones(), |own| own.overlay(rows, states));
    }

    fn change_states(&mut self, key: TileKey, may_add: bool, change: impl FnOnce(&mut TileStates)) {
        if may_add || self.states.contains_key(&key) {
            let states = self.states.entry(key).or_default();
            change(states);
            if states.are_ones() {
                self.states.remove(&key);
            }
        }
    }

    /// The same cells, all in one state above 0.
    #[must_use]
    pub fn in_state(mut self, state: u8) -> Self {
        let tiles = self.tiles.iter().filter(|_| state > 1);
        self.states = tiles.map(|(key, rows)| (*key, TileStates::uniform(rows, state))).collect();
        self
    }

    /// The cells in each state that any is in.
    pub fn by_state(&self) -> BTreeMap<u8, Self> {
        let mut parts = BTreeMap::<u8, Self>::new();
        for (key, rows) in self.tiles() {
            for (state, rows) in self.states(key).split(rows) {
                parts.entry(state).or_default().insert_tile(key, &rows);
            }
        }
        parts
    }

    /// Puts the cells, and each plane of their states, through a move that knows only of state 1.
    pub(crate) fn moved_by(&self, moved: impl Fn(&Self) -> Self) -> Self {
        let mut result = moved(self);
        let depth = self.states.values().map(|states| states.digits().len()).max().unwrap_or(0);
        let plane = |digit: usize| {
            let mut plane = Self::new();
            for (key, states) in &self.states {
                plane.insert_tile(*key, states.digits().get(digit).unwrap_or(&EMPTY_ROWS));
            }
            moved(&plane)
        };
        let planes: Vec<Self> = (0..depth).map(plane).collect();
        for key in planes.iter().flat_map(|plane| plane.tiles.keys()) {
            let digits = || planes.iter().map(|plane| *plane.tile(*key).unwrap_or(&EMPTY_ROWS)).collect();
            result.states.entry(*key).or_insert_with(|| TileStates::from_digits(digits()));
        }
        result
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
        self.moved_by(|cells| {
            let mut moved = Self::new();
            for (x, y, word) in cells.words() {
                moved.insert_word(x + dx, y + dy, word);
            }
            moved
        })
    }

    /// The same shape, with the corner of its bounding box at (0,0).
    pub fn normalized(&self) -> Self {
        self.bounds().map_or_else(Self::new, |bounds| self.translated(-bounds.x, -bounds.y))
    }

    /// The cells inside `area`.
    pub fn cropped(&self, area: Rect) -> Self {
        self.filtered(|key| area.mask(key))
    }

    /// Where these cells land on a board: carried across the edges that join, or cut off by a wall.
    pub fn fitted(&self, space: Space) -> Self {
        let board = space.rect();
        if self.bounds().is_none_or(|all| board.covers(all)) {
            return self.clone();
        }
        match space.topology() {
            Topology::Wall | Topology::Plane | Topology::Strip(_) => self.cropped(board),
            Topology::Wrap if self.states.is_empty() => self.wrapped(board),
            _ => {
                let mut fitted = self.cropped(board);
                for (x, y) in self.without(&fitted).iter() {
                    if let Some(cell) = space.locate(x, y) {
                        fitted.set(cell.0, cell.1, self.state(x, y));
                    }
                }
                fitted
            }
        }
    }

    /// A word at a time, for a torus.
    fn wrapped(&self, board: Rect) -> Self {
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

    /// Adds every cell of `other`, in the state that it has there.
    pub fn add(&mut self, other: &Self) {
        for (key, rows) in other.tiles() {
            self.set_tile(key, rows, other.states(key));
        }
    }

    /// Takes out the cells of `other`, in a time that depends only on those.
    pub fn remove(&mut self, other: &Self) {
        for (key, gone) in other.tiles() {
            if let Some(rows) = self.tiles.remove(&key) {
                let states = self.states.remove(&key).unwrap_or_default();
                self.set_tile(key, &std::array::from_fn(|row| rows[row] & !gone[row]), &states);
            }
        }
    }

    /// The cells that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        self.filtered(|key| other.tile(key).unwrap_or(&EMPTY_ROWS).map(|row| !row))
    }

    /// The cells that are also in `other`.
    pub fn intersection(&self, other: &Self) -> Self {
        self.filtered(|key| *other.tile(key).unwrap_or(&EMPTY_ROWS))
    }

    /// The cells that `other` lacks, or has in another state.
    pub fn unlike(&self, other: &Self) -> Self {
        self.filtered(|key| {
            let (twins, changed) =
                (other.tile(key).unwrap_or(&EMPTY_ROWS), self.states(key).differences(other.states(key)));
            std::array::from_fn(|row| !twins[row] | changed[row])
        })
    }

    /// With each cell sent elsewhere, one by one.
    pub fn mapped(&self, moved: impl Fn(i64, i64) -> (i64, i64)) -> Self {
        let mut mapped = Self::new();
        for (x, y) in self.iter() {
            let to = moved(x, y);
            mapped.set(to.0, to.1, self.state(x, y));
        }
        mapped
    }

    fn filtered(&self, mask_of: impl Fn(TileKey) -> Rows) -> Self {
        let mut kept = Self::new();
        for (key, rows) in self.tiles() {
            let mask = mask_of(key);
            kept.set_tile(key, &std::array::from_fn(|row| rows[row] & mask[row]), self.states(key));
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
        let cells = self.iter().take(200);
        match self.states.is_empty() {
            true => f.debug_list().entries(cells).finish(),
            false => f.debug_map().entries(cells.map(|(x, y)| ((x, y), self.state(x, y)))).finish(),
        }
    }
}
