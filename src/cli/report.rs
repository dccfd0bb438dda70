//! `klarner report`.

use std::path::PathBuf;

use super::compare::{ScoringArgs, Source, judge};
use super::console::{Exit, print_line, warn_all};
use super::json;
use crate::base::error::Result;
use crate::report::{self, Forms, KnownFile, Report, Versus};

/// Make tables, b-files, plots and a web page from ledgers
///
/// Each count is marked as matching the known term, differing from it, or new. A difference is a failure.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  klarner report runs.csv --out paper\n  \
                        klarner report shard-*.csv --out tables --no-timings\n  \
                        klarner report runs.csv --out paper --pdf --versus cadical/pairwise,dlx")]
pub(super) struct Args {
    #[command(flatten)]
    source: Source,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// Write the answers alone, with no scores or plots
    #[arg(long, conflicts_with_all = ["png", "no_titles", "versus", "ScoringArgs"])]
    no_timings: bool,
    /// Write each plot as vector PDF too, without its title, and report.tex, a paper with the main tables and plots
    #[arg(long)]
    pdf: bool,
    /// Leave the titles out of the SVG and PNG plots too
    #[arg(long)]
    no_titles: bool,
    /// Write each plot as PNG too
    #[arg(long)]
    png: bool,
    /// Plot these two against each other, as in cadical/pairwise,dlx; may be repeated [default: the best against the next three back ends]
    #[arg(long, value_name = "A,B")]
    versus: Vec<Versus>,
    /// Check the counts of NAME against the terms of an OEIS b-file; may be repeated
    #[arg(long, value_name = "NAME=BFILE")]
    known: Vec<KnownFile>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scoring: ScoringArgs,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let mut ledgers = args.source.read()?;
    args.known.iter().try_for_each(|file| ledgers.compare_with(file))?;
    warn_all(&ledgers.notes);
    let rules = (!args.no_timings).then(|| args.scoring.into());
    let report = Report::new(&ledgers, rules.as_ref(), &args.versus)?;
    warn_all(&report.notes);
    let forms = Forms { png: args.png, pdf: args.pdf, titles: !args.no_titles };
    let files = report::write(&report, &args.out, forms)?;
    let page = args.out.join(report::PAGE).display().to_string();
    match args.json {
        true => json::print_value(&serde_json::json!({ "files": files, "page": page, "faults": ledgers.faults() })),
        false => print_line(format_args!("wrote {files} files; the page is {page}")),
    }?;
    Ok(judge(&ledgers))
}
