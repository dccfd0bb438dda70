//! What a seed does to a search that has no randomness of its own. Seed 0 leaves everything in its order.

use std::ops::Range;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) struct Shuffler(ChaCha8Rng);

impl Shuffler {
    pub(crate) fn of(seed: u64) -> Option<Self> {
        (seed != 0).then(|| Self(ChaCha8Rng::seed_from_u64(seed)))
    }

    pub(crate) fn order(&mut self, numbers: Range<usize>) -> Vec<u32> {
        let mut order: Vec<u32> = numbers.map(|number| number as u32).collect();
        order.shuffle(&mut self.0);
        order
    }

    /// Where a search starts among so many subproblems. The ones before that place come last.
    pub(crate) fn start(mut self, subproblems: u64) -> u64 {
        self.0.random_range(0..subproblems.max(1))
    }
}

/// The place of each number in `order`.
pub(crate) fn inverse(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    (0..).zip(order).for_each(|(place, &number)| places[number as usize] = place);
    places
}
