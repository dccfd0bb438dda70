//! A plain search for cubes, to check the `layers` back end. It shares no code with it, and has no anchors, tables or
//! vectors: every layer is found row by row, in the cells that the layers below leave free.
// The tests and the example each use only some of this.
#![allow(dead_code)]

/// The column of the queen in each row, from 0.
pub type Board = Vec<usize>;

#[derive(Clone, Copy)]
pub struct Plain {
    pub n: usize,
    pub wraps: bool,
}

/// What lies around one board that is an inner layer.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Stacks {
    /// The board and one next to it.
    pub pairs: u64,
    /// The board with one below and one above.
    pub triples: u64,
    /// A triple with one more on top.
    pub quadruples: u64,
}

impl Plain {
    /// For each row, the columns that are free in the layer above `stack`.
    fn free_above(self, stack: &[&Board]) -> Vec<u32> {
        let n = self.n as i32;
        let mut free = vec![(1 << n) - 1; self.n];
        for (distance, layer) in (1..).zip(stack.iter().rev()) {
            for (row, &column) in (0..).zip(layer.iter()) {
                self.attack(&mut free, row, column as i32, distance);
            }
        }
        free
    }

    fn attack(self, free: &mut [u32], row: i32, column: i32, distance: i32) {
        let n = self.n as i32;
        let on_board = |at: i32| if self.wraps { Some(at.rem_euclid(n)) } else { (0..n).contains(&at).then_some(at) };
        for down in [-distance, 0, distance] {
            for right in [-distance, 0, distance] {
                if let (Some(row), Some(column)) = (on_board(row + down), on_board(column + right)) {
                    free[row as usize] &= !(1 << column);
                }
            }
        }
    }

    /// Visits the boards within `free` that have a queen on each main diagonal, as every layer of a cube has.
    pub fn visit_boards(self, free: &[u32], visit: &mut dyn FnMut(&Board)) {
        self.place(free, 0, [0; 3], &mut vec![0; self.n], visit);
    }

    fn place(self, free: &[u32], row: usize, taken: [u32; 3], board: &mut Board, visit: &mut dyn FnMut(&Board)) {
        let n = self.n;
        if row == n {
            if (0..n).any(|row| board[row] == row) && (0..n).any(|row| board[row] == n - 1 - row) {
                visit(board);
            }
            return;
        }
        let mut choices = free[row] & !(taken[0] | taken[1] | taken[2]);
        while choices != 0 {
            board[row] = choices.trailing_zeros() as usize;
            let queen = 1 << board[row];
            choices ^= queen;
            let (right, left) = (taken[1] | queen, taken[2] | queen);
            let taken = if self.wraps {
                [taken[0] | queen, right << 1 | (right >> (n - 1) & 1), left >> 1 | (left & 1) << (n - 1)]
            } else {
                [taken[0] | queen, right << 1, left >> 1]
            };
            self.place(free, row + 1, taken, board, visit);
        }
    }

    fn boards_above(self, stack: &[&Board]) -> Vec<Board> {
        let mut boards = Vec::new();
        self.visit_boards(&self.free_above(stack), &mut |board| boards.push(board.clone()));
        boards
    }

    fn cubes_on(self, stack: &[&Board]) -> u64 {
        if stack.len() == self.n {
            return 1;
        }
        self.boards_above(stack).iter().map(|board| self.cubes_on(&[stack, &[board]].concat())).sum()
    }

    /// The distinct images of `board` under the symmetries of the square, in increasing order.
    fn images(self, board: &Board) -> Vec<Board> {
        let mut images = vec![board.clone()];
        for step in 0..7 {
            let last = &images[step];
            let transposed = || (0..self.n).filter_map(|column| last.iter().position(|&at| at == column)).collect();
            images.push(if step % 2 == 0 { last.iter().rev().copied().collect() } else { transposed() });
        }
        images.sort();
        images.dedup();
        images
    }

    /// Counts all cubes. Bottom layers that are images of each other bear equally many, so only the least is tried.
    pub fn count_cubes(self) -> u64 {
        let mut count = 0;
        self.visit_boards(&self.free_above(&[]), &mut |bottom| {
            let images = self.images(bottom);
            if images[0] == *bottom {
                count += images.len() as u64 * self.cubes_on(&[bottom]);
            }
        });
        count
    }

    /// Counts the stacks around `middle` from their definitions.
    pub fn stacks_around(self, middle: &Board) -> Stacks {
        let neighbours = self.boards_above(&[middle]);
        let mut stacks = Stacks { pairs: neighbours.len() as u64, ..Stacks::default() };
        for below in &neighbours {
            let free = self.free_above(&[below, middle]);
            for above in &neighbours {
                if above.iter().zip(&free).fold(1, |fits, (column, free)| fits & free >> column) == 1 {
                    stacks.triples += 1;
                    stacks.quadruples += self.boards_above(&[below, middle, above]).len() as u64;
                }
            }
        }
        stacks
    }

    /// Visits the boards with a queen in the first corner that are less than their transposes.
    pub fn visit_corner_boards(self, visit: &mut dyn FnMut(&Board)) {
        let mut free = self.free_above(&[]);
        free[0] = 1;
        self.visit_boards(&free, &mut |board| {
            let mut transposed = board.clone();
            board.iter().enumerate().for_each(|(row, &column)| transposed[column] = row);
            if *board < transposed {
                visit(board);
            }
        });
    }
}
