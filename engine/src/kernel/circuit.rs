//! Any table of 3x3 blocks as a boolean circuit: a decision diagram, with a layer of gates for each cell of the block.
//!
//! A gate picks one of two earlier wires by its layer's cell. It works on several vectors at once, so that looking its
//! wires up is a small share of the time.

use rustc_hash::FxHashMap;

use super::lanes::{Lanes, MAX_LANES};
use super::tile::{Around, Changes, ROWS, TileStep};
use crate::Rows;
use crate::rule::{Block, OFFSETS, Table};

/// The bits of a block, from the layer nearest the result: the centre, then round the ring. Cells that lie together
/// leave few different cases between them.
const ORDER: [usize; 9] = [4, 8, 7, 6, 3, 0, 1, 2, 5];
/// How many rows a wire carries.
const BAND: usize = 16;
/// The first two carry all zeros and all ones. No diagram of nine inputs has more than 141 gates.
type Wire = u8;

pub(crate) struct Circuit {
    /// Each gate drives the next wire.
    layers: Vec<Layer>,
    result: Wire,
}

struct Layer {
    cell: (i64, i64),
    /// The wires for a dead cell and a live one.
    gates: Vec<[Wire; 2]>,
}

impl Circuit {
    pub(super) fn new(table: &Table) -> Self {
        let block_of =
            |index: usize| (0..9).fold(0, |block, place| block | (index >> (8 - place) & 1) << ORDER[place]);
        let mut wires: Vec<Wire> = (0..512).map(|index| table.get(block_of(index) as Block).into()).collect();
        let (mut layers, mut last_wire) = (Vec::new(), 1);
        for bit in ORDER.into_iter().rev() {
            let (mut gates, mut known) = (Vec::new(), FxHashMap::default());
            let mut wire_of = |&[dead, live]: &[Wire; 2]| {
                let add = || {
                    gates.push([dead, live]);
                    last_wire += 1;
                    last_wire
                };
                if dead == live { dead } else { *known.entry([dead, live]).or_insert_with(add) }
            };
            wires = wires.as_chunks().0.iter().map(&mut wire_of).collect();
            if !gates.is_empty() {
                layers.push(Layer { cell: OFFSETS[bit], gates });
            }
        }
        Self { layers, result: wires[0] }
    }
}

/// What a circuit works in.
#[repr(align(64))]
pub(super) struct Bench {
    wires: [[u64; BAND]; 256],
    /// For each cell, whether its left neighbour, itself and its right neighbour live. Row `y` is at `MAX_LANES + y`.
    cells: [[u64; ROWS + 2 * MAX_LANES]; 3],
}

impl Bench {
    pub(super) fn new() -> Self {
        let mut bench = Self { wires: [[0; BAND]; 256], cells: [[0; ROWS + 2 * MAX_LANES]; 3] };
        bench.wires[1] = [u64::MAX; BAND];
        bench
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

    /// Leaves the band that starts at row `top` on the result's wire.
    #[inline(always)]
    fn run<V: Lanes>(&mut self, circuit: &Circuit, top: usize) {
        let mut wire: Wire = 1;
        for Layer { cell: (dx, dy), gates } in &circuit.layers {
            let rows =
                &self.cells[(dx + 1) as usize][(MAX_LANES + top).wrapping_add_signed(*dy as isize)..][..BAND];
            let mut cell = [V::splat(0); BAND / 2];
            for vector in 0..BAND / V::COUNT {
                cell[vector] = V::load(&rows[vector * V::COUNT..]);
            }
            for [dead, live] in gates.iter().map(|wires| wires.map(usize::from)) {
                wire = wire.wrapping_add(1);
                for (vector, &cell) in cell[..BAND / V::COUNT].iter().enumerate() {
                    let y = vector * V::COUNT;
                    let (dead, live) = (V::load(&self.wires[dead][y..]), V::load(&self.wires[live][y..]));
                    (dead.unless(cell) | live & cell).store(&mut self.wires[usize::from(wire)][y..]);
                }
            }
        }
    }
}

pub(super) struct Wired<'a>(pub &'a Circuit, pub &'a mut Bench);

impl TileStep for Wired<'_> {
    #[inline(always)]
    fn step<V: Lanes>(&mut self, around: &Around<'_>, wanted: u64, next: &mut Rows) -> (u64, u64) {
        let Self(circuit, bench) = self;
        bench.gather::<V>(around);
        let mut changes = Changes::<V>::new(around.height(), around.last_columns().1);
        for top in (0..around.height()).step_by(BAND).filter(|top| (wanted >> top) as u16 != 0) {
            bench.run::<V>(circuit, top);
            for y in (0..BAND).step_by(V::COUNT) {
                changes.write(V::load(&bench.wires[usize::from(circuit.result)][y..]), top + y, next);
            }
        }
        changes.finish()
    }
}
