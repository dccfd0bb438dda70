//! Joins ledgers into one that holds each run once.

use std::cmp::Reverse;
use std::fs::File;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::keys::run_numbers;
use super::lock::Locked;
use super::write::write_ledger;
use super::{Contents, Reason, Row, SOLUTIONS, Totals, estimates, load, read};
use crate::base::error::{Error, InFile, Result};
use crate::format::output::{folder_of, is_same_file, is_stream, replace_file, spare_read_only, write_file};
use crate::format::text;
use crate::question::Note;

/// Which of several rows of one run is worth keeping: an answer, or else the highest limit that was not enough.
/// Of searches for an optimum or an estimate, the one that got furthest comes first.
fn worth(row: &Row) -> impl PartialOrd + use<> {
    let ending = match row.reason {
        Reason::Done => (4 + u8::from(row.is_answer()), 0.0),
        Reason::Timeout => (3, row.request.limits.timeout_s.unwrap_or(0.0)),
        Reason::Memout => (2, row.request.limits.memory.unwrap_or(0) as f64),
        Reason::Unsupported | Reason::Error => (1, 0.0),
        Reason::Interrupted | Reason::Skipped => (0, 0.0),
    };
    let merit = |value| row.request.direction().merit(value);
    (row.best.map(merit), row.bound.map(merit).map(Reverse), estimates::reach(row), ending)
}

/// One row for each run, in the order that the runs first appear.
pub(crate) fn each_run_once(mut rows: Vec<Row>) -> Vec<Row> {
    let mut runs: usize = 0;
    for (index, place) in run_numbers(&rows).into_iter().enumerate() {
        let (row, kept) = (&rows[index], &rows[place]);
        // A run that a later build has made again should not look stale after the merge.
        let is_redone =
            kept.provenance.build != row.provenance.build && kept.provenance.started < row.provenance.started;
        if place != index && (place == runs || worth(row) > worth(kept) || is_redone && worth(row) == worth(kept)) {
            rows.swap(place, index);
        }
        runs = runs.max(place + 1);
    }
    rows.truncate(runs);
    rows
}

/// Keeps the `solution` column true when the rows move to another folder.
fn copy_solutions(input: &Path, names: &[String], out: &Path) -> Result<Option<Note>> {
    let mut count = 0;
    for name in names.iter().filter(|name| Path::new(name).parent() == Some(Path::new(SOLUTIONS))) {
        let (from, to) = (folder_of(input).join(name), folder_of(out).join(name));
        if !to.exists() && from.is_file() {
            write_file(&to, |copy| Ok(std::io::copy(&mut File::open(&from)?, copy).map(drop)?))?;
        }
        count += usize::from(!to.exists());
    }
    Ok((count > 0).then(|| Note::SolutionsAbsent { ledger: input.to_owned(), count }))
}

/// Ledgers that have been read, and that agree with each other.
pub(crate) struct Merge {
    pub totals: Totals,
    /// Each run once.
    pub rows: Vec<Row>,
    pub duplicates: usize,
    pub notes: Vec<Note>,
    remarks: Vec<String>,
    /// For each input in another folder than the output, the solutions that its rows name.
    solutions: Vec<(PathBuf, Vec<String>)>,
    /// Keeps sweeps away from an output that is there already.
    _lock: Option<Locked>,
}

/// What the output has already. All of it must come through.
fn read_output(locked: &Locked, out: &Path) -> Result<Contents> {
    let mut contents = read::parse(&locked.bytes().and_then(text::decode).in_file(out)?, out)?;
    contents.remarks.append(&mut contents.titles);
    if !contents.added_columns.is_empty() {
        let columns = contents.added_columns.join(", ");
        return Err(Error::input(format!("its added columns ({columns}) would be lost; merge into a new file")))
            .in_file(out);
    }
    Ok(contents)
}

impl Merge {
    /// Reads the `inputs`, and the rows that `out` already has. Nothing is written yet.
    pub(crate) fn read(inputs: &[PathBuf], out: Option<&Path>) -> Result<Self> {
        let out = out.filter(|out| !is_stream(out));
        out.map_or(Ok(()), spare_read_only)?;
        let lock = out.filter(|out| out.is_file()).map(|out| Locked::open(out).in_file(out)).transpose()?;
        let mut earlier = lock.as_ref().zip(out).map(|(locked, out)| read_output(locked, out)).transpose()?;
        let (mut all, mut solutions) = (Contents::default(), Vec::new());
        for input in inputs {
            if out.is_some_and(|out| is_same_file(input, out)) {
                all.add(earlier.take().unwrap_or_default());
                continue;
            }
            let contents = load([input])?;
            if let Some(out) = out {
                let columns = Some(contents.added_columns.join(", ")).filter(|columns| !columns.is_empty());
                all.notes.extend(columns.map(|columns| Note::ColumnsNotCopied { ledger: input.clone(), columns }));
                if !is_same_file(folder_of(input), folder_of(out)) {
                    solutions.push((
                        input.clone(),
                        contents.rows.iter().map(|row| &row.solution).unique().cloned().collect(),
                    ));
                }
            }
            all.add(contents);
        }
        if let Some((earlier, out)) = earlier.zip(out) {
            let rows = earlier.rows.len();
            all.notes.extend((rows > 0).then(|| Note::EarlierRowsKept { ledger: out.to_owned(), rows }));
            all.add(earlier);
        }
        let (totals, read) = (Totals::of(&all.rows)?, all.rows.len());
        let (rows, remarks) = (each_run_once(all.rows), all.remarks.into_iter().unique().collect());
        Ok(Self { totals, duplicates: read - rows.len(), rows, notes: all.notes, remarks, solutions, _lock: lock })
    }

    pub(crate) fn write(&mut self, out: &Path) -> Result<()> {
        for (input, names) in &self.solutions {
            self.notes.extend(copy_solutions(input, names, out)?);
        }
        replace_file(out, |file| write_ledger(&self.rows, &self.remarks, file))
    }
}
