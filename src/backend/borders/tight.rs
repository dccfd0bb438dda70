//! Stage 2: the tight places, while the cube is still empty enough to leave a choice.

use itertools::{Itertools, iproduct};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::draft::Draft;
use super::geometry::{Point, in_layer, others, with};
use super::shape::Shape;
use super::torus::Torus;
use super::trade::{Trade, onto_plane};
use super::transversal::{is_congruent, is_shallow, is_tight, is_vacant};
use crate::base::watch;

/// How many random trades are tried for one place, before a dearer kind is.
const TRIES: usize = 2000;
/// The same for those that clear diagonals, after which there is little else to try.
const LAST_TRIES: usize = 20_000;
/// How many trades that fit are compared. The walk cannot improve on the choice later.
const COMPARED: usize = 4;

/// Fills the edges, and every layer that [`is_tight`].
pub(super) fn fill(draft: &mut Draft, rng: &mut impl RngExt) -> bool {
    let shape = draft.torus.shape;
    let (borders, core) = (0..shape.borders, shape.core());
    let layers = iproduct!(core, 0..3, borders.clone()).filter(|&(layer, _, border)| is_tight(shape, border, layer));
    let mut layers = layers.sorted_by_key(|&(layer, ..)| shape.depth(layer));
    iproduct!(borders.clone().array_combinations(), 0..3).all(|(pair, axis)| join_borders(draft, pair, axis, rng))
        && borders.into_iter().all(|border| fill_own_edges(draft, border, rng))
        && (shape.borders > 1 || (0..3).all(|axis| fill_antidiagonal_plane(draft, axis, rng)))
        && layers.all(|(layer, axis, border)| {
            !is_vacant(draft, border, axis, layer) || fill_layer(draft, border, axis, layer, rng)
        })
}

/// The places along one axis at which a point of the border is likely to be open.
struct OpenPlaces {
    shape: Shape,
    /// Each stands for all p places that are congruent to it.
    residues: Vec<usize>,
}

impl OpenPlaces {
    fn along(torus: &Torus, point: Point, axis: usize) -> Self {
        let shape @ Shape { fibre: p, base: m, .. } = torus.shape;
        let is_open = |&place: &usize| torus.is_open(with(point, axis, place + p / 2 * m));
        Self { shape, residues: shape.core().take(m).filter(is_open).collect() }
    }

    /// A trade that may clear diagonals also tries the other places, since the open ones may all be taken.
    fn pick(&self, clearings: usize, rng: &mut impl RngExt) -> usize {
        match self.residues.choose(rng).filter(|_| clearings == 0 || rng.random()) {
            Some(place) => place + self.shape.base * rng.random_range(0..self.shape.fibre),
            None => rng.random_range(self.shape.core()),
        }
    }
}

/// Makes the gentlest of some random trades. One that needs clearing is dear to try, so it is made as soon as it fits.
fn make_one<R: RngExt>(draft: &mut Draft, clearings: usize, rng: &mut R, trade: impl Fn(&mut R) -> Trade) -> bool {
    let mut fitting = Vec::new();
    for _ in 0..if clearings == 0 { TRIES } else { LAST_TRIES } {
        watch::checkpoint();
        let (trade, start) = (trade(rng), draft.mark());
        if !trade.make(draft, clearings, rng) {
            continue;
        } else if clearings > 0 {
            return true;
        }
        fitting.push((draft.strain_since(start), trade));
        draft.go_back(start);
        if fitting.len() == COMPARED {
            break;
        }
    }
    let gentlest = fitting.iter().min_by(|(one, _), (other, _)| one.total_cmp(other));
    gentlest.is_some_and(|(_, trade)| trade.make(draft, 0, rng))
}

/// Fills two of the six edges on which two borders meet: a queen is prolonged to the `first`, and then its queen in
/// the face of `axis` is prolonged to the `second`.
fn join_borders<R: RngExt>(draft: &mut Draft, [first, second]: [usize; 2], axis: usize, rng: &mut R) -> bool {
    let torus = draft.torus;
    let [near, far] = [first, second].map(|border| torus.shape.layer_of(border));
    let corner = in_layer(axis, near, [far, far]);
    let open = others(axis).map(|along| OpenPlaces::along(torus, corner, along));
    (0..=2).any(|clearings| {
        make_one(draft, clearings, rng, |rng| {
            let square = open.each_ref().map(|open| open.pick(clearings, rng));
            let in_face = in_layer(axis, near, square);
            let mut trade = Trade::prolonging(torus, first, &[onto_plane(torus, axis, in_face, rng)]);
            trade.added.retain(|&queen| queen != in_face);
            trade.added.extend([0, 1, 2].map(|axis| with(in_face, axis, far)));
            trade
        })
    })
}

/// Fills the three edges of one border.
///
/// The layers that are still vacant must later fall into triples on the plane, so their terms must add up to 0 mod m.
/// Each trade keeps that sum. The edges are free to set it.
fn fill_own_edges<R: RngExt>(draft: &mut Draft, border: usize, rng: &mut R) -> bool {
    let torus = draft.torus;
    let (shape, corner) = (torus.shape, [torus.shape.layer_of(border); 3]);
    let vacant = iproduct!(0..3, shape.core()).filter(|&(axis, layer)| is_vacant(draft, border, axis, layer));
    let excess = vacant.map(|(axis, layer)| torus.term(axis, layer)).sum::<usize>() % shape.base;
    make_one(draft, 3, rng, |rng| {
        let [x, y] = [0; 2].map(|_| rng.random_range(shape.core()));
        let sum = (torus.term(0, x) + torus.term(1, y) + shape.base - excess) % shape.base;
        let z = torus.cancelling(2, sum).nth(rng.random_range(0..shape.fibre)).expect("there are p of them");
        let mut trade = Trade::prolonging(torus, border, &[]);
        trade.added.extend([with(corner, 0, x), with(corner, 1, y), with(corner, 2, z)]);
        trade
    })
}

/// With one border, the plane x + y = n − 1 has two border columns, and its one face can clear only one diagonal.
/// The core leaves one height free in that plane, but it is that of the corner (n − 1, n − 1), which attacks both
/// columns. So one switch moves a queen of the plane to that height, and another brings a face queen to the height
/// that it left. Here y is `axis`, and x and z follow it.
fn fill_antidiagonal_plane<R: RngExt>(draft: &mut Draft, axis: usize, rng: &mut R) -> bool {
    let torus = draft.torus;
    let (last, y, [x, z]) = (torus.shape.order() - 1, axis, others(axis));
    make_one(draft, 1, rng, |rng| {
        let layer = rng.random_range(1..last);
        let mut onto_plane = |axis, point| onto_plane(torus, axis, point, rng);
        let free_height = onto_plane(z, [last; 3])[z];
        let mover = onto_plane(z, with([last - layer; 3], y, layer));
        let moved = with(mover, z, free_height);
        let first = onto_plane(y, moved);
        let second = with(onto_plane(x, moved), z, mover[z]);
        let second = onto_plane(y, second);
        let second_layer = onto_plane(x, with(mover, y, last))[x];
        let third = with(onto_plane(z, with(second, x, second_layer)), y, last);
        let third = onto_plane(x, third);
        let mut trade = Trade::prolonging(torus, 0, &[first, second, third]);
        trade.switch(y, layer, [first, second]);
        trade.switch(x, second_layer, [second, third]);
        trade
    })
}

/// Prolongs a queen of this layer, with as few switches as will do.
fn fill_layer<R: RngExt>(draft: &mut Draft, border: usize, axis: usize, layer: usize, rng: &mut R) -> bool {
    let torus = draft.torus;
    let (shape, across) = (torus.shape, others(axis));
    let on_edge = with([shape.layer_of(border); 3], axis, layer);
    let open = across.map(|along| OpenPlaces::along(torus, on_edge, along));
    let is_congruent = is_congruent(shape, border, layer);
    iproduct!(0..=2, [false, true]).any(|(clearings, is_diverted)| {
        make_one(draft, clearings, rng, |rng| {
            // The queen is chosen to be open in one of the two faces that cross the layer.
            let (chosen, other) = if rng.random() { (0, 1) } else { (1, 0) };
            let in_face = with(on_edge, across[chosen], open[chosen].pick(clearings, rng));
            let queen = onto_plane(torus, across[other], in_face, rng);
            if !is_diverted {
                return Trade::prolonging(torus, border, &[queen]);
            }
            // In a congruent layer, it is the face parallel to it that needs the switch.
            let face = if is_congruent && (!is_shallow(shape, layer) || rng.random()) { axis } else { across[chosen] };
            let target = onto_plane(torus, face, with(queen, across[other], open[other].pick(clearings, rng)), rng);
            Trade::diverting(torus, border, face, [queen, target], rng)
        })
    })
}
