//! The join at distance 1: all neighbours of up to 512 anchors, in one pass over the table.
//!
//! The anchors share their first rows, so they refuse most heads together. The other groups meet one of two kernels:
//! one tail against 512 anchors, or, where bytes can be looked up in a register, 64 tails against 8 anchors.
//! The second does less work, since 8 anchors share more rows than 512 and refuse more heads.

use std::ops::Range;

use super::geometry::{Board, Geometry, ROW_BITS, ROW_VALUES};
use super::hits::Hits;
use super::slices::{Row, Slices, boxed, place_of};
use super::table::{CHUNK, Group, ROWS_PER_WORD, Shelf, TAIL_ROWS, Table};
use crate::backend::simd::vector::{CacheLine, LANES, Vector, WORDS, kernel};
use crate::base::watch;

/// An octet is 8 anchors that follow each other: one byte of the lanes.
const OCTETS: usize = LANES / 8;
/// How many hits are collected before they are dealt to the anchors.
const HITS_PER_DEAL: usize = 2048;
/// How many chunks ahead the table is prefetched. The groups lie scattered, far outside any cache.
const AHEAD: usize = 4;

pub(super) struct PairJoin {
    slices: Slices,
    /// For each octet and two rows of the tail, the byte of each column's lanes.
    octets: Box<[[CacheLine; TAIL_ROWS / 2]; OCTETS]>,
    /// The item is 64 times the number of the chunk, plus the tail or the octet that was tested.
    hits: Hits,
    /// The boards that fit next to each anchor, in no particular order.
    pub neighbours: Box<[Vec<Board>; LANES]>,
}

/// Up to 64 boards of one group, with the anchors that accept its head.
struct Chunk<'a> {
    lanes: CacheLine,
    head: u64,
    len: usize,
    tails: [&'a [u32; CHUNK]; 2],
}

/// How the boards of a scan are put together again.
#[derive(Clone, Copy)]
struct Assembly {
    head_rows: usize,
    /// In the scan for mirror images, the slices are those of the mirrored anchors, and boards are mirrored back.
    last_column: Option<Board>,
}

impl PairJoin {
    pub(super) fn new() -> Self {
        Self {
            slices: Slices::new(),
            octets: boxed(Default::default()),
            hits: Hits::new(),
            neighbours: boxed(Vec::new()),
        }
    }

    pub(super) fn run<V: Vector>(&mut self, geometry: Geometry, table: &Table, anchors: &[Board]) {
        self.neighbours.iter_mut().for_each(Vec::clear);
        let (mut boards, mut present) = ([Board::default(); LANES], CacheLine::default());
        for (lane, &anchor) in anchors.iter().enumerate() {
            boards[place_of(lane)] = anchor;
            present.0[lane / 32] |= 1 << (lane % 32);
        }
        kernel!(V, self.slices.fill::<V>(geometry, &boards, &present, 1, &geometry.all_cells()));
        let head_rows = table.head_rows;
        self.scan::<V>(table, anchors.len(), Assembly { head_rows, last_column: None });
        if table.mirrored {
            self.slices.free[..geometry.n].iter_mut().for_each(|row| row[..geometry.n].reverse());
            self.scan::<V>(table, anchors.len(), Assembly { head_rows, last_column: Some(geometry.last_column()) });
        }
    }

    fn scan<V: Vector>(&mut self, table: &Table, anchors: usize, assembly: Assembly) {
        // An octet without anchors accepts no head, so its table is never read.
        for (octet, lines) in self.octets[..anchors.div_ceil(8)].iter_mut().enumerate().filter(|_| V::LOOKS_UP_BYTES) {
            for (line, rows) in lines.iter_mut().zip(self.slices.free[table.head_rows..].chunks(2)) {
                let byte = |at: usize| rows.as_flattened()[at].0[octet / 4].to_le_bytes()[octet % 4];
                line.0 = std::array::from_fn(|word| u32::from_le_bytes([0, 1, 2, 3].map(|at| byte(4 * word + at))));
            }
        }
        let mut chunks = Vec::new();
        for shelves in table.shelves.chunks(16) {
            watch::checkpoint();
            kernel!(V, self.find_chunks::<V>(table, shelves, &mut chunks));
            let mut rest = &chunks[..];
            while !rest.is_empty() {
                let tested = kernel!(V, self.test_chunks::<V>(table.head_rows, rest));
                kernel!(V, self.deal::<V>(rest, assembly));
                rest = &rest[tested..];
            }
        }
    }

    #[inline(always)]
    fn accepting<V: Vector>(&self, mut lanes: V, board: u64, rows: Range<usize>) -> V {
        for row in rows {
            lanes = lanes.and(V::read(&self.slices.free[row][(board >> (ROW_BITS * row)) as usize % ROW_VALUES]));
        }
        lanes
    }

    #[inline(always)]
    fn find_chunks<'a, V: Vector>(&self, table: &Table, shelves: &'a [Shelf], chunks: &mut Vec<Chunk<'a>>) {
        chunks.clear();
        for shelf in shelves {
            let shelf_lanes = self.accepting(V::splat(u32::MAX), shelf.prefix.0 as u64, 0..table.shelf_rows);
            if shelf_lanes.summary() == 0 {
                continue;
            }
            for &Group { head, ref tails } in &shelf.groups {
                let lanes = self.accepting(shelf_lanes, head, table.shelf_rows..table.head_rows);
                if lanes.summary() == 0 {
                    continue;
                }
                for start in (tails.start as usize..tails.end as usize).step_by(CHUNK) {
                    let len = CHUNK.min(tails.end as usize - start);
                    let tails = shelf.tails.each_ref().map(|words| words[start..].first_chunk().expect("it is padded"));
                    chunks.push(Chunk { lanes: lanes.line(), head, len, tails });
                }
            }
        }
    }

    /// Tests the first chunks, and returns how many.
    #[inline(always)]
    fn test_chunks<V: Vector>(&mut self, head_rows: usize, chunks: &[Chunk]) -> usize {
        for (number, chunk) in chunks.iter().enumerate() {
            if self.hits.len() >= HITS_PER_DEAL || number == Hits::ITEMS / CHUNK {
                return number;
            }
            for words in chunks[(number + AHEAD).min(chunks.len() - 1)].tails {
                for at in (0..=CHUNK).step_by(WORDS) {
                    V::prefetch(words.as_ptr().wrapping_add(at));
                }
            }
            // A board has as many columns as rows.
            if V::LOOKS_UP_BYTES && head_rows + TAIL_ROWS <= 16 {
                self.test_by_octet::<V>(number * CHUNK, chunk, false);
            } else if V::LOOKS_UP_BYTES {
                self.test_by_octet::<V>(number * CHUNK, chunk, true);
            } else {
                self.test_by_tail::<V>(head_rows, number * CHUNK, chunk);
            }
        }
        chunks.len()
    }

    #[inline(always)]
    fn test_by_tail<V: Vector>(&mut self, head_rows: usize, first_item: usize, chunk: &Chunk) {
        let free: &[Row; TAIL_ROWS] = self.slices.free[head_rows..].first_chunk().expect("a head has at most 12 rows");
        let mut hits = self.hits.recorder(CHUNK);
        for tail in 0..chunk.len {
            let mut lanes = V::read(&chunk.lanes);
            for (row, free) in free.iter().enumerate() {
                let field = chunk.tails[row / ROWS_PER_WORD][tail] >> (ROW_BITS * (row % ROWS_PER_WORD));
                lanes = lanes.and(V::read(&free[field as usize % ROW_VALUES]));
            }
            if lanes.summary() != 0 {
                hits.push(first_item + tail, lanes);
            }
        }
    }

    /// Tail 16b + w is byte b of word w, and the bits of that byte are the anchors of the octet.
    #[inline(always)]
    fn test_by_octet<V: Vector>(&mut self, first_item: usize, chunk: &Chunk, is_wide: bool) {
        let (octets, mut hits) = (&*self.octets, self.hits.recorder(OCTETS));
        let mut columns = [V::splat(0); TAIL_ROWS];
        let mut present = V::splat(0);
        // The octets that accept the head: their numbers, and the byte of their lanes repeated across a word.
        let (mut numbers, mut accepting, mut count) = ([0; OCTETS], [0; OCTETS], 0);
        for byte in 0..4 {
            let (shift, first) = (8 * byte as u32, WORDS * byte);
            for (columns, words) in columns.chunks_exact_mut(ROWS_PER_WORD).zip(chunk.tails) {
                let words = V::load(&words[first..]);
                for (row, columns) in columns.iter_mut().enumerate() {
                    let at = (ROW_BITS * row) as u32;
                    let moved = if at >= shift { words.shift_down(at - shift) } else { words.shift_up(shift - at) };
                    *columns = columns.or(moved.and(V::splat((ROW_VALUES as u32 - 1) << shift)));
                }
            }
            let past_the_end =
                V::ramp().plus(V::splat((CHUNK + first - chunk.len) as u32)).meets(V::splat(CHUNK as u32));
            present = V::select(past_the_end, present, present.or(V::splat(0xff << shift)));
            let anchors = V::read(&chunk.lanes).shift_down(shift).and(V::splat(0xff));
            let keep = anchors.nonzero();
            V::ramp().shift_up(2).plus(V::splat(byte as u32)).store_compressed(keep, &mut numbers[count..]);
            anchors.times(V::splat(0x0101_0101)).store_compressed(keep, &mut accepting[count..]);
            count += keep.count_ones() as usize;
        }
        for columns in columns.iter_mut().skip(1).step_by(2) {
            *columns = columns.or(V::splat(u32::from_le_bytes([ROW_VALUES as u8; 4])));
        }
        for (&octet, &anchors) in numbers[..count].iter().zip(&accepting) {
            let octet = octet as usize;
            let mut lanes = present.and(V::splat(anchors));
            for (table, columns) in octets[octet % OCTETS].iter().zip(columns.chunks_exact(2)) {
                lanes = lanes
                    .and(columns[0].look_up_bytes(table, 0, is_wide))
                    .and(columns[1].look_up_bytes(table, 1, is_wide));
            }
            hits.push(first_item + octet, lanes);
        }
    }

    #[inline(always)]
    fn deal<V: Vector>(&mut self, chunks: &[Chunk], Assembly { head_rows, last_column }: Assembly) {
        let neighbours = &mut *self.neighbours;
        self.hits.drain::<V>(
            #[inline(always)]
            |item, lane| {
                let (chunk, tested) = (&chunks[item / CHUNK], item % CHUNK);
                let (tail, anchor) = if V::LOOKS_UP_BYTES {
                    (lane / 8 % 4 * WORDS + lane / 32, 8 * tested + lane % 8)
                } else {
                    (tested, lane)
                };
                let tail =
                    u64::from(chunk.tails[0][tail]) | u64::from(chunk.tails[1][tail]) << (ROW_BITS * ROWS_PER_WORD);
                let board = u128::from(chunk.head) | u128::from(tail) << (ROW_BITS * head_rows % 64);
                let list = &mut neighbours[anchor];
                V::prefetch(list.as_ptr().wrapping_add(list.len() + 8));
                list.push(Board(last_column.map_or(board, |last| last.0 - board)));
            },
        );
    }
}
