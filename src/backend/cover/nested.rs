//! The state that the search runs on: a matrix, and inside it ever smaller remainders, converted to bit sets.
//!
//! So a node costs what is left there, and not what the matrix had at first. A remainder is converted once the nodes
//! below it would have paid for that, going by those seen so far and by the last subtree at the same depth.

use std::sync::Arc;

use itertools::Either;
use rand_chacha::ChaCha8Rng;

use super::bits::Bits;
use super::cells::Cells;
use super::costs::{BitSetPolicy, CostModel};
use super::endgame::Endgame;
use super::keys::Keys;
use super::matrix::Matrix;
use super::meter::Meter;
use super::state::{Left, State};
use super::tables::Tables;
use crate::backend::scheduler::Tally;
use crate::backend::simd::Cpu;

/// The endgame keeps a set for each key of the matrix that it is given.
const MAX_ENDGAME_KEYS: usize = 1 << 15;
/// No fewer nodes can pay for converting.
const FEWEST_NODES: u64 = 8;

#[derive(Clone)]
enum Root<'a> {
    Cells(Box<Cells<'a>>),
    Bits(Bits),
}

/// What was left at one depth, numbered anew in the same order.
#[derive(Clone)]
struct Frame {
    depth: usize,
    matrix: Arc<Matrix>,
    bits: Bits,
    /// For each option, its number in the whole matrix and in the frame around this one.
    whole: Vec<u32>,
    outer: Vec<u32>,
}

/// The nodes that were made below the node at one depth of the path.
#[derive(Clone, Copy, Default)]
struct Usage {
    /// The value of [`NestedState::nodes`] on arrival.
    arrival: u64,
    /// A running mean over the earlier nodes at this depth.
    usual: u64,
}

#[derive(Clone)]
pub(in crate::backend) struct NestedState<'a> {
    pub(super) matrix: &'a Matrix,
    pub(super) cpu: Cpu,
    policy: BitSetPolicy,
    costs: CostModel,
    root: Root<'a>,
    frames: Vec<Frame>,
    /// For each option that is left, its number in the innermost frame.
    numbers: Vec<u32>,
    /// Cells and bit sets draw on dice differently, so a walk with dice must not depend on what was converted.
    has_dice: bool,
    most_ticks: u64,
    depth: usize,
    nodes: u64,
    usage: Vec<Usage>,
    endgame: Option<Endgame>,
    /// Room for the items and the options of a remainder.
    listed: (Vec<u32>, Vec<u32>),
}

impl<'a> NestedState<'a> {
    pub(super) fn new(matrix: &'a Matrix, cpu: Cpu, policy: BitSetPolicy) -> Self {
        let (costs, all) = (CostModel::of(matrix), Left { items: matrix.primary, options: matrix.options.len() });
        let root = if policy.fits(costs, all) && costs.node_in_bits(all) < costs.node_in_cells(all) {
            Root::Bits(Bits::new(Arc::new(Tables::new(matrix, cpu)), cpu))
        } else {
            Root::Cells(Box::new(Cells::new(matrix, cpu)))
        };
        Self {
            matrix,
            cpu,
            policy,
            costs,
            root,
            frames: Vec::new(),
            numbers: (0..all.options as u32).collect(),
            has_dice: false,
            most_ticks: costs.node_in_cells(all) as u64 / 3,
            depth: 0,
            nodes: 0,
            usage: vec![Usage::default()],
            endgame: None,
            listed: Default::default(),
        }
    }

    #[inline(always)]
    fn innermost(&mut self) -> Either<&mut Bits, &mut Cells<'a>> {
        match (self.frames.last_mut(), &mut self.root) {
            (Some(Frame { bits, .. }), _) | (None, Root::Bits(bits)) => Either::Left(bits),
            (None, Root::Cells(cells)) => Either::Right(cells),
        }
    }

    fn inner_matrix(&self) -> &Matrix {
        self.frames.last().map_or(self.matrix, |frame| &frame.matrix)
    }

    fn left(&self) -> Left {
        match (self.frames.last(), &self.root) {
            (Some(Frame { bits, .. }), _) | (None, Root::Bits(bits)) => bits.left(),
            (None, Root::Cells(cells)) => cells.left(),
        }
    }

    fn list_remainder(&mut self) {
        let (mut items, mut options) = std::mem::take(&mut self.listed);
        match self.innermost() {
            Either::Left(bits) => bits.remainder(&mut items, &mut options),
            Either::Right(cells) => (items, options) = cells.remainder(),
        }
        self.listed = (items, options);
    }

    /// Whether converting what is left would halve the cost of a node, and pay for itself in so many nodes.
    fn pays_to_convert(&mut self, nodes: u64) -> bool {
        let (left, costs, in_cells) = (self.left(), self.costs, self.innermost().is_right());
        let matrix = self.inner_matrix();
        let all = Left { items: matrix.primary, options: matrix.options.len() };
        let now = if in_cells { costs.node_in_cells(left) } else { costs.node_in_bits(all) };
        let converted = costs.node_in_bits(left);
        self.depth > 0
            && 2.0 * converted <= now
            && nodes as f64 * (now - converted) >= self.policy.reluctance * costs.conversion(left, matrix.items)
            && self.policy.fits(costs, left)
    }

    fn convert(&mut self) {
        self.list_remainder();
        let matrix = Arc::new(self.inner_matrix().part(&self.listed.0, &self.listed.1));
        let outer = std::mem::take(&mut self.listed.1);
        let in_whole = |&option: &u32| self.frames.last().map_or(option, |frame| frame.whole[option as usize]);
        let whole: Vec<u32> = outer.iter().map(in_whole).collect();
        whole.iter().zip(0..).for_each(|(&option, number)| self.numbers[option as usize] = number);
        let bits = Bits::new(Arc::new(Tables::new(&matrix, self.cpu)), self.cpu);
        self.frames.push(Frame { depth: self.depth, matrix, bits, whole, outer });
    }
}

impl State for NestedState<'_> {
    fn best_item(&mut self, dice: Option<&mut ChaCha8Rng>) -> Option<usize> {
        self.has_dice = dice.is_some();
        match self.innermost() {
            Either::Left(bits) => bits.best_item(dice),
            Either::Right(cells) => cells.best_item(dice),
        }
    }

    fn options_of(&self, item: usize, options: &mut Vec<u32>) {
        match (self.frames.last(), &self.root) {
            (Some(frame), _) => {
                let first = options.len();
                frame.bits.options_of(item, options);
                options[first..].iter_mut().for_each(|option| *option = frame.whole[*option as usize]);
            }
            (None, Root::Bits(bits)) => bits.options_of(item, options),
            (None, Root::Cells(cells)) => cells.options_of(item, options),
        }
    }

    fn choose(&mut self, option: u32) {
        let Usage { arrival, usual } = self.usage[self.depth];
        let expected = usual.max(self.nodes - arrival);
        let may_pay = expected >= FEWEST_NODES || self.policy.reluctance == 0.0;
        if may_pay && !self.has_dice && self.pays_to_convert(expected) {
            self.convert();
        }
        let number = self.numbers[option as usize];
        debug_assert!(self.frames.last().is_none_or(|frame| frame.whole[number as usize] == option), "it is left");
        match self.innermost() {
            Either::Left(bits) => bits.choose(number),
            Either::Right(cells) => cells.choose(number),
        }
        (self.depth, self.nodes) = (self.depth + 1, self.nodes + 1);
        if self.usage.len() == self.depth {
            self.usage.push(Usage::default());
        }
        self.usage[self.depth].arrival = self.nodes;
    }

    fn undo(&mut self) {
        while let Some(frame) = self.frames.pop_if(|frame| frame.depth == self.depth) {
            frame.whole.iter().zip(frame.outer).for_each(|(&option, number)| self.numbers[option as usize] = number);
        }
        match self.innermost() {
            Either::Left(bits) => bits.undo(),
            Either::Right(cells) => cells.undo(),
        }
        let usage = &mut self.usage[self.depth];
        usage.usual = (usage.usual + self.nodes - usage.arrival) / 2;
        self.depth -= 1;
    }

    fn ticks(&self) -> u64 {
        let Left { items, options } = self.left();
        self.most_ticks.min(60 + items as u64 / 16 + options as u64 / 8)
    }

    fn shortcut_cost(&self, item: usize) -> Option<u64> {
        let (left, size) = match (self.frames.last(), &self.root) {
            (Some(Frame { bits, .. }), _) | (None, Root::Bits(bits)) => (bits.left(), bits.size(item)),
            (None, Root::Cells(cells)) => (cells.left(), cells.size(item)),
        };
        // A forced move is cheaper to make than the endgame is to set up.
        (Endgame::suits(left) && size > 1).then_some(left.options as u64 / 16)
    }

    fn shortcut(&mut self, limit: Tally, meter: &mut Meter) -> Tally {
        self.list_remainder();
        let mut endgame = self.endgame.take().unwrap_or_else(|| Endgame::new(self.cpu));
        let (items, options) = &self.listed;
        let tally = match (self.frames.last(), &self.root) {
            (Some(Frame { bits, .. }), _) | (None, Root::Bits(bits)) if bits.tables.keys.count <= MAX_ENDGAME_KEYS => {
                endgame.count(&bits.tables.keys, items, options, limit, meter)
            }
            _ => {
                let keys = Keys::new(&self.inner_matrix().part(items, options));
                let numbers: Vec<u32> = (0..items.len().max(options.len()) as u32).collect();
                // This cost a pass over all the items, which converting further up would save.
                self.nodes += self.inner_matrix().items as u64 / 256;
                endgame.count(&keys, &numbers[..items.len()], &numbers[..options.len()], limit, meter)
            }
        };
        self.endgame = Some(endgame);
        tally
    }
}
