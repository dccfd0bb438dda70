//! Refuses, before any work, an output that would destroy something. Every command passes through here.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use clap::parser::ValueSource;
use itertools::Itertools;

use super::console::Notes;
use crate::backend::solver_words;
use crate::base::error::{Error, Result};
use crate::format::draft;
use crate::format::output::{self, folder_of, is_same_file, is_stream};
use crate::job::source::with_n;
use crate::problem::{Extent, Rules};
use crate::question::Note;

/// The arguments that name what a command writes.
const OUTPUTS: [&str; 3] = ["out", "proof", "ledger"];
/// Their `--out` is a ledger or a folder, which they read before they add to it.
const GUARD_THEMSELVES: [&str; 4] = ["sweep", "probe", "merge", "report"];
/// Their `--json` is the form of what they write to `--out`.
const JSON_GOES_TO_OUT: [&str; 2] = ["list", "sample"];

/// Each word that was typed for the innermost command, with the name of its argument.
fn typed(matches: &ArgMatches) -> Vec<(&str, &OsStr)> {
    if let Some((_, inner)) = matches.subcommand() {
        return typed(inner);
    }
    // A group of arguments has the names of its members for its values.
    let is_argument = |id: &&str| id.starts_with(char::is_lowercase);
    let ids = matches.ids().map(|id| id.as_str()).filter(is_argument);
    let ids = ids.filter(|id| matches.value_source(id) == Some(ValueSource::CommandLine));
    ids.flat_map(|id| matches.get_raw(id).into_iter().flatten().map(move |word| (id, word))).collect()
}

/// The files that a word may stand for. `sizes` are the numbers on the command line, one of which is n.
fn files_named(id: &str, word: &OsStr, sizes: &[u32]) -> Vec<PathBuf> {
    let Some(text) = word.to_str() else { return vec![word.into()] };
    match (id, text.split_once('=')) {
        _ if text == "-" => vec!["/dev/stdin".into()],
        ("n" | "named_n", _) => Vec::new(),
        ("name" | "problem", _) if Rules::named(text).is_ok() && !sizes.is_empty() => Vec::new(),
        ("solver", Some((_, command))) => solver_words(command).into_iter().flatten().map(PathBuf::from).collect(),
        _ => sizes.iter().map(|&n| with_n(text, Some(n))).chain([text.into()]).collect(),
    }
}

/// Whether both would be one file, though neither need be there yet.
fn is_same_place(a: &Path, b: &Path) -> bool {
    is_same_file(a, b) || a.file_name() == b.file_name() && (a == b || is_same_file(folder_of(a), folder_of(b)))
}

pub(super) fn check(matches: &ArgMatches) -> Result<()> {
    let (outputs, inputs): (Vec<_>, Vec<_>) = typed(matches).into_iter().partition(|(id, _)| OUTPUTS.contains(id));
    let prints_json = inputs.iter().any(|(id, _)| *id == "json")
        && matches.subcommand_name().is_none_or(|name| !JSON_GOES_TO_OUT.contains(&name));
    let mut printed = outputs.iter().filter(|(_, word)| *word == "-" || *word == "/dev/stdout");
    if let Some((id, _)) = printed.find(|(id, _)| prints_json || *id == "proof") {
        return Err(Error::usage(format!("standard output holds the answer, so --{id} needs a file")));
    }
    if matches.subcommand_name().is_some_and(|name| GUARD_THEMSELVES.contains(&name)) {
        return Ok(());
    }
    let outputs =
        outputs.into_iter().map(|(id, word)| (id, Path::new(word))).filter(|(_, path)| !is_stream(path)).collect_vec();
    if let Some([(one, _), (other, _)]) =
        outputs.iter().array_combinations().find(|[(_, a), (_, b)]| is_same_place(a, b))
    {
        return Err(Error::usage(format!("--{one} and --{other} need two files")));
    }
    let sizes = inputs.iter().filter_map(|(_, word)| word.to_str()?.parse().ok().map(Extent::n)).collect_vec();
    let inputs = inputs.iter().flat_map(|(id, word)| files_named(id, word, &sizes)).collect_vec();
    for (id, path) in outputs {
        if inputs.iter().any(|input| is_same_file(input, path)) {
            return Err(Error::usage(format!("this would replace the input {}; choose another file", path.display())));
        } else if id != "ledger" {
            output::check(path)?;
            draft::clear_abandoned(folder_of(path));
        }
    }
    Ok(())
}

/// For an output that this run has not written. What is there must not be taken for its result.
pub(super) fn set_aside_stale(path: Option<&Path>, notes: &Notes) -> Result<()> {
    let Some(from) = path else { return Ok(()) };
    output::set_aside(from)?.into_iter().for_each(|to| notes.tell(&Note::SetAside { from: from.to_owned(), to }));
    Ok(())
}
