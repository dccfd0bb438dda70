//! A search that restarts ever more seldom, and so is complete. A guide tells it which option to try.
//!
//! It branches two ways: it chooses the option, and if that leads to no cover, it excludes it.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{CoverVerdict, Searcher, luby};
use crate::backend::cover::trail::{Trail, Weights};
use crate::base::watch;

/// Restarts come after so many dead ends, times Luby's sequence.
pub(in crate::backend::cover) const RESTART_UNIT: u64 = 64;

/// A guide can make a search slow, but never wrong.
pub(super) trait Guide: Send {
    /// An option that is left; None if every primary item is covered.
    fn pick(&mut self, trail: &mut Trail, dice: &mut ChaCha8Rng) -> Option<u32>;

    /// The item has been left without options.
    fn blame(&mut self, _item: usize) {}

    fn restart(&mut self, _dice: &mut ChaCha8Rng) {}
}

pub(super) struct Learner<G> {
    trail: Trail,
    guide: G,
    dice: ChaCha8Rng,
    /// The options that were picked on the way here. The trail has a mark before each.
    picked: Vec<u32>,
    nodes: u64,
    restart_unit: u64,
    restarts: u64,
    /// The dead ends until the next restart.
    patience: u64,
}

impl<G: Guide> Learner<G> {
    pub fn new(trail: Trail, guide: G, seed: u64, restart_unit: u64) -> Self {
        let dice = ChaCha8Rng::seed_from_u64(seed);
        let mut learner =
            Self { trail, guide, dice, picked: Vec::new(), nodes: 0, restart_unit, restarts: 0, patience: 0 };
        learner.restart();
        learner
    }

    /// Options that were excluded above the first pick stay out for good.
    fn restart(&mut self) {
        if !self.picked.is_empty() {
            self.picked.drain(..).skip(1).for_each(|_| self.trail.unmark());
            self.trail.rewind();
            self.trail.unmark();
        }
        self.restarts += 1;
        self.patience = self.restart_unit * luby(self.restarts);
        self.guide.restart(&mut self.dice);
    }
}

impl<G: Guide> Searcher for Learner<G> {
    fn run(&mut self, ticks: u64) -> Option<CoverVerdict> {
        while self.trail.ticks < ticks {
            watch::checkpoint();
            self.nodes += 1;
            if let Err(item) = self.trail.propagate() {
                self.guide.blame(item);
                self.patience = self.patience.saturating_sub(1);
                let Some(option) = self.picked.pop() else { return Some(CoverVerdict::NoCover) };
                self.trail.rewind();
                self.trail.unmark();
                self.trail.exclude(option);
                continue;
            }
            if self.patience == 0 {
                self.restart();
            }
            let Some(option) = self.guide.pick(&mut self.trail, &mut self.dice) else {
                return Some(CoverVerdict::Cover(self.trail.chosen().to_vec()));
            };
            self.trail.mark();
            self.picked.push(option);
            self.trail.choose(option);
        }
        None
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}

impl Guide for Weights {
    /// Of the best item's options, the one whose items have the fewest others to fall back on.
    fn pick(&mut self, trail: &mut Trail, dice: &mut ChaCha8Rng) -> Option<u32> {
        let item = self.best_item(trail)?;
        let others = |&item: &u32| f64::from(trail.sizes()[item as usize] - 1);
        let scored = trail.options_of(item).map(|option| {
            (trail.items_of(option).iter().map(others).product::<f64>().to_bits(), dice.random::<u32>(), option)
        });
        let best = scored.min().expect("an item without options is a dead end");
        trail.ticks += 8 * u64::from(trail.sizes()[item]);
        Some(best.2)
    }

    fn blame(&mut self, item: usize) {
        Self::blame(self, item);
    }
}
