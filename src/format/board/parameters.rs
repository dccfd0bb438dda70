//! Parameter files of constraint solvers, such as CSPLib's `letting n = 8` and `letting blocks = [[1, 2], [3, 4]]`.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::{Hints, Role};
use crate::base::error::{Error, Result};
use crate::format::delimited::words;
use crate::format::nested;
use crate::format::text::{numbered_lines, quote};
use crate::question::Reading;

const GIVEN: [&str; 4] = ["init", "given", "placed", "preplaced"];
const BLOCKED: [&str; 4] = ["blocks", "blocked", "block", "forbidden"];
/// Parameters that only describe their file. Any other may be a condition.
const LABELS: [&str; 7] = ["name", "id", "title", "author", "date", "version", "seed"];

/// Essence, MiniZinc or Python.
static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*(?:letting\s+)?([A-Za-z_]\w*)(?:\s*=|\s+be\s|\s+be$)").expect("a valid pattern"));

struct Parameter {
    line: usize,
    /// In lower case.
    name: String,
    value: String,
}

impl Parameter {
    fn is_list(&self) -> bool {
        self.value.trim_start().starts_with(['[', '{', '('])
    }

    fn bare_value(&self) -> &str {
        self.value.trim().trim_end_matches([';', ',']).trim_end()
    }
}

/// The assignments of a file, if it holds nothing else and one of them is a list.
fn parameters(text: &str) -> Option<Vec<Parameter>> {
    let mut all: Vec<Parameter> = Vec::new();
    for (line, content) in numbered_lines(text) {
        let content = content.split(['$', '%']).next().unwrap_or_default();
        // MiniZinc rules off each solution.
        let is_remark = content.chars().all(|c| " \t-=".contains(c)) || content.trim_start().starts_with('#');
        let assignment = (content.contains('=') || content.contains("letting")).then(|| ASSIGNMENT.captures(content));
        match (assignment.flatten(), all.last_mut()) {
            (Some(found), _) => {
                all.push(Parameter { line, name: found[1].to_lowercase(), value: content[found[0].len()..].into() })
            }
            (None, Some(last)) => last.value.extend(["\n", if is_remark { "" } else { content }]),
            (None, None) if is_remark || content.starts_with("language ") => {}
            (None, None) => return None,
        }
    }
    all.iter().any(Parameter::is_list).then_some(all)
}

/// The list that holds the cells of this role.
fn choose<'a>(lists: &[&'a Parameter], role: Role) -> Result<&'a Parameter> {
    let is_among = |list: &Parameter, names: &[&str]| names.contains(&list.name.as_str());
    let (own, others, flag) =
        if role == Role::Blocked { (BLOCKED, GIVEN, "--given") } else { (GIVEN, BLOCKED, "--blocked") };
    let fault = |list: &Parameter, what: &str| Err(Error::at_line(list.line, format!("{} {what}", quote(&list.name))));
    if let Some(list) = lists.iter().find(|list| list.name.starts_with("diag")) {
        return fault(list, "lists excluded diagonals, a problem that klarner does not have");
    }
    match lists.iter().filter(|list| !is_among(list, &others)).collect_vec()[..] {
        [] => fault(lists[0], &format!("belongs with {flag}")),
        [only] if lists.len() == 1 || is_among(only, &own) => Ok(only),
        [.., last] => fault(last, "is one of several lists, and klarner cannot tell which to read"),
    }
}

/// Passes over a parameter beside the `list` of so many cells, or refuses one that may be a condition.
fn pass_over(
    parameter: &Parameter,
    list: &Parameter,
    cells: usize,
    role: Role,
    is_shared: bool,
) -> Result<Option<Reading>> {
    let Parameter { line, name, .. } = parameter;
    let value = parameter.bare_value();
    let fault = |what: String| Err(Error::at_line(*line, what));
    let is_length =
        ["num", "nb", "count", "len", &list.name].iter().any(|part| name.contains(part)) && value.parse() == Ok(cells);
    if parameter.is_list() && !is_shared && words(value).next().is_some() {
        let advice = "pass the file to both --given and --blocked, or remove that list";
        fault(format!("{} would be left out; {advice}", quote(name)))
    } else if parameter.is_list() || is_length {
        Ok(None)
    } else if LABELS.contains(&name.as_str()) && !value.contains('\n')
        || !role.is_partial() && !value.contains(char::is_whitespace)
    {
        Ok(Some(Reading::OtherParameter { line: *line, name: quote(name) }))
    } else {
        fault(format!("{} may be a condition, which klarner would not apply; remove it", quote(name)))
    }
}

/// The text of the list of cells, on its own lines; `None` if this is no parameter file. Its n goes into `hints`.
///
/// If the file `is_shared`, its given and its blocked cells are each being read.
pub(super) fn cells(
    text: &str,
    hints: &mut Hints,
    is_shared: bool,
    readings: &mut Vec<Reading>,
) -> Result<Option<String>> {
    let Some(all) = parameters(text) else { return Ok(None) };
    let list = choose(&all.iter().filter(|parameter| parameter.is_list()).collect_vec(), hints.role)?;
    // MiniZinc writes the rows of a table as `[| 1, 2 | 3, 4 |]`.
    let value = match list.value.trim_end().trim_end_matches(';') {
        table if table.contains("[|") => table.replace("[|", "[[").replace("|]", "]]").replace('|', "]["),
        value => value.into(),
    };
    let value = "\n".repeat(list.line - 1) + &value;
    let lists = nested::lists(&numbered_lines(&value).collect_vec())?;
    let cells = lists.iter().filter(|list| !list.pieces.is_empty()).count();
    for parameter in all.iter().filter(|parameter| parameter.line != list.line) {
        if parameter.name != "n" {
            readings.extend(pass_over(parameter, list, cells, hints.role, is_shared)?);
            continue;
        }
        let fault = match parameter.bare_value().parse::<u32>() {
            Ok(n @ 1..) if *hints.n.get_or_insert(n) == n => continue,
            Ok(n @ 1..) => format!("the file is for n = {n}, but n is {}", hints.n.unwrap_or(0)),
            _ => format!("cannot read {} as the value of 'n'", quote(parameter.bare_value())),
        };
        return Err(Error::at_line(parameter.line, fault));
    }
    // CSPLib counts blocked cells from 1 and given queens from 0, and a few queens seldom include a 0.
    if list.name == "init" && hints.base.is_none() && hints.role.is_partial() && cells > 0 {
        return Err(Error::at_line(
            list.line,
            "CSPLib's 'init' counts from 0; pass --base 0, or --base 1 if this does not",
        ));
    }
    // One --base holds for both files, and may have been meant for the given queens alone.
    if list.name == "blocks" && hints.base == Some(0) && cells > 0 && words(&value).all(|word| word != "0") {
        let advice = "count the given queens from 1 too, or call this list 'blocked' if it counts from 0";
        return Err(Error::at_line(list.line, format!("CSPLib's 'blocks' counts from 1, but --base is 0; {advice}")));
    }
    Ok(Some(value))
}
