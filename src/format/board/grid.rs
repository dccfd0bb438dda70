//! Drawn boards and Latin squares, with or without numbers along their edges.

use itertools::Itertools;

use super::layout::{Layout, Point};
use super::table::{Field, Record};
use super::{Hints, marks};
use crate::base::error::{Error, Result};
use crate::base::number::counted;
use crate::format::delimited::words;
use crate::problem::{Cell, Rules};
use crate::question::Reading;
use crate::verify::board::check_partial;

fn letters(text: &str) -> Vec<char> {
    words(text).flat_map(str::chars).map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether a line is the `a b c d` under a chess diagram of so many rows.
pub(super) fn is_column_letters(text: &str, rows: usize) -> bool {
    (2..=26).contains(&rows) && letters(text).into_iter().eq(('a'..='z').take(rows))
}

/// Whether a line is the `d c b a` of a diagram that is seen from the other side.
pub(super) fn is_reversed_letters(text: &str, rows: usize) -> bool {
    is_column_letters(&letters(text).into_iter().rev().collect::<String>(), rows)
}

/// Whether these are the `side` numbers from 0 or from 1.
fn count_up(fields: impl Iterator<Item = Field>, side: usize) -> bool {
    let fields = fields.collect_vec();
    [0, 1].into_iter().any(|first| fields.iter().copied().eq((first..).map(Field::Number).take(side)))
}

/// Takes the numbers of the rows and columns off a grid, and sorts the rows by theirs.
pub(super) fn drop_labels(records: &mut Vec<Record>, readings: &mut Vec<Reading>) {
    let Some(last) = records.len().checked_sub(1) else { return };
    let is_ruler = |at: usize| count_up(records[at].filled(), last);
    let rows = match () {
        _ if is_ruler(0) => 1..last + 1,
        _ if is_ruler(last) => 0..last,
        _ => 0..last + 1,
    };
    let (side, grid) = (rows.len(), &records[rows.clone()]);
    let has_marks = grid.iter().flat_map(Record::filled).any(|field| matches!(field, Field::Mark(_) | Field::Dot));
    let has_ruler = side == last;
    let firsts = || grid.iter().map(|record| record.fields.first().copied().unwrap_or(Field::Blank));
    let is_labelled = |Record { fields, .. }: &Record| {
        fields.len() == side + 1 || (fields.len() == side + 2 && fields[0] == fields[side + 1])
    };
    let descends = count_up(firsts().rev(), side);
    let has_labels = grid.iter().all(is_labelled) && (descends || count_up(firsts(), side));
    // Numbers alone must show both edges, since a list of cells may count up too.
    let is_drawn = || grid.iter().flat_map(Record::filled).all(|field| !matches!(field, Field::Number(_)));
    let is_certain = if has_labels { has_marks || (has_ruler && side > 3) } else { has_ruler && is_drawn() };
    if side < 2 || !is_certain {
        return;
    }
    *records = records.drain(rows).collect();
    if has_labels {
        records.iter_mut().for_each(|record| record.fields = record.fields[1..=side].to_vec());
    }
    if has_labels && descends {
        readings.push(Reading::RowsByNumber { line: records[0].line });
        records.reverse();
    }
}

/// The queens of a grid. Empty spreadsheet cells count only where a row needs them to be whole.
pub(super) fn points(
    records: &[Record],
    layout: Layout,
    rules: &Rules,
    hints: Hints,
    readings: &mut Vec<Reading>,
) -> Result<Vec<Point>> {
    let (rows, role) = (records.len(), hints.role);
    let (n, side) = hints.grid(rules, rows);
    let queen = if layout == Layout::Drawn { marks::queen(records, role, readings)? } else { None };
    let (mut points, mut others) = (Vec::new(), Vec::new());
    for (row, record) in (1..).zip(records) {
        let fault = |what: String| Err(Error::at_line(record.line, what));
        let fields = if record.fields.len() == side { record.fields.clone() } else { record.filled().collect() };
        if fields.len() != side {
            let needed = if side == rows { String::new() } else { format!(" of {side} columns") };
            let (rows, own) = (counted(rows, "row"), counted(fields.len(), "cell"));
            return fault(format!("the grid has {rows}{needed}, but this one has {own}"));
        }
        for (column, field) in (1..).zip(fields) {
            let layer = match (layout, field) {
                _ if Some(field) == queen => 0,
                (_, Field::Dot | Field::Blank) | (Layout::Drawn, Field::Number(0)) => continue,
                (Layout::Drawn, Field::Mark(mark)) => {
                    others.push((record.line, mark, Cell::flat(row, column)));
                    continue;
                }
                (Layout::Square, Field::Number(layer)) => layer,
                _ => return fault(format!("entry {column} does not belong in a {layout} layout")),
            };
            points.push(Point { line: record.line, coordinates: [row, column, layer, 0, 0, 0], placed: 2 });
        }
    }
    let is_background =
        points.len() + others.len() == rows * side && others.iter().map(|(_, mark, _)| mark).all_equal();
    if role.is_partial() && !is_background {
        check_other_marks(&others, &points, rules, hints, n)?;
    }
    Ok(points)
}

/// A mark beside the queens may block its cell, which matters unless a queen attacks that cell anyway.
fn check_other_marks(
    others: &[(usize, char, Cell)],
    queens: &[Point],
    rules: &Rules,
    hints: Hints,
    n: u32,
) -> Result<()> {
    if others.is_empty() {
        return Ok(());
    }
    let (board, attacks_block) = (hints.board(rules, n)?, hints.goal(rules).forbids_attacks() && !hints.has_walls);
    let queens = queens.iter().map(|queen| queen.cell(rules, 1)).collect_vec();
    let is_free = |cell: Cell| !attacks_block || check_partial(&board, &[&[&queens[..], &[cell]].concat()]).is_ok();
    let Some((line, mark, cell)) = others.iter().find(|&&(.., cell)| is_free(cell)) else { return Ok(()) };
    let advice = "write a dot there, and give blocked cells in a file of their own, with --blocked";
    Err(Error::at_line(*line, format!("the '{mark}' on {cell} may be an empty cell or a blocked one; {advice}")))
}
