//! Makes sibling commands spell an option alike, and turns the parser's complaints into one line with the next step.

use clap::Command;
use clap::error::{ContextKind, ContextValue};

use crate::base::error::Error;

/// An option that a user may try on a command that lacks it, and what they probably want.
const HINTS: [(&str, &str); 9] = [
    ("-o", "`count` saves its rows with --ledger FILE, and the others print to standard output"),
    ("--seeds", "--seed takes ranges in a sweep"),
    ("--out", "`count` saves its rows with --ledger FILE, and the others print to standard output"),
    ("--jobs", "one search takes --threads, and `sweep` takes --jobs"),
    ("-j", "one search takes --threads, and `sweep` takes -j"),
    ("--encoding", "the at-most-one encoding is chosen by --amo"),
    ("--split", "`sweep` takes --split, and `solve` and `count` split themselves with --ledger FILE"),
    ("--mode", "`sweep` takes --mode; elsewhere the command is the mode"),
    ("--ledger", "`solve` and `count` take --ledger, and `sweep` and `probe` take --out"),
];

/// Gives every `--out` its other spellings.
pub(super) fn with_common_spellings(command: Command) -> Command {
    let spell = |argument: clap::Arg| match argument.get_long() {
        Some("out") => argument.short('o').visible_alias("output"),
        _ => argument,
    };
    command.mut_args(spell).mut_subcommands(with_common_spellings)
}

/// A parser's complaint as one line, without its usage text.
pub(super) fn one_line(error: &clap::Error) -> Error {
    if let Some(ContextValue::String(flag)) = error.get(ContextKind::InvalidArg)
        && error.kind() == clap::error::ErrorKind::UnknownArgument
        && let Some((_, hint)) = HINTS.iter().find(|(tried, _)| tried == flag)
    {
        return Error::usage(format!("unexpected argument '{flag}'; {hint}"));
    }
    let text = error.render().to_string();
    let lines =
        text.lines().map(str::trim).take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    let sentence = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ").replace(" tip:", ";");
    Error::usage(sentence.trim_start_matches("error: "))
}
