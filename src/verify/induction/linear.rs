//! Integer forms a·m + b, compared for all m from a bound upward at once.

use std::ops::{Add, Sub};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Linear {
    pub(super) slope: i64,
    pub(super) constant: i64,
}

impl Linear {
    pub(super) const fn new(slope: i64, constant: i64) -> Self {
        Self { slope, constant }
    }

    /// The least m ≥ `bound` at which the two forms are equal.
    pub(super) fn meets(self, other: Self, bound: i64) -> Option<i64> {
        let Self { slope, constant } = self - other;
        match slope {
            0 => (constant == 0).then_some(bound),
            _ => (constant % slope == 0 && -constant / slope >= bound).then(|| -constant / slope),
        }
    }

    /// Whether this form is less than `other` for every m ≥ `bound`.
    pub(super) fn stays_below(self, other: Self, bound: i64) -> bool {
        let Self { slope, constant } = other - self;
        slope >= 0 && slope * bound + constant > 0
    }
}

impl Add for Linear {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.slope + other.slope, self.constant + other.constant)
    }
}

impl Sub for Linear {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.slope - other.slope, self.constant - other.constant)
    }
}
