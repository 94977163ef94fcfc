//! What a quadtree is made of. A node of level `n` is a square of side 2^n, and a root is centred on the origin.

use crate::geometry::EMPTY_ROWS;
use crate::{Rect, Rows};

/// A node's number among those of its level.
pub(crate) type Id = u32;

/// Empty space, at any level.
pub(crate) const EMPTY: Id = 0;

/// A branch's children: north-west, north-east, south-west, south-east.
pub(crate) type Quad = [Id; 4];

/// A word per row, as in a tile.
pub(crate) type Leaf = [u32; LEAF_SIDE];

pub(crate) const LEAF_SIDE: usize = 32;
pub(crate) const LEAF_LEVEL: usize = 5;

/// The lowest branches are tiles.
pub(crate) const TILE_LEVEL: usize = 6;

/// The lowest root, whose quarters lie on the grid of tiles.
pub(crate) const MIN_ROOT_LEVEL: usize = 7;

/// The highest root, which reaches 2^52 from the origin.
pub(crate) const MAX_ROOT_LEVEL: usize = 53;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Root {
    pub level: usize,
    pub id: Id,
}

/// A node's place.
#[derive(Clone, Copy)]
pub(super) struct Square {
    pub level: usize,
    pub x: i64,
    pub y: i64,
}

impl Square {
    pub(super) fn of_root(level: usize) -> Self {
        Self { level, x: -1 << (level - 1), y: -1 << (level - 1) }
    }

    pub(super) fn rect(self) -> Rect {
        Rect::new(self.x, self.y, 1 << self.level, 1 << self.level)
    }

    pub(super) fn quarter(self, index: usize) -> Self {
        let level = self.level - 1;
        Self { level, x: self.x + ((index as i64 & 1) << level), y: self.y + ((index as i64 >> 1) << level) }
    }

    /// Which quarter holds a cell of it.
    pub(super) fn index_of(self, x: i64, y: i64) -> usize {
        let half = self.level - 1;
        ((y - self.y) >> half << 1 | (x - self.x) >> half) as usize
    }

    /// The part of it that `area` covers, counted from its corner.
    pub(super) fn clip(self, area: Rect) -> Rect {
        self.rect().intersection(area).moved(-self.x, -self.y)
    }
}

/// Nodes that can be read.
pub(crate) trait Nodes {
    fn leaf(&self, id: Id) -> &Leaf;
    fn quad(&self, level: usize, id: Id) -> Quad;

    fn rows(&self, tile: Id) -> Rows {
        join_leaves(self.quad(TILE_LEVEL, tile).map(|id| self.leaf(id)))
    }

    /// The children of a quad's nodes, which are of this level, row by row.
    #[inline(always)]
    fn grandchildren(&self, level: usize, [nw, ne, sw, se]: Quad) -> [[Id; 4]; 4] {
        let (nw, ne) = (self.quad(level, nw), self.quad(level, ne));
        let (sw, se) = (self.quad(level, sw), self.quad(level, se));
        [
            [nw[0], nw[1], ne[0], ne[1]],
            [nw[2], nw[3], ne[2], ne[3]],
            [sw[0], sw[1], se[0], se[1]],
            [sw[2], sw[3], se[2], se[3]],
        ]
    }
}

/// Nodes that can be added to.
pub(crate) trait GrowingNodes: Nodes {
    fn add_leaf(&mut self, leaf: &Leaf) -> Id;
    fn add_branch(&mut self, level: usize, quad: Quad) -> Id;

    fn add_tile(&mut self, rows: &Rows) -> Id {
        let quad = [0, 1, 2, 3]
            .map(|index| self.add_leaf(&leaf_at(rows, index % 2 * LEAF_SIDE, index / 2 * LEAF_SIDE)));
        self.add_branch(TILE_LEVEL, quad)
    }

    /// The same cells, in a root of twice the side.
    fn widened(&mut self, Root { level, id }: Root) -> Root {
        let quad = self.quad(level, id);
        let quarters = [0, 1, 2, 3].map(|index| {
            let mut quarter = [EMPTY; 4];
            quarter[3 - index] = quad[index];
            self.add_branch(level, quarter)
        });
        Root { level: level + 1, id: self.add_branch(level + 1, quarters) }
    }
}

/// The two by two nodes of a grid that start at this column and row.
#[inline(always)]
pub(super) fn window<const N: usize>(grid: &[[Id; N]; N], x: usize, y: usize) -> Quad {
    [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]]
}

#[inline(always)]
pub(crate) fn join_leaves([nw, ne, sw, se]: [&Leaf; 4]) -> Rows {
    let mut rows = EMPTY_ROWS;
    for y in 0..LEAF_SIDE {
        rows[y] = u64::from(nw[y]) | u64::from(ne[y]) << LEAF_SIDE;
        rows[y + LEAF_SIDE] = u64::from(sw[y]) | u64::from(se[y]) << LEAF_SIDE;
    }
    rows
}

/// The leaf whose corner is at this cell of a tile.
pub(super) fn leaf_at(rows: &Rows, x: usize, y: usize) -> Leaf {
    std::array::from_fn(|row| (rows[y + row] >> x) as u32)
}
