//! What a ledger says about one run.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::base::names::named_enum;
use crate::question::{Estimate, Evidence, Grounds, Part, Question, Request, Setting, Status, Switch, Switches};

named_enum! {
    /// Why a run ended.
    pub(crate) enum Reason as "reason" {
        Done = "done",
        Timeout = "timeout",
        Memout = "memout",
        Unsupported = "unsupported",
        Interrupted = "interrupted",
        Skipped = "skipped",
        Error = "error",
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// Its switches are those that were in force.
    pub request: Request,
    /// The switches as they were asked for, which resuming goes by.
    pub asked: Switches,
    /// Whether the seed chose the order of the search. Seed 0 chooses the order as it is.
    pub shuffle: bool,
    pub repetition: u32,
    /// The shard of its sweep.
    pub shard: Option<Part>,
    /// Empty if no back end had started.
    pub backend_used: String,
    pub status: Status,
    pub reason: Reason,
    pub count: Option<BigUint>,
    pub evidence: Option<Evidence>,
    /// The value of the best solution in a search for an optimum, and the nearest bound that it proved.
    pub best: Option<u64>,
    pub bound: Option<u64>,
    /// What an approximating run had when it ended. Such a row has no status and no count.
    pub estimate: Option<Estimate>,
    /// The back end's figures, as `anchors=225 pairs=27`.
    pub details: String,
    /// The file of a solution, relative to the ledger.
    pub solution: String,
    pub cnf_sha256: String,
    pub proof_sha256: String,
    /// The error or the notes, for people alone.
    pub message: String,
    pub cost: Cost,
    pub provenance: Provenance,
    /// The file and line that the row was read from.
    pub origin: Option<(Arc<str>, u64)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub wall_s: Option<f64>,
    pub cpu_s: Option<f64>,
    pub peak_mib: Option<f64>,
    pub encode_s: Option<f64>,
    pub solve_s: Option<f64>,
    pub check_s: Option<f64>,
    pub nodes: Option<u64>,
    /// Those of a SAT solver's formula.
    pub variables: Option<u64>,
    pub clauses: Option<u64>,
}

/// The CPU seconds of all these rows. `sum` would give -0 for none.
pub(crate) fn total_cpu_s<'a>(rows: impl IntoIterator<Item = &'a Row>) -> f64 {
    rows.into_iter().filter_map(|row| row.cost.cpu_s).fold(0.0, |sum, seconds| sum + seconds)
}

/// What was run, where and when.
#[derive(Clone, Debug, Default)]
pub(crate) struct Provenance {
    /// The path of a user's file.
    pub file: String,
    /// The files of given and blocked cells, if they depend on n. Their runs make one sequence.
    pub cell_files: String,
    /// Its options or variables, or a problem's cells.
    pub size: Option<u64>,
    pub build: String,
    pub solver_version: String,
    pub cpu: String,
    pub started: String,
}

impl Row {
    /// The row of a run that was not made.
    pub(crate) fn skipped(request: Request) -> Self {
        Self {
            asked: Switch::settings(&request),
            request,
            shuffle: false,
            repetition: 0,
            shard: None,
            backend_used: String::new(),
            status: Status::Unknown,
            reason: Reason::Skipped,
            count: None,
            evidence: None,
            best: None,
            bound: None,
            estimate: None,
            details: String::new(),
            solution: String::new(),
            cnf_sha256: String::new(),
            proof_sha256: String::new(),
            message: String::new(),
            cost: Cost::default(),
            provenance: Provenance::default(),
            origin: None,
        }
    }

    pub(crate) fn question(&self) -> &Question {
        &self.request.question
    }

    /// `None` for a whole instance.
    pub(crate) fn part(&self) -> Option<Part> {
        self.request.share.part
    }

    /// The back end as it was asked for, which may be `auto`.
    pub(crate) fn backend(&self) -> &str {
        &self.request.method.backend
    }

    /// The back end that ran, or else the one that was asked for.
    pub(crate) fn answered_by(&self) -> &str {
        if self.backend_used.is_empty() { self.backend() } else { &self.backend_used }
    }

    pub(crate) fn grounds(&self) -> Option<Grounds> {
        self.evidence.map(|evidence| Grounds::of(evidence, &self.request))
    }

    /// The digest of an outside solver.
    pub(crate) fn program_version(&self) -> &str {
        if self.request.method.solver.is_some() { &self.provenance.solver_version } else { "" }
    }

    /// Whether the run ended with an answer.
    pub(crate) fn is_answer(&self) -> bool {
        self.reason == Reason::Done && self.status != Status::Unknown
    }

    /// Whether that answer gives the number of solutions.
    pub(crate) fn is_counted(&self) -> bool {
        self.count.is_some() || self.status == Status::Unsat
    }

    /// The named figures in `details`.
    pub(crate) fn figures(&self) -> impl Iterator<Item = (&str, u128)> {
        self.details
            .split(' ')
            .filter_map(|figure| figure.split_once('=').and_then(|(name, value)| Some((name, value.parse().ok()?))))
    }

    pub(crate) fn set_figures(&mut self, figures: &[(String, u128)]) {
        self.details = figures.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ");
    }

    pub(crate) fn add_to_message(&mut self, words: impl std::fmt::Display) {
        self.message += &format!("{}{words}", if self.message.is_empty() { "" } else { "; " });
    }

    /// The switches as its columns have them. One that did nothing is empty there, and counts as on.
    pub(crate) fn switches_in_force(&self) -> Switches {
        let mut switches = Switch::settings(&self.request);
        for switch in [Switch::Symmetry, Switch::Implied].into_iter().filter(|it| !it.is_set(&self.request)) {
            switches[switch as usize] = Setting::ON;
        }
        switches
    }

    /// The back end, and where the row stands if it was read from a file.
    pub(crate) fn label(&self) -> String {
        match &self.origin {
            Some((file, line)) => format!("{} ({file}, line {line})", self.backend()),
            None => self.backend().into(),
        }
    }
}
