//! The walk, which knows nothing of classes or of harmless pairs.
//!
//! It works out the seven lines of every layer, and marks each in a table. Where two layers turn out to share a line,
//! it tries the queen's moves that run along that line, from every queen of the lower one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use serde::Serialize;

use super::{Cube, Fault, fault};

/// The most marks in memory at once: 3.5 GiB, and enough for one direction at the largest n.
const MOST_MARKS: u64 = 7 << 32;
/// The most layers on shared lines that are kept.
const MOST_SHARING: usize = 1 << 18;
/// A thread takes seven times this many layers at a time.
const BLOCK: u64 = 1 << 14;

/// The direction k, and the value of L_k.
type Line = (i64, u64);

/// What a walk did, without meeting an attack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Walked {
    /// The pairs of layers that share a line.
    pub(crate) pairs: u64,
    /// The moves that were tried between them.
    pub(crate) moves: u64,
}

/// Passes only if no queen attacks one of another layer. `progress` hears each share of the work as it is done.
pub(crate) fn walk(cube: &Cube, progress: &(dyn Fn(f64) + Sync)) -> Result<Walked, Fault> {
    walk_within(cube, MOST_MARKS, progress)
}

pub(super) fn walk_within(cube: &Cube, marks: u64, progress: &(dyn Fn(f64) + Sync)) -> Result<Walked, Fault> {
    let mut walked = Walked::default();
    let rounds = [-3, -2, -1, 0, 1, 2, 3].chunks((marks / cube.n) as usize);
    let passes = 2.0 * rounds.len() as f64;
    for directions in rounds {
        let pass = Pass { cube, directions, progress: &|share| progress(share / passes) };
        let sharing = pass.layers_on(&pass.shared_lines());
        let mut layers_on: BTreeMap<Line, Vec<(u64, u64)>> = BTreeMap::new();
        for &(line, y) in &sharing {
            layers_on.entry(line).or_default().push((y, cube.f(y)));
        }
        for ((k, _), layers) in layers_on {
            for [low, high] in layers.into_iter().array_combinations() {
                walked.moves += try_moves(cube.n, k, low, high)?;
                walked.pairs += 1;
            }
        }
        if sharing.len() == MOST_SHARING {
            return fault("layers", format!("{MOST_SHARING} or more share lines, which is the walk's limit"));
        }
    }
    Ok(walked)
}

/// Tries each move (dx, 1, dz) with 2dx − dz = k, from every queen of one layer (y, f) to a higher layer.
/// Returns how many it tried, which is those that keep x in the cube.
pub(super) fn try_moves(n: u64, k: i64, low: (u64, u64), high: (u64, u64)) -> Result<u64, Fault> {
    let [n, y, f, high_y, high_f] = [n, low.0, low.1, high.0, high.1].map(|number| number as i64);
    let t = high_y - y;
    let mut tried = 0;
    for (dx, dz) in iproduct!(-1..=1, -1..=1).filter(|(dx, dz)| 2 * dx - dz == k) {
        for x in 0.max(-t * dx)..n.min(n - t * dx) {
            let z = (2 * x + f) % n;
            let (to_x, to_z) = (x + t * dx, z + t * dz);
            if to_z == (2 * to_x + high_f) % n {
                let problem = format!("the queen on ({x}, {y}, {z}) attacks the one on ({to_x}, {high_y}, {to_z})");
                return fault(format!("layers {y} and {high_y}"), problem);
            }
            tried += 1;
        }
    }
    Ok(tried)
}

/// A way through all the layers, for some of the directions.
struct Pass<'a> {
    cube: &'a Cube<'a>,
    directions: &'a [i64],
    progress: &'a (dyn Fn(f64) + Sync),
}

impl Pass<'_> {
    fn shared_lines(&self) -> BTreeSet<Line> {
        let (marks, shared) = (self.no_marks(), Mutex::default());
        self.visit(|line, _| {
            let (word, bit) = self.place(line);
            if marks[word].fetch_or(bit, Relaxed) & bit != 0 {
                keep_least(&shared, line);
            }
        });
        shared.into_inner().expect("no thread has panicked")
    }

    fn layers_on(&self, lines: &BTreeSet<Line>) -> BTreeSet<(Line, u64)> {
        // Nearly every line is ruled out by its low bits, which is much quicker than a look into the set.
        let mut likely = vec![false; 1 << 16];
        lines.iter().for_each(|&(_, value)| likely[usize::from(value as u16)] = true);
        let sharing = Mutex::default();
        self.visit(|line, y| {
            if likely[usize::from(line.1 as u16)] && lines.contains(&line) {
                keep_least(&sharing, (line, y));
            }
        });
        sharing.into_inner().expect("no thread has panicked")
    }

    /// Shows every line of every layer to `see`, with that layer's y.
    fn visit(&self, see: impl Fn(Line, u64) + Sync) {
        let &Cube { q, n, .. } = self.cube;
        (0..q.div_ceil(BLOCK)).into_par_iter().for_each(|block| {
            let remainders = block * BLOCK..q.min((block + 1) * BLOCK);
            for (y, f) in remainders.clone().flat_map(|remainder| self.cube.seven_layers(remainder)) {
                for &k in self.directions {
                    see((k, (f as i64 + k * y as i64).rem_euclid(n as i64) as u64), y);
                }
            }
            (self.progress)((remainders.end - remainders.start) as f64 / q as f64);
        });
    }

    fn no_marks(&self) -> Vec<AtomicU64> {
        (0..(self.directions.len() as u64 * self.cube.n).div_ceil(64)).map(|_| AtomicU64::new(0)).collect()
    }

    /// The word and the bit that mark a line.
    fn place(&self, (k, value): Line) -> (usize, u64) {
        let index = (k - self.directions[0]) as u64 * self.cube.n + value;
        ((index / 64) as usize, 1 << (index % 64))
    }
}

/// Bounds the memory that a broken certificate takes. What is kept does not depend on the threads.
fn keep_least<T: Ord>(set: &Mutex<BTreeSet<T>>, element: T) {
    let mut set = set.lock().expect("no thread has panicked");
    set.insert(element);
    if set.len() > MOST_SHARING {
        set.pop_last();
    }
}
