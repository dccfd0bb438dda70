//! Writes many solutions, one after another.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

use super::solution::{Printable, Shown};
use super::table::{csv_writer, guard_text};
use crate::base::error::{Error, Result};
use crate::base::names::named_enum;
use crate::problem::{Goal, Problem, Puzzle, Shape};

named_enum! {
    /// How a list of solutions is written.
    pub(crate) enum Form as "format" {
        /// Each is a board file, under a line with its number.
        Boards = "boards",
        /// Each is a line with the column of each row.
        Permutation = "permutation",
        /// A row for each piece, option or literal.
        Csv = "csv",
        Json = "json",
        /// JSON, with the items of an exact cover's options.
        Items = "items",
    }
}

const AXES: [&str; 6] = ["row", "column", "layer", "axis4", "axis5", "axis6"];

impl Form {
    /// Refuses what it could not write of the solutions of `puzzle`, or of a file if there is none.
    pub(crate) fn suit(self, puzzle: Option<&Puzzle>) -> Result<()> {
        let fills_rows = |puzzle: &Puzzle| match puzzle.rules.shape() {
            Shape::Board => puzzle.fills_lines() && puzzle.pieces() == puzzle.region().sides[0],
            _ => puzzle.rules == Problem::Slater,
        };
        match self {
            Self::Items if puzzle.is_some() => {
                Err(Error::usage("--items goes with an exact cover, not with a problem"))
            }
            Self::Permutation if !puzzle.is_some_and(fills_rows) => Err(Error::usage(
                "a permutation needs slater, or a flat board with one piece in each row; try --format csv",
            )),
            _ => Ok(()),
        }
    }

    /// What stands above the solutions, even if there is none.
    pub(crate) fn write_head(self, puzzle: Option<&Puzzle>, out: &mut dyn Write) -> io::Result<()> {
        let Some(puzzle) = puzzle else {
            return if self == Self::Csv { writeln!(out, "solution,number,items") } else { Ok(()) };
        };
        let shape = puzzle.rules.shape();
        let axes = if shape == Shape::Pairing { &["smaller", "larger"] } else { &AXES[..shape.dimensions()] };
        let army = if puzzle.goal == Goal::Peaceable { ",army" } else { "" };
        if self == Self::Csv { writeln!(out, "solution,{}{army}", axes.join(",")) } else { Ok(()) }
    }

    /// `number` counts from 1.
    pub(crate) fn write(self, number: u64, solution: Printable, out: &mut dyn Write) -> io::Result<()> {
        let armies = match solution {
            Printable::Shown(Shown { solution, .. }) => solution.armies(),
            Printable::Text(..) => Vec::new(),
        };
        match self {
            Self::Boards => {
                writeln!(out, "{}# solution {number}", if number > 1 { "\n" } else { "" })?;
                solution.write_plain(out)
            }
            Self::Permutation => writeln!(out, "{}", armies.concat().iter().map(|cell| cell.column()).format(" ")),
            Self::Csv if armies.is_empty() => write_rows_of_file(number, solution, out),
            Self::Csv => {
                let names = if armies.len() == 2 { [",white", ",black"] } else { [""; 2] };
                let mut pieces =
                    armies.iter().zip(names).flat_map(|(army, name)| army.iter().map(move |it| (it, name)));
                pieces.try_for_each(|(cell, army)| {
                    writeln!(out, "{number},{}{army}", cell.coordinates().iter().format(","))
                })
            }
            Self::Json => write_json_line(&solution, out),
            Self::Items => write_json_line(&solution.items(), out),
        }
    }
}

pub(crate) fn write_json_line(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// The options of a cover with their items, or the literals of a formula.
fn write_rows_of_file(number: u64, solution: Printable, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv_writer(out);
    for (own, items) in solution.entries() {
        writer.write_record([number.to_string(), own.to_string(), guard_text(&items.join(" "))])?;
    }
    writer.flush()
}
