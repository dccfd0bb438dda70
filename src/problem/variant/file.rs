//! A variant as TOML: a user's file, and the one line that stands for its rules in a ledger.

use std::fmt::{self, Display};
use std::ops::Range;
use std::str::FromStr;

use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use super::moves::Move;
use super::{Edge, Movement, Step, Variant};
use crate::base::error::{Error, Result};
use crate::problem::MAX_DIMENSIONS;

/// The version of variant files that this build reads.
const FORMAT: i64 = 1;
const LONGEST_STEP: i64 = 10_000;
const MOST_STEPS: usize = 2000;
const LONGEST_NAME: usize = 60;

type Steps = Vec<Spanned<Vec<i64>>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: Option<Spanned<i64>>,
    name: Option<Spanned<String>>,
    dimensions: Spanned<i64>,
    #[serde(default)]
    moves: Vec<Spanned<String>>,
    #[serde(default)]
    rides: Steps,
    #[serde(default)]
    leaps: Steps,
    edges: Option<Spanned<Vec<Spanned<String>>>>,
}

/// What is wrong, and the bytes of the text that it is about.
struct Fault(Range<usize>, String);

type Read<T> = std::result::Result<T, Fault>;

fn refuse<T, U>(value: &Spanned<U>, why: impl Display) -> Read<T> {
    Err(Fault(value.span(), why.to_string()))
}

fn named<T: FromStr<Err = Error>>(word: &Spanned<String>) -> Read<T> {
    word.get_ref().trim().parse().or_else(|error| refuse(word, error))
}

/// What a line has from a page or a chat, which TOML's own message would not name.
pub(crate) fn toml_hint(line: &str) -> &'static str {
    match () {
        _ if line.starts_with("```") => "; remove the Markdown fence",
        _ if line.contains(['“', '”', '‘', '’']) => "; write straight quotes for the curly ones",
        _ if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) => {
            "; write a plain space for the no-break one"
        }
        _ => "",
    }
}

fn steps(listed: &Steps, dimensions: usize) -> Read<Vec<Step>> {
    let step = |(number, step): (usize, &Spanned<Vec<i64>>)| match &step.get_ref()[..] {
        _ if number >= MOST_STEPS => refuse(step, format!("the list is past the limit of {MOST_STEPS} steps")),
        changes if changes.len() != dimensions => {
            refuse(step, format!("the step {changes:?} needs {dimensions} numbers, one for each dimension"))
        }
        changes if changes.iter().all(|&change| change == 0) => {
            refuse(step, format!("{changes:?} is a zero step, which goes nowhere"))
        }
        changes if changes.iter().any(|change| !(-LONGEST_STEP..=LONGEST_STEP).contains(change)) => {
            refuse(step, format!("the step {changes:?} is past the limit of {LONGEST_STEP} cells"))
        }
        changes => Ok(changes.iter().map(|&change| change as i32).collect()),
    };
    listed.iter().enumerate().map(step).collect()
}

impl File {
    fn movement(&self) -> Read<Movement> {
        let dimensions = match usize::try_from(*self.dimensions.get_ref()) {
            Ok(dimensions @ 2..=MAX_DIMENSIONS) => dimensions,
            _ => return refuse(&self.dimensions, format!("dimensions must be from 2 to {MAX_DIMENSIONS}")),
        };
        let edges = match &self.edges {
            None => vec![Edge::Plain; dimensions],
            Some(edges) if edges.get_ref().len() == dimensions => edges.get_ref().iter().map(named).try_collect()?,
            Some(edges) => return refuse(edges, format!("edges needs {dimensions} entries, one for each axis")),
        };
        let (mut rides, mut leaps) = (steps(&self.rides, dimensions)?, steps(&self.leaps, dimensions)?);
        for piece in self.moves.iter().map(named::<Move>).collect::<Read<Vec<_>>>()?.into_iter().unique() {
            if piece.is_ride() { &mut rides } else { &mut leaps }.extend(piece.steps(dimensions));
        }
        if rides.is_empty() && leaps.is_empty() {
            return refuse(&self.dimensions, "the piece has no move; give it moves, rides or leaps");
        }
        Ok(Movement::new(edges, rides, leaps))
    }

    fn variant(text: &str, default_name: &str) -> Read<Variant> {
        let fault = |error: toml::de::Error| {
            let span = error.span().unwrap_or_default();
            let start = text.get(..span.start).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
            let pasted = toml_hint(text[start..].lines().next().unwrap_or_default());
            Fault(span, error.message().trim().replace("field `", "key `") + pasted)
        };
        let file: Self = toml::from_str(text).map_err(fault)?;
        if let Some(format) = file.format.as_ref().filter(|format| *format.get_ref() != FORMAT) {
            return refuse(format, format!("this klarner reads variants of format {FORMAT}"));
        }
        let name = file.name.clone().unwrap_or_else(|| Spanned::new(0..0, default_name.into()));
        let word = name.get_ref().trim();
        if !(1..=LONGEST_NAME).contains(&word.chars().count()) || word.contains(char::is_control) {
            return refuse(&name, format!("the name must be one line of 1 to {LONGEST_NAME} characters"));
        }
        Ok(Variant { name: word.into(), movement: file.movement()?.into() })
    }
}

impl Variant {
    /// Reads the text of a variant file, which need not give a name.
    pub(crate) fn parse(text: &str, default_name: &str) -> Result<Self> {
        File::variant(text, default_name).map_err(|Fault(span, why)| {
            Error::at_line(1 + text.get(..span.start).unwrap_or_default().matches('\n').count(), why)
        })
    }

    /// The inverse of a [`Movement`]'s one line.
    pub(crate) fn from_line(name: &str, line: &str) -> Result<Self> {
        File::variant(&line.replace(' ', "\n"), name).map_err(|Fault(_, why)| Error::input(why))
    }
}

/// From its name and the one line of its rules.
impl TryFrom<[String; 2]> for Variant {
    type Error = Error;

    fn try_from([name, line]: [String; 2]) -> Result<Self> {
        Self::from_line(&name, &line)
    }
}

impl From<Variant> for [String; 2] {
    fn from(variant: Variant) -> Self {
        [variant.name().into(), variant.movement.to_string()]
    }
}

/// Reads the text of a variant file.
impl FromStr for Variant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text.trim_start_matches('\u{feff}'), "variant")
    }
}

/// The keys of a file, with spaces between them: `dimensions=2 moves=['rook'] rides=[[1,1]]`. Digests rest on this.
impl Display for Movement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut moves, mut rides, mut leaps) = (Vec::new(), self.rides.clone(), self.leaps.clone());
        for piece in Move::ALL {
            let (left, own) = (if piece.is_ride() { &mut rides } else { &mut leaps }, piece.steps(self.dimensions()));
            if own.iter().all(|step| left.binary_search(step).is_ok()) {
                left.retain(|step| own.binary_search(step).is_err());
                moves.push(format!("'{piece}'"));
            }
        }
        let listed = |steps: Vec<Step>| steps.iter().map(|step| format!("[{}]", step.iter().format(","))).collect_vec();
        let has_edges = self.edges.iter().any(|&edge| edge != Edge::Plain);
        let edges = self.edges.iter().filter(|_| has_edges).map(|edge| format!("'{edge}'")).collect();
        write!(f, "dimensions={}", self.dimensions())?;
        let keys = [("moves", moves), ("rides", listed(rides)), ("leaps", listed(leaps)), ("edges", edges)];
        keys.iter()
            .filter(|(_, list)| !list.is_empty())
            .try_for_each(|(key, list)| write!(f, " {key}=[{}]", list.join(",")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_pasted_with_a_file_is_named() {
        for (line, words) in
            [("```toml", "fence"), ("moves = [“rook”]", "curly"), ("moves =\u{a0}['rook']", "no-break")]
        {
            let error = format!("dimensions = 2\n{line}\n").parse::<Variant>().unwrap_err().to_string();
            assert!(error.starts_with("line 2") && error.contains(words), "{error}");
        }
    }
}
