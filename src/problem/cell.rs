//! The place of one queen.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};

use crate::base::error::{Error, Result};

pub(crate) const MAX_DIMENSIONS: usize = 6;

/// A cell of a board of two to six dimensions, counted from 1. In `slater` and `shen` it is a pair of numbers, the
/// smaller first.
///
/// Cells are ordered by row, then column, then layer, and so on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "Vec<u32>")]
pub struct Cell {
    /// Those past `dimensions` are 0.
    places: [u32; MAX_DIMENSIONS],
    dimensions: u8,
}

impl Cell {
    /// The cell with these coordinates. Fails unless there are two to six.
    ///
    /// ```
    /// assert_eq!(klarner::Cell::new(&[4, 1, 3, 2])?.coordinates(), [4, 1, 3, 2]);
    /// # Ok::<(), klarner::Error>(())
    /// ```
    pub fn new(coordinates: &[u32]) -> Result<Self> {
        match coordinates.len() {
            2..=MAX_DIMENSIONS => Ok(Self::at(coordinates.iter().copied())),
            _ => Err(Error::input(format!("{coordinates:?} is not a cell of any board"))),
        }
    }

    /// A cell of a flat board, or a pair.
    pub const fn flat(row: u32, column: u32) -> Self {
        Self { places: [row, column, 0, 0, 0, 0], dimensions: 2 }
    }

    /// A cell of a cube.
    pub const fn solid(row: u32, column: u32, layer: u32) -> Self {
        Self { places: [row, column, layer, 0, 0, 0], dimensions: 3 }
    }

    /// As [`Cell::new`], for a caller that knows the number of its coordinates.
    #[inline]
    pub(crate) fn at(coordinates: impl IntoIterator<Item = u32>) -> Self {
        let mut cell = Self { places: [0; MAX_DIMENSIONS], dimensions: 0 };
        for coordinate in coordinates {
            cell.places[usize::from(cell.dimensions)] = coordinate;
            cell.dimensions += 1;
        }
        debug_assert!(cell.dimensions >= 2);
        cell
    }

    /// The row, or the smaller number of a pair.
    pub const fn row(self) -> u32 {
        self.places[0]
    }

    /// The column, or the larger number of a pair.
    pub const fn column(self) -> u32 {
        self.places[1]
    }

    /// The layer; 0 on a flat board.
    pub const fn layer(self) -> u32 {
        self.places[2]
    }

    /// One for each dimension.
    #[inline]
    pub fn coordinates(&self) -> &[u32] {
        &self.places[..usize::from(self.dimensions)]
    }

    /// Row, column and layer, in a type that survives sums and differences.
    pub(crate) fn signed(self) -> [i64; 3] {
        [self.row(), self.column(), self.layer()].map(i64::from)
    }
}

impl TryFrom<Vec<u32>> for Cell {
    type Error = Error;

    fn try_from(coordinates: Vec<u32>) -> Result<Self> {
        Self::new(&coordinates)
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.coordinates().serialize(serializer)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})", self.coordinates().iter().format(", "))
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_keeps_its_coordinates_and_their_order() {
        for dimensions in 2..=MAX_DIMENSIONS {
            let points = vec![[0, 2, 100, u32::MAX]; dimensions].into_iter().multi_cartesian_product().collect_vec();
            let cells = points.iter().map(|point| Cell::new(point).unwrap()).collect_vec();
            assert!(cells.is_sorted_by(|a, b| a < b));
            assert_eq!(cells.iter().map(|cell| cell.coordinates().to_vec()).collect_vec(), points);
        }
        assert!(Cell::new(&[1]).is_err() && Cell::new(&[1; 7]).is_err());
    }
}
