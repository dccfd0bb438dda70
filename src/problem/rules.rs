//! A built-in problem or a variant: whatever can be named as a PROBLEM.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Edge, Goal, Move, Movement, Problem, Shape, Variant};
use crate::base::digest;
use crate::base::error::{Error, Result};

/// The largest n of a board or a pairing.
const MAX_FLAT_N: u32 = 100_000_000;
/// The largest n of a cube.
const MAX_CUBE_N: u32 = 10_000;
/// A variant's lines are always listed cell by cell.
const MAX_LISTED_CELLS: f64 = 1e8;

/// What else the manual calls some problems.
const OTHER_NAMES: [(&str, Problem); 3] =
    [("cube", Problem::Latin3d), ("torus", Problem::Toroidal), ("pairing", Problem::Slater)];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Rules {
    BuiltIn(Problem),
    Variant(Variant),
}

pub(super) fn longest_listed_side(dimensions: usize) -> u32 {
    (MAX_LISTED_CELLS + 0.5).powf(1.0 / dimensions as f64) as u32
}

impl From<Problem> for Rules {
    fn from(problem: Problem) -> Self {
        Self::BuiltIn(problem)
    }
}

impl PartialEq<Problem> for Rules {
    fn eq(&self, problem: &Problem) -> bool {
        self.built_in() == Some(*problem)
    }
}

impl Rules {
    /// The built-in problems, and then the variants that ship with the program.
    pub(crate) fn all_named() -> impl Iterator<Item = Self> {
        Problem::ALL.iter().copied().map(Self::BuiltIn).chain(Variant::shipped().cloned().map(Self::Variant))
    }

    pub(crate) fn named(name: &str) -> Result<Self> {
        Self::all_named().find(|rules| rules.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            if let Some((_, ours)) = OTHER_NAMES.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)) {
                return Error::usage(format!("unknown problem '{name}'; did you mean '{ours}'?"));
            }
            let all: Vec<Self> = Self::all_named().collect();
            Error::unknown_name("problem", name, &all.iter().map(Self::name).collect::<Vec<_>>())
        })
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::BuiltIn(problem) => problem.name(),
            Self::Variant(variant) => variant.name(),
        }
    }

    /// One line on what it is; empty for a user's variant.
    pub(crate) fn about(&self) -> &'static str {
        match self {
            Self::BuiltIn(problem) => problem.about(),
            Self::Variant(variant) => {
                variant.shipped_file().and_then(|file| file.lines().next()?.strip_prefix("# ")).unwrap_or_default()
            }
        }
    }

    /// Such as `16 kings`.
    pub(crate) fn pieces(&self, count: impl fmt::Display) -> String {
        let is_shipped = self.variant().is_none_or(|variant| variant.shipped_file().is_some());
        let (one, several) = match self.name() {
            _ if !is_shipped => ("piece", "pieces"),
            "latin-squares" => ("rook", "rooks"),
            "triangle" | "hexagon" => ("piece", "pieces"),
            "empresses" => ("empress", "empresses"),
            name @ ("bishops" | "kings" | "knights" | "nightriders" | "rooks" | "superqueens") => {
                (name.trim_end_matches('s'), name)
            }
            _ => ("queen", "queens"),
        };
        format!("{count} {}", if count.to_string() == "1" { one } else { several })
    }

    /// For a user's variant, a short digest of its rules, since two may share a name.
    pub(crate) fn mark(&self) -> Option<String> {
        let variant = self.variant().filter(|variant| variant.shipped_file().is_none())?;
        Some(format!("[{:.8}]", digest::of_bytes(variant.line())))
    }

    pub(crate) fn built_in(&self) -> Option<Problem> {
        match self {
            Self::BuiltIn(problem) => Some(*problem),
            Self::Variant(_) => None,
        }
    }

    pub(crate) fn variant(&self) -> Option<&Variant> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Variant(variant) => Some(variant),
        }
    }

    /// How its pieces move. A pairing has none.
    pub(crate) fn movement(&self) -> Option<&Movement> {
        static OF_BUILT_IN: LazyLock<Vec<Option<Movement>>> = LazyLock::new(|| {
            let edges = |problem: &Problem| match problem {
                Problem::Queens => Some(vec![Edge::Plain; 2]),
                Problem::Toroidal => Some(vec![Edge::Wrap; 2]),
                Problem::Reflecting => Some(vec![Edge::MirrorLow, Edge::Plain]),
                Problem::Slater | Problem::Shen => None,
                Problem::Latin3d => Some(vec![Edge::Plain; 3]),
                Problem::Latin3dToroidal => Some(vec![Edge::Wrap; 3]),
            };
            let queen = |edges: Vec<Edge>| Movement { rides: Move::Queen.steps(edges.len()), leaps: Vec::new(), edges };
            Problem::ALL.iter().map(|problem| edges(problem).map(queen)).collect()
        });
        match self {
            Self::BuiltIn(problem) => OF_BUILT_IN[*problem as usize].as_ref(),
            Self::Variant(variant) => Some(variant.movement()),
        }
    }

    /// The goal, unless the user names another.
    pub(crate) fn goal(&self) -> Goal {
        self.variant().map_or(Goal::Independent, |variant| variant.terms().goal)
    }

    pub(crate) fn shape(&self) -> Shape {
        match self {
            Self::BuiltIn(problem) => problem.definition().shape(),
            Self::Variant(variant) => variant.movement().shape(),
        }
    }

    /// The sides at `n`, unless the user gives others.
    pub(crate) fn sides(&self, n: u32) -> Result<Vec<u32>> {
        match self.variant().map_or(&[][..], |variant| &variant.terms().sides) {
            [] => Ok(vec![n; self.shape().dimensions()]),
            sides => {
                sides.iter().map(|side| side.amount(n, n.min(1)).map_err(|fault| fault.within("the side"))).collect()
            }
        }
    }

    /// Refuses a size past the stated limit.
    pub(crate) fn check_size(&self, n: u32) -> Result<()> {
        let limit = match (self, self.shape()) {
            (Self::Variant(variant), _) if !variant.terms().sides.is_empty() => MAX_FLAT_N,
            (Self::Variant(_), shape) => longest_listed_side(shape.dimensions()),
            (_, Shape::Cube) => MAX_CUBE_N,
            _ => MAX_FLAT_N,
        };
        if n > limit {
            Err(Error::too_large(format!("n = {n} is past the limit of {limit} for {self}")))
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // An answer about a user's own "queens" must not read as one about ours.
        let borrows_name = self.variant().is_some_and(|own| {
            Self::named(self.name()).is_ok_and(|ours| ours.variant().is_none_or(|ours| !ours.has_rules_of(own)))
        });
        write!(f, "{}{}", if borrows_name { "the variant " } else { "" }, self.name())
    }
}
