//! How far a search for the most queens has got.

use serde::{Deserialize, Serialize};

use super::{Evidence, Solution};

/// One step towards the maximum, from either side.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Gain {
    Board(Solution),
    /// No placement has more queens.
    Bound(u32, Evidence),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Standing {
    pub board: Option<Solution>,
    pub bound: Option<u32>,
    /// What the bound rests on.
    pub evidence: Option<Evidence>,
}

fn queens(board: &Solution) -> u32 {
    board.cells().map_or(0, |cells| cells.len() as u32)
}

impl Evidence {
    /// Orders the grounds of a bound, the weakest first.
    pub(crate) fn strength_as_bound(self) -> u8 {
        match self {
            Self::Claimed | Self::Witness => 0,
            Self::Exhaustive => 1,
            Self::Pigeonhole => 2,
            Self::Lrat => 3,
        }
    }
}

impl Standing {
    /// The number of queens on the best board.
    pub(crate) fn best(&self) -> Option<u32> {
        self.board.as_ref().map(queens)
    }

    pub(crate) fn is_optimal(&self) -> bool {
        self.bound.is_some() && self.best() == self.bound
    }

    fn is_better_bound(&self, bound: u32, evidence: Evidence) -> bool {
        let is_surer = self.evidence.is_none_or(|known| evidence.strength_as_bound() > known.strength_as_bound());
        self.bound.is_none_or(|known| bound < known || bound == known && is_surer)
    }

    /// Keeps `gain` if it is one, and says so. The same bound on better evidence is one.
    pub(crate) fn take(&mut self, gain: &Gain) -> bool {
        match gain {
            Gain::Board(board) if Some(queens(board)) > self.best() => self.board = Some(board.clone()),
            &Gain::Bound(bound, evidence) if self.is_better_bound(bound, evidence) => {
                (self.bound, self.evidence) = (Some(bound), Some(evidence))
            }
            _ => return false,
        }
        true
    }
}
