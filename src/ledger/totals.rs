//! What the rows of ledgers add up to. Totals are derived here, and never stored.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use itertools::Itertools;
use num_bigint::BigUint;

use super::claim::{Claim, require_agreement};
use super::estimates::{Pool, pools};
use super::optima::{Optimum, optima};
use super::tiling::Tiling;
use super::{Row, total_cpu_s};
use crate::base::error::Result;
use crate::known;
use crate::question::{Grounds, InstanceId, Mode, Part, Question, Status, UserFile};

/// All that some rows add up to.
pub(crate) struct Totals {
    pub answers: Vec<Answer>,
    pub optima: Vec<Optimum>,
    pub estimates: Vec<Pool>,
}

impl Totals {
    /// Fails if the rows cannot all be true.
    pub(crate) fn of<'a>(rows: impl IntoIterator<Item = &'a Row> + Clone) -> Result<Self> {
        let answers: Vec<_> =
            by_question(rows.clone()).iter().map(|(question, rows)| answer(question, rows)).try_collect()?;
        Ok(Self { optima: optima(rows.clone(), &answers)?, estimates: pools(rows, &answers)?, answers })
    }

    /// Fails if one of them contradicts a published term, a published board or a theorem.
    pub(crate) fn check_against_known(&self) -> Result<()> {
        self.answers.iter().try_for_each(Answer::check_against_known)?;
        self.estimates.iter().try_for_each(Pool::check_against_known)?;
        self.optima.iter().try_for_each(Optimum::check_against_known)
    }
}

/// A split search that has not yet given its answer.
#[derive(Clone, Debug)]
pub(crate) struct Unfinished {
    pub split_id: String,
    /// The share of its parts that are done, from 0 to 1.
    pub share: f64,
    /// The CPU seconds of those parts.
    pub cpu_s: f64,
    /// The first of the parts that it lacks.
    pub missing: Vec<Part>,
}

/// All that the rows say about one question.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub question: Question,
    pub status: Status,
    /// Only from a search that is complete. An unsat instance has 0.
    pub count: Option<BigUint>,
    /// The evidence for the count, or for the status if there is no count.
    pub grounds: Option<Grounds>,
    /// The back end that gave that evidence.
    pub backend: String,
    /// The figures of that search, such as `anchors`, added up over its parts.
    pub figures: Vec<(String, u128)>,
    /// The CPU seconds of that search.
    pub cpu_s: f64,
    pub unfinished: Vec<Unfinished>,
}

/// How the counted parts among `rows`, which share a question and a partition, fit together.
pub(crate) fn tiling(rows: &[&Row]) -> Tiling {
    let coarsest = rows.iter().filter_map(|row| row.part()).map(|part| part.of).min().unwrap_or(1);
    Tiling::of(rows.iter().filter(|row| row.is_counted()).filter_map(|row| row.part()), coarsest)
}

/// The best row for each finished part, once every part agrees with its repeats and with its own pieces.
fn finished_parts<'a>(question: &Question, rows: &[&'a Row], tiling: &Tiling) -> Result<BTreeMap<Part, &'a Row>> {
    let answers = rows.iter().filter(|row| row.is_answer()).filter_map(|&row| Some((row.part()?, row))).collect_vec();
    let distinct: BTreeMap<Part, &Row> = answers.iter().copied().collect();
    // Most searches have neither repeats nor pieces.
    if distinct.len() == answers.len() && distinct.keys().map(|part| part.of).all_equal() {
        return Ok(distinct);
    }
    let mut claims: BTreeMap<Part, Vec<Claim>> = BTreeMap::new();
    for (part, row) in answers {
        claims.entry(part).or_default().push(Claim::of(vec![row], true));
    }
    let best = |claims: &[Claim<'a>]| Claim::best(claims.iter()).map(|claim| claim.rows[0]);
    let best: BTreeMap<Part, &Row> = claims.iter().filter_map(|(&part, claims)| Some((part, best(claims)?))).collect();
    let levels: BTreeSet<u64> = best.keys().map(|part| part.of).collect();
    for [&coarse, &fine] in levels.iter().array_combinations().filter(|&[&coarse, &fine]| fine.is_multiple_of(coarse)) {
        let pieces = best.iter().filter(|(part, _)| part.of == fine).map(|(part, &row)| (part.within(coarse), row));
        for (parent, pieces) in pieces.into_group_map() {
            let covers = pieces.len() as u64 == fine / coarse;
            claims.entry(parent).and_modify(|claims| claims.push(Claim::of(pieces, covers)));
        }
    }
    for (&part, claims) in &mut claims {
        // The pieces may be of several sizes too.
        claims.extend(
            tiling.pieces(part).map(|pieces| Claim::of(pieces.iter().map(|piece| best[piece]).collect(), true)),
        );
        require_agreement(claims, || format!("part {part} of {question}"))?;
    }
    Ok(best)
}

/// The answer of `rows`, which must all be about `question`. Rows that cannot all be true are an error that names them.
pub(crate) fn answer(question: &Question, rows: &[&Row]) -> Result<Answer> {
    let (whole, split): (Vec<&Row>, Vec<&Row>) = rows.iter().partition(|row| row.part().is_none());
    let mut claims =
        whole.into_iter().filter(|row| row.is_answer()).map(|row| Claim::of(vec![row], true)).collect_vec();
    let mut unfinished = Vec::new();
    let mut partitions: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    for row in split.into_iter().filter(|row| !row.request.share.split_id.is_empty()) {
        partitions.entry(&row.request.share.split_id).or_default().push(row);
    }
    for (split_id, rows) in partitions {
        let tiling = tiling(&rows);
        let finished = finished_parts(question, &rows, &tiling)?;
        claims
            .extend(finished.values().filter(|row| row.status == Status::Sat).map(|&row| Claim::of(vec![row], false)));
        claims.push(Claim::of(tiling.parts().iter().map(|part| finished[part]).collect(), tiling.is_whole()));
        if !tiling.is_whole() {
            let wants_count = rows.iter().any(|row| row.request.mode == Mode::Count);
            let cpu_s = total_cpu_s(tiling.parts().iter().map(|part| finished[part]));
            let (split_id, share, missing) = (split_id.into(), tiling.share(), tiling.missing());
            unfinished.push((wants_count, Unfinished { split_id, share, cpu_s, missing }));
        }
    }
    require_agreement(&claims, || question.to_string())?;

    let best = Claim::best(claims.iter().filter(|claim| claim.status() != Status::Unknown));
    let count = claims.iter().find_map(Claim::count).cloned();
    unfinished.retain(|&(wants_count, _)| count.is_none() && (wants_count || best.is_none()));
    let best_rows = best.map_or(&[][..], |claim| &claim.rows);
    Ok(Answer {
        question: question.clone(),
        status: best.map_or(Status::Unknown, Claim::status),
        count,
        grounds: best.and_then(Claim::grounds),
        backend: best_rows.iter().map(|row| &row.backend_used).unique().join("+"),
        figures: best.iter().flat_map(|claim| claim.figures()).map(|(name, sum)| (name.into(), sum)).collect(),
        cpu_s: total_cpu_s(best_rows.iter().copied()),
        unfinished: unfinished.into_iter().map(|(_, partition)| partition).collect(),
    })
}

/// The rows of each question, in the order that answers are printed. Some are left to `optima` and `pools`.
///
/// The n of a file is only a label. A row without one joins those of the same name and content, if they agree on it.
pub(crate) fn by_question<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<(&'a Question, Vec<&'a Row>)> {
    let mut groups: HashMap<&Question, Vec<&Row>> = HashMap::default();
    let rows = rows.into_iter().filter(|row| row.request.mode.answers());
    rows.for_each(|row| groups.entry(row.question()).or_default().push(row));
    let without_n = |&question: &&'a Question| match &question.instance {
        InstanceId::File(file @ UserFile { n: Some(_), .. }) => Some((
            Question { instance: InstanceId::File(UserFile { n: None, ..file.clone() }), ..question.clone() },
            question,
        )),
        _ => None,
    };
    for (unlabelled, labelled) in groups.keys().filter_map(without_n).into_group_map() {
        if let [question] = labelled[..] {
            let rows = groups.remove(&unlabelled).unwrap_or_default();
            groups.entry(question).or_default().extend(rows);
        }
    }
    let order = |&(question, _): &(&'a Question, _)| {
        (
            question.name(),
            // The files of one name go by their n, as a problem's sizes do.
            question.puzzle().and_then(|_| question.mark()),
            // Most have none, and empty strings are slow to compare.
            question.puzzle().map(|puzzle| Some(puzzle.conditions()).filter(|it| !it.is_empty())),
            question.orbits,
            question.n(),
            question,
        )
    };
    groups.into_iter().sorted_by_cached_key(order).collect()
}

impl Answer {
    pub(crate) fn is_finished(&self) -> bool {
        self.status != Status::Unknown && self.unfinished.is_empty()
    }

    pub(crate) fn check_against_known(&self) -> Result<()> {
        known::check(&self.question, self.status, self.count.as_ref().map(ToString::to_string).as_deref())
    }
}

impl Unfinished {
    /// The share as a percentage, rounded down so that it never reads 100.
    pub(crate) fn percent(&self) -> String {
        format!("{:.1}%", ((self.share * 1000.0 + 1e-9).floor() / 10.0).min(99.9))
    }
}
