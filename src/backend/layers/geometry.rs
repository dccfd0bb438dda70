//! Boards, and the cells that one layer forbids in another. Rows and columns count from 0 in this engine.

use std::iter;

use crate::backend::simd::ones;

/// The largest n that fits the packing of a [`Board`] and the tables of the joins.
pub(super) const MAX_N: usize = 24;
/// The width of one row's column in a [`Board`].
pub(super) const ROW_BITS: usize = 5;
/// How many values such a field can take.
pub(super) const ROW_VALUES: usize = 1 << ROW_BITS;

/// A set of cells: a mask of columns for each row.
pub(super) type Cells = [u32; MAX_N];

/// The column of the queen in each row, row 0 in the lowest bits. Rows that are not filled read 0.
pub(super) use crate::backend::simd::vector::Wide as Board;

impl Board {
    pub(super) fn from_columns(columns: impl IntoIterator<Item = usize>) -> Self {
        columns.into_iter().enumerate().fold(Self(0), |board, (row, column)| board.with(row, column))
    }

    #[inline(always)]
    pub(super) fn column(self, row: usize) -> usize {
        (self.0 >> (ROW_BITS * row)) as usize % ROW_VALUES
    }

    /// Fills an empty row.
    pub(super) fn with(self, row: usize, column: usize) -> Self {
        Self(self.0 | (column as u128) << (ROW_BITS * row))
    }
}

/// Queens in the first rows, and the columns that they attack in the next one.
#[derive(Clone, Copy, Default)]
pub(super) struct Prefix {
    pub board: Board,
    pub rows: usize,
    pub columns: u32,
    pub rightward: u32,
    pub leftward: u32,
}

/// The size of the cube, and whether its lines wrap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Geometry {
    pub n: usize,
    pub wraps: bool,
}

impl Geometry {
    pub(super) fn whole_row(self) -> u32 {
        (1 << self.n) - 1
    }

    pub(super) fn all_cells(self) -> Cells {
        [self.whole_row(); MAX_N]
    }

    /// `place` and the places `distance` (at most n) to either side. One that is off the board reads `place` again.
    #[inline(always)]
    pub(super) fn around(self, place: usize, distance: usize) -> [usize; 3] {
        let outside = |wrapped: usize| if self.wraps { wrapped } else { place };
        let before = if place >= distance { place - distance } else { outside(place + self.n - distance) };
        let after = if place + distance < self.n { place + distance } else { outside(place + distance - self.n) };
        [before, place, after]
    }

    /// [`Self::around`] as a mask.
    #[inline(always)]
    pub(super) fn spread(self, column: usize, distance: usize) -> u32 {
        let [before, at, after] = self.around(column, distance);
        1 << before | 1 << at | 1 << after
    }

    /// Takes from `cells` those that `board` attacks from `distance` layers away.
    pub(super) fn strike(self, cells: &mut Cells, board: Board, distance: usize) {
        for row in 0..self.n {
            let attacked = self.spread(board.column(row), distance);
            for near in self.around(row, distance) {
                cells[near] &= !attacked;
            }
        }
    }

    /// The cells that `board` leaves free in the layers next to it.
    pub(super) fn free_beside(self, board: Board) -> Cells {
        let mut cells = self.all_cells();
        self.strike(&mut cells, board, 1);
        cells
    }

    pub(super) fn has_both_diagonals(self, board: Board) -> bool {
        (0..self.n).any(|row| board.column(row) == row) && (0..self.n).any(|row| board.column(row) + row == self.n - 1)
    }

    /// Whether `board` has a queen in the first corner and is lexicographically less than its transpose.
    ///
    /// Row 1 decides: queens on (1, c) and (c, 1) would attack each other.
    pub(super) fn is_anchor(self, board: Board) -> bool {
        board.column(0) == 0 && (0..self.n).any(|row| board.column(row) == 1 && board.column(1) < row)
    }

    /// Every queen in the last column. Subtracting a board from this mirrors it.
    pub(super) fn last_column(self) -> Board {
        Board::from_columns(iter::repeat_n(self.n - 1, self.n))
    }

    /// Visits in lexicographic order every way to continue `prefix` within `cells` until it has `rows` rows.
    pub(super) fn extend(self, prefix: Prefix, rows: usize, cells: &Cells, visit: &mut impl FnMut(Prefix)) {
        if prefix.rows == rows {
            return visit(prefix);
        }
        let wrap = u32::from(self.wraps);
        for column in ones(cells[prefix.rows] & !(prefix.columns | prefix.rightward | prefix.leftward)) {
            let (rightward, leftward) = (prefix.rightward | 1 << column, prefix.leftward | 1 << column);
            let longer = Prefix {
                board: prefix.board.with(prefix.rows, column),
                rows: prefix.rows + 1,
                columns: prefix.columns | 1 << column,
                rightward: rightward << 1 | (rightward >> (self.n - 1) & wrap),
                leftward: leftward >> 1 | (leftward & wrap) << (self.n - 1),
            };
            self.extend(longer, rows, cells, visit);
        }
    }
}
