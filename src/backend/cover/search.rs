//! Counting and listing the covers of a matrix, over threads and parts.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::meter::{Listener, Meter};
use super::split::{Subproblem, Subproblems};
use super::state::State;
use super::subtrees::SubtreeSizes;
use super::walk::Walk;
use crate::backend::scheduler::{Outlet, Scheduler, Tally};
use crate::base::watch;
use crate::question::{Part, Stats};

/// About how many options a thread may hold in solutions that the reader has not reached.
const BACKLOG_OPTIONS: usize = 1 << 16;

/// A matrix with nothing chosen, ready to be searched.
pub(in crate::backend) struct Tree<S> {
    pub root: S,
    /// No cover has more options than this.
    pub max_depth: usize,
    pub part: Part,
}

impl<S: State> Tree<S> {
    pub(super) fn walk(&self) -> Walk<S> {
        Walk::new(self.root.clone())
    }

    /// How many subproblems all the parts have together.
    pub fn subproblems(&self) -> u64 {
        Subproblems::new(self.walk(), Part::WHOLE).count() as u64
    }

    /// Counts the covers of the part, with the nodes at and below its subproblems. None if `listener` has ended it.
    pub fn count(&self, stats: &mut Stats, listener: &Listener) -> Option<Tally> {
        let mut subproblems = stats.set_up(|| Subproblems::new(self.walk(), self.part));
        let is_over = AtomicBool::new(false);
        // Every part walks the top of the tree. That is booked as set-up, or samples would overestimate the whole.
        let subproblems =
            std::iter::from_fn(|| stats.set_up(|| subproblems.next())).take_while(|_| !is_over.load(Relaxed));
        let tally = Scheduler::new(|| self.walk()).sum(subproblems, |walk, Subproblem { path, share }| {
            walk.enter(&path);
            let (mut tally, mut meter, mut subtrees) =
                (Tally::default(), Meter::new(listener), SubtreeSizes::default());
            loop {
                let depth = walk.path().len() - path.len();
                subtrees.arrive(depth, tally.nodes);
                tally.nodes += 1;
                meter.add(1, walk.state.ticks());
                match walk.state.best_item(None) {
                    None => tally.solutions += 1,
                    Some(item) => match walk.state.shortcut_cost(item) {
                        Some(cost) if subtrees.expect(depth, tally.nodes) >= cost => {
                            tally += walk.state.shortcut(Tally::NO_LIMIT, &mut meter);
                        }
                        _ => _ = walk.fork(item, None),
                    },
                }
                if meter.is_over || !walk.step() {
                    break;
                }
            }
            meter.report();
            is_over.fetch_or(meter.is_over, Relaxed);
            watch::advance(share);
            tally
        });
        (!is_over.into_inner()).then_some(tally)
    }

    /// Shows `visit` the options of each cover of the part until it breaks. Returns the nodes up to there.
    pub fn list(&self, mut visit: impl FnMut(Vec<u32>) -> ControlFlow<()> + Send) -> u64 {
        let list_one = |walk: &mut Walk<S>, Subproblem { path, share }, outlet: &mut Outlet<_>| {
            walk.enter(&path);
            let mut nodes = 0;
            loop {
                nodes += 1;
                outlet.poll()?;
                match walk.state.best_item(None) {
                    None => outlet.send((std::mem::take(&mut nodes), Some(walk.path().to_vec())))?,
                    Some(item) => _ = walk.fork(item, None),
                }
                if !walk.step() {
                    watch::advance(share);
                    return outlet.send((nodes, None));
                }
            }
        };
        let mut total = 0;
        let read = |(nodes, cover): (u64, Option<Vec<u32>>)| {
            total += nodes;
            cover.map_or(ControlFlow::Continue(()), &mut visit)
        };
        let backlog = (BACKLOG_OPTIONS / self.max_depth.max(1)).clamp(2, 1024);
        let subproblems = Subproblems::new(self.walk(), self.part);
        let _ = Scheduler::new(|| self.walk()).in_order(subproblems, backlog, list_one, read);
        total
    }
}
