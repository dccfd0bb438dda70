//! Problems that are stated by their pieces' moves and their board's edges, in a few lines of TOML.

mod file;
mod group;
mod lines;
mod moves;
mod shipped;

pub(crate) use file::toml_hint;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Definition, Group, LinesThrough, Shape, SymmetryBreak};
use crate::base::names::named_enum;

/// How each coordinate changes in one step. It also goes backwards, so the first change is kept positive.
pub(crate) type Step = Vec<i32>;

named_enum! {
    /// What a move meets at the ends of one axis.
    pub(crate) enum Edge as "edge" {
        Plain = "plain",
        Wrap = "wrap",
        /// A strip at 0, through which a move comes back.
        MirrorLow = "mirror-low",
        /// One at n + 1.
        MirrorHigh = "mirror-high",
        Mirror = "mirror",
    }
}

/// All that decides a variant's solutions. The steps are sorted, and none is a multiple of another ride.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Movement {
    /// One for each axis.
    pub edges: Vec<Edge>,
    /// Repeated any number of times.
    pub rides: Vec<Step>,
    /// Taken once.
    pub leaps: Vec<Step>,
}

/// A problem of your own: pieces that must not attack each other, on a board of two to six dimensions.
///
/// ```
/// use klarner::{Instance, Settings, Variant};
///
/// let empresses: Variant = "dimensions = 2\nmoves = ['rook', 'knight']".parse()?;
/// let board = Instance::of_variant(&empresses, 6)?;
/// assert_eq!(klarner::count(&board, &Settings::default())?.count(), Some("94"));
/// # Ok::<(), klarner::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "[String; 2]", into = "[String; 2]")]
pub struct Variant {
    name: Arc<str>,
    movement: Arc<Movement>,
}

impl Variant {
    /// What ledgers and tables call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn movement(&self) -> &Movement {
        &self.movement
    }
}

impl Movement {
    fn dimensions(&self) -> usize {
        self.edges.len()
    }

    fn is_ride(&self, step: &Step) -> bool {
        self.rides.binary_search(step).is_ok()
    }

    /// Whether the piece moves along `axis` as a rook does.
    pub(crate) fn is_rook_along(&self, axis: usize) -> bool {
        self.is_ride(&(0..self.dimensions()).map(|other| i32::from(other == axis)).collect())
    }
}

impl Definition for Variant {
    fn shape(&self) -> Shape {
        match self.movement.dimensions() {
            2 => Shape::Board,
            3 => Shape::Cube,
            dimensions => Shape::Hypercube(dimensions),
        }
    }

    fn lines(&self, n: u32) -> LinesThrough {
        lines::table(&self.movement, n)
    }

    fn lines_per_cell(&self, n: u32) -> f64 {
        lines::per_cell(&self.movement, n)
    }

    fn has_exact_lines(&self) -> bool {
        (0..self.movement.dimensions()).any(|axis| self.movement.is_rook_along(axis))
    }

    fn has_implied_lines(&self) -> bool {
        self.has_exact_lines() && self.movement.rides.iter().any(|ride| lines::may_be_implied(&self.movement, ride))
    }

    fn group(&self) -> Group {
        group::of(&self.movement)
    }

    fn can_break_symmetry(&self) -> bool {
        group::breaking_axis(&self.movement).is_some()
    }

    fn break_symmetry(&self, n: u32) -> SymmetryBreak {
        group::breaking(&self.movement, n)
    }
}
