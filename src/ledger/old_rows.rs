//! Rows of formats 1 to 4, which kept two facts in the words of their message.

use super::Row;
use crate::question::{Setting, Switch};

/// Such as `--threads 2 has no effect on dlx here`.
fn asked_for(clause: &str) -> Option<(Switch, Setting)> {
    let (name, word) = clause.strip_prefix("--")?.split_once(" has no effect on ")?.0.split_once(' ')?;
    let switch: Switch = name.parse().ok()?;
    Some((switch, switch.parse(word).ok()?))
}

/// Fills in the switches that were asked for, and the shard.
pub(super) fn migrate(row: &mut Row) {
    for (switch, setting) in row.message.split("; ").filter_map(asked_for) {
        row.asked[switch as usize] = setting;
    }
    row.shard = row.message.rsplit("; ").next().and_then(|clause| clause.strip_prefix("shard ")?.parse().ok());
}
