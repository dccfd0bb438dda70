//! The jobs of one search that saves itself in a ledger as it goes: the whole search, and parts that are cut to size.
//!
//! Most searches cost the same in parts, so a slow one is given up for them. One that may gain from being whole, by its
//! cache or its restarts, goes on instead, and takes turns with its parts. Either may give the answer.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::batch::Batch;
use super::pace::Pace;
use super::plan::Options;
use super::planned::{self, Group, PinnedInstance, PlannedJob};
use super::provenance;
use super::resume::Policy;
use crate::backend;
use crate::base::error::{Error, Result};
use crate::base::watch::Watch;
use crate::format::solution::Found;
use crate::job::source::Source;
use crate::job::worker::Driver;
use crate::job::{self, Keeping, Place, Run};
use crate::ledger::tiling::Tiling;
use crate::ledger::{Reason, Row, totals};
use crate::question::{Limits, Method, Mode, Note, Part, Request, Status};
use crate::search::{self, Event, Observer};

/// Whichever side starts, the whole search or its parts, has this long to itself.
const HEAD_START_S: f64 = 10.0;
/// The seconds that the parts get for each one of a whole search that outruns them.
const SHARE_WHEN_OUTRUN: f64 = 0.5;
/// And for each one of a slow whole search that has shown no such gain yet.
const SHARE_WHEN_LEVEL: f64 = 16.0;

struct Checkpoints<'a> {
    driver: &'a Driver,
    watch: &'a Watch,
    start: Instant,
    /// For all jobs together.
    timeout_s: Option<f64>,
    whole: Arc<Group>,
    /// `None` if the search cannot be split.
    split: Option<Arc<Group>>,
    batch: Batch,
    pace: Pace,
    knows_subproblems: bool,
    /// The rows that answer this search or a part of it, from the ledger and then from this command.
    answers: Vec<Row>,
    /// How much of the search those are, from 0 to 1.
    share_done: f64,
    solution: Option<Found>,
    /// The run that has ended the search without an answer.
    setback: Option<Run>,
    unsaved: Option<Error>,
}

impl Checkpoints<'_> {
    /// Takes up the answers that the ledger has.
    fn resume(&mut self, policy: Policy) {
        let groups = [Some((&self.whole, None)), self.split.as_ref().map(|split| (split, Some(Part::WHOLE)))];
        let jobs: Vec<Row> =
            groups.into_iter().flatten().map(|(group, part)| PlannedJob::new(group, part).row()).collect();
        let is_ours = |row: &&Row| row.is_answer() && jobs.iter().any(|job| policy.is_same_search(row, job));
        for row in self.batch.rows.iter().filter(is_ours) {
            if row.request.mode == Mode::Solve && row.status == Status::Sat {
                // A solution that cannot be read back is searched for again.
                let Some(board) = self.batch.keeping.folder.as_deref().and_then(|it| job::saved_board(row, it)) else {
                    continue;
                };
                self.solution = Some(Found::Solution(board));
            }
            self.answers.push(row.clone());
        }
        let whole_s = self.answers.last().and_then(|row| Some(row.cost.solve_s? * row.part()?.of as f64));
        self.pace = Pace::new(self.tiling().missing(), whole_s);
        self.share_done = self.tiling().share();
        self.watch.inherit(self.share_done);
    }

    fn tiling(&self) -> Tiling {
        Tiling::by_halves(self.answers.iter().map(|row| row.part().unwrap_or(Part::WHOLE)))
    }

    fn is_answered(&self) -> bool {
        let is_solved = |row: &Row| row.request.mode == Mode::Solve && row.status == Status::Sat;
        self.answers.iter().rev().any(|row| row.part().is_none() || is_solved(row)) || self.pace.is_done()
    }

    fn is_late(&self) -> bool {
        self.timeout_s.is_some_and(|limit| self.start.elapsed().as_secs_f64() > limit)
    }

    fn is_over(&self) -> bool {
        self.is_answered()
            || self.setback.is_some()
            || self.unsaved.is_some()
            || self.is_late()
            || self.driver.is_stopping()
    }

    /// Counting the subproblems takes a set-up, which a search that ends in one piece is spared.
    fn count_subproblems(&mut self) -> Result<()> {
        if let Some(split) = self.split.clone().filter(|_| !std::mem::replace(&mut self.knows_subproblems, true)) {
            let unless_late = &mut |_| if self.is_late() { Break(()) } else { Continue(()) };
            let count = self.driver.subproblems(&split.source, split.request.clone(), unless_late)?;
            self.pace.limit_to(count);
            self.split.take_if(|_| count <= 1);
        }
        Ok(())
    }

    /// Records what a job has shown. One that we have stopped, or that was refused, has shown nothing.
    fn take(&mut self, planned: &PlannedJob, mut run: Run) {
        if !matches!(run.row.reason, Reason::Interrupted | Reason::Unsupported) {
            let recorded = self.batch.record(planned, run.row.clone());
            self.unsaved = run.unsaved.take().or(recorded.err()).or(self.unsaved.take());
        }
        if run.row.is_answer() {
            self.solution = run.solution.or(self.solution.take());
            self.answers.push(run.row);
            self.share_done = self.tiling().share();
        } else {
            self.setback = Some(run);
        }
    }

    /// Runs the next part, for `budget_s` at most, with `held` bytes of its memory taken by the whole search.
    fn run_part(&mut self, budget_s: f64, held: u64, observer: &mut Observer) -> Result<()> {
        let (Some(split), Some(part)) = (self.split.clone(), self.pace.next()) else { return Ok(()) };
        let (planned, keeping) = (PlannedJob::new(&split, Some(part)), self.batch.keeping.clone());
        let mut job = planned.job();
        job.request.limits.memory = job.request.limits.memory.map(|limit| limit.saturating_sub(held).max(1));
        let (start, done, mut given_up) = (Instant::now(), self.share_done, None);
        let run = job.run(Place::Worker(&split.source, self.driver), &keeping, &mut |event| {
            if let Event::Progress { share, .. } = event {
                self.watch.set_share(done + share.unwrap_or(0.0) / part.of as f64);
                let elapsed_s = start.elapsed().as_secs_f64();
                if elapsed_s > budget_s || self.pace.is_too_slow(part, elapsed_s, share) {
                    given_up.get_or_insert((elapsed_s, share));
                }
                return if given_up.is_some() || self.is_late() { Break(()) } else { Continue(()) };
            }
            observer(event)
        })?;
        let (wall_s, search_s) = (run.row.cost.wall_s.unwrap_or(0.0), run.row.cost.solve_s.unwrap_or(0.0));
        match (run.row.reason, given_up) {
            (Reason::Interrupted, Some((elapsed_s, share))) => self.pace.give_up(part, elapsed_s, share),
            // There is no room for both, so the whole search goes on alone.
            (Reason::Memout, _) if held > 0 => {
                self.pace.give_up(part, wall_s, None);
                self.split = None;
            }
            _ if run.row.is_answer() => {
                self.pace.finish(part, wall_s - search_s, search_s);
                self.take(&planned, run);
            }
            _ => {
                self.pace.give_up(part, wall_s, None);
                self.take(&planned, run);
            }
        }
        Ok(())
    }

    /// Gives the parts a turn of `budget_s` while the whole search waits, after it has done `share` in `whole_s`.
    fn take_turn(
        &mut self,
        budget_s: f64,
        (whole_s, share): (f64, Option<f64>),
        observer: &mut Observer,
    ) -> Result<()> {
        let driver = self.driver;
        driver.with_workers_paused(|held| {
            self.count_subproblems()?;
            if !self.pace.is_splitting() {
                self.pace.expect(Part::WHOLE, whole_s, share);
            }
            let start = Instant::now();
            while !self.is_over() && self.split.is_some() && start.elapsed().as_secs_f64() < budget_s {
                self.run_part(budget_s.max(HEAD_START_S), held, observer)?;
            }
            Ok(())
        })
    }

    /// Runs the search in one piece, until it ends or is given up.
    fn run_whole(&mut self, observer: &mut Observer) -> Result<()> {
        let (planned, keeping, driver) = (PlannedJob::new(&self.whole, None), self.batch.keeping.clone(), self.driver);
        let (start, mut parts_s, mut is_complete, mut given_up) = (Instant::now(), 0.0, false, None);
        let (may_outrun, mut turns) = (search::may_outrun_parts(&planned.group.request), Ok(()));
        let run = planned.job().run(Place::Worker(&planned.group.source, driver), &keeping, &mut |event| {
            let Event::Progress { share, outruns_parts } = event else {
                // A back end that cannot say no has no parts, and is left to finish.
                if let Event::Trying { backend, .. } = &event {
                    is_complete = backend::is_complete(backend);
                }
                let is_our_pause = parts_s > 0.0 && matches!(event, Event::Note(Note::Suspended));
                return if is_our_pause { Continue(()) } else { observer(event) };
            };
            self.watch.set_share(share.unwrap_or(0.0).max(self.share_done));
            let (turn, whole_s) = (Instant::now(), start.elapsed().as_secs_f64() - parts_s);
            let has_parts =
                is_complete && self.split.is_some() && given_up.is_none() && turns.is_ok() && !self.is_over();
            let is_slow = self.pace.is_too_slow(Part::WHOLE, whole_s, share) || parts_s > 0.0;
            let parts_due_s = match outruns_parts {
                true => SHARE_WHEN_OUTRUN * (whole_s - HEAD_START_S),
                false => SHARE_WHEN_LEVEL * whole_s * f64::from(is_slow),
            };
            if has_parts && !may_outrun && is_slow {
                given_up = Some((whole_s, share));
            } else if has_parts && parts_s < parts_due_s {
                turns = self.take_turn(parts_due_s - parts_s, (whole_s, share), observer);
                parts_s += turn.elapsed().as_secs_f64();
            }
            if given_up.is_some() || turns.is_err() || self.is_over() { Break(()) } else { Continue(()) }
        })?;
        match given_up {
            _ if run.row.reason != Reason::Interrupted => self.take(&planned, run),
            Some((whole_s, share)) if !self.pace.is_splitting() => self.pace.expect(Part::WHOLE, whole_s, share),
            None if !self.is_over() => self.setback = Some(run),
            _ => {}
        }
        turns
    }

    fn go_on(&mut self, observer: &mut Observer) -> Result<()> {
        let mut whole_after_s = match self.answers.is_empty() {
            true => 0.0,
            false if search::may_outrun_parts(&self.whole.request) => HEAD_START_S,
            false => f64::INFINITY,
        };
        while !self.is_over() {
            if self.split.is_none() || self.start.elapsed().as_secs_f64() >= whole_after_s {
                whole_after_s = f64::INFINITY;
                self.run_whole(observer)?;
            } else {
                self.count_subproblems()?;
                self.run_part(if whole_after_s.is_finite() { HEAD_START_S } else { f64::INFINITY }, 0, observer)?;
            }
        }
        Ok(())
    }

    /// One row for the whole search, with the method of the last run that answered.
    fn summary(&self) -> Result<Row> {
        let pending = PlannedJob::new(&self.whole, None).row();
        let whole = self.answers.iter().rfind(|row| row.part().is_none());
        let rows: Vec<&Row> = whole.map_or_else(|| self.answers.iter().collect(), |row| vec![row]);
        let last = rows.last().copied().or(self.setback.as_ref().map(|run| &run.row));
        let mut row = last.unwrap_or(&pending).clone();
        (row.request.share.part, row.request.outline) = (None, pending.request.outline);
        let sum = |seconds: fn(&Row) -> Option<f64>| rows.iter().filter_map(|row| seconds(row)).reduce(|a, b| a + b);
        row.cost.wall_s = Some(self.start.elapsed().as_secs_f64());
        (row.cost.encode_s, row.cost.solve_s) = (sum(|row| row.cost.encode_s), sum(|row| row.cost.solve_s));
        row.cost.check_s = sum(|row| row.cost.check_s);
        row.cost.nodes = rows.iter().filter_map(|row| row.cost.nodes).reduce(u64::saturating_add);
        row.solution = rows.iter().map(|row| row.solution.clone()).find(|name| !name.is_empty()).unwrap_or_default();
        if self.is_answered() {
            let answer = totals::answer(&self.whole.request.question, &rows)?;
            (row.status, row.evidence) = (answer.status, answer.grounds.map(|grounds| grounds.evidence));
            row.count = answer.count.filter(|_| row.request.mode == Mode::Count);
            row.set_figures(&answer.figures);
        } else {
            (row.status, row.evidence, row.count, row.details) = (Status::Unknown, None, None, String::new());
            row.reason = match self.setback.as_ref().map_or(Reason::Interrupted, |run| run.row.reason) {
                Reason::Interrupted if self.is_late() => Reason::Timeout,
                reason => reason,
            };
        }
        Ok(row)
    }
}

/// Runs what `ledger` lacks of the search. The run that it returns stands for all the jobs.
pub(super) fn run(
    ledger: &Path,
    source: Source,
    (request, options): (Request, &Options),
    (driver, watch): (&Driver, &Watch),
    observer: &mut Observer,
) -> Result<Run> {
    let (start, timeout_s, name) = (Instant::now(), request.limits.timeout_s, planned::name_of(&source.file_name())?);
    let instance = PinnedInstance::new(driver, source, &name, None, request.limits)?;
    let version = provenance::program_digest(request.method.solver.as_deref())?;
    let untimed = Request { limits: Limits { timeout_s: None, ..request.limits }, ..request };
    let whole = instance.group(untimed.clone(), None, &version)?;
    let mut batch = Batch::open(&Options { out: Some(ledger.to_owned()), ..Options::default() })?;
    let policy = Policy::of(options).on_any_threads();
    let split_on = |backend: String| {
        let request = Request { method: Method { backend, ..untimed.method.clone() }, ..untimed.clone() };
        instance.group(request, Some(Part::WHOLE), &version).ok().filter(|it| !it.request.share.split_id.is_empty())
    };
    let is_begun = |split: &Arc<Group>| {
        let job = PlannedJob::new(split, Some(Part::WHOLE)).row();
        batch.rows.iter().any(|row| row.is_answer() && policy.is_same_search(row, &job))
    };
    // Parts add up only within one partition, so a search that is begun keeps its back end. A new one takes the faster.
    let split = match split_on(untimed.method.backend.clone()) {
        Some(usual) if !is_begun(&usual) => backend::faster_whole(&whole.request).and_then(split_on).or(Some(usual)),
        usual => usual,
    };
    batch.require_same_reading(&[PlannedJob::new(&whole, None)])?;
    batch.keeping = Keeping { is_wanted: true, ..batch.keeping };

    let mut notes = Vec::new();
    let mut observer = |event| {
        if let Event::Note(note) = &event {
            if notes.contains(note) {
                return Continue(());
            }
            notes.push(note.clone());
        }
        observer(event)
    };
    let opening =
        instance.notes().iter().chain(&batch.notes).cloned().chain(split.is_none().then_some(Note::Unsplittable));
    let _: ControlFlow<()> = opening.collect::<Vec<_>>().into_iter().try_for_each(|note| observer(Event::Note(note)));
    let (pace, answers) = (Pace::new(Vec::new(), None), Vec::new());
    let (solution, setback, unsaved) = (None, None, None);
    let mut search = Checkpoints {
        driver,
        watch,
        start,
        timeout_s,
        whole,
        split,
        batch,
        pace,
        knows_subproblems: false,
        answers,
        share_done: 0.0,
        solution,
        setback,
        unsaved,
    };
    search.resume(policy);
    let is_replayed = search.is_answered();
    search.go_on(&mut observer)?;
    let unsaved = search.unsaved.take().or_else(|| search.batch.close().err());

    let (row, ledger) = (search.summary()?, ledger.to_owned());
    // Any row of the ledger about this question can put the answer in doubt.
    let about_it = search.batch.rows.iter().filter(|other| other.question() == row.question());
    let failure = search.setback.take().and_then(|run| run.failure).or_else(|| job::judge(about_it).err());
    let _ = match row.reason {
        _ if is_replayed => observer(Event::Note(Note::Replayed { ledger })),
        Reason::Done => Continue(()),
        _ if failure.is_some() || unsaved.is_some() => Continue(()),
        _ => observer(Event::Note(Note::PartlySaved { permille: (1000.0 * search.share_done) as u32, ledger })),
    };
    Ok(Run { row, solution: search.solution, notes, failure, unsaved })
}
