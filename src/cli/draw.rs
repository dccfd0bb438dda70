//! `klarner draw`.

use std::path::{Path, PathBuf};

use super::console::{Exit, warn_all};
use super::options::{self, Flags, PROBLEMS, commands};
use crate::base::error::{Error, InFile, Result};
use crate::draw::View;
use crate::format::board::{self, Role};
use crate::format::dlx::chosen;
use crate::format::variant;
use crate::job::source::Source;
use crate::library;
use crate::problem::{Extent, Goal};
use crate::question::{InstanceKind, Solution};
use crate::search;
use crate::sweep::plan::Options;

/// The picture widens to hold its title.
const LONGEST_TITLE: usize = 100;

/// Draw a board, a pairing, a cube or a tiling as SVG, PNG, PDF or GIF
#[derive(clap::Args)]
#[command(after_help = "Examples:
  klarner draw reflecting board.txt -o board.svg
  klarner draw latin3d cube.txt --view slices -o slices.png
  klarner draw latin3d cube.txt -o cube.gif
  klarner draw calendar.dlx solution.txt -o tiling.svg

Views, with the largest n of each:
  board        the queens on their squares (100,000)
  strip        reflecting, slater: the strip and the bounced diagonals (2,000)
  arcs         slater, shen, reflecting: each pair as an arc (2,000)
  square       a cube as a coloured Latin square (400)
  slices       a cube as one board for each layer (64), and likewise in more dimensions
  perspective  a cube in perspective (128)
  rotating     a cube that turns, as a GIF (64)")]
pub(super) struct Args {
    #[arg(value_name = "PROBLEM|FILE", help = format!("{PROBLEMS}; or a DLX file, whose items with two numbers in their names are cells"))]
    problem: String,
    /// The board file, or the chosen options; - is standard input
    board: PathBuf,
    /// The picture to write: .svg, .png, .pdf or .gif
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    /// What to show [default: the problem's own view; for a cube, square, or rotating in a GIF]
    #[arg(long)]
    view: Option<View>,
    /// The heading [default: the problem, n, and the number of queens]
    #[arg(long, value_name = "TEXT", value_parser = title)]
    title: Option<String>,
    /// The size, or sides such as 6x9 [default: the least that holds the file's queens]
    #[arg(long, allow_negative_numbers = true)]
    n: Option<Extent>,
    #[command(flatten)]
    flags: Flags<{ commands::DRAW }>,
}

fn title(text: &str) -> Result<String> {
    if text.chars().count() > LONGEST_TITLE {
        return Err(Error::usage(format!("it is past the limit of {LONGEST_TITLE} characters")));
    }
    options::label(text)
}

fn draw_cover(args: &Args, options: &Options) -> Result<()> {
    options.suit_file()?;
    if args.view.is_some() || args.n.is_some() {
        return Err(Error::usage("--view and --n go with a problem, not with a file"));
    }
    let instance = Source::file(args.problem.clone().into(), options.read_as, options.cells()).load()?;
    let InstanceKind::Cover(model) = &instance.kind else {
        return Err(Error::usage(format!("{} is a formula, which has no board to draw", args.problem)));
    };
    let solution = Solution::Options(chosen::read(&args.board, model, Role::Solution)?);
    search::verify(&instance, &solution)
        .map_err(|fault| fault.within(format!("this is no solution of {}", args.problem)))
        .in_file(&args.board)?;
    warn_all(&instance.notes);
    let name = Path::new(&args.problem).file_name().unwrap_or_default().to_string_lossy();
    library::draw(&instance, &solution, &args.out, None, Some(args.title.as_deref().unwrap_or(&name)))
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let mut options = args.flags.options()?;
    let rules = match variant::rules(&args.problem) {
        Err(_) if !variant::is_path(&args.problem) && Path::new(&args.problem).is_file() => {
            return draw_cover(&args, &options).map(|()| Exit::SUCCESS);
        }
        rules => &rules?,
    };
    options::require_board_file(&args.problem, &args.board)?;
    let board = board::read_placement(&args.board, rules, options.cells().hints(args.n, options.goal))?;
    options.goal = options.goal.or(board.black.as_ref().map(|_| Goal::Peaceable));
    let instance = options.source(rules, args.n.unwrap_or(board.n.into()), None)?.load()?;
    warn_all(&board.notes);
    warn_all(&instance.notes);
    library::draw(&instance, &board.solution(), &args.out, args.view.map(View::name), args.title.as_deref())?;
    Ok(Exit::SUCCESS)
}
