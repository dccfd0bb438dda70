//! `klarner lean`.

use std::path::PathBuf;

use super::console::{Exit, print_to};
use crate::base::error::{Error, InFile, Result};
use crate::format::counterexample::Counterexample;
use crate::format::{lean, text};

/// Check a certificate, and write it as data for the Lean proofs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  klarner lean slater data/slater.txt -o proofs/Klarner/Data/Slater.lean\n  \
                        klarner lean counterexample data/counterexample.txt")]
pub(super) struct Args {
    /// What the certificate proves
    theorem: Theorem,
    /// The certificate; - is standard input
    file: PathBuf,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Theorem {
    Slater,
    Counterexample,
}

pub(super) fn run(Args { theorem, file, out }: Args) -> Result<Exit> {
    let certificate = text::read(&file)?;
    let data = match theorem {
        Theorem::Slater => certificate.parse().and_then(|parsed| lean::slater(&parsed)),
        Theorem::Counterexample => certificate.parse().and_then(|parsed| match parsed {
            Counterexample::Bordered(cube) => lean::counterexample(&cube),
            Counterexample::Layered(_) => Err(Error::unsupported(
                "the Lean proof takes only a bordered-cube certificate, as `klarner counterexample find` writes; \
                 check this cube-counterexample with `klarner verify counterexample`",
            )),
        }),
    };
    let data = data.in_file(&file)?;
    print_to(out.as_deref(), |out| Ok(out.write_all(data.as_bytes())?))?;
    Ok(Exit::SUCCESS)
}
