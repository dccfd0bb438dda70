//! A ledger's header, and what each line under it is.

use csv::StringRecord;
use itertools::Itertools;

use super::Row;
use super::columns::{self, COLUMNS, Column, FORMAT, FORMAT_COLUMN, LastPuzzle, Need};
use crate::base::error::{Error, Result};
use crate::format::delimited::delimiter;
use crate::format::text;
use crate::question::Mode;

/// How many lines of titles may stand above the header.
const TITLE_LINES: usize = 50;

pub(super) fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

pub(super) fn is_known(name: &str) -> bool {
    name == FORMAT_COLUMN || COLUMNS.iter().any(|column| column.name == name)
}

/// The header of a new ledger.
pub(super) fn newest() -> Vec<String> {
    COLUMNS.iter().map(|column| column.name).chain([FORMAT_COLUMN]).map(String::from).collect()
}

/// As `str::trim`, which is a tenth of the time of reading a ledger if it decodes each cell's ends.
fn trimmed(cell: &str) -> &str {
    let is_bare =
        [cell.bytes().next(), cell.bytes().next_back()].into_iter().flatten().all(|end| end.is_ascii_graphic());
    if is_bare { cell } else { cell.trim() }
}

fn names_in(record: &StringRecord) -> Option<Vec<String>> {
    let names = record.iter().map(|name| name.trim().to_lowercase()).collect_vec();
    (names.iter().filter(|name| is_known(name)).count() >= 4).then_some(names)
}

#[derive(Clone)]
pub(super) struct Header {
    pub names: Vec<String>,
    /// Where each of `COLUMNS` stands in the file.
    places: Vec<Option<usize>>,
    pub format_place: usize,
    last_known_place: usize,
    /// It has every column that a row of this format needs.
    newest_format: u32,
}

/// The first header of a file.
pub(super) struct FirstHeader {
    pub line: usize,
    pub separator: u8,
    pub header: Header,
}

impl FirstHeader {
    pub(super) fn find(text: &str) -> Result<Self> {
        let found = text::numbered_lines(text).take(TITLE_LINES).find_map(|(line, content)| {
            let separator = delimiter(content)? as u8;
            Some((line, separator, names_in(&reader(content, separator).into_records().next()?.ok()?)?))
        });
        let (line, separator, names) = found.ok_or_else(|| {
            Error::at_line(1, "this is not a ledger: no line names columns such as problem, n and status")
        })?;
        Ok(Self { line, separator, header: Header::new(names).map_err(|error| Error::at_line(line, error))? })
    }
}

impl Header {
    fn new(names: Vec<String>) -> Result<Self> {
        if let Some(name) = names.iter().filter(|name| is_known(name)).duplicates().next() {
            return Err(Error::input(format!("the header has the column {name} twice")));
        }
        let place = |name: &str| names.iter().position(|found| found == name);
        let (places, format_place) =
            (COLUMNS.iter().map(|column| place(column.name)).collect_vec(), place(FORMAT_COLUMN));
        let last_known_place = places.iter().chain([&format_place]).flatten().copied().max().unwrap_or(0);
        let mut header =
            Self { names, places, format_place: format_place.unwrap_or(0), last_known_place, newest_format: 0 };
        header.newest_format = (0..=FORMAT).rfind(|&format| header.lacking(format).next().is_none()).unwrap_or(0);
        let lacking = header.lacking(1).chain(format_place.is_none().then_some(FORMAT_COLUMN)).join(", ");
        if lacking.is_empty() {
            Ok(header)
        } else {
            Err(Error::input(format!("the header lacks {lacking}, so its rows could be misread")))
        }
    }

    fn has_format(&self, record: &StringRecord) -> bool {
        record.get(self.format_place).is_some_and(|format| format.trim().starts_with(|c: char| c.is_ascii_digit()))
    }

    /// Ledgers that were joined with `cat` have a header further down, which may be of another format.
    pub(super) fn further_down(&self, record: &StringRecord) -> Result<Option<Self>> {
        let may_be_one =
            !self.has_format(record) && record.iter().any(|cell| cell.trim().eq_ignore_ascii_case("backend_used"));
        may_be_one.then(|| names_in(record)).flatten().map(Self::new).transpose()
    }

    /// The columns that a row of this format needs, and that have no place.
    pub(super) fn lacking(&self, format: u32) -> impl Iterator<Item = &'static str> {
        self.absent()
            .filter(move |column| column.need != Need::Added && column.since <= format)
            .map(|column| column.name)
    }

    /// The columns that a new row needs, and that have no place.
    pub(super) fn to_add(&self) -> impl Iterator<Item = &'static str> {
        self.absent().map(|column| column.name)
    }

    fn absent(&self) -> impl Iterator<Item = &'static Column> {
        let absent = COLUMNS.iter().zip(&self.places).filter(|(_, place)| place.is_none()).map(|(column, _)| column);
        absent.filter(|column| column.need != Need::Optional)
    }

    /// Whether it is a line of the user's that starts with `#`. A file's name may start so too, but then has a row.
    pub(super) fn is_remark(&self, record: &StringRecord) -> bool {
        record[0].trim_start().starts_with('#') && !self.has_format(record) && !record.as_slice().contains('\n')
    }

    /// Whether the record stops short. A spreadsheet pads such a one with empty cells, and ends its line.
    pub(super) fn is_cut(&self, record: &StringRecord, ends_line: bool) -> bool {
        let is_empty = |place: usize| record[place].trim().is_empty();
        record.len() <= self.last_known_place
            || is_empty(self.format_place) && (!ends_line || self.format_place.checked_sub(1).is_some_and(is_empty))
    }

    /// Whether a short record is how some row would start, and so is nobody's remark.
    pub(super) fn starts_a_row(&self, record: &StringRecord, is_problem: impl Fn(&str) -> bool) -> bool {
        let filled = record.iter().collect_vec();
        let filled = &filled[..filled.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)];
        let cell = |name: &str| self.names.iter().position(|it| it == name).and_then(|place| filled.get(place));
        match cell("mode") {
            Some(mode) => Mode::ALL.iter().any(|it| it.name().starts_with(mode.trim())),
            None => {
                cell("n").is_none_or(|n| n.bytes().all(|it| it.is_ascii_digit()))
                    && cell("problem").is_some_and(|it| is_problem(it))
            }
        }
    }

    pub(super) fn row(&self, record: &StringRecord, last: &mut LastPuzzle) -> Result<Row> {
        if record.len() <= self.last_known_place {
            let column = &self.names[record.len()];
            return Err(Error::input(format!("the row is cut short before column {column}; a remark starts with #")));
        }
        if record.iter().skip(self.names.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(Error::input("the row has more cells than the header; were two rows glued together?"));
        }
        let format: u32 = columns::read(FORMAT_COLUMN, Need::Filled, record[self.format_place].trim())?;
        if format > FORMAT {
            return Err(Error::input(format!("the row has format {format}, and this klarner reads up to {FORMAT}")));
        }
        if format > self.newest_format
            && let Some(name) = self.lacking(format).next()
        {
            return Err(Error::input(format!("the row has format {format}, but the header lacks {name}")));
        }
        columns::row(self.places.iter().map(|place| place.map_or("", |place| trimmed(&record[place]))), format, last)
    }
}
