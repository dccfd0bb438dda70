//! One case of a problem.

use std::fmt;

use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use super::{Cell, Map, Problem, Rules, Shape};
use crate::base::error::{Error, Result};

/// A problem at one size, with all that is asked of its solutions.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Puzzle {
    pub rules: Rules,
    pub n: u32,
    /// The queens that are already placed: sorted, distinct and on the board.
    pub given: Vec<Cell>,
    /// The cells that stay empty, likewise.
    pub blocked: Vec<Cell>,
    /// The maps that must leave a solution fixed: sorted and distinct bijections.
    pub invariant: Vec<Map>,
    /// How many queens a solution has, if the user has said.
    pub queens: Option<u32>,
}

impl Puzzle {
    pub(crate) fn new(rules: Rules, n: u32) -> Result<Self> {
        rules.check_size(n)?;
        Ok(Self { rules, n, given: Vec::new(), blocked: Vec::new(), invariant: Vec::new(), queens: None })
    }

    /// Adds these cells.
    pub(crate) fn with_cells(self, given: &[Cell], blocked: &[Cell]) -> Result<Self> {
        let tidy = |cells: &[Cell], earlier: &[Cell]| -> Result<Vec<Cell>> {
            match cells.iter().find(|&&cell| !self.rules.definition().has_cell(self.n, cell)) {
                Some(cell) => Err(Error::input(format!("{cell} is not a cell of {} {}", self.rules, self.n))),
                None => Ok(cells.iter().chain(earlier).copied().sorted_unstable().dedup().collect()),
            }
        };
        Ok(Self { given: tidy(given, &self.given)?, blocked: tidy(blocked, &self.blocked)?, ..self })
    }

    fn require_board(&self, option: &str) -> Result<()> {
        let advice = if self.rules == Problem::Slater { "; its boards are those of reflecting" } else { "" };
        match self.rules.shape() {
            Shape::Pairing => {
                Err(Error::usage(format!("{option} needs a board, and {} is a pairing{advice}", self.rules)))
            }
            _ => Ok(()),
        }
    }

    /// Adds the map that `text` gives.
    pub(crate) fn invariant_under(mut self, text: &str) -> Result<Self> {
        self.require_board("--invariant")?;
        let map = Map::parse(text, self.rules.shape().dimensions())?;
        map.check_bijection(self.n)?;
        self.invariant = self.invariant.into_iter().chain([map]).sorted().dedup().collect();
        Ok(self)
    }

    pub(crate) fn with_queens(self, queens: Option<u32>) -> Result<Self> {
        queens.map_or(Ok(()), |_| self.require_board("--queens"))?;
        Ok(Self { queens, ..self })
    }

    pub(crate) fn has_cells(&self) -> bool {
        !self.given.is_empty() || !self.blocked.is_empty()
    }

    /// Whether the problem's symmetries take its solutions to solutions.
    pub(crate) fn keeps_symmetries(&self) -> bool {
        !self.has_cells() && self.invariant.is_empty()
    }

    /// Whether it is the problem as it stands.
    pub(crate) fn is_plain(&self) -> bool {
        self.keeps_symmetries() && self.queens.is_none()
    }

    /// How many queens a solution has.
    pub(crate) fn pieces(&self) -> u32 {
        self.queens.unwrap_or_else(|| self.full_board())
    }

    /// How many lines run along each axis.
    pub(crate) fn full_board(&self) -> u32 {
        self.n.pow(self.rules.shape().dimensions() as u32 - 1)
    }

    /// Whether its lines fix the number of queens. If not, no line need hold one, and the model counts them.
    pub(crate) fn fills_lines(&self) -> bool {
        self.pieces() == self.full_board() && self.rules.definition().has_exact_lines()
    }

    /// Symmetry breaking rests on lines that hold exactly one queen.
    pub(crate) fn may_break_symmetry(&self) -> bool {
        self.keeps_symmetries() && self.fills_lines()
    }

    /// Whether it asks for n² queens in one of the two built-in cubes.
    pub(crate) fn is_full_cube(&self) -> bool {
        self.rules.built_in().is_some() && self.rules.shape() == Shape::Cube && self.fills_lines()
    }

    /// Whether [`Self::cells_left`] holds all that the given queens leave to search.
    pub(crate) fn is_completion(&self) -> bool {
        !self.given.is_empty() && self.rules.built_in().is_some() && self.fills_lines() && self.invariant.is_empty()
    }

    /// How many queens are not given.
    pub(crate) fn queens_left(&self) -> u32 {
        self.pieces().saturating_sub(self.given.len() as u32)
    }

    /// The maps, as ledgers and digests hold them.
    pub(crate) fn maps(&self) -> String {
        self.invariant.iter().join(" ")
    }

    /// What it asks beyond the problem and its cells, in words that follow its name.
    pub(crate) fn conditions(&self) -> String {
        let queens = self.queens.map(|queens| format!(" with {}", self.rules.pieces(queens)));
        let maps = (!self.invariant.is_empty()).then(|| format!(" invariant under {}", self.maps()));
        queens.into_iter().chain(maps).collect()
    }

    /// In increasing order, the cells that share no row, column or number with a given queen.
    pub(crate) fn cells_left(&self) -> Vec<Cell> {
        let Self { rules, n, given, .. } = self;
        let free = |cells: &[Cell], axis: fn(Cell) -> u32| unused(*n, cells.iter().copied().map(axis));
        match rules.shape() {
            Shape::Board => {
                iproduct!(free(given, Cell::row), free(given, Cell::column)).map(|(i, j)| Cell::flat(i, j)).collect()
            }
            Shape::Pairing => {
                let numbers = unused(2 * n, given.iter().flat_map(|pair| [pair.row(), pair.column()]));
                let pairs = numbers.into_iter().array_combinations().map(|[small, large]| Cell::flat(small, large));
                pairs.filter(|&pair| rules.definition().has_cell(*n, pair)).collect()
            }
            Shape::Cube => {
                let in_plane = |row: u32| {
                    let rest = &given[given.partition_point(|cell| cell.row() < row)..];
                    let plane = &rest[..rest.partition_point(|cell| cell.row() == row)];
                    iproduct!(free(plane, Cell::column), free(plane, Cell::layer))
                        .map(move |(j, k)| Cell::solid(row, j, k))
                };
                (1..=*n).flat_map(in_plane).collect()
            }
            Shape::Hypercube(_) => rules.definition().cells(*n),
        }
    }
}

/// The numbers from 1 to `last` that are not among `used`.
fn unused(last: u32, used: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut is_used = vec![false; last as usize + 1];
    used.for_each(|number| is_used[number as usize] = true);
    (1..=last).filter(|&number| !is_used[number as usize]).collect()
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", self.rules, self.n, self.conditions())
    }
}
