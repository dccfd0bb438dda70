//! `klarner maximize` and `klarner minimize`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use clap::Command;
use serde::Serialize;

use super::console::{Exit, Notes, print_line, warn};
use super::options::{InstanceArgs, commands};
use super::summary;
use crate::base::error::Result;
use crate::format::output::is_stream;
use crate::ledger::optima::{self, Optimum};
use crate::ledger::{Reason, Row};
use crate::question::{Mode, Standing};
use crate::search::Event;

const ENDING: &str = "It tells of each better solution and bound, and keeps them if a limit or Ctrl-C stops it. The exit code is 0 \
                      if the best is proved optimal, 3 if a limit came first, and 20 if there is no solution.";

fn define(command: Command, about: &'static str) -> Command {
    <Args as clap::Args>::augment_args(command).about(about).long_about(format!("{about}\n\n{ENDING}"))
}

pub(super) fn define_maximize(command: Command) -> Command {
    define(command, "Find the most queens that fit, and prove that no more do").after_help(
        "Examples:\n  klarner maximize latin3d 8\n  klarner maximize queens 7 --goal peaceable\n  \
         klarner maximize latin3d 21 --timeout 30 -o best.txt",
    )
}

pub(super) fn define_minimize(command: Command) -> Command {
    define(command, "Find the fewest queens that dominate, or the cheapest cover, and prove it")
        .after_help("Examples:\n  klarner minimize queens 8 --goal dominating\n  klarner minimize costs.dlx")
}

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs<{ commands::OPTIMISE }>,
    /// Keep the best solution in this file instead of printing it. The search starts from the one that is there
    #[arg(short, long, value_name = "BOARD")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    bound: Option<u64>,
    optimal: bool,
    #[serde(flatten)]
    run: summary::Json<'a>,
}

/// Such as `latin3d 6: 21 queens, optimal (packing, exhaustive)`.
fn headline(row: &Row, optimum: &Optimum) -> String {
    let grounds = match (row.reason, row.grounds().filter(|_| optimum.is_optimal() || optimum.is_impossible)) {
        (_, Some(grounds)) => grounds.to_string(),
        (Reason::Done, None) => "no answer".into(),
        (reason, None) => reason.to_string(),
    };
    format!("{}: {} ({}, {grounds})", summary::subject(&row.request), optimum.describe(), row.answered_by())
}

pub(super) fn run(args: Args, mode: Mode) -> Result<Exit> {
    // A stream can take only one board, at the end.
    let (file, stream) = match args.out.as_deref() {
        Some(path) if is_stream(path) => (None, Some(path)),
        file => (file, None),
    };
    let wanted = args.instance.wanted(mode)?;
    let (start, mut standing) = (Instant::now(), Standing::new(wanted.request.direction()));
    let finished = wanted.run(None, file, &Notes::default(), &mut |event, _| {
        if let Event::Gain(gain) = event
            && standing.take(&gain)
            && let Some(best) = standing.best
            && !super::progress::is_hushed()
        {
            let bound = standing.bound.map(|bound| format!(", bound {bound}")).unwrap_or_default();
            warn(format_args!("{:8.2} s: best {best}{bound}", start.elapsed().as_secs_f64()));
        }
        ControlFlow::Continue(())
    })?;
    let (row, optimum) = (&finished.run.row, optima::optimum(&[&finished.run.row], &[])?);
    let object =
        args.json.then(|| Json { bound: row.bound, optimal: optimum.is_optimal(), run: summary::json(&finished) });
    let lines = vec![headline(row, &optimum)];
    match file.is_some() && finished.run.unsaved.is_none() && object.is_none() {
        true => print_line(&lines[0]),
        false => summary::present(&finished, stream, lines, object),
    }?;
    let exit = match finished.signal {
        Some(signal) => Exit::signalled(signal),
        None if optimum.is_impossible => Exit::UNSAT,
        None if optimum.is_optimal() => Exit::SUCCESS,
        None => Exit::INCOMPLETE,
    };
    finished.run.unsaved.map_or(Ok(exit), Err)
}
