//! All that one run is asked to do.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{
    Direction, Feature, Instance, InstanceId, Limits, Method, Outline, ProofFormat, Question, Share, Solution, Target,
};
use crate::base::error::{Error, Result};
use crate::base::names::named_enum;
use crate::model::encode::Amo;
use crate::model::{Extras, Size};
use crate::problem::{Goal, Puzzle, Shape};

const MAX_THREADS: usize = 1024;

named_enum! {
    /// How much of the answer is wanted.
    #[derive(Default)]
    pub(crate) enum Mode as "mode" {
        #[default]
        Solve = "solve",
        Count = "count",
        List = "list",
        /// The most queens that fit, whatever a full board has, or the dearest cover.
        Maximize = "maximize",
        /// The fewest that dominate, or the cheapest cover.
        Minimize = "minimize",
        Approximate = "approximate",
        Sample = "sample",
    }
}

impl Mode {
    /// Whether it hands over solutions as it goes.
    pub(crate) fn streams(self) -> bool {
        matches!(self, Self::List | Self::Sample)
    }

    /// Whether its rows say if there is a solution, or how many there are.
    pub(crate) fn answers(self) -> bool {
        matches!(self, Self::Solve | Self::Count | Self::List | Self::Sample)
    }

    pub(crate) fn is_random(self) -> bool {
        matches!(self, Self::Approximate | Self::Sample)
    }

    pub(crate) fn optimises(self) -> bool {
        matches!(self, Self::Maximize | Self::Minimize)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Request {
    pub question: Question,
    pub mode: Mode,
    pub method: Method,
    pub share: Share,
    pub limits: Limits,
    pub target: Target,
    /// What the question's file holds, so that back ends can be chosen without it.
    pub outline: Outline,
    /// A solution that a search for an optimum starts from.
    pub start: Option<Solution>,
}

impl Request {
    /// The same request, about `instance`. A file keeps the name and digest that it has been given.
    pub(crate) fn about(mut self, instance: &Instance) -> Self {
        if let Some(puzzle) = instance.puzzle() {
            self.question.instance = InstanceId::Puzzle(puzzle.clone());
        }
        Self { outline: Outline { name: self.outline.name, ..Outline::of(instance) }, ..self }
    }

    /// Which way an optimum lies, if the mode or `--queens best` asks for one.
    pub(crate) fn direction(&self) -> Direction {
        let wants_fewest = self.question.puzzle().is_some_and(|it| it.wants_best() && it.goal.needs_domination());
        if self.mode == Mode::Minimize || wants_fewest { Direction::Least } else { Direction::Most }
    }

    /// Why it makes no sense as a search for an optimum. A file is judged once it has been read.
    fn fault_as_optimum(&self) -> Option<&'static str> {
        let Self { question, mode, method, share, outline, .. } = self;
        let (puzzle, is_read) = (question.puzzle(), !outline.features.is_empty());
        let goal = puzzle.map(|puzzle| puzzle.goal);
        Some(match () {
            _ if puzzle.is_some_and(|puzzle| puzzle.rules.shape() == Shape::Pairing) => {
                "needs a board, and not a pairing"
            }
            _ if puzzle.is_none() && is_read && !outline.has_costs => {
                "needs a board, or a DLX file whose options have costs such as |7"
            }
            _ if puzzle.is_none() && method.wants_proof() => "has no proofs for costs",
            _ if puzzle.is_some_and(|puzzle| puzzle.queens.is_some()) => {
                "finds the number of queens, so it takes no --queens"
            }
            _ if share.part.is_some() => "has no parts; split `solve --queens K` instead",
            _ if *mode == Mode::Maximize && goal == Some(Goal::Dominating) => "would fill the board; use `minimize`",
            _ if *mode == Mode::Minimize && goal.is_some_and(|goal| !goal.needs_domination()) => {
                "would leave the board empty; pass --goal dominating or --goal independent-dominating"
            }
            _ => return None,
        })
    }

    /// Refuses options that make no sense together.
    pub(crate) fn check(&self) -> Result<()> {
        let Self { question, mode, method, share, limits, target, .. } = self;
        let drat = method.proof.as_ref().is_some_and(|proof| proof.format == ProofFormat::Drat);
        if let Some(threads) = limits.threads.filter(|&threads| threads > MAX_THREADS) {
            return Err(Error::usage(format!("{threads} threads are past the limit of {MAX_THREADS}")));
        }
        let (optimises, puzzle) = (mode.optimises(), question.puzzle());
        if let Some(fault) = optimises.then(|| self.fault_as_optimum()).flatten() {
            return Err(Error::usage(format!("`{mode}` {fault}")));
        }
        Err(Error::usage(match () {
            _ if method.proof.is_some() && puzzle.is_some_and(Puzzle::wants_best) => {
                "a proof is of one number of queens, so --proof cannot go with --queens best"
            }
            _ if method.wants_proof() && *mode != Mode::Solve && !optimises => "only `solve` has proofs",
            _ if method.wants_proof() && share.part.is_some() => "a proof covers a whole instance, not a part",
            _ if method.certify && drat => "--certify checks LRAT, so it cannot go with DRAT",
            _ if *target != Target::default() && !mode.is_random() => "--error and --runs go with --mode approximate",
            _ if *mode == Mode::Sample && target.runs.is_some() && method.backend != Method::AUTO => {
                "--runs asks for a chain, and --backend for exact samples"
            }
            _ if question.orbits && !matches!(mode, Mode::Count | Mode::List) => {
                "only `count` and `list` take --orbits; in a sweep, add --mode count"
            }
            _ if question.orbits && puzzle.is_none() => {
                "--orbits needs a problem, since a file does not state its symmetries"
            }
            _ if question.orbits && puzzle.is_some_and(Puzzle::has_cells) => {
                "--orbits needs a problem with no given, blocked or limited cells"
            }
            _ => return Ok(()),
        }))
    }

    /// What a back end must have declared to take this request.
    pub(crate) fn needs(&self) -> Vec<Feature> {
        // No `..` here: a new field does not compile until it needs a feature, or is a switch.
        let Self { question: Question { instance, orbits }, mode, method, share, limits, outline, start: _, target: _ } =
            self;
        let Method { backend: _, solver: _, amo: _, symmetry: _, implied: _, seed: _, vectors: _, certify, proof } =
            method;
        let Share { part, thinning, split_id: _ } = share;
        let Limits { threads: _, timeout_s: _, memory: _, neighbours: _, stops_in_process } = limits;
        let of_puzzle = match instance {
            InstanceId::Puzzle(
                puzzle @ Puzzle {
                    rules,
                    n: _,
                    sides: _,
                    walls: _,
                    goal,
                    given: _,
                    blocked: _,
                    quotas,
                    invariant,
                    queens: _,
                },
            ) => vec![
                (puzzle.has_cells(), Feature::Cells),
                (rules.variant().is_some(), Feature::Variants),
                (puzzle.is_shaped(), Feature::Shapes),
                (*goal != Goal::Independent, Feature::Goals),
                (puzzle.wants_best(), Feature::Optima),
                (!quotas.is_empty(), Feature::Quotas),
                (!invariant.is_empty(), Feature::Invariants),
                (!puzzle.fills_lines(), Feature::AnyNumber),
            ],
            InstanceId::File(_) => Vec::new(),
        };
        let asked = [
            (*mode != Mode::Solve || *orbits, Feature::AllSolutions),
            (*certify || proof.is_some(), Feature::Proofs),
            (thinning.is_some(), Feature::Thinning),
            (part.is_some(), Feature::Parts),
            (*stops_in_process, Feature::Stopping),
        ];
        let asked = asked.into_iter().chain(of_puzzle).filter_map(|(is_needed, feature)| is_needed.then_some(feature));
        asked.chain(outline.features.iter().copied()).collect()
    }

    /// What keeps `verify::encoding` from checking the CNF of a certified run. A formula has no encoding to check.
    pub(crate) fn unchecked_encoding(&self) -> Option<&'static str> {
        let Self { question, mode, method, outline, .. } = self;
        let Some(puzzle) = question.puzzle() else { return (!outline.is_formula()).then_some("it is that of a file") };
        Some(match () {
            _ if !puzzle.is_plain() || puzzle.needs_moves() => "it is not that of a plain problem",
            _ if !puzzle.fills_lines() || mode.optimises() => "it counts the pieces",
            _ if method.amo() != Amo::Pairwise => "it is not pairwise",
            _ if method.uses_symmetry() => "it breaks symmetry",
            _ if method.uses_implied() && puzzle.rules.variant().is_some() => "it has a variant's implied lines",
            _ => return None,
        })
    }

    /// Symmetry breaking loses solutions, so it is kept to `solve` on the whole of a plain problem.
    pub(crate) fn may_break_symmetry(&self) -> bool {
        self.mode == Mode::Solve
            && self.share.part.is_none()
            && self.question.puzzle().is_some_and(Puzzle::may_break_symmetry)
    }

    /// What goes into the model that a general back end searches.
    pub(crate) fn extras(&self) -> Extras {
        let is_completion = self.question.puzzle().is_some_and(Puzzle::is_completion);
        Extras {
            break_symmetry: self.may_break_symmetry() && self.method.uses_symmetry(),
            implied: self.method.uses_implied(),
            // Partitions and proofs are defined on the whole board.
            only_what_is_left: is_completion && self.share.part.is_none() && !self.method.wants_proof(),
        }
    }

    /// About how large that model is.
    pub(crate) fn size(&self) -> Size {
        self.question.puzzle().map_or(self.outline.size, |puzzle| Size::of_puzzle(puzzle, self.extras()))
    }

    /// What it is about, for a message: `queens 8`, or `mine.dlx`.
    pub(crate) fn subject(&self) -> &dyn fmt::Display {
        match self.question.puzzle() {
            Some(puzzle) => puzzle,
            None => &self.outline,
        }
    }
}
