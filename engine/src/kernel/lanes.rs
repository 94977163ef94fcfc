//! The few vector operations that a kernel is built from.

use std::ops::{BitAnd, BitOr, BitXor};

/// The most rows that any kernel holds in one vector.
pub(super) const MAX_LANES: usize = 8;

/// Several consecutive rows of a tile, one in each 64-bit lane.
pub(super) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    const COUNT: usize;
    fn splat(word: u64) -> Self;
    fn load(words: &[u64]) -> Self;
    fn store(self, words: &mut [u64]);
    /// `self & !other`.
    fn unless(self, other: Self) -> Self;
    /// Shifts each lane by the matching lane of `bits`, which is below 64.
    fn shift_left(self, bits: Self) -> Self;
    fn shift_right(self, bits: Self) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    /// Each lane's low half times its high half.
    fn multiply_halves(self) -> Self;
    /// A bit for each lane that is not zero.
    fn nonzero_lanes(self) -> u64;

    /// Adds three bits in every position, giving the sum's low and high bits.
    #[inline(always)]
    fn add_bits([a, b, c]: [Self; 3]) -> (Self, Self) {
        let half = a ^ b;
        (half ^ c, (a & b) | (half & c))
    }

    /// The row above each of these. The first lane's is the last of the vector `before`.
    #[inline(always)]
    fn rows_above(self, before: Self) -> Self {
        Self::load(&end_to_end(before, self)[Self::COUNT - 1..])
    }

    /// The row below each of these. The last lane's is the first of the vector `after`.
    #[inline(always)]
    fn rows_below(self, after: Self) -> Self {
        Self::load(&end_to_end(self, after)[1..])
    }

    #[inline(always)]
    fn fold(self, combine: impl Fn(u64, u64) -> u64) -> u64 {
        let mut words = [0; MAX_LANES];
        self.store(&mut words);
        words[1..Self::COUNT].iter().fold(words[0], |all, word| combine(all, *word))
    }
}

#[inline(always)]
fn end_to_end<V: Lanes>(first: V, second: V) -> [u64; 2 * MAX_LANES] {
    let mut words = [0; 2 * MAX_LANES];
    first.store(&mut words);
    second.store(&mut words[V::COUNT..]);
    words
}

/// Plain integers, which the compiler vectorises with whatever the target always has.
#[derive(Clone, Copy)]
pub(super) struct Portable<const N: usize>([u64; N]);

impl<const N: usize> Portable<N> {
    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for lane in 0..N {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }
}

macro_rules! portable_operator {
    ($name:ident, $method:ident) => {
        impl<const N: usize> $name for Portable<N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u64::$method)
            }
        }
    };
}
portable_operator!(BitAnd, bitand);
portable_operator!(BitOr, bitor);
portable_operator!(BitXor, bitxor);

impl<const N: usize> Lanes for Portable<N> {
    const COUNT: usize = N;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; N])
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        let mut lanes = [0; N];
        lanes.copy_from_slice(&words[..N]);
        Self(lanes)
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..N].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn unless(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn shift_left(self, bits: Self) -> Self {
        self.zip(bits, |word, bits| word << bits)
    }

    #[inline(always)]
    fn shift_right(self, bits: Self) -> Self {
        self.zip(bits, |word, bits| word >> bits)
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self.zip(other, u64::wrapping_add)
    }

    #[inline(always)]
    fn multiply_halves(self) -> Self {
        self.zip(self, |low, high| (low & 0xffff_ffff) * (high >> 32))
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> u64 {
        (0..N).fold(0, |mask, lane| mask | u64::from(self.0[lane] != 0) << lane)
    }
}
