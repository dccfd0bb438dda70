//! The few system calls that the standard library lacks.
//!
//! Each passes only integers, or pointers to locals that outlive the call. `rusage` is plain integers, so zeroes are
//! a valid value of it.
#![allow(unsafe_code)]

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

/// Makes this process the parent of any descendant that loses its own, so that none can slip away.
pub(super) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
    }
}

pub(super) fn kill(pid: u32) {
    unsafe { libc::kill(pid as libc::pid_t, libc::SIGKILL) };
}

pub(super) fn kill_group(leader: u32) {
    unsafe { libc::killpg(leader as libc::pid_t, libc::SIGKILL) };
}

/// Collects the children that have ended. Returns whether any are left.
pub(super) fn reap_children() -> bool {
    loop {
        match unsafe { libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) } {
            0 => return true,
            ..0 => return false,
            _ => {}
        }
    }
}

/// Waits for a child. Returns how it ended, and the CPU seconds of it and the descendants that it collected.
pub(super) fn wait(pid: u32) -> io::Result<(ExitStatus, f64)> {
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    while unsafe { libc::wait4(pid as libc::pid_t, &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let microseconds = |time: libc::timeval| time.tv_sec as f64 * 1e6 + time.tv_usec as f64;
    Ok((ExitStatus::from_raw(status), (microseconds(usage.ru_utime) + microseconds(usage.ru_stime)) / 1e6))
}

fn peak_bytes(who: libc::c_int) -> u64 {
    let mut usage = unsafe { std::mem::zeroed::<libc::rusage>() };
    unsafe { libc::getrusage(who, &mut usage) };
    usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 }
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
