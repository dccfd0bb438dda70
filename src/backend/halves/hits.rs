//! The walk of a join in which few pairs fit, so that it pays to take them one by one.
//!
//! One loop finds the placements that fit any of the slice. Then each of those gives up one pair in each round, so no
//! jump depends on how many it has. A pair's entry in the table is seldom in the cache, so it is used a round later.

use std::hint::select_unpredictable;

use super::slots::{Slots, both, unpair};
use crate::backend::simd::vector::{Vector, WORDS, first_words, kernel};

/// So many placements are tested at a time, and so many that fit are gathered for a round.
const BATCH: usize = 256;
const ROOM: usize = 2 * BATCH + WORDS;

/// The placements that have pairs left.
pub(super) struct Hits {
    slots: [u32; ROOM],
    /// The words of the slice that are not done, and the bits that are left of the first.
    words: [u32; ROOM],
    bits: [u32; ROOM],
    /// Of the pairs that have been taken.
    entries: [u32; BATCH + ROOM],
}

impl Default for Hits {
    fn default() -> Self {
        Self { slots: [0; _], words: [0; _], bits: [0; _], entries: [0; _] }
    }
}

impl Hits {
    /// Finds the pairs that fit, of the slice and the first `len` of `walked`. From a place in the slice and the slots
    /// of a placement, `entry` makes a number. `take` is given those, some at a time.
    #[inline(always)]
    pub fn find<V: Vector>(
        &mut self,
        slots: &Slots,
        walked: &[u32],
        len: usize,
        entry: impl Fn(usize, u32) -> u32 + Copy,
        mut take: impl FnMut(&[u32]),
    ) {
        let (mut words, mut waiting, mut taken) = ([0; BATCH], 0, 0);
        for first in (0..len).step_by(BATCH) {
            let (rest, count) = (&walked[first..], BATCH.min(len - first));
            for (words, &pair) in words.iter_mut().zip(&rest[..count]) {
                *words = both::<V>(slots, pair).nonzero();
            }
            for (at, words) in (0..count).step_by(WORDS).zip(words.as_chunks::<WORDS>().0) {
                let words = V::from_words(&std::array::from_fn(|at| words[at].into()));
                let fields = [V::load(&rest[at..]), words, V::splat(u32::MAX)];
                waiting = self.put(waiting, words.nonzero() & first_words(count - at), fields);
            }
            while waiting > if first + count < len { BATCH } else { 0 } {
                if taken > BATCH {
                    take(&self.entries[..std::mem::take(&mut taken)]);
                }
                kernel!(V, self.take_one_of_each(slots, waiting, taken, entry));
                (taken, waiting) = (taken + waiting, self.drop_finished::<V>(waiting));
            }
        }
        take(&self.entries[..taken]);
    }

    /// Writes the placements named in `kept` at `end`, and gives the new end.
    #[inline(always)]
    fn put<V: Vector>(&mut self, end: usize, kept: u16, [slots, words, bits]: [V; 3]) -> usize {
        slots.store_compressed(kept, &mut self.slots[end..]);
        words.store_compressed(kept, &mut self.words[end..]);
        bits.store_compressed(kept, &mut self.bits[end..]);
        end + kept.count_ones() as usize
    }

    #[inline(always)]
    fn take_one_of_each(&mut self, slots: &Slots, waiting: usize, taken: usize, entry: impl Fn(usize, u32) -> u32) {
        let placements = self.slots[..waiting].iter().zip(&mut self.words).zip(&mut self.bits);
        for (((&pair, words), bits), found) in placements.zip(&mut self.entries[taken..]) {
            let ([first, second], word) = (unpair(pair), words.trailing_zeros() as usize % WORDS);
            let fitting = slots[first].0[word] & slots[second].0[word] & *bits;
            *found = entry(32 * word + fitting.trailing_zeros() as usize % 32, pair);
            let rest = fitting & fitting.wrapping_sub(1);
            *words = select_unpredictable(rest == 0, *words & words.wrapping_sub(1), *words);
            *bits = select_unpredictable(rest == 0, u32::MAX, rest);
        }
    }

    /// Gives how many are left.
    #[inline(always)]
    fn drop_finished<V: Vector>(&mut self, waiting: usize) -> usize {
        let mut end = 0;
        for at in (0..waiting).step_by(WORDS) {
            let fields = [V::load(&self.slots[at..]), V::load(&self.words[at..]), V::load(&self.bits[at..])];
            end = self.put(end, fields[1].nonzero() & first_words(waiting - at), fields);
        }
        end
    }
}
