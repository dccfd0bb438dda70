//! A filter for triples: is there room for a fourth layer on either side?
//!
//! Three layers leave a fifth of the cells free, and a few forced queens nearly always show that no board fits there.
//! This is that small search, with one puzzle in each word of a vector. A puzzle is a mask of free cells for each row.
//!
//! It may pass a triple wrongly, since it ignores the main diagonals and lines that wrap. It never drops one wrongly.

use super::geometry::{Board, Cells, Geometry, MAX_N, ROW_BITS, ROW_VALUES, bits};
use super::slices::quarters;
use super::vector::{Line, Queue, Vector, WORDS, first_words, kernel};

/// Vectors that are swept side by side, since each row must wait for the one before.
const ABREAST: usize = 4;
const BATCH: usize = ABREAST * WORDS;
/// The farthest layer is this far away.
const MARGIN: usize = 3;

pub(super) struct FourthLayer {
    n: usize,
    /// Puzzles to be narrowed. Field n is the number of the triple.
    fresh: Queue,
    /// Puzzles that survived narrowing, and are to be split.
    narrowed: Queue,
    rows: [[Line; ABREAST]; MAX_N],
    /// For both sides of 16 triples, the queen of each row, between margins of empty rows.
    queens: [[Line; MAX_N + 2 * MARGIN]; 2],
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

impl FourthLayer {
    pub(super) fn new(geometry: Geometry) -> Self {
        let (n, rows) = (geometry.n, [[Line::default(); ABREAST]; MAX_N]);
        Self {
            n,
            fresh: Queue::new(n + 1),
            narrowed: Queue::new(n + 1),
            rows,
            queens: Default::default(),
            passed: Vec::new(),
        }
    }

    pub(super) fn run<V: Vector>(&mut self, geometry: Geometry, anchor: Board, sides: &[Vec<Board>; 2]) {
        self.passed.clear();
        let mut cells = geometry.all_cells();
        geometry.strike(&mut cells, anchor, 2);
        let mut posed = 0;
        while posed < sides[0].len() || self.fresh.len > 0 {
            while posed < sides[0].len() && self.fresh.len < 2 * BATCH {
                kernel!(V, self.pose::<V>(&cells, sides, posed));
                posed += WORDS;
            }
            kernel!(V, self.narrow::<V>());
            while self.narrowed.len >= WORDS || (self.narrowed.len > 0 && self.fresh.len < BATCH) {
                kernel!(V, self.split::<V>());
            }
        }
        self.passed.sort_unstable();
        self.passed.dedup();
    }

    /// Adds two puzzles for each of up to 16 triples, one for each side. `cells` is what the anchor leaves free.
    #[inline(always)]
    fn pose<V: Vector>(&mut self, cells: &Cells, sides: &[Vec<Board>; 2], first: usize) {
        let n = self.n;
        let count = WORDS.min(sides[0].len() - first);
        for (queens, boards) in self.queens.iter_mut().zip(sides) {
            let words = quarters::<V>(&boards[first..]);
            for (row, queen) in queens[MARGIN..][..MAX_N].iter_mut().enumerate() {
                if row < n {
                    *queen = V::bit_field(&words, ROW_BITS * row, ROW_BITS).exp2().line();
                }
            }
        }
        for [near, far] in [[0, 1], [1, 0]].map(|sides| sides.map(|side| &self.queens[side][..n + 2 * MARGIN])) {
            let mut end = self.fresh.window(self.fresh.len).with_fields(n + 1);
            for (row, &free) in cells[..n].iter().enumerate() {
                let attacked = attacked::<V>(near, row, 1).or(attacked(far, row, 3));
                end.set(row, V::splat(free).without(attacked));
            }
            end.set(n, V::ramp().plus(V::splat(first as u32)));
            self.fresh.len += count;
        }
    }

    /// Takes a batch of fresh puzzles, places forced queens, and keeps those that still have room in every line.
    #[inline(always)]
    fn narrow<V: Vector>(&mut self) {
        let (n, count) = (self.n, self.fresh.len.min(BATCH));
        self.fresh.len -= count;
        let (start, rows) = (self.fresh.len, &mut self.rows[..n]);
        let (mut tallies, mut numbers) = ([Tally::<V>::new(); ABREAST], [V::splat(0); ABREAST]);
        for vector in 0..ABREAST {
            let (puzzles, mut tally) = (self.fresh.window(start + vector * WORDS).with_fields(n + 1), Tally::new());
            for (row, lines) in rows.iter_mut().enumerate() {
                let free: V = puzzles.get(row);
                tally.add(free);
                lines[vector] = free.line();
            }
            (tallies[vector], numbers[vector]) = (tally, puzzles.get(n));
        }
        sweep(rows.iter_mut(), &mut tallies);
        sweep(rows.iter_mut().rev(), &mut tallies);
        let mut least = [V::splat(1); ABREAST];
        for lines in &*rows {
            for (least, line) in least.iter_mut().zip(lines) {
                *least = least.min(V::read(line));
            }
        }
        for (vector, tally) in tallies.iter().enumerate() {
            let every_column = V::mask_bits(tally.once.equals(V::splat((1 << n) - 1)));
            let keep = least[vector].nonzero() & every_column & first_words(count.saturating_sub(vector * WORDS));
            let mut end = self.narrowed.window(self.narrowed.len).with_fields(n + 1);
            for (row, lines) in rows.iter().enumerate() {
                end.set(row, V::read(&lines[vector]).compress(keep));
            }
            end.set(n, numbers[vector].compress(keep));
            self.narrowed.len += keep.count_ones() as usize;
        }
    }

    /// Splits up to 16 puzzles on their tightest open row: its first cell, or one of the others.
    /// A puzzle without an open row is solved. Its triple passes, and it is emptied so that it goes no further.
    #[inline(always)]
    fn split<V: Vector>(&mut self) {
        let (n, count) = (self.n, self.narrowed.len.min(WORDS));
        self.narrowed.len -= count;
        let mut puzzles = self.narrowed.window(self.narrowed.len).with_fields(n + 1);
        // The rank of a row is its cells less two, then its number. One cell wraps around to the highest ranks.
        let (mut best, mut rank) = (V::splat(u32::MAX), V::splat((2u32 << ROW_BITS).wrapping_neg()));
        for row in 0..n {
            best = best.min(puzzles.get::<V>(row).count_ones().up(ROW_BITS as u32).plus(rank));
            rank = rank.plus(V::splat(1));
        }
        let (numbers, solved) = (puzzles.get::<V>(n), best.meets(V::splat(1 << 31)));
        if V::mask_bits(solved) != 0 {
            puzzles.set(0, V::select(solved, V::splat(0), puzzles.get(0)));
            for place in bits((V::mask_bits(solved) & first_words(count)).into()) {
                self.passed.push(numbers.words()[place] as usize);
            }
        }
        let best_row = best.and(V::splat(ROW_VALUES as u32 - 1));
        for takes_first in [true, false] {
            let (mut end, mut number) = (self.fresh.window(self.fresh.len).with_fields(n + 1), V::splat(0));
            for row in 0..n {
                let free: V = puzzles.get(row);
                let half = if takes_first { free.without(free.minus_one()) } else { free.and(free.minus_one()) };
                end.set(row, V::select(best_row.equals(number), half, free));
                number = number.plus(V::splat(1));
            }
            end.set(n, numbers);
            self.fresh.len += count;
        }
    }
}

/// The cells of `row` that `queens` attack from `distance` layers away.
#[inline(always)]
fn attacked<V: Vector>(queens: &[Line], row: usize, distance: usize) -> V {
    let at = MARGIN + row;
    let columns = V::read(&queens[at - distance]).or(V::read(&queens[at])).or(V::read(&queens[at + distance]));
    columns.or(columns.up(distance as u32)).or(columns.down(distance as u32))
}

/// Passes over the rows. A column with one free cell claims its row, and a row with one free cell attacks the later rows.
#[inline(always)]
fn sweep<'a, V: Vector>(rows: impl Iterator<Item = &'a mut [Line; ABREAST]>, tallies: &mut [Tally<V>; ABREAST]) {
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
            rightward[at] = rightward[at].or(queen).up(1);
            leftward[at] = leftward[at].or(queen).down(1);
            tallies[at].add(free);
            *line = free.line();
        }
    }
}
