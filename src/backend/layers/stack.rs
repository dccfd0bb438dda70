//! Plain search from a triple to whole cubes, and from a reached cube to its orbit.

use std::collections::VecDeque;

use itertools::{Itertools, iproduct};

use super::geometry::{Board, Cells, Geometry, bits};

/// The layers, from the bottom up.
pub(super) type Cube = Vec<Board>;

/// Adds every cube that has these three layers next to each other, in this order or upside down.
pub(super) fn complete(geometry: Geometry, triple: [Board; 3], cubes: &mut Vec<Cube>) {
    grow(geometry, &mut triple.into(), true, cubes);
}

/// Adds any number of layers on top and then the rest below, which reaches each height of the triple once.
fn grow(geometry: Geometry, stack: &mut VecDeque<Board>, may_rise: bool, cubes: &mut Vec<Cube>) {
    if stack.len() == geometry.n {
        cubes.push(stack.iter().copied().collect());
        cubes.push(stack.iter().rev().copied().collect());
        return;
    }
    if may_rise {
        for board in next_layers(geometry, stack.iter().rev()) {
            stack.push_back(board);
            grow(geometry, stack, true, cubes);
            stack.pop_back();
        }
    }
    for board in next_layers(geometry, stack.iter()) {
        stack.push_front(board);
        grow(geometry, stack, false, cubes);
        stack.pop_front();
    }
}

/// The boards that fit beyond `layers`, which come nearest first.
fn next_layers<'a>(geometry: Geometry, layers: impl Iterator<Item = &'a Board>) -> Vec<Board> {
    let mut cells = geometry.all_cells();
    for (distance, &layer) in (1..).zip(layers) {
        geometry.strike(&mut cells, layer, distance);
    }
    let mut boards = Vec::new();
    fill(geometry, &cells, geometry.whole_row(), Board::default(), &mut boards);
    boards
}

/// Fills the `open` rows of `board` from `cells` in every way, the tightest row first.
fn fill(geometry: Geometry, cells: &Cells, open: u32, board: Board, boards: &mut Vec<Board>) {
    let Some(row) = bits(open).min_by_key(|&row| cells[row].count_ones()) else {
        boards.extend(geometry.has_both_diagonals(board).then_some(board));
        return;
    };
    if bits(open).fold(0, |columns, row| columns | cells[row]).count_ones() < open.count_ones() {
        return;
    }
    let open = open ^ 1 << row;
    for column in bits(cells[row]) {
        let mut cells = *cells;
        for other in bits(open) {
            cells[other] &= !geometry.spread(column, row.abs_diff(other));
        }
        fill(geometry, &cells, open, board.with(row, column), boards);
    }
}

/// Whether the search reaches `cube`: one of its inner layers is an anchor.
pub(super) fn is_reached(geometry: Geometry, cube: &Cube) -> bool {
    cube[1..geometry.n - 1].iter().any(|&layer| geometry.is_anchor(layer))
}

/// The distinct images of `cube` under the 48 symmetries, in increasing order.
pub(super) fn images(geometry: Geometry, cube: &Cube) -> Vec<Cube> {
    let n = geometry.n;
    let image = |(axes, flips): (Vec<usize>, usize)| {
        let mut image = vec![Board::default(); n];
        for (row, layer) in iproduct!(0..n, 0..n) {
            let queen = [row, cube[layer].column(row), layer];
            let moved =
                |axis: usize| if flips >> axis & 1 == 1 { n - 1 - queen[axes[axis]] } else { queen[axes[axis]] };
            image[moved(2)] = image[moved(2)].with(moved(0), moved(1));
        }
        image
    };
    iproduct!((0..3).permutations(3), 0..8).map(image).sorted().dedup().collect()
}

/// The solutions that a reached cube accounts for: its whole orbit if it is the least reached cube in there.
pub(super) fn credited(geometry: Geometry, cube: &Cube) -> Vec<Cube> {
    let orbit = images(geometry, cube);
    if orbit.iter().find(|image| is_reached(geometry, image)) == Some(cube) { orbit } else { Vec::new() }
}
