//! What the rows of ledgers say about an optimum.

use std::cmp::Reverse;
use std::fmt;

use itertools::Itertools;

use super::totals::Answer;
use super::{Row, total_cpu_s};
use crate::base::error::{Error, Result};
use crate::known;
use crate::problem::{Goal, Puzzle};
use crate::question::{Direction, Evidence, Grounds, Question, Status};

/// The best of all runs on one question, in one direction.
#[derive(Clone, Debug)]
pub(crate) struct Optimum {
    pub question: Question,
    pub direction: Direction,
    pub best: Option<u64>,
    /// The file of the best board, relative to its ledger.
    pub board: String,
    pub bound: Option<u64>,
    /// There is no solution at all.
    pub is_impossible: bool,
    /// What the bound, or that, rests on.
    pub grounds: Option<Grounds>,
    pub cpu_s: f64,
}

/// Such as `21 queens`, `armies of 9 queens`, or for a file `cost 70`.
pub(crate) fn describe_value(puzzle: Option<&Puzzle>, value: u64) -> String {
    match puzzle {
        Some(puzzle) if puzzle.goal == Goal::Peaceable => format!("armies of {}", puzzle.rules.pieces(value)),
        Some(puzzle) => puzzle.rules.pieces(value),
        None => format!("cost {value}"),
    }
}

impl fmt::Display for Optimum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.question, self.describe())?;
        self.grounds.map_or(Ok(()), |grounds| write!(f, " ({grounds})"))
    }
}

impl Optimum {
    pub(crate) fn is_optimal(&self) -> bool {
        self.best.is_some() && self.best == self.bound
    }

    /// Such as `21 queens, optimal`, or `172 queens, and at most 190`.
    pub(crate) fn describe(&self) -> String {
        let found = self.best.map_or("no board".into(), |best| describe_value(self.question.puzzle(), best));
        match (self.bound, self.direction) {
            _ if self.is_impossible => Status::Unsat.to_string(),
            _ if self.is_optimal() => format!("{found}, optimal"),
            (Some(bound), Direction::Most) => format!("{found}, and at most {bound}"),
            (Some(bound), Direction::Least) => format!("{found}, and at least {bound}"),
            (None, _) => found,
        }
    }

    /// Fails if a published board is better than the bound.
    pub(crate) fn check_against_known(&self) -> Result<()> {
        match known::optimum(&self.question, self.direction) {
            Some((source, known))
                if self.is_impossible || self.bound.is_some_and(|it| self.direction.is_better(known, it)) =>
            {
                let side = if self.direction == Direction::Most { "most" } else { "least" };
                let found = self.bound.map_or("no board".into(), |bound| format!("at {side} {bound} queens"));
                Err(Error::failed(format!("{}: the runs give {found}, but {source} has {known}", self.question)))
            }
            _ => Ok(()),
        }
    }
}

/// The bound that a "no" for K queens gives, if a better board would make one of K. That fails where queens are given
/// or come in orbits, and for an independent dominating set, to which none can be added.
fn bound_from(answer: &Answer, asked: &Puzzle) -> Option<(u64, Grounds)> {
    let (pieces, open_cells) =
        (u64::from(asked.pieces()), asked.definition().cell_count(asked.n) - asked.blocked.len() as f64);
    let bound = match asked.goal {
        _ if answer.status != Status::Unsat || !asked.invariant.is_empty() => None,
        Goal::Independent | Goal::Peaceable => (pieces > asked.given.len() as u64).then(|| pieces - 1),
        Goal::Dominating => (pieces as f64 <= open_cells).then_some(pieces + 1),
        Goal::IndependentDominating => None,
    };
    bound.zip(answer.grounds)
}

/// The `rows` all search for the same optimum.
pub(crate) fn optimum(rows: &[&Row], answers: &[Answer]) -> Result<Optimum> {
    let (question, direction) = (rows[0].question(), rows[0].request.direction());
    let is_same_board = |asked: &&Puzzle| {
        !asked.wants_best() && question.puzzle() == Some(&Puzzle { queens: None, ..(*asked).clone() })
    };
    let related = answers.iter().filter_map(|it| Some((it, it.question.puzzle().filter(is_same_board)?))).collect_vec();
    // Before format 5, only a bound that met its board had its evidence beside it.
    let searched = Grounds { evidence: Evidence::Exhaustive, trusts_encoder: false };
    let of_rows = rows.iter().filter_map(|row| Some((row.bound?, row.grounds().unwrap_or(searched))));
    let of_answers = related.iter().filter_map(|(answer, asked)| bound_from(answer, asked));
    let surest_nearest =
        |&(bound, grounds): &(u64, Grounds)| (direction.merit(bound), Reverse(grounds.strength()), grounds.evidence);
    let (bound, grounds) = of_rows.chain(of_answers).min_by_key(surest_nearest).unzip();
    let refutation = rows.iter().filter(|row| row.status == Status::Unsat).filter_map(|row| row.grounds());
    let refutation = refutation.max_by_key(|grounds| grounds.strength());

    let merit = |row: &Row| row.best.map(|best| direction.merit(best));
    let leader = rows.iter().max_by_key(|row| (merit(row), !row.solution.is_empty(), &row.solution));
    let solved = related.iter().filter(|(answer, _)| answer.status == Status::Sat);
    let solved = solved.map(|(answer, asked)| (u64::from(asked.pieces()), answer.backend.clone()));
    let found = leader.and_then(|row| Some((row.best?, row.label()))).into_iter().chain(solved);
    if let Some((best, source)) = found.max_by_key(|&(best, _)| direction.merit(best))
        && (refutation.is_some() || bound.is_some_and(|bound| direction.is_better(best, bound)))
    {
        let allowed = bound.filter(|_| refutation.is_none()).map_or("none".into(), |bound| bound.to_string());
        let found = describe_value(question.puzzle(), best);
        return Err(Error::failed(format!(
            "conflicting answers for {question}: {source} has {found}, but another run allows {allowed}"
        )));
    }
    let (best, board) = leader.map(|row| (row.best, row.solution.clone())).unwrap_or_default();
    Ok(Optimum {
        question: question.clone(),
        direction,
        best,
        board,
        bound: bound.filter(|_| refutation.is_none()),
        is_impossible: refutation.is_some(),
        grounds: refutation.or(grounds),
        cpu_s: total_cpu_s(rows.iter().copied()),
    })
}

/// One for each optimum that a row has searched for. The `answers` of other runs may bring its bound nearer.
pub(crate) fn optima<'a>(rows: impl IntoIterator<Item = &'a Row>, answers: &[Answer]) -> Result<Vec<Optimum>> {
    let rows = rows.into_iter().filter(|row| row.request.mode.optimises());
    let groups = rows.into_group_map_by(|row| (row.question(), row.request.direction()));
    groups.into_iter().sorted_by_key(|&(key, _)| key).map(|(_, rows)| optimum(&rows, answers)).collect()
}
