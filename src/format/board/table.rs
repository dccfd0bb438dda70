//! Cuts a board file into records of numbers and marks, whatever its separators and brackets.

use super::{Role, marks};
use crate::base::error::{Error, Result};
use crate::format::delimited::{self, DELIMITERS, is_padding, words};
use crate::format::nested;
use crate::format::text::{Line, quote};

/// What spreadsheets and data frames write where a number is missing.
const MISSING_NUMBERS: [&str; 12] =
    ["nan", "na", "n/a", "null", "none", "inf", "#n/a", "#div/0!", "#ref!", "#value!", "#name?", "#num!"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Number(u32),
    /// A mark that may stand for a queen.
    Mark(char),
    /// A dot, or another mark for an empty cell.
    Dot,
    /// Nothing between two delimiters.
    Blank,
}

/// One line, or one innermost pair of brackets.
#[derive(Debug)]
pub(super) struct Record {
    pub line: usize,
    pub fields: Vec<Field>,
}

impl Record {
    pub(super) fn filled(&self) -> impl DoubleEndedIterator<Item = Field> + '_ {
        self.fields.iter().copied().filter(|&field| field != Field::Blank)
    }
}

/// A whole number, with the `.0` that data frames add, or as NumPy's `4.000e+00` if that shows all its digits.
pub(super) fn number(word: &str) -> Option<u32> {
    word.parse().ok().or_else(|| {
        let (value, digits) = (word.parse::<f64>().ok()?, word.split(['e', 'E']).next()?.matches(char::is_numeric));
        let whole = Some(value as u32).filter(|&whole| f64::from(whole) == value && !word.starts_with(['-', '.']))?;
        let is_spelt_out = word.ends_with(".0") || word.contains(['e', 'E']) || word.contains(".0000");
        (is_spelt_out && digits.count() > whole.checked_ilog10().unwrap_or(0) as usize).then_some(whole)
    })
}

fn push_fields(line: usize, text: &str, fields: &mut Vec<Field>) -> Result<()> {
    for word in words(text) {
        match number(word) {
            Some(number) => fields.push(Field::Number(number)),
            None if marks::is_marks(word) => fields.extend(word.chars().map(marks::field)),
            None => {
                return Err(Error::at_line(
                    line,
                    format!("{} is not the number of a row, column or layer", quote(word)),
                ));
            }
        }
    }
    Ok(())
}

pub(super) fn is_missing_number(word: &str) -> bool {
    MISSING_NUMBERS.iter().any(|missing| word.eq_ignore_ascii_case(missing))
}

/// A spreadsheet's `#N/A` is not a comment.
pub(super) fn without_comment(line: &str) -> &str {
    let start = line.find('#').filter(|&start| !words(&line[start..]).next().is_some_and(is_missing_number));
    line[..start.unwrap_or(line.len())].trim_matches(' ')
}

/// A line such as `+---+---+` or `|--|--|`, or one of delimiters alone.
pub(super) fn is_decoration(text: &str) -> bool {
    let rule = (text.contains("+-") || text.contains("|--") || text.contains("=="))
        && text.chars().all(|c| "+-=|: ".contains(c));
    rule || text.starts_with("```") || text.chars().all(|c| is_padding(c) || DELIMITERS.contains(&c))
}

/// The cells of a spreadsheet row. A line with tabs and spaces was typed, and has no empty cells.
pub(super) fn spreadsheet_cells(text: &str) -> Vec<&str> {
    match delimited::delimiter(text).filter(|&delimiter| delimiter != '\t' || !text.contains(' ')) {
        Some(delimiter) => delimited::cells(text, delimiter).collect(),
        None => vec![text],
    }
}

fn line_record(line: usize, text: &str, ignored: &[bool]) -> Result<Record> {
    let mut fields = Vec::new();
    let cells = spreadsheet_cells(text);
    for (place, cell) in cells.iter().enumerate() {
        match words(cell).next().filter(|_| cells.len() != ignored.len() || !ignored[place]) {
            Some(_) => push_fields(line, cell, &mut fields)?,
            None => fields.push(Field::Blank),
        }
    }
    Ok(Record { line, fields })
}

/// One record for each innermost pair of brackets, which may span lines.
fn bracketed_records(lines: &[Line], role: Role) -> Result<Vec<Record>> {
    let mut lists = nested::lists(lines)?;
    lists.retain(|list| !list.pieces.is_empty());
    // Only blocked cells can be gathered from several boards.
    if let Some(list) = nested::second_table(&lists).filter(|_| role != Role::Blocked) {
        return Err(Error::at_line(list.line, "a second board starts here; keep one list of queens"));
    }
    let record = |list: &nested::List| {
        let mut fields = Vec::new();
        list.pieces.iter().try_for_each(|&(line, piece)| push_fields(line, piece, &mut fields))?;
        Ok(Record { line: list.line, fields })
    };
    lists.iter().map(record).collect()
}

/// The records of the lines below the titles. The cells under a `true` in `ignored` may hold anything.
pub(super) fn records(data: &[Line], ignored: &[bool], role: Role) -> Result<Vec<Record>> {
    let is_read = |(place, _): &(usize, &str)| ignored.get(*place) != Some(&true);
    let has_bracket = |&(_, content): &Line| {
        let cells = || spreadsheet_cells(content).into_iter().enumerate().filter(is_read);
        let starts_list = content.trim_start().starts_with(nested::is_bracket);
        starts_list || content.contains(nested::is_bracket) && cells().any(|(_, it)| it.contains(nested::is_bracket))
    };
    match data.iter().any(has_bracket) {
        true => bracketed_records(data, role),
        false => data.iter().map(|&(line, content)| line_record(line, content, ignored)).collect(),
    }
}
