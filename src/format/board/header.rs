//! The line that names the columns of a list of cells.

use itertools::Itertools;

use super::table::{Field, Record, spreadsheet_cells};
use super::{Hints, Layout};
use crate::base::error::{Error, Result};
use crate::format::delimited::words;
use crate::format::text::{Line, numbered_lines, quote};
use crate::problem::Rules;
use crate::question::Reading;

/// The names that a header may give to the row, the column and the layer.
const COORDINATES: [&[&str]; 3] =
    [&["row", "r", "i", "rows"], &["column", "col", "c", "j", "columns", "cols"], &["layer", "l", "k", "layers"]];
/// Other names for the axes, whose order klarner does not guess.
const OTHER_AXES: [[&str; 2]; 7] = [
    ["x", "y"],
    ["file", "rank"],
    ["across", "down"],
    ["horizontal", "vertical"],
    ["spalte", "zeile"],
    ["colonne", "ligne"],
    ["columna", "fila"],
];
/// Columns that only number or describe a line. Any other may say which lines count.
const LABELS: [&str; 15] = [
    "id",
    "index",
    "idx",
    "unnamed: 0",
    "no",
    "nr",
    "number",
    "queen",
    "name",
    "label",
    "remark",
    "remarks",
    "note",
    "notes",
    "comment",
];

#[derive(Default)]
pub(super) struct Header<'a> {
    line: Line<'a>,
    /// In lower case.
    names: Vec<String>,
    /// The places of the row, the column and a cube's layer, if all are named.
    places: Option<Vec<usize>>,
}

fn axis(name: &str) -> Option<usize> {
    COORDINATES.iter().position(|names| names.contains(&name))
}

fn names(text: &str) -> Vec<String> {
    match spreadsheet_cells(text)[..] {
        [whole] => words(whole).map(|word| word.trim_end_matches(':').to_lowercase()).collect(),
        ref cells => cells.iter().map(|cell| words(cell).join(" ").to_lowercase()).collect(),
    }
}

/// The runs of letters in a text, in lower case.
fn letters(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// The axes that a text names in full, each where it first appears.
fn named_axes(text: &str) -> Vec<usize> {
    letters(text).iter().filter(|word| word.len() > 1).filter_map(|word| axis(word)).unique().collect()
}

/// Whether a title or a comment speaks of the axes in a way that may put the column first.
pub(super) fn suggests_another_order(text: &str) -> bool {
    let words = letters(text);
    let has = |pair: &[&str; 2]| pair.iter().all(|wanted| words.iter().any(|word| word == wanted));
    let comes_first = |(name, next): (&String, &String)| axis(name).is_some_and(|axis| axis > 0) && next == "first";
    OTHER_AXES.iter().any(has) || !named_axes(text).is_sorted() || words.iter().tuple_windows().any(comes_first)
}

impl<'a> Header<'a> {
    /// The last title, or else a comment of names just above the data, as NumPy writes one.
    pub(super) fn find(text: &'a str, titles: &[Line<'a>], data: usize, rules: &Rules) -> Result<Self> {
        let dimensions = rules.shape().dimensions();
        let comment = || {
            let (line, content) = numbered_lines(text).nth(data.checked_sub(2)?)?;
            let comment = content.trim().strip_prefix('#')?.trim();
            let is_name =
                |name: &String| axis(name).is_some() || ["x", "y", "z", "w", "v", "u"].contains(&name.as_str());
            (names(comment).len() == dimensions && names(comment).iter().all(is_name)).then_some((line, comment))
        };
        let Some(line) = comment().or(titles.last().copied()) else { return Ok(Self::default()) };
        let names = names(line.1);
        let place = |wanted: usize| names.iter().position(|name| axis(name) == Some(wanted));
        let mut places: Option<Vec<usize>> = (0..dimensions).map(place).collect();
        // A flat problem must not quietly drop the layers of a cube.
        places.take_if(|_| dimensions == 2 && place(2).is_some());
        if places.is_some() && !names.iter().filter_map(|name| axis(name)).all_unique() {
            return Err(Error::at_line(line.0, format!("{} names a coordinate twice", quote(line.1))));
        }
        Ok(Self { line, names, places })
    }

    pub(super) fn names_coordinates(&self) -> bool {
        self.places.is_some()
    }

    /// For each column, whether it holds something other than a coordinate. Only an index goes without a name.
    pub(super) fn ignored(&self) -> Vec<bool> {
        let is_ignored = |(place, name): (usize, &String)| axis(name).is_none() && (place == 0 || !name.is_empty());
        self.names.iter().enumerate().filter(|_| self.names_coordinates()).map(is_ignored).collect()
    }

    /// Notes the columns that are passed over, or refuses one that may say which lines count.
    fn pass_over_columns(&self, hints: Hints, readings: &mut Vec<Reading>) -> Result<()> {
        let (line, _) = self.line;
        let others = self.names.iter().filter(|name| !name.is_empty() && axis(name).is_none()).collect_vec();
        let unknown = others.iter().find(|name| !LABELS.contains(&name.as_str()));
        if let Some(name) = unknown.filter(|_| hints.role.is_partial() && hints.layout != Some(Layout::Cells)) {
            let advice = "remove it, or pass --layout cells to take every line";
            return Err(Error::at_line(
                line,
                format!("the column {} may say which lines count; {advice}", quote(name)),
            ));
        }
        let names = others.iter().map(quote).join(", ");
        readings.extend((!others.is_empty()).then_some(Reading::OtherColumns { line, names }));
        Ok(())
    }

    /// Where the header names the coordinates, keeps just those columns, in order. Returns whether it did.
    pub(super) fn pick_columns(
        &self,
        records: &mut [Record],
        hints: Hints,
        readings: &mut Vec<Reading>,
    ) -> Result<bool> {
        let Some(places) = &self.places else { return Ok(false) };
        let mismatch = |record: &Record| {
            Error::at_line(record.line, format!("this does not match the header {}", quote(self.line.1)))
        };
        let fits = |record: &Record| {
            let is_named = |(place, field): (usize, &Field)| {
                place == 0 || *field == Field::Blank || self.names.get(place).is_some_and(|name| !name.is_empty())
            };
            record.fields.len() >= self.names.len() && record.fields.iter().enumerate().all(is_named)
        };
        let Some(misfit) = records.iter().find(|record| !fits(record)) else {
            self.pass_over_columns(hints, readings)?;
            for record in records {
                record.fields = places.iter().map(|&place| record.fields[place]).collect();
            }
            return Ok(true);
        };
        if records.iter().any(|record| record.fields.len() == self.names.len()) && self.ignored().contains(&true) {
            // A short line may have lost a coordinate, unless the other columns all come last.
            if places.iter().any(|&place| place >= places.len()) {
                return Err(mismatch(misfit));
            }
            self.pass_over_columns(hints, readings)?;
        }
        // The lines do not match the header, but its order must still hold for those that are just one cell.
        let is_cell = |record: &Record| record.filled().count() == places.len();
        if places.is_sorted() || !records.iter().any(is_cell) {
            return Ok(false);
        }
        for record in records {
            let fields: Vec<Field> = record.filled().collect();
            if !is_cell(record) {
                return Err(mismatch(record));
            }
            record.fields =
                places.iter().map(|place| fields[places.iter().filter(|&other| other < place).count()]).collect();
        }
        Ok(true)
    }

    /// The line, if it names columns but not as the row, the column and so on.
    pub(super) fn unclear(&self, dimensions: usize) -> Option<Line<'a>> {
        let (_, text) = self.line;
        let names = self.names.iter().filter(|name| !name.is_empty()).collect_vec();
        let are_columns = if spreadsheet_cells(text).len() > 1 {
            let is_prose = text.contains(", ") && names.iter().any(|name| name.contains(' '));
            names.len() > 1 && !is_prose && names.iter().all(|name| name.starts_with(char::is_alphabetic))
        } else {
            let is_axis = |name: &&String| {
                axis(name).is_some() || letters(name).concat().len() == 1 || name.starts_with(['x', 'y', 'z'])
            };
            names.len() == dimensions && names.iter().all(is_axis)
        };
        let is_in_order = named_axes(text).into_iter().take(dimensions).eq(0..dimensions);
        (are_columns && !is_in_order).then_some(self.line)
    }
}

/// The refusal for a line that leaves the order of the axes open.
pub(super) fn open_order(line: usize, header: &str) -> Error {
    let advice = "write a header such as 'column,row', or pass --layout cells if the row comes first";
    Error::at_line(line, format!("{header} does not say which number is the row; {advice}"))
}
