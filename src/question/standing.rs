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

impl Standing {
    /// The number of queens on the best board.
    pub(crate) fn best(&self) -> Option<u32> {
        self.board.as_ref().map(queens)
    }

    pub(crate) fn is_optimal(&self) -> bool {
        self.bound.is_some() && self.best() == self.bound
    }

    /// Keeps `gain` if it is one, and says so.
    pub(crate) fn take(&mut self, gain: &Gain) -> bool {
        match gain {
            Gain::Board(board) if Some(queens(board)) > self.best() => self.board = Some(board.clone()),
            &Gain::Bound(bound, evidence) if self.bound.is_none_or(|known| bound < known) => {
                (self.bound, self.evidence) = (Some(bound), Some(evidence))
            }
            _ => return false,
        }
        true
    }
}
