//! Queens in exile: greedy queens and the queen game on two infinite boards.
//!
//! The subject is that of Dekking, Shallit and Sloane (arXiv:1907.09120). The cells are visited in
//! order, and each one that no earlier queen attacks gets a queen. In the game a queen moves to any
//! lower-numbered cell on one of its lines, and the cells of Sprague-Grundy value 0 are the queens.

mod board;
mod grundy;
pub(crate) mod limits;
mod moves;
mod periods;
mod quadrant;
mod sequences;
mod spiral;
mod strays;
pub(crate) mod tribonacci;

use itertools::Either;

pub use board::Board;
pub(crate) use board::Point;
pub(crate) use grundy::Values;
pub use grundy::value_table;
pub(crate) use limits::Limit;
pub(crate) use moves::winning_moves;
pub(crate) use periods::{Period, periods};
pub(crate) use sequences::Sequence;
pub(crate) use strays::strays;

/// The queens by the greedy rule: in the order of their cells on the spiral, by column on the quadrant.
pub(crate) fn greedy_queens(board: Board) -> impl Iterator<Item = Point> {
    match board {
        Board::Spiral => Either::Left(spiral::GreedySpiral::new()),
        Board::Quadrant => {
            let rows = quadrant::QuadrantRows::new();
            Either::Right((0..).zip(rows).map(|(x, y)| Point { x, y: y as i64 }))
        }
    }
}

#[cfg(test)]
mod tests;
