//! The live clauses of a proof, by id and by literal.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, Hasher, RandomState};
use std::ops::Not;

use super::ClauseId;

/// A literal: twice its variable's dense index, plus 1 if it is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lit(u32);

impl Lit {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Numbers variables in order of appearance, so that variable 2³¹ − 1 costs no more than variable 1.
#[derive(Default)]
pub(super) struct Variables(HashMap<u64, u32, Scatter>);

impl Variables {
    pub(super) fn literal(&mut self, dimacs: i32) -> Lit {
        let next = self.0.len() as u32;
        let index = *self.0.entry(dimacs.unsigned_abs().into()).or_insert(next);
        Lit(2 * index + u32::from(dimacs < 0))
    }

    pub(super) fn literal_count(&self) -> usize {
        2 * self.0.len()
    }
}

/// Clauses without repeated literals.
#[derive(Default)]
pub(super) struct Clauses {
    by_id: HashMap<ClauseId, Box<[Lit]>, Scatter>,
    /// Built at the first RAT step, since most proofs have none.
    by_literal: Option<BTreeSet<(Lit, ClauseId)>>,
}

impl Clauses {
    pub(super) fn get(&self, id: ClauseId) -> Option<&[Lit]> {
        self.by_id.get(&id).map(|clause| &**clause)
    }

    /// Stores a clause under an id that is not in use.
    pub(super) fn insert(&mut self, id: ClauseId, mut clause: Vec<Lit>) {
        clause.sort_unstable();
        clause.dedup();
        if let Some(index) = &mut self.by_literal {
            index.extend(clause.iter().map(|&literal| (literal, id)));
        }
        self.by_id.insert(id, clause.into());
    }

    /// Says whether the clause was live.
    pub(super) fn remove(&mut self, id: ClauseId) -> bool {
        let Some(clause) = self.by_id.remove(&id) else {
            return false;
        };
        if let Some(index) = &mut self.by_literal {
            for literal in clause {
                index.remove(&(literal, id));
            }
        }
        true
    }

    /// Every live clause that holds `literal`, in order of id.
    pub(super) fn holding(&mut self, literal: Lit) -> Vec<ClauseId> {
        let index = self.by_literal.get_or_insert_with(|| {
            self.by_id.iter().flat_map(|(&id, clause)| clause.iter().map(move |&literal| (literal, id))).collect()
        });
        index.range((literal, 0)..=(literal, ClauseId::MAX)).map(|&(_, id)| id).collect()
    }
}

/// A quick hash of integers. Its key is random, so that no choice of ids can make it slow.
#[derive(Clone)]
struct Scatter(u64);

impl Default for Scatter {
    fn default() -> Self {
        Self(RandomState::new().hash_one(0))
    }
}

impl BuildHasher for Scatter {
    type Hasher = Self;

    fn build_hasher(&self) -> Self {
        self.clone()
    }
}

impl Hasher for Scatter {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_u64(byte.into());
        }
    }

    fn write_u64(&mut self, number: u64) {
        let product = u128::from(self.0 ^ number) * 0x9E37_79B9_7F4A_7C15;
        self.0 = (product >> 64) as u64 ^ product as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
