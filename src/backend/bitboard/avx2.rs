//! The lanes in AVX2 registers.
//!
//! This module needs `unsafe` because trait methods cannot be `#[target_feature]` functions. It is
//! sound because `Avx2` is private, and is named only in `drain_with_avx2`, which runs only after
//! the CPU has been checked. Loads and stores go through references to whole arrays.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};

use super::game::Game;
use super::lanes::{Lanes, RANK_UNIT, WIDTH};
use super::levels::{Drain, Levels};
use crate::backend::crew::{Halt, Stop};

/// [`Levels::drain`] with AVX2, if this CPU has it.
pub(super) fn drain<G: Game>() -> Option<Drain<G>> {
    let available = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt");
    available.then_some(|levels, game, enough, stop| {
        // SAFETY: this function is handed out only if the CPU has both features.
        unsafe { drain_with_avx2(levels, game, enough, stop) }
    })
}

#[target_feature(enable = "avx2,popcnt")]
fn drain_with_avx2<G: Game>(levels: &mut Levels, game: &G, enough: u128, stop: Stop) -> Result<(), Halt> {
    levels.drain::<G, Avx2>(game, enough, stop)
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

/// Defines methods from vectors to a vector.
macro_rules! intrinsics {
    ($($name:ident: |$a:ident $(, $rest:ident)*| $result:expr;)*) => {$(
        #[inline(always)]
        fn $name(self $(, Self($rest): Self)*) -> Self {
            let $a = self.0;
            // SAFETY: see the top of the module.
            Self(unsafe { $result })
        }
    )*};
}

impl BitAnd for Avx2 {
    type Output = Self;
    intrinsics! { bitand: |a, b| _mm256_and_si256(a, b); }
}

impl BitOr for Avx2 {
    type Output = Self;
    intrinsics! { bitor: |a, b| _mm256_or_si256(a, b); }
}

impl BitXor for Avx2 {
    type Output = Self;
    intrinsics! { bitxor: |a, b| _mm256_xor_si256(a, b); }
}

impl Lanes for Avx2 {
    intrinsics! {
        without: |a, b| _mm256_andnot_si256(b, a);
        plus: |a, b| _mm256_add_epi32(a, b);
        minus: |a, b| _mm256_sub_epi32(a, b);
        distance: |a, b| _mm256_abs_epi32(_mm256_sub_epi32(a, b));
        min: |a, b| _mm256_min_epu32(a, b);
        shift_up: |a, places| _mm256_sllv_epi32(a, places);
        shift_down: |a, places| _mm256_srlv_epi32(a, places);
        equals: |a, b| _mm256_cmpeq_epi32(a, b);
        exceeds: |a, b| _mm256_cmpgt_epi32(a, b);
        select: |mask, yes, no| _mm256_blendv_epi8(no, yes, mask);
        exponent: |a| _mm256_srli_epi32::<23>(_mm256_castps_si256(_mm256_cvtepi32_ps(a)));
        permute: |a, order| _mm256_permutevar8x32_epi32(a, order);
        rank: |a| {
            let ones = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
            let (ones, nibble) = (_mm256_broadcastsi128_si256(ones), _mm256_set1_epi8(15));
            let low = _mm256_and_si256(a, nibble);
            let high = _mm256_and_si256(_mm256_srli_epi32::<4>(a), nibble);
            let bytes = _mm256_add_epi8(_mm256_shuffle_epi8(ones, low), _mm256_shuffle_epi8(ones, high));
            let halves = _mm256_maddubs_epi16(bytes, _mm256_set1_epi8(1));
            _mm256_madd_epi16(halves, _mm256_set1_epi16(RANK_UNIT as i16))
        };
    }

    #[inline(always)]
    fn splat(word: u32) -> Self {
        // SAFETY: see the top of the module.
        Self(unsafe { _mm256_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn load(words: &[u32; WIDTH]) -> Self {
        // SAFETY: the array is 32 bytes long, and the load needs no alignment.
        Self(unsafe { _mm256_loadu_si256(words.as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u32; WIDTH]) {
        // SAFETY: the array is 32 bytes long, and the store needs no alignment.
        unsafe { _mm256_storeu_si256(words.as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn bits(self) -> u8 {
        // SAFETY: see the top of the module.
        unsafe { _mm256_movemask_ps(_mm256_castsi256_ps(self.0)) as u8 }
    }
}
