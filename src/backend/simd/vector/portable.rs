//! Vectors as plain arrays, which the compiler maps to the instructions that every processor of its target has.

use super::{CacheLine, Vector, WORDS, Wide};

#[derive(Clone, Copy)]
pub(super) struct Portable([u32; WORDS]);

impl Portable {
    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        for word in 0..WORDS {
            self.0[word] = combine(self.0[word], other.0[word]);
        }
        self
    }
}

fn all_or_none(condition: bool) -> u32 {
    u32::from(condition).wrapping_neg()
}

impl Vector for Portable {
    /// Each word is all ones or all zeros.
    type Mask = Self;
    const LOOKS_UP_BYTES: bool = false;

    #[inline(never)]
    fn compile<R>(kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn from_words(words: &[u32; WORDS]) -> Self {
        Self(*words)
    }

    #[inline(always)]
    fn quarters(numbers: &[Wide; WORDS]) -> [Self; 4] {
        let mut quarters = [Self::splat(0); 4];
        for (word, number) in numbers.iter().enumerate() {
            for (quarter, vector) in quarters.iter_mut().enumerate() {
                vector.0[word] = (number.0 >> (32 * quarter)) as u32;
            }
        }
        quarters
    }

    #[inline(always)]
    fn words(self) -> [u32; WORDS] {
        self.0
    }

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self::from_words(&[word; WORDS])
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.zip(other, u32::wrapping_add)
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.zip(other, u32::wrapping_mul)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.zip(other, u32::min)
    }

    #[inline(always)]
    fn shift_up(self, places: u32) -> Self {
        self.zip(self, |a, _| a.wrapping_shl(places))
    }

    #[inline(always)]
    fn shift_down(self, places: u32) -> Self {
        self.zip(self, |a, _| a.wrapping_shr(places))
    }

    #[inline(always)]
    fn exp2(self) -> Self {
        self.zip(self, |a, _| 1u32.wrapping_shl(a))
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        self.zip(self, |a, _| a.count_ones())
    }

    #[inline(always)]
    fn count_ones_by_halves(self) -> Self {
        self.zip(self, |word, _| {
            let twos = word - (word >> 1 & 0x5555_5555);
            let fours = (twos & 0x3333_3333) + (twos >> 2 & 0x3333_3333);
            let bytes = (fours + (fours >> 4)) & 0x0f0f_0f0f;
            (bytes + (bytes >> 8)) & 0x00ff_00ff
        })
    }

    #[inline(always)]
    fn plus_products(mut self, a: Self, b: Self) -> Self {
        for low in (0..WORDS).step_by(2) {
            let product = |word: usize| u64::from(a.0[word]) * u64::from(b.0[word]);
            let sum = (u64::from(self.0[low + 1]) << 32 | u64::from(self.0[low])) + product(low) + product(low + 1);
            (self.0[low], self.0[low + 1]) = (sum as u32, (sum >> 32) as u32);
        }
        self
    }

    #[inline(always)]
    fn numbers(self) -> [Wide; 4] {
        let number = |words: &[u32]| Wide(words.iter().rfold(0, |number, &word| number << 32 | u128::from(word)));
        // The compiler finds its vectors by working back from stores, so it is given some.
        let words = std::hint::black_box(self.0);
        std::array::from_fn(|quarter| number(&words[4 * quarter..][..4]))
    }

    #[inline(always)]
    fn meets(self, other: Self) -> Self {
        self.zip(other, |a, b| all_or_none(a & b != 0))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        self.zip(other, |a, b| all_or_none(a == b))
    }

    #[inline(always)]
    fn select(mask: Self, yes: Self, no: Self) -> Self {
        yes.and(mask).or(no.without(mask))
    }

    #[inline(always)]
    fn mask_bits(mask: Self) -> u16 {
        let mut bits = 0;
        for word in 0..WORDS {
            bits |= mask.0[word] & 1 << word;
        }
        bits as u16
    }

    #[inline(always)]
    fn compress(self, mut keep: u16, room: &mut [u32; WORDS]) {
        for place in room {
            if keep == 0 {
                break;
            }
            *place = self.0[keep.trailing_zeros() as usize];
            keep &= keep - 1;
        }
    }

    #[inline(always)]
    fn look_up_bytes(self, table: &CacheLine, _half: usize, _is_wide: bool) -> Self {
        let table = table.0.map(u32::to_le_bytes);
        let byte = |index: u8| table.as_flattened()[usize::from(index % 64)];
        self.zip(self, |indices, _| u32::from_le_bytes(indices.to_le_bytes().map(byte)))
    }

    #[inline(always)]
    fn summary(self) -> u32 {
        self.0.into_iter().fold(0, |any, word| any | word)
    }

    /// A float's exponent is the place of its one bit, and converting is quicker than counting ones.
    #[inline(always)]
    fn pop_lowest(self) -> (Self, Self) {
        let place = |word: u32, _| (((word & word.wrapping_neg()) as i32 as f32).to_bits() >> 23).wrapping_add(1) & 31;
        (self.zip(self, place), self.and(self.minus_one()))
    }
}
