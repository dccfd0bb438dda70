//! Turns the lists of a sweep into its jobs, always in the same order.

use std::path::Path;

use itertools::{Itertools, iproduct};

use super::{MAX_JOBS, Options};
use crate::backend;
use crate::base::error::{Error, Result};
use crate::format::variant;
use crate::job::source::{Source, with_n};
use crate::job::worker::Driver;
use crate::ledger::keys::JobKey;
use crate::problem::{Extent, Pieces, Rules};
use crate::question::{Mode, Note, Part, Request};
use crate::sweep::planned::{self, PinnedInstance, PlannedJob};
use crate::sweep::provenance;

/// What is swept over n.
enum Series<'a> {
    Problem(Rules),
    /// Users' files. Each `{n}` in the pattern stands for n.
    Files {
        pattern: &'a str,
        name: String,
    },
}

/// Each of `values`, or else a lone `None`.
fn or_none<T: Clone>(values: &[T]) -> Vec<Option<T>> {
    if values.is_empty() { vec![None] } else { values.iter().cloned().map(Some).collect() }
}

impl Options {
    fn files_of<'a>(&self, pattern: &'a str) -> Result<Series<'a>> {
        let name = self.name.clone().map_or_else(|| planned::name_of(pattern), Ok)?;
        match (pattern.contains("{n}"), self.n.len()) {
            (true, 0) => Err(Error::usage(format!("{pattern} needs --n, as in --n 4..20"))),
            (false, 2..) => Err(Error::usage(format!("{pattern} has no {{n}}, so every n would run the same file"))),
            _ => self.suit_file().map(|()| Series::Files { pattern, name }),
        }
    }

    fn series(&self) -> Result<Vec<Series<'_>>> {
        let named = self.problems.iter().map(|name| match variant::rules(name) {
            Err(_) if name == "-" || Path::new(name).is_file() && !variant::is_path(name) => self.files_of(name),
            problem => problem.map(Series::Problem),
        });
        match named.chain(self.files.iter().map(|pattern| self.files_of(pattern))).try_collect::<_, Vec<_>, _>()? {
            none if none.is_empty() => Err(Error::usage("name the problems to sweep, or pass --files or --plan")),
            series => Ok(series),
        }
    }

    /// A lone `None` for whole instances.
    fn parts(&self) -> Vec<Option<Part>> {
        self.split.map_or_else(|| or_none(&self.part), |of| (0..of).map(|index| Some(Part { index, of })).collect())
    }

    /// A bound on the number of jobs.
    fn job_count(&self) -> f64 {
        let parts = self.split.map_or(self.part.len(), |of| of as usize);
        let lists = [
            self.problems.len() + self.files.len(),
            self.n.len(),
            self.queens.len(),
            parts,
            self.repetitions.unwrap_or(1) as usize,
        ];
        self.lengths().iter().map(|&(_, length)| length).chain(lists).map(|length| length.max(1) as f64).product()
    }

    /// Each setting of the options, with the version of its outside solver.
    fn setups(&self) -> Result<Vec<(Request, String)>> {
        if self.mode.is_some_and(Mode::streams) {
            return Err(Error::usage("a sweep's mode is solve, count, maximize, minimize or approximate"));
        }
        let mut setups: Vec<(Request, String)> = Vec::new();
        for request in self.requests(Mode::Solve) {
            let name = request.method.backend.clone();
            // The encodings do not multiply the runs of a back end that never reads one.
            if !backend::reads_cnf(&name) && request.method.amo != self.amo.first().copied() {
                continue;
            }
            let version = match setups.last().filter(|(earlier, _)| earlier.method.backend == name) {
                Some((_, version)) => version.clone(),
                None => provenance::program_digest(request.method.solver.as_deref())?,
            };
            setups.push((request, version));
        }
        Ok(setups)
    }

    fn open(
        &self,
        driver: &Driver,
        series: &Series,
        size: Option<Extent>,
        queens: Option<&Pieces>,
        request: &Request,
    ) -> Result<PinnedInstance> {
        match (series, size) {
            (Series::Problem(rules), Some(size)) => {
                PinnedInstance::new(driver, self.source(rules, size, queens)?, "", None, request.limits)
            }
            (Series::Problem(rules), None) => Err(Error::usage(format!("{rules} needs --n, as in --n 1..12"))),
            (Series::Files { pattern, name }, size) => {
                let n = size.map(Extent::n);
                PinnedInstance::new(
                    driver,
                    Source::file(with_n(pattern, n), self.read_as, self.cells().at(n)),
                    name,
                    n,
                    request.limits,
                )
            }
        }
    }

    /// Reads every file first, so that a bad one is found now and not on day three.
    fn jobs(&self, driver: &Driver, notes: &mut Vec<Note>) -> Result<Vec<PlannedJob>> {
        let (series, setups, parts) = (self.series()?, self.setups()?, self.parts());
        let mut jobs = Vec::new();
        for (series, queens, n) in iproduct!(&series, or_none(&self.queens), or_none(&self.n)) {
            let instance = self.open(driver, series, n, queens.as_ref(), &setups[0].0)?;
            notes.extend_from_slice(instance.notes());
            for (request, solver_version) in &setups {
                let group = instance.group(request.clone(), parts[0], solver_version)?;
                for (repetition, &part) in iproduct!(0..self.repetitions.unwrap_or(1), &parts) {
                    jobs.push(PlannedJob { repetition, ..PlannedJob::new(&group, part) });
                }
            }
        }
        Ok(jobs)
    }
}

/// The jobs of all blocks, or of one shard. Shards are dealt out before anything is skipped.
pub(crate) fn jobs(driver: &Driver, blocks: &[Options], notes: &mut Vec<Note>) -> Result<Vec<PlannedJob>> {
    let count: f64 = blocks.iter().map(Options::job_count).sum();
    if count > MAX_JOBS as f64 {
        return Err(Error::too_large(format!("{count} jobs are past the limit of {MAX_JOBS} for one sweep")));
    }
    notes.extend(super::idle_options(blocks));
    let mut jobs: Vec<PlannedJob> = blocks.iter().map(|block| block.jobs(driver, notes)).flatten_ok().try_collect()?;
    if blocks.len() > 1 {
        jobs = jobs.into_iter().unique_by(|job| JobKey::of(&job.row())).collect();
    }
    // A shard past the last job never has a row, and must not be missed.
    let shard = blocks[0].shard.map(|Part { index, of }| Part { index, of: of.min(jobs.len() as u64).max(index + 1) });
    let numbered = jobs.into_iter().enumerate().map(|(number, job)| PlannedJob { number, shard, ..job });
    Ok(blocks[0].shard.unwrap_or(Part::WHOLE).take(numbered).collect())
}
