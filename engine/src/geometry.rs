//! Coordinates: (0,0) is the top-left cell, x grows right and y down.

/// The side of a tile, in cells.
pub const TILE: i64 = 64;

/// One tile's cells: a word per row, top row first, with the leftmost cell in bit 0.
pub type Rows = [u64; TILE as usize];

pub(crate) const EMPTY_ROWS: Rows = [0; TILE as usize];

pub(crate) fn is_blank(rows: &Rows) -> bool {
    rows.iter().fold(0, |all, row| all | row) == 0
}

/// How many of a tile's cells live.
#[inline(always)]
pub fn count_cells(rows: &Rows) -> u64 {
    rows.iter().map(|row| u64::from(row.count_ones())).sum()
}

/// The positions of a word's set bits, ascending.
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// A word with the bits `from..to` set; both ends are clamped to the word.
pub(crate) fn bit_span(from: i64, to: i64) -> u64 {
    let below = |end: i64| if end >= TILE { u64::MAX } else { (1 << end.max(0)) - 1 };
    below(to) & !below(from)
}

/// A tile's place, counted in tiles. Keys sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileKey {
    pub y: i64,
    pub x: i64,
}

impl TileKey {
    /// The tile that holds this cell.
    pub fn of(x: i64, y: i64) -> Self {
        Self { x: x.div_euclid(TILE), y: y.div_euclid(TILE) }
    }

    pub fn rect(self) -> Rect {
        Rect::new(self.x * TILE, self.y * TILE, TILE, TILE)
    }
}

/// A rectangle of cells. It is empty when a side is not positive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    pub x: i64,
    pub y: i64,
    pub w: i64,
    pub h: i64,
}

impl Rect {
    pub fn new(x: i64, y: i64, w: i64, h: i64) -> Self {
        Self { x, y, w, h }
    }

    /// The first column past the rectangle.
    pub fn right(self) -> i64 {
        self.x.saturating_add(self.w)
    }

    /// The first row past the rectangle.
    pub fn bottom(self) -> i64 {
        self.y.saturating_add(self.h)
    }

    pub fn is_empty(self) -> bool {
        self.w <= 0 || self.h <= 0
    }

    pub fn contains(self, x: i64, y: i64) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    pub fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let w = self.right().min(other.right()).saturating_sub(x).max(0);
        let h = self.bottom().min(other.bottom()).saturating_sub(y).max(0);
        Self { x, y, w, h }
    }

    /// The tiles that the rectangle touches, as a rectangle counted in tiles.
    pub fn in_tiles(self) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        let (first, last) = (TileKey::of(self.x, self.y), TileKey::of(self.right() - 1, self.bottom() - 1));
        Self::new(first.x, first.y, last.x - first.x + 1, last.y - first.y + 1)
    }

    /// The tiles that the rectangle touches, in reading order.
    pub fn tile_keys(self) -> impl Iterator<Item = TileKey> {
        let tiles = self.in_tiles();
        (tiles.y..tiles.bottom()).flat_map(move |y| (tiles.x..tiles.right()).map(move |x| TileKey { x, y }))
    }

    /// The part of one tile that the rectangle covers.
    pub(crate) fn mask(self, key: TileKey) -> Rows {
        let tile = key.rect();
        let part = self.intersection(tile);
        let mut rows = EMPTY_ROWS;
        if !part.is_empty() {
            let columns = bit_span(part.x - tile.x, part.right() - tile.x);
            rows[(part.y - tile.y) as usize..(part.bottom() - tile.y) as usize].fill(columns);
        }
        rows
    }
}

/// What lies past a board's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edges {
    /// Cells that are always dead.
    Wall,
    /// The opposite edge: the board is a torus.
    Wrap,
}

/// A board's size and edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    width: u32,
    height: u32,
    edges: Edges,
}

/// A board size outside the supported range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a board cannot be {width}x{height}: each side must be from 1 to {}", Shape::MAX_SIDE)]
pub struct ShapeError {
    width: u32,
    height: u32,
}

impl Shape {
    pub const MAX_SIDE: u32 = 65_536;

    pub fn new(width: u32, height: u32, edges: Edges) -> Result<Self, ShapeError> {
        let fits = |side| (1..=Self::MAX_SIDE).contains(&side);
        if fits(width) && fits(height) {
            Ok(Self { width, height, edges })
        } else {
            Err(ShapeError { width, height })
        }
    }

    pub fn width(self) -> u32 {
        self.width
    }

    pub fn height(self) -> u32 {
        self.height
    }

    pub fn edges(self) -> Edges {
        self.edges
    }

    pub fn rect(self) -> Rect {
        Rect::new(0, 0, self.width.into(), self.height.into())
    }

    /// The cell that pattern files call (0,0).
    pub fn centre(self) -> (i64, i64) {
        (i64::from(self.width / 2), i64::from(self.height / 2))
    }

    /// The board cell that these coordinates mean: wrapped, or `None` behind a wall.
    pub fn locate(self, x: i64, y: i64) -> Option<(i64, i64)> {
        let board = self.rect();
        match self.edges {
            Edges::Wrap => Some((x.rem_euclid(board.w), y.rem_euclid(board.h))),
            Edges::Wall => board.contains(x, y).then_some((x, y)),
        }
    }
}
