//! Notices when the ledger of a whole shard has been lost.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::Row;
use super::totals::Answer;
use crate::question::Part;

/// A sentence for each sweep that some of `rows` are a shard of, while others of its shards have no row.
pub(crate) fn absent<'a>(rows: &[Row], answers: impl IntoIterator<Item = &'a Answer>) -> Vec<String> {
    let finished: BTreeSet<_> = answers.into_iter().filter(|it| it.is_finished()).map(|it| &it.question).collect();
    let mut seen: BTreeMap<u64, BTreeSet<u64>> = BTreeMap::new();
    let mut complete = BTreeSet::new();
    for (row, shard) in rows.iter().filter_map(|row| Some((row, row.shard?))) {
        seen.entry(shard.of).or_default().insert(shard.index);
        // Every shard had parts of this search. Since it is whole, their work has been done some other way.
        if row.count.is_some()
            && row.part().is_some_and(|part| part.of >= shard.of)
            && finished.contains(row.question())
        {
            complete.insert(shard.of);
        }
    }
    let sentence = |(of, present): (u64, BTreeSet<u64>)| {
        let gaps = [None].into_iter().chain(present.into_iter().chain([of]).map(Some)).tuple_windows();
        let gaps = gaps.filter_map(|(before, after)| Some((before.map_or(0, |it| it + 1), after?.checked_sub(1)?)));
        let absent = gaps.filter(|(low, high)| low <= high).map(|(low, high)| Part::range(low, high, of)).join(", ");
        (!absent.is_empty())
            .then(|| format!("no row is from shard {absent}; `merge --plan` names any job that is lost"))
    };
    seen.into_iter().filter(|(of, _)| !complete.contains(of)).filter_map(sentence).collect()
}
