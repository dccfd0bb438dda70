//! `klarner approximate`.

use serde::Serialize;

use super::console::{Exit, Notes, print_line, warn};
use super::json::{self, Asked, Estimated};
use super::options::{InstanceArgs, commands};
use super::{progress, summary};
use crate::base::error::Result;
use crate::base::number::counted;
use crate::ledger::{Reason, estimates};
use crate::question::{Estimate, Mode};
use crate::search::Event;

/// Estimate the number of solutions, with a 95% interval
///
/// It goes on until --error is reached, and prints what it has if a limit or Ctrl-C comes first. The exit code is 3 if
/// a limit did, or if it has no interval to give. Where an exact count is cheaper, it gives that.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  klarner approximate reflecting 100\n  \
                        klarner approximate queens 1000 --error 10% --timeout 5m --json")]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs<{ commands::APPROXIMATE }>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// It has no times and no threads, so that the same work gives the same bytes.
#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    asked: Asked,
    #[serde(flatten)]
    estimated: Estimated,
    reason: Reason,
    backend_used: &'a str,
    seed: u64,
    notes: Vec<String>,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let wanted = args.instance.wanted(Mode::Approximate)?;
    let finished = wanted.run(None, None, &Notes::default(), &mut |event, _| {
        if let Event::Estimate(estimate) = event
            && let ([Some(middle), ..], Some(error)) = (estimate.figures(), estimate.error_text())
        {
            progress::describe(format_args!("about {middle} {error}"));
        }
        std::ops::ControlFlow::Continue(())
    })?;
    let (row, estimate) = (&finished.run.row, finished.run.row.estimate.as_ref());
    if args.json {
        json::print_value(&Json {
            asked: Asked::of(row.question()),
            estimated: Estimated::of(estimate),
            reason: row.reason,
            backend_used: row.answered_by(),
            seed: row.request.method.seed,
            notes: finished.run.notes.iter().map(ToString::to_string).collect(),
        })?;
    } else {
        print_line(format_args!("{}: {}", summary::subject(&row.request), estimates::describe(estimate)))?;
        let runs = estimate.and_then(Estimate::tally).map(|tally| format!(", {}", counted(tally.runs, "run")));
        warn(format_args!("{}{}, {}", row.answered_by(), runs.unwrap_or_default(), row.reason));
    }
    let is_complete = row.reason == Reason::Done && estimate.is_some_and(|estimate| estimate.doubt().is_none());
    Ok(finished.signal.map_or(if is_complete { Exit::SUCCESS } else { Exit::INCOMPLETE }, Exit::signalled))
}
