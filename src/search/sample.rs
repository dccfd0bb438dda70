//! Draws solutions at random: exactly uniform ones where all can be counted, and else from a chain.
//!
//! The chain moves to the solution of each new run with a chance that is the ratio of the two runs' estimates. That is
//! the particle independent Metropolis–Hastings of Andrieu, Doucet and Holenstein (2010), and its limit is uniform.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Instant;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::approximate::{Rival, count, whole, with_estimator};
use super::event::{Event, Observer};
use super::run::checked;
use crate::approximate::{Estimator, GENERAL};
use crate::backend::{self, Task};
use crate::base::error::{Error, Result};
use crate::base::watch;
use crate::format::solution::Found;
use crate::question::{Evidence, Method, Mode, Note, Request, SearchResult, Solution, Stats, Status, View};

/// Exact samples are worth so many ticks, however fast a chain would be.
const FEASIBLE_TICKS: f64 = 3e9;
/// One listing serves so many samples.
const SAMPLES_IN_LISTING: u64 = 1 << 20;
/// A chain gains more from many steps than from runs that are more even than this.
const EVEN: f64 = 0.4;
/// The steps between samples, and the further ones for each unit of unevenness. A chain seldom stays put for so long.
const STEPS: f64 = 16.0;
const STEPS_IF_UNEVEN: f64 = 64.0;

/// Verifies each sample, and hands it on.
struct Outlet<'a, 'b> {
    task: &'a Task<'a>,
    observer: &'a mut Observer<'b>,
    check_s: f64,
}

impl Outlet<'_, '_> {
    fn give(&mut self, name: &str, solution: Solution) -> Result<ControlFlow<()>> {
        let solution = checked(name, self.task, solution, &mut self.check_s)?;
        watch::advance(1.0 / self.task.request.target.samples as f64);
        Ok((self.observer)(Event::Found(Found::Solution(solution))))
    }

    fn outcome(&self, name: &str) -> SearchResult {
        let (status, evidence) = (Status::Sat, Some(Evidence::Witness));
        SearchResult { status, evidence, check_s: self.check_s, ..SearchResult::unknown(name) }
    }

    /// Draws places in the list of all solutions, which `counted` has counted.
    fn by_listing(&mut self, counted: SearchResult) -> Result<SearchResult> {
        let Some(total) = counted.count.as_ref().filter(|_| counted.status == Status::Sat) else { return Ok(counted) };
        let total = u64::try_from(total).map_err(|_| Error::too_large(format!("{total} are too many to list")))?;
        let (asked, request) = (self.task.request, Request { mode: Mode::List, ..whole(self.task.request) });
        let backend = backend::choose(&request)?.last().expect("a choice is never empty")?;
        let _ = (self.observer)(Event::Trying { backend: backend.name().into(), split_id: None });
        let _ = (self.observer)(Event::Note(Note::ExactSamples { count: total }));
        let mut dice = ChaCha8Rng::seed_from_u64(asked.method.seed);
        for first in (0..asked.target.samples).step_by(SAMPLES_IN_LISTING as usize) {
            let draws = SAMPLES_IN_LISTING.min(asked.target.samples - first);
            let places = (0..draws).map(|_| dice.random_range(0..total)).collect_vec();
            let mut wanted = places.iter().copied().sorted_unstable().dedup().peekable();
            let (mut found, mut place) = (BTreeMap::new(), 0);
            backend.list(&Task { request: &request, ..*self.task }, &mut Stats::default(), &mut |solution| {
                found.extend(wanted.next_if_eq(&place).map(|place| (place, solution)));
                place += 1;
                if wanted.peek().is_some() { Continue(()) } else { Break(()) }
            })?;
            let short = || Error::failed(format!("{} listed {place} of {total} solutions", backend.name()));
            for place in &places {
                if self.give(backend.name(), found.get(place).ok_or_else(short)?.clone())?.is_break() {
                    return Ok(self.outcome(backend.name()));
                }
            }
        }
        Ok(self.outcome(backend.name()))
    }

    /// It breaks with a count, if that proves cheaper than the chain's first solution.
    fn by_chain(
        &mut self,
        estimator: &Estimator,
        view: &View,
    ) -> ControlFlow<Result<SearchResult>, Result<SearchResult>> {
        let (mut rival, target) = (Rival::new(self.task, estimator), self.task.request.target);
        rival.race(0.0, FEASIBLE_TICKS)?;
        let setup = estimator.tune(EVEN, |_, _, ticks| rival.race(ticks, 0.0))?;
        let mut runs = estimator.runs(setup, usize::MAX);
        let mut held = loop {
            let run = runs.next().expect("the runs have no end");
            if run.cover.is_some() {
                break run;
            }
            rival.race(run.ticks, 0.0)?;
        };
        let usual = (STEPS + STEPS_IF_UNEVEN * setup.unevenness) as u64;
        let steps = target.runs.unwrap_or(usual);
        let _ = (self.observer)(Event::Trying { backend: setup.name().into(), split_id: None });
        let _ = (self.observer)(Event::Note(Note::ChainSamples { steps }));
        for sample in 0..target.samples {
            // The chain forgets where it started, however few steps part the samples.
            for run in runs.by_ref().take(if sample == 0 { steps.max(usual) } else { steps } as usize) {
                if run.luck < (run.ln_count - held.ln_count).exp() {
                    held = run;
                }
            }
            match self.give(setup.name(), view.solution(held.cover.iter().flatten().copied())) {
                Ok(Continue(())) => {}
                Ok(Break(())) => break,
                Err(error) => return Continue(Err(error)),
            }
        }
        Continue(Ok(self.outcome(setup.name())))
    }
}

/// The samples go to the observer. A back end that the task names counts and lists, however long that takes.
pub(super) fn sample(task: &Task, observer: &mut Observer) -> Result<SearchResult> {
    let (start, mut outlet) = (Instant::now(), Outlet { task, observer, check_s: 0.0 });
    let ending = if task.request.method.backend == Method::AUTO {
        let _ = (outlet.observer)(Event::Trying { backend: GENERAL.into(), split_id: None });
        with_estimator(task, |estimator, view, _| Ok(outlet.by_chain(estimator, view)))?
    } else {
        Break(count(task))
    };
    let outcome = match ending {
        Break(counted) => outlet.by_listing(counted?),
        Continue(outcome) => outcome,
    }?;
    Ok(SearchResult { solve_s: start.elapsed().as_secs_f64() - outcome.check_s, ..outcome })
}
