//! The schedule of the join at distance 2: rounds in which any two neighbours that might fit will meet.
//!
//! In each round up to 512 *members* leave the pool and meet the boards in it. The members are chosen to have two or
//! three queens in common, and a board that attacks one of those, as three quarters do, need not be tested.

use super::geometry::{Board, Cells, Geometry, MAX_N};
use super::slices::{Planes, boxed, first_boards, padded};
use crate::backend::simd::ones;
use crate::backend::simd::vector::{CacheLine, LANES, Queue, Vector, WORDS};

/// A common queen is worth having if this many boards share it.
const FEWEST_MEMBERS: u32 = 440;
/// Only this many cells, the most promising, are considered as common queens.
const KEYS: usize = u32::BITS as usize;

/// The keys are chosen from this many vectors of boards. With fewer than twice that, common queens do not pay.
const SAMPLE_VECTORS: usize = 2;

/// A cell that may become a common queen. Sets of boards are lists of vectors, laid out as [`Planes`] has them.
#[derive(Default)]
struct Key {
    cell: usize,
    /// The cells from which a queen two layers away attacks it.
    attacked_from: Vec<usize>,
    /// The square of the share of the boards that attack it.
    weight: f32,
    holders: Vec<CacheLine>,
    attackers: Vec<CacheLine>,
}

pub(super) struct Rounds {
    planes: Planes,
    /// For one vector of boards and each cell, those with a queen there.
    queens: Box<[[CacheLine; MAX_N]; MAX_N]>,
    keys: [Key; KEYS],
    /// How many of the keys are in use.
    key_count: usize,
    pool: Vec<CacheLine>,
    /// The boards of the pool that have the common queens.
    sharing: Vec<CacheLine>,
    /// The boards of the pool that attack none of them.
    sparing: Vec<CacheLine>,
    /// The first common queen, which serves for several rounds.
    first_key: Option<usize>,
    /// The keys that too few boards share with it, as a mask. The pool only shrinks, so that is final.
    too_rare: u32,
    members: Queue,
    opponents: Queue,
}

/// Boards by their indices.
pub(super) struct Round<'a> {
    pub members: &'a [u32],
    pub opponents: &'a [u32],
    /// Whether the members have no common queen. They are then among the opponents, with the lowest indices,
    /// and meet each other twice.
    pub is_open: bool,
}

impl Rounds {
    pub(super) fn new() -> Self {
        let [pool, sharing, sparing] = Default::default();
        let [members, opponents] = [1, 1].map(Queue::new);
        let (planes, queens, keys) = (Planes::new(), boxed(Default::default()), Default::default());
        Self {
            planes,
            queens,
            keys,
            key_count: 0,
            pool,
            sharing,
            sparing,
            first_key: None,
            too_rare: 0,
            members,
            opponents,
        }
    }

    /// Puts `boards`, which lie within `cells`, in the pool.
    #[inline(always)]
    pub(super) fn start<V: Vector>(&mut self, geometry: Geometry, cells: &Cells, boards: &[Board]) {
        self.pool.clear();
        self.pool.extend(boards.chunks(LANES).map(|boards| first_boards(boards.len())));
        (self.key_count, self.first_key) = (0, None);
        if self.pool.len() < 2 * SAMPLE_VECTORS {
            return;
        }
        let mut counts = [0; MAX_N * MAX_N];
        let step = boards.len() / (SAMPLE_VECTORS * LANES);
        for vector in 0..SAMPLE_VECTORS {
            self.find_queens::<V>(geometry, &std::array::from_fn(|at| boards[(vector * LANES + at) * step]));
            for (count, queens) in counts.iter_mut().zip(&self.queens.as_flattened()[..geometry.n * MAX_N]) {
                *count += V::read(queens).count_ones().words().iter().sum::<u32>();
            }
        }
        self.choose_keys(geometry, cells, &counts);
        for boards in boards.chunks(LANES) {
            match boards.first_chunk() {
                Some(boards) => self.find_queens::<V>(geometry, boards),
                None => self.find_queens::<V>(geometry, &padded(boards)),
            }
            let queens = self.queens.as_flattened();
            for key in &mut self.keys[..self.key_count] {
                let mut attackers = V::splat(0);
                for &cell in &key.attacked_from {
                    attackers = attackers.or(V::read(&queens[cell]));
                }
                key.holders.push(queens[key.cell]);
                key.attackers.push(attackers.line());
            }
        }
    }

    #[inline(always)]
    fn find_queens<V: Vector>(&mut self, geometry: Geometry, boards: &[Board; LANES]) {
        self.planes.fill::<V>(geometry.n, boards);
        for (row, lines) in self.queens[..geometry.n].iter_mut().enumerate() {
            for (line, queens) in lines.iter_mut().zip(self.planes.queens::<V>(row)) {
                *line = queens.line();
            }
        }
    }

    /// Takes the cells that many boards of the sample hold and many attack.
    fn choose_keys(&mut self, geometry: Geometry, cells: &Cells, counts: &[u32]) {
        let near = |row: usize, column: usize| {
            let columns = geometry.spread(column, 2);
            ones(geometry.spread(row, 2)).map(move |row| ones(columns & cells[row]).map(move |at| row * MAX_N + at))
        };
        let share = |cell: usize| counts[cell] as f32 / (SAMPLE_VECTORS * LANES) as f32;
        let mut ranked = Vec::with_capacity(MAX_N * MAX_N);
        for (row, &columns) in cells[..geometry.n].iter().enumerate() {
            for column in ones(columns) {
                // One board can attack from several rows, but only once from each.
                let spared: f32 = near(row, column).map(|cells| 1.0 - cells.map(share).sum::<f32>()).product();
                ranked.push((row * MAX_N + column, (1.0 - spared).powi(2)));
            }
        }
        self.key_count = KEYS.min(ranked.len() - 1);
        ranked.select_nth_unstable_by_key(self.key_count, |&(cell, weight)| -(1e6 * weight * share(cell)) as i32);
        ranked[..self.key_count].sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        for (key, (cell, weight)) in self.keys.iter_mut().zip(ranked) {
            (key.cell, key.weight) = (cell, weight);
            key.attacked_from.clear();
            key.attacked_from.extend(near(cell / MAX_N, cell % MAX_N).flatten());
            key.holders.clear();
            key.attackers.clear();
        }
    }

    /// The best further common queen and how many boards share it. Only the first `useful` count in its favour.
    /// Keys in the mask `skipped` are not tried, and those that prove too rare join it.
    #[inline(always)]
    fn best_key<V: Vector>(&self, skipped: &mut u32, useful: u32) -> Option<(usize, u32)> {
        let (mut best, mut best_worth) = (None, 0.0);
        for (number, key) in self.keys[..self.key_count].iter().enumerate() {
            if key.weight * useful as f32 <= best_worth || *skipped >> number & 1 == 1 {
                continue;
            }
            let mut counts = V::splat(0);
            for (holders, sharing) in key.holders.iter().zip(&self.sharing) {
                counts = counts.plus(V::read(holders).and(V::read(sharing)).count_ones());
            }
            let count: u32 = counts.words().iter().sum();
            let worth = key.weight * count.min(useful) as f32;
            if count < FEWEST_MEMBERS {
                *skipped |= 1 << number;
            } else if worth > best_worth {
                (best, best_worth) = (Some((number, count)), worth);
            }
        }
        best
    }

    #[inline(always)]
    fn add_common_queen<V: Vector>(&mut self, key: usize) {
        for (sharing, holders) in self.sharing.iter_mut().zip(&self.keys[key].holders) {
            *sharing = V::read(sharing).and(V::read(holders)).line();
        }
        for (sparing, attackers) in self.sparing.iter_mut().zip(&self.keys[key].attackers) {
            *sparing = V::read(sparing).without(V::read(attackers)).line();
        }
    }

    /// Narrows `sharing` and `sparing` by up to three common queens. Returns whether it found any.
    #[inline(always)]
    fn choose<V: Vector>(&mut self) -> bool {
        loop {
            self.sharing.clone_from(&self.pool);
            self.sparing.clone_from(&self.pool);
            let kept = self.first_key.take();
            let first = if kept.is_some() { kept } else { self.best_key::<V>(&mut 0, u32::MAX).map(|(key, _)| key) };
            let Some(first) = first else {
                self.key_count = 0;
                return false;
            };
            self.add_common_queen::<V>(first);
            let mut skipped = if kept.is_some() { self.too_rare } else { 1 << first };
            if let Some((second, count)) = self.best_key::<V>(&mut skipped, LANES as u32) {
                (self.first_key, self.too_rare) = (Some(first), skipped);
                self.add_common_queen::<V>(second);
                if count >= 3 * FEWEST_MEMBERS
                    && let Some((third, _)) = self.best_key::<V>(&mut (skipped | 1 << second), LANES as u32)
                {
                    self.add_common_queen::<V>(third);
                }
                return true;
            }
            // A kept queen that has run out of partners makes way for the best one, which may serve alone.
            if kept.is_none() {
                return true;
            }
        }
    }

    #[inline(always)]
    pub(super) fn next<V: Vector>(&mut self) -> Option<Round<'_>> {
        let is_open = !self.choose::<V>();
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
    while lanes.summary() != 0 {
        let (bits, others) = lanes.pop_lowest();
        indices.push(lanes.nonzero(), [first.plus(bits.shift_up(WORDS.ilog2()))]);
        lanes = others;
    }
}
