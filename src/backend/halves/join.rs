//! Counts the pairs of placements that share no line, for each pair of column sets.
//!
//! One list is sliced, and the other is walked past each slice. Where many pairs fit, each lane counts its own.

use super::hits::Hits;
use super::list::Batch;
use super::sliced::{LANES, MAX_DEPTH, Node, PLACES, Slice, Tree};
use super::slots::{EVERYTHING, FIRST_LINE, SLOTS, Slots, both};
use super::walked::Walked;
use crate::backend::simd::vector::{CacheLine, Vector, WORDS, Wide, kernel};
use crate::base::watch;

/// So many placements are counted together.
const STRIDE: usize = 4;
/// A lane counts to 2^16, and gains up to 16 from each walked placement. So longer groups are walked in rounds.
const ROUND: usize = u16::MAX as usize / 16;

/// A number for each pair of column sets. Rows and columns are padded with zeros to whole vectors.
#[derive(Default)]
pub(super) struct Table {
    lines: Vec<CacheLine>,
    /// The cache lines in a row.
    width: usize,
}

impl Table {
    pub fn reset(&mut self, rows: usize, columns: usize) {
        self.width = columns.div_ceil(WORDS);
        self.lines.clear();
        self.lines.reserve_exact(rows.next_multiple_of(WORDS) * self.width);
        self.lines.resize(rows.next_multiple_of(WORDS) * self.width, CacheLine::default());
    }

    /// Becomes the transpose of `other`, with each row multiplied by the factors that `factors` gives for it.
    /// Says whether any entry is not zero.
    pub fn transpose<'a, V: Vector>(&mut self, other: &Self, factors: impl Fn(usize) -> &'a [CacheLine]) -> bool {
        self.width = other.lines.len() / other.width / WORDS;
        self.lines.reserve_exact(other.lines.len().saturating_sub(self.lines.len()));
        self.lines.resize(other.lines.len(), CacheLine::default());
        kernel!(V, {
            let (mut square, mut any) = (Square::default(), V::splat(0));
            for (column, band) in other.lines.chunks_exact(WORDS * other.width).enumerate() {
                for block in 0..other.width {
                    for row in 0..WORDS {
                        square.set(row, V::read(&band[row * other.width + block]));
                    }
                    for (quarter, numbers) in square.0.iter().enumerate() {
                        for (word, entries) in V::quarters(numbers).into_iter().enumerate() {
                            let row = block * WORDS + 4 * quarter + word;
                            self.lines[row * self.width + column] =
                                entries.times(V::read(&factors(row)[column])).line();
                            any = any.or(entries);
                        }
                    }
                }
            }
            any.nonzero() != 0
        })
    }
}

/// Sixteen vectors, laid out so that [`Vector::quarters`] reads their transpose.
#[derive(Default)]
#[repr(align(64))]
struct Square([[Wide; WORDS]; 4]);

impl Square {
    #[inline(always)]
    fn set<V: Vector>(&mut self, row: usize, vector: V) {
        for (numbers, number) in self.0.iter_mut().zip(vector.numbers()) {
            numbers[row] = number;
        }
    }
}

/// What becomes of the counts. The table has a row for each sliced group, and a column for each walked one.
pub(super) enum Sink<'a> {
    Add(&'a mut Table),
    /// Adds their products with the table's entries to the sum.
    Multiply(&'a Table, &'a mut u128),
}

impl Sink<'_> {
    /// Where the table starts, and the cache lines in a row.
    fn layout(&self) -> (*const CacheLine, usize) {
        let table = match self {
            Self::Add(table) => &**table,
            Self::Multiply(table, _) => table,
        };
        (table.lines.as_ptr(), table.width)
    }
}

pub(super) struct Joiner {
    slots: Box<Slots>,
    hits: Hits,
    /// What is left of the walked list at each depth of the tree.
    filtered: [Walked; MAX_DEPTH],
    /// How often a walked placement has met a slice.
    pub steps: u64,
}

impl Default for Joiner {
    fn default() -> Self {
        let slots = vec![CacheLine::default(); SLOTS].try_into().ok().expect("it has that length");
        Self { slots, hits: Hits::default(), filtered: Default::default(), steps: 0 }
    }
}

impl Joiner {
    /// Joins `sliced` with the first `groups` groups of `batch`.
    pub fn join<V: Vector>(&mut self, sliced: &Tree, batch: Batch, groups: usize, sink: Sink) {
        let Self { slots, hits, filtered, steps } = self;
        let mut join = Join { slots, hits, steps, batch, is_sparse: sliced.is_sparse, sink };
        // Hits know their own groups, so one heap will do for them.
        let bounds = &batch.walked.bounds;
        let bounds = if sliced.is_sparse { &[0, bounds[groups]] } else { &bounds[..=groups] };
        join.descend::<V>(&sliced.root, batch.walked, bounds, filtered);
    }
}

struct Join<'a, 'b> {
    slots: &'a mut Slots,
    hits: &'a mut Hits,
    steps: &'a mut u64,
    batch: Batch<'a>,
    is_sparse: bool,
    sink: Sink<'b>,
}

impl Join<'_, '_> {
    /// Walks the groups of `left` that have these `bounds` past the slices at and below `node`.
    fn descend<V: Vector>(&mut self, node: &Node, left: &Walked, bounds: &[usize], spare: &mut [Walked]) {
        let len @ 1.. = bounds[bounds.len() - 1] else { return };
        let longest = kernel!(V, bounds.array_windows().map(|[start, end]| end - start).fold(0, usize::max));
        for slice in &node.slices {
            watch::checkpoint();
            *self.steps += len as u64;
            kernel!(V, self.fill_slots::<V>(slice, left));
            if self.is_sparse {
                kernel!(V, self.take_hits::<V>(slice, left.pairs(), len));
            } else {
                for first in (0..longest).step_by(ROUND) {
                    kernel!(V, self.walk::<V>(slice, left.pairs(), bounds, first));
                }
            }
        }
        for (line, child) in &node.children {
            let (filtered, spare) = spare.split_first_mut().expect("a list for each depth");
            kernel!(V, filtered.filter::<V>(left, bounds, *line));
            self.descend::<V>(child, filtered, &filtered.bounds, spare);
        }
    }

    #[inline(always)]
    fn take_hits<V: Vector>(&mut self, slice: &Slice, pairs: &[u32], len: usize) {
        let (start, width) = self.sink.layout();
        let (start, width) = (start.cast::<u32>(), WORDS * width);
        let (rows, column) = (slice.groups.first_chunk::<PLACES>().expect("a group for each"), self.batch.group_of());
        let entry = move |place: usize, pair: u32| {
            let entry = usize::from(rows[place]) * width + column(pair);
            V::prefetch(start.wrapping_add(entry));
            entry as u32
        };
        self.hits.find::<V>(self.slots, pairs, len, entry, |entries| {
            let entries = entries.iter().map(|&entry| entry as usize);
            match &mut self.sink {
                Sink::Add(table) => entries.for_each(|entry| table.lines[entry / WORDS].0[entry % WORDS] += 1),
                Sink::Multiply(table, sum) => {
                    let table = CacheLine::flatten(&table.lines);
                    **sum += u128::from(entries.map(|entry| u64::from(table[entry])).sum::<u64>());
                }
            }
        });
    }

    #[inline(always)]
    fn fill_slots<V: Vector>(&mut self, slice: &Slice, left: &Walked) {
        let slots = &mut *self.slots;
        slots[usize::from(EVERYTHING)] = slice.everything;
        slots[FIRST_LINE..][..slice.spared.len()].copy_from_slice(&slice.spared);
        for (&sources, &target) in left.recipes.field(1).iter().zip(left.recipes.field(2)) {
            slots[target as usize % SLOTS] = both::<V>(slots, sources).line();
        }
    }

    /// One round, which takes each group from its placement number `first` on.
    #[inline(always)]
    fn walk<V: Vector>(&mut self, slice: &Slice, pairs: &[u32], bounds: &[usize], first: usize) {
        // Each of the eight sums gains less than 2^54 from a block, and there are fewer than 2^10 blocks.
        let (mut square, mut sums) = (Square::default(), V::splat(0));
        let (table, width) = self.sink.layout();
        for block in 0..(bounds.len() - 1).div_ceil(WORDS) {
            let mut groups = bounds[block * WORDS..].array_windows();
            for row in 0..WORDS {
                // The table is seldom in the cache, so each row of counts fetches the lines of two lanes.
                for &group in &slice.groups[2 * row..][..2] {
                    V::prefetch(table.wrapping_add(usize::from(group) * width + block));
                }
                let [start, end] = groups.next().copied().unwrap_or_default();
                let start = end.min(start + first);
                square.set(row, count::<V>(self.slots, &pairs[start..], ROUND.min(end - start)));
            }
            for (numbers, groups) in square.0.iter().zip(slice.groups.as_chunks::<{ LANES / 4 }>().0) {
                for (pair, groups) in V::quarters(numbers).into_iter().zip(groups.as_chunks::<2>().0) {
                    for (counts, &group) in [pair.and(V::splat(0xffff)), pair.shift_down(16)].into_iter().zip(groups) {
                        match &mut self.sink {
                            Sink::Add(table) => {
                                let entries = &mut table.lines[usize::from(group) * table.width + block];
                                *entries = V::read(entries).plus(counts).line();
                            }
                            Sink::Multiply(table, _) => {
                                sums = sums.plus_products(
                                    counts,
                                    V::read(&table.lines[usize::from(group) * table.width + block]),
                                );
                            }
                        }
                    }
                }
            }
        }
        if let Sink::Multiply(_, sum) = &mut self.sink {
            **sum += sums.numbers().iter().map(|&Wide(two)| (two >> 64) + u128::from(two as u64)).sum::<u128>();
        }
    }
}

/// The low and high bits of the sums of three.
#[inline(always)]
fn add<V: Vector>(a: V, b: V, c: V) -> (V, V) {
    let odd = b.xor(c);
    (a.xor(odd), b.and(c).or(a.and(odd)))
}

/// For each lane, how many pairs fit, of its placements and the first `len` of these.
#[inline(always)]
fn count<V: Vector>(slots: &Slots, pairs: &[u32], len: usize) -> V {
    const PREFIXES: [[u32; STRIDE]; STRIDE + 1] =
        [[0; STRIDE], [!0, 0, 0, 0], [!0, !0, 0, 0], [!0, !0, !0, 0], [!0; STRIDE]];
    let (strides, whole) = (pairs.as_chunks::<STRIDE>().0, len.saturating_sub(1) / STRIDE);
    let mut counter = Counter::<V>::new();
    for &stride in &strides[..whole] {
        counter.add(slots, stride);
    }
    let (last, prefix) = (strides[whole], PREFIXES[len - whole * STRIDE]);
    counter.add(slots, std::array::from_fn(|at| last[at] & prefix[at]));
    counter.total()
}

/// Where ones are slow to count, carry-save adders (Harley and Seal) leave one such count for each stride. Where they
/// are quick, `ones` is the whole sum.
struct Counter<V> {
    ones: V,
    twos: V,
    fours: V,
}

impl<V: Vector> Counter<V> {
    #[inline(always)]
    fn new() -> Self {
        Self { ones: V::splat(0), twos: V::splat(0), fours: V::splat(0) }
    }

    #[inline(always)]
    fn add(&mut self, slots: &Slots, [a, b, c, d]: [u32; STRIDE]) {
        let [a, b, c, d]: [V; STRIDE] = [both(slots, a), both(slots, b), both(slots, c), both(slots, d)];
        if V::COUNTS_ONES {
            let first = a.count_ones_by_halves().plus(b.count_ones_by_halves());
            self.ones = self.ones.plus(first.plus(c.count_ones_by_halves().plus(d.count_ones_by_halves())));
            return;
        }
        let (low, first_twos) = add(self.ones, a, b);
        let (low, second_twos) = add(low, c, d);
        let (middle, high) = add(self.twos, first_twos, second_twos);
        *self = Self { ones: low, twos: middle, fours: self.fours.plus(high.count_ones_by_halves()) };
    }

    #[inline(always)]
    fn total(self) -> V {
        if V::COUNTS_ONES {
            return self.ones;
        }
        let pairs = self.fours.plus(self.fours).plus(self.twos.count_ones_by_halves());
        pairs.plus(pairs).plus(self.ones.count_ones_by_halves())
    }
}
