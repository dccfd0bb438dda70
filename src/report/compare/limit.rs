//! The time limit that a comparison is scored at.

use itertools::Itertools;

use super::{Clock, Scoring};
use crate::base::error::{Error, Result};
use crate::base::number::counted;
use crate::ledger::{Reason, Row};

/// How long the run was allowed, by the clock that is scored.
fn allowance(row: &Row, clock: Clock) -> Option<f64> {
    let used = clock.read(row).filter(|_| row.reason == Reason::Timeout);
    match (clock, used) {
        (Clock::Nodes, _) => None,
        (Clock::Wall | Clock::Solve, _) | (_, None) => row.request.limits.timeout_s.or(used),
        // Timeouts are wall time. On a loaded machine, a run is stopped after less CPU time than that.
        (Clock::Cpu, Some(used)) => {
            Some(((used * 1000.0).floor() / 1000.0).min(row.request.limits.timeout_s.unwrap_or(used)))
        }
    }
}

fn smallest<'a>(rows: impl Iterator<Item = &'a &'a Row>, clock: Clock) -> Option<(f64, &'a Row)> {
    rows.filter_map(|&row| Some((allowance(row, clock)?, row))).min_by(|a, b| a.0.total_cmp(&b.0))
}

/// The limit, and the reason for it.
fn limit(rows: &[&Row], rules: &Scoring) -> Result<(f64, &'static str)> {
    let clock = rules.clock;
    if let Some(asked) = rules.limit_s {
        let stopped = rows.iter().filter(|row| matches!(row.reason, Reason::Timeout | Reason::Skipped));
        return match smallest(stopped, clock).filter(|&(allowed, _)| allowed < asked) {
            None => Ok((asked, "as asked")),
            Some((allowed, row)) => Err(Error::usage(format!(
                "--limit {asked} is too high, since {} was stopped after {allowed} {}",
                row.label(),
                clock.unit()
            ))),
        };
    }
    Ok(match smallest(rows.iter(), clock) {
        Some((allowed, row)) if row.request.limits.timeout_s != Some(allowed) => {
            (allowed, "the least that a run had when it timed out")
        }
        Some((allowed, _)) => (allowed, "the smallest limit of any run"),
        None => {
            let longest = rows.iter().filter_map(|row| clock.read(row)).fold(0.0, f64::max);
            match clock {
                Clock::Nodes => (longest.max(1.0), "the most that an answer took"),
                _ => (longest, "the longest run, since none had a limit"),
            }
        }
    })
}

/// The limit for `rows`, which are the runs on the shared `instances`, with notes on how they are scored.
pub(super) fn choose(rows: &[&Row], instances: usize, rules: &Scoring) -> Result<(f64, Vec<String>)> {
    if rows.is_empty() {
        return Ok((
            0.0,
            vec!["No instance was run by all, so nothing is scored. Choose fewer with --backend.".into()],
        ));
    }
    let (limit, why) = limit(rows, rules)?;
    let ending = |reason| rows.iter().filter(|row| row.reason == reason).count();
    let untimed =
        [Reason::Skipped, Reason::Unsupported, Reason::Error].into_iter().filter(|&reason| ending(reason) > 0);
    let untimed = untimed.map(|reason| format!("{} {reason}", ending(reason))).join(", ");
    let memory_differs = ending(Reason::Memout) > 0 && !rows.iter().map(|row| row.request.limits.memory).all_equal();
    let (instances, unit) = (counted(instances, "instance"), rules.clock.unit());
    let notes = [
        Some(format!("{instances}, scored at {} {unit}: {why}.", rules.clock.format(limit))),
        (rules.clock == Clock::Nodes && !rows.iter().map(|row| row.answered_by()).all_equal())
            .then(|| "Each back end counts its own kind of node, so one back end's figures compare best.".into()),
        (!untimed.is_empty()).then(|| format!("Runs taken as unsolved: {untimed}.")),
        memory_differs.then(|| "Some runs ran out of memory, and not all had the same memory limit.".into()),
    ];
    Ok((limit, notes.into_iter().flatten().collect()))
}
