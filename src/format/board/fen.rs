//! A board in the chess players' Forsyth-Edwards notation, such as `1Q2/3Q/Q3/2Q1`.

use itertools::Itertools;

use super::Hints;
use super::layout::{Layout, Point};
use crate::base::error::{Error, Result};
use crate::format::text::quote;
use crate::problem::{Rules, Shape};
use crate::question::Reading;

/// The placement of the pieces, without a `[FEN "` before it or the side to move after it.
fn placement(text: &str) -> Option<&str> {
    let is_rank =
        |rank: &str| !rank.is_empty() && rank.chars().all(|c| c.is_ascii_digit() || "KQRBNPkqrbnp".contains(c));
    let mut words = text.split([' ', '\t', '"', '[', ']', ':']).filter(|word| !word.is_empty());
    let first = words.find(|word| !word.eq_ignore_ascii_case("fen"))?;
    // A date is no board, but `4/4/4/4` is an empty one.
    let has_pieces = first.contains(char::is_alphabetic) || first.split('/').all_equal();
    let ends_well = matches!(words.next(), None | Some("w" | "b"));
    (first.contains('/') && first.split('/').all(is_rank) && has_pieces && ends_well).then_some(first)
}

pub(super) fn is_position(text: &str) -> bool {
    text.contains('/') && placement(text).is_some()
}

/// The queens, and the side of the board.
pub(super) fn points(
    line: usize,
    text: &str,
    rules: &Rules,
    hints: Hints,
    readings: &mut Vec<Reading>,
) -> Result<(Vec<Point>, Option<u32>)> {
    let fault = |what: String| Err(Error::at_line(line, what));
    if rules.shape() != Shape::Board {
        return fault(format!("this is a flat board in FEN, which {rules} is not"));
    }
    if let Some(layout) = hints.layout.filter(|&layout| layout != Layout::Drawn) {
        return fault(format!("this is a board in FEN, but --layout is {layout}"));
    }
    let ranks = placement(text).unwrap_or_default().split('/').collect_vec();
    let mut points = Vec::new();
    for (row, rank) in (1..).zip(&ranks) {
        let mut column = 0u32;
        for piece in rank.split_inclusive(char::is_alphabetic) {
            let gap = piece.trim_end_matches(char::is_alphabetic);
            column = column.saturating_add(if gap.is_empty() { 0 } else { gap.parse().unwrap_or(u32::MAX) });
            match &piece[gap.len()..] {
                "" => {}
                "Q" | "q" => {
                    column = column.saturating_add(1);
                    points.push(Point { line, coordinates: [row, column, 0, 0, 0, 0], placed: 2 });
                }
                other => return fault(format!("the FEN holds {}, which is not a queen", quote(other))),
            }
        }
        if column as usize != ranks.len() {
            return fault(format!("the FEN has {} ranks, but {} is not that wide", ranks.len(), quote(rank)));
        }
    }
    readings.push(Reading::Fen { line });
    Ok((points, Some(ranks.len() as u32)))
}
