//! The certificate of the induction for Slater's problem, as text. Reading it checks no mathematics.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::entries::{read_entries, required};
use super::text::quote;
use crate::base::error::Error;
use crate::verify::induction::{Certificate, Patch, Term};

const NAME: &str = "slater-induction";
const VERSION: u64 = 1;
/// Keeps every sum and product in the checker far from overflow.
const LARGEST_NUMBER: i64 = 1_000_000;

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.has_n, self.constant) {
            (false, constant) => write!(f, "{constant}"),
            (true, 0) => write!(f, "n"),
            (true, constant) => write!(f, "n{constant:+}"),
        }
    }
}

// The comments hold no digits, so that every number in the file is one that is checked.
impl fmt::Display for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn cells<T: fmt::Display>(cells: &[(T, T)]) -> String {
            cells.iter().map(|(i, j)| format!("({i},{j})")).join(" ")
        }
        writeln!(f, "# Check with: klarner verify induction FILE")?;
        writeln!(f, "{NAME} version: {VERSION}")?;
        writeln!(f, "\n# No sum or difference of an open board is reserved.")?;
        writeln!(f, "reserved: {}", self.reserved.iter().join(" "))?;
        writeln!(f, "\n# Every size from the bound upward has an open board.")?;
        writeln!(f, "bound: {}", self.bound)?;
        writeln!(f, "\n# The step. Cells are (row,column).")?;
        writeln!(f, "block: {}", cells(&self.block))?;
        for (r, Patch { margin, queens }) in &self.patches {
            writeln!(f, "patch {r} margin {margin}: {}", cells(queens))?;
        }
        writeln!(f, "\n# The base. A board gives the column for each row.")?;
        writeln!(f, "impossible: {}", self.impossible.iter().join(" "))?;
        for (kind, boards) in [("board", &self.boards), ("open", &self.open_boards)] {
            for (n, columns) in boards {
                writeln!(f, "{kind} {n}: {}", columns.iter().join(" "))?;
            }
        }
        Ok(())
    }
}

impl FromStr for Certificate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut draft = Draft::default();
        read_entries(text, NAME, VERSION, |line| draft.read(line))?;
        Ok(Self {
            reserved: required(draft.reserved, "reserved")?,
            block: required(draft.block, "block")?,
            bound: required(draft.bound, "bound")?,
            impossible: required(draft.impossible, "impossible")?,
            patches: draft.patches,
            boards: draft.boards,
            open_boards: draft.open_boards,
        })
    }
}

#[derive(Default)]
struct Draft {
    reserved: Option<Vec<Term>>,
    block: Option<Vec<(i64, i64)>>,
    bound: Option<i64>,
    impossible: Option<Vec<i64>>,
    patches: BTreeMap<i64, Patch>,
    boards: BTreeMap<i64, Vec<i64>>,
    open_boards: BTreeMap<i64, Vec<i64>>,
}

impl Draft {
    fn read(&mut self, line: &str) -> Result<(), String> {
        let (head, body) = line.split_once(':').ok_or("expected 'NAME: VALUES'")?;
        let integers = || body.split_whitespace().map(integer).try_collect();
        let repeated = match head.split_whitespace().collect_vec()[..] {
            ["reserved"] => {
                let terms = body.split_whitespace().map(term).try_collect()?;
                self.reserved.replace(terms).is_some()
            }
            ["block"] => self.block.replace(cells(body, integer)?).is_some(),
            ["bound"] => self.bound.replace(integer(body)?).is_some(),
            ["impossible"] => self.impossible.replace(integers()?).is_some(),
            ["patch", r, "margin", margin] => {
                let patch = Patch { margin: integer(margin)?, queens: cells(body, term)? };
                self.patches.insert(integer(r)?, patch).is_some()
            }
            ["board", n] => self.boards.insert(integer(n)?, integers()?).is_some(),
            ["open", n] => self.open_boards.insert(integer(n)?, integers()?).is_some(),
            _ => return Err(format!("unknown entry {}", quote(head))),
        };
        match repeated {
            true => Err(format!("{} repeats an earlier entry", quote(head))),
            false => Ok(()),
        }
    }
}

fn integer(word: &str) -> Result<i64, String> {
    let number = word.trim().parse().ok();
    number
        .filter(|number| (-LARGEST_NUMBER..=LARGEST_NUMBER).contains(number))
        .ok_or_else(|| format!("{} is not an integer within ±{LARGEST_NUMBER}", quote(word)))
}

fn term(word: &str) -> Result<Term, String> {
    let (has_n, constant) = match word.strip_prefix('n') {
        Some("") => (true, 0),
        Some(rest) if rest.starts_with(['+', '-']) => (true, integer(rest)?),
        _ => (false, integer(word)?),
    };
    Ok(Term { has_n, constant })
}

/// Reads `(a,b) (c, d) ...`.
fn cells<T>(text: &str, coordinate: fn(&str) -> Result<T, String>) -> Result<Vec<(T, T)>, String> {
    let cell = |text: &str| {
        let inside = text.trim().strip_prefix('(')?.strip_suffix(')')?;
        let (row, column) = inside.split_once(',')?;
        Some([row, column].map(|part| coordinate(part.trim())))
    };
    let pieces = text.trim().split_inclusive(')');
    pieces
        .map(|piece| match cell(piece) {
            Some([row, column]) => Ok((row?, column?)),
            None => Err(format!("expected (row,column), found {}", quote(piece))),
        })
        .collect()
}
