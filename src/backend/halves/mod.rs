//! Counts boards whose black and white cells share no line but rows and columns, one colour at a time.
//!
//! With B and W the numbers of placements of each colour, the count is the sum of B(R, C) · W(other rows, other
//! columns) over all sets of rows R and columns C. That split is Webb's and Cherepanov's. Here a colour is two
//! *quarters*, which share no row or column either, and B for all sets of columns at once is a join of their lists.

mod board;
mod forecast;
mod hits;
mod join;
mod list;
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
use super::{Backend, Task, puzzle_of};
use crate::base::error::{Error, Result};
use crate::base::{memory, watch};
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

/// As many of the request's threads as its memory has room for, and at least one.
fn threads(board: &Board, request: &Request) -> usize {
    let fits = |&threads: &usize| memory::admit(bytes(board, threads), request.limits.memory).is_ok();
    (1..=request.limits.thread_count()).rfind(fits).unwrap_or(1)
}

fn bytes(board: &Board, threads: usize) -> f64 {
    BASE_BYTES + threads as f64 * tile::memory(board)
}

fn count(job: &Job, part: Part, threads: usize) -> Tally {
    let tiles = job.split.tiles.saturating_sub(part.index).div_ceil(part.of);
    // Neighbouring tiles cost much the same. In the order of their reversed bits, the first are a fair sample of all.
    let bits = tiles.next_power_of_two().ilog2();
    let turns = (0..1_u64 << bits).map(|turn| turn.reverse_bits().unbounded_shr(u64::BITS - bits));
    Scheduler::on_at_most(threads, Counter::default).sum(turns.filter(|&turn| turn < tiles), |counter, turn| {
        job.count(counter, &job.split.tile(part.index + turn * part.of), &|share| watch::advance(share / tiles as f64))
    })
}

impl Backend for Halves {
    fn name(&self) -> &str {
        "halves"
    }

    fn features(&self) -> &[Feature] {
        &[Feature::AllSolutions, Feature::Stopping, Feature::Parts, Feature::Cells, Feature::Variants, Feature::Shapes]
    }

    fn effect(&self, switch: Switch, _request: &Request) -> Effect {
        Effect::heeded_if(matches!(switch, Switch::Symmetry | Switch::Threads | Switch::Vectors))
    }

    fn supports(&self, request: &Request) -> Result<()> {
        if request.mode != Mode::Count || request.question.orbits {
            return Err(Error::unsupported("it counts solutions without ever seeing one"));
        }
        board(request).map(drop)
    }

    /// Parts stay with the back ends that had them first, so that a split search that is half done can be finished.
    fn suits_auto(&self, request: &Request) -> bool {
        let is_whole_count = request.mode == Mode::Count && request.share.part.is_none();
        is_whole_count
            && puzzle_of(request).is_ok_and(|puzzle| puzzle.queens_left() >= FEWEST_PIECES)
            && grid(request).is_ok_and(|grid| forecast::beats_backtracking(&grid, request.method.uses_symmetry()))
            && memory::admit(self.memory(request), request.limits.memory).is_ok()
    }

    fn memory(&self, request: &Request) -> f64 {
        board(request).map_or(BASE_BYTES, |board| bytes(&board, threads(&board, request)))
    }

    fn split_id(&self, request: &Request) -> Option<String> {
        Some(format!("halves-v1{}", if request.method.uses_symmetry() { "-symmetry" } else { "" }))
    }

    fn subproblems(&self, task: &Task) -> Result<u64> {
        Ok(Split::of(&board(task.request)?).tiles)
    }

    fn count(&self, task: &Task, stats: &mut Stats) -> Result<Option<BigUint>> {
        let board = stats.set_up(|| board(task.request))?;
        let split = stats.set_up(|| Split::of(&board));
        let job = Job {
            board: &board,
            split: &split,
            cpu: task.cpu(),
            batch_limit: tile::batch_limit(&board),
            sparse_from: sliced::SPARSE_FROM,
        };
        let tally = count(&job, task.request.share.part.unwrap_or(Part::WHOLE), threads(&board, task.request));
        stats.nodes = Some(tally.nodes);
        Ok(Some(tally.solutions.into()))
    }
}
