//! Any number of queens on any board, as independent sets of its conflict graph.
//!
//! `packing` is the branch and bound, and `tabu` the local search. [`maximize`] runs the two in turns.

/// Evaluates `$body` with the tables of the slabs in `$cut`, on bit sets of the least width that holds them.
macro_rules! with_slabs {
    ($graph:expr, $cut:expr, |$slabs:ident| $body:expr) => {
        with_slabs!($graph, $cut, |$slabs| $body, words: 1 2 4 16 64)
    };
    ($graph:expr, $cut:expr, |$slabs:ident| $body:expr, words: $($words:literal)+) => {
        match $cut.iter().map(Vec::len).max().unwrap_or(0) {
            $(widest if widest <= 64 * $words => {
                let $slabs = &slabs::tables::<$words>($graph, $cut)[..];
                $body
            })+
            _ => unreachable!("no slab is wider than slabs::WIDEST"),
        }
    };
}

mod board;
mod climb;
mod first_fit;
mod graph;
mod mirrors;
mod most;
mod patterns;
mod prover;
mod set;
mod slabs;
mod strands;
mod tabu;
#[cfg(test)]
mod tests;
mod tree;

use std::cmp::Reverse;

use itertools::Itertools;
use num_bigint::BigUint;

use self::board::Board;
use self::climb::Climb;
pub(super) use self::most::{Effort, maximize};
use self::tree::SlabTree;
use super::{Backend, Scoreboard, Task, Verdict, Visit, general, pigeonhole_bound, puzzle_of, walk};
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::problem::{Puzzle, Shape};
use crate::question::{Effect, Feature, Mode, Request, Solution, Stats, Switch};

/// The most cells that the branch and bound takes.
const MOST_CELLS: f64 = 32768.0;

pub(super) struct Packing;
pub(super) struct TabuSearch;

fn is_large(puzzle: &Puzzle) -> bool {
    puzzle.definition().cell_count(puzzle.n) > MOST_CELLS
}

/// Refuses a pairing, and a large board unless it is to be maximized or `takes_large` says otherwise.
fn require_board(request: &Request, takes_large: impl FnOnce(&Puzzle) -> bool) -> Result<()> {
    let puzzle = puzzle_of(request)?;
    if puzzle.rules.shape() == Shape::Pairing {
        return Err(Error::unsupported("it places queens, and pairs no numbers"));
    } else if is_large(puzzle) && request.mode != Mode::Maximize && !takes_large(puzzle) {
        return Err(Error::unsupported(format!("it takes at most {MOST_CELLS} cells")));
    }
    Ok(())
}

/// About how many bytes the graph and the local search take.
fn graph_bytes(request: &Request, puzzle: &Puzzle) -> f64 {
    let cells = puzzle.definition().cell_count(puzzle.n);
    let entries = cells * puzzle.definition().lines_per_cell(puzzle.n);
    entries * (40.0 + 6.0 * f64::from(puzzle.region().longest_side()))
        + cells * (180.0 + 24.0 * request.limits.thread_count() as f64)
}

/// For a search that has come to need the graph after it was admitted.
fn admit_graph(request: &Request, puzzle: &Puzzle) -> Result<()> {
    memory::admit(graph_bytes(request, puzzle), request.limits.memory)
        .map_err(|error| error.within(format!("cannot {} {puzzle}", request.mode)))
}

/// The board and the weight that its graph must hold; `None` if that is plainly impossible.
fn goal(task: &Task) -> Result<Option<(Board, u32)>> {
    let puzzle = puzzle_of(task.request)?;
    if is_large(puzzle) && puzzle.pieces() > pigeonhole_bound(puzzle) {
        return Ok(None);
    }
    let with_weight = |board: Board| Some((puzzle.pieces().checked_sub(board.placed())?, board));
    let goal = Board::of(puzzle).and_then(with_weight).filter(|(weight, board)| *weight <= board.graph.bound());
    Ok(goal.map(|(weight, board)| (board, weight)))
}

/// Symmetry loses solutions, so it is kept to a search for one. A flat board is one slab, and has no use for it.
fn may_mirror(request: &Request) -> bool {
    let is_solid = request.question.puzzle().is_some_and(|puzzle| puzzle.rules.shape().dimensions() > 2);
    is_solid && matches!(request.mode, Mode::Solve | Mode::Maximize)
}

fn is_mirrored(request: &Request) -> bool {
    may_mirror(request) && request.method.uses_symmetry()
}

/// Evaluates `$body` with the task's board and the root of its tree. Without a tree it is the default value.
macro_rules! with_root {
    ($task:expr, $stats:expr, |$board:ident, $root:ident| $body:expr) => {
        match $stats.set_up(|| goal($task))? {
            Some(($board, weight)) => {
                let (graph, is_mirrored) = (&$board.graph, is_mirrored($task.request));
                let cut = $stats.set_up(|| slabs::cut(graph));
                let mirrors = $stats.set_up(|| if is_mirrored { mirrors::mirrors(graph, &cut) } else { Vec::new() });
                with_slabs!(graph, &cut, |slabs| {
                    let $root = SlabTree::new(slabs, &mirrors, weight);
                    $body
                })
            }
            None => Default::default(),
        }
    };
}

impl Backend for Packing {
    fn name(&self) -> &str {
        "packing"
    }

    fn features(&self) -> &[Feature] {
        &[
            Feature::AllSolutions,
            Feature::Parts,
            Feature::Stopping,
            Feature::Cells,
            Feature::Variants,
            Feature::Shapes,
            Feature::Invariants,
            Feature::AnyNumber,
            Feature::Optima,
        ]
    }

    fn effect(&self, switch: Switch, request: &Request) -> Effect {
        match switch {
            Switch::Symmetry => Effect::heeded_if(may_mirror(request)),
            Switch::Seed if request.mode != Mode::Maximize => general::effect_on_start(request),
            _ => Effect::heeded_if(matches!(switch, Switch::Seed | Switch::Threads)),
        }
    }

    /// Too many queens for its lines need no graph, however large the board.
    fn supports(&self, request: &Request) -> Result<()> {
        require_board(request, |puzzle| request.share.part.is_none() && puzzle.pieces() > pigeonhole_bound(puzzle))
    }

    /// A slab's bit sets are up to four times as wide as it is.
    fn memory(&self, request: &Request) -> f64 {
        let small = request.question.puzzle().filter(|puzzle| !is_large(puzzle));
        small.map_or(0.0, |puzzle| graph_bytes(request, puzzle) + request.size().options.powi(2) / 2.0)
    }

    /// A mirrored part has only some of its solutions, so it must not add up with the parts of a count.
    fn split_id(&self, request: &Request) -> Option<String> {
        Some(format!("packing-v1{}", if is_mirrored(request) { "-mirrored" } else { "" }))
    }

    fn subproblems(&self, task: &Task) -> Result<u64> {
        Ok(with_root!(task, Stats::default(), |board, root| walk::subproblems(root)))
    }

    fn list(&self, task: &Task, stats: &mut Stats, visit: &mut Visit) -> Result<()> {
        let part = task.request.share.part;
        let nodes = with_root!(task, stats, |board, root| walk::list(root, part, task.shuffler(), |found| visit(
            board.solution(&found)
        )));
        stats.nodes = Some(nodes);
        Ok(())
    }

    fn count(&self, task: &Task, stats: &mut Stats) -> Result<Option<BigUint>> {
        let tally = with_root!(task, stats, |board, root| walk::count(root, task.request.share.part));
        stats.nodes = Some(tally.nodes);
        Ok(Some(tally.solutions.into()))
    }

    fn optimise(&self, task: &Task, scores: &mut dyn Scoreboard) -> Result<()> {
        let effort = if is_large(puzzle_of(task.request)?) { Effort::Climb } else { Effort::Prove };
        maximize(task.request, effort, scores).map(drop)
    }
}

impl Backend for TabuSearch {
    fn name(&self) -> &str {
        "tabu"
    }

    fn features(&self) -> &[Feature] {
        &[
            Feature::Stopping,
            Feature::Cells,
            Feature::Variants,
            Feature::Shapes,
            Feature::Invariants,
            Feature::AnyNumber,
            Feature::Optima,
        ]
    }

    fn effect(&self, switch: Switch, _request: &Request) -> Effect {
        Effect::heeded_if(matches!(switch, Switch::Threads | Switch::Seed))
    }

    fn supports(&self, request: &Request) -> Result<()> {
        require_board(request, |puzzle| puzzle.invariant.is_empty())
    }

    fn memory(&self, request: &Request) -> f64 {
        match request.question.puzzle() {
            Some(puzzle) if !is_large(puzzle) => graph_bytes(request, puzzle),
            Some(puzzle) if request.mode == Mode::Solve => first_fit::bytes(puzzle),
            _ => 0.0,
        }
    }

    fn optimise(&self, task: &Task, scores: &mut dyn Scoreboard) -> Result<()> {
        maximize(task.request, Effort::Climb, scores).map(drop)
    }

    fn solve(&self, task: &Task, stats: &mut Stats) -> Result<Verdict> {
        let puzzle = puzzle_of(task.request)?;
        if is_large(puzzle) && puzzle.pieces() <= pigeonhole_bound(puzzle) {
            if let Some(queens) = first_fit::place(puzzle) {
                return Ok(Verdict::Sat(Solution::Cells(queens)));
            }
            admit_graph(task.request, puzzle)?;
        }
        let Some((board, weight)) = stats.set_up(|| goal(task))? else { return Ok(Verdict::Unknown) };
        let (graph, mut lacking) = (&board.graph, weight);
        let mut climb = Climb::new(graph, task.request.method.seed);
        while climb.weight() < weight && !climb.is_spent() {
            climb.round(weight);
        }
        stats.nodes = Some(climb.rounds);
        let mut kept =
            climb.best().iter().copied().sorted_by_key(|&vertex| Reverse(graph.weight(vertex))).collect_vec();
        kept.retain(|&vertex| lacking.checked_sub(graph.weight(vertex)).map(|left| lacking = left).is_some());
        Ok(if lacking == 0 { Verdict::Sat(board.solution(&kept)) } else { Verdict::Unknown })
    }
}
