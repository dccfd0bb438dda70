//! Sizes the items of a whole batch of nodes at once, for vectors that cannot count ones but can look up bytes.
//!
//! The batch is transposed, so that a vector holds the same four options of every node. One look-up then counts those
//! of them that an item has. An item costs only the fours that hold any of its options, and most hold none.

use super::small::{MAX_ITEMS, MAX_OPTIONS, Pick, Set};
use crate::backend::simd::lanes::{BLOCK, Lanes};
use crate::backend::simd::ones;

/// A node has one byte of a vector.
pub(super) const NODES: usize = 2 * BLOCK;
const NIBBLES: usize = MAX_OPTIONS / 4;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Row([u32; NODES / 4]);

/// For two sets of four, how many members they share.
static SHARED: [[u8; BLOCK]; BLOCK] = {
    let (mut shared, mut at) = ([[0; BLOCK]; BLOCK], 0);
    while at < BLOCK * BLOCK {
        shared[at / BLOCK][at % BLOCK] = ((at / BLOCK) & (at % BLOCK)).count_ones() as u8;
        at += 1;
    }
    shared
};

#[derive(Clone)]
pub(super) struct Nibbles {
    /// The fours of each item in turn, as their place and the item's options there. An item's are padded to pairs.
    fours: Vec<[[u8; 2]; 2]>,
    /// Where those of each item start, and where the last end. Empty until they are needed.
    starts: Vec<usize>,
    rows: [Row; NIBBLES],
}

/// For each of the 16 bytes of a block, that byte of each node.
#[inline(always)]
fn transpose<V: Lanes>(block_of: impl Fn(usize) -> [u32; 4]) -> [V; BLOCK] {
    let mut rows = [V::splat(0); BLOCK];
    for (node, row) in rows.iter_mut().enumerate() {
        *row = V::from_blocks(block_of(node), block_of(node + BLOCK));
    }
    for _ in 0..BLOCK.ilog2() {
        let before = rows;
        for (row, pair) in rows.as_chunks_mut().0.iter_mut().enumerate() {
            *pair = before[row].interleave_bytes(before[row + BLOCK / 2]);
        }
    }
    rows
}

impl Nibbles {
    pub fn new() -> Self {
        Self { fours: Vec::new(), starts: Vec::new(), rows: [Row::default(); _] }
    }

    pub fn forget_items(&mut self) {
        self.starts.clear();
    }

    /// Takes on the items, unless it has them, and says about how many cycles a batch costs.
    pub fn prepare(&mut self, options_of: &[Set], words: usize) -> usize {
        if self.starts.is_empty() {
            self.fours.clear();
            for options in options_of {
                self.starts.push(self.fours.len());
                let (mut fours, mut len) = ([[0; 2]; NIBBLES + 1], 0);
                for (at, &word) in options.0[..words].iter().enumerate() {
                    for bit in ones((word | word >> 1 | word >> 2 | word >> 3) & 0x1111_1111) {
                        fours[len] = [(8 * at + bit / 4) as u8, (word >> bit & 15) as u8];
                        len += 1;
                    }
                }
                self.fours.extend_from_slice(fours[..len + 1].as_chunks().0);
            }
            self.starts.push(self.fours.len());
        }
        3 * self.fours.len() + 16 * words + 8 * options_of.len()
    }

    /// The pick of each node, or `None` where no item that is left has fewer than 255 options.
    #[inline(always)]
    pub fn picks<V: Lanes>(
        &mut self,
        options: &[Set; NODES],
        items: &[u64; NODES],
        (words, any_items): (usize, u64),
    ) -> impl Iterator<Item = Option<Pick>> + use<V> {
        debug_assert_eq!(4 * V::WIDTH, NODES);
        let (each, nibble) = (|byte: u8| u32::from_le_bytes([byte; 4]), V::splat(0x0f0f_0f0f));
        for (block, rows) in self.rows.as_chunks_mut::<{ 2 * BLOCK }>().0.iter_mut().enumerate().take(words.div_ceil(4))
        {
            let bytes = transpose::<V>(|node| options[node].0.as_chunks().0[block]);
            for (bytes, [low, high]) in bytes.into_iter().zip(rows.as_chunks_mut().0) {
                (bytes & nibble).store(&mut low.0);
                (bytes.shift_down(V::splat(4)) & nibble).store(&mut high.0);
            }
        }
        let left = transpose::<V>(|node| [items[node] as u32, (items[node] >> 32) as u32, 0, 0]);
        let (mut fewest, mut best) = (V::splat(u32::MAX), V::splat(0));
        for item in ones(any_items) {
            // The size of a covered item starts at the most, and stays there.
            let mut size = (left[item / 8] & V::splat(each(1 << (item % 8)))).equal_bytes(V::splat(0));
            for pair in &self.fours[self.starts[item]..self.starts[item + 1]] {
                for &[place, own] in pair {
                    let live = V::load(&self.rows[usize::from(place)].0);
                    size = size.plus_bytes(live.look_up_bytes(&SHARED[usize::from(own) % BLOCK]));
                }
            }
            let least = fewest.min_bytes(size);
            let stays = least.equal_bytes(fewest);
            (fewest, best) = (least, best & stays | V::splat(each(item as u8)).without(stays));
        }
        let (fewest, best) = (fewest.bytes(), best.bytes());
        let pick = |size: u8, item: u8| Pick(u32::from(size) * MAX_ITEMS as u32 + u32::from(item));
        (0..NODES).map(move |node| (fewest[node] < u8::MAX).then(|| pick(fewest[node], best[node])))
    }
}
