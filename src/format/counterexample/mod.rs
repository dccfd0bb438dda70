//! The certificates of counterexamples to the gcd(n, 210) conjecture, as text. Reading one checks no mathematics.
//!
//! Both formats have a first line with their name and version, and then entries, in any order.

mod bordered;
mod layered;

use std::str::FromStr;

use super::text::{content_lines, quote};
use crate::base::error::Error;
use crate::verify::counterexample as verify;

const VERSION: u64 = 1;

/// A certificate of either format.
pub(crate) enum Counterexample {
    Bordered(verify::bordered::Certificate),
    Layered(verify::layered::Certificate),
}

impl FromStr for Counterexample {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match content_lines(text).next() {
            Some((_, header)) if header.starts_with(layered::NAME) => text.parse().map(Self::Layered),
            _ => text.parse().map(Self::Bordered),
        }
    }
}

/// Checks the first line, and gives each of the others to `read`.
fn read_entries(text: &str, name: &str, mut read: impl FnMut(&str) -> Result<(), String>) -> Result<(), Error> {
    let mut lines = content_lines(text);
    let (number, header) = lines.next().unwrap_or((1, ""));
    check_version(header, name).map_err(|problem| Error::at_line(number, problem))?;
    lines.try_for_each(|(number, line)| read(line).map_err(|problem| Error::at_line(number, problem)))
}

fn check_version(header: &str, name: &str) -> Result<(), String> {
    let (head, version) = header.split_once(':').unwrap_or_default();
    if !head.split_whitespace().eq([name, "version"]) {
        return Err(format!("a counterexample starts with '{name} version: {VERSION}', not {}", quote(header)));
    }
    match version.trim().parse() {
        Ok(VERSION) => Ok(()),
        _ => Err(format!("the format version is {}, and this program reads {VERSION}", quote(version.trim()))),
    }
}

/// A line `NAME KEY...: VALUE...`. Without a colon it has no values.
struct Entry<'a> {
    line: &'a str,
    head: &'a str,
    name: &'a str,
    body: &'a str,
}

impl<'a> Entry<'a> {
    fn of(line: &'a str) -> Self {
        let (head, body) = line.split_once(':').unwrap_or((line, ""));
        Self { line, head, name: head.split_whitespace().next().unwrap_or_default(), body }
    }

    /// Its key and its values, if it has as many of each as `form` shows.
    fn numbers<T, const K: usize, const V: usize>(&self, form: &str) -> Result<([T; K], [T; V]), String>
    where
        T: FromStr,
    {
        let number = |word: &str| {
            word.parse()
                .map_err(|_| format!("{} is not a whole number from 0 to 2^{} - 1", quote(word), 8 * size_of::<T>()))
        };
        let key: Vec<T> = self.head.split_whitespace().skip(1).map(number).collect::<Result<_, _>>()?;
        let values: Vec<T> = self.body.split_whitespace().map(number).collect::<Result<_, _>>()?;
        let both = key.try_into().ok().zip(values.try_into().ok());
        both.ok_or_else(|| format!("expected '{form}', found {}", quote(self.line)))
    }

    /// The values of an entry that has no key, and may stand only once.
    fn fill<T: FromStr, const V: usize>(&self, slot: &mut Option<[T; V]>, form: &str) -> Result<(), String> {
        let ([], values) = self.numbers(form)?;
        self.is_first(slot.replace(values))
    }

    fn is_first<T>(&self, earlier: Option<T>) -> Result<(), String> {
        earlier.map_or(Ok(()), |_| Err(format!("{} repeats an earlier entry", quote(self.head))))
    }

    fn unknown(&self) -> Result<(), String> {
        Err(format!("unknown entry {}", quote(self.head)))
    }
}

fn required<T>(slot: Option<T>, name: &str) -> Result<T, Error> {
    slot.ok_or_else(|| Error::input(format!("the '{name}:' line is missing")))
}
