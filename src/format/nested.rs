//! Nested lists, as JSON, Python and NumPy write them. Brackets end a list, and line breaks do not.

use super::delimited::words;
use super::text::Line;
use crate::base::error::{Error, Result};

const OPENING: [char; 3] = ['(', '[', '{'];
const CLOSING: [char; 3] = [')', ']', '}'];

pub(super) fn is_bracket(c: char) -> bool {
    OPENING.contains(&c) || CLOSING.contains(&c)
}

/// A list with no list inside it.
pub(super) struct List<'a> {
    pub line: usize,
    /// Which bracket of the text encloses it, if any does.
    pub parent: Option<usize>,
    /// Its text on each line.
    pub pieces: Vec<Line<'a>>,
}

impl<'a> List<'a> {
    pub(super) fn words(&self) -> impl Iterator<Item = &'a str> {
        self.pieces.iter().flat_map(|&(_, piece)| words(piece))
    }
}

/// The innermost lists, in order. No word may lie outside them.
pub(super) fn lists<'a>(lines: &[Line<'a>]) -> Result<Vec<List<'a>>> {
    let (mut lists, mut innermost) = (Vec::new(), None::<List>);
    let (mut open, mut opened) = (Vec::new(), 0);
    for &(line, text) in lines {
        let stray = || Error::at_line(line, "the brackets do not match, or leave some entries outside");
        for piece in text.split_inclusive(is_bracket) {
            if words(piece).next().is_some() {
                innermost.as_mut().ok_or_else(stray)?.pieces.push((line, piece));
            }
            if piece.ends_with(OPENING) {
                let outer = innermost.replace(List { line, parent: open.last().copied(), pieces: Vec::new() });
                if outer.is_some_and(|outer| !outer.pieces.is_empty()) {
                    return Err(stray());
                }
                open.push(opened);
                opened += 1;
            } else if piece.ends_with(CLOSING) {
                open.pop().ok_or_else(stray)?;
                lists.extend(innermost.take());
            }
        }
    }
    match lines.last().filter(|_| !open.is_empty()) {
        Some(&(line, _)) => Err(Error::at_line(line, "a bracket is still open; was the file cut short?")),
        None => Ok(lists),
    }
}

/// The first list that belongs to another outer list than the first one does.
pub(super) fn second_table<'a, 'b>(lists: &'a [List<'b>]) -> Option<&'a List<'b>> {
    lists.iter().find(|list| list.parent != lists[0].parent)
}
