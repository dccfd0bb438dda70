//! Vectors of 512 bits, with the instructions chosen at run time.
//!
//! `layers` and `halves` are written once, over [`Vector`]. A vector is 16 words to some kernels and 512 one-bit lanes to others.
//! Their tables are laid out for that size on every processor, so they cannot use `lanes`, whose width is the processor's.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod memory;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(in crate::backend) use self::memory::{Appender, Queue};
use super::Cpu;

/// Words in a vector.
pub(in crate::backend) const WORDS: usize = 16;
/// Bits in a vector.
pub(in crate::backend) const LANES: usize = 32 * WORDS;

/// A vector at rest: one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(in crate::backend) struct CacheLine(pub [u32; WORDS]);

/// Four words as one number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(in crate::backend) struct Wide(pub u128);

/// Operations on 16 words at once. They are fast only inside [`Vector::compile`], and only if everything between
/// is inlined, which is why the kernels use `#[inline(always)]` and plain loops.
pub(in crate::backend) trait Vector: Copy {
    /// A choice among the words.
    type Mask: Copy;
    /// Whether [`Vector::look_up_bytes`] is quick.
    const LOOKS_UP_BYTES: bool;
    /// Whether counting ones is one instruction.
    const COUNTS_ONES: bool = false;

    /// Runs `kernel` as code that is compiled for this instruction set.
    fn compile<T>(kernel: impl FnOnce() -> T) -> T;

    fn from_words(words: &[u32; WORDS]) -> Self;
    /// The four words of each number, the lowest first.
    fn quarters(numbers: &[Wide; WORDS]) -> [Self; 4];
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
    fn shift_up(self, places: u32) -> Self;
    /// Shifts towards the low bits by fewer than 32 places.
    fn shift_down(self, places: u32) -> Self;
    /// 2 to the power of each word, which is below 32.
    fn exp2(self) -> Self;
    fn count_ones(self) -> Self;
    /// [`Vector::count_ones`] for each half of each word.
    fn count_ones_by_halves(self) -> Self;
    /// Takes `self` as eight numbers of 64 bits, and adds to each the products of its two words of `a` and `b`.
    fn plus_products(self, a: Self, b: Self) -> Self;
    /// Each four words as one number.
    fn numbers(self) -> [Wide; 4];
    /// The words that share a bit with those of `other`.
    fn meets(self, other: Self) -> Self::Mask;
    fn equals(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// One bit for each word.
    fn mask_bits(mask: Self::Mask) -> u16;
    /// Writes the words named in `keep` to the front of `room`. The rest of it may change.
    fn compress(self, keep: u16, room: &mut [u32; WORDS]);
    /// For each of the 64 bytes, the byte of `table` that it names. All must name bytes of the same `half` of it, and
    /// unless `is_wide`, of the first 16 there.
    fn look_up_bytes(self, table: &CacheLine, half: usize, is_wide: bool) -> Self;
    /// A hint that `address`, which need not be valid, will soon be used.
    fn prefetch<T>(_address: *const T) {}

    #[inline(always)]
    fn read(line: &CacheLine) -> Self {
        Self::from_words(&line.0)
    }

    #[inline(always)]
    fn line(self) -> CacheLine {
        CacheLine(self.words())
    }

    /// The first 16 of `words`.
    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        Self::from_words(words.first_chunk().expect("buffers have a vector to spare"))
    }

    /// [`Vector::compress`] the first 16 of `words`.
    #[inline(always)]
    fn store_compressed(self, keep: u16, words: &mut [u32]) {
        self.compress(keep, words.first_chunk_mut().expect("buffers have a vector to spare"));
    }

    /// 0 exactly if every word is.
    #[inline(always)]
    fn summary(self) -> u32 {
        self.nonzero().into()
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

    /// The place of the lowest bit of each word, which is arbitrary for 0, and the word without it.
    #[inline(always)]
    fn pop_lowest(self) -> (Self, Self) {
        let less = self.minus_one();
        (less.without(self).count_ones(), less.and(self))
    }

    /// The `bits` bits from `first` on, of the numbers whose words are `quarters`.
    #[inline(always)]
    fn bit_field(quarters: &[Self; 4], first: usize, bits: usize) -> Self {
        let (word, shift) = (first / 32, first % 32);
        let mut field = quarters[word].shift_down(shift as u32);
        if shift + bits > 32 {
            field = field.or(quarters[word + 1].shift_up(32 - shift as u32));
        }
        field.and(Self::splat((1 << bits) - 1))
    }

    /// 0, 1, ..., 15.
    #[inline(always)]
    fn ramp() -> Self {
        Self::from_words(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
    }
}

/// Evaluates an expression inside [`Vector::compile`].
macro_rules! kernel {
    ($vector:ty, $body:expr) => {
        <$vector>::compile(
            #[inline(always)]
            || $body,
        )
    };
}
pub(in crate::backend) use kernel;

/// One bit for each of the first `count` words, or for all of them.
#[inline(always)]
pub(in crate::backend) fn first_words(count: usize) -> u16 {
    ((1u32 << count.min(WORDS)) - 1) as u16
}

/// Work that can run on any vector type.
pub(in crate::backend) trait Kernel {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

impl Cpu {
    pub(in crate::backend) fn run_on_vectors<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            Self::Portable => kernel.run::<portable::Portable>(),
            #[cfg(target_arch = "x86_64")]
            Self::X86(extension) => x86::run(extension, kernel),
        }
    }
}
