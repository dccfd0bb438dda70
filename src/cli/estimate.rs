//! `klarner estimate`.

use std::io::Write;

use super::console::{Exit, Notes, print};
use super::json::{self, Asked};
use super::options::{InstanceArgs, Wanted, commands};
use super::progress;
use crate::base::error::Result;
use crate::base::number::{counted, positive_size, size_in};
use crate::base::time;
use crate::job::worker::Driver;
use crate::question::{Mode, Note, Request};
use crate::sweep::estimate::{Effort, Estimate, MAX_THIN, Range, Sampler, estimate};

/// The limit on each sample where the user has chosen the samples, and not their time.
const SAMPLE_TIMEOUT_S: f64 = 120.0;
/// However short `--seconds` is, a sample has this long.
const LEAST_SAMPLE_S: f64 = 3.0;

/// Estimate the core-hours of a full count from a random sample of its parts
///
/// A search that finds no solution costs the same. --timeout limits each sample: by default to --seconds, or
/// to 120 s with --samples, --split or --thin. If a sample runs out of time, the figure is a lower bound.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  klarner estimate reflecting 26\n  klarner estimate latin3d 19 --seconds 120 --json\n  \
                  klarner estimate latin3d 19 --thin 1000 --split 4001"
)]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs<{ commands::ESTIMATE }>,
    /// Sample for about this long, and take at least 8 parts
    #[arg(long, value_name = "TIME", default_value_t = 10.0, value_parser = time::parse)]
    seconds: f64,
    /// Sample exactly this many parts
    #[arg(long, value_parser = size_in(2..=u32::MAX.into()))]
    samples: Option<u64>,
    /// Sample from this many parts [default: the most whose parts take long enough to time]
    #[arg(long, value_name = "K", value_parser = positive_size)]
    split: Option<u64>,
    /// For a cube on `layers`: search only one anchor in M of each sampled part
    #[arg(long, value_name = "M", default_value_t = 1, value_parser = size_in(1..=MAX_THIN))]
    thin: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    asked: Asked,
    method: serde_json::Value,
    #[serde(flatten)]
    found: &'a Estimate,
}

/// Three significant digits.
fn rounded(value: f64) -> String {
    match value {
        0.0 => "0".into(),
        1e-3..1e6 => format!("{value:.*}", (2.0 - value.log10().floor()).max(0.0) as usize),
        _ => format!("{value:.2e}"),
    }
}

fn describe(request: &Request, estimate: &Estimate, out: &mut dyn Write) -> Result<()> {
    let Estimate { backend_used, parts, thin, samples, timeouts, core_hours, set_up_s, peak_mib, solutions } = estimate;
    let interval = |range: &Range| format!("(95% interval {} to {})", rounded(range.low), rounded(range.high));
    let (drawn, each) = match thin {
        1 => (format!("{samples} of {} sampled", counted(parts, "part")), "part"),
        _ => (format!("{samples} samples, each one anchor in {thin} from one of {}", counted(parts, "part")), "sample"),
    };
    writeln!(out, "{} on {backend_used}: {drawn}", request.subject())?;
    let (hours, is_exact) = (rounded(core_hours.estimate), *samples as u64 == parts * thin);
    match timeouts {
        0 if is_exact => writeln!(out, "search: exactly {} s", rounded(3600.0 * core_hours.estimate))?,
        0 => writeln!(out, "search: {hours} core-hours {}", interval(core_hours))?,
        _ => {
            let samples = counted(timeouts, "sample");
            writeln!(out, "search: more than {hours} core-hours, since {samples} ran out of time")?
        }
    }
    writeln!(out, "each {each}: {} s of set-up, {} MiB", rounded(*set_up_s), rounded(*peak_mib))?;
    match solutions {
        // Past this, the sum of the parts has been rounded.
        Some(range) if is_exact && range.estimate < 1e15 => writeln!(out, "solutions: exactly {}", range.estimate)?,
        Some(range) => writeln!(out, "solutions: about {} {}", rounded(range.estimate), interval(range))?,
        None => {}
    }
    Ok(())
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let Wanted { source, mut request, .. } = args.instance.wanted(Mode::Count)?;
    let goes_by_time = args.samples.is_none() && args.split.is_none() && args.thin == 1;
    request.limits.timeout_s.get_or_insert(if goes_by_time {
        args.seconds.max(LEAST_SAMPLE_S)
    } else {
        SAMPLE_TIMEOUT_S
    });
    let samples = args.samples.map(|samples| samples as usize);
    let effort = Effort { seconds: args.seconds, samples, parts: args.split, thin: args.thin };
    let (driver, notes) = (Driver::new()?, Notes::default());
    progress::begin("sampling parts");
    let tell = |note: &Note| notes.tell(note);
    let found = Sampler::new(&driver, source, request, &tell)
        .and_then(|sampler| Ok((estimate(&sampler, &effort, progress::watch())?, sampler.request)));
    if let Some(signal) = driver.signal() {
        return Ok(Exit::signalled(signal));
    }
    let (found, request) = found?;
    let (asked, method) = (Asked::of(&request.question), json::method(&request, &found.backend_used));
    if args.json {
        json::print_value(&Json { asked, method, found: &found })
    } else {
        print(|out| describe(&request, &found, out))
    }?;
    Ok(if found.timeouts == 0 { Exit::SUCCESS } else { Exit::INCOMPLETE })
}
