//! Gosper's recursion: a square's future is put together from the futures of thirteen squares of half its side.

use super::node::{EMPTY, GrowingNodes, Id, Nodes, Quad, Root, TILE_LEVEL, join_leaves, window};
use super::store::{Store, UNKNOWN};
use crate::kernel::Program;
use crate::{Kernel, Rule};

/// What a future costs, in units of one tile's generation.
const WORK_PER_TILE: u64 = 12;
const WORK_PER_BRANCH: u64 = 8;

/// It can stop anywhere. The futures that it has found are kept, so going on costs only the way back down.
pub(super) struct HashLife {
    pub store: Store,
    pub kernel: Kernel,
    program: Program,
    /// The near futures are of 2 to this power generations.
    exponent: usize,
    /// Whether they start at an odd generation of a rule that alternates. Only a single generation may.
    starts_odd: bool,
    pub work: u64,
    work_limit: u64,
    /// The nodes that were in hand when it last stopped. With them and their futures, no progress is lost.
    pub unfinished: Vec<Root>,
}

impl HashLife {
    pub(super) fn new(rule: Rule) -> Self {
        let (store, kernel, program) = (Store::new(), Kernel::fastest(), Program::new(rule));
        Self {
            store,
            kernel,
            program,
            exponent: 0,
            starts_odd: false,
            work: 0,
            work_limit: 0,
            unfinished: Vec::new(),
        }
    }

    pub(super) fn rule(&self) -> Rule {
        self.program.rule
    }

    pub(super) fn set_generation(&mut self, generation: u64) {
        self.program.rule = self.program.rule.at(generation);
    }

    /// That of the latest stride.
    pub(super) fn exponent(&self) -> usize {
        self.exponent
    }

    /// The cells after 2^`exponent` generations, unless that takes more than about `work`.
    pub(super) fn advance(&mut self, mut root: Root, exponent: usize, work: u64) -> Option<Root> {
        let stride = (exponent, self.rule().is_odd());
        if stride != (self.exponent, self.starts_odd) {
            (self.exponent, self.starts_odd) = stride;
            for level in &mut self.store.levels {
                level.near_futures = Vec::new();
            }
        }
        // Life lies in the middle quarter of the side, and cannot cross the eighth round that.
        while root.level <= exponent {
            root = self.store.widened(root);
        }
        for _ in 0..2 {
            root = self.store.widened(root);
        }
        self.work_limit = self.work.saturating_add(work);
        self.unfinished.clear();
        let id = self.future(root.level, root.id)?;
        self.program.advance(1 << exponent);
        Some(self.store.trimmed(Root { level: root.level - 1, id }))
    }

    fn is_full_speed(&self, level: usize) -> bool {
        level <= self.exponent + 2
    }

    #[inline(always)]
    fn future(&mut self, level: usize, id: Id) -> Option<Id> {
        let nodes = &self.store.levels[level];
        let known = match self.is_full_speed(level) {
            true => nodes.table.entries[id as usize].1,
            false if id == EMPTY => EMPTY,
            false => nodes.near_futures.get(id as usize).copied().unwrap_or(UNKNOWN),
        };
        if known != UNKNOWN { Some(known) } else { self.work_out(level, id) }
    }

    fn work_out(&mut self, level: usize, id: Id) -> Option<Id> {
        // Only finished futures count as work, so the way back down never uses up a turn.
        if self.work >= self.work_limit {
            return None;
        }
        let quad = self.store.quad(level, id);
        let future = if level == TILE_LEVEL { self.step_tile(quad) } else { self.step_branch(level, quad)? };
        let is_full_speed = self.is_full_speed(level);
        let nodes = &mut self.store.levels[level];
        if is_full_speed {
            nodes.table.entries[id as usize].1 = future;
        } else {
            if nodes.near_futures.len() <= id as usize {
                nodes.near_futures.resize(nodes.table.entries.len(), UNKNOWN);
            }
            nodes.near_futures[id as usize] = future;
        }
        Some(future)
    }

    #[inline(never)]
    fn step_tile(&mut self, [nw, ne, sw, se]: Quad) -> Id {
        self.work += WORK_PER_TILE * self.program.work_per_tile() as u64;
        let store = &self.store;
        let rows = join_leaves([store.leaf(nw), store.leaf(ne), store.leaf(sw), store.leaf(se)]);
        let leaf = self.kernel.leap(&self.program, &rows, 1 << self.exponent.min(TILE_LEVEL - 2));
        self.store.add_leaf(&leaf)
    }

    #[inline(always)]
    fn step_branch(&mut self, level: usize, [nw, ne, sw, se]: Quad) -> Option<Id> {
        let below = level - 1;
        let grid = self.store.grandchildren(below, [nw, ne, sw, se]);
        let between = [
            window(&grid, 1, 0),
            window(&grid, 0, 1),
            window(&grid, 1, 1),
            window(&grid, 2, 1),
            window(&grid, 1, 2),
        ];
        let [north, west, middle, east, south] = self.find_all(below, &between);
        let nine = [nw, north, ne, west, middle, east, sw, south, se];
        let [a, b, c, d, e, f, g, h, i] = self.futures(below, nine, &[])?;
        let grid = [[a, b, c], [d, e, f], [g, h, i]];
        let four = [window(&grid, 0, 0), window(&grid, 1, 0), window(&grid, 0, 1), window(&grid, 1, 1)];
        let quarters = if self.is_full_speed(level) {
            let four = self.find_all(below, &four);
            self.futures(below, four, &nine)?
        } else {
            four.map(|quad| self.middle_of(below, quad))
        };
        self.work += WORK_PER_BRANCH;
        Some(self.store.levels[below].table.find(&quarters, UNKNOWN))
    }

    #[inline(always)]
    fn find_all<const N: usize>(&mut self, level: usize, quads: &[Quad; N]) -> [Id; N] {
        self.store.levels[level].table.find_all(quads, UNKNOWN)
    }

    /// `earlier` are the nodes whose futures these were made of.
    #[inline(always)]
    fn futures<const N: usize>(&mut self, level: usize, ids: [Id; N], earlier: &[Id]) -> Option<[Id; N]> {
        let mut futures = [EMPTY; N];
        for index in 0..N {
            let Some(future) = self.future(level, ids[index]) else {
                self.unfinished.extend(ids.iter().chain(earlier).map(|id| Root { level, id: *id }));
                return None;
            };
            futures[index] = future;
        }
        Some(futures)
    }

    /// The middle quarter of the node of this level that a quad would make.
    fn middle_of(&mut self, level: usize, quad: Quad) -> Id {
        if level == TILE_LEVEL {
            let rows = join_leaves(quad.map(|id| self.store.leaf(id)));
            return self.store.add_leaf(&self.kernel.leap(&self.program, &rows, 0));
        }
        let middle = window(&self.store.grandchildren(level - 1, quad), 1, 1);
        self.store.levels[level - 1].table.find(&middle, UNKNOWN)
    }
}
