//! `klarner exile periods`.

use std::io::Write;
use std::time::Instant;

use serde::Serialize;

use crate::base::error::Result;
use crate::base::number;
use crate::base::time;
use crate::cli::console::{self, Exit};
use crate::cli::{json, progress};
use crate::format::table::{self, Align};
use crate::study::exile::limits;
use crate::study::exile::periods::{Period, periods};

const COLUMNS: [Align; 5] = [Align::Right(6), Align::Right(10), Align::Right(10), Align::Right(10), Align::Right(14)];

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(after_help = "Example:
  klarner exile periods --columns 41

A line says that G(r + period, column) = G(r, column) + period in every row r from `start` on, with both numbers least.
Its proof is that the columns up to it are in the same state at the two antidiagonals given.
The exit code is 3 if a column is unknown. Limit: 2,000 columns.")]
pub(super) struct Args {
    /// How many columns to prove: 0 to C - 1
    #[arg(long, value_name = "C", value_parser = number::positive_size)]
    columns: u64,
    /// Columns that are not proved after this long read `unknown`
    #[arg(long, value_name = "TIME", default_value_t = 600.0, value_parser = time::parse)]
    timeout: f64,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
}

/// The numbers are null while a column is unknown.
#[derive(Serialize)]
struct Record {
    column: u64,
    status: &'static str,
    period: Option<u64>,
    start: Option<u64>,
    state_at: Option<u64>,
    state_again_at: Option<u64>,
}

impl Record {
    fn new(column: u64, found: Option<Period>) -> Self {
        Self {
            column,
            status: if found.is_some() { "proved" } else { "unknown" },
            period: found.map(|found| found.period),
            start: found.map(|found| found.start),
            state_at: found.map(|found| found.state_at),
            state_again_at: found.map(|found| found.state_again_at),
        }
    }

    fn write_line(&self, out: &mut dyn Write) -> Result<()> {
        let numbers = [self.period, self.start, self.state_at, self.state_again_at];
        let cells = [Some(self.column)]
            .into_iter()
            .chain(numbers)
            .map(|number| number.map_or("unknown".into(), |n| n.to_string()));
        writeln!(out, "{}", table::line(&COLUMNS, &cells.collect::<Vec<_>>(), " "))?;
        // Later columns take minutes each, and a run that is cut short should keep the earlier ones.
        Ok(out.flush()?)
    }
}

pub(super) fn run(Args { columns, timeout, json }: Args) -> Result<Exit> {
    limits::PERIOD_COLUMNS.check(columns)?;
    progress::begin("proving periods");
    let began = Instant::now();
    let mut found = periods(columns as usize, || began.elapsed().as_secs_f64() >= timeout).fuse();
    let mut unknown = 0;
    let records = (0..columns).map(|column| {
        progress::describe(format_args!("proving column {column} of {columns}"));
        Record::new(column, found.next())
    });
    let mut records = records.inspect(|record| unknown += u64::from(record.period.is_none()));
    if json {
        json::print_list(records)?;
    } else {
        console::print(|out| {
            writeln!(
                out,
                "{}",
                table::line(&COLUMNS, &["column", "period", "start", "state_at", "state_again_at"], " ")
            )?;
            records.try_for_each(|record| record.write_line(out))
        })?;
    }
    if unknown == 0 {
        return Ok(Exit::SUCCESS);
    }
    let columns = number::counted(columns, "column");
    console::warn(format!("{unknown} of {columns} could not be proved in time; raise --timeout for more"));
    Ok(Exit::INCOMPLETE)
}
