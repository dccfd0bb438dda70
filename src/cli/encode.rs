//! `klarner encode`.

use std::path::PathBuf;

use super::console::{Exit, print_to, warn_all};
use super::options::{InstanceArgs, commands};
use crate::base::error::Result;
use crate::question::Mode;
use crate::search::{self, FileKind};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// CNF, for SAT solvers and model counters
    #[value(alias = "cnf")]
    Dimacs,
    /// An exact cover, for Knuth's DLX programs
    Dlx,
}

/// Write an instance as DIMACS CNF or as DLX text
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  klarner encode latin3d 12 --format dimacs --implied on -o cube12.cnf\n  \
                        klarner encode shen 5 --format dlx")]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs<{ commands::ENCODE }>,
    /// The kind of file [default: dlx if FILE ends in .dlx, else dimacs]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Leave out every comment, for checkers that cannot read a long one
    #[arg(long)]
    no_comments: bool,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let wanted = args.instance.wanted(Mode::Solve)?;
    let instance = wanted.source.load()?;
    let request = wanted.request.about(&instance);
    let named_dlx = args
        .out
        .as_ref()
        .is_some_and(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dlx")));
    let kind = match args.format {
        Some(Format::Dlx) => FileKind::Dlx,
        None if named_dlx => FileKind::Dlx,
        Some(Format::Dimacs) | None => FileKind::Dimacs,
    };
    warn_all(&instance.notes);
    warn_all(&search::idle_switches(&request, kind));
    print_to(args.out.as_deref(), |out| {
        let note = search::write(&instance, &request, kind, !args.no_comments, out)?;
        warn_all(note.as_slice());
        Ok(())
    })?;
    Ok(Exit::SUCCESS)
}
