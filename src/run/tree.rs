//! The processes that descend from this one: an outside solver, and whatever it starts.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::os;

/// How long to keep killing before giving up on a process that is stuck in the kernel.
const PATIENCE: Duration = Duration::from_secs(2);

/// This process and then its descendants, each with its resident bytes.
fn family() -> Vec<(Pid, u64)> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    let wanted = ProcessRefreshKind::nothing().with_memory().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let mut children: HashMap<Pid, Vec<(Pid, u64)>> = HashMap::new();
    for (&pid, process) in system.processes() {
        children.entry(process.parent().unwrap_or(Pid::from_u32(0))).or_default().push((pid, process.memory()));
    }
    let own = Pid::from_u32(std::process::id());
    let mut family = vec![(own, system.process(own).map_or(0, |process| process.memory()))];
    let mut next = 0;
    while let Some(&(parent, _)) = family.get(next) {
        family.extend(children.remove(&parent).unwrap_or_default());
        next += 1;
    }
    family
}

/// The memory that this process and its descendants hold now.
pub(super) fn resident_bytes() -> u64 {
    family().iter().map(|&(_, bytes)| bytes).sum()
}

/// Kills and collects every descendant, so that its CPU time becomes ours.
pub(super) fn end_descendants() {
    let start = Instant::now();
    while os::reap_children() && start.elapsed() < PATIENCE {
        family().iter().skip(1).for_each(|(pid, _)| os::kill(pid.as_u32()));
        std::thread::sleep(Duration::from_millis(1));
    }
}
