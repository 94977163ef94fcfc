//! A small circuit for a table that depends only on a block's [`features`].
//!
//! Blocks with the same features are one *case*, and there are 102. A wire is known by the cases in which it is 1. The
//! search splits the cases by one wire after another, until those that are left are all got right by a wire that exists.

use super::{Circuit, FIRST_GATE, Gate, Inputs, Wire, features};
use crate::Rng;
use crate::kernel::lanes::{Lanes, Portable};
use crate::rule::Table;

/// The best of so many greedy searches is kept.
const TRIES: u64 = 48;

/// A bit for each case.
type Cases = u128;

/// `None` if the table tells apart blocks that have the same features.
pub(super) fn circuit_for(table: &Table) -> Option<Circuit> {
    let (inputs, wanted, all) = cases_of(table)?;
    let attempt = |seed| {
        let wires = [&[0, Cases::MAX], &inputs[..]].concat();
        let mut search = Search { wires, gates: Vec::new(), wanted, rng: Rng::new(seed) };
        let result = search.wire_for(all);
        Circuit { inputs: Inputs::Features, gates: search.gates, result }
    };
    (0..TRIES).map(attempt).min_by_key(|circuit| circuit.gates.len())
}

/// The cases in which each feature holds, those in which the table gives life, and all of them.
fn cases_of(table: &Table) -> Option<([Cases; features::COUNT], Cases, Cases)> {
    let cells =
        std::array::from_fn(|bit| Portable::<8>::load(&Table::from_fn(|block| block >> bit & 1 == 1).0));
    let features = features::of(cells).map(|feature| {
        let mut blocks = Table([0; 8]);
        feature.store(&mut blocks.0);
        blocks
    });
    let mut cases: Vec<_> =
        (0..512).map(|block| (features.map(|it| it.get(block)), table.get(block))).collect();
    cases.sort_unstable();
    cases.dedup();
    if cases.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        return None;
    }
    let those = |holds: &dyn Fn(usize) -> bool| {
        (0..cases.len()).fold(0, |all, case| all | Cases::from(holds(case)) << case)
    };
    let inputs = std::array::from_fn(|feature| those(&|case| cases[case].0[feature]));
    Some((inputs, those(&|case| cases[case].1), those(&|_| true)))
}

struct Search {
    wires: Vec<Cases>,
    gates: Vec<Gate>,
    wanted: Cases,
    rng: Rng,
}

impl Search {
    /// A wire that is right in these cases, whatever it does in the others. Each gate splits its cases, so there are
    /// fewer gates than cases.
    fn wire_for(&mut self, cases: Cases) -> Wire {
        if let Some(wire) = self.existing(cases) {
            return wire;
        }
        let select = self.best_split(cases);
        let by = self.wires[usize::from(select)];
        let choices = [self.wire_for(cases & !by), self.wire_for(cases & by)];
        let [if_off, if_on] = choices.map(|wire| self.wires[usize::from(wire)]);
        self.wires.push(if_off & !by | if_on & by);
        self.gates.push(Gate { select, choices });
        FIRST_GATE + self.gates.len() as Wire - 1
    }

    fn existing(&self, cases: Cases) -> Option<Wire> {
        self.wires.iter().position(|wire| (wire ^ self.wanted) & cases == 0).map(|wire| wire as Wire)
    }

    /// The wire that leaves the least to be put right on its two sides. Chance decides between those that come close.
    fn best_split(&mut self, cases: Cases) -> Wire {
        let mut best = (f32::INFINITY, 0);
        for (wire, by) in (0..).zip(&self.wires).filter(|(_, by)| cases & **by != 0 && cases & !**by != 0) {
            let left = self.gates_left(cases & by) + self.gates_left(cases & !by);
            let score = left * (1.0 + self.rng.below(100) as f32 / 500.0);
            if score < best.0 {
                best = (score, wire);
            }
        }
        best.1
    }

    /// A guess, from how many of the cases the nearest wire gets wrong.
    fn gates_left(&self, cases: Cases) -> f32 {
        let wrong =
            self.wires.iter().map(|wire| ((wire ^ self.wanted) & cases).count_ones()).min().unwrap_or(0);
        (wrong as f32 * (cases.count_ones() as f32).sqrt()).sqrt()
    }
}
