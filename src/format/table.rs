//! Tables for a terminal, and CSV that a spreadsheet can open safely.

use std::io::Write;

use itertools::Itertools;

/// One long cell must not pad every line of its table.
const WIDEST_PADDING: usize = 40;

/// A column that is at least this wide.
#[derive(Clone, Copy)]
pub(crate) enum Align {
    Left(usize),
    Right(usize),
}

/// Widens `columns` until they hold `rows`. A table that is printed as it grows chooses its widths instead.
pub(crate) fn fit<Cell: AsRef<str>>(columns: &mut [Align], rows: &[impl AsRef<[Cell]>]) {
    for (place, Align::Left(width) | Align::Right(width)) in columns.iter_mut().enumerate() {
        let widest = rows.iter().map(|row| row.as_ref()[place].as_ref().chars().count()).max();
        *width = widest.unwrap_or(0).min(WIDEST_PADDING).max(*width);
    }
}

pub(crate) fn padded(columns: &[Align], cells: &[impl AsRef<str>]) -> Vec<String> {
    let pad = |(column, cell): (&Align, &str)| match *column {
        Align::Left(width) => format!("{cell:<width$}"),
        Align::Right(width) => format!("{cell:>width$}"),
    };
    columns.iter().zip(cells.iter().map(AsRef::as_ref)).map(pad).collect()
}

/// One line of a table, with `gap` between its columns.
pub(crate) fn line(columns: &[Align], cells: &[impl AsRef<str>], gap: &str) -> String {
    padded(columns, cells).join(gap).trim_end().into()
}

/// Also quotes a cell with a semicolon, which many spreadsheets take for the separator.
pub(crate) fn csv_writer<W: Write>(out: W) -> csv::Writer<W> {
    csv::WriterBuilder::new().comment(Some(b';')).from_writer(out)
}

fn needs_mark(text: &str) -> bool {
    text.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '\''])
}

/// A user's text as a CSV cell on one line, with a mark before anything that a spreadsheet would run as a formula.
///
/// A sheet that splits on semicolons does so inside quotes too, unless they open the line. So each piece is marked.
pub(crate) fn guard_text(text: &str) -> String {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) && byte != b';';
    // Most cells are empty, and comparing their lengths is quicker than comparing their text.
    if text.bytes().all(is_plain) && text.len() == text.trim_ascii().len() && !needs_mark(text) {
        return text.into();
    }
    let text = text.replace(char::is_control, " ");
    text.trim().split(';').map(|piece| format!("{}{piece}", if needs_mark(piece) { "'" } else { "" })).join(";")
}

/// The inverse of [`guard_text`].
pub(crate) fn unguard_text(cell: &str) -> String {
    if !cell.contains('\'') {
        return cell.into();
    }
    let pieces = cell.split(';').enumerate();
    pieces
        .map(|(place, piece)| piece.strip_prefix('\'').filter(|rest| place == 0 || needs_mark(rest)).unwrap_or(piece))
        .join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guarded_text_comes_back_and_no_piece_of_it_is_a_formula() {
        for text in ["plain", "=1+1", "x;=1+1;", "a; -b;'c", "'q';\"=2", "sh -c 'a; b'", ";;@x"] {
            let cell = guard_text(text);
            assert_eq!(unguard_text(&cell), text);
            let is_formula = |piece: &str| piece.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
            assert!(!cell.split(';').any(is_formula), "{cell}");
        }
    }
}
