//! Estimates the cost of a whole search from a random sample of its parts.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Instant;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::base::student::t_975;
use crate::base::watch::Watch;
use crate::job::source::Source;
use crate::job::worker::Driver;
use crate::job::{Job, Keeping, Place};
use crate::ledger::Reason;
use crate::question::{InstanceId, Limits, Note, Outline, Part, Request, Share, Switch};
use crate::search::Event;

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
    peak_mib: f64,
    /// `None` after a timeout.
    count: Option<f64>,
}

/// The sum over `population` parts, from `values` drawn without replacement. The interval is Student's.
fn total(values: &[f64], population: u64) -> Range {
    let (size, population, seen) = (values.len() as f64, population as f64, values.iter().sum::<f64>());
    let (mean, freedom) = (seen / size, (size - 1.0).max(1.0));
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / freedom;
    let margin = t_975(freedom) * population * (variance / size * (1.0 - size / population)).sqrt();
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
    source: Source,
    pub request: Request,
    tell: &'a (dyn Fn(&Note) + Sync),
}

impl<'a> Sampler<'a> {
    /// `request` is for a count of the whole of `source`.
    pub(crate) fn new(
        driver: &'a Driver,
        source: Source,
        mut request: Request,
        tell: &'a (dyn Fn(&Note) + Sync),
    ) -> Result<Self> {
        if request.limits.threads.is_some_and(|threads| threads > 1) {
            tell(&Note::SamplesOnOneThread);
        }
        let pinned = driver.pin(source, request.limits)?;
        pinned.notes.iter().for_each(tell);
        if let Source::Puzzle(puzzle) = &pinned.source {
            request.question.instance = InstanceId::Puzzle(puzzle.clone());
        }
        request.outline = Outline { name: request.outline.name, ..pinned.outline };
        request.limits = Limits { threads: Some(1), ..request.limits };
        Ok(Self { driver, source: pinned.source, request, tell })
    }

    /// How many subproblems there are. If even that takes too long, the whole search is the one sample.
    fn subproblems(&self, thin: u64) -> Result<u64> {
        let request = Request { share: Pieces { parts: 1, thin }.share(0), ..self.request.clone() };
        let count = self.driver.subproblems(&self.source, request, &mut |_| ControlFlow::Continue(()))?;
        Ok(count.clamp(1, Part::MAX_PARTS))
    }
}

fn sample(sampler: &Sampler, share: Share) -> Result<Sample> {
    let part = share.part.unwrap_or(Part::WHOLE);
    let job = Job { request: Request { share, ..sampler.request.clone() }, ..Job::default() };
    let run = job.run(Place::Worker(&sampler.source, sampler.driver), &Keeping::default(), &mut |event| {
        match event {
            // The seed draws the samples, whatever the back end makes of it.
            Event::Note(Note::IdleSwitch { switch: Switch::Seed, .. }) => {}
            Event::Note(note) => (sampler.tell)(&note),
            _ => {}
        }
        ControlFlow::Continue(())
    });
    let row = run?.succeeded()?.row;
    let search_share = match row.reason {
        Reason::Done => row.cost.solve_s.zip(row.cost.wall_s).map_or(1.0, |(solve_s, wall_s)| solve_s / wall_s),
        Reason::Timeout => 1.0,
        Reason::Memout => return Err(Error::too_large(format!("part {part} ran out of memory"))),
        _ => return Err(Error::failed("interrupted")),
    };
    // CPU time, so that other work on the machine does not inflate the estimate.
    let (cpu_s, count) = (row.cost.cpu_s.unwrap_or(0.0), row.count.as_ref().and_then(|it| it.to_string().parse().ok()));
    let backend_used = row.answered_by().into();
    let (search_s, peak_mib) = (cpu_s * search_share, row.cost.peak_mib.unwrap_or(0.0));
    Ok(Sample { backend_used, search_s, set_up_s: cpu_s - search_s, peak_mib, count })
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
    // More samples cannot turn a lower bound into an estimate.
    let wants_more = |taken: &[Sample]| match effort.samples {
        Some(wanted) => taken.len() < wanted,
        None if start.elapsed().as_secs_f64() < effort.seconds => true,
        None => taken.len() < FEWEST_SAMPLES && taken.iter().all(|sample| sample.count.is_some()),
    };
    while (drawn.len() as u64) < population && wants_more(&samples) {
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
        peak_mib: samples.iter().map(|sample| sample.peak_mib).fold(0.0, f64::max),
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
