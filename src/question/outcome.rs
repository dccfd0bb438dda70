//! What a search found.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::names::named_enum;
use crate::problem::Cell;

named_enum! {
    /// Whether there is a solution.
    pub enum Status as "status" {
        /// There is one.
        Sat = "sat",
        /// There is none.
        Unsat = "unsat",
        /// The search did not settle it.
        Unknown = "unknown",
    }
}

named_enum! {
    /// Why an answer can be believed.
    #[non_exhaustive]
    pub enum Evidence as "evidence" {
        /// A solution that passed the verifier.
        Witness = "witness",
        /// A refutation that passed the proof checker.
        Lrat = "lrat",
        /// A complete search, without a certificate.
        Exhaustive = "exhaustive",
        /// A board has no more lines, or cells, than this many pieces fill.
        Pigeonhole = "pigeonhole",
        /// The unchecked word of an outside solver.
        Claimed = "claimed",
    }
}

/// One solution, in the terms of its instance.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Solution {
    /// The queens or pairs of a problem, in increasing order.
    Cells(Vec<Cell>),
    /// The chosen options of a DLX file, counted from 0, in increasing order.
    Options(Vec<u32>),
    /// The true variables of a DIMACS file, in increasing order. The others are false.
    TrueVariables(Vec<u32>),
}

impl Solution {
    /// The queens, if this solves a problem or a variant.
    pub fn cells(&self) -> Option<&[Cell]> {
        match self {
            Self::Cells(cells) => Some(cells),
            _ => None,
        }
    }

    pub(crate) fn sort(&mut self) {
        match self {
            Self::Cells(cells) => cells.sort_unstable(),
            Self::Options(numbers) | Self::TrueVariables(numbers) => numbers.sort_unstable(),
        }
    }
}

/// What a back end measured on its way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stats {
    /// Seconds of set-up before the search proper: encoding, loading, building tables.
    pub encode_s: f64,
    /// Search nodes, or a SAT solver's conflicts.
    pub nodes: Option<u64>,
    /// Named figures, such as `anchors`. Those reported for a part add up over the parts.
    pub details: Vec<(String, u128)>,
    /// The partner that answered, if the back end took turns with one. It becomes the outcome's `backend_used`.
    #[serde(skip)]
    pub answered_by: Option<String>,
}

impl Stats {
    pub(crate) fn record(&mut self, name: &str, value: impl Into<u128>) {
        self.details.push((name.into(), value.into()));
    }

    /// Runs `work`, and books its time as set-up.
    pub(crate) fn set_up<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = std::time::Instant::now();
        let result = work();
        self.encode_s += start.elapsed().as_secs_f64();
        result
    }
}

/// Named figures for a person to read, such as `anchors 225, pairs 27`.
pub(crate) fn describe_figures(figures: &[(String, u128)]) -> String {
    figures.iter().map(|(name, value)| format!("{name} {value}")).join(", ")
}

/// The hashes of a checked refutation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Certificate {
    pub cnf_sha256: String,
    pub proof_sha256: String,
}

/// The answer of a search, with its evidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub(crate) status: Status,
    pub(crate) evidence: Option<Evidence>,
    pub(crate) backend_used: String,
    pub(crate) solution: Option<Solution>,
    pub(crate) count: Option<String>,
    pub(crate) split_id: Option<String>,
    pub(crate) certificate: Option<Certificate>,
    pub(crate) stats: Stats,
    pub(crate) solve_s: f64,
    pub(crate) check_s: f64,
    /// Things that the user should be told.
    pub(crate) notes: Vec<String>,
}

impl Outcome {
    pub(crate) fn unknown(backend_used: &str) -> Self {
        Self {
            status: Status::Unknown,
            evidence: None,
            backend_used: backend_used.into(),
            solution: None,
            count: None,
            split_id: None,
            certificate: None,
            stats: Stats::default(),
            solve_s: 0.0,
            check_s: 0.0,
            notes: Vec::new(),
        }
    }

    /// Whether there is a solution.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Why the answer can be believed; `None` when there is no answer.
    pub fn evidence(&self) -> Option<Evidence> {
        self.evidence
    }

    /// The back end that gave the answer.
    pub fn backend_used(&self) -> &str {
        &self.backend_used
    }

    /// The verified solution that [`solve`](crate::solve) found.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_ref()
    }

    /// The number of solutions in decimal, if a count or a listing ran to its end. It can pass any integer type.
    pub fn count(&self) -> Option<&str> {
        self.count.as_deref()
    }

    /// A figure that the back end reported, such as `anchors`, `pairs` or `triples` from `layers`.
    pub fn detail(&self, name: &str) -> Option<u128> {
        self.stats.details.iter().find(|(key, _)| key == name).map(|&(_, value)| value)
    }
}
