//! A board with one piece in each row, as one mask of free cells for each open row.
//!
//! The search takes the row with the fewest free cells, and gives up when the open rows no longer
//! reach enough columns.

use super::compact;
use super::game::{Branch, Cell, Game};
use super::levels::Pass;
use super::table::Table;
use crate::backend::grid::Grid;
use crate::backend::scheduler::Tally;
use crate::backend::simd::lanes::{EXPONENT_BIAS, Lanes};
use crate::backend::simd::ones;

/// The set of open rows must be a positive `i32`, for [`Lanes::exponent`].
pub(super) const MAX_SIDE: usize = 31;

/// What a diagonal does at the edge of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edge {
    Ends,
    Wraps,
    /// It bounces off the strip above the first row.
    Reflects,
}

pub(super) enum Piece {
    /// On a square board. Its attacks are a few shifts.
    Queen(Edge),
    Other(Table),
}

pub(super) struct FlatGame {
    /// The numbers of rows and of columns.
    pub sides: [usize; 2],
    pub piece: Piece,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Position {
    /// The free cells of each open row, and the queen of each other row.
    pub cells: [u32; MAX_SIDE],
    pub open_rows: u32,
}

// The words of a node. The free cells of the other open rows follow, from the top row down.
const CHOICES: usize = 0;
const ROW: usize = 1;
const OTHER_ROWS: usize = 2;
const HEADER: usize = 3;

/// A row is ranked by its number of free cells, shifted past the bits that break ties.
const TIE_BITS: u32 = 13;

impl FlatGame {
    pub fn of_queens(side: usize, edge: Edge) -> Self {
        Self { sides: [side; 2], piece: Piece::Queen(edge) }
    }

    /// A piece that attacks just as a queen does is searched as one.
    pub fn of(grid: &Grid) -> Self {
        let (table, [rows, columns], free) = (Table::of(grid), grid.sides(), grid.free_cells());
        let is_alike = |queens: &Self| {
            grid.cells.iter().map(|cell| cell.map(usize::from)).all(|[row, column]| {
                let difference = |other| queens.attacks(row, column, other) ^ table.attacks(row, column, other);
                (0..rows).all(|other| other == row || u64::from(difference(other)) & free[other] == 0)
            })
        };
        let queens = [Edge::Ends, Edge::Wraps, Edge::Reflects].map(|edge| Self::of_queens(rows, edge));
        let queens = queens.into_iter().find(|queens| rows == columns && is_alike(queens));
        queens.unwrap_or(Self { sides: [rows, columns], piece: Piece::Other(table) })
    }

    pub fn edge(&self) -> Option<Edge> {
        match self.piece {
            Piece::Queen(edge) => Some(edge),
            Piece::Other(_) => None,
        }
    }

    /// Whether no two pieces can share a column.
    fn has_column_lines(&self) -> bool {
        !matches!(self.piece, Piece::Other(Table { has_column_lines: false, .. }))
    }

    /// Whether each column gets exactly one piece, as each row does.
    pub fn fills_columns(&self) -> bool {
        self.has_column_lines() && self.sides[0] == self.sides[1]
    }

    /// How many columns so many open rows must reach.
    fn columns_needed(&self, open_rows: usize) -> u32 {
        if self.has_column_lines() { open_rows as u32 } else { 1 }
    }

    /// The row whose pieces attack most: the middle one of a flat board, and the top one of a reflecting board, where
    /// the opposite choice makes the tree ten times as large.
    fn busiest_row(&self) -> usize {
        match &self.piece {
            Piece::Queen(Edge::Ends) => self.sides[0] / 2,
            Piece::Queen(_) => 0,
            Piece::Other(table) => table.busiest_row,
        }
    }

    /// The position with these queens, and no others on blocked cells. None if the queens clash.
    pub fn start(&self, given: &[Cell], blocked: &[Cell]) -> Option<Position> {
        let [open_rows, columns] = self.sides.map(|side| (1 << side) - 1);
        let mut position = Position { cells: [0; MAX_SIDE], open_rows };
        position.cells[..self.sides[0]].fill(columns);
        for &[row, column] in blocked {
            position.cells[usize::from(row)] &= !(1 << column);
        }
        given.iter().try_fold(position, |position, &cell| self.with_queen(&position, cell))
    }

    /// The position with a queen on this cell, which may hold one already. None if it is not free.
    pub fn with_queen(&self, position: &Position, [row, column]: Cell) -> Option<Position> {
        position.allows([row, column]).then(|| self.play(position, row.into(), column.into()))
    }

    /// Ties go to the row that is nearest to the busiest.
    pub fn tie_break(&self, row: usize) -> usize {
        row.abs_diff(self.busiest_row())
    }

    /// The cells of the `other` row that a queen attacks, and some past the board.
    pub fn attacks(&self, row: usize, column: usize, other: usize) -> u32 {
        let (queen, gap) = (1_u32 << column, row.abs_diff(other));
        let spread = |gap: usize| queen.unbounded_shl(gap as u32) | queen.unbounded_shr(gap as u32);
        let indirect = match &self.piece {
            Piece::Other(table) => return table.attacks(row, column, other),
            Piece::Queen(Edge::Ends) => 0,
            Piece::Queen(Edge::Wraps) => spread(self.sides[0] - gap),
            // Up to the strip and down again, with rows counted from 1.
            Piece::Queen(Edge::Reflects) => spread(row + other + 2),
        };
        queen | spread(gap) | indirect
    }

    /// The vector step. The piece is passed as a constant, so that each gets a loop of its own.
    #[inline(always)]
    fn advance_with<V: Lanes>(&self, piece: &Piece, pass: &mut Pass) {
        let (cursor, kept, born) = (pass.cursor, pass.kept, pass.born);
        let (header, rows) = pass.parents.split_at_mut(HEADER);
        let choices: V = header[CHOICES].read(cursor);
        let row: V = header[ROW].read(cursor);
        let other_rows: V = header[OTHER_ROWS].read(cursor);
        let later = choices.without_lowest();
        let queen = choices ^ later;

        let unfinished = later.nonzero();
        let keep = V::compression(unfinished);
        header[CHOICES].write_compressed(kept, later, keep);
        header[ROW].write_compressed(kept, row, keep);
        header[OTHER_ROWS].write_compressed(kept, other_rows, keep);
        pass.kept += unfinished.count_ones() as usize;

        // Row numbers carry the exponent's bias, which their differences lose.
        let row_from_strip = row.plus(V::splat(2_u32.wrapping_sub(2 * EXPONENT_BIAS)));
        let side = V::splat(self.sides[0] as u32);
        let (busiest, origin) = (V::splat(self.busiest_row() as u32 + EXPONENT_BIAS), Table::origin(row, queen));
        let scratch = &mut pass.scratch[..rows.len()];
        let (mut unseen, mut reached, mut best) = (other_rows, V::splat(0), V::splat(u32::MAX));
        for (column, [saved_cells, saved_row]) in rows.iter_mut().zip(&mut *scratch) {
            let cells: V = column.read(cursor);
            column.write_compressed(kept, cells, keep);
            let rest = unseen.without_lowest();
            let other = (unseen ^ rest).exponent();
            unseen = rest;

            let gap = other.distance(row);
            let (direct, nearness) = (queen | queen.spread(gap), other.distance(busiest).shift_up(V::splat(8)) | other);
            let (attacked, tie_break) = match piece {
                Piece::Queen(Edge::Ends) => (direct, nearness),
                Piece::Queen(Edge::Wraps) => (direct | queen.spread(side.minus(gap)), other),
                Piece::Queen(Edge::Reflects) => (direct | queen.spread(other.plus(row_from_strip)), other),
                Piece::Other(table) => (table.attacks_in_lanes(origin, other), nearness),
            };
            let cells = cells.without(attacked);
            reached = reached | cells;
            best = best.min(cells.count_ones().shift_up(V::splat(TIE_BITS)) | tie_break);
            cells.store(saved_cells);
            other.store(saved_row);
        }

        let no_empty_row = best.exceeds(V::splat((1 << TIE_BITS) - 1));
        let enough_columns = reached.count_ones().exceeds(V::splat(self.columns_needed(rows.len()) - 1));
        let alive = V::mask_bits(no_empty_row) & V::mask_bits(enough_columns) & choices.nonzero();
        let survive = V::compression(alive);
        pass.born += alive.count_ones() as usize;

        // Lift the best row out of the list, and close the gap.
        let (header, rows) = pass.children.split_at_mut(HEADER);
        let best_row = best & V::splat(0xff);
        let mut best_cells = V::load(&scratch[0][0]);
        for (column, [[cells, row], [next_cells, _]]) in rows.iter_mut().zip(scratch.array_windows()) {
            let above_best = best_row.exceeds(V::load(row));
            let next_cells = V::load(next_cells);
            best_cells = V::select(above_best, next_cells, best_cells);
            column.write_compressed(born, V::select(above_best, V::load(cells), next_cells), survive);
        }
        let best_bit = V::splat(1).shift_up(best_row.minus(V::splat(EXPONENT_BIAS)));
        header[CHOICES].write_compressed(born, best_cells, survive);
        header[ROW].write_compressed(born, best_row, survive);
        header[OTHER_ROWS].write_compressed(born, other_rows ^ best_bit, survive);
    }
}

impl Position {
    pub fn allows(&self, [row, column]: Cell) -> bool {
        self.cells[usize::from(row)] >> column & 1 == 1
    }
}

impl Game for FlatGame {
    type Position = Position;

    fn moves_left(&self, position: &Position) -> usize {
        position.open_rows.count_ones() as usize
    }

    fn branch(&self, position: &Position) -> Branch {
        let rows = || ones(position.open_rows);
        let reached = rows().fold(0, |reached, row| reached | position.cells[row]);
        let best = rows().min_by_key(|&row| (position.cells[row].count_ones(), self.tie_break(row)));
        match best {
            Some(row) if reached.count_ones() >= self.columns_needed(self.moves_left(position)) => {
                Branch { line: row as u32, choices: position.cells[row].into() }
            }
            _ => Branch::default(),
        }
    }

    fn play(&self, position: &Position, row: u32, column: u32) -> Position {
        let mut next = *position;
        next.open_rows &= !(1 << row);
        next.cells[row as usize] = 1 << column;
        for other in ones(next.open_rows) {
            next.cells[other] &= !self.attacks(row as usize, column as usize, other);
        }
        next
    }

    fn has_one_last_choice(&self) -> bool {
        self.fills_columns()
    }

    fn has_compact_count(&self) -> bool {
        self.fills_columns()
    }

    fn count_compactly(&self, position: &Position) -> Option<Tally> {
        (2..=compact::MAX_MOVES).contains(&self.moves_left(position)).then(|| compact::count(self, position))
    }

    fn cells(&self, solution: &Position) -> Vec<Cell> {
        let queens = solution.cells[..self.sides[0]].iter().zip(0..);
        queens.map(|(queen, row)| [row, queen.trailing_zeros() as u8]).collect()
    }

    fn node_words(&self, moves_left: usize) -> usize {
        HEADER + moves_left.saturating_sub(1)
    }

    fn pack(&self, position: &Position, branch: Branch, node: &mut Vec<u32>) -> bool {
        let other_rows = position.open_rows & !(1 << branch.line);
        node.extend([branch.choices as u32, branch.line + EXPONENT_BIAS, other_rows]);
        node.extend(ones(other_rows).map(|row| position.cells[row]));
        true
    }

    #[inline(always)]
    fn advance<V: Lanes>(&self, pass: &mut Pass) {
        match self.piece {
            Piece::Queen(Edge::Ends) => self.advance_with::<V>(&Piece::Queen(Edge::Ends), pass),
            Piece::Queen(Edge::Wraps) => self.advance_with::<V>(&Piece::Queen(Edge::Wraps), pass),
            Piece::Queen(Edge::Reflects) => self.advance_with::<V>(&Piece::Queen(Edge::Reflects), pass),
            Piece::Other(_) => self.advance_with::<V>(&self.piece, pass),
        }
    }
}
