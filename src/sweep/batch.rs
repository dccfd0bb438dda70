//! Runs the jobs that a ledger lacks, side by side, and records each as it ends.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::plan::Options;
use super::planned::PlannedJob;
use super::resume::{Decision, History, Policy};
use crate::base::error::{Error, Result};
use crate::format::output::slug;
use crate::job::worker::Driver;
use crate::job::{self, Keeping, Place, Run};
use crate::ledger::keys::{JobKey, SearchKey};
use crate::ledger::{self, Appender, Contents, Row, SOLUTIONS, Totals};
use crate::question::{Effect, Note, Switch};
use crate::search::{Event, Observer};

/// Hears the events of every job, from several threads.
pub(crate) type Follow<'a> = dyn Fn(&PlannedJob, Event) + Sync + 'a;

pub(crate) struct Batch {
    ledger: Option<Appender>,
    history: History,
    /// The rows that the ledger had, and then the new ones.
    pub rows: Vec<Row>,
    earlier: usize,
    /// The rows of `--also-done`, which count towards the totals too.
    also_done: Vec<Row>,
    /// What the reader of the ledger had to say.
    pub notes: Vec<Note>,
    pub keeping: Keeping,
    width: usize,
}

fn hold<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where a search for an optimum keeps its best board until it has a row, so that not even SIGKILL loses that.
fn unfinished_board(folder: &Path, row: &Row) -> PathBuf {
    let (name, n) = (slug(row.question().name()), row.question().n().unwrap_or(0));
    let job = SearchKey::of(row).digest();
    folder.join(SOLUTIONS).join(format!("{name}-{n}-unfinished-{job:.8}.txt"))
}

/// What is lost with a row that cannot be written.
fn unrecorded(error: Error, job: &PlannedJob, row: &Row) -> Error {
    let count = row.count.as_ref().map(|count| format!(", count {count}")).unwrap_or_default();
    if row.is_answer() { error.within(format!("{job} gave {}{count}, which is not saved", row.status)) } else { error }
}

impl Batch {
    fn new(ledger: Option<Appender>, Contents { rows, notes, .. }: Contents, options: &Options) -> Result<Self> {
        let also_done = ledger::load(&options.also_done)?.rows;
        let history = History::of(also_done.iter().chain(&rows), Policy::of(options));
        let keeping = Keeping { folder: ledger.as_ref().and_then(Appender::folder), ..Keeping::default() };
        let width = options.jobs.unwrap_or(1);
        Ok(Self { ledger, history, earlier: rows.len(), rows, also_done, notes, keeping, width })
    }

    /// Opens the ledger of `options`, if they name one.
    pub(crate) fn open(options: &Options) -> Result<Self> {
        let (ledger, contents) = options.out.as_deref().map(Appender::open).transpose()?.unzip();
        Self::new(ledger, contents.unwrap_or_default(), options)
    }

    /// Only reads that ledger, to tell what a run would do.
    pub(crate) fn peek(options: &Options) -> Result<Self> {
        Self::new(None, ledger::load(options.out.iter().filter(|path| path.is_file()))?, options)
    }

    pub(crate) fn new_rows(&self) -> &[Row] {
        &self.rows[self.earlier..]
    }

    /// Whether the rows so far leave `job` to be run.
    pub(crate) fn needs(&self, job: &PlannedJob) -> bool {
        self.history.must_run(&job.row())
    }

    /// The rows about the questions of these jobs.
    fn rows_about<'a>(&'a self, jobs: &[PlannedJob]) -> Vec<&'a Row> {
        let groups = jobs.iter().map(|job| &job.group).dedup_by(|a, b| Arc::ptr_eq(a, b));
        let asked: HashSet<_> = groups.map(|group| &group.request.question).collect();
        self.rows.iter().chain(&self.also_done).filter(|row| asked.contains(row.question())).collect()
    }

    /// What the ledgers now say about the questions of these jobs.
    pub(crate) fn totals(&self, jobs: &[PlannedJob]) -> Result<Totals> {
        Totals::of(self.rows_about(jobs))
    }

    /// Refuses rows that another build made of the same bytes, and found another number of options or variables in.
    pub(super) fn require_same_reading(&self, jobs: &[PlannedJob]) -> Result<()> {
        let groups = jobs.iter().map(|job| &job.group).dedup_by(|a, b| Arc::ptr_eq(a, b));
        let groups = groups.filter(|group| group.request.question.puzzle().is_none());
        let sizes: HashMap<_, _> =
            groups.map(|it| (&it.request.question, it.request.outline.size.options as u64)).collect();
        let size = |row: &Row| sizes.get(row.question()).copied().filter(|&size| size > 0);
        let mut rows = self.rows.iter().filter(|_| !sizes.is_empty());
        rows.try_for_each(|row| size(row).map_or(Ok(()), |size| ledger::old_rows::require_size(row, size)))
    }

    pub(super) fn record(&mut self, job: &PlannedJob, row: Row) -> Result<()> {
        self.history.learn(&row);
        self.rows.push(row);
        let recorded = self.ledger.as_mut().map_or(Ok(()), |ledger| ledger.record(&self.rows[self.earlier..]));
        recorded.map_err(|error| unrecorded(error, job, &self.rows[self.rows.len() - 1]))
    }

    pub(super) fn close(&mut self) -> Result<()> {
        // The file may have been replaced since the last row went in.
        self.ledger.as_mut().map_or(Ok(()), |it| it.record(&self.rows[self.earlier..]).and_then(|()| it.sync()))
    }

    /// Runs what is left of `jobs`, until they are done or the driver is told to stop.
    ///
    /// It fails if something could not be saved. The rows are then still in [`Batch::rows`].
    pub(crate) fn run(&mut self, driver: &Driver, jobs: &[PlannedJob], follow: &Follow) -> Result<()> {
        self.require_same_reading(jobs)?;
        // Settled jobs are told first, so that the time left is of the others alone.
        let (settled, mut queue): (Vec<_>, Vec<_>) =
            jobs.iter().partition(|job| matches!(self.history.decide(&job.row()), Decision::Settled));
        settled.into_iter().for_each(|job| follow(job, Event::Settled));
        self.history.order(&mut queue);

        let (width, keeping) = (self.width.min(queue.len()), self.keeping.clone());
        let (queue, batch, idle) = (Mutex::new(queue.into_iter()), Mutex::new(&mut *self), Mutex::new(Vec::new()));
        let work = || -> Result<()> {
            while let Some(job) = { hold(&queue).next().filter(|_| !driver.is_stopping()) } {
                take_turn(job, driver, &keeping, &batch, &mut |event| {
                    match event {
                        Event::Note(note @ Note::IdleSwitch { .. }) => hold(&idle).push((job, note)),
                        event => follow(job, event),
                    }
                    ControlFlow::Continue(())
                })?;
            }
            Ok(())
        };
        let worked = thread::scope(|scope| {
            // What cannot be saved ends the other runs too: their answers would be lost as well.
            let lanes = (0..width).map(|_| scope.spawn(|| work().inspect_err(|_| driver.call_off()))).collect_vec();
            lanes.into_iter().try_for_each(|lane| lane.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        self.tell_idle_switches(idle.into_inner().unwrap_or_else(PoisonError::into_inner), jobs, follow);
        worked.and_then(|()| self.close())
    }

    /// A switch that works anywhere among the jobs was not set in vain.
    fn tell_idle_switches(&self, mut idle: Vec<(&PlannedJob, Note)>, jobs: &[PlannedJob], follow: &Follow) {
        let rows = if idle.is_empty() { Vec::new() } else { self.rows_about(jobs) };
        let works = |&switch: &Switch| rows.iter().any(|row| job::effect(row, switch).is_some_and(Effect::is_followed));
        let working = Switch::ALL.iter().copied().filter(works).collect_vec();
        // One that is always on is no choice of the user's, wherever else it works.
        idle.retain(|(_, note)| !matches!(note, Note::IdleSwitch { switch, is_always_on: false, .. } if working.contains(switch)));
        let once = |(_, note): &(_, Note)| {
            if let Note::IdleSwitch { switch, target, .. } = note { Some((*switch, target.clone())) } else { None }
        };
        idle.into_iter().unique_by(once).for_each(|(job, note)| follow(job, Event::Note(note)));
    }
}

/// Runs `planned` unless the rows so far say otherwise, and records its row.
fn take_turn(
    planned: &PlannedJob,
    driver: &Driver,
    keeping: &Keeping,
    batch: &Mutex<&mut Batch>,
    observer: &mut Observer,
) -> Result<()> {
    let (mut row, mut keeping, mut unsaved) = (planned.row(), keeping.clone(), None);
    let decision = hold(batch).history.decide(&row);
    match decision {
        Decision::Settled => return Ok(_ = observer(Event::Settled)),
        Decision::Skip(why) => {
            (row.message, row.shuffle, row.provenance.started) = (why, job::would_shuffle(&row), job::now())
        }
        Decision::Run | Decision::RunAgain => {
            if let Decision::RunAgain = decision {
                let _ = observer(Event::Note(Note::RunsAgain { backend: row.backend().into() }));
            }
            let folder = keeping.folder.as_deref().filter(|_| row.request.mode.optimises());
            keeping.best_board = folder.map(|folder| unfinished_board(folder, &row));
            let run: Run = planned.job().run(Place::Worker(&planned.group.source, driver), &keeping, observer)?;
            run.solution.into_iter().for_each(|found| _ = observer(Event::Found(found)));
            (row, unsaved) = (run.row, run.unsaved);
        }
    }
    let _ = observer(Event::Ended(Box::new(row.clone())));
    let has_saved_board = !row.solution.is_empty();
    hold(batch).record(planned, row)?;
    let _ = keeping.best_board.filter(|_| has_saved_board).map(std::fs::remove_file);
    unsaved.map_or(Ok(()), Err)
}

/// The jobs that `rows` have neither settled nor tried to a limit, each with how its latest try ended.
pub(crate) fn lacking<'a>(
    rows: &[Row],
    jobs: &'a [PlannedJob],
    options: &Options,
) -> Vec<(&'a PlannedJob, Option<ledger::Reason>)> {
    let history = History::of(rows.iter(), Policy::of(options));
    let endings: HashMap<_, _> =
        rows.iter().filter(|row| !row.is_answer()).map(|row| (JobKey::of(row), row.reason)).collect();
    let lacks = |job: &'a PlannedJob| {
        let row = job.row();
        (history.must_run(&row) && !history.has_met_limit(&row)).then(|| (job, endings.get(&JobKey::of(&row)).copied()))
    };
    jobs.iter().filter_map(lacks).collect()
}
