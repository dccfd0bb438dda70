//! The depth-first walk of the search tree. Its stack is on the heap, so any depth is safe.

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::state::State;
use crate::base::watch;

/// A node on the path. Its options begin at `options[start]`, and those from `next` are untried.
#[derive(Clone, Copy)]
struct Fork {
    start: usize,
    next: usize,
}

/// A position in the tree, named by the options chosen on the way to it.
#[derive(Clone)]
pub(super) struct Walk<S> {
    pub state: S,
    path: Vec<u32>,
    /// The walk stays below the node at this depth.
    floor: usize,
    /// One for each depth from the floor on.
    forks: Vec<Fork>,
    options: Vec<u32>,
}

impl<S: State> Walk<S> {
    pub fn new(state: S) -> Self {
        Self { state, path: Vec::new(), floor: 0, forks: Vec::new(), options: Vec::new() }
    }

    pub fn path(&self) -> &[u32] {
        &self.path
    }

    /// Moves to the end of `path`, to walk the subtree there.
    pub fn enter(&mut self, path: &[u32]) {
        let shared = self.path.iter().zip(path).take_while(|(a, b)| a == b).count();
        self.retreat_to(shared);
        path[shared..].iter().for_each(|&option| self.choose(option));
        self.floor = path.len();
        self.forks.clear();
        self.options.clear();
    }

    /// Moves to where a walk without dice, below the first `floor` options of `path`, left off.
    pub fn resume(&mut self, path: &[u32], floor: usize) {
        self.enter(&path[..floor]);
        for &option in &path[floor..] {
            let item = self.state.best_item(None).expect("the path goes on");
            self.fork(item, None);
            let fork = self.forks.last_mut().expect("just pushed");
            fork.next += self.options[fork.start..].partition_point(|&tried| tried <= option);
            self.choose(option);
        }
    }

    /// Makes the options of `item` the children of this node, and returns their number.
    #[inline]
    pub fn fork(&mut self, item: usize, dice: Option<&mut ChaCha8Rng>) -> usize {
        debug_assert_eq!(self.floor + self.forks.len(), self.path.len(), "a node is forked once");
        let start = self.options.len();
        self.state.options_of(item, &mut self.options);
        debug_assert!(self.options[start..].is_sorted(), "every state lists them alike");
        if let Some(dice) = dice {
            self.options[start..].shuffle(dice);
        }
        self.forks.push(Fork { start, next: start });
        self.options.len() - start
    }

    /// The children of a node that has just been forked, in the order in which they will be tried.
    pub fn children(&mut self) -> &mut [u32] {
        &mut self.options[self.forks.last().expect("a fork").start..]
    }

    /// Passes over the children of a node that has just been forked.
    pub fn skip_children(&mut self) {
        self.forks.last_mut().expect("a fork").next = self.options.len();
    }

    /// Moves to the next node: a child if this one was forked. False at the end of the subtree.
    #[inline]
    pub fn step(&mut self) -> bool {
        while let Some(fork) = self.forks.last_mut() {
            if let Some(&option) = self.options.get(fork.next) {
                fork.next += 1;
                self.retreat_to(self.floor + self.forks.len() - 1);
                self.choose(option);
                return true;
            }
            self.options.truncate(fork.start);
            self.forks.pop();
        }
        false
    }

    #[inline]
    fn choose(&mut self, option: u32) {
        watch::checkpoint();
        self.state.choose(option);
        self.path.push(option);
    }

    #[inline]
    fn retreat_to(&mut self, depth: usize) {
        while self.path.len() > depth {
            self.state.undo();
            self.path.pop();
        }
    }
}
