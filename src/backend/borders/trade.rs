//! Changes that keep one queen on each row, column and pillar, built from fresh queens of the core.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::draft::{Draft, Side};
use super::geometry::{DIAGONALS, Point, others, seen_along, still_axis, with};
use super::torus::Torus;

/// How many random switches are tried on a full diagonal. Most fail, since one of their eight new queens is attacked.
const CLEARING_TRIES: usize = 3000;

/// `point`, moved along `axis` to one of the p places where it is on the plane.
pub(super) fn onto_plane(torus: &Torus, axis: usize, point: Point, rng: &mut impl RngExt) -> Point {
    let place = torus.layers_over(axis, seen_along(axis, point)).nth(rng.random_range(0..torus.shape.fibre));
    with(point, axis, place.expect("there are p of them"))
}

/// Queens to cut from the core, and queens to add.
pub(super) struct Trade {
    /// The coordinate of the faces that it uses.
    border_layer: usize,
    cut: Vec<Point>,
    pub added: Vec<Point>,
}

impl Trade {
    /// Each queen leaves the core, and goes along each axis to a face of `border`.
    pub fn prolonging(torus: &Torus, border: usize, queens: &[Point]) -> Self {
        let border_layer = torus.shape.layer_of(border);
        let added = queens.iter().flat_map(|&queen| [0, 1, 2].map(|axis| with(queen, axis, border_layer))).collect();
        Self { border_layer, cut: queens.to_vec(), added }
    }

    /// An intercalate. The queens that two prolonged ones have in the face of `axis` swap columns, and two queens of
    /// `layer` swap back.
    pub fn switch(&mut self, axis: usize, layer: usize, [first, second]: [Point; 2]) {
        let [_, columns] = others(axis);
        for (own, other) in [(first, second), (second, first)] {
            let swapped = with(own, columns, other[columns]);
            self.added.retain(|&queen| queen != with(own, axis, self.border_layer));
            self.added.extend([with(swapped, axis, self.border_layer), with(own, axis, layer)]);
            self.cut.push(with(swapped, axis, layer));
        }
    }

    /// Prolongs `queen` and a partner, and switches them so that `target` is cut. Seen along `axis`, the target is in
    /// line with the queen, whose place in that face it takes.
    pub fn diverting(
        torus: &Torus,
        border: usize,
        axis: usize,
        [queen, target]: [Point; 2],
        rng: &mut impl RngExt,
    ) -> Self {
        let [rows, columns] = others(axis);
        let (kept, moved) = if queen[rows] == target[rows] { (rows, columns) } else { (columns, rows) };
        let second_cut = onto_plane(torus, kept, with(queen, axis, target[axis]), rng);
        let partner = onto_plane(torus, axis, with(second_cut, moved, target[moved]), rng);
        let mut trade = Self::prolonging(torus, border, &[queen, partner]);
        trade.switch(axis, target[axis], [queen, partner]);
        trade
    }

    /// Makes the trade if it can, with up to `clearings` further switches that cut the queen of a full diagonal.
    pub fn make(&self, draft: &mut Draft, clearings: usize, rng: &mut impl RngExt) -> bool {
        let torus = draft.torus;
        let diagonals = || self.added.iter().flat_map(|&queen| torus.diagonals(queen).map(move |it| (queen, it)));
        let is_cut = |queen, diagonal| {
            self.cut.iter().any(|&cut| torus.no_queen_along(cut, diagonal) == torus.no_queen_along(queen, diagonal))
        };
        let blocked =
            diagonals().filter(|&(queen, diagonal)| torus.is_full(queen, diagonal) && !is_cut(queen, diagonal));
        let blocked: Vec<_> = blocked.take(clearings + 1).collect();
        let need = |(queen, diagonal)| match torus.no_queen_along(queen, diagonal) {
            (block, demand) if torus.is_full(queen, diagonal) => (block, demand.waived()),
            need => need,
        };
        blocked.len() <= clearings
            && draft.attempt(|draft| {
                self.added.iter().all(|&queen| draft.list(queen))
                    && self.cut.iter().all(|&queen| draft.cut(queen))
                    && diagonals().all(|diagonal| draft.demand(need(diagonal)))
                    && blocked.iter().all(|&(queen, diagonal)| clear(draft, queen, diagonal, rng))
            })
    }
}

/// Cuts the queen of the core from a full diagonal, by a switch in the layer that the diagonal lies in.
fn clear(draft: &mut Draft, from: Point, diagonal: usize, rng: &mut impl RngExt) -> bool {
    let torus = draft.torus;
    let (n, core) = (torus.shape.order() as isize, torus.shape.core());
    let Some(axis) = still_axis(diagonal) else { return false };
    let line = (-n..n).map(|t| [0, 1, 2].map(|axis| from[axis].wrapping_add_signed(t * DIAGONALS[diagonal][axis])));
    let in_core = line.filter(|point| point.iter().all(|place| core.contains(place)));
    // The switch puts a face queen in line with the target.
    let targets = in_core.filter(|&point| torus.is_on_plane(point)).cartesian_product(0..torus.shape.borders);
    let targets = targets
        .filter(|&(point, border)| draft.face(Side { border, axis }).is_free(seen_along(axis, point)))
        .collect_vec();
    !targets.is_empty()
        && (0..CLEARING_TRIES).any(|_| {
            let &(target, border) = targets.choose(rng).expect("there is one");
            let queen = onto_plane(torus, axis, with(target, others(axis)[1], rng.random_range(core.clone())), rng);
            Trade::diverting(torus, border, axis, [queen, target], rng).make(draft, 0, rng)
        })
}
