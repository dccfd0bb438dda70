//! A matrix as bit sets. It takes time and memory in proportion to its entries, so it is cheap to make in mid-search.

use super::block::{Block, sum};
use super::keys::{Holders, Keys};
use super::matrix::Matrix;
use super::quads::{Quads, SPARE_ITEMS};
use crate::backend::simd::Cpu;
use crate::backend::simd::lanes::{Kernel, Lanes};

/// Primary items are numbered in 16 bits.
pub(super) const MAX_PRIMARY: usize = (1 << 16) - SPARE_ITEMS;

/// Up to this many blocks, a set for each option costs about as much to make as the other tables do.
const MAX_COMPATIBLE_BLOCKS: usize = 8;

pub(super) struct Tables {
    pub primary: usize,
    /// The length of a set of options.
    pub blocks: usize,
    pub keys: Keys,
    pub holders: Holders<Block>,
    /// For each option of a small matrix, the set of those that can be chosen with it.
    compatible: Vec<Block>,
    /// How many blocks the holders of a primary item have, on average and rounded up.
    pub blocks_per_item: usize,
    pub quads: Quads,
}

impl Tables {
    pub fn new(matrix: &Matrix, cpu: Cpu) -> Self {
        assert!(matrix.primary <= MAX_PRIMARY);
        let keys = Keys::new(matrix);
        let holders = keys.holders::<_, { Block::BITS }>(Block::insert);
        let of_primary: usize = (0..matrix.primary).map(|item| holders.of(Keys::of_item(item)).len()).sum();
        let mut tables = Self {
            primary: matrix.primary,
            blocks: matrix.options.len().div_ceil(Block::BITS),
            keys,
            holders,
            compatible: Vec::new(),
            blocks_per_item: of_primary.div_ceil(matrix.primary.max(1)),
            quads: Quads::new(matrix),
        };
        if tables.blocks <= MAX_COMPATIBLE_BLOCKS {
            tables.compatible = cpu.run_on_lanes(Compatible(&tables));
        }
        tables
    }

    pub fn all_options(&self) -> Vec<Block> {
        let mut all = vec![Block::default(); self.blocks];
        (0..self.keys.of.len()).for_each(|option| all[option / Block::BITS].insert(option % Block::BITS));
        all
    }

    /// Makes `next` the set `live` less the rivals of `option`, and returns its size.
    #[inline(always)]
    pub fn remove_rivals<V: Lanes>(&self, option: usize, live: &[Block], next: &mut [Block]) -> usize {
        let mut ones = V::splat(0);
        if let Some(compatible) = self.compatible.get(option * self.blocks..(option + 1) * self.blocks) {
            for ((next, live), compatible) in next.iter_mut().zip(live).zip(compatible) {
                *next = live.and::<V>(compatible);
                ones = next.add_ones(ones);
            }
            return sum(ones) as usize;
        }
        next.copy_from_slice(live);
        for &keys in &self.keys.of[option] {
            self.holders.each_with_friends(
                keys,
                #[inline(always)]
                |place, holders, friends| {
                    next[place] = match friends {
                        Some(friends) => next[place].without::<V>(&holders.without::<V>(friends)),
                        None => next[place].without::<V>(holders),
                    };
                },
            );
        }
        for block in next {
            ones = block.add_ones(ones);
        }
        sum(ones) as usize
    }
}

struct Compatible<'a>(&'a Tables);

impl Kernel for Compatible<'_> {
    type Output = Vec<Block>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Vec<Block> {
        let (tables, all) = (self.0, self.0.all_options());
        let mut sets = vec![Block::default(); tables.keys.of.len() * tables.blocks];
        for (option, set) in sets.chunks_mut(tables.blocks.max(1)).enumerate() {
            tables.remove_rivals::<V>(option, &all, set);
        }
        sets
    }
}
