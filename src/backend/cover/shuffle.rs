//! The one stream of shuffles that the partition `cover-v1` rests on.
//!
//! It is ChaCha8 (Bernstein, 2008), drawn on as rand 0.9 did when that partition was released. A library may change
//! its stream in any version, and old and new parts would then add up to a wrong total.

/// ChaCha's four constants, then the key.
const START: [u32; 12] = [
    0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, 0xf973f2ec, 0x45cdb581, 0x7346f087, 0xad6cad06, 0xe3a3d0d0,
    0x67e71733, 0x72ea9bf2, 0xfe7d8ad7,
];

#[derive(Default)]
pub(super) struct FrozenShuffle {
    block: [u32; 16],
    drawn: usize,
}

fn block(number: u64) -> [u32; 16] {
    let mut start = [0; 16];
    start[..12].copy_from_slice(&START);
    (start[12], start[13]) = (number as u32, (number >> 32) as u32);
    let mut words = start;
    // The rounds take columns and diagonals in turn.
    for slant in (0..8).map(|round| round % 2) {
        for column in 0..4 {
            let [a, b, c, d] = [0, 1, 2, 3].map(|row| 4 * row + (column + slant * row) % 4);
            for (sum, addend, mixed, turn) in [(a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)] {
                words[sum] = words[sum].wrapping_add(words[addend]);
                words[mixed] = (words[mixed] ^ words[sum]).rotate_left(turn);
            }
        }
    }
    std::array::from_fn(|at| words[at].wrapping_add(start[at]))
}

impl FrozenShuffle {
    fn word(&mut self) -> u64 {
        let (number, at) = (self.drawn / 16, self.drawn % 16);
        if at == 0 {
            self.block = block(number as u64);
        }
        self.drawn += 1;
        self.block[at].into()
    }

    /// The whole part of `bound` times a random fraction, which gets a second word only if that could carry.
    fn below(&mut self, bound: u32) -> u32 {
        let product = self.word() * u64::from(bound);
        let may_carry = product as u32 > bound.wrapping_neg();
        let rest = if may_carry { (self.word() * u64::from(bound)) >> 32 } else { 0 };
        ((product + rest) >> 32) as u32
    }

    /// Fisher and Yates's shuffle from the front. One draw holds as many choices as fit in a word, in mixed radix.
    pub fn shuffle(&mut self, values: &mut [u32]) {
        let mut last = 1;
        while last < values.len() {
            let (mut bound, mut radices) = (1u32, last as u32 + 1..last as u32 + 1);
            while let Some(larger) = bound.checked_mul(radices.end) {
                (bound, radices.end) = (larger, radices.end + 1);
            }
            let mut choices = self.below(bound);
            for radix in radices.take(values.len() - last) {
                values.swap(last, (choices % radix) as usize);
                (choices, last) = (choices / radix, last + 1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The figure came from rand 0.9.5's `shuffle` on `ChaCha8Rng::seed_from_u64(0)`.
    #[test]
    fn the_stream_is_the_released_one() {
        let (mut dice, mut hash) = (FrozenShuffle::default(), 0u64);
        for length in (0..300).chain([70_000]) {
            let mut values: Vec<u32> = (0..length).collect();
            dice.shuffle(&mut values);
            hash = values.iter().fold(hash, |hash, &value| hash.wrapping_mul(1_000_003).wrapping_add(value.into()));
        }
        assert_eq!(hash, 720_308_752_410_899_418);
    }
}
