//! `klarner merge`.

use std::path::PathBuf;

use clap::Parser;
use itertools::Itertools;
use serde_json::json;

use super::console::{Exit, print, warn, warn_all};
use super::hints::one_line;
use super::options::{Flags, commands};
use super::totals::print_totals;
use crate::base::error::Result;
use crate::base::number::counted;
use crate::base::time;
use crate::job::worker::Driver;
use crate::ledger::merge::Merge;
use crate::ledger::totals::{Answer, Unfinished};
use crate::ledger::{Reason, Row, shards};
use crate::question::Part;
use crate::sweep::batch;
use crate::sweep::plan::{self, Options};
use crate::sweep::planned::PlannedJob;

/// Join ledgers, drop duplicate runs, and add up the parts
///
/// A total is given only when every part is there. Otherwise the missing parts or shards are named, and the exit code is 3.
/// Given the sweep's plan or arguments, it does the same for every job that is missing.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  klarner merge shard-*.csv --out all.csv --plan plan.toml\n  \
                        klarner merge shard-*.csv -- queens --n 1..12 --backend dlx,cover")]
pub(super) struct Args {
    /// The ledgers to join
    #[arg(required = true, value_name = "CSV")]
    ledgers: Vec<PathBuf>,
    /// The ledger to write; rows that it already has are kept [default: write nothing]
    #[arg(short, long, value_name = "CSV")]
    out: Option<PathBuf>,
    /// Name every job of this plan that has no row
    #[arg(long, value_name = "PLAN.toml")]
    plan: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Name every job that has no row, of the sweep that had these arguments
    #[arg(last = true, value_name = "SWEEP-ARGUMENT")]
    sweep: Vec<String>,
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct SweepArguments {
    #[arg(long)]
    plan: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags<{ commands::SWEEP }>,
}

/// What an unfinished split has cost and may yet cost, and how to go on.
fn advice(answer: &Answer, &Unfinished { share, cpu_s, .. }: &Unfinished) -> String {
    let left = (share > 0.0).then(|| {
        let (used, left) = (time::format(cpu_s), time::format(cpu_s * (1.0 - share) / share));
        format!("its finished parts took {used} of CPU time, and at that rate {left} is left; ")
    });
    format!(
        "{}: {}to go on, sweep again or name the missing parts with --part, and double --split if they time out",
        answer.question,
        left.unwrap_or_default()
    )
}

/// The sweep's jobs, if it was named, and its options.
fn planned_jobs(Args { plan, sweep, .. }: &Args) -> Result<Option<(Vec<PlannedJob>, Options)>> {
    let words = plan.iter().map(|plan| format!("--plan={plan}")).chain(sweep.iter().cloned()).collect_vec();
    if words.is_empty() {
        return Ok(None);
    }
    let SweepArguments { plan, flags } = SweepArguments::try_parse_from(words).map_err(|error| one_line(&error))?;
    let mut blocks = plan::blocks(plan.as_deref(), &flags.0)?;
    let jobs =
        plan::jobs(&Driver::new()?, &blocks, &mut Vec::new()).map_err(|error| plan::blame(plan.as_deref(), error))?;
    Ok(Some((jobs, blocks.swap_remove(0))))
}

fn state(ending: Option<Reason>) -> &'static str {
    match ending {
        Some(Reason::Error) => "failed",
        Some(Reason::Interrupted) => "interrupted",
        _ => "no row",
    }
}

/// How to get the jobs that are `lacking`, of so many in all.
fn advice_on_jobs(lacking: &[(&PlannedJob, Option<Reason>)], jobs: usize, rows: &[Row]) -> Vec<String> {
    let shards = rows.iter().filter_map(|row| row.shard).map(|shard| shard.of).all_equal_value().ok();
    let shard_of = |job: &PlannedJob| shards.map(|of| Part { index: job.number as u64 % of, of });
    let shards = Part::ranges(lacking.iter().filter_map(|(job, _)| shard_of(job)));
    let place = if shards.is_empty() { String::new() } else { format!(", in shard {}", shards.join(", ")) };
    let (jobs, (are, them)) = (counted(jobs, "job"), if lacking.len() == 1 { ("is", "it") } else { ("are", "them") });
    let missing = (!lacking.is_empty())
        .then(|| format!("{} of {jobs} {are} missing{place}; the same sweep runs {them}", lacking.len()));
    let is_interrupted = lacking.iter().any(|&(_, ending)| ending == Some(Reason::Interrupted));
    let split = is_interrupted
        .then(|| "if a job was interrupted because it outlasts the time allowed, set --split or double it".into());
    missing.into_iter().chain(split).collect()
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (planned, mut merge) = (planned_jobs(&args)?, Merge::read(&args.ledgers, args.out.as_deref())?);
    let lacking =
        planned.as_ref().map(|(jobs, options)| batch::lacking(&merge.rows, jobs, options)).unwrap_or_default();
    let unfinished =
        merge.totals.answers.iter().flat_map(|answer| answer.unfinished.iter().map(move |it| advice(answer, it)));
    let mut gaps = unfinished.collect_vec();
    gaps.extend(match &planned {
        Some((jobs, _)) => advice_on_jobs(&lacking, jobs.len(), &merge.rows),
        None if merge.rows.is_empty() => vec!["there are no rows; were the ledgers lost, or not yet begun?".into()],
        None => shards::absent(&merge.rows, &merge.totals.answers),
    });
    // The plan has shown that nothing is lost, though a shard that had nothing to do has no row.
    let is_whole_plan = planned.as_ref().is_some_and(|(_, options)| options.shard.is_none());
    if is_whole_plan && gaps.is_empty() && !shards::absent(&merge.rows, &merge.totals.answers).is_empty() {
        merge.rows.iter_mut().for_each(|row| row.shard = None);
    }
    if let Some(out) = &args.out {
        merge.write(out)?;
        let (rows, duplicates) = (counted(merge.rows.len(), "row"), counted(merge.duplicates, "duplicate"));
        warn(format_args!("{}: {rows}, {duplicates} dropped", out.display()));
    }
    warn_all(&merge.notes);

    let missing =
        lacking.iter().map(|&(job, ending)| json!({ "job": job.to_string(), "state": state(ending) })).collect_vec();
    let object = json!({ "rows": merge.rows.len(), "duplicates": merge.duplicates, "missing_jobs": missing, "complete": gaps.is_empty() });
    print_totals(&merge.totals, args.json.then_some(object))?;
    if !args.json {
        print(|out| lacking.iter().try_for_each(|&(job, ending)| Ok(writeln!(out, "{}: {job}", state(ending))?)))?;
    }
    gaps.iter().for_each(warn);
    Ok(if gaps.is_empty() { Exit::SUCCESS } else { Exit::INCOMPLETE })
}
