//! A tree's own nodes, each with how much life it holds. Nothing here looks a node up, so adding one is quick.

use rustc_hash::FxHashMap;

use super::node::{
    EMPTY, GrowingNodes, Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Nodes, Quad, Root, Square, TILE_LEVEL,
};
use crate::Rows;

#[derive(Clone, Copy, Default)]
pub(super) struct Branch {
    pub quad: Quad,
    pub population: u128,
    /// How many of its tiles hold life, saturating.
    pub tiles: u64,
}

/// Only entry 0 of each level is blank.
#[derive(Clone)]
pub(super) struct CountedNodes {
    pub leaves: Vec<(Leaf, u32)>,
    /// By level. Those below a tile's are unused.
    pub levels: Vec<Vec<Branch>>,
}

impl Nodes for CountedNodes {
    fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves[id as usize].0
    }

    fn quad(&self, level: usize, id: Id) -> Quad {
        self.levels[level][id as usize].quad
    }
}

impl CountedNodes {
    pub(super) fn up_to(level: usize) -> Self {
        Self { leaves: vec![([0; LEAF_SIDE], 0)], levels: vec![vec![Branch::default()]; level + 1] }
    }

    /// Those that a root is made of, and its id among them.
    pub(super) fn copy_of(source: &impl Nodes, root: Root) -> (Self, Id) {
        let mut nodes = Self::up_to(root.level);
        let id = nodes.copy(source, root, &mut vec![FxHashMap::default(); root.level + 1]);
        nodes.leaves.shrink_to_fit();
        nodes.levels.iter_mut().for_each(Vec::shrink_to_fit);
        (nodes, id)
    }

    fn copy(
        &mut self,
        source: &impl Nodes,
        Root { level, id }: Root,
        copies: &mut [FxHashMap<Id, Id>],
    ) -> Id {
        if id == EMPTY {
            return EMPTY;
        } else if let Some(copy) = copies[level].get(&id) {
            return *copy;
        }
        let copy = if level == LEAF_LEVEL {
            self.add_leaf(source.leaf(id))
        } else {
            let quad =
                source.quad(level, id).map(|id| self.copy(source, Root { level: level - 1, id }, copies));
            self.add_branch(level, quad)
        };
        copies[level].insert(id, copy);
        copy
    }

    pub(super) fn count(&self) -> usize {
        self.leaves.len() + self.levels.iter().map(Vec::len).sum::<usize>()
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.leaves[..]) + self.levels.iter().map(|level| size_of_val(&level[..])).sum::<usize>()
    }

    pub(super) fn population(&self, level: usize, id: Id) -> u128 {
        match level {
            LEAF_LEVEL => self.leaves[id as usize].1.into(),
            _ => self.levels[level][id as usize].population,
        }
    }

    /// A copy of a node, with other rows in the tile that has this cell.
    pub(super) fn with_tile(&mut self, square: Square, id: Id, (x, y): (i64, i64), rows: &Rows) -> Id {
        if square.level == TILE_LEVEL {
            return self.add_tile(rows);
        }
        let (mut quad, index) = (self.quad(square.level, id), square.index_of(x, y));
        quad[index] = self.with_tile(square.quarter(index), quad[index], (x, y), rows);
        self.add_branch(square.level, quad)
    }
}

impl GrowingNodes for CountedNodes {
    fn add_leaf(&mut self, leaf: &Leaf) -> Id {
        let population = leaf.iter().map(|row| row.count_ones()).sum();
        if population == 0 {
            return EMPTY;
        }
        self.leaves.push((*leaf, population));
        self.leaves.len() as Id - 1
    }

    fn add_branch(&mut self, level: usize, quad: Quad) -> Id {
        if self.levels.len() <= level {
            self.levels.resize(level + 1, vec![Branch::default()]);
        }
        if quad == [EMPTY; 4] {
            return EMPTY;
        }
        let population = quad.iter().map(|id| self.population(level - 1, *id)).sum();
        let add_tiles = |sum: u64, id: &Id| sum.saturating_add(self.levels[level - 1][*id as usize].tiles);
        let tiles = if level == TILE_LEVEL { 1 } else { quad.iter().fold(0, add_tiles) };
        self.levels[level].push(Branch { quad, population, tiles });
        self.levels[level].len() as Id - 1
    }
}
