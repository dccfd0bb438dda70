//! Reads ledgers into a form that no longer depends on the order of their rows.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use itertools::Itertools;

use super::family::{Family, instance_label};
use super::known::known_term;
use crate::base::error::{Error, Result};
use crate::known::Sequence;
use crate::ledger::estimates::{Pool, pools};
use crate::ledger::merge::each_run_once;
use crate::ledger::optima::{self, Optimum};
use crate::ledger::totals::{self, Answer};
use crate::ledger::{self, Contents, Reason, Row, shards};
use crate::problem::Shape;
use crate::question::{Evidence, Mode, Note, Request, Status};
use crate::study::conjecture::{Verdict, verdict};

/// The build and the machine that made a row.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Setup {
    pub build: String,
    pub cpu: String,
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [build, cpu] = [&self.build, &self.cpu].map(|text| if text.is_empty() { "(not recorded)" } else { text });
        write!(f, "build {build} on {cpu}")
    }
}

/// The answer for one instance, with what its tables say beside it.
pub(super) struct Finding {
    pub family: Family,
    pub label: String,
    pub answer: Answer,
    /// Its files of cells, if they depend on n.
    pub cell_files: Option<String>,
    /// The back end and CPU time of the fastest verified solution. It shows existence better than a count does.
    witness: Option<(String, f64)>,
    /// The back ends that reached the status, each on its own,
    pub settled_by: Vec<String>,
    /// and those that reached the count.
    pub counted_by: Vec<String>,
    /// Why the runs without an answer ended, for each mode.
    pub setbacks: Vec<(Mode, Reason)>,
    pub was_counted: bool,
    /// Whom to credit for the known term, and that term.
    pub known: Option<(String, String)>,
    /// The first and the last n of the known sequence.
    pub known_span: Option<RangeInclusive<u64>>,
    /// How the answer contradicts what is known.
    pub fault: Option<String>,
    /// Where the first rows that it rests on stand.
    rows: String,
}

pub(crate) struct Ledgers {
    pub(super) findings: Vec<Finding>,
    pub(super) optima: Vec<Optimum>,
    pub(super) estimates: Vec<Pool>,
    /// Each run once for each setup that made it.
    pub(super) runs: BTreeMap<Setup, Vec<Row>>,
    /// How many rows that leaves out.
    pub(super) repeats: usize,
    /// The faults that were there before a filter took their rows away.
    pub(super) hidden_faults: Vec<String>,
    pub notes: Vec<Note>,
    /// A sentence for each sweep that lacks a whole shard.
    pub absent_shards: Vec<String>,
}

/// Names the version of each solver that made one of the rows, if any did.
pub(super) fn solver_note<'a>(rows: impl Iterator<Item = &'a Row>) -> Option<String> {
    let version =
        |row: &'a Row| (row.request.method.solver.as_ref().map(|_| row.backend()), &row.provenance.solver_version);
    let versions: BTreeSet<_> = rows.map(version).filter(|(_, version)| !version.is_empty()).collect();
    let named =
        |&(name, version): &(Option<&str>, &String)| name.map_or(version.clone(), |name| format!("{name} ({version})"));
    (!versions.is_empty()).then(|| format!("Solvers: {}.", versions.iter().map(named).join(", ")))
}

/// What the conjecture makes of the answer, if it is about a plain cube.
pub(super) fn cube_verdict(family: &Family, answer: &Answer) -> Option<Verdict> {
    family.plain_problem().filter(|problem| problem.definition().shape() == Shape::Cube)?;
    Some(verdict(answer.question.n().filter(|&n| n > 0)?, answer.status))
}

fn first_rows(rows: &[&Row]) -> String {
    let counts_first = rows.iter().filter(|row| row.is_answer()).sorted_by_key(|row| row.count.is_none());
    counts_first.take(3).map(|row| row.label()).join(", ")
}

impl Finding {
    /// The best evidence for the status.
    pub(super) fn evidence(&self) -> Option<Evidence> {
        self.witness.as_ref().map(|_| Evidence::Witness).or(self.answer.grounds.map(|grounds| grounds.evidence))
    }

    pub(super) fn is_past_known(&self) -> bool {
        self.known_span.as_ref().zip(self.answer.question.n()).is_some_and(|(span, n)| u64::from(n) > *span.end())
    }

    /// The back end and the CPU time that gave that evidence.
    pub(super) fn found_by(&self) -> (&str, f64) {
        self.witness.as_ref().map_or((&self.answer.backend, self.answer.cpu_s), |(backend, cpu_s)| (backend, *cpu_s))
    }

    fn new(answer: Answer, rows: &[&Row]) -> Result<Self> {
        let (mut settled_by, mut counted_by) = (Vec::new(), Vec::new());
        let by_backend = rows.iter().copied().filter(|row| row.is_answer()).into_group_map_by(|row| &row.backend_used);
        for (backend, own) in by_backend.iter().sorted_by_key(|&(backend, _)| backend) {
            let alone = if own.len() == rows.len() { &answer } else { &totals::answer(&answer.question, own)? };
            settled_by.extend((alone.status != Status::Unknown).then(|| backend.to_string()));
            counted_by.extend(alone.count.as_ref().map(|_| backend.to_string()));
        }
        // Back ends that split alike can share out the parts of one search.
        for backends in [&mut settled_by, &mut counted_by].into_iter().filter(|backends| backends.is_empty()) {
            backends.push(by_backend.keys().sorted().join("+"));
        }
        let family = Family::of(&answer.question);
        let witness = rows.iter().find(|row| row.status == Status::Sat && row.evidence == Some(Evidence::Witness));
        let unanswered = rows.iter().filter(|row| !row.is_answer());
        Ok(Self {
            label: instance_label(rows.iter().copied()),
            witness: witness.map(|row| (row.backend_used.clone(), row.cost.cpu_s.unwrap_or(0.0))),
            setbacks: unanswered.map(|row| (row.request.mode, row.reason)).sorted().dedup().collect(),
            was_counted: rows.iter().any(|row| row.request.mode == Mode::Count),
            known: known_term(&answer.question),
            known_span: Sequence::counting(&answer.question).and_then(Sequence::span),
            fault: answer.check_against_known().err().map(|fault| fault.to_string()),
            cell_files: rows.iter().map(|row| &row.provenance.cell_files).filter(|it| !it.is_empty()).min().cloned(),
            rows: first_rows(rows),
            family,
            answer,
            settled_by,
            counted_by,
        })
    }
}

/// A total order, fastest first, so that of equally good answers the fastest is the one that tables quote.
fn by_content(a: &Row, b: &Row) -> Ordering {
    fn key(row: &Row) -> impl Ord {
        let times = [row.cost.cpu_s, row.cost.wall_s].map(|seconds| seconds.map_or(u64::MAX, f64::to_bits));
        let method = &row.request.method;
        (times, row.question(), &method.backend, method.amo, row.part(), method.seed, row.repetition)
    }
    let everything = |row: &Row| format!("{:?}", Row { origin: None, ..row.clone() });
    key(a).cmp(&key(b)).then_with(|| everything(a).cmp(&everything(b)))
}

fn runs_by_setup(rows: Vec<Row>) -> BTreeMap<Setup, Vec<Row>> {
    let setup = |Row { provenance, .. }: &Row| Setup { build: provenance.build.clone(), cpu: provenance.cpu.clone() };
    let distinct = |(setup, mut rows): (Setup, Vec<Row>)| {
        // Of a run that was made twice, the earlier counts. Keeping the faster would flatter it.
        rows.sort_by_cached_key(|row| row.provenance.started.clone());
        (setup, each_run_once(rows))
    };
    // Most ledgers have one setup, and their rows can stay where they are.
    match rows.iter().map(setup).all_equal_value() {
        Ok(only) => [distinct((only, rows))].into(),
        Err(_) => rows.into_iter().into_group_map_by(setup).into_iter().map(distinct).collect(),
    }
}

impl Ledgers {
    /// Fails if some rows cannot all be true.
    pub(crate) fn read(paths: &[PathBuf]) -> Result<Self> {
        let Contents { mut rows, notes, .. } = ledger::load(paths)?;
        if rows.is_empty() {
            return Err(Error::input(format!("no rows in {}", paths.iter().map(|path| path.display()).join(", "))));
        }
        rows.sort_unstable_by(by_content);
        let (mut findings, mut labelled) = (Vec::new(), HashMap::new());
        for (question, rows) in totals::by_question(&rows) {
            // A file's rows that have no n take that of the rows that they have joined.
            if question.puzzle().is_none() {
                let others = rows.iter().map(|row| row.question()).filter(|&other| other != question);
                labelled.extend(others.map(|other| (other.clone(), question.clone())));
            }
            findings.push(Finding::new(totals::answer(question, &rows)?, &rows)?);
        }
        findings.sort_by_cached_key(|found| (found.family.clone(), found.answer.question.n(), found.label.clone()));
        for Row { request: Request { question, .. }, .. } in &mut rows {
            if let Some(with_n) = labelled.get(question) {
                *question = with_n.clone();
            }
        }

        let answers = findings.iter().map(|found| found.answer.clone()).collect_vec();
        let (optima, estimates) = (optima::optima(&rows, &answers)?, pools(&rows, &answers)?);
        let absent_shards = shards::absent(&rows, findings.iter().map(|found| &found.answer));
        let read = rows.len();
        let runs = runs_by_setup(rows);
        let repeats = read - runs.values().map(Vec::len).sum::<usize>();
        Ok(Self { findings, optima, estimates, runs, repeats, hidden_faults: Vec::new(), notes, absent_shards })
    }

    /// One line for each answer that contradicts what is known.
    pub(crate) fn faults(&self) -> Vec<String> {
        let faults = self.findings.iter().filter_map(|it| Some(format!("{}; see {}", it.fault.as_ref()?, it.rows)));
        let bounds = self.optima.iter().filter_map(|it| it.check_against_known().err());
        let bounds = bounds.chain(self.estimates.iter().filter_map(|it| it.check_against_known().err()));
        self.hidden_faults.iter().cloned().chain(faults).chain(bounds.map(|fault| fault.to_string())).unique().collect()
    }
}
