//! Counts and lists the solutions in a search tree, over threads and parts. `multi`, `packing` and `goals` use it.
//!
//! The *spread* of a node is the product of the numbers of children above it. The subproblems are the first nodes whose
//! spread reaches [`SPREAD`], and the leaves and solutions above them. A change to that, or to how a tree branches,
//! needs a new `split_id`.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::scheduler::{Outlet, Scheduler, Tally};
use crate::base::shuffle::Shuffler;
use crate::base::watch;
use crate::question::Part;

const SPREAD: f64 = 65536.0;
/// How many solutions a thread may hold that the reader has not reached.
const BACKLOG: usize = 64;

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub solutions: u64,
    pub children: usize,
}

impl Node {
    pub const DEAD: Self = Self { solutions: 0, children: 0 };
}

/// A position in a tree. What it does may depend on the path to it, and on nothing else.
pub(super) trait Tree: Clone + Send + Sync {
    /// Looks at a node on arrival. If `only_count` is set, it may count the solutions below in place of having children.
    fn open(&mut self, only_count: bool) -> Node;

    /// Moves to the next child of an opened node, if it has another.
    fn descend(&mut self) -> bool;

    fn ascend(&mut self);

    /// The options of the solution at this node.
    fn chosen(&self) -> Vec<u32>;
}

/// What is left of the current subproblem.
#[derive(Clone, Copy)]
enum Left {
    /// One opened node, without what is below it.
    Node(Node),
    Subtree,
    RestOfSubtree,
    Nothing,
}

/// Goes through the subproblems in order. It can be left and taken up again at any node.
pub(super) struct Walk<T> {
    pub tree: T,
    depth: usize,
    /// For each opened node above the subproblems, the spread of its children.
    spreads: Vec<f64>,
    /// How many subproblems it has come to.
    reached: u64,
    left: Left,
}

impl<T: Tree> Walk<T> {
    pub fn new(root: T) -> Self {
        Self { tree: root, depth: 0, spreads: Vec::new(), reached: 0, left: Left::Nothing }
    }

    /// Moves on to the subproblem with this number, if there is one, and gives its share of the whole tree.
    pub fn seek(&mut self, number: u64) -> Option<f64> {
        debug_assert!(number >= self.reached, "a walk only goes forwards");
        loop {
            watch::checkpoint();
            let is_at_start = self.reached == 0 && self.spreads.is_empty();
            // A subtree is done with, whether it was searched or passed over.
            if !is_at_start && self.spreads.len() == self.depth {
                self.ascend();
            }
            if !is_at_start && !self.advance(0) {
                return None;
            }
            self.spreads.truncate(self.depth);
            let spread = self.spreads.last().copied().unwrap_or(1.0);
            self.left = Left::Subtree;
            let mut share = 1.0 / spread;
            if spread < SPREAD {
                let node = self.tree.open(false);
                self.spreads.push(spread * node.children as f64);
                match node {
                    Node { children: 0, .. } => {}
                    Node { solutions: 0, .. } => continue,
                    _ => share = 0.0,
                }
                self.left = Left::Node(node);
            }
            self.reached += 1;
            if self.reached > number {
                return Some(share);
            }
        }
    }

    /// Opens the next node of the subproblem, if there is one, and gives the number of its solutions.
    #[inline(always)]
    pub fn next_node(&mut self, only_count: bool) -> Option<u64> {
        match std::mem::replace(&mut self.left, Left::Nothing) {
            Left::Node(node) => return Some(node.solutions),
            Left::Subtree => {}
            Left::RestOfSubtree if self.advance(self.spreads.len()) => {}
            Left::RestOfSubtree | Left::Nothing => return None,
        }
        self.left = Left::RestOfSubtree;
        watch::checkpoint();
        Some(self.tree.open(only_count).solutions)
    }

    /// Moves to the next node below the one at depth `floor`.
    #[inline(always)]
    fn advance(&mut self, floor: usize) -> bool {
        while !self.tree.descend() {
            if self.depth == floor {
                return false;
            }
            self.ascend();
        }
        self.depth += 1;
        true
    }

    #[inline(always)]
    fn ascend(&mut self) {
        self.tree.ascend();
        self.depth -= 1;
    }
}

/// Hands out the numbers of a part's subproblems, until a thread finds that they have run out.
struct Dealer {
    part: Part,
    has_run_out: AtomicBool,
}

impl Dealer {
    fn new(part: Option<Part>) -> Self {
        Self { part: part.unwrap_or(Part::WHOLE), has_run_out: AtomicBool::new(false) }
    }

    fn numbers(&self) -> impl Iterator<Item = u64> + Send {
        (0..).map(|turn| self.part.index + turn * self.part.of).take_while(|_| !self.has_run_out.load(Relaxed))
    }

    /// The subproblem's share of the part.
    fn seek<T: Tree>(&self, walk: &mut Walk<T>, number: u64) -> f64 {
        let share = walk.seek(number);
        if share.is_none() {
            walk.left = Left::Nothing;
            self.has_run_out.store(true, Relaxed);
        }
        share.unwrap_or(0.0) * self.part.of as f64
    }
}

pub(super) fn subproblems(root: impl Tree) -> u64 {
    let mut walk = Walk::new(root);
    walk.seek(u64::MAX);
    walk.reached
}

/// Counts the solutions of the part, and the nodes at and below its subproblems.
pub(super) fn count(root: impl Tree, part: Option<Part>) -> Tally {
    let dealer = Dealer::new(part);
    Scheduler::new(&|| Walk::new(root.clone())).sum(dealer.numbers(), |walk, number| {
        let (share, mut tally) = (dealer.seek(walk, number), Tally::default());
        while let Some(solutions) = walk.next_node(true) {
            tally += Tally { solutions: solutions.into(), nodes: 1 };
        }
        watch::advance(share);
        tally
    })
}

/// Shows `visit` the options of each solution of the part until it breaks. Returns the nodes up to there.
///
/// A `shuffler` picks the subproblem to start from. It goes only with a whole tree.
pub(super) fn list<T: Tree>(
    root: T,
    part: Option<Part>,
    shuffler: Option<Shuffler>,
    mut visit: impl FnMut(Vec<u32>) -> ControlFlow<()> + Send,
) -> u64 {
    debug_assert!(part.is_none() || shuffler.is_none());
    let start = shuffler.map_or(0, |shuffler| shuffler.start(subproblems(root.clone())));
    let mut total = 0;
    let mut read = |(nodes, options): (u64, Option<Vec<u32>>)| {
        total += nodes;
        options.map_or(ControlFlow::Continue(()), &mut visit)
    };
    let _ = [start..u64::MAX, 0..start].into_iter().try_for_each(|stretch| {
        let dealer = Dealer::new(part);
        let list_one = |walk: &mut Walk<T>, number, outlet: &mut Outlet<_>| {
            let (share, mut nodes) = (dealer.seek(walk, number), 0);
            while let Some(solutions) = walk.next_node(false) {
                nodes += 1;
                match solutions {
                    0 => outlet.poll()?,
                    _ => outlet.send((std::mem::take(&mut nodes), Some(walk.tree.chosen())))?,
                }
            }
            watch::advance(share);
            outlet.send((nodes, None))
        };
        let numbers = dealer.numbers().skip(stretch.start as usize).take_while(|&number| number < stretch.end);
        Scheduler::new(&|| Walk::new(root.clone())).in_order(numbers, BACKLOG, list_one, &mut read)
    });
    total
}
