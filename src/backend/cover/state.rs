//! What the tree walk needs from a partial cover.

use rand_chacha::ChaCha8Rng;

use super::meter::Meter;
use crate::backend::scheduler::Tally;

/// How much of a matrix is left.
#[derive(Clone, Copy)]
pub(super) struct Left {
    /// Primary ones.
    pub items: usize,
    pub options: usize,
}

/// A stack of chosen options, with the options and primary items that they leave.
///
/// Every implementation must branch alike, whatever it has done before, so that a path of options
/// means the same to all threads and machines.
pub(in crate::backend) trait State: Clone + Send + Sync {
    /// The first uncovered primary item among those with the fewest options, or any of them if
    /// there are `dice`. None if all are covered.
    fn best_item(&mut self, dice: Option<&mut ChaCha8Rng>) -> Option<usize>;

    /// Appends the options that are left for an item, in increasing order. It must follow `best_item`.
    fn options_of(&self, item: usize, options: &mut Vec<u32>);

    /// The option must be one of those left.
    fn choose(&mut self, option: u32);

    /// Takes back the last choice.
    fn undo(&mut self);

    /// About what this node costs. It depends on the node alone.
    fn ticks(&self) -> u64 {
        1
    }

    /// If there is a faster way than the walk to count below this node, how many nodes it takes to pay for its set-up.
    /// It depends on the node alone. `item` is the best item.
    fn shortcut_cost(&self, _item: usize) -> Option<u64> {
        None
    }

    /// Takes that way. Unless it reaches `limit` or the meter is over, the tally is the one that the walk would give.
    fn shortcut(&mut self, _limit: Tally, _meter: &mut Meter) -> Tally {
        unreachable!("it has no shortcut")
    }
}
