//! Two descents that take turns and share a cache: a sweep, and one that learns where to branch.
//!
//! The turns come in one fixed order, however the credit for them arrives.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::cache::Cache;
use super::descent::Descent;
use super::order;
use crate::backend::cover::{Matrix, Reduced, Trail, Weights, Work};
use crate::backend::simd::Cpu;
use crate::base::watch;
use crate::model::Model;

const TURN: u64 = 1 << 16;
/// A descent gets at least so many ticks for each one of credit, and work earns at least so much for each of its ticks.
const LEAST_SHARE: f64 = 1.0 / 32.0;
/// The speeds of both engines are judged against a node of so many ticks.
const FAIR_TICKS: f64 = 70.0;
/// The less promising descent gets at least this share of the other's ticks.
const UNDERDOG: f64 = 1.0 / 8.0;
/// The cache plainly pays once it has saved this many nodes for each that was searched.
const PLAIN_SAVING: f64 = 4.0;

pub(in crate::backend) struct Counter {
    cache: Cache,
    /// None if it is plain from the start that there is no cover.
    search: Option<(Reduced, [Descent; 2])>,
    /// The subproblems still to count, the one under way last.
    starts: Vec<Vec<u32>>,
    total: BigUint,
}

impl Counter {
    /// For the covers that hold one of the `prefixes`, which must exclude each other.
    pub(super) fn new(model: &Model, prefixes: &[Vec<u32>], cache: Cache, most_copied: usize, cpu: Cpu) -> Self {
        let search = Reduced::new(&Matrix::unranked(model)).map(|reduced| {
            let order = order::best_order(&reduced.matrix);
            let reduced = reduced.arranged(&order);
            let matrix = &reduced.matrix;
            let (trail, has_secondary) = (Trail::new(matrix, most_copied), matrix.items > matrix.primary);
            let weights = Weights::new(matrix.primary, cpu);
            (
                reduced,
                [Descent::new(trail.clone(), None, has_secondary), Descent::new(trail, Some(weights), has_secondary)],
            )
        });
        let mut starts = search.as_ref().map_or(Vec::new(), |(reduced, _)| reduced.translate(prefixes));
        starts.reverse();
        let mut counter = Self { cache, search, starts, total: BigUint::ZERO };
        counter.enter();
        counter
    }

    fn enter(&mut self) {
        if let (Some((_, descents)), Some(start)) = (&mut self.search, self.starts.last()) {
            descents.iter_mut().for_each(|descent| descent.enter(start));
        }
    }

    /// Shows `visit` each cover until it breaks, and returns the nodes up to there.
    pub(super) fn list(mut self, mut visit: impl FnMut(Vec<u32>) -> ControlFlow<()>) -> u64 {
        if let Some((reduced, [_, descent])) = &mut self.search {
            self.starts.iter().rev().all(|start| {
                descent.enter(start);
                descent.run(&mut self.cache, u64::MAX, Some(&mut |cover| visit(reduced.complete(cover)))).is_some()
            });
        }
        self.nodes()
    }

    /// What some work of `cover` earns: less where its nodes are cheap, since it is then hard to beat.
    pub fn credit(Work { nodes, ticks }: Work) -> u64 {
        let slowness = ticks as f64 / nodes.max(1) as f64 / FAIR_TICKS;
        (ticks as f64 * (slowness * slowness).clamp(LEAST_SHARE, 1.0)) as u64
    }

    pub fn nodes(&self) -> u64 {
        self.search.iter().flat_map(|(_, descents)| descents).map(|descent| descent.nodes).sum()
    }

    /// For the partner of another search. Its cache matters only once it pays.
    pub fn into_partner(mut self) -> Self {
        self.cache.matters = false;
        self
    }

    fn cache_pays(&self) -> bool {
        let saved: f64 = self.search.iter().flat_map(|(_, descents)| descents).map(|descent| descent.saved).sum();
        saved > PLAIN_SAVING * self.nodes() as f64
    }

    /// Takes the turns that `credit` pays for, in all calls together.
    pub fn run(&mut self, credit: f64) -> Option<BigUint> {
        while let Some((_, descents)) = self.search.as_mut().filter(|_| !self.starts.is_empty()) {
            // Without hits, a sweep is only a poor way to branch.
            let promises = [(0, 0.125), (1, 1.0)].map(|(at, plain)| promise(&descents[at], plain));
            let prices = [0, 1].map(|at| {
                let own = promises[at];
                // A descent that seems slower gets little. One that seems faster may still have the larger tree.
                let share = (own * own).min(2.0 + f64::from((own as u64 + 1).ilog2()));
                let share = share * (own / promises[1 - at]).clamp(UNDERDOG, 1.0);
                descents[at].trail.ticks as f64 / share.max(LEAST_SHARE)
            });
            let next = usize::from(prices[1] < prices[0]);
            if prices[next] > credit {
                return None;
            }
            let ticks = descents[next].trail.ticks + TURN;
            if let Some(count) = descents[next].run(&mut self.cache, ticks, None) {
                self.total += count.into_big();
                self.starts.pop();
                self.enter();
            }
            if self.cache_pays() {
                self.cache.matters = true;
                watch::outrun_parts();
            }
        }
        Some(self.total.clone())
    }
}

/// How many fair nodes a descent seems to do in the time of one, if each of its own is worth `plain`.
fn promise(descent: &Descent, plain: f64) -> f64 {
    let gain = plain + (descent.saved / (descent.nodes + 1) as f64).min(1e9);
    gain * FAIR_TICKS * (descent.trail.moves + 1) as f64 / (descent.trail.ticks + 1) as f64
}
