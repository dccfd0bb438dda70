//! The processes that descend from a worker: an outside solver, and whatever it starts.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use itertools::Itertools;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::os;

/// How long to keep killing before giving up on a process that is stuck in the kernel.
const PATIENCE: Duration = Duration::from_secs(2);

/// `root` and then its descendants, each with its resident bytes.
fn family(root: u32) -> Vec<(Pid, u64)> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    let wanted = ProcessRefreshKind::nothing().with_memory().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let mut children: HashMap<Pid, Vec<(Pid, u64)>> = HashMap::new();
    for (&pid, process) in system.processes() {
        children.entry(process.parent().unwrap_or(Pid::from_u32(0))).or_default().push((pid, process.memory()));
    }
    let own = Pid::from_u32(root);
    let mut family = vec![(own, system.process(own).map_or(0, |process| process.memory()))];
    let mut next = 0;
    while let Some(&(parent, _)) = family.get(next) {
        family.extend(children.remove(&parent).unwrap_or_default());
        next += 1;
    }
    family
}

/// Its resident bytes, with each page that several processes share divided among them. Only Linux says that.
fn proportional_bytes(pid: Pid) -> Option<u64> {
    let pages = std::fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let kib: u64 = pages.lines().find_map(|line| line.strip_prefix("Pss:")?.split_whitespace().next()?.parse().ok())?;
    Some(kib * 1024)
}

/// The memory of those that were `listed` in the family of `root`.
fn bytes_of(listed: &[(Pid, u64)], root: u32) -> u64 {
    let (shares, unread): (Vec<u64>, Vec<Pid>) =
        listed.iter().map(|&(pid, _)| proportional_bytes(pid).ok_or(pid)).partition_result();
    // Most of those have just ended, so what they held when they were listed must not count.
    let now = if unread.is_empty() { Vec::new() } else { family(root) };
    now.iter().filter(|(pid, _)| unread.contains(pid)).map(|&(_, resident)| resident).chain(shares).sum()
}

/// The memory that `root` and its descendants hold now.
pub(super) fn bytes_held_by(root: u32) -> u64 {
    bytes_of(&family(root), root)
}

/// Kills and collects every descendant, so that its CPU time becomes ours.
pub(super) fn end_descendants() {
    let start = Instant::now();
    while os::reap_children() && start.elapsed() < PATIENCE {
        family(std::process::id()).iter().skip(1).for_each(|(pid, _)| os::kill(pid.as_u32()));
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn a_process_that_ends_during_a_scan_holds_nothing() {
    let mut child = std::process::Command::new("sleep").arg("60").spawn().unwrap();
    let listed = [(Pid::from_u32(child.id()), 1 << 30)];
    assert!((1..1 << 30).contains(&bytes_of(&listed, child.id())));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(bytes_of(&listed, child.id()), 0);
}
