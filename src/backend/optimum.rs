//! What the searches for the most queens share.

use itertools::Itertools;

use super::packing::{self, Effort};
use crate::base::error::Result;
use crate::problem::{Cell, Puzzle};
use crate::question::{Evidence, Gain, Request, SearchResult, Standing, Status};

/// The caller's side of a search for an optimum.
pub(crate) trait Scoreboard {
    fn standing(&self) -> &Standing;

    /// Whether the best board meets the bound, on evidence as good as the request asks for.
    fn is_settled(&self) -> bool;

    /// Keeps a real gain. A board that fails the verifier, or that refutes a bound, is an error.
    fn offer(&mut self, gain: Gain) -> Result<()>;

    /// Runs `solve` for so many queens by the request's own method, with its checks.
    fn solve(&mut self, queens: u32) -> Result<SearchResult>;
}

/// Whether no two queens can share a line along this axis.
pub(super) fn is_rook_along(puzzle: &Puzzle, axis: usize) -> bool {
    puzzle.rules.variant().is_none_or(|variant| variant.movement().is_rook_along(axis))
}

/// No placement on a board has more queens than it has open cells, or open lines along a rook's axis.
pub(crate) fn pigeonhole_bound(puzzle: &Puzzle) -> u32 {
    let cells = puzzle.rules.definition().cell_count(puzzle.n);
    let open_lines = |axis: usize| {
        let line = |cell: &Cell| {
            Cell::at(cell.coordinates().iter().enumerate().map(|(other, &place)| if other == axis { 0 } else { place }))
        };
        let blocked = puzzle.blocked.iter().counts_by(line).into_values();
        cells / f64::from(puzzle.n) - blocked.filter(|&blocked| blocked == puzzle.n as usize).count() as f64
    };
    let rook_axes = (0..puzzle.rules.shape().dimensions()).filter(|&axis| is_rook_along(puzzle, axis));
    rook_axes.map(open_lines).fold(cells - puzzle.blocked.len() as f64, f64::min) as u32
}

/// After a short local search, asks for one queen more until the answer is no. Dropping an orbit from a board leaves
/// a board, so as many numbers in a row must fail as the largest orbit has cells.
pub(super) fn ask_for_one_more(request: &Request, scores: &mut dyn Scoreboard) -> Result<()> {
    let largest_orbit = packing::maximize(request, Effort::Brief, scores)?;
    let mut refutations: Vec<Evidence> = Vec::new();
    while !scores.is_settled() {
        let best = scores.standing().best().expect("the local search has given a board");
        match scores.solve(best + refutations.len() as u32 + 1)? {
            SearchResult { solution: Some(board), .. } => {
                refutations.clear();
                scores.offer(Gain::Board(board))?;
            }
            SearchResult { status: Status::Unsat, evidence: Some(evidence), .. } => refutations.push(evidence),
            _ => break,
        }
        if refutations.len() == largest_orbit as usize {
            let weakest = refutations.into_iter().min_by_key(|evidence| evidence.strength_as_bound());
            return scores.offer(Gain::Bound(best, weakest.expect("an orbit has a cell")));
        }
    }
    Ok(())
}
