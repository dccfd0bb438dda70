//! One task behind four problems: pair up numbers so that all sums and differences differ.

use super::bits::{Bits, Values};

/// Pair up the numbers `first .. first + 2 * pairs`.
pub(crate) struct Rules<'a> {
    pub(crate) first: usize,
    pub(crate) pairs: usize,
    /// How many of those pairs are left unmade.
    pub(crate) spare: usize,
    /// Whether each pair takes one number from the lower half and one from the upper.
    pub(crate) two_sided: bool,
    /// Pairs that are already made.
    pub(crate) given: &'a [(usize, usize)],
    /// Values that no pair may have as its sum or difference.
    pub(crate) reserved: &'a [usize],
    /// Whether a pair, the smaller number first, may be made.
    pub(crate) allowed: &'a dyn Fn(usize, usize) -> bool,
}

impl Rules<'_> {
    /// Slater's problem: row i is the number i, and column j the number n + j.
    pub(crate) fn slater(n: usize) -> Self {
        Self { first: 1, pairs: n, spare: 0, two_sided: true, given: &[], reserved: &[], allowed: &|_, _| true }
    }

    pub(super) fn end(&self) -> usize {
        self.first + 2 * self.pairs
    }

    pub(super) fn allows(&self, x: usize, y: usize) -> bool {
        (self.allowed)(x.min(y), x.max(y))
    }
}

/// Some of the pairs, with no value used twice.
pub(super) struct Pairing {
    /// Meaningless for a number that is single.
    partners: Vec<u32>,
    pub(super) singles: Bits,
    pub(super) values: Values,
    pub(super) missing_pairs: usize,
}

impl Pairing {
    /// Just the given pairs, or `None` if they already break a rule.
    pub(super) fn given(rules: &Rules) -> Option<Self> {
        let mut pairing = Self {
            partners: vec![0; rules.end()],
            singles: Bits::new(rules.end()),
            values: Values::new(rules.end()),
            missing_pairs: rules.pairs,
        };
        for number in rules.first..rules.end() {
            pairing.singles.set(number, true);
        }
        for &value in rules.reserved {
            pairing.values.set(value, true);
        }
        for &(x, y) in rules.given {
            let single = pairing.singles.contains(x) && pairing.singles.contains(y);
            if !(single && pairing.values.admits(x, y) && rules.allows(x, y)) {
                return None;
            }
            pairing.join(x, y);
        }
        Some(pairing)
    }

    pub(super) fn partner(&self, number: usize) -> Option<usize> {
        (!self.singles.contains(number)).then(|| self.partners[number] as usize)
    }

    pub(super) fn join(&mut self, x: usize, y: usize) {
        debug_assert!(self.singles.contains(x) && self.singles.contains(y) && self.values.admits(x, y));
        self.partners[x] = y as u32;
        self.partners[y] = x as u32;
        self.mark(x, y, true);
        self.missing_pairs -= 1;
    }

    pub(super) fn split(&mut self, x: usize, y: usize) {
        self.mark(x, y, false);
        self.missing_pairs += 1;
    }

    fn mark(&mut self, x: usize, y: usize, paired: bool) {
        self.singles.set(x, !paired);
        self.singles.set(y, !paired);
        self.values.set(x + y, paired);
        self.values.set(x.abs_diff(y), paired);
    }
}
