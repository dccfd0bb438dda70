//! What is left of a matrix, renumbered from 0 so that a set of options is a few vectors and a set of items one word.

use super::keys::Keys;
use super::nibbles::{NODES, Nibbles};
use crate::backend::simd::lanes::{Lanes, MAX_WIDTH};
use crate::backend::simd::vector::CacheLine;

pub(super) const MAX_OPTIONS: usize = 32 * WORDS;
pub(super) const MAX_ITEMS: usize = 64;
const WORDS: usize = 32;
const HALF_WORDS: usize = WORDS / 2;

/// A set of options. Only the vectors that hold the first [`Small::words`] words mean anything.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Set(pub [u32; WORDS]);

impl Set {
    #[inline(always)]
    pub fn flip(&mut self, option: usize) {
        self.0[option / 32 % WORDS] ^= 1 << (option % 32);
    }

    #[inline(always)]
    pub fn read<V: Lanes>(&self, vector: usize) -> V {
        V::load(&self.0[vector * V::WIDTH % WORDS..])
    }

    #[inline(always)]
    pub fn write<V: Lanes>(&mut self, vector: usize, words: V) {
        words.store(&mut self.0[vector * V::WIDTH % WORDS..]);
    }
}

/// The same word from the set of options of each item.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Across([u32; MAX_ITEMS]);

/// The item to branch on, below its number of options. The least is the best.
#[derive(Clone, Copy, Default)]
pub(super) struct Pick(pub u32);

impl Pick {
    pub const ONE_OPTION: u32 = MAX_ITEMS as u32;
    /// No item is left.
    pub const SOLVED: u32 = u32::MAX;

    #[inline(always)]
    pub fn has_options(self) -> bool {
        (Self::ONE_OPTION..Self::SOLVED).contains(&self.0)
    }
}

#[derive(Clone)]
pub(super) struct Small {
    words: usize,
    items: usize,
    options_of: [Set; MAX_ITEMS],
    across: [Across; WORDS],
    /// Whether the next two have been worked out for an option.
    is_known: [bool; MAX_OPTIONS],
    pub items_of: [u64; MAX_OPTIONS],
    pub rivals: [Set; MAX_OPTIONS],
    /// For each half of a set and each key, the options that have it. Most uses need one half, and so fit the first cache.
    /// All are empty between uses, and those of key 0 always.
    holders: [Vec<CacheLine>; 2],
    /// For the key of each uncovered primary item, its bit. All 0 between uses.
    bits: Vec<u64>,
    nibbles: Nibbles,
}

impl Small {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            words: 0,
            items: 0,
            options_of: [Set::default(); _],
            across: [Across([0; _]); _],
            is_known: [false; _],
            items_of: [0; _],
            rivals: [Set::default(); _],
            holders: Default::default(),
            bits: Vec::new(),
            nibbles: Nibbles::new(),
        })
    }

    #[inline(always)]
    pub fn node_ticks(&self) -> u64 {
        8 + (self.words * self.items.div_ceil(32)) as u64 / 2
    }

    /// How many vectors make up a set.
    #[inline(always)]
    pub fn vectors<V: Lanes>(&self) -> usize {
        self.words.min(WORDS).div_ceil(V::WIDTH)
    }

    /// Takes on these options and primary items of the whole matrix, and returns the sets of all of them.
    #[inline(always)]
    pub fn renumber<V: Lanes>(&mut self, keys: &Keys, items: &[u32], options: &[u32]) -> (Set, u64) {
        if self.bits.len() < keys.count {
            self.holders.iter_mut().for_each(|holders| holders.resize(keys.count, CacheLine::default()));
            self.bits.resize(keys.count, 0);
        }
        (self.words, self.items) = (options.len().div_ceil(32), items.len());
        self.nibbles.forget_items();
        let mut all = Set::default();
        for (word, options) in options.chunks(32).enumerate() {
            let holders = &mut self.holders[word / HALF_WORDS][..];
            all.0[word] = u32::MAX >> (32 - options.len());
            for (bit, &option) in options.iter().enumerate() {
                for &[item, shade] in &keys.of[option as usize] {
                    holders[item as usize].0[word % HALF_WORDS] |= 1 << bit;
                    if shade != 0 {
                        holders[shade as usize].0[word % HALF_WORDS] |= 1 << bit;
                    }
                }
            }
        }
        for (index, &item) in items.iter().enumerate() {
            let key = Keys::of_item(item as usize);
            for (words, holders) in self.options_of[index].0.as_chunks_mut().0.iter_mut().zip(&self.holders) {
                *words = holders[key].0;
            }
            self.bits[key] = 1 << index;
            for word in 0..self.words {
                self.across[word].0[index] = self.options_of[index].0[word];
            }
        }
        self.is_known[..options.len()].fill(false);
        (all, u64::MAX.unbounded_shr(64 - items.len() as u32))
    }

    /// Works out the items and the rivals of an option, which has these keys, when it is first tried. Many never are.
    #[inline(always)]
    pub fn look_at<'a, V: Lanes>(&mut self, option: usize, keys: impl FnOnce() -> &'a [[u32; 2]]) {
        if std::mem::replace(&mut self.is_known[option % MAX_OPTIONS], true) {
            return;
        }
        let keys = keys();
        self.items_of[option] = keys.iter().fold(0, |items, &[item, _]| items | self.bits[item as usize]);
        for vector in 0..self.vectors::<V>() {
            let (holders, first) = (&self.holders[vector * V::WIDTH / HALF_WORDS], vector * V::WIDTH % HALF_WORDS);
            let mut rivals = V::splat(0);
            for &[item, shade] in keys {
                let (holders, friends) = (&holders[item as usize].0[first..], &holders[shade as usize].0[first..]);
                rivals = rivals | V::load(holders).without(V::load(friends));
            }
            self.rivals[option].write(vector, rivals);
        }
    }

    /// Undoes [`Small::renumber`].
    #[inline(always)]
    pub fn forget(&mut self, keys: &Keys, items: &[u32], options: &[u32]) {
        items.iter().for_each(|&item| self.bits[Keys::of_item(item as usize)] = 0);
        for (holders, options) in self.holders.iter_mut().zip(options.chunks(32 * HALF_WORDS)) {
            if keys.count <= 8 * options.len() {
                holders[..keys.count].fill(CacheLine::default());
            } else {
                let keys = options.iter().flat_map(|&option| keys.of[option as usize].as_flattened());
                keys.for_each(|&key| holders[key as usize] = CacheLine::default());
            }
        }
    }

    /// One bit for each word that is not empty in some of `sets`. Nodes of one batch are kin, so they share many gaps.
    #[inline(always)]
    pub fn words_in_use<V: Lanes>(&self, sets: &[Set]) -> u32 {
        let mut in_use = 0;
        for vector in 0..self.vectors::<V>() {
            let mut union = V::splat(0);
            for set in sets {
                union = union | set.read(vector);
            }
            in_use |= union.nonzero() << (vector * V::WIDTH);
        }
        in_use
    }

    /// How many of `options` each item has, for two vectors of items.
    #[inline(always)]
    fn sizes<V: Lanes>(&self, options: &Set, mut in_use: u32, firsts: [usize; 2]) -> [V; 2] {
        let mut sizes = [V::splat(0); 2];
        // Where one instruction counts ones, skipping a word costs as much as counting it.
        if V::POPCOUNT_COST <= 2 {
            for (&word, across) in options.0.iter().zip(&self.across).take(WORDS - in_use.leading_zeros() as usize) {
                for (size, first) in sizes.iter_mut().zip(firsts) {
                    *size = size.plus((V::splat(word) & V::load(&across.0[first..])).count_ones());
                }
            }
            return sizes;
        }
        while in_use != 0 {
            // A tally holds the ones of 31 words at most.
            let mut run = if in_use == u32::MAX { 1 } else { in_use };
            let mut tallies = [V::splat(0); 2];
            in_use ^= run;
            while run != 0 {
                let at = run.trailing_zeros() as usize % WORDS;
                run &= run - 1;
                for (tally, first) in tallies.iter_mut().zip(firsts) {
                    let shared = V::splat(options.0[at]) & V::load(&self.across[at].0[first..]);
                    *tally = tally.plus(shared.tally_ones());
                }
            }
            sizes = [sizes[0].plus(tallies[0].total()), sizes[1].plus(tallies[1].total())];
        }
        sizes
    }

    /// The first of `items` that has the fewest of `options`, which lie in the words `in_use`.
    #[inline(always)]
    pub fn pick<V: Lanes>(&self, options: &Set, in_use: u32, items: u64) -> Pick {
        const LANES: [u32; MAX_WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        let mut best = V::splat(Pick::SOLVED);
        // Two vectors of items share each load of a word.
        for pair in 0..self.items.min(MAX_ITEMS).div_ceil(2 * V::WIDTH) {
            let firsts = [0, V::WIDTH].map(|offset| pair * 2 * V::WIDTH % MAX_ITEMS + offset);
            let sizes = self.sizes::<V>(options, in_use, firsts);
            for (size, first) in sizes.into_iter().zip(firsts) {
                let picks = size.shift_up(V::splat(MAX_ITEMS.ilog2())) | V::load(&LANES) | V::splat(first as u32);
                best = V::select(V::mask_from_bits((items >> first) as u32), best.min(picks), best);
            }
        }
        Pick(best.least())
    }

    /// [`Small::pick`] for the first few nodes of a batch, as many as there are `picks`.
    #[inline(always)]
    pub fn pick_all<V: Lanes>(&mut self, options: &[Set; NODES], items: &[u64; NODES], picks: &mut [Pick]) {
        let in_use = self.words_in_use::<V>(&options[..picks.len()]);
        let cycles =
            picks.len() * self.items.div_ceil(2 * V::WIDTH) * (V::POPCOUNT_COST * in_use.count_ones() as usize + 8);
        // The nibbles take some setting up, which a few nodes would not repay.
        if V::IS_QUICK_ON_BYTES
            && picks.len() > NODES / 4
            && self.nibbles.prepare(&self.options_of[..self.items], self.words) < cycles
        {
            let any_items = items[..picks.len()].iter().fold(0, |any, items| any | items);
            let found = self.nibbles.picks::<V>(options, items, (self.words, any_items));
            for (node, (pick, found)) in picks.iter_mut().zip(found).enumerate() {
                *pick = found.unwrap_or(Pick(Pick::SOLVED));
                if found.is_none() & (items[node] != 0) {
                    *pick = self.pick::<V>(&options[node], in_use, items[node]);
                }
            }
        } else {
            for (node, pick) in picks.iter_mut().enumerate() {
                *pick = self.pick::<V>(&options[node], in_use, items[node]);
            }
        }
    }

    /// The first of `options` that has the picked item.
    #[inline(always)]
    pub fn first_option<V: Lanes>(&self, options: &Set, pick: Pick) -> usize {
        let of_item = &self.options_of[pick.0 as usize % MAX_ITEMS];
        let mut occupied = 0;
        for vector in 0..self.vectors::<V>() {
            occupied |= (options.read::<V>(vector) & of_item.read(vector)).nonzero() << (vector * V::WIDTH);
        }
        let word = occupied.trailing_zeros() as usize % WORDS;
        32 * word + (options.0[word] & of_item.0[word]).trailing_zeros() as usize % 32
    }
}
