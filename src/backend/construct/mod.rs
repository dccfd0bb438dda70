//! Explicit constructions. Where none applies the answer is "unknown", never "unsat".

mod slater_induction;

use itertools::iproduct;

use super::{Backend, Task, Verdict, problem_of, puzzle_of};
use crate::base::error::{Error, Result};
use crate::problem::{Cell, Problem, Shape, has_klarner_cube, slater};
use crate::question::{Feature, Request, Solution, Stats};

/// A cell, and the columns that it is made from.
const BYTES_PER_QUEEN: f64 = size_of::<Cell>() as f64 + 12.0;

pub(super) struct Construct;

/// The classical knight's-move patterns, known since Pauls (1874): the even columns and then the odd ones,
/// with a few queens moved when n is 2 or 3 modulo 6.
fn classical(n: u32) -> Option<Vec<u32>> {
    let mut even: Vec<u32> = (2..=n).step_by(2).collect();
    let mut odd: Vec<u32> = (1..=n).step_by(2).collect();
    match n % 6 {
        _ if n == 2 || n == 3 => return None,
        2 => {
            odd.swap(0, 1);
            odd[2..].rotate_left(1);
        }
        3 => {
            even.rotate_left(1);
            odd.rotate_left(2);
        }
        _ => {}
    }
    even.append(&mut odd);
    Some(even)
}

/// Pólya (1918): one knight's move after another, around the torus.
fn toroidal(n: u32) -> Option<Vec<u32>> {
    [2, 3].iter().all(|&prime| !n.is_multiple_of(prime)).then(|| (1..=n).map(|row| 1 + 2 * row % n).collect())
}

/// Klarner (1979): the cells (i, j, 3i + 5j), on the torus too.
fn klarner_cube(n: u32) -> Option<Vec<Cell>> {
    let queen = |(row, column)| Cell::solid(row, column, 1 + (3 * row + 5 * column) % n);
    has_klarner_cube(n).then(|| iproduct!(1..=n, 1..=n).map(queen).collect())
}

fn by_row(columns: Option<Vec<u32>>) -> Option<Vec<Cell>> {
    Some((1..).zip(columns?).map(|(row, column)| Cell::flat(row, column)).collect())
}

fn pairing(n: u32, board: Vec<Cell>) -> Vec<Cell> {
    board.into_iter().map(|queen| slater::pair_of(n, queen)).collect()
}

type Construction = fn(u32) -> Result<Option<Vec<Cell>>>;

fn construction(problem: Problem) -> Result<Construction> {
    match problem {
        Problem::Queens => Ok(|n| Ok(by_row(classical(n)))),
        Problem::Toroidal => Ok(|n| Ok(by_row(toroidal(n)))),
        Problem::Reflecting => Ok(|n| Ok(by_row(slater_induction::board(n)))),
        Problem::Slater => Ok(|n| Ok(by_row(slater_induction::board(n)).map(|board| pairing(n, board)))),
        Problem::Latin3d | Problem::Latin3dToroidal => Ok(|n| Ok(klarner_cube(n))),
        _ => Err(Error::unsupported("it has no construction for this problem")),
    }
}

impl Backend for Construct {
    fn name(&self) -> &str {
        "construct"
    }

    /// It never says "unsat", so it owes no proof.
    fn features(&self) -> &[Feature] {
        &[Feature::Proofs, Feature::Stopping, Feature::AnyNumber]
    }

    fn supports(&self, request: &Request) -> Result<()> {
        construction(problem_of(puzzle_of(request)?)?).map(drop)
    }

    fn memory(&self, request: &Request) -> f64 {
        let queens = |n: f64, shape| if shape == Shape::Cube { n * n } else { n };
        puzzle_of(request).map_or(0.0, |puzzle| BYTES_PER_QUEEN * queens(puzzle.n.into(), puzzle.rules.shape()))
    }

    fn solve(&self, task: &Task, _stats: &mut Stats) -> Result<Verdict> {
        let puzzle = puzzle_of(task.request)?;
        let queens = puzzle.pieces() as usize;
        Ok(match construction(problem_of(puzzle)?)?(puzzle.n)? {
            Some(mut cells) if queens <= cells.len() => {
                cells.truncate(queens);
                Verdict::Sat(Solution::Cells(cells))
            }
            _ => Verdict::Unknown,
        })
    }
}
