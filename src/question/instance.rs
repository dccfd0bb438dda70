//! What is to be solved.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Feature, Note, Solution};
use crate::base::error::Result;
use crate::model::{Cnf, Model, Size};
use crate::problem::{Cell, Problem, Puzzle, Rules, Variant};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum InstanceKind {
    Puzzle(Puzzle),
    Cover(Model),
    Formula(Cnf),
}

/// A problem with its n, an exact cover from a DLX file, or a formula from a DIMACS file.
#[derive(Clone, Debug)]
pub struct Instance {
    pub(crate) kind: InstanceKind,
    /// What the reader of the file had to say.
    pub(crate) notes: Vec<Note>,
}

impl Instance {
    /// The problem at size `n`.
    pub fn new(problem: Problem, n: u32) -> Result<Self> {
        Puzzle::new(problem.into(), n).map(Self::from)
    }

    /// The variant at size `n`.
    pub fn of_variant(variant: &Variant, n: u32) -> Result<Self> {
        Puzzle::new(Rules::Variant(variant.clone()), n).map(Self::from)
    }

    /// The problem at size `n`, with queens already on `given` and none allowed on `blocked`.
    ///
    /// ```
    /// use klarner::{Cell, Instance, Problem, Settings};
    ///
    /// let instance = Instance::with_cells(Problem::Queens, 8, &[Cell::flat(4, 2), Cell::flat(5, 4)], &[])?;
    /// assert_eq!(klarner::count(&instance, &Settings::default())?.count(), Some("2"));
    /// # Ok::<(), klarner::Error>(())
    /// ```
    pub fn with_cells(problem: Problem, n: u32, given: &[Cell], blocked: &[Cell]) -> Result<Self> {
        Puzzle::new(problem.into(), n)?.with_cells(given, blocked).map(Self::from)
    }

    /// What an optimum is of: the pieces of one army, or the cost of the options.
    pub(crate) fn value_of(&self, solution: &Solution) -> u64 {
        match (&self.kind, solution) {
            (InstanceKind::Cover(model), Solution::Options(places)) => {
                places.iter().filter_map(|&place| model.number_at(place)).map(|option| model.cost_of(option)).sum()
            }
            _ => solution.armies().first().map_or(0, |army| army.len() as u64),
        }
    }

    pub(crate) fn puzzle(&self) -> Option<&Puzzle> {
        match &self.kind {
            InstanceKind::Puzzle(puzzle) => Some(puzzle),
            _ => None,
        }
    }
}

impl From<Puzzle> for Instance {
    fn from(puzzle: Puzzle) -> Self {
        Self { kind: InstanceKind::Puzzle(puzzle), notes: Vec::new() }
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            InstanceKind::Puzzle(puzzle) => puzzle.fmt(f),
            _ => Outline::of(self).fmt(f),
        }
    }
}

/// What a user's file needs of a back end, and how large it is. It is empty until the file has been read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// As the user named it; empty for text that has no file.
    pub name: String,
    pub features: Vec<Feature>,
    pub size: Size,
    pub has_costs: bool,
    /// How many of its options are given, and how many blocked.
    pub given: usize,
    pub blocked: usize,
}

impl Outline {
    pub(crate) fn of(instance: &Instance) -> Self {
        match &instance.kind {
            InstanceKind::Puzzle(_) => Self::default(),
            InstanceKind::Cover(model) => Self {
                features: [Feature::DlxFiles]
                    .into_iter()
                    .chain(model.has_colours().then_some(Feature::Colours))
                    .chain(model.has_multiplicities().then_some(Feature::Multiplicities))
                    .collect(),
                size: Size::of_model(model),
                has_costs: !model.costs.is_empty(),
                given: model.given,
                blocked: model.blocked,
                ..Self::default()
            },
            InstanceKind::Formula(cnf) => {
                Self { features: vec![Feature::Formulas], size: Size::of_formula(cnf), ..Self::default() }
            }
        }
    }

    pub(crate) fn is_formula(&self) -> bool {
        self.features.contains(&Feature::Formulas)
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match () {
            _ if self.name == "-" => "standard input",
            _ if !self.name.is_empty() => &self.name,
            _ if self.is_formula() => "a DIMACS file",
            _ if self.features.contains(&Feature::DlxFiles) => "a DLX file",
            _ => "a file",
        })
    }
}
