//! Vectors of 32-bit words for `cover`, `bitboard` and `halves`, of the kind that suits the CPU.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

use super::Cpu;

/// The most words in a vector. Every width divides it.
pub(in crate::backend) const MAX_WIDTH: usize = 16;

/// What [`Lanes::exponent`] adds to the position of a bit.
pub(in crate::backend) const EXPONENT_BIAS: u32 = 127;

/// The size of a table for [`Lanes::gather`].
pub(in crate::backend) const TABLE_WORDS: usize = 1 << 15;

/// The bytes in a *block* of a vector.
pub(in crate::backend) const BLOCK: usize = 16;

/// Words that are worked on side by side.
pub(in crate::backend) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    const WIDTH: usize;
    /// About how many cycles it takes to count the ones in 512 bits.
    const POPCOUNT_COST: usize;
    /// Whether it has two blocks, and instructions for the methods on bytes.
    const IS_QUICK_ON_BYTES: bool = false;
    /// A yes or no for each lane.
    type Mask: Copy;
    /// A way to move some lanes to the front.
    type Compression: Copy;

    fn splat(word: u32) -> Self;
    /// Reads the first `WIDTH` words.
    fn load(words: &[u32]) -> Self;
    /// Writes the first `WIDTH` words.
    fn store(self, words: &mut [u32]);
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
    fn count_ones(self) -> Self;
    /// The exponent field of the word as a float, for words below 2^31. That is the position of the top bit plus
    /// [`EXPONENT_BIAS`], provided that the bit below it is clear.
    fn exponent(self) -> Self;
    /// The words of `table` at these positions, modulo its size.
    fn gather(self, table: &[u32; TABLE_WORDS]) -> Self;
    /// The least word of all lanes.
    fn least(self) -> u32;

    fn equals(self, other: Self) -> Self::Mask;
    /// For words below 2^31.
    fn exceeds(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// Bit `i` is lane `i`.
    fn mask_bits(mask: Self::Mask) -> u32;
    /// The inverse of [`Lanes::mask_bits`]. Bits from `WIDTH` on are ignored.
    fn mask_from_bits(bits: u32) -> Self::Mask;

    /// Moves the lanes whose bits are set to the front, in order. The lanes behind them hold anything.
    fn compression(kept: u32) -> Self::Compression;
    /// Writes the first `WIDTH` words.
    fn store_compressed(self, compression: Self::Compression, words: &mut [u32]);

    /// [`Lanes::count_ones`], half done. Up to 31 such tallies may be added before [`Lanes::total`] finishes it.
    #[inline(always)]
    fn tally_ones(self) -> Self {
        self.count_ones()
    }

    #[inline(always)]
    fn total(self) -> Self {
        self
    }

    /// The words of `table` at these positions, modulo 32.
    #[inline(always)]
    fn look_up(self, table: &[u32; 32]) -> Self {
        let mut positions = [0; MAX_WIDTH];
        self.store(&mut positions);
        Self::load(&positions.map(|position| table[position as usize % 32]))
    }

    /// Writes the positions of the set bits, plus `base`, to the front of `room`. The rest of it may change.
    #[inline(always)]
    fn list_ones(word: u64, base: u16, room: &mut [u16; 64]) {
        list_ones_by_fours(word, base, room);
    }

    /// The bytes in order, and then zeros.
    #[inline(always)]
    fn bytes(self) -> [u8; 4 * MAX_WIDTH] {
        let mut words = [0; MAX_WIDTH];
        self.store(&mut words);
        words.map(u32::to_le_bytes).as_flattened().try_into().expect("four bytes for each word")
    }

    /// The first two blocks, as far as it has them.
    #[inline(always)]
    fn from_blocks(first: [u32; 4], second: [u32; 4]) -> Self {
        Self::load([first, second, [0; 4], [0; 4]].as_flattened())
    }

    /// In each block, the bytes of both in turn: those of the lower halves, and those of the upper halves.
    fn interleave_bytes(self, other: Self) -> [Self; 2] {
        let both = [self.bytes(), other.bytes()];
        [0, BLOCK / 2].map(|half| from_bytes(|at| both[at % 2][at - at % BLOCK + half + at % BLOCK / 2]))
    }

    /// The bytes of `table` at these positions, which are below 16.
    fn look_up_bytes(self, table: &[u8; BLOCK]) -> Self {
        zip_bytes(self, self, |position, _| table[usize::from(position)])
    }

    /// Stops at 255.
    fn plus_bytes(self, other: Self) -> Self {
        zip_bytes(self, other, u8::saturating_add)
    }

    fn min_bytes(self, other: Self) -> Self {
        zip_bytes(self, other, u8::min)
    }

    /// 255 where they are equal, and 0 elsewhere.
    fn equal_bytes(self, other: Self) -> Self {
        zip_bytes(self, other, |a, b| u8::from(a == b).wrapping_neg())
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
    fn nonzero(self) -> u32 {
        Self::mask_bits(self.equals(Self::splat(0))) ^ ((1 << Self::WIDTH) - 1)
    }
}

fn from_bytes<V: Lanes>(byte: impl Fn(usize) -> u8) -> V {
    V::load(&from_fn::<_, MAX_WIDTH, _>(|word| u32::from_le_bytes(from_fn(|at| byte(4 * word + at)))))
}

fn zip_bytes<V: Lanes>(first: V, second: V, combine: impl Fn(u8, u8) -> u8) -> V {
    let (first, second) = (first.bytes(), second.bytes());
    from_bytes(|at| combine(first[at], second[at]))
}

/// Four at a time, wanted or not, since a test for each would mispredict.
#[inline(always)]
fn list_ones_by_fours(mut word: u64, base: u16, room: &mut [u16; 64]) {
    for four in room.as_chunks_mut::<4>().0 {
        for position in four {
            *position = base + word.trailing_zeros() as u16;
            word &= word.wrapping_sub(1);
        }
        if word == 0 {
            break;
        }
    }
}

/// Work that is compiled once for each kind of lanes. All of it must be `#[inline(always)]` to gain from them.
pub(in crate::backend) trait Kernel {
    type Output;

    fn run<V: Lanes>(self) -> Self::Output;
}

impl Cpu {
    #[inline(always)]
    pub(in crate::backend) fn run_on_lanes<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            Self::Portable => kernel.run::<portable::Portable>(),
            #[cfg(target_arch = "x86_64")]
            Self::X86(extension) => x86::run(extension, kernel),
        }
    }

    /// Lets the compiler use this CPU's instructions in plain code. Mark the closure `#[inline(always)]`.
    #[inline(always)]
    pub fn compile<R>(self, work: impl FnOnce() -> R) -> R {
        struct Plain<F>(F);
        impl<R, F: FnOnce() -> R> Kernel for Plain<F> {
            type Output = R;

            #[inline(always)]
            fn run<V: Lanes>(self) -> R {
                self.0()
            }
        }
        self.run_on_lanes(Plain(work))
    }
}
