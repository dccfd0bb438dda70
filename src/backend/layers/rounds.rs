//! The schedule of the join at distance 2: rounds in which every two neighbours of an anchor meet, or plainly cannot fit.
//!
//! In each round up to 512 *members* leave the pool and meet the boards in it. The members are chosen to have two or
//! three queens in common, and a board that attacks one of those, as three quarters do, need not be tested.

use super::geometry::{Board, Cells, Geometry, MAX_N, bits};
use super::slices::{Planes, first_boards, padded};
use super::vector::{LANES, Line, Queue, Vector, WORDS};

/// A common queen is worth having if this many boards share it.
const FEWEST_MEMBERS: u32 = 420;
/// Only this many cells, the most promising, are considered as common queens.
const KEYS: usize = 32;

/// A cell, as row times n plus column, and the square of the share of the boards that attack it.
#[derive(Clone, Copy)]
struct Key {
    cell: usize,
    weight: f32,
}

/// Sets of boards are lists of vectors, laid out as [`Planes`] has them.
pub(super) struct Rounds {
    planes: Planes,
    vectors: usize,
    cells: Cells,
    /// For each of `cells`, the set of the boards with a queen there.
    queens: Vec<Line>,
    keys: Vec<Key>,
    pool: Vec<Line>,
    /// The boards of the pool that have the common queens.
    sharing: Vec<Line>,
    /// The boards of the pool that attack none of them.
    sparing: Vec<Line>,
    /// The first common queen, which serves for several rounds.
    first_key: Option<usize>,
    members: Queue,
    opponents: Queue,
}

/// Boards by their indices.
pub(super) struct Round<'a> {
    pub members: &'a [u32],
    pub opponents: &'a [u32],
    /// Whether the members have no common queen. They are then the opponents of lowest index, and meet each other twice.
    pub is_open: bool,
}

impl Rounds {
    pub(super) fn new() -> Self {
        let [queens, pool, sharing, sparing] = Default::default();
        let [members, opponents] = [1, 1].map(Queue::new);
        let (planes, cells, keys) = (Planes::new(), Cells::default(), Vec::new());
        Self { planes, vectors: 0, cells, queens, keys, pool, sharing, sparing, first_key: None, members, opponents }
    }

    /// Puts `boards`, which lie within `cells`, in the pool.
    #[inline(always)]
    pub(super) fn start<V: Vector>(&mut self, geometry: Geometry, cells: &Cells, boards: &[Board]) {
        let (n, vectors) = (geometry.n, boards.len().div_ceil(LANES));
        (self.vectors, self.cells, self.first_key) = (vectors, *cells, None);
        self.pool.clear();
        self.pool.extend((0..vectors).map(|vector| first_boards(boards.len() - vector * LANES)));
        self.keys.clear();
        if vectors < 4 {
            return;
        }
        self.queens.resize(self.queens.len().max(n * n * vectors), Line::default());
        for (vector, boards) in boards.chunks(LANES).enumerate() {
            match boards.first_chunk() {
                Some(boards) => self.planes.fill::<V>(n, boards),
                None => self.planes.fill::<V>(n, &padded(boards)),
            }
            for (row, &columns) in cells.iter().enumerate().take(n) {
                let queens = self.planes.queens::<V>(row);
                for column in bits(columns) {
                    self.queens[(row * n + column) * vectors + vector] = queens[column].line();
                }
            }
        }
        let mut shares = [0.0; MAX_N * MAX_N];
        for (row, &columns) in cells.iter().enumerate().take(n) {
            for column in bits(columns) {
                shares[row * n + column] = self.count::<V>(row * n + column, &self.pool) as f32 / boards.len() as f32;
                self.keys.push(Key { cell: row * n + column, weight: 0.0 });
            }
        }
        for key in &mut self.keys {
            // One board can attack from several rows, but only once from each.
            let [rows, columns] = [key.cell / n, key.cell % n].map(|place| geometry.spread(place, 2));
            let spared: f32 =
                bits(rows).map(|row| 1.0 - bits(columns).map(|column| shares[row * n + column]).sum::<f32>()).product();
            key.weight = (1.0 - spared).powi(2);
        }
        if self.keys.len() > KEYS {
            self.keys.select_nth_unstable_by_key(KEYS, |key| -(1e6 * key.weight * shares[key.cell]) as i32);
            self.keys.truncate(KEYS);
        }
    }

    /// How many of `boards` have a queen on `cell`.
    #[inline(always)]
    fn count<V: Vector>(&self, cell: usize, boards: &[Line]) -> u32 {
        let mut counts = V::splat(0);
        for (queens, boards) in self.queens[cell * self.vectors..][..self.vectors].iter().zip(boards) {
            counts = counts.plus(V::read(queens).and(V::read(boards)).count_ones());
        }
        counts.words().iter().sum()
    }

    /// The best further common queen and its boards, of which only the first `useful` count in its favour.
    #[inline(always)]
    fn best_key<V: Vector>(&self, taken: &[usize], useful: u32) -> Option<(usize, u32)> {
        let (mut best, mut best_worth) = (None, 0.0);
        for key in &self.keys {
            if key.weight * useful as f32 <= best_worth || taken.contains(&key.cell) {
                continue;
            }
            let count = self.count::<V>(key.cell, &self.sharing);
            let worth = key.weight * count.min(useful) as f32;
            if count >= FEWEST_MEMBERS && worth > best_worth {
                (best, best_worth) = (Some((key.cell, count)), worth);
            }
        }
        best
    }

    #[inline(always)]
    fn add_common_queen<V: Vector>(&mut self, geometry: Geometry, cell: usize) {
        let (n, vectors) = (geometry.n, self.vectors);
        for (sharing, queens) in self.sharing.iter_mut().zip(&self.queens[cell * vectors..]) {
            *sharing = V::read(sharing).and(V::read(queens)).line();
        }
        for row in bits(geometry.spread(cell / n, 2)) {
            for column in bits(geometry.spread(cell % n, 2) & self.cells[row]) {
                for (sparing, queens) in self.sparing.iter_mut().zip(&self.queens[(row * n + column) * vectors..]) {
                    *sparing = V::read(sparing).without(V::read(queens)).line();
                }
            }
        }
    }

    /// Narrows `sharing` and `sparing` by common queens, and returns how many it found.
    #[inline(always)]
    fn choose<V: Vector>(&mut self, geometry: Geometry) -> usize {
        loop {
            self.sharing.clone_from(&self.pool);
            self.sparing.clone_from(&self.pool);
            let kept = self.first_key.take();
            let first = if kept.is_some() { kept } else { self.best_key::<V>(&[], u32::MAX).map(|(cell, _)| cell) };
            let Some(first) = first else {
                self.keys.clear();
                return 0;
            };
            let mut taken = [first; 4];
            let mut common = 1;
            self.add_common_queen::<V>(geometry, first);
            while common < taken.len() {
                let Some((cell, count)) = self.best_key::<V>(&taken, LANES as u32) else { break };
                self.add_common_queen::<V>(geometry, cell);
                (taken[common], self.first_key) = (cell, Some(first));
                common += 1;
                if count < 3 * FEWEST_MEMBERS {
                    break;
                }
            }
            // A first queen that has run out of partners makes way for the best one.
            if common > 1 || kept.is_none() {
                return common;
            }
        }
    }

    #[inline(always)]
    pub(super) fn next<V: Vector>(&mut self, geometry: Geometry) -> Option<Round<'_>> {
        let is_open = self.choose::<V>(geometry) == 0;
        self.members.len = 0;
        self.opponents.len = 0;
        for (vector, (sharing, pool)) in self.sharing.iter().zip(&mut self.pool).enumerate() {
            let before = self.members.len;
            append_indices(&mut self.members, vector, V::read(sharing));
            if self.members.len > LANES {
                self.members.len = before;
                break;
            }
            *pool = V::read(pool).without(V::read(sharing)).line();
        }
        for (vector, sparing) in self.sparing.iter().enumerate() {
            append_indices(&mut self.opponents, vector, V::read(sparing));
        }
        let (members, opponents) = (self.members.field(0), self.opponents.field(0));
        (!members.is_empty()).then_some(Round { members, opponents, is_open })
    }
}

/// Appends the boards in the `lanes` of one vector of a set.
#[inline(always)]
fn append_indices<V: Vector>(indices: &mut Queue, vector: usize, mut lanes: V) {
    let first = V::ramp().plus(V::splat((vector * LANES) as u32));
    let mut indices = indices.appender(32);
    while lanes.nonzero() != 0 {
        let (bits, others) = lanes.pop_lowest();
        indices.push(lanes.nonzero(), [first.plus(bits.up(WORDS.ilog2()))]);
        lanes = others;
    }
}
