//! The columns of a ledger, and how their cells become a row. `docs/ledger.md` says what each holds.

use num_bigint::BigUint;

use super::cell::Value;
use super::{Reason, Row};
use crate::base::error::{Error, Result};
use crate::base::memory::MIB;
use crate::format::table::unguard_text;
use crate::format::text::quote;
use crate::problem::{Cell, Puzzle, Rules, Variant};
use crate::question::{Evidence, Feature, InstanceId, Mode, Part, Request, Status, UserFile};

/// What may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    /// No cell is ever empty.
    Filled,
    /// An empty cell means something, so the column must be there to say it.
    Present,
    /// No answer, total or score depends on it.
    Optional,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    pub name: &'static str,
    pub need: Need,
    /// The format that brought it in. A row has the least format that its filled cells need.
    pub since: u32,
}

/// The cells that make a value only together, or in another unit.
#[derive(Default)]
struct Loose {
    problem: String,
    n: Option<u32>,
    given: Vec<Cell>,
    blocked: Vec<Cell>,
    rules: String,
    invariant: String,
    queens: Option<u32>,
    instance_sha256: String,
    part: Option<u64>,
    parts: Option<u64>,
    memory_mib: Option<f64>,
}

/// Gives the header, the writer and the reader from one list, so that they cannot drift apart.
macro_rules! columns {
    (|$row:ident, $loose:ident| $($since:literal $need:ident $name:ident: $place:expr,)+) => {
        /// In the order that they are written. [`FORMAT_COLUMN`] follows them.
        pub(super) const COLUMNS: &[Column] =
            &[$(Column { name: stringify!($name), need: Need::$need, since: $since },)+];

        fn write_cells($row: &Row, $loose: &Loose) -> Vec<String> {
            vec![$($place.write(),)+]
        }

        fn least_format($row: &Row, $loose: &Loose) -> u32 {
            1_u32 $(.max(if $since == 1 || $place.write().is_empty() { 1 } else { $since }))+
        }

        fn read_cells<'a>(mut cells: impl Iterator<Item = &'a str>, $row: &mut Row, $loose: &mut Loose) -> Result<()> {
            $($place = read(stringify!($name), Need::$need, cells.next().unwrap_or_default())?;)+
            Ok(())
        }
    };
}

columns! { |row, loose|
    1 Filled problem: loose.problem,
    1 Present n: loose.n,
    1 Filled mode: row.request.mode,
    1 Filled backend: row.request.method.backend,
    1 Present backend_used: row.backend_used,
    1 Present part: loose.part,
    1 Present parts: loose.parts,
    1 Present split_id: row.request.share.split_id,
    1 Filled status: row.status,
    1 Filled reason: row.reason,
    1 Present count: row.count,
    1 Present evidence: row.evidence,
    1 Present wall_s: row.cost.wall_s,
    1 Present cpu_s: row.cost.cpu_s,
    1 Optional peak_mib: row.cost.peak_mib,
    1 Optional encode_s: row.cost.encode_s,
    1 Optional solve_s: row.cost.solve_s,
    1 Optional check_s: row.cost.check_s,
    1 Filled threads: row.request.limits.threads,
    1 Optional nodes: row.cost.nodes,
    1 Present details: row.details,
    1 Present amo: row.request.method.amo,
    1 Present symmetry: row.request.method.symmetry,
    1 Present implied: row.request.method.implied,
    1 Filled orbits: row.request.question.orbits,
    1 Filled certify: row.request.method.certify,
    1 Filled seed: row.request.method.seed,
    1 Filled repetition: row.repetition,
    1 Present timeout_s: row.request.limits.timeout_s,
    1 Present memory_mib: loose.memory_mib,
    1 Present solver: row.request.method.solver,
    1 Present file: row.provenance.file,
    1 Present given: loose.given,
    1 Present blocked: loose.blocked,
    1 Filled instance_sha256: loose.instance_sha256,
    1 Optional size: row.provenance.size,
    1 Present solution: row.solution,
    1 Present cnf_sha256: row.cnf_sha256,
    1 Present proof_sha256: row.proof_sha256,
    1 Present message: row.message,
    1 Filled build: row.provenance.build,
    1 Present solver_version: row.provenance.solver_version,
    1 Present cpu: row.provenance.cpu,
    1 Filled started: row.provenance.started,
    2 Present rules: loose.rules,
    2 Present invariant: loose.invariant,
    2 Present queens: loose.queens,
    3 Present best: row.best,
    3 Present bound: row.bound,
    4 Present vectors: row.request.method.vectors,
}

/// The last column. It is never empty, so a row that was cut short shows.
pub(super) const FORMAT_COLUMN: &str = "format";

pub(super) fn read<T: Value>(column: &str, need: Need, cell: &str) -> Result<T> {
    if need == Need::Filled && cell.is_empty() {
        return Err(Error::input(format!("column {column} is empty")));
    }
    T::read(cell).map_err(|error| error.within(format!("column {column}")))
}

impl Loose {
    fn of(Request { question, share, limits, .. }: &Request) -> Self {
        let (part, parts) = share.part.map(|part| (part.index, part.of)).unzip();
        let memory_mib = limits.memory.map(|bytes| bytes as f64 / MIB);
        let (problem, n, instance_sha256) = (question.name().into(), question.n(), question.digest());
        let any = Self { problem, n, instance_sha256, part, parts, memory_mib, ..Self::default() };
        let Some(puzzle) = question.puzzle() else { return any };
        let Puzzle { rules, n: _, given, blocked, invariant: _, queens } = puzzle.clone();
        let rules = rules.variant().map(|variant| variant.movement().to_string()).unwrap_or_default();
        Self { given, blocked, rules, invariant: puzzle.maps(), queens, ..any }
    }

    fn puzzle(&self) -> Result<Puzzle> {
        let unknown = |_| {
            format!("column file is empty, as is any column rules, but {} is no built-in problem", quote(&self.problem))
        };
        let rules = match self.rules.as_str() {
            "" => Rules::BuiltIn(self.problem.parse().map_err(unknown).map_err(Error::input)?),
            line => {
                Rules::Variant(Variant::from_line(&self.problem, line).map_err(|error| error.within("column rules"))?)
            }
        };
        let n = self.n.ok_or_else(|| Error::input("column n is empty, and so is column file"))?;
        let blame = |columns: &'static str| move |error| Error::input(error).within(columns);
        let puzzle = Puzzle::new(rules, n).and_then(|puzzle| puzzle.with_cells(&self.given, &self.blocked));
        let puzzle = puzzle.map_err(blame("columns n, given and blocked"))?;
        let puzzle = puzzle.with_queens(self.queens).map_err(blame("column queens"))?;
        self.invariant.split_whitespace().try_fold(puzzle, Puzzle::invariant_under).map_err(blame("column invariant"))
    }

    fn fill(self, Row { request, provenance, .. }: &mut Row) -> Result<()> {
        if provenance.file.is_empty() {
            request.question.instance = InstanceId::Puzzle(self.puzzle()?);
            // Without this, a lost cell would turn "no, with these queens given" into "no".
            if request.question.digest() != self.instance_sha256 {
                return Err(Error::input(
                    "column instance_sha256 is not the digest of what problem, n, given, blocked, file, rules, invariant and queens say",
                ));
            }
        } else {
            request.question.instance =
                InstanceId::File(UserFile { name: self.problem, n: self.n, sha256: self.instance_sha256 });
            // Of all that a SAT solver is given, only a formula needs no encoding.
            request.outline.features.extend(request.method.amo.is_none().then_some(Feature::Formulas));
        }
        request.share.part = match (self.part, self.parts) {
            (Some(index), Some(of)) => {
                Some(Part::new(index, of).map_err(|error| Error::input(format!("part {error}")))?)
            }
            (None, None) => None,
            _ => return Err(Error::input("part and parts must both be filled, or both be empty")),
        };
        request.limits.memory = self.memory_mib.map(|mib| (mib * MIB).round() as u64);
        Ok(())
    }
}

impl Row {
    /// One cell for each of [`COLUMNS`].
    pub(super) fn cells(&self) -> Vec<String> {
        write_cells(self, &Loose::of(&self.request))
    }

    /// The least format that has a column for each of its filled cells.
    pub(super) fn format(&self) -> u32 {
        least_format(self, &Loose::of(&self.request))
    }

    pub(crate) fn cell(&self, name: &str) -> Option<String> {
        let place = COLUMNS.iter().position(|column| column.name == name)?;
        Some(unguard_text(&self.cells()[place]))
    }

    /// The inverse of [`Row::cells`]. A row that contradicts itself is refused, since any reading of it could be wrong.
    pub(super) fn from_cells<'a>(cells: impl Iterator<Item = &'a str>) -> Result<Self> {
        let (mut row, mut loose) = (Self::skipped(Request::default()), Loose::default());
        read_cells(cells, &mut row, &mut loose)?;
        loose.fill(&mut row)?;
        match (row.contradiction(), row.emptied_column()) {
            (Some(fault), _) => Err(Error::input(fault)),
            (_, Some(column)) => Err(Error::input(format!("column {column} is empty, but such a run always fills it"))),
            (None, None) => Ok(row),
        }
    }

    fn contradiction(&self) -> Option<&'static str> {
        let (share, is_zero) = (&self.request.share, self.count.as_ref().map(|count| *count == BigUint::ZERO));
        Some(match () {
            _ if share.part.is_none() && !share.split_id.is_empty() => "the row has a split_id, but no part",
            _ if self.status != Status::Unknown && self.reason != Reason::Done => {
                "the row has an answer, but is not done"
            }
            _ if self.count.is_some() && !self.is_answer() => "the row has a count, but no answer",
            _ if is_zero.is_some_and(|zero| zero != (self.status == Status::Unsat)) => {
                "the count contradicts the status"
            }
            _ if self.request.mode == Mode::Maximize && self.status != Status::Unknown => {
                "the row has a status, but a maximizing run gives none"
            }
            _ if self.best.zip(self.bound).is_some_and(|(best, bound)| best > bound) => "best is above bound",
            _ => return None,
        })
    }

    /// A column that the rest of the row shows to have had a value.
    fn emptied_column(&self) -> Option<&'static str> {
        let Self { request: Request { mode, method, share, limits, .. }, reason, cost, provenance, .. } = self;
        let (is_answer, is_proved) = (self.is_answer(), self.evidence == Some(Evidence::Lrat));
        let has_searched = is_answer || *reason == Reason::Timeout && !self.backend_used.is_empty();
        let emptied = [
            ("backend_used", *reason == Reason::Done && self.backend_used.is_empty()),
            ("split_id", has_searched && share.part.is_some() && share.split_id.is_empty()),
            ("count", is_answer && *mode == Mode::Count && self.count.is_none()),
            ("evidence", is_answer && self.evidence.is_none()),
            ("best", *mode == Mode::Maximize && *reason == Reason::Done && self.best.is_none()),
            ("bound", self.best.is_some() && self.bound.is_none()),
            ("wall_s", *reason != Reason::Skipped && cost.wall_s.is_none()),
            ("cpu_s", *reason != Reason::Skipped && cost.cpu_s.is_none()),
            ("timeout_s", *reason == Reason::Timeout && limits.timeout_s.is_none()),
            ("memory_mib", *reason == Reason::Memout && limits.memory.is_none()),
            ("solver", provenance.solver_version.starts_with("sha256 ") && method.solver.is_none()),
            ("solver_version", method.solver.is_some() && provenance.solver_version.is_empty()),
            ("cnf_sha256", is_proved && self.cnf_sha256.is_empty()),
            ("proof_sha256", is_proved && self.proof_sha256.is_empty()),
        ];
        let emptied = emptied.into_iter().find(|&(_, is_emptied)| is_emptied);
        emptied.map(|(column, _)| column).or_else(|| self.emptied_switch().map(|switch| switch.name()))
    }
}
