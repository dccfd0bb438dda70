//! What one run, or several parts together, have shown, and whether such claims can all be true.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigUint;

use super::Row;
use crate::base::error::{Error, Result};
use crate::question::{Grounds, Status};

pub(super) struct Claim<'a> {
    pub rows: Vec<&'a Row>,
    /// There are at least this many solutions,
    least: BigUint,
    /// and if this is set, no more.
    is_exact: bool,
}

impl<'a> Claim<'a> {
    /// The sum of disjoint `rows`, which may or may not cover everything in question.
    pub(super) fn of(rows: Vec<&'a Row>, covers: bool) -> Self {
        let least =
            rows.iter().map(|row| row.count.clone().unwrap_or(u8::from(row.status == Status::Sat).into())).sum();
        let is_exact = covers && rows.iter().all(|row| row.is_counted());
        Self { rows, least, is_exact }
    }

    /// The first of those that say most, on the best evidence.
    pub(super) fn best<'c>(claims: impl DoubleEndedIterator<Item = &'c Self>) -> Option<&'c Self> {
        claims.rev().max_by_key(|claim| (claim.is_exact, claim.grounds().map(Grounds::strength)))
    }

    pub(super) fn count(&self) -> Option<&BigUint> {
        self.is_exact.then_some(&self.least)
    }

    pub(super) fn status(&self) -> Status {
        match (self.least == BigUint::ZERO, self.is_exact) {
            (false, _) => Status::Sat,
            (true, true) => Status::Unsat,
            (true, false) => Status::Unknown,
        }
    }

    /// A claim is only as sure as its weakest part.
    pub(super) fn grounds(&self) -> Option<Grounds> {
        self.rows.iter().filter_map(|row| row.grounds()).min_by_key(|grounds| grounds.strength())
    }

    /// The sum of each figure that every row has, if the search is complete.
    pub(super) fn figures(&self) -> impl Iterator<Item = (&'a str, u128)> {
        let names = self.rows.first().filter(|_| self.is_exact).into_iter().flat_map(|&row| row.figures());
        names.filter_map(|(name, _)| {
            let add = |sum: u128, row: &&Row| Some(sum.saturating_add(row.figures().find(|it| it.0 == name)?.1));
            Some((name, self.rows.iter().try_fold(0, add)?))
        })
    }

    fn source(&self) -> String {
        match self.rows[..] {
            [row] => row.label(),
            _ => format!("{} with {} more parts", self.rows[0].label(), self.rows.len() - 1),
        }
    }
}

impl fmt::Display for Claim<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = self.source();
        match (self.status(), self.is_exact) {
            (Status::Unsat, _) => write!(f, "{source} says unsat"),
            (_, true) => write!(f, "{source} counts {}", self.least),
            _ if self.least == 1u8.into() => write!(f, "{source} says sat"),
            _ => write!(f, "{source} counts at least {}", self.least),
        }
    }
}

/// Fails unless all `claims` about the same thing can be true together.
pub(super) fn require_agreement(claims: &[Claim], about: impl Fn() -> String) -> Result<()> {
    let conflict =
        |one: String, other: String| Error::failed(format!("conflicting answers for {}: {one}, but {other}", about()));
    let most = claims.iter().max_by_key(|claim| &claim.least);
    let fewest = claims.iter().filter(|claim| claim.is_exact).min_by_key(|claim| &claim.least);
    if let Some((most, fewest)) = most.zip(fewest).filter(|(most, fewest)| most.least > fewest.least) {
        return Err(conflict(fewest.to_string(), most.to_string()));
    }
    // Two searches that both find nothing agree on little else than these.
    let mut figures = BTreeMap::new();
    for (claim, (name, value)) in claims.iter().flat_map(|claim| claim.figures().map(move |figure| (claim, figure))) {
        let &mut (earlier, expected) = figures.entry(name).or_insert((claim, value));
        if value != expected {
            let has = |claim: &Claim, value| format!("{} has {name} {value}", claim.source());
            return Err(conflict(has(earlier, expected), has(claim, value)));
        }
    }
    Ok(())
}
