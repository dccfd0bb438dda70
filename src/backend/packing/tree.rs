//! The branch and bound for the solutions of exactly one weight.
//!
//! Each open slab has a *cap*: the most that it may hold. A node is cut when the caps fall short of what is needed.
//! Otherwise the slab with the highest cap either holds just that much, in each possible way, or has its cap lowered by
//! one. So the fullest slabs come first: they have the fewest fillings, and leave the least to the others.

use std::cmp::Reverse;

use super::mirrors::Mirror;
use super::set::Set;
use super::slabs::Slab;
use crate::backend::walk::{Node, Tree};

/// The nodes that may go into lowering one cap.
const TIGHTENING_WORK: u64 = 1 << 11;

/// A slab that is still to be filled.
#[derive(Clone, Copy)]
struct Open<const WORDS: usize> {
    slab: usize,
    cap: u32,
    free: Set<WORDS>,
}

#[derive(Clone, Copy)]
struct Level<const WORDS: usize> {
    /// The slab that is being filled, with the weight that it still lacks as its cap. At 0, the next slab is chosen.
    filling: Open<WORDS>,
    /// The weight that the whole board lacks.
    need: u32,
    /// The children that are left, while a slab is filled.
    untried: Set<WORDS>,
    /// The open slabs of the last node that chose among them are these of `SlabTree::open`.
    open: (usize, usize),
    /// Where the slab's vertices begin in `SlabTree::chosen`, and where they end.
    chosen: (usize, usize),
}

#[derive(Clone)]
pub(super) struct SlabTree<'a, const WORDS: usize> {
    slabs: &'a [Slab<WORDS>],
    mirrors: &'a [Mirror],
    levels: Vec<Level<WORDS>>,
    open: Vec<Open<WORDS>>,
    /// The slab and bit of each vertex on the path.
    chosen: Vec<(usize, usize)>,
    /// The nodes so far, with those that went into the caps.
    pub work: u64,
}

impl<'a, const WORDS: usize> SlabTree<'a, WORDS> {
    /// With `mirrors` it loses solutions, but keeps an image of each.
    pub fn new(slabs: &'a [Slab<WORDS>], mirrors: &'a [Mirror], need: u32) -> Self {
        let open = slabs.iter().enumerate().map(|(slab, table)| Open { slab, cap: need, free: table.all() }).collect();
        let filling = Open { slab: usize::MAX, cap: 0, free: Set::EMPTY };
        let root = Level { filling, need, untried: Set::EMPTY, open: (0, slabs.len()), chosen: (0, 0) };
        Self { slabs, mirrors, levels: vec![root], open, chosen: Vec::new(), work: 0 }
    }

    /// Whether the one slab that is filled has a lesser image. The caps at the root bound every image of a solution
    /// alike, so the least image is searched with the same ones.
    fn has_lesser_image(&self) -> bool {
        let set_of = |image: &dyn Fn(usize, usize) -> usize| {
            let mut set = Set::<WORDS>::EMPTY;
            self.chosen.iter().for_each(|&(slab, bit)| set.flip(image(slab, bit)));
            set
        };
        let own = set_of(&|_, bit| bit);
        self.mirrors.iter().any(|mirror| set_of(&|slab, bit| mirror[slab][bit]) < own)
    }

    /// Stacks the slabs that a full one leaves open, with lower caps. Returns by how much those pass the need, if they do.
    fn tighten(&mut self) -> Option<u32> {
        if self.levels.last()?.chosen.0 == 0 && self.has_lesser_image() {
            return None;
        }
        let level = self.levels.last_mut()?;
        let ((start, end), filled, need) = (level.open, level.filling.slab, level.need);
        let others = self.open[start..end].iter().filter(|open| open.slab != filled);
        let mut spare = others.map(|open| u64::from(open.cap.min(need))).sum::<u64>().checked_sub(need.into())?;
        self.open.truncate(end);
        for at in start..end {
            let Open { slab, cap, mut free } = self.open[at];
            if slab == filled || cap == 0 {
                continue;
            }
            if let Some(filled) = self.slabs.get(filled) {
                let rivals = filled.rivals_in(slab);
                self.chosen[level.chosen.0..].iter().for_each(|&(_, bit)| free = free.without(&rivals[bit]));
            }
            let cap = cap.min(need);
            let lower = self.slabs[slab].bound(free, cap);
            spare = spare.checked_sub((cap - lower).into())?;
            self.open.push(Open { slab, cap: lower, free });
            self.work += 1;
        }
        level.open = (end, self.open.len());
        // A lone slab is searched at once, and would be searched twice.
        if let open @ [_, _, ..] = &mut self.open[end..] {
            for Open { slab, cap, free } in open {
                let limit = self.work + TIGHTENING_WORK;
                while *cap > 0 && !self.slabs[*slab].may_hold(*free, *cap, &mut self.work, limit) {
                    (*cap, spare) = (*cap - 1, spare.checked_sub(1)?);
                }
            }
        }
        u32::try_from(spare).ok().or(Some(u32::MAX))
    }
}

impl<const WORDS: usize> Tree for SlabTree<'_, WORDS> {
    #[inline(always)]
    fn open(&mut self, only_count: bool) -> Node {
        self.work += 1;
        let level = self.levels.last_mut().expect("the root");
        let Open { slab, cap, free } = level.filling;
        if level.need == 0 {
            level.open.0 = level.open.1;
            return Node { solutions: 1, children: 0 };
        } else if cap == 0 {
            let Some(spare) = self.tighten() else {
                let level = self.levels.last_mut().expect("the root");
                level.open.0 = level.open.1;
                return Node::DEAD;
            };
            return Node { solutions: 0, children: spare as usize + 1 };
        }
        debug_assert!(cap <= level.need, "a slab is filled with no more than the board lacks");
        let slab = &self.slabs[slab];
        // The first vertex is the heaviest.
        if only_count && level.need == 1 && slab.weights[0] == 1 {
            return Node { solutions: free.len() as u64, children: 0 };
        }
        level.untried = slab.needed(free, cap);
        Node { solutions: 0, children: level.untried.len() }
    }

    #[inline(always)]
    fn descend(&mut self) -> bool {
        let level = self.levels.last_mut().expect("the root");
        let Open { slab, cap, .. } = level.filling;
        if cap == 0 {
            let open = &mut self.open[level.open.0..level.open.1];
            let room: u64 = open.iter().map(|open| u64::from(open.cap)).sum();
            let fullest = open.iter_mut().min_by_key(|open| (Reverse(open.cap), open.free.len()));
            let Some(fullest) = fullest.filter(|_| room >= level.need.into()) else { return false };
            let child = Level { filling: *fullest, chosen: (self.chosen.len(), self.chosen.len()), ..*level };
            fullest.cap -= 1;
            self.levels.push(child);
            return true;
        }
        while let Some(bit) = level.untried.pop_last() {
            let free = self.slabs[slab].take(&mut level.filling.free, bit);
            let weight = self.slabs[slab].weights[bit];
            if weight <= cap {
                self.chosen.push((slab, bit));
                let (filling, need) = (Open { slab, cap: cap - weight, free }, level.need - weight);
                let chosen = (level.chosen.0, self.chosen.len());
                let child = Level { filling, need, untried: Set::EMPTY, open: level.open, chosen };
                self.levels.push(child);
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn ascend(&mut self) {
        self.levels.pop();
        self.chosen.truncate(self.levels.last().expect("the root").chosen.1);
    }

    fn chosen(&self) -> Vec<u32> {
        self.chosen.iter().map(|&(slab, bit)| self.slabs[slab].vertices[bit]).collect()
    }
}
