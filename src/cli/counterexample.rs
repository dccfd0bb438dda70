//! `klarner counterexample` and `klarner verify counterexample`.

use std::io::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::console::{Exit, print_line, print_to, warn_all};
use super::{json, progress};
use crate::backend::borders::{FIBRES, Search, Shape, Stage, TRIES};
use crate::base::error::{Error, InFile, Result};
use crate::base::watch;
use crate::format::counterexample::Counterexample;
use crate::format::solution::write_cells;
use crate::format::text;
use crate::problem::{Cell, has_klarner_cube};
use crate::question::Note;
use crate::study::conjecture::gcd_with_210;
use crate::study::counterexample::{BUILT_IN, checked, find};
use crate::verify::counterexample::bordered::{self, LARGEST_ORDER};
use crate::verify::counterexample::layered::{self, SharedLines, Walked};

/// Find or read a cube that refutes the gcd(n, 210) conjecture
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:\n  klarner counterexample find --order 2228 -o cube.txt\n  \
                        klarner counterexample expand cube.txt -o board.txt")]
pub(super) enum Args {
    Find(FindArgs),
    /// Check a certificate, and write its n² queens as a board file, counted from 1
    #[command(after_help = "Examples:\n  klarner counterexample expand -o board.txt\n  \
                            klarner counterexample expand cube.txt --layout square")]
    Expand {
        /// The certificate; - is standard input [default: the built-in one]
        file: Option<PathBuf>,
        /// How to set out the queens
        #[arg(long, default_value = "cells")]
        layout: Layout,
        /// Write to this file instead of standard output
        #[arg(short, long, value_name = "BOARD")]
        out: Option<PathBuf>,
    },
    /// Print the heights of the queens (x, Y), for each x in turn, all counted from 0
    ///
    /// For a certificate of release 0.1, print f(Y): the heights are (2x + f(Y)) mod n.
    #[command(after_help = "Example:\n  klarner counterexample layer data/counterexample.txt 1000")]
    Layer {
        /// The certificate; - is standard input
        file: PathBuf,
        /// The layer, from 0 to n − 1
        #[arg(allow_negative_numbers = true)]
        y: u64,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Layout {
    /// One queen on each line: row, column and layer
    Cells,
    /// A table of n rows, with the layer of the queen in each column
    Square,
}

/// Build a cube of n² queens for an order n = p·m + r, check it, and write its certificate
///
/// It takes seconds. The same options give the same bytes, whatever the threads.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  klarner counterexample find --order 2228 -o cube.txt --seed 1")]
pub(super) struct FindArgs {
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The order n. One that is out of reach is refused, and the nearest in reach are named
    #[arg(long, value_name = "N", default_value_t = 2228)]
    order: usize,
    /// Seeds the search
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Use this p, even if the order is then out of reach [default: the best for the order]
    #[arg(long, value_name = "P")]
    fibre: Option<usize>,
    /// Multiply the work of each try by this [default: 1, or 2 near the limit of the reach]
    #[arg(long, value_name = "E", value_parser = clap::value_parser!(u16).range(1..=1000))]
    effort: Option<u16>,
    /// Give up after this many tries
    #[arg(long, value_name = "K", default_value_t = TRIES, value_parser = crate::base::number::positive_size)]
    tries: u64,
    /// How many threads compare the planes [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print what the certificate shows as one JSON object
    #[arg(long, requires = "out")]
    json: bool,
}

/// Check the certificate of a cube that refutes the gcd(n, 210) conjecture
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  klarner verify counterexample\n  klarner verify counterexample cube.txt.xz")]
pub(super) struct VerifyArgs {
    /// The certificate; - is standard input [default: the built-in one]
    file: Option<PathBuf>,
    /// For a certificate of release 0.1: also visit every layer, and try the moves between any two that share a line
    #[arg(long)]
    walk: bool,
    /// How many threads the walk uses [default: one for each core]
    #[arg(long, value_name = "T", requires = "walk", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// What a valid certificate shows.
#[derive(Serialize)]
struct Refutation {
    n: u32,
    gcd: u32,
    fibre: u32,
    base: u32,
    blocks: usize,
    listed_queens: usize,
}

impl Refutation {
    fn of(certificate: &bordered::Certificate) -> Self {
        let &bordered::Certificate { order: n, fibre, base, .. } = certificate;
        Self {
            n,
            gcd: gcd_with_210(n.into()),
            fibre,
            base,
            blocks: certificate.blocks.len(),
            listed_queens: certificate.queens.len(),
        }
    }

    fn print(&self, as_json: bool) -> Result<()> {
        let &Self { n, gcd, .. } = self;
        let text = format!(
            "valid: n^2 queens fit in the cube of order {n}, though gcd(n, 210) = {gcd}, so the conjecture is false\n\
             # all {} queens were written out, and no two share a line in any of the 13 directions",
            n * n
        );
        json::print_valid(as_json, self, text)
    }
}

/// The same, for a certificate of release 0.1.
#[derive(Serialize)]
struct LayeredRefutation {
    n: u64,
    prime: u64,
    classes: u64,
    pieces: usize,
    exceptions: usize,
    harmless_pairs: SharedLines,
    walk: Option<Walked>,
}

impl LayeredRefutation {
    fn of(certificate: &layered::Certificate, walk: bool, threads: Option<u16>) -> Result<Self> {
        let cube = layered::Cube::new(certificate).map_err(Error::failed)?;
        Ok(Self {
            n: cube.n,
            prime: certificate.prime,
            classes: certificate.classes,
            pieces: certificate.pieces.len(),
            exceptions: certificate.layers.len(),
            harmless_pairs: layered::check(&cube).map_err(Error::failed)?,
            walk: walk.then(|| walk_with_bar(&cube, threads)).transpose()?,
        })
    }

    fn text(&self) -> String {
        let Self { n, prime, pieces, exceptions, harmless_pairs: SharedLines { plus_three, minus_three }, .. } = self;
        let walked = self.walk.map(|Walked { pairs, moves }| {
            format!(
                "\n# by a walk of all {n} layers: {pairs} pairs share a line, and none of {moves} moves along them attacks"
            )
        });
        format!(
            "valid: n^2 queens fit in the cube of order {n} = 7 x {prime}, so the gcd(n, 210) conjecture is false\n\
             # by classes: {pieces} pieces and {exceptions} exceptions; {plus_three} pairs of layers share L_3 and \
             {minus_three} share L_-3, all harmless{}",
            walked.unwrap_or_default()
        )
    }
}

/// Runs `work` with so many threads, or one for each core, which all report to the gauge.
fn with_threads<T: Send>(threads: Option<u16>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from));
    let pool = builder.start_handler(|_| progress::watch().attach()).build();
    pool.map_err(|error| Error::failed(format!("cannot start threads: {error}")))?.install(work)
}

fn walk_with_bar(cube: &layered::Cube, threads: Option<u16>) -> Result<Walked> {
    progress::begin("walking every layer");
    with_threads(threads, || layered::walk(cube, &watch::advance).map_err(Error::failed))
}

/// Gives `take` the certificate in the file, or the built-in one. Its errors name the file.
fn with_certificate<T>(file: Option<&Path>, take: impl FnOnce(Counterexample) -> Result<T>) -> Result<T> {
    match file {
        Some(path) => text::read(path)?.parse().and_then(take).in_file(path),
        None => take(BUILT_IN.parse()?),
    }
}

pub(super) fn verify(VerifyArgs { file, walk, threads, json }: VerifyArgs) -> Result<Exit> {
    with_certificate(file.as_deref(), |certificate| match certificate {
        Counterexample::Bordered(certificate) => {
            if walk {
                warn_all(&[Note::IdleOption { flag: "walk".into(), lacking: "a certificate of release 0.1".into() }]);
            }
            checked(&certificate)?;
            Refutation::of(&certificate).print(json)
        }
        Counterexample::Layered(certificate) => {
            let refutation = LayeredRefutation::of(&certificate, walk, threads)?;
            json::print_valid(json, &refutation, refutation.text())
        }
    })?;
    Ok(Exit::SUCCESS)
}

impl FindArgs {
    fn shape(&self) -> Result<Shape> {
        let (n, largest) = (self.order, LARGEST_ORDER as usize);
        if !(1..=largest).contains(&n) {
            return Err(Error::usage(format!("the order must lie in 1..{largest}")));
        }
        if has_klarner_cube(n as u32) {
            let advice = format!("`klarner solve latin3d {n}` gives Klarner's");
            return Err(Error::usage(format!(
                "gcd({n}, 210) = 1, so no cube of that order is a counterexample; {advice}"
            )));
        }
        let fibres = FIBRES.map(|(fibre, _)| fibre);
        let unknown =
            |why: String| Error::usage(format!("the finder leaves order {n} unknown, as it is out of reach: {why}"));
        match self.fibre {
            Some(p) if !fibres.contains(&p) => {
                Err(Error::usage(format!("--fibre must be one of {}", fibres.iter().join(", "))))
            }
            Some(p) => Shape::with_fibre(n, p)
                .ok_or_else(|| unknown(format!("it is no {p}m + r with gcd(m, 210) = 1 and a small r"))),
            None => Shape::of(n).ok_or_else(|| {
                let is_in_reach = |&order: &usize| !has_klarner_cube(order as u32) && Shape::of(order).is_some();
                let nearest = (1..n).rfind(is_in_reach).into_iter().chain((n..=largest).find(is_in_reach));
                unknown(format!("try {}", nearest.format(" or ")))
            }),
        }
    }

    /// The options that make the same certificate again.
    fn recipe(&self) -> String {
        let fibre = self.fibre.map(|fibre| format!(" --fibre {fibre}")).unwrap_or_default();
        let effort = self.effort.map(|effort| format!(" --effort {effort}")).unwrap_or_default();
        let tries = if self.tries > TRIES { format!(" --tries {}", self.tries) } else { String::new() };
        format!("--order {} --seed {}{fibre}{effort}{tries}", self.order, self.seed)
    }

    fn run(&self) -> Result<()> {
        let usual = Search::new(self.shape()?, self.seed);
        let search = Search { effort: self.effort.map_or(usual.effort, usize::from), tries: self.tries, ..usual };
        let report = |number: u64, stage: Stage| match stage {
            Stage::Plane => progress::begin(format!("try {number}: {stage}")),
            _ => progress::describe(format!("try {number}: {stage}")),
        };
        let certificate = with_threads(self.threads, || find(&search, &report))?;
        print_to(self.out.as_deref(), |out| {
            writeln!(
                out,
                "# n^2 queens in the cube of order {}. Check with: klarner verify counterexample FILE",
                self.order
            )?;
            writeln!(out, "# Made by: klarner counterexample find {}", self.recipe())?;
            Ok(write!(out, "{certificate}")?)
        })?;
        match &self.out {
            Some(path) if path != "-" => Refutation::of(&certificate).print(self.json),
            _ => Ok(()),
        }
    }
}

fn write_board(cube: &bordered::Cube, layout: Layout, out: &mut dyn Write) -> Result<()> {
    for x in 0..cube.n {
        let mut layers = (0..cube.n).map(|y| cube.height(x, y) + 1);
        match layout {
            Layout::Cells => {
                write_cells(&(1..).zip(layers).map(|(y, z)| Cell::solid(x as u32 + 1, y, z as u32)).collect_vec(), out)
            }
            Layout::Square => writeln!(out, "{}", layers.join(" ")),
        }?;
    }
    Ok(())
}

fn expand(file: Option<&Path>, layout: Layout, out: Option<&Path>) -> Result<()> {
    let cube = with_certificate(file, |certificate| match certificate {
        Counterexample::Bordered(certificate) => checked(&certificate),
        Counterexample::Layered(_) => {
            Err(Error::too_large("a cube of this format is too large to write out; `counterexample layer` reads it"))
        }
    })?;
    print_to(out, |out| write_board(&cube, layout, out))
}

fn print_layer(path: &Path, y: u64, json: bool) -> Result<()> {
    let check_range = |n: u64| match y < n {
        true => Ok(()),
        false => Err(Error::usage(format!("there is no layer {y}: they run from 0 to {}", n - 1))),
    };
    let (object, line) = with_certificate(Some(path), |certificate| match certificate {
        Counterexample::Bordered(certificate) => {
            let cube = bordered::Cube::new(&certificate).map_err(Error::failed)?;
            check_range(cube.n as u64)?;
            let heights = (0..cube.n).map(|x| cube.height(x, y as usize)).collect_vec();
            Ok((json!({ "n": cube.n, "y": y, "heights": heights }), heights.iter().join(" ")))
        }
        Counterexample::Layered(certificate) => {
            let cube = layered::Cube::new(&certificate).map_err(Error::failed)?;
            check_range(cube.n)?;
            Ok((json!({ "n": cube.n, "y": y, "f": cube.f(y) }), cube.f(y).to_string()))
        }
    })?;
    if json { json::print_value(&object) } else { print_line(line) }
}

pub(super) fn run(args: Args) -> Result<Exit> {
    match args {
        Args::Find(args) => args.run(),
        Args::Expand { file, layout, out } => expand(file.as_deref(), layout, out.as_deref()),
        Args::Layer { file, y, json } => print_layer(&file, y, json),
    }?;
    Ok(Exit::SUCCESS)
}
