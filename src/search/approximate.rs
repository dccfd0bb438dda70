//! Estimates a count by random runs, or gives way to an exact count where that is cheaper.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use super::event::{Event, Observer};
use super::run::{checked, try_in_turn};
use crate::approximate::{self, Estimator, GENERAL};
use crate::backend::Task;
use crate::backend::simd::Cpu;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{memory, watch};
use crate::model::Extras;
use crate::question::{Estimate, Method, Mode, Part, Request, SearchResult, Share, Stats, Status, Tally, View};

/// Runs that are no more uneven soon have a normal mean. With too few particles they mostly come out low, and hide that
/// behind a small error.
const EVEN: f64 = 0.12;
/// A count that takes no more ticks is made at once. The engines for boards take far less than that says.
const CHEAP_TICKS: f64 = 1e9;
/// The caller hears of the estimate this often, and so has one however the search ends.
const TELL_EVERY: Duration = Duration::from_millis(20);
/// The best trial is the better guess until so many runs have ended.
const RUNS_TO_TELL: u64 = 8;

/// Builds the model of the task and its estimator, for `work`. The time that takes is booked in the stats that it gets.
pub(super) fn with_estimator<T>(task: &Task, work: impl FnOnce(&Estimator, &View, Stats) -> Result<T>) -> Result<T> {
    let (request, mut stats) = (task.request, Stats::default());
    let refusal = |error: Error| error.within(format!("cannot {} {}", request.mode, request.subject()));
    if request.outline.is_formula() {
        return Err(refusal(Error::unsupported("it takes a problem or an exact cover, and no CNF")));
    }
    let (cpu, bytes) = (Cpu::chosen(request.method.vectors)?, approximate::memory(whole(request).size()));
    memory::admit(bytes, request.limits.memory).map_err(refusal)?;
    let view = stats.set_up(|| View::of(task.instance, Extras { break_symmetry: false, ..whole(request).extras() }))?;
    let columns = stats.set_up(|| view.model.columns());
    let (part, room) =
        (request.share.part.unwrap_or(Part::WHOLE), (request.limits.memory_share() as f64 - bytes) / 2.0);
    let estimator = stats.set_up(|| Estimator::new(&view.model, &columns, request.method.seed, part, cpu, room));
    work(&estimator, &view, stats)
}

/// The request to count all of the same instance.
pub(super) fn whole(request: &Request) -> Request {
    let method = Method { seed: 0, ..request.method.clone() };
    Request { mode: Mode::Count, share: Share::default(), method, ..request.clone() }
}

/// An exact count, which is made once it looks cheaper than going on without it.
pub(super) struct Rival<'a> {
    task: &'a Task<'a>,
    ticks: f64,
    spent: f64,
}

impl<'a> Rival<'a> {
    /// It is never made if the task fixes its runs.
    pub(super) fn new(task: &'a Task, estimator: &Estimator) -> Self {
        let ticks = if task.request.target.runs.is_some() { f64::INFINITY } else { estimator.counting_ticks() };
        Self { task, ticks, spent: 0.0 }
    }

    /// Books the ticks that were `spent`. It counts if that takes no more than all those, and the ticks still `ahead`.
    pub(super) fn race(&mut self, spent: f64, ahead: f64) -> ControlFlow<Result<SearchResult>> {
        self.spent += spent;
        if self.ticks > self.spent + ahead {
            return Continue(());
        }
        match count(self.task) {
            Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::TooLarge) => {
                self.ticks = f64::INFINITY;
                Continue(())
            }
            counted => Break(counted),
        }
    }
}

pub(super) fn count(task: &Task) -> Result<SearchResult> {
    try_in_turn(&Task { request: &whole(task.request), ..*task }, &mut |_| Continue(()))
}

/// Makes an estimate of an exact count, if the outcome has one, so that it never stands in the row as a count.
pub(super) fn as_estimate(outcome: SearchResult, observer: &mut Observer) -> SearchResult {
    let Some(count) = outcome.count else { return outcome };
    let _ = observer(Event::Estimate(Estimate::Exact(count)));
    SearchResult { status: Status::Unknown, evidence: None, count: None, split_id: None, ..outcome }
}

/// The outcome has a count if that was cheaper. Any other estimate has gone to the observer.
pub(super) fn approximate(task: &Task, observer: &mut Observer) -> Result<SearchResult> {
    let _ = observer(Event::Trying { backend: GENERAL.into(), split_id: None });
    with_estimator(task, |estimator, view, stats| {
        let start = Instant::now();
        match estimate(task, estimator, view, observer) {
            Break(outcome) => outcome,
            Continue(name) => {
                Ok(SearchResult { stats, solve_s: start.elapsed().as_secs_f64(), ..SearchResult::unknown(name) })
            }
        }
    })
}

/// Goes on to the target, and gives the name of the engine. It breaks with a count or a failure.
fn estimate(
    task: &Task,
    estimator: &Estimator,
    view: &View,
    observer: &mut Observer,
) -> ControlFlow<Result<SearchResult>, &'static str> {
    let mut rival = Rival::new(task, estimator);
    rival.race(0.0, CHEAP_TICKS)?;
    let setup = estimator.tune(EVEN, |setup, trial, ticks| {
        let _ = observer(Event::Trying { backend: setup.name().into(), split_id: None });
        let _ = observer(Event::Estimate(Estimate::Runs(trial)));
        rival.race(ticks, 0.0)
    })?;

    let (error, runs) = task.request.target.of_part(task.request.share.part.unwrap_or(Part::WHOLE));
    let (mut tally, mut told, mut done) = (Tally::default(), Instant::now(), 0.0);
    for run in estimator.runs(setup, runs.map_or(usize::MAX, |runs| runs as usize)) {
        tally = tally.with(run.tally());
        // Each estimate rests on solutions that pass the verifier. Checking a few costs next to nothing.
        if let Some(cover) = run.cover.filter(|_| tally.runs.is_power_of_two() || tally.survivors == run.survivors) {
            checked(setup.name(), task, view.solution(cover), &mut 0.0).map_or_else(|it| Break(Err(it)), Continue)?;
        }
        if tally.error().zip(error).is_some_and(|(reached, wanted)| reached <= wanted) {
            break;
        }
        let needed = error.map(|error| tally.runs_for(error)).into_iter().chain(runs.map(|runs| runs as f64));
        let needed = needed.fold(f64::INFINITY, f64::min).max(tally.runs as f64);
        if tally.runs >= RUNS_TO_TELL && told.elapsed() > TELL_EVERY {
            let _ = observer(Event::Estimate(Estimate::Runs(tally)));
            let share = if tally.error().is_some() { (tally.runs as f64 / needed).max(done) } else { done };
            watch::advance(share - std::mem::replace(&mut done, share));
            told = Instant::now();
        }
        rival.race(run.ticks, if tally.error().is_some() { run.ticks * (needed - tally.runs as f64) } else { 0.0 })?;
    }
    let _ = observer(Event::Estimate(Estimate::Runs(tally)));
    Continue(setup.name())
}
