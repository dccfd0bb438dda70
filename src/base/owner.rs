//! Names the process that holds a lock or a draft, so that another can tell when it was left behind.

use std::fmt;

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};

use super::digest;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Owner {
    /// A short digest of the machine's name, which is safe in a file name.
    host: String,
    pid: u32,
}

impl Owner {
    pub(crate) fn this_process() -> Self {
        let host = format!("{:.8}", digest::of_bytes(rustix::system::uname().nodename().to_bytes()));
        Self { host, pid: std::process::id() }
    }

    /// Reads the start of `text`, as it is displayed.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut words = text.trim().split('-');
        Some(Self { host: words.next()?.into(), pid: words.next()?.parse().ok()? })
    }

    /// Whether it has surely ended. That cannot be seen from another machine.
    pub(crate) fn is_gone(&self) -> bool {
        let pid = i32::try_from(self.pid).ok().and_then(Pid::from_raw);
        self.host == Self::this_process().host && pid.is_some_and(|pid| test_kill_process(pid) == Err(Errno::SRCH))
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.host, self.pid)
    }
}
