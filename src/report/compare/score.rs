//! PAR-2, as in the SAT competitions: the mean time, with twice the limit for a run that has no answer by then.

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::statistics::{bootstrap, quantile};
use super::{InstanceTimings, Timing};

/// In JSON, an infinite time is null.
#[derive(Serialize)]
pub(crate) struct Score {
    /// The entrant's place in the comparison.
    #[serde(skip)]
    pub entrant: usize,
    pub runs: usize,
    pub solved: usize,
    /// Each instance weighs the same, however often it was run.
    pub par2_s: f64,
    /// The ends of its 95% interval. One run has none.
    pub par2_low_s: Option<f64>,
    pub par2_high_s: Option<f64>,
    /// These are of all its runs, with infinity for one that had no answer by the limit.
    pub min_s: f64,
    pub q1_s: f64,
    pub median_s: f64,
    pub q3_s: f64,
    pub max_s: f64,
    /// The instances on which it alone has the lowest PAR-2, above the timer's floor.
    pub best_on: usize,
}

/// Whether every entrant has run every one of the instances more than once.
pub(super) fn has_samples<'a>(instances: impl Iterator<Item = &'a InstanceTimings>) -> bool {
    instances.flat_map(|instance| instance.timings.values()).all(|timing| timing.runs() > 1)
}

impl Score {
    /// `timings` has one for each shared instance. Without samples, the interval resamples the instances.
    fn of(entrant: usize, timings: &[&Timing], limit: f64, has_samples: bool, best_on: usize) -> Self {
        let means = timings.iter().map(|timing| timing.par2(limit, 0.0)).collect_vec();
        let (par2_low_s, par2_high_s) = match has_samples {
            true => Some(bootstrap(&timings.iter().map(|timing| timing.penalised(limit)).collect_vec())),
            false => (means.len() > 1).then(|| bootstrap(std::slice::from_ref(&means))),
        }
        .unzip();
        let times = timings.iter().flat_map(|it| it.cut(limit, f64::INFINITY)).sorted_by(f64::total_cmp).collect_vec();
        let [min_s, q1_s, median_s, q3_s, max_s] = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&times, share));
        Self {
            entrant,
            runs: times.len(),
            solved: timings.iter().map(|timing| timing.solved_by(limit)).sum(),
            par2_s: means.iter().sum::<f64>() / means.len() as f64,
            par2_low_s,
            par2_high_s,
            min_s,
            q1_s,
            median_s,
            q3_s,
            max_s,
            best_on,
        }
    }
}

impl InstanceTimings {
    /// The entrants with the lowest PAR-2 on this instance, if no time counts as less than `floor`.
    fn best(&self, limit: f64, floor: f64) -> Vec<(&usize, &Timing)> {
        self.timings.iter().min_set_by(|a, b| a.1.par2(limit, floor).total_cmp(&b.1.par2(limit, floor)))
    }
}

/// The entrants' scores, the best first, and if there are several, that of the virtual best solver.
pub(super) fn rank(
    instances: &[InstanceTimings],
    entrants: usize,
    limit: f64,
    floor: f64,
) -> (Vec<Score>, Option<Score>) {
    let shared = instances.iter().filter(|instance| instance.is_shared).collect_vec();
    if shared.is_empty() {
        return (Vec::new(), None);
    }
    let winners = shared.iter().filter_map(|instance| instance.best(limit, floor).into_iter().exactly_one().ok());
    let (wins, has_samples) = (winners.counts_by(|(&entrant, _)| entrant), has_samples(shared.iter().copied()));
    let score = |entrant: usize| {
        let timings = shared.iter().map(|instance| &instance.timings[&entrant]).collect_vec();
        Score::of(entrant, &timings, limit, has_samples, wins.get(&entrant).copied().unwrap_or(0))
    };
    let picked = shared.iter().map(|instance| instance.best(limit, 0.0)[0].1).collect_vec();
    // Resampling is slow. Each score has dice of its own, so the threads change nothing.
    let (mut scores, virtual_best) = rayon::join(
        || (0..entrants).into_par_iter().map(score).collect::<Vec<_>>(),
        || (entrants > 1).then(|| Score::of(entrants, &picked, limit, has_samples, wins.values().sum())),
    );
    scores.sort_by(|a, b| a.par2_s.total_cmp(&b.par2_s));
    (scores, virtual_best)
}
