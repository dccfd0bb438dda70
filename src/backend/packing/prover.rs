//! The search for one solution of one weight, in turns of a set amount of work.

use rayon::prelude::*;

use super::mirrors::Mirror;
use super::slabs::Slab;
use super::tree::SlabTree;
use crate::backend::Verdict;
use crate::backend::walk::{Tree, Walk};
use crate::question::Solution;

/// One thread's share: every subproblem whose number is its own, modulo the number of threads.
struct Lane<'a, const WORDS: usize> {
    walk: Walk<SlabTree<'a, WORDS>>,
    next: u64,
    is_finished: bool,
    /// The shares of the whole tree that it has finished, and that it is working on.
    done: f64,
    current: f64,
}

pub(super) struct Prover<'a, const WORDS: usize> {
    lanes: Vec<Lane<'a, WORDS>>,
}

impl<const WORDS: usize> Lane<'_, WORDS> {
    fn turn(&mut self, work: u64, stride: u64) -> Option<Vec<u32>> {
        let end = self.walk.tree.work + work;
        while !self.is_finished && self.walk.tree.work < end {
            match self.walk.next_node(false) {
                Some(0) => {}
                Some(_) => return Some(self.walk.tree.chosen()),
                None => {
                    let share = self.walk.seek(self.next);
                    (self.next, self.is_finished) = (self.next + stride, share.is_none());
                    self.done += std::mem::replace(&mut self.current, share.unwrap_or(0.0));
                }
            }
        }
        None
    }
}

impl<'a, const WORDS: usize> Prover<'a, WORDS> {
    pub fn new(slabs: &'a [Slab<WORDS>], mirrors: &'a [Mirror], weight: u32) -> Self {
        let walk = || Walk::new(SlabTree::new(slabs, mirrors, weight));
        let lane = |next| Lane { walk: walk(), next, is_finished: false, done: 0.0, current: 0.0 };
        Self { lanes: (0..rayon::current_num_threads() as u64).map(lane).collect() }
    }

    /// `Unknown` if `work` was not enough to tell.
    pub fn turn(&mut self, work: u64, solution: impl Fn(&[u32]) -> Solution) -> Verdict {
        let stride = self.lanes.len() as u64;
        let found: Vec<_> = self.lanes.par_iter_mut().map(|lane| lane.turn(work.div_ceil(stride), stride)).collect();
        match found.into_iter().flatten().next() {
            Some(vertices) => Verdict::Sat(solution(&vertices)),
            None if self.lanes.iter().all(|lane| lane.is_finished) => Verdict::Unsat,
            None => Verdict::Unknown,
        }
    }

    pub fn work(&self) -> u64 {
        self.lanes.iter().map(|lane| lane.walk.tree.work).sum()
    }

    /// About how much work the whole tree is. It is infinite while no subproblem is done.
    pub fn forecast(&self) -> f64 {
        self.work() as f64 / self.lanes.iter().map(|lane| lane.done).sum::<f64>()
    }
}
