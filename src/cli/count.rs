//! `klarner count`.

use std::path::{Path, PathBuf};

use super::console::{Exit, Notes, print_line};
use super::json;
use super::options::{InstanceArgs, commands, ignore};
use super::summary;
use crate::base::error::Result;
use crate::format::output::folder_of;
use crate::job::Run;
use crate::question::Mode;
use crate::study::conjecture;

/// Count the solutions
///
/// Standard output holds the count alone. If a limit ends the search, it reads `unknown` and the exit code is 3.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  klarner count latin3d 13\n  klarner count queens 10 --orbits\n  \
                        klarner count reflecting 23 --ledger runs.csv")]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs<{ commands::COUNT }>,
    /// Save the search in this ledger as it goes, in parts of its own choice; the same command resumes
    #[arg(long, value_name = "CSV", conflicts_with_all = ["part"])]
    ledger: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (ledger, notes) = (args.ledger.as_deref(), Notes::default());
    let finished = args.instance.wanted(Mode::Count)?.run(ledger, None, &notes, &mut ignore)?;
    let Run { row, solution, unsaved, .. } = &finished.run;
    let exit = if args.json {
        json::print_value(&summary::json(&finished)).map(|()| summary::exit(&finished))
    } else {
        print_line(row.count.as_ref().map_or("unknown".into(), ToString::to_string))
            .map(|()| summary::conclude(&finished))
    }?;
    let counterexample = match (
        ledger.and_then(|ledger| conjecture::announce(row, folder_of(ledger))),
        row.question().puzzle().zip(solution.as_ref()),
    ) {
        (None, Some((puzzle, cube))) => conjecture::keep(puzzle, cube, Path::new(""))?,
        (announced, _) => announced,
    };
    counterexample.iter().for_each(|note| notes.tell(note));
    unsaved.clone().map_or(Ok(exit), Err)
}
