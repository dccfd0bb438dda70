//! What "the same run" means. Every key is made here, and each says how it differs from the one before, and why.
//!
//! Time and memory limits are in none of them: a higher limit is another try at the same run.

use std::hash::{Hash, Hasher};

use foldhash::{HashMap, HashMapExt};
use itertools::Itertools;

use super::Row;
use crate::base::digest;
use crate::question::{InstanceId, Mode, Part, Question, Setting, Switch, Switches, Target};

/// One search, whole or in parts: the question, and how it was asked to be searched.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SearchKey {
    question: Question,
    mode: Mode,
    /// As it was asked for, which may be `auto`.
    backend: String,
    solver: Option<String>,
    certify: bool,
    target: Target,
    switches: Switches,
    repetition: u32,
}

impl SearchKey {
    pub(crate) fn of(row: &Row) -> Self {
        let method = &row.request.method;
        Self {
            question: row.question().clone(),
            mode: row.request.mode,
            backend: method.backend.clone(),
            solver: method.solver.clone(),
            certify: method.certify,
            target: row.request.target,
            switches: row.asked,
            repetition: row.repetition,
        }
    }

    /// For the name of a file that another build must find again.
    pub(crate) fn digest(&self) -> String {
        let Self { question, mode, backend, certify, switches, repetition, .. } = self;
        let switches = switches.iter().format(" ");
        digest::of_bytes(format!("{} {mode} {backend} {certify} {switches} {repetition}", question.digest()))
    }

    /// For a search that saves itself. It is no timing, and may well go on with another machine's cores.
    pub(crate) fn on_any_threads(mut self) -> Self {
        self.switches[Switch::Threads as usize] = Setting::Number(1);
        self
    }

    /// For adding up the times of parts. A switch that did nothing makes no other search.
    pub(crate) fn as_in_force(row: &Row) -> Self {
        Self { switches: row.switches_in_force(), ..Self::of(row) }
    }

    /// The searches that differ only in n and repetition, so that one's timeout foretells the next's.
    pub(crate) fn across_sizes(mut self) -> Self {
        self.repetition = 0;
        match &mut self.question.instance {
            InstanceId::Puzzle(puzzle) => puzzle.n = 0,
            InstanceId::File(file) => (file.n, file.sha256) = (None, String::new()),
        }
        self
    }
}

/// One job of a plan. It has no partition, which a back end names only once it has started.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct JobKey(SearchKey, Option<Part>);

impl JobKey {
    pub(crate) fn of(row: &Row) -> Self {
        Self(SearchKey::of(row), row.part())
    }
}

/// One run, which a merge keeps once. Runs of one job differ in their partition, in their outside program, or in
/// whether their seed shuffled the input.
///
/// The build of klarner is left out, or no search would outlast an upgrade. Reports keep builds apart on their own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct RunKey {
    job: JobKey,
    split_id: String,
    program: String,
    is_shuffled: bool,
}

impl RunKey {
    fn of(row: &Row) -> Self {
        Self {
            job: JobKey::of(row),
            split_id: row.request.share.split_id.clone(),
            program: row.program_version().into(),
            is_shuffled: row.shuffle && row.request.method.seed != 0,
        }
    }
}

/// Stands for the row's [`RunKey`], which is too large to keep for each row.
struct ByRun<'a>(&'a Row);

impl PartialEq for ByRun<'_> {
    fn eq(&self, other: &Self) -> bool {
        RunKey::of(self.0) == RunKey::of(other.0)
    }
}

impl Eq for ByRun<'_> {}

impl Hash for ByRun<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        RunKey::of(self.0).hash(state);
    }
}

/// The number of each row's run. Runs count from 0, in the order that they first appear.
pub(super) fn run_numbers(rows: &[Row]) -> Vec<usize> {
    let mut numbers = HashMap::with_capacity(rows.len());
    let number = |row| {
        let next = numbers.len();
        *numbers.entry(ByRun(row)).or_insert(next)
    };
    rows.iter().map(number).collect()
}

/// One row, for telling whether a file has it. Every try at a run has its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct RowKey(RunKey, super::Reason, String);

impl RowKey {
    pub(super) fn of(row: &Row) -> Self {
        Self(RunKey::of(row), row.reason, row.provenance.started.clone())
    }
}

/// Whether the outside solver with the `recorded` digests is the one that `job` would run.
///
/// The digests are of the files of its command, in order. Rows before format 5 have only those of the first two words.
pub(crate) fn is_same_program(recorded: &str, job: &Row) -> bool {
    job.program_version().starts_with(recorded)
}
