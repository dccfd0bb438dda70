//! Finding one cover: three searches take turns, since each is far ahead of the others on some matrices.
//!
//! Turns are measured in ticks, and their results are read in a fixed order. So the answer depends on the seed, and
//! not on threads or timing.

mod attempt;
mod beliefs;
mod learner;
mod plain;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use self::beliefs::Beliefs;
use self::learner::{Learner, RESTART_UNIT};
use self::plain::Plain;
use super::matrix::Matrix;
use super::nested::NestedState;
use super::search::Tree;
use super::trail::{MAX_COPIED_SIZES, Reduced, Trail, Weights};
use crate::backend::simd::Cpu;

const SHORTEST_TURN: f64 = 2e5;
/// A turn lasts this share of those before it. That bounds what the losers spend after the winner could have answered.
const GROWTH: f64 = 0.125;
/// The shares of the plain search, of the weights and of the beliefs.
const SHARES: [f64; 3] = [0.2, 0.5, 0.3];
/// The same, once the plain search looks like ending within [`NEAR`] times the ticks so far.
const SHARES_NEAR_THE_END: [f64; 3] = [0.85, 0.1, 0.05];
const NEAR: f64 = 8.0;

#[derive(Debug, PartialEq, Eq)]
pub(in crate::backend) enum CoverVerdict {
    Cover(Vec<u32>),
    NoCover,
}

/// A complete search that can stop and go on.
pub(super) trait Searcher: Send {
    /// The answer, unless the ticks of all calls together get to `ticks` first. It is not called after an answer.
    fn run(&mut self, ticks: u64) -> Option<CoverVerdict>;

    fn nodes(&self) -> u64;
}

pub(in crate::backend) struct Race<'a> {
    matrix: &'a Matrix,
    cpu: Cpu,
    seed: u64,
    plain: Plain<'a, NestedState<'a>>,
    /// They search the reduced matrix, once the first turn has failed.
    learners: Vec<Box<dyn Searcher>>,
    reduced: Option<Reduced>,
    /// What each search has been granted so far.
    granted: [f64; 3],
    pub nodes: u64,
}

impl<'a> Race<'a> {
    pub fn new(tree: &'a Tree<NestedState<'a>>, seed: u64) -> Self {
        let (plain, NestedState { matrix, cpu, .. }) = (Plain::new(tree, seed), &tree.root);
        Self { matrix, cpu: *cpu, seed, plain, learners: Vec::new(), reduced: None, granted: [0.0; 3], nodes: 0 }
    }

    /// The answer, unless the ticks of all calls together get to `ticks` first. It is the same for any such limits.
    pub fn run(&mut self, ticks: u64) -> Option<CoverVerdict> {
        if self.reduced.is_none() {
            // One descent settles most matrices. A learner could find a cover of another part, so a part has none.
            let answer = self.plain.run(if self.plain.is_whole() { 1 } else { u64::MAX });
            self.nodes = self.plain.nodes();
            if let Some(answer) = answer.or_else(|| self.start_learners()) {
                return Some(answer);
            }
        }
        while self.granted.iter().sum::<f64>() < ticks as f64 {
            if let Some(answer) = self.turn() {
                return Some(answer);
            }
        }
        None
    }

    pub fn finish(&mut self) -> CoverVerdict {
        std::iter::repeat_with(|| self.run(u64::MAX)).flatten().next().expect("endless")
    }

    fn start_learners(&mut self) -> Option<CoverVerdict> {
        let Some(reduced) = Reduced::new(self.matrix) else { return Some(CoverVerdict::NoCover) };
        let matrix = &self.reduced.insert(reduced).matrix;
        let trail = Trail::new(matrix, MAX_COPIED_SIZES);
        self.learners = vec![
            Box::new(Learner::new(trail.clone(), Weights::new(matrix.primary, self.cpu), self.seed, RESTART_UNIT)),
            Box::new(Learner::new(trail, Beliefs::new(matrix), self.seed, RESTART_UNIT)),
        ];
        None
    }

    fn turn(&mut self) -> Option<CoverVerdict> {
        let so_far: f64 = self.granted.iter().sum();
        let is_near = self.plain.ticks_to_go().is_some_and(|ticks| ticks < NEAR * so_far);
        for (granted, share) in self.granted.iter_mut().zip(if is_near { SHARES_NEAR_THE_END } else { SHARES }) {
            *granted += share * SHORTEST_TURN.max(GROWTH * so_far);
        }
        let learners = self.learners.iter_mut().map(|learner| &mut **learner as &mut dyn Searcher);
        let searchers: Vec<_> = std::iter::once(&mut self.plain as &mut dyn Searcher).chain(learners).collect();
        // The first search that answers wins, so those after it need not start.
        let winner = AtomicUsize::new(usize::MAX);
        let play = |(place, (searcher, ticks)): (usize, (&mut dyn Searcher, f64))| {
            let before = searcher.nodes();
            let answer = if place < winner.load(Relaxed) { searcher.run(ticks as u64) } else { None };
            answer.iter().for_each(|_| _ = winner.fetch_min(place, Relaxed));
            (searcher.nodes() - before, answer)
        };
        let results: Vec<_> =
            searchers.into_par_iter().zip(self.granted).enumerate().with_max_len(1).map(play).collect();
        results.into_iter().enumerate().find_map(|(place, (nodes, answer))| {
            self.nodes += nodes;
            match (answer?, &self.reduced) {
                (CoverVerdict::Cover(cover), Some(reduced)) if place > 0 => {
                    Some(CoverVerdict::Cover(reduced.complete(&cover)))
                }
                (answer, _) => Some(answer),
            }
        })
    }
}

/// Term `index` of 1, 1, 2, 1, 1, 2, 4, 1, ..., counted from 1 (Luby, Sinclair and Zuckerman).
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}
