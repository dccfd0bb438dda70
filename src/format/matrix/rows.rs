//! Cuts a matrix into rows of entries: by its brackets if it has them, or else by its lines.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::bit;
use crate::base::error::{Error, Result};
use crate::format::text::{Line, numbered_lines, pattern};
use crate::format::{delimited, nested};

/// A line of a file, and the entries that start on it.
pub(super) type Row<'a> = (usize, Vec<&'a str>);

/// What may stand before the first bracket, as in `m = np.array(`. One round bracket more often starts a DLX name.
static BEFORE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^\s*"?(\w+\s*=\s*)?([\w.]+\()?\s*(?<list>[\[{]|\(\s*\()"#));
/// What NumPy puts after the last bracket.
static AFTER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\s,]*(dtype=[\w.]+)?\s*\)[\s;]*$"));

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Style {
    Nested,
    Delimited(char),
    /// Any white space between the entries, or none at all as in `0110`.
    Spaced,
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let is_empty = |content: &str| content.chars().all(|c| c.is_whitespace() || ",;\"".contains(c));
    let is_remark = |content: &str| ["# ", "//", "```"].iter().any(|mark| content.starts_with(mark));
    numbered_lines(text).filter(move |(_, content)| !is_empty(content) && !is_remark(content))
}

fn entries(line: &str, delimiter: Option<char>) -> Vec<&str> {
    let is_wrapping = |c: char| c.is_whitespace() || "\"'".contains(c);
    let mut entries = match delimiter {
        Some(delimiter) => delimited::cells(line, delimiter).collect_vec(),
        None => line.split_whitespace().collect(),
    };
    entries.iter_mut().for_each(|entry| *entry = entry.trim_matches(is_wrapping));
    while entries.pop_if(|entry| entry.is_empty()).is_some() {}
    match entries[..] {
        [digits] if delimiter.is_none() && is_digits(digits) => digits.split_inclusive(['0', '1']).collect(),
        _ => entries,
    }
}

pub(super) fn is_digits(word: &str) -> bool {
    word.bytes().all(|byte| b"01".contains(&byte))
}

/// Words, of which too few are entries to be a row that lost its delimiters.
fn is_title(line: &str) -> bool {
    line.contains(char::is_alphabetic) && delimited::words(line).filter_map(bit).count() < 2
}

/// The lines from the first bracket on.
fn bracketed(text: &str) -> impl Iterator<Item = Line<'_>> {
    lines(text).skip_while(|(_, content)| is_title(content) && !BEFORE.is_match(content))
}

impl Style {
    /// How the entries are set out, if at least half of the first lines look like those of a matrix.
    pub(in crate::format) fn of(text: &str) -> Option<Self> {
        let most_are = |first: &[Line], is_row: &dyn Fn(&str) -> bool| {
            let rows = first.iter().filter(|(_, content)| is_row(content)).count();
            rows > 0 && 2 * rows >= first.len()
        };
        let lists = bracketed(text).take(20).collect_vec();
        let is_listed = |line: &str| {
            let is_one = |word: &&str| bit(word).is_some();
            let (bits, others): (Vec<_>, Vec<_>) = delimited::words(line).partition(is_one);
            bits.len() >= others.len()
        };
        if lists.first().is_some_and(|(_, content)| BEFORE.is_match(content))
            && lines(text).last().is_some_and(|(_, content)| content.contains(nested::is_bracket))
            && most_are(&lists, &is_listed)
        {
            return Some(Self::Nested);
        }
        let first = lines(text).take(20).collect_vec();
        let fits = |delimiter: Option<char>| {
            most_are(&first, &|line| {
                let entries = entries(line, delimiter);
                // One entry may be the name of the row, or a slip that the reader will name.
                let others = entries.iter().filter(|entry| bit(entry).is_none()).count();
                entries.len() > 1 && others <= usize::from(entries.len() > 2)
            })
        };
        match first.iter().filter_map(|(_, line)| delimited::delimiter(line)).unique().find(|&it| fits(Some(it))) {
            Some(delimiter) => Some(Self::Delimited(delimiter)),
            None => fits(None).then_some(Self::Spaced),
        }
    }

    /// The style of text that is known to be a matrix, however little it looks like one.
    pub(in crate::format) fn of_known(text: &str) -> Self {
        let last = || lines(text).last().and_then(|(_, line)| delimited::delimiter(line));
        Self::of(text).or_else(|| last().map(Self::Delimited)).unwrap_or(Self::Spaced)
    }
}

/// One row for each line below the titles.
pub(super) fn of_lines(text: &str, delimiter: Option<char>) -> impl Iterator<Item = Row<'_>> {
    let rows = lines(text).map(move |(line, content)| (line, entries(content, delimiter)));
    rows.skip_while(move |(_, row)| delimiter.is_some() && matches!(row[..], [only] if is_title(only)))
}

/// One row for each innermost list.
pub(super) fn of_lists(text: &str) -> Result<Vec<Row<'_>>> {
    let mut lines = bracketed(text).collect_vec();
    if let Some(found) = lines.first().and_then(|(_, first)| BEFORE.captures(first)) {
        lines[0].1 = &lines[0].1[found.name("list").map_or(0, |list| list.start())..];
        if found.get(2).is_some() {
            drop_call(&mut lines);
        }
    }
    let lists = nested::lists(&lines)?;
    if let Some(list) = nested::second_table(&lists) {
        return Err(Error::at_line(list.line, "a second matrix starts here; keep one list of rows"));
    }
    // MATLAB and Julia end a row with a semicolon or a line break, and others wrap a flattened matrix.
    if let [list] = &lists[..]
        && list.parent.is_none()
        && list.words().count() > 1
    {
        return Err(Error::at_line(
            list.line,
            "this is one flat list; give each row its brackets, as in [[1, 0], [0, 1]]",
        ));
    }
    Ok(lists.iter().map(|list| (list.line, list.words().collect())).collect())
}

/// Drops the end of a call such as `array([…], dtype=int8)`, which may have a line to itself.
fn drop_call(lines: &mut [Line]) {
    if let Some((_, last)) = lines.last_mut() {
        let end = last.rfind([']', '}']).map_or(0, |bracket| bracket + 1);
        if AFTER.is_match(&last[end..]) {
            *last = &last[..end];
        }
    }
}
