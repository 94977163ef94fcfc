//! Nodes that are shared between all the squares that are alike, with what HashLife has worked out about them.

use super::node::{EMPTY, GrowingNodes, Id, Leaf, MIN_ROOT_LEVEL, Nodes, Quad, Root, window};
use super::table::Table;

/// A future that has not been worked out.
pub(super) const UNKNOWN: Id = Id::MAX;

/// The branches of one level. A branch's future is its middle quarter, a node of the level below, some time later.
pub(super) struct Level {
    /// With each one's future after a quarter of its side in generations, which is as far as it can be known.
    pub table: Table<Quad, Id>,
    /// Futures after the present stride, where that is shorter. It may end before the table does.
    pub near_futures: Vec<Id>,
}

pub(crate) struct Store {
    pub(super) leaves: Table<Leaf, ()>,
    /// By level. Those below a tile's are unused.
    pub(super) levels: Vec<Level>,
}

impl Nodes for Store {
    #[inline(always)]
    fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves.entries[id as usize].0
    }

    #[inline(always)]
    fn quad(&self, level: usize, id: Id) -> Quad {
        self.levels[level].table.entries[id as usize].0
    }
}

impl GrowingNodes for Store {
    fn add_leaf(&mut self, leaf: &Leaf) -> Id {
        self.leaves.find(leaf, ())
    }

    fn add_branch(&mut self, level: usize, quad: Quad) -> Id {
        self.reach(level);
        self.levels[level].table.find(&quad, UNKNOWN)
    }
}

impl Store {
    pub(crate) fn new() -> Self {
        let mut store = Self { leaves: Table::new(()), levels: Vec::new() };
        store.reach(MIN_ROOT_LEVEL);
        store
    }

    fn reach(&mut self, level: usize) {
        while self.levels.len() <= level {
            self.levels.push(Level { table: Table::new(EMPTY), near_futures: Vec::new() });
        }
    }

    pub(crate) fn memory(&self) -> usize {
        let of_level = |level: &Level| level.table.memory() + size_of_val(&level.near_futures[..]);
        self.leaves.memory() + self.levels.iter().map(of_level).sum::<usize>()
    }

    /// The square of half the side that starts so many quarters across and down, if it holds all of the life.
    pub(crate) fn narrowed(&mut self, Root { level, id }: Root, (x, y): (usize, usize)) -> Option<Root> {
        if level <= MIN_ROOT_LEVEL {
            return None;
        }
        let grid = self.grandchildren(level - 1, self.quad(level, id));
        let (inner, count) =
            (window(&grid, x, y), |ids: &[Id]| ids.iter().filter(|id| **id != EMPTY).count());
        (count(&inner) == count(grid.as_flattened()))
            .then(|| Root { level: level - 1, id: self.add_branch(level - 1, inner) })
    }

    /// The smallest root that holds the same cells in the same place.
    pub(crate) fn trimmed(&mut self, mut root: Root) -> Root {
        while let Some(smaller) = self.narrowed(root, (1, 1)) {
            root = smaller;
        }
        root
    }
}
