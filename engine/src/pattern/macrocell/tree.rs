//! A quadtree that can be measured without being expanded.

use rustc_hash::FxHashSet;

use super::{LEAF, QUADRANTS, TILE_LEVEL};
use crate::geometry::EMPTY_ROWS;
use crate::{Cells, Rows, TileKey};

/// The coordinates of a larger root would not fit in 128 bits.
pub(super) const MAX_LEVEL: u8 = 126;

/// More than the longest file has room for, unless it repeats tiny leaves just to take up memory.
pub(super) const MAX_NODES: usize = 8_000_000;

#[derive(Clone, Copy, Default)]
struct Node {
    level: u8,
    is_used: bool,
    /// How many tiles' worth of it hold life, saturating.
    tiles: u32,
    children: [u32; 4],
    /// Up to the level of a leaf: its cells, a byte per row.
    bits: u64,
}

/// Nodes by their number in the file. Number 0 is empty space, and the last is the root.
pub(super) struct Tree(Vec<Node>);

impl Tree {
    pub fn new() -> Self {
        Self(vec![Node { is_used: true, ..Node::default() }])
    }

    pub fn is_full(&self) -> bool {
        self.0.len() > MAX_NODES
    }

    pub fn level_of(&self, number: u64) -> Option<u8> {
        Some(self.0.get(usize::try_from(number).ok()?)?.level)
    }

    /// Notes that a node has a parent, and gives its cells if it is no larger than a leaf.
    pub fn use_as_child(&mut self, number: u32) -> u64 {
        self.0[number as usize].is_used = true;
        self.0[number as usize].bits
    }

    pub fn add_square(&mut self, level: u8, bits: u64) {
        self.0.push(Node { level, tiles: (bits != 0).into(), bits, ..Node::default() });
    }

    pub fn add_branch(&mut self, level: u8, children: [u32; 4]) {
        let sum = children.iter().fold(0u32, |sum, child| sum.saturating_add(self.node(*child).tiles));
        let tiles = if level <= TILE_LEVEL { sum.min(1) } else { sum };
        self.0.push(Node { level, tiles, children, ..Node::default() });
    }

    fn node(&self, number: u32) -> &Node {
        &self.0[number as usize]
    }

    fn root(&self) -> u32 {
        self.0.len() as u32 - 1
    }

    pub fn has_loose_nodes(&self) -> bool {
        self.0[..self.root() as usize].iter().any(|node| !node.is_used && node.tiles > 0)
    }

    pub fn tile_count(&self) -> u64 {
        self.node(self.root()).tiles.into()
    }

    fn corner(&self) -> (i128, i128) {
        let half = (1 << self.node(self.root()).level) / 2;
        (-half, 1 - half)
    }

    /// Left, top, right and bottom of the live cells, the last two exclusive.
    pub fn edges(&self) -> Option<[i128; 4]> {
        let (x, y) = self.corner();
        let edge = |vertical, last| self.outermost(vertical, last);
        (self.tile_count() > 0).then(|| {
            [
                x + edge(false, false),
                y + edge(true, false),
                x + edge(false, true) + 1,
                y + edge(true, true) + 1,
            ]
        })
    }

    /// The first or last live column or row, found by following only the distinct nodes along that edge.
    fn outermost(&self, vertical: bool, last: bool) -> i128 {
        let mut nodes = FxHashSet::from_iter([self.root()]);
        let mut offset = 0;
        for level in (LEAF..self.node(self.root()).level).rev() {
            let live_children = |half: usize| -> FxHashSet<u32> {
                let children =
                    nodes.iter().flat_map(|node| self.node(*node).children.into_iter().zip(QUADRANTS));
                let in_half = children.filter(|(_, (x, y))| half == if vertical { *y } else { *x });
                in_half.map(|(child, _)| child).filter(|child| self.node(*child).tiles > 0).collect()
            };
            let outer = live_children(last.into());
            let is_far_half = last != outer.is_empty();
            nodes = if outer.is_empty() { live_children(is_far_half.into()) } else { outer };
            offset += i128::from(is_far_half) << level;
        }
        let bits = nodes.iter().fold(0, |bits, node| bits | self.node(*node).bits);
        let mut lines = (0..8).filter(|line| {
            bits & if vertical { 0xff << (line * 8) } else { 0x0101_0101_0101_0101 << line } != 0
        });
        offset + if last { lines.next_back() } else { lines.next() }.unwrap_or(0)
    }

    /// The live cells, counted from `origin`.
    pub fn cells(&self, origin: (i128, i128)) -> Cells {
        let mut cells = Cells::new();
        let (x, y) = self.corner();
        self.expand(self.node(self.root()), x - origin.0, y - origin.1, &mut cells);
        cells
    }

    fn expand(&self, node: &Node, x: i128, y: i128, cells: &mut Cells) {
        if node.tiles == 0 {
            return;
        }
        if node.level > TILE_LEVEL {
            let half = 1 << (node.level - 1);
            for (child, (column, row)) in node.children.into_iter().zip(QUADRANTS) {
                self.expand(self.node(child), x + column as i128 * half, y + row as i128 * half, cells);
            }
            return;
        }
        let mut rows = EMPTY_ROWS;
        self.draw(node, 0, 0, &mut rows);
        let (x, y) = (x as i64, y as i64);
        if (x & 63, y & 63) == (0, 1) {
            // The usual case, in two lookups instead of 64.
            cells.insert_word(x, y + 63, std::mem::take(&mut rows[63]));
            rows.rotate_right(1);
            cells.insert_tile(TileKey::of(x, y), &rows);
        } else {
            (y..).zip(rows).for_each(|(y, row)| cells.insert_word(x, y, row));
        }
    }

    fn draw(&self, node: &Node, x: usize, y: usize, rows: &mut Rows) {
        if node.level > LEAF {
            let half = 1 << (node.level - 1);
            for (child, (column, row)) in node.children.into_iter().zip(QUADRANTS) {
                self.draw(self.node(child), x + column * half, y + row * half, rows);
            }
        } else {
            rows[y..]
                .iter_mut()
                .zip(node.bits.to_le_bytes())
                .for_each(|(row, byte)| *row |= u64::from(byte) << x);
        }
    }
}
