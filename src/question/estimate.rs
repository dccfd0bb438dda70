//! What random runs say about a count, and how far they are to go.

use std::f64::consts::LN_10;
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{Part, Status};
use crate::base::error::{Error, Result};
use crate::base::student::t_975;

/// An interval needs so many runs, and so many particles that became solutions.
const LEAST_RUNS: u64 = 32;
const LEAST_SURVIVORS: u64 = 100;
/// It needs the weight to be spread as if over so many equal runs, and over more if most runs have little of it.
const LEAST_EFFECTIVE: f64 = 24.0;
const LEAST_EFFECTIVE_IF_SKEWED: f64 = 200.0;
/// Rounding leaves no estimate surer than this.
const LEAST_ERROR: f64 = 1e-8;

/// A relative error, in billionths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Margin(u32);

impl Margin {
    const USUAL: Self = Self(10_000_000);

    pub(crate) fn new(share: f64) -> Result<Self> {
        match (1e-6..1.0).contains(&share) {
            true => Ok(Self((share * 1e9).round() as u32)),
            false => Err(Error::usage("an error must be from 0.0001% to below 100%; write it as 1% or as 0.01")),
        }
    }

    pub(crate) fn share(self) -> f64 {
        f64::from(self.0) / 1e9
    }
}

impl FromStr for Margin {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().trim_start_matches('±').replace(',', ".");
        let (number, whole) = text.strip_suffix('%').map_or((&text[..], 1.0), |percent| (percent, 100.0));
        Self::new(number.trim().parse().unwrap_or(f64::NAN) / whole)
    }
}

impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.share().fmt(f)
    }
}

/// Where an estimate stops, unless a limit comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Target {
    /// The half-width of the interval.
    pub error: Option<Margin>,
    /// A fixed amount of work, which no exact count replaces. A chain makes so many runs for each sample.
    pub runs: Option<u64>,
    /// How many samples are wanted.
    pub samples: u64,
}

impl Target {
    /// The error and the runs at which one part stops, so that all parts together meet the target.
    pub(crate) fn of_part(self, part: Part) -> (Option<f64>, Option<u64>) {
        let error = self.error.or(self.runs.is_none().then_some(Margin::USUAL));
        (error.map(|error| error.share() * (part.of as f64).sqrt()), self.runs.map(|runs| runs.div_ceil(part.of)))
    }
}

/// Independent runs, each with an unbiased estimate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub runs: u64,
    /// The particles that became solutions.
    pub survivors: u64,
    /// Of the mean of the estimates, if there are survivors.
    pub log10: f64,
    /// The variance of the estimates over the square of their mean.
    pub unevenness: f64,
    /// Whether these runs were made to choose the number of particles, and were picked for looking good.
    pub is_trial: bool,
}

/// Why there is no interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Doubt {
    NothingFound,
    OnlyTrials,
    FewRuns(u64),
    FewSurvivors(u64),
    FewCarry { effective: f64, runs: u64 },
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NothingFound => f.write_str("no run found a solution, which does not show that there is none"),
            Self::OnlyTrials => f.write_str("it ended during the trials that choose the number of particles"),
            Self::FewRuns(runs) => write!(f, "it takes {LEAST_RUNS} runs, and {runs} ended"),
            Self::FewSurvivors(few) => write!(f, "too few particles survived: {few}, and it takes {LEAST_SURVIVORS}"),
            Self::FewCarry { effective, runs } => {
                write!(f, "a few runs carry most of the weight: about {effective:.0} of {runs}")
            }
        }
    }
}

impl Tally {
    pub(crate) fn of_run(ln_count: f64, survivors: u64) -> Self {
        Self { runs: 1, survivors, log10: if survivors > 0 { ln_count / LN_10 } else { 0.0 }, ..Self::default() }
    }

    /// The runs of both.
    pub(crate) fn with(self, other: Self) -> Self {
        let (runs, survivors) = (self.runs + other.runs, self.survivors + other.survivors);
        let both = Self { runs, survivors, is_trial: self.is_trial || other.is_trial, ..Self::default() };
        let Some(top) = [self, other].iter().filter(|it| it.survivors > 0).map(|it| it.log10).reduce(f64::max) else {
            return both;
        };
        let height = |it: Self| if it.survivors > 0 { 10f64.powf(it.log10 - top) } else { 0.0 };
        let sides = [self, other].map(|it| (it.runs as f64 / runs as f64, height(it), it.unevenness));
        let mean: f64 = sides.iter().map(|(share, height, _)| share * height).sum();
        let variance =
            sides.map(|(share, height, within)| share * (height * height * within + (height - mean).powi(2)));
        Self { log10: top + mean.log10(), unevenness: (variance[0] + variance[1]) / (mean * mean), ..both }
    }

    /// So many equal runs would share the weight as evenly.
    pub(crate) fn effective_runs(self) -> f64 {
        if self.survivors > 0 { self.runs as f64 / (1.0 + self.unevenness) } else { 0.0 }
    }

    /// Half the width of the 95% interval, as a natural logarithm.
    fn ln_error(self) -> std::result::Result<f64, Doubt> {
        let (Self { runs, survivors, unevenness, .. }, effective) = (self, self.effective_runs());
        match () {
            _ if survivors == 0 => Err(Doubt::NothingFound),
            _ if self.is_trial => Err(Doubt::OnlyTrials),
            _ if runs < LEAST_RUNS => Err(Doubt::FewRuns(runs)),
            _ if survivors < LEAST_SURVIVORS => Err(Doubt::FewSurvivors(survivors)),
            _ if effective < if unevenness > 2.0 { LEAST_EFFECTIVE_IF_SKEWED } else { LEAST_EFFECTIVE } => {
                Err(Doubt::FewCarry { effective, runs })
            }
            _ => Ok((t_975(runs as f64 - 1.0) * (unevenness / (runs as f64 - 1.0)).sqrt()).max(LEAST_ERROR)),
        }
    }

    /// How far the top of the interval is above the estimate, as a share of it. The bottom is a little nearer.
    pub(crate) fn error(self) -> Option<f64> {
        self.ln_error().ok().map(f64::exp_m1)
    }

    /// About how many runs like these it takes to come within `error`.
    pub(crate) fn runs_for(self, error: f64) -> f64 {
        (4.0 * self.unevenness / (error * error)).max(LEAST_RUNS as f64)
    }
}

/// What `approximate` has to say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Estimate {
    /// Counting was cheaper.
    Exact(BigUint),
    Runs(Tally),
}

/// `None` for 0.
pub(crate) fn log10_of(count: &BigUint) -> Option<f64> {
    let digits = count.to_string();
    let fraction: f64 = format!("0.{digits:.17}").parse().ok()?;
    (fraction > 0.0).then(|| digits.len() as f64 + fraction.log10())
}

/// A number with this logarithm, such as `2.392e117`.
pub(crate) fn scientific(log10: f64, decimals: usize) -> String {
    let text = format!("{:.decimals$e}", 10f64.powf(log10 - log10.floor()));
    let (digits, carry) = text.split_once('e').expect("the format has an exponent");
    format!("{digits}e{}", log10.floor() as i64 + i64::from(carry == "1"))
}

impl Estimate {
    /// Finding nothing is not a "no".
    pub(crate) fn status(&self) -> Status {
        match self {
            Self::Exact(count) if *count == BigUint::ZERO => Status::Unsat,
            Self::Runs(tally) if tally.survivors == 0 => Status::Unknown,
            _ => Status::Sat,
        }
    }

    pub(crate) fn exact(&self) -> Option<&BigUint> {
        if let Self::Exact(count) = self { Some(count) } else { None }
    }

    pub(crate) fn tally(&self) -> Option<Tally> {
        if let &Self::Runs(tally) = self { Some(tally) } else { None }
    }

    pub(crate) fn log10(&self) -> Option<f64> {
        match self {
            Self::Exact(count) => log10_of(count),
            Self::Runs(tally) => (tally.survivors > 0).then_some(tally.log10),
        }
    }

    /// The logarithms of the ends of the 95% interval.
    pub(crate) fn interval(&self) -> Option<(f64, f64)> {
        let half = self.tally().map_or(Ok(0.0), Tally::ln_error).ok()? / LN_10;
        self.log10().map(|log10| (log10 - half, log10 + half))
    }

    pub(crate) fn doubt(&self) -> Option<Doubt> {
        self.tally()?.ln_error().err()
    }

    /// The estimate and the ends of its interval, each to the digits that the interval needs.
    pub(crate) fn figures(&self) -> [Option<String>; 3] {
        let Self::Runs(tally) = self else { return [self.exact().map(BigUint::to_string), None, None] };
        let decimals = tally.error().map_or(0, |error| (1.0 - error.log10()).ceil() as usize);
        let (low, high) = self.interval().unzip();
        [self.log10(), low, high].map(|log10| Some(scientific(log10?, decimals)))
    }

    /// Such as `±0.83%`.
    pub(crate) fn error_text(&self) -> Option<String> {
        let percent = 100.0 * self.tally()?.error()?;
        Some(format!("±{percent:.*}%", (1.0 - percent.log10().floor()).max(0.0) as usize))
    }

    /// For a person to read.
    pub(crate) fn describe(&self) -> String {
        match (self.figures(), self.error_text(), self.doubt()) {
            ([Some(middle), Some(low), Some(high)], Some(error), _) => {
                format!("about {middle} {error}, with a 95% interval from {low} to {high}")
            }
            ([Some(middle), ..], _, Some(doubt)) => format!("perhaps {middle}, with no interval, since {doubt}"),
            ([Some(count), ..], ..) => format!("exactly {count}, since counting was cheaper"),
            _ => format!("unknown, since {}", Doubt::NothingFound),
        }
    }
}

/// As a ledger holds it: in words, which no spreadsheet rounds.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(count) => write!(f, "exact={count}"),
            Self::Runs(Tally { runs, survivors, log10, unevenness, is_trial }) => {
                let kind = if *is_trial { "trials" } else { "runs" };
                write!(f, "{kind}={runs} survivors={survivors} log10={log10:.12} unevenness={unevenness:.6e}")
            }
        }
    }
}

impl FromStr for Estimate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let finite = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
        let read = || match text.split_whitespace().map(|word| word.split_once('=')).collect::<Option<Vec<_>>>()?[..] {
            [("exact", count)] => count.parse().ok().map(Self::Exact),
            [(kind @ ("runs" | "trials"), runs), ("survivors", alive), ("log10", log10), ("unevenness", uneven)] => {
                let (runs, survivors) = [runs, alive].iter().filter_map(|word| word.parse().ok()).collect_tuple()?;
                let (log10, unevenness) = finite(log10).zip(finite(uneven))?;
                Some(Self::Runs(Tally { runs, survivors, log10, unevenness, is_trial: kind == "trials" }))
            }
            _ => None,
        };
        read().ok_or_else(|| Error::input(format!("'{text}' is not an estimate as klarner writes one")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs with these estimates, times 10^500, and with so many survivors in each that has any.
    fn tally(counts: impl IntoIterator<Item = f64>, survivors: u64) -> Tally {
        let run = |count: f64| Tally::of_run(count.ln() + 500.0 * LN_10, if count > 0.0 { survivors } else { 0 });
        counts.into_iter().map(run).fold(Tally::default(), Tally::with)
    }

    #[test]
    fn runs_give_their_mean_and_students_interval_however_they_are_pooled() {
        let halves = tally([9.0; 20], 10).with(tally([11.0; 20], 10));
        for tally in [halves, tally([9.0, 11.0].repeat(20), 10)] {
            assert!((tally.log10 - 501.0).abs() < 1e-9 && (tally.unevenness - 0.01).abs() < 1e-9, "{tally:?}");
            assert!((tally.ln_error().unwrap() - 2.02269 * 0.1 / 39f64.sqrt()).abs() < 1e-6);
        }
        let stored: Estimate = Estimate::Runs(halves).to_string().parse().unwrap();
        assert_eq!(stored.describe(), "about 1.000e501 ±3.3%, with a 95% interval from 9.681e500 to 1.033e501");
        assert!((tally([0.0, 0.0, 0.0, 4.0], 1).log10 - 500.0).abs() < 1e-9, "a run that finds nothing counts");
    }

    #[test]
    fn an_interval_is_withheld_with_its_reason() {
        let doubt = |tally| Estimate::Runs(tally).doubt();
        assert_eq!(doubt(tally([0.0; 50], 9)), Some(Doubt::NothingFound));
        assert_eq!(doubt(tally([1.0; 31], 9)), Some(Doubt::FewRuns(31)));
        assert_eq!(doubt(tally([1.0; 50], 1)), Some(Doubt::FewSurvivors(50)));
        assert_eq!(doubt(Tally { is_trial: true, ..tally([1.0; 50], 9) }), Some(Doubt::OnlyTrials));
        assert!(matches!(doubt(tally([1.0; 999].into_iter().chain([300.0]), 9)), Some(Doubt::FewCarry { .. })));
        assert_eq!(doubt(tally([1.0; 32], 9)), None);
        let nothing = Estimate::Runs(tally([0.0; 50], 9));
        assert_eq!((nothing.status(), nothing.log10(), nothing.interval()), (Status::Unknown, None, None));
    }

    #[test]
    fn an_error_is_read_as_people_type_it() {
        for text in ["0.5%", "0.005", " 0,5 % ", "±.5%", "5e-3"] {
            assert_eq!(text.parse::<Margin>().unwrap().share(), 0.005, "{text}");
        }
        for text in ["1", "5", "0", "0%", "-1%", "100%", "nan", "", "%"] {
            assert!(text.parse::<Margin>().is_err(), "{text}");
        }
    }
}
