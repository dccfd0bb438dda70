//! OEIS b-files: `index value` on each line.

use std::fmt::Display;
use std::io::{self, Write};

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
