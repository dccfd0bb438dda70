//! A set of small integers that can be read 64 at a time, from any offset.

#[derive(Clone)]
pub(super) struct Bits(Vec<u64>);

impl Bits {
    /// An empty set, for members below `limit`.
    pub(super) fn new(limit: usize) -> Self {
        // A window may start at the last member, and reads two words.
        Self(vec![0; limit / 64 + 2])
    }

    pub(super) fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub(super) fn set(&mut self, index: usize, member: bool) {
        let word = &mut self.0[index / 64];
        *word = *word & !(1 << (index % 64)) | u64::from(member) << (index % 64);
    }

    /// Bit k of the result says whether `start + k` is a member.
    pub(super) fn window(&self, start: usize) -> u64 {
        let words = &self.0[start / 64..][..2];
        ((u128::from(words[1]) << 64 | u128::from(words[0])) >> (start % 64)) as u64
    }
}

/// The sums and differences that are taken, for numbers below `limit`.
///
/// A value v is stored as both v and −v. The values y + x and y − x of 64 consecutive partners y
/// of x are then two windows, whichever of x and y is the larger.
#[derive(Clone)]
pub(super) struct Values {
    bits: Bits,
    /// Where the value 0 is stored.
    zero: usize,
}

impl Values {
    /// Only 0 is taken at first, so that no number pairs with itself.
    pub(super) fn new(limit: usize) -> Self {
        let mut values = Self { bits: Bits::new(3 * limit), zero: limit };
        values.set(0, true);
        values
    }

    pub(super) fn set(&mut self, value: usize, taken: bool) {
        self.bits.set(self.zero + value, taken);
        if value < self.zero {
            self.bits.set(self.zero - value, taken);
        }
    }

    pub(super) fn admits(&self, x: usize, y: usize) -> bool {
        !self.bits.contains(self.zero + y + x) & !self.bits.contains(self.zero + y - x)
    }

    /// Bit k of the result says whether `admits(x, start + k)`.
    pub(super) fn admitted(&self, x: usize, start: usize) -> u64 {
        !(self.bits.window(self.zero + start + x) | self.bits.window(self.zero + start - x))
    }
}
