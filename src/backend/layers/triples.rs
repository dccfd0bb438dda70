//! The join at distance 2: which two neighbours of one anchor can lie on either side of it.
//!
//! The members of a round are sliced, and each opponent is tested against all of them at once: first by a sieve on its
//! middle rows, two rows to a lookup, and then in full.

use super::geometry::{Board, Cells, Geometry, ROW_BITS, ROW_VALUES};
use super::hits::{Hits, Marks};
use super::rounds::{Round, Rounds};
use super::slices::{Slices, boxed, first_boards, place_of, quarters};
use crate::backend::simd::ones;
use crate::backend::simd::vector::{CacheLine, LANES, Vector, WORDS, kernel};
use crate::base::watch;

/// The sieve looks up this many pairs of rows. It leaves out the rows at the edges, which attack least.
const SIEVE_PAIRS: usize = 7;
const SIEVE_START: usize = 2;
const SIEVE_END: usize = SIEVE_START + 2 * SIEVE_PAIRS;
/// The other rows, up to n = 18.
const EDGE_ROWS: [usize; 4] = [0, 1, SIEVE_END, SIEVE_END + 1];
/// A place in the table is counted in twos of words, which an address can scale, and has 16 bits.
const PLACES_PER_LINE: usize = WORDS / 2;
type PairTable = [CacheLine; (1 << 16) / PLACES_PER_LINE + 1];
/// The places that one neighbour looks up, two to a word.
type Places = [u32; SIEVE_PAIRS.div_ceil(2)];
/// How many opponents are sieved before their results are looked at.
const RUN: usize = 256;
/// Triples are handed on once there are this many, so that they stay in the cache. An anchor can have 10⁸.
const TRIPLES_AT_ONCE: usize = 4096;

/// The two sides of some triples, in one order only.
pub(super) type Sides = [Vec<Board>; 2];

pub(super) struct TripleJoin {
    rounds: Rounds,
    tester: Tester,
    sides: Sides,
}

struct Tester {
    members: Box<[Board; LANES]>,
    slices: Slices,
    /// For two rows at once, indexed by the ranks of two cells: the lanes that leave both cells free.
    pairs: Box<PairTable>,
    places: Vec<Places>,
    /// The places of a run of opponents.
    run: Box<[Places; RUN]>,
    marks: Marks<RUN>,
    hits: Hits,
}

impl TripleJoin {
    pub(super) fn new() -> Self {
        let tester = Tester {
            members: boxed(Board::default()),
            slices: Slices::new(),
            pairs: boxed(CacheLine::default()),
            places: Default::default(),
            run: boxed(Places::default()),
            marks: Marks::new(),
            hits: Hits::new(),
        };
        Self { rounds: Rounds::new(), tester, sides: Default::default() }
    }

    /// Hands every triple around `anchor` to `take`, some at a time. `boards` are the anchor's neighbours.
    pub(super) fn run<V: Vector>(
        &mut self,
        geometry: Geometry,
        anchor: Board,
        boards: &[Board],
        take: &mut dyn FnMut(&Sides),
    ) {
        let Self { rounds, tester, sides } = self;
        let mut hand_on = |sides: &mut Sides| {
            take(sides);
            sides.iter_mut().for_each(Vec::clear);
        };
        if boards.len() < 2 {
            return;
        }
        let mut cells = geometry.free_beside(anchor);
        // A row past the board reads as column 0.
        cells[geometry.n..].fill(1);
        kernel!(V, rounds.start::<V>(geometry, &cells, boards));
        kernel!(V, tester.list_places::<V>(&cells, boards));
        loop {
            watch::checkpoint();
            // Moved into the kernel, so that the round can borrow from it.
            let rounds = &mut *rounds;
            let round = kernel!(V, { rounds }.next::<V>());
            let Some(Round { members, opponents, is_open }) = round else { return hand_on(sides) };
            kernel!(V, tester.slice::<V>(geometry, &cells, boards, members));
            for opponents in opponents.chunks(Hits::ITEMS) {
                for (first, run) in (0..).step_by(RUN).zip(opponents.chunks(RUN)) {
                    kernel!(V, tester.sieve::<V>(run));
                    kernel!(V, tester.confirm::<V>(geometry, boards, first, run));
                }
                let found = |number: usize, lane: usize| {
                    if !is_open || members[place_of(lane)] < opponents[number] {
                        sides[0].push(tester.members[place_of(lane)]);
                        sides[1].push(boards[opponents[number] as usize]);
                    }
                };
                kernel!(V, tester.hits.drain::<V>(found));
                if sides[0].len() >= TRIPLES_AT_ONCE {
                    hand_on(sides);
                }
            }
        }
    }
}

impl Tester {
    /// The entries of a pair of rows follow each other without gaps, so that the table fits the first cache.
    #[inline(always)]
    fn list_places<V: Vector>(&mut self, cells: &Cells, boards: &[Board]) {
        self.places.resize(self.places.len().max(boards.len() + WORDS), Places::default());
        for (boards, places) in boards.chunks(WORDS).zip(self.places.as_chunks_mut::<WORDS>().0) {
            let words = quarters::<V>(boards);
            let (mut packed, mut first_line) = ([V::splat(0); SIEVE_PAIRS.div_ceil(2)], 0);
            for pair in 0..SIEVE_PAIRS {
                let row = SIEVE_START + 2 * pair;
                let width = cells[row + 1].count_ones();
                let line = rank(&words, cells, row).times(V::splat(width)).plus(rank(&words, cells, row + 1));
                let place = line.plus(V::splat(first_line)).shift_up(PLACES_PER_LINE.ilog2());
                packed[pair / 2] = packed[pair / 2].or(place.shift_up(16 * (pair % 2) as u32));
                first_line += cells[row].count_ones() * width;
            }
            let packed = [packed[0].words(), packed[1].words(), packed[2].words(), packed[3].words()];
            for (at, places) in places.iter_mut().enumerate() {
                *places = [packed[0][at], packed[1][at], packed[2][at], packed[3][at]];
            }
        }
    }

    #[inline(always)]
    fn slice<V: Vector>(&mut self, geometry: Geometry, cells: &Cells, boards: &[Board], members: &[u32]) {
        for (board, &member) in self.members.iter_mut().zip(members) {
            *board = boards[member as usize];
        }
        self.slices.fill::<V>(geometry, &self.members, &first_boards(members.len()), 2, cells);
        let (free, mut rest) = (&*self.slices.free, &mut self.pairs[..]);
        for row in (SIEVE_START..SIEVE_END).step_by(2) {
            for first in ones(cells[row]) {
                let (lanes, mut seconds) = (V::read(&free[row][first]), cells[row + 1]);
                let lines = rest.split_off_mut(..seconds.count_ones() as usize).expect("there is room for all cells");
                for line in lines {
                    *line = lanes.and(V::read(&free[row + 1][seconds.trailing_zeros() as usize % ROW_VALUES])).line();
                    seconds &= seconds.wrapping_sub(1);
                }
            }
        }
    }

    /// Marks the opponents whose middle rows fit some member.
    #[inline(always)]
    fn sieve<V: Vector>(&mut self, opponents: &[u32]) {
        // Two loops, since a short one keeps more cache misses in flight.
        let (pairs, all, run) = (&*self.pairs, &self.places[..], &mut *self.run);
        for (places, &opponent) in run.iter_mut().zip(opponents) {
            *places = all[opponent as usize];
        }
        for (mark, places) in self.marks.words.iter_mut().zip(&run[..opponents.len()]) {
            *mark = middle_lanes::<V>(pairs, places).summary();
        }
    }

    /// Tests the marked opponents in full. `first` is the number of the first opponent.
    #[inline(always)]
    fn confirm<V: Vector>(&mut self, geometry: Geometry, boards: &[Board], first: usize, opponents: &[u32]) {
        let (free, pairs, run) = (&*self.slices.free, &*self.pairs, &*self.run);
        let marked = self.marks.marked::<V>(opponents.len());
        for &number in marked {
            V::prefetch(boards.as_ptr().wrapping_add(opponents[number as usize] as usize));
        }
        let mut hits = self.hits.recorder(marked.len());
        for &number in marked {
            let board = boards[opponents[number as usize] as usize];
            let mut lanes = middle_lanes::<V>(pairs, &run[number as usize % RUN]);
            for row in EDGE_ROWS {
                lanes = lanes.and(V::read(&free[row][board.column(row)]));
            }
            for row in 2 * SIEVE_PAIRS + EDGE_ROWS.len()..geometry.n {
                lanes = lanes.and(V::read(&free[row][board.column(row)]));
            }
            hits.push(first + number as usize, lanes);
        }
    }
}

/// For 16 boards, how many of the `cells` of `row` come before the queen.
#[inline(always)]
fn rank<V: Vector>(words: &[V; 4], cells: &Cells, row: usize) -> V {
    V::bit_field(words, ROW_BITS * row, ROW_BITS).exp2().minus_one().and(V::splat(cells[row])).count_ones()
}

/// The members that fit the middle rows of a neighbour.
#[inline(always)]
fn middle_lanes<V: Vector>(pairs: &PairTable, places: &Places) -> V {
    let mut lanes = V::splat(u32::MAX);
    for pair in 0..SIEVE_PAIRS {
        let place = (places[pair / 2] >> (16 * (pair % 2))) as u16;
        lanes = lanes.and(V::load(&CacheLine::flatten(pairs)[2 * usize::from(place)..]));
    }
    lanes
}
