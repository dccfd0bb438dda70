//! A filter for triples: is there room for a fourth layer on either side?
//!
//! Three layers leave a fifth of the cells free, and a few forced queens nearly always show that no board fits there.
//! This is that small search, with one puzzle in each word of a vector. A puzzle is a mask of free cells for each row.
//!
//! It may pass a triple wrongly, since it ignores the main diagonals and lines that wrap. It never drops one wrongly.

use super::geometry::{Board, Cells, Geometry, MAX_N, ROW_BITS, ROW_VALUES, bits};
use super::vector::{Line, Queue, Vector, WORDS, first_words};

/// Vectors that are swept side by side, since each row must wait for the one before.
const ABREAST: usize = 4;
const BATCH: usize = ABREAST * WORDS;
const ROWS_PER_WORD: usize = 32 / ROW_BITS;

pub(super) struct FourthLayer {
    n: usize,
    /// Puzzles to be narrowed. Field n is the number of the triple.
    fresh: Queue,
    /// Puzzles that survived narrowing, and are to be split.
    narrowed: Queue,
    rows: [[Line; ABREAST]; MAX_N],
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
        Self { n, fresh: Queue::new(n + 1), narrowed: Queue::new(n + 1), rows, passed: Vec::new() }
    }

    pub(super) fn run<V: Vector>(&mut self, geometry: Geometry, anchor: Board, sides: &[[Board; 2]]) {
        self.passed.clear();
        let mut cells = geometry.all_cells();
        geometry.strike(&mut cells, anchor, 2);
        let mut posed = 0;
        while posed < sides.len() || self.fresh.len > 0 {
            while posed < sides.len() && self.fresh.len < 2 * BATCH {
                let triples = &sides[posed..sides.len().min(posed + WORDS)];
                V::enter(
                    #[inline(always)]
                    || self.pose::<V>(&cells, triples, posed),
                );
                posed += triples.len();
            }
            V::enter(
                #[inline(always)]
                || self.narrow::<V>(),
            );
            while self.narrowed.len >= WORDS || (self.narrowed.len > 0 && self.fresh.len < BATCH) {
                V::enter(
                    #[inline(always)]
                    || self.split::<V>(),
                );
            }
        }
        self.passed.sort_unstable();
        self.passed.dedup();
    }

    /// Adds two puzzles for each of up to 16 triples, one for each side. `cells` is what the anchor leaves free.
    #[inline(always)]
    fn pose<V: Vector>(&mut self, cells: &Cells, triples: &[[Board; 2]], first_number: usize) {
        const MARGIN: usize = 3;
        let n = self.n;
        let mut packed = [[Line::default(); MAX_N / ROWS_PER_WORD]; 2];
        for (place, sides) in triples.iter().enumerate().take(WORDS) {
            for (packed, board) in packed.iter_mut().zip(sides) {
                for (word, line) in packed.iter_mut().enumerate() {
                    line.0[place] = (board.0 >> (ROW_BITS * ROWS_PER_WORD * word)) as u32;
                }
            }
        }
        let mut queens = [[V::splat(0); MAX_N + 2 * MARGIN]; 2];
        for (queens, packed) in queens.iter_mut().zip(&packed) {
            for row in 0..n {
                let field = V::read(&packed[row / ROWS_PER_WORD]).down((ROW_BITS * (row % ROWS_PER_WORD)) as u32);
                queens[MARGIN + row] = field.and(V::splat(ROW_VALUES as u32 - 1)).exp2();
            }
        }
        self.fresh.reserve(2 * WORDS + BATCH);
        for (near, far) in [(&queens[0], &queens[1]), (&queens[1], &queens[0])] {
            let at = self.fresh.len;
            for (row, &free) in cells.iter().enumerate().take(n) {
                let near = near[MARGIN + row - 1].or(near[MARGIN + row]).or(near[MARGIN + row + 1]);
                let far = far[MARGIN + row - 3].or(far[MARGIN + row]).or(far[MARGIN + row + 3]);
                let attacked = near.or(near.up(1)).or(near.down(1)).or(far).or(far.up(3)).or(far.down(3));
                self.fresh.set(row, at, V::splat(free).without(attacked));
            }
            self.fresh.set(n, at, V::ramp().plus(V::splat(first_number as u32)));
            self.fresh.len += triples.len();
        }
    }

    /// Takes a batch of fresh puzzles, places forced queens, and keeps those that still have room in every line.
    #[inline(always)]
    fn narrow<V: Vector>(&mut self) {
        let (n, count) = (self.n, self.fresh.len.min(BATCH));
        self.fresh.len -= count;
        let start = self.fresh.len;
        let mut tallies = [Tally::<V>::new(); ABREAST];
        for (row, lines) in self.rows[..n].iter_mut().enumerate() {
            for (vector, line) in lines.iter_mut().enumerate() {
                let free: V = self.fresh.get(row, start + vector * WORDS);
                tallies[vector].add(free);
                *line = free.line();
            }
        }
        for _ in 0..ROUNDS {
            sweep(self.rows[..n].iter_mut(), &mut tallies);
            sweep(self.rows[..n].iter_mut().rev(), &mut tallies);
        }
        self.narrowed.reserve(BATCH + WORDS);
        for (vector, tally) in tallies.iter().enumerate() {
            let mut least = V::splat(1);
            for lines in &self.rows[..n] {
                least = least.min(V::read(&lines[vector]));
            }
            let every_column = V::mask_bits(tally.once.equals(V::splat((1 << n) - 1)));
            let keep = least.nonzero() & every_column & first_words(count.saturating_sub(vector * WORDS));
            let at = self.narrowed.len;
            for (row, lines) in self.rows[..n].iter().enumerate() {
                self.narrowed.set(row, at, V::read(&lines[vector]).compress(keep));
            }
            self.narrowed.set(n, at, self.fresh.get::<V>(n, start + vector * WORDS).compress(keep));
            self.narrowed.len += keep.count_ones() as usize;
        }
    }

    /// Splits up to 16 puzzles on their tightest open row: its first cell, or one of the others.
    /// A puzzle without an open row is solved, and its triple passes.
    #[inline(always)]
    fn split<V: Vector>(&mut self) {
        let (n, count) = (self.n, self.narrowed.len.min(WORDS));
        self.narrowed.len -= count;
        let start = self.narrowed.len;
        // The rank of a row is its cells less two, then its number. One cell wraps around to the highest rank.
        let mut best = V::splat(u32::MAX);
        for row in 0..n {
            let cells = self.narrowed.get::<V>(row, start).count_ones();
            best = best.min(cells.up(ROW_BITS as u32).plus(V::splat((row as u32).wrapping_sub(2 << ROW_BITS))));
        }
        let numbers: V = self.narrowed.get(n, start);
        let solved = V::mask_bits(best.meets(V::splat(1 << 31))) & first_words(count);
        for place in bits(solved.into()) {
            self.passed.push(numbers.words()[place] as usize);
        }
        let open = first_words(count) & !solved;
        let best_row = best.and(V::splat(ROW_VALUES as u32 - 1)).compress(open);
        self.fresh.reserve(2 * WORDS + BATCH);
        let (first, second) = (self.fresh.len, self.fresh.len + open.count_ones() as usize);
        for row in 0..n {
            let free = self.narrowed.get::<V>(row, start).compress(open);
            let (chosen, others) = (best_row.equals(V::splat(row as u32)), free.and(free.minus_one()));
            self.fresh.set(row, first, V::select(chosen, free.xor(others), free));
            self.fresh.set(row, second, V::select(chosen, others, free));
        }
        self.fresh.set(n, first, numbers.compress(open));
        self.fresh.set(n, second, numbers.compress(open));
        self.fresh.len = 2 * second - first;
    }
}
const ROUNDS: usize = 1;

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
