//! `klarner exile compare`.

use serde_json::json;

use crate::base::error::Result;
use crate::base::number;
use crate::cli::{console, json};
use crate::format::table::{self, Align};
use crate::study::exile::{Board, comparison, tribonacci};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(after_help = "Example:\n  klarner exile compare --count 1000000\n\nLimit: 10^9 queens.")]
pub(super) struct Args {
    /// Compare the first K queens of the spiral
    #[arg(long, value_name = "K", default_value_t = 1_000_000, value_parser = number::positive_size)]
    count: u64,
    /// Print at most this many rows of the table; each stands for four queens
    #[arg(long, value_name = "R", default_value_t = 20, value_parser = number::size)]
    rows: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(Args { count, rows, json }: Args) -> Result<()> {
    let last = comparison::compare(count)?;
    // Only rows whose four queens were all compared are shown.
    let rows = rows.min((count - 1) / 4);
    if json {
        let row =
            |(k, row): (u64, tribonacci::Row)| json!({ "k": k, "x": row.x, "y": row.y, "m": row.m(), "p": row.p() });
        let rows: Vec<_> = (1..=rows).zip(tribonacci::rows()).map(row).collect();
        return json::print_value(&json!({ "agrees": true, "count": count, "last": [last.x, last.y], "rows": rows }));
    }
    let columns = [Align::Right((5 * rows).to_string().len()); 5];
    console::print(|out| {
        writeln!(out, "{}", table::line(&columns, &["k", "X", "Y", "M", "P"], " "))?;
        for (k, row) in (1..=rows).zip(tribonacci::rows()) {
            let cells = [&k as &dyn ToString, &row.x, &row.y, &row.m(), &row.p()].map(ToString::to_string);
            writeln!(out, "{}", table::line(&columns, &cells, " "))?;
        }
        let queens = number::counted(count, "queen");
        writeln!(out, "The Tribonacci formula agrees with the greedy rule on the first {queens}.")?;
        Ok(writeln!(out, "The last is at ({}, {}), on cell {}.", last.x, last.y, Board::Spiral.number(last))?)
    })
}
