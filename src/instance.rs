//! What is to be solved.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::cell::Cell;
use crate::cnf::Cnf;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::problem::Problem;
use crate::verify;

/// A problem at one size, with any queens that are already placed and any cells that must stay empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Puzzle {
    pub problem: Problem,
    pub n: u32,
    /// Sorted, distinct and on the board.
    pub given: Vec<Cell>,
    /// Sorted, distinct and on the board.
    pub blocked: Vec<Cell>,
}

impl Puzzle {
    pub(crate) fn new(problem: Problem, n: u32) -> Result<Self> {
        problem.check_size(n)?;
        Ok(Self { problem, n, given: Vec::new(), blocked: Vec::new() })
    }

    pub(crate) fn with_cells(problem: Problem, n: u32, given: &[Cell], blocked: &[Cell]) -> Result<Self> {
        let plain = Self::new(problem, n)?;
        let tidy = |cells: &[Cell]| -> Result<Vec<Cell>> {
            verify::board::check_cells(problem, n, cells).map_err(Error::input)?;
            let mut cells = cells.to_vec();
            cells.sort_unstable();
            cells.dedup();
            Ok(cells)
        };
        Ok(Self { given: tidy(given)?, blocked: tidy(blocked)?, ..plain })
    }

    /// Whether no cell is given or blocked, so that the problem keeps its symmetries.
    pub(crate) fn is_plain(&self) -> bool {
        self.given.is_empty() && self.blocked.is_empty()
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.problem, self.n)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Subject {
    Puzzle(Puzzle),
    Cover(Model),
    Formula(Cnf),
}

/// A problem with its n, an exact cover from a DLX file, or a formula from a DIMACS file.
#[derive(Clone, Debug)]
pub struct Instance {
    pub(crate) subject: Subject,
    /// What the reader of the file had to say.
    pub(crate) warnings: Vec<String>,
}

impl Instance {
    /// The problem at size `n`.
    pub fn new(problem: Problem, n: u32) -> Result<Self> {
        Puzzle::new(problem, n).map(Self::from)
    }

    /// The problem at size `n`, with queens already on `given` and none allowed on `blocked`.
    ///
    /// ```
    /// use klarner::{Cell, Instance, Problem, Settings};
    ///
    /// let instance = Instance::with_cells(Problem::Queens, 8, &[Cell::flat(4, 2), Cell::flat(5, 4)], &[])?;
    /// assert_eq!(klarner::count(&instance, &Settings::default())?.count(), Some("2"));
    /// # Ok::<(), klarner::Error>(())
    /// ```
    pub fn with_cells(problem: Problem, n: u32, given: &[Cell], blocked: &[Cell]) -> Result<Self> {
        Puzzle::with_cells(problem, n, given, blocked).map(Self::from)
    }

    pub(crate) fn puzzle(&self) -> Option<&Puzzle> {
        match &self.subject {
            Subject::Puzzle(puzzle) => Some(puzzle),
            _ => None,
        }
    }
}

impl From<Puzzle> for Instance {
    fn from(puzzle: Puzzle) -> Self {
        Self { subject: Subject::Puzzle(puzzle), warnings: Vec::new() }
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.subject {
            Subject::Puzzle(puzzle) => puzzle.fmt(f),
            Subject::Cover(_) => f.write_str("a DLX file"),
            Subject::Formula(_) => f.write_str("a DIMACS file"),
        }
    }
}
