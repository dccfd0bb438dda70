//! AVX-512, and the choice between it and AVX2.
//!
//! Safety: an instruction may run only on a processor that has it. `Avx2` and `Avx512` are private to `vector`, and
//! leave it only as the type argument in [`run`], and an `Extension` is made only after a check. The loads
//! stay within arrays that are held by reference, every bit pattern is a valid vector, and a prefetch never faults.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem;

use super::avx2::Avx2;
use super::{CacheLine, Kernel, Vector, WORDS, Wide};
use crate::backend::simd::x86::{
    Extension, Level, wide_add_bytes, wide_ones_by_byte, with_early_avx512, with_full_avx512,
};

pub(super) fn run<K: Kernel>(extension: Extension, kernel: K) -> K::Output {
    match extension.level() {
        Level::FullAvx512 => kernel.run::<Avx512<true>>(),
        Level::EarlyAvx512 => kernel.run::<Avx512<false>>(),
        Level::Avx2 => kernel.run::<Avx2>(),
    }
}

#[derive(Clone, Copy)]
struct Avx512<const FULL: bool>(__m512i);

impl<const FULL: bool> Vector for Avx512<FULL> {
    type Mask = u16;
    const LOOKS_UP_BYTES: bool = true;
    const COUNTS_ONES: bool = FULL;

    #[inline(always)]
    fn compile<T>(kernel: impl FnOnce() -> T) -> T {
        unsafe { if FULL { with_full_avx512(kernel) } else { with_early_avx512(kernel) } }
    }

    #[inline(always)]
    fn from_words(words: &[u32; WORDS]) -> Self {
        Self(unsafe { _mm512_loadu_si512(words.as_ptr().cast()) })
    }

    #[inline(always)]
    fn quarters(numbers: &[Wide; WORDS]) -> [Self; 4] {
        let (evens, odds) = (Self::ramp().shift_up(1).0, Self::ramp().shift_up(1).or(Self::splat(1)).0);
        unsafe {
            let [a, b, c, d] = numbers.as_ptr().cast::<[__m512i; 4]>().read_unaligned();
            let even = [_mm512_permutex2var_epi32(a, evens, b), _mm512_permutex2var_epi32(c, evens, d)];
            let odd = [_mm512_permutex2var_epi32(a, odds, b), _mm512_permutex2var_epi32(c, odds, d)];
            [
                Self(_mm512_permutex2var_epi32(even[0], evens, even[1])),
                Self(_mm512_permutex2var_epi32(odd[0], evens, odd[1])),
                Self(_mm512_permutex2var_epi32(even[0], odds, even[1])),
                Self(_mm512_permutex2var_epi32(odd[0], odds, odd[1])),
            ]
        }
    }

    #[inline(always)]
    fn words(self) -> [u32; WORDS] {
        unsafe { mem::transmute(self.0) }
    }

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self(unsafe { _mm512_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(unsafe { _mm512_and_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(unsafe { _mm512_or_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(unsafe { _mm512_xor_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(unsafe { _mm512_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self(unsafe { _mm512_mullo_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(unsafe { _mm512_min_epu32(self.0, other.0) })
    }

    #[inline(always)]
    fn shift_up(self, places: u32) -> Self {
        Self(unsafe { _mm512_sllv_epi32(self.0, Self::splat(places).0) })
    }

    #[inline(always)]
    fn shift_down(self, places: u32) -> Self {
        Self(unsafe { _mm512_srlv_epi32(self.0, Self::splat(places).0) })
    }

    #[inline(always)]
    fn exp2(self) -> Self {
        Self(unsafe { _mm512_sllv_epi32(Self::splat(1).0, self.0) })
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        Self(unsafe { if FULL { _mm512_popcnt_epi32(self.0) } else { wide_add_bytes(wide_ones_by_byte(self.0)) } })
    }

    #[inline(always)]
    fn count_ones_by_halves(self) -> Self {
        Self(unsafe {
            if FULL {
                _mm512_popcnt_epi16(self.0)
            } else {
                _mm512_maddubs_epi16(wide_ones_by_byte(self.0), _mm512_set1_epi8(1))
            }
        })
    }

    #[inline(always)]
    fn plus_products(self, Self(a): Self, Self(b): Self) -> Self {
        Self(unsafe {
            let odd = _mm512_mul_epu32(_mm512_srli_epi64::<32>(a), _mm512_srli_epi64::<32>(b));
            _mm512_add_epi64(self.0, _mm512_add_epi64(_mm512_mul_epu32(a, b), odd))
        })
    }

    #[inline(always)]
    fn numbers(self) -> [Wide; 4] {
        unsafe { mem::transmute(self.0) }
    }

    #[inline(always)]
    fn meets(self, other: Self) -> u16 {
        unsafe { _mm512_test_epi32_mask(self.0, other.0) }
    }

    #[inline(always)]
    fn equals(self, other: Self) -> u16 {
        unsafe { _mm512_cmpeq_epi32_mask(self.0, other.0) }
    }

    #[inline(always)]
    fn select(mask: u16, yes: Self, no: Self) -> Self {
        Self(unsafe { _mm512_mask_blend_epi32(mask, no.0, yes.0) })
    }

    #[inline(always)]
    fn mask_bits(mask: u16) -> u16 {
        mask
    }

    #[inline(always)]
    fn compress(self, keep: u16, room: &mut [u32; WORDS]) {
        // Merging into the source avoids the false dependency that the zeroing form has on AMD processors.
        *room = Self(unsafe { _mm512_mask_compress_epi32(self.0, keep, self.0) }).words();
    }

    #[inline(always)]
    fn look_up_bytes(self, table: &CacheLine, half: usize, is_wide: bool) -> Self {
        Self(unsafe {
            if FULL {
                _mm512_permutexvar_epi8(self.0, Self::read(table).0)
            } else {
                let (low, high) = (table.0[8 * half..][..4].as_ptr(), table.0[8 * half + 4..][..4].as_ptr());
                let narrow = _mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128(low.cast())), self.0);
                if is_wide {
                    let is_far = _mm512_test_epi8_mask(self.0, _mm512_set1_epi8(16));
                    _mm512_mask_shuffle_epi8(
                        narrow,
                        is_far,
                        _mm512_broadcast_i32x4(_mm_loadu_si128(high.cast())),
                        self.0,
                    )
                } else {
                    narrow
                }
            }
        })
    }

    #[inline(always)]
    fn prefetch<T>(address: *const T) {
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }
}
