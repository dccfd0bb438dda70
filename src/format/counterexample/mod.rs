//! The certificates of counterexamples to the gcd(n, 210) conjecture, as text. Reading one checks no mathematics.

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
