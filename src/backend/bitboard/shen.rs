//! Shen's pairing, which always finds a partner for the smallest number that has none.
//!
//! Number `x` is bit `x - 1` of a set of numbers, and a sum or difference `v` is bit `v` of a set of values. In the
//! lanes, numbers are counted from the smallest unpaired one, so they soon fit however many there were at first.

use super::game::{Branch, Cell, Game};
use super::levels::Pass;
use crate::backend::simd::batches::{append, read};
use crate::backend::simd::lanes::{EXPONENT_BIAS, Lanes};

/// The numbers must fit in a `u64`.
pub(super) const MAX_PAIRS: usize = 32;

pub(super) struct Shen {
    pairs: usize,
    /// For each number, the larger ones that it may not be paired with.
    blocked: [u64; 2 * MAX_PAIRS],
    /// The same as gaps, at the number modulo 32, unless nothing is blocked.
    blocked_in_lanes: Option<[u32; 32]>,
}

#[derive(Clone, Copy)]
pub(super) struct Position {
    unpaired: u64,
    /// The sums and differences of the pairs that were not given.
    values: u128,
    pairs: [Cell; MAX_PAIRS],
}

// The words of a node.
const CHOICES: usize = 0;
/// The smallest unpaired number, x. In the sets below, and in the choices, bit d stands for the pair (x, x + d).
const SMALLEST: usize = 1;
const OTHERS: usize = 2;
const USED_DIFFERENCES: usize = 3;
const USED_SUMS: usize = 4;
const WORDS: usize = 5;

/// The sum and the difference of the numbers with these bits.
fn values_of(smaller: u32, larger: u32) -> u128 {
    1 << (larger - smaller) | 1 << (larger + smaller + 2)
}

/// The numbers above this one whose sum or difference with it is among `values`, and perhaps some below it.
fn clashing(number: u32, values: u128) -> u64 {
    (values >> (number + 2) | values << number) as u64
}

impl Shen {
    /// The game, and its position with the given pairs, which must be distinct. No position if they clash.
    pub fn new(pairs: usize, given: &[Cell], blocked_pairs: &[Cell]) -> (Self, Option<Position>) {
        let mut game = Self { pairs, blocked: [0; _], blocked_in_lanes: None };
        for &[smaller, larger] in blocked_pairs {
            game.blocked[usize::from(smaller)] |= 1 << larger;
        }
        let empty = Position { unpaired: u64::MAX >> (64 - 2 * pairs), values: 0, pairs: [[0; 2]; MAX_PAIRS] };
        let mut start = given.iter().map(|pair| pair.map(u32::from)).try_fold(empty, |position, [smaller, larger]| {
            let fits = position.unpaired >> smaller & game.partners(&position, smaller) >> larger & 1 == 1;
            fits.then(|| game.play(&position, smaller, larger))
        });
        // A given sum may lie beyond what a lane holds, so it blocks pairs instead.
        let values = start.as_mut().map_or(0, |start| std::mem::take(&mut start.values));
        (0..).zip(&mut game.blocked).for_each(|(number, blocked)| *blocked |= clashing(number, values));
        if game.blocked != [0; _] {
            let gaps = game.blocked_in_lanes.insert([0; 32]);
            (0..2 * pairs).for_each(|number| gaps[(number + 1) % 32] = (game.blocked[number] >> number) as u32);
        }
        (game, start)
    }

    /// The larger numbers that this one can be paired with.
    fn partners(&self, position: &Position, number: u32) -> u64 {
        let larger = position.unpaired & !1 << number;
        larger & !(clashing(number, position.values) | self.blocked[number as usize])
    }
}

impl Game for Shen {
    type Position = Position;

    fn moves_left(&self, position: &Position) -> usize {
        position.unpaired.count_ones() as usize / 2
    }

    fn branch(&self, position: &Position) -> Branch {
        let line = position.unpaired.trailing_zeros();
        Branch { line, choices: self.partners(position, line) }
    }

    fn play(&self, position: &Position, smaller: u32, larger: u32) -> Position {
        let mut next = *position;
        next.unpaired &= !(1 << larger | 1 << smaller);
        next.values |= values_of(smaller, larger);
        next.pairs[self.moves_left(&next)] = [smaller as u8, larger as u8];
        next
    }

    fn cells(&self, solution: &Position) -> Vec<Cell> {
        solution.pairs[..self.pairs].to_vec()
    }

    fn node_words(&self, _moves_left: usize) -> usize {
        WORDS
    }

    fn pack(&self, position: &Position, branch: Branch, node: &mut Vec<u32>) -> bool {
        let (smallest, others) = (branch.line + 1, position.unpaired >> branch.line ^ 1);
        let (differences, sums) = (position.values as u32, (position.values >> (2 * smallest)) as u32);
        node.extend([(branch.choices >> branch.line) as u32, smallest, others as u32, differences, sums]);
        2 * self.pairs as u32 - smallest < 32
    }

    #[inline(always)]
    fn advance<V: Lanes>(&self, pass: &mut Pass) {
        let parents: &mut [_; WORDS] = pass.parents.try_into().expect("a node's words");
        let children: &mut [_; WORDS] = pass.children.try_into().expect("a node's words");
        let mut node: [V; WORDS] = read(parents, pass.cursor);
        let partner = node[CHOICES] ^ node[CHOICES].without_lowest();
        node[CHOICES] = node[CHOICES] ^ partner;
        pass.kept += append(parents, pass.kept, &node, node[CHOICES].nonzero());

        // The sum of (x, x + d) is 2x more than its difference, and each of them rules out both.
        let twice = node[SMALLEST].plus(node[SMALLEST]);
        let differences = node[USED_DIFFERENCES] | partner | partner.shift_up(twice);
        let sums = node[USED_SUMS] | partner | partner.shift_down(twice);

        let unpaired = node[OTHERS] ^ partner;
        let others = unpaired.without_lowest();
        let step = (unpaired ^ others).exponent().minus(V::splat(EXPONENT_BIAS));
        let (smallest, others, sums) =
            (node[SMALLEST].plus(step), others.shift_down(step), sums.shift_down(step.plus(step)));
        let mut choices = others.without(differences | sums);
        if let Some(blocked) = &self.blocked_in_lanes {
            choices = choices.without(smallest.look_up(blocked));
        }
        let child = [choices, smallest, others, differences, sums];
        pass.born += append(children, pass.born, &child, choices.nonzero() & partner.nonzero());
    }
}
