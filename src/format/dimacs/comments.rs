//! The comments that change what a model counter counts: projections and weights.

use itertools::Itertools;

use crate::base::error::{Error, Result};
use crate::format::text::quote;
use crate::model::Cnf;
use crate::question::Reading;

/// Other names that tools give to a projection. None is common enough to be obeyed.
const LIKE_PROJECTION: [&str; 13] = [
    "ind",
    "show",
    "shown",
    "pshow",
    "vp",
    "pv",
    "proj",
    "project",
    "projected",
    "projection",
    "independent",
    "sampling",
    "support",
];
/// What may stand between such a name and its list.
const FILLERS: [&str; 7] = ["set", "support", "var", "vars", "variables", "on", "onto"];

#[derive(Default)]
pub(super) struct Comments {
    /// Each shown variable, with its line.
    shown: Option<Vec<(usize, u32)>>,
    /// The first line that declares or gives weights.
    weights: Option<usize>,
    /// The first line that says that the count is projected.
    announced: Option<usize>,
    /// The first comment that only looks like a projection.
    lookalike: Option<(usize, String)>,
    /// The variables of all such comments.
    lookalike_variables: Vec<u32>,
    /// The first comment that gives the count a factor other than 1.
    factor: Option<(usize, String)>,
    /// The last line whose list of shown variables lacks its 0.
    open_list: Option<usize>,
}

/// The numbers of a comment that looks like a projection.
fn lookalike_list(comment: &str) -> Option<Vec<u32>> {
    let words =
        comment.split([' ', ':', '=', ',', '_', '[', ']', '{', '}']).filter(|word| !word.is_empty()).collect_vec();
    let (name, rest) = words.strip_prefix(&["p"]).unwrap_or(&words).split_first()?;
    let list = &rest[rest.iter().take_while(|word| FILLERS.contains(word)).count()..];
    let are_whole = list.iter().all(|word| is_whole(word));
    // `c project 3: sudoku` is prose, and `c projected variables: 3` says how many there are.
    let is_list = starts_with_number(list)
        && (*name == "ind" || list.contains(&"0") || are_whole && (list.len() > 1 || list.len() == rest.len()));
    let variables = list.iter().map(|word| word.parse().unwrap_or(u32::MAX)).filter(|&variable| variable != 0);
    (LIKE_PROJECTION.contains(name) && is_list).then(|| variables.collect())
}

fn is_whole(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn starts_with_number(words: &[&str]) -> bool {
    words.first().is_some_and(|word| word.trim_start_matches(['-', '.']).starts_with(|c: char| c.is_ascii_digit()))
}

impl Comments {
    /// Reads the words of one comment, from its `c` on.
    pub(super) fn read<'a>(&mut self, line: usize, words: impl Iterator<Item = &'a str>) -> Result<()> {
        let text = words.collect_vec().join(" ");
        let lower = text[1..].to_ascii_lowercase();
        match lower.split_whitespace().collect_vec()[..] {
            ["p", "show"] => return Err(Error::at_line(line, "'c p show' lists nothing; end its list with 0")),
            ["p", "show", ref list @ ..] => self.show(line, list)?,
            // Prose may start with "ind" too, as in `c ind set of size 0`.
            ["ind", ref list @ ..]
                if starts_with_number(list) && (list.contains(&"0") || list.iter().all(|word| is_whole(word))) =>
            {
                self.show(line, list)?
            }
            ["p", "weight", ..] | ["t", "wmc" | "pwmc" | "wpmc"] => _ = self.weights.get_or_insert(line),
            ["w" | "weight" | "weights", ref list @ ..] if list.len() > 1 && list.chunks(1).all(starts_with_number) => {
                self.weights.get_or_insert(line);
            }
            ["t", "pmc"] => _ = self.announced.get_or_insert(line),
            ["must", "multiply", "by", "1" | "2**0" | "2^0"] | ["must", "multiply", "by", "1", "0"] => {}
            ["must", "multiply", ..] => _ = self.factor.get_or_insert((line, text)),
            ref list
                if self.open_list == Some(line - 1) && !list.is_empty() && list.iter().all(|word| is_whole(word)) =>
            {
                self.suspect(line, text, [u32::MAX])
            }
            _ => {
                if let Some(variables) = lookalike_list(&lower) {
                    self.suspect(line, text, variables);
                }
            }
        }
        Ok(())
    }

    fn suspect(&mut self, line: usize, text: String, variables: impl IntoIterator<Item = u32>) {
        self.lookalike.get_or_insert((line, text));
        self.lookalike_variables.extend(variables);
    }

    /// Takes a line such as Cachet's `w 1 0.25`, and says whether it was one.
    pub(super) fn read_weight(&mut self, line: usize, content: &str) -> bool {
        let words = content.split_whitespace().collect_vec();
        let is_weight = matches!(words[..], ["w", ref list @ ..] if list.len() > 1 && starts_with_number(list));
        self.weights = self.weights.or(is_weight.then_some(line));
        is_weight
    }

    /// A list may lack its 0, or have a remark after it.
    fn show(&mut self, line: usize, list: &[&str]) -> Result<()> {
        let shown = self.shown.get_or_insert_default();
        let mut after_zero = false;
        for word in list {
            match word.parse() {
                Ok(0) => after_zero = true,
                Ok(variable) => {
                    shown.push((line, variable));
                    after_zero = false;
                }
                Err(_) if after_zero && !starts_with_number(&[word]) => break,
                Err(_) => return Err(Error::at_line(line, format!("{} is not a variable", quote(word)))),
            }
        }
        self.open_list = (!after_zero).then_some(line);
        Ok(())
    }

    pub(super) fn apply(&mut self, cnf: &mut Cnf) -> Result<Vec<Reading>> {
        if let Some((line, variable)) = self.shown.iter().flatten().find(|(_, variable)| *variable > cnf.variables) {
            let fault = format!("shown variable {variable} is not among the {} declared", cnf.variables);
            return Err(Error::at_line(*line, fault));
        }
        let variables = |shown: Vec<(usize, u32)>| shown.into_iter().map(|(_, variable)| variable);
        cnf.shown = self.shown.take().map(|shown| variables(shown).sorted_unstable().dedup().collect());
        cnf.weighted = self.weights.is_some();
        Ok(self.weights.map(|line| Reading::Weights { line }).into_iter().collect())
    }

    /// A line that may ask for another count than that of `cnf`, with the edit that settles it.
    pub(super) fn doubt(&self, cnf: &Cnf) -> Option<(usize, String)> {
        let agrees = || self.lookalike_variables.iter().copied().sorted_unstable().dedup().eq(cnf.shown_variables());
        if let Some((line, text)) = self.lookalike.as_ref().filter(|_| !agrees()) {
            Some((*line, format!("{} may list shown variables; start it with 'c p show' if it does", quote(text))))
        } else if let Some((line, text)) = &self.factor {
            Some((*line, format!("{} scales the count, which klarner does not do; remove it", quote(text))))
        } else {
            let doubt = "a projected count is announced, but no variables are shown; add a 'c p show' line";
            self.announced.filter(|_| cnf.shown.is_none()).map(|line| (line, doubt.into()))
        }
    }
}
