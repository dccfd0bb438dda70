//! The counts of subproblems, within a fixed number of bytes.
//!
//! An entry holds its whole key. The hash only says where to look, so no collision can change a count.
//!
//! A full cache drops the entries with the least *credit*, and takes that much from the others. A use renews it, as in
//! Young's GreedyDual (1994). The credit is large at every second depth, larger at every fourth, and so on. What stays
//! is then whole levels of the tree, and the search repeats only the few levels between them. If only the latest
//! entries stayed, each miss would lead to more misses, all the way down.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use num_bigint::BigUint;

use super::count::Count;
use crate::base::watch;

/// Marks a stored count that is the number of words of a big one.
const BIG: u64 = 1 << 63;
/// A slot names its entry in 32 bits.
const MAX_BYTES: usize = 1 << 34;
/// A key of this many words is not stored.
const KEY_LIMIT: usize = 1 << 24;
/// A full cache drops one word in so many.
const DROPPED_ONE_IN: usize = 4;

/// What is known of a subproblem.
#[derive(Clone, Default)]
pub(super) struct Known {
    pub count: Count,
    /// How many nodes it would have taken without a cache.
    pub worth: f32,
}

/// The credit of a node that is `depth` options deep, below one that is `above` deep. Forced moves skip depths, so it
/// goes by the largest power of two that has a multiple between them.
pub(super) fn credit(above: usize, depth: usize) -> u8 {
    4_u8.saturating_pow(((above ^ depth) | 1).ilog2())
}

/// The words from an entry on: its worth, credit and length of key in one, its count, its key, and any big count.
#[derive(Clone, Copy)]
struct Entry<'a>(&'a [u64]);

impl<'a> Entry<'a> {
    fn header(worth: f32, credit: u8, key: &[u64]) -> u64 {
        u64::from(worth.to_bits()) << 32 | u64::from(credit) << 24 | key.len() as u64
    }

    /// The header that it would have with this credit.
    fn with_credit(self, credit: u8) -> u64 {
        Self::header(self.worth(), credit, self.key())
    }

    fn worth(self) -> f32 {
        f32::from_bits((self.0[0] >> 32) as u32)
    }

    fn credit(self) -> u8 {
        (self.0[0] >> 24) as u8
    }

    fn key(self) -> &'a [u64] {
        &self.0[2..][..self.0[0] as usize % KEY_LIMIT]
    }

    fn words(self) -> usize {
        2 + self.key().len() + self.0[1].saturating_sub(BIG) as usize
    }

    fn count(self) -> Count {
        if self.0[1] < BIG {
            return Count::Small(self.0[1]);
        }
        Count::Big(match &self.0[2 + self.key().len()..self.words()] {
            // These are the most common, and need no list of halves.
            &[low] => low.into(),
            &[low, high] => (u128::from(high) << 64 | u128::from(low)).into(),
            words => BigUint::new(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect()),
        })
    }
}

/// An open-addressed table, which is at most half full.
pub(super) struct Cache {
    /// The hash of an entry above its position plus 1, or 0.
    slots: Vec<u64>,
    /// End to end, the oldest first.
    entries: Vec<u64>,
    len: usize,
    most_words: usize,
    /// Whether the search would gain from a larger one, so that the watch is told when it is full.
    pub matters: bool,
    /// The bits of a hash that are used. Tests use few.
    pub hash_bits: u32,
}

impl Cache {
    pub fn new(bytes: usize) -> Self {
        let most_words = bytes.min(MAX_BYTES) / 8;
        Self { slots: vec![0; 16], entries: Vec::new(), len: 0, most_words, matters: true, hash_bits: u32::MAX }
    }

    fn hash(&self, key: &[u64]) -> u32 {
        FixedState::default().hash_one(key) as u32 & self.hash_bits
    }

    /// What is known of `key`, whose entry then has at least this `credit`.
    pub fn get(&mut self, key: &[u64], credit: u8) -> Option<Known> {
        let (hash, mask) = (self.hash(key), self.slots.len() - 1);
        let slots = (hash as usize..).map(|at| self.slots[at & mask]).take_while(|&slot| slot != 0);
        let mut alike = slots.filter(|slot| slot >> 32 == u64::from(hash)).map(|slot| slot as u32 as usize - 1);
        let at = alike.find(|&at| Entry(&self.entries[at..]).key() == key)?;
        let entry = Entry(&self.entries[at..]);
        let known = Known { count: entry.count(), worth: entry.worth() };
        if entry.credit() < credit {
            self.entries[at] = entry.with_credit(credit);
        }
        Some(known)
    }

    pub fn insert(&mut self, key: &[u64], known: &Known, credit: u8) {
        let (count, big) = match &known.count {
            &Count::Small(count) if count < BIG => (count, None),
            &Count::Small(count) => (BIG + 1, Some(&BigUint::from(count))),
            Count::Big(count) => (BIG + count.iter_u64_digits().len() as u64, Some(count)),
        };
        if key.len() >= KEY_LIMIT || !self.make_room(2 + key.len() + count.saturating_sub(BIG) as usize) {
            return;
        }
        self.place(u64::from(self.hash(key)) << 32 | (self.entries.len() as u64 + 1));
        self.entries.extend([Entry::header(known.worth, credit, key), count]);
        self.entries.extend_from_slice(key);
        self.entries.extend(big.into_iter().flat_map(BigUint::iter_u64_digits));
        self.len += 1;
        debug_assert!(2 * self.len <= self.slots.len());
    }

    fn place(&mut self, slot: u64) {
        let mask = self.slots.len() - 1;
        let free = ((slot >> 32) as usize..).find(|at| self.slots[at & mask] == 0).expect("half are free");
        self.slots[free & mask] = slot;
    }

    /// For one more entry of so many words. False if even an empty cache has none.
    fn make_room(&mut self, words: usize) -> bool {
        loop {
            let (wanted, must_double) = (self.entries.len() + words, 2 * self.len == self.slots.len());
            // While the slots double, the old and the new are both there.
            let room = self.most_words.saturating_sub(if must_double { 3 } else { 1 } * self.slots.len());
            if wanted <= room {
                if must_double {
                    self.entries.shrink_to(room);
                    let larger = vec![0; 2 * self.slots.len()];
                    let slots = std::mem::replace(&mut self.slots, larger);
                    slots.into_iter().filter(|&slot| slot != 0).for_each(|slot| self.place(slot));
                }
                if wanted > self.entries.capacity() {
                    self.entries.reserve_exact((2 * wanted).min(room) - self.entries.len());
                }
                return true;
            } else if self.len == 0 {
                return false;
            }
            self.evict();
        }
    }

    /// The credit below which all entries go, and how many words must go of those that have just that much.
    fn threshold(&self) -> (u8, usize) {
        let (mut words_by_credit, mut at) = ([0; 256], 0);
        while at < self.entries.len() {
            let entry = Entry(&self.entries[at..]);
            words_by_credit[usize::from(entry.credit())] += entry.words();
            at += entry.words();
        }
        let (mut credit, mut words) = (0, self.entries.len().div_ceil(DROPPED_ONE_IN));
        while words > words_by_credit[credit] {
            (credit, words) = (credit + 1, words - words_by_credit[credit]);
        }
        (credit as u8, words)
    }

    #[cold]
    fn evict(&mut self) {
        if self.matters {
            watch::run_short_of_cache();
        }
        let (threshold, mut tied_words) = self.threshold();
        self.slots.fill(0);
        let (mut at, mut end) = (0, 0);
        while at < self.entries.len() {
            watch::checkpoint();
            let entry = Entry(&self.entries[at..]);
            let words = entry.words();
            match entry.credit().checked_sub(threshold) {
                None => self.len -= 1,
                Some(0) if tied_words > 0 => (self.len, tied_words) = (self.len - 1, tied_words.saturating_sub(words)),
                Some(credit) => {
                    let (header, hash) = (entry.with_credit(credit), self.hash(entry.key()));
                    self.entries.copy_within(at..at + words, end);
                    self.entries[end] = header;
                    self.place(u64::from(hash) << 32 | (end as u64 + 1));
                    end += words;
                }
            }
            at += words;
        }
        self.entries.truncate(end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stays_within_its_bytes_and_keeps_what_is_used() {
        let (mut cache, big) = (Cache::new(1 << 16), BigUint::from(7_u8).pow(500));
        cache.insert(&[u64::MAX], &Known { count: Count::Big(big.clone()), worth: 1.0 }, 1);
        for key in 0..20_000 {
            cache.insert(&[key; 3], &Known { count: Count::Small(u64::MAX - key), worth: 1.0 }, 1);
            assert_eq!(cache.get(&[u64::MAX], 4).unwrap().count.into_big(), big);
            assert_eq!(cache.get(&[key; 3], 1).unwrap().count.into_big(), (u64::MAX - key).into());
            assert!(8 * (cache.entries.capacity() + cache.slots.capacity()) <= 1 << 16);
        }
        assert!(cache.get(&[0; 3], 1).is_none());
        cache.insert(&[1; 9000], &Known::default(), 1);
        assert!(cache.get(&[1; 9000], 1).is_none());
    }
}
