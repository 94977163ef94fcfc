//! The NEON kernel, for 64-bit ARM.
//!
//! SAFETY, for every block here: the intrinsics need NEON, and this file is compiled only for targets that always
//! have it. Loads and stores go through a slice that was first cut to the vector's length.
#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::ops::{BitAnd, BitOr, BitXor};

use super::lanes::Lanes;

/// Two registers, because moving a result to the integer side is slow, and this does it half as often.
#[derive(Clone, Copy)]
pub(super) struct Neon(uint64x2_t, uint64x2_t);

macro_rules! lane_by_lane {
    ($method:ident = $intrinsic:ident) => {
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            unsafe { Self($intrinsic(self.0, other.0), $intrinsic(self.1, other.1)) }
        }
    };
}

impl BitAnd for Neon {
    type Output = Self;
    lane_by_lane!(bitand = vandq_u64);
}

impl BitOr for Neon {
    type Output = Self;
    lane_by_lane!(bitor = vorrq_u64);
}

impl BitXor for Neon {
    type Output = Self;
    lane_by_lane!(bitxor = veorq_u64);
}

impl Lanes for Neon {
    const COUNT: usize = 4;

    lane_by_lane!(unless = vbicq_u64);
    lane_by_lane!(wrapping_add = vaddq_u64);

    #[inline(always)]
    fn splat(word: u64) -> Self {
        unsafe { Self(vdupq_n_u64(word), vdupq_n_u64(word)) }
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        unsafe { Self(vld1q_u64(words[..2].as_ptr()), vld1q_u64(words[2..4].as_ptr())) }
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        unsafe {
            vst1q_u64(words[..2].as_mut_ptr(), self.0);
            vst1q_u64(words[2..4].as_mut_ptr(), self.1);
        }
    }

    #[inline(always)]
    fn shift_left(self, bits: Self) -> Self {
        let shift = |words, bits| unsafe { vshlq_u64(words, vreinterpretq_s64_u64(bits)) };
        Self(shift(self.0, bits.0), shift(self.1, bits.1))
    }

    /// NEON shifts right by shifting left a negative amount.
    #[inline(always)]
    fn shift_right(self, bits: Self) -> Self {
        let shift = |words, bits| unsafe { vshlq_u64(words, vnegq_s64(vreinterpretq_s64_u64(bits))) };
        Self(shift(self.0, bits.0), shift(self.1, bits.1))
    }

    #[inline(always)]
    fn multiply_halves(self) -> Self {
        let multiply = |words| unsafe { vmull_u32(vmovn_u64(words), vshrn_n_u64::<32>(words)) };
        Self(multiply(self.0), multiply(self.1))
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> u64 {
        unsafe {
            let halves = vpmaxq_u32(vreinterpretq_u32_u64(self.0), vreinterpretq_u32_u64(self.1));
            vaddvq_u32(vandq_u32(vtstq_u32(halves, halves), vld1q_u32([1, 2, 4, 8].as_ptr()))).into()
        }
    }
}
