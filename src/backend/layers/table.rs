//! The boards that may lie next to the anchors, at 8 bytes each.
//!
//! A board is a head, its first rows, and a tail of at most 12 rows. Boards with one head form a group, and groups
//! that differ only in the last two rows of their heads form a shelf. A join skips whole shelves and groups.

use std::mem;
use std::ops::Range;

use rayon::prelude::*;

use super::geometry::{Board, Cells, Geometry, Prefix, ROW_BITS};
use super::vector::{Queue, Vector, WORDS, first_words};

pub(super) const TAIL_ROWS: usize = 12;
const ROWS_PER_WORD: usize = TAIL_ROWS / 2;

pub(super) struct Group {
    pub head: u64,
    pub tails: Range<u32>,
}

pub(super) struct Shelf {
    pub prefix: Board,
    pub groups: Vec<Group>,
    pub tails: Vec<u64>,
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

    fn build<V: Vector>(geometry: Geometry, cells: &Cells, mirrored: bool) -> Self {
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
            lister.tails.clear();
            geometry.extend(prefix, head_rows, cells, &mut |head| {
                let start = lister.tails.len() as u32;
                V::enter(
                    #[inline(always)]
                    || lister.list_tails::<V>(geometry, head, cells),
                );
                let tails = start..lister.tails.len() as u32;
                if !tails.is_empty() {
                    groups.push(Group { head: head.board.0 as u64, tails });
                }
            });
            (!groups.is_empty()).then(|| Shelf { prefix: prefix.board, groups, tails: lister.tails.clone() })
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
    tails: Vec<u64>,
}

impl Lister {
    fn new() -> Self {
        Self { this_row: Queue::new(6), next_row: Queue::new(6), tails: Vec::new() }
    }

    #[inline(always)]
    fn list_tails<V: Vector>(&mut self, geometry: Geometry, head: Prefix, cells: &Cells) {
        let Prefix { columns, rightward, leftward, .. } = head;
        let to_try = cells[head.rows] & !(columns | rightward | leftward);
        let zero = V::splat(0);
        self.this_row.len = 0;
        self.this_row.push(
            u16::from(to_try != 0),
            [V::splat(to_try), V::splat(columns), V::splat(rightward), V::splat(leftward), zero, zero],
        );
        for row in head.rows..geometry.n {
            self.next_row.len = 0;
            self.place_row::<V>(geometry, row, row - head.rows, cells);
            mem::swap(&mut self.this_row, &mut self.next_row);
        }
        let halves = self.this_row.field(4).iter().zip(self.this_row.field(5));
        self.tails.extend(halves.map(|(&low, &high)| u64::from(low) | u64::from(high) << (ROW_BITS * ROWS_PER_WORD)));
    }

    /// Each record tries its lowest column, and queues up again if it has more.
    #[inline(always)]
    fn place_row<V: Vector>(&mut self, geometry: Geometry, row: usize, tail_row: usize, cells: &Cells) {
        let Self { this_row, next_row, .. } = self;
        let (last, wrap) = (geometry.n as u32 - 1, V::splat(geometry.wraps.into()));
        let next_cells = V::splat(cells[(row + 1).min(geometry.n - 1)]);
        let mut at = 0;
        while at < this_row.len {
            let present = first_words(this_row.len - at);
            let [to_try, columns, rightward]: [V; 3] = [this_row.get(0, at), this_row.get(1, at), this_row.get(2, at)];
            let [leftward, mut low, mut high]: [V; 3] = [this_row.get(3, at), this_row.get(4, at), this_row.get(5, at)];
            at = this_row.len.min(at + WORDS);
            let others = to_try.and(to_try.minus_one());
            this_row.push(present & others.nonzero(), [others, columns, rightward, leftward, low, high]);

            let queen = to_try.xor(others);
            let field = queen.minus_one().count_ones().up((ROW_BITS * (tail_row % ROWS_PER_WORD)) as u32);
            if tail_row < ROWS_PER_WORD {
                low = low.or(field);
            } else {
                high = high.or(field);
            }
            let (columns, rightward, leftward) = (columns.or(queen), rightward.or(queen), leftward.or(queen));
            // In the last row, the main diagonals end in the two corners.
            let has_diagonals = rightward.and(V::splat(1 << last)).min(leftward.and(V::splat(1)));
            let rightward = rightward.up(1).or(rightward.down(last).and(wrap));
            let leftward = leftward.down(1).or(leftward.and(wrap).up(last));
            let to_try = next_cells.without(columns.or(rightward).or(leftward));
            let goes_on = if row + 1 == geometry.n { has_diagonals } else { to_try };
            next_row.push(present & goes_on.nonzero(), [to_try, columns, rightward, leftward, low, high]);
        }
    }
}
