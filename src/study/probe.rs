//! The conjecture that n² queens fit in a cube only when gcd(n, 210) = 1, set against what searches find.
//!
//! It is false for the ordinary cube, but only at an order that no search can reach.

use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::base::names::named_enum;
use crate::ledger::totals::{self, Answer, UNCHECKED_ENCODING};
use crate::ledger::{Reason, Row};
use crate::problem::{Problem, Puzzle, has_klarner_cube};
use crate::question::{Evidence, InstanceId, Mode, Part, Question, Status, describe_figures};
use crate::run::batch::{Batch, Progress};
use crate::run::driver::Driver;
use crate::run::plan::{self, Options};

named_enum! {
    /// What one n means for the conjecture.
    pub(crate) enum Verdict as "verdict" {
        Agrees = "agrees",
        Open = "open",
        /// A verified cube where the conjecture allows none.
        Counterexample = "counterexample",
        /// No cube where Klarner's construction gives one, so the search is wrong.
        Contradiction = "contradiction",
    }
}

/// What the conjecture says. It is only ever printed and compared; it never decides a search.
pub(crate) fn prediction(n: u32) -> Status {
    if has_klarner_cube(n) { Status::Sat } else { Status::Unsat }
}

pub(crate) fn verdict(n: u32, found: Status) -> Verdict {
    match found {
        Status::Unknown => Verdict::Open,
        _ if found == prediction(n) => Verdict::Agrees,
        Status::Sat => Verdict::Counterexample,
        Status::Unsat => Verdict::Contradiction,
    }
}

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
        let (status, evidence, fault) = (answer.status, answer.evidence, answer.check_against_known().err());
        let note = match answer.unfinished.first() {
            _ if answer.trusts_encoder => UNCHECKED_ENCODING.into(),
            _ if status != Status::Unknown => describe_figures(&answer.figures),
            Some(partition) => format!("{} done", partition.percent()),
            None if last.reason == Reason::Done => "this back end gave no answer".into(),
            None => last.reason.to_string(),
        };
        let is_note_figures = status != Status::Unknown && !answer.trusts_encoder;
        let backend_used = if answer.backend.is_empty() { last.backend_used.clone() } else { answer.backend };
        Self {
            n,
            predicted: prediction(n),
            status,
            backend_used,
            evidence,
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
    batch: Batch,
}

impl Probe {
    pub(crate) fn new(problem: Problem, options: Options, notes: &mut Vec<String>) -> Result<Self> {
        let mut request = options.request(Mode::Solve)?;
        request.share.part = options.split.map(|_| Part::WHOLE);
        request.check()?;
        let batch = Batch::open(&options, notes)?;
        Ok(Self { problem, options: Options { problems: vec![problem.to_string()], ..options }, batch })
    }

    /// Whether a run has ended in an error.
    pub(crate) fn has_failed(&self) -> bool {
        self.batch.new_rows().iter().any(|row| row.reason == Reason::Error)
    }

    /// Searches for what the ledger does not yet say about `n`. `None` if the driver was stopped before it began.
    pub(crate) fn examine(
        &mut self,
        driver: &Driver,
        n: u32,
        hear: &(dyn Fn(Progress) + Sync),
    ) -> Result<Option<Finding>> {
        let tell = |note: &str| hear(Progress::Note(note));
        let (mut notes, first_new) = (Vec::new(), self.batch.rows.len());
        let jobs = plan::jobs(driver, &[Options { n: vec![n], ..self.options.clone() }], &mut notes)?;
        notes.iter().for_each(|note| tell(note));
        self.batch.run(driver, &jobs, self.options.jobs.unwrap_or(1), hear)?;
        let is_setback = |row: &&Row| matches!(row.reason, Reason::Unsupported | Reason::Memout);
        match self.batch.rows[first_new..].iter().filter(is_setback).find(|row| !row.message.is_empty()) {
            Some(row) if row.reason == Reason::Unsupported => return Err(Error::unsupported(&row.message)),
            setback => setback.into_iter().for_each(|row| tell(&row.message)),
        }

        let question =
            Question { instance: InstanceId::Puzzle(Puzzle::new(self.problem.into(), n)?), ..Question::default() };
        // A certified probe must not lean on an unchecked row from an earlier one.
        let is_sure_enough = |row: &Row| row.request.method.certify || self.options.certify != Some(true);
        let rows: Vec<&Row> =
            self.batch.rows.iter().filter(|row| *row.question() == question && is_sure_enough(row)).collect();
        let Some(last) = rows.last() else { return Ok(None) };
        Ok(Some(Finding::of(n, totals::answer(&question, &rows)?, last)))
    }
}
