//! `klarner verify`.

use std::path::PathBuf;

use super::console::{Exit, warn_all};
use super::json::{self, Asked};
use super::options::{self, Flags, PROBLEMS, commands};
use super::{counterexample, verify_proofs};
use crate::base::error::{Error, InFile, Result};
use crate::format::board::{self, Hints, Role};
use crate::format::variant;
use crate::ledger::optima::describe_value;
use crate::problem::{Cell, Extent, Goal, Shape};
use crate::question::Mode;
use crate::search;
use crate::verify::board::check_placement;

/// Check a board, an encoding, a proof or a certificate
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  klarner verify board queens board.txt")]
pub(super) enum Args {
    Board(BoardArgs),
    #[command(flatten)]
    Proofs(verify_proofs::Args),
    Counterexample(counterexample::VerifyArgs),
}

/// Check a solution against the definition of its problem
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  klarner verify board latin3d square.csv\n  echo 2 4 1 3 | klarner verify board queens -"
)]
pub(super) struct BoardArgs {
    #[arg(help = PROBLEMS)]
    problem: String,
    /// The board file; - is standard input
    file: PathBuf,
    /// The size, or sides such as 6x9 [default: the least that holds the file's queens]
    #[arg(long, allow_negative_numbers = true)]
    n: Option<Extent>,
    /// Accept any number of queens that meet the goal, and print how many there are
    #[arg(long, conflicts_with = "queens")]
    partial: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Flags<{ commands::VERIFY }>,
}

#[derive(serde::Serialize)]
struct Figures {
    #[serde(flatten)]
    asked: Asked,
    placed: usize,
}

fn verify_board(args: BoardArgs) -> Result<Exit> {
    let (rules, options) = (variant::rules(&args.problem)?, args.flags.options()?);
    let request = options.request(Mode::Solve)?;
    options::require_board_file(&args.problem, &args.file)?;
    let role = if args.partial { Role::Given } else { Role::Solution };
    let board =
        board::read_placement(&args.file, &rules, Hints { role, ..options.cells().hints(args.n, options.goal) })?;
    let instance = options.source(&rules, args.n.unwrap_or(board.n.into()), options.queens.first())?.load()?;
    let puzzle = instance.puzzle().expect("rules give a puzzle");
    if puzzle.wants_best() {
        return Err(Error::usage(
            "only a search can tell the best number; pass --queens with a number, or leave it out",
        ));
    }
    let is_placement = |armies: &[&[Cell]]| check_placement(puzzle, armies).is_ok();
    board.require_one_verdict(is_placement).in_file(&args.file)?;
    warn_all(&board.notes);
    warn_all(&instance.notes);
    let (solution, placed) = (board.solution(), board.cells.len());
    let figures = Figures { asked: Asked::of(&request.about(&instance).question), placed };
    // Only independent pieces have a usual number.
    let has_number = puzzle.queens.is_some() || rules.variant().is_some_and(|variant| variant.terms().pieces.is_some());
    if args.partial || puzzle.goal != Goal::Independent && !has_number {
        let fault = |fault| Error::failed(format!("not a placement for {instance}: {fault}"));
        check_placement(puzzle, &solution.armies()).map_err(fault).in_file(&args.file)?;
        let (placed, peace) = (
            describe_value(Some(puzzle), placed as u64),
            if puzzle.goal == Goal::Independent { ", with no attack" } else { "" },
        );
        return json::print_valid(args.json, &figures, format_args!("valid: {placed} on {instance}{peace}"))
            .map(|()| Exit::SUCCESS);
    }
    let explain = |fault: Error| {
        // A placement fails only by its number.
        let hint = match is_placement(&solution.armies()) {
            true if rules.shape() == Shape::Pairing => "; pass --partial to accept any number".into(),
            true => format!("; pass --queens {placed} for that number, or --partial for any"),
            false => String::new(),
        };
        Error::failed(format!("not a solution of {instance}: {fault}{hint}"))
    };
    search::verify(&instance, &solution).map_err(explain).in_file(&args.file)?;
    json::print_valid(args.json, &figures, format_args!("valid: a solution of {instance}"))?;
    Ok(Exit::SUCCESS)
}

pub(super) fn run(args: Args) -> Result<Exit> {
    match args {
        Args::Board(args) => verify_board(args),
        Args::Proofs(args) => verify_proofs::run(args),
        Args::Counterexample(args) => counterexample::verify(args),
    }
}
