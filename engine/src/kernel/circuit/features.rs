//! Facts about a block that no turn or reflection changes. Between them they tell all of Hensel's letters apart.

use crate::kernel::lanes::Lanes;

pub(super) const COUNT: usize = 12;

/// Four cells round the centre, all edges or all corners.
struct Four<V> {
    ones: V,
    twos: V,
    fours: V,
    has_opposites: V,
}

impl<V: Lanes> Four<V> {
    #[inline(always)]
    fn of([a, b, c, d]: [V; 4]) -> Self {
        let (one_of_first, one_of_second, both_first, both_second) = (a ^ c, b ^ d, a & c, b & d);
        Self {
            ones: one_of_first ^ one_of_second,
            twos: both_first ^ both_second ^ (one_of_first & one_of_second),
            fours: both_first & both_second,
            has_opposites: both_first | both_second,
        }
    }
}

/// From a block's bits, the lowest first.
#[inline(always)]
pub(super) fn of<V: Lanes>([se, s, sw, e, centre, w, ne, n, nw]: [V; 9]) -> [V; COUNT] {
    let (edges, corners) = (Four::of([n, e, s, w]), Four::of([ne, se, sw, nw]));
    let (twos, carry) = V::add_bits([edges.twos, corners.twos, edges.ones & corners.ones]);
    // Each edge and corner that touch, clockwise.
    let pairs = [n & ne, ne & e, e & se, se & s, s & sw, sw & w, w & nw, nw & n];
    let (mut has_odd_pairs, mut has_three_in_a_row) = (V::splat(0), V::splat(0));
    for pair in [0, 2, 4, 6] {
        has_odd_pairs = has_odd_pairs ^ pairs[pair] ^ pairs[pair + 1];
        has_three_in_a_row = has_three_in_a_row | pairs[pair + 1] & (pairs[pair] | pairs[(pair + 2) % 8]);
    }
    [
        centre,
        // The number of neighbours, modulo eight.
        edges.ones ^ corners.ones,
        twos,
        edges.fours ^ corners.fours ^ carry,
        edges.ones,
        corners.ones,
        edges.twos,
        corners.twos,
        edges.has_opposites,
        corners.has_opposites,
        has_odd_pairs,
        has_three_in_a_row,
    ]
}
