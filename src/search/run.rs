//! One search, from its request to its outcome.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use num_bigint::BigUint;

use super::approximate::{approximate, as_estimate};
use super::check::{obstacle, verify};
use super::event::{Event, Observer};
use super::optimise::{optimise, with_best_number};
use super::proof::ProofDraft;
use super::sample::sample;
use crate::backend::{self, Backend, NO_SEARCH, Task, Verdict};
use crate::base::error::{Error, Result};
use crate::base::watch::{self, Watch};
use crate::format::solution::Found;
use crate::problem::{Puzzle, Shape};
use crate::question::{
    Effect, Evidence, Instance, InstanceKind, Mode, Note, Request, SearchResult, Solution, Status, Switch,
};

/// How many subproblems the partition of the request has.
pub(crate) fn subproblems(instance: &Instance, request: &Request) -> Result<u64> {
    let request = &request.clone().about(instance);
    if instance.puzzle().is_some_and(Puzzle::is_empty) {
        return Ok(1);
    }
    let Some(puzzle) = instance.puzzle().filter(|puzzle| puzzle.wants_best()) else {
        return backend::subproblems(&Task { request, instance });
    };
    let settled = with_best_number(puzzle, request, &Arc::default(), &mut |_| ControlFlow::Continue(()))?;
    settled.continue_value().map_or(Ok(0), |(instance, request)| subproblems(&instance, &request))
}

/// If `watch` stops it, the answer is unknown.
pub(crate) fn run_watched(
    instance: &Instance,
    request: &Request,
    watch: &Arc<Watch>,
    observer: &mut Observer,
) -> Result<SearchResult> {
    let mut request = request.clone().about(instance);
    request.check()?;
    if request.mode == Mode::Count && matches!(&instance.kind, InstanceKind::Formula(cnf) if cnf.weighted) {
        return Err(Error::unsupported("the file asks for a weighted count; remove its weights to count its models"));
    }
    if instance.puzzle().is_some_and(Puzzle::is_empty) {
        return super::empty::settle(instance, &request, observer);
    }
    if let Some(puzzle) = instance.puzzle().filter(|puzzle| puzzle.wants_best()) {
        return match with_best_number(puzzle, &request, watch, observer)? {
            ControlFlow::Continue((instance, request)) => run_watched(&instance, &request, watch, observer),
            ControlFlow::Break(outcome) if request.mode == Mode::Approximate => Ok(as_estimate(outcome, observer)),
            ControlFlow::Break(outcome) => Ok(outcome),
        };
    }
    let optimises = request.mode.optimises();
    let draft = if optimises { None } else { ProofDraft::open(&request.method)? };
    request.method.proof = draft.as_ref().map(ProofDraft::file);
    let task = Task { request: &request, instance };
    let clash = (!optimises).then(|| obstacle(instance)).flatten();
    let mut outcome = match clash {
        Some((_, evidence)) if draft.is_none() => without_search(&request, evidence, observer)?,
        _ => match watch::in_pool(watch, request.limits.thread_count(), || search(&task, watch, observer))? {
            Some(outcome) => outcome?,
            None => return Ok(SearchResult::unknown(&request.method.backend)),
        },
    };
    watch.formula().into_iter().for_each(|size| _ = observer(Event::Encoded(size)));
    if request.mode == Mode::Approximate {
        outcome = as_estimate(outcome, observer);
    }
    if let Some(draft) = draft {
        draft.finish(&task, &mut outcome)?;
    }
    tell(clash.map(|(why, _)| Note::Obstacle(why)).into_iter().chain(caveats(&request, &outcome)), observer);
    Ok(outcome)
}

fn search(task: &Task, watch: &Arc<Watch>, observer: &mut Observer) -> Result<SearchResult> {
    match task.request.mode {
        Mode::Approximate => approximate(task, observer),
        Mode::Sample => sample(task, observer),
        Mode::Maximize | Mode::Minimize => optimise(task, watch, observer),
        _ => try_in_turn(task, observer),
    }
}

fn tell(notes: impl IntoIterator<Item = Note>, observer: &mut Observer) {
    notes.into_iter().for_each(|note| _ = observer(Event::Note(note)));
}

/// What a reader of the answer may not expect.
fn caveats(request: &Request, outcome: &SearchResult) -> impl Iterator<Item = Note> {
    let unchecked = request.unchecked_encoding().filter(|_| outcome.evidence == Some(Evidence::Lrat));
    let may_want_fewer = |puzzle: &&Puzzle| {
        let is_whole_no = outcome.status == Status::Unsat && request.share.part.is_none() && !request.mode.optimises();
        let is_unusual = !puzzle.blocked.is_empty() || puzzle.stated_goal().is_some();
        is_whole_no && puzzle.queens.is_none() && is_unusual && puzzle.rules.shape() != Shape::Pairing
    };
    let pieces = request.question.puzzle().filter(may_want_fewer).map(|puzzle| puzzle.rules.pieces(puzzle.pieces()));
    let unchecked = unchecked.map(|why| Note::UncheckedEncoding { why: why.into() });
    unchecked.into_iter().chain(pieces.map(|pieces| Note::NeedsFullBoard { pieces }))
}

/// A note for each switch that the user has set, and that the back end called `name` does not follow.
fn idle_switches(name: &str, request: &Request) -> Vec<Note> {
    Switch::ALL.iter().filter_map(|&it| it.note(request, backend::effect(name, it, request)?, name)).collect()
}

pub(super) fn tell_idle_switches(name: &str, request: &Request, observer: &mut Observer) {
    tell(idle_switches(name, request), observer);
}

/// A part of a `solve` neither restarts nor breaks symmetry.
fn solves_faster_whole(backend: &dyn Backend, request: &Request) -> bool {
    let is_heeded = |switch| backend.effect(switch, request) == Effect::Heeded;
    request.mode == Mode::Solve && (is_heeded(Switch::Seed) || is_heeded(Switch::Symmetry))
}

/// Whether the whole search might prove far faster than its parts.
pub(crate) fn may_outrun_parts(request: &Request) -> bool {
    let last = backend::choose(request).ok().and_then(|chain| chain.last()?.ok());
    last.is_some_and(|backend| {
        solves_faster_whole(&*backend, request) || request.mode == Mode::Count && backend.counts_with_cache()
    })
}

fn without_search(request: &Request, evidence: Evidence, observer: &mut Observer) -> Result<SearchResult> {
    let split_id = backend::split_id(request)?;
    if request.share.part.is_some() && split_id.is_none() {
        // This back end has no parts, and will say so.
        backend::choose(request)?.try_for_each(|backend| backend.map(drop))?;
    }
    tell_idle_switches(NO_SEARCH, request, observer);
    Ok(SearchResult {
        status: Status::Unsat,
        evidence: Some(evidence),
        count: (request.mode != Mode::Solve).then_some(BigUint::ZERO),
        split_id,
        ..SearchResult::unknown(NO_SEARCH)
    })
}

pub(super) fn try_in_turn(task: &Task, observer: &mut Observer) -> Result<SearchResult> {
    let (start, request) = (Instant::now(), task.request);
    let mut outcome = SearchResult::unknown(&request.method.backend);
    let mut chain = backend::choose(request)?.peekable();
    while let Some(backend) = chain.next() {
        let (backend, is_last) = (&*backend?, chain.peek().is_none());
        watch::checkpoint();
        outcome = SearchResult::unknown(backend.name());
        outcome.split_id = request.share.part.and_then(|_| backend.split_id(request));
        let _ = observer(Event::Trying { backend: backend.name().into(), split_id: outcome.split_id.clone() });
        let note = |&switch: &Switch| switch.note(request, backend.effect(switch, request), backend.name());
        let told: Vec<Note> = Switch::ALL.iter().filter(|_| is_last).filter_map(note).collect();
        tell(told.clone(), observer);
        if is_last && solves_faster_whole(backend, request) {
            watch::outrun_parts();
        }
        match request.mode {
            Mode::Solve => solve(backend, task, &mut outcome)?,
            Mode::Count if !request.question.orbits => count(backend, task, observer, &mut outcome)?,
            Mode::Count | Mode::List => list(backend, task, observer, &mut outcome)?,
            _ => unreachable!("the other modes ask a back end only to solve, to count or to list"),
        }
        outcome.backend_used = outcome.stats.answered_by.take().unwrap_or(outcome.backend_used);
        // What an early back end or one of two partners ignores matters only once it has answered.
        if outcome.status != Status::Unknown {
            tell(idle_switches(&outcome.backend_used, request).into_iter().filter(|it| !told.contains(it)), observer);
            break;
        }
    }
    outcome.solve_s = (start.elapsed().as_secs_f64() - outcome.stats.encode_s - outcome.check_s).max(0.0);
    Ok(outcome)
}

/// Puts a solution in order and verifies it. One that fails is an error, never a result.
pub(super) fn checked(finder: &str, task: &Task, mut solution: Solution, check_s: &mut f64) -> Result<Solution> {
    let start = Instant::now();
    solution.sort();
    verify(task.instance, &solution).map_err(|fault| fault.within(format!("{finder} gave a false solution")))?;
    *check_s += start.elapsed().as_secs_f64();
    Ok(solution)
}

fn solve(backend: &dyn Backend, task: &Task, outcome: &mut SearchResult) -> Result<()> {
    match backend.solve(task, &mut outcome.stats)? {
        Verdict::Sat(solution) => {
            outcome.solution = Some(checked(backend.name(), task, solution, &mut outcome.check_s)?);
            (outcome.status, outcome.evidence) = (Status::Sat, Some(Evidence::Witness));
        }
        Verdict::Unsat if backend.is_complete() => {
            (outcome.status, outcome.evidence) = (Status::Unsat, Some(backend.evidence()));
        }
        Verdict::Unsat | Verdict::Unknown => {}
    }
    Ok(())
}

fn record_count(backend: &dyn Backend, count: BigUint, outcome: &mut SearchResult) {
    outcome.status = if count == BigUint::ZERO { Status::Unsat } else { Status::Sat };
    outcome.evidence = Some(backend.evidence());
    outcome.count = Some(count);
}

fn count(backend: &dyn Backend, task: &Task, observer: &mut Observer, outcome: &mut SearchResult) -> Result<()> {
    let Some(count) = backend.count(task, &mut outcome.stats)? else { return list(backend, task, observer, outcome) };
    record_count(backend, count.clone(), outcome);
    // Cubes are rare, and one may be worth more than the count. None is believed on a count alone.
    if outcome.status == Status::Sat && task.instance.puzzle().is_some_and(Puzzle::is_full_cube) {
        let (start, mut search) = (Instant::now(), SearchResult::unknown(backend.name()));
        solve(backend, task, &mut search)?;
        outcome.check_s += start.elapsed().as_secs_f64();
        let missing = || Error::failed(format!("{} counted {count} cubes, but cannot show one", backend.name()));
        let _ = observer(Event::Found(Found::Solution(search.solution.ok_or_else(missing)?)));
    }
    Ok(())
}

fn list(backend: &dyn Backend, task: &Task, observer: &mut Observer, outcome: &mut SearchResult) -> Result<()> {
    let (puzzle, request) = (task.instance.puzzle(), task.request);
    let group = puzzle.filter(|_| request.question.orbits).map(Puzzle::group).transpose()?;
    let stands_for_orbit = |solution: &Solution| {
        group.as_ref().zip(puzzle).is_none_or(|(group, it)| group.is_least(it, &solution.armies()))
    };
    let mut wants_cube = request.mode == Mode::Count && puzzle.is_some_and(Puzzle::is_full_cube);
    let (mut count, mut stopped) = (0u128, None);
    backend.list(task, &mut outcome.stats, &mut |solution| {
        match checked(backend.name(), task, solution, &mut outcome.check_s) {
            Ok(solution) => {
                let counts = stands_for_orbit(&solution);
                count += u128::from(counts);
                if std::mem::take(&mut wants_cube) {
                    let _ = observer(Event::Found(Found::Solution(solution)));
                } else if counts
                    && request.mode == Mode::List
                    && observer(Event::Found(Found::Solution(solution))).is_break()
                {
                    stopped = Some(Ok(()));
                }
            }
            Err(error) => stopped = Some(Err(error)),
        }
        if stopped.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    match stopped.transpose()? {
        Some(()) => (outcome.status, outcome.evidence) = (Status::Sat, Some(Evidence::Witness)),
        None => record_count(backend, count.into(), outcome),
    }
    Ok(())
}
