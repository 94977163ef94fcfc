//! Splitting a periodic cluster into the parts that would each do the same alone.
//!
//! Every cell starts as a part of its own, joined to those that it touches. The cluster is then run, and parts
//! are joined wherever a cell's fate differs from what they would bring about separately.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bitmap::{Bitmap, Live, Point};
use super::catalogue::Cycle;
use crate::Rule;
use crate::rule::{Block, CENTRE, OFFSETS};

/// Live cells, each with the number of a part that it belongs to, and its state.
type Labelled = FxHashMap<Point, (usize, u8)>;

pub(super) fn parts(
    bitmap: &Bitmap,
    cycle: Cycle,
    rule: Rule,
    cancelled: &dyn Fn() -> bool,
) -> Option<Vec<Vec<Live>>> {
    let start: Labelled =
        bitmap.cells_at((0, 0)).zip(0..).map(|((cell, state), part)| (cell, (part, state))).collect();
    let mut parts = Partition { parents: (0..start.len()).collect(), count: start.len() };
    for (cell, (part, _)) in &start {
        for (other, _) in neighbourhood(*cell, rule).filter_map(|(_, near)| start.get(&near)) {
            parts.join(*part, *other);
        }
    }
    // Two parts that were each harmless to a third may not be so once joined, so it takes a clean run.
    let mut count_before = usize::MAX;
    while parts.count > 1 && parts.count < count_before {
        count_before = parts.count;
        let mut cells = start.clone();
        for generation in 0..cycle.period {
            if cancelled() {
                return None;
            }
            cells = step(&cells, &mut parts, rule.after(generation));
        }
        // A spark that dies by itself belongs to whatever makes it again.
        for ((x, y), (part, _)) in cells {
            parts.join(
                part,
                start.get(&(x - cycle.shift.0, y - cycle.shift.1)).map_or(part, |(part, _)| *part),
            );
        }
    }
    let mut grouped = BTreeMap::<usize, Vec<Live>>::new();
    for (cell, (part, state)) in start {
        grouped.entry(parts.root(part)).or_default().push((cell, state));
    }
    Some(grouped.into_values().collect())
}

/// A cell and its neighbours, each with its bit of a block.
fn neighbourhood((x, y): Point, rule: Rule) -> impl Iterator<Item = (Block, Point)> {
    let (mask, places) = (rule.neighbourhood().mask() | CENTRE, (0..).zip(OFFSETS));
    places.map(move |(bit, (dx, dy))| (1 << bit, (x + dx, y + dy))).filter(move |(bit, _)| bit & mask != 0)
}

fn step(cells: &Labelled, parts: &mut Partition, rule: Rule) -> Labelled {
    let mut candidates: Vec<Point> =
        cells.keys().flat_map(|cell| neighbourhood(*cell, rule)).map(|(_, near)| near).collect();
    candidates.sort_unstable();
    candidates.dedup();
    let (mut next, mut around) = (Labelled::default(), Vec::new());
    for cell in candidates {
        around.clear();
        let live = neighbourhood(cell, rule).filter_map(|(bit, near)| Some((bit, *cells.get(&near)?)));
        around.extend(live.map(|(bit, (part, state))| (parts.root(part), bit, state)));
        around.sort_unstable();
        let fate = |cells: &[(usize, Block, u8)]| {
            let own = cells.iter().find(|(_, bit, _)| *bit == CENTRE).map_or(0, |(_, _, state)| *state);
            rule.state_after(
                own,
                cells.iter().filter(|(_, _, state)| *state == 1).map(|(_, bit, _)| bit).sum(),
            )
        };
        let alone = around.chunk_by(|one, other| one.0 == other.0).map(|part| (part[0].0, fate(part)));
        let mut makers = alone.filter(|(_, state)| *state != 0);
        let (maker, rival, state) = (makers.next(), makers.next(), fate(&around));
        if maker.map_or(0, |(_, state)| state) != state || rival.is_some() {
            for (part, ..) in &around {
                parts.join(around[0].0, *part);
            }
        }
        if state != 0 {
            next.insert(cell, (maker.map_or(around[0].0, |(part, _)| part), state));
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
