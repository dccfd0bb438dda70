//! What the tree walk needs from a partial cover.

use rand_chacha::ChaCha8Rng;

use crate::backend::crew::Tally;

/// A stack of chosen options, with the options and primary items that they leave.
///
/// Every implementation must branch alike, whatever it has done before, so that a path of options
/// means the same to all threads and machines.
pub(super) trait State: Clone + Send + Sync {
    /// The first uncovered primary item among those with the fewest options, or any of them if
    /// there are `dice`. None if all are covered.
    fn best_item(&mut self, dice: Option<&mut ChaCha8Rng>) -> Option<usize>;

    /// Appends the options that are left for an item, in increasing order. It must follow `best_item`.
    fn options_of(&self, item: usize, options: &mut Vec<u32>);

    /// The option must be one of those left.
    fn choose(&mut self, option: u32);

    /// Takes back the last choice.
    fn undo(&mut self);

    /// Counts below this node, if there is a faster way than the walk. Unless it reaches `limit`, the tally is the
    /// one that the walk would give. `item` is the best item.
    fn shortcut(&mut self, _item: usize, _limit: Tally) -> Option<Tally> {
        None
    }
}
