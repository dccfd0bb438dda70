//! `klarner exile queens`.

use std::io::Write;

use serde_json::json;

use crate::base::error::{Error, Result};
use crate::base::number;
use crate::base::watch;
use crate::cli::{console, json};
use crate::study::exile::strays::strays;
use crate::study::exile::{Board, Point, greedy_queens, limits, tribonacci};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(
    group = clap::ArgGroup::new("which").required(true),
    after_help = "Examples:
  klarner exile queens spiral --count 1000 --format csv
  klarner exile queens spiral --nth 10^18
  klarner exile queens quadrant --count 1e9 --summary

Limits: index 10^18 on the spiral (10^9 by the greedy rule), column 10^10 on the quadrant."
)]
pub(super) struct Args {
    /// spiral or quadrant
    board: Board,
    /// Print the first K queens
    #[arg(long, value_name = "K", group = "which", value_parser = number::size)]
    count: Option<u64>,
    /// Print only the queen with index K, counted from 0
    #[arg(long, value_name = "K", group = "which", value_parser = number::size)]
    nth: Option<u64>,
    /// How the queens are printed
    #[arg(long, value_enum, default_value_t = Format::Bfile)]
    format: Format,
    /// How the queens are found [default: formula on the spiral, greedy on the quadrant]
    #[arg(long, value_enum)]
    method: Option<Method>,
    /// Print only how far the quadrant's queens stray from the two golden-ratio lines
    #[arg(long, conflicts_with_all = ["nth", "format"])]
    summary: bool,
    /// Print JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// The index, and the cell number (spiral) or the row (quadrant)
    Bfile,
    /// The index, both coordinates and the cell number
    Csv,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Method {
    /// The Tribonacci formula, for the spiral only
    Formula,
    /// The greedy rule itself
    Greedy,
}

pub(super) fn run(args: Args) -> Result<()> {
    let (by_formula, limit) = match (args.board, args.method) {
        (Board::Spiral, _) if args.summary => return Err(Error::usage("--summary is for the quadrant only")),
        (Board::Spiral, Some(Method::Greedy)) => (false, limits::SPIRAL_BY_RULE),
        (Board::Spiral, _) => (true, limits::SPIRAL_BY_FORMULA),
        (Board::Quadrant, Some(Method::Formula)) => return Err(Error::usage("only the spiral has a formula")),
        (Board::Quadrant, _) => (false, limits::QUADRANT_COLUMN),
    };
    let size = args.count.or(args.nth).unwrap_or(0);
    limit.check(size)?;
    match (by_formula, args.nth) {
        _ if args.summary && args.json => print_summary(size),
        _ if args.summary => console::print(|out| write_summary(size, out)),
        (true, Some(index)) => print_queens(&args, [(index, tribonacci::nth_queen(index))].into_iter()),
        (true, None) => print_queens(&args, watch::paced(size).zip(tribonacci::queens())),
        (false, Some(index)) => {
            let mut queens = greedy_queens(args.board);
            watch::skip_paced(&mut queens, index);
            print_queens(&args, (index..=index).zip(queens))
        }
        (false, None) => print_queens(&args, watch::paced(size).zip(greedy_queens(args.board))),
    }
}

fn print_queens(args: &Args, mut queens: impl Iterator<Item = (u64, Point)>) -> Result<()> {
    #[derive(serde::Serialize)]
    struct Queen {
        index: u64,
        x: i64,
        y: i64,
        cell: u128,
    }
    let board = args.board;
    match (args.format, board) {
        _ if args.json => {
            json::print_list(queens.map(|(index, at)| Queen { index, x: at.x, y: at.y, cell: board.number(at) }))
        }
        (Format::Bfile, Board::Spiral) => {
            super::print_terms(false, queens.map(|(index, queen)| (index, board.number(queen))))
        }
        (Format::Bfile, Board::Quadrant) => super::print_terms(false, queens.map(|(index, queen)| (index, queen.y))),
        (Format::Csv, _) => console::print(|out| {
            writeln!(out, "index,{},cell", board.coordinate_names().join(","))?;
            Ok(queens.try_for_each(|(index, at)| writeln!(out, "{index},{},{},{}", at.x, at.y, board.number(at)))?)
        }),
    }
}

fn print_summary(columns: u64) -> Result<()> {
    let [upper, lower] = strays(columns).map(|line| {
        let [least, greatest] = [line.least, line.greatest].map(|it| {
            (line.queens > 0).then(|| json!({ "distance": it.distance(), "column": it.column, "row": it.row }))
        });
        json!({ "queens": line.queens, "least": least, "greatest": greatest })
    });
    json::print_value(&json!({ "columns": columns, "upper": upper, "lower": lower }))
}

fn write_summary(columns: u64, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "The first {} of the quadrant", number::counted(columns, "column"))?;
    let names = [("with row >= column", "row - column * phi"), ("with row < column", "row - column / phi")];
    for (line, (place, distance)) in strays(columns).into_iter().zip(names) {
        writeln!(out, "queens {place}: {}", line.queens)?;
        for (name, extreme) in
            [("least", line.least), ("greatest", line.greatest)].into_iter().filter(|_| line.queens > 0)
        {
            let (value, column, row) = (extreme.distance(), extreme.column, extreme.row);
            writeln!(out, "  {name:8} {distance} = {value:+.6} in column {column}, row {row}")?;
        }
    }
    Ok(())
}
