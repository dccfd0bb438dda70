//! What each *run* allows of a slice. A run is some pieces of a walked placement, and each placement is two runs.
//!
//! A join works that out once for each run, and keeps it in a *slot*. So a placement meets 512 others in two loads.

use super::board::Set;
use crate::backend::simd::vector::{CacheLine, Vector};

pub(super) type Slot = u16;
pub(super) const SLOTS: usize = 1 << Slot::BITS;

/// Slot 0 is never filled, so it allows nothing. This one allows all, and one for each line follows.
pub(super) const EVERYTHING: Slot = 1;
pub(super) const FIRST_LINE: usize = 2;
pub(super) const FIXED_SLOTS: usize = FIRST_LINE + u64::BITS as usize;

pub(super) fn slot_of_line(line: usize) -> Slot {
    (FIRST_LINE + line) as Slot
}

/// Two slots in one word.
pub(super) fn pair(first: Slot, second: Slot) -> u32 {
    u32::from(first) | u32::from(second) << Slot::BITS
}

#[inline(always)]
pub(super) fn unpair(pair: u32) -> [usize; 2] {
    [usize::from(pair as Slot), (pair >> Slot::BITS) as usize]
}

/// The runs of a list, by slot.
#[derive(Default)]
pub(super) struct Runs {
    pub lines: Vec<u64>,
    pub columns: Vec<Set>,
    /// The pair of earlier slots that each is made of.
    pub sources: Vec<u32>,
}

impl Runs {
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Keeps so many slots, of which the first are fixed.
    pub fn keep(&mut self, slots: usize) {
        self.lines.resize(slots, 0);
        self.columns.resize(slots, 0);
        self.sources.resize(slots, 0);
        (0..u64::BITS as usize).for_each(|line| self.lines[usize::from(slot_of_line(line))] = 1 << line);
    }

    #[inline(always)]
    pub fn lines_of(&self, pair: u32) -> u64 {
        let [first, second] = unpair(pair);
        self.lines[first] | self.lines[second]
    }

    #[inline(always)]
    pub fn columns_of(&self, pair: u32) -> Set {
        let [first, second] = unpair(pair);
        self.columns[first] | self.columns[second]
    }

    /// A new slot for two runs together, and these further columns.
    pub fn add(&mut self, pair: u32, columns: Set) -> Slot {
        let slot = Slot::try_from(self.len()).expect("a batch ends before the slots do");
        self.lines.push(self.lines_of(pair));
        self.columns.push(self.columns_of(pair) | columns);
        self.sources.push(pair);
        slot
    }

    /// A slot for two runs together.
    pub fn join(&mut self, first: Slot, second: Slot) -> Slot {
        if first == EVERYTHING { second } else { self.add(pair(first, second), 0) }
    }
}

/// A vector for every slot there could be, so that no access needs a check.
pub(super) type Slots = [CacheLine; SLOTS];

/// What a pair of slots both allow.
#[inline(always)]
pub(super) fn both<V: Vector>(slots: &Slots, pair: u32) -> V {
    let [first, second] = unpair(pair);
    V::read(&slots[first]).and(V::read(&slots[second]))
}
