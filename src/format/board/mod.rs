//! Board files, as people really write them.

mod fen;
mod grid;
mod header;
mod layout;
mod marks;
mod parameters;
mod sections;
mod table;
mod titles;

use std::path::Path;

use itertools::Itertools;
pub(crate) use layout::Layout;

use self::layout::Point;
use super::text::{self, quote};
use crate::base::error::{Error, InFile, Result};
use crate::problem::{Cell, Puzzle, Rules, Shape};
use crate::question::{Note, Reading};
use crate::verify::board::{check, check_cells, check_partial};

/// What the cells of a file are for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Solution,
    Given,
    Blocked,
}

impl Role {
    /// Whether the file may hold any number of cells, so that a lost one would not show.
    fn is_partial(self) -> bool {
        self != Self::Solution
    }
}

/// What the user has said about a file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hints {
    pub n: Option<u32>,
    /// The number of the first row.
    pub base: Option<u32>,
    pub layout: Option<Layout>,
    pub role: Role,
}

/// Cells that lie on the board, counted from 1 and in the order of the file. They may attack each other.
#[derive(Debug)]
pub(crate) struct BoardFile {
    pub n: u32,
    pub cells: Vec<Cell>,
    /// What the reader concluded without being told.
    pub notes: Vec<Note>,
}

impl BoardFile {
    /// Refuses a file that leaves the order of its axes open, if that order decides whether it `is_valid`.
    pub(crate) fn require_one_verdict(&self, is_valid: impl Fn(&[Cell]) -> bool) -> Result<()> {
        for note in &self.notes {
            let (Note::Read { reading: Reading::AnyOrder { line, header }, .. }, Some(first)) =
                (note, self.cells.first())
            else {
                continue;
            };
            let in_order = |axes: Vec<usize>| {
                self.cells.iter().map(|cell| Cell::at(axes.iter().map(|&axis| cell.coordinates()[axis]))).collect_vec()
            };
            let dimensions = first.coordinates().len();
            if !(0..dimensions).permutations(dimensions).map(|axes| is_valid(&in_order(axes))).all_equal() {
                return Err(header::open_order(*line, header));
            }
        }
        Ok(())
    }
}

pub(crate) fn read(path: &Path, rules: &Rules, hints: Hints) -> Result<BoardFile> {
    parse(&text::read(path)?, path, rules, hints, false).in_file(path)
}

/// The given and the blocked cells of one file that was passed as both. A parameter file may hold a list of each.
pub(crate) fn read_shared(path: &Path, rules: &Rules, hints: Hints) -> Result<[BoardFile; 2]> {
    let text = text::read(path)?;
    let read = |role| parse(&text, path, rules, Hints { role, ..hints }, true).in_file(path);
    Ok([read(Role::Given)?, read(Role::Blocked)?])
}

fn parse(text: &str, path: &Path, rules: &Rules, mut hints: Hints, is_shared: bool) -> Result<BoardFile> {
    let mut readings = Vec::new();
    let (points, side) = match hints.layout.is_none().then(|| layout::plain_points(text, rules)).flatten() {
        Some(points) => (points, None),
        None => sections::points(text, rules, &mut hints, is_shared, &mut readings)?,
    };
    if points.is_empty() && hints.n.or(side).is_none() {
        return Err(Error::at_line(text.lines().count().max(1), "the file holds no queen to tell its n by; pass --n"));
    }
    if let Some((side, n)) = side.zip(hints.n).filter(|(side, n)| side != n) {
        return Err(Error::input(format!("the grid has side {side}, but n is {n}")));
    }
    let counted_from = |base: u32| -> Result<(u32, Vec<Cell>)> {
        let cells: Vec<Cell> = points.iter().map(|point| point.cell(rules, base)).collect();
        let n = hints.n.or(side).unwrap_or_else(|| least_n(rules, &cells));
        rules.check_size(n)?;
        Ok((n, cells))
    };
    let zero = points.iter().find(|point| point.has_zero(rules));
    let needs_base = hints.role.is_partial() && points.iter().any(|point| !point.is_placed(rules));
    if let (None, None, true) = (hints.base, zero, needs_base)
        && let Some((line, claim)) = titles::claim_of_zero(text)
    {
        let advice = "pass --base 0, or --base 1 if it does not";
        return Err(Error::at_line(line, format!("{} may say that the file counts from 0; {advice}", quote(claim))));
    }
    let (n, cells) = match (hints.base, zero) {
        (Some(0), _) => counted_from(0)?,
        (_, None) => counted_from(1)?,
        (Some(_), Some(Point { line, .. })) => return Err(Error::at_line(*line, "there is a 0, but --base is 1")),
        (None, Some(Point { line, .. })) => {
            let solution = counted_from(0)
                .ok()
                .filter(|(n, cells)| Puzzle::new(rules.clone(), *n).is_ok_and(|puzzle| check(&puzzle, cells).is_ok()));
            readings.push(Reading::FromZero);
            let doubt =
                "there is a 0, but no complete solution proves that the file counts from 0; if it does, pass --base 0";
            solution.ok_or_else(|| Error::at_line(*line, doubt))?
        }
    };
    for (point, cell) in points.iter().zip(&cells) {
        check_cells(rules, n, &[*cell]).map_err(|fault| Error::at_line(point.line, fault))?;
    }
    let board = BoardFile { n, cells, notes: Note::of_file(path, readings) };
    board.require_one_verdict(|cells| check_partial(rules, n, cells).is_ok())?;
    Ok(board)
}

/// The smallest board that holds every cell.
fn least_n(rules: &Rules, cells: &[Cell]) -> u32 {
    let largest = cells.iter().flat_map(|cell| cell.coordinates()).copied().max().unwrap_or(1);
    if rules.shape() == Shape::Pairing { largest.div_ceil(2) } else { largest }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;

    #[test]
    fn one_parameter_file_may_give_both_lists() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "n = 6\ngiven = [[1, 2]]\nblocked = [[3, 6], [4, 4]]\n").unwrap();
        let [given, blocked] = read_shared(file.path(), &Problem::Queens.into(), Hints::default()).unwrap();
        assert_eq!((given.cells, blocked.cells), (vec![Cell::flat(1, 2)], vec![Cell::flat(3, 6), Cell::flat(4, 4)]));
    }
}
