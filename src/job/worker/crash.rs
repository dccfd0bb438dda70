//! Says why a worker died without a word.

use std::fs::File;
use std::io::{Read, Seek};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;

use signal_hook::consts::{SIGKILL, SIGXCPU};

use super::os;
use super::protocol::Ending;
use crate::base::error::{Error, InFile, Result};
use crate::base::{cgroup, memory};
use crate::format::text::quote;
use crate::question::Note;

/// A worker that held this share of a limit had all of it.
const NEARLY_ALL: f64 = 0.9;
/// The system enforces a limit on CPU time by sampling, which on a busy machine may run so far ahead of the true time.
const SAMPLING_ERROR_S: f64 = 0.5;

/// How a worker ended, and what it used with the descendants that it collected.
pub(super) struct Usage {
    pub exit: ExitStatus,
    pub cpu_s: f64,
    pub peak_bytes: u64,
}

/// What is gathered before a worker starts, in case it dies.
pub(super) struct Postmortem {
    complaints: File,
    earlier_kills: u64,
}

impl Postmortem {
    pub(super) fn new() -> Result<Self> {
        let complaints = tempfile::tempfile().in_file(Path::new("the temporary folder"))?;
        Ok(Self { complaints, earlier_kills: cgroup::kills_for_memory() })
    }

    /// For the worker's standard error.
    pub(super) fn complaints(&self) -> Result<File> {
        Ok(self.complaints.try_clone()?)
    }

    pub(super) fn explain(mut self, usage: &Usage) -> (Ending, Option<Note>) {
        let mut said = Vec::new();
        let _ = self.complaints.rewind().and_then(|()| (&self.complaints).take(4096).read_to_end(&mut said));
        explain(usage, &String::from_utf8_lossy(&said), cgroup::kills_for_memory() > self.earlier_kills)
    }
}

fn explain(&Usage { exit, cpu_s, peak_bytes }: &Usage, said: &str, memory_ran_out: bool) -> (Ending, Option<Note>) {
    let was_killed = exit.signal() == Some(SIGKILL);
    let has_had_its_time = os::hard_cpu_limit_s().is_some_and(|limit| cpu_s + SAMPLING_ERROR_S > NEARLY_ALL * limit);
    let failed = |message: String| (Ending::Failed(Error::failed(message)), None);
    if said.contains("memory allocation of") || said.contains("bad_alloc") {
        (Ending::Memout { had: None }, None)
    } else if exit.signal() == Some(SIGXCPU) || was_killed && has_had_its_time {
        (Ending::Interrupted, Some(Note::CpuLimit))
    } else if was_killed && memory_ran_out {
        // If other processes took the rest, the same run may yet fit here.
        let had = Some(peak_bytes).filter(|&held| (held as f64) < NEARLY_ALL * memory::available() as f64);
        (Ending::Memout { had }, Some(Note::KilledForMemory { held: peak_bytes }))
    } else if was_killed {
        failed("the worker was killed from outside (SIGKILL), perhaps for want of memory".into())
    } else {
        let words = said.lines().find(|line| !line.trim().is_empty()).map(|line| format!(", and {}", quote(line)));
        failed(format!("the worker ended with {exit}{}", words.unwrap_or_default()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_that_the_oom_killer_ends_is_a_memout_at_what_it_really_had() {
        for (peak_bytes, expected) in [(1 << 20, Some(1 << 20)), (memory::available(), None)] {
            let (ending, note) =
                explain(&Usage { exit: ExitStatus::from_raw(SIGKILL), cpu_s: 0.0, peak_bytes }, "", true);
            assert!(matches!(ending, Ending::Memout { had } if had == expected));
            assert_eq!(note, Some(Note::KilledForMemory { held: peak_bytes }));
        }
    }
}
