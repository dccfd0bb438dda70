//! `klarner verify encoding`, `verify proof` and `verify induction`.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use super::console::Exit;
use super::options::{self, PROBLEMS};
use super::{json, progress};
use crate::base::error::{Error, InFile, Result};
use crate::base::number::counted;
use crate::format::{dimacs, text, variant};
use crate::model::Cnf;
use crate::problem::Rules;
use crate::verify::induction::Certificate;
use crate::verify::{encoding, induction, lrat};

#[derive(clap::Subcommand)]
pub(super) enum Args {
    /// Check that every clause of a pairwise CNF follows from the problem's definition
    #[command(after_help = "Example:\n  klarner encode latin3d 8 -o cube8.cnf\n  \
                            klarner verify encoding latin3d 8 cube8.cnf")]
    Encoding {
        #[arg(help = PROBLEMS)]
        problem: String,
        /// The size
        #[arg(allow_negative_numbers = true, value_parser = options::size)]
        n: u32,
        /// The DIMACS file; - is standard input
        cnf: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Check that an LRAT proof, in text or binary, refutes a CNF
    #[command(after_help = "Example:\n  klarner encode latin3d 8 -o cube8.cnf\n  \
                            klarner solve latin3d 8 --proof cube8.lrat\n  \
                            klarner verify proof cube8.cnf cube8.lrat")]
    Proof {
        /// The DIMACS file; - is standard input
        cnf: PathBuf,
        /// The proof, which is read as a stream; - is standard input
        lrat: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Check the certificate that settles Slater's problem for every n
    #[command(after_help = "Example:\n  klarner verify induction data/slater.txt")]
    Induction {
        /// The certificate that `slater prove` writes; - is standard input
        file: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

/// What a valid certificate holds.
#[derive(Serialize)]
pub(super) struct Theorem<'a> {
    impossible: &'a [i64],
    bound: i64,
    patches: usize,
    boards: usize,
    open_boards: usize,
}

impl<'a> Theorem<'a> {
    pub(super) fn of(certificate: &'a Certificate) -> Result<Self> {
        induction::check(certificate).map_err(Error::failed)?;
        let Certificate { impossible, bound, patches, boards, open_boards, .. } = certificate;
        Ok(Self {
            impossible,
            bound: *bound,
            patches: patches.len(),
            boards: boards.len(),
            open_boards: open_boards.len(),
        })
    }

    pub(super) fn text(&self) -> String {
        let Self { impossible, bound, patches, boards, open_boards } = self;
        format!(
            "valid: Slater's problem has a solution for every n except {}\n\
             # step: the block and {patches} patches, for all m >= {bound}\n\
             # base: {open_boards} open boards, {boards} smaller boards, and {} sizes excluded by brute force",
            impossible.iter().sorted().join(", "),
            impossible.len()
        )
    }
}

fn read_cnf(path: &Path) -> Result<Cnf> {
    // The reader's doubts and notes are about counting, and a check counts nothing.
    dimacs::read(&text::read(path)?, text::Trust::Stated).map(|(cnf, _)| cnf).in_file(path)
}

fn verify_encoding(problem: &Rules, n: u32, path: &Path, json: bool) -> Result<()> {
    problem.check_size(n)?;
    let reasons = encoding::check(problem, n, &read_cnf(path)?).in_file(path)?;
    let encoding::Reasons { attacks, lines, implied_lines } = reasons;
    let text = format!(
        "valid: every clause follows from the definition of {problem} {n}\n\
         # {}, {} that must hold a queen, {}",
        counted(attacks, "attacking pair"),
        counted(lines, "line"),
        counted(implied_lines, "implied line")
    );
    json::print_valid(json, &reasons, text)
}

fn verify_proof(cnf_path: &Path, proof_path: &Path, json: bool) -> Result<()> {
    if [cnf_path, proof_path] == [Path::new("-"); 2] {
        return Err(Error::usage("only one of the CNF and the proof can come from standard input"));
    }
    progress::begin("checking the proof");
    let proof = text::open(proof_path)?;
    let summary = lrat::check(read_cnf(cnf_path)?.clauses.iter(), proof)
        .map_err(|rejection| if rejection.is_unreadable() { Error::input(rejection) } else { Error::failed(rejection) })
        .in_file(proof_path)?;
    let lrat::Summary { input_clauses, lemmas, rat_lemmas, deletions, peak_clauses } = summary;
    let text = format!(
        "valid: the formula is unsatisfiable\n# {}, {} ({rat_lemmas} RAT), {}, at most {} live",
        counted(input_clauses, "clause"),
        counted(lemmas, "lemma"),
        counted(deletions, "deletion"),
        counted(peak_clauses, "clause")
    );
    json::print_valid(json, &summary, text)
}

fn verify_induction(path: &Path, json: bool) -> Result<()> {
    let certificate: Certificate = text::read(path)?.parse().in_file(path)?;
    let theorem = Theorem::of(&certificate).in_file(path)?;
    json::print_valid(json, &theorem, theorem.text())
}

pub(super) fn run(args: Args) -> Result<Exit> {
    match args {
        Args::Encoding { problem, n, cnf, json } => verify_encoding(&variant::rules(&problem)?, n, &cnf, json),
        Args::Proof { cnf, lrat, json } => verify_proof(&cnf, &lrat, json),
        Args::Induction { file, json } => verify_induction(&file, json),
    }?;
    Ok(Exit::SUCCESS)
}
