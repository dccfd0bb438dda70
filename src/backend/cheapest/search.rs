//! The tree. A node keeps the options that still fit and whose net cost leaves room for a better cover, and branches on
//! the item that has the fewest to spare. Its k-th child takes the k-th cheapest of them, and rules out those before.

use std::collections::HashMap;

use itertools::Itertools;

use super::prices;
use crate::backend::Scoreboard;
use crate::backend::simd::ones;
use crate::base::error::{Error, Result};
use crate::base::number::gcd;
use crate::base::ragged::Ragged;
use crate::base::watch;
use crate::question::{Direction, Evidence, View};

/// Costs are scaled up by at most this factor, so that a share of a small one is not lost.
const FINEST: i64 = 1 << 12;
/// No sum of scaled costs or prices passes this.
const LARGEST: i128 = 1 << 60;
/// The toll of what may no longer be used. A sum that has it stays far above any net cost.
const SHUT: i64 = i64::MAX;

/// A *slot* is an item, or for a secondary item one of its colours. Its *toll* is minus its price.
struct Search {
    /// Scaled, and negated for the dearest cover.
    costs: Vec<i64>,
    /// For each option its slots, the primary items first, and how many those are.
    slots: Ragged<u32>,
    primaries: Vec<u32>,
    /// For each option, the [`marks`] of its slots. Most options that no longer fit are dropped by these alone.
    marks: Vec<u128>,
    /// For each slot, those that its use shuts at once.
    excludes: Ragged<u32>,
    tolls: Vec<i64>,
    /// For each primary item, how many more times it must be used, and may be.
    uses: Vec<[i64; 2]>,
    /// The live options of a node, and its items that must still be used, are the first so many of these.
    live: Vec<u32>,
    needy: Vec<u32>,
    is_ruled_out: Vec<bool>,
    /// Each toll that has changed, with its value before.
    trail: Vec<(u32, i64)>,
    /// For each primary item, its live options and their least share of a net cost. Only one node has these at a time.
    offers: Vec<(i64, i64)>,
    /// The children that the nodes on the path have left, each with its net cost. The next one is last.
    children: Vec<(i64, u32)>,
    /// A better cover costs at most this.
    limit: i64,
}

/// An open node.
struct Frame {
    /// No cover below it costs less.
    bound: i64,
    live: usize,
    needy: usize,
    trail: usize,
    children: usize,
    /// The children that have been tried. The last is the chosen one.
    tried: Vec<u32>,
}

/// A bit for each of these slots that is among the first 128.
fn marks(slots: impl Iterator<Item = u32>) -> u128 {
    slots.fold(0, |marks, slot| marks | 1u128.unbounded_shl(slot))
}

impl Search {
    fn new(view: &View, costs: Vec<i64>) -> Self {
        let model = &*view.model;
        let uses = prices::uses(model);
        let mut tolls = prices::first(model, &costs, &uses).into_iter().map(|price| -price).collect_vec();
        let mut numbers: HashMap<_, u32> = HashMap::new();
        let mut slots_of_item = vec![Vec::new(); model.items.len()];
        let mut of_slot = (0..model.primary).map(|item| (item, 0)).collect_vec();
        let mut slot = |item: usize, colour: u32| match item < model.primary {
            true => item as u32,
            false => *numbers.entry((item, colour)).or_insert_with(|| {
                slots_of_item[item].push(of_slot.len() as u32);
                of_slot.push((item, colour));
                of_slot.len() as u32 - 1
            }),
        };
        let mut slots = Ragged::default();
        for entries in model.options.iter() {
            slots.push(entries.iter().map(|entry| slot(entry.item as usize, entry.colour)).sorted_unstable());
        }
        let excluded = |(own, &(item, colour)): (u32, &(usize, u32))| {
            slots_of_item[item].iter().copied().filter(move |&other| other != own || colour == 0)
        };
        tolls.iter_mut().zip(&uses).filter(|(_, uses)| uses[1] == 0).for_each(|(toll, _)| *toll = SHUT);
        tolls.resize(of_slot.len(), 0);
        Self {
            primaries: slots
                .iter()
                .map(|own| own.partition_point(|&slot| (slot as usize) < model.primary) as u32)
                .collect(),
            marks: slots.iter().map(|own| marks(own.iter().copied())).collect(),
            excludes: (0..).zip(&of_slot).map(excluded).collect(),
            live: (0..costs.len() as u32).collect(),
            needy: (0..model.primary as u32).collect(),
            is_ruled_out: vec![false; costs.len()],
            trail: Vec::new(),
            offers: vec![(0, 0); model.primary],
            children: Vec::new(),
            limit: LARGEST as i64,
            costs,
            slots,
            tolls,
            uses,
        }
    }

    #[inline(always)]
    fn net_cost(&self, option: usize) -> i64 {
        let sum = self.slots[option]
            .iter()
            .fold(self.costs[option].into(), |sum: i128, &slot| sum + i128::from(self.tolls[slot as usize]));
        sum.min(SHUT.into()) as i64
    }

    fn set_toll(&mut self, slot: u32, toll: i64) {
        self.trail.push((slot, std::mem::replace(&mut self.tolls[slot as usize], toll)));
    }

    /// Returns the marks of the slots that it shuts.
    fn choose(&mut self, option: usize) -> u128 {
        let trail = self.trail.len();
        for place in 0..self.slots[option].len() {
            let slot = self.slots[option][place];
            if let Some([least, most]) = self.uses.get_mut(slot as usize) {
                (*least, *most) = (*least - 1, *most - 1);
                if *most == 0 {
                    self.set_toll(slot, SHUT);
                }
            }
            (0..self.excludes[slot as usize].len())
                .for_each(|other| self.set_toll(self.excludes[slot as usize][other], SHUT));
        }
        marks(self.trail[trail..].iter().map(|&(slot, _)| slot))
    }

    fn take_back(&mut self, option: usize, trail: usize) {
        self.trail.drain(trail..).rev().for_each(|(slot, toll)| self.tolls[slot as usize] = toll);
        for &item in &self.slots[option][..self.primaries[option] as usize] {
            self.uses[item as usize].iter_mut().for_each(|times| *times += 1);
        }
    }

    /// Moves the options that fit to the front, and gathers the offers. Returns how many there are.
    fn sift(&mut self, live: usize, room: i64, shut: u128) -> usize {
        let mut kept = 0;
        for first in (0..live).step_by(64) {
            // The answers are gathered in a word, since a branch on each would mispredict.
            let is_open = |&option: &u32| u64::from(self.marks[option as usize] & shut == 0);
            let open = self.live[first..live.min(first + 64)].iter().rfold(0, |open, it| open << 1 | is_open(it));
            for place in ones(open).map(|bit| first + bit) {
                let option = self.live[place] as usize;
                let net = self.net_cost(option);
                if net <= room && !self.is_ruled_out[option] {
                    self.offer(option, net);
                    self.live.swap(kept, place);
                    kept += 1;
                }
            }
        }
        kept
    }

    #[inline(always)]
    fn offer(&mut self, option: usize, net: i64) {
        let items = &self.slots[option][..self.primaries[option] as usize];
        let share = if net < 1 << 32 { (net as u32 / items.len() as u32).into() } else { net / items.len() as i64 };
        for &item in items {
            let (options, least) = &mut self.offers[item as usize];
            (*options, *least) = (*options + 1, share.min(*least));
        }
    }

    /// Opens the node below one that had so many `live` options and `needy` items, unless it has no better cover.
    fn open(&mut self, mut bound: i64, live: usize, needy: usize, shut: u128) -> Option<Frame> {
        (bound <= self.limit).then_some(())?;
        let needy = itertools::partition(&mut self.needy[..needy], |&item| self.uses[item as usize][0] > 0);
        self.needy[..needy].iter().for_each(|&item| self.offers[item as usize] = (0, SHUT));
        let live = self.sift(live, self.limit - bound, shut);
        let mut hardest = None;
        for &item in &self.needy[..needy] {
            let ((options, least), [need, _]) = (self.offers[item as usize], self.uses[item as usize]);
            bound = bound.saturating_add(least.saturating_mul(need));
            if options < need || bound > self.limit {
                return None;
            }
            hardest = hardest.into_iter().chain([(options - need, -least, item)]).min();
        }
        let children = self.children.len();
        for place in 0..needy {
            let item = self.needy[place];
            if let rise @ 1.. = self.offers[item as usize].1 {
                self.set_toll(item, self.tolls[item as usize] - rise);
            }
        }
        for &option in &self.live[..live] {
            if hardest.is_none_or(|(.., item)| self.slots[option as usize].contains(&item)) {
                self.children.push((self.net_cost(option as usize), option));
            }
        }
        self.children[children..].sort_unstable_by(|a, b| b.cmp(a));
        Some(Frame { bound, live, needy, trail: self.trail.len(), children, tried: Vec::new() })
    }
}

/// The factor by which the costs are scaled, and the least difference between those of two covers.
fn scale(view: &View) -> Result<(i64, i64)> {
    let model = &view.model;
    let dearest = model.costs.iter().copied().max().unwrap_or(0).max(1);
    // Each use of an item pays at most about one cost, and an option of many items may cut as many from a price.
    let (uses, longest) = (
        prices::uses(model).iter().map(|uses| i128::from(uses[1])).sum::<i128>(),
        model.options.iter().map(<[_]>::len).max(),
    );
    let weight = 8 * i128::from(dearest) * (uses + 1) * longest.unwrap_or(1) as i128;
    let too_large = || Error::too_large("its costs times its size are past the limit of 2^57; try --backend multi");
    let scale = Some((LARGEST / weight).min(FINEST.into()) as i64).filter(|&scale| scale > 0).ok_or_else(too_large)?;
    let divisor = model.costs.iter().fold(0, |divisor, &cost| gcd(divisor, cost));
    Ok((scale, scale * divisor.max(1) as i64))
}

pub(super) fn run(view: &View, scores: &mut dyn Scoreboard) -> Result<()> {
    let (scale, step) = scale(view)?;
    let scale = if scores.standing().direction == Direction::Least { scale } else { -scale };
    let costs = (0..view.model.options.len()).map(|option| scale * view.model.cost_of(option) as i64).collect();
    let mut search = scores.stats().set_up(|| Search::new(view, costs));
    search.limit = scores.standing().best.map_or(search.limit, |best| scale * best as i64 - step);
    let paid = search.tolls.iter().zip(&search.uses).filter(|(toll, _)| **toll != SHUT);
    let bound = paid.map(|(toll, &uses)| prices::least_paid(-toll, uses)).sum::<i128>().min(LARGEST) as i64;

    let (mut path, mut nodes) = (Vec::<Frame>::new(), 1);
    let mut arrived = search.open(bound, search.live.len(), search.needy.len(), 0);
    if let Some(root) = &arrived {
        // The least multiple of the step that is no lower.
        let least = -(-root.bound).div_euclid(step) * step;
        scores.offer_bound((least / scale).max(0) as u64, Evidence::Exhaustive)?;
    }
    loop {
        watch::checkpoint();
        if let Some(frame) = arrived.take() {
            let chosen = || path.iter().filter_map(|frame| frame.tried.last().copied());
            let cost = (frame.needy == 0).then(|| chosen().map(|option| search.costs[option as usize]).sum::<i64>());
            if let Some(cost) = cost.filter(|&cost| cost <= search.limit) {
                search.limit = cost - step;
                scores.offer_board(view.solution(chosen()))?;
            }
            path.push(frame);
        }
        let Some(frame) = path.last_mut() else { break };
        frame.tried.last().into_iter().for_each(|&option| search.take_back(option as usize, frame.trail));
        match search.children[frame.children..].last().copied().filter(|(net, _)| frame.bound + net <= search.limit) {
            Some((net, option)) => {
                search.children.pop();
                search.is_ruled_out[option as usize] = true;
                frame.tried.push(option);
                let shut = search.choose(option as usize);
                (arrived, nodes) = (search.open(frame.bound + net, frame.live, frame.needy, shut), nodes + 1);
            }
            None => {
                search.children.truncate(frame.children);
                frame.tried.iter().for_each(|&option| search.is_ruled_out[option as usize] = false);
                path.pop();
            }
        }
    }
    scores.stats().nodes = Some(nodes);
    scores.offer_exhausted(Evidence::Exhaustive)
}
