//! OEIS b-files: `index value` on each line.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};

use itertools::Itertools;
use num_bigint::BigUint;

use super::delimited;
use super::text::{content_lines, quote};
use crate::base::error::{Error, Result};

/// Whether this is a header such as `count,n`.
fn is_swapped(header: &str) -> bool {
    let is_index = |name: &str| ["n", "index"].iter().any(|index| name.trim_matches('"').eq_ignore_ascii_case(index));
    let names = header.split(|c: char| c.is_whitespace() || delimited::DELIMITERS.contains(&c));
    names
        .filter(|name| !name.is_empty())
        .collect_tuple()
        .is_some_and(|(first, second)| !is_index(first) && is_index(second))
}

/// Words, but no term such as `a(1) = 1`, and no slip such as `l 1`.
fn is_title(words: &[&str]) -> bool {
    let is_whole = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let is_term = match words {
        [first, .., last] => {
            is_whole(last) && words.len() <= 4 && first.split('=').next().is_some_and(|it| it.len() == 1)
        }
        _ => false,
    };
    words.first().is_some_and(|word| word.starts_with(char::is_alphabetic)) && !is_term
}

/// The terms of a user's b-file by their index, each in decimal. A spreadsheet's two columns do as well.
pub(crate) fn read(text: &str) -> Result<BTreeMap<i64, String>> {
    let mut terms = BTreeMap::new();
    for (line, content) in content_lines(text) {
        let words = delimited::words(content).collect_vec();
        let term = words
            .iter()
            .collect_tuple()
            .and_then(|(index, value)| index.parse().ok().zip(value.parse::<BigUint>().ok()));
        match term {
            Some((index, value)) if *terms.entry(index).or_insert(value.to_string()) != value.to_string() => {
                return Err(Error::at_line(line, format!("the index {index} has two different terms")));
            }
            None if terms.is_empty() && is_swapped(content) => {
                return Err(Error::at_line(
                    line,
                    format!("{} puts the index second; swap the columns", quote(content)),
                ));
            }
            None if !(words.is_empty() || terms.is_empty() && is_title(&words)) => {
                return Err(Error::at_line(
                    line,
                    format!("{} is not an index and a count, as in '8 92'", quote(content)),
                ));
            }
            _ => {}
        }
    }
    if terms.is_empty() { Err(Error::input("it holds no terms")) } else { Ok(terms) }
}

pub(crate) fn write_term(out: &mut (impl Write + ?Sized), index: impl Display, value: impl Display) -> io::Result<()> {
    writeln!(out, "{index} {value}")
}

/// The terms of one of our own b-files, each value in decimal.
pub(crate) fn terms(text: &str) -> impl Iterator<Item = (u64, &str)> {
    text.lines().filter_map(|line| {
        let (index, value) = line.split_once(' ')?;
        Some((index.parse().ok()?, value.trim()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_passed_over_and_a_term_never() {
        for title in ["n,a(n)", "Table 1", "A table of n, a(n) for n = 1..2", "\"n\";\"count\""] {
            assert_eq!(read(&format!("{title}\n4 2\n5,10\n")).unwrap().into_values().collect_vec(), ["2", "10"]);
        }
        for title in ["a(1) = 1", "l 1", "n=1 1", "count,n"] {
            assert!(read(&format!("{title}\n4 2\n")).unwrap_err().to_string().starts_with("line 1"), "{title}");
        }
    }
}
