//! What a request can need of a back end. One that has not declared a feature is never given a request that needs it.

use serde::{Deserialize, Serialize};

use crate::base::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Feature {
    /// Counting and listing. Only a back end that has it may answer "unsat".
    AllSolutions,
    /// Every "unsat" can come with a proof.
    Proofs,
    Thinning,
    Parts,
    /// It comes to a `watch::checkpoint` every few milliseconds.
    Stopping,
    Cells,
    Variants,
    /// Unequal sides, missing cells, walls or a twist.
    Shapes,
    /// Domination, or two armies.
    Goals,
    Invariants,
    /// Bounds on the pieces among some cells. Its model has a multiplicity for each.
    Quotas,
    /// A puzzle whose lines do not fix the number of queens. Its model has a multiplicity.
    AnyNumber,
    /// It maximizes and minimizes.
    Optima,
    DlxFiles,
    Colours,
    /// Its model has items that are used between u and v times.
    Multiplicities,
    Formulas,
}

impl Feature {
    /// The refusal of a back end that lacks it.
    pub(crate) fn refusal(self) -> Error {
        Error::unsupported(match self {
            Self::AllSolutions => "it finds one solution at most",
            Self::Proofs => "it writes no proofs",
            Self::Thinning => "it has no anchors of cubes for --thin to leave out",
            Self::Parts => "it does not split into parts",
            Self::Stopping => "it cannot be stopped by a deadline or a cancel token",
            Self::Cells => "it cannot honour given or blocked cells",
            Self::Variants => "it knows no variants",
            Self::Shapes => "it knows only whole squares and cubes",
            Self::Goals => "it only places pieces that do not attack each other",
            Self::Invariants => "it cannot impose a symmetry",
            Self::Quotas => "it cannot limit the pieces on a set of cells",
            Self::AnyNumber => "it needs a queen on every line that a rook would take",
            Self::Optima => "it does not search for the most queens, or any other optimum",
            Self::DlxFiles => "it knows only built-in problems",
            Self::Colours => "it has no colours",
            Self::Multiplicities => "it has no multiplicities",
            Self::Formulas => "it reads no CNF, and needs an exact cover or a board",
        })
    }
}
