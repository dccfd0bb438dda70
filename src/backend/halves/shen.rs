//! Shen's pairing by halves.
//!
//! The sum and the difference of a *mixed* pair, of an odd and an even number, are odd. Those of any other pair are
//! even, so the two kinds never clash. A subproblem says which odd numbers are in mixed pairs. The ways to make the
//! other pairs are counted for each set of even numbers that they leave, and those counts are added up over the ways
//! to make the mixed pairs.
//!
//! Bit i of a set of numbers is 2i + 1 or 2i + 2, and bit v of a set of values is 2v + 1 or 2v.

use crate::backend::scheduler::Tally;
use crate::backend::simd::batches::{BATCH, Column, Passes, append, read};
use crate::backend::simd::lanes::{EXPONENT_BIAS, Kernel, Lanes};
use crate::base::watch;

/// Each thread has a table of 2^n counts.
pub(super) const MAX_PAIRS: u32 = 24;

// The words of a node.
/// The numbers that have no partner. In a search for mixed pairs, they are the even ones.
const SINGLE: usize = 0;
/// The values that are taken, below 32 and from 32 on.
const LOW: usize = 1;
const HIGH: usize = 2;
/// The numbers that are still to choose a partner, the lowest first.
const WAITING: usize = 3;
/// The partners that the lowest of those has not tried. To stay single, it chooses itself.
const CHOICES: usize = 4;
/// [`LOW`] backwards, for the partners below a number. Only mixed pairs have those.
const MIRRORED: usize = 5;
const WORDS: usize = 6;

type Nodes = [Column; WORDS];
const NO_NODES: Nodes = [Column::EMPTY; _];

/// The nodes at each depth that have choices left, and their number.
type Levels = [(Nodes, usize)];

/// The lowest bit, and its place.
#[inline(always)]
fn lowest<V: Lanes>(set: V) -> (V, V) {
    let bit = set ^ set.without_lowest();
    (bit, bit.exponent().minus(V::splat(EXPONENT_BIAS)))
}

/// A search for pairs of one kind.
#[derive(Clone, Copy)]
struct Pairs<const ARE_MIXED: bool, const LEAF_WORDS: usize> {
    /// The bit of the sum of the numbers at bit 0.
    least_sum: u32,
    /// It ends with so many numbers single.
    spare: u32,
}

impl<const ARE_MIXED: bool, const LEAF_WORDS: usize> Pairs<ARE_MIXED, LEAF_WORDS> {
    const WORDS_IN_USE: usize = if ARE_MIXED { WORDS } else { MIRRORED };

    /// Makes the lowest choice of each node.
    #[inline(always)]
    fn play<V: Lanes>(self, mut node: [V; WORDS]) -> [V; WORDS] {
        let ((own_bit, own), (partner_bit, partner)) = (lowest(node[WAITING]), lowest(node[CHOICES]));
        let (mut sum, mut difference) = (own.plus(partner).plus(V::splat(self.least_sum)), partner.minus(own));
        let (one, top) = (V::splat(1), V::splat(1 << 31));
        if ARE_MIXED {
            // A partner i places down is 2i − 1 less.
            difference = difference.min(difference ^ V::splat(u32::MAX));
            node[MIRRORED] = node[MIRRORED] | top.shift_down(sum) | top.shift_down(difference);
            (node[WAITING], node[SINGLE]) = (node[WAITING] ^ own_bit, node[SINGLE] ^ partner_bit);
        } else {
            sum = V::select(own.equals(partner), difference, sum);
            node[WAITING] = node[WAITING].without(own_bit | partner_bit);
            node[SINGLE] = node[SINGLE] ^ own_bit ^ partner_bit;
        }
        node[LOW] = node[LOW] | one.shift_up(sum) | one.shift_up(difference);
        node[HIGH] = node[HIGH] | one.shift_up(sum.minus(V::splat(32)));
        node
    }

    /// Works out the choices of each node, and says which nodes have all their pairs.
    #[inline(always)]
    fn open<V: Lanes>(self, node: &mut [V; WORDS]) -> u32 {
        let ((own_bit, own), spare) = (lowest(node[WAITING]), V::splat(self.spare));
        let first_sum = own.plus(V::splat(self.least_sum));
        let sums = node[LOW].shift_down(first_sum) | node[HIGH].shift_up(V::splat(32).minus(first_sum));
        let clashing = sums | node[LOW].shift_up(own);
        node[CHOICES] = if ARE_MIXED {
            node[SINGLE].without(clashing | node[MIRRORED].shift_down(V::splat(32).minus(own)))
        } else {
            let (partners, stayed) = (node[WAITING].without(clashing | own_bit), node[SINGLE].without(node[WAITING]));
            V::select(spare.exceeds(stayed.count_ones()), partners | own_bit, partners)
        };
        V::mask_bits(node[SINGLE].count_ones().equals(spare))
    }

    /// Advances the last batch of the first level, whose nodes have made no choice yet if they `are_roots`. Returns how
    /// many `leaves` it has made.
    #[inline(always)]
    fn pass<V: Lanes>(self, levels: &mut Levels, leaves: &mut Nodes, are_roots: bool) -> usize {
        let [(parents, end), (children, children_end), ..] = levels else { unreachable!("a level for each number") };
        let (start, old_end) = (end.saturating_sub(BATCH), *end);
        let (mut kept, mut born, mut done) = (start, *children_end, 0);
        for at in (start..old_end).step_by(V::WIDTH) {
            let (mut parent, present) = (read::<V, _>(parents, at), (1 << (old_end - at).min(V::WIDTH)) - 1);
            let mut child = if are_roots { parent } else { self.play(parent) };
            parent[CHOICES] = parent[CHOICES].without_lowest();
            kept += append(parents, kept, &parent[..Self::WORDS_IN_USE], present & parent[CHOICES].nonzero());
            let is_leaf = self.open(&mut child);
            done += append(leaves, done, &child[..LEAF_WORDS], present & is_leaf);
            born += append(children, born, &child[..Self::WORDS_IN_USE], present & !is_leaf & child[CHOICES].nonzero());
        }
        (*end, *children_end) = (kept, born);
        done
    }

    /// Shows `visit` the leaves below a batch of `roots`, some at a time and with their number. Returns the nodes.
    #[inline(always)]
    fn search<V: Lanes>(
        self,
        roots: &[[u32; WORDS]],
        levels: &mut Levels,
        mut visit: impl FnMut(&Nodes, usize),
    ) -> u64 {
        for (at, root) in roots.iter().enumerate() {
            levels[0].0.iter_mut().zip(root).for_each(|(column, &word)| column.0[at] = word);
        }
        levels[0].1 = roots.len();
        let (mut leaves, mut nodes, mut passes) = (NO_NODES, 0, Passes::new(BATCH, 0));
        while let Some(depth) = passes.next(|depth| levels[depth].1) {
            watch::checkpoint();
            nodes += levels[depth].1.min(BATCH) as u64;
            let done = self.pass::<V>(&mut levels[depth..], &mut leaves, depth == 0);
            visit(&leaves, done);
        }
        nodes
    }
}

fn root(single: u32, [low, high]: [u32; 2], waiting: u32) -> [u32; WORDS] {
    [single, low, high, waiting, 0, 0]
}

/// The room that one thread works in.
pub(super) struct Counter {
    levels: Vec<(Nodes, usize)>,
    /// The ways to make the pairs that are not mixed, by the even numbers that they leave.
    ways: Vec<u32>,
}

impl Counter {
    pub fn new(pairs: u32) -> Self {
        Self { levels: vec![(NO_NODES, 0); pairs as usize + 2], ways: vec![0; 1 << pairs] }
    }
}

/// A bound on the bytes of a [`Counter`], and of the pairings of the odd numbers.
pub(super) fn memory(pairs: u32) -> f64 {
    1e6 + 30.0 * f64::from(pairs).exp2()
}

/// One for each set of an even number of odd numbers, which pair with each other. Parts rest on their order.
pub(super) fn subproblems(pairs: u32) -> u64 {
    1 << pairs.saturating_sub(1)
}

pub(super) struct Subproblem<'a> {
    pub counter: &'a mut Counter,
    pub pairs: u32,
    pub number: u32,
}

impl Kernel for Subproblem<'_> {
    type Output = Tally;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Tally {
        let (Counter { levels, ways }, all) = (self.counter, (1 << self.pairs) - 1);
        let (unmixed, mut odd_values) = (2 * self.number + self.number.count_ones() % 2, Vec::new());
        let odd = Pairs::<false, { HIGH + 1 }> { least_sum: 1, spare: 0 };
        let mut nodes = odd.search::<V>(&[root(unmixed, [0; 2], unmixed)], levels, |leaves, count| {
            odd_values.extend((0..count).map(|at| [leaves[LOW].0[at], leaves[HIGH].0[at]]));
        });

        ways.fill(0);
        let even = Pairs::<false, 1> { least_sum: 2, spare: self.pairs - unmixed.count_ones() };
        for values in odd_values.chunks(BATCH) {
            let roots: Vec<_> = values.iter().map(|&values| root(all, values, all)).collect();
            nodes += even.search::<V>(&roots, levels, |leaves, count| {
                for &single in &leaves[SINGLE].0[..count] {
                    ways[single as usize] = ways[single as usize].strict_add(1);
                }
            });
        }

        let (mixed, mut solutions) = (Pairs::<true, 1> { least_sum: 1, spare: unmixed.count_ones() }, 0);
        nodes += mixed.search::<V>(&[root(all, [0; 2], all ^ unmixed)], levels, |leaves, count| {
            let singles = leaves[SINGLE].0[..count].iter();
            solutions += u128::from(singles.map(|single| u64::from(ways[(all ^ single) as usize])).sum::<u64>());
        });
        Tally { solutions, nodes }
    }
}
