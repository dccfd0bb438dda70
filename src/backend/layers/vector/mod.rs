//! Vectors of 512 bits, with the instructions chosen at run time.
//!
//! The engine is written once, over [`Vector`]. A vector is 16 words to some kernels and 512 one-bit lanes to others.
//! Its tables are laid out for that size on every processor, so it cannot use `lanes`, whose width is the processor's.

mod memory;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(super) use self::memory::{Appender, Queue};
use super::geometry::Board;

/// Words in a vector.
pub(super) const WORDS: usize = 16;
/// Bits in a vector.
pub(super) const LANES: usize = 32 * WORDS;

/// A vector at rest: one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Line(pub [u32; WORDS]);

/// Operations on 16 words at once. They are fast only inside [`Vector::enter`], and only if everything between
/// is inlined, which is why the kernels use `#[inline(always)]` and plain loops.
pub(super) trait Vector: Copy {
    /// A choice among the words.
    type Mask: Copy;
    /// Whether [`Vector::look_up`] is one instruction.
    const LOOKS_UP_BYTES: bool;

    /// Runs `kernel` as code that is compiled for this instruction set.
    fn enter<T>(kernel: impl FnOnce() -> T) -> T;

    fn load(words: &[u32; WORDS]) -> Self;
    /// The four words of each board, the lowest first.
    fn quarters(boards: &[Board; WORDS]) -> [Self; 4];
    fn words(self) -> [u32; WORDS];
    fn splat(word: u32) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// The bits of `self` that `other` lacks.
    fn without(self, other: Self) -> Self;
    /// The wrapping sum.
    fn plus(self, other: Self) -> Self;
    /// The wrapping product.
    fn times(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    /// Shifts towards the high bits by fewer than 32 places.
    fn up(self, places: u32) -> Self;
    /// Shifts towards the low bits by fewer than 32 places.
    fn down(self, places: u32) -> Self;
    /// 2 to the power of each word, which is below 32.
    fn exp2(self) -> Self;
    fn count_ones(self) -> Self;
    /// The words that share a bit with those of `other`.
    fn meets(self, other: Self) -> Self::Mask;
    fn equals(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, chosen: Self, otherwise: Self) -> Self;
    /// One bit for each word.
    fn mask_bits(mask: Self::Mask) -> u16;
    /// The words named in `keep`, moved to the front. What follows them is arbitrary.
    fn compress(self, keep: u16) -> Self;
    /// For each of the 64 bytes, the byte of `table` that its low six bits name.
    fn look_up(self, table: Self) -> Self;
    /// A hint that `address`, which need not be valid, will soon be used.
    fn prefetch<T>(_address: *const T) {}

    #[inline(always)]
    fn read(line: &Line) -> Self {
        Self::load(&line.0)
    }

    #[inline(always)]
    fn line(self) -> Line {
        Line(self.words())
    }

    /// The first 16 of `words`.
    #[inline(always)]
    fn load_from(words: &[u32]) -> Self {
        Self::load(words.first_chunk().expect("buffers have a vector to spare"))
    }

    /// Overwrites the first 16 of `words`.
    #[inline(always)]
    fn store_to(self, words: &mut [u32]) {
        *words.first_chunk_mut().expect("buffers have a vector to spare") = self.words();
    }

    /// One bit for each word that is not 0.
    #[inline(always)]
    fn nonzero(self) -> u16 {
        Self::mask_bits(self.meets(self))
    }

    #[inline(always)]
    fn minus_one(self) -> Self {
        self.plus(Self::splat(u32::MAX))
    }

    /// The place of the lowest bit of each word, and the word without it.
    #[inline(always)]
    fn pop_lowest(self) -> (Self, Self) {
        let less = self.minus_one();
        (less.without(self).count_ones(), less.and(self))
    }

    /// The `bits` bits from `first` on, of the numbers whose words are `quarters`.
    #[inline(always)]
    fn bit_field(quarters: &[Self; 4], first: usize, bits: usize) -> Self {
        let (word, shift) = (first / 32, first % 32);
        let mut field = quarters[word].down(shift as u32);
        if shift + bits > 32 {
            field = field.or(quarters[word + 1].up(32 - shift as u32));
        }
        field.and(Self::splat((1 << bits) - 1))
    }

    /// 0, 1, ..., 15.
    #[inline(always)]
    fn ramp() -> Self {
        Self::load(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
    }
}

/// Evaluates an expression inside [`Vector::enter`].
macro_rules! kernel {
    ($vector:ty, $body:expr) => {
        <$vector>::enter(
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use kernel;

/// One bit for each of the first `count` words, or for all of them.
#[inline(always)]
pub(super) fn first_words(count: usize) -> u16 {
    ((1u32 << count.min(WORDS)) - 1) as u16
}

/// Work that can run on any vector type.
pub(super) trait Job {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

/// A set of instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub(super) enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    X86(x86::Detected),
}

impl Instructions {
    /// All that can run here, the fastest last.
    pub(super) fn available() -> Vec<Self> {
        let sets = std::iter::once(Self::Portable);
        #[cfg(target_arch = "x86_64")]
        let sets = sets.chain(x86::detect().map(Self::X86));
        sets.collect()
    }

    pub(super) fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self::Portable)
    }

    pub(super) fn run<J: Job>(self, job: J) -> J::Output {
        match self {
            Self::Portable => job.run::<portable::Portable<portable::Baseline>>(),
            #[cfg(target_arch = "x86_64")]
            Self::X86(detected) => detected.run(job),
        }
    }
}
