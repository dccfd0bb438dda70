//! Decides, from the rows so far, which jobs still need to run.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::job::Job;
use super::plan::Options;
use super::provenance;
use crate::ledger::{Identity, Reason, Row, totals};
use crate::question::{InstanceId, Mode, Part, Question, Status};

#[derive(Clone, Copy)]
pub(super) struct Policy {
    pub skip_after_timeout: bool,
    pub rerun_stale: bool,
}

impl Policy {
    pub(super) fn of(options: &Options) -> Self {
        Self {
            skip_after_timeout: options.skip_after_timeout == Some(true),
            rerun_stale: options.rerun_stale == Some(true),
        }
    }
}

pub(super) enum Decision {
    Run,
    /// The ledger has all that there is to say.
    Finished,
    /// So it has, but from another version of the outside solver.
    Stale,
    /// Not worth running now, for this reason. The ledger does not say so yet.
    Skip(String),
}

/// What the rows of one run, or one part of it, have shown.
#[derive(Default)]
struct Attempts {
    is_final: bool,
    /// A run may be final without it, when a solver gave up by itself.
    is_answered: bool,
    was_skipped: bool,
    was_refused: bool,
    /// The highest limits that were not enough.
    timeout_s: Option<f64>,
    memory: Option<u64>,
}

/// The rows that share an identity, a partition and the version of any outside solver.
#[derive(Default)]
struct Runs {
    attempts: HashMap<Option<Part>, Attempts>,
    /// The values of K among the finished parts.
    levels: BTreeSet<u64>,
    has_solution: bool,
}

#[derive(Default)]
pub(super) struct History {
    runs: HashMap<(Identity, String), BTreeMap<String, Runs>>,
    /// For each series, the longest limit at which each n timed out.
    timeouts: HashMap<Identity, BTreeMap<u32, f64>>,
    /// By question and partition, the finished parts that overlap better ones, so that no total can use them.
    stranded: HashMap<(Question, String), HashSet<Part>>,
    /// For each run that was interrupted, when it was last started.
    interruptions: HashMap<(Identity, Option<Part>), String>,
}

/// The runs that differ only in n and repetition.
fn series(row: &Row) -> Identity {
    let mut series = row.identity();
    series.repetition = 0;
    match &mut series.question.instance {
        InstanceId::Puzzle(puzzle) => puzzle.n = 0,
        InstanceId::File(file) => (file.n, file.sha256) = (None, String::new()),
    }
    series
}

fn stranded(rows: &[&Row]) -> HashSet<Part> {
    let finished = || rows.iter().filter(|row| row.is_counted()).filter_map(|row| row.part());
    let levels: BTreeSet<u64> = finished().map(|part| part.of).collect();
    let Some(tiling) = (levels.len() > 1).then(|| totals::tiling(rows)).filter(|tiling| !tiling.is_whole()) else {
        return HashSet::default();
    };
    let used: HashSet<Part> = tiling.parts().into_iter().collect();
    finished().filter(|part| !part.holders(&levels).any(|holder| used.contains(&holder))).collect()
}

impl History {
    pub(super) fn of(rows: &[Row]) -> Self {
        let mut history = Self::default();
        rows.iter().for_each(|row| history.learn(row));
        let parts = rows.iter().filter(|row| row.part().is_some());
        for ((question, split_id), rows) in parts.into_group_map_by(|row| (row.question(), &row.request.share.split_id))
        {
            let stranded = Some(stranded(&rows)).filter(|parts| !parts.is_empty());
            history.stranded.extend(stranded.map(|parts| ((question.clone(), split_id.clone()), parts)));
        }
        history
    }

    pub(super) fn learn(&mut self, row: &Row) {
        let versions = self.runs.entry((row.identity(), row.request.share.split_id.clone())).or_default();
        let (runs, limits) = (versions.entry(row.program_version().into()).or_default(), row.request.limits);
        let attempts = runs.attempts.entry(row.part()).or_default();
        attempts.is_answered |= row.is_answer();
        match row.reason {
            Reason::Done => attempts.is_final = true,
            // Another build may have what this one lacked.
            Reason::Unsupported => {
                attempts.was_refused = true;
                attempts.is_final |= row.provenance.build == provenance::BUILD;
            }
            Reason::Timeout => {
                attempts.timeout_s = limits.timeout_s.into_iter().chain(attempts.timeout_s).reduce(f64::max)
            }
            Reason::Memout => attempts.memory = attempts.memory.max(limits.memory),
            Reason::Skipped => attempts.was_skipped = true,
            Reason::Interrupted => {
                let latest = self.interruptions.entry((row.identity(), row.part())).or_default();
                *latest = row.provenance.started.clone().max(std::mem::take(latest));
            }
            Reason::Error => {}
        }
        runs.levels.extend(row.part().filter(|_| row.is_answer()).map(|part| part.of));
        runs.has_solution |= row.status == Status::Sat;
        if let (Reason::Timeout, Some(n), Some(limit)) = (row.reason, row.question().n(), limits.timeout_s) {
            let longest = self.timeouts.entry(series(row)).or_default().entry(n).or_default();
            *longest = longest.max(limit);
        }
    }

    /// `job` is the row of a job that has not run.
    pub(super) fn decide(&self, job: &Row, policy: Policy) -> Decision {
        let versions = self.runs.get(&(job.identity(), job.request.share.split_id.clone())).into_iter().flatten();
        let (current, stale): (Vec<_>, Vec<_>) =
            versions.partition(|(version, _)| provenance::is_same_program(version, job.program_version()));
        let settles = |(_, runs): &(&String, &Runs)| self.settles(runs, job);
        if current.iter().any(settles) {
            return Decision::Finished;
        } else if !policy.rerun_stale && stale.iter().any(settles) {
            return Decision::Stale;
        }
        let why = if job.request.mode == Mode::Solve && current.iter().any(|(_, runs)| runs.has_solution) {
            Some("another part found a solution".into())
        } else {
            policy.skip_after_timeout.then(|| self.smaller_timeout(job)).flatten().map(|n| format!("n = {n} timed out"))
        };
        let mut attempts = current.iter().filter_map(|(_, runs)| runs.attempts.get(&job.part()));
        match why {
            None => Decision::Run,
            Some(_) if attempts.any(|attempts| attempts.was_skipped) => Decision::Finished,
            Some(why) => Decision::Skip(why),
        }
    }

    /// The jobs in the order to run them. One that outlasts every allocation must not keep the others waiting.
    pub(super) fn queue<'a>(&self, jobs: &'a [Job]) -> Vec<&'a Job> {
        let mut queue = Vec::from_iter(jobs);
        if !self.interruptions.is_empty() {
            queue.sort_by_cached_key(|job| self.interruptions.get(&(job.row().identity(), job.part)));
        }
        queue
    }

    /// Whether the job has been refused or run out of memory. Another build or machine might yet run it.
    pub(super) fn has_met_limit(&self, job: &Row) -> bool {
        let versions = self.runs.get(&(job.identity(), job.request.share.split_id.clone())).into_iter().flatten();
        versions.filter_map(|(_, runs)| runs.attempts.get(&job.part())).any(|it| it.was_refused || it.memory.is_some())
    }

    /// Whether the job was tried as well as it can be, or a finished part holds it, as I/K holds I/2K and (I+K)/2K.
    fn settles(&self, runs: &Runs, job: &Row) -> bool {
        let is_stranded = |part: &Part| {
            let key = (job.question().clone(), job.request.share.split_id.clone());
            self.stranded.get(&key).is_some_and(|stranded| stranded.contains(part))
        };
        let counts =
            |part: Part| runs.attempts.get(&Some(part)).is_some_and(|it| it.is_answered) && !is_stranded(&part);
        runs.attempts.get(&job.part()).is_some_and(|attempts| attempts.leave_no_hope(job))
            || job.part().is_some_and(|part| part.holders(&runs.levels).any(counts))
    }

    fn smaller_timeout(&self, job: &Row) -> Option<u32> {
        let (n, limit) = job.question().n().zip(job.request.limits.timeout_s)?;
        self.timeouts.get(&series(job))?.range(..n).find(|&(_, &longest)| longest >= limit).map(|(&n, _)| n)
    }
}

impl Attempts {
    fn leave_no_hope(&self, job: &Row) -> bool {
        let limits = job.request.limits;
        self.is_final
            || self.timeout_s.is_some_and(|tried| limits.timeout_s.is_some_and(|limit| limit <= tried))
            || self.memory.is_some_and(|tried| limits.memory_in_force() <= tried)
    }
}
