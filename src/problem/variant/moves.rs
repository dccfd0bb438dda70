//! The named moves, in any number of dimensions.

use itertools::Itertools;

use super::{Edge, Movement, Step};
use crate::base::names::named_enum;

named_enum! {
    /// Each comes before those that it contains.
    pub(super) enum Move as "move" {
        Queen = "queen",
        Rook = "rook",
        Bishop = "bishop",
        Nightrider = "nightrider",
        King = "king",
        Knight = "knight",
    }
}

impl Move {
    pub(super) fn is_ride(self) -> bool {
        !matches!(self, Self::King | Self::Knight)
    }

    pub(super) fn steps(self, dimensions: usize) -> Vec<Step> {
        // Every way to change as many coordinates as `sizes` has, each by its size, up or down.
        let changing = |sizes: &[i32]| {
            let changes = sizes.iter().map(|&size| [size, -size]).multi_cartesian_product();
            let step = |(axes, changes): (Vec<usize>, Vec<i32>)| {
                (0..dimensions)
                    .map(|axis| axes.iter().position(|&moved| moved == axis).map_or(0, |at| changes[at]))
                    .collect()
            };
            (0..dimensions).combinations(sizes.len()).cartesian_product(changes).map(step).collect::<Vec<Step>>()
        };
        let all = match self {
            Self::Queen | Self::King => (1..=dimensions).flat_map(|moved| changing(&vec![1; moved])).collect(),
            Self::Rook => changing(&[1]),
            Self::Bishop => changing(&[1, 1]),
            Self::Knight | Self::Nightrider => [changing(&[1, 2]), changing(&[2, 1])].concat(),
        };
        all.into_iter().filter(|step| is_forwards(step)).sorted().collect()
    }
}

fn is_forwards(step: &[i32]) -> bool {
    step.iter().find(|&&change| change != 0).is_some_and(|&change| change > 0)
}

/// The step or its opposite, whichever a [`Movement`] keeps.
pub(super) fn forwards(step: Step) -> Step {
    if is_forwards(&step) { step } else { step.into_iter().map(|change| -change).collect() }
}

/// How many of `ride` make `step`, if a whole number does.
fn times(step: &Step, ride: &Step) -> Option<i32> {
    let times = step.iter().zip(ride).find(|&(_, &unit)| unit != 0).map(|(change, unit)| change / unit)?;
    step.iter().zip(ride).all(|(&change, unit)| change == times * unit).then_some(times)
}

impl Movement {
    /// Drops the steps that add nothing, so that the same rules are the same movement however they were written.
    pub(super) fn new(edges: Vec<Edge>, rides: Vec<Step>, leaps: Vec<Step>) -> Self {
        let [all, leaps] = [rides, leaps].map(|steps| steps.into_iter().map(forwards).sorted().dedup().collect_vec());
        let needed = |steps: &[Step], least: i32| {
            steps.iter().filter(|step| !all.iter().any(|ride| times(step, ride) >= Some(least))).cloned().collect()
        };
        Self { edges, rides: needed(&all, 2), leaps: needed(&leaps, 1) }
    }
}
