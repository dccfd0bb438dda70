//! Estimates the cost of a whole search from a random sample of its parts.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Instant;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::driver::{Driver, Run};
use super::input::Input;
use super::protocol::{Ending, Errand, News, Reply};
use crate::base::error::{Error, Result};
use crate::base::memory::MIB;
use crate::base::watch::Watch;
use crate::question::{InstanceId, Limits, Part, Request, Share, Switch};

/// A part that searches for less than this says more about starting a worker than about the search.
const SHORTEST_PART_S: f64 = 0.1;
const FEWEST_SAMPLES: usize = 8;
/// With the most parts, the pieces can still be numbered in 64 bits.
pub(crate) const MAX_THIN: u64 = 10_000_000;

/// How much to sample.
pub(crate) struct Effort {
    /// No new sample starts after this long, once there are enough.
    pub seconds: f64,
    pub samples: Option<usize>,
    /// K; by default the finest split whose parts take long enough to time.
    pub parts: Option<u64>,
    /// A sample searches one in this many of its part's anchors.
    pub thin: u64,
}

/// A total with its 95% interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Range {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Serialize)]
pub(crate) struct Estimate {
    pub backend_used: String,
    pub parts: u64,
    pub thin: u64,
    pub samples: usize,
    /// How many samples ran out of time. If any did, the hours are a lower bound and there is no count.
    pub timeouts: usize,
    pub core_hours: Range,
    /// What each sample costs on top of its search. Unless it is thinned, so does each part.
    pub set_up_s: f64,
    pub peak_mib: f64,
    pub solutions: Option<Range>,
}

struct Sample {
    backend_used: String,
    search_s: f64,
    set_up_s: f64,
    peak_bytes: u64,
    /// `None` after a timeout.
    count: Option<f64>,
}

/// The sum over `population` parts, from `values` drawn without replacement. The interval is Student's.
fn total(values: &[f64], population: u64) -> Range {
    let (size, population, seen) = (values.len() as f64, population as f64, values.iter().sum::<f64>());
    let (mean, freedom) = (seen / size, (size - 1.0).max(1.0));
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / freedom;
    // The 97.5% point of Student's t, by its series in 1/freedom.
    let quantile = 1.96 + 2.372 / freedom + 2.823 / freedom.powi(2) + 5.55 / freedom.powi(3);
    let margin = quantile * population * (variance / size * (1.0 - size / population)).sqrt();
    let estimate = mean * population;
    Range { estimate, low: (estimate - margin).max(seen), high: estimate + margin }
}

/// The pieces that samples are drawn from: each of `parts` parts, dealt into `thin` shares.
#[derive(Clone, Copy)]
struct Pieces {
    parts: u64,
    thin: u64,
}

impl Pieces {
    fn count(self) -> u64 {
        self.parts * self.thin
    }

    fn share(self, number: u64) -> Share {
        let part = Some(Part { index: number % self.parts, of: self.parts });
        let thinning = (self.thin > 1).then_some(Part { index: number / self.parts, of: self.thin });
        Share { part, thinning, ..Share::default() }
    }
}

/// Runs pieces of one count, each in a worker with one thread.
pub(crate) struct Sampler<'a> {
    driver: &'a Driver,
    input: Input,
    pub request: Request,
    tell: &'a dyn Fn(&str),
}

impl<'a> Sampler<'a> {
    /// `request` is for a count of the whole of `input`.
    pub(crate) fn new(driver: &'a Driver, input: Input, mut request: Request, tell: &'a dyn Fn(&str)) -> Result<Self> {
        if request.limits.threads.is_some_and(|threads| threads > 1) {
            tell("--threads has no effect: each sample runs on one thread");
        }
        let opened = driver.open(input, request.limits)?;
        opened.notes.iter().for_each(|note| tell(note));
        if let Input::Puzzle(puzzle) = &opened.input {
            request.question.instance = InstanceId::Puzzle(puzzle.clone());
        }
        (request.outline, request.limits) = (opened.outline, Limits { threads: Some(1), ..request.limits });
        Ok(Self { driver, input: opened.input, request, tell })
    }

    fn run(&self, share: Share, errand: Errand) -> Result<Run> {
        self.driver.run(self.input.clone(), Request { share, ..self.request.clone() }, errand, &mut |news| {
            // The seed draws the samples, whatever the back end makes of it.
            if let News::Note(note) = news
                && !matches!(Switch::in_note(note), Some((Switch::Seed, _)))
            {
                (self.tell)(note);
            }
            ControlFlow::Continue(())
        })
    }

    /// How many subproblems there are. If even that takes too long, the whole search is the one sample.
    fn subproblems(&self, thin: u64) -> Result<u64> {
        match self.run(Pieces { parts: 1, thin }.share(0), Errand::CountSubproblems)?.ending {
            Ending::Done(Reply::Subproblems(count)) => Ok(count.clamp(1, Part::MAX_PARTS)),
            Ending::Failed(error) => Err(error),
            _ => Ok(1),
        }
    }
}

fn sample(sampler: &Sampler, share: Share) -> Result<Sample> {
    let part = share.part.unwrap_or(Part::WHOLE);
    let run = sampler.run(share, Errand::Record(None))?;
    let (search_share, count) = match run.ending {
        Ending::Done(Reply::Searched(outcome)) => {
            (outcome.solve_s / run.wall_s, outcome.count().and_then(|count| count.parse().ok()))
        }
        Ending::Timeout => (1.0, None),
        Ending::Failed(error) => return Err(error),
        Ending::Memout => return Err(Error::too_large(format!("part {part} ran out of memory"))),
        Ending::Interrupted | Ending::Done(_) => return Err(Error::failed("interrupted")),
    };
    // CPU time, so that other work on the machine does not inflate the estimate.
    let search_s = run.cpu_s * search_share;
    let (backend_used, peak_bytes) =
        (run.backend_used.unwrap_or_else(|| sampler.request.method.backend.clone()), run.peak_bytes.unwrap_or(0));
    Ok(Sample { backend_used, search_s, set_up_s: run.cpu_s - search_s, peak_bytes, count })
}

/// Starts from one subproblem a part, and joins them until the search shows above a part's fixed cost.
fn coarsen(sampler: &Sampler, mut pieces: Pieces, random: &mut ChaCha8Rng) -> Result<Pieces> {
    while pieces.parts > 1 {
        let pilot = sample(sampler, pieces.share(random.random_range(0..pieces.count())))?;
        // The set-up of a thinned sample grows with its anchors, so joining parts would never outgrow it.
        let fixed_s = if pieces.thin == 1 { pilot.set_up_s } else { 0.0 };
        if pilot.search_s >= SHORTEST_PART_S.max(fixed_s / 4.0) {
            break;
        }
        pieces.parts = pieces.parts.div_ceil(4);
    }
    Ok(pieces)
}

pub(crate) fn estimate(sampler: &Sampler, effort: &Effort, watch: &Watch) -> Result<Estimate> {
    let mut random = ChaCha8Rng::seed_from_u64(sampler.request.method.seed);
    let thin = effort.thin;
    let pieces = match effort.parts {
        Some(of) => Pieces { parts: Part::new(0, of)?.of, thin },
        None => coarsen(sampler, Pieces { parts: sampler.subproblems(thin)?, thin }, &mut random)?,
    };
    let population = pieces.count();
    let start = Instant::now();
    let (mut drawn, mut samples) = (HashSet::new(), Vec::new());
    let wants_more = |taken: usize| match effort.samples {
        Some(wanted) => taken < wanted,
        None => taken < FEWEST_SAMPLES || start.elapsed().as_secs_f64() < effort.seconds,
    };
    while (drawn.len() as u64) < population && wants_more(samples.len()) {
        let number = random.random_range(0..population);
        if drawn.insert(number) {
            samples.push(sample(sampler, pieces.share(number))?);
            let by_time =
                (start.elapsed().as_secs_f64() / effort.seconds).min(samples.len() as f64 / FEWEST_SAMPLES as f64);
            watch.set_share(effort.samples.map_or(by_time, |wanted| samples.len() as f64 / wanted as f64).min(1.0));
        }
    }
    let hours: Vec<f64> = samples.iter().map(|sample| sample.search_s / 3600.0).collect();
    let counts: Option<Vec<f64>> = samples.iter().map(|sample| sample.count).collect();
    Ok(Estimate {
        backend_used: samples[0].backend_used.clone(),
        parts: pieces.parts,
        thin,
        samples: samples.len(),
        timeouts: samples.iter().filter(|sample| sample.count.is_none()).count(),
        core_hours: total(&hours, population),
        set_up_s: samples.iter().map(|sample| sample.set_up_s).sum::<f64>() / samples.len() as f64,
        peak_mib: samples.iter().map(|sample| sample.peak_bytes).max().unwrap_or(0) as f64 / MIB,
        // A sample without a solution says nothing about how many the other parts hold.
        solutions: counts
            .map(|counts| total(&counts, population))
            .filter(|range| range.estimate > 0.0 || samples.len() as u64 == population),
    })
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;

    use super::*;

    #[test]
    fn the_interval_holds_the_total_about_19_times_in_20() {
        let mut random = ChaCha8Rng::seed_from_u64(3);
        let mut costs: Vec<f64> = (0..500).map(|_| random.random_range(1.0..9.0)).collect();
        let sum: f64 = costs.iter().sum();
        let holds = |_: &u32| {
            costs.shuffle(&mut random);
            let range = total(&costs[..10], 500);
            (range.low..=range.high).contains(&sum)
        };
        assert!((925..=975).contains(&(0..1000).filter(holds).count()));
    }
}
