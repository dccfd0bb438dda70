//! What a node costs in each representation, and so which one to use. Costs are in cycles, roughly.

use super::matrix::Matrix;
use super::state::Left;
use super::tables::MAX_PRIMARY;

/// The most bytes in the tables of a matrix, and in the copies that one thread keeps for its depths.
pub(super) const MAX_BYTES: f64 = (64 << 20) as f64;

/// When to use bit sets. No choice here changes the tree, so tests can force any of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct BitSetPolicy {
    /// No larger matrix is put into bit sets.
    pub most_options: usize,
    /// Scales the cost of converting. With 0, every remainder that is smaller is converted at once.
    pub reluctance: f64,
}

/// The averages of a matrix, which its remainders are taken to share.
#[derive(Clone, Copy)]
pub(super) struct CostModel {
    entries: f64,
    primary_entries: f64,
    keys: f64,
}

impl CostModel {
    pub fn of(matrix: &Matrix) -> Self {
        let (entries, options) = (matrix.options.values(), matrix.options.len().max(1) as f64);
        let primary = entries.iter().filter(|entry| (entry.item as usize) < matrix.primary).count();
        let colours = entries.iter().map(|entry| entry.colour).max().unwrap_or(0);
        Self {
            entries: entries.len() as f64 / options,
            primary_entries: primary as f64 / options,
            keys: matrix.items as f64 + f64::from(colours) * (matrix.items - matrix.primary) as f64,
        }
    }

    /// On the way down, each option is removed once.
    pub fn node_in_cells(self, left: Left) -> f64 {
        let removed = left.options as f64 * self.primary_entries / left.items.max(1) as f64;
        200.0 + 30.0 * removed * self.entries
    }

    pub fn node_in_bits(self, left: Left) -> f64 {
        left.items as f64 / 4.0 + left.options as f64 / 32.0
    }

    /// To convert `left`, out of a matrix with this many items.
    pub fn conversion(self, left: Left, items: usize) -> f64 {
        5000.0 + items as f64 + 60.0 * left.options as f64 * self.entries
    }
}

impl BitSetPolicy {
    pub const USUAL: Self = Self { most_options: 1 << 26, reluctance: 1.0 };

    /// Whether bit sets would hold `left` within [`MAX_BYTES`].
    pub fn fits(self, costs: CostModel, left: Left) -> bool {
        let (items, options) = (left.items as f64, left.options as f64);
        let copies = items.min(options) * (4.0 * items + options / 8.0);
        let blocks = (2.0 * options * costs.entries).min(costs.keys * (options / 512.0).ceil());
        left.items <= MAX_PRIMARY && left.options <= self.most_options && copies.max(68.0 * blocks) <= MAX_BYTES
    }
}
