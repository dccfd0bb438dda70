//! What the given and blocked cells leave of a board, cut into two colours that share no line but rows and columns.
//!
//! Rows and columns each fall into two classes, and a cell is black if its row and column are of the same class. That
//! every line has one colour is a system of equations modulo 2. For queens, its solution is the chessboard's.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::split::fits_table;
use crate::backend::grid::{Grid, Place};
use crate::base::error::{Error, Result};

/// The most rows without a given piece.
pub(super) const MAX_ROWS: usize = 31;
/// A set of the rows or columns of one class must fit a [`Set`].
const MAX_CLASS: usize = Set::BITS as usize;
/// So many solutions of the equations are tried. That is all of them, unless the board has hardly any lines.
const COLOURINGS: u64 = 1 << 10;

/// Some of the rows or columns of one class.
pub(super) type Set = u16;

/// The rows of class 0 and of class 1, and then the columns likewise, are *sides* 0 to 3.
pub(super) const SIDES: usize = 4;

/// The cells where one class of rows meets one class of columns.
#[derive(Default)]
pub(super) struct Quarter {
    /// For each row, its free cells: the column, and the lines among those of the quarter's colour, longest first.
    pub rows: Vec<Vec<(Set, u64)>>,
}

/// A turn or reflection that takes solutions to solutions, and classes to classes.
pub(super) struct Motion {
    /// The image of each side.
    pub sides: [usize; SIDES],
    /// For each member of each side, its number in that image.
    members: [Vec<usize>; SIDES],
}

impl Motion {
    /// The image of the part of a side that the black pieces hold.
    pub fn apply(&self, side: usize, black: Set) -> Set {
        let swaps_colours = (self.sides[0] ^ self.sides[2]) & 1 == 1;
        let is_black = |&(member, _): &(usize, _)| (black >> member & 1 == 1) != swaps_colours;
        self.members[side].iter().enumerate().filter(is_black).fold(0, |image, (_, to)| image | 1 << to)
    }

    /// Whether it leaves every row, and both classes of columns, where they are.
    pub fn keeps_rows(&self) -> bool {
        self.sides == [0, 1, 2, 3] && self.members[..2].iter().all(|members| members.is_sorted())
    }
}

pub(super) struct Board {
    pub sizes: [usize; SIDES],
    /// By colour, black first, and then by the class of the rows.
    pub quarters: [[Quarter; 2]; 2],
    /// The identity comes first.
    pub motions: Vec<Motion>,
}

/// The side of the columns of a quarter.
pub(super) fn column_side(colour: usize, row_side: usize) -> usize {
    2 + (colour ^ row_side)
}

/// The open rows and columns, numbered anew, with their free cells and the lines that join any of those across both.
struct Remainder {
    side: usize,
    cells: BTreeSet<Place>,
    lines: BTreeSet<Vec<Place>>,
}

/// The class of each row, and from bit 32 on that of each column.
#[derive(Clone, Copy)]
struct Colouring(u64);

impl Colouring {
    fn bits([row, column]: Place) -> u64 {
        1 << row | 1 << (32 + column)
    }

    fn class(self, axis: usize, index: usize) -> usize {
        (self.0 >> (32 * axis + index) & 1) as usize
    }

    fn colour(self, cell: Place) -> usize {
        (self.0 & Self::bits(cell)).count_ones() as usize % 2
    }

    fn sizes(self, side: usize) -> [usize; SIDES] {
        let [rows, columns] = [self.0 as u32, (self.0 >> 32) as u32].map(|bits| bits.count_ones() as usize);
        [side - rows, rows, side - columns, columns]
    }
}

impl Remainder {
    /// The given pieces must not attack each other.
    fn of(grid: &Grid) -> Self {
        let is_given = |cell: &Place| grid.given.contains(cell);
        let taken = grid.lines.iter().filter(|line| line.iter().any(is_given)).flatten();
        let taken: BTreeSet<&Place> = taken.chain(&grid.blocked).collect();
        let open = [0, 1].map(|axis| {
            (0..grid.sides()[axis] as u8)
                .filter(|&index| grid.given.iter().all(|cell| cell[axis] != index))
                .collect_vec()
        });
        let renumbered = |cell: &Place| {
            let number = |axis: usize| open[axis].binary_search(&cell[axis]).ok().map(|number| number as u8);
            Some([number(0)?, number(1)?]).filter(|_| !taken.contains(cell))
        };
        let crosses = |line: &Vec<Place>| [0, 1].iter().all(|&axis| !line.iter().map(|cell| cell[axis]).all_equal());
        let lines = grid.lines.iter().map(|line| line.iter().filter_map(renumbered).collect()).filter(crosses);
        Self { side: open[0].len(), cells: grid.cells.iter().filter_map(renumbered).collect(), lines: lines.collect() }
    }

    /// A basis of the colourings that give each line one colour, and have the first row and column in class 0.
    fn basis(&self) -> Vec<u64> {
        let mut basis = (1..self.side).flat_map(|index| [1 << index, 1 << (32 + index)]).collect_vec();
        for (&first, &second) in self.lines.iter().flat_map(|line| line.iter().tuple_windows()) {
            let parts_them = |&bits: &u64| Colouring(bits).colour(first) != Colouring(bits).colour(second);
            if let Some(pivot) = basis.iter().position(parts_them) {
                let pivot = basis.remove(pivot);
                basis.iter_mut().filter(|bits| parts_them(bits)).for_each(|bits| *bits ^= pivot);
            }
        }
        basis
    }

    /// The colouring with the most even classes. Parts rest on this choice, so a change needs a new `split_id`.
    fn colouring(&self) -> Colouring {
        let basis = self.basis();
        // The multiples of an odd number run through all values of the low bits, and scatter the high ones.
        let choices = (0..COLOURINGS.min(1 << basis.len())).map(|number| number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let colourings = choices.map(|choice| {
            let chosen = basis.iter().enumerate().filter(|(at, _)| choice >> at & 1 == 1);
            Colouring(chosen.fold(0, |sum, (_, bits)| sum ^ bits))
        });
        let unevenness =
            |colouring: &Colouring| colouring.sizes(self.side).iter().map(|size| size * size).sum::<usize>();
        colourings.min_by_key(unevenness).expect("one colour will do")
    }

    /// The motion that reverses these axes and then may swap them, if it keeps the cells, the lines and the classes.
    fn motion(&self, colouring: Colouring, flips: [bool; 2], transposes: bool) -> Option<Motion> {
        let moved = |axis: usize, index: usize| if flips[axis] { self.side - 1 - index } else { index };
        let image = |cell: &Place| {
            let [row, column] = [0, 1].map(|axis| moved(axis, cell[axis].into()) as u8);
            if transposes { [column, row] } else { [row, column] }
        };
        let keeps_cells = self.cells.iter().all(|cell| self.cells.contains(&image(cell)));
        let keeps = |line: &Vec<Place>| self.lines.contains(&line.iter().map(image).sorted_unstable().collect_vec());
        if !keeps_cells || !self.lines.iter().all(keeps) {
            return None;
        }
        let mut motion = Motion { sides: [0; SIDES], members: Default::default() };
        for (axis, to) in [(0, usize::from(transposes)), (1, usize::from(!transposes))] {
            let changes =
                (0..self.side).map(|index| colouring.class(axis, index) ^ colouring.class(to, moved(axis, index)));
            let change = changes.dedup().at_most_one().ok()?.unwrap_or(0);
            (0..2).for_each(|class| motion.sides[2 * axis + class] = 2 * to + (class ^ change));
            for index in 0..self.side {
                motion.members[2 * axis + colouring.class(axis, index)].push(member(colouring, to, moved(axis, index)));
            }
        }
        Some(motion)
    }
}

/// The number of a row or column within its class.
fn member(colouring: Colouring, axis: usize, index: usize) -> usize {
    (0..index).filter(|&earlier| colouring.class(axis, earlier) == colouring.class(axis, index)).count()
}

impl Board {
    pub fn of(grid: &Grid, uses_symmetry: bool) -> Result<Self> {
        if grid.sides()[0] != grid.sides()[1] || !grid.has_lines_along(1) {
            return Err(Error::unsupported("it needs a board with exactly one piece in each column"));
        }
        let remainder = Remainder::of(grid);
        if remainder.side > MAX_ROWS {
            return Err(Error::unsupported(format!("it stops at {MAX_ROWS} rows without a given piece")));
        }
        let colouring = remainder.colouring();
        let sizes = colouring.sizes(remainder.side);
        // Up to three rows are too few to need a second colour.
        if sizes.iter().any(|&size| size > MAX_CLASS) || colouring.0 == 0 && remainder.side > 3 {
            return Err(Error::unsupported("its lines do not fall into two colours, as those of a chessboard do"));
        }
        let mut quarters: [[Quarter; 2]; 2] = Default::default();
        for (colour, quarters) in quarters.iter_mut().enumerate() {
            let lines = remainder.lines.iter().filter(|line| colouring.colour(line[0]) == colour);
            let lines = lines.sorted_by_key(|line| Reverse(line.len())).collect_vec();
            if lines.len() > u64::BITS as usize {
                return Err(Error::unsupported(format!("it stops at {} lines of one colour", u64::BITS)));
            }
            (0..2).for_each(|class| quarters[class].rows.resize(sizes[class], Vec::new()));
            for cell in remainder.cells.iter().filter(|&&cell| colouring.colour(cell) == colour) {
                let [row, column] = cell.map(usize::from);
                let through = lines.iter().positions(|line| line.contains(cell)).fold(0, |bits, line| bits | 1 << line);
                let cells = &mut quarters[colouring.class(0, row)].rows[member(colouring, 0, row)];
                cells.push((1 << member(colouring, 1, column), through));
            }
        }
        let motions = (0..if uses_symmetry { 8 } else { 1 })
            .filter_map(|bits| remainder.motion(colouring, [bits & 1 != 0, bits & 2 != 0], bits & 4 != 0));
        let board = Self { sizes, quarters, motions: motions.collect() };
        fits_table(&board)
            .then_some(board)
            .ok_or_else(|| Error::unsupported("its colours are too uneven for its tables"))
    }

    /// All the members of a side.
    pub fn whole(&self, side: usize) -> Set {
        ((1_u32 << self.sizes[side]) - 1) as Set
    }

    /// The part of a side that a colour holds, where black holds `black`.
    pub fn held_by(&self, colour: usize, side: usize, black: Set) -> Set {
        if colour == 0 { black } else { self.whole(side) ^ black }
    }
}
