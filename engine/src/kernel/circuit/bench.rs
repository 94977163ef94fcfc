//! Running a circuit over a tile.
//!
//! A gate works on a band of rows at once, so that looking its wires up is a small share of the time.

use super::{Circuit, FIRST_GATE, FIRST_INPUT, Gate, Inputs, features};
use crate::Rows;
use crate::kernel::lanes::{Lanes, MAX_LANES};
use crate::kernel::tile::{Around, Changes, ROWS, TileStep};
use crate::rule::OFFSETS;

/// How many rows a wire carries.
const BAND: usize = 32;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Band([u64; BAND]);

/// What a circuit works in.
#[repr(C, align(64))]
pub(in crate::kernel) struct Bench {
    /// For each cell, whether its left neighbour, itself and its right neighbour live. Row `y` is at `MAX_LANES + y`.
    cells: [[u64; ROWS + 2 * MAX_LANES]; 3],
    wires: Vec<Band>,
}

impl Bench {
    pub(in crate::kernel) fn new(circuits: &[&Circuit]) -> Self {
        let gates = circuits.iter().map(|circuit| circuit.gates.len()).max().unwrap_or(0);
        let mut wires = vec![Band([0; BAND]); usize::from(FIRST_GATE) + gates];
        wires[1] = Band([u64::MAX; BAND]);
        Self { cells: [[0; ROWS + 2 * MAX_LANES]; 3], wires }
    }

    #[inline(always)]
    fn gather<V: Lanes>(&mut self, around: &Around<'_>) {
        for y in (0..ROWS).step_by(V::COUNT) {
            let row = around.rows::<V>(y, around.last_columns());
            for (vector, cells) in row.into_iter().zip(&mut self.cells) {
                vector.store(&mut cells[MAX_LANES + y..]);
            }
        }
        for y in [-1, around.height() as isize] {
            for (word, cells) in around.row(y).into_iter().zip(&mut self.cells) {
                cells[MAX_LANES.wrapping_add_signed(y)] = word;
            }
        }
    }

    /// Sets the inputs for the band that starts at row `top`.
    #[inline(always)]
    fn feed<V: Lanes>(&mut self, inputs: Inputs, top: usize) {
        let wires = &mut self.wires[FIRST_INPUT.into()..FIRST_GATE.into()];
        for y in (0..BAND).step_by(V::COUNT) {
            let mut block = [V::splat(0); 9];
            for (cell, (dx, dy)) in block.iter_mut().zip(OFFSETS) {
                let row = (MAX_LANES + top + y).wrapping_add_signed(dy as isize);
                *cell = V::load(&self.cells[(dx + 1) as usize][row..]);
            }
            match inputs {
                Inputs::Cells => store_each(block, wires, y),
                Inputs::Features => store_each(features::of(block), wires, y),
            }
        }
    }

    #[inline(always)]
    fn run<V: Lanes>(&mut self, gates: &[Gate]) {
        for (index, gate) in (usize::from(FIRST_GATE)..).zip(gates) {
            let (earlier, rest) = self.wires.split_at_mut(index);
            let [select, if_off, if_on] =
                [gate.select, gate.choices[0], gate.choices[1]].map(|wire| &earlier[usize::from(wire)].0);
            for y in (0..BAND).step_by(V::COUNT) {
                let select = V::load(&select[y..]);
                (V::load(&if_off[y..]).unless(select) | V::load(&if_on[y..]) & select)
                    .store(&mut rest[0].0[y..]);
            }
        }
    }
}

#[inline(always)]
fn store_each<V: Lanes, const N: usize>(vectors: [V; N], wires: &mut [Band], y: usize) {
    for (vector, wire) in vectors.into_iter().zip(wires) {
        vector.store(&mut wire.0[y..]);
    }
}

pub(in crate::kernel) struct Wired<'a>(pub &'a Circuit, pub &'a mut Bench);

impl TileStep for Wired<'_> {
    #[inline(always)]
    fn step<V: Lanes>(&mut self, around: &Around<'_>, wanted: u64, next: &mut Rows) -> (u64, u64) {
        let Self(circuit, bench) = self;
        bench.gather::<V>(around);
        let mut changes = Changes::<V>::new(around.height(), around.last_columns().1);
        for top in (0..ROWS).step_by(BAND) {
            if top < around.height() && wanted >> top << (ROWS - BAND) != 0 {
                bench.feed::<V>(circuit.inputs, top);
                bench.run::<V>(&circuit.gates);
                let result = &bench.wires[usize::from(circuit.result)].0;
                for y in (0..BAND).step_by(V::COUNT) {
                    changes.write(V::load(&result[y..]), top + y, next);
                }
            }
        }
        changes.finish()
    }
}
