//! What a driver and a worker ask of the system.
//!
//! The calls that no crate offers safely pass only integers, or pointers to locals that outlive the call. `rusage` is
//! plain integers, so zeroes are a valid value of it.
#![allow(unsafe_code)]

use rustix::process::{self, Pid, Resource, Signal, WaitId, WaitIdOptions, WaitOptions};

/// Starts a session of our own. That spares us the terminal's Ctrl-C, still lets us read from it, and lets the driver
/// kill us with all our children. We also become the parent of any descendant that loses its own, so that none slips away.
pub(super) fn stand_apart() {
    let _ = process::setsid();
    #[cfg(target_os = "linux")]
    let _ = process::set_child_subreaper(Some(process::getpid()));
    // A driver that is killed while we are suspended must not leave us so for good.
    #[cfg(target_os = "linux")]
    let _ = process::set_parent_process_death_signal(Some(Signal::CONT));
}

/// Whether `ulimit` caps our memory or our CPU time.
pub(super) fn has_limits() -> bool {
    [Resource::As, Resource::Data, Resource::Cpu].into_iter().any(|it| process::getrlimit(it).current.is_some())
}

/// The CPU seconds at which the system kills a process.
pub(super) fn hard_cpu_limit_s() -> Option<f64> {
    process::getrlimit(Resource::Cpu).maximum.map(|seconds| seconds as f64)
}

pub(super) fn kill(pid: u32) {
    let _ = Pid::from_raw(pid as i32).map(|pid| process::kill_process(pid, Signal::KILL));
}

pub(super) fn signal_group(leader: u32, signal: Signal) {
    let _ = Pid::from_raw(leader as i32).map(|leader| process::kill_process_group(leader, signal));
}

/// Whether a signal has suspended this child.
pub(super) fn is_stopped(pid: u32) -> bool {
    let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    Pid::from_raw(pid as i32).is_some_and(|pid| matches!(process::waitid(WaitId::Pid(pid), options), Ok(Some(_))))
}

/// Collects the children that have ended. Returns whether any are left.
pub(super) fn reap_children() -> bool {
    loop {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some(_)) => {}
            left => return left.is_ok(),
        }
    }
}

fn most_resident(usage: &libc::rusage) -> u64 {
    usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 }
}

fn peak_bytes(who: libc::c_int) -> u64 {
    let mut usage = unsafe { std::mem::zeroed::<libc::rusage>() };
    unsafe { libc::getrusage(who, &mut usage) };
    most_resident(&usage)
}

/// The most memory that this process has held. Linux's `getrusage` would count the driver's too, from before `exec`.
pub(super) fn own_peak_bytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    kib.map_or_else(|| peak_bytes(libc::RUSAGE_SELF), |kib: u64| kib * 1024)
}

/// The most memory that any one collected descendant held.
pub(super) fn descendants_peak_bytes() -> u64 {
    peak_bytes(libc::RUSAGE_CHILDREN)
}

/// Ends the process without running destructors, which another thread's solver may still depend on.
pub(super) fn exit_now() -> ! {
    unsafe { libc::_exit(0) }
}
