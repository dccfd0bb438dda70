//! Narrows ledgers to the problems and sizes that a table or a plot is to show.

use std::collections::HashSet;

use itertools::Itertools;

use super::Ledgers;
use crate::base::error::{Error, Result};
use crate::question::Question;

/// An empty list passes everything.
pub(crate) struct Filter {
    pub problems: Vec<String>,
    pub sizes: HashSet<u32>,
}

impl Filter {
    fn passes(&self, question: &Question) -> bool {
        (self.problems.is_empty() || self.problems.iter().any(|name| name == question.name()))
            && (self.sizes.is_empty() || question.n().is_some_and(|n| self.sizes.contains(&n)))
    }

    /// The faults of what it leaves out still count.
    pub(crate) fn apply(&self, mut ledgers: Ledgers) -> Result<Ledgers> {
        ledgers.hidden_faults = ledgers.faults();
        let names = ledgers.runs.values().flatten().map(|row| row.question().name()).unique().sorted().collect_vec();
        if let Some(name) = self.problems.iter().find(|name| !names.contains(&name.as_str())) {
            return Err(Error::unknown_name("problem", name, &names));
        }
        ledgers.findings.retain(|found| self.passes(&found.answer.question));
        ledgers.optima.retain(|optimum| self.passes(&optimum.question));
        ledgers.estimates.retain(|pool| self.passes(&pool.question));
        ledgers.runs.retain(|_, rows| {
            rows.retain(|row| self.passes(row.question()));
            !rows.is_empty()
        });
        if ledgers.runs.is_empty() { Err(Error::usage("--n leaves no row of these ledgers")) } else { Ok(ledgers) }
    }
}
