//! The two rules of LRAT: reverse unit propagation (RUP) and resolution asymmetric tautology (RAT).
//!
//! Every accepted lemma keeps a satisfiable set of live clauses satisfiable, and so does every
//! deletion. An accepted empty clause therefore refutes the formula.

use super::clauses::{Clauses, Lit, Variables};
use super::{ClauseId, Fault, Flaw};

/// The rule by which a lemma was accepted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Redundancy {
    Rup,
    Rat,
}

#[derive(Default)]
pub(super) struct Checker {
    variables: Variables,
    clauses: Clauses,
    /// Empty between steps.
    assignment: Assignment,
}

impl Checker {
    /// Takes a clause of the formula on trust.
    pub(super) fn assume(&mut self, id: ClauseId, literals: &[i32]) {
        let clause = self.translate(literals);
        self.clauses.insert(id, clause);
    }

    /// Says whether the clause was live. Deleting one that is not does no harm.
    pub(super) fn delete(&mut self, id: ClauseId) -> bool {
        self.clauses.remove(id)
    }

    /// Adds a lemma, if its hints show that it is redundant.
    pub(super) fn derive(&mut self, id: ClauseId, literals: &[i32], hints: &[i64]) -> Result<Redundancy, Fault> {
        if self.clauses.get(id).is_some() {
            return Err(Fault::IdInUse(id));
        }
        let lemma = self.translate(literals);
        let verdict = self.justify(&lemma, hints);
        self.assignment.undo_to(0);
        let redundancy = verdict.map_err(|flaw| Fault::Lemma(id, flaw))?;
        self.clauses.insert(id, lemma);
        Ok(redundancy)
    }

    fn translate(&mut self, literals: &[i32]) -> Vec<Lit> {
        let variables = &mut self.variables;
        let clause = literals.iter().map(|&l| variables.literal(l)).collect();
        let count = variables.literal_count();
        self.assignment.is_false.resize(count, false);
        clause
    }

    fn justify(&mut self, lemma: &[Lit], hints: &[i64]) -> Result<Redundancy, Flaw> {
        let first_case = hints.iter().position(|&hint| hint < 0);
        let (units, cases) = hints.split_at(first_case.unwrap_or(hints.len()));
        if self.assignment.refutes(&self.clauses, lemma, None, units)? {
            all_live(&self.clauses, cases)?;
            return Ok(Redundancy::Rup);
        }
        let &pivot = lemma.first().ok_or(Flaw::NoConflict)?;

        // RAT: the resolvent with every clause that holds the negated pivot must be RUP.
        let mut listed = Vec::new();
        for case in cases.chunk_by(|_, &next| next > 0) {
            let id = case[0].unsigned_abs();
            if !self.resolvent_follows(id, pivot, &case[1..])? {
                return Err(Flaw::OpenCase(id));
            }
            listed.push(id);
        }
        listed.sort_unstable();
        for id in self.clauses.holding(!pivot) {
            // A proof may leave out a case that needs no hint.
            if listed.binary_search(&id).is_err() && !self.resolvent_follows(id, pivot, &[])? {
                return Err(Flaw::MissingCase(id));
            }
        }
        Ok(Redundancy::Rat)
    }

    /// One RAT case, on top of the lemma's own assignment, which it leaves as it was.
    fn resolvent_follows(&mut self, id: ClauseId, pivot: Lit, hints: &[i64]) -> Result<bool, Flaw> {
        let clause = self.clauses.get(id).ok_or(Flaw::UnknownHint(id))?;
        if !clause.contains(&!pivot) {
            return Err(Flaw::NotACase(id));
        }
        let level = self.assignment.trail.len();
        let follows = self.assignment.refutes(&self.clauses, clause, Some(!pivot), hints);
        self.assignment.undo_to(level);
        follows
    }
}

/// Hints that come after the conflict are not needed, but they must still name clauses.
fn all_live(clauses: &Clauses, hints: &[i64]) -> Result<(), Flaw> {
    let mut ids = hints.iter().map(|hint| hint.unsigned_abs());
    match ids.find(|&id| clauses.get(id).is_none()) {
        Some(id) => Err(Flaw::UnknownHint(id)),
        None => Ok(()),
    }
}

/// A partial assignment. A literal and its negation are never both false.
#[derive(Default)]
struct Assignment {
    is_false: Vec<bool>,
    trail: Vec<Lit>,
}

impl Assignment {
    /// Makes `clause` false, but for `except`, then follows `hints`. Says whether that conflicts.
    fn refutes(&mut self, clauses: &Clauses, clause: &[Lit], except: Option<Lit>, hints: &[i64]) -> Result<bool, Flaw> {
        for &literal in clause.iter().filter(|&&literal| Some(literal) != except) {
            if self.is_false[(!literal).index()] {
                return all_live(clauses, hints).map(|()| true);
            }
            self.falsify(literal);
        }
        for (position, hint) in hints.iter().enumerate() {
            let id = hint.unsigned_abs();
            let hinted = clauses.get(id).ok_or(Flaw::UnknownHint(id))?;
            let mut open = hinted.iter().filter(|l| !self.is_false[l.index()]);
            match (open.next(), open.next()) {
                (None, _) => return all_live(clauses, &hints[position + 1..]).map(|()| true),
                (Some(&unit), None) => self.falsify(!unit),
                (Some(_), Some(_)) => return Err(Flaw::NotUnit(id)),
            }
        }
        Ok(false)
    }

    fn falsify(&mut self, literal: Lit) {
        if !std::mem::replace(&mut self.is_false[literal.index()], true) {
            self.trail.push(literal);
        }
    }

    fn undo_to(&mut self, level: usize) {
        for literal in self.trail.drain(level..) {
            self.is_false[literal.index()] = false;
        }
    }
}
