//! A model with its items and options in another order.

use super::{Entry, Model};
use crate::base::shuffle::{Shuffler, inverse};

impl Model {
    /// With the number that each of its options had before. The primary items stay first.
    pub(crate) fn shuffled(&self, mut shuffler: Shuffler) -> (Self, Vec<u32>) {
        let items = [shuffler.order(0..self.primary), shuffler.order(self.primary..self.items.len())].concat();
        let (options, places) = (shuffler.order(0..self.options.len()), inverse(&items));
        let moved = |entry: &Entry| Entry { item: places[entry.item as usize], ..*entry };
        let model = Self {
            items: items.iter().map(|&item| self.items[item as usize].clone()).collect(),
            primary: self.primary,
            bounds: items.iter().filter_map(|&item| self.bounds.get(item as usize).copied()).collect(),
            options: options.iter().map(|&option| self.options[option as usize].iter().map(moved)).collect(),
            colours: self.colours.clone(),
            dropped: self.dropped.clone(),
            costs: options.iter().filter_map(|&option| self.costs.get(option as usize).copied()).collect(),
            given: 0,
            blocked: 0,
        };
        (model, options)
    }
}
