//! Plain search from a triple to whole cubes, and from a reached cube to its orbit.

use std::collections::VecDeque;

use itertools::{Itertools, iproduct};

use super::geometry::{Board, Cells, Geometry, ROW_BITS, ROW_VALUES};
use crate::backend::simd::ones;
use crate::problem::{Cell, RigidMotion};

/// The layers, from the bottom up.
pub(super) type Cube = Vec<Board>;

/// What grows from triples.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Growth {
    /// Ordered: below, anchor, above, and a fourth layer on top.
    pub quadruples: u64,
    pub cubes: Vec<Cube>,
}

impl Growth {
    /// Adds what has these three layers next to each other, in this order or upside down.
    pub(super) fn complete(&mut self, geometry: Geometry, triple: [Board; 3]) {
        self.grow(geometry, &mut triple.into(), true);
    }

    /// Adds any number of layers on top and then the rest below, which reaches each height of the triple once.
    fn grow(&mut self, geometry: Geometry, stack: &mut VecDeque<Board>, may_rise: bool) {
        self.quadruples += u64::from(stack.len() == 4);
        if stack.len() == geometry.n {
            self.cubes.push(stack.iter().copied().collect());
            self.cubes.push(stack.iter().rev().copied().collect());
            return;
        }
        if may_rise {
            for board in next_layers(geometry, stack.iter().rev()) {
                stack.push_back(board);
                self.grow(geometry, stack, true);
                stack.pop_back();
            }
        }
        for board in next_layers(geometry, stack.iter()) {
            stack.push_front(board);
            self.grow(geometry, stack, false);
            stack.pop_front();
        }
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

/// One of the `open` rows, and the cells of it that a board can use. `None` if a row or a column has no cell left.
fn tightest_choice(cells: &Cells, open: u32) -> Option<(usize, u32)> {
    let (mut once, mut twice, mut least) = (0, 0, u32::MAX);
    for row in ones(open) {
        twice |= once & cells[row];
        once |= cells[row];
        least = least.min(cells[row].count_ones() << ROW_BITS | row as u32);
    }
    let (size, row) = (least >> ROW_BITS, least as usize % ROW_VALUES);
    if size == 0 || once.count_ones() < open.count_ones() {
        return None;
    }
    // Every open column needs a queen, so a column with one cell claims its row.
    let lonely = once & !twice;
    if size == 1 || lonely == 0 {
        return Some((row, cells[row]));
    }
    ones(open).map(|row| (row, cells[row] & lonely)).find(|&(_, claimed)| claimed != 0)
}

/// Fills the `open` rows of `board` from `cells` in every way.
fn fill(geometry: Geometry, cells: &Cells, open: u32, board: Board, boards: &mut Vec<Board>) {
    if open == 0 {
        return boards.extend(geometry.has_both_diagonals(board).then_some(board));
    }
    let Some((row, columns)) = tightest_choice(cells, open) else { return };
    let open = open ^ 1 << row;
    for column in ones(columns) {
        let mut cells = *cells;
        let has_room = ones(open).all(|other| {
            cells[other] &= !geometry.spread(column, row.abs_diff(other));
            cells[other] != 0
        });
        if has_room {
            fill(geometry, &cells, open, board.with(row, column), boards);
        }
    }
}

/// Whether the search reaches `cube`: one of its inner layers is an anchor.
pub(super) fn is_reached(geometry: Geometry, cube: &Cube) -> bool {
    cube[1..geometry.n - 1].iter().any(|&layer| geometry.is_anchor(layer))
}

pub(super) fn queens(cube: &Cube) -> impl Iterator<Item = Cell> {
    let queen = |(row, layer): (usize, usize)| {
        Cell::solid(row as u32 + 1, cube[layer].column(row) as u32 + 1, layer as u32 + 1)
    };
    iproduct!(0..cube.len(), 0..cube.len()).map(queen)
}

/// The distinct images of `cube` under the 48 symmetries, in increasing order.
pub(super) fn images(geometry: Geometry, cube: &Cube) -> Vec<Cube> {
    let n = geometry.n;
    let image = |motion: RigidMotion| {
        let mut image = vec![Board::default(); n];
        for queen in queens(cube) {
            let [row, column, layer] = motion.apply(n as u32, queen).signed().map(|place| place as usize - 1);
            image[layer] = image[layer].with(row, column);
        }
        image
    };
    RigidMotion::all(3).map(image).sorted().dedup().collect()
}

/// The solutions that a reached cube accounts for: its whole orbit if it is the least reached cube in there.
pub(super) fn credited(geometry: Geometry, cube: &Cube) -> Vec<Cube> {
    let orbit = images(geometry, cube);
    debug_assert!(orbit.contains(cube) && 48_usize.is_multiple_of(orbit.len()));
    if orbit.iter().find(|image| is_reached(geometry, image)) == Some(cube) { orbit } else { Vec::new() }
}
