//! Reads a user's file as an instance, telling DIMACS, DLX and a 0/1 matrix apart.

use std::path::Path;

use bstr::ByteSlice;

use super::text::{self, numbered_lines};
use super::{dimacs, dlx, foreign, matrix, packed};
use crate::base::error::{Error, InFile, Result};
use crate::model::Model;
use crate::question::{Instance, InstanceKind, Note, Reading};

crate::base::names::named_enum! {
    /// What a file holds, where its content does not settle that.
    pub(crate) enum ReadAs as "kind of file" {
        Dimacs = "dimacs",
        Dlx = "dlx",
        Matrix = "matrix",
    }
}

/// Whether the first line that is no DIMACS comment is a DIMACS header.
fn has_dimacs_header(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('c'));
    first.is_some_and(|line| line.split_whitespace().take(2).eq(["p", "cnf"]))
}

/// Whether every line could be a DIMACS clause or comment.
fn looks_like_clauses(text: &str) -> bool {
    let is_clause = |line: &str| {
        // Some dialects put a letter in front.
        let mut words = line.strip_prefix(['a', 'e', 'h', 'k', 'x']).unwrap_or(line).split_whitespace();
        words.next_back() == Some("0") && words.all(|word| word.parse::<i32>().is_ok())
    };
    let mut lines = text.lines().filter(|line| !matches!(line.split_whitespace().next(), None | Some("c"))).peekable();
    lines.peek().is_some() && lines.all(is_clause)
}

/// DLX text or a matrix. Almost any text can be read as DLX, so the other readings are looked at too.
fn cover(bytes: &[u8], text: &str, extension: &str, notes: &mut Vec<String>) -> Result<Model> {
    let says_dlx = extension == "dlx" || bytes.lines().any(dlx::is_comment);
    let separator = matrix::separator(text).filter(|_| !says_dlx);
    if separator.is_some_and(|separator| separator != ' ' || ["csv", "tsv"].contains(&extension)) {
        return matrix::read(text, notes);
    }
    let no_header = "every line ends with 0 as a DIMACS clause does, but there is no 'p cnf' line";
    match dlx::read(bytes, notes) {
        // Any line of words is a cover without options. Calling a stray file "unsat" would be a wrong no.
        Ok(model) if model.options.len() == 0 && !says_dlx => {
            Err(foreign::refusal_of_file(text).unwrap_or_else(|| {
                let line =
                    numbered_lines(text).find(|(_, content)| !content.trim().is_empty()).map_or(1, |(line, _)| line);
                Error::at_line(line, "this is neither DIMACS (no 'p cnf' line) nor DLX (no options follow)")
            }))
        }
        Ok(model) => {
            if separator.is_some() {
                notes.push("read as DLX text; if it is a 0/1 matrix, put commas between its entries".into());
            }
            if !says_dlx && looks_like_clauses(text) {
                notes.push(format!("read as DLX text: {no_header}"));
            }
            Ok(model)
        }
        Err(error) => match foreign::refusal_of_file(text) {
            Some(refusal) => Err(refusal),
            None => {
                let other = if separator.is_some() { matrix::read(text, notes) } else { Err(error) };
                let explain = |error| {
                    if looks_like_clauses(text) { Error::input(format!("{error}; {no_header}")) } else { error }
                };
                other.map_err(explain)
            }
        },
    }
}

/// Reads what [`text::tidy`] gives. `name` decides only where the content does not.
pub(crate) fn parse(bytes: &[u8], name: &Path, _read_as: Option<ReadAs>) -> Result<Instance> {
    let (text, extension, mut warnings) = (bytes.to_str_lossy(), packed::inner_extension(name), Vec::new());
    let kind = match has_dimacs_header(&text) || ["cnf", "dimacs"].contains(&extension.as_str()) {
        true => InstanceKind::Formula(dimacs::read(&text, &mut warnings)?),
        false => InstanceKind::Cover(cover(bytes, &text, &extension, &mut warnings)?),
    };
    Ok(Instance { kind, notes: Note::of_file(name, warnings.into_iter().map(Reading::Other).collect()) })
}

impl Instance {
    /// Reads a DIMACS file, a DLX file or a 0/1 matrix, which may be compressed; `-` is standard input.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        text::tidy(text::read_bytes(path)?).and_then(|text| parse(&text, path, None)).in_file(path)
    }

    /// Reads DIMACS text, DLX text or a 0/1 matrix.
    ///
    /// ```
    /// let instance = klarner::Instance::from_text("p cnf 2 1\n1 2 0\n")?;
    /// assert_eq!(klarner::count(&instance, &Default::default())?.count(), Some("3"));
    /// # Ok::<(), klarner::Error>(())
    /// ```
    pub fn from_text(text: &str) -> Result<Self> {
        parse(&text::tidy(text.into())?, Path::new(""), None)
    }
}
