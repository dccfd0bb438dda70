//! Counting and listing the covers of a matrix, over threads and parts.

use std::ops::ControlFlow;

use super::split::Plan;
use super::state::State;
use super::walk::Walk;
use crate::backend::crew::{Crew, Halt, Outlet, Share, Stop, Tally, check};

/// Few enough that even the slow nodes of a huge matrix notice a stop in good time.
const NODES_BETWEEN_CHECKS: u64 = 16;

/// About how many options a thread may hold in solutions that the reader has not reached.
const BACKLOG_OPTIONS: usize = 1 << 16;

/// A matrix with nothing chosen, ready to be searched.
pub(super) struct Search<'a, S> {
    pub root: S,
    /// No cover has more options than this.
    pub max_depth: usize,
    pub share: Share,
    pub threads: usize,
    pub stop: Stop<'a>,
}

/// Counts a node, and now and then looks whether the search must end.
#[inline]
pub(super) fn visit(nodes: &mut u64, stop: Stop) -> Result<(), Halt> {
    *nodes += 1;
    if nodes.is_multiple_of(NODES_BETWEEN_CHECKS) { check(stop) } else { Ok(()) }
}

impl<S: State> Search<'_, S> {
    pub fn walk(&self) -> Walk<S> {
        Walk::new(self.root.clone())
    }

    /// Adds the covers of this share to `total`, with the nodes at and below its subproblems.
    pub fn count(&self, total: &mut Tally) -> Result<(), Halt> {
        let count_one = |walk: &mut Walk<S>, path: Vec<u32>, tally: &mut Tally| {
            walk.enter(&path);
            loop {
                visit(&mut tally.nodes, self.stop)?;
                match walk.state.best_item(None) {
                    None => tally.solutions += 1,
                    Some(item) => match walk.state.shortcut(item, u128::MAX, self.stop) {
                        Some(below) => *tally += below?,
                        None => _ = walk.fork(item, None),
                    },
                }
                if !walk.step() {
                    return Ok(());
                }
            }
        };
        let mut top = self.walk();
        let subproblems = Plan::new(&mut top, self.stop)?.subproblems(&mut top, self.share, self.stop);
        Crew::new(self.threads, &|| self.walk(), self.stop).sum(subproblems, count_one, total)
    }

    /// Shows `show` the options of each cover of this share, and adds them to `total`.
    pub fn list(&self, total: &mut Tally, mut show: impl FnMut(&[u32]) -> ControlFlow<()>) -> Result<(), Halt> {
        let list_one = |walk: &mut Walk<S>, path: Vec<u32>, outlet: Outlet<_>| {
            walk.enter(&path);
            let (mut nodes, mut reported) = (0, 0);
            loop {
                visit(&mut nodes, outlet.stop)?;
                match walk.state.best_item(None) {
                    None => {
                        (outlet.send)((nodes - reported, Some(walk.path().to_vec())))?;
                        reported = nodes;
                    }
                    Some(item) => _ = walk.fork(item, None),
                }
                if !walk.step() {
                    return (outlet.send)((nodes - reported, None));
                }
            }
        };
        let read = |(nodes, cover): (u64, Option<Vec<u32>>)| {
            *total += Tally { solutions: cover.is_some().into(), nodes };
            cover.map_or(ControlFlow::Continue(()), |cover| show(&cover))
        };
        let backlog = (BACKLOG_OPTIONS / self.max_depth.max(1)).clamp(1, 1024);
        let mut top = self.walk();
        let subproblems = Plan::new(&mut top, self.stop)?.subproblems(&mut top, self.share, self.stop);
        Crew::new(self.threads, &|| self.walk(), self.stop).in_order(subproblems, backlog, list_one, read)
    }
}
