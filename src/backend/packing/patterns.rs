//! Linear patterns: the cells whose last coordinate is a·x + c modulo m, where x are the other coordinates.
//!
//! Where the torus of side m has such a solution, as in Klarner's cubes, every box in it is free of attacks, and some
//! boxes are fuller than others. No rule for the good slopes is built in: the patterns are tried on the graph.

use std::cmp::Reverse;

use itertools::Itertools;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::graph::Graph;
use crate::base::watch;

/// About how many lines are looked at to rank the slopes.
const RANKING_WORK: usize = 400_000_000;
/// The most slopes that are tried for one modulus.
const MOST_SLOPES: usize = 6000;
/// This many moduli are kept, and the best slopes of each are tried with every constant.
const FAMILIES: usize = 3;
const FINALISTS: usize = 160;

#[derive(Clone)]
pub(super) struct Pattern {
    modulus: usize,
    slopes: Vec<usize>,
    constant: usize,
    /// A torus that is smaller than the board starts this far in, on each axis.
    margins: Vec<usize>,
}

/// Patterns with their weights, the heaviest first.
pub(super) type Ranked = Vec<(Reverse<u32>, Pattern)>;

pub(super) struct Patterns<'a> {
    graph: &'a Graph,
    vertex_at: Vec<Option<u32>>,
}

impl Pattern {
    /// For each line along the last axis, its first cell and a·x.
    fn heights(&self, side: usize) -> Vec<(usize, usize)> {
        let axes = self.slopes.iter().zip(&self.margins);
        axes.fold(vec![(0, 0)], |lines, (slope, margin)| {
            let steps = (0..side.min(self.modulus)).map(|at| (at + margin, slope * at % self.modulus)).collect_vec();
            let wrap = |height: usize| height.checked_sub(self.modulus).unwrap_or(height);
            let lines = lines.into_iter().cartesian_product(&steps);
            lines.map(|((cell, height), (at, rise))| ((cell + at) * side, wrap(height + rise))).collect()
        })
    }

    /// The constant that puts the most cells on the board, and one that makes the pattern symmetric about its centre.
    fn likely_constants(&self, side: usize) -> impl Iterator<Item = usize> + use<> {
        let (modulus, span) = (self.modulus, side.min(self.modulus));
        let mut lines_at = vec![0; modulus];
        self.heights(side).iter().for_each(|&(_, height)| lines_at[height] += 1);
        let inside =
            |&constant: &usize| (0..span).map(|at| lines_at[(at + modulus - constant) % modulus]).sum::<usize>();
        let corner = (span - 1) * self.slopes.iter().sum::<usize>();
        let centred = (0..modulus).find(|constant| (corner + 2 * constant) % modulus == (span - 1) % modulus);
        (0..modulus).max_by_key(inside).into_iter().chain(centred).dedup()
    }
}

impl<'a> Patterns<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, vertex_at: graph.vertices_by_cell() }
    }

    /// For each of the best moduli, its best patterns.
    pub fn families(&self, dice: &mut ChaCha8Rng) -> Vec<Ranked> {
        let graph = self.graph;
        let (side, axes) = (graph.side, graph.dimensions - 1);
        // A torus of d dimensions has queens in a linear pattern only if each prime in its side is above 2^d.
        let moduli = side.saturating_sub(3).max(2)..=(side + 8).max((1 << graph.dimensions) + 3);
        let lines = side.pow(axes as u32) * graph.lines.values().len().div_ceil(graph.len().max(1)).max(1);
        let each = (RANKING_WORK / lines / moduli.clone().count()).clamp(1, MOST_SLOPES);
        let with = |pattern: &Pattern, constant| Pattern { constant, ..pattern.clone() };
        let family = |modulus: usize| {
            let all = modulus.saturating_pow(axes as u32);
            let candidates = (0..all.min(each)).map(|number| {
                let number = if all <= each { number } else { dice.random_range(0..all) };
                let slopes = (0..axes as u32).map(|axis| number / modulus.pow(axis) % modulus).collect();
                Pattern { modulus, slopes, constant: 0, margins: vec![side.saturating_sub(modulus) / 2; axes + 1] }
            });
            let likely = candidates.flat_map(|it| it.likely_constants(side).map(move |constant| with(&it, constant)));
            self.rank(likely.collect())
        };
        let families = moduli.map(family).sorted_by_key(|ranked| ranked[0].0).take(FAMILIES).collect_vec();
        let refine = |ranked: Ranked| {
            let finalists =
                ranked.iter().map(|(_, it)| it).unique_by(|it| &it.slopes).take(FINALISTS.min(each / 16 + 1));
            self.rank(finalists.flat_map(|it| (0..it.modulus).map(|constant| with(it, constant))).collect())
        };
        families.into_iter().map(refine).collect()
    }

    fn rank(&self, patterns: Vec<Pattern>) -> Ranked {
        let weigh = |pattern| (Reverse(self.graph.weight_of(&self.vertices(&pattern))), pattern);
        let weighed: Vec<_> = patterns.into_par_iter().map(weigh).collect();
        weighed.into_iter().sorted_by_key(|&(weight, _)| weight).collect()
    }

    /// The vertices of the pattern, without any that an earlier one attacks.
    pub fn vertices(&self, pattern: &Pattern) -> Vec<u32> {
        watch::checkpoint();
        let (graph, margin) = (self.graph, pattern.margins[pattern.slopes.len()]);
        let cells = pattern.heights(graph.side).into_iter().filter_map(|(line, height)| {
            let last = (height + pattern.constant) % pattern.modulus + margin;
            (last < graph.side).then_some(line + last)
        });
        graph.greedy(cells.filter_map(|cell| self.vertex_at[cell]))
    }

    /// A random pattern of a family. The heavy ones are likelier, but a lighter one may leave more to be gained.
    pub fn draw(&self, ranked: &Ranked, dice: &mut ChaCha8Rng) -> Pattern {
        let lightest = ranked[(ranked.len() - 1) >> dice.random_range(0..6)].0;
        let among = ranked.partition_point(|&(weight, _)| weight <= lightest);
        self.shift(&ranked[dice.random_range(0..among)].1, dice)
    }

    /// The pattern at a random place on the board, or half of the time where it is.
    pub fn shift(&self, pattern: &Pattern, dice: &mut ChaCha8Rng) -> Pattern {
        let (mut pattern, spare) = (pattern.clone(), self.graph.side.saturating_sub(pattern.modulus));
        if dice.random() {
            pattern.margins.fill_with(|| dice.random_range(0..=spare));
        }
        pattern
    }
}
