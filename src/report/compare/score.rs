//! PAR-2, as in the SAT competitions: the mean time, with twice the limit for a run that has no answer by then.

use itertools::Itertools;
use serde::Serialize;

use super::{InstanceTimings, Timing};

#[derive(Serialize)]
pub(crate) struct Score {
    /// The entrant's place in the comparison.
    #[serde(skip)]
    pub entrant: usize,
    pub runs: usize,
    pub solved: usize,
    /// Each instance weighs the same, however often it was run.
    pub par2_s: f64,
    /// PAR-2 from each instance's median run alone,
    pub median_s: f64,
    /// from its fastest,
    pub min_s: f64,
    /// and from its slowest.
    pub max_s: f64,
    /// The instances on which the virtual best solver picks this entrant.
    pub best_on: usize,
}

impl Score {
    /// `timings` has one for each shared instance.
    fn of(entrant: usize, timings: &[&Timing], limit: f64, best_on: usize) -> Self {
        let penalised = timings.iter().map(|timing| timing.penalised(limit)).collect_vec();
        let mean = |figure: fn(&Timing) -> f64| penalised.iter().map(figure).sum::<f64>() / timings.len() as f64;
        Self {
            entrant,
            runs: timings.iter().map(|timing| timing.runs()).sum(),
            solved: timings.iter().map(|timing| timing.solved_by(limit)).sum(),
            par2_s: mean(Timing::mean),
            median_s: mean(Timing::median),
            min_s: mean(Timing::fastest),
            max_s: mean(Timing::slowest),
            best_on,
        }
    }
}

impl InstanceTimings {
    /// What the virtual best solver picks: the entrant with the lowest PAR-2 on this instance.
    pub(crate) fn best(&self, limit: f64) -> (usize, &Timing) {
        let scored = self.timings.iter().map(|(&entrant, timing)| (timing.penalised(limit).mean(), entrant, timing));
        let (_, entrant, timing) = scored.min_by(|a, b| a.0.total_cmp(&b.0)).expect("an instance has a run");
        (entrant, timing)
    }
}

/// The entrants' scores, the best first, and if there are several, that of the virtual best solver.
pub(super) fn rank(instances: &[InstanceTimings], entrants: usize, limit: f64) -> (Vec<Score>, Option<Score>) {
    let shared = instances.iter().filter(|instance| instance.is_shared).collect_vec();
    if shared.is_empty() {
        return (Vec::new(), None);
    }
    let picks = shared.iter().map(|instance| instance.best(limit)).collect_vec();
    let wins = picks.iter().filter(|(_, timing)| timing.solved_by(limit) > 0).counts_by(|&(entrant, _)| entrant);
    let score = |entrant| {
        let timings = shared.iter().map(|instance| &instance.timings[&entrant]).collect_vec();
        Score::of(entrant, &timings, limit, wins.get(&entrant).copied().unwrap_or(0))
    };
    let scores = (0..entrants).map(score).sorted_by(|a, b| a.par2_s.total_cmp(&b.par2_s)).collect();
    let picked = picks.iter().map(|&(_, timing)| timing).collect_vec();
    (scores, (entrants > 1).then(|| Score::of(entrants, &picked, limit, wins.values().sum())))
}
