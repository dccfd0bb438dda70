//! Shen's pairing, which always finds a partner for the largest number that has none.
//!
//! Number `x` is bit `x - 1` of a set of numbers, and a sum or difference `v` is bit `v` of a set
//! of values. The numbers that are left soon fit in a lane, however many there were at first.

use super::game::{Branch, Cell, Game};
use super::lanes::{EXPONENT_BIAS, Lanes};
use super::levels::{Column, Pass};

/// The numbers must fit in a `u64`.
pub(super) const MAX_PAIRS: usize = 32;

pub(super) struct Shen {
    pairs: usize,
    /// For each number, the smaller ones that it may not be paired with.
    blocked: [u64; 2 * MAX_PAIRS],
    /// The same for the lanes, unless nothing is blocked.
    blocked_in_lanes: Option<[u32; 32]>,
}

#[derive(Clone, Copy)]
pub(super) struct Position {
    unpaired: u64,
    /// The sums and differences so far.
    values: u128,
    pairs: [Cell; MAX_PAIRS],
}

// The words of a node.
const CHOICES: usize = 0;
const LARGEST: usize = 1;
const OTHERS: usize = 2;
const LOW_VALUES: usize = 3;
const HIGH_VALUES: usize = 4;
/// The low values backwards, so that a shift lines differences up with partners.
const MIRRORED_VALUES: usize = 5;
const WORDS: usize = 6;

impl Shen {
    pub fn new(pairs: usize, blocked_pairs: &[Cell]) -> Self {
        let mut blocked = [0; 2 * MAX_PAIRS];
        for &[smaller, larger] in blocked_pairs {
            blocked[usize::from(larger)] |= 1 << smaller;
        }
        let blocked_in_lanes =
            (!blocked_pairs.is_empty()).then(|| std::array::from_fn(|number| blocked[number] as u32));
        Self { pairs, blocked, blocked_in_lanes }
    }

    /// The position with these pairs, which may repeat. None if they clash.
    pub fn start(&self, given: &[Cell]) -> Option<Position> {
        let unpaired = u64::MAX >> (64 - 2 * self.pairs);
        let mut position = Position { unpaired, values: 0, pairs: [[0; 2]; MAX_PAIRS] };
        for (index, pair @ &[smaller, larger]) in given.iter().enumerate() {
            let partners = self.partners(&position, larger.into());
            if position.unpaired >> larger & partners >> smaller & 1 == 1 {
                position = self.play(&position, larger.into(), smaller.into());
            } else if !given[..index].contains(pair) {
                return None;
            }
        }
        Some(position)
    }

    /// The smaller numbers that this one can be paired with.
    fn partners(&self, position: &Position, number: u32) -> u64 {
        let smaller = position.unpaired & ((1 << number) - 1);
        let by_sum = (position.values >> (number + 2)) as u64;
        let by_difference = (position.values as u64).reverse_bits() >> (63 - number);
        smaller & !(by_sum | by_difference | self.blocked[number as usize])
    }
}

impl Game for Shen {
    type Position = Position;

    fn moves_left(&self, position: &Position) -> usize {
        position.unpaired.count_ones() as usize / 2
    }

    fn branch(&self, position: &Position) -> Branch {
        let line = position.unpaired.ilog2();
        Branch { line, choices: self.partners(position, line) }
    }

    fn play(&self, position: &Position, larger: u32, smaller: u32) -> Position {
        let mut next = *position;
        next.unpaired &= !(1 << larger | 1 << smaller);
        next.values |= 1 << (larger - smaller) | 1 << (larger + smaller + 2);
        next.pairs[self.moves_left(&next)] = [smaller as u8, larger as u8];
        next
    }

    fn cells(&self, solution: &Position) -> Vec<Cell> {
        let mut pairs = solution.pairs[..self.pairs].to_vec();
        pairs.sort_unstable();
        pairs
    }

    fn node_words(&self, _moves_left: usize) -> usize {
        WORDS
    }

    fn pack(&self, position: &Position, branch: Branch, node: &mut Vec<u32>) -> bool {
        let others = position.unpaired ^ 1 << branch.line;
        let (low, high) = (position.values as u32, (position.values >> 32) as u32);
        node.extend([branch.choices as u32, branch.line, others as u32, low, high, low.reverse_bits()]);
        branch.line < 32
    }

    #[inline(always)]
    fn advance<V: Lanes>(&self, pass: &mut Pass) {
        let parents: &mut [_; WORDS] = pass.parents.try_into().expect("a node's words");
        let children: &mut [_; WORDS] = pass.children.try_into().expect("a node's words");
        let mut node = [V::splat(0); WORDS];
        for (word, column) in node.iter_mut().zip(&*parents) {
            *word = column.read(pass.cursor);
        }
        let partner = node[CHOICES] ^ node[CHOICES].without_lowest();
        node[CHOICES] = node[CHOICES] ^ partner;
        pass.kept += append(parents, pass.kept, node, node[CHOICES].nonzero());

        // A shift by a negative number of places gives 0, so each value lands in one word only.
        let (one, top, bias) = (V::splat(1), V::splat(1 << 31), V::splat(EXPONENT_BIAS));
        let smaller = partner.exponent().minus(bias);
        let difference = node[LARGEST].minus(smaller);
        let sum = node[LARGEST].plus(smaller).plus(V::splat(2));
        let low = node[LOW_VALUES] | one.shift_up(difference) | one.shift_up(sum);
        let high = node[HIGH_VALUES] | one.shift_up(sum.minus(V::splat(32)));
        let mirrored = node[MIRRORED_VALUES] | top.shift_down(difference) | top.shift_down(sum);

        let unpaired = node[OTHERS] ^ partner;
        let largest = unpaired.without(unpaired.shift_down(one)).exponent().minus(bias);
        let others = unpaired ^ one.shift_up(largest);
        let by_sum = low.shift_down(largest.plus(V::splat(2))) | high.shift_up(V::splat(30).minus(largest));
        let by_difference = mirrored.shift_down(V::splat(31).minus(largest));
        let mut choices = others.without(by_sum | by_difference);
        if let Some(blocked) = &self.blocked_in_lanes {
            choices = choices.without(largest.look_up(blocked));
        }
        let child = [choices, largest, others, low, high, mirrored];
        pass.born += append(children, pass.born, child, choices.nonzero() & partner.nonzero());
    }
}

/// Writes the nodes in the `kept` lanes from position `at` on, and returns their number.
#[inline(always)]
fn append<V: Lanes>(columns: &mut [Column; WORDS], at: usize, node: [V; WORDS], kept: u8) -> usize {
    let order = V::packing(kept);
    for (column, word) in columns.iter_mut().zip(node) {
        column.write(at, word.permute(order));
    }
    kept.count_ones() as usize
}
