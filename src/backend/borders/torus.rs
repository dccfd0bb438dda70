//! The core of the cube: a plane mod m, with a block over each of its m² points.
//!
//! A queen of the core lies on the plane, mod m. A diagonal meets the plane just once mod m, so only the queens of one
//! block can lie on it. That turns each thing we need of the core into a [`Demand`] on one block.

use std::iter::StepBy;
use std::ops::Range;

use itertools::Itertools;

use super::fibre::{Demand, Fibre, MARGIN};
use super::geometry::{DIAGONALS, Point, others, still_axis};
use super::shape::Shape;

/// A block's number, x0·m + y0, with a demand on it.
pub(super) type Need = (usize, Demand);

pub(super) struct Torus<'a> {
    pub shape: Shape,
    pub fibre: &'a Fibre,
    /// (A, B, C), for the plane z = A·x + B·y + C in the coordinates of the core.
    pub plane: [usize; 3],
    /// By axis and coordinate. A point is on the plane if its three terms add up to 0 mod m.
    terms: [Vec<u16>; 3],
    /// By axis and a sum of terms: the least coordinate in the core whose term cancels the sum.
    cancelling: [Vec<u16>; 3],
    /// By a sum of two terms.
    negatives: Vec<u16>,
    /// By a point's sum of terms and a direction: the move that takes it to the plane, plus m on each axis.
    to_plane: Vec<[[u16; 3]; 10]>,
    /// By a coordinate plus m: its residue, and its place in the block.
    parts: Vec<[u16; 2]>,
}

impl<'a> Torus<'a> {
    pub fn new(shape: Shape, fibre: &'a Fibre, plane @ [a, b, c]: [usize; 3]) -> Self {
        let (m, n, offset) = (shape.base, shape.order(), shape.core().start);
        let (normal, constants) = ([a, b, m - 1], [c, 0, 0]);
        let terms = [0, 1, 2].map(|axis| {
            (0..n).map(|place| ((normal[axis] * (place + m - offset) + constants[axis]) % m) as u16).collect_vec()
        });
        let cancelling = terms.each_ref().map(|terms| {
            let mut places = vec![0; m];
            (offset..offset + m).for_each(|place| places[(m - usize::from(terms[place])) % m] = place as u16);
            places.repeat(2)
        });
        let negatives = (0..2 * m).map(|sum| ((2 * m - sum) % m) as u16).collect();
        let mut to_plane = vec![[[0; 3]; 10]; m];
        for (diagonal, step) in DIAGONALS.into_iter().enumerate() {
            let rise: isize = (0..3).map(|axis| normal[axis] as isize * step[axis]).sum();
            for t in 0..m as isize {
                let sum = (-t * rise).rem_euclid(m as isize);
                to_plane[sum as usize][diagonal] = step.map(|change| (m as isize + t * change) as u16);
            }
        }
        let parts = (0..n + 2 * m).map(|place| place + (MARGIN - 1) * m - offset);
        let parts = parts.map(|place| [place % m, place / m].map(|part| part as u16)).collect();
        Self { shape, fibre, plane, terms, cancelling, negatives, to_plane: to_plane.repeat(3), parts }
    }

    pub fn term(&self, axis: usize, place: usize) -> usize {
        self.terms[axis][place].into()
    }

    fn sum(&self, [x, y, z]: Point) -> usize {
        self.term(0, x) + self.term(1, y) + self.term(2, z)
    }

    pub fn is_on_plane(&self, point: Point) -> bool {
        self.sum(point).is_multiple_of(self.shape.base)
    }

    /// −`sum` mod m, for a sum below 2m.
    pub fn negative(&self, sum: usize) -> usize {
        self.negatives[sum].into()
    }

    /// The p coordinates in the core whose term cancels `sum`, which is below 2m.
    pub fn cancelling(&self, axis: usize, sum: usize) -> StepBy<Range<usize>> {
        (self.cancelling[axis][sum].into()..self.shape.core().end).step_by(self.shape.base)
    }

    /// The p layers of `axis` in which a queen of the core might stand on this row and column.
    pub fn layers_over(&self, axis: usize, [row, column]: [usize; 2]) -> StepBy<Range<usize>> {
        let [rows, columns] = others(axis);
        self.cancelling(axis, self.term(rows, row) + self.term(columns, column))
    }

    /// The block of a point of the plane that has m added on each axis, and its place there.
    fn locate(&self, [x, y, z]: Point) -> (usize, Point) {
        let ([x0, u], [y0, v], [_, w]) = (self.parts[x], self.parts[y], self.parts[z]);
        (usize::from(x0) * self.shape.base + usize::from(y0), [u.into(), v.into(), w.into()])
    }

    pub fn queen_on(&self, point @ [x, y, z]: Point) -> Need {
        debug_assert!(self.is_on_plane(point) && point.iter().all(|place| self.shape.core().contains(place)));
        let m = self.shape.base;
        let (block, place) = self.locate([x + m, y + m, z + m]);
        (block, self.fibre.queen_on(place))
    }

    pub fn no_queen_along(&self, point @ [x, y, z]: Point, diagonal: usize) -> Need {
        let [dx, dy, dz] = self.to_plane[self.sum(point)][diagonal];
        let (block, place) = self.locate([x + usize::from(dx), y + usize::from(dy), z + usize::from(dz)]);
        (block, self.fibre.no_queen_along(place, diagonal))
    }

    /// The diagonals through a point that do not stay within the border.
    pub fn diagonals(&self, point: Point) -> impl Iterator<Item = usize> + use<> {
        let core = self.shape.core();
        (0..DIAGONALS.len())
            .filter(move |&diagonal| still_axis(diagonal).is_none_or(|axis| core.contains(&point[axis])))
    }

    /// Whether a queen of the core stands on this diagonal, whatever the block.
    pub fn is_full(&self, point: Point, diagonal: usize) -> bool {
        self.fibre.is_impossible(self.no_queen_along(point, diagonal).1)
    }

    /// Whether none of its diagonals is full.
    pub fn is_open(&self, point: Point) -> bool {
        !self.diagonals(point).any(|diagonal| self.is_full(point, diagonal))
    }
}
