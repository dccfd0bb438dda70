//! Suspends workers. Each has a session of its own, so the terminal's Ctrl-Z does not reach it.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustix::process::Signal;
use signal_hook::consts::SIGTSTP;
use signal_hook::iterator::Signals;

use super::{os, tree};

/// The workers that are running, each the leader of its group.
#[derive(Clone, Default)]
pub(super) struct Running(Arc<Mutex<Vec<u32>>>);

impl Running {
    fn list(&self) -> MutexGuard<'_, Vec<u32>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn add(&self, worker: u32) {
        self.list().push(worker);
    }

    pub(super) fn remove(&self, worker: u32) {
        self.list().retain(|&other| other != worker);
    }

    /// From here on, Ctrl-Z suspends the workers with this process.
    pub(super) fn follow_terminal(&self) -> io::Result<()> {
        let (mut signals, running) = (Signals::new([SIGTSTP])?, self.clone());
        std::thread::Builder::new().spawn(move || {
            for _ in signals.forever() {
                let workers = running.list();
                workers.iter().for_each(|&worker| os::signal_group(worker, Signal::STOP));
                let _ = signal_hook::low_level::emulate_default_handler(SIGTSTP);
                workers.iter().for_each(|&worker| os::signal_group(worker, Signal::CONT));
            }
        })?;
        Ok(())
    }

    /// Suspends them while `work` runs, and tells it how many bytes they hold.
    pub(super) fn paused<T>(&self, work: impl FnOnce(u64) -> T) -> T {
        let workers = std::mem::take(&mut *self.list());
        workers.iter().for_each(|&worker| os::signal_group(worker, Signal::STOP));
        let result = work(workers.iter().map(|&worker| tree::bytes_held_by(worker)).sum());
        workers.iter().for_each(|&worker| os::signal_group(worker, Signal::CONT));
        self.list().extend(workers);
        result
    }
}
