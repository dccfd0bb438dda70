//! The file that holds the best solution of a search for an optimum. Only a better one ever replaces what is there.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use crate::base::error::{Error, InFile, Result};
use crate::format::board::{self, Hints, Layout, Role};
use crate::format::dlx;
use crate::format::output::{unused_name, write_file};
use crate::format::solution::Shown;
use crate::ledger::optima::describe_value;
use crate::question::{Direction, Instance, InstanceKind, Note, Solution};
use crate::search::{Event, Observer, verify_any_number};

/// The solution in a file as klarner writes it, not yet verified.
pub(super) fn read_solution(path: &Path, instance: &Instance) -> Result<Solution> {
    let hints = Hints { base: Some(1), layout: Some(Layout::Cells), role: Role::Given, ..Hints::default() };
    let mut solution = match &instance.kind {
        InstanceKind::Puzzle(puzzle) => board::read_placement(path, &puzzle.rules, hints.about(puzzle))?.solution(),
        InstanceKind::Cover(model) => Solution::Options(dlx::chosen::read(path, model, Role::Solution)?),
        InstanceKind::Formula(_) => return Err(Error::usage("a formula has no optimum")),
    };
    solution.sort();
    Ok(solution)
}

/// Tells whether a file has been written since: its length and its time.
type Stamp = (u64, SystemTime);

pub(super) struct BestBoard<'a> {
    path: &'a Path,
    instance: &'a Instance,
    direction: Direction,
    start: Option<Solution>,
    /// The value of what we last wrote there, and the file's stamp then.
    written: Option<(u64, Option<Stamp>)>,
    /// The board that was there fits a smaller n, and may be the record of that.
    may_be_smaller: bool,
}

impl<'a> BestBoard<'a> {
    /// Refuses a file that holds anything but a solution of `instance`, with any number of pieces.
    pub(super) fn open(
        path: &'a Path,
        instance: &'a Instance,
        direction: Direction,
        observer: &mut Observer,
    ) -> Result<Self> {
        let mut file = Self { path, instance, direction, start: None, written: None, may_be_smaller: false };
        file.start = file.read().map_err(|cause| {
            Error::usage(format!("this would replace a file that is no board for {instance} ({cause}); choose another"))
        })?;
        if let Some(start) = &file.start {
            file.may_be_smaller = instance.puzzle().is_some_and(|puzzle| {
                let (armies, sides) = (start.armies(), puzzle.region().sides);
                let is_inside =
                    |axis: usize| armies.iter().copied().flatten().all(|it| it.coordinates()[axis] < sides[axis]);
                if puzzle.is_shaped() { (0..sides.len()).any(is_inside) } else { (0..sides.len()).all(is_inside) }
            });
            let pieces = describe_value(instance.puzzle(), instance.value_of(start));
            let _ = observer(Event::Note(Note::StartedFrom { file: path.to_owned(), pieces }));
        }
        Ok(file)
    }

    fn stamp(&self) -> Option<Stamp> {
        fs::metadata(self.path).and_then(|found| Ok((found.len(), found.modified()?))).ok()
    }

    fn read(&self) -> Result<Option<Solution>> {
        if self.stamp().is_none_or(|(length, _)| length == 0) {
            return Ok(None);
        }
        let solution = read_solution(self.path, self.instance)?;
        verify_any_number(self.instance, &solution).map_err(Error::input).in_file(self.path)?;
        Ok(Some(solution))
    }

    pub(super) fn take_start(&mut self) -> Option<Solution> {
        self.start.take()
    }

    /// Another run may be writing its boards there too, so a file that has changed is read afresh.
    pub(super) fn offer(&mut self, value: u64, solution: &Solution, observer: &mut Observer) -> Result<()> {
        let there = match self.written {
            Some((ours, stamp)) if stamp.is_some() && stamp == self.stamp() => Some(ours),
            _ => self.read()?.map(|there| self.instance.value_of(&there)),
        };
        if there.is_some_and(|there| !self.direction.is_better(value, there)) {
            return Ok(());
        }
        if std::mem::take(&mut self.may_be_smaller) {
            let to = unused_name(self.path, "old");
            fs::copy(self.path, &to).in_file(&to)?;
            let _ = observer(Event::Note(Note::SetAside { from: self.path.to_owned(), to }));
        }
        write_file(self.path, |out| {
            Ok(Shown { instance: self.instance, solution, projected: false }.write_plain(out)?)
        })?;
        self.written = Some((value, self.stamp()));
        Ok(())
    }
}
