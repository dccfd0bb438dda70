//! Decides, from the rows so far, which jobs still need to run. `sweep` and `--ledger` both go by this.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::plan::Options;
use super::planned::PlannedJob;
use super::provenance::BUILD;
use crate::ledger::keys::{JobKey, SearchKey, is_same_program};
use crate::ledger::{Reason, Row, totals};
use crate::question::{Mode, Part, Question, Status};

#[derive(Clone, Copy)]
pub(super) struct Policy {
    skip_after_timeout: bool,
    /// Whether the rows of other builds of klarner are passed over.
    rerun_stale: bool,
    any_threads: bool,
}

impl Policy {
    pub(super) fn of(options: &Options) -> Self {
        let (skip_after_timeout, rerun_stale) =
            (options.skip_after_timeout == Some(true), options.rerun_stale == Some(true));
        Self { skip_after_timeout, rerun_stale, any_threads: false }
    }

    /// For a search that saves itself.
    pub(super) fn on_any_threads(self) -> Self {
        Self { any_threads: true, ..self }
    }

    fn key(self, row: &Row) -> (SearchKey, String) {
        let key = SearchKey::of(row);
        (if self.any_threads { key.on_any_threads() } else { key }, row.request.share.split_id.clone())
    }

    fn heeds(self, row: &Row) -> bool {
        !self.rerun_stale || row.provenance.build == BUILD
    }

    /// Whether `row` is of the same search as `job`, whatever their parts. [`History`] is an index of this.
    pub(super) fn is_same_search(self, row: &Row, job: &Row) -> bool {
        self.heeds(row) && self.key(row) == self.key(job) && is_same_program(row.program_version(), job)
    }
}

pub(super) enum Decision {
    Run,
    /// The ledger has it, but from another version of the outside solver.
    RunAgain,
    /// The ledger has all that there is to say.
    Settled,
    /// Not worth running now, for this reason. The ledger does not say so yet.
    Skip(String),
}

/// What the rows of one run have shown.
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

impl Attempts {
    /// Whether another try with the limits of `job` could show nothing new.
    fn settle(&self, job: &Row) -> bool {
        let limits = job.request.limits;
        self.is_final
            || self.timeout_s.is_some_and(|tried| limits.timeout_s.is_some_and(|limit| limit <= tried))
            || self.memory.is_some_and(|tried| limits.memory_in_force() <= tried)
    }
}

/// The runs of one search, with one partition and one version of any outside solver.
#[derive(Default)]
struct Runs {
    attempts: HashMap<Option<Part>, Attempts>,
    /// The values of K among the finished parts.
    levels: BTreeSet<u64>,
    has_solution: bool,
}

pub(super) struct History {
    policy: Policy,
    /// By search and partition, and then by the version of any outside solver.
    runs: HashMap<(SearchKey, String), BTreeMap<Option<String>, Runs>>,
    /// Across sizes, the longest limit at which each n timed out.
    timeouts: HashMap<SearchKey, BTreeMap<u32, f64>>,
    /// By question and partition, the finished parts that overlap better ones, so that no total can use them.
    stranded: HashMap<(Question, String), HashSet<Part>>,
    /// For each job that was interrupted, when it was last started.
    interruptions: HashMap<JobKey, String>,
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
    pub(super) fn of<'a>(rows: impl Iterator<Item = &'a Row> + Clone, policy: Policy) -> Self {
        let (runs, timeouts, stranded, interruptions) = Default::default();
        let mut history = Self { policy, runs, timeouts, stranded, interruptions };
        rows.clone().for_each(|row| history.learn(row));
        let parts = rows.filter(|row| row.part().is_some());
        let partition = |row: &&'a Row| (row.question(), &row.request.share.split_id);
        for ((question, split_id), rows) in parts.into_group_map_by_with_hasher(partition, RandomState::default()) {
            let stranded = Some(self::stranded(&rows)).filter(|parts| !parts.is_empty());
            history.stranded.extend(stranded.map(|parts| ((question.clone(), split_id.clone()), parts)));
        }
        history
    }

    pub(super) fn learn(&mut self, row: &Row) {
        if !self.policy.heeds(row) {
            return;
        }
        let versions = self.runs.entry(self.policy.key(row)).or_default();
        let version = Some(row.program_version()).filter(|version| !version.is_empty()).map(String::from);
        let (runs, limits) = (versions.entry(version).or_default(), row.request.limits);
        let attempts = runs.attempts.entry(row.part()).or_default();
        attempts.is_answered |= row.is_answer();
        match row.reason {
            Reason::Done => attempts.is_final = true,
            // Another build may have what this one lacked.
            Reason::Unsupported => {
                attempts.was_refused = true;
                attempts.is_final |= row.provenance.build == BUILD;
            }
            Reason::Timeout => {
                attempts.timeout_s = limits.timeout_s.into_iter().chain(attempts.timeout_s).reduce(f64::max)
            }
            Reason::Memout => attempts.memory = attempts.memory.max(limits.memory),
            Reason::Skipped => attempts.was_skipped = true,
            Reason::Interrupted => {
                let latest = self.interruptions.entry(JobKey::of(row)).or_default();
                *latest = row.provenance.started.clone().max(std::mem::take(latest));
            }
            Reason::Error => {}
        }
        runs.levels.extend(row.part().filter(|_| row.is_answer()).map(|part| part.of));
        runs.has_solution |= row.status == Status::Sat;
        if let (Reason::Timeout, Some(n), Some(limit)) = (row.reason, row.question().n(), limits.timeout_s) {
            let longest = self.timeouts.entry(SearchKey::of(row).across_sizes()).or_default().entry(n).or_default();
            *longest = longest.max(limit);
        }
    }

    /// `job` is the row of a job that has not run.
    pub(super) fn decide(&self, job: &Row) -> Decision {
        let versions = self.runs.get(&self.policy.key(job)).into_iter().flatten();
        let (current, stale): (Vec<_>, Vec<_>) =
            versions.partition(|(version, _)| version.as_ref().is_none_or(|version| is_same_program(version, job)));
        let settles = |(_, runs): &(_, &Runs)| self.settles(runs, job);
        if current.iter().any(settles) {
            return Decision::Settled;
        }
        let why = if job.request.mode == Mode::Solve && current.iter().any(|(_, runs)| runs.has_solution) {
            Some("another part found a solution".into())
        } else {
            self.smaller_timeout(job).map(|n| format!("n = {n} timed out"))
        };
        let mut attempts = current.iter().filter_map(|(_, runs)| runs.attempts.get(&job.part()));
        match why {
            None if stale.iter().any(settles) => Decision::RunAgain,
            None => Decision::Run,
            Some(_) if attempts.any(|attempts| attempts.was_skipped) => Decision::Settled,
            Some(why) => Decision::Skip(why),
        }
    }

    pub(super) fn must_run(&self, job: &Row) -> bool {
        matches!(self.decide(job), Decision::Run | Decision::RunAgain)
    }

    /// Puts the jobs in the order to run them. One that outlasts every allocation must not keep the others waiting.
    pub(super) fn order(&self, jobs: &mut [&PlannedJob]) {
        if !self.interruptions.is_empty() {
            jobs.sort_by_cached_key(|job| self.interruptions.get(&JobKey::of(&job.row())));
        }
    }

    /// Whether the job has been refused or run out of memory. Another build or machine might yet run it.
    pub(super) fn has_met_limit(&self, job: &Row) -> bool {
        let versions = self.runs.get(&self.policy.key(job)).into_iter().flatten();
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
        runs.attempts.get(&job.part()).is_some_and(|attempts| attempts.settle(job))
            || job.part().is_some_and(|part| part.holders(&runs.levels).any(counts))
    }

    fn smaller_timeout(&self, job: &Row) -> Option<u32> {
        let (n, limit) =
            job.question().n().zip(job.request.limits.timeout_s).filter(|_| self.policy.skip_after_timeout)?;
        self.timeouts
            .get(&SearchKey::of(job).across_sizes())?
            .range(..n)
            .find(|&(_, &longest)| longest >= limit)
            .map(|(&n, _)| n)
    }
}
