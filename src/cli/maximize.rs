//! `klarner maximize`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;

use super::console::{Exit, Notes, print_line, warn};
use super::options::{InstanceArgs, commands};
use super::summary;
use crate::base::error::Result;
use crate::format::output::is_stream;
use crate::ledger::{Reason, Row, maxima};
use crate::question::{Mode, Standing};
use crate::search::Event;

/// Find the most queens that fit, and prove that no more do
///
/// It tells of each better board and bound, and keeps them if a limit or Ctrl-C stops it. The exit code is 0 if the
/// best board is proved optimal, and 3 if a limit came first.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  klarner maximize latin3d 8\n  klarner maximize toroidal 8 --certify\n  \
                        klarner maximize latin3d 21 --timeout 30 -o best.txt")]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs<{ commands::MAXIMIZE }>,
    /// Keep the best board in this file instead of printing it. The search starts from the board that is there
    #[arg(short, long, value_name = "BOARD")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    best: u32,
    bound: Option<u32>,
    optimal: bool,
    #[serde(flatten)]
    run: summary::Json<'a>,
}

/// Such as `latin3d 6: 21 queens, optimal (packing, exhaustive)`.
fn headline(row: &Row, is_optimal: bool) -> String {
    let grounds = match (row.reason, row.grounds().filter(|_| is_optimal)) {
        (_, Some(grounds)) => grounds.to_string(),
        (Reason::Done, None) => "no answer".into(),
        (reason, None) => reason.to_string(),
    };
    let found = row.question().puzzle().map(|puzzle| maxima::describe(&puzzle.rules, row.best, row.bound));
    format!("{}: {} ({}, {grounds})", summary::subject(&row.request), found.unwrap_or_default(), row.answered_by())
}

pub(super) fn run(args: Args) -> Result<Exit> {
    // A stream can take only one board, at the end.
    let (file, stream) = match args.out.as_deref() {
        Some(path) if is_stream(path) => (None, Some(path)),
        file => (file, None),
    };
    let (start, mut standing) = (Instant::now(), Standing::default());
    let finished = args.instance.wanted(Mode::Maximize)?.run(None, file, &Notes::default(), &mut |event, _| {
        if let Event::Gain(gain) = event
            && standing.take(&gain)
            && let Some((best, bound)) = standing.best().zip(standing.bound)
        {
            warn(format_args!("{:8.2} s: best {best}, bound {bound}", start.elapsed().as_secs_f64()));
        }
        ControlFlow::Continue(())
    })?;
    let (row, optimal) = (&finished.run.row, standing.is_optimal());
    let object = args.json.then(|| Json {
        best: row.best.unwrap_or(0),
        bound: row.bound,
        optimal,
        run: summary::json(&finished),
    });
    let lines = vec![headline(row, optimal)];
    match file.is_some() && finished.run.unsaved.is_none() && object.is_none() {
        true => print_line(&lines[0]),
        false => summary::present(&finished, stream, lines, object),
    }?;
    let exit = finished.signal.map_or(if optimal { Exit::SUCCESS } else { Exit::INCOMPLETE }, Exit::signalled);
    finished.run.unsaved.map_or(Ok(exit), Err)
}
