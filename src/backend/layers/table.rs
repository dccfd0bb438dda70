//! The boards that may lie next to the anchors, at 8 bytes each.
//!
//! A board is a head, its first rows, and a tail of at most 12 rows. Boards with one head form a group, and groups
//! that differ only in the last two rows of their heads form a shelf. A join skips whole shelves and groups.

use std::mem;
use std::ops::Range;

use rayon::prelude::*;

use super::geometry::{Board, Cells, Geometry, Prefix, ROW_BITS};
use crate::backend::simd::vector::{Appender, Queue, Vector, WORDS, first_words, kernel};
use crate::base::watch;

pub(super) const TAIL_ROWS: usize = 12;
pub(super) const ROWS_PER_WORD: usize = TAIL_ROWS / 2;
/// A join reads this many tails at once.
pub(super) const CHUNK: usize = 64;

/// The words in a record of the [`Lister`].
const FIELDS: usize = 6;
/// The lister makes room for this many steps at a time.
const STEPS: usize = 256;

pub(super) struct Group {
    pub head: u64,
    pub tails: Range<u32>,
}

pub(super) struct Shelf {
    pub prefix: Board,
    pub groups: Vec<Group>,
    /// The first six rows of each tail, and the other six. Each list ends with a chunk of padding.
    pub tails: [Vec<u32>; 2],
}

pub(super) struct Table {
    pub shelf_rows: usize,
    pub head_rows: usize,
    /// Whether each board also stands for its mirror image.
    pub mirrored: bool,
    pub shelves: Vec<Shelf>,
}

impl Table {
    /// Every board, of which one in each mirror pair is stored.
    pub(super) fn whole<V: Vector>(geometry: Geometry) -> Self {
        Self::build::<V>(geometry, &geometry.all_cells(), true)
    }

    /// The boards that may lie next to one of `anchors`: those within the cells that some anchor leaves free.
    pub(super) fn beside<V: Vector>(geometry: Geometry, anchors: &[Board]) -> Self {
        let mut cells = Cells::default();
        for &anchor in anchors {
            cells.iter_mut().zip(geometry.free_beside(anchor)).for_each(|(row, free)| *row |= free);
        }
        Self::build::<V>(geometry, &cells, false)
    }

    pub(super) fn build<V: Vector>(geometry: Geometry, cells: &Cells, mirrored: bool) -> Self {
        let head_rows = geometry.n.saturating_sub(TAIL_ROWS).max(2);
        let shelf_rows = (head_rows - 2).max(2);
        let mut prefixes = Vec::new();
        geometry.extend(Prefix::default(), shelf_rows, cells, &mut |prefix| {
            // Two rows always tell a board from its mirror image.
            let first = [prefix.board.column(0), prefix.board.column(1)];
            if !mirrored || first < first.map(|column| geometry.n - 1 - column) {
                prefixes.push(prefix);
            }
        });
        let shelf = |lister: &mut Lister, prefix: Prefix| {
            let mut groups = Vec::new();
            lister.tails.iter_mut().for_each(Vec::clear);
            geometry.extend(prefix, head_rows, cells, &mut |head| {
                watch::checkpoint();
                let start = lister.tails[0].len() as u32;
                kernel!(V, lister.list_tails::<V>(geometry, head, cells));
                let tails = start..lister.tails[0].len() as u32;
                if !tails.is_empty() {
                    groups.push(Group { head: head.board.0 as u64, tails });
                }
            });
            let padded = |words: &Vec<u32>| [words, &[0; CHUNK][..]].concat();
            (!groups.is_empty()).then(|| Shelf {
                prefix: prefix.board,
                groups,
                tails: lister.tails.each_ref().map(padded),
            })
        };
        let shelves = prefixes.into_par_iter().map_init(Lister::new, shelf).flatten_iter().collect();
        Self { shelf_rows, head_rows, mirrored, shelves }
    }
}

/// Places queens row by row, in 16 partial boards at once.
///
/// A record holds the columns still to try in its row, the three masks of a [`Prefix`], and two words of tail.
struct Lister {
    this_row: Queue,
    next_row: Queue,
    tails: [Vec<u32>; 2],
}

impl Lister {
    fn new() -> Self {
        Self { this_row: Queue::new(FIELDS), next_row: Queue::new(FIELDS), tails: Default::default() }
    }

    #[inline(always)]
    fn list_tails<V: Vector>(&mut self, geometry: Geometry, head: Prefix, cells: &Cells) {
        let Prefix { columns, rightward, leftward, .. } = head;
        let to_try = cells[head.rows] & !(columns | rightward | leftward);
        let zero = V::splat(0);
        self.this_row.len = 0;
        self.this_row.appender(1).push(
            u16::from(to_try != 0),
            [V::splat(to_try), V::splat(columns), V::splat(rightward), V::splat(leftward), zero, zero],
        );
        for row in head.rows..geometry.n {
            self.next_row.len = 0;
            let ahead = [1, 2].map(|rows| cells[(row + rows).min(geometry.n - 1)]);
            self.place_row::<V>(Place { geometry, row, tail_row: row - head.rows, ahead });
            mem::swap(&mut self.this_row, &mut self.next_row);
        }
        self.tails[0].extend_from_slice(self.this_row.field(4));
        self.tails[1].extend_from_slice(self.this_row.field(5));
    }

    /// Moves every record of this row, with each of its queens, to the next row.
    #[inline(always)]
    fn place_row<V: Vector>(&mut self, place: Place) {
        let mut at = 0;
        while at < self.this_row.len {
            let (mut this_row, mut next_row) = (self.this_row.appender(STEPS), self.next_row.appender(STEPS));
            for _ in 0..STEPS {
                if at == this_row.len {
                    break;
                }
                let next = this_row.len.min(at + WORDS);
                place.step::<V>(at, &mut this_row, &mut next_row);
                at = next;
            }
        }
    }
}

/// The row that is being filled.
#[derive(Clone, Copy)]
struct Place {
    geometry: Geometry,
    row: usize,
    /// The same, counted from the start of the tail.
    tail_row: usize,
    /// The free cells of the next two rows.
    ahead: [u32; 2],
}

impl Place {
    /// Each of the 16 records from `at` on tries its lowest column, and queues up again if it has more.
    #[inline(always)]
    fn step<V: Vector>(self, at: usize, this_row: &mut Appender<FIELDS>, next_row: &mut Appender<FIELDS>) {
        let (last, wrap) = (self.geometry.n as u32 - 1, V::splat(self.geometry.wraps.into()));
        let (present, records) = (first_words(this_row.len - at), this_row.window(at));
        let [to_try, columns, rightward]: [V; 3] = [records.get(0), records.get(1), records.get(2)];
        let [leftward, mut low, mut high]: [V; 3] = [records.get(3), records.get(4), records.get(5)];
        let (column, others) = to_try.pop_lowest();
        this_row.push(present & others.nonzero(), [others, columns, rightward, leftward, low, high]);

        let field = column.shift_up((ROW_BITS * (self.tail_row % ROWS_PER_WORD)) as u32);
        if self.tail_row < ROWS_PER_WORD {
            low = low.or(field);
        } else {
            high = high.or(field);
        }
        let queen = to_try.xor(others);
        let (columns, rightward, leftward) = (columns.or(queen), rightward.or(queen), leftward.or(queen));
        // In the last row, the main diagonals end in the two corners.
        let has_diagonals = rightward.and(V::splat(1 << last)).min(leftward.and(V::splat(1)));
        let rightward = rightward.shift_up(1).or(rightward.shift_down(last).and(wrap));
        let leftward = leftward.shift_down(1).or(leftward.and(wrap).shift_up(last));
        let to_try = V::splat(self.ahead[0]).without(columns.or(rightward).or(leftward));
        let goes_on = match self.geometry.n - self.row {
            1 => has_diagonals,
            2 => to_try,
            // The row after next must have room too.
            _ => to_try
                .min(V::splat(self.ahead[1]).without(columns.or(rightward.shift_up(1)).or(leftward.shift_down(1)))),
        };
        next_row.push(present & goes_on.nonzero(), [to_try, columns, rightward, leftward, low, high]);
    }
}
