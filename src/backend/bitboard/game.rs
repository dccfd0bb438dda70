//! What the search needs to know about a problem: its positions, its moves and its vector step.

use super::levels::Pass;
use crate::backend::scheduler::Tally;
use crate::backend::simd::lanes::Lanes;

/// A row and column counted from 0, or a pair of numbers less one, the smaller first.
pub(super) type Cell = [u8; 2];

/// The moves to try from a position: one for each bit of `choices`, all for the same `line`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Branch {
    pub line: u32,
    pub choices: u64,
}

impl Branch {
    /// Removes the highest choice, and returns it. In that order, the first of Shen's pairings comes far sooner.
    pub fn pop(&mut self) -> Option<u32> {
        let choice = self.choices.checked_ilog2()?;
        self.choices ^= 1 << choice;
        Some(choice)
    }
}

/// A problem, as a tree of positions.
///
/// Each is written twice: one position at a time, for the top of the tree and for listing, and
/// a vector at a time in [`Game::advance`], for counting. Both must walk the same tree.
pub(super) trait Game: Sync {
    type Position: Copy + Send + Sync;

    /// 0 for a solution.
    fn moves_left(&self, position: &Self::Position) -> usize;

    /// Has no choices at a dead end. The position must have moves left.
    fn branch(&self, position: &Self::Position) -> Branch;

    fn play(&self, position: &Self::Position, line: u32, choice: u32) -> Self::Position;

    fn cells(&self, solution: &Self::Position) -> Vec<Cell>;

    /// Whether a position with one move left has no more than one choice.
    fn has_one_last_choice(&self) -> bool {
        true
    }

    /// Whether [`Game::count_compactly`] beats the lanes of the portable code.
    fn has_compact_count(&self) -> bool {
        false
    }

    /// The tally below a position, unless it has too many or too few moves left.
    fn count_compactly(&self, _position: &Self::Position) -> Option<Tally> {
        None
    }

    /// How many words make up a node with this many moves left.
    fn node_words(&self, moves_left: usize) -> usize;

    /// Writes a position as a node, with its choices first. False if it is too wide for the lanes.
    fn pack(&self, position: &Self::Position, branch: Branch, node: &mut Vec<u32>) -> bool;

    /// Plays the lowest choice of each node in the vector under the pass's cursor.
    fn advance<V: Lanes>(&self, pass: &mut Pass);
}
