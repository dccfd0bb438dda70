//! `klarner draw`.

use std::path::PathBuf;

use super::console::{Exit, warn_all};
use super::options::{self, Flags, PROBLEMS, commands};
use crate::base::error::{Error, Result};
use crate::draw::canvas::Format;
use crate::draw::{Figure, View};
use crate::format::{board, variant};

/// The picture widens to hold its title.
const LONGEST_TITLE: usize = 100;

/// Draw a board, a pairing or a cube as SVG, PNG or GIF
#[derive(clap::Args)]
#[command(after_help = "Examples:
  klarner draw reflecting board.txt -o board.svg
  klarner draw latin3d cube.txt --view slices -o slices.png
  klarner draw latin3d cube.txt -o cube.gif

Views, with the largest n of each:
  board        the queens on their squares (100,000)
  strip        reflecting, slater: the strip and the bounced diagonals (2,000)
  arcs         slater, shen, reflecting: each pair as an arc (2,000)
  square       a cube as a coloured Latin square (400)
  slices       a cube as one board for each layer (64), and likewise in more dimensions
  perspective  a cube in perspective (128)
  rotating     a cube that turns, as a GIF (64)")]
pub(super) struct Args {
    #[arg(help = PROBLEMS)]
    problem: String,
    /// The board file; - is standard input
    board: PathBuf,
    /// The picture to write: .svg, .png or .gif
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    /// What to show [default: the problem's own view; for a cube, square, or rotating in a GIF]
    #[arg(long)]
    view: Option<View>,
    /// The heading [default: the problem, n, and the number of queens]
    #[arg(long, value_name = "TEXT", value_parser = title)]
    title: Option<String>,
    /// The size [default: the least that holds the file's queens]
    #[arg(long, allow_negative_numbers = true, value_parser = options::size)]
    n: Option<u32>,
    #[command(flatten)]
    flags: Flags<{ commands::DRAW }>,
}

fn title(text: &str) -> Result<String> {
    if text.chars().count() > LONGEST_TITLE {
        return Err(Error::usage(format!("it is past the limit of {LONGEST_TITLE} characters")));
    }
    options::label(text)
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let is_instance_file = !variant::is_path(&args.problem) && std::path::Path::new(&args.problem).is_file();
    let no_board = format!("{} is a file, which has no board to draw; name a problem or a variant", args.problem);
    let rules =
        &variant::rules(&args.problem).map_err(|it| if is_instance_file { Error::usage(no_board) } else { it })?;
    options::require_board_file(&args.problem, &args.board)?;
    let view = View::choose(args.view, rules, Format::of(&args.out)?)?;
    let board = board::read(&args.board, rules, args.flags.options()?.cells().hints(args.n))?;
    warn_all(&board.notes);
    let figure = Figure { rules, n: board.n, cells: &board.cells, title: args.title.as_deref() };
    figure.save(view, &args.out)?;
    Ok(Exit::SUCCESS)
}
