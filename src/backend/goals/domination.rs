//! Branch and bound for K pieces that dominate, on bit sets.
//!
//! A node branches on the cell that the fewest live options reach. Its k-th child takes the k-th of them and rules out
//! those before it, so each set is met once. An option's *gain* is how many cells it would newly reach. The greatest
//! gains must add up to all that is left, and an option that cannot join them to do so is dropped.
//!
//! With symmetries, a child also rules out the images of the earlier ones under those that fix every chosen piece.
//! This is the orbital branching of Ostrowski, Linderoth, Rossi and Smriglio (2011).

use itertools::Itertools;

use super::set::{self, Block, Sets};
use crate::backend::simd::Cpu;
use crate::backend::walk::{Node, Tree};
use crate::model::Model;

/// With fewer pieces left, the bound by shares costs more than it saves.
const SHARES_FROM: u32 = 3;

/// A *target* is a cell to be reached, or a given piece.
pub(super) struct Coverage {
    pieces: u32,
    targets: usize,
    /// For each option, how many pieces it stands for.
    weights: Vec<u32>,
    is_weighted: bool,
    /// For each option its targets, and for each target its options.
    reach: Sets,
    reached_by: Sets,
    /// For each option, itself and those that share a line with it.
    rivals: Sets,
    has_lines: bool,
    symmetries: Vec<Vec<u32>>,
}

impl Coverage {
    pub fn new(model: &Model, symmetries: Vec<Vec<u32>>) -> Self {
        let (columns, options, targets) = (model.columns(), model.options.len(), model.primary - 1);
        let users = |item: usize| columns[item].iter().map(|&(option, _)| option as usize);
        let items = |option: usize| model.options[option].iter().map(|entry| entry.item as usize);
        let weights = (0..options).map(|option| items(option).filter(|&item| item == 0).count() as u32).collect_vec();
        let own_targets = |option| items(option).filter(|item| (1..model.primary).contains(item)).map(|item| item - 1);
        let rivals = |option| items(option).filter(|&item| item >= model.primary).flat_map(users).chain([option]);
        Self {
            pieces: model.bounds_of(0).least,
            targets,
            is_weighted: weights.iter().any(|&weight| weight > 1),
            weights,
            reach: Sets::new(targets, (0..options).map(own_targets)),
            reached_by: Sets::new(options, (1..model.primary).map(users)),
            rivals: Sets::new(options, (0..options).map(rivals)),
            has_lines: model.items.len() > model.primary,
            symmetries,
        }
    }
}

#[derive(Clone)]
struct Level {
    /// The option that led here.
    option: u32,
    wanted: u32,
    unreached: Vec<Block>,
    live: Vec<Block>,
    /// Those that are left, the next one last.
    children: Vec<u32>,
    /// The numbers of the symmetries that fix every chosen option.
    symmetries: Vec<u32>,
}

#[derive(Clone)]
pub(super) struct CoverTree<'a> {
    coverage: &'a Coverage,
    cpu: Cpu,
    /// Those past `depth` are kept for their memory.
    levels: Vec<Level>,
    depth: usize,
    /// Room for one node's work: the gain of each option, the live options by falling gain, where each gain goes among
    /// those, and a set of targets.
    gains: Vec<u32>,
    ranked: Vec<u32>,
    places: Vec<u32>,
    unshared: Vec<Block>,
}

impl<'a> CoverTree<'a> {
    pub fn new(coverage: &'a Coverage, cpu: Cpu) -> Self {
        let (options, targets) = (coverage.weights.len(), coverage.targets);
        let root = Level {
            option: 0,
            wanted: coverage.pieces,
            unreached: set::of(targets, 0..targets),
            live: set::of(options, 0..options),
            children: Vec::new(),
            symmetries: (0..coverage.symmetries.len() as u32).collect(),
        };
        let (gains, unshared) = (vec![0; options], set::empty(targets));
        Self { coverage, cpu, levels: vec![root], depth: 0, gains, ranked: Vec::new(), places: Vec::new(), unshared }
    }

    /// Works out the gains, and sorts the live options by them.
    #[inline(always)]
    fn rank(&mut self, unreached: u32) {
        let level = &self.levels[self.depth];
        self.places.clear();
        self.places.resize(unreached as usize + 1, 0);
        for option in set::members(&level.live) {
            let gain = set::common(self.coverage.reach.get(option), &level.unreached);
            self.gains[option] = gain;
            self.places[gain as usize] += 1;
        }
        let mut higher = 0;
        for place in self.places.iter_mut().rev() {
            higher += std::mem::replace(place, higher);
        }
        self.ranked.resize(higher as usize, 0);
        for option in set::members(&level.live) {
            let place = &mut self.places[self.gains[option] as usize];
            self.ranked[*place as usize] = option as u32;
            *place += 1;
        }
    }

    /// A target costs at least its share of the greatest gain that has it, and the shares must not pass the pieces.
    #[inline(always)]
    fn are_shares_too_many(&mut self, mut unreached: u32) -> bool {
        let level = &self.levels[self.depth];
        self.unshared.copy_from_slice(&level.unreached);
        let mut shares = 0.0;
        for &option in &self.ranked {
            let (reach, gain) = (self.coverage.reach.get(option as usize), self.gains[option as usize]);
            if shares + f64::from(unreached) / f64::from(gain) > f64::from(level.wanted) + 1e-6 {
                return true;
            }
            let new = set::common(&self.unshared, reach);
            set::subtract(&mut self.unshared, reach);
            (shares, unreached) = (shares + f64::from(new) / f64::from(gain), unreached - new);
            if unreached == 0 {
                return false;
            }
        }
        true
    }

    /// Drops the options that cannot help, and lists those that reach the hardest target. False if none can.
    #[inline(always)]
    fn choose_children(&mut self, unreached: u32) -> bool {
        self.rank(unreached);
        let (coverage, wanted) = (self.coverage, self.levels[self.depth].wanted);
        let gain = |option: &u32| self.gains[*option as usize];
        let of_others: u32 = self.ranked.iter().take(wanted as usize - 1).map(gain).sum();
        if of_others + self.ranked.get(wanted as usize - 1).map_or(0, gain) < unreached {
            return false;
        }
        let useful = self.ranked.partition_point(|option| of_others + gain(option) >= unreached);
        for option in self.ranked.drain(useful..) {
            set::remove(&mut self.levels[self.depth].live, option as usize);
        }
        if wanted >= SHARES_FROM && self.are_shares_too_many(unreached) {
            return false;
        }
        let level = &mut self.levels[self.depth];
        let mut hardest = (u32::MAX, 0);
        for target in set::members(&level.unreached) {
            hardest = hardest.min((set::common(coverage.reached_by.get(target), &level.live), target));
            if hardest.0 == 0 {
                return false;
            }
        }
        let options = coverage.reached_by.get(hardest.1);
        level.children.extend(self.ranked.iter().rev().filter(|&&option| set::has(options, option as usize)));
        true
    }

    #[inline(always)]
    fn expand(&mut self, only_count: bool) -> Node {
        let (coverage, level) = (self.coverage, &mut self.levels[self.depth]);
        level.children.clear();
        let (unreached, wanted) = (set::size(&level.unreached), level.wanted);
        if wanted == 0 {
            return Node { solutions: (unreached == 0).into(), children: 0 };
        } else if coverage.is_weighted {
            let heavy = coverage.weights.iter().positions(|&weight| weight > wanted);
            heavy.for_each(|option| set::remove(&mut level.live, option));
        }
        if wanted == 1 {
            for target in set::members(&level.unreached) {
                if !set::intersect(&mut level.live, coverage.reached_by.get(target)) {
                    return Node::DEAD;
                }
            }
        }
        if wanted == 1 || unreached == 0 {
            // Any live option will do from here on.
            let are_free = wanted == 1 || !coverage.has_lines && !coverage.is_weighted;
            let ways =
                set::binomial(set::size(&level.live), wanted).filter(|&ways| are_free && (only_count || ways == 0));
            if let Some(solutions) = ways {
                return Node { solutions, children: 0 };
            }
            level.children.extend(set::members(&level.live).map(|option| option as u32));
        } else if !self.choose_children(unreached) {
            return Node::DEAD;
        }
        let Level { children, symmetries, .. } = &mut self.levels[self.depth];
        if symmetries.len() > 1 {
            let least_image =
                |&option: &u32| symmetries.iter().map(|&it| coverage.symmetries[it as usize][option as usize]).min();
            *children = children.iter().rev().copied().unique_by(least_image).collect();
            children.reverse();
        }
        Node { solutions: 0, children: children.len() }
    }
}

impl Tree for CoverTree<'_> {
    fn open(&mut self, only_count: bool) -> Node {
        self.cpu.compile(
            #[inline(always)]
            || self.expand(only_count),
        )
    }

    fn descend(&mut self) -> bool {
        let Some(option) = self.levels[self.depth].children.pop() else { return false };
        if self.levels.len() == self.depth + 1 {
            self.levels.push(self.levels[self.depth].clone());
        }
        let [level, below, ..] = &mut self.levels[self.depth..] else { unreachable!("a level was just added") };
        let (coverage, at) = (self.coverage, option as usize);
        (below.option, below.wanted) = (option, level.wanted - coverage.weights[at]);
        below.unreached.copy_from_slice(&level.unreached);
        set::subtract(&mut below.unreached, coverage.reach.get(at));
        below.live.copy_from_slice(&level.live);
        set::subtract(&mut below.live, coverage.rivals.get(at));
        below.symmetries.clear();
        set::remove(&mut level.live, at);
        for &symmetry in &level.symmetries {
            match coverage.symmetries[symmetry as usize][at] {
                image if image == option => below.symmetries.push(symmetry),
                image => set::remove(&mut level.live, image as usize),
            }
        }
        self.depth += 1;
        true
    }

    fn ascend(&mut self) {
        self.depth -= 1;
    }

    fn chosen(&self) -> Vec<u32> {
        self.levels[1..=self.depth].iter().map(|level| level.option).collect()
    }
}
