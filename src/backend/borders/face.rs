//! One layer of the border, which must become an ordinary board of n queens.

/// A row and a column.
pub(super) type Square = [usize; 2];

const NONE: u16 = u16::MAX;

/// Queens that do not attack each other within the face.
pub(super) struct Face {
    n: usize,
    columns_by_row: Vec<u16>,
    rows_by_column: Vec<u16>,
    rows_by_sum: Vec<u16>,
    rows_by_difference: Vec<u16>,
}

fn known(entry: u16) -> Option<usize> {
    (entry != NONE).then_some(entry.into())
}

impl Face {
    pub fn new(n: usize) -> Self {
        Self {
            n,
            columns_by_row: vec![NONE; n],
            rows_by_column: vec![NONE; n],
            rows_by_sum: vec![NONE; 2 * n],
            rows_by_difference: vec![NONE; 2 * n],
        }
    }

    pub fn column_in(&self, row: usize) -> Option<usize> {
        known(self.columns_by_row[row])
    }

    pub fn row_in(&self, column: usize) -> Option<usize> {
        known(self.rows_by_column[column])
    }

    /// Whether a queen stands on one of its two diagonals.
    pub fn is_attacked(&self, [row, column]: Square) -> bool {
        self.rows_by_sum[row + column] & self.rows_by_difference[self.n + row - column] != NONE
    }

    /// Whether a queen may be put there.
    pub fn is_free(&self, square @ [row, column]: Square) -> bool {
        self.column_in(row).is_none() && self.row_in(column).is_none() && !self.is_attacked(square)
    }

    /// The queen on one of its diagonals, if there is just one.
    pub fn sole_attacker(&self, [row, column]: Square) -> Option<Square> {
        let row = known(self.rows_by_sum[row + column]).xor(known(self.rows_by_difference[self.n + row - column]))?;
        Some([row, self.column_in(row)?])
    }

    pub fn put(&mut self, square @ [row, column]: Square) {
        debug_assert!(self.is_free(square));
        self.record(square, [row as u16, column as u16]);
    }

    pub fn take(&mut self, square @ [row, column]: Square) {
        debug_assert_eq!(self.column_in(row), Some(column));
        self.record(square, [NONE; 2]);
    }

    fn record(&mut self, [row, column]: Square, [row_entry, column_entry]: [u16; 2]) {
        self.columns_by_row[row] = column_entry;
        self.rows_by_column[column] = row_entry;
        self.rows_by_sum[row + column] = row_entry;
        self.rows_by_difference[self.n + row - column] = row_entry;
    }
}
