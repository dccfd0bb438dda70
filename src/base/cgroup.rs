//! What Linux's control groups of version 2 say about this process's memory.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = "/sys/fs/cgroup";

/// The folders of our own group and of each above it. `membership` is the text of `/proc/self/cgroup`.
fn groups(root: &Path, membership: &str) -> Vec<PathBuf> {
    let Some(own) = membership.lines().find_map(|line| line.strip_prefix("0::/")) else { return Vec::new() };
    Path::new(own).ancestors().map(|group| root.join(group)).collect()
}

fn own_groups() -> Vec<PathBuf> {
    groups(Path::new(ROOT), &fs::read_to_string("/proc/self/cgroup").unwrap_or_default())
}

/// Past `memory.high` a process crawls, so that counts as a limit too.
fn least_limit(groups: &[PathBuf]) -> Option<u64> {
    let files = groups.iter().flat_map(|group| ["memory.max", "memory.high"].map(|name| group.join(name)));
    files.filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok()).min()
}

pub(super) fn memory_limit() -> Option<u64> {
    least_limit(&own_groups())
}

/// How many processes the kernel has killed for memory: in our nearest group that counts them, or else on this machine.
pub(crate) fn kills_for_memory() -> u64 {
    let files = own_groups().into_iter().map(|group| group.join("memory.events")).chain(["/proc/vmstat".into()]);
    let counters = files.filter_map(|file| fs::read_to_string(file).ok()).next().unwrap_or_default();
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_of_any_group_above_holds_even_if_our_own_has_none() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("slurm/job/task")).unwrap();
        let limit = || least_limit(&groups(root.path(), "1:cpu:/other\n0::/slurm/job/task\n"));
        fs::write(root.path().join("slurm/memory.max"), "max\n").unwrap();
        assert_eq!(limit(), None);
        fs::write(root.path().join("slurm/job/memory.max"), "8000\n").unwrap();
        assert_eq!(limit(), Some(8000));
        fs::write(root.path().join("slurm/memory.high"), "6000\n").unwrap();
        assert_eq!(limit(), Some(6000));
    }
}
