//! The constant α in count = (n·e^−α)^n, as the limit of ln n − S/n, where S is the greatest entropy of a board's masses.
//!
//! For queens that is Simkin's theorem (2023). For every other problem it is a conjecture.

use itertools::Itertools;
use rayon::prelude::*;

use crate::approximate::{Columns, Masses};
use crate::base::error::{Error, Result};
use crate::model::{self, Extras, Model};
use crate::problem::{Problem, Puzzle, Rules};

/// Each is twice the last. A problem stops before the first whose model would have more entries than this.
const SIZES: [u32; 6] = [32, 64, 128, 256, 512, LARGEST];
pub(crate) const LARGEST: u32 = 1024;
const MOST_ENTRIES: f64 = 1e7;
/// The entropy is off by about the square of this.
const TOLERANCE: f64 = 1e-7;
const MOST_ROUNDS: usize = 2000;
/// The extrapolation takes out the terms in 1/n up to this power.
const POWERS: usize = 3;
/// The error is put at this many times the last change of the extrapolation, and no lower than rounding allows.
const CAUTION: f64 = 2.0;
const LEAST_ERROR: f64 = 1e-10;
/// A larger error shows that there is no such limit.
const MOST_ERROR: f64 = 5e-3;
/// Two lines that only cross share a cell or two. More than so many mean that they run along each other.
const MOST_SHARED: u32 = 8;
/// Every size is several times this.
const LONGEST_RIDE: u32 = 8;

/// The α for which a problem has about (n·e^−α)^n solutions.
#[derive(Clone, Debug, PartialEq)]
pub struct Growth {
    alpha: f64,
    error: f64,
    is_theorem: bool,
    sizes: Vec<(u32, f64)>,
}

impl Growth {
    /// The constant, rounded to [`Self::decimals`].
    pub fn alpha(&self) -> f64 {
        let scale = 10f64.powi(self.decimals() as i32);
        (self.alpha * scale).round() / scale
    }

    /// How far the extrapolation may be off, judging by its last change. It is no proved bound.
    pub fn error(&self) -> f64 {
        self.error
    }

    /// How many decimals that error supports: it is at most one in the last.
    pub fn decimals(&self) -> usize {
        (-self.error.log10() + 1e-9).floor() as usize
    }

    /// Whether the count is known to grow so. If not, that is a conjecture.
    pub fn is_theorem(&self) -> bool {
        self.is_theorem
    }

    /// Each n that it was extrapolated from, with its own ln n − S/n.
    pub fn sizes(&self) -> &[(u32, f64)] {
        &self.sizes
    }
}

/// Whether some two lines share many cells. The entropy takes their conditions to be independent.
fn has_overlap(model: &Model, columns: &Columns) -> bool {
    // For each item, the last one that it has met, and how often.
    let mut met = vec![(usize::MAX, 0); columns.len()];
    columns.iter().enumerate().any(|(item, column)| {
        let others = column.iter().flat_map(|&(option, _)| &model.options[option as usize]);
        others.filter(|entry| entry.item as usize != item).any(|entry| {
            let (last, times) = &mut met[entry.item as usize];
            (*last, *times) = (item, if *last == item { *times + 1 } else { 1 });
            *times > MOST_SHARED
        })
    })
}

/// ln n − S/n, or why the method does not apply.
fn alpha_at(rules: &Rules, n: u32) -> Result<f64> {
    let puzzle = Puzzle::new(rules.clone(), n)?;
    if rules.shape().dimensions() != 2 || puzzle.is_shaped() || !puzzle.fills_lines() || puzzle.pieces() != n {
        return Err(Error::unsupported("it needs n pairs, or a whole square with n pieces and one in each row"));
    }
    if puzzle.definition().has_implied_lines() {
        return Err(Error::unsupported("its diagonals are all full, so that whether there is a solution turns on n"));
    }
    let mut steps = rules.variant().into_iter().flat_map(|variant| &variant.movement().rides).flatten();
    if steps.any(|step| step.unsigned_abs() > LONGEST_RIDE) {
        return Err(Error::unsupported(format!("a ride of more than {LONGEST_RIDE} cells needs larger boards")));
    }
    let (model, _) = model::build(&puzzle, Extras::default());
    if model.has_multiplicities() || model.has_colours() {
        return Err(Error::unsupported("each of its lines must hold one piece at most"));
    }
    let columns = model.columns();
    if has_overlap(&model, &columns) {
        return Err(Error::unsupported("some of its lines run along each other, and the method needs them to cross"));
    }
    let masses = Masses::of(&model, &columns, TOLERANCE, MOST_ROUNDS);
    if !masses.has_settled {
        return Err(Error::unsupported("its masses do not settle, as happens where some lines are all full"));
    }
    Ok(f64::from(n).ln() - masses.entropy(&model) / f64::from(n))
}

/// Richardson's extrapolation of values at doubling sizes, and its error. It uses the number of powers that does best.
fn extrapolate(mut values: Vec<f64>) -> (f64, f64) {
    let mut best = (f64::NAN, f64::INFINITY);
    for power in 1..=POWERS.min(values.len() - 2) {
        let gain = f64::from(1 << power);
        values = values.iter().tuple_windows().map(|(coarse, fine)| (gain * fine - coarse) / (gain - 1.0)).collect();
        let (before, last) = (values[values.len() - 2], values[values.len() - 1]);
        let error = (CAUTION * (last - before).abs()).max(LEAST_ERROR);
        if error < best.1 {
            best = (last, error);
        }
    }
    best
}

/// From the sizes up to `largest`.
pub(crate) fn growth(rules: &Rules, largest: u32) -> Result<Growth> {
    let refusal = |error: Error| error.within(format!("the method does not apply to {rules}"));
    let entries = |n: u32| {
        let of_puzzle = |puzzle: Puzzle| puzzle.definition().cell_count(n) * puzzle.definition().lines_per_cell(n);
        Puzzle::new(rules.clone(), n).map_or(f64::INFINITY, of_puzzle)
    };
    // The small sizes are quick to show what is wrong, so they go first, and one at a time.
    let (small, large) = SIZES.split_at(3);
    let large = large.iter().filter(|&&n| n <= largest && entries(n) <= MOST_ENTRIES).collect_vec();
    let at = |&n: &u32| alpha_at(rules, n).map(|alpha| (n, alpha)).map_err(refusal);
    let mut sizes: Vec<_> = small.iter().map(at).try_collect()?;
    sizes.extend(large.into_par_iter().map(at).collect::<Result<Vec<_>>>()?);
    let (alpha, error) = extrapolate(sizes.iter().map(|&(_, alpha)| alpha).collect());
    if error > MOST_ERROR {
        let advice = if largest < LARGEST { "; try a larger --max" } else { "" };
        return Err(refusal(Error::unsupported(format!("its values do not settle as n grows{advice}"))));
    }
    Ok(Growth { alpha, error, is_theorem: *rules == Problem::Queens, sizes })
}
