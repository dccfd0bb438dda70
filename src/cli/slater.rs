//! `klarner slater`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::console::{Exit, Notes, print, print_to};
use super::outputs::set_aside_stale;
use super::verify_proofs::Theorem;
use super::{json, options};
use crate::base::error::{Error, Result};
use crate::base::number::counted;
use crate::format::solution::write_cells;
use crate::format::table::{self, Align};
use crate::problem::Cell;
use crate::study::slater::{Audit, Claim, Sampled, audit, find_certificate};

/// The most edges of a matching that the text report lists.
const LISTED_EDGES: usize = 200;

/// Prove Slater's conjecture for every n, or run Dai and Kelly's argument at one size
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:\n  klarner slater prove -o certificate.txt\n  klarner slater lemmas 100")]
pub(super) enum Args {
    /// Find the patches and base boards of the induction, check them, and write the certificate
    #[command(after_help = "Example:\n  klarner slater prove -o certificate.txt")]
    Prove {
        /// Write to this file instead of standard output
        #[arg(short, long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// Seeds the search for the base boards
        #[arg(long, default_value_t = 0)]
        seed: u64,
        /// Print what the certificate shows as one JSON object
        #[arg(long, requires = "out")]
        json: bool,
    },
    /// Check Dai and Kelly's weights, sample their set S, and find a board inside it
    ///
    /// S is drawn only for n up to 20000.
    #[command(after_help = "Examples:\n  klarner slater lemmas 30\n  klarner slater lemmas 5000 --seed 2 -o board.txt")]
    Lemmas {
        /// The size
        #[arg(allow_negative_numbers = true, value_parser = options::size)]
        n: u32,
        /// Also write the board inside S to this file
        #[arg(short, long, value_name = "BOARD")]
        out: Option<PathBuf>,
        /// Seeds the sample and the search
        #[arg(long, default_value_t = 0)]
        seed: u64,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

fn prove(out: Option<&Path>, seed: u64, json: bool) -> Result<()> {
    let certificate = find_certificate(seed);
    let theorem = Theorem::of(&certificate).map_err(|gap| gap.within("the search left a gap; try another --seed"))?;
    print_to(out, |out| Ok(write!(out, "{certificate}")?))?;
    if out.is_some_and(|path| path != Path::new("-")) {
        json::print_valid(json, &theorem, theorem.text())
    } else {
        Ok(())
    }
}

fn write_table(rows: &[[&str; 4]], out: &mut dyn Write) -> io::Result<()> {
    let mut columns = [Align::Left(0); 4];
    table::fit(&mut columns, rows);
    rows.iter().try_for_each(|row| writeln!(out, "  {}", table::line(&columns, row, "  ")))
}

fn write_claims(claims: &[Claim], miss: &str, out: &mut dyn Write) -> io::Result<()> {
    let rows = claims
        .iter()
        .map(|claim| [claim.subject, &claim.found, &claim.bound, if claim.holds { "holds" } else { miss }]);
    write_table(&std::iter::once(["", "found", "bound", ""]).chain(rows).collect_vec(), out)
}

fn write_sample(sample: &Sampled, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "\nLemma 3.1: a sample S of {} (draw {}). Its bounds are claimed only for large n",
        counted(sample.cells, "cell"),
        sample.draws
    )?;
    write_claims(&sample.loads, "not met", out)?;
    let Some(matching) = &sample.matching else {
        return writeln!(out, "\nLocal search found no board inside any of the {} samples", sample.draws);
    };
    let edges = counted(matching.len(), "edge");
    writeln!(out, "\nA verified board inside S, as a rainbow matching: {edges}, no colour twice")?;
    let digits = matching.len().to_string().len();
    for edge in matching.iter().take(LISTED_EDGES) {
        let [sum, difference] = &edge.colours;
        writeln!(out, "  R{:<digits$} -- C{:<digits$}  {sum:<2$} {difference}", edge.row, edge.column, digits + 2)?;
    }
    if matching.len() > LISTED_EDGES {
        writeln!(out, "  ... and {} more, which --json and -o give", matching.len() - LISTED_EDGES)?;
    }
    Ok(())
}

fn write_audit(audit: &Audit, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "Lemma 3.2 at n = {}: the weights, in exact arithmetic", audit.n)?;
    write_claims(&audit.weights, "FAILS", out)?;

    writeln!(out, "\nThe Chernoff steps of Lemma 3.1")?;
    let starts = audit.chernoff.iter().map(|step| format!("holds from n = {}", step.holds_from)).collect_vec();
    let rows = audit.chernoff.iter().zip(&starts).map(|(step, start)| {
        [
            step.step,
            step.inequality,
            start,
            if i64::from(audit.n) >= step.holds_from { "reached" } else { "not reached" },
        ]
    });
    write_table(&rows.collect_vec(), out)?;

    match &audit.sample {
        Some(sample) => write_sample(sample, out),
        None => writeln!(out, "\nS has up to n^2 cells, so it is drawn only for n up to {}", audit.largest_sample),
    }
}

fn lemmas(n: u32, board_path: Option<&Path>, seed: u64, json: bool) -> Result<()> {
    let audit = audit(n, seed)?;
    if json { json::print_value(&audit) } else { print(|out| Ok(write_audit(&audit, out)?)) }?;
    match (board_path, audit.sample.and_then(|sample| sample.matching)) {
        (Some(_), Some(matching)) => {
            let cells = matching.iter().map(|edge| Cell::flat(edge.row, edge.column)).collect_vec();
            print_to(board_path, |out| Ok(write_cells(&cells, out)?))?;
        }
        (Some(_), None) => set_aside_stale(board_path, &Notes::default())?,
        (None, _) => {}
    }
    match audit.weights.iter().find(|claim| !claim.holds) {
        Some(claim) => Err(Error::failed(format!("Lemma 3.2 fails at n = {n}: {}", claim.subject))),
        None => Ok(()),
    }
}

pub(super) fn run(args: Args) -> Result<Exit> {
    match args {
        Args::Prove { out, seed, json } => prove(out.as_deref(), seed, json),
        Args::Lemmas { n, out, seed, json } => lemmas(n, out.as_deref(), seed, json),
    }?;
    Ok(Exit::SUCCESS)
}
