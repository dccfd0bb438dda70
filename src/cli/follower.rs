//! Tells the user how a batch of jobs is going.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::console::{Notes, print, warn};
use super::progress;
use crate::base::number::counted;
use crate::format::solution::Found;
use crate::ledger::{Reason, Row};
use crate::question::{Instance, Note};
use crate::search::Event;
use crate::study::conjecture;
use crate::sweep::batch::Batch;
use crate::sweep::planned::PlannedJob;

/// A run that has taken this long is worth a word on what an interruption would cost.
const LONG_RUN_S: f64 = 60.0;

struct Running {
    start: Instant,
    share: f64,
    left_s: f64,
}

#[derive(Default)]
struct Tally {
    jobs: usize,
    done: usize,
    /// By the job's number.
    running: HashMap<usize, Running>,
    /// The problems and back ends whose refusal has been told.
    refused: Vec<(String, String)>,
}

pub(super) struct Follower {
    pub notes: Notes,
    /// Where the ledger's solutions are.
    folder: Option<PathBuf>,
    tally: Mutex<Tally>,
}

/// A run ends with its search or at its time limit, whichever comes first.
fn share_of_run(searched: f64, elapsed_s: f64, timeout_s: Option<f64>) -> f64 {
    timeout_s.map_or(searched, |timeout_s| searched.max(elapsed_s / timeout_s).min(1.0))
}

/// A solution comes this way only if it could not be saved.
fn rescue(job: &PlannedJob, found: &Found) {
    let instance = job.group.request.question.puzzle().cloned().map(Instance::from);
    let _ = print(|out| {
        writeln!(out, "# {job}: this solution could not be saved")?;
        Ok(found.printable(instance.as_ref(), false).map_or(Ok(()), |solution| solution.write_plain(out))?)
    });
}

impl Follower {
    pub(super) fn of(batch: &Batch) -> Self {
        Self { notes: Notes::default(), folder: batch.keeping.folder.clone(), tally: Mutex::default() }
    }

    pub(super) fn begin(&self, jobs: &[PlannedJob]) {
        *self.tally.lock().unwrap_or_else(PoisonError::into_inner) = Tally { jobs: jobs.len(), ..Tally::default() };
        progress::begin(counted(jobs.len(), "job"));
    }

    fn tell_ending(&self, job: &PlannedJob, row: &Row, tally: &mut Tally) {
        let kind = (row.question().name().to_owned(), row.backend().to_owned());
        match row.reason {
            Reason::Error => warn(format_args!("error: {job}: {}", row.message)),
            Reason::Unsupported | Reason::Memout if !row.message.is_empty() && !tally.refused.contains(&kind) => {
                warn(format_args!("{}: {}", row.reason, row.message));
                tally.refused.push(kind);
            }
            _ => {}
        }
        let folder = self.folder.as_deref().unwrap_or(Path::new(""));
        conjecture::announce(row, folder).iter().for_each(|note| self.notes.tell(note));
    }

    pub(super) fn hear(&self, job: &PlannedJob, event: Event) {
        let tally = &mut *self.tally.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Note(note) => self.notes.tell(&note),
            Event::Found(found) => rescue(job, &found),
            Event::Settled => {
                tally.done += 1;
                progress::watch().inherit(1.0 / tally.jobs as f64);
            }
            Event::Loaded { .. } => {
                _ = tally.running.insert(job.number, Running { start: Instant::now(), share: 0.0, left_s: 0.0 })
            }
            Event::Progress { share, .. } => {
                if let Some(running) = tally.running.get_mut(&job.number) {
                    let elapsed_s = running.start.elapsed().as_secs_f64();
                    let share =
                        share.map(|searched| share_of_run(searched, elapsed_s, job.group.request.limits.timeout_s));
                    running.share = share.unwrap_or(0.0);
                    running.left_s = share.map_or(0.0, |share| elapsed_s * (1.0 - share) / share);
                    if elapsed_s > LONG_RUN_S && job.part.is_none() {
                        self.notes.tell(&Note::StartsOver { has_ledger: true });
                    }
                }
                progress::describe(format_args!("job {} of {}, {job}", tally.done + 1, tally.jobs));
            }
            Event::Ended(row) => {
                tally.done += 1;
                tally.running.remove(&job.number);
                progress::describe(format_args!("job {} of {}, {job}", tally.done, tally.jobs));
                self.tell_ending(job, &row, tally);
            }
            Event::Trying { .. } | Event::Encoded(_) | Event::Gain(_) | Event::Estimate(_) | Event::Saved(_) => {}
        }
        let under_way: f64 = tally.running.values().map(|running| running.share).sum();
        progress::watch().set_share((tally.done as f64 + under_way) / tally.jobs.max(1) as f64);
        progress::expect_at_least(tally.running.values().map(|running| running.left_s).fold(0.0, f64::max));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_has_no_more_left_than_its_time_limit_allows() {
        assert_eq!(share_of_run(1e-9, 45.0, Some(180.0)), 0.25);
        assert_eq!(share_of_run(0.5, 45.0, Some(180.0)), 0.5);
        assert_eq!(share_of_run(1e-9, 181.0, Some(180.0)), 1.0);
        assert_eq!(share_of_run(1e-9, 45.0, None), 1e-9);
    }
}
