//! A circuit for any table at all: a decision diagram, with a layer of gates for each cell of the block.

use rustc_hash::FxHashMap;

use super::{Circuit, FIRST_GATE, FIRST_INPUT, Gate, Inputs, Wire};
use crate::rule::Table;

/// The bits of a block, from the layer nearest the result: the centre, then round the ring. Cells that lie together
/// leave few different cases between them.
const ORDER: [u8; 9] = [4, 8, 7, 6, 3, 0, 1, 2, 5];

pub(super) fn circuit_for(table: &Table) -> Circuit {
    let block_of =
        |index: u16| (0..9).fold(0, |block, place| block | (index >> (8 - place) & 1) << ORDER[place]);
    let mut wires: Vec<Wire> = (0..512).map(|index| table.get(block_of(index)).into()).collect();
    let mut gates = Vec::new();
    for bit in ORDER.into_iter().rev() {
        let mut known = FxHashMap::default();
        let wire_of = |&choices: &[Wire; 2]| {
            let add = || {
                gates.push(Gate { select: FIRST_INPUT + bit, choices });
                FIRST_GATE + gates.len() as Wire - 1
            };
            if choices[0] == choices[1] { choices[0] } else { *known.entry(choices).or_insert_with(add) }
        };
        wires = wires.as_chunks().0.iter().map(wire_of).collect();
    }
    Circuit { inputs: Inputs::Cells, gates, result: wires[0] }
}
