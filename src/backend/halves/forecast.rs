//! Whether counting by halves will be quicker than backtracking, by Knuth's estimates of both.
//!
//! The descents are seeded, so the same board always gets the same answer.

use rand::SeedableRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::board::{Board, Quarter, column_side};
use super::split;
use crate::backend::grid::Grid;
use crate::backend::simd::ones;

const DESCENTS: usize = 128;
/// What a step of a join costs in nodes of `bitboard`. It is about 2.2 on AVX-512, and less on AVX2.
const STEP_NODES: f64 = 1.8;
/// What a walked group costs beyond its placements, in steps.
const GROUP_STEPS: f64 = 6.0;
/// A smaller tree is searched in a few milliseconds.
const FEWEST_NODES: f64 = 3e6;

pub(super) fn beats_backtracking(grid: &Grid, uses_symmetry: bool) -> bool {
    let mut dice = ChaCha8Rng::seed_from_u64(0);
    let nodes = nodes(grid, &mut dice);
    // Both searches gain the same from turns and reflections.
    nodes > FEWEST_NODES
        && Board::of(grid, uses_symmetry).is_ok_and(|board| STEP_NODES * steps(&board, &mut dice) < nodes)
}

/// The nodes of a search that always takes the row with the fewest free cells.
fn nodes(grid: &Grid, dice: &mut ChaCha8Rng) -> f64 {
    let (attacks, mut nodes) = (grid.attacks(), 0.0);
    let mut start: Vec<(usize, u64)> = grid.free_cells().into_iter().enumerate().collect();
    for &[row, column] in &grid.given {
        start.retain(|&(other, _)| other != usize::from(row));
        start.iter_mut().for_each(|(other, cells)| *cells &= !attacks[usize::from(row)][usize::from(column)][*other]);
    }
    for _ in 0..DESCENTS {
        let (mut open, mut spread) = (start.clone(), 1.0);
        while let Some(best) = (0..open.len()).min_by_key(|&at| open[at].1.count_ones())
            && open.iter().fold(0, |reached, (_, cells)| reached | cells).count_ones() as usize >= open.len()
        {
            let (row, choices) = open.remove(best);
            let Some(column) = ones(choices).choose(dice) else { break };
            spread *= f64::from(choices.count_ones());
            nodes += spread;
            open.iter_mut().for_each(|(other, cells)| *cells &= !attacks[row][column][*other]);
        }
    }
    nodes / DESCENTS as f64
}

/// The placements of so many pieces in a quarter, on a typical set of its rows.
fn placements(quarter: &Quarter, pieces: usize, dice: &mut ChaCha8Rng) -> f64 {
    let mut descend = || {
        let (mut columns, mut lines, mut spread) = (0, 0, 1.0);
        for row in quarter.rows.sample(dice, pieces) {
            let free = || row.iter().filter(|cell| cell.0 & columns == 0 && cell.1 & lines == 0);
            spread *= free().count() as f64;
            let cell = free().choose(dice)?;
            (columns, lines) = (columns | cell.0, lines | cell.1);
        }
        Some(spread)
    };
    (0..DESCENTS).filter_map(|_| descend()).sum::<f64>() / DESCENTS as f64
}

/// The steps of all joins.
fn steps(board: &Board, dice: &mut ChaCha8Rng) -> f64 {
    let mut steps = 0.0;
    for pieces in split::pieces(board) {
        let sets = |side: usize| split::binomial(board.sizes[side], pieces[0][side % 2]);
        for (colour, quarters) in board.quarters.iter().enumerate() {
            let [sliced, walked] = [0, 1].map(|side| placements(&quarters[side], pieces[colour][side], dice));
            let [sliced_groups, walked_groups] = [0, 1].map(|side| sets(column_side(colour, side)));
            let slices = (sliced + 8.0 * sliced_groups.min(sliced)) / 512.0 + 0.5;
            // The more lanes a group has, the more of the walk its tree saves.
            let walked_share = (sliced / sliced_groups / 24.0).max(1.0).powf(-0.45);
            steps += sets(0) * sets(1) * slices * (walked * walked_share + GROUP_STEPS * walked_groups);
        }
    }
    steps
}
