//! The choice of p, m and r for an order n = p·m + r.

use std::ops::Range;

use crate::problem::has_klarner_cube;
use crate::verify::counterexample::bordered::LARGEST_ORDER;

/// Each p, with the least m/r at which most tries succeed.
///
/// A larger p has more choices for a block, and more switches for a misfit. A larger m/r has more blocks to share the
/// demands. Past 23, a block has more demands than 15 bits can number.
pub(crate) const FIBRES: [(usize, usize); 5] = [(11, 225), (13, 140), (17, 115), (19, 120), (23, 135)];
/// A shape whose m/r is this percentage of that needs no special effort.
const EASY: usize = 125;
const EFFORT_NEAR_THE_LIMIT: usize = 2;
/// Below this m/r, the demands would leave an average block no choice.
const HOPELESS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    /// p, the order of a block.
    pub fibre: usize,
    /// m, the modulus of the plane.
    pub base: usize,
    /// r, the number of border layers on each axis.
    pub borders: usize,
}

impl Shape {
    /// The shape in reach that has the most room.
    pub fn of(order: usize) -> Option<Self> {
        let shapes = FIBRES.iter().filter_map(|&(fibre, _)| Self::with_fibre(order, fibre));
        shapes.filter(|shape| shape.room() >= 100).max_by_key(|shape| shape.room())
    }

    /// The shape with this p that has the fewest borders, in reach or not. A plane mod m needs gcd(m, 210) = 1.
    pub fn with_fibre(order: usize, fibre: usize) -> Option<Self> {
        (order <= LARGEST_ORDER as usize && FIBRES.iter().any(|&(known, _)| known == fibre)).then_some(())?;
        let shapes =
            (1..=order.saturating_sub(1) / fibre).rev().map(|base| Self { fibre, base, borders: order - fibre * base });
        shapes
            .take_while(|shape| shape.base >= HOPELESS * shape.borders)
            .find(|shape| has_klarner_cube(shape.base as u32))
    }

    /// m/r, as a percentage of what its p needs.
    fn room(self) -> usize {
        let (_, needed) = FIBRES.into_iter().find(|&(fibre, _)| fibre == self.fibre).expect("its p is listed");
        100 * self.base / (self.borders * needed)
    }

    pub fn usual_effort(self) -> usize {
        if self.room() >= EASY { 1 } else { EFFORT_NEAR_THE_LIMIT }
    }

    pub fn order(self) -> usize {
        self.fibre * self.base + self.borders
    }

    /// The borders lie on both sides, so that the long diagonal planes of the core are those of the cube.
    pub fn core(self) -> Range<usize> {
        let offset = self.borders.div_ceil(2);
        offset..offset + self.fibre * self.base
    }

    /// The coordinate of the three faces of a border.
    pub fn layer_of(self, border: usize) -> usize {
        if border < self.core().start { border } else { border + self.fibre * self.base }
    }

    pub fn border_at(self, place: usize) -> Option<usize> {
        let core = self.core();
        (!core.contains(&place)).then(|| if place < core.start { place } else { place - core.len() })
    }

    /// How many layers of the core lie between this one and the nearer border.
    pub fn depth(self, place: usize) -> usize {
        (place - self.core().start).min(self.core().end - 1 - place)
    }
}
