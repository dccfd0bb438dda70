//! Seeded local search for the flat boards and the pairings, in memory linear in n.
//!
//! All four problems ask for pairs of numbers whose sums and differences all differ. They differ
//! only in which numbers stand for the rows and the columns.

mod bits;
mod pairing;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use self::pairing::Rules;
pub(crate) use self::walk::search;
use super::{Backend, Task, Verdict, problem_of, puzzle_of};
use crate::base::error::{Error, Result};
use crate::problem::{Cell, Problem, Puzzle};
use crate::question::{Effect, Feature, Request, Solution, Stats, Switch};

/// The partners, two rounds of singles, the pairs, and the cells made from them.
const BYTES_PER_QUEEN: f64 = 28.0 + size_of::<Cell>() as f64;

pub(super) struct Local;

/// What is added to a cell's row and to its column to give a pair of numbers.
fn offsets(puzzle: &Puzzle) -> Result<(u32, u32)> {
    let n = puzzle.n;
    match problem_of(puzzle)? {
        Problem::Slater | Problem::Shen => Ok((0, 0)),
        Problem::Reflecting => Ok((0, n)),
        // With the rows this high, every sum is above every difference, so no diagonal bounces.
        Problem::Queens => Ok((n / 2, n / 2 + n)),
        _ => Err(Error::unsupported("it knows only queens, reflecting, slater and shen")),
    }
}

impl Backend for Local {
    fn name(&self) -> &str {
        "local"
    }

    /// It never says "unsat", so it owes no proof.
    fn features(&self) -> &[Feature] {
        &[Feature::Stopping, Feature::Cells, Feature::Proofs, Feature::AnyNumber]
    }

    fn effect(&self, switch: Switch, _request: &Request) -> Effect {
        Effect::heeded_if(switch == Switch::Seed)
    }

    fn supports(&self, request: &Request) -> Result<()> {
        offsets(puzzle_of(request)?).map(drop)
    }

    fn memory(&self, request: &Request) -> f64 {
        puzzle_of(request).map_or(0.0, |puzzle| BYTES_PER_QUEEN * f64::from(puzzle.n))
    }

    fn solve(&self, task: &Task, stats: &mut Stats) -> Result<Verdict> {
        let puzzle = puzzle_of(task.request)?;
        let (row_offset, column_offset) = offsets(puzzle)?;
        let Some(spare) = puzzle.n.checked_sub(puzzle.pieces()) else { return Ok(Verdict::Unknown) };
        let pair = |cell: &Cell| (cell.row() + row_offset, cell.column() + column_offset);
        let given: Vec<_> = puzzle.given.iter().map(pair).map(|(x, y)| (x as usize, y as usize)).collect();
        let blocked: Vec<_> = puzzle.blocked.iter().map(pair).collect();
        let rules = Rules {
            first: row_offset as usize + 1,
            pairs: puzzle.n as usize,
            spare: spare as usize,
            two_sided: puzzle.rules != Problem::Shen,
            given: &given,
            reserved: &[],
            allowed: &|x, y| blocked.binary_search(&(x as u32, y as u32)).is_err(),
        };
        let Some(pairs) = search(&rules, task.request.method.seed, stats.nodes.insert(0)) else {
            return Ok(Verdict::Unknown);
        };
        let cells = pairs.into_iter().map(|(x, y)| Cell::flat(x - row_offset, y - column_offset));
        Ok(Verdict::Sat(Solution::Cells(cells.collect())))
    }
}
