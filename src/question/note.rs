//! Remarks for the user.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Reading, Switch};
use crate::base::memory;
use crate::base::number::counted;

/// Ignoring a note never gives a wrong answer, and never loses data. Anything that could is an error.
///
/// Each says here why it is harmless. No program reads their text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Note {
    /// No other plain reading changes the answer. `file` is empty for text that has none.
    Read {
        file: String,
        reading: Reading,
    },
    /// No run got to read the file, and each row says so.
    UnreadWithinLimits {
        file: String,
    },

    /// A switch never changes an answer, and the row records what was in force.
    IdleSwitch {
        switch: Switch,
        setting: String,
        target: String,
        is_always_on: bool,
    },
    /// The option has nothing to act on.
    IdleOption {
        flag: String,
        lacking: String,
    },
    /// Samples are timed on one thread, and the estimate is in core-hours.
    SamplesOnOneThread,

    /// Explains a "no" that needed no search.
    Obstacle(String),
    /// Says which question the "no" answers.
    NeedsFullBoard {
        pieces: String,
    },
    /// The evidence says so wherever the answer goes. This gives the reason.
    UncheckedEncoding {
        why: String,
    },
    /// The search is only slower.
    ShortOfCache,
    /// `--no-comments` was asked for, and the formula's satisfiability is the same.
    ProjectionDropped,

    /// Each says what kind of samples follow.
    ExactSamples {
        count: u64,
    },
    ChainSamples {
        steps: u64,
    },

    /// The row is `interrupted` unless it has its answer.
    Suspended,
    /// The row is a `memout`, which is run again where there is more.
    KilledForMemory {
        held: u64,
    },
    /// The row is `interrupted`, and is run again.
    CpuLimit,

    /// The old file is kept under another name, so that it cannot be taken for this run's.
    SetAside {
        from: PathBuf,
        to: PathBuf,
    },
    /// The board has passed the verifier, and only a fuller one replaces it.
    StartedFrom {
        file: PathBuf,
        pieces: String,
    },
    /// The cube has been verified and saved.
    Counterexample {
        puzzle: String,
        file: PathBuf,
    },

    /// The rows are of this very run, and the method that is shown is theirs.
    Replayed {
        ledger: PathBuf,
    },
    /// The old rows stay, and must agree with the new ones.
    RunsAgain {
        backend: String,
    },
    /// The search is as safe as one without a ledger.
    Unsplittable,
    /// The answer is `unknown` until the rest is done.
    PartlySaved {
        permille: u32,
        ledger: PathBuf,
    },
    /// Only time is at stake, and only if the user stops the search.
    StartsOver {
        has_ledger: bool,
    },
    /// A run that left no whole row counts as not made.
    CutRow {
        ledger: String,
        line: usize,
    },
    /// It adds nothing to any answer.
    NoRows {
        ledger: PathBuf,
    },
    /// The ledger that has them is left as it is.
    ColumnsNotCopied {
        ledger: PathBuf,
        columns: String,
    },
    /// Nothing that the output had is lost.
    EarlierRowsKept {
        ledger: PathBuf,
        rows: usize,
    },
    /// The rows keep their answers, and a search that needs its solution finds it again.
    SolutionsAbsent {
        ledger: PathBuf,
        count: usize,
    },

    /// Every row has still been held against the others.
    RepeatsTimedOnce {
        dropped: usize,
    },
    /// No score mixes them.
    ComparedApart {
        setups: usize,
    },
    /// No score is given.
    NotScored {
        title: String,
        why: String,
    },
}

impl Note {
    pub(crate) fn of_file(file: &Path, readings: Vec<Reading>) -> Vec<Self> {
        readings.into_iter().map(|reading| Self::Read { file: file.display().to_string(), reading }).collect()
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Read { file, reading } if file.is_empty() => reading.fmt(f),
            Self::Read { file, reading } => write!(f, "{file}: {reading}"),
            Self::UnreadWithinLimits { file } => write!(f, "{file}: it could not be read within the limits"),
            Self::IdleSwitch { switch, setting, target, is_always_on } => {
                let place = if *is_always_on { ", where it is always on" } else { " here" };
                write!(f, "--{switch} {setting} has no effect on {target}{place}")
            }
            Self::IdleOption { flag, lacking } => write!(f, "--{flag} has no effect without {lacking}"),
            Self::SamplesOnOneThread => f.write_str("--threads has no effect: each sample runs on one thread"),
            Self::Obstacle(why) => f.write_str(why),
            Self::NeedsFullBoard { pieces } => write!(f, "a solution has {pieces}; --queens K asks for another number"),
            Self::UncheckedEncoding { why } => write!(f, "the proof is checked, but its encoding is not, since {why}"),
            Self::ShortOfCache => {
                f.write_str("the cache of memo is full, which slows it; a larger --memory would help")
            }
            Self::ProjectionDropped => {
                f.write_str("without its 'c p show' line, a model counter may get another count from this file")
            }
            Self::ExactSamples { count } => {
                write!(f, "the samples are exactly uniform, and independent: each is drawn from all {count} solutions")
            }
            Self::ChainSamples { steps } => {
                write!(
                    f,
                    "the samples come from a chain whose limit is uniform, with {steps} steps from each to the next"
                )
            }
            Self::Suspended => f.write_str("the run was suspended for part of its wall time"),
            Self::KilledForMemory { held } => {
                let held = memory::format(*held as f64);
                write!(f, "the system ran out of memory, and its OOM killer ended the worker at {held}")
            }
            Self::CpuLimit => f.write_str("the run met the system's limit on CPU time (ulimit -t)"),
            Self::SetAside { from, to } => write!(f, "the earlier {} is kept as {}", from.display(), to.display()),
            Self::StartedFrom { file, pieces } => write!(f, "starting from the {pieces} in {}", file.display()),
            Self::Counterexample { puzzle, file } => {
                write!(f, "COUNTEREXAMPLE: a verified solution of {puzzle} is saved in {}", file.display())
            }
            Self::Replayed { ledger } => {
                write!(f, "nothing was searched: this answer is read from {}", ledger.display())
            }
            Self::RunsAgain { backend } => {
                write!(f, "the program of {backend} has changed since it made some rows, so those run again")
            }
            Self::Unsplittable => {
                f.write_str("this search cannot be split, so the ledger gets its row only when it ends")
            }
            Self::PartlySaved { permille, ledger } => {
                let percent = f64::from(*permille) / 10.0;
                write!(f, "{percent:.1}% is saved in {}; the same command goes on from there", ledger.display())
            }
            Self::StartsOver { has_ledger: true } => {
                f.write_str("a run that is interrupted starts over; with --split K, each part is saved as it ends")
            }
            Self::StartsOver { has_ledger: false } => {
                f.write_str("if this search is stopped, it starts over; with --ledger FILE it is saved as it goes")
            }
            Self::CutRow { ledger, line } => {
                write!(f, "{ledger}: line {line}: the last row is cut short before its format, so it is left out")
            }
            Self::NoRows { ledger } => write!(f, "{}: it has no rows", ledger.display()),
            Self::ColumnsNotCopied { ledger, columns } => {
                write!(f, "{}: its added columns ({columns}) are not copied", ledger.display())
            }
            Self::EarlierRowsKept { ledger, rows } => {
                write!(f, "{}: what it already has ({}) is merged too", ledger.display(), counted(rows, "row"))
            }
            Self::SolutionsAbsent { ledger, count } => {
                write!(f, "{}: {count} of its saved solutions are not beside it", ledger.display())
            }
            Self::RepeatsTimedOnce { dropped } => {
                write!(f, "rows that repeat a run are timed once ({dropped} dropped)")
            }
            Self::ComparedApart { setups } => write!(
                f,
                "the runs come from {setups} builds or machines, which are compared apart; see --mixed pool or rivals"
            ),
            Self::NotScored { title, why } => write!(f, "{title}: {why}"),
        }
    }
}
