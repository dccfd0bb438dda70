//! Symmetry as seeds: partial boards whose completions, and their images, are each solution once.
//!
//! Take a set of lines that a group of symmetries maps to itself. The group then permutes the ways
//! to put queens on those lines, so one way from each orbit is searched, and it stands for the
//! whole orbit. If some symmetries fix that way, the step repeats with them and more lines. No
//! solution is ever examined, so counting needs only the size of each orbit.

use itertools::Itertools;

use super::board::{Edge, FlatGame, Position};
use super::game::{Cell, Game};
use super::search::Seed;
use crate::backend::simd::ones;
use crate::problem::RigidMotion;

/// The map `(row, column) -> matrix * (row, column) + offset`, modulo the sides of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Motion {
    /// For each coordinate of the image: the factors of the row and the column, and the offset.
    terms: [[u8; 3]; 2],
    sides: [u8; 2],
}

impl Motion {
    fn new(sides: [usize; 2], terms: [[i32; 3]; 2]) -> Self {
        let terms = [0, 1].map(|axis| terms[axis].map(|term| term.rem_euclid(sides[axis] as i32) as u8));
        Self { terms, sides: sides.map(|side| side as u8) }
    }

    pub fn identity(sides: [usize; 2]) -> Self {
        Self::new(sides, [[1, 0, 0], [0, 1, 0]])
    }

    /// Moves each cell so many columns on, around the board.
    fn slide(sides: [usize; 2], by: usize) -> Self {
        Self::new(sides, [[1, 0, 0], [0, 1, by as i32]])
    }

    pub fn apply(self, cell: Cell) -> Cell {
        let [row, column] = cell.map(u32::from);
        [0, 1].map(|axis| {
            let [a, b, offset] = self.terms[axis].map(u32::from);
            ((a * row + b * column + offset) % u32::from(self.sides[axis])) as u8
        })
    }

    /// The motion that does `first`, and then this one.
    fn after(self, first: Self) -> Self {
        let [p, q] = first.terms.map(|terms| terms.map(i32::from));
        let terms = self.terms.map(|terms| {
            let [a, b, offset] = terms.map(i32::from);
            [a * p[0] + b * q[0], a * p[1] + b * q[1], a * p[2] + b * q[2] + offset]
        });
        Self::new(self.sides.map(usize::from), terms)
    }
}

/// The symmetries of a square, as the two that keep each row in place, the two more that keep rows as rows, and the rest.
fn square() -> impl Iterator<Item = [[i32; 3]; 2]> {
    RigidMotion::all(2).map(|RigidMotion { axes, flips }| {
        [0, 1].map(|axis| {
            let (sign, offset) = if flips[axis] { (-1, -1) } else { (1, 0) };
            if axes[axis] == 0 { [sign, 0, offset] } else { [0, sign, offset] }
        })
    })
}

/// A seed with this many queens is final, even if it is symmetric. Few are, and following them to the end would list
/// every symmetric solution.
const ENOUGH_QUEENS: usize = 4;

/// The seeds for a starting position, under those symmetries that leave its free cells in place.
pub(super) fn seeds(board: &FlatGame, start: &Position) -> Vec<Seed<Position>> {
    let mut list =
        SeedList { board, fewest_moves: board.moves_left(start).saturating_sub(ENOUGH_QUEENS), seeds: Vec::new() };
    if board.edge() == Some(Edge::Wraps) && board.sides[0] > 3 && board.start(&[], &[]) == Some(*start) {
        list.add_torus(start);
    } else {
        list.add(start, &group(board, start), &[Motion::identity(board.sides)]);
    }
    list.seeds
}

/// The turns and reflections that keep the free cells and the attacks among them. Where the columns can slide, the
/// slides take the place of the motions that swap the axes.
fn group(board: &FlatGame, start: &Position) -> Vec<Motion> {
    let first = |count: usize| square().take(count).map(|terms| Motion::new(board.sides, terms));
    let keeps_cells = |motion: &Motion| free_cells(start).all(|cell| start.allows(motion.apply(cell)));
    if let Some(edge) = board.edge() {
        return first(if edge == Edge::Reflects { 2 } else { 8 }).filter(keeps_cells).collect();
    }
    let cells: Vec<Cell> = free_cells(start).collect();
    let clash = |[row, column]: Cell, [other, target]: Cell| {
        row == other || board.attacks(row.into(), column.into(), other.into()) >> target & 1 == 1
    };
    let is_symmetry = |motion: &Motion| {
        let images = cells.iter().map(|&cell| (cell, motion.apply(cell))).collect_vec();
        keeps_cells(motion) && images.iter().array_combinations().all(|[a, b]| clash(a.0, b.0) == clash(a.1, b.1))
    };
    if board.sides[1] > 2 && is_symmetry(&Motion::slide(board.sides, 1)) {
        let slid = |flip| (0..board.sides[1]).map(move |by| Motion::slide(board.sides, by).after(flip));
        return first(4).filter(is_symmetry).flat_map(slid).collect();
    }
    first(if board.fills_columns() { 8 } else { 4 }).filter(is_symmetry).collect()
}

fn free_cells(position: &Position) -> impl Iterator<Item = Cell> {
    (position.cells.into_iter().zip(0..)).flat_map(|(cells, row)| ones(cells).map(move |column| [row, column as u8]))
}

/// Row `index` if the axis is 0, and column `index` if it is 1.
#[derive(Clone, Copy, PartialEq)]
struct RowOrColumn {
    axis: usize,
    index: u8,
}

impl RowOrColumn {
    fn cell(self, along: u8) -> Cell {
        if self.axis == 0 { [self.index, along] } else { [along, self.index] }
    }

    /// The motion must take rows and columns to rows and columns.
    fn image(self, motion: Motion) -> Self {
        let [a, b] = [0, 1].map(|along| motion.apply(self.cell(along)));
        let axis = usize::from(a[0] != b[0]);
        Self { axis, index: a[axis] }
    }
}

struct SeedList<'a> {
    board: &'a FlatGame,
    fewest_moves: usize,
    seeds: Vec<Seed<Position>>,
}

impl SeedList<'_> {
    /// Adds seeds for the completions of `position`, which `group` permutes, and their `images`.
    fn add(&mut self, position: &Position, group: &[Motion], images: &[Motion]) {
        if group.len() == 1 || self.board.moves_left(position) <= self.fewest_moves.max(1) {
            return self.seeds.push(Seed { position: *position, images: images.to_vec() });
        }
        let branch = self.board.branch(position);
        if branch.choices == 0 {
            return;
        }
        let row = RowOrColumn { axis: 0, index: branch.line as u8 };
        let lines: Vec<_> = group.iter().map(|&motion| row.image(motion)).collect();
        self.fill(position, &lines, &mut Vec::new(), group, images);
    }

    /// Tries every way to add `queens` until each of `lines` has one.
    fn fill(
        &mut self,
        position: &Position,
        lines: &[RowOrColumn],
        queens: &mut Vec<Cell>,
        group: &[Motion],
        images: &[Motion],
    ) {
        let is_empty = |line: &&RowOrColumn| queens.iter().all(|queen| queen[line.axis] != line.index);
        let Some(line) = lines.iter().find(is_empty) else {
            if let Some((fixing, orbit)) = orbit_if_least(queens, group) {
                let images: Vec<_> =
                    (images.iter()).flat_map(|outer| orbit.iter().map(|&inner| outer.after(inner))).collect();
                self.add(position, &fixing, &images);
            }
            return;
        };
        for cell in (0..self.board.sides[1 - line.axis] as u8).map(|along| line.cell(along)) {
            if let Some(next) = self.board.with_queen(position, cell) {
                queens.push(cell);
                self.fill(&next, lines, queens, group, images);
                queens.pop();
            }
        }
    }

    /// Uses the larger group of an empty torus.
    ///
    /// Sliding the columns puts the first queen on (0, 0), and the second is on some (1, slope).
    /// The linear symmetries that keep (0, 0) sort the slopes into classes of up to eight. A half
    /// turn that swaps the two queens then halves the work again.
    fn add_torus(&mut self, empty: &Position) {
        let sides = self.board.sides;
        let linear = linear_symmetries(sides[0]);
        let cornered = self.board.play(empty, 0, 0);
        for slope in ones(cornered.cells[1]).map(|slope| slope as u8) {
            let mut class = linear.clone();
            class.retain(|motion| motion.apply([1, slope])[0] == 1);
            let Some((_, orbit)) = orbit_if_least(&[[1, slope]], &class) else { continue };
            let slides = (0..sides[1]).map(|by| Motion::slide(sides, by));
            let images: Vec<_> = slides.flat_map(|slide| orbit.iter().map(move |&inner| slide.after(inner))).collect();
            let half_turn = Motion::new(sides, [[-1, 0, 1], [0, -1, slope.into()]]);
            let position = self.board.play(&cornered, 1, slope.into());
            self.add(&position, &[Motion::identity(sides), half_turn], &images);
        }
    }
}

/// The invertible linear maps that permute the four directions of a torus: a multiplier, times a
/// symmetry of the square or, if the side is odd, one of an octagon.
fn linear_symmetries(side: usize) -> Vec<Motion> {
    let mut shapes: Vec<_> = square().map(|terms| Motion::new([side; 2], terms.map(|[a, b, _]| [a, b, 0]))).collect();
    if side % 2 == 1 {
        let eighth_turn = Motion::new([side; 2], [[1, 1, 0], [1, -1, 0]]);
        shapes.extend(shapes.clone().iter().map(|shape| shape.after(eighth_turn)));
    }
    let units = (1..side).filter(|unit| (1..side).any(|inverse| unit * inverse % side == 1));
    let multipliers = units.map(|unit| Motion::new([side; 2], [[unit as i32, 0, 0], [0, unit as i32, 0]]));
    multipliers.flat_map(|multiplier| shapes.iter().map(move |&shape| multiplier.after(shape))).collect()
}

/// If no image of `queens` sorts before them: the motions that fix them, and one for each image.
fn orbit_if_least(queens: &[Cell], motions: &[Motion]) -> Option<(Vec<Motion>, Vec<Motion>)> {
    let sorted = |motion: Motion| {
        // A line has at most four images, so there are at most four queens.
        let mut cells = [[u8::MAX; 2]; 4];
        for (index, &queen) in queens.iter().enumerate() {
            cells[index] = motion.apply(queen);
        }
        cells.sort_unstable();
        cells
    };
    let own = sorted(Motion::identity(motions[0].sides.map(usize::from)));
    if motions.iter().any(|&motion| sorted(motion) < own) {
        return None;
    }
    let mut images: Vec<_> = motions.iter().map(|&motion| (sorted(motion), motion)).collect();
    images.sort_by_key(|&(image, _)| image);
    let fixing: Vec<_> = images.iter().filter(|(image, _)| *image == own).map(|&(_, motion)| motion).collect();
    images.dedup_by_key(|(image, _)| *image);
    debug_assert_eq!(fixing.len() * images.len(), motions.len(), "the motions act as a group");
    Some((fixing, images.into_iter().map(|(_, motion)| motion).collect()))
}
