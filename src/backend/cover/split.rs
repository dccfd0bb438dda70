//! The fixed list of subproblems that threads and parts share out.
//!
//! The *spread* of a node is the product of the numbers of choices on the path to it. Subproblems
//! are the first nodes whose spread reaches a threshold, and the solutions above them. The
//! threshold depends on the matrix alone. Changing any of this needs a new split name.

use super::shuffle::FrozenShuffle;
use super::state::State;
use super::walk::Walk;
use crate::question::Part;

const PROBES: u32 = 64;
/// Planning gives up after this many nodes, so that it stays cheap on deep trees.
const PLANNING_NODES: usize = 1 << 16;
/// A tree of this size will never be finished, so a probe need not look further.
const ENDLESS: f64 = 1e18;
const NODES_PER_SUBPROBLEM: f64 = 4096.0;
const FEWEST_SUBPROBLEMS: usize = 64;
const MOST_SUBPROBLEMS: f64 = (1 << 18) as f64;

pub(super) struct Subproblem {
    pub path: Vec<u32>,
    /// A guess at its share of the work of its part: the chance that a random path ends between the last one and it.
    pub share: f64,
}

/// Knuth's estimate: the mean, over random paths, of the sum of the spreads along the path.
fn estimate_nodes<S: State>(walk: &mut Walk<S>) -> f64 {
    let mut dice = FrozenShuffle::default();
    let (mut total, mut probes, mut visited) = (0.0, 0, 0);
    while probes < PROBES && visited < PLANNING_NODES {
        walk.enter(&[]);
        let mut spread = 1.0;
        while let Some(item) = walk.state.best_item(None) {
            spread *= walk.fork(item, None) as f64;
            dice.shuffle(walk.children());
            total += spread;
            visited += 1;
            if spread == 0.0 || spread > ENDLESS {
                break;
            }
            walk.step();
        }
        probes += 1;
    }
    total / f64::from(probes)
}

/// The subproblems of one part, in search order.
pub(super) struct Subproblems<S> {
    walk: Walk<S>,
    /// A rough estimate of the size of the tree.
    pub estimate: f64,
    threshold: f64,
    /// The spread at each depth of the path.
    spreads: Vec<f64>,
    /// How many subproblems come before the next one of this part.
    skip: u64,
    stride: u64,
    /// The nodes so far, subproblems included.
    visited: usize,
    /// Whether any node has reached the threshold.
    cut_off: bool,
}

impl<S: State> Subproblems<S> {
    pub fn new(mut walk: Walk<S>, part: Part) -> Self {
        let estimate = estimate_nodes(&mut walk);
        let threshold = (estimate / NODES_PER_SUBPROBLEM).clamp(FEWEST_SUBPROBLEMS as f64, MOST_SUBPROBLEMS);
        let mut list =
            Self { walk, estimate, threshold, spreads: vec![1.0], skip: 0, stride: 1, visited: 0, cut_off: false };
        // Where most choices fail at once, the subproblems lie deeper than their spread suggests.
        let mut budget = PLANNING_NODES;
        loop {
            list.start(Part::WHOLE);
            let found = list.by_ref().take(FEWEST_SUBPROBLEMS).count();
            budget = budget.saturating_sub(list.visited);
            if found == FEWEST_SUBPROBLEMS || !list.cut_off || budget == 0 {
                list.start(part);
                return list;
            }
            list.threshold *= 4.0;
        }
    }

    fn start(&mut self, part: Part) {
        self.walk.enter(&[]);
        (self.skip, self.stride, self.visited, self.cut_off) = (part.index, part.of, 0, false);
    }
}

impl<S: State> Iterator for Subproblems<S> {
    type Item = Subproblem;

    fn next(&mut self) -> Option<Self::Item> {
        let mut share = 0.0;
        while self.visited == 0 || self.walk.step() {
            self.visited += 1;
            let depth = self.walk.path().len();
            let spread = self.spreads[depth];
            self.cut_off |= spread >= self.threshold;
            if spread < self.threshold
                && let Some(item) = self.walk.state.best_item(None)
            {
                let children = self.walk.fork(item, None);
                self.spreads.truncate(depth + 1);
                self.spreads.push(spread * children as f64);
                if self.spreads[depth + 1] >= self.threshold && self.skip >= children as u64 {
                    self.skip -= children as u64;
                    self.walk.skip_children();
                    share += spread.recip();
                } else if children == 0 {
                    share += spread.recip();
                }
            } else if self.skip > 0 {
                self.skip -= 1;
                share += spread.recip();
            } else {
                self.skip = self.stride - 1;
                return Some(Subproblem { path: self.walk.path().to_vec(), share: share + spread.recip() });
            }
        }
        None
    }
}
