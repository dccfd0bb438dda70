//! Eight 32-bit words worked on at once, and the portable way to do it.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

pub(super) const WIDTH: usize = 8;

/// What [`Lanes::exponent`] adds to the position of a bit.
pub(super) const EXPONENT_BIAS: u32 = 127;

/// What one set bit adds to [`Lanes::rank`]. The bits below it are room for a tie-break.
pub(super) const RANK_UNIT: u32 = 1 << 13;

/// One word from each of eight search nodes. A *mask* has lanes of all ones or all zeros.
pub(super) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn splat(word: u32) -> Self;
    fn load(words: &[u32; WIDTH]) -> Self;
    fn store(self, words: &mut [u32; WIDTH]);
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    /// Wraps.
    fn plus(self, other: Self) -> Self;
    /// Wraps.
    fn minus(self, other: Self) -> Self;
    /// For words below 2^31.
    fn distance(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    /// Gives 0 from 32 places on.
    fn shift_up(self, places: Self) -> Self;
    /// Gives 0 from 32 places on.
    fn shift_down(self, places: Self) -> Self;
    /// A mask.
    fn equals(self, other: Self) -> Self;
    /// A mask, for words below 2^31.
    fn exceeds(self, other: Self) -> Self;
    /// `yes` where this mask is set, and `no` elsewhere.
    fn select(self, yes: Self, no: Self) -> Self;
    /// The number of set bits, times [`RANK_UNIT`].
    fn rank(self) -> Self;
    /// The exponent field of the word as a float, for words below 2^31. That is the position of
    /// the top bit plus [`EXPONENT_BIAS`], provided that the bit below it is clear.
    fn exponent(self) -> Self;
    /// One bit for each lane of a mask.
    fn bits(self) -> u8;
    /// Lane `i` takes lane `order[i]`.
    fn permute(self, order: Self) -> Self;

    /// The words of `table` at these positions, modulo 32.
    #[inline(always)]
    fn look_up(self, table: &[u32; 32]) -> Self {
        let mut positions = [0; WIDTH];
        self.store(&mut positions);
        Self::load(&positions.map(|position| table[position as usize % 32]))
    }

    /// Copies of the word, this many places to either side.
    #[inline(always)]
    fn spread(self, places: Self) -> Self {
        self.shift_up(places) | self.shift_down(places)
    }

    /// Clears the lowest set bit.
    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & self.plus(Self::splat(u32::MAX))
    }

    /// One bit for each lane that is not zero.
    #[inline(always)]
    fn nonzero(self) -> u8 {
        !self.equals(Self::splat(0)).bits()
    }

    /// The order that moves the `kept` lanes to the front.
    #[inline(always)]
    fn packing(kept: u8) -> Self {
        Self::load(&PACKINGS.0[usize::from(kept)])
    }
}

#[repr(align(32))]
struct Packings([[u32; WIDTH]; 256]);

static PACKINGS: Packings = {
    let mut orders = [[0; WIDTH]; 256];
    let mut kept = 0;
    while kept < 256 {
        let (mut rest, mut place) = (kept as u32, 0);
        while rest != 0 {
            orders[kept][place] = rest.trailing_zeros();
            rest &= rest - 1;
            place += 1;
        }
        kept += 1;
    }
    Packings(orders)
};

/// Plain arrays, which the compiler vectorises as far as the target allows.
#[derive(Clone, Copy)]
pub(super) struct Portable([u32; WIDTH]);

/// Defines methods that combine two vectors lane by lane.
macro_rules! lane_by_lane {
    ($($name:ident: |$a:ident, $b:ident| $result:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            Self(from_fn(|lane| {
                let ($a, $b) = (self.0[lane], other.0[lane]);
                $result
            }))
        }
    )*};
}

impl BitAnd for Portable {
    type Output = Self;
    lane_by_lane! { bitand: |a, b| a & b; }
}

impl BitOr for Portable {
    type Output = Self;
    lane_by_lane! { bitor: |a, b| a | b; }
}

impl BitXor for Portable {
    type Output = Self;
    lane_by_lane! { bitxor: |a, b| a ^ b; }
}

impl Lanes for Portable {
    lane_by_lane! {
        without: |a, b| a & !b;
        plus: |a, b| a.wrapping_add(b);
        minus: |a, b| a.wrapping_sub(b);
        distance: |a, b| a.abs_diff(b);
        min: |a, b| a.min(b);
        shift_up: |a, b| a.unbounded_shl(b);
        shift_down: |a, b| a.unbounded_shr(b);
        equals: |a, b| u32::from(a == b).wrapping_neg();
        exceeds: |a, b| u32::from(a > b).wrapping_neg();
    }

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self([word; WIDTH])
    }

    #[inline(always)]
    fn load(words: &[u32; WIDTH]) -> Self {
        Self(*words)
    }

    #[inline(always)]
    fn store(self, words: &mut [u32; WIDTH]) {
        *words = self.0;
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        (self & yes) | no.without(self)
    }

    #[inline(always)]
    fn rank(self) -> Self {
        Self(from_fn(|lane| self.0[lane].count_ones() * RANK_UNIT))
    }

    #[inline(always)]
    fn exponent(self) -> Self {
        Self(from_fn(|lane| (self.0[lane] as i32 as f32).to_bits() >> 23))
    }

    #[inline(always)]
    fn bits(self) -> u8 {
        (0..WIDTH).fold(0, |bits, lane| bits | (self.0[lane] & 1 << lane)) as u8
    }

    #[inline(always)]
    fn permute(self, order: Self) -> Self {
        Self(from_fn(|lane| self.0[order.0[lane] as usize % WIDTH]))
    }
}
