//! A depth-first count that looks each subproblem up before it branches. It can stop and go on.

use std::ops::ControlFlow::{self, Continue};

use super::cache::{self, Cache, Known};
use super::count::Count;
use crate::backend::cover::{Trail, Weights};
use crate::base::watch;

/// A node on the path. Its key and its options lie from these places on, and the options from `next` are untried.
struct Fork {
    key: usize,
    options: usize,
    next: usize,
    /// How many options are chosen here, and the credit of its entry in the cache.
    depth: usize,
    credit: u8,
    /// The sum over the options that are done.
    known: Known,
}

/// Takes the options of each cover, until it breaks.
pub(super) type Visitor<'a> = dyn FnMut(&[u32]) -> ControlFlow<()> + 'a;

pub(super) struct Descent {
    pub trail: Trail,
    /// Without them it sweeps: it branches on the first uncovered item.
    weights: Option<Weights>,
    /// Without secondary items, the uncovered items alone settle which options are left.
    has_secondary: bool,
    forks: Vec<Fork>,
    keys: Vec<u64>,
    options: Vec<u32>,
    pub nodes: u64,
    /// The nodes that the cache has saved.
    pub saved: f64,
}

impl Descent {
    pub fn new(mut trail: Trail, weights: Option<Weights>, has_secondary: bool) -> Self {
        trail.mark();
        let (forks, keys, options) = Default::default();
        Self { trail, weights, has_secondary, forks, keys, options, nodes: 0, saved: 0.0 }
    }

    /// Starts afresh, on the covers that hold these options, no two of which may clash.
    pub fn enter(&mut self, options: &[u32]) {
        self.forks.drain(..).for_each(|_| self.trail.unmark());
        self.keys.clear();
        self.options.clear();
        self.trail.rewind();
        options.iter().for_each(|&option| self.trail.choose(option));
    }

    /// The count, unless the trail's ticks get to `ticks` or `visit` breaks first.
    ///
    /// With a visitor, only subproblems without a cover are stored, and the cache must hold no others.
    pub fn run(&mut self, cache: &mut Cache, ticks: u64, mut visit: Option<&mut Visitor>) -> Option<Count> {
        let mut done = if self.forks.is_empty() { self.arrive(cache, &mut visit).continue_value()? } else { None };
        loop {
            let Some(fork) = self.forks.last_mut() else { return done.map(|known| known.count) };
            if let Some(child) = done {
                fork.known.count += child.count;
                fork.known.worth += child.worth;
            }
            if self.trail.ticks >= ticks {
                return None;
            }
            done = if let Some(&option) = self.options.get(fork.next) {
                if fork.next > fork.options {
                    self.trail.rewind();
                }
                fork.next += 1;
                self.trail.choose(option);
                self.arrive(cache, &mut visit).continue_value()?
            } else {
                self.leave(cache, visit.is_some())
            };
        }
    }

    /// What is known of the node that the last choice leads to. If nothing is, it becomes a fork.
    fn arrive(&mut self, cache: &mut Cache, visit: &mut Option<&mut Visitor>) -> ControlFlow<(), Option<Known>> {
        watch::checkpoint();
        self.nodes += 1;
        if let Err(item) = self.trail.propagate() {
            self.weights.iter_mut().for_each(|weights| weights.blame(item));
            return Continue(Some(Known { count: Count::Small(0), worth: 1.0 }));
        }
        let Some(first) = self.trail.open.members().next() else {
            visit.as_mut().map_or(Continue(()), |visit| visit(self.trail.chosen()))?;
            return Continue(Some(Known { count: Count::Small(1), worth: 1.0 }));
        };
        let key = self.keys.len();
        self.trail.open.describe(&mut self.keys);
        if self.has_secondary {
            self.trail.live.describe(&mut self.keys);
        }
        self.trail.ticks += 60 + 2 * (self.keys.len() - key) as u64;
        let depth = self.trail.chosen().len();
        let credit = cache::credit(self.forks.last().map_or(0, |fork| fork.depth), depth);
        if let Some(known) = cache.get(&self.keys[key..], credit) {
            self.keys.truncate(key);
            self.saved += f64::from(known.worth) - 1.0;
            return Continue(Some(known));
        }
        let item =
            self.weights.as_ref().and_then(|weights| weights.best_item(&mut self.trail)).unwrap_or(first as usize);
        let options = self.options.len();
        self.options.extend(self.trail.options_of(item));
        let known = Known { count: Count::Small(0), worth: 1.0 };
        self.forks.push(Fork { key, options, next: options, depth, credit, known });
        self.trail.empty(item);
        self.trail.mark();
        Continue(None)
    }

    fn leave(&mut self, cache: &mut Cache, is_listing: bool) -> Option<Known> {
        let fork = self.forks.pop()?;
        if !is_listing || matches!(fork.known.count, Count::Small(0)) {
            cache.insert(&self.keys[fork.key..], &fork.known, fork.credit);
        }
        self.keys.truncate(fork.key);
        self.options.truncate(fork.options);
        self.trail.unmark();
        Some(fork.known)
    }
}
