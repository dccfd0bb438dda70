//! Counts boards whose black and white cells share no line but rows and columns, one colour at a time.
//!
//! With B and W the numbers of placements of each colour, the count is the sum of B(R, C) · W(other rows, other
//! columns) over all sets of rows R and columns C. That split is Webb's and Cherepanov's. Here a colour is two
//! *quarters*, which share no row or column either, and B for all sets of columns at once is a join of their lists.
//! Shen's pairing is no board, and `shen` splits it in the same spirit.

mod board;
mod forecast;
mod hits;
mod join;
mod list;
mod shen;
mod sliced;
mod slots;
mod split;
#[cfg(test)]
mod tests;
mod tile;
mod walked;

use num_bigint::BigUint;

use self::board::Board;
use self::split::Split;
use self::tile::{Counter, Job};
use super::grid::Grid;
use super::scheduler::{Scheduler, Tally};
use super::simd::Cpu;
use super::{Backend, Task, puzzle_of};
use crate::base::error::{Error, Result};
use crate::base::{memory, watch};
use crate::problem::Problem;
use crate::question::{Effect, Feature, Mode, Part, Request, Stats, Switch};

/// What the process takes before any thread counts.
const BASE_BYTES: f64 = 2e7;
/// Any board with fewer pieces to place is counted before `auto` could weigh it.
const FEWEST_PIECES: u32 = 10;

pub(super) struct Halves;

fn grid(request: &Request) -> Result<Grid> {
    Grid::of(puzzle_of(request)?, Grid::MAX_SIDE)
}

fn board(request: &Request) -> Result<Board> {
    Board::of(&grid(request)?, request.method.uses_symmetry())
}

/// The n of Shen's pairing, if that is the problem.
fn shen_pairs(request: &Request) -> Option<u32> {
    request.question.puzzle().filter(|puzzle| puzzle.rules == Problem::Shen).map(|puzzle| puzzle.n)
}

/// As many of the request's threads as have room for `bytes_each`, and at least one.
fn threads(bytes_each: f64, request: &Request) -> usize {
    let fits = |&threads: &usize| memory::admit(bytes(bytes_each, threads), request.limits.memory).is_ok();
    (1..=request.limits.thread_count()).rfind(fits).unwrap_or(1)
}

fn bytes(bytes_each: f64, threads: usize) -> f64 {
    BASE_BYTES + threads as f64 * bytes_each
}

/// The numbers of a part's subproblems, of so many in all, and the share of the part that each is taken for.
fn numbers(subproblems: u64, part: Part) -> (impl Iterator<Item = u64> + Send, f64) {
    let own = subproblems.saturating_sub(part.index).div_ceil(part.of);
    // Neighbours cost much the same. In the order of their reversed bits, the first are a fair sample of all.
    let bits = own.next_power_of_two().ilog2();
    let turns = (0..1_u64 << bits).map(move |turn| turn.reverse_bits().unbounded_shr(u64::BITS - bits));
    (turns.filter(move |&turn| turn < own).map(move |turn| part.index + turn * part.of), (own as f64).recip())
}

fn count(job: &Job, part: Part, threads: usize) -> Tally {
    let (numbers, each) = numbers(job.split.tiles, part);
    Scheduler::on_at_most(threads, Counter::default).sum(numbers, |counter, number| {
        job.count(counter, &job.split.tile(number), &|share| watch::advance(share * each))
    })
}

fn count_pairings(pairs: u32, cpu: Cpu, part: Part, threads: usize) -> Tally {
    let (numbers, each) = numbers(shen::subproblems(pairs), part);
    Scheduler::on_at_most(threads, || shen::Counter::new(pairs)).sum(numbers, |counter, number| {
        let tally = cpu.run_on_lanes(shen::Subproblem { counter, pairs, number: number as u32 });
        watch::advance(each);
        tally
    })
}

impl Backend for Halves {
    fn name(&self) -> &str {
        "halves"
    }

    fn features(&self) -> &[Feature] {
        &[Feature::AllSolutions, Feature::Stopping, Feature::Parts, Feature::Cells, Feature::Variants, Feature::Shapes]
    }

    fn effect(&self, switch: Switch, request: &Request) -> Effect {
        match switch {
            Switch::Symmetry => Effect::heeded_if(shen_pairs(request).is_none()),
            _ => Effect::heeded_if(matches!(switch, Switch::Threads | Switch::Vectors)),
        }
    }

    fn supports(&self, request: &Request) -> Result<()> {
        if request.mode != Mode::Count || request.question.orbits {
            return Err(Error::unsupported("it counts solutions without ever seeing one"));
        }
        match shen_pairs(request) {
            None => board(request).map(drop),
            Some(_) if puzzle_of(request)?.has_cells() => Err(Error::unsupported("it takes no given or blocked pairs")),
            Some(..=shen::MAX_PAIRS) => Ok(()),
            Some(_) => Err(Error::unsupported(format!("it stops at n = {}", shen::MAX_PAIRS))),
        }
    }

    /// Parts stay with the back ends that had them first, so that a split search that is half done can be finished.
    fn suits_auto(&self, request: &Request) -> bool {
        let is_whole_count = request.mode == Mode::Count && request.share.part.is_none();
        let is_quicker = |grid: Grid| forecast::beats_backtracking(&grid, request.method.uses_symmetry());
        is_whole_count
            && puzzle_of(request).is_ok_and(|puzzle| puzzle.queens_left() >= FEWEST_PIECES)
            && (shen_pairs(request).is_some() || grid(request).is_ok_and(is_quicker))
            && memory::admit(self.memory(request), request.limits.memory).is_ok()
    }

    fn memory(&self, request: &Request) -> f64 {
        let of_board = || board(request).map_or(0.0, |board| tile::memory(&board));
        let each = shen_pairs(request).map_or_else(of_board, shen::memory);
        bytes(each, threads(each, request))
    }

    fn split_id(&self, request: &Request) -> Option<String> {
        let is_symmetric = request.method.uses_symmetry() && shen_pairs(request).is_none();
        Some(format!("halves-v1{}", if is_symmetric { "-symmetry" } else { "" }))
    }

    fn subproblems(&self, task: &Task) -> Result<u64> {
        match shen_pairs(task.request) {
            Some(pairs) => self.supports(task.request).map(|()| shen::subproblems(pairs)),
            None => Ok(Split::of(&board(task.request)?).tiles),
        }
    }

    fn count(&self, task: &Task, stats: &mut Stats) -> Result<Option<BigUint>> {
        let (request, cpu, part) = (task.request, task.cpu(), task.request.share.part.unwrap_or(Part::WHOLE));
        let tally = if let Some(pairs) = shen_pairs(request) {
            count_pairings(pairs, cpu, part, threads(shen::memory(pairs), request))
        } else {
            let board = &stats.set_up(|| board(request))?;
            let (split, batch_limit) = (&stats.set_up(|| Split::of(board)), tile::batch_limit(board));
            let job = Job { board, split, cpu, batch_limit, sparse_from: sliced::sparse_from(cpu) };
            count(&job, part, threads(tile::memory(board), request))
        };
        stats.nodes = Some(tally.nodes);
        Ok(Some(tally.solutions.into()))
    }
}
