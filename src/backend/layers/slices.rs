//! Up to 512 boards turned sideways: for each cell, one bit from each board that says whether it leaves the cell free.
//!
//! Another board fits exactly those whose bit survives an AND over its queens.

use super::geometry::{Board, Cells, Geometry, MAX_N, ROW_BITS, ROW_VALUES, bits};
use super::vector::{LANES, Line, Vector, WORDS};

/// A vector for each column. The spare ones let any field of a packed board be an index.
pub(super) type Row = [Line; ROW_VALUES];

pub(super) struct Slices {
    /// Rows past the board leave everything free.
    pub free: Box<[Row; MAX_N]>,
    /// Bit b of every packed board.
    planes: Box<[[Line; 32]; 4]>,
    /// The boards with a queen in this row that attacks this column.
    attacks: Vec<Line>,
}

/// A large array, built without passing through the stack.
pub(super) fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the length is N"))
}

impl Slices {
    pub(super) fn new() -> Self {
        Self {
            free: boxed([Line([u32::MAX; WORDS]); ROW_VALUES]),
            planes: boxed([Line::default(); 32]),
            attacks: vec![Line::default(); MAX_N * MAX_N],
        }
    }

    /// Gives lane i to `boards[i]`, as seen from `distance` layers away. Only the `wanted` cells are filled in.
    #[inline(always)]
    pub(super) fn fill<V: Vector>(&mut self, geometry: Geometry, boards: &[Board], distance: usize, wanted: &Cells) {
        let n = geometry.n;
        let present = self.transpose::<V>(boards, (ROW_BITS * n).div_ceil(32));
        let around: [[usize; 3]; ROW_VALUES] = std::array::from_fn(|place| geometry.around(place.min(n - 1), distance));
        for (row, attacks) in self.attacks.chunks_exact_mut(n).take(n).enumerate() {
            let queens = decode::<V>(&self.planes.as_flattened()[ROW_BITS * row..][..ROW_BITS]);
            for ((attack, queen), [before, _, after]) in attacks.iter_mut().zip(&queens).zip(&around) {
                *attack = queen.or(queens[before % ROW_VALUES]).or(queens[after % ROW_VALUES]).line();
            }
        }
        for (row, free) in self.free.iter_mut().take(n).enumerate() {
            let [above, level, below] = around[row].map(|near| &self.attacks[near * n..][..n]);
            for column in bits(wanted[row]) {
                let attacked = V::read(&above[column]).or(V::read(&level[column])).or(V::read(&below[column]));
                free[column] = present.without(attacked).line();
            }
        }
    }

    /// Fills the planes of the first `words` words of the boards, and returns the lanes that hold a board.
    #[inline(always)]
    fn transpose<V: Vector>(&mut self, boards: &[Board], words: usize) -> V {
        assert!(boards.len() <= LANES);
        let mut present = [0; WORDS];
        for (word, boards) in boards.chunks(32).enumerate().take(WORDS) {
            present[word] = u32::MAX >> (32 - boards.len());
            for (bit, board) in boards.iter().enumerate().take(32) {
                for (quarter, planes) in self.planes.iter_mut().enumerate() {
                    planes[bit].0[word] = (board.0 >> (32 * quarter)) as u32;
                }
            }
        }
        for planes in &mut self.planes[..words] {
            swap_blocks::<V, 16>(planes, 0x0000_ffff);
            swap_blocks::<V, 8>(planes, 0x00ff_00ff);
            swap_blocks::<V, 4>(planes, 0x0f0f_0f0f);
            swap_blocks::<V, 2>(planes, 0x3333_3333);
            swap_blocks::<V, 1>(planes, 0x5555_5555);
        }
        V::load(&present)
    }
}

/// One of the five steps that transpose a 32×32 matrix of bits, in each word of the vectors.
#[inline(always)]
fn swap_blocks<V: Vector, const SIZE: usize>(matrix: &mut [Line; 32], low_halves: u32) {
    for pair in 0..16 {
        let first = pair / SIZE * 2 * SIZE + pair % SIZE;
        let (a, b) = (V::read(&matrix[first]), V::read(&matrix[first + SIZE]));
        let differences = a.down(SIZE as u32).xor(b).and(V::splat(low_halves));
        matrix[first] = a.xor(differences.up(SIZE as u32)).line();
        matrix[first + SIZE] = b.xor(differences).line();
    }
}

/// From the five bits of a row's field to the lanes in which it has each value.
#[inline(always)]
fn decode<V: Vector>(planes: &[Line]) -> [V; ROW_VALUES] {
    let mut lanes = [V::splat(u32::MAX); ROW_VALUES];
    for (value, lanes) in lanes.iter_mut().enumerate() {
        for bit in 0..ROW_BITS {
            let plane = V::read(&planes[bit]);
            *lanes = if value >> bit & 1 == 1 { lanes.and(plane) } else { lanes.without(plane) };
        }
    }
    lanes
}

/// How many vectors [`Hits`] takes between two drains.
pub(super) const HITS_PER_DRAIN: usize = 256;
const HIT_WORDS: usize = HITS_PER_DRAIN * WORDS;

/// Lists the set bits of many sparse vectors, without a branch that depends on them.
pub(super) struct Hits {
    words: [u32; HIT_WORDS + WORDS],
    /// For each word, 16 times the number of its vector plus its place in there.
    places: [u32; HIT_WORDS + WORDS],
}

impl Hits {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self { words: [0; HIT_WORDS + WORDS], places: [0; HIT_WORDS + WORDS] })
    }

    /// Adds vector `number` to the first `len` words, and returns the new length.
    #[inline(always)]
    pub(super) fn push<V: Vector>(&mut self, len: usize, number: usize, lanes: V) -> usize {
        let (keep, at) = (lanes.nonzero(), len % HIT_WORDS);
        lanes.compress(keep).store_to(&mut self.words[at..]);
        V::ramp().plus(V::splat((number * WORDS) as u32)).compress(keep).store_to(&mut self.places[at..]);
        len + keep.count_ones() as usize
    }

    /// Visits the vector's number and the lane for every bit in the first `len` words.
    #[inline(always)]
    pub(super) fn drain(&mut self, mut len: usize, mut visit: impl FnMut(usize, usize)) {
        assert!(len <= HIT_WORDS);
        while len > 0 {
            let mut kept = 0;
            for at in 0..len {
                let (word, place) = (self.words[at % HIT_WORDS], self.places[at % HIT_WORDS]);
                visit(place as usize / WORDS, (place * 32 + word.trailing_zeros()) as usize % LANES);
                let others = word & word.wrapping_sub(1);
                (self.words[kept % HIT_WORDS], self.places[kept % HIT_WORDS]) = (others, place);
                kept += usize::from(others != 0);
            }
            len = kept;
        }
    }
}
