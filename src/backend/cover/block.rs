//! A set of options, in blocks that each fill a cache line.

use crate::backend::simd::lanes::{Lanes, MAX_WIDTH};
use crate::backend::simd::ones;

const WORDS: usize = 16;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Block([u32; WORDS]);

/// So many blocks are listed at once, since the end of each list costs a mispredicted jump.
pub(super) const GROUP: usize = 8;

/// Holds the members of a group, with places to spare.
pub(super) type Room = [u16; GROUP * Block::BITS + 64];

impl Block {
    pub const BITS: usize = 32 * WORDS;

    #[inline(always)]
    pub fn insert(&mut self, bit: usize) {
        self.0[bit / 32 % WORDS] |= 1 << (bit % 32);
    }

    #[inline(always)]
    pub fn and<V: Lanes>(mut self, other: &Self) -> Self {
        for at in (0..WORDS).step_by(V::WIDTH) {
            (V::load(&self.0[at..]) & V::load(&other.0[at..])).store(&mut self.0[at..]);
        }
        self
    }

    #[inline(always)]
    pub fn without<V: Lanes>(mut self, other: &Self) -> Self {
        for at in (0..WORDS).step_by(V::WIDTH) {
            V::load(&self.0[at..]).without(V::load(&other.0[at..])).store(&mut self.0[at..]);
        }
        self
    }

    /// Adds the ones of the block to the lanes of `ones`, whose [`sum`] is what counts.
    #[inline(always)]
    pub fn add_ones<V: Lanes>(&self, mut ones: V) -> V {
        for at in (0..WORDS).step_by(V::WIDTH) {
            ones = ones.plus(V::load(&self.0[at..]).count_ones());
        }
        ones
    }

    /// One bit for each word that is not 0.
    #[inline(always)]
    fn occupied<V: Lanes>(&self) -> u32 {
        let mut occupied = 0;
        for at in (0..WORDS).step_by(V::WIDTH) {
            occupied |= V::load(&self.0[at..]).nonzero() << at;
        }
        occupied
    }

    /// Visits the ones in order. For a block that has few, this beats [`members`].
    #[inline(always)]
    pub fn each_one<V: Lanes>(&self, mut visit: impl FnMut(usize)) {
        for word in ones(self.occupied::<V>()) {
            for bit in ones(self.0[word % WORDS]) {
                visit(32 * word + bit);
            }
        }
    }
}

/// Lists the ones of at most [`GROUP`] blocks in `room`. An iterator of them would not always be inlined.
#[inline(always)]
pub(super) fn members<V: Lanes>(blocks: usize, block: impl Fn(usize) -> Block, room: &mut Room) -> &[u16] {
    let mut len = 0;
    for place in 0..blocks {
        let block = block(place);
        if block.occupied::<V>() != 0 {
            for (index, &[low, high]) in block.0.as_chunks().0.iter().enumerate() {
                let (word, first) = (u64::from(low) | u64::from(high) << 32, place * Block::BITS + 64 * index);
                V::list_ones(word, first as u16, room[len..].first_chunk_mut().expect("places to spare"));
                len += word.count_ones() as usize;
            }
        }
    }
    &room[..len]
}

#[inline(always)]
pub(super) fn sum<V: Lanes>(lanes: V) -> u32 {
    let mut words = [0; MAX_WIDTH];
    lanes.store(&mut words);
    words[..V::WIDTH].iter().fold(0, |sum, &word| sum.wrapping_add(word))
}
