//! A rule as bitwise logic on the count of live cells in each 3x3 block, the centre included.

use super::lanes::{Lanes, MAX_LANES};
use crate::rule::Table;

/// The count `ones + 2 * (twos + more_twos) + 4 * fours`, with one bit of each for every cell.
#[derive(Clone, Copy)]
pub(super) struct Count<V> {
    pub ones: V,
    pub twos: V,
    pub more_twos: V,
    pub fours: V,
}

pub(super) trait Logic {
    fn next<V: Lanes>(&self, alive: V, count: Count<V>) -> V;
}

/// B3/S23: the count is 3, or it is 4 and the centre lives.
pub(super) struct Conway;

impl Logic for Conway {
    #[inline(always)]
    fn next<V: Lanes>(&self, alive: V, Count { ones, twos, more_twos, fours }: Count<V>) -> V {
        (((twos | more_twos) ^ fours) & (ones | alive)).unless(ones ^ twos ^ more_twos)
    }
}

/// A rule as a polynomial over GF(2), so that every rule takes the same branch-free instructions.
#[repr(align(64))]
pub(super) struct Polynomial {
    /// Coefficients, all ones or all zeros. An index's bits say which of these its term multiplies:
    /// the centre, then the count's ones, twos, fours and eights.
    terms: [[u64; MAX_LANES]; 20],
}

impl Polynomial {
    /// The table must only count neighbours.
    pub(super) fn new(table: &Table) -> Self {
        let mut terms: [bool; 20] = std::array::from_fn(|index| {
            let (alive, count) = (index as u32 & 1, index as u32 >> 1);
            table.with_count(alive == 1, count.wrapping_sub(alive))
        });
        // The Möbius transform turns a truth table into coefficients.
        for bit in [1, 2, 4, 8, 16] {
            for index in (0..terms.len()).filter(|index| index & bit != 0) {
                terms[index] ^= terms[index ^ bit];
            }
        }
        Self { terms: terms.map(|term| [if term { u64::MAX } else { 0 }; MAX_LANES]) }
    }

    /// The four terms from `first` on: those in the centre and the count's lowest bit.
    #[inline(always)]
    fn quartet<V: Lanes>(&self, first: usize, alive: V, ones: V) -> V {
        let terms = &self.terms[first..];
        let even = V::load(&terms[0]) ^ (V::load(&terms[1]) & alive);
        let odd = V::load(&terms[2]) ^ (V::load(&terms[3]) & alive);
        even ^ (odd & ones)
    }
}

impl Logic for Polynomial {
    #[inline(always)]
    fn next<V: Lanes>(&self, alive: V, count: Count<V>) -> V {
        let ones = count.ones;
        let carry = count.twos & count.more_twos;
        let (twos, fours, eights) = (count.twos ^ count.more_twos, count.fours ^ carry, count.fours & carry);
        let low = self.quartet(0, alive, ones) ^ (twos & self.quartet(4, alive, ones));
        let high = self.quartet(8, alive, ones) ^ (twos & self.quartet(12, alive, ones));
        low ^ (fours & high) ^ (eights & self.quartet(16, alive, ones))
    }
}
