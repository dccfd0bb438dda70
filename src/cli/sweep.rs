//! `klarner sweep`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::console::{Exit, print, warn, warn_all};
use super::follower::Follower;
use super::json;
use super::options::{Flags, commands, literal};
use super::totals::print_totals;
use crate::base::error::{Error, Result};
use crate::base::number::counted;
use crate::job::worker::Driver;
use crate::ledger::Reason;
use crate::sweep::batch::Batch;
use crate::sweep::plan::{self, Options};
use crate::sweep::planned::PlannedJob;

/// Run many jobs under limits, and record each in a CSV ledger
///
/// The same command resumes: it skips the runs that the ledger has finished.
#[derive(clap::Args)]
#[command(after_help = literal("Examples:\n  \
    klarner sweep queens,reflecting --n 1..12 --backend varisat,dlx --timeout 60 --out runs.csv\n  \
    klarner sweep latin3d --n 17 --mode count --split 64 --jobs 4 --out cube17.csv\n  \
    klarner sweep --files 'mine-{n}.dlx' --name mine --n 4..20 --backend cover --out mine.csv\n  \
    klarner sweep --plan plan.toml --dry-run"))]
pub(super) struct Args {
    /// Take the options from a TOML plan; those on the command line win
    #[arg(long, value_name = "PLAN.toml")]
    plan: Option<PathBuf>,
    /// List the jobs, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Print one JSON object at the end; with --dry-run, a list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Flags<{ commands::SWEEP }>,
}

fn dry_run(jobs: &[PlannedJob], options: &Options, as_json: bool) -> Result<Exit> {
    let batch = Batch::peek(options)?;
    let needed = jobs.iter().map(|job| batch.needs(job)).collect_vec();
    let mut listed = jobs.iter().zip(&needed);
    match as_json {
        true => json::print_list(listed.map(|(job, needed)| json!({ "job": job.to_string(), "settled": !needed }))),
        false => print(|out| {
            listed.try_for_each(|(job, &needed)| {
                Ok(writeln!(out, "{job}{}", if needed { "" } else { "  (settled by the ledger)" })?)
            })
        }),
    }?;
    let left = needed.iter().filter(|&&needed| needed).count();
    let threads = jobs.iter().map(|job| job.group.request.limits.thread_count()).max().unwrap_or(1);
    let cpus =
        Some(threads * options.jobs.unwrap_or(1)).filter(|&cpus| cpus > 1).map(|cpus| format!(", on {cpus} CPUs"));
    warn(format_args!("{}, {left} to run{}", counted(jobs.len(), "job"), cpus.unwrap_or_default()));
    Ok(Exit::SUCCESS)
}

/// Prints what the ledger now says about the swept questions, and counts the new rows by their reason.
fn summarise(jobs: &[PlannedJob], batch: &Batch, as_json: bool) -> Result<()> {
    let reasons = batch.new_rows().iter().map(|row| row.reason).sorted().dedup_with_count();
    let reasons: BTreeMap<Reason, usize> = reasons.map(|(count, reason)| (reason, count)).collect();
    let words = reasons.iter().map(|(reason, count)| format!(", {count} {reason}")).join("");
    warn(format_args!("{}, {}{words}", counted(jobs.len(), "job"), counted(batch.new_rows().len(), "new row")));
    let object = json!({ "jobs": jobs.len(), "new_rows": batch.new_rows().len(), "reasons": reasons });
    print_totals(&batch.totals(jobs)?, as_json.then_some(object))
}

fn sweep(driver: &Driver, jobs: &[PlannedJob], options: &Options, as_json: bool) -> Result<Exit> {
    let mut batch = Batch::open(options)?;
    let follower = Follower::of(&batch);
    follower.notes.tell_all(&batch.notes);
    follower.begin(jobs);
    let saved = batch.run(driver, jobs, &|job, event| follower.hear(job, event));
    // What has been found is printed even if it could not be saved.
    if saved.is_ok() || !as_json {
        summarise(jobs, &batch, as_json)?;
    }
    saved?;
    if let Some(signal) = driver.signal() {
        warn("interrupted; the same command resumes after the last finished run or part");
        return Ok(Exit::signalled(signal));
    }
    let failed = batch.new_rows().iter().any(|row| matches!(row.reason, Reason::Error | Reason::Interrupted));
    Ok(if failed { Exit::FAILURE } else { Exit::SUCCESS })
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let blocks = plan::blocks(args.plan.as_deref(), &args.flags.0)?;
    let (driver, mut notes) = (Driver::new()?, Vec::new());
    if blocks[0].out.is_none() && !args.dry_run {
        return Err(Error::usage("a sweep needs a ledger: pass --out CSV"));
    }
    let jobs = plan::jobs(&driver, &blocks, &mut notes);
    if let Some(signal) = driver.signal() {
        return Ok(Exit::signalled(signal));
    }
    let jobs = jobs.map_err(|error| plan::blame(args.plan.as_deref(), error))?;
    warn_all(&notes.into_iter().unique().collect_vec());
    if args.dry_run { dry_run(&jobs, &blocks[0], args.json) } else { sweep(&driver, &jobs, &blocks[0], args.json) }
}
