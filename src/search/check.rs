//! Sends each kind of solution to its verifier.

use crate::base::error::{Error, Result};
use crate::problem::Cell;
use crate::question::{Evidence, Instance, InstanceKind, Solution};
use crate::verify::{board, files};

/// Checks `solution` against the definition of `instance`. The error says what is wrong with it.
///
/// ```
/// use klarner::{Cell, Instance, Problem, Solution};
///
/// let board = |columns: [u32; 4]| Solution::Cells((1..).zip(columns).map(|(i, j)| Cell::flat(i, j)).collect());
/// let instance = Instance::new(Problem::Queens, 4)?;
/// assert!(klarner::verify(&instance, &board([2, 4, 1, 3])).is_ok());
/// assert!(klarner::verify(&instance, &board([1, 2, 3, 4])).is_err());
/// # Ok::<(), klarner::Error>(())
/// ```
pub fn verify(instance: &Instance, solution: &Solution) -> Result<()> {
    match (&instance.kind, solution) {
        (InstanceKind::Puzzle(puzzle), Solution::Cells(cells)) => board::check(puzzle, cells).map_err(Error::failed),
        (InstanceKind::Cover(model), Solution::Options(options)) => {
            files::check_cover(model, options).map_err(Error::failed)
        }
        (InstanceKind::Formula(cnf), Solution::TrueVariables(variables)) => {
            files::check_assignment(cnf, variables).map_err(Error::failed)
        }
        _ => Err(Error::usage(format!("this kind of solution does not fit {instance}"))),
    }
}

/// Why there is plainly no solution, if no search is needed to see it.
pub(super) fn obstacle(instance: &Instance) -> Option<(String, Evidence)> {
    let puzzle = instance.puzzle()?;
    let (pieces, cells) = (puzzle.pieces(), puzzle.rules.definition().cell_count(puzzle.n));
    if f64::from(pieces) > cells {
        return Some((format!("there are {cells} cells for {}", puzzle.rules.pieces(pieces)), Evidence::Pigeonhole));
    } else if pieces > puzzle.full_board() && puzzle.rules.definition().has_exact_lines() {
        return Some((
            format!("there are {} lines along each axis for {}", puzzle.full_board(), puzzle.rules.pieces(pieces)),
            Evidence::Pigeonhole,
        ));
    } else if puzzle.given.is_empty() {
        return None;
    }
    let is_blocked = |cell: &&Cell| puzzle.blocked.binary_search(cell).is_ok();
    let clash = match board::check_partial(&puzzle.rules, puzzle.n, &puzzle.given) {
        Err(fault) => Some(format!("the given queens attack each other: {fault}")),
        Ok(()) => puzzle.given.iter().find(is_blocked).map(|cell| format!("{cell} is both given and blocked")),
    };
    clash.map(|why| (why, Evidence::Exhaustive))
}
