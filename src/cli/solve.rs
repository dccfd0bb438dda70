//! `klarner solve`.

use std::path::PathBuf;

use super::console::{Exit, Notes};
use super::options::{InstanceArgs, commands, ignore};
use super::outputs::set_aside_stale;
use super::summary;
use crate::base::error::{Error, ErrorKind, Result};
use crate::problem::{Problem, Puzzle};
use crate::question::{Mode, Status};
use crate::study::counterexample::BUILT_IN;
use crate::verify::counterexample::bordered::Certificate;

/// Find one solution, or show that there is none
///
/// The exit code is 10 for sat, 20 for unsat and 0 for unknown.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  klarner solve latin3d 11\n  klarner solve slater 1000 -o pairs.txt\n  \
                        klarner solve reflecting 6 --certify\n  klarner solve mine.cnf --timeout 60")]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs<{ commands::SOLVE }>,
    /// Write the solution to this file instead of printing it
    #[arg(short, long, value_name = "BOARD")]
    out: Option<PathBuf>,
    /// Save the search in this ledger as it goes, in parts of its own choice; the same command resumes
    #[arg(long, value_name = "CSV", conflicts_with_all = ["part", "proof"])]
    ledger: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// No search reaches the order of the project's own counterexample by default.
fn with_built_in_cube(error: Error, cube_order: Option<u32>) -> Error {
    let is_its_order = |n| BUILT_IN.parse::<Certificate>().is_ok_and(|certificate| certificate.order == n);
    if error.kind() == ErrorKind::TooLarge && cube_order.is_some_and(is_its_order) {
        return Error::too_large(format!("{error}; `klarner counterexample expand` writes a cube of this order"));
    }
    error
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (wanted, notes) = (args.instance.wanted(Mode::Solve)?, Notes::default());
    let proof = wanted.request.method.proof.as_ref().map(|proof| proof.path.clone());
    let is_plain_cube = |puzzle: &&Puzzle| puzzle.rules == Problem::Latin3d && puzzle.is_plain();
    let cube_order = wanted.source.puzzle().filter(is_plain_cube).map(|puzzle| puzzle.n);
    let finished = wanted.run(args.ledger.as_deref(), None, &notes, &mut ignore);
    let finished = finished.map_err(|error| with_built_in_cube(error, cube_order))?;
    let status = finished.run.row.status;
    let lines =
        [summary::headline(&finished)].into_iter().chain(summary::figures(&finished).map(|it| format!("# {it}")));
    let object = args.json.then(|| summary::json(&finished));
    summary::present(&finished, args.out.as_deref(), lines.collect(), object)?;
    set_aside_stale(args.out.as_deref().filter(|_| status != Status::Sat), &notes)?;
    set_aside_stale(proof.as_deref().filter(|_| status != Status::Unsat), &notes)?;
    let exit = finished.signal.map(Exit::signalled).unwrap_or(match status {
        Status::Sat => Exit::SAT,
        Status::Unsat => Exit::UNSAT,
        Status::Unknown => Exit::SUCCESS,
    });
    finished.run.unsaved.map_or(Ok(exit), Err)
}
