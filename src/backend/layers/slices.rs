//! Boards turned sideways, 512 at a time: for each cell, a vector with one bit from each board.

use super::geometry::{Board, Cells, Geometry, MAX_N, ROW_BITS, ROW_VALUES};
use crate::backend::simd::ones;
use crate::backend::simd::vector::{CacheLine, LANES, Vector, WORDS};

/// A vector for each column. The spare ones let any field of a packed board be an index.
pub(super) type Row = [CacheLine; ROW_VALUES];

/// A large array, built without passing through the stack.
pub(super) fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the length is N"))
}

pub(super) fn padded<const N: usize>(boards: &[Board]) -> [Board; N] {
    let mut all = [Board::default(); N];
    all[..boards.len()].copy_from_slice(boards);
    all
}

/// The four words of the first 16 of `boards`, or of as many as there are.
#[inline(always)]
pub(super) fn quarters<V: Vector>(boards: &[Board]) -> [V; 4] {
    match boards.first_chunk() {
        Some(boards) => V::quarters(boards),
        None => V::quarters(&padded(boards)),
    }
}

/// The place, among the 512 boards, of the one in `lane`: board 16b + w is bit b of word w.
#[inline(always)]
pub(super) fn place_of(lane: usize) -> usize {
    lane % 32 * WORDS + lane / 32
}

/// The lanes of the first `count` boards.
pub(super) fn first_boards(count: usize) -> CacheLine {
    CacheLine(std::array::from_fn(|word| ((1u64 << count.min(LANES).saturating_sub(word).div_ceil(WORDS)) - 1) as u32))
}

/// For each bit of a packed board, the lanes in which it is set.
pub(super) struct Planes(Box<[[CacheLine; 32]; 4]>);

impl Planes {
    pub(super) fn new() -> Self {
        Self(boxed([CacheLine::default(); 32]))
    }

    #[inline(always)]
    pub(super) fn fill<V: Vector>(&mut self, n: usize, boards: &[Board; LANES]) {
        for (bit, boards) in boards.as_chunks().0.iter().enumerate() {
            for (planes, words) in self.0.iter_mut().zip(V::quarters(boards)) {
                planes[bit] = words.line();
            }
        }
        for planes in &mut self.0[..(ROW_BITS * n).div_ceil(32)] {
            swap_blocks::<V, 16>(planes, 0x0000_ffff);
            swap_blocks::<V, 8>(planes, 0x00ff_00ff);
            swap_blocks::<V, 4>(planes, 0x0f0f_0f0f);
            swap_blocks::<V, 2>(planes, 0x3333_3333);
            swap_blocks::<V, 1>(planes, 0x5555_5555);
        }
    }

    /// For each column, the lanes that have the queen of `row` there.
    #[inline(always)]
    pub(super) fn queens<V: Vector>(&self, row: usize) -> [V; MAX_N] {
        let planes = &self.0.as_flattened()[ROW_BITS * row..][..ROW_BITS];
        let [low, high] = [decode::<V>(&planes[..2]), decode::<V>(&planes[2..4])];
        let top = V::read(&planes[4]);
        let high = [
            high[0].without(top),
            high[1].without(top),
            high[2].without(top),
            high[3].without(top),
            high[0].and(top),
            high[1].and(top),
        ];
        let mut queens = [top; MAX_N];
        for (queens, high) in queens.as_chunks_mut().0.iter_mut().zip(high) {
            *queens = [low[0].and(high), low[1].and(high), low[2].and(high), low[3].and(high)];
        }
        queens
    }
}

/// From two bits to the lanes in which they read 0, 1, 2 and 3.
#[inline(always)]
fn decode<V: Vector>(planes: &[CacheLine]) -> [V; 4] {
    let (ones, twos) = (V::read(&planes[0]), V::read(&planes[1]));
    [V::splat(u32::MAX).without(ones.or(twos)), ones.without(twos), twos.without(ones), ones.and(twos)]
}

/// One of the five steps that transpose a 32×32 matrix of bits, in each word of the vectors.
#[inline(always)]
fn swap_blocks<V: Vector, const SIZE: usize>(matrix: &mut [CacheLine; 32], low_halves: u32) {
    for pair in 0..16 {
        let first = pair / SIZE * 2 * SIZE + pair % SIZE;
        let (a, b) = (V::read(&matrix[first]), V::read(&matrix[first + SIZE]));
        let differences = a.shift_down(SIZE as u32).xor(b).and(V::splat(low_halves));
        matrix[first] = a.xor(differences.shift_up(SIZE as u32)).line();
        matrix[first + SIZE] = b.xor(differences).line();
    }
}

/// For each cell, the lanes that leave it free. A board fits exactly the lanes that survive an AND over its queens.
pub(super) struct Slices {
    /// Rows past the board leave everything free.
    pub free: Box<[Row; MAX_N]>,
    planes: Planes,
    /// The lanes whose queen in this row attacks this column.
    attacks: Vec<CacheLine>,
}

impl Slices {
    pub(super) fn new() -> Self {
        let free = boxed([CacheLine([u32::MAX; WORDS]); ROW_VALUES]);
        Self { free, planes: Planes::new(), attacks: vec![CacheLine::default(); MAX_N * MAX_N] }
    }

    /// Looks at the boards in the `present` lanes from `distance` layers away. Only the `wanted` cells are filled in.
    #[inline(always)]
    pub(super) fn fill<V: Vector>(
        &mut self,
        geometry: Geometry,
        boards: &[Board; LANES],
        present: &CacheLine,
        distance: usize,
        wanted: &Cells,
    ) {
        let (n, present) = (geometry.n, V::read(present));
        self.planes.fill::<V>(n, boards);
        let around: [[usize; 3]; MAX_N] = std::array::from_fn(|place| geometry.around(place.min(n - 1), distance));
        for (row, attacks) in self.attacks.chunks_exact_mut(n).take(n).enumerate() {
            let queens = self.planes.queens::<V>(row);
            for ((attack, queen), &[before, _, after]) in attacks.iter_mut().zip(&queens).zip(&around) {
                *attack = queen.or(queens[before]).or(queens[after]).line();
            }
        }
        for (row, free) in self.free.iter_mut().take(n).enumerate() {
            let [above, level, below] = around[row].map(|near| &self.attacks[near * n..][..n]);
            for column in ones(wanted[row]) {
                let attacked = V::read(&above[column]).or(V::read(&level[column])).or(V::read(&below[column]));
                free[column] = present.without(attacked).line();
            }
        }
    }
}
