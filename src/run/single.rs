//! One run for a person who is waiting for it: here, or in a worker.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use itertools::Itertools;

use super::driver::Driver;
use super::errand::keep_counterexample;
use super::input::Input;
use super::protocol::{Ending, Errand, News, Reply};
use super::saved;
use crate::base::error::{Error, Result};
use crate::base::watch::Watch;
use crate::format::solution::{Portable, Printable, Shown};
use crate::ledger::{Reason, known};
use crate::question::{Gain, Instance, InstanceId, Mode, Outcome, Request};
use crate::search::{self, Event};

/// Hears of a run as it goes.
pub(crate) trait Audience: Send {
    fn note(&mut self, note: &str);

    /// Hears of a fuller board or a lower bound.
    fn gain(&mut self, _gain: &Gain) {}

    /// Takes the next solution of a listing, and may end it.
    fn solution(&mut self, _solution: Printable) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

pub(crate) struct Finished {
    /// About the instance, as far as that was read.
    pub request: Request,
    /// Its notes are all that the audience was told.
    pub outcome: Outcome,
    pub reason: Reason,
    /// Set if a signal ended the run.
    pub signal: Option<u8>,
    pub wall_s: f64,
    /// Not a file that a worker has read, which stays there. Its solution then comes as text.
    pub(super) instance: Option<Instance>,
    pub(super) sent: Option<Portable>,
}

impl Finished {
    pub(crate) fn solution(&self) -> Option<Printable<'_>> {
        match (&self.sent, &self.instance, self.outcome.solution()) {
            (Some(sent), instance, _) => sent.printable(instance.as_ref()),
            (None, Some(instance), Some(solution)) => {
                Some(Printable::Shown(Shown { instance, solution, projected: false }))
            }
            _ => None,
        }
    }
}

fn here(
    input: &Input,
    request: Request,
    audience: &mut dyn Audience,
    watch: &Arc<Watch>,
) -> Result<(Finished, Vec<String>)> {
    let start = Instant::now();
    let instance = input.load()?;
    let (load_s, mut told) =
        (start.elapsed().as_secs_f64(), instance.notes.iter().map(ToString::to_string).collect::<Vec<_>>());
    told.iter().for_each(|note| audience.note(note));
    let request = request.about(&instance);
    let mut outcome = search::run_watched(&instance, &request, watch, &mut |event| {
        let note = match event {
            Event::Found(solution) => {
                return audience.solution(Printable::Shown(Shown {
                    instance: &instance,
                    solution: &solution,
                    projected: true,
                }));
            }
            Event::Trying { .. } | Event::Gain(_) => None,
            Event::Note(note) => Some(note),
            Event::Cube(cube) => keep_counterexample(&instance, &cube, None),
        };
        told.extend(note.inspect(|note| audience.note(note)));
        ControlFlow::Continue(())
    })?;
    outcome.stats.encode_s += load_s;
    let (instance, wall_s) = (Some(instance), start.elapsed().as_secs_f64());
    Ok((Finished { request, outcome, reason: Reason::Done, signal: None, wall_s, instance, sent: None }, told))
}

fn in_worker(
    input: Input,
    mut request: Request,
    audience: &mut dyn Audience,
    watch: &Watch,
) -> Result<(Finished, Vec<String>)> {
    let (driver, mut instance, mut sent) = (Driver::new()?, None, None);
    // In case a limit ends the run before its cells are read.
    if let Some(puzzle) = input.puzzle() {
        request.question.instance = InstanceId::Puzzle(puzzle.clone());
    }
    let run = driver.run(input, request.clone(), Errand::Show, &mut |news| {
        match news {
            News::Loaded(puzzle, outline) => {
                (instance, request.outline) = (puzzle.clone().map(Instance::from), outline.clone())
            }
            News::Note(note) => audience.note(note),
            News::Found(found) if request.mode == Mode::List => {
                return found
                    .printable(instance.as_ref())
                    .map_or(ControlFlow::Continue(()), |it| audience.solution(it));
            }
            News::Found(found) => sent = Some(found.clone()),
            News::Gain(gain) => audience.gain(gain),
            News::Progress(share) => watch.set_share(share.unwrap_or(0.0)),
            News::Trying { .. } | News::Saved(_) => {}
        }
        ControlFlow::Continue(())
    })?;
    let backend = run.backend_used.as_ref().unwrap_or(&request.method.backend);
    let unknown = Outcome { split_id: run.split_id, ..Outcome::unknown(backend) };
    let (outcome, reason) = match run.ending {
        Ending::Done(Reply::Searched(outcome)) => (*outcome, Reason::Done),
        Ending::Done(_) => return Err(Error::failed("the worker did not search")),
        Ending::Failed(error) => return Err(error),
        Ending::Timeout => (unknown, Reason::Timeout),
        Ending::Memout => (unknown, Reason::Memout),
        Ending::Interrupted => (unknown, Reason::Interrupted),
    };
    if let Some(instance) = &instance {
        request = request.about(instance);
    }
    let (signal, sent) =
        (driver.signal().filter(|_| reason == Reason::Interrupted), sent.filter(|_| reason == Reason::Done));
    let sent = sent.or(run.standing.board.map(Portable::Cells));
    Ok((Finished { request, outcome, reason, signal, wall_s: run.wall_s, instance, sent }, run.notes))
}

/// With a `ledger`, it is saved there as it goes.
pub(crate) fn run(
    input: Input,
    request: Request,
    ledger: Option<&Path>,
    audience: &mut dyn Audience,
    watch: &Arc<Watch>,
) -> Result<Finished> {
    let Request { method, limits, .. } = &request;
    // Only a worker can be held to limits, or clean up after an outside solver or a half-written proof.
    let needs_worker =
        limits.timeout_s.is_some() || limits.memory.is_some() || method.solver.is_some() || method.wants_proof();
    // And only a worker's best board outlasts Ctrl-C.
    let needs_worker = needs_worker || request.mode == Mode::Maximize;
    let (mut finished, told) = match ledger {
        Some(path) => saved::run(path, input, request, audience, watch),
        None if needs_worker => in_worker(input, request, audience, watch),
        None => here(&input, request, audience, watch),
    }?;

    let Finished { request: Request { question, share, .. }, outcome, .. } = &mut finished;
    let verdict = share.part.is_none().then(|| known::check(question, outcome.status, outcome.count()));
    outcome.notes.extend(verdict.and_then(Result::err).map(|fault| format!("this answer is in doubt: {fault}")));
    outcome.notes.iter().filter(|note| !told.contains(note)).for_each(|note| audience.note(note));
    outcome.notes = told.into_iter().chain(outcome.notes.drain(..)).unique().collect();
    Ok(finished)
}
