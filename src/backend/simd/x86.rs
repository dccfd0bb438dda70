//! What "AVX2" and "AVX-512" ask of a processor, and stand-ins for instructions that the older ones lack.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

/// Proof that the processor has a level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extension(Level);

#[derive(Clone, Copy, Debug)]
pub(super) enum Level {
    Avx2,
    /// As on Skylake and Cascade Lake, which cannot count ones, or move single bytes across a register.
    EarlyAvx512,
    FullAvx512,
}

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Order(pub [u32; 8]);

/// For each set of eight lanes, its members in order. AVX2 compresses lanes by this permutation.
pub(super) static COMPRESSIONS: [Order; 256] = {
    let mut orders = [Order([0; 8]); 256];
    let mut kept = 0;
    while kept < 256 {
        let (mut rest, mut place) = (kept as u32, 0);
        while rest != 0 {
            orders[kept].0[place] = rest.trailing_zeros();
            rest &= rest - 1;
            place += 1;
        }
        kept += 1;
    }
    orders
};

// SAFETY: every bit pattern is a valid vector.
const ONES_IN_NIBBLE: __m128i = unsafe { std::mem::transmute([0_u8, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]) };

/// The ones in each byte. The processor must have AVX2.
#[inline(always)]
pub(super) unsafe fn ones_by_byte(words: __m256i) -> __m256i {
    unsafe {
        let (ones, nibble) = (_mm256_broadcastsi128_si256(ONES_IN_NIBBLE), _mm256_set1_epi8(15));
        let low = _mm256_and_si256(words, nibble);
        let high = _mm256_and_si256(_mm256_srli_epi32::<4>(words), nibble);
        _mm256_add_epi8(_mm256_shuffle_epi8(ones, low), _mm256_shuffle_epi8(ones, high))
    }
}

/// The sum of the four bytes of each word. The processor must have AVX2.
#[inline(always)]
pub(super) unsafe fn add_bytes(words: __m256i) -> __m256i {
    unsafe { _mm256_madd_epi16(_mm256_maddubs_epi16(words, _mm256_set1_epi8(1)), _mm256_set1_epi16(1)) }
}

/// [`ones_by_byte`] for early AVX-512.
#[inline(always)]
pub(super) unsafe fn wide_ones_by_byte(words: __m512i) -> __m512i {
    unsafe {
        let (ones, nibble) = (_mm512_broadcast_i32x4(ONES_IN_NIBBLE), _mm512_set1_epi8(15));
        let low = _mm512_and_si512(words, nibble);
        let high = _mm512_and_si512(_mm512_srli_epi32::<4>(words), nibble);
        _mm512_add_epi8(_mm512_shuffle_epi8(ones, low), _mm512_shuffle_epi8(ones, high))
    }
}

/// [`add_bytes`] for early AVX-512.
#[inline(always)]
pub(super) unsafe fn wide_add_bytes(words: __m512i) -> __m512i {
    unsafe { _mm512_madd_epi16(_mm512_maddubs_epi16(words, _mm512_set1_epi8(1)), _mm512_set1_epi16(1)) }
}

/// Defines the test for some features and the way to compile code for them, so that the two cannot differ.
macro_rules! instruction_set {
    ($has:ident, $(#[$meta:meta])* $with:ident: $($feature:tt)+) => {
        fn $has() -> bool {
            $(is_x86_feature_detected!($feature))&&+
        }

        /// Runs `work`, which must be `#[inline(always)]`, as code for these instructions.
        $(#[target_feature(enable = $feature)])+
        $(#[$meta])*
        pub(super) fn $with<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
    };
}

instruction_set!(has_avx2, with_avx2: "avx2" "bmi1" "bmi2" "popcnt");
instruction_set!(has_early_avx512, #[inline(never)] with_early_avx512: "avx2" "bmi1" "bmi2" "popcnt"
    "avx512f" "avx512bw" "avx512dq" "avx512vl");
instruction_set!(has_full_avx512, #[inline(never)] with_full_avx512: "avx2" "bmi1" "bmi2" "popcnt"
    "avx512f" "avx512bw" "avx512dq" "avx512vl" "avx512vbmi" "avx512vbmi2" "avx512vpopcntdq" "avx512bitalg");

impl Extension {
    /// Those that this processor has, the fastest first.
    pub(super) fn detect() -> impl Iterator<Item = Self> {
        [(has_full_avx512(), Level::FullAvx512), (has_early_avx512(), Level::EarlyAvx512), (has_avx2(), Level::Avx2)]
            .into_iter()
            .filter_map(|(has, level)| has.then_some(Self(level)))
    }

    pub(super) fn level(self) -> Level {
        self.0
    }
}
