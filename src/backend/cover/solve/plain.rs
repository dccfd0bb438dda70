//! The search that learns nothing: random restarts alternate with the walk of the whole tree.
//!
//! Its nodes are the cheapest, and it alone uses any number of threads. It makes its attempts in a fixed order, so
//! the threads change no result.

use std::collections::VecDeque;
use std::ops::ControlFlow::{Break, Continue};

use super::attempt::{Attempt, End, Report};
use super::{CoverVerdict, Searcher};
use crate::backend::cover::meter::Work;
use crate::backend::cover::search::Tree;
use crate::backend::cover::split::Subproblems;
use crate::backend::cover::state::State;
use crate::backend::cover::walk::Walk;
use crate::backend::scheduler::{Outlet, Scheduler};

/// The walk of a larger tree will not end, so restarts get most of the time.
const HOPELESS_NODES: f64 = 1e13;
/// The favoured side gets this many nodes for each one of the other side.
const FAVOUR: u64 = 16;
const FIRST_RESTARTS: u64 = 16;
/// The most subproblems in one round, and about the most options in all their paths.
const MAX_SLICES: usize = 256;
const MAX_PATH_OPTIONS: usize = 1 << 22;

pub(in crate::backend::cover) struct Plain<'a, S> {
    tree: &'a Tree<S>,
    seed: u64,
    scheduler: Scheduler<'a, Walk<S>>,
    subproblems: Option<Subproblems<S>>,
    /// What is left of this round, which is all slices or all restarts.
    round: VecDeque<Attempt>,
    is_slicing: bool,
    /// The slices for their next round, and how many it has room for.
    paused: Vec<Attempt>,
    slices: usize,
    restarts: u64,
    /// The nodes that restarts after the first few have been granted.
    granted: u64,
    earned: u64,
    total: Work,
    sliced: Work,
    /// The nodes before this round.
    before: u64,
}

impl<'a, S: State> Plain<'a, S> {
    pub fn new(tree: &'a Tree<S>, seed: u64) -> Self {
        // A restart may find a cover of another part, so a part has none.
        let restarts = if tree.part.of == 1 { FIRST_RESTARTS } else { 0 };
        Self {
            tree,
            seed,
            scheduler: Scheduler::new(|| tree.walk()),
            subproblems: None,
            round: (0..restarts).map(Attempt::Restart).collect(),
            is_slicing: false,
            paused: Vec::new(),
            slices: 1,
            restarts,
            granted: 0,
            earned: 0,
            total: Work::default(),
            sliced: Work::default(),
            before: 0,
        }
    }

    pub fn is_whole(&self) -> bool {
        self.tree.part.of == 1
    }

    /// A guess from the estimated size of the tree; None before there is one, and once the walk has belied it.
    pub fn ticks_to_go(&self) -> Option<f64> {
        let (estimate, nodes) = (self.subproblems.as_ref()?.estimate, self.sliced.nodes as f64);
        (nodes > 0.0 && nodes < 3.0 * estimate).then(|| (estimate - nodes) * self.sliced.ticks as f64 / nodes)
    }

    /// False if the walk is over.
    fn next_round(&mut self) -> bool {
        let (is_whole, max_depth) = (self.is_whole(), self.tree.max_depth);
        let subproblems = self.subproblems.get_or_insert_with(|| Subproblems::new(self.tree.walk(), self.tree.part));
        let used = self.total.nodes - std::mem::replace(&mut self.before, self.total.nodes);
        self.is_slicing = !self.is_slicing;
        if self.is_slicing {
            let fresh = subproblems.take(self.slices - self.paused.len());
            let fresh = fresh.map(|subproblem| Attempt::Slice { floor: subproblem.path.len(), subproblem });
            self.round.extend(self.paused.drain(..).chain(fresh));
            self.slices = (2 * self.slices).min((MAX_PATH_OPTIONS / max_depth.max(1)).clamp(1, MAX_SLICES));
            return !self.round.is_empty();
        }
        self.earned += if subproblems.estimate > HOPELESS_NODES { used * FAVOUR } else { used / FAVOUR };
        while is_whole && self.granted + Attempt::Restart(self.restarts).most_nodes(max_depth) <= self.earned {
            self.granted += Attempt::Restart(self.restarts).most_nodes(max_depth);
            self.round.push_back(Attempt::Restart(self.restarts));
            self.restarts += 1;
        }
        true
    }

    /// How many attempts of the round it takes to get to `ticks`, if each uses all its nodes.
    fn attempts_until(&self, ticks: u64) -> usize {
        // The very first goes alone, since it often settles the matter without a second copy of the state.
        let ticks_per_node = self.total.ticks.checked_div(self.total.nodes).unwrap_or(u64::MAX).max(1);
        let mut nodes = (ticks - self.total.ticks) / ticks_per_node;
        let fits = |attempt: &&Attempt| {
            nodes.checked_sub(attempt.most_nodes(self.tree.max_depth)).map(|rest| nodes = rest).is_some()
        };
        self.round.iter().take_while(fits).count().max(1).min(self.round.len())
    }
}

impl<S: State> Searcher for Plain<'_, S> {
    fn run(&mut self, ticks: u64) -> Option<CoverVerdict> {
        let mut answer = None;
        while answer.is_none() && self.total.ticks < ticks {
            if self.round.is_empty() && !self.next_round() {
                return Some(CoverVerdict::NoCover);
            }
            let attempts: Vec<Attempt> = self.round.drain(..self.attempts_until(ticks)).collect();
            let make = |walk: &mut Walk<S>, attempt: Attempt, outlet: &mut Outlet<_>| {
                let report = attempt.make(walk, self.seed, self.tree.max_depth, outlet)?;
                outlet.send(report)
            };
            let _ = self.scheduler.in_order(attempts.into_iter(), usize::MAX, make, |Report { work, end }| {
                self.total += work;
                self.sliced += if self.is_slicing { work } else { Work::default() };
                match end {
                    End::Found(cover) => answer = Some(CoverVerdict::Cover(cover)),
                    End::Refuted => answer = Some(CoverVerdict::NoCover),
                    End::Paused(attempt) => self.paused.push(attempt),
                    End::Over => {}
                }
                if answer.is_some() { Break(()) } else { Continue(()) }
            });
        }
        answer
    }

    fn nodes(&self) -> u64 {
        self.total.nodes
    }
}
