//! Writes rows as CSV.

use std::io::{self, Write};

use super::Row;
use super::columns::{self, FORMAT, Stated};
use super::header::{self, FirstHeader};
use crate::base::error::{Error, Result};
use crate::format::table::csv_writer;

/// Writes `rows` under a header with these `names`. A column of the user's stays empty.
pub(super) fn write_rows(rows: &[Row], names: &[String], out: &mut dyn Write) -> Result<()> {
    let ours = header::newest();
    let sources: Vec<Option<usize>> = names.iter().map(|name| ours.iter().position(|our| our == name)).collect();
    let (mut writer, mut line, format) = (csv_writer(out), csv::ByteRecord::new(), FORMAT.to_string());
    for rows in rows.chunk_by(|a, b| a.question() == b.question()) {
        let stated = Stated::of(rows[0].question());
        for row in rows {
            let cells = columns::cells(row, &stated);
            let cell = |source: usize| cells.get(source).unwrap_or(&format).as_str();
            line.clear();
            line.extend(sources.iter().map(|source| source.map_or("", cell)));
            writer.write_byte_record(&line).map_err(io::Error::from)?;
        }
    }
    Ok(writer.flush()?)
}

/// A CSV writer on `out` itself would hide a failed write when it is dropped.
fn write_line(cells: &[&str], out: &mut dyn Write) -> io::Result<()> {
    let mut line = Vec::new();
    csv_writer(&mut line).write_record(cells)?;
    out.write_all(&line)
}

/// A whole ledger. The remarks go last, where they do not hide the header from other programs.
pub(super) fn write_ledger(rows: &[Row], remarks: &[String], out: &mut dyn Write) -> Result<()> {
    let names = header::newest();
    writeln!(out, "{}", names.join(","))?;
    write_rows(rows, &names, out)?;
    for remark in remarks {
        match remark.trim_start_matches([' ', '"']).starts_with('#') {
            true => writeln!(out, "{remark}")?,
            false => write_line(&[format!("# {remark}").as_str()], out)?,
        }
    }
    Ok(())
}

/// The ledger `text` with every column that a new row needs. Each old row keeps its cells and its format.
pub(super) fn write_widened(text: &str, out: &mut dyn Write) -> Result<()> {
    let mut header = FirstHeader::find(text)?.header;
    let (mut reader, mut record, mut start) = (header::reader(text, b','), csv::StringRecord::new(), 0);
    while reader.read_record(&mut record).map_err(Error::input)? {
        let line = &text[start..reader.position().byte() as usize];
        start += line.len();
        let is_header = header.further_down(&record)?.map(|next| header = next).is_some();
        if header.is_remark(&record) || record.len() <= header.format_place {
            out.write_all(line.as_bytes())?;
        } else {
            let added = header.to_add().map(|name| if is_header { name } else { "" });
            let mut cells: Vec<&str> = record.iter().collect();
            cells.splice(header.format_place..header.format_place, added);
            write_line(&cells, out)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widening_fails_wherever_the_disk_fills() {
        let text = include_str!("../../tests/release/formats/1.csv");
        let mut whole = Vec::new();
        write_widened(text, &mut whole).unwrap();
        assert!(whole.len() > text.len());
        for room in [0, whole.len() / 2, whole.len() - 1] {
            assert!(write_widened(text, &mut &mut vec![0; room][..]).is_err(), "{room}");
        }
    }
}
