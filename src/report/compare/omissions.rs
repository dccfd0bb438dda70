//! Says what a comparison leaves out.

use foldhash::HashSet;
use itertools::Itertools;

use super::{Entrant, InstanceTimings, Run, Scoring};
use crate::base::number::counted;
use crate::ledger::Row;

/// The instances that not all ran, and who lacks the most of them.
fn unshared(instances: &[InstanceTimings], entrants: &[Entrant]) -> Option<String> {
    let count = instances.iter().filter(|instance| !instance.is_shared).count();
    let ran = instances.iter().flat_map(|instance| instance.timings.keys()).counts();
    let (&&least, &fewest) = ran.iter().min_by_key(|&(entrant, ran)| (ran, entrant))?;
    let (name, lacks) = (entrants[least].label(), instances.len() - fewest);
    (count > 0).then(|| format!("{} that not all ran ({name} lacks {lacks})", counted(count, "instance")))
}

/// `attempts` are those of the `runs` that were timed. `None` if everything is scored.
pub(super) fn note(
    runs: &[Run],
    attempts: &[Run],
    instances: &[InstanceTimings],
    entrants: &[Entrant],
    rules: &Scoring,
) -> Option<String> {
    let present: HashSet<&str> = attempts.iter().map(|run| run.row.backend()).collect();
    let (parts, whole): (Vec<&Row>, Vec<&Row>) = runs.iter().map(|run| run.row).partition(|row| row.part().is_some());
    let absent = whole.iter().map(|row| row.backend()).filter(|name| !present.contains(name));
    let lacks_nodes = |name: &&str| whole.iter().any(|row| row.backend() == *name && rules.lacks_reading(row));
    let (unread, absent): (Vec<&str>, Vec<&str>) = absent.sorted().dedup().partition(lacks_nodes);
    let (unread, absent) = (unread.join(", "), absent.join(", "));
    let omissions = [
        unshared(instances, entrants),
        (!parts.is_empty()).then(|| format!("{} of split searches", counted(parts.len(), "part"))),
        (!absent.is_empty()).then(|| format!("{absent}, with no timed run here")),
        (!unread.is_empty()).then(|| format!("{unread}, with no count of nodes here")),
    ];
    let omissions = omissions.into_iter().flatten().join("; ");
    (!omissions.is_empty()).then(|| format!("Left out: {omissions}."))
}
