//! The join at distance 2: which two neighbours of one anchor can lie on either side of it.
//!
//! The members of a round are sliced, and each opponent is tested against all of them at once: first by a sieve on its
//! middle rows, two rows to a lookup, and then in full.

use super::geometry::{Board, Cells, Geometry, MAX_N, ROW_BITS, ROW_VALUES, bits};
use super::hits::{Hits, Marks};
use super::rounds::{Round, Rounds};
use super::slices::{Slices, boxed, first_boards, place_of, quarters};
use super::vector::{LANES, Line, Vector, WORDS};

/// The sieve looks up this many pairs of rows. It leaves out the rows at the edges, which attack least.
const SIEVE_PAIRS: usize = 7;
const SIEVE_START: usize = 2;
const SIEVE_END: usize = SIEVE_START + 2 * SIEVE_PAIRS;
/// The lines from one pair of rows to the next. It is odd, to spread them over the sets of the cache.
const PAIR_STRIDE: usize = MAX_N * ROW_VALUES + 9;
/// A place in the table is counted in twos of words, which an address can scale, and has 16 bits.
const PLACES_PER_LINE: usize = WORDS / 2;
type PairTable = [Line; (1 << 16) / PLACES_PER_LINE + 1];
/// For each neighbour, the places that it looks up, two to a word.
type Places = [Vec<u32>; SIEVE_PAIRS.div_ceil(2)];
/// How many opponents are sieved before their results are looked at.
const RUN: usize = 128;

pub(super) struct TripleJoin {
    rounds: Rounds,
    tester: Tester,
    /// The two sides of each triple, in one order only.
    pub sides: [Vec<Board>; 2],
}

struct Tester {
    members: Box<[Board; LANES]>,
    slices: Slices,
    /// For two rows at once, indexed by their two fields: the lanes that leave both cells free.
    pairs: Box<PairTable>,
    places: Places,
    /// The lines of `pairs` that a neighbour may look up, each with its two cells in the slices.
    entries: Vec<[u16; 3]>,
    sieved: Box<[Line; RUN]>,
    marks: Marks<RUN>,
    hits: Hits,
}

impl TripleJoin {
    pub(super) fn new() -> Self {
        let tester = Tester {
            members: boxed(Board::default()),
            slices: Slices::new(),
            pairs: boxed(Line::default()),
            places: Default::default(),
            entries: Default::default(),
            sieved: boxed(Line::default()),
            marks: Marks::new(),
            hits: Hits::new(),
        };
        Self { rounds: Rounds::new(), tester, sides: Default::default() }
    }

    pub(super) fn run<V: Vector>(&mut self, geometry: Geometry, anchor: Board, boards: &[Board]) {
        let Self { rounds, tester, sides } = self;
        sides.iter_mut().for_each(Vec::clear);
        if boards.len() < 2 {
            return;
        }
        let mut cells = geometry.free_beside(anchor);
        // A row past the board reads as column 0.
        cells[geometry.n..].fill(1);
        tester.list_entries(geometry, &cells);
        V::enter(
            #[inline(always)]
            || rounds.start::<V>(geometry, &cells, boards),
        );
        V::enter(
            #[inline(always)]
            || tester.list_places::<V>(boards),
        );
        loop {
            let rounds = &mut *rounds;
            let round = V::enter(
                #[inline(always)]
                move || { rounds }.next::<V>(geometry),
            );
            let Some(Round { members, opponents, is_open }) = round else { return };
            V::enter(
                #[inline(always)]
                || tester.slice::<V>(geometry, &cells, boards, members),
            );
            for opponents in opponents.chunks(Hits::ITEMS) {
                for (first, run) in (0..).step_by(RUN).zip(opponents.chunks(RUN)) {
                    V::enter(
                        #[inline(always)]
                        || tester.sieve::<V>(run),
                    );
                    V::enter(
                        #[inline(always)]
                        || tester.confirm::<V>(geometry, boards, first, run),
                    );
                }
                let found = |number: usize, lane: usize| {
                    if !is_open || members[place_of(lane)] < opponents[number] {
                        sides[0].push(tester.members[place_of(lane)]);
                        sides[1].push(boards[opponents[number] as usize]);
                    }
                };
                V::enter(
                    #[inline(always)]
                    || tester.hits.drain::<V>(found),
                );
            }
        }
    }
}

impl Tester {
    fn list_entries(&mut self, geometry: Geometry, cells: &Cells) {
        self.entries.clear();
        for (pair, row) in (SIEVE_START..SIEVE_END).step_by(2).enumerate() {
            for second in bits(cells[row + 1]) {
                let attacked = if row + 1 < geometry.n { geometry.spread(second, 1) } else { 0 };
                for first in bits(cells[row] & !attacked) {
                    let line = pair * PAIR_STRIDE + second * ROW_VALUES + first;
                    self.entries
                        .push([line, row * ROW_VALUES + first, (row + 1) * ROW_VALUES + second].map(|at| at as u16));
                }
            }
        }
    }

    #[inline(always)]
    fn list_places<V: Vector>(&mut self, boards: &[Board]) {
        for places in &mut self.places {
            places.resize(places.len().max(boards.len() + WORDS), 0);
        }
        for at in (0..boards.len()).step_by(WORDS) {
            let words = quarters::<V>(&boards[at..]);
            let mut packed = [V::splat(0); SIEVE_PAIRS.div_ceil(2)];
            for pair in 0..SIEVE_PAIRS {
                let fields = V::bit_field(&words, ROW_BITS * (SIEVE_START + 2 * pair), 2 * ROW_BITS);
                let line = fields.plus(V::splat((pair * PAIR_STRIDE) as u32));
                packed[pair / 2] = packed[pair / 2].or(line.up(PLACES_PER_LINE.ilog2() + 16 * (pair % 2) as u32));
            }
            for (places, packed) in self.places.iter_mut().zip(packed) {
                packed.store_to(&mut places[at..]);
            }
        }
    }

    #[inline(always)]
    fn slice<V: Vector>(&mut self, geometry: Geometry, cells: &Cells, boards: &[Board], members: &[u32]) {
        for (board, &member) in self.members.iter_mut().zip(members) {
            *board = boards[member as usize];
        }
        self.slices.fill::<V>(geometry, &self.members, &first_boards(members.len()), 2, cells);
        let (free, pairs) = (self.slices.free.as_flattened(), &mut *self.pairs);
        for &[line, first, second] in &self.entries {
            pairs[usize::from(line)] =
                V::read(&free[usize::from(first)]).and(V::read(&free[usize::from(second)])).line();
        }
    }

    /// Finds for each opponent the members that fit its middle rows.
    #[inline(always)]
    fn sieve<V: Vector>(&mut self, opponents: &[u32]) {
        let (pairs, len) = (Line::flatten(&*self.pairs), self.places[0].len());
        let places = self.places.each_ref().map(|words| &words[..len]);
        for ((&opponent, sieved), mark) in opponents.iter().zip(&mut *self.sieved).zip(&mut self.marks.words) {
            let mut lanes = V::splat(u32::MAX);
            for pair in 0..SIEVE_PAIRS {
                let place = (places[pair / 2][opponent as usize] >> (16 * (pair % 2))) as u16;
                lanes = lanes.and(V::load_from(&pairs[2 * usize::from(place)..]));
            }
            (*sieved, *mark) = (lanes.line(), lanes.nonzero().into());
        }
    }

    /// Tests the other rows of the opponents that passed the sieve. `first` is the number of the first opponent.
    #[inline(always)]
    fn confirm<V: Vector>(&mut self, geometry: Geometry, boards: &[Board], first: usize, opponents: &[u32]) {
        let (free, sieved) = (&*self.slices.free, &*self.sieved);
        let marked = self.marks.marked::<V>(opponents.len());
        let mut hits = self.hits.recorder(marked.len());
        for &number in marked {
            let board = boards[opponents[number as usize] as usize];
            let mut lanes = V::read(&sieved[number as usize % RUN]);
            for row in [0, 1, SIEVE_END, SIEVE_END + 1] {
                lanes = lanes.and(V::read(&free[row][board.column(row)]));
            }
            for (row, free) in free.iter().enumerate().take(geometry.n).skip(SIEVE_END + 2) {
                lanes = lanes.and(V::read(&free[board.column(row)]));
            }
            hits.push(first + number as usize, lanes);
        }
    }
}
