//! A filter for triples: is there room for a fourth layer on either side?
//!
//! Three layers leave a fifth of the cells free, and a few forced queens nearly always show that no board fits there.
//! This is that small search, with one puzzle in each word of a vector. A puzzle is a mask of free cells for each row.
//!
//! It may pass a triple wrongly, since it ignores the main diagonals and lines that wrap. It never drops one wrongly.

use super::geometry::{Board, Cells, Geometry, MAX_N, ROW_BITS, ROW_VALUES};
use super::slices::quarters;
use super::triples::Sides;
use crate::backend::simd::ones;
use crate::backend::simd::vector::{CacheLine, Queue, Vector, WORDS, first_words, kernel};

/// Vectors that are swept side by side, since each row must wait for the one before.
const ABREAST: usize = 4;
/// A triple gives two puzzles, and so does a split. This many of either fill the vectors.
const PARENTS: usize = ABREAST / 2 * WORDS;
/// The farthest layer is this far away.
const MARGIN: usize = 3;

pub(super) struct FourthLayer {
    n: usize,
    /// Puzzles that survived narrowing, and are to be split. Field n is the number of the triple.
    open: Queue,
    /// The puzzles that are being narrowed.
    rows: [[CacheLine; ABREAST]; MAX_N],
    /// For both sides of 16 triples, the queen of each row, between margins of empty rows.
    queens: [[CacheLine; MAX_N + 2 * MARGIN]; 2],
    /// The numbers of the triples that pass, in increasing order.
    pub passed: Vec<usize>,
}

/// The columns that are free in at least one row, and in at least two.
#[derive(Clone, Copy)]
struct Tally<V> {
    once: V,
    twice: V,
}

impl<V: Vector> Tally<V> {
    #[inline(always)]
    fn new() -> Self {
        Self { once: V::splat(0), twice: V::splat(0) }
    }

    #[inline(always)]
    fn add(&mut self, row: V) {
        self.twice = self.twice.or(self.once.and(row));
        self.once = self.once.or(row);
    }
}

/// Two vectors of puzzles in `rows`, made from the same parents.
#[derive(Clone, Copy)]
struct Twins<V> {
    numbers: V,
    present: u16,
    tallies: [Tally<V>; 2],
}

impl FourthLayer {
    pub(super) fn new(geometry: Geometry) -> Self {
        let (rows, queens) = Default::default();
        Self { n: geometry.n, open: Queue::new(geometry.n + 1), rows, queens, passed: Vec::new() }
    }

    pub(super) fn run<V: Vector>(&mut self, geometry: Geometry, anchor: Board, sides: &Sides) {
        self.passed.clear();
        let mut cells = geometry.all_cells();
        geometry.strike(&mut cells, anchor, 2);
        for first in (0..sides[0].len()).step_by(PARENTS) {
            kernel!(V, {
                let twins = [self.pose::<V>(0, &cells, sides, first), self.pose(1, &cells, sides, first + WORDS)];
                self.narrow(twins);
            });
            let is_last = first + PARENTS >= sides[0].len();
            while self.open.len >= if is_last { 1 } else { PARENTS } {
                kernel!(V, {
                    let twins = [self.split::<V>(0), self.split(1)];
                    self.narrow(twins);
                });
            }
        }
        self.passed.sort_unstable();
        self.passed.dedup();
    }

    /// The puzzles on either side of up to 16 triples. `cells` is what the anchor leaves free.
    #[inline(always)]
    fn pose<V: Vector>(&mut self, slot: usize, cells: &Cells, sides: &Sides, first: usize) -> Twins<V> {
        let (n, first) = (self.n, first.min(sides[0].len()));
        for (queens, boards) in self.queens.iter_mut().zip(sides) {
            let words = quarters::<V>(&boards[first..]);
            for (row, queen) in queens[MARGIN..][..MAX_N].iter_mut().enumerate() {
                if row < n {
                    *queen = V::bit_field(&words, ROW_BITS * row, ROW_BITS).exp2().line();
                }
            }
        }
        let mut tallies = [Tally::new(); 2];
        for (row, (lines, &free)) in self.rows[..n].iter_mut().zip(cells).enumerate() {
            for (side, tally) in tallies.iter_mut().enumerate() {
                let attacked = attacked::<V>(&self.queens[side], row, 1).or(attacked(&self.queens[1 - side], row, 3));
                let free = V::splat(free).without(attacked);
                tally.add(free);
                lines[2 * slot + side] = free.line();
            }
        }
        Twins { numbers: V::ramp().plus(V::splat(first as u32)), present: first_words(sides[0].len() - first), tallies }
    }

    /// Splits up to 16 open puzzles on their tightest row with a choice: its first cell, or one of the others.
    /// A puzzle without such a row is solved, and its triple passes.
    #[inline(always)]
    fn split<V: Vector>(&mut self, slot: usize) -> Twins<V> {
        let (n, count) = (self.n, self.open.len.min(WORDS));
        self.open.len -= count;
        let puzzles = self.open.window(self.open.len).with_fields(n + 1);
        // The rank of a row is its cells less two, then its number. One cell wraps around to the highest ranks.
        let (mut best, mut rank) = (V::splat(u32::MAX), V::splat((2u32 << ROW_BITS).wrapping_neg()));
        for row in 0..n {
            best = best.min(puzzles.get::<V>(row).count_ones().shift_up(ROW_BITS as u32).plus(rank));
            rank = rank.plus(V::splat(1));
        }
        let (numbers, solved) = (puzzles.get::<V>(n), V::mask_bits(best.meets(V::splat(1 << 31))));
        for place in ones(solved & first_words(count)) {
            self.passed.push(numbers.words()[place] as usize);
        }
        let (mut rows_to_best, mut tallies) = (best.and(V::splat(ROW_VALUES as u32 - 1)), [Tally::new(); 2]);
        for (row, lines) in self.rows[..n].iter_mut().enumerate() {
            let (free, is_best) = (puzzles.get::<V>(row), rows_to_best.equals(V::splat(0)));
            for (half, cells) in [free.without(free.minus_one()), free.and(free.minus_one())].into_iter().enumerate() {
                let free = V::select(is_best, cells, free);
                tallies[half].add(free);
                lines[2 * slot + half] = free.line();
            }
            rows_to_best = rows_to_best.minus_one();
        }
        Twins { numbers, present: first_words(count) & !solved, tallies }
    }

    /// Places forced queens, and keeps the puzzles that still have room in every row and column.
    #[inline(always)]
    fn narrow<V: Vector>(&mut self, twins: [Twins<V>; ABREAST / 2]) {
        let (n, rows) = (self.n, &mut self.rows[..self.n]);
        let mut tallies = [twins[0].tallies[0], twins[0].tallies[1], twins[1].tallies[0], twins[1].tallies[1]];
        sweep(rows.iter_mut(), &mut tallies);
        let least = sweep(rows.iter_mut().rev(), &mut tallies);
        for (vector, tally) in tallies.iter().enumerate() {
            let every_column = V::mask_bits(tally.once.equals(V::splat((1 << n) - 1)));
            let keep = least[vector].nonzero() & every_column & twins[vector / 2].present;
            let mut end = self.open.window(self.open.len).with_fields(n + 1);
            for (row, lines) in rows.iter().enumerate() {
                end.set_compressed(row, V::read(&lines[vector]), keep);
            }
            end.set_compressed(n, twins[vector / 2].numbers, keep);
            self.open.len += keep.count_ones() as usize;
        }
    }
}

/// The cells of `row` that `queens` attack from `distance` layers away.
#[inline(always)]
fn attacked<V: Vector>(queens: &[CacheLine], row: usize, distance: usize) -> V {
    let at = MARGIN + row;
    let columns = V::read(&queens[at - distance]).or(V::read(&queens[at])).or(V::read(&queens[at + distance]));
    columns.or(columns.shift_up(distance as u32)).or(columns.shift_down(distance as u32))
}

/// Passes over the rows. A column with one free cell claims its row, and a row with one free cell attacks the later
/// rows. Returns 0 for the puzzles that have an empty row.
#[inline(always)]
fn sweep<'a, V: Vector>(
    rows: impl Iterator<Item = &'a mut [CacheLine; ABREAST]>,
    tallies: &mut [Tally<V>; ABREAST],
) -> [V; ABREAST] {
    let mut least = [V::splat(1); ABREAST];
    let zero = V::splat(0);
    let [mut lonely, mut columns, mut rightward, mut leftward] = [[zero; ABREAST]; 4];
    for (lonely, tally) in lonely.iter_mut().zip(tallies.iter_mut()) {
        *lonely = tally.once.without(tally.twice);
        *tally = Tally::new();
    }
    for lines in rows {
        for (at, line) in lines.iter_mut().enumerate() {
            let free = V::read(line);
            let free = V::select(free.meets(lonely[at]), free.and(lonely[at]), free);
            let free = free.without(columns[at].or(rightward[at]).or(leftward[at]));
            let queen = V::select(free.meets(free.minus_one()), zero, free);
            columns[at] = columns[at].or(queen);
            rightward[at] = rightward[at].or(queen).shift_up(1);
            leftward[at] = leftward[at].or(queen).shift_down(1);
            tallies[at].add(free);
            least[at] = least[at].min(free);
            *line = free.line();
        }
    }
    least
}
