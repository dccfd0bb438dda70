//! The join at distance 1: all neighbours of up to 512 anchors, in one pass over the table.

use std::ops::Range;

use super::geometry::{Board, Geometry, ROW_BITS, ROW_VALUES};
use super::slices::{HITS_PER_DRAIN, Hits, Row, Slices, boxed};
use super::table::{Group, Shelf, TAIL_ROWS, Table};
use super::vector::{LANES, Vector};

pub(super) struct PairJoin {
    slices: Slices,
    hits: Box<Hits>,
    /// The boards that fit next to each anchor, in no particular order.
    pub neighbours: Box<[Vec<Board>; LANES]>,
}

/// A group that some anchor accepts, and the lanes of those that do.
struct Candidate<'a, V> {
    head: u64,
    tails: &'a [u64],
    lanes: V,
}

impl PairJoin {
    pub(super) fn new() -> Self {
        Self { slices: Slices::new(), hits: Hits::new(), neighbours: boxed(Vec::new()) }
    }

    pub(super) fn run<V: Vector>(&mut self, geometry: Geometry, table: &Table, anchors: &[Board]) {
        self.neighbours.iter_mut().for_each(Vec::clear);
        V::enter(
            #[inline(always)]
            || self.slices.fill::<V>(geometry, anchors, 1, &geometry.all_cells()),
        );
        self.scan::<V>(table, None);
        if table.mirrored {
            self.slices.free[..geometry.n].iter_mut().for_each(|row| row[..geometry.n].reverse());
            self.scan::<V>(table, Some(geometry.last_column()));
        }
    }

    /// With `last_column`, the slices are those of the mirrored anchors, and what fits them is mirrored back.
    fn scan<V: Vector>(&mut self, table: &Table, last_column: Option<Board>) {
        let mut candidates = Vec::new();
        for shelves in table.shelves.chunks(64) {
            V::enter(
                #[inline(always)]
                || self.find_candidates::<V>(table, shelves, &mut candidates),
            );
            V::enter(
                #[inline(always)]
                || self.test_tails::<V>(table.head_rows, &candidates, last_column),
            );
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
    fn find_candidates<'a, V: Vector>(&self, table: &Table, shelves: &'a [Shelf], found: &mut Vec<Candidate<'a, V>>) {
        found.clear();
        for shelf in shelves {
            let shelf_lanes = self.accepting(V::splat(u32::MAX), shelf.prefix.0 as u64, 0..table.shelf_rows);
            if shelf_lanes.nonzero() == 0 {
                continue;
            }
            for &Group { head, ref tails } in &shelf.groups {
                let lanes = self.accepting(shelf_lanes, head, table.shelf_rows..table.head_rows);
                if lanes.nonzero() != 0 {
                    for tails in shelf.tails[tails.start as usize..tails.end as usize].chunks(HITS_PER_DRAIN) {
                        found.push(Candidate { head, tails, lanes });
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn test_tails<V: Vector>(&mut self, head_rows: usize, candidates: &[Candidate<V>], last_column: Option<Board>) {
        let free: &[Row; TAIL_ROWS] = self.slices.free[head_rows..].first_chunk().expect("a head has at most 12 rows");
        let (hits, neighbours) = (&mut *self.hits, &mut *self.neighbours);
        for (index, &Candidate { head, tails, lanes }) in candidates.iter().enumerate() {
            // The groups lie scattered in a table far larger than any cache.
            if let Some(next) = candidates.get(index + 1) {
                for line in next.tails.chunks(8) {
                    V::prefetch(line.as_ptr());
                }
            }
            let mut len = 0;
            for (number, &tail) in tails.iter().enumerate() {
                let mut lanes = lanes;
                for (row, free) in free.iter().enumerate() {
                    lanes = lanes.and(V::read(&free[(tail >> (ROW_BITS * row)) as usize % ROW_VALUES]));
                }
                len = hits.push(len, number, lanes);
            }
            hits.drain(
                len,
                #[inline(always)]
                |number, lane| {
                    let board = u128::from(head) | u128::from(tails[number]) << (ROW_BITS * head_rows % 64);
                    let list = &mut neighbours[lane];
                    list.push(Board(last_column.map_or(board, |last| last.0 - board)));
                    V::prefetch(list.as_ptr().wrapping_add(list.len() + 7));
                },
            );
        }
    }
}
