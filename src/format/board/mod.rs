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

pub(crate) use layout::Layout;

use self::layout::Point;
use super::text;
use crate::base::error::{Error, InFile, Result};
use crate::problem::{Cell, Puzzle, Rules, Shape};
use crate::question::{Note, Reading};
use crate::verify::board::{check, check_cells};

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

pub(crate) fn read(path: &Path, rules: &Rules, hints: Hints) -> Result<BoardFile> {
    parse(&text::read(path)?, path, rules, hints).in_file(path)
}

fn parse(text: &str, path: &Path, rules: &Rules, mut hints: Hints) -> Result<BoardFile> {
    let mut notes = Vec::new();
    let (points, side) = match hints.layout.is_none().then(|| layout::plain_points(text, rules)).flatten() {
        Some(points) => (points, None),
        None => sections::points(text, rules, &mut hints, &mut notes)?,
    };
    if points.is_empty() && !hints.role.is_partial() {
        return Err(Error::at_line(text.lines().count().max(1), "the file ends before its first queen"));
    }
    if points.is_empty() {
        notes.push("the file holds no cells".into());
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
    let (n, cells) = match (hints.base, zero) {
        (Some(0), _) => counted_from(0)?,
        (_, None) => counted_from(1)?,
        (Some(_), Some(Point { line, .. })) => return Err(Error::at_line(*line, "there is a 0, but --base is 1")),
        (None, Some(Point { line, .. })) => {
            let solution = counted_from(0)
                .ok()
                .filter(|(n, cells)| Puzzle::new(rules.clone(), *n).is_ok_and(|puzzle| check(&puzzle, cells).is_ok()));
            notes.push("read as counting from 0, since it is a complete solution that way".into());
            let doubt =
                "there is a 0, but no complete solution proves that the file counts from 0; if it does, pass --base 0";
            solution.ok_or_else(|| Error::at_line(*line, doubt))?
        }
    };
    for (point, cell) in points.iter().zip(&cells) {
        check_cells(rules, n, &[*cell]).map_err(|fault| Error::at_line(point.line, fault))?;
    }
    Ok(BoardFile { n, cells, notes: Note::of_file(path, notes.into_iter().map(Reading::Other).collect()) })
}

/// The smallest board that holds every cell.
fn least_n(rules: &Rules, cells: &[Cell]) -> u32 {
    let largest = cells.iter().flat_map(|cell| cell.coordinates()).copied().max().unwrap_or(1);
    if rules.shape() == Shape::Pairing { largest.div_ceil(2) } else { largest }
}
