//! The report as one page that needs no other file, and runs no script.

use std::io::Write;

use itertools::Itertools;

use super::{is_figure, printable};
use crate::base::error::Result;
use crate::base::number::counted;
use crate::draw::canvas::svg_string;
use crate::report::plot::Chart;
use crate::report::table::Table;
use crate::report::{Block, Report};

const HEAD: &str = concat!(
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<title>klarner results</title>\n<style>\n",
    include_str!("page.css"),
    "</style>\n</head>\n<body>"
);
/// A longer table starts folded, which also spares the browser from laying it out.
const LONGEST_OPEN_TABLE: usize = 60;

fn escape(text: &str) -> String {
    if is_figure(text) {
        return text.into();
    }
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn class(text: &str, is_number: bool) -> &'static str {
    match text {
        "differs" | "differs from what is known" | "contradiction" | "counterexample" => " class=\"alarm\"",
        "new" => " class=\"new\"",
        "unknown" | "unsolved" | "open" if is_number => " class=\"number open\"",
        "unknown" | "open" => " class=\"open\"",
        _ if is_number => " class=\"number\"",
        _ if text.len() > 24 => " class=\"long\"",
        _ => "",
    }
}

fn table(table: &Table, is_open: bool, out: &mut dyn Write) -> Result<()> {
    let (open, size) =
        if is_open { (" open", String::new()) } else { ("", format!(" ({})", counted(table.rows.len(), "row"))) };
    writeln!(out, "<details{open}><summary>{}{size}</summary>\n<div class=\"wide\"><table>", escape(&table.title))?;
    let columns = table.filled_columns();
    let mut headings = columns
        .iter()
        .map(|(_, column)| format!("<th{}>{}</th>", class("", column.is_number), escape(&column.heading)));
    writeln!(out, "<thead><tr>{}</tr></thead>\n<tbody>", headings.join(""))?;
    for (line, row) in table.rows.iter().enumerate() {
        let mut cells = (columns.iter()).map(|&(place, column)| {
            let (open, close) = if table.bold.contains(&(line, place)) { ("<strong>", "</strong>") } else { ("", "") };
            format!("<td{}>{open}{}{close}</td>", class(&row[place], column.is_number), escape(&row[place]))
        });
        writeln!(out, "<tr>{}</tr>", cells.join(""))?;
    }
    writeln!(out, "</tbody></table></div>")?;
    if !table.notes.is_empty() {
        writeln!(out, "<p class=\"note\">{}</p>", escape(&table.notes.join(" ")))?;
    }
    Ok(writeln!(out, "</details>")?)
}

fn block(block: &Block, out: &mut dyn Write) -> Result<()> {
    match block {
        Block::Table(content) => table(content, content.rows.len() <= LONGEST_OPEN_TABLE, out)?,
        Block::Appendix(content) => {
            table(content.for_print(), content.for_print().rows.len() <= LONGEST_OPEN_TABLE, out)?;
            table(content, false, out)?
        }
        Block::Plot(plot) => {
            let (label, svg) = (escape(&plot.description()), svg_string(&Chart { plot, has_title: true })?);
            writeln!(out, "<figure role=\"img\" aria-label=\"{label}\">{svg}</figure>")?
        }
        Block::SpareTable(content) => table(content, false, out)?,
        Block::SparePlot(plot) => {
            let (label, svg) = (escape(&plot.description()), svg_string(&Chart { plot, has_title: true })?);
            writeln!(
                out,
                "<details><summary>{label}</summary><figure role=\"img\" aria-label=\"{label}\">{svg}</figure></details>"
            )?
        }
        Block::BFile { terms, .. } => {
            let size = counted(terms.lines().count(), "term");
            writeln!(out, "<details><summary>The b-file ({size})</summary><pre>{}</pre></details>", terms.trim_end())?
        }
        Block::Note(text) => writeln!(out, "<p class=\"note\">{}</p>", escape(text))?,
        Block::Alarm(text) => writeln!(out, "<p class=\"alarm\">{}</p>", escape(text))?,
    }
    Ok(())
}

pub(crate) fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{HEAD}\n<nav><h1>klarner results</h1>")?;
    for (number, section) in report.sections.iter().enumerate() {
        writeln!(out, "<a href=\"#s{number}\">{}</a>", escape(&section.title))?;
    }
    writeln!(out, "</nav>\n<main>")?;
    for (number, section) in report.sections.iter().enumerate() {
        writeln!(out, "<section id=\"s{number}\"><h2>{}</h2>", escape(&section.title))?;
        section.blocks.iter().try_for_each(|content| block(content, out))?;
        writeln!(out, "</section>")?;
    }
    Ok(writeln!(out, "</main>\n</body>\n</html>")?)
}
