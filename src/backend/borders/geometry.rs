//! Cells, axes and directions.

/// (x, y, z), counted from 0.
pub(super) type Point = [usize; 3];

/// The queen's directions, less the three axes. Numbers 2f and 2f + 1 lie flat in the layers of axis f.
pub(super) const DIAGONALS: [[isize; 3]; 10] = [
    [0, 1, 1],
    [0, 1, -1],
    [1, 0, 1],
    [1, 0, -1],
    [1, 1, 0],
    [1, -1, 0],
    [1, 1, 1],
    [1, 1, -1],
    [1, -1, 1],
    [1, -1, -1],
];

/// The axis along which a diagonal does not move, unless it is a space diagonal.
pub(super) fn still_axis(diagonal: usize) -> Option<usize> {
    (diagonal < 6).then_some(diagonal / 2)
}

/// The other two axes, in cyclic order. In a layer of `axis` they number the rows and the columns.
pub(super) fn others(axis: usize) -> [usize; 2] {
    [[1, 2], [2, 0], [0, 1]][axis]
}

/// The cell on this row and column of a layer of `axis`.
pub(super) fn in_layer(axis: usize, layer: usize, [row, column]: [usize; 2]) -> Point {
    match axis {
        0 => [layer, row, column],
        1 => [column, layer, row],
        _ => [row, column, layer],
    }
}

/// The row and column of a point, seen along `axis`.
pub(super) fn seen_along(axis: usize, point: Point) -> [usize; 2] {
    let [rows, columns] = others(axis);
    [point[rows], point[columns]]
}

pub(super) fn with(mut point: Point, axis: usize, value: usize) -> Point {
    point[axis] = value;
    point
}

/// Whether z = a·x + b·y is a cube on the torus of this order: no direction may lie in that plane.
pub(super) fn is_toroidal(order: usize, [a, b]: [usize; 2]) -> bool {
    let rise = |[dx, dy, dz]: [isize; 3]| (a as isize * dx + b as isize * dy - dz).unsigned_abs();
    let is_unit = |number: usize| (2..=order).all(|d| !(order.is_multiple_of(d) && number.is_multiple_of(d)));
    DIAGONALS.map(rise).into_iter().chain([a, b]).all(is_unit)
}
