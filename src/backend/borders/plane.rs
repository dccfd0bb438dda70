//! Stage 1: the choice of the plane mod m.
//!
//! In a layer at depth d, only about d of the m residues leave a face queen open. A prolonged queen needs that in two
//! faces at once, so up to a depth of about √m most layers have no such queen, and cost a switch. How many do so
//! varies from plane to plane.

use itertools::{Itertools, iproduct};
use rand::RngExt;
use rayon::prelude::*;

use super::fibre::Fibre;
use super::geometry::{in_layer, is_toroidal, others, with};
use super::shape::Shape;
use super::torus::Torus;

/// How many are compared, for each unit of effort. A good one saves up to a third of those switches.
const PLANES: usize = 60;

/// Of some random planes, the one that is likely to need the fewest switches.
pub(super) fn choose<'a>(shape: Shape, fibre: &'a Fibre, effort: usize, rng: &mut impl RngExt) -> Torus<'a> {
    let m = shape.base;
    let planes = std::iter::repeat_with(|| [0; 3].map(|_| rng.random_range(0..m)));
    let planes = planes.filter(|&[a, b, _]| is_toroidal(m, [a, b])).take(effort * PLANES).collect_vec();
    let best = planes.into_par_iter().map(|plane| (closed_layers(&Torus::new(shape, fibre, plane)), plane)).min();
    Torus::new(shape, fibre, best.expect("the effort is at least 1").1)
}

/// A layer at depth d is closed with a chance of about e^(−d²/m), so those past 3√m do not count.
fn closed_layers(torus: &Torus) -> usize {
    let (core, depths) = (torus.shape.core(), 0..3 * torus.shape.base.isqrt());
    let layers = depths.flat_map(|depth| [core.start + depth, core.end - 1 - depth]);
    let all = iproduct!(0..torus.shape.borders, 0..3, layers);
    all.filter(|&(border, axis, layer)| is_closed(torus, border, axis, layer)).count()
}

fn is_closed(torus: &Torus, border: usize, axis: usize, layer: usize) -> bool {
    let Shape { fibre: p, base: m, .. } = torus.shape;
    let [rows, columns] = others(axis);
    // Only the residues matter here, so any places that keep off the border and the main diagonals will do.
    !(p / 2 * m..).take(m).any(|row| {
        let is_open = |face, column| {
            torus.is_open(with(in_layer(axis, layer, [row, column]), face, torus.shape.layer_of(border)))
        };
        let column = || torus.cancelling(columns, torus.term(axis, layer) + torus.term(rows, row)).nth(p / 3);
        is_open(columns, 0) && column().is_some_and(|column| is_open(rows, column))
    })
}
