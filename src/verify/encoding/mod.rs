//! Checks that every solution of a problem satisfies a CNF, so that refuting the CNF refutes the problem.
//!
//! Variable k is the k-th cell in lexicographic order. A clause must say either that two cells
//! which attack each other do not both hold a queen, or that a line which must hold a queen does.

#[cfg(test)]
mod tests;

use itertools::{Itertools, iproduct};

use super::board::{self, Fault};
use crate::base::error::{Error, Result};
use crate::model::Cnf;
use crate::problem::{Cell, Problem, Puzzle, Rules};

/// How many clauses have each kind of reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Reasons {
    /// Two cells that attack each other.
    pub attacks: u64,
    /// A row, a column, a line along an axis of the cube, or the pairs that use one number.
    pub lines: u64,
    /// A diagonal that holds a queen by a counting argument.
    pub implied_lines: u64,
}

enum Necessity {
    Required,
    Implied,
}

pub(crate) fn check(rules: &Rules, n: u32, cnf: &Cnf) -> Result<Reasons> {
    let puzzle = Puzzle::new(rules.clone(), n)?;
    if puzzle.needs_moves() || board::pieces_needed(&puzzle) != u64::from(n).pow(board::dimensions(rules) as u32 - 1) {
        return Err(Error::usage(format!(
            "{rules} has a shape, a goal or a number of pieces of its own, so its encoding cannot be checked"
        )));
    }
    let side = u128::from(n);
    let cells = if *rules == Problem::Shen { side * (2 * side - 1) } else { side.pow(board::dimensions(rules) as u32) };
    if cells != cnf.variables.into() {
        return Err(Error::input(format!(
            "it has {} variables, but {rules} {n} has {cells} cells; only the pairwise encoding, without symmetry \
             breaking or blocked cells, can be checked",
            cnf.variables
        )));
    }

    let mut reasons = Reasons::default();
    for (number, clause) in (1u64..).zip(cnf.clauses.iter()) {
        let variables = clause.iter().map(|literal| literal.unsigned_abs()).sorted_unstable().dedup();
        let cells = variables.map(|variable| cell(rules, n, variable - 1)).collect_vec();
        let unjustified = |why: String| Err(Error::failed(format!("clause {number} is not justified: {why}")));
        let shown = || cells.iter().take(3).join(", ") + if cells.len() > 3 { ", ..." } else { "" };
        let attacks_first =
            |&cell: &Cell| matches!(board::check_partial(&puzzle, &[&[cells[0], cell]]), Err(Fault::Attack { .. }));
        if clause.is_empty() {
            return unjustified("it is empty".into());
        } else if clause.iter().all(|&literal| literal > 0) {
            match line(rules, n, &cells) {
                Some(Necessity::Required) => reasons.lines += 1,
                Some(Necessity::Implied) => reasons.implied_lines += 1,
                None if rules.variant().is_some()
                    && cells.len() == n as usize
                    && cells[1..].iter().all(attacks_first) =>
                {
                    let doubt = "may be an implied line, and those of a variant cannot be checked";
                    return Err(Error::input(format!("clause {number} {doubt}; encode with --implied off")));
                }
                None => return unjustified(format!("{} is not a whole line that must hold a queen", shown())),
            }
        } else if clause.iter().all(|&literal| literal < 0) && cells.len() == 2 {
            if !attacks_first(&cells[1]) {
                return unjustified(format!("{} and {} do not attack each other", cells[0], cells[1]));
            }
            reasons.attacks += 1;
        } else {
            return unjustified(format!("it is about {}, and is neither a line nor a forbidden pair", shown()));
        }
    }
    Ok(reasons)
}

/// The cell that has `rank` cells before it.
fn cell(rules: &Rules, n: u32, rank: u32) -> Cell {
    match rules.built_in() {
        Some(Problem::Slater) => Cell::flat(rank / n + 1, n + rank % n + 1),
        Some(Problem::Shen) => {
            // Counted from the end, 1 pair starts with 2n − 1, then 2 with 2n − 2, and so on.
            let after = n * (2 * n - 1) - 1 - rank;
            let whole_runs = ((8 * after + 1).isqrt() - 1) / 2;
            Cell::flat(2 * n - 1 - whole_runs, 2 * n - (after - whole_runs * (whole_runs + 1) / 2))
        }
        _ => Cell::at((0..board::dimensions(rules) as u32).rev().map(|later| rank / n.pow(later) % n + 1)),
    }
}

/// Why every solution has a queen on one of `cells`, which are distinct.
///
/// Each case is the pigeonhole principle: some queens lie on as many lines, and no two share one.
fn line(rules: &Rules, n: u32, cells: &[Cell]) -> Option<Necessity> {
    let length = if *rules == Problem::Shen { 2 * n - 1 } else { n };
    if cells.len() != length as usize {
        return None;
    }
    let problem = match rules {
        Rules::BuiltIn(problem) => problem,
        // A rook's move has as many lines as there are pieces.
        Rules::Variant(variant) => {
            let moves =
                |axis: &usize| cells.iter().any(|cell| cell.coordinates()[*axis] != cells[0].coordinates()[*axis]);
            let is_along = |ride: &Vec<i32>| (0..ride.len()).filter(moves).all(|axis| ride[axis] != 0);
            let mut rooks =
                variant.movement().rides.iter().filter(|ride| ride.iter().map(|it| it.abs()).sum::<i32>() == 1);
            return rooks.any(is_along).then_some(Necessity::Required);
        }
    };
    let along = |axes, wraps| is_straight(cells, axes, if wraps { Some(n.into()) } else { None });
    let (required, implied) = match problem {
        // n pairs use each of 2n numbers.
        Problem::Slater | Problem::Shen => {
            let in_every_pair = |number| cells.iter().all(|pair| pair.coordinates().contains(number));
            (cells[0].coordinates().iter().any(in_every_pair), false)
        }
        // There are n rows and n columns. A torus has only n diagonals each way, too.
        Problem::Queens | Problem::Reflecting => (along(1, false), false),
        Problem::Toroidal => (along(1, false), along(2, true)),
        // Each axis has n² lines. The plane x = y holds n of those along z, so it holds n queens, and
        // it is made of n diagonals of n cells. The same goes for the other five such planes.
        Problem::Latin3d => (along(1, false), along(2, false)),
        // Every direction has n² lines.
        Problem::Latin3dToroidal => (along(1, false), along(2, true) || along(3, true)),
    };
    required.then_some(Necessity::Required).or(implied.then_some(Necessity::Implied))
}

/// Whether the cells lie on one line whose direction changes this many coordinates.
fn is_straight(cells: &[Cell], axes: usize, modulus: Option<i64>) -> bool {
    let origin = cells[0].signed();
    let is_zero = |offset: i64| modulus.map_or(offset, |n| offset % n) == 0;
    iproduct!(-1..=1, -1..=1, -1..=1).map(<[i64; 3]>::from).any(|direction| {
        let moving = (0..3).filter(|&axis| direction[axis] != 0).collect_vec();
        moving.len() == axes
            && cells.iter().map(|cell| cell.signed()).all(|cell| {
                let steps = (cell[moving[0]] - origin[moving[0]]) * direction[moving[0]];
                (0..3).all(|axis| is_zero(origin[axis] + steps * direction[axis] - cell[axis]))
            })
    })
}
