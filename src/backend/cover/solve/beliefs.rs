//! A guide that picks the option which is likeliest to be in a cover, by belief propagation.
//!
//! Each option tells each of its items the odds that it would be chosen, were it not for that item. This would be
//! exact if options and items formed a tree. It is a good guess where two options seldom share two items, as on boards
//! and in Latin squares (compare Pesant, 2019). Colours are passed over.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::learner::Guide;
use crate::backend::cover::matrix::Matrix;
use crate::backend::cover::trail::Trail;
use crate::base::ragged::Ragged;

/// Odds stay between this and one over it, or a few short cycles would make them certain.
const LONGEST_ODDS: f64 = 1000.0;
/// The weight of the odds before an update.
const INERTIA: f64 = 0.4;

pub(super) struct Beliefs {
    primary: usize,
    /// The items that each option holds without a colour.
    items: Ragged<u32>,
    /// The odds that each option tells each of those, from `firsts[option]` on.
    odds: Vec<f64>,
    firsts: Vec<usize>,
    /// For each item, the sum of the odds that it is told. A secondary item adds 1, for staying unused.
    sums: Vec<f64>,
    /// A random factor for each option, so that restarts differ.
    luck: Vec<f64>,
    live: Vec<u32>,
}

impl Beliefs {
    pub fn new(matrix: &Matrix) -> Self {
        let plain = matrix.options.iter().map(|option| option.iter().filter(|it| it.colour == 0).map(|it| it.item));
        let items: Ragged<u32> = plain.collect();
        let firsts = items.iter().scan(0, |end, items| Some(std::mem::replace(end, *end + items.len()))).collect();
        let (odds, sums, luck) = (vec![0.0; items.values().len()], vec![0.0; matrix.items], vec![1.0; items.len()]);
        Self { primary: matrix.primary, items, odds, firsts, sums, luck, live: Vec::new() }
    }

    /// Returns the odds of the option itself.
    fn update(&mut self, option: usize) -> f64 {
        let (items, told) = (&self.items[option], &mut self.odds[self.firsts[option]..]);
        let rivals = |sum: f64, own: f64| (sum - own).max(LONGEST_ODDS.recip());
        let odds = items
            .iter()
            .zip(&*told)
            .map(|(&item, &own)| rivals(self.sums[item as usize], own))
            .product::<f64>()
            .recip();
        for (&item, own) in items.iter().zip(told) {
            let sum = &mut self.sums[item as usize];
            let change =
                (1.0 - INERTIA) * ((odds * rivals(*sum, *own)).clamp(LONGEST_ODDS.recip(), LONGEST_ODDS) - *own);
            *own += change;
            *sum += change;
        }
        odds
    }
}

impl Guide for Beliefs {
    /// One round of updates is enough, since a pick changes little.
    fn pick(&mut self, trail: &mut Trail, _dice: &mut ChaCha8Rng) -> Option<u32> {
        let mut live = std::mem::take(&mut self.live);
        live.clear();
        live.extend(trail.live.members());
        self.sums[..self.primary].fill(0.0);
        self.sums[self.primary..].fill(1.0);
        trail.ticks += self.sums.len() as u64 / 8;
        for &option in &live {
            let (items, told) = (&self.items[option as usize], &self.odds[self.firsts[option as usize]..]);
            items.iter().zip(told).for_each(|(&item, odds)| self.sums[item as usize] += odds);
            trail.ticks += 3 + 2 * items.len() as u64;
        }
        let score = |&option: &u32| ((self.update(option as usize) * self.luck[option as usize]).to_bits(), option);
        let best = live.iter().map(score).max();
        self.live = live;
        best.map(|(_, option)| option)
    }

    fn restart(&mut self, dice: &mut ChaCha8Rng) {
        self.odds.fill(0.5);
        self.luck.fill_with(|| dice.random_range(1.0..8.0));
    }
}
