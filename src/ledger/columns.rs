//! The columns of a ledger, and how their cells become a row. `docs/ledger.md` says what each holds.

use std::sync::LazyLock;

use itertools::Itertools;

use super::cell::{Derived, Value};
use super::{Row, old_rows, soundness};
use crate::base::error::{Error, Result};
use crate::base::memory::MIB;
use crate::format::table::unguard_text;
use crate::format::text::quote;
use crate::problem::{Cell, Extent, Goal, Pieces, Puzzle, Rules, Variant};
use crate::question::{Estimate, Feature, InstanceId, Part, Question, Request, Switch, UserFile};

/// The format of the rows that this build writes.
pub(super) const FORMAT: u32 = 5;

/// What may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    /// No cell is ever empty.
    Filled,
    /// An empty cell means something, so the column must be there to say it.
    Present,
    /// Some ledgers of its format lack it, and gain it with their next row. If it is deleted, that row's check fails.
    Added,
    /// No answer, total or score depends on it.
    Optional,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    pub name: &'static str,
    pub need: Need,
    /// The format that brought it in.
    pub since: u32,
}

/// The cells that state an instance. Rows in sequence mostly share them, and they are slow to make and to read.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Stated {
    problem: String,
    n: Option<u32>,
    given: Vec<Cell>,
    blocked: Vec<Cell>,
    rules: String,
    invariant: String,
    queens: Option<u32>,
    instance_sha256: String,
    sides: Option<Extent>,
    walls: Vec<Cell>,
    goal: Option<Goal>,
    /// `best`, or the formula that gave `queens`.
    pieces: String,
}

/// The puzzle that was read last, with its cells.
pub(super) type LastPuzzle = Option<(Stated, InstanceId)>;

/// The other cells that make a value only together, or in another unit.
#[derive(Default)]
struct Loose {
    part: Option<u64>,
    parts: Option<u64>,
    memory_mib: Option<f64>,
    /// Such as `amo=product threads=2`.
    asked: String,
    shard: Option<u64>,
    shards: Option<u64>,
    log10: Derived,
    log10_low: Derived,
    log10_high: Derived,
    check: String,
    shuffle: Option<bool>,
}

/// Gives the header, the writer and the reader from one list, so that they cannot drift apart.
macro_rules! columns {
    (|$row:ident, $stated:ident, $loose:ident| $($since:literal $need:ident $name:ident: $place:expr,)+) => {
        /// In the order that they are written. [`FORMAT_COLUMN`] follows them.
        pub(super) const COLUMNS: &[Column] =
            &[$(Column { name: stringify!($name), need: Need::$need, since: $since },)+];

        fn write_cells($row: &Row, $stated: &Stated, $loose: &Loose) -> [String; COLUMNS.len()] {
            [$($place.write(),)+]
        }

        fn read_cells<'a>(
            mut cells: impl Iterator<Item = &'a str>,
            $row: &mut Row,
            $stated: &mut Stated,
            $loose: &mut Loose,
        ) -> Result<()> {
            $($place = read(stringify!($name), Need::$need, cells.next().unwrap_or_default())?;)+
            Ok(())
        }
    };
}

columns! { |row, stated, loose|
    1 Filled problem: stated.problem,
    1 Present n: stated.n,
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
    1 Present given: stated.given,
    1 Present blocked: stated.blocked,
    1 Filled instance_sha256: stated.instance_sha256,
    1 Optional size: row.provenance.size,
    1 Present solution: row.solution,
    1 Present cnf_sha256: row.cnf_sha256,
    1 Present proof_sha256: row.proof_sha256,
    1 Present message: row.message,
    1 Filled build: row.provenance.build,
    1 Present solver_version: row.provenance.solver_version,
    1 Present cpu: row.provenance.cpu,
    1 Filled started: row.provenance.started,
    2 Present rules: stated.rules,
    2 Present invariant: stated.invariant,
    2 Present queens: stated.queens,
    3 Present best: row.best,
    3 Present bound: row.bound,
    4 Present vectors: row.request.method.vectors,
    5 Present asked: loose.asked,
    5 Present cell_files: row.provenance.cell_files,
    5 Present shard: loose.shard,
    5 Present shards: loose.shards,
    5 Added target_error: row.request.target.error,
    5 Added runs: row.request.target.runs,
    5 Added estimate: row.estimate,
    5 Added log10: loose.log10,
    5 Added log10_low: loose.log10_low,
    5 Added log10_high: loose.log10_high,
    5 Added sides: stated.sides,
    5 Added walls: stated.walls,
    5 Added goal: stated.goal,
    5 Added pieces: stated.pieces,
    5 Added shuffle: loose.shuffle,
    5 Added variables: row.cost.variables,
    5 Added clauses: row.cost.clauses,
    5 Present check: loose.check,
}

/// The last column. It is never empty, so a row that was cut short shows.
pub(super) const FORMAT_COLUMN: &str = "format";

pub(super) fn read<T: Value>(column: &str, need: Need, cell: &str) -> Result<T> {
    if need == Need::Filled && cell.is_empty() {
        return Err(Error::input(format!("column {column} is empty")));
    }
    T::read(cell).map_err(|error| error.within(format!("column {column}")))
}

fn part_of(column: &str, index: Option<u64>, of: Option<u64>) -> Result<Option<Part>> {
    match (index, of) {
        (Some(index), Some(of)) => Part::new(index, of).map(Some).map_err(|it| Error::input(format!("{column} {it}"))),
        (None, None) => Ok(None),
        _ => Err(Error::input(format!("{column} and {column}s must both be filled, or both be empty"))),
    }
}

impl Stated {
    pub(super) fn of(question: &Question) -> Self {
        let (problem, n, instance_sha256) = (question.name().into(), question.n(), question.digest());
        let any = Self { problem, n, instance_sha256, ..Self::default() };
        let Some(puzzle) = question.puzzle() else { return any };
        let Puzzle { rules, n: _, sides, walls, goal: _, given, blocked, quotas, invariant: _, queens } =
            puzzle.clone();
        debug_assert!(quotas.is_empty(), "no plan states a quota");
        let rules = rules.variant().map(|variant| variant.line()).unwrap_or_default();
        let pieces = queens.filter(|it| !matches!(it, Pieces::Exactly(_))).map(|it| it.to_string()).unwrap_or_default();
        let (invariant, queens, goal) = (puzzle.maps(), puzzle.asked_pieces(), puzzle.stated_goal());
        Self { given, blocked, rules, invariant, queens, sides, walls, goal, pieces, ..any }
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
        let puzzle = Puzzle::sized(rules, self.sides.filter(|sides| sides.n() == n).unwrap_or(n.into()));
        let puzzle = puzzle.and_then(|puzzle| puzzle.with_cells(&self.given, &self.blocked));
        let puzzle = puzzle.map_err(blame("columns n, given and blocked"))?;
        let puzzle = puzzle.with_walls(&self.walls).map_err(blame("column walls"))?;
        let puzzle = puzzle.with_goal(self.goal).map_err(blame("column goal"))?;
        let pieces =
            (!self.pieces.is_empty()).then(|| self.pieces.parse()).transpose().map_err(blame("column pieces"))?;
        let puzzle = puzzle.with_queens(pieces.or(self.queens.map(Pieces::Exactly))).map_err(blame("column queens"))?;
        self.invariant.split_whitespace().try_fold(puzzle, Puzzle::invariant_under).map_err(blame("column invariant"))
    }

    fn fill(&self, Row { request, provenance, .. }: &mut Row, last: &mut LastPuzzle) -> Result<()> {
        if !provenance.file.is_empty() {
            let (name, sha256) = (self.problem.clone(), self.instance_sha256.clone());
            request.question.instance = InstanceId::File(UserFile { name, n: self.n, sha256 });
            // Of all that a SAT solver is given, only a formula needs no encoding.
            request.outline.features.extend(request.method.amo.is_none().then_some(Feature::Formulas));
        } else if let Some((_, instance)) = last.as_ref().filter(|(stated, _)| stated == self) {
            request.question.instance = instance.clone();
        } else {
            request.question.instance = InstanceId::Puzzle(self.puzzle()?);
            // Without this, a lost cell would turn "no, with these queens given" into "no".
            if request.question.digest() != self.instance_sha256 {
                return Err(Error::input(
                    "column instance_sha256 is not the digest of what problem, n, given, blocked, file, rules, invariant, queens, sides, walls, goal and pieces say",
                ));
            }
            *last = Some((self.clone(), request.question.instance.clone()));
        }
        Ok(())
    }
}

impl Loose {
    fn of(row: &Row, instance_sha256: &str) -> Self {
        let Request { share, limits, .. } = &row.request;
        let [(part, parts), (shard, shards)] = [share.part, row.shard].map(|it| it.map(|it| (it.index, it.of)).unzip());
        let differing = itertools::izip!(Switch::ALL, row.asked, row.switches_in_force());
        let differing = differing.filter(|(_, asked, in_force)| asked != in_force);
        let (low, high) = row.estimate.as_ref().and_then(Estimate::interval).unzip();
        Self {
            part,
            parts,
            memory_mib: limits.memory.map(|bytes| bytes as f64 / MIB),
            asked: differing.map(|(switch, asked, _)| format!("{switch}={asked}")).join(" "),
            shard,
            shards,
            log10: Derived(row.estimate.as_ref().and_then(Estimate::log10)),
            log10_low: Derived(low),
            log10_high: Derived(high),
            check: soundness::check_of(row, instance_sha256),
            shuffle: row.shuffle.then_some(true),
        }
    }

    fn fill(&self, row: &mut Row) -> Result<()> {
        row.request.share.part = part_of("part", self.part, self.parts)?;
        row.request.limits.memory = self.memory_mib.map(|mib| (mib * MIB).round() as u64);
        (row.shard, row.asked) = (part_of("shard", self.shard, self.shards)?, row.switches_in_force());
        row.shuffle = self.shuffle == Some(true);
        for entry in self.asked.split_whitespace() {
            let blame = |error| Error::input(error).within("column asked");
            let (name, word) = entry.split_once('=').unwrap_or((entry, ""));
            let switch: Switch = name.parse().map_err(blame)?;
            row.asked[switch as usize] = switch.parse(word).map_err(blame)?;
        }
        Ok(())
    }
}

/// One cell for each of [`COLUMNS`]. `stated` must be of the row's question.
pub(super) fn cells(row: &Row, stated: &Stated) -> [String; COLUMNS.len()] {
    write_cells(row, stated, &Loose::of(row, &stated.instance_sha256))
}

/// The text under each column.
pub(crate) fn named_cells(row: &Row) -> impl Iterator<Item = (&'static str, String)> + use<> {
    let texts = cells(row, &Stated::of(row.question()));
    COLUMNS.iter().zip(texts).map(|(column, cell)| (column.name, unguard_text(&cell)))
}

/// The inverse of [`cells`]. A row that is not sound is refused, since any reading of it could be wrong.
pub(super) fn row<'a>(cells: impl Iterator<Item = &'a str>, format: u32, last: &mut LastPuzzle) -> Result<Row> {
    static BLANK: LazyLock<Row> = LazyLock::new(|| Row::skipped(Request::default()));
    let (mut row, mut stated, mut loose) = (BLANK.clone(), Stated::default(), Loose::default());
    read_cells(cells, &mut row, &mut stated, &mut loose)?;
    stated.fill(&mut row, last)?;
    loose.fill(&mut row)?;
    soundness::require(&row)?;
    if format < FORMAT && loose.check.is_empty() {
        old_rows::migrate(&mut row);
    } else if loose.check != soundness::check_of(&row, &stated.instance_sha256) {
        return Err(soundness::changed());
    }
    Ok(row)
}
