//! The command line. Each file parses one command, calls the library and prints.

mod approximate;
mod compare;
mod console;
mod count;
mod counterexample;
mod decode;
mod draw;
mod encode;
mod estimate;
mod exile;
mod follower;
mod growth;
mod help;
mod hints;
mod json;
mod lean;
mod list;
mod merge;
mod optimise;
mod options;
mod outputs;
mod probe;
mod problems;
mod progress;
mod report;
mod sample;
mod slater;
mod solve;
mod summary;
mod sweep;
mod totals;
mod verify;
mod verify_proofs;

use std::ffi::OsString;
use std::slice;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clap::error::ErrorKind as ClapError;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, Subcommand};

use self::console::{Exit, print, warn};
use crate::base::error::{ErrorKind, Result};
use crate::job::worker;
use crate::question::Mode;

/// A command's name, the way to add its arguments and help, and the way to run it.
type Entry = (&'static str, fn(Command) -> Command, fn(&ArgMatches) -> Result<Exit>);

const COMMANDS: [Entry; 25] = [
    ("probe", probe::Args::augment_args, |it| probe::run(read(it)?)),
    ("problems", problems::Args::augment_args, |it| problems::run(read(it)?)),
    ("solve", solve::Args::augment_args, |it| solve::run(read(it)?)),
    ("count", count::Args::augment_args, |it| count::run(read(it)?)),
    ("list", list::Args::augment_args, |it| list::run(read(it)?)),
    ("maximize", optimise::define_maximize, |it| optimise::run(read(it)?, Mode::Maximize)),
    ("minimize", optimise::define_minimize, |it| optimise::run(read(it)?, Mode::Minimize)),
    ("approximate", approximate::Args::augment_args, |it| approximate::run(read(it)?)),
    ("sample", sample::Args::augment_args, |it| sample::run(read(it)?)),
    ("growth", growth::Args::augment_args, |it| growth::run(read(it)?)),
    ("encode", encode::Args::augment_args, |it| encode::run(read(it)?)),
    ("decode", decode::Args::augment_args, |it| decode::run(read(it)?)),
    ("verify", one_of::<verify::Args>, |it| verify::run(read(it)?)),
    ("sweep", sweep::Args::augment_args, |it| sweep::run(read(it)?)),
    ("merge", merge::Args::augment_args, |it| merge::run(read(it)?)),
    ("estimate", estimate::Args::augment_args, |it| estimate::run(read(it)?)),
    ("compare", compare::Args::augment_args, |it| compare::run(read(it)?)),
    ("report", report::Args::augment_args, |it| report::run(read(it)?)),
    ("draw", draw::Args::augment_args, |it| draw::run(read(it)?)),
    ("exile", exile::Args::augment_args, |it| exile::run(read(it)?)),
    ("slater", one_of::<slater::Args>, |it| slater::run(read(it)?)),
    ("counterexample", one_of::<counterexample::Args>, |it| counterexample::run(read(it)?)),
    ("lean", lean::Args::augment_args, |it| lean::run(read(it)?)),
    ("completions", Completions::augment_args, |it| completions(read(it)?)),
    ("worker", Worker::augment_args, |_| match worker::serve()? {}),
];

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = "Example:\n  source <(klarner completions bash)")]
struct Completions {
    /// The shell to write for
    shell: clap_complete::Shell,
}

/// Do one run for another klarner process
#[derive(Args)]
#[command(hide = true, after_help = "Example:\n  klarner solve queens 8 --timeout 10   # starts a worker")]
struct Worker;

fn one_of<Inner: Subcommand>(command: Command) -> Command {
    Inner::augment_subcommands(command).subcommand_required(true).arg_required_else_help(true)
}

fn read<Arguments: FromArgMatches>(matches: &ArgMatches) -> Result<Arguments> {
    Arguments::from_arg_matches(matches).map_err(|error| hints::one_line(&error))
}

fn definition(commands: &[Entry]) -> Command {
    // It comes after a command's own options.
    let quiet = Arg::new("quiet").short('q').long("quiet").global(true).action(ArgAction::SetTrue).display_order(100);
    let program = Command::new("klarner")
        .about("A research harness for non-attacking queens")
        .version(env!("KLARNER_BUILD"))
        .max_term_width(110)
        .after_help("Examples:\n  klarner solve queens 8\n  klarner count --help")
        .arg(quiet.help("Show no progress"))
        .subcommands(commands.iter().map(|(name, define, _)| define(Command::new(*name))))
        .subcommand_required(true)
        .arg_required_else_help(true);
    help::laid_out(hints::with_common_spellings(program))
}

fn completions(Completions { shell }: Completions) -> Result<Exit> {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut definition(&COMMANDS), "klarner", &mut script);
    print(|out| Ok(out.write_all(&script)?)).map(|()| Exit::SUCCESS)
}

fn parse(arguments: &[OsString]) -> std::result::Result<ArgMatches, clap::Error> {
    // Defining every command would be a fifth of a short run, so one that is named first is defined alone.
    let commands = match COMMANDS.iter().find(|(name, ..)| arguments.first().is_some_and(|word| word == name)) {
        Some(named) => slice::from_ref(named),
        None if arguments == ["--version"] => &[],
        None => &COMMANDS,
    };
    definition(commands).try_get_matches_from([&"klarner".into()].into_iter().chain(arguments))
}

fn run(arguments: &[OsString]) -> Result<Exit> {
    // A file-size limit should fail a write, as a full disk does, instead of killing us in mid-row.
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::new(AtomicBool::new(false)))?;
    // Every run of a sweep starts a worker, which has nothing to parse.
    if arguments == ["worker"] {
        match worker::serve()? {}
    }
    let matches = match parse(arguments) {
        Ok(matches) => matches,
        Err(help) if !help.use_stderr() || help.kind() == ClapError::DisplayHelpOnMissingArgumentOrSubcommand => {
            help.exit()
        }
        Err(error) => return Err(hints::one_line(&error)),
    };
    let _hush = matches.get_flag("quiet").then(progress::hush);
    outputs::check(&matches)?;
    let (named, own) = matches.subcommand().expect("a command is required");
    let (.., run) = COMMANDS.iter().find(|(name, ..)| *name == named).expect("it was defined from this table");
    run(own)
}

/// Runs the `klarner` command on these arguments, and returns its exit code. The process should then end.
pub fn main(arguments: &[OsString]) -> u8 {
    let result = run(arguments);
    let _hush = progress::hush();
    let exit = result.unwrap_or_else(|error| {
        if error.kind() == ErrorKind::ClosedPipe {
            return Exit::SUCCESS;
        }
        // The arguments may be what failed, so they are looked at as they were typed.
        let words: Vec<_> = arguments.iter().take_while(|&word| word != "--").collect();
        if words.iter().any(|&word| word == "--json") {
            json::print_failure(
                &error,
                words
                    .iter()
                    .find(|word| !word.as_encoded_bytes().starts_with(b"-"))
                    .is_some_and(|&word| word == "verify"),
            );
        }
        warn(format_args!("error: {error}"));
        if matches!(error.kind(), ErrorKind::Usage | ErrorKind::Unsupported) { Exit::USAGE } else { Exit::FAILURE }
    });
    exit.0
}
