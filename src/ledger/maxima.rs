//! What the rows of ledgers say about the most queens that fit.

use std::cmp::Reverse;
use std::fmt;

use itertools::Itertools;

use super::Row;
use super::totals::Answer;
use crate::base::error::{Error, Result};
use crate::known;
use crate::problem::{Puzzle, Rules};
use crate::question::{Evidence, Grounds, Mode, Question, Status};

/// The best of all runs on one question.
#[derive(Clone, Debug)]
pub(crate) struct Maximum {
    pub question: Question,
    pub best: Option<u32>,
    /// The file of the best board, relative to its ledger.
    pub board: String,
    pub bound: Option<u32>,
    /// What the bound rests on.
    pub grounds: Option<Grounds>,
    pub cpu_s: f64,
}

/// Such as `21 queens, optimal`, or `172 queens, and at most 190`.
pub(crate) fn describe(rules: &Rules, best: Option<u32>, bound: Option<u32>) -> String {
    let found = best.map_or("no board".into(), |best| rules.pieces(best));
    match bound {
        Some(_) if best == bound => format!("{found}, optimal"),
        Some(bound) => format!("{found}, and at most {bound}"),
        None => found,
    }
}

impl fmt::Display for Maximum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = self.question.puzzle().map(|puzzle| describe(&puzzle.rules, self.best, self.bound));
        write!(f, "{}: {}", self.question, found.unwrap_or_default())?;
        self.grounds.map_or(Ok(()), |grounds| write!(f, " ({grounds})"))
    }
}

impl Maximum {
    pub(crate) fn is_optimal(&self) -> bool {
        self.best.is_some() && self.best == self.bound
    }

    /// Fails if a published board has more queens than the bound.
    pub(crate) fn check_against_known(&self) -> Result<()> {
        let question = &self.question;
        match known::most_queens(question).zip(self.bound) {
            Some(((source, known), bound)) if bound < known => Err(Error::failed(format!(
                "{question}: the runs give at most {bound} queens, but {source} has {known}"
            ))),
            _ => Ok(()),
        }
    }
}

/// The bound that an answer for K queens gives. A larger board would hold one of K, unless its queens are given or come
/// in orbits.
fn bound_from(answer: &Answer, asked: &Puzzle) -> Option<(u32, Grounds)> {
    let can_shrink = asked.invariant.is_empty() && asked.pieces() as usize > asked.given.len();
    (answer.status == Status::Unsat && can_shrink).then(|| asked.pieces() - 1).zip(answer.grounds)
}

fn maximum(question: &Question, rows: &[&Row], answers: &[Answer]) -> Result<Maximum> {
    let is_same_board = |asked: &&Puzzle| question.puzzle() == Some(&Puzzle { queens: None, ..(*asked).clone() });
    let related = answers.iter().filter_map(|it| Some((it, it.question.puzzle().filter(is_same_board)?))).collect_vec();
    // Before format 5, only a bound that met its board had its evidence beside it.
    let searched = Grounds { evidence: Evidence::Exhaustive, trusts_encoder: false };
    let of_rows = rows.iter().filter_map(|row| Some((row.bound?, row.grounds().unwrap_or(searched))));
    let of_answers = related.iter().filter_map(|(answer, asked)| bound_from(answer, asked));
    let surest_least = |&(bound, grounds): &(u32, Grounds)| (bound, Reverse(grounds.strength()), grounds.evidence);
    let (bound, grounds) = of_rows.chain(of_answers).min_by_key(surest_least).unzip();

    let fullest = rows.iter().max_by_key(|row| (row.best, !row.solution.is_empty(), &row.solution));
    let solved = related.iter().filter(|(answer, _)| answer.status == Status::Sat);
    let solved = solved.map(|(answer, asked)| (asked.pieces(), answer.backend.clone()));
    let most = fullest.and_then(|row| Some((row.best?, row.label()))).into_iter().chain(solved).max();
    if let Some(((best, source), bound)) = most.zip(bound).filter(|((best, _), bound)| best > bound) {
        return Err(Error::failed(format!(
            "conflicting answers for {question}: {source} has {best} queens, but another run allows {bound}"
        )));
    }
    let (best, board) = fullest.map(|row| (row.best, row.solution.clone())).unwrap_or_default();
    let cpu_s = rows.iter().filter_map(|row| row.cost.cpu_s).fold(0.0, |sum, seconds| sum + seconds);
    Ok(Maximum { question: question.clone(), best, board, bound, grounds, cpu_s })
}

/// One for each question that a row has maximized. The `answers` of other runs may lower its bound.
pub(crate) fn maxima<'a>(rows: impl IntoIterator<Item = &'a Row>, answers: &[Answer]) -> Result<Vec<Maximum>> {
    let rows = rows.into_iter().filter(|row| row.request.mode == Mode::Maximize);
    let groups = rows.into_group_map_by(|row| row.question()).into_iter().sorted_by_key(|&(question, _)| question);
    groups.map(|(question, rows)| maximum(question, &rows, answers)).collect()
}
