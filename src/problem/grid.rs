//! The cells and directions that several problems share.

use itertools::iproduct;

use crate::problem::Cell;

/// One of each opposite pair of the 26 moves, with the letter that names its lines. The three axes come first.
pub(super) const CUBE_DIRECTIONS: [(char, [i64; 3]); 13] = [
    ('x', [1, 0, 0]),
    ('y', [0, 1, 0]),
    ('z', [0, 0, 1]),
    ('a', [1, 1, 0]),
    ('b', [1, -1, 0]),
    ('c', [1, 0, 1]),
    ('d', [1, 0, -1]),
    ('e', [0, 1, 1]),
    ('f', [0, 1, -1]),
    ('g', [1, 1, 1]),
    ('h', [1, 1, -1]),
    ('i', [1, -1, 1]),
    ('j', [1, -1, -1]),
];

/// Every cell of a square or a cube, in increasing order.
pub(super) fn cells(n: u32, dimensions: usize) -> Vec<Cell> {
    match dimensions {
        2 => iproduct!(1..=n, 1..=n).map(|(row, column)| Cell::flat(row, column)).collect(),
        _ => iproduct!(1..=n, 1..=n, 1..=n).map(|(row, column, layer)| Cell::solid(row, column, layer)).collect(),
    }
}

/// The place of a cell among all cells of the cube, from 1.
pub(super) fn cube_rank(n: i64, [row, column, layer]: [i64; 3]) -> i64 {
    ((row - 1) * n + column - 1) * n + layer
}

/// How many coordinates a move changes: 1 along an axis, 2 on a face diagonal, 3 on a space diagonal.
pub(super) fn axes_moved(direction: [i64; 3]) -> usize {
    direction.iter().filter(|&&step| step != 0).count()
}
