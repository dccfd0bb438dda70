//! Our own counters for the flat boards and the pairings, on bit masks and vector instructions.

mod board;
mod compact;
mod game;
mod levels;
mod probe;
mod search;
mod setup;
mod shen;
mod split;
mod symmetry;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;

use self::board::Edge;
use self::setup::Setup;
use super::{Backend, Task, Verdict, Visit, problem_of, puzzle_of};
use crate::base::error::{Error, Result};
use crate::problem::{Cell, Problem, Puzzle, slater};
use crate::question::{Effect, Feature, Mode, Part, Request, Solution, Stats, Switch};

pub(super) struct Bitboard;

/// The board that a problem is played on; `None` for Shen's pairing.
fn edge(problem: Problem) -> Result<Option<Edge>> {
    match problem {
        Problem::Queens => Ok(Some(Edge::Ends)),
        Problem::Toroidal => Ok(Some(Edge::Wraps)),
        Problem::Reflecting | Problem::Slater => Ok(Some(Edge::Reflects)),
        Problem::Shen => Ok(None),
        _ => Err(Error::unsupported("it knows only queens, toroidal, reflecting, slater and shen")),
    }
}

fn has_symmetry(request: &Request) -> bool {
    request.question.puzzle().is_some_and(|puzzle| puzzle.rules != Problem::Shen)
}

fn setup(task: &Task, puzzle: &Puzzle) -> Setup {
    let place = |&cell: &Cell| {
        let cell = if puzzle.rules == Problem::Slater { slater::queen_of(puzzle.n, cell) } else { cell };
        [(cell.row() - 1) as u8, (cell.column() - 1) as u8]
    };
    Setup {
        n: puzzle.n as usize,
        given: puzzle.given.iter().map(place).collect(),
        blocked: puzzle.blocked.iter().map(place).collect(),
        symmetry: task.request.method.uses_symmetry(),
        part: task.request.share.part.unwrap_or(Part::WHOLE),
        cpu: task.cpu(),
    }
}

fn solution(puzzle: &Puzzle, cells: &[game::Cell]) -> Solution {
    let cell = |&[row, column]: &game::Cell| {
        let cell = Cell::flat(u32::from(row) + 1, u32::from(column) + 1);
        if puzzle.rules == Problem::Slater { slater::pair_of(puzzle.n, cell) } else { cell }
    };
    Solution::Cells(cells.iter().map(cell).collect())
}

/// Evaluates `$body` with `$search` on the game of `$puzzle`.
macro_rules! with_search {
    ($task:expr, $puzzle:expr, $stats:expr, |$search:ident| $body:expr) => {
        if let Some(edge) = edge(problem_of($puzzle)?)? {
            let $search = $stats.set_up(|| setup($task, $puzzle).board(edge));
            $body
        } else {
            let $search = setup($task, $puzzle).shen();
            $body
        }
    };
}

impl Backend for Bitboard {
    fn name(&self) -> &str {
        "bitboard"
    }

    fn features(&self) -> &[Feature] {
        &[Feature::AllSolutions, Feature::Stopping, Feature::Parts, Feature::Cells]
    }

    fn effect(&self, switch: Switch, request: &Request) -> Effect {
        Effect::heeded_if(match switch {
            Switch::Symmetry => has_symmetry(request),
            Switch::Seed => request.mode == Mode::Solve && request.share.part.is_none_or(|part| part.of == 1),
            _ => matches!(switch, Switch::Threads | Switch::Vectors),
        })
    }

    fn supports(&self, request: &Request) -> Result<()> {
        let puzzle = puzzle_of(request)?;
        let largest = if edge(problem_of(puzzle)?)?.is_some() { board::MAX_SIDE } else { shen::MAX_PAIRS };
        if puzzle.n as usize > largest {
            return Err(Error::unsupported(format!("it stops at n = {largest}")));
        }
        Ok(())
    }

    fn memory(&self, request: &Request) -> f64 {
        // The seeds of the largest board, and for each thread its levels and the solutions that wait to be listed.
        2e7 + 3e6 * request.limits.thread_count() as f64
    }

    fn split_id(&self, request: &Request) -> Option<String> {
        let symmetric = request.method.uses_symmetry() && has_symmetry(request);
        Some(format!("bitboard-v1{}", if symmetric { "-symmetry" } else { "" }))
    }

    fn subproblems(&self, task: &Task) -> Result<u64> {
        let puzzle = puzzle_of(task.request)?;
        Ok(with_search!(task, puzzle, Stats::default(), |search| search.subproblems().total()))
    }

    fn list(&self, task: &Task, stats: &mut Stats, visit: &mut Visit) -> Result<()> {
        let puzzle = puzzle_of(task.request)?;
        let visit = |cells: &[game::Cell]| visit(solution(puzzle, cells));
        stats.nodes = Some(with_search!(task, puzzle, stats, |search| search.list(visit)));
        Ok(())
    }

    fn count(&self, task: &Task, stats: &mut Stats) -> Result<Option<BigUint>> {
        let puzzle = puzzle_of(task.request)?;
        let tally = with_search!(task, puzzle, stats, |search| search.count(stats));
        stats.nodes = Some(tally.nodes);
        Ok(Some(tally.solutions.into()))
    }

    fn solve(&self, task: &Task, stats: &mut Stats) -> Result<Verdict> {
        let puzzle = puzzle_of(task.request)?;
        let (cells, nodes) = with_search!(task, puzzle, stats, |search| search.solve(task.request.method.seed));
        stats.nodes = Some(nodes);
        Ok(cells.map_or(Verdict::Unsat, |cells| Verdict::Sat(solution(puzzle, &cells))))
    }
}
