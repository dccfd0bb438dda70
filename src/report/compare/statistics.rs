//! Quantiles, a bootstrap interval and a paired test, on plain numbers.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const RESAMPLES: usize = 1000;

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// By linear interpolation, as R and NumPy do by default. It is infinite if it touches an infinite value.
pub(super) fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * (sorted.len() - 1) as f64;
    match (sorted[place.floor() as usize], sorted[place.ceil() as usize]) {
        (_, f64::INFINITY) => f64::INFINITY,
        (below, above) => below + (above - below) * place.fract(),
    }
}

/// The 95% percentile interval of the mean of the means of `groups`. Each group is resampled on its own.
///
/// It draws one value fewer than a group has, since resampling all would understate the variance of a small one
/// (McCarthy and Snowden, 1985). So each needs at least two.
pub(super) fn bootstrap(groups: &[Vec<f64>]) -> (f64, f64) {
    let mut dice = ChaCha8Rng::seed_from_u64(0);
    let (fixed, varied): (Vec<_>, Vec<_>) = groups.iter().partition(|group| group.iter().all_equal());
    let fixed: f64 = fixed.iter().map(|group| group[0]).sum();
    let (mut sums, mut draws) = ([fixed; RESAMPLES], [0_u32; RESAMPLES]);
    for group in varied {
        let weight = ((group.len() - 1) as f64).recip();
        // One draw for all resamples at a time is far quicker than one resample after another.
        for _ in 1..group.len() {
            dice.fill(&mut draws);
            for (sum, &draw) in sums.iter_mut().zip(&draws) {
                *sum += weight * group[((u64::from(draw) * group.len() as u64) >> u32::BITS) as usize];
            }
        }
    }
    let means = sums.iter().map(|sum| sum / groups.len() as f64).sorted_by(f64::total_cmp).collect_vec();
    (quantile(&means, 0.025), quantile(&means, 0.975))
}

/// How two entrants differ over some instances.
pub(super) struct Difference {
    /// The instances whose values are not all the same. The others tell nothing.
    pub instances: usize,
    /// The mean over those of the first entrant's mean less the second's.
    pub mean: f64,
    /// The two-sided chance of a difference as large, if the two were alike.
    pub p: f64,
}

/// A permutation test that deals out each instance's values anew between the two, by its normal approximation.
pub(super) fn paired_test(instances: impl Iterator<Item = [Vec<f64>; 2]>) -> Difference {
    let (mut telling, mut sum, mut variance) = (0, 0.0, 0.0);
    for [first, second] in instances {
        let both = [&first[..], &second].concat();
        if both.iter().all_equal() {
            continue;
        }
        let centre = mean(&both);
        let spread = both.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (both.len() - 1) as f64;
        telling += 1;
        sum += mean(&first) - mean(&second);
        variance += spread * (1.0 / first.len() as f64 + 1.0 / second.len() as f64);
    }
    match telling {
        0 => Difference { instances: 0, mean: 0.0, p: 1.0 },
        _ => Difference {
            instances: telling,
            mean: sum / telling as f64,
            p: libm::erfc(sum.abs() / (2.0 * variance).sqrt()),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lognormal, with a spread like that of a SAT solver over its seeds.
    fn time(dice: &mut ChaCha8Rng, typical: f64) -> f64 {
        typical * (0.5 * ((0..12).map(|_| dice.random::<f64>()).sum::<f64>() - 6.0)).exp()
    }

    fn share_found(instances: i32, seeds: usize, factor: f64) -> f64 {
        let mut dice = ChaCha8Rng::seed_from_u64(1);
        let mut is_found = || {
            let mut logs = |typical: f64| (0..seeds).map(|_| time(&mut dice, typical).ln()).collect_vec();
            paired_test((0..instances).map(|n| [logs(1.5f64.powi(n)), logs(factor * 1.5f64.powi(n))])).p < 0.05
        };
        (0..2000).filter(|_| is_found()).count() as f64 / 2000.0
    }

    #[test]
    fn equal_entrants_tie_about_95_times_in_100_and_twice_as_fast_is_found() {
        for (instances, seeds) in [(10, 5), (4, 5), (30, 1), (1, 20)] {
            let (false_alarms, found) = (share_found(instances, seeds, 1.0), share_found(instances, seeds, 2.0));
            assert!(
                (0.03..0.065).contains(&false_alarms) && found > 0.97,
                "{instances} x {seeds}: {false_alarms}, {found}"
            );
        }
    }

    #[test]
    fn the_interval_holds_the_true_mean_about_95_times_in_100() {
        let (mut dice, truth) = (ChaCha8Rng::seed_from_u64(2), 0.125f64.exp());
        let mut holds = || {
            let (low, high) = bootstrap(&(0..10).map(|_| (0..5).map(|_| time(&mut dice, 1.0)).collect()).collect_vec());
            (low..=high).contains(&truth)
        };
        let held = (0..300).filter(|_| holds()).count();
        assert!((270..=294).contains(&held), "{held} of 300");
    }

    #[test]
    fn quantiles_are_those_of_numpy() {
        let times = [0.018, 0.026, 0.036, 0.05, 0.072, 0.192];
        for (share, expected) in [(0.0, 0.018), (0.25, 0.0285), (0.5, 0.043), (0.75, 0.0665), (1.0, 0.192)] {
            assert!((quantile(&times, share) - expected).abs() < 1e-12, "{share}");
        }
        assert_eq!([0.5, 0.75].map(|share| quantile(&[1.0, 2.0, f64::INFINITY], share)), [2.0, f64::INFINITY]);
    }
}
