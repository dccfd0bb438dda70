//! Places queens row by row, each on the first cell that is free. It needs no graph, so it suits any size of board.

use itertools::Itertools;

use crate::backend::optimum::is_rook_along;
use crate::base::watch;
use crate::problem::{Cell, Line, Puzzle};

/// The queens and their lines. A variant also lists the lines of every cell.
pub(super) fn bytes(puzzle: &Puzzle) -> f64 {
    let definition = puzzle.rules.definition();
    let listed = if puzzle.rules.variant().is_some() { definition.cell_count(puzzle.n) } else { 0.0 };
    let queens = f64::from(puzzle.pieces()).min(definition.cell_count(puzzle.n));
    (queens + listed)
        * (size_of::<Cell>() as f64 + 3.0 * size_of::<Line>() as f64 * definition.lines_per_cell(puzzle.n))
}

/// As many queens as the puzzle asks for, if they are met this way. A *row* is a line along the last axis.
pub(super) fn place(puzzle: &Puzzle) -> Option<Vec<Cell>> {
    debug_assert!(puzzle.invariant.is_empty());
    let (n, last_axis, wanted) = (puzzle.n, puzzle.rules.shape().dimensions() - 1, puzzle.pieces() as usize);
    let (lines_through, one_in_a_row) = (puzzle.rules.definition().lines(n), is_rook_along(puzzle, last_axis));
    let mut queens = puzzle.given.clone();
    let mut taken: foldhash::HashSet<Line> = queens.iter().flat_map(|&queen| lines_through(queen)).collect();
    let (mut rows_left, mut first) = ((n as usize).pow(last_axis as u32), 0);
    for row in vec![1..=n; last_axis].into_iter().multi_cartesian_product() {
        if queens.len() >= wanted || one_in_a_row && queens.len() + rows_left < wanted {
            break;
        }
        rows_left -= 1;
        for place in (first..n).chain(0..first) {
            watch::checkpoint();
            let cell = Cell::at(row.iter().copied().chain([place + 1]));
            let lines = lines_through(cell);
            let is_shut = [&puzzle.given, &puzzle.blocked].iter().any(|cells| cells.binary_search(&cell).is_ok());
            if is_shut || queens.len() == wanted || lines.iter().any(|line| taken.contains(line)) {
                continue;
            }
            queens.push(cell);
            taken.extend(lines);
            if one_in_a_row {
                // The cells just past the last queen are the likeliest to be free, so a row takes few tries.
                first = (place + 1) % n;
                break;
            }
        }
    }
    (queens.len() == wanted).then_some(queens)
}
