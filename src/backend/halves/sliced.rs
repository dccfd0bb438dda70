//! A list of placements as bit sets, one for each line, and a tree that says which of them a join can pass over.
//!
//! A *lane* holds up to 16 placements, all with the same columns unless the join is sparse, and a *slice* is 32 lanes.
//! The placements below a node of the tree all lie on its line, so a join first drops those of the other list that do.

use std::ops::Range;

use super::board::Quarter;
use super::list::Batch;
use super::walked::FILTERED_LINES;
use crate::backend::simd::Cpu;
use crate::backend::simd::vector::{CacheLine, Kernel, Vector, WORDS};
use crate::base::watch;

const LANE: usize = 16;
pub(super) const LANES: usize = 2 * WORDS;
pub(super) const PLACES: usize = LANES * LANE;
/// Each level of the tree costs a join one copy of the other list.
pub(super) const MAX_DEPTH: usize = 8;
/// About so many are examined to choose a line.
const SAMPLE: usize = 256;

pub(super) struct Slice {
    /// The group of each lane, or in a sparse tree that of each place.
    pub groups: Vec<u16>,
    /// The placements that there are.
    pub everything: CacheLine,
    /// For each line, those that are not on it.
    pub spared: Vec<CacheLine>,
}

#[derive(Default)]
pub(super) struct Node {
    pub slices: Vec<Slice>,
    /// Each with its line.
    pub children: Vec<(usize, Node)>,
}

pub(super) struct Tree {
    pub root: Node,
    /// Whether so few pairs fit that a join takes them one by one. Lanes then mix their groups, and the tree is finer.
    pub is_sparse: bool,
}

/// Placements of one group that stay together in the tree: a lane, or just one if the join is sparse.
#[derive(Clone, Copy)]
struct Unit {
    /// The lines that all of them lie on.
    common: u32,
    start: u32,
    len: u16,
    group: u16,
}

impl Unit {
    /// `lines` has those of each placement.
    fn of(lines: &[u64], placements: Range<usize>, group: usize) -> Self {
        let (start, len) = (placements.start as u32, placements.len() as u16);
        let common = lines[placements].iter().fold(u32::MAX, |common, &lines| common & lines as u32);
        Self { common, start, len, group: group as u16 }
    }
}

/// Moves the things that pass the test to the front, and says how many they are. No jump depends on the test.
fn partition<T>(things: &mut [T], test: impl Fn(&T) -> bool) -> usize {
    let mut passed = 0;
    for at in 0..things.len() {
        let passes = test(&things[at]);
        things.swap(at, passed);
        passed += usize::from(passes);
    }
    passed
}

/// Orders the `lines` of some placements so that those of a lane share many, and adds each lane to `lanes`.
fn form_lanes(lines: &mut [u64], mut placements: Range<usize>, from_line: usize, lanes: &mut Vec<Range<usize>>) {
    for line in from_line..FILTERED_LINES {
        let len = placements.len();
        if len <= LANE {
            break;
        }
        let on_line = partition(&mut lines[placements.clone()], |lines| lines >> line & 1 == 1);
        let takes_no_more_lanes = on_line.div_ceil(LANE) + (len - on_line).div_ceil(LANE) == len.div_ceil(LANE);
        let end = placements.start + if takes_no_more_lanes { on_line } else { on_line - on_line % LANE };
        form_lanes(lines, placements.start..end, line + 1, lanes);
        placements.start = end;
    }
    lanes.extend(placements.clone().step_by(LANE).map(|start| start..placements.end.min(start + LANE)));
}

/// Exchanges bit `j` of `words[i]` with bit `i` of `words[j]`, in each of the four 16-bit fields.
fn transpose(words: &mut [u64; LANE]) {
    for (step, mask) in
        [(8, 0x00ff_00ff_00ff_00ff), (4, 0x0f0f_0f0f_0f0f_0f0f), (2, 0x3333_3333_3333_3333), (1, u64::MAX / 3)]
    {
        for low in (0..LANE).filter(|low| low & step == 0) {
            let difference = (words[low] >> step ^ words[low + step]) & mask;
            words[low] ^= difference << step;
            words[low + step] ^= difference;
        }
    }
}

/// For each line, how many of so many pieces would lie on it, if they were dropped on a quarter at random.
fn loads(quarter: &Quarter, pieces: usize) -> Vec<f64> {
    let cells = || quarter.rows.iter().flatten();
    let lines = u64::BITS - cells().fold(0, |all, (_, lines)| all | lines).leading_zeros();
    let on_line = |line: u32| cells().filter(|(_, lines)| lines >> line & 1 == 1).count();
    (0..lines).map(|line| (on_line(line) * pieces) as f64 / cells().count() as f64).collect()
}

/// A join is sparse if two random placements would clash on so many lines. Where ones are slow to count, so is a dense
/// join, and it gives way sooner.
pub(super) fn sparse_from(cpu: Cpu) -> f64 {
    struct Clashes;
    impl Kernel for Clashes {
        type Output = f64;

        fn run<V: Vector>(self) -> f64 {
            if V::COUNTS_ONES { 5.6 } else { 5.2 }
        }
    }
    cpu.run_on_vectors(Clashes)
}

/// Builds the trees of one colour's quarter on side 0, for joins with its quarter on side 1.
pub(super) struct Slicer {
    /// For each line, about which share of the walked placements lie on it.
    usage: Vec<f64>,
    is_sparse: bool,
}

impl Slicer {
    pub fn new(quarters: &[Quarter; 2], pieces: [usize; 2], sparse_from: f64) -> Self {
        let [sliced, walked] = [0, 1].map(|side| loads(&quarters[side], pieces[side]));
        let clashes: f64 = sliced.iter().zip(&walked).map(|(a, b)| a * b).sum();
        Self { usage: walked.iter().map(|load| 1.0 - (-load).exp()).collect(), is_sparse: clashes >= sparse_from }
    }

    pub fn tree(&self, batch: Batch) -> Tree {
        let (mut lines, mut units, mut lanes) = (batch.lines(), Vec::new(), Vec::new());
        for (group, &[start, end]) in batch.walked.bounds.array_windows().enumerate() {
            if self.is_sparse {
                units.extend((start..end).map(|at| Unit::of(&lines, at..at + 1, group)));
            } else {
                form_lanes(&mut lines, start..end, 0, &mut lanes);
                units.extend(lanes.drain(..).map(|lane| Unit::of(&lines, lane, group)));
            }
        }
        let (mut root, left) = self.node(&lines, &mut units, 0);
        root.slices.extend((left > 0).then(|| self.slice(&lines, &units[units.len() - left..])));
        Tree { root, is_sparse: self.is_sparse }
    }

    fn units_per_slice(&self) -> usize {
        if self.is_sparse { PLACES } else { LANES }
    }

    /// The `units` all lie on the `common` lines. Says how many fill no slice. Those end up last, for another node.
    fn node(&self, lines: &[u64], mut units: &mut [Unit], common: u32) -> (Node, usize) {
        watch::checkpoint();
        let (mut node, mut tried) = (Node::default(), common);
        while (common.count_ones() as usize) < MAX_DEPTH
            && let Some(line) = self.best_line(units, tried)
        {
            tried |= 1 << line;
            let on_line = partition(units, |unit| unit.common >> line & 1 == 1);
            if on_line >= self.units_per_slice() {
                let (child, left) = self.node(lines, &mut units[..on_line], common | 1 << line);
                node.children.push((line, child));
                units = &mut units[on_line - left..];
            }
        }
        let slices = units.chunks_exact(self.units_per_slice());
        let left = slices.remainder().len();
        node.slices.extend(slices.map(|units| self.slice(lines, units)));
        (node, left)
    }

    /// Of the lines that seem to have units for a slice, the one that the most pairs of placements share.
    fn best_line(&self, units: &[Unit], tried: u32) -> Option<usize> {
        let (mut counts, step) = ([0_u32; FILTERED_LINES], (units.len() / SAMPLE) | 1);
        for unit in units.iter().step_by(step) {
            for (line, count) in counts.iter_mut().enumerate() {
                *count += u32::from(unit.common & !tried & 1 << line != 0);
            }
        }
        let score = |&line: &usize| self.usage[line] * f64::from(counts[line]);
        // Where cells are missing, the last lines may not reach the walked quarter at all.
        let lines = 0..self.usage.len().min(FILTERED_LINES);
        let lines = lines.filter(|&line| counts[line] as usize * step >= self.units_per_slice());
        lines.max_by(|a, b| score(a).total_cmp(&score(b)))
    }

    fn slice(&self, lines: &[u64], units: &[Unit]) -> Slice {
        let mut groups: Vec<u16> = units.iter().map(|unit| unit.group).collect();
        groups.resize(self.units_per_slice(), 0);
        let (mut lanes, mut everything) = ([[0; LANE]; LANES], CacheLine::default());
        for (first_place, unit) in (0..PLACES).step_by(PLACES / self.units_per_slice()).zip(units) {
            for (place, &lines) in (first_place..).zip(&lines[unit.start as usize..][..unit.len.into()]) {
                lanes.as_flattened_mut()[place] = lines;
                everything.0[place / 32] |= 1 << (place % 32);
            }
        }
        let mut spared = vec![everything; self.usage.len()];
        for (number, on_lines) in lanes.iter_mut().enumerate() {
            transpose(on_lines);
            for (line, spared) in spared.iter_mut().enumerate() {
                let on_line = (on_lines[line % LANE] >> (line - line % LANE)) as u16;
                spared.0[number / 2] &= !(u32::from(on_line) << (LANE * (number % 2)));
            }
        }
        Slice { groups, everything, spared }
    }
}
