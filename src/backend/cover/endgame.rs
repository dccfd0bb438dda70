//! Counting once the options and the primary items that are left each fit in one word.
//!
//! They are renumbered from 0, which makes a node three words. Nodes are expanded in batches, level
//! by level, and a dead one is overwritten rather than skipped, so few jumps are mispredicted.

use super::matrix::Matrix;
use crate::backend::crew::{Halt, Stop, Tally, check};

pub(super) const MAX_OPTIONS: usize = 64;
pub(super) const MAX_ITEMS: usize = 64;

const BATCH: usize = 64;
/// A level holds less than one batch when another is added to it.
const CAPACITY: usize = 2 * BATCH;
const PASSES_BETWEEN_CHECKS: u32 = 1024;

#[derive(Clone, Copy, Default)]
struct Node {
    options: u64,
    items: u64,
    /// The untried options of the best item.
    choices: u64,
}

#[derive(Clone)]
struct Level {
    nodes: [Node; CAPACITY],
    len: usize,
}

/// The renumbered matrix.
#[derive(Clone)]
struct Small {
    options_of: [u64; MAX_ITEMS],
    items_of: [u64; MAX_OPTIONS],
    rivals: [u64; MAX_OPTIONS],
}

impl Small {
    /// The options of the first of `items` that has the fewest.
    #[inline(always)]
    fn choices(&self, options: u64, mut items: u64) -> u64 {
        let mut best = u32::MAX;
        while items != 0 {
            let item = items.trailing_zeros();
            best = best.min((self.options_of[item as usize % MAX_ITEMS] & options).count_ones() << 6 | item);
            items &= items - 1;
        }
        self.options_of[best as usize % 64] & options
    }
}

#[derive(Clone)]
pub(super) struct Endgame {
    small: Small,
    levels: Vec<Level>,
    /// For each item of the whole matrix, its options in the small one. All 0 between uses.
    options_of: Vec<u64>,
    /// For each uncovered primary item of the whole matrix, its bit in the small one.
    bit_of: Vec<u64>,
}

impl Endgame {
    pub fn new(matrix: &Matrix) -> Self {
        let level = Level { nodes: [Node::default(); CAPACITY], len: 0 };
        Self {
            small: Small { options_of: [0; _], items_of: [0; _], rivals: [0; _] },
            levels: vec![level; MAX_ITEMS.min(matrix.primary) + 1],
            options_of: vec![0; matrix.items],
            bit_of: vec![0; matrix.items],
        }
    }

    /// Counts the covers of `items` by `options`, or at least `enough` of them.
    #[inline(always)]
    pub fn count(&mut self, matrix: &Matrix, options: &[u16], items: impl Iterator<Item = usize>, enough: u128, stop: Stop) -> Result<Tally, Halt> {
        let root = self.renumber(matrix, options, items);
        (self.levels[0].nodes[0], self.levels[0].len) = (root, usize::from(root.choices != 0));
        let mut tally = Tally::default();
        let end = self.drain(&mut tally, enough, stop);
        if end.is_err() || tally.solutions >= enough {
            self.levels.iter_mut().for_each(|level| level.len = 0);
        }
        end.map(|()| tally)
    }

    #[inline(always)]
    fn renumber(&mut self, matrix: &Matrix, options: &[u16], items: impl Iterator<Item = usize>) -> Node {
        let entries_of = |index: usize| &matrix.options[options[index].into()];
        for index in 0..options.len() {
            for entry in entries_of(index) {
                self.options_of[entry.item as usize] |= 1 << index;
            }
        }
        let mut all_items = 0;
        for (index, item) in items.enumerate() {
            self.small.options_of[index] = self.options_of[item];
            self.bit_of[item] = 1 << index;
            all_items |= 1 << index;
        }
        for index in 0..options.len() {
            let (mut rivals, mut covered) = (0, 0);
            for entry in entries_of(index) {
                let mut sharing = self.options_of[entry.item as usize];
                if entry.colour != 0 {
                    let friends = (0..options.len()).filter(|&other| sharing >> other & 1 == 1 && entries_of(other).contains(entry));
                    sharing ^= friends.fold(0, |set, other| set | 1 << other);
                }
                rivals |= sharing;
                covered |= self.bit_of[entry.item as usize];
            }
            (self.small.rivals[index], self.small.items_of[index]) = (rivals, covered);
        }
        for index in 0..options.len() {
            for entry in entries_of(index) {
                self.options_of[entry.item as usize] = 0;
            }
        }
        let options = u64::MAX.unbounded_shr(64 - options.len() as u32);
        Node { options, items: all_items, choices: self.small.choices(options, all_items) }
    }

    #[inline(always)]
    fn drain(&mut self, tally: &mut Tally, enough: u128, stop: Stop) -> Result<(), Halt> {
        let (mut top, mut passes) = (0, 0_u32);
        // Only the shallowest level that has nodes makes passes of less than a batch.
        let mut deepest = 0;
        while top <= deepest {
            let mut at = top;
            while at > top || self.levels[top].len > 0 {
                if at > top && self.levels[at].len < BATCH {
                    at -= 1;
                    continue;
                }
                self.pass(at, tally);
                deepest = deepest.max(at + 1);
                if tally.solutions >= enough {
                    return Ok(());
                }
                if self.levels[at + 1].len >= BATCH {
                    at += 1;
                }
                passes = passes.wrapping_add(1);
                if passes.is_multiple_of(PASSES_BETWEEN_CHECKS) {
                    check(stop)?;
                }
            }
            top += 1;
        }
        Ok(())
    }

    /// Tries one option from each node in the last batch of a level.
    #[inline(always)]
    fn pass(&mut self, at: usize, tally: &mut Tally) {
        let [parents, children] = &mut self.levels[at..=at + 1] else {
            unreachable!("the range has two levels")
        };
        let (start, end) = (parents.len.saturating_sub(BATCH), parents.len);
        let (mut kept, mut born, mut solutions) = (start, children.len, 0_u64);
        for cursor in start..end {
            // The remainders change no position. They let the compiler drop the bounds checks.
            let mut parent = parents.nodes[cursor % CAPACITY];
            let option = parent.choices.trailing_zeros() as usize % MAX_OPTIONS;
            parent.choices &= parent.choices - 1;
            parents.nodes[kept % CAPACITY] = parent;
            kept += usize::from(parent.choices != 0);

            let options = parent.options & !self.small.rivals[option];
            let items = parent.items & !self.small.items_of[option];
            // With every item covered no option is left, so a solution has no choices.
            let choices = self.small.choices(options, items);
            children.nodes[born % CAPACITY] = Node { options, items, choices };
            born += usize::from(choices != 0);
            solutions += u64::from(items == 0);
        }
        (parents.len, children.len) = (kept, born);
        *tally += Tally { solutions: solutions.into(), nodes: (end - start) as u64 };
    }
}
