//! The queens that are prolonged to one border. In the end each layer of the core has one, or a queen on an edge.

use super::draft::{Draft, Side};
use super::geometry::{Point, in_layer, others, seen_along};
use super::shape::Shape;

/// A queen to prolong, and the one that must first go back to the core, if one of its layers is taken.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub queen: Point,
    pub evicted: Option<Point>,
}

/// At depth d, a face queen is open with a chance of d/m.
pub(super) fn is_shallow(shape: Shape, layer: usize) -> bool {
    shape.depth(layer) < shape.base / 2
}

/// In such a layer, a prolonged queen and the eight diagonals of one of its face queens all fall on one block.
pub(super) fn is_congruent(shape: Shape, border: usize, layer: usize) -> bool {
    layer.abs_diff(shape.layer_of(border)).is_multiple_of(shape.base)
}

/// Whether so few queens fit in this layer that it is filled first, and never vacated.
pub(super) fn is_tight(shape: Shape, border: usize, layer: usize) -> bool {
    is_shallow(shape, layer) || is_congruent(shape, border, layer)
}

pub(super) fn is_vacant(draft: &Draft, border: usize, axis: usize, layer: usize) -> bool {
    draft.face(Side { border, axis: others(axis)[1] }).column_in(layer).is_none()
}

/// The queen that fills a layer, if it may go back to the core: no switch has moved it, and none of its layers is tight.
pub(super) fn evictable(draft: &Draft, border: usize, axis: usize, layer: usize) -> Option<Point> {
    let (torus, [rows, columns]) = (draft.torus, others(axis));
    let face = |axis| draft.face(Side { border, axis });
    let square @ [row, column] = [face(columns).column_in(layer)?, face(rows).row_in(layer)?];
    let queen = in_layer(axis, layer, square);
    let is_loose = |&place: &usize| torus.shape.core().contains(&place) && !is_tight(torus.shape, border, place);
    let is_whole = face(axis).column_in(row) == Some(column) && queen.iter().all(is_loose) && torus.is_on_plane(queen);
    (is_whole && draft.is_demanded(torus.queen_on(queen))).then_some(queen)
}

pub(super) fn evict(draft: &mut Draft, border: usize, queen: Point) {
    (0..3).for_each(|axis| draft.remove(Side { border, axis }, seen_along(axis, queen)));
    draft.release(draft.torus.queen_on(queen));
}
