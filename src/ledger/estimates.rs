//! Pools the estimates of a ledger. They stay apart from its answers, and no count or total is made of one.

use std::fmt;

use itertools::Itertools;

use super::totals::Answer;
use super::{Row, total_cpu_s};
use crate::base::error::{Error, Result};
use crate::known;
use crate::question::{Estimate, Mode, Part, Question, Status, Tally};

/// All that the estimating runs say about one question.
#[derive(Clone, Debug)]
pub(crate) struct Pool {
    pub question: Question,
    /// `None` if no run got as far as one.
    pub estimate: Option<Estimate>,
    /// Of the rows that it rests on.
    pub cpu_s: f64,
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.question, describe(self.estimate.as_ref()))
    }
}

const NO_RUNS: &str = "no run ended";

pub(crate) fn describe(estimate: Option<&Estimate>) -> String {
    estimate.map_or_else(|| format!("unknown, since {NO_RUNS}"), Estimate::describe)
}

/// Why there is neither an interval nor an exact count.
pub(crate) fn doubt(estimate: Option<&Estimate>) -> Option<String> {
    estimate.map_or(Some(NO_RUNS.into()), |estimate| Some(estimate.doubt()?.to_string()))
}

impl Pool {
    /// Fails if an exact count, or the finding of a solution, contradicts what is known. An interval may well miss.
    pub(crate) fn check_against_known(&self) -> Result<()> {
        let Some(estimate) = &self.estimate else { return Ok(()) };
        known::check(&self.question, estimate.status(), estimate.exact().map(ToString::to_string).as_deref())
    }
}

/// How far a row has got with its estimate. The further, the higher.
pub(super) fn reach(row: &Row) -> Option<(bool, u64)> {
    Some(row.estimate.as_ref()?.tally().map_or((true, u64::MAX), |tally| (!tally.is_trial, tally.runs)))
}

/// Fails unless all exact counts are the same, and are 0 only if nothing has found a solution.
fn require_agreement(question: &Question, rows: &[&Row], answers: &[Answer]) -> Result<()> {
    let (estimates, answer) =
        (rows.iter().flat_map(|row| &row.estimate), answers.iter().find(|it| it.question == *question));
    let mut counts = estimates.clone().filter_map(Estimate::exact).chain(answer.and_then(|it| it.count.as_ref()));
    let statuses = estimates.map(Estimate::status).chain(answer.map(|answer| answer.status));
    if counts.all_equal() && statuses.filter(|&status| status != Status::Unknown).all_equal() {
        return Ok(());
    }
    let labels = rows.iter().take(3).map(|row| row.label()).join(", ");
    Err(Error::failed(format!("conflicting answers for {question}: the estimates of {labels} contradict another run")))
}

fn pool(question: &Question, rows: &[&Row]) -> Pool {
    // Rows with one seed and part begin with the same runs, so only the longest counts.
    let stream = |row: &Row| (row.request.method.seed, row.part().unwrap_or(Part::WHOLE));
    let text = |row: &Row| row.estimate.as_ref().map(ToString::to_string);
    let ordered = rows.iter().sorted_by_cached_key(|row| (stream(row), std::cmp::Reverse(reach(row)), text(row)));
    let mut rows = ordered.dedup_by(|a, b| stream(a) == stream(b)).collect_vec();
    // An exact count makes runs needless, and runs do that to trials.
    let kind = |row: &Row| reach(row).map(|(counts, runs)| (counts, runs == u64::MAX));
    let best = rows.iter().filter_map(|row| kind(row)).max();
    rows.retain(|row| kind(row) == best);
    let estimates = || rows.iter().flat_map(|row| &row.estimate);
    let pooled = estimates().filter_map(Estimate::tally).reduce(Tally::with).map(Estimate::Runs);
    let cpu_s = total_cpu_s(rows.iter().map(|&&row| row));
    Pool { question: question.clone(), estimate: pooled.or_else(|| estimates().next().cloned()), cpu_s }
}

/// One for each question that a row has set out to estimate. They must not contradict the `answers` of other runs.
pub(crate) fn pools<'a>(rows: impl IntoIterator<Item = &'a Row>, answers: &[Answer]) -> Result<Vec<Pool>> {
    let rows = rows.into_iter().filter(|row| row.request.mode == Mode::Approximate);
    let groups = rows.into_group_map_by(|row| row.question()).into_iter().sorted_by_key(|&(question, _)| question);
    groups.map(|(question, rows)| require_agreement(question, &rows, answers).map(|()| pool(question, &rows))).collect()
}
