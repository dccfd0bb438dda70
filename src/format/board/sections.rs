//! Divides a board file into titles, a header and data, and hands the data to its reader.

use super::header::{self, Header};
use super::layout::{self, Layout, Point};
use super::table::{self, is_decoration, without_comment};
use super::{Hints, Role, fen, grid, marks, parameters, titles};
use crate::base::error::{Error, Result};
use crate::format::delimited;
use crate::format::text::{Line, numbered_lines, quote};
use crate::problem::{Rules, Shape};
use crate::question::Reading;

/// The `solution` of what `solve --json` prints, which holds no other cells.
fn json_solution(text: &str) -> Option<String> {
    let object: serde_json::Map<_, _> =
        text.trim_start().starts_with('{').then(|| serde_json::from_str(text).ok())??;
    let has_other_cells = object.iter().any(|(key, value)| key != "solution" && value[0].is_array());
    object.get("solution").filter(|_| !has_other_cells).map(ToString::to_string)
}

/// The lines without their comments and rules. In a file that is drawn with `#`, that starts no comment.
fn content(text: &str) -> Vec<Line<'_>> {
    let keep_hashes = marks::is_drawn_with_hashes(text);
    let bare = numbered_lines(text).map(|(line, all)| (line, if keep_hashes { all } else { without_comment(all) }));
    bare.filter(|(_, content)| !is_decoration(content)).collect()
}

/// Refuses a list of cells whose header, or a remark above it, may give the axes another order.
fn check_order(
    text: &str,
    header: &Header,
    first_line: usize,
    rules: &Rules,
    role: Role,
    readings: &mut Vec<Reading>,
) -> Result<()> {
    let dimensions = rules.shape().dimensions();
    let mut above = numbered_lines(text).take(first_line - 1).take_while(|(_, content)| !titles::is_headline(content));
    let unclear =
        header.unclear(dimensions).or_else(|| above.find(|(_, content)| header::suggests_another_order(content)));
    match unclear.filter(|_| rules.shape() != Shape::Pairing) {
        Some((line, content)) if role.is_partial() => return Err(header::open_order(line, &quote(content))),
        Some((line, content)) => readings.push(Reading::AnyOrder { line, header: quote(content) }),
        None => {}
    }
    Ok(())
}

/// Refuses `0,1` above further cells, since pandas writes that for columns without names.
fn check_first_cell(data: &[Line], hints: Hints) -> Result<()> {
    let &[(line, first), _, ..] = data else { return Ok(()) };
    let counts_up =
        |delimiter| delimited::cells(first, delimiter).zip(0..).all(|(cell, place)| cell.parse() == Ok(place));
    if hints.role.is_partial() && hints.base == Some(0) && delimited::delimiter(first).is_some_and(counts_up) {
        let advice = "remove it, or pass --layout cells if it is a cell";
        return Err(Error::at_line(line, format!("{} may be the header that pandas writes; {advice}", quote(first))));
    }
    Ok(())
}

/// The refusal for a file with no data, which a failed script leaves too.
fn without_data(text: &str, last_title: Option<&Line>) -> Error {
    let (line, fault) = match last_title {
        Some((line, title)) => (*line, format!("{} is not a queen, and none follows", quote(title))),
        None => (text.lines().count().max(1), "the file ends before its first cell".into()),
    };
    Error::at_line(line, format!("{fault}; write [] if there are no cells"))
}

/// The queens of a file, and the side of its grid if it is one. A parameter file may fill in the n of `hints`.
pub(super) fn points(
    whole: &str,
    rules: &Rules,
    hints: &mut Hints,
    is_shared: bool,
    readings: &mut Vec<Reading>,
) -> Result<(Vec<Point>, Option<u32>)> {
    let extract = match json_solution(whole) {
        None => parameters::cells(whole, hints, is_shared, readings)?,
        solution => solution,
    };
    let (text, hints) = (extract.as_deref().unwrap_or(whole), *hints);
    let lines = content(text);
    let lines = &lines[usize::from(lines.first().is_some_and(|(_, first)| titles::is_headline(first)))..];
    let is_title = |(_, content): &&Line| titles::is_title(content) && !fen::is_position(content);
    let (titles, mut data) = lines.split_at(lines.iter().take_while(is_title).count());
    let &first = data.first().ok_or_else(|| without_data(text, titles.last()))?;
    if let [(line, position)] = *data
        && fen::is_position(position)
    {
        titles::check(titles, hints, Layout::Drawn, readings)?;
        return fen::points(line, position, rules, hints, readings);
    }
    let is_second_solution = |&(line, content): &Line| line > first.0 && content.starts_with("# solution ");
    if let Some((line, _)) = numbered_lines(text).find(is_second_solution).filter(|_| hints.role != Role::Blocked) {
        return Err(Error::at_line(line, "a second board starts here; keep one solution"));
    }

    let header = Header::find(text, titles, first.0, rules)?;
    if let [rows @ .., (_, last)] = data
        && grid::is_column_letters(last, rows.len())
    {
        data = rows;
    }
    let mut records = table::records(data, &header.ignored(), hints.role)?;
    let may_be_cells = hints.layout.is_none_or(|layout| layout == Layout::Cells);
    let is_named = may_be_cells && header.pick_columns(&mut records, hints, readings)?;
    if !is_named && hints.layout.is_none_or(|layout| matches!(layout, Layout::Drawn | Layout::Square)) {
        grid::drop_labels(&mut records, readings);
    }
    let layout = match hints.layout {
        _ if records.is_empty() => {
            return titles::check(titles, hints, Layout::Cells, readings).map(|()| (Vec::new(), None));
        }
        Some(layout) => layout,
        None if is_named => Layout::Cells,
        None => layout::guess(&records, rules, hints)?,
    };
    titles::check(titles, hints, layout, readings)?;
    if layout == Layout::Cells && hints.layout.is_none() && !header.names_coordinates() {
        check_first_cell(data, hints)?;
        check_order(whole, &header, first.0, rules, hints.role, readings)?;
    }
    let is_reversed = |(_, title): &&Line| layout == Layout::Drawn && grid::is_reversed_letters(title, records.len());
    if let Some((line, _)) = titles.iter().find(is_reversed) {
        return Err(Error::at_line(*line, "the letters run backwards; draw the board with column a on the left"));
    }
    layout::points(&records, layout, rules, hints, readings)
}
