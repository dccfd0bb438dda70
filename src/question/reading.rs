//! What a reader concluded about a user's file without being told.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::number::counted;

/// No other plain reading of the file would change an answer. Where one would, the reader refuses the file.
///
/// Each piece of text is already quoted, and safe to print.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Reading {
    /// Entries without commas that are DLX as well, and a first row that may be a header, are refused.
    Matrix { rows: usize, columns: usize },
    /// Knuth's programs drop such options too, and the others keep their numbers.
    DroppedOptions { line: usize, count: usize },
    /// This only explains a "no". An unused name that may be a comment or a label is refused.
    UnusedItems { first_names: Vec<String>, count: usize },
    /// Weights change no model, and a count refuses them.
    Weights { line: usize },
    /// A title that may hold a cell, name the axes or give another n is refused.
    Title { line: usize, text: String },
    /// The file has a 0, which cannot be counted from 1, and is a complete solution from 0.
    FromZero,
    /// The board gets the same verdict in every order of its axes. Given and blocked cells are refused.
    AnyOrder { line: usize, header: String },
    /// The columns only number or describe the lines, or else the lines are all checked as one solution.
    OtherColumns { line: usize, names: String },
    /// The parameter only describes the file, or else its list is checked as a solution.
    OtherParameter { line: usize, name: String },
    /// The marks are the whole background, or lie where no queen can go, or the board is checked as a solution.
    OtherMarks { line: usize, marks: String, queen: char },
    /// The file's own numbers say so.
    RowsByNumber { line: usize },
    /// It is the picture that the FEN stands for, and every drawn board is read from the top.
    Fen { line: usize },
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Matrix { rows, columns } => {
                let (options, items) = (counted(rows, "option"), counted(columns, "item"));
                write!(f, "read as a 0/1 matrix, with {options} as its rows and {items} as its columns")
            }
            Self::DroppedOptions { line, count: 1 } => {
                write!(f, "line {line}: the option has no primary item, so it is dropped")
            }
            Self::DroppedOptions { line, count } => {
                write!(f, "line {line}: this option and {} more have no primary item, so they are dropped", count - 1)
            }
            Self::UnusedItems { first_names, count } => {
                let (names, so) = (first_names.join(", "), "in no option, so there is no solution");
                match *count {
                    1 => write!(f, "the primary item {names} is {so}"),
                    all if all == first_names.len() => write!(f, "the primary items {names} are {so}"),
                    all => write!(f, "{all} primary items are {so}: {names}, ..."),
                }
            }
            Self::Weights { line } => write!(f, "line {line}: the file has weights, which klarner does not read"),
            Self::Title { line, text } => write!(f, "line {line}: {text} is taken as a title"),
            Self::FromZero => f.write_str("read as counting from 0, since it is a complete solution that way"),
            Self::AnyOrder { line, header } => {
                write!(f, "line {line}: {header} is read with the row first; any other order gets the same verdict")
            }
            Self::OtherColumns { line, names } => {
                write!(f, "line {line}: every line is a cell, whatever it has under {names}")
            }
            Self::OtherParameter { line, name } => write!(f, "line {line}: {name} is not read here"),
            Self::OtherMarks { line, marks, queen } => {
                write!(f, "line {line}: the marks are {marks}; only '{queen}' is read as a queen")
            }
            Self::RowsByNumber { line } => {
                write!(f, "line {line}: the rows are taken by their numbers, so this is the last")
            }
            Self::Fen { line } => write!(f, "line {line}: read as FEN, with the rank that is written first as row 1"),
        }
    }
}
