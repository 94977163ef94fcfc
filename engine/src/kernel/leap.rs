//! Several generations of a tile that has no neighbours. The error at its edge spreads inwards a cell a generation,
//! so after sixteen its middle quarter is still right.
//!
//! Each lane has a band of rows, and each vector the same row of every band. So the rows above and below are simply
//! the vectors before and after, and only the two at the ends move between lanes.

use super::circuit::{Bench, Circuit, Wired};
use super::lanes::{Lanes, MAX_LANES};
use super::logic::{Count, Logic};
use super::tile::{Around, TileStep};
use crate::Rows;

/// The middle 32 by 32 cells after up to 16 generations.
#[inline(always)]
pub(super) fn middle_after<V: Lanes>(logic: &impl Logic, rows: &Rows, generations: usize) -> [u32; 32] {
    let mut rows = *rows;
    // The last eight generations need only 48 rows.
    let early = generations.saturating_sub(8);
    run::<V, 64>(logic, &mut rows, early);
    if let Some(inner) = rows[8..].first_chunk_mut() {
        run::<V, 48>(logic, inner, generations - early);
    }
    middle_of(&rows)
}

/// As [`middle_after`], with two circuits in turn. It steps the tile as a grid would.
#[inline(always)]
pub(super) fn middle_through<V: Lanes>(
    circuits: [&Circuit; 2],
    rows: &Rows,
    generations: usize,
) -> [u32; 32] {
    let (mut rows, mut next, mut bench) = (*rows, *rows, Bench::new(&circuits));
    for generation in 0..generations {
        // The last generation needs only the middle rows.
        let wanted = if generation + 1 == generations { 0xffff_ffff << 16 } else { u64::MAX };
        Wired(circuits[generation % 2], &mut bench).step::<V>(&Around::alone(&rows), wanted, &mut next);
        rows = next;
    }
    middle_of(&rows)
}

#[inline(always)]
fn middle_of(rows: &Rows) -> [u32; 32] {
    std::array::from_fn(|y| (rows[16 + y] >> 16) as u32)
}

#[inline(always)]
fn sideways_sum<V: Lanes>(cells: V) -> (V, V) {
    V::add_bits([cells.wrapping_add(cells), cells, cells.shift_right(V::splat(1))])
}

/// Each lane takes the one before it, or after it. The lane at the end has only a row that is wrong already.
#[inline(always)]
fn from_next_lane<V: Lanes>(vector: V, before: bool) -> V {
    let mut words = [0; MAX_LANES + 1];
    vector.store(&mut words[usize::from(before)..]);
    V::load(&words[usize::from(!before)..])
}

#[inline(always)]
fn run<V: Lanes, const ROWS: usize>(logic: &impl Logic, rows: &mut [u64; ROWS], generations: usize) {
    if generations == 0 {
        return;
    }
    let band = ROWS / V::COUNT;
    let mut vectors = [V::splat(0); 32];
    for index in 0..band {
        let mut words = [0; MAX_LANES];
        for lane in 0..V::COUNT {
            words[lane] = rows[lane * band + index];
        }
        vectors[index] = V::load(&words);
    }
    for _ in 0..generations {
        let mut above = sideways_sum(from_next_lane(vectors[band - 1], true));
        let mut level = sideways_sum(vectors[0]);
        let past_the_end = from_next_lane(vectors[0], false);
        for index in 0..band {
            let below = sideways_sum(if index + 1 < band { vectors[index + 1] } else { past_the_end });
            let (ones, twos) = V::add_bits([above.0, level.0, below.0]);
            let (more_twos, fours) = V::add_bits([above.1, level.1, below.1]);
            vectors[index] = logic.next(vectors[index], Count { ones, twos, more_twos, fours });
            (above, level) = (level, below);
        }
    }
    for index in 0..band {
        let mut words = [0; MAX_LANES];
        vectors[index].store(&mut words);
        for lane in 0..V::COUNT {
            rows[lane * band + index] = words[lane];
        }
    }
}
