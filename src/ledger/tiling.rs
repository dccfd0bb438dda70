//! Fits finished parts together, when some were split again or the same search was split in several ways.
//!
//! Part I/K splits into the parts J/L with J ≡ I (mod K), for any multiple L of K. A tiling is a tree of such splits
//! whose leaves are finished parts or missing ones. The tree that covers most is found from the finest parts upward.
//! Finishing its missing leaves makes it whole, so the advice always leads to a total.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use itertools::Itertools;

use crate::base::number::gcd;
use crate::question::Part;

/// How many missing parts are named.
const NAMED: usize = 1 << 16;
/// Shares that differ by less than this are equal but for rounding. The finest part is a hundred times as much.
const ROUNDING: f64 = 1e-14;

/// One way to split a part.
#[derive(Default)]
struct Split {
    /// The K of its pieces.
    of: u64,
    /// The I of those pieces that hold anything finished.
    started: Vec<u64>,
    whole_pieces: u64,
    /// The finished share of the part.
    share: f64,
}

/// A part that is finished, or holds one that is.
#[derive(Default)]
struct Node {
    is_finished: bool,
    /// The split that covers most of it.
    split: Option<Split>,
}

impl Split {
    fn is_whole(&self, parent_of: u64) -> bool {
        self.whole_pieces == self.of / parent_of
    }
}

impl Node {
    fn is_whole(&self, of: u64) -> bool {
        self.is_finished || self.split.as_ref().is_some_and(|split| split.is_whole(of))
    }

    fn share(&self) -> f64 {
        if self.is_finished { 1.0 } else { self.split.as_ref().map_or(0.0, |split| split.share) }
    }
}

pub(crate) struct Tiling {
    /// By K, and then by I.
    nodes: BTreeMap<u64, HashMap<u64, Node>>,
    coarsest: u64,
}

impl Tiling {
    /// `coarsest` is the least K that was tried. Missing parts are named in its terms where they can be.
    pub(crate) fn of(finished: impl IntoIterator<Item = Part>, coarsest: u64) -> Self {
        Self::branching_at(finished, coarsest, &[])
    }

    /// The tiling whose missing parts are as large as halving allows.
    pub(crate) fn by_halves(finished: impl IntoIterator<Item = Part>) -> Self {
        let finished = finished.into_iter().collect_vec();
        let halvings = finished.iter().flat_map(|part| (1..=part.of.trailing_zeros()).map(|times| part.of >> times));
        Self::branching_at(finished.iter().copied(), 1, &halvings.unique().collect_vec())
    }

    fn branching_at(finished: impl IntoIterator<Item = Part>, coarsest: u64, also: &[u64]) -> Self {
        let mut nodes: BTreeMap<u64, HashMap<u64, Node>> = BTreeMap::new();
        for part in finished {
            nodes.entry(part.of).or_default().entry(part.index).or_default().is_finished = true;
        }
        // A tree needs to branch only at the common divisors of the K that occur.
        let mut levels = BTreeSet::from([1]);
        for &of in nodes.keys().chain([&coarsest]).chain(also) {
            levels.extend(levels.iter().map(|&level| gcd(level, of)).chain([of]).collect_vec());
        }
        for &fine in levels.iter().rev() {
            for &coarse in levels.range(..fine).filter(|&&coarse| fine.is_multiple_of(coarse)) {
                let mut splits: HashMap<u64, Split> = HashMap::default();
                for (&index, node) in nodes.get(&fine).into_iter().flatten().sorted_unstable_by_key(|&(index, _)| index)
                {
                    let split = splits.entry(index % coarse).or_insert_with(|| Split { of: fine, ..Split::default() });
                    split.started.push(index);
                    split.whole_pieces += u64::from(node.is_whole(fine));
                    split.share += node.share();
                }
                for (index, mut split) in splits {
                    split.share /= (fine / coarse) as f64;
                    let best = &mut nodes.entry(coarse).or_default().entry(index).or_default().split;
                    // Of equally good splits the coarser wins, and it comes later.
                    let is_beaten = |old: &Split| !old.is_whole(coarse) && split.share > old.share - ROUNDING;
                    if split.is_whole(coarse) || best.as_ref().is_none_or(is_beaten) {
                        *best = Some(split);
                    }
                }
            }
        }
        Self { nodes, coarsest }
    }

    fn node(&self, part: Part) -> Option<&Node> {
        self.nodes.get(&part.of)?.get(&part.index)
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.node(Part::WHOLE).is_some_and(|root| root.is_whole(1))
    }

    pub(crate) fn share(&self) -> f64 {
        self.node(Part::WHOLE).map_or(0.0, Node::share)
    }

    /// The finished parts that it uses. They share no subproblem.
    pub(crate) fn parts(&self) -> Vec<Part> {
        let mut parts = Vec::new();
        self.collect(Part::WHOLE, &mut parts);
        parts
    }

    /// The finer parts that make up all of `part`, if there are such.
    pub(crate) fn pieces(&self, part: Part) -> Option<Vec<Part>> {
        let split = self.node(part)?.split.as_ref().filter(|split| split.is_whole(part.of))?;
        let mut pieces = Vec::new();
        split.started.iter().for_each(|&index| self.collect(Part { index, of: split.of }, &mut pieces));
        Some(pieces)
    }

    fn collect(&self, part: Part, parts: &mut Vec<Part>) {
        match self.node(part) {
            Some(Node { is_finished: true, .. }) => parts.push(part),
            Some(Node { split: Some(Split { of, started, .. }), .. }) => {
                started.iter().for_each(|&index| self.collect(Part { index, of: *of }, parts));
            }
            _ => {}
        }
    }

    /// The first parts that would make it whole.
    pub(crate) fn missing(&self) -> Vec<Part> {
        let mut missing = Vec::new();
        self.find_missing(Part::WHOLE, &mut missing);
        missing
    }

    fn find_missing(&self, part: Part, missing: &mut Vec<Part>) {
        let of = match self.node(part) {
            Some(node) if node.is_whole(part.of) => return,
            Some(Node { split: Some(split), .. }) => split.of,
            _ if self.coarsest > part.of && self.coarsest.is_multiple_of(part.of) => self.coarsest,
            _ => return missing.push(part),
        };
        for index in (part.index..of).step_by(part.of as usize) {
            if missing.len() == NAMED {
                return;
            }
            self.find_missing(Part { index, of }, missing);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn covers_once(parts: &[Part]) -> bool {
        (0..1080).all(|subproblem| parts.iter().filter(|part| part.holds(subproblem)).count() == 1)
    }

    #[test]
    fn chosen_and_missing_parts_cover_everything_once_and_the_missing_ones_are_enough() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..1000 {
            let mut part = || {
                let of = *[2, 3, 4, 5, 6, 8, 10, 12, 15, 30].choose(&mut random).unwrap();
                Part { index: random.random_range(0..of), of }
            };
            let finished = (0..10).map(|_| part()).collect_vec();
            let tiling = Tiling::of(finished.iter().copied(), 2);
            let (chosen, missing) = (tiling.parts(), tiling.missing());
            assert_eq!(tiling.is_whole(), missing.is_empty(), "{finished:?}");
            assert!(chosen.iter().all(|part| finished.contains(part)));
            assert!(covers_once(&[&chosen[..], &missing].concat()), "{finished:?}");
            let completed = Tiling::of(finished.iter().chain(&missing).copied(), 2);
            assert!(completed.is_whole() && covers_once(&completed.parts()), "{finished:?}");
        }
    }

    #[test]
    fn parts_that_were_split_again_and_again_are_whole() {
        let mut random = ChaCha8Rng::seed_from_u64(2);
        for _ in 0..200 {
            let mut parts = vec![Part::WHOLE];
            for _ in 0..6 {
                let slow = parts.swap_remove(random.random_range(0..parts.len()));
                let ways = random.random_range(2..=3);
                parts.extend((0..ways).map(|way| Part { index: slow.index + way * slow.of, of: ways * slow.of }));
            }
            assert!(Tiling::of(parts.iter().copied(), 1).is_whole(), "{parts:?}");
            assert!(!Tiling::of(parts[1..].iter().copied(), 1).is_whole(), "{parts:?}");
        }
    }
}
