//! One search, from its request to its outcome.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use super::check::{obstacle, verify};
use super::maximize::maximize;
use super::proof::Draft;
use crate::backend::{self, Backend, NO_SEARCH, Task, Verdict};
use crate::base::error::{Error, Result};
use crate::base::watch::{self, Watch};
use crate::problem::Puzzle;
use crate::question::{Evidence, Gain, Instance, InstanceKind, Mode, Outcome, Request, Solution, Status};

/// News from a search that is under way.
pub(crate) enum Event {
    Trying {
        backend: String,
        split_id: Option<String>,
    },
    /// Something that the user should not have to wait for.
    Note(String),
    /// The next solution of a listing.
    Found(Solution),
    /// The first cube that a count has met. Cubes are rare, and one may be worth more than the count.
    Cube(Solution),
    /// A fuller board or a lower bound, in a search for the most queens.
    Gain(Gain),
}

/// Hears of each event, and may end a listing.
pub(crate) type Observer<'a> = dyn FnMut(Event) -> ControlFlow<()> + Send + 'a;

pub(crate) fn run(instance: &Instance, request: &Request, observer: &mut Observer) -> Result<Outcome> {
    run_watched(instance, request, &Arc::default(), observer)
}

/// If `watch` stops it, the answer is unknown.
pub(crate) fn run_watched(
    instance: &Instance,
    request: &Request,
    watch: &Arc<Watch>,
    observer: &mut Observer,
) -> Result<Outcome> {
    let mut request = request.clone().about(instance);
    request.check()?;
    if request.mode == Mode::Count && matches!(&instance.kind, InstanceKind::Formula(cnf) if cnf.weighted) {
        return Err(Error::unsupported("the file asks for a weighted count; remove its weights to count its models"));
    }
    let is_maximize = request.mode == Mode::Maximize;
    let draft = if is_maximize { None } else { Draft::open(&request.method)? };
    request.method.proof = draft.as_ref().map(Draft::file);
    let task = Task { request: &request, instance };
    // Some engines keep large tables on the stack.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(request.limits.thread_count()).stack_size(32 << 20);
    let watch = Arc::clone(watch);
    let pool = pool
        .start_handler(move |_| watch.attach())
        .build()
        .map_err(|error| Error::failed(format!("cannot start threads: {error}")))?;

    let clash = obstacle(instance);
    let mut outcome = match clash {
        _ if is_maximize => pool.install(|| maximize(instance, &request, observer))?,
        Some(_) if draft.is_none() => without_search(&request, observer)?,
        _ => match watch::unless_stopped(|| pool.install(|| try_in_turn(&task, observer))) {
            Some(outcome) => outcome?,
            None => return Ok(Outcome::unknown(&request.method.backend)),
        },
    };
    outcome.notes.extend(clash);
    if let Some(draft) = draft {
        draft.finish(&task, &mut outcome)?;
    }
    Ok(outcome)
}

pub(super) fn tell_idle_switches(backend: &str, request: &Request, observer: &mut Observer) {
    for note in backend::idle_switches(backend, request) {
        let _ = observer(Event::Note(note));
    }
}

fn without_search(request: &Request, observer: &mut Observer) -> Result<Outcome> {
    let split_id = backend::split_id(request)?;
    if request.share.part.is_some() && split_id.is_none() {
        // This back end has no parts, and will say so.
        backend::choose(request)?.try_for_each(|backend| backend.map(drop))?;
    }
    tell_idle_switches(NO_SEARCH, request, observer);
    Ok(Outcome {
        status: Status::Unsat,
        evidence: Some(Evidence::Exhaustive),
        count: (request.mode != Mode::Solve).then(|| "0".into()),
        split_id,
        ..Outcome::unknown(NO_SEARCH)
    })
}

fn try_in_turn(task: &Task, observer: &mut Observer) -> Result<Outcome> {
    let (start, request) = (Instant::now(), task.request);
    let mut outcome = Outcome::unknown(&request.method.backend);
    let mut chain = backend::choose(request)?.peekable();
    while let Some(backend) = chain.next() {
        let (backend, is_last) = (&*backend?, chain.peek().is_none());
        watch::checkpoint();
        outcome = Outcome::unknown(backend.name());
        outcome.split_id = request.share.part.and_then(|_| backend.split_id(request));
        let _ = observer(Event::Trying { backend: backend.name().into(), split_id: outcome.split_id.clone() });
        let told = if is_last { backend::idle_switches_of(backend, request) } else { Vec::new() };
        told.iter().for_each(|note| _ = observer(Event::Note(note.clone())));
        match request.mode {
            Mode::Solve | Mode::Maximize => solve(backend, task, &mut outcome)?,
            Mode::Count if !request.question.orbits => count(backend, task, observer, &mut outcome)?,
            Mode::Count | Mode::List => list(backend, task, observer, &mut outcome)?,
        }
        outcome.backend_used = outcome.stats.answered_by.take().unwrap_or(outcome.backend_used);
        // What an early back end or one of two partners ignores matters only once it has answered.
        if outcome.status != Status::Unknown {
            let notes = backend::idle_switches(&outcome.backend_used, request);
            notes.into_iter().filter(|note| !told.contains(note)).for_each(|note| _ = observer(Event::Note(note)));
            break;
        }
    }
    outcome.solve_s = (start.elapsed().as_secs_f64() - outcome.stats.encode_s - outcome.check_s).max(0.0);
    Ok(outcome)
}

/// Puts a solution in order and verifies it. One that fails is an error, never a result.
fn checked(backend: &dyn Backend, task: &Task, mut solution: Solution, check_s: &mut f64) -> Result<Solution> {
    let start = Instant::now();
    solution.sort();
    verify(task.instance, &solution)
        .map_err(|fault| fault.within(format!("{} gave a false solution", backend.name())))?;
    *check_s += start.elapsed().as_secs_f64();
    Ok(solution)
}

fn solve(backend: &dyn Backend, task: &Task, outcome: &mut Outcome) -> Result<()> {
    match backend.solve(task, &mut outcome.stats)? {
        Verdict::Sat(solution) => {
            outcome.solution = Some(checked(backend, task, solution, &mut outcome.check_s)?);
            (outcome.status, outcome.evidence) = (Status::Sat, Some(Evidence::Witness));
        }
        Verdict::Unsat if backend.is_complete() => {
            (outcome.status, outcome.evidence) = (Status::Unsat, Some(backend.evidence()));
        }
        Verdict::Unsat | Verdict::Unknown => {}
    }
    Ok(())
}

fn record_count(backend: &dyn Backend, count: String, outcome: &mut Outcome) {
    outcome.status = if count == "0" { Status::Unsat } else { Status::Sat };
    outcome.evidence = Some(backend.evidence());
    outcome.count = Some(count);
}

fn count(backend: &dyn Backend, task: &Task, observer: &mut Observer, outcome: &mut Outcome) -> Result<()> {
    let Some(count) = backend.count(task, &mut outcome.stats)? else { return list(backend, task, observer, outcome) };
    record_count(backend, count.to_string(), outcome);
    // A cube against the conjecture is not believed on a count alone.
    if outcome.status == Status::Sat && task.instance.puzzle().is_some_and(Puzzle::is_conjectured_impossible) {
        let mut search = Outcome::unknown(backend.name());
        solve(backend, task, &mut search)?;
        let missing = || Error::failed(format!("{} counted {count} cubes, but cannot show one", backend.name()));
        let _ = observer(Event::Cube(search.solution.ok_or_else(missing)?));
    }
    Ok(())
}

fn list(backend: &dyn Backend, task: &Task, observer: &mut Observer, outcome: &mut Outcome) -> Result<()> {
    let (puzzle, request) = (task.instance.puzzle(), task.request);
    let group = puzzle.filter(|_| request.question.orbits).map(|puzzle| (puzzle.rules.definition().group(), puzzle.n));
    let stands_for_orbit = |solution: &Solution| match (&group, solution.cells()) {
        (Some((group, n)), Some(cells)) => group.is_least(*n, cells),
        _ => true,
    };
    let mut wants_cube = request.mode == Mode::Count && puzzle.is_some_and(Puzzle::is_full_cube);
    let (mut count, mut stopped) = (0u128, None);
    backend.list(task, &mut outcome.stats, &mut |solution| {
        match checked(backend, task, solution, &mut outcome.check_s) {
            Ok(solution) => {
                let counts = stands_for_orbit(&solution);
                count += u128::from(counts);
                if std::mem::take(&mut wants_cube) {
                    let _ = observer(Event::Cube(solution));
                } else if counts && request.mode == Mode::List && observer(Event::Found(solution)).is_break() {
                    stopped = Some(Ok(()));
                }
            }
            Err(error) => stopped = Some(Err(error)),
        }
        if stopped.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    match stopped.transpose()? {
        Some(()) => (outcome.status, outcome.evidence) = (Status::Sat, Some(Evidence::Witness)),
        None => record_count(backend, count.to_string(), outcome),
    }
    Ok(())
}
