//! A table as plain text in cells. Each renderer escapes it for its own format.

use std::collections::HashSet;

use itertools::Itertools;

#[derive(Clone)]
pub(crate) struct Column {
    pub heading: String,
    pub is_number: bool,
    /// A paper sets it under the heading. Elsewhere the table's notes give it.
    pub unit: Option<&'static str>,
}

impl Column {
    pub(super) fn text(heading: &str) -> Self {
        Self { heading: heading.into(), is_number: false, unit: None }
    }

    pub(super) fn number(heading: &str) -> Self {
        Self { is_number: true, ..Self::text(heading) }
    }
}

#[derive(Default)]
pub(crate) struct Table {
    /// The stem of its files.
    pub name: String,
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
    /// The row and the column of each cell that stands out.
    pub bold: HashSet<(usize, usize)>,
    pub notes: Vec<String>,
    printed: Option<Box<Table>>,
}

impl Table {
    pub(super) fn new(name: impl ToString, title: impl ToString, columns: Vec<Column>, rows: Vec<Vec<String>>) -> Self {
        Self { name: name.to_string(), title: title.to_string(), columns, rows, ..Self::default() }
    }

    /// A paper shows `printed` in its place.
    pub(super) fn printed_as(self, printed: Self) -> Self {
        Self { printed: Some(Box::new(printed)), ..self }
    }

    /// A paper shows it with only the cells that `keep` passes, given their row and their column's heading.
    pub(super) fn printed_with(self, keep: impl Fn(usize, &str) -> bool) -> Self {
        let row = |(line, cells): (usize, &Vec<String>)| {
            let kept = |(cell, column): (&String, &Column)| keep(line, &column.heading).then(|| cell.clone());
            cells.iter().zip(&self.columns).map(|cell| kept(cell).unwrap_or_default()).collect()
        };
        let rows = self.rows.iter().enumerate().map(row).collect();
        let printed = Self::new(&self.name, &self.title, self.columns.clone(), rows).with_notes(self.notes.clone());
        self.printed_as(printed)
    }

    pub(crate) fn for_print(&self) -> &Self {
        self.printed.as_deref().unwrap_or(self)
    }

    pub(super) fn with_notes(self, notes: impl IntoIterator<Item = String>) -> Self {
        Self { notes: notes.into_iter().collect(), ..self }
    }

    /// The columns that hold something, with their places. Only CSV keeps the others, since programs read it.
    pub(super) fn filled_columns(&self) -> Vec<(usize, &Column)> {
        self.columns
            .iter()
            .enumerate()
            .filter(|&(place, _)| self.rows.iter().any(|row| !row[place].is_empty()))
            .collect()
    }
}

/// An empty cell for `None`.
pub(super) fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Three significant digits down to 10 ms, and then two, down to a microsecond.
pub(super) fn seconds(seconds: f64) -> String {
    let decimals = [99.95, 9.995, 0.9995, 0.09995].iter().filter(|&&least| seconds < least).count();
    let decimals = decimals + [0.000995, 0.0000995].iter().filter(|&&least| seconds > 0.0 && seconds < least).count();
    format!("{seconds:.decimals$}")
}

/// Increasing sizes as `--n` takes them: `1, 4..12`.
pub(crate) fn ranges(sizes: impl IntoIterator<Item = u32>) -> Vec<String> {
    let joined = sizes.into_iter().map(|n| (n, n)).coalesce(|left, right| {
        if left.1.checked_add(1) == Some(right.0) { Ok((left.0, right.1)) } else { Err((left, right)) }
    });
    let text = |(low, high): (u32, u32)| match high - low {
        0 => low.to_string(),
        1 => format!("{low}, {high}"),
        _ => format!("{low}..{high}"),
    };
    joined.map(text).collect()
}

/// At most `longest` characters. The middle goes, since paths and commands often differ only at their ends.
pub(super) fn shortened(text: &str, longest: usize) -> String {
    let length = text.chars().count();
    if length <= longest {
        return text.into();
    }
    let kept = (longest - 3) / 2;
    text.chars().take(kept).chain("...".chars()).chain(text.chars().skip(length - kept)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_keep_three_digits_across_a_rounding_carry() {
        let shown = [12345.6, 99.96, 9.9961, 1.234, 0.99996, 0.01234, 0.000123, 0.0].map(seconds);
        assert_eq!(shown, ["12346", "100", "10.0", "1.23", "1.00", "0.0123", "0.00012", "0.0000"]);
    }

    #[test]
    fn a_range_never_spans_a_gap() {
        assert_eq!(ranges([1, 4, 5, 7, 8, 9, 11, u32::MAX]).join(", "), "1, 4, 5, 7..9, 11, 4294967295");
    }
}
