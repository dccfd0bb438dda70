//! Sets the conjecture against what searches find, one n after another.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::conjecture::{self, Verdict, prediction, verdict};
use crate::base::error::{Error, Result};
use crate::job::worker::Driver;
use crate::ledger::totals::{self, Answer};
use crate::ledger::{Reason, Row};
use crate::problem::{Problem, Puzzle};
use crate::question::{Evidence, Grounds, InstanceId, Mode, Part, Question, Status, describe_figures};
use crate::search::Event;
use crate::sweep::batch::{Batch, Follow};
use crate::sweep::plan::{self, Options};
use crate::sweep::planned::PlannedJob;

/// Checks the built-in counterexample, and gives its order. It says nothing about the torus, where there is none to give.
pub(crate) fn refuting_order(problem: Problem) -> Result<Option<u64>> {
    (problem == Problem::Latin3d).then(super::counterexample::checked_order).transpose()
}

/// What is known about one n.
#[derive(Serialize)]
pub(crate) struct Finding {
    pub n: u32,
    pub predicted: Status,
    pub status: Status,
    pub backend_used: String,
    pub evidence: Option<Evidence>,
    pub encoding_checked: Option<bool>,
    pub verdict: Verdict,
    /// Why there is no answer, or the search's own figures.
    pub note: String,
    /// Whether the note is no more than those figures.
    #[serde(skip)]
    pub is_note_figures: bool,
    /// How the answer contradicts what is known, if it does.
    #[serde(skip)]
    pub fault: Option<Error>,
}

impl Finding {
    /// `last` is the latest of the rows behind `answer`.
    fn of(n: u32, answer: Answer, last: &Row) -> Self {
        let (status, fault) = (answer.status, answer.check_against_known().err());
        let (evidence, trusts_encoder) =
            (answer.grounds.map(|it| it.evidence), answer.grounds.is_some_and(|it| it.trusts_encoder));
        let note = match answer.unfinished.first() {
            _ if trusts_encoder => Grounds::CAVEAT.into(),
            _ if status != Status::Unknown => describe_figures(&answer.figures),
            Some(partition) => format!("{} done", partition.percent()),
            None if last.reason == Reason::Done => "this back end gave no answer".into(),
            None => last.reason.to_string(),
        };
        let is_note_figures = status != Status::Unknown && !trusts_encoder;
        let backend_used = if answer.backend.is_empty() { last.backend_used.clone() } else { answer.backend };
        Self {
            n,
            predicted: prediction(n),
            status,
            backend_used,
            evidence,
            encoding_checked: answer.grounds.and_then(Grounds::is_encoding_checked),
            verdict: verdict(n, status),
            note,
            is_note_figures,
            fault,
        }
    }
}

pub(crate) struct Probe {
    problem: Problem,
    options: Options,
    pub batch: Batch,
}

impl Probe {
    pub(crate) fn new(problem: Problem, options: Options) -> Result<Self> {
        let mut request = options.request(Mode::Solve)?;
        request.share.part = options.split.map(|_| Part::WHOLE);
        request.check()?;
        let batch = Batch::open(&options)?;
        Ok(Self { problem, options: Options { problems: vec![problem.to_string()], ..options }, batch })
    }

    pub(crate) fn jobs(&mut self, driver: &Driver, n: u32) -> Result<Vec<PlannedJob>> {
        plan::jobs(driver, &[Options { n: vec![n.into()], ..self.options.clone() }], &mut self.batch.notes)
    }

    /// Runs what the ledger lacks of the `jobs` for `n`. `None` if the driver was stopped before they began.
    pub(crate) fn examine(
        &mut self,
        driver: &Driver,
        n: u32,
        jobs: &[PlannedJob],
        follow: &Follow,
    ) -> Result<Option<Finding>> {
        let (puzzle, first_new, kept) =
            (Puzzle::new(self.problem.into(), n)?, self.batch.rows.len(), Mutex::new(Ok(())));
        self.batch.keeping.is_wanted = self.batch.keeping.folder.is_none() && prediction(n) == Status::Unsat;
        self.batch.run(driver, jobs, &|job, event| match event {
            Event::Found(cube) => match conjecture::keep(&puzzle, &cube, Path::new("")) {
                Ok(note) => note.into_iter().for_each(|note| follow(job, Event::Note(note))),
                Err(error) => {
                    *kept.lock().unwrap_or_else(PoisonError::into_inner) = Err(error);
                    follow(job, Event::Found(cube));
                }
            },
            event => follow(job, event),
        })?;
        kept.into_inner().unwrap_or_else(PoisonError::into_inner)?;
        if let Some(row) = self.batch.rows[first_new..].iter().find(|row| row.reason == Reason::Unsupported) {
            return Err(Error::unsupported(&row.message));
        }

        let question = Question { instance: InstanceId::Puzzle(puzzle), ..Question::default() };
        let mut rows: Vec<&Row> = self.batch.rows.iter().filter(|row| *row.question() == question).collect();
        // This fails if the rows contradict each other, even those that are left out below.
        totals::answer(&question, &rows)?;
        // A certified probe must not lean on an unchecked row from an earlier one.
        rows.retain(|row| row.request.method.certify || self.options.certify != Some(true));
        let Some(last) = rows.last() else { return Ok(None) };
        Ok(Some(Finding::of(n, totals::answer(&question, &rows)?, last)))
    }
}
