//! Slater's problem: pair each of 1..n with one of n+1..2n so that the 2n sums and differences all differ.

use itertools::iproduct;

use super::{Definition, Group, Line, Shape, SymmetryBreak, shen};
use crate::cell::Cell;

pub(super) struct Slater;

impl Definition for Slater {
    fn shape(&self) -> Shape {
        Shape::Pairing
    }

    fn cells(&self, n: u32) -> Vec<Cell> {
        iproduct!(1..=n, n + 1..=2 * n).map(|(small, large)| Cell::flat(small, large)).collect()
    }

    fn lines_through(&self, _n: u32, pair: Cell) -> Vec<Line> {
        shen::numbers_and_values(pair)
    }

    /// Replacing each partner a by 3n + 1 − a swaps sums with differences.
    fn group(&self) -> Group {
        Group::Mirror { first_column: |n| n + 1 }
    }

    fn break_symmetry(&self, n: u32) -> SymmetryBreak {
        SymmetryBreak::first_half(&(n + 1..=2 * n).map(|large| Cell::flat(1, large)).collect::<Vec<_>>())
    }
}
