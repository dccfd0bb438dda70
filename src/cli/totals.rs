//! What `sweep` and `merge` say that a ledger adds up to.

use itertools::Itertools;
use serde_json::Value;

use super::console::print;
use super::json;
use crate::base::error::Result;
use crate::ledger::Totals;
use crate::ledger::optima::Optimum;
use crate::ledger::totals::Answer;
use crate::question::{Direction, Part, describe_figures};

/// A total's line names this many ranges of missing parts.
const NAMED_RANGES: usize = 24;

fn answer_line(answer: &Answer) -> String {
    let mut line = format!("{}: {}", answer.question, answer.status);
    if let Some(count) = &answer.count {
        line += &format!(", count {count}");
    }
    if let Some(grounds) = answer.grounds {
        line += &format!(" ({}, {grounds})", answer.backend);
    }
    if !answer.figures.is_empty() {
        line += &format!(", {}", describe_figures(&answer.figures));
    }
    for partition in &answer.unfinished {
        let named: f64 = partition.missing.iter().map(|part| 1.0 / part.of as f64).sum();
        let (done, ranges) = (partition.percent(), Part::ranges(partition.missing.iter().copied()));
        let more = if partition.share + named < 1.0 - 1e-9 || ranges.len() > NAMED_RANGES { ", and more" } else { "" };
        let missing = ranges.iter().take(NAMED_RANGES).join(", ");
        line += &format!("; no total: {done} of {} is done, missing {missing}{more}", partition.split_id);
    }
    line
}

/// Prints a line for each question, or adds them to `object` and prints that. Fails if one contradicts what is known.
pub(super) fn print_totals(totals: &Totals, object: Option<Value>) -> Result<()> {
    let (Totals { answers, optima, estimates }, verdict) = (totals, totals.check_against_known());
    let Some(mut object) = object else {
        let lines = answers.iter().map(answer_line).chain(optima.iter().map(Optimum::to_string));
        let mut lines = lines.chain(estimates.iter().map(ToString::to_string));
        return print(|out| lines.try_for_each(|line| Ok(writeln!(out, "{line}")?))).and(verdict);
    };
    object["answers"] = answers.iter().map(json::answer).collect();
    for (key, direction) in [("maxima", Direction::Most), ("minima", Direction::Least)] {
        object[key] = optima.iter().filter(|optimum| optimum.direction == direction).map(json::optimum).collect();
    }
    object["estimates"] = estimates.iter().map(json::pool).collect();
    verdict.and_then(|()| json::print_value(&object))
}
