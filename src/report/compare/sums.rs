//! Turns each finished split search into one run, whose times are the sums of its parts'.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use crate::ledger::keys::SearchKey;
use crate::ledger::tiling::Tiling;
use crate::ledger::{Cost, Reason, Row};
use crate::question::{Mode, Part, Share, Status};

/// `None` unless the parts make up the whole search. Those after a solution were skipped, and cost nothing.
fn sum(parts: &[&Row]) -> Option<Row> {
    let found = parts.iter().find(|row| row.status == Status::Sat);
    let may_skip = found.is_some_and(|row| row.request.mode == Mode::Solve);
    let finished = || parts.iter().filter(|row| row.is_answer() || may_skip && row.reason == Reason::Skipped);
    let tiling = Some(Tiling::of(finished().filter_map(|row| row.part()), 1)).filter(Tiling::is_whole)?;
    let mut chosen: HashSet<Part> = tiling.parts().into_iter().collect();
    let timed = finished().filter(|row| row.is_answer() && row.part().is_some_and(|part| chosen.remove(&part)));
    let timed = timed.collect_vec();
    let total = |seconds: fn(&Row) -> Option<f64>| timed.iter().map(|row| seconds(row)).sum::<Option<f64>>();

    let mut whole = Row::clone(found.or(timed.first().copied())?);
    (whole.request.share, whole.count) = (Share::default(), None);
    whole.request.limits.timeout_s = total(|row| row.request.limits.timeout_s);
    let (wall_s, cpu_s) = (total(|row| row.cost.wall_s), total(|row| row.cost.cpu_s));
    let nodes = timed.iter().try_fold(0, |sum: u64, row| Some(sum.saturating_add(row.cost.nodes?)));
    whole.cost = Cost { wall_s, cpu_s, solve_s: total(|row| row.cost.solve_s), nodes, ..Cost::default() };
    Some(whole)
}

/// Which run a row belongs to, by the switches that were in force: those that did nothing make no other search.
fn run(row: &Row) -> (SearchKey, String) {
    (SearchKey::as_in_force(row), row.program_version().into())
}

/// The rows that stay as they are, and a sum for the parts of each search that is finished and was not also answered whole.
pub(super) fn of(rows: &[Row]) -> (Vec<&Row>, Vec<Row>) {
    let (parts, mut whole): (Vec<&Row>, Vec<&Row>) = rows.iter().partition(|row| row.part().is_some());
    if parts.is_empty() {
        return (whole, Vec::new());
    }
    let mut answered: HashSet<_> = whole.iter().filter(|row| row.is_answer()).map(|row| run(row)).collect();
    let mut searches: HashMap<_, (usize, Vec<&Row>)> = HashMap::default();
    for (place, &row) in parts.iter().enumerate() {
        searches.entry((run(row), &row.request.share.split_id)).or_insert((place, Vec::new())).1.push(row);
    }
    let (mut sums, mut loose, mut summed) = (Vec::new(), Vec::new(), HashSet::default());
    // In the order of the rows, so that the same ones give the same bytes.
    for ((run, _), (_, parts)) in searches.into_iter().sorted_by_key(|(_, (first, _))| *first) {
        match sum(&parts).filter(|_| answered.insert(run.clone())) {
            Some(total) => {
                sums.push(total);
                summed.insert(run);
            }
            None => loose.extend(parts),
        }
    }
    // As with any run that was made twice, its answer counts and not its timeout.
    whole.retain(|row| !summed.contains(&run(row)));
    ([whole, loose].concat(), sums)
}
