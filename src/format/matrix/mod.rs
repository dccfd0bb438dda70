//! An exact cover as a table of 0 and 1: each row is an option, and each column a primary item.

mod rows;

use itertools::Itertools;
pub(super) use rows::Style;

use self::rows::Row;
use super::text::quote;
use super::{delimited, dlx};
use crate::base::error::{Error, Result};
use crate::model::{Entry, Model};
use crate::question::Reading;

/// What data frames and people call a column that numbers the rows.
const ROW_NUMBERS: [&str; 7] = ["id", "index", "unnamed: 0", "no", "row", "option", "set"];

/// What the user has said about the first row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FirstRow {
    Unknown,
    /// It is an option if it can be one.
    AsItLooks,
    Header,
}

fn bit(entry: &str) -> Option<bool> {
    match entry {
        "0" | "false" | "False" | "FALSE" => Some(false),
        "1" | "true" | "True" | "TRUE" => Some(true),
        // As a spreadsheet or NumPy writes them: `1.0`, `1.000e+00`.
        _ if entry.starts_with(['0', '1']) && entry.contains(['.', '+']) => {
            entry.parse().ok().filter(|&value: &f64| value == 0.0 || value == 1.0).map(|value| value == 1.0)
        }
        _ => None,
    }
}

/// Whether the word is an entry, or several as in `0110`.
pub(super) fn is_entries(word: &str) -> bool {
    bit(word).is_some() || rows::is_digits(word)
}

/// A number such as `2E+00` has a letter, but names nothing.
fn is_name(entry: &str) -> bool {
    entry.contains(char::is_alphabetic) && bit(entry).is_none() && !entry.parse().is_ok_and(f64::is_finite)
}

fn count_from<'a>(first: usize, entries: impl Iterator<Item = &'a str>) -> bool {
    (first..).zip(entries).all(|(number, entry)| entry == number.to_string())
}

/// Whether these entries name the columns. A mistyped row must not pass for that.
fn is_header(entries: &[&str], style: Style) -> bool {
    let names = entries.strip_prefix(&[""]).unwrap_or(entries);
    let are_numbers = |first: usize| count_from(first, names.iter().copied());
    let is_numbered = (are_numbers(1) && names.len() > 1) || (are_numbers(0) && entries.len() > 2);
    // Lists of numbers in brackets are more often sets of items.
    (names.iter().all(|name| is_name(name)) && names.iter().all_unique()) || (is_numbered && style != Style::Nested)
}

/// Refuses a first row that may be something else.
fn check_first_row(text: &str, (line, first): &Row, is_alone: bool) -> Result<()> {
    let is_delimited = || text.lines().nth(line - 1).and_then(delimited::delimiter).is_some();
    let doubt = if is_alone && first.iter().any(|entry| bit(entry) == Some(false)) && first.len() > 1 {
        "this may be one row or a whole matrix; put each row on its own line, or pass --read-as matrix for one row"
    } else if !is_alone && first[..] == ["0", "1"] && is_delimited() {
        "'0,1' may be a row or the header that pandas writes; pass --read-as matrix or --read-as matrix-with-header"
    } else {
        return Ok(());
    };
    Err(Error::at_line(*line, doubt))
}

/// Whether the first entry of each row is its name or number.
fn has_named_rows<'a, Rows: Iterator<Item = Row<'a>>>(header: Option<&Row>, rows: impl Fn() -> Rows) -> bool {
    let firsts = || rows().map(|(_, row)| row.first().copied().unwrap_or_default());
    let name = header.and_then(|(_, names)| names.first()).map(|name| name.to_lowercase());
    let are_numbered = || count_from(0, firsts()) || count_from(1, firsts());
    name.is_some_and(|name| name.is_empty() || (ROW_NUMBERS.contains(&name.as_str()) && are_numbered()))
        || firsts().all(is_name)
}

/// The model of `rows`, which are made afresh for each pass so that a large matrix is never held as text twice.
fn model<'a, Rows: Iterator<Item = Row<'a>>>(
    text: &str,
    rows: impl Fn() -> Rows,
    style: Style,
    first_row: FirstRow,
) -> Result<(Model, Vec<Reading>)> {
    // `,0,1` is a header above an index, and otherwise a row that has lost an entry.
    let has_index = || rows().skip(1).map(|(_, row)| row.first().copied()).all_unique();
    let looks_like_header = |entries: &[&str]| is_header(entries, style) && (entries != ["", "0", "1"] || has_index());
    let header = rows().next().filter(|(_, entries)| first_row == FirstRow::Header || looks_like_header(entries));
    let rows = || rows().skip(header.iter().count());
    let no_rows = || Error::at_line(text.lines().count().max(1), "the matrix ends before its first row");
    let first = rows().next().ok_or_else(no_rows)?;
    let (skipped, width) =
        (usize::from(has_named_rows(header.as_ref(), rows)), header.as_ref().unwrap_or(&first).1.len());
    if width <= skipped {
        return Err(Error::at_line(first.0, "the matrix has no column of 0 and 1"));
    }

    let items = (1..=width - skipped).map(|column| format!("c{column}").into()).collect_vec();
    let (mut model, mut dropped) = (Model { primary: items.len(), items, ..Model::default() }, Vec::new());
    for (line, row) in rows() {
        if row.len() != width {
            let fault = format!("the matrix has {width} columns, but this row has {}", row.len());
            return Err(Error::at_line(line, fault));
        }
        let mut option = Vec::new();
        for (item, entry) in (0..).zip(&row[skipped..]) {
            let is_one = bit(entry).ok_or_else(|| Error::at_line(line, format!("{} is not 0 or 1", quote(entry))))?;
            option.extend(is_one.then_some(Entry::plain(item)));
        }
        dlx::add_option(&mut model, option, line, &mut dropped);
    }
    let rows = model.options.len() + dropped.len();
    if first_row == FirstRow::Unknown && header.is_none() && style != Style::Nested {
        check_first_row(text, &first, rows == 1)?;
    }
    let readings =
        [Reading::Matrix { rows, columns: model.primary }].into_iter().chain(dlx::readings(&model, &dropped));
    Ok((model, readings.collect()))
}

pub(super) fn read(text: &str, style: Style, first_row: FirstRow) -> Result<(Model, Vec<Reading>)> {
    let by_lines = |delimiter| model(text, || rows::of_lines(text, delimiter), style, first_row);
    match style {
        Style::Nested => {
            let rows = rows::of_lists(text)?;
            model(text, || rows.iter().cloned(), style, first_row)
        }
        // People align entries with tabs, and spreadsheets put them around empty cells and names with spaces.
        Style::Delimited('\t') => by_lines(None).or_else(|_| by_lines(Some('\t'))),
        Style::Delimited(delimiter) => by_lines(Some(delimiter)),
        Style::Spaced => by_lines(None),
    }
}
