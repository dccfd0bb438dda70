//! Formats that look like DIMACS or DLX and are not. Each is refused by its name.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::delimited::words;
use super::text::{Line, numbered_lines, quote};
use crate::base::error::Error;

/// How a line of each format starts, and what to call it.
const FORMATS: [(&str, &str); 19] = [
    (r"p\s+inccnf\b", "incremental CNF with cubes (iCNF, 'p inccnf')"),
    (r"p\s+p?wcnf\s+\d|h(\s+-?\d+)*\s+0$", "CNF with weights (WCNF, 'p wcnf')"),
    (r"p\s+pcnf\s+\d|vp(\s+\d+)*\s+0$", "projected CNF ('p pcnf'); write 'p cnf' and 'c p show'"),
    (r"p\s+(knf|cnf\+)\s+\d|k(\s+-?\d+)+\s+0$", "CNF with cardinality constraints (KNF or CNF+)"),
    (r"p\s+gcnf\s+\d", "group CNF ('p gcnf')"),
    (r"p\s+dnf\s+\d", "DNF ('p dnf')"),
    (r"p\s+sat[ex]*\s+\d", "a DIMACS formula that is not in CNF ('p sat')"),
    (r"p\s+(edges?|col|tw|td|sp|max|min)\s+\d+\s+\d", "a DIMACS graph"),
    (r"p\s+xcc?\s+\d", "an exact cover with numbered items ('p xc')"),
    (r"<(\s.*\s|\S.*\S)>(\s*\[.*\])?\s*;?$", "an exact cover with its items in angle brackets (XCC)"),
    (r"x\s*-?\d+(\s+-?\d+)*\s+0$", "CNF with XOR clauses"),
    (r"[ae](\s+-?\d+)+\s+0$", "CNF with quantifiers (QDIMACS) or cubes (iCNF)"),
    (r"\*\s*#variable=|(min:\s*)?[+-]\d+\s+~?x\d+\s.*;$", "pseudo-Boolean constraints (OPB)"),
    (r"a[ai]g(\s+\d+){5}", "a circuit (AIGER)"),
    (r"\((set-|declare-)", "SMT-LIB"),
    (r"s\s+(UN)?SATISFIABLE$", "the output of a SAT solver"),
    (r"(letting\s+)?(num)?diags\s*(=|be\s)", "CSPLib's excluded diagonals, a problem that klarner does not have"),
    (r"letting\s+\w+\s*(=|be\s)|n\s*=\s*\d+;?$", "a parameter file; pass it to a problem, with --given or --blocked"),
    (r"problem,n,mode,", "a ledger"),
];
/// A format shows itself this early, comments aside.
const FIRST_LINES: usize = 5;

static PATTERNS: LazyLock<[Regex; FORMATS.len()]> =
    LazyLock::new(|| FORMATS.map(|(start, _)| Regex::new(&format!("^(?:{start})")).expect("a valid pattern")));

/// The refusal for the first of the formats that has one of these lines.
pub(super) fn refusal(lines: &[Line]) -> Option<Error> {
    PATTERNS.iter().zip(FORMATS).find_map(|(pattern, (_, name))| {
        let (line, content) = lines.iter().find(|(_, content)| pattern.is_match(content.trim()))?;
        Some(Error::at_line(*line, format!("not DIMACS CNF or DLX text: {} belongs to {name}", quote(content))))
    })
}

/// The refusal for a first line that counts the items and options below it, or the rows and columns.
fn refusal_of_sizes<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Option<Error> {
    let (line, content) = lines.next()?;
    let sizes: Vec<usize> = words(content).map(str::parse).try_collect().ok()?;
    let (width, later) = (words(lines.next()?.1).count(), lines.count());
    let fits = match sizes[..] {
        [.., 0] => false,
        [items, options] if (items, options) == (width, later) => true,
        [first, second] => [(first, second), (second, first)].contains(&(later + 1, width)),
        [primary, secondary, options] => (primary.checked_add(secondary), options) == (Some(width), later),
        _ => false,
    };
    fits.then(|| {
        Error::at_line(line, format!("{} is a line of sizes, which klarner does not read; remove it", quote(content)))
    })
}

/// The refusal for a file that starts as one of the formats does.
pub(super) fn refusal_of_file(text: &str) -> Option<Error> {
    let lines = || numbered_lines(text).filter(|(_, content)| !content.trim().is_empty());
    let is_remark = |content: &str| content.split_whitespace().next() == Some("c");
    let first = lines().filter(|(_, content)| !is_remark(content)).take(FIRST_LINES).collect_vec();
    refusal(&first).or_else(|| refusal_of_sizes(lines()))
}
