//! A worked example of a new back end: plain backtracking on the model, with no cleverness at all.
//!
//! It is compiled and run by the tests only. `docs/extending.md` says how to register one like it.

use std::ops::ControlFlow;

use super::{Backend, Task, Visit, general};
use crate::base::error::Result;
use crate::model::Residual;
use crate::question::{Effect, Feature, Request, Stats, Switch, View};

struct Backtrack;

/// Covers the first open primary item in every way that `chosen` allows.
fn extend(view: &View, chosen: &mut Vec<u32>, visit: &mut Visit) -> ControlFlow<()> {
    let residual = Residual::after(&view.model, chosen);
    let Some(item) = (0..view.model.primary).find(|&item| residual.is_open(item)) else {
        return visit(view.solution(chosen.iter().copied()));
    };
    for (option, entries) in (0..).zip(view.model.options.iter()) {
        if residual.allows(entries) && entries.iter().any(|entry| entry.item as usize == item) {
            chosen.push(option);
            extend(view, chosen, visit)?;
            chosen.pop();
        }
    }
    ControlFlow::Continue(())
}

impl Backend for Backtrack {
    fn name(&self) -> &str {
        "backtrack"
    }

    fn features(&self) -> &[Feature] {
        &[
            Feature::AllSolutions,
            Feature::Cells,
            Feature::Variants,
            Feature::Invariants,
            Feature::DlxFiles,
            Feature::Colours,
        ]
    }

    fn effect(&self, switch: Switch, request: &Request) -> Effect {
        general::effect_on_model(switch, request)
    }

    fn memory(&self, request: &Request) -> f64 {
        request.size().bytes()
    }

    /// `solve` and `count` follow from this.
    fn list(&self, task: &Task, stats: &mut Stats, visit: &mut Visit) -> Result<()> {
        let view = stats.set_up(|| task.view())?;
        let _ = extend(&view, &mut Vec::new(), visit);
        Ok(())
    }
}

#[test]
fn a_listing_is_enough_to_give_the_counts_that_brute_force_does() {
    use itertools::Itertools;

    use crate::{Instance, Variant};

    for n in 1..=6 {
        let is_solution = |columns: &Vec<u32>| (0..).zip(columns).map(|(row, column)| row + column).all_unique();
        let instance = &Instance::of_variant(&Variant::named("semi-queens").unwrap(), n).unwrap();
        let request = &Request { mode: crate::question::Mode::List, ..Request::default() }.about(instance);
        let mut listed = 0;
        let tally = &mut |_| {
            listed += 1;
            ControlFlow::Continue(())
        };
        Backtrack.list(&Task { request, instance }, &mut Stats::default(), tally).unwrap();
        assert_eq!(listed, (0..n).permutations(n as usize).filter(is_solution).count());
    }
}
