//! Which steps leave the remaining vacancies easier to fill.
//!
//! The weights are logarithms of factors. They were tuned on order 1,574, by the inner queens that the finish needs.

use super::geometry::{Point, seen_along};
use super::shape::Shape;
use super::transversal::Step;

/// A vacancy is better off away from the middle, where most diagonals of a face are taken. This is the gain at the
/// border, if it grew with the square of the distance all the way.
const OUTWARD: f64 = 2.0;
/// It stops growing at this share of the way.
const OUTWARD_UP_TO: f64 = 0.8;
/// Close to the border, few places are open. A vacancy there counts as 1/depth to this power.
const SHALLOW: f64 = 1.5;
/// That starts at this depth, in units of m.
const SHALLOW_FROM: f64 = 1.4;
/// A queen should spare the longest diagonals of a face: they cross the most squares, and it could not be switched.
const CENTRAL: f64 = 2.0;
/// That ends at this distance from a main diagonal, as a share of n.
const CENTRAL_UP_TO: f64 = 0.16;

pub(super) struct Bias {
    /// By layer.
    against_vacancy: Vec<f64>,
    /// By the distance from a main diagonal.
    against_diagonal: Vec<f64>,
}

impl Bias {
    pub fn new(shape: Shape) -> Self {
        let (n, core) = (shape.order(), shape.core());
        let against_vacancy = |layer: usize| {
            let depth = (shape.depth(layer.clamp(core.start, core.end - 1)) + 1) as f64;
            let outward = (1.0 - 2.0 * depth / n as f64).min(OUTWARD_UP_TO);
            SHALLOW * (SHALLOW_FROM * shape.base as f64 / depth).ln().max(0.0) - OUTWARD * outward * outward
        };
        let against_diagonal = |distance: usize| CENTRAL * (1.0 - distance as f64 / n as f64 / CENTRAL_UP_TO).max(0.0);
        Self {
            against_vacancy: (0..n).map(against_vacancy).collect(),
            against_diagonal: (0..n).map(against_diagonal).collect(),
        }
    }

    fn against_queen(&self, queen: Point) -> f64 {
        let (mut sum, last) = (0.0, self.against_vacancy.len() - 1);
        for axis in 0..3 {
            let [row, column] = seen_along(axis, queen);
            sum += self.against_diagonal[row.abs_diff(column)] + self.against_diagonal[last.abs_diff(row + column)];
            sum -= self.against_vacancy[queen[axis]];
        }
        sum
    }

    pub fn against(&self, Step { queen, evicted }: Step) -> f64 {
        self.against_queen(queen) - evicted.map_or(0.0, |owner| self.against_queen(owner))
    }
}
