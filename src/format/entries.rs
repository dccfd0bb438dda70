//! What the texts of all certificates share: a first line with a name and a version, and then entries in any order.

use super::text::{content_lines, quote};
use crate::base::error::Error;

/// Checks the first line, and gives each of the others to `read`.
pub(super) fn read_entries(
    text: &str,
    name: &str,
    version: u64,
    mut read: impl FnMut(&str) -> Result<(), String>,
) -> Result<(), Error> {
    let mut lines = content_lines(text);
    let (number, header) = lines.next().unwrap_or((1, ""));
    check_header(header, name, version).map_err(|problem| Error::at_line(number, problem))?;
    lines.try_for_each(|(number, line)| read(line).map_err(|problem| Error::at_line(number, problem)))
}

fn check_header(header: &str, name: &str, version: u64) -> Result<(), String> {
    let (head, found) = header.split_once(':').unwrap_or_default();
    if !head.split_whitespace().eq([name, "version"]) {
        Err(format!("a certificate starts with '{name} version: {version}', not {}", quote(header)))
    } else if found.trim().parse::<u64>() != Ok(version) {
        Err(format!("the format version is {}, and this program reads {version}", quote(found.trim())))
    } else {
        Ok(())
    }
}

pub(super) fn required<T>(slot: Option<T>, name: &str) -> Result<T, Error> {
    slot.ok_or_else(|| Error::input(format!("the '{name}:' line is missing")))
}
