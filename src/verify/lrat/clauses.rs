//! The live clauses of a proof, by id and by literal.

use std::collections::BTreeSet;
use std::ops::Not;

use foldhash::HashMap;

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
pub(super) struct Variables(HashMap<u32, u32>);

impl Variables {
    pub(super) fn literal(&mut self, dimacs: i32) -> Lit {
        let next = self.0.len() as u32;
        let index = *self.0.entry(dimacs.unsigned_abs()).or_insert(next);
        Lit(2 * index + u32::from(dimacs < 0))
    }

    pub(super) fn literal_count(&self) -> usize {
        2 * self.0.len()
    }
}

/// Clauses without repeated literals.
#[derive(Default)]
pub(super) struct Clauses {
    by_id: HashMap<ClauseId, Box<[Lit]>>,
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
