//! Counting the live cells in each 3x3 block: sum each row sideways, then add the sums of three rows.

use super::lanes::{Lanes, MAX_LANES, Portable};
use super::logic::Count;
use super::tile::{Around, ROWS};

const PAD: usize = MAX_LANES;

/// Holds the two bits of each cell's sideways sum. Row `y` is at index `PAD + y`.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Counter {
    low: [u64; ROWS + 2 * PAD],
    high: [u64; ROWS + 2 * PAD],
}

impl Default for Counter {
    #[inline(always)]
    fn default() -> Self {
        Self { low: [0; ROWS + 2 * PAD], high: [0; ROWS + 2 * PAD] }
    }
}

impl Counter {
    /// Calls `visit` with the first row and the counts of each vector in the rows `from..to`. Where `is_whole` is a
    /// literal, the compiler keeps only one of the ways.
    #[inline(always)]
    pub(super) fn each_vector<V: Lanes>(
        &mut self,
        around: &Around<'_>,
        is_whole: bool,
        span: (usize, usize),
        visit: impl FnMut(usize, Count<V>),
    ) {
        match (is_whole, V::COUNT) {
            // With eight lanes, moving sums between them is a third faster than reloading them. With four it is slower.
            (true, MAX_LANES) => in_registers(around, span, visit),
            (true, _) => self.through_memory(around, span, (ROWS, (63, 63)), visit),
            (false, _) => self.through_memory(around, span, (around.height(), around.last_columns()), visit),
        }
    }

    #[inline(always)]
    fn through_memory<V: Lanes>(
        &mut self,
        around: &Around<'_>,
        (from, to): (usize, usize),
        (height, last_columns): (usize, (u64, u64)),
        mut visit: impl FnMut(usize, Count<V>),
    ) {
        let (vectors, below) = (from / V::COUNT..to.min(ROWS) / V::COUNT, to.min(height));
        self.set(PAD + from - 1, around.row(from as isize - 1).map(Portable::<1>::splat));
        for vector in vectors.clone() {
            let y = vector * V::COUNT;
            self.set(PAD + y, around.rows::<V>(y, last_columns));
        }
        self.set(PAD + below, around.row(below as isize).map(Portable::<1>::splat));
        for vector in vectors {
            let y = vector * V::COUNT;
            let (ones, twos) = V::add_bits(three_rows(&self.low, y));
            let (more_twos, fours) = V::add_bits(three_rows(&self.high, y));
            visit(y, Count { ones, twos, more_twos, fours });
        }
    }

    #[inline(always)]
    fn set<V: Lanes>(&mut self, index: usize, rows: [V; 3]) {
        let (low, high) = V::add_bits(rows);
        low.store(&mut self.low[index..]);
        high.store(&mut self.high[index..]);
    }
}

#[inline(always)]
fn three_rows<V: Lanes>(sums: &[u64], y: usize) -> [V; 3] {
    [V::load(&sums[PAD + y - 1..]), V::load(&sums[PAD + y..]), V::load(&sums[PAD + y + 1..])]
}

#[inline(always)]
fn in_registers<V: Lanes>(
    around: &Around<'_>,
    (from, to): (usize, usize),
    mut visit: impl FnMut(usize, Count<V>),
) {
    let last = (to - V::COUNT) % ROWS / V::COUNT;
    let mut above = V::add_bits(around.row_in_every_lane(from as isize - 1));
    let mut level = V::add_bits(around.rows(from, (63, 63)));
    for vector in from / V::COUNT..last {
        let y = vector * V::COUNT;
        let below = V::add_bits(around.rows(y + V::COUNT, (63, 63)));
        visit(y, count(above, level, below));
        (above, level) = (level, below);
    }
    visit(last * V::COUNT, count(above, level, V::add_bits(around.row_in_every_lane(to as isize))));
}

/// From the sideways sums of three vectors of rows, one under another.
#[inline(always)]
fn count<V: Lanes>(above: (V, V), level: (V, V), below: (V, V)) -> Count<V> {
    let (ones, twos) = V::add_bits([level.0.rows_above(above.0), level.0, level.0.rows_below(below.0)]);
    let (more_twos, fours) = V::add_bits([level.1.rows_above(above.1), level.1, level.1.rows_below(below.1)]);
    Count { ones, twos, more_twos, fours }
}
