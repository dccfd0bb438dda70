//! A model as CNF. Variable k says that option k is chosen, counting from 1; any further variables are auxiliary.

use itertools::Itertools;

use super::amo::{Amo, any_of, at_most_one};
use super::cardinality::within_bounds;
use crate::model::{Cnf, Model, Size};

pub(crate) fn to_cnf(model: &Model, amo: Amo) -> Cnf {
    let variables = model.options.len() as u32;
    let mut cnf = Cnf { variables, shown: Some((1..=variables).collect()), ..Cnf::default() };
    for (item, mut column) in model.columns().into_iter().enumerate() {
        let bounds = model.bounds_of(item);
        if bounds.most != 1 || column.iter().dedup().count() < column.len() {
            within_bounds(&mut cnf, model, item, &column, amo);
            continue;
        }
        column.sort_by_key(|&(_, colour)| colour);
        // Options of one colour can share the item, so together they count as one user.
        let mut users = Vec::new();
        for group in column.chunk_by(|a, b| a.1 == b.1 && a.1 != 0) {
            users.push(any_of(&mut cnf, &group.iter().map(|&(option, _)| option as i32 + 1).collect_vec()));
        }
        if bounds.least == 1 {
            cnf.clauses.push(users.iter().copied());
        }
        at_most_one(&mut cnf, &users, amo);
    }
    cnf
}

/// About how many clauses and variables the encoding of a model of this size has.
pub(crate) fn clause_estimate(size: Size, amo: Amo) -> (f64, f64) {
    match amo {
        Amo::Pairwise => (size.clashes + size.counters + size.entries / 2.0, size.options),
        _ => (3.5 * size.entries + size.counters, size.options + size.entries),
    }
}
