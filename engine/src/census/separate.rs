//! Splitting a periodic cluster into the parts that would each do the same alone.
//!
//! Every cell starts as a part of its own, joined to those that it touches. The cluster is then run, and parts
//! are joined wherever a cell's fate differs from what they would bring about separately.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bitmap::{Bitmap, Point};
use super::catalogue::Cycle;
use crate::Rule;

/// Live cells, each with the number of a part that it belongs to.
type Labelled = FxHashMap<Point, usize>;

pub(super) fn parts(
    bitmap: &Bitmap,
    cycle: Cycle,
    rule: Rule,
    cancelled: &dyn Fn() -> bool,
) -> Option<Vec<Vec<Point>>> {
    let start: Labelled = bitmap.points_at((0, 0)).zip(0..).collect();
    let mut parts = Partition { parents: (0..start.len()).collect(), count: start.len() };
    for (cell, part) in &start {
        square_around(*cell).filter_map(|near| start.get(&near)).for_each(|other| parts.join(*part, *other));
    }
    // Two parts that were each harmless to a third may not be so once joined, so it takes a clean run.
    let mut count_before = usize::MAX;
    while parts.count > 1 && parts.count < count_before {
        count_before = parts.count;
        let mut cells = start.clone();
        for _ in 0..cycle.period {
            if cancelled() {
                return None;
            }
            cells = step(&cells, &mut parts, rule);
        }
        // A spark that dies by itself belongs to whatever makes it again.
        for ((x, y), part) in cells {
            parts.join(part, *start.get(&(x - cycle.shift.0, y - cycle.shift.1)).unwrap_or(&part));
        }
    }
    let mut grouped = BTreeMap::<usize, Vec<Point>>::new();
    start.into_iter().for_each(|(cell, part)| grouped.entry(parts.root(part)).or_default().push(cell));
    Some(grouped.into_values().collect())
}

fn square_around((x, y): Point) -> impl Iterator<Item = Point> {
    (y - 1..=y + 1).flat_map(move |y| (x - 1..=x + 1).map(move |x| (x, y)))
}

fn step(cells: &Labelled, parts: &mut Partition, rule: Rule) -> Labelled {
    let mut candidates: Vec<Point> = cells.keys().copied().flat_map(square_around).collect();
    candidates.sort_unstable();
    candidates.dedup();
    let mut next = Labelled::default();
    let mut around = Vec::new();
    for cell in candidates {
        around.clear();
        around.extend(square_around(cell).filter_map(|near| cells.get(&near)).map(|part| parts.root(*part)));
        around.sort_unstable();
        let own = cells.get(&cell).map(|part| parts.root(*part));
        let lives = |alive: bool, square: &[usize]| rule.next(alive, square.len() as u32 - u32::from(alive));
        let mut makers = around.chunk_by(usize::eq).filter(|part| lives(own == Some(part[0]), part));
        let (maker, rival) = (makers.next().map(|part| part[0]), makers.next());
        let alive = lives(own.is_some(), &around);
        if maker.is_some() != alive || rival.is_some() {
            around.iter().for_each(|part| parts.join(around[0], *part));
        }
        if alive {
            next.insert(cell, maker.unwrap_or(around[0]));
        }
    }
    next
}

/// Disjoint sets of numbers.
struct Partition {
    parents: Vec<usize>,
    count: usize,
}

impl Partition {
    fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    fn join(&mut self, first: usize, second: usize) {
        let (first, second) = (self.root(first), self.root(second));
        self.count -= usize::from(first != second);
        self.parents[first.max(second)] = first.min(second);
    }
}
