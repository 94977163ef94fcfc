//! Splitting cells into the groups that share neighbours.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::bitmap::Point;
use super::{MAX_CELLS, MAX_SIDE};
use crate::{Cells, Edges, Rect, Rows, Shape, TileKey};

/// An island with more cells is soup, not an object.
pub(super) const MAX_POPULATION: usize = 20_000;

/// Cells this far apart share a neighbour.
const REACH: i64 = 2;

/// Each island's cells, with coordinates that carry on past a wrapping edge.
///
/// An island too large to be an object gives `None`, many times over, so that no step takes long.
pub(super) fn of(cells: &Cells, board: Option<Shape>) -> impl Iterator<Item = Option<Vec<Point>>> {
    let mut left =
        Unvisited { cells, tiles: FxHashMap::default(), torus: board.filter(|it| it.edges() == Edges::Wrap) };
    let mut seeds = cells.iter();
    let mut frontier = VecDeque::new();
    let mut visited = 0;
    std::iter::from_fn(move || {
        if visited >= MAX_CELLS {
            return None;
        }
        let is_new = frontier.is_empty();
        if is_new {
            frontier.push_back(seeds.find(|(x, y)| left.take(*x, *y, 1) != 0)?);
        }
        let mut island = Vec::new();
        while island.len() <= MAX_POPULATION {
            // Soup is crossed breadth first, which holds only the rim of what was visited.
            let next = if is_new { frontier.pop_back() } else { frontier.pop_front() };
            let Some(cell) = next else { break };
            island.push(cell);
            left.take_around(cell, &mut frontier);
        }
        visited += island.len() as u64;
        let bounds = island.iter().map(|(x, y)| Rect::new(*x, *y, 1, 1)).reduce(Rect::union)?;
        Some((is_new && frontier.is_empty() && bounds.w.max(bounds.h) <= MAX_SIDE).then_some(island))
    })
}

struct Unvisited<'a> {
    cells: &'a Cells,
    /// Copied from `cells` when first touched.
    tiles: FxHashMap<TileKey, Option<Box<Rows>>>,
    torus: Option<Shape>,
}

impl Unvisited<'_> {
    /// Removes and returns those of `bits` that live, counted from `x`. They must lie in one tile.
    fn take(&mut self, x: i64, y: i64, bits: u64) -> u64 {
        let key = TileKey::of(x, y);
        let tile = self.tiles.entry(key).or_insert_with(|| self.cells.tile(key).map(|rows| Box::new(*rows)));
        let Some(rows) = tile else { return 0 };
        let row = &mut rows[(y & 63) as usize];
        let taken = *row >> (x & 63) & bits;
        *row ^= taken << (x & 63);
        taken
    }

    fn take_around(&mut self, (x, y): Point, found: &mut VecDeque<Point>) {
        let width = self.torus.map_or(i64::MAX, |torus| torus.width().into());
        for y in y - REACH..=y + REACH {
            let mut from = x - REACH;
            while from <= x + REACH {
                let (column, row) = self.torus.and_then(|torus| torus.locate(from, y)).unwrap_or((from, y));
                let length = (x + REACH + 1 - from).min(64 - (column & 63)).min(width.saturating_sub(column));
                let taken = self.take(column, row, (1 << length) - 1);
                found.extend(crate::geometry::set_bits(taken).map(|bit| (from + bit as i64, y)));
                from += length;
            }
        }
    }
}
