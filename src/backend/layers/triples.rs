//! The join at distance 2: which two neighbours of one anchor can lie on either side of it.
//!
//! The neighbours are sorted by two middle rows and sliced 512 at a time, and each slice meets the boards up to its own
//! end. The boards of a slice nearly agree in those rows, which rules out half of the others unseen.

use super::geometry::{Board, Cells, Geometry, ROW_BITS, ROW_VALUES, bits};
use super::slices::{HITS_PER_DRAIN, Hits, Slices, boxed};
use super::vector::{LANES, Line, Vector, WORDS, first_words};

/// The sieve looks up this many pairs of rows, from row 2 on. The rows at the edges attack least.
const SIEVE_PAIRS: usize = 7;
const SIEVE_START: usize = 2;
const PAIR_VALUES: usize = ROW_VALUES * ROW_VALUES;
/// The odd length spreads the tables over the sets of the cache.
type PairTable = [Line; PAIR_VALUES + 9];

pub(super) struct TripleJoin {
    slices: Slices,
    /// For two rows at once, indexed by their two fields: the lanes that leave both cells free.
    pairs: Box<[PairTable; SIEVE_PAIRS]>,
    hits: Box<Hits>,
    sorted: Vec<Board>,
    /// For each key row and sorted board, the columns that it attacks there.
    attacked: [Vec<u32>; 2],
    candidates: Vec<u32>,
    /// The answer, each in one order only.
    pub sides: Vec<[Board; 2]>,
}

impl TripleJoin {
    pub(super) fn new() -> Self {
        Self {
            slices: Slices::new(),
            pairs: boxed([Line::default(); PAIR_VALUES + 9]),
            hits: Hits::new(),
            sorted: Vec::new(),
            attacked: Default::default(),
            candidates: Vec::new(),
            sides: Vec::new(),
        }
    }

    pub(super) fn run<V: Vector>(&mut self, geometry: Geometry, anchor: Board, neighbours: &[Board]) {
        self.sides.clear();
        if neighbours.len() < 2 {
            return;
        }
        let mut cells = geometry.free_beside(anchor);
        // A row past the board reads as column 0.
        cells[geometry.n..].fill(1);
        let key_rows = key_rows(geometry, &cells);
        V::enter(
            #[inline(always)]
            || self.sort(geometry, neighbours, key_rows),
        );
        for start in (0..neighbours.len()).step_by(LANES) {
            let end = neighbours.len().min(start + LANES);
            V::enter(
                #[inline(always)]
                || self.slices.fill::<V>(geometry, &self.sorted[start..end], 2, &cells),
            );
            let count = V::enter(
                #[inline(always)]
                || {
                    self.combine_rows::<V>(&cells);
                    self.find_candidates::<V>(start, end, key_rows)
                },
            );
            let count = V::enter(
                #[inline(always)]
                || self.sieve::<V>(count),
            );
            V::enter(
                #[inline(always)]
                || self.confirm::<V>(geometry, start, count),
            );
        }
    }

    /// A counting sort. Columns two apart attack nearly the same cells, so the even ones come first.
    #[inline(always)]
    fn sort(&mut self, geometry: Geometry, neighbours: &[Board], key_rows: [usize; 2]) {
        let key = |board: &Board| board.column(key_rows[0]) * ROW_VALUES + board.column(key_rows[1]);
        let mut places = [0u32; PAIR_VALUES];
        neighbours.iter().for_each(|board| places[key(board)] += 1);
        let columns = || (0..geometry.n).step_by(2).chain((1..geometry.n).step_by(2));
        let mut total = 0;
        for major in columns() {
            for minor in columns() {
                let place = &mut places[major * ROW_VALUES + minor];
                (*place, total) = (total, total + *place);
            }
        }
        self.sorted.resize(neighbours.len(), Board::default());
        for board in neighbours {
            let place = &mut places[key(board)];
            self.sorted[*place as usize] = *board;
            *place += 1;
        }
        let spread: [u32; ROW_VALUES] = std::array::from_fn(|column| geometry.spread(column.min(geometry.n - 1), 2));
        for (attacked, row) in self.attacked.iter_mut().zip(key_rows) {
            let [above, level, below] = geometry.around(row, 2);
            attacked.resize(neighbours.len() + WORDS, 0);
            for (attacked, board) in attacked.iter_mut().zip(&self.sorted) {
                *attacked = spread[board.column(above)] | spread[board.column(level)] | spread[board.column(below)];
            }
        }
        self.candidates.resize(neighbours.len() + WORDS, 0);
    }

    #[inline(always)]
    fn combine_rows<V: Vector>(&mut self, cells: &Cells) {
        for (pair, table) in self.pairs.iter_mut().enumerate() {
            let row = SIEVE_START + 2 * pair;
            for second in bits(cells[row + 1]) {
                let lanes = V::read(&self.slices.free[row + 1][second]);
                for first in bits(cells[row]) {
                    table[second * ROW_VALUES + first] = lanes.and(V::read(&self.slices.free[row][first])).line();
                }
            }
        }
    }

    /// Lists the boards before `end` that spare, in each key row, a queen of the slice. Returns their number.
    #[inline(always)]
    fn find_candidates<V: Vector>(&mut self, start: usize, end: usize, key_rows: [usize; 2]) -> usize {
        let slice = &self.sorted[start..end];
        let [major, minor] = key_rows.map(|row| slice.iter().fold(0, |queens, board| queens | 1 << board.column(row)));
        let mut count = 0;
        for at in (0..end).step_by(WORDS) {
            let spares_major = V::splat(major).without(V::load_from(&self.attacked[0][at..]));
            let spares_minor = V::splat(minor).without(V::load_from(&self.attacked[1][at..]));
            let keep = spares_major.min(spares_minor).nonzero() & first_words(end - at);
            V::ramp().plus(V::splat(at as u32)).compress(keep).store_to(&mut self.candidates[count..]);
            count += keep.count_ones() as usize;
        }
        count
    }

    /// Keeps the candidates whose middle rows fit some board of the slice. Returns their number.
    #[inline(always)]
    fn sieve<V: Vector>(&mut self, count: usize) -> usize {
        let (pairs, sorted, candidates) = (&*self.pairs, &self.sorted[..], &mut self.candidates[..count]);
        let mut kept = 0;
        for at in 0..count {
            let index = candidates[at];
            candidates[kept] = index;
            kept += usize::from(middle_lanes::<V>(pairs, sorted[index as usize]).nonzero() != 0);
        }
        kept
    }

    #[inline(always)]
    fn confirm<V: Vector>(&mut self, geometry: Geometry, start: usize, count: usize) {
        let Self { slices, pairs, hits, sorted, candidates, sides, .. } = self;
        for candidates in candidates[..count].chunks(HITS_PER_DRAIN) {
            let mut len = 0;
            for &index in candidates {
                let board = sorted[index as usize];
                let mut lanes = middle_lanes::<V>(pairs, board);
                for row in 0..SIEVE_START {
                    lanes = lanes.and(V::read(&slices.free[row][board.column(row)]));
                }
                for row in SIEVE_START + 2 * SIEVE_PAIRS..geometry.n {
                    lanes = lanes.and(V::read(&slices.free[row][board.column(row)]));
                }
                len = hits.push(len, index as usize, lanes);
            }
            hits.drain(len, |index, lane| {
                // Two boards of the same slice meet twice.
                if index < start + lane {
                    sides.push([sorted[index], sorted[start + lane]]);
                }
            });
        }
    }
}

#[inline(always)]
fn middle_lanes<V: Vector>(pairs: &[PairTable; SIEVE_PAIRS], board: Board) -> V {
    let mut lanes = V::splat(u32::MAX);
    for (pair, table) in pairs.iter().enumerate() {
        let fields = (board.0 >> (ROW_BITS * (SIEVE_START + 2 * pair))) as usize % PAIR_VALUES;
        lanes = lanes.and(V::read(&table[fields]));
    }
    lanes
}

/// Two rows away from the edges with few free cells, so that many neighbours agree in them.
fn key_rows(geometry: Geometry, cells: &Cells) -> [usize; 2] {
    let mut rows: Vec<usize> = (0..geometry.n).collect();
    rows.sort_by_key(|&row| (row < 2 || row + 2 >= geometry.n, cells[row].count_ones()));
    [rows[0], rows[1]]
}
