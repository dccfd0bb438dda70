//! The file that holds the best board of a maximizing run. Only a fuller board ever replaces the one that is there.

use std::fs;
use std::path::Path;

use itertools::Itertools;

use crate::base::error::{Error, InFile, Result};
use crate::format::board::{self, Hints, Layout, Role};
use crate::format::output::{unused_name, write_file};
use crate::format::solution::write_cells;
use crate::problem::{Cell, Puzzle};
use crate::question::{Note, Solution};
use crate::search::{Event, Observer};
use crate::verify::board::check_placement;

/// The cells of a file as klarner writes it, in order.
pub(super) fn read_cells(path: &Path, puzzle: &Puzzle) -> Result<Vec<Cell>> {
    let hints = Hints { n: Some(puzzle.n), base: Some(1), layout: Some(Layout::Cells), role: Role::Given };
    Ok(board::read(path, &puzzle.rules, hints)?.cells.into_iter().sorted_unstable().collect())
}

pub(super) struct BestBoard<'a> {
    path: &'a Path,
    puzzle: &'a Puzzle,
    start: Option<Vec<Cell>>,
    /// The board that was there fits a smaller n, and may be the record of that.
    may_be_smaller: bool,
}

impl<'a> BestBoard<'a> {
    /// Refuses a file that holds anything but a placement for `puzzle`.
    pub(super) fn open(path: &'a Path, puzzle: &'a Puzzle, observer: &mut Observer) -> Result<Self> {
        let mut file = Self { path, puzzle, start: None, may_be_smaller: false };
        file.start = file.read().map_err(|cause| {
            Error::usage(format!("this would replace a file that is no board for {puzzle} ({cause}); choose another"))
        })?;
        if let Some(cells) = &file.start {
            file.may_be_smaller = cells.iter().all(|cell| cell.coordinates().iter().all(|&place| place < puzzle.n));
            let pieces = puzzle.rules.pieces(cells.len() as u32);
            let _ = observer(Event::Note(Note::StartedFrom { file: path.to_owned(), pieces }));
        }
        Ok(file)
    }

    fn read(&self) -> Result<Option<Vec<Cell>>> {
        if !fs::metadata(self.path).is_ok_and(|found| found.len() > 0) {
            return Ok(None);
        }
        let cells = read_cells(self.path, self.puzzle)?;
        check_placement(self.puzzle, &cells).map_err(Error::input).in_file(self.path)?;
        Ok(Some(cells))
    }

    pub(super) fn take_start(&mut self) -> Option<Solution> {
        self.start.take().map(Solution::Cells)
    }

    /// The file is read afresh, since another run may be writing its boards there too.
    pub(super) fn offer(&mut self, board: &Solution, observer: &mut Observer) -> Result<()> {
        let cells = board.cells().unwrap_or_default();
        if self.read()?.is_some_and(|there| there.len() >= cells.len()) {
            return Ok(());
        }
        if std::mem::take(&mut self.may_be_smaller) {
            let to = unused_name(self.path, "old");
            fs::copy(self.path, &to).in_file(&to)?;
            let _ = observer(Event::Note(Note::SetAside { from: self.path.to_owned(), to }));
        }
        write_file(self.path, |out| Ok(write_cells(cells, out)?))
    }
}
