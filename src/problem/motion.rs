//! The 8 symmetries of the square, the 48 of the cube and those of higher dimensions, as data.

use std::array;

use itertools::{Itertools, iproduct};

use super::{Cell, MAX_DIMENSIONS};

/// Coordinate `i` of an image is coordinate `axes[i]` of the cell, read from the far end if `flips[i]` is set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RigidMotion {
    pub axes: [usize; MAX_DIMENSIONS],
    pub flips: [bool; MAX_DIMENSIONS],
}

impl RigidMotion {
    /// Every way to permute and reverse the first `dimensions` axes: the identity, the mirror of the last axis, and
    /// then the others. The order numbers the subproblems of `bitboard`, so it must stay.
    pub(crate) fn all(dimensions: usize) -> impl Iterator<Item = Self> {
        iproduct!((0..dimensions).permutations(dimensions), 0..1 << dimensions).map(move |(axes, flips)| Self {
            axes: array::from_fn(|axis| axes.get(axis).copied().unwrap_or(axis)),
            flips: array::from_fn(|axis| axis < dimensions && flips >> (dimensions - 1 - axis) & 1 == 1),
        })
    }

    pub(super) fn mirror(axis: usize) -> Self {
        Self { axes: array::from_fn(|other| other), flips: array::from_fn(|other| other == axis) }
    }

    /// The image of `cell` on a board of side `n`.
    #[inline]
    pub(crate) fn apply(self, n: u32, cell: Cell) -> Cell {
        let point = cell.coordinates();
        let moved = self.axes[..point.len()].iter().zip(self.flips);
        Cell::at(moved.map(|(&axis, is_flipped)| if is_flipped { n + 1 - point[axis] } else { point[axis] }))
    }
}
