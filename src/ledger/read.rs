//! Reads ledgers, as they were written or as a spreadsheet saved them.

use std::path::Path;
use std::sync::Arc;

use csv::StringRecord;
use itertools::Itertools;

use super::header::{self, FirstHeader, Header};
use super::{Row, old_rows};
use crate::base::error::{Error, InFile, Result};
use crate::format::text;
use crate::problem::Rules;
use crate::question::Note;

#[derive(Default)]
pub(crate) struct Contents {
    pub rows: Vec<Row>,
    pub notes: Vec<Note>,
    /// The user's own lines above the header, and those that start with `#` below it.
    pub(super) titles: Vec<String>,
    pub(super) remarks: Vec<String>,
    /// Columns that somebody added, which the rows do not keep.
    pub(super) added_columns: Vec<String>,
    /// The header that the last rows stand under.
    pub(super) header: Option<Header>,
    /// Whether the last line was a row cut short, and was left out.
    pub(super) ends_cut: bool,
}

impl Contents {
    pub(super) fn add(&mut self, mut more: Self) {
        if self.rows.is_empty() {
            std::mem::swap(&mut self.rows, &mut more.rows);
        }
        self.rows.append(&mut more.rows);
        self.notes.append(&mut more.notes);
        self.remarks.append(&mut more.remarks);
        self.added_columns.append(&mut more.added_columns);
    }

    fn go_by(&mut self, header: &Header) {
        let added = header.names.iter().filter(|name| !name.is_empty() && !header::is_known(name));
        self.added_columns = self.added_columns.iter().chain(added).unique().cloned().collect();
        self.header = Some(header.clone());
    }

    fn is_start_of_problem(&self, start: &str) -> bool {
        Rules::all_named().any(|rules| rules.name().starts_with(start))
            || self.rows.iter().any(|row| row.question().name().starts_with(start))
    }
}

/// The rows of all these ledgers. It takes no lock, so their sweeps may still be running.
pub(crate) fn load(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Contents> {
    let mut all = Contents::default();
    for path in paths.into_iter().map(|path| path.as_ref().to_owned()).unique() {
        let contents = parse(&text::read(&path)?, &path)?;
        old_rows::require_same_reading(&contents.rows, &path)?;
        all.notes.extend(contents.rows.is_empty().then_some(Note::NoRows { ledger: path }));
        all.add(contents);
    }
    Ok(all)
}

/// Whether this is no more than a sweep leaves that was killed as it began, in any format.
pub(super) fn is_unstarted(text: &str) -> bool {
    let (text, newest) = (text.trim_end(), header::newest().join(","));
    let (names, last) = text.rsplit_once(',').unwrap_or(("", ""));
    newest.starts_with(text) || names.ends_with(",started") && newest.starts_with(names) && "format".starts_with(last)
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Contents> {
    let mut contents = Contents::default();
    if is_unstarted(text) {
        return Ok(contents);
    }
    let FirstHeader { line: first_line, separator, mut header } = FirstHeader::find(text).in_file(path)?;
    contents.go_by(&header);
    let titles = text.lines().take(first_line - 1).map(|title| title.trim_matches([' ', separator as char]));
    contents.titles.extend(titles.filter(|title| !title.is_empty()).map(String::from));
    let file: Arc<str> = path.display().to_string().into();
    let body = &text[text.split_inclusive('\n').take(first_line).map(str::len).sum::<usize>()..];
    let (mut reader, mut record, mut last_puzzle) = (header::reader(body, separator), StringRecord::new(), None);
    while reader.read_record(&mut record).map_err(Error::input).in_file(path)? {
        // The reader's own position for a record lies before any blank lines above it, so count back from its end.
        let (end, inner_breaks) = (reader.position(), record.as_slice().matches('\n').count());
        let (read, rest) = body.split_at(end.byte() as usize);
        let line = first_line + end.line() as usize
            - inner_breaks
            - usize::from(read.ends_with('\n') && !record.as_slice().ends_with('\n'));
        let blame = |error| Error::at_line(line, error).within(path.display());
        let is_last_line = inner_breaks == 0 && rest.trim_start().is_empty();
        if record.iter().all(|cell| cell.trim().is_empty()) {
            continue;
        } else if header.is_remark(&record) {
            let remark = read.lines().next_back().unwrap_or_default();
            contents.remarks.push(remark.trim_end_matches(separator as char).into());
        } else if let Some(next) = header.further_down(&record).map_err(blame)? {
            header = next;
            contents.go_by(&header);
        } else if is_last_line
            && header.is_cut(&record, read.ends_with('\n'))
            && header.starts_a_row(&record, |start| contents.is_start_of_problem(start))
        {
            contents.notes.push(Note::CutRow { ledger: file.to_string(), line });
            contents.ends_cut = true;
        } else {
            let row = header.row(&record, &mut last_puzzle).map_err(blame)?;
            contents.rows.push(Row { origin: Some((Arc::clone(&file), line as u64)), ..row });
        }
    }
    Ok(contents)
}
